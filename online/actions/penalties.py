"""Game losses given by judges, applied at the table. Callers hold the event's lock."""

from engine.penalties.effects import Effects
from engine.table.faces import Json
from online.actions.match import act_for_event, advance, note_outcome
from online.models import Room
from online.queries.access import places_of, seating_of


def apply_penalties(room: Room, before: Effects, effects: Effects) -> None:
    """A new game loss ends the game being played. Between games it has only to be counted."""
    losers = {1 - side for side, won in enumerate(effects.awarded) if won > before.awarded[side]}
    drawn = effects.game_drawn and not before.game_drawn
    room.penalties |= {"awarded": list(effects.awarded), "out": sorted(effects.out)}
    if losers or drawn or effects.awarded != before.awarded:
        # Whatever the judge noted, the table knows whether a game has been played.
        room.penalties |= {"chooser": effects.chooser if losers else None, "may_sideboard": not drawn}
    room.save(update_fields=["penalties"])
    if room.game and not room.game.finished_at and seating_of(room.pk).is_open:
        sides = losers | (effects.out - before.out)
        seats = [place.seat for place in places_of(room) if place.side in sides and place.seat is not None]
        rulings: list[Json] = [{"type": "give_loss", "seat": seat} for seat in seats]
        for ruling in [{"type": "adjudicate"}] if drawn else rulings:
            state = act_for_event(room, ruling)
            if state.outcome:
                note_outcome(room, state, by_penalty=bool(losers))
                break
    advance(room)
