"""Rounds that last days: their length, their weekly end, and pairing the next one without staff."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from engine.errors import InputError
from notifications.mail import Mail, queue_mail
from notifications.push import Notification, queue_pushes
from scheduling.models import Schedule
from scheduling.queries import Wait, ended_round, planned_end, round_days_of, round_to_arrange, schedule_of, why_wait
from scheduling.signals import round_days_set
from tournaments.actions.rounds import STARTED, draw_round, publish_draft
from tournaments.actions.stages import update_stage
from tournaments.audit import Change, record, update_fields
from tournaments.clock import clock_of
from tournaments.locking import event_locked, event_locked_for, refuse_if_over
from tournaments.models import Event, Round
from tournaments.models.stage import DAY
from tournaments.queries.consistency import problems_of
from tournaments.queries.events import staff_of
from tournaments.queries.rounds import is_unfinished
from tournaments.queries.stages import current_stage
from web.errors import ActionRefusedError
from web.text import absolute_url

CHANGED = Change("schedule.changed", _("%(actor)s changed the calendar of rounds."), for_everyone=True)
WAITING = Change("schedule.waiting", _("After %(round)s, the next round waits for the staff."))


def configure_schedule(actor: User, event: Event, **values: Any) -> Schedule:
    """Save `Schedule`'s fields and `round_days`, the length of the rounds to come. A round of days keeps its end."""
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        refuse_if_over(event)
        days_before = round_days_of(event)
        days = values.pop("round_days", days_before)
        schedule = Schedule.objects.get_or_create(event=event)[0]
        if changes := update_fields(schedule, values):
            record(event, actor, CHANGED, event, before=changes["before"], after=changes["after"])
        if not days and (schedule.ends_at_hour or schedule.pairs_by_itself):
            why = gettext("A weekly hour and automatic pairing are for rounds that last days. Give the days a round.")
            raise ActionRefusedError(why, "rounds_too_short")
        if days != days_before:
            set_round_days(actor, event, days)
            round_days_set.send(Event, event=event, days=days, actor=actor)
        return schedule


def set_round_days(actor: User, event: Event, days: int | None) -> None:
    """Set the length of the coming rounds.

    Without `days`, rounds that lasted days go back to the length in the game's policy.
    """
    timing, was_short = event.game.policy.timing(event.format), not round_to_arrange(event)
    for stage in event.stages.filter(number__gte=current_stage(event).number):
        if days:
            update_stage(actor, stage, round_minutes=days * DAY)
        elif stage.lasts_days:
            usual = timing.playoff_minutes if stage.is_elimination else timing.swiss_minutes
            update_stage(actor, stage, round_minutes=usual)
    if was_short and (round_ := round_to_arrange(event)) and is_unfinished(round_):
        # Its clock still counts the minutes of a short round, in which no time could be agreed.
        start_long_round(actor, round_)


def start_long_round(actor: User | None, round_: Round) -> None:
    """Start the clock of a round of days. A restored round gets back its first end, unless that has passed."""
    now = timezone.now()
    end = planned_end(round_, round_.published_at or now)
    round_.clock_ends_at, round_.clock_left = end if end > now else planned_end(round_, now), None
    round_.save(update_fields=["clock_ends_at", "clock_left"])
    record(round_.event, actor, STARTED, round_, after=str(clock_of(round_)))


def pair_ended_rounds() -> None:
    """Publish the next round of each event that asks for it, or tell its staff why it waits."""
    due = Schedule.objects.filter(pairs_by_itself=True, event__status=Event.Status.RUNNING)
    for schedule in due.select_related("event"):
        if ended_round(schedule.event):
            _pair_next(schedule.event)


def _pair_next(event: Event) -> None:
    with event_locked(event):
        schedule, ended = schedule_of(event), ended_round(event)
        if not (schedule.pairs_by_itself and ended) or _has_extension_left(ended):
            return
        if why_wait(ended) is None and _pair_and_publish(event):
            return
        told = f"{ended.pk}:{_cause(ended).code}"
        if schedule.staff_told != told:
            schedule.staff_told = told
            schedule.save(update_fields=["staff_told"])
            record(event, None, WAITING, ended)
            _tell_staff(ended)


def _pair_and_publish(event: Event) -> bool:
    """Pair the next round, and return whether it was published. A draft with a problem is left for staff."""
    with suppress(ActionRefusedError, InputError), transaction.atomic():
        draft = draw_round(None, event)
        if not problems_of(event):
            publish_draft(None, draft, accepted=())
            return True
    return False


def _cause(round_: Round) -> Wait:
    return why_wait(round_) or Wait("refused", gettext("Ronde could not pair it. Pair it yourself to see why."))


def _has_extension_left(round_: Round) -> bool:
    """Whether every table without a result is still within its extension, which staff gave and need no word of."""
    assert round_.clock_ends_at is not None
    extensions = list(round_.matches.outstanding().values_list("extension", flat=True))
    return bool(extensions) and timezone.now() < round_.clock_ends_at + min(extensions)


def _tell_staff(round_: Round) -> None:
    event = round_.event
    control = reverse("tournaments:control", args=[event.slug])
    for user in staff_of(event, Permission.RUN_ROUNDS):
        with translation.override(user.language):
            title, wait = gettext("The next round waits for the staff"), _cause(round_)
            shown = Notification(title, f"{event} · {wait.message}", control, f"{event.slug}:waiting")
            queue_pushes([(pk, shown) for pk in user.push_subscriptions.values_list("pk", flat=True)])
            if user.email and settings.MAIL_SERVER:
                queue_mail([Mail(user.email, f"{title} · {event}", f"{wait.message}\n\n{absolute_url(control)}\n")])
