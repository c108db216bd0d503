"""Whether an event is consistent, and what staff must still decide.

Control and the API show these problems. Pairing, publishing, the cut and finishing all ask here before they go on.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.pairing.tables import parse_ranges
from tournaments.models import Entry, Event, HeldTable, Match, Round, Stage
from tournaments.models.match import MatchQuerySet
from tournaments.queries.cuts import changed_cuts
from tournaments.queries.rounds import Progress, Step, draft_misses_entries, draft_misses_results, progress_of
from tournaments.queries.standings import sharing_first_place
from web.database import prepared
from web.errors import ActionRefusedError

NAMES_SHOWN = 10
_CUT_AND_FINISH = frozenset({Step.CUT, Step.FINISH})
_EVERY_STEP = _CUT_AND_FINISH | {Step.PAIR, Step.PUBLISH}


class ProblemKind(StrEnum):
    RESULT_MISSING = "result_missing"
    RESULT_IN_DOUBT = "result_in_doubt"
    WRONG_CUT = "wrong_cut"
    WRONG_SEEDS = "wrong_seeds"
    STALE_DRAFT = "stale"
    NOT_CHECKED_IN = "not_checked_in"
    TOO_FEW_TABLES = "too_few_tables"
    FIXED_TABLE_TAKEN = "fixed_table_taken"
    LEFT_AT_TABLE = "left_at_table"
    NO_WINNER = "no_winner"


@dataclass(frozen=True)
class Problem:
    kind: ProblemKind
    message: str
    blocks: frozenset[Step] = frozenset()
    """The steps that are refused until it is settled."""
    needs_consent: bool = False
    """The next round may be published in spite of it, once staff have been asked."""
    match: Match | None = None
    stage: Stage | None = None
    entries: Sequence[Entry] = ()
    fingerprint: str = ""
    """Of a cut in question. The form that settles it sends this back."""


def problems_of(event: Event, progress: Progress | None = None) -> list[Problem]:
    if event.status == Event.Status.CANCELLED:
        return []
    progress = progress or progress_of(event)
    found = [*unsettled_results(event, progress), *_outdated_cuts(event)]
    if not event.is_over:
        found += [*_before_publishing(event, progress), *_left_at_table(progress), *_no_winner(event, progress)]
    return found


def refuse_unless_consistent(event: Event, step: Step, accepted: Collection[str] | None = None) -> None:
    """`accepted` are the kinds of problem that staff agreed to go on with; None accepts all that allow it."""
    for problem in problems_of(event):
        lacks_consent = problem.needs_consent and accepted is not None and problem.kind not in accepted
        if step in problem.blocks or lacks_consent:
            raise ActionRefusedError(problem.message, problem.kind.value)


def refuse_if_round_changed(event: Event, seen_round: int | None) -> None:
    """`seen_round` is the number of the last published round when the form was shown: 0 before round 1."""
    number = event.rounds.published().count()
    if seen_round not in (None, number):
        now = _("Not saved: the event is now in round %(number)s.") % {"number": number}
        raise ActionRefusedError(now if number else _("Not saved: round 1 was taken back meanwhile."), "stale")


def list_names(entries: Sequence[Entry]) -> str:
    return ", ".join(map(str, entries[:NAMES_SHOWN])) + ("…" if entries[NAMES_SHOWN:] else "")


def unsettled_results(event: Event, progress: Progress | None = None) -> Iterator[Problem]:
    """Results that are in doubt, or missing from a round that is over."""
    progress = progress or progress_of(event)
    is_playing = progress.round is not None and progress.round.stage_id == progress.stage.pk and not event.is_over
    being_played = progress.round.pk if progress.round and is_playing else 0
    for match in (*_without_result(event.pk, being_played), *_in_doubt(event.pk)):
        words = {"match": match, "names": " / ".join(map(str, match.entries))}
        if result := match.result:
            kind, words["result"] = ProblemKind.RESULT_IN_DOUBT, result.score.describe(match.entries)
            message = _(
                "%(match)s (%(names)s): “%(result)s” rests on a penalty that has changed. Enter the true result."
            )
        else:
            kind, message = ProblemKind.RESULT_MISSING, _("%(match)s (%(names)s) has no result. Enter the true one.")
        blocks = _EVERY_STEP if match.round.stage.is_elimination else _CUT_AND_FINISH
        yield Problem(kind, message % words, blocks, needs_consent=True, match=match, entries=match.entries)


@prepared
def _without_result(event: int, except_round: int) -> QuerySet[Match]:
    return _published_matches(event).exclude(round=except_round).outstanding()


@prepared
def _in_doubt(event: int) -> QuerySet[Match]:
    return _published_matches(event).in_doubt()


def _published_matches(event: int) -> MatchQuerySet:
    rounds = Round.objects.published().filter(event=event)
    return Match.objects.filter(round__in=rounds).select_related("round__stage").with_details()


def _outdated_cuts(event: Event) -> Iterator[Problem]:
    for cut in changed_cuts(event):
        stage, seen = cut.stage, cut.fingerprint
        if cut.is_wrong:
            words = {"in": list_names(cut.wrongly_out) or "–", "out": list_names(cut.wrongly_in) or "–"}
            message = _("The standings have changed since the cut. Should be in: %(in)s. Should be out: %(out)s.")
            entries = cut.wrongly_out + cut.wrongly_in
            yield Problem(
                ProblemKind.WRONG_CUT, message % words, _EVERY_STEP, stage=stage, entries=entries, fingerprint=seen
            )
        elif stage.is_elimination and stage.rounds.published().count() <= 1 and not event.is_over:
            message = _("The standings have changed since the cut. The same players are in, with other seeds.")
            yield Problem(ProblemKind.WRONG_SEEDS, message, stage=stage, fingerprint=seen)


def _before_publishing(event: Event, progress: Progress) -> Iterator[Problem]:
    draft = progress.draft
    if draft and draft.stage.is_elimination and draft_misses_results(draft):
        message = _("A result was corrected since this round was paired. Pair it again.")
        yield Problem(ProblemKind.STALE_DRAFT, message, frozenset({Step.PUBLISH}))
    elif draft and draft_misses_entries(draft):
        message = _("A player came or left since this round was paired. Pair it again.")
        yield Problem(ProblemKind.STALE_DRAFT, message, frozenset({Step.PUBLISH}))
    if event.takes_check_ins and (absent := list(event.entries.active().filter(checked_in_at=None))):
        message = ngettext(
            "%(count)s player has not checked in: %(names)s.",
            "%(count)s players have not checked in: %(names)s.",
            len(absent),
        ) % {"count": len(absent), "names": list_names(absent)}
        yield Problem(ProblemKind.NOT_CHECKED_IN, message, needs_consent=True, entries=absent)
    if draft and (beyond := _tables_beyond_hall(draft)):
        message = _("The hall has tables %(ranges)s, which is too few. This round also uses: %(tables)s.")
        tables = ", ".join(map(str, beyond[:NAMES_SHOWN])) + ("…" if beyond[NAMES_SHOWN:] else "")
        yield Problem(
            ProblemKind.TOO_FEW_TABLES, message % {"ranges": event.table_ranges, "tables": tables}, needs_consent=True
        )
    if draft and event.weekend_id:
        yield from _fixed_tables_taken(draft)


def _fixed_tables_taken(draft: Round) -> Iterator[Problem]:
    held = HeldTable.objects.filter(weekend__events=draft.event_id).exclude(event=draft.event_id)
    if displaced := list(draft.event.entries.active().filter(fixed_table__in=held.values("number"))):
        message = _("Another event is using the fixed table of: %(names)s.") % {"names": list_names(displaced)}
        yield Problem(ProblemKind.FIXED_TABLE_TAKEN, message, needs_consent=True, entries=displaced)


def _tables_beyond_hall(draft: Round) -> list[int]:
    """A fixed table may lie outside the ranges on purpose."""
    ranges = parse_ranges(draft.event.table_ranges)
    if not ranges:
        return []
    fixed = set(draft.seats.values_list("entry__fixed_table", flat=True))
    used = (table for table in draft.matches.values_list("table", flat=True) if table and table not in fixed)
    return [table for table in used if not any(first <= table <= last for first, last in ranges)]


def _left_at_table(progress: Progress) -> Iterator[Problem]:
    if progress.round is None or progress.step != Step.PLAY:
        return
    silent = progress.round.matches.outstanding().filter(reports=None)
    # A pod plays on without somebody who is disqualified.
    left = [Entry.Status.DROPPED, *([Entry.Status.DISQUALIFIED] if progress.stage.scoring.pod_size == 2 else [])]
    gone = progress.round.seats.filter(match__in=silent, entry__status__in=left)
    seats = gone.exclude(entry__no_shows__round=progress.round).select_related("entry", "match__round")
    for seat in seats[:NAMES_SHOWN]:
        message = _("%(name)s has left the event, and table %(table)s has no result. Enter it, or record a no-show.")
        words = {"name": seat.entry, "table": seat.match.table}
        yield Problem(ProblemKind.LEFT_AT_TABLE, message % words, match=seat.match, entries=[seat.entry])


def _no_winner(event: Event, progress: Progress) -> Iterator[Problem]:
    if progress.step == Step.FINISH and (leaders := sharing_first_place(event)):
        message = _("Nobody won the final. %(names)s will share first place, unless you name a winner.")
        yield Problem(ProblemKind.NO_WINNER, message % {"names": list_names(leaders)}, entries=leaders)
