"""Correcting a refereed game by hand: a judge does it alone, a player with the opponent's consent."""

from engine.referee import flow
from engine.referee.rules import Correction
from engine.referee.state import Task
from engine.referee.table import RefereedTable
from engine.table.actions.request import Request, malformed
from engine.table.faces import Json
from engine.table.forms import LIMIT
from engine.table.parts import IllegalMoveError, Person, Place, Sight
from engine.table.state import Card
from engine.text import Text

_CORRECTS = Text("Correction by {who}: {change}.", "Correction par {who} : {change}.")
_PROPOSES = Text("{who} proposes a correction: {change}.", "{who} propose une correction : {change}.")
_AGREED = Text("Correction agreed by both players: {change}.", "Correction convenue entre les joueurs : {change}.")
_RESTARTS = Text(
    "The game goes back to the start of what was being resolved.",
    "La partie revient au début de ce qui était en cours de résolution.",
)


def correct(table: RefereedTable, request: Request) -> None:
    change = request.part("change").data
    if table.actor.seat is None:
        _apply(table, table.actor, change, _CORRECTS)
        return
    trial = RefereedTable(table.state.before_step() if table.state.pause else table.state, table.actor)
    text = _read(trial, table.actor, change).text
    kept = {key: change[key] for key in _KEYS if type(change.get(key)) in (int, str, bool)}
    table.state.correction = {"seat": request.seat, "change": kept, "text": text.to_json()}
    table.log(_PROPOSES, request.seat, kind="judge", change=text)


def answer_correction(table: RefereedTable, request: Request) -> None:
    pending, accept = table.state.correction, request.flag("accept")
    if pending is None:
        raise IllegalMoveError(Text("No correction is being proposed.", "Aucune correction n’est proposée."))
    if not accept:
        table.state.correction = None
        text = Text("{who} turns the correction down.", "{who} écarte la correction.")
        table.log(text, table.actor.seat, kind="judge")
    elif request.seat == pending["seat"]:
        raise IllegalMoveError(Text("That decision is not yours.", "Cette décision ne vous revient pas."))
    else:
        text = _CORRECTS if table.actor.seat is None else _AGREED
        _apply(table, Person.player(pending["seat"]), pending["change"], text)


def _apply(table: RefereedTable, author: Person, change: Json, line: Text) -> None:
    """A paused step is dropped and runs afresh on the corrected position, since its answers may no longer fit."""
    if table.state.pause:
        table.resumed, table.state = table.state, table.state.before_step()
        table.catch_up()
        table.log(_RESTARTS, kind="judge")
    state = table.state
    correction = _read(table, author, change)
    table.log(line, table.actor.seat, kind="override", change=correction.text)
    correction.carry_out()
    state.agenda = (Task(flow.CHECK, {}), *(task for task in state.agenda if task.name != flow.MOVE))
    state.correction = state.request = None
    for seat in state.seats:
        seat.acted_at = None  # A take-back would undo the correction too.
    flow.run(table)


def _read(table: RefereedTable, author: Person, change: Json) -> Correction:
    reader = RefereedTable(table.state, author)
    request = Request(reader, change)
    return _KINDS[request.one_of("kind", _KINDS)](table, request)


def _card(request: Request) -> Card:
    author, card_id = request.table.actor, request.data.get("card")
    if author.role == "judge" and author.name in request.state.inspectors and type(card_id) is int:
        return request.state.cards.get(card_id) or request.card()
    return request.card()


def _move(table: RefereedTable, request: Request) -> Correction:
    """A card, or else the top card of the pile `from`."""
    zone, bottom = request.zone("to"), request.flag("bottom")
    cards = table.top(request.zone("from").id, 1) if request.has("from") else [_card(request)]
    if not cards:
        raise IllegalMoveError(Text("There is no card there.", "Il n’y a aucune carte à cet endroit."))
    text = Text("{card} goes from {source} to {zone}{where}", "{card} : {source} → {zone}{where}").format(
        card=table.name_of(cards[0]),
        source=table.zone_name(cards[0].zone),
        zone=table.zone_name(zone.id),
        where=Text(" (bottom)", " (dessous)") if bottom else "",
    )
    return Correction(text, lambda: table.move(cards[0], zone.id, depth=LIMIT if bottom else 0))


def _tap(table: RefereedTable, request: Request) -> Correction:
    (card,), tapped = request.on_table([_card(request)]), request.flag("tapped", True)
    text = Text.same("{card} ({word})").format(card=table.name_of(card), word=table.rules.tap_words[not tapped])
    return Correction(text, lambda: table.change(card, tapped=tapped))


def _mark(table: RefereedTable, request: Request) -> Correction:
    (card,), on = request.on_table([_card(request)]), request.flag("on", True)
    key = request.one_of("mark", table.rules.marks)
    text = Text("{card} gains “{mark}”", "{card} gagne « {mark} »")
    text = text if on else Text("{card} loses “{mark}”", "{card} perd « {mark} »")
    text = text.format(card=table.name_of(card), mark=table.rules.marks[key])
    return Correction(text, lambda: table.set_mark(card, key, on))


def _count_on_card(table: RefereedTable, request: Request) -> Correction:
    (card,), change = request.on_table([_card(request)]), request.number("change", -99, 99)
    key = request.one_of("name", table.rules.card_counters)
    text = Text("{name} {change:+} on {card}", "{name} {change:+} sur {card}")
    text = text.format(name=table.rules.card_counters[key], change=change, card=table.name_of(card))
    return Correction(text, lambda: table.add_counter(card, key, change))


def _count(table: RefereedTable, request: Request) -> Correction:
    seat, change = request.player("seat"), request.number("change", -99, 99)
    counters = {counter.key: counter.name for counter in table.rules.counters(table.state, seat)}
    key = request.one_of("counter", counters)
    text = Text("{counter} {change:+} for {name}", "{counter} {change:+} pour {name}")
    text = text.format(counter=counters[key], change=change, name=table.state.name(seat))
    return Correction(text, lambda: table.add_count(seat, key, change))


def _create_token(table: RefereedTable, request: Request) -> Correction:
    faces, zone = {face.key: face for face in table.rules.tokens}, request.zone("to")
    face, owner = faces[request.one_of("preset", faces)], zone.seat
    if zone.place is not Place.BOARD or zone.face_down or owner is None:
        raise malformed("to")
    text = Text("a {token} token in {zone}", "un jeton {token} : {zone}")
    text = text.format(token=face.name, zone=table.zone_name(zone.id))
    return Correction(text, lambda: table.put(face, owner, zone.id))


def _shuffle(table: RefereedTable, request: Request) -> Correction:
    zone = request.zone("zone")
    if zone.sight is not Sight.HIDDEN:
        raise malformed("zone")
    text = Text("{zone} is shuffled", "mélange : {zone}").format(zone=table.zone_name(zone.id))
    return Correction(text, lambda: table.shuffle(zone.id))


def _end_lasting(table: RefereedTable, request: Request) -> Correction:
    number = request.number("effect", 0, table.state.next_id)
    lasting = next((each for each in table.state.lasting if each.id == number), None)
    if lasting is None:
        raise malformed("effect")
    text = Text("the lasting effect of {card} ends", "l’effet durable de {card} prend fin")
    return Correction(text.format(card=table.name_of(lasting.source)), lambda: table.end_lasting(lasting))


def _skip(table: RefereedTable, request: Request) -> Correction:
    """Give up the reaction or the move that is being resolved."""
    state = table.state
    if not state.resolving and not (state.agenda and state.agenda[0].name == flow.MOVE):
        raise IllegalMoveError(Text("No effect can be cancelled now.", "Aucun effet ne peut être annulé maintenant."))
    text = Text("what was being resolved is cancelled", "ce qui était en cours de résolution est annulé")
    return Correction(text, lambda: setattr(state, "resolving", None))


def _special(table: RefereedTable, request: Request) -> Correction:
    correction = table.rules.corrections(table).get(request.words("key", 60, required=True))
    if correction is None:
        text = Text("That correction is not possible now.", "Cette correction n’est pas possible maintenant.")
        raise IllegalMoveError(text)
    return correction


_KINDS = {
    "move": _move,
    "tap": _tap,
    "mark": _mark,
    "count_on_card": _count_on_card,
    "count": _count,
    "create_token": _create_token,
    "shuffle": _shuffle,
    "end_lasting": _end_lasting,
    "skip": _skip,
    "special": _special,
}
_KEYS = "kind card from to bottom tapped mark on name change seat counter preset zone effect key".split()  # noqa: SIM905
