"""Repeating an event, and looking after its dates."""

from datetime import date

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.permissions import Permission, require
from accounts.views.access import signed_in
from shop.actions import repeats
from shop.forms import DatesForm, DayForm, EndForm, FollowingForm, RuleForm
from shop.models import Occurrence
from shop.queries.repeats import describe_rule, differences, following, is_changeable, occurrence_of, start_of
from tournaments.actions.copies import parts_of
from tournaments.models import Event
from tournaments.queries.events import with_attendance
from tournaments.views.access import EventHttpRequest, event_page
from web.dates import format_date
from web.errors import ActionRefusedError
from web.pages import FORM, POST, go_back, refusals_on, submitted
from web.versions import SEEN, version_of


@event_page(Permission.CREATE_EVENTS, FORM)
def repeat(request: EventHttpRequest, event: Event) -> HttpResponse:
    require(request.user, Permission.CREATE_EVENTS, event.organisation)
    own = occurrence_of(event)
    if own is None:
        return _plan(request, event)
    if request.method == "POST":
        raise ActionRefusedError(_("This event already repeats."), "already_repeats")
    return _show_dates(request, event, own)


def _plan(request: EventHttpRequest, event: Event) -> HttpResponse:
    """First the rule, in the address; then its dates, to untick and confirm."""
    rule, dates = RuleForm(request.GET if "until" in request.GET else None, event), None
    if rule.is_valid():
        with refusals_on(rule):
            dates = DatesForm(submitted(request), repeats.planned_occurrences(event, **rule.cleaned_data))
    if dates and dates.is_valid():
        with refusals_on(dates):
            repeats.repeat_event(signed_in(request), event, skipped=dates.unticked(), **rule.cleaned_data)
            return redirect("shop:repeat", event.slug)
    return render(request, "shop/plan_repeat.html", {"rule": rule, "dates": dates})


def _show_dates(request: EventHttpRequest, event: Event, own: Occurrence) -> HttpResponse:
    events = {each.pk: each for each in with_attendance(Event.objects.filter(occurrence__repeat=own.repeat))}
    occurrences, now = list(own.repeat.occurrences.all()), timezone.now()
    for each in occurrences:
        each.event = events.get(each.event_id or 0)
    context = {
        "rule": describe_rule(own.repeat.every, own.day),
        "rows": [
            (each, is_changeable(each.event), each.is_skipped and start_of(each, event) > now) for each in occurrences
        ],
        "form": EndForm(initial={"until": own.repeat.until, "seen_until": own.repeat.until.isoformat()}),
        "has_drafts": any(each.is_draft and not each.is_over for each in events.values()),
    }
    return render(request, "shop/repeat.html", context)


@event_page(Permission.CREATE_EVENTS, POST)
def end(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = EndForm(request.POST)
    if not form.is_valid():
        raise _bad_date()
    repeats.set_repeat_end(signed_in(request), event, **form.cleaned_data)
    messages.success(request, _("Saved."))
    return redirect("shop:repeat", event.slug)


@event_page(Permission.CREATE_EVENTS, POST)
def skip(request: EventHttpRequest, event: Event) -> HttpResponse:
    own = occurrence_of(event)
    repeats.skip_date(signed_in(request), event, _posted_day(request))
    # The skipped date may have been this event's.
    left = Event.objects.filter(occurrence__repeat=own.repeat_id if own else 0)
    shown = left.filter(pk=event.pk).first() or left.filter(starts_at__gt=event.starts_at).first() or left.last()
    return redirect("shop:repeat", shown.slug) if shown else redirect(event.organisation)


@event_page(Permission.CREATE_EVENTS, POST)
def restore(request: EventHttpRequest, event: Event) -> HttpResponse:
    repeats.restore_date(signed_in(request), event, _posted_day(request))
    return redirect("shop:repeat", event.slug)


def _posted_day(request: EventHttpRequest) -> date:
    form = DayForm(request.POST)
    if not form.is_valid():
        raise _bad_date()
    day: date = form.cleaned_data["day"]
    return day


def _bad_date() -> ActionRefusedError:
    return ActionRefusedError(_("This is not a date."), "bad_date")


@event_page(Permission.CREATE_EVENTS, POST)
def publish(request: EventHttpRequest, event: Event) -> HttpResponse:
    repeats.publish_repeat(signed_in(request), event)
    messages.success(request, _("Every date is published."))
    return go_back(request, event.get_absolute_url())


@event_page(Permission.CREATE_EVENTS, FORM)
def change_following_dates(request: EventHttpRequest, event: Event) -> HttpResponse:
    require(request.user, Permission.CREATE_EVENTS, event.organisation)
    own = occurrence_of(event)
    later = [each for each in following(own) if is_changeable(each.event)] if own else []
    if not own or not later:
        return render(request, "shop/following.html")
    form = FollowingForm(submitted(request), event, later, differences(event, own, later))
    if form.is_valid():
        with refusals_on(form):
            chosen, seen = form.cleaned_data["parts"], request.POST.get(SEEN)
            _report(
                request,
                repeats.change_following(
                    signed_in(request), event, chosen, except_days=form.unticked(), seen_version=seen
                ),
            )
            return redirect("shop:repeat", event.slug)
    return render(request, "shop/following.html", {"form": form, "version": version_of(parts_of(event))})


def _report(request: EventHttpRequest, applied: repeats.Applied) -> None:
    if count := len(applied.changed):
        messages.success(
            request, ngettext("%(count)s date was changed.", "%(count)s dates were changed.", count) % {"count": count}
        )
    days: dict[str, list[str]] = {}
    for event, reason in applied.refused:
        days.setdefault(reason, []).append(format_date(event.starts_on, "j F"))
    for reason, listed in days.items():
        messages.error(request, _("Not changed: %(days)s. %(reason)s") % {"days": ", ".join(listed), "reason": reason})
