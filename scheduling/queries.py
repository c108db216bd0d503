"""Where each table stands with its time, and why the next round waits."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, ngettext, pgettext_lazy

from scheduling.models import Arrangement, Offer, OwnZone, Schedule, lineup_of
from scheduling.times import next_weekly
from tournaments.actions.events import REOPENED
from tournaments.actions.files import IMPORTED
from tournaments.models import Entry, Event, Match, Round
from tournaments.models.stage import DAY
from tournaments.queries.consistency import problems_of
from tournaments.queries.rounds import Step, progress_of
from tournaments.queries.stages import current_round, current_stage

LEAST_ROUND = timedelta(days=2)
MOST_SHORTENING = timedelta(days=5)


class State(models.TextChoices):
    SILENT = "silent", pgettext_lazy("match time", "Silent")
    WAITING = "waiting", pgettext_lazy("match time", "Waiting for an answer")
    ARRANGED = "arranged", pgettext_lazy("match time", "Arranged")
    PLAYED = "played", pgettext_lazy("match time", "Played")


class Proposal(NamedTuple):
    starts_at: datetime
    entries: list[Entry]
    """Those who can play then, its author first."""


@dataclass(frozen=True)
class MatchTimes:
    match: Match
    arrangement: Arrangement | None
    offers: list[Offer]
    """Those still to come, oldest first."""

    @property
    def starts_at(self) -> datetime | None:
        return self.arrangement.starts_at if self.arrangement else None

    @property
    def is_past(self) -> bool:
        return self.starts_at is not None and self.starts_at <= timezone.now()

    @property
    def is_planned(self) -> bool:
        return self.starts_at is not None and not self.is_past

    @property
    def deadline(self) -> datetime | None:
        """None while the round's clock is stopped."""
        end = self.match.round.clock_ends_at
        return end and end + self.match.extension

    @property
    def state(self) -> State:
        if self.match.result:
            return State.PLAYED
        if self.starts_at and not (self.is_past and self.offers):
            return State.ARRANGED
        return State.WAITING if self.offers else State.SILENT

    @property
    def proposals(self) -> list[Proposal]:
        by_time = defaultdict(list)
        for offer in self.offers:
            by_time[offer.starts_at].append(offer.entry)
        return [Proposal(*each) for each in sorted(by_time.items())]

    @property
    def awaited(self) -> list[Entry]:
        """The entries that have not accepted the time last offered or accepted."""
        if not self.offers:
            return []
        able = [offer.entry for offer in self.offers if offer.starts_at == self.offers[-1].starts_at]
        return [entry for entry in self.match.entries if entry not in able]


def times_of_each(round_: Round, matches: Iterable[Match]) -> list[MatchTimes]:
    """Read the times of matches loaded `with_details`, in two queries."""
    by_lineup = {lineup_of(match.entries): match for match in matches}
    arrangements = round_.arrangements.filter(lineup__in=by_lineup)
    found = {each.lineup: each for each in arrangements}
    offers = defaultdict(list)
    coming = Offer.objects.filter(arrangement__in=arrangements, starts_at__gt=timezone.now())
    for offer in coming.select_related("entry", "arrangement"):
        offers[offer.arrangement.lineup].append(offer)
    return [MatchTimes(match, found.get(lineup), offers[lineup]) for lineup, match in by_lineup.items()]


def times_of(match: Match) -> MatchTimes:
    return times_of_each(match.round, [match])[0]


def round_to_arrange(event: Event) -> Round | None:
    """Return the round being played, if it lasts days."""
    round_ = current_round(event)
    return round_ if round_ and round_.stage.lasts_days and not event.is_over else None


def match_to_arrange(event: Event, entry_id: int) -> Match | None:
    round_ = round_to_arrange(event)
    return _with_opponents(round_).filter(seats__entry=entry_id).first() if round_ else None


def overview_of(round_: Round) -> list[MatchTimes]:
    """List a round's tables for staff: silent ones first, and played ones last."""
    return sorted(times_of_each(round_, _with_opponents(round_)), key=lambda times: list(State).index(times.state))


def _with_opponents(round_: Round) -> models.QuerySet[Match]:
    return round_.matches.filter(table__isnull=False).with_details()


def was_due(match: Match) -> bool:
    """Whether a time agreed for the match has come, even one that was cancelled afterwards."""
    has_come = models.Q(was_due=True) | models.Q(starts_at__lte=timezone.now())
    return match.round.arrangements.filter(has_come, lineup=lineup_of(match.entries)).exists()


def own_zone(user_id: int | None) -> ZoneInfo | None:
    name = OwnZone.objects.filter(pk=user_id or 0).values_list("time_zone", flat=True).first()
    return ZoneInfo(name) if name else None


def zones_in(event: Event) -> defaultdict[int | None, ZoneInfo]:
    """Return the zone of each of an event's players, by account. It is the event's for whoever chose none."""
    chosen = OwnZone.objects.filter(user__in=event.players.values("user")).values_list("user", "time_zone")
    return defaultdict(lambda: event.zone, {user: ZoneInfo(name) for user, name in chosen})


def schedule_of(event: Event) -> Schedule:
    return Schedule.objects.filter(event=event).first() or Schedule(event=event)


def round_days_of(event: Event) -> int | None:
    return current_stage(event).round_minutes // DAY or None


def planned_end(round_: Round, opening: datetime) -> datetime:
    """Return when a round of days that opens then ends.

    A weekly hour shortens a late round by five days at most, and leaves it two days at least. A round published before
    the previous one's end is counted from that end, so the weeks keep their numbers.
    """
    event = round_.event
    schedule, length = schedule_of(event), timedelta(minutes=round_.stage.round_minutes)
    if schedule.ends_on is None or schedule.ends_at_hour is None:
        return opening + length
    previous = event.rounds.published().filter(number=round_.number - 1).first()
    previous_end = previous.clock_ends_at if previous else None
    start = previous_end if previous_end and opening < previous_end < opening + MOST_SHORTENING else opening
    earliest = start + max(LEAST_ROUND, length - MOST_SHORTENING)
    return next_weekly(earliest, schedule.ends_on, schedule.ends_at_hour, event.zone)


def ended_round(event: Event) -> Round | None:
    """Return the current round of days, once its clock has run out. A paused clock never does."""
    round_ = round_to_arrange(event)
    return round_ if round_ and round_.clock_ends_at and round_.clock_ends_at <= timezone.now() else None


class Wait(NamedTuple):
    code: str
    message: str


def why_wait(round_: Round) -> Wait | None:
    """Say why Ronde must leave to staff what follows a round that has ended."""
    event = round_.event
    progress = progress_of(event)
    if progress.step == Step.PLAY:
        count = round_.matches.outstanding().count()
        message = ngettext("%(count)s table has no result.", "%(count)s tables have no result.", count)
        return Wait("results_missing", message % {"count": count})
    if problems := problems_of(event, progress):
        return Wait(problems[0].kind.value, problems[0].message)
    if progress.step == Step.PUBLISH:
        return Wait("draft", gettext("The next round is a draft. Review it, then publish it."))
    if progress.step == Step.FINISH:
        return Wait("finish", gettext("The last round is over. Finish the event."))
    if progress.step != Step.PAIR or progress.stage != round_.stage:
        return Wait("stage", gettext("This stage is over. Staff start the next one."))
    since = event.log.filter(at__gt=round_.published_at)
    if since.filter(change=IMPORTED.code).exists():
        # It may be an old copy, and its players would be told of pairings that do not count.
        return Wait("imported", gettext("This event was imported during this round, so staff pair the next one."))
    was_reopened = since.filter(change=REOPENED.code).exists()
    if was_reopened or event.rounds.filter(number__gt=round_.number, pk__gt=round_.pk).exists():
        return Wait("undone", gettext("Staff undid what followed this round, so they pair the next one."))
    return None
