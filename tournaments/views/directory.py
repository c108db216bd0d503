"""An organisation's directory, and the desk's page that says who an event's players are."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.models import Organisation
from accounts.permissions import Permission, may, permissions_of
from accounts.views.access import organisation_page, signed_in
from tournaments.actions import directory as actions
from tournaments.actions.mailings import record_consent
from tournaments.actions.profiles import new_profile
from tournaments.forms.directory import BarForm, NewProfileForm, NoteForm, ProfileForm
from tournaments.models import Entry, Event, Profile
from tournaments.queries import directory as queries
from tournaments.queries.bars import bar_on
from tournaments.queries.history import history_lines, history_of_profile, with_field_size
from tournaments.views.access import EventHttpRequest, event_page
from tournaments.views.files import spreadsheet_response
from web.errors import ActionRefusedError
from web.pages import FORM, POST, go_back, paged, posted_number, refusals_on, submitted
from web.text import one_line, whole_number

DESK, ORGANISER = Permission.MANAGE_ENTRIES, Permission.MANAGE_EVENT
DIRECTORY_PAGE, EVENTS_PAGE, MOST_NAMED = 50, 20, 10


@organisation_page(DESK)
@never_cache
def index(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    found = queries.find_profiles(organisation, _words(request), *(request.GET.get(n, "") for n in ("show", "order")))
    shown, amounts = paged(request, found, DIRECTORY_PAGE), queries.amounts_of(organisation)
    context = {
        "page": shown,
        "headings": list(amounts),
        "rows": [(each, [values.get(each.pk) for values in amounts.values()]) for each in shown],
        "form": NewProfileForm(),
    }
    return render(request, "tournaments/directory/index.html", context | frame(request, organisation))


@organisation_page(DESK, POST)
def add(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    return redirect(actions.add_profile(signed_in(request), organisation, **_cleaned(NewProfileForm(request.POST))))


@organisation_page(Permission.EXPORT_EVENT)
def export(request: HttpRequest, organisation: Organisation, extension: str) -> HttpResponse:
    rows = queries.directory_rows(organisation)
    return spreadsheet_response(rows, _("Players"), f"{organisation.slug}-players", extension)


@organisation_page(DESK)
def duplicates(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    shown = paged(request, queries.likely_duplicates(organisation), DIRECTORY_PAGE)
    full = queries.described(organisation, [each for pair in shown for each in pair])
    context = {"page": shown, "pairs": [[full[each.pk] for each in pair] for pair in shown]}
    return render(request, "tournaments/directory/duplicates.html", context | frame(request, organisation))


@organisation_page(DESK, FORM)
@never_cache
def show(request: HttpRequest, organisation: Organisation, profile: int) -> HttpResponse:
    found, actor = _profile(organisation, profile), signed_in(request)
    if found.merged_into and request.method != "POST":
        return redirect(found.merged_into)
    with actions.directory_locked_for(actor, DESK, found) if request.method == "POST" else nullcontext():
        form = ProfileForm(submitted(request), found)
        if form.is_valid():
            with refusals_on(form), transaction.atomic():
                actions.edit_profile(actor, found, name=form.cleaned_data["name"], email=form.cleaned_data.get("email"))
                if "gets_news" in form.fields:
                    record_consent(actor, found, wanted=form.cleaned_data["gets_news"])
                messages.success(request, _("Saved."))
                return redirect(found)
    alike = [each for pair in queries.likely_duplicates(organisation, found) for each in pair if each != found]
    full = queries.described(organisation, [found, *alike])
    played = paged(request, with_field_size(history_of_profile(found)), EVENTS_PAGE)
    context = {
        "profile": full[found.pk],
        "alike": [full[each.pk] for each in alike],
        "aliases": found.aliases.all(),
        "entry_count": found.players.count(),
        "bar": bar_on(found),
        "notes": queries.notes_on(found),
        "page": played,
        "lines": history_lines(played),
        "form": form,
        "note_form": NoteForm(),
        "bar_form": BarForm(),
    }
    return render(request, "tournaments/directory/profile.html", context | frame(request, organisation))


@organisation_page(ORGANISER, POST)
def erase(request: HttpRequest, organisation: Organisation, profile: int) -> HttpResponse:
    found = _profile(organisation, profile)
    actions.erase_profile(signed_in(request), found, seen_entries=posted_number(request, "seen_entries"))
    messages.success(request, _("The player is erased."))
    return redirect("tournaments:directory", organisation.slug)


@organisation_page(DESK, POST)
def add_note(request: HttpRequest, organisation: Organisation, profile: int) -> HttpResponse:
    found = _profile(organisation, profile)
    actions.add_note(signed_in(request), found.merged_into or found, **_cleaned(NoteForm(request.POST)))
    return redirect(found)


@organisation_page(DESK, POST)
def remove_note(request: HttpRequest, organisation: Organisation, note: int) -> HttpResponse:
    found = get_object_or_404(organisation.profile_notes.all(), pk=note)
    actions.remove_note(signed_in(request), found)
    return redirect(found.profile)


@organisation_page(ORGANISER, POST)
def bar(request: HttpRequest, organisation: Organisation, profile: int) -> HttpResponse:
    found, form = _profile(organisation, profile), BarForm(request.POST)
    reason = _cleaned(form)["reason"]
    actions.bar_profile(signed_in(request), found, reason, form.ends_at(ZoneInfo(organisation.time_zone or "UTC")))
    return redirect(found)


@organisation_page(ORGANISER, POST)
def lift_bar(request: HttpRequest, organisation: Organisation, profile: int) -> HttpResponse:
    actions.lift_bar(signed_in(request), found := _profile(organisation, profile))
    return redirect(found)


@organisation_page(ORGANISER, FORM)
def merge(request: HttpRequest, organisation: Organisation, profile: int) -> HttpResponse:
    found = _profile(organisation, profile)
    if request.method == "POST":
        target = _profile(organisation, posted_number(request, "into"))
        kept = actions.merge_profiles(signed_in(request), found, target)
        messages.success(request, _("Merged. You can undo it on this page."))
        return redirect(kept)
    if found.merged_into:
        return redirect(found.merged_into)
    words = _words(request) or found.name.split()[0]
    others = queries.find_profiles(organisation, words).exclude(pk=found.pk)
    context = {
        "profile": queries.described(organisation, [found])[found.pk],
        "page": paged(request, others, EVENTS_PAGE),
    }
    return render(request, "tournaments/directory/merge.html", context | frame(request, organisation))


@organisation_page(ORGANISER, POST)
def undo_merge(request: HttpRequest, organisation: Organisation, profile: int) -> HttpResponse:
    actions.undo_merge(signed_in(request), found := _profile(organisation, profile))
    messages.success(request, _("Merge undone"))
    return redirect(found)


@organisation_page(DESK, POST)
def tell_apart(request: HttpRequest, organisation: Organisation, profile: int) -> HttpResponse:
    found = _profile(organisation, profile)
    actions.tell_apart(signed_in(request), found, _profile(organisation, posted_number(request, "other")))
    return go_back(request, found.get_absolute_url())


@event_page(DESK, POST)
def add_known(request: EventHttpRequest, event: Event) -> HttpResponse:
    if "name" in request.POST:
        if whole_number(request.POST.get("seen_count", "")) != event.entries.count():
            raise ActionRefusedError(_("Somebody changed this meanwhile. Look at it again."), "stale")
        profile = new_profile(event.organisation_id, _cleaned(NewProfileForm(request.POST))["name"])
    else:
        profile = _profile(event.organisation, posted_number(request, "profile"))
    entry = actions.add_known_player(signed_in(request), event, profile.merged_into or profile)
    said = _("%(name)s is registered.") if entry.is_active else _("%(name)s is on the waiting list.")
    messages.success(request, said % {"name": entry})
    return redirect("tournaments:desk", event.slug)


@event_page(DESK)
@never_cache
def identities(request: EventHttpRequest, event: Event) -> HttpResponse:
    """An event's own staff see which players were matched, but nothing of the directory."""
    reads_directory = may(request.user, DESK, event.organisation)
    doubts = [each for each in queries.doubts_in(event) if reads_directory or each.matched]
    shown = paged(request, doubts, DIRECTORY_PAGE)
    context = {"page": shown, "matched": [each.player for each in shown if each.matched]}
    return render(request, "tournaments/directory/identities.html", context | {"reads_directory": reads_directory})


@event_page(DESK, POST)
def confirm(request: EventHttpRequest, event: Event) -> HttpResponse:
    pairs = (each.partition(":") for each in request.POST.getlist("seen_match"))
    seen = {whole_number(player) or 0: whole_number(profile) or 0 for player, _colon, profile in pairs}
    actions.confirm_players(signed_in(request), event, seen)
    return go_back(request, event.get_absolute_url())


@event_page(DESK, POST)
def identify(request: EventHttpRequest, event: Event, player: int) -> HttpResponse:
    found = get_object_or_404(event.players.all(), pk=player)
    profile = None if "new" in request.POST else _profile(event.organisation, posted_number(request, "profile"))
    actions.identify_player(signed_in(request), found, profile, seen_profile=posted_number(request, "seen_profile"))
    messages.success(request, _("Saved."))
    return go_back(request, event.get_absolute_url())


def announce_doubts(request: EventHttpRequest, entries: Sequence[Entry]) -> None:
    """Tell the desk which of those it has just added were matched by name alone, or may be somebody known."""
    event, added = request.viewer.event, {entry.pk for entry in entries}
    doubts = [each for each in queries.doubts_in(event) if each.player.entry_id in added]
    if matched := [each.player.name for each in doubts if each.matched]:
        said = _("Matched to earlier players of the same name: %(names)s. If one is somebody else, open “Who is who”.")
        messages.info(request, said % {"names": _some(matched)})
    if (new := [each.player.name for each in doubts if not each.matched]) and may(
        request.user, DESK, event.organisation
    ):
        said = _("Counted as new, but like somebody in the directory: %(names)s. Open “Who is who” to choose.")
        messages.warning(request, said % {"names": _some(new)})


def frame(request: HttpRequest, organisation: Organisation) -> dict[str, Any]:
    return {"organisation": organisation, "can": dict.fromkeys(permissions_of(request.user, organisation), True)}


def _some(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + "…" * (len(names) > MOST_NAMED)


def _words(request: HttpRequest) -> str:
    return one_line(request.GET.get("q", "")[:100])


def _profile(organisation: Organisation, pk: int) -> Profile:
    return get_object_or_404(organisation.profiles.filter(is_closed=False), pk=pk)


def _cleaned(form: Form) -> dict[str, Any]:
    if not form.is_valid():
        raise ActionRefusedError(" ".join(f"{each.label}: {each.errors[0]}" for each in form if each.errors), "invalid")
    return form.cleaned_data
