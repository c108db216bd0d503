from datetime import date

import pytest

from engine.errors import InputError
from engine.games import all_games, get_game
from engine.penalties.house import HouseRule, amend_scale
from engine.penalties.policy import Level
from engine.penalties.proposal import Earlier, propose
from engine.text import Text
from tests.support.penalty_tables import DQ, GL, ML, NONE, TABLES, W

SATURDAY, SUNDAY = date(2026, 6, 6), date(2026, 6, 7)


def scale_of(game, level="competitive"):
    return get_game(game).penalties.scale(level)


def follow(scale, offences):
    """The judge accepts each proposal. `|` is the night between two days."""
    earlier, day = [], SATURDAY
    for offence in offences.split():
        if offence == "|":
            day = SUNDAY
            continue
        code, _, circumstance = offence.partition(":")
        proposal = propose(scale, code, earlier, day, circumstance)
        earlier.append(Earlier(code, proposal.sanction, day, proposal.upgraded))
    return [past.sanction for past in earlier]


@pytest.mark.parametrize("game", TABLES)
@pytest.mark.parametrize("level", ["competitive", "professional"])
def test_the_whole_table(game, level):
    scale = scale_of(game, level)
    proposed = {
        (infraction.code, key, propose(scale, infraction.code, [], SATURDAY, key).sanction)
        for infraction in scale.infractions
        for key in ("", *(circumstance.key for circumstance in infraction.circumstances))
    }
    assert proposed == set(TABLES[game])


@pytest.mark.parametrize(
    ("game", "level", "offences", "expected"),
    [
        ("magic", "competitive", "2.5 2.5 2.5 2.5", [W, W, GL, GL]),
        ("magic", "competitive", "2.5 2.2 2.3 2.4 2.5 2.2", [W] * 6),
        ("magic", "competitive", "2.5 2.5 | 2.5 2.5 2.5", [W, W, W, W, GL]),
        ("magic", "competitive", "2.6 2.6 2.6 2.6", [W] * 4),
        (
            "magic",
            "competitive",
            "2.1 2.1 2.1:detrimental 2.1:detrimental 2.1 2.1:detrimental",
            [NONE, NONE, W, W, NONE, GL],
        ),
        ("magic", "competitive", "3.3 3.3 | 3.3", [W, GL, W]),
        ("magic", "competitive", "3.5:size 3.5 3.5", [GL, W, GL]),
        ("magic", "competitive", "4.1 | 4.1 4.1", [W, GL, GL]),
        ("magic", "competitive", "4.2 | 4.2", [ML, DQ]),
        ("magic", "regular", "2.5 2.5 2.5 2.5:after_notice 3.4 4.1 4.1", [NONE, NONE, NONE, GL, NONE, NONE, NONE]),
        ("magic", "regular", "4.2 4.5 4.6 4.8", [DQ] * 4),
        ("riftbound", "competitive", "702.5 702.5 | 702.5", [W, W, GL]),
        ("riftbound", "competitive", "703.2 703.2 703.2", [W, W, GL]),
        ("riftbound", "competitive", "702.5 702.6 702.9 703.2 702.10 702.11 702.12", [W] * 6 + [GL]),
        ("riftbound", "professional", "702.5 702.6 702.9 702.10 702.11", [W] * 4 + [GL]),
        ("riftbound", "professional", "703.2 703.4 703.5 703.6 703.7", [W] * 4 + [GL]),
        ("riftbound", "regular", "702.5 702.6 702.9 702.10 702.11 702.12 702.5 702.5", [W] * 7 + [GL]),
        ("riftbound", "professional", "702.17 702.17 702.17 702.17 702.17 702.5", [W] * 6),
        ("riftbound", "competitive", "704.2 704.4 704.2", [W, W, GL]),
        ("wakfu", "regular", "H1 H1 H1 H5 H5", [W, W, GL, W, GL]),
    ],
)
def test_ladders(game, level, offences, expected):
    assert follow(scale_of(game, level), offences) == expected


@pytest.mark.parametrize(
    ("game", "level", "steps"),
    [
        ("magic", "competitive", {0: W, 59: W, 60: GL, 599: GL, 600: ML}),
        ("magic", "regular", {0: NONE, 600: NONE, 601: ML}),
        ("riftbound", "regular", {120: W, 600: W, 601: ML}),
        ("riftbound", "competitive", {120: W, 121: GL, 600: GL, 601: ML}),
        ("altered", "regular", {599: W, 600: ML}),
    ],
)
def test_lateness(game, level, steps):
    scale = scale_of(game, level)
    late = {seconds: scale.late_step(seconds).circumstance for seconds in steps}
    assert {
        seconds: propose(scale, scale.tardiness, [], SATURDAY, key).sanction for seconds, key in late.items()
    } == steps


def test_a_proposal_says_why():
    scale = scale_of("magic")
    warned = Earlier("2.5", W, SATURDAY)
    assert propose(scale, "2.5", [warned], SATURDAY).reason.en == (
        "Base penalty for Game Rule Violation (IPG 2.5). Warning no. 2 today; no. 3 is upgraded."
    )
    assert propose(scale, "2.5", [warned, warned], SATURDAY).reason.en == (
        "Warning no. 3 for Game Rule Violation today: upgraded from no. 3 on (IPG 2)."
    )


@pytest.mark.parametrize("game", all_games())
@pytest.mark.parametrize("level", Level)
def test_an_absent_player_loses_and_is_dropped(game, level):
    scale = scale_of(game, level)
    proposal = propose(scale, scale.tardiness, [], SATURDAY, "absent")
    assert (proposal.sanction, proposal.drops) == (ML, True)
    assert scale.infraction(scale.deck_problem) != scale.infraction(scale.decklist_problem)


def test_an_organisation_amends_the_house_scale():
    rules = [
        HouseRule("H1", Text.same("Erreur"), "play", W, upgrade_at=2, resets_daily=True),
        HouseRule("H14", Text.same("Boisson"), "conduct", ML, upgrade_at=None),
    ]
    assert follow(amend_scale(scale_of("altered"), rules), "H1 H1 | H1 H2 H2 H14") == [W, GL, W, W, W, ML]


@pytest.mark.parametrize(("code", "circumstance"), [("9.9", ""), ("2.5", "absent")])
def test_unknown_words_are_refused(code, circumstance):
    with pytest.raises(InputError, match=r"no (infraction|circumstance)"):
        propose(scale_of("magic"), code, [], SATURDAY, circumstance)
