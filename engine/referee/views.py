"""What one person is sent of a refereed game: the table's view, with their own moves or question."""

from engine.referee import flow
from engine.referee.explore import Outcome
from engine.referee.machine import move_action
from engine.referee.state import Question, RefereeState
from engine.referee.table import RefereedTable
from engine.table import views
from engine.table.faces import Json
from engine.table.log import count_cards
from engine.table.parts import Person, Sight
from engine.table.state import Card
from engine.text import Text, join

_DECK_LISTED = 5


def view(state: RefereeState, viewer: Person) -> Json:
    table, decider = RefereedTable(state), flow.decider(state)
    question = state.pause.question if state.pause and decider is not None else None
    decides = decider is not None and viewer.seat == decider
    referee = {
        "decider": decider,
        "asked": state.asked_at,
        "question": _show_question(table, question) if question and decides else None,
        "moves": _show_moves(table) if decides and not question else [],
        "lasting": [{"id": each.id, "source": table.name_of(each.source).to_json()} for each in state.lasting],
        "correction": state.correction and {key: state.correction[key] for key in ("seat", "text")},
    }
    if corrections := table.rules.corrections(table):
        referee["corrections"] = [{"key": key, "text": each.text.to_json()} for key, each in corrections.items()]
    shown = views.view(state, viewer)
    _add_stats(table, shown["zones"])
    if question:
        shown |= {"priority": None, "waiting_for": sorted({*shown["waiting_for"], question.seat})}
    return shown | {"referee": referee}


def _show_moves(table: RefereedTable) -> list[Json]:
    """Every candidate. One that is not legal carries the rule that forbids it."""
    seat, rules, legal = table.state.priority, table.rules, flow.legal_moves(table.state)
    shown = []
    for move in rules.candidates(table, seat):
        refusal = None if move in legal else rules.refusal(table, seat, move)
        shown.append(
            {
                "move": move_action(move)["move"],
                "label": rules.label(table, move).to_json(),
                "refused": refusal and {"rule": refusal.rule, "message": refusal.message.to_json()},
            }
        )
    return shown


def _show_question(table: RefereedTable, question: Question) -> Json:
    source = question.source
    known = source is not None and table.state.sees(question.seat, source)
    return {
        "text": question.text.to_json(),
        "options": [
            {"label": option.label.to_json(), "card": option.card, "zone": option.zone or None, "seat": option.seat}
            for option in question.options
        ],
        "min": question.low,
        "max": question.high,
        "ordered": question.ordered,
        "source": source.showing.printed if source and known else None,
    }


def _add_stats(table: RefereedTable, zones: Json) -> None:
    """Give the face-up cards in play their numbers, where those are no longer the printed ones."""
    for shown in (card for key, zone in zones.items() if table.setup.zones[key].in_play for card in zone["cards"]):
        card = table.state.cards[shown["id"]]
        if not card.face_down and (stats := table.rules.shown_stats(table, card)) != card.showing.stats:
            shown["stats"] = stats


def describe_outcome(outcome: Outcome) -> Json:
    """An explored outcome in words: its `log`, and `parts` with a `name` and `facts`, which are label and value."""
    table = RefereedTable(outcome.state)
    log = [line | {"text": Text.from_json(line["text"])} for line in outcome.log]
    players = [{"name": Text.same(table.state.name(seat)), "facts": _facts(table, seat)} for seat in table.setup.seats]
    panels = [_describe_panel(table, panel) for panel in table.rules.panels(table.state)]
    return {"log": log, "parts": players + panels}


def _describe_panel(table: RefereedTable, panel: Json) -> Json:
    def words(label: Json | str) -> Text:
        return Text.same(label) if isinstance(label, str) else Text.from_json(label)

    def chip_words(chip: Json) -> Text:
        whose = f" ({table.state.name(chip['seat'])})" if chip.get("seat") is not None else ""
        return join([words(chip["label"]), whose], "")

    facts = [(words(cell["label"]), join(map(chip_words, cell["chips"]))) for cell in panel["cells"] if cell["chips"]]
    return {"name": words(panel["title"]), "facts": facts}


def _facts(table: RefereedTable, seat: int) -> list[tuple[Text, Text]]:
    state, rules = table.state, table.rules
    counts = [(each, state.count(seat, each.key)) for each in rules.counters(state, seat)]
    facts = [(counter.name, Text.same(str(count))) for counter, count in counts if count or counter.main]
    captions = rules.captions(state)
    for zone in table.setup.zones.values():
        if zone.seat == seat and (cards := state.within(zone.id)):
            is_counted = zone.face_down or (zone.sight is Sight.HIDDEN and len(cards) > _DECK_LISTED)
            named = join((_describe_card(table, card) for card in cards), " · ")
            facts.append((zone.name, captions.get(zone.id, count_cards(len(cards))) if is_counted else named))
    return facts


def _describe_card(table: RefereedTable, card: Card) -> Text:
    rules = table.rules
    details = [
        *(
            Text.same("{n} {name}").format(n=n, name=rules.card_counters.get(key, key))
            for key, n in card.counters.items()
        ),
        *(rules.marks.get(mark, Text.same(mark)) for mark in card.marks),
        *([Text("exhausted", "épuisé")] if card.tapped else []),
    ]
    name = card.showing.name
    return Text.same("{name} ({details})").format(name=name, details=join(details)) if details else name
