"""Random events in which penalties, drops, corrections, take-backs and stale forms cross, against a small model.

The model knows only what people entered, and which penalties and adjustments stand. `HYPOTHESIS_PROFILE=thorough` tries
more seeds.
"""

import os
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from django.utils import timezone

from engine.penalties.policy import Sanction
from judging.actions.penalties import Decision, amend_penalty, issue_penalty, rescind_penalty
from scheduling.actions.rounds import pair_ended_rounds
from scheduling.models import Schedule
from tests.support.factories import make_event, owner_of
from tests.support.structures import change, make_team_event
from tournaments.actions.adjustments import adjust_points, take_back_adjustment
from tournaments.actions.drops import drop_entry
from tournaments.actions.events import finish_event, reopen_event
from tournaments.actions.latecomers import (
    Missed,
    add_late_entry,
    mark_no_show,
    readmit_entry,
    undo_no_show,
    undrop_entry,
)
from tournaments.actions.registration import NewEntry, Person
from tournaments.actions.repairs import swap_entries
from tournaments.actions.results import clear_result, enter_result, may_draw
from tournaments.actions.rounds import discard_draft, pair_round, publish_round
from tournaments.actions.stages import add_stage, keep_cut, make_cut, undo_cut
from tournaments.actions.take_back import reopen_cut, restorable_rounds, restore_round, take_back_round
from tournaments.actions.teams import enter_seat_results
from tournaments.models import Entry, Match, NoShow, Result, Seat
from tournaments.queries.consistency import problems_of
from tournaments.queries.rounds import Step, progress_of, tables_of
from tournaments.queries.stages import current_round, current_stage, entrants_of
from tournaments.queries.standings import final_standings, standings_of
from tournaments.scores import Score, usual_scores
from web.errors import ActionRefusedError

SEEDS = range(20 if os.environ.get("HYPOTHESIS_PROFILE") == "thorough" else 3)
STEPS = 30
LOSSES = (Sanction.GAME_LOSS, Sanction.GAME_LOSS, Sanction.MATCH_LOSS, Sanction.DISQUALIFICATION)
MISHAPS = {
    "penalise": 5,
    "rescind": 3,
    "amend": 1,
    "drop": 2,
    "reinstate": 3,
    "correct": 2,
    "enter_one": 2,
    "all_lose": 1,
    "clear": 1,
    "no_show": 1,
    "undo_no_show": 1,
    "swap": 1,
    "arrive_late": 1,
    "take_back": 1,
    "restore": 3,
    "open_form": 2,
    "send_old_form": 3,
    "adjust": 3,
    "take_adjustment_back": 1,
    "undo_cut": 1,
    "pair_unattended": 2,
    "finish": 1,
    "reopen": 1,
}
AFTER_THE_FINISH = ("rescind", "amend", "correct", "adjust", "take_adjustment_back", "reopen")


def bracket(system, size):
    event = make_event(walk_ins=size)
    change(event, 1, system=system)
    return event


def two_days(size):
    event = make_event(walk_ins=size + 1, rounds=1, cut=2)
    add_stage(owner_of(event), event, "swiss", planned_rounds=2, admission="rank", cut=4)
    return event


STRUCTURES = {
    "two_days": two_days,
    "swiss": lambda size: make_event(walk_ins=size, rounds=3, cut=4),
    "pods": lambda size: make_event(walk_ins=size + 3, format_key="commander", rounds=2, cut=7),
    "teams": lambda size: make_team_event(size - 1, team_size=3, rounds=2, cut=2),
    "single_elimination": lambda size: bracket("single_elimination", size + 2),
    "double_elimination": lambda size: bracket("double_elimination", size),
}


class NothingToPickError(Exception):
    pass


class Day:
    """Runs one event through the real actions, and keeps the model beside it."""

    def __init__(self, structure, chance):
        self.chance = chance
        self.event = STRUCTURES[structure](chance.randint(5, 7))
        self.owner = owner_of(self.event)
        self.entered = {}
        """By match and seat (None for the match itself): the last score that somebody entered."""
        self.counted = {}
        """By match: the losses that stood on it when its score was entered."""
        self.standing = {}
        """By penalty: its sanction, until it is rescinded."""
        self.adjusted = {}
        """By adjustment: its entry and points, until it is taken back."""
        self.forms = []
        self.story = []

    def pick(self, rows):
        if not (rows := list(rows)):
            raise NothingToPickError
        return self.chance.choice(rows)

    def attempt(self, name):
        """Whatever is refused must leave the event whole."""
        self.story.append(name)
        if self.event.is_over and name not in AFTER_THE_FINISH and self.chance.random() < 0.5:
            self.reopen()
        try:
            getattr(self, name)()
        except (ActionRefusedError, NothingToPickError) as refusal:
            self.story[-1] += f" (refused: {refusal})"
        self.event.refresh_from_db()
        self.check()

    def tables(self):
        return Match.objects.filter(round__in=self.event.rounds.published(), table__isnull=False).order_by("pk")

    def losses_on(self, match):
        there = self.event.penalties.filter(player__entry__seats__match=match, falls_in=match.round.number)
        return {(each.pk, self.standing[each.pk], each.player.entry_id) for each in there if each.pk in self.standing}

    def advance(self):
        """Do what Control asks for next."""
        progress = progress_of(self.event)
        if blocking := [each for each in problems_of(self.event) if progress.step in each.blocks]:
            self.settle(blocking[0], progress)
        elif progress.step == Step.PLAY:
            for match in progress.round.matches.outstanding():
                self.enter_true_result(match)
        elif progress.step == Step.PAIR:
            pair_round(self.owner, self.event)
        elif progress.step == Step.PUBLISH:
            publish_round(self.owner, progress.draft)
            self.check_new_round(progress.draft)
        elif progress.step == Step.CUT:
            make_cut(self.owner, self.event)
        elif progress.step == Step.FINISH:
            finish_event(self.owner, self.event)
            assert not self.tables().in_doubt().exists()

    def settle(self, problem, progress):
        if problem.match:
            self.enter_true_result(problem.match)
        elif problem.stage:
            self.chance.choice([keep_cut, reopen_cut])(self.owner, problem.stage, "As the head judge decided")
        else:
            discard_draft(self.owner, progress.draft)

    def scores_for(self, match):
        stage = match.round.stage
        seats, team_seats = len(match.entries), stage.team_seats
        scores = usual_scores(
            seats=seats, wins_needed=stage.wins_needed, may_draw=may_draw(match), team_seats=team_seats
        )
        return self.chance.sample(scores, len(scores))

    def enter(self, match, score, **options):
        enter_result(self.owner, match, score, reason="As played", **options)
        self.entered[match.pk, None], self.counted[match.pk] = score, self.losses_on(match)

    def enter_seat(self, match):
        position, score = self.chance.randrange(3), Score.of(self.chance.choice([(2, 0), (2, 1), (1, 2), (0, 2)]))
        enter_seat_results(self.owner, match, {position: score}, reason="As played")
        self.entered[match.pk, position] = score
        self.counted.pop(match.pk, None)

    def enter_true_result(self, match):
        """Staff must always be able to give a result that is asked for."""
        for _ in range(4 if match.round.stage.team_seats else 0):
            with suppress(ActionRefusedError):
                self.enter_seat(match)
        if (result := match.results.filter(is_current=True).first()) and not result.is_in_doubt:
            return None
        for score in [*self.scores_for(match), Score.all_lose(len(match.entries)), *([result.score] if result else [])]:
            with suppress(ActionRefusedError):
                return self.enter(match, score)
        pytest.fail(f"No result can be entered for {match}")

    def enter_one(self):
        match = self.pick(self.tables().outstanding())
        self.enter_seat(match) if match.round.stage.team_seats else self.enter(match, self.scores_for(match)[0])

    def all_lose(self):
        match = self.pick(self.tables().outstanding())
        self.enter(match, Score.all_lose(len(match.entries)))

    def correct(self):
        match = self.pick(self.tables())
        self.enter(match, self.scores_for(match)[0])

    def clear(self):
        clear_result(self.owner, self.pick(self.tables().filter(round=current_round(self.event))))

    def no_show(self):
        match = self.pick(self.tables().filter(round=current_round(self.event)).outstanding())
        mark_no_show(self.owner, match, [self.pick(match.entries)], drop=self.chance.random() < 0.5)
        if result := match.result:
            self.entered[match.pk, None] = result.score

    def undo_no_show(self):
        undo_no_show(self.owner, no_show := self.pick(NoShow.objects.filter(round__event=self.event)))
        match = no_show.round.matches.get(table=no_show.table)
        if result := match.result:
            self.entered[match.pk, None] = result.score

    def swap(self):
        round_, active = self.pick(filter(None, [current_round(self.event)])), self.event.entries.active()
        swap_entries(self.owner, round_, self.pick(active), self.pick(active), "They came together")

    def arrive_late(self):
        people = [Person(f"Late {len(self.story)}-{seat}") for seat in range(self.event.team_size)]
        add_late_entry(self.owner, self.event, NewEntry(people), missed=self.chance.choice(list(Missed)))

    def penalise(self, player=None, **seen):
        player = player or self.pick(self.event.players.filter(entry__status="active"))
        sanction = self.chance.choice(LOSSES)
        penalty = issue_penalty(self.owner, player, Decision("2.5", sanction=sanction, reason="Why not"), **seen)
        self.standing[penalty.pk] = sanction
        return penalty

    def rescind(self):
        penalty = self.pick(self.event.penalties.filter(pk__in=self.standing))
        rescind_penalty(self.owner, penalty, "A mistake")
        del self.standing[penalty.pk]

    def amend(self):
        penalty, sanction = self.pick(self.event.penalties.all()), self.chance.choice(LOSSES)
        amend_penalty(self.owner, penalty, Decision("2.5", sanction=sanction, reason="On reflection"))
        self.standing[penalty.pk] = sanction

    def drop(self):
        drop_entry(self.owner, self.pick(self.event.entries.active()))

    def reinstate(self):
        entry = self.pick(self.event.entries.filter(status__in=["dropped", "withdrawn"]))
        if self.chance.random() < 0.5:
            undrop_entry(self.owner, entry)
        else:
            readmit_entry(self.owner, entry, missed=self.chance.choice(list(Missed)))

    def take_back(self):
        take_back_round(self.owner, self.pick(filter(None, [current_round(self.event)])), "Too early")

    def restore(self):
        restore_round(self.owner, self.pick(restorable_rounds(self.event)))

    def adjust(self):
        entry, points = self.pick(self.event.entries.all()), self.chance.choice([-4, -1, 1, 4])
        self.adjusted[adjust_points(self.owner, entry, points, "House rule")] = entry.pk, points

    def take_adjustment_back(self):
        take_back_adjustment(self.owner, adjustment := self.pick(self.adjusted))
        del self.adjusted[adjustment]

    def undo_cut(self):
        undo_cut(self.owner, self.event, "Too early")

    def finish(self):
        finish_event(self.owner, self.event)

    def reopen(self):
        reopen_event(self.owner, self.event)

    def pair_unattended(self):
        """The round turns out to have lasted days, and its time is up."""
        ended = self.pick(filter(None, [current_round(self.event)]))
        Schedule.objects.update_or_create(event=self.event, defaults={"pairs_by_itself": True})
        self.event.stages.update(round_minutes=7 * 24 * 60)
        self.event.rounds.filter(pk=ended.pk).update(clock_ends_at=timezone.now(), clock_left=None)
        was_settled = not problems_of(self.event) and not self.tables().outstanding().exists()
        results = set(Result.objects.filter(match__round=ended))
        pair_ended_rounds()
        assert set(Result.objects.filter(match__round=ended)) == results
        if (following := current_round(self.event)) != ended:
            assert was_settled
            self.check_new_round(following)

    def open_form(self):
        match = self.pick(self.tables().filter(round=current_round(self.event)))
        self.forms.append((match, match.version, match.result, self.pick(match.entries).players.first()))

    def send_old_form(self):
        """If it goes through, it acted on what it showed."""
        shown, version, result, player = self.pick(self.forms)
        match = self.pick(Match.objects.filter(pk=shown.pk))
        if self.chance.random() < 0.5:
            now = match.result
            self.enter(match, self.scores_for(match)[0], seen_version=version)
            assert now == result
        else:
            assert self.penalise(player, seen_match=match.pk, seen_version=version).match == match

    def check(self):
        for match in self.tables().with_details():
            if match.result:
                self.check_result(match, match.result)
            else:
                assert self.event.status != "finished", f"{match} has no result"
        self.check_points()
        if self.event.status == "finished":
            self.check_placings()
        else:
            assert not self.event.placings.exists()
        last = current_round(self.event)
        assert self.event.has_started == (last is not None)
        seats = Seat.objects.filter(round__in=self.event.rounds.published())
        for number, status, dropped_after in seats.values_list(
            "round__number", "entry__status", "entry__dropped_after"
        ):
            assert status == "active" or number <= dropped_after <= last.number
        stage = current_stage(self.event)
        if not stage.is_elimination:
            seated = Counter(seats.filter(round__stage=stage).values_list("entry", flat=True))
            assert {seated[entry.pk] for entry in entrants_of(stage)} <= {stage.rounds.published().count()}

    def points_after(self, number):
        """By entry: what its results up to that round are worth, plus the adjustments that stand."""
        points, scoring = Counter(), self.event.stages.first().scoring
        rounds = self.event.rounds.published().filter(number__lte=number)
        rounds = rounds if self.event.stages.first().is_elimination else rounds.filter(stage__system="swiss")
        for match in Match.objects.filter(round__in=rounds).with_details():
            for entry, outcome in zip(match.entries, match.result.outcomes if match.result else (), strict=False):
                points[entry.pk] += scoring.points[outcome]
        for entry, given in self.adjusted.values():
            points[entry] += given
        return points

    def check_points(self):
        standings = standings_of(self.event)
        due = self.points_after(standings.after_round)
        assert [row.standing.points for row in standings.rows] == [due[row.entry.pk] for row in standings.rows]

    def check_placings(self):
        final = final_standings(self.event)
        stored = set(self.event.placings.values_list("entry", "rank", "points", "is_champion"))
        assert stored == {
            (row.entry.pk, row.rank, row.standing.points, row.entry == final.champion) for row in final.rows
        }
        if problems_of(self.event):
            assert final.champion is None
        else:
            self.check_champion()

    def check_result(self, match, result):
        """Somebody entered it, or a standing penalty imposes it, or staff are being asked about it."""
        score, entered, losses = result.score, self.entered.get((match.pk, None)), self.losses_on(match)
        punished = {entry for _penalty, _sanction, entry in losses}
        losers = {entry.pk for entry, outcome in zip(match.entries, score.outcomes, strict=True) if outcome == "loss"}
        duels = list(match.seat_results.filter(is_current=True))
        if result.is_in_doubt:
            assert match in [problem.match for problem in problems_of(self.event)]
        elif score.kind == "penalty":
            assert losers <= punished
        elif duels and score != entered:
            assert all(
                duel.score == self.entered.get((match.pk, duel.position)) or (duel.kind == "penalty" and losses)
                for duel in duels
            )
            assert score.wins == tuple(sum(duel.outcomes[side] == "win" for duel in duels) for side in (0, 1))
        elif score.is_pod_draw:
            assert entered.is_pod_draw
            assert losers <= punished | set(match.round.no_shows.values_list("entry", flat=True)) | self.absent(match)
        else:
            assert score == entered
            if score.kind == "played":
                assert all(sum(duel.outcomes[side] == "win" for duel in duels) <= score.wins[side] for side in (0, 1))
                assert len(self.counted.get(match.pk, ())) != 1 or losses, "It counts a loss that was rescinded"

    def absent(self, match):
        gone = self.event.log.filter(change="result.no_show").values_list("after", flat=True)
        return {entry.pk for entry in match.entries if [entry.label] in list(gone)}

    def lives_left(self, stage):
        """Of each entry of a bracket, by the results alone. In a drawn pod, all but the one who goes on lose theirs."""
        lives = dict.fromkeys(
            stage.qualifiers.values_list("entry", flat=True), 1 + (stage.system == "double_elimination")
        )
        for match in self.tables().filter(round__stage=stage).with_details():
            outcomes = match.result.outcomes if match.result else []
            still_in = [entry for entry, outcome in zip(match.entries, outcomes, strict=False) if outcome != "loss"]
            winner = min(still_in, key=lambda entry: list(lives).index(entry.pk), default=None)
            # Only a grand final sets two lives against one, and a double loss there leaves no winner.
            cost = 1 if winner or len({lives[entry.pk] for entry in match.entries}) == 1 else 2
            for entry in match.entries if outcomes else ():
                lives[entry.pk] -= (entry != winner) * cost
        return lives

    def check_new_round(self, round_):
        seats = list(round_.seats.values_list("entry", flat=True))
        active = set(entrants_of(round_.stage).values_list("pk", flat=True))
        assert len(seats) == len(set(seats))
        assert set(seats) <= active
        if round_.stage.system == "single_elimination":
            beaten = {entry for entry, lives in self.lives_left(round_.stage).items() if lives <= 0}
            assert active - beaten <= set(seats)
        elif not round_.stage.is_elimination:
            assert set(seats) == active
        due, entries = self.points_after(round_.number - 1), dict(self.event.entries.values_list("number", "pk"))
        for seat in (seat for table in tables_of(round_) for seat in table["seats"]):
            assert seat["points"] == due[entries[seat["entry"]]], "The pairings show other points than the standings"

    def play_to_the_end(self):
        for _ in range(100):
            if progress_of(self.event).step in (Step.DONE, Step.REGISTER):
                return self.check()
            self.advance()
            self.event.refresh_from_db()
        pytest.fail("The event does not end")

    def check_champion(self):
        standings, stage = final_standings(self.event), current_stage(self.event)
        if not stage.is_elimination:
            due = self.points_after(standings.after_round)
            rivals = [row.entry.pk for row in standings.rows if stage.number == 1]
            assert not standings.rows or standings.champion == standings.rows[0].entry
            assert all(due[rival] <= due[standings.champion.pk] for rival in rivals)
            return
        lives = self.lives_left(stage)
        in_it = [entry for entry in entrants_of(stage) if lives[entry.pk] > 0]
        if in_it[1:]:
            assert "finish" in self.story, "Control offered to finish before the final"
            assert standings.champion is None, "Nobody won the final"
        elif in_it:
            assert standings.champion == in_it[0]
        elif standings.champion and not stage.qualifiers.filter(entry__status=Entry.Status.DISQUALIFIED).exists():
            assert lives[standings.champion.pk] > 0, "The champion lost the final"
        unbeaten = [entry for entry, left in lives.items() if left > 0]
        if len(unbeaten) == 1 and unbeaten[0] in [row.entry.pk for row in standings.rows]:
            assert standings.champion.pk == unbeaten[0], "Whoever beat all the others is champion, even after a drop"


@pytest.mark.django_db
@pytest.mark.parametrize("structure", STRUCTURES)
@pytest.mark.parametrize("seed", [SEEDS[0], *(pytest.param(seed, marks=pytest.mark.once) for seed in SEEDS[1:])])
def test_no_mishap_makes_up_a_result_or_a_champion(structure, seed, monkeypatch):
    chance = Random(f"{structure} {seed}")
    # Rounds take their seeds from the test's, so that a failure can be replayed.
    monkeypatch.setattr("secrets.randbits", Random(seed).getrandbits)
    day = Day(structure, chance)
    try:
        for _ in range(STEPS):
            goes_on = chance.random() < 0.35 and progress_of(day.event).step != Step.FINISH
            day.attempt("advance" if goes_on else chance.choices(list(MISHAPS), list(MISHAPS.values()))[0])
        day.play_to_the_end()
        for name in chance.sample(AFTER_THE_FINISH, 3):
            day.attempt(name)
        day.play_to_the_end()
    finally:
        print(*day.story, sep="\n")
