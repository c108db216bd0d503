"""Registration, for players and at the desk."""

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from accounts.permissions import Permission, may
from accounts.views.access import signed_in
from tournaments.actions.drops import drop_entry
from tournaments.actions.entries import check_in, remove_absent, update_entry, update_player
from tournaments.actions.latecomers import undrop_entry
from tournaments.actions.registration import add_entries, admit_entry, import_roster, register
from tournaments.actions.repairs import fix_table
from tournaments.forms.registration import EntryForm, RegistrationForm, RosterForm, WalkInForm
from tournaments.guest_sessions import keep_to_this_device
from tournaments.models import Entry, Event, Player, Profile
from tournaments.queries.directory import regulars_missing_from
from tournaments.queries.registration import (
    entries_owing_answers,
    find_entries,
    headcount_of,
    needs_code,
    preview_roster,
)
from tournaments.queries.rounds import matches_of
from tournaments.views.access import EventHttpRequest, event_page, locks_event
from tournaments.views.directory import announce_doubts
from web.pages import FORM, POST, Audience, go_back, paged, refusals_on, searched, submitted
from web.text import one_line, whole_number

DESK_PAGE = 50
# Each is a field of the form, and Django takes 1,000.
PREVIEWED_ROWS, PREVIEWED_COLUMNS = 850, 100


@event_page(Audience.SIGNED_IN, FORM)
def register_self(request: EventHttpRequest, event: Event) -> HttpResponse:
    if needs_code(signed_in(request), event):
        messages.warning(request, _("Without an account, you need this event’s join code."))
        return redirect("tournaments:enter_code")
    form = RegistrationForm(submitted(request), event, signed_in(request))
    if form.is_valid():
        with refusals_on(form):
            register(signed_in(request), event, **form.details())
            keep_to_this_device(request, signed_in(request))
            return redirect("tournaments:seat", event.slug)
    return render(request, "tournaments/register.html", {"form": form})


@event_page(Audience.PUBLIC)
def players(request: EventHttpRequest, event: Event) -> HttpResponse:
    entries = event.entries.taking_part().filter(folded_name__contains=searched(request))
    return render(request, "tournaments/players.html", {"page": paged(request, entries)})


@event_page(Audience.SIGNED_IN, POST)
def drop(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    entry = get_object_or_404(event.entries.all(), number=number)
    drop_entry(signed_in(request), entry)
    messages.success(request, _("%(name)s has left the event.") % {"name": entry})
    return go_back(request, event.get_absolute_url())


@event_page(Audience.SIGNED_IN, POST)
def mark_present(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    entry = get_object_or_404(event.entries.all(), number=number)
    check_in(signed_in(request), entry, present="undo" not in request.POST)
    return go_back(request, event.get_absolute_url())


@event_page(Permission.MANAGE_ENTRIES, FORM)
def desk(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = WalkInForm(submitted(request), event, _regulars(request, event))
    if form.is_valid():
        with refusals_on(form):
            _announce(request, add_entries(signed_in(request), event, form.newcomers()))
            return redirect("tournaments:desk", event.slug)
    entries = find_entries(event, one_line(request.GET.get("q", "")[:100]), request.GET.get("show", ""))
    entries = entries.prefetch_related(
        Prefetch("players", Player.objects.select_related("user")), "players__answers__question"
    )
    unanswered = set(entries_owing_answers(event).values_list("pk", flat=True))
    context = {"form": form, "page": paged(request, entries, DESK_PAGE), "headcount": headcount_of(event)}
    return render(request, "tournaments/desk.html", context | {"unanswered": unanswered})


@event_page(Permission.MANAGE_ENTRIES, FORM)
@never_cache
@locks_event
def edit(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    entry = get_object_or_404(event.entries.all(), number=number)
    form = EntryForm(submitted(request), entry)
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            actor, given = signed_in(request), form.cleaned_data
            update_entry(actor, entry, **{name: given.get(name) for name in ("name", "club", "awarded_byes")})
            if "fixed_table" in form.changed_data:
                fix_table(actor, entry, given["fixed_table"])
            for player in entry.players.all():
                details = {name: given.get(f"{name}_{player.position}") for name in ("name", "email", "real_name")}
                update_player(actor, player, answers=form.answer_fields[player.pk].answers(), **details)
            messages.success(request, _("Saved."))
            return redirect("tournaments:entry", event.slug, number)
        entry = event.entries.get(number=number)
    namesakes = event.players.filter(entry__folded_name=entry.folded_name).exclude(entry=entry)
    context = {
        "entry": entry,
        "form": form,
        "players": entry.players.select_related("user").prefetch_related("answers__question"),
        "matches": matches_of(entry),
        "namesakes": namesakes.select_related("entry", "user")[:20],
        "can_mail": bool(settings.MAIL_SERVER),
    }
    return render(request, "tournaments/entry.html", context)


@event_page(Permission.MANAGE_ENTRIES, FORM)
def roster(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = RosterForm(submitted(request), request.FILES or None, event)
    if form.is_valid():
        with refusals_on(form):
            source = form.source()
            if form.confirms_preview() and "reread" not in request.POST:
                added = import_roster(signed_in(request), event, source, form.previewed_roles(), form.unticked())
                _announce(request, added)
                return redirect("tournaments:desk", event.slug)
            return _preview(request, event, form, source)
    return render(request, "tournaments/roster.html", {"form": form})


def _preview(request: EventHttpRequest, event: Event, form: RosterForm, source: bytes) -> HttpResponse:
    """Show what would be added. If the chosen columns give nobody, say why above the earlier reading."""
    preview = None
    if form.cleaned_data["previewed"]:
        with refusals_on(form):
            preview = preview_roster(event, source, form.cleaned_data["role"])
    preview = preview or preview_roster(event, source, form.previewed_roles())
    columns = preview.columns[:PREVIEWED_COLUMNS]
    context = {
        "form": form,
        "preview": preview,
        "shown": preview.entries[:PREVIEWED_ROWS],
        "columns": columns,
        "read_as": ",".join(column.role for column in columns),
        "roles": form.roles,
        "questions": event.questions.in_bulk(),
        "unticked": form.unticked() if form.confirms_preview() or form.errors else (),
        "packed": form.pack(source),
    }
    return render(request, "tournaments/roster_preview.html", context)


@event_page(Permission.MANAGE_ENTRIES, POST)
def undrop(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    entry = get_object_or_404(event.entries.all(), number=number)
    undrop_entry(signed_in(request), entry)
    said = _("%(name)s is back in the event.") if entry.is_active else _("%(name)s is on the waiting list.")
    messages.success(request, said % {"name": entry})
    return go_back(request, event.get_absolute_url())


@event_page(Permission.MANAGE_ENTRIES, POST)
def admit(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    admit_entry(signed_in(request), get_object_or_404(event.entries.all(), number=number))
    return go_back(request, event.get_absolute_url())


@event_page(Permission.MANAGE_ENTRIES, POST)
def clear_absent(request: EventHttpRequest, event: Event) -> HttpResponse:
    count = len(remove_absent(signed_in(request), event, seen_count=whole_number(request.POST.get("seen_count", ""))))
    removed = ngettext("%(count)s entry withdrawn.", "%(count)s entries withdrawn.", count)
    messages.success(request, removed % {"count": count})
    return redirect("tournaments:desk", event.slug)


def _regulars(request: EventHttpRequest, event: Event) -> dict[str, Profile]:
    """List the regulars, for the organisation's own staff only, since they may come from its unlisted events."""
    takes_them = event.status == Event.Status.REGISTRATION and event.team_size == 1
    offered = takes_them and may(request.user, Permission.MANAGE_ENTRIES, event.organisation)
    return regulars_missing_from(event) if offered else {}


def _announce(request: EventHttpRequest, entries: list[Entry]) -> None:
    count = len(entries) * request.viewer.event.team_size
    messages.success(request, ngettext("%(count)s player added.", "%(count)s players added.", count) % {"count": count})
    if count := sum(entry.status == Entry.Status.WAITING for entry in entries):
        waiting = ngettext(
            "The event is full: %(count)s entry is on the waiting list.",
            "The event is full: %(count)s entries are on the waiting list.",
            count,
        )
        messages.warning(request, waiting % {"count": count})
    announce_doubts(request, entries)
    if namesakes := [entry.label for entry in entries if entry.namesake > 1]:
        warning = _("Somebody already had the same name: %(names)s.")
        messages.warning(request, warning % {"names": ", ".join(namesakes[:10])})
