"""Players offer times for their match, accept one, and are reminded of it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from accounts.queries import lock_account
from scheduling.models import Arrangement, Offer, OwnZone, Schedule, lineup_of
from scheduling.queries import overview_of, own_zone, round_to_arrange, times_of, zones_in
from scheduling.signals import round_reminder_asked
from scheduling.times import in_words
from tournaments import live
from tournaments.alerts import alert
from tournaments.audit import Change, record
from tournaments.locking import event_locked
from tournaments.models import Entry, Event, Match, Player, Round
from web.errors import ActionRefusedError
from web.time_zones import validate_time_zone

OFFERED = Change("time.offered", _("%(subject)s: %(actor)s offered times for the match."))
WITHDRAWN = Change("time.withdrawn", _("%(subject)s: %(actor)s withdrew the offer to play on %(offered_at)s."))
AGREED = Change("time.agreed", _("%(subject)s: %(actor)s agreed to play on %(match_at)s."))
CANCELLED = Change("time.cancelled", _("%(subject)s: %(actor)s cancelled the time agreed for %(match_at)s."))

MOST_OFFERS = 10
MOST_CHANGES = 200
"""For one table. Each may mail an opponent."""
REMINDER = timedelta(hours=1)
LAST_DAY = timedelta(days=1)


def offer_times(actor: User, match: Match, times: Collection[datetime], *, seen_version: int | None = None) -> None:
    """Say that one's entry can play at these times. The earliest that every entry has offered is agreed.

    A time that was already agreed holds until another one is.
    """
    with _arrangement_locked(actor, match) as (arrangement, entry):
        if seen_version not in (None, match.version):
            raise ActionRefusedError(gettext("This table changed meanwhile. Look at it again."), "stale")
        _offer(actor, match, arrangement, entry, times)


def accept_time(actor: User, match: Match, time: datetime) -> None:
    with _arrangement_locked(actor, match) as (arrangement, entry):
        if time != arrangement.starts_at and not arrangement.offers.filter(starts_at=time).exists():
            raise ActionRefusedError(gettext("This time is no longer offered."), "not_offered")
        _offer(actor, match, arrangement, entry, [time])


def withdraw_time(actor: User, match: Match, time: datetime) -> None:
    """Take back one's own offer, or one's acceptance while others have yet to answer."""
    with _arrangement_locked(actor, match) as (arrangement, entry):
        if time == arrangement.starts_at:
            raise ActionRefusedError(gettext("This time was accepted meanwhile. Cancel it if you must."), "stale")
        if arrangement.offers.filter(entry=entry, starts_at=time).delete()[0]:
            record(match.round.event, actor, WITHDRAWN, match, before={"offered_at": [time]}, entries=match.entries)


def cancel_time(actor: User, match: Match, time: datetime) -> None:
    """Cancel the agreed time, which must still be `time`."""
    with _arrangement_locked(actor, match) as (arrangement, entry):
        if arrangement.starts_at is None:
            return
        if time != arrangement.starts_at:
            raise ActionRefusedError(gettext("Another time was agreed meanwhile. Nothing was cancelled."), "stale")
        _set_time(arrangement, None)
        record(match.round.event, actor, CANCELLED, match, before={"match_at": time}, entries=match.entries)
        _tell(match.round, match.entries, _("%(name)s cancelled your match’s time"), [time], actor=actor, name=entry)


@transaction.atomic
def choose_zone(actor: User, time_zone: str) -> None:
    validate_time_zone(time_zone)
    lock_account(actor)
    OwnZone.objects.update_or_create(user=actor, defaults={"time_zone": time_zone})
    playing = list(
        Player.objects.filter(user=actor, event__status=Event.Status.RUNNING).values_list("entry", flat=True)
    )
    transaction.on_commit(lambda: live.outdate_seats(playing))


@contextmanager
def _arrangement_locked(actor: User, match: Match) -> Iterator[tuple[Arrangement, Entry]]:
    """Lock the event, and check that the actor plays this match and that it is still to be arranged."""
    event = match.round.event
    with event_locked(event, match):
        entry = Entry.objects.filter(seats__match=match, players__user=actor).first()
        if entry is None:
            raise PermissionDenied
        round_ = round_to_arrange(event)
        if round_ != match.round or round_ is None or match.result:
            raise ActionRefusedError(gettext("This match has no time to agree on, or it is over."), "not_to_arrange")
        match.round = round_
        yield Arrangement.objects.get_or_create(round=round_, lineup=lineup_of(match.entries))[0], entry


def _offer(actor: User, match: Match, arrangement: Arrangement, entry: Entry, times: Collection[datetime]) -> None:
    event, entries = match.round.event, match.entries
    own = set(arrangement.offers.filter(entry=entry, starts_at__gt=timezone.now()).values_list("starts_at", flat=True))
    wanted = {time.astimezone(UTC).replace(second=0, microsecond=0) for time in times} - {arrangement.starts_at}
    _refuse_outside_round(actor, match, wanted)
    new = sorted(wanted - own)
    if not new:
        return
    if arrangement.changes >= MOST_CHANGES:
        raise ActionRefusedError(gettext("This match’s time has changed too often."), "too_many_changes")
    Offer.objects.bulk_create(Offer(arrangement=arrangement, entry=entry, starts_at=time) for time in new)
    if _agree(actor, match, arrangement):
        return
    if len(own) + len(new) > MOST_OFFERS:
        why = gettext("You can offer %(limit)s times at once. Withdraw one first.")
        raise ActionRefusedError(why % {"limit": MOST_OFFERS}, "too_many_offers")
    arrangement.changes += 1
    arrangement.save()
    record(event, actor, OFFERED, match, after={"offered_at": new}, entries=entries)
    others = [each for each in entries if each != entry]
    _tell(match.round, others, _("%(name)s can play your match at these times"), sorted({*own, *new}), name=entry)


def _refuse_outside_round(actor: User, match: Match, times: Collection[datetime]) -> None:
    deadline, zone = times_of(match).deadline, own_zone(actor.pk) or match.round.event.zone
    for time in sorted(times):
        words = {"time": in_words(time, zone)}
        if time <= timezone.now():
            raise ActionRefusedError(gettext("%(time)s has passed.") % words, "in_the_past")
        if deadline and time >= deadline:
            why = gettext("%(time)s is too late: the round ends on %(end)s.")
            raise ActionRefusedError(why % (words | {"end": in_words(deadline, zone)}), "after_the_round")


def _agree(actor: User | None, match: Match, arrangement: Arrangement) -> bool:
    """Fix the earliest time that every entry has offered, if there is one."""
    entries, times = match.entries, times_of(match)
    common = (each.starts_at for each in times.proposals if len(each.entries) == len(entries))
    time = next((each for each in common if times.deadline is None or each < times.deadline), None)
    if time is None:
        return False
    before = arrangement.starts_at and {"match_at": arrangement.starts_at}
    arrangement.offers.all().delete()
    _set_time(arrangement, time)
    record(match.round.event, actor, AGREED, match, before=before, after={"match_at": time}, entries=entries)
    _tell(match.round, entries, _("Your match is arranged"), [time])
    return True


def _set_time(arrangement: Arrangement, time: datetime | None) -> None:
    """Store the agreed time and its reminder. One that is less than an hour away needs none."""
    now = timezone.now()
    arrangement.was_due |= arrangement.starts_at is not None and arrangement.starts_at <= now
    arrangement.starts_at = time
    arrangement.remind_at = time - REMINDER if time and time - REMINDER > now else None
    arrangement.changes += 1
    arrangement.save()


def _tell(
    round_: Round,
    entries: Sequence[Entry],
    title: StrOrPromise,
    times: Sequence[datetime],
    *,
    actor: User | None = None,
    name: object = "",
) -> None:
    """Tell the entries' players, but not the actor, each in their own zone."""
    event = round_.event
    zones, readers = zones_in(event), event.players.filter(entry__in=entries)

    def wording(player: Player) -> tuple[str, str]:
        return str(title) % {"name": name}, "\n".join(in_words(time, zones[player.user_id]) for time in times)

    alert(event, readers.exclude(user=actor) if actor else readers, wording, tag="time", about=round_)


def follow_pairings(round_: Round) -> None:
    """Forget what players arranged once they no longer meet. A pod that only lost a player keeps its time."""
    arrangements = list(round_.arrangements.all())
    if not arrangements:
        return
    matches = {lineup_of(match.entries): match for match in round_.matches.with_details() if len(match.entries) > 1}
    free = matches.keys() - {each.lineup for each in arrangements}
    for arrangement in (each for each in arrangements if each.lineup not in matches):
        numbers = set(arrangement.lineup.split("-"))
        if smaller := next((lineup for lineup in free if set(lineup.split("-")) < numbers), None):
            arrangement.lineup = smaller
            arrangement.save()
            arrangement.offers.exclude(entry__in=matches[smaller].entries).delete()
            _agree(None, matches[smaller], arrangement)
            continue
        if (time := arrangement.starts_at) and time > timezone.now():
            entries = list(round_.event.entries.filter(number__in=numbers))
            _tell(round_, entries, _("Your pairing changed, so your match’s time is cancelled"), [time])
        arrangement.delete()


def send_reminders() -> None:
    """Remind each table once, shortly before its time. A reminder that comes too late is dropped."""
    for arrangement in Arrangement.objects.filter(remind_at__lte=timezone.now()).select_related("round__event"):
        event = arrangement.round.event
        with event_locked(event):
            due = Arrangement.objects.filter(pk=arrangement.pk, remind_at__lte=timezone.now())
            time = due.values_list("starts_at", flat=True).first()
            if not due.update(remind_at=None) or time is None or time <= timezone.now():
                continue
            if (round_ := round_to_arrange(event)) and round_ == arrangement.round:
                waiting = round_.matches.outstanding().filter(seats__entry__number=arrangement.lineup.split("-")[0])
                if match := waiting.first():
                    _tell(round_, match.entries, _("Your match starts soon"), [time])


def remind_of_round_ends() -> None:
    """A day before a round ends, remind those who have neither played nor agreed on a time. Rooms have their own."""
    now = timezone.now()
    ending = Round.objects.published().filter(
        event__status=Event.Status.RUNNING,
        clock_ends_at__range=(now, now + LAST_DAY),
        published_at__lt=F("clock_ends_at") - LAST_DAY * 1.5,
    )
    for round_ in ending.exclude(event__schedule__reminded_of=F("clock_ends_at")).select_related("event"):
        event, end = round_.event, round_.clock_ends_at
        with event_locked(event):
            schedule = Schedule.objects.get_or_create(event=event)[0]
            if round_ != round_to_arrange(event) or end is None or schedule.reminded_of == end:
                continue
            schedule.reminded_of = end
            schedule.save(update_fields=["reminded_of"])
            if not any(answer for _receiver, answer in round_reminder_asked.send(Event, event=event)):
                late = (each.match for each in overview_of(round_) if not (each.is_planned or each.match.result))
                entries = [entry for match in late for entry in match.entries]
                _tell(round_, entries, _("Play your match before the round ends"), [end])


def forget_past_offers() -> None:
    """Delete the offers whose time has passed, and refresh the seats that showed them."""
    past = Offer.objects.filter(starts_at__lte=timezone.now())
    for event in Event.objects.filter(pk__in=past.values("entry__event")):
        with event_locked(event):
            here = past.filter(entry__event=event)
            lineups = here.values_list("arrangement__lineup", flat=True)
            numbers = {number for lineup in lineups for number in lineup.split("-")}
            here.delete()
            live.refresh(event, entries=event.entries.filter(number__in=numbers))
