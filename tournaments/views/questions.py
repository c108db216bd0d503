"""An event's questions, and a player's own names and answers."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.permissions import Permission
from accounts.views.access import signed_in
from tournaments.actions.entries import update_own_details
from tournaments.actions.questions import add_question, remove_question, update_question
from tournaments.forms.questions import OwnDetailsForm, QuestionForm
from tournaments.models import Event
from tournaments.views.access import EventHttpRequest, event_page, locks_event, seen
from web.pages import FORM, POST, Audience, refusals_on, submitted


@event_page(Permission.MANAGE_EVENT, FORM)
def index(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = QuestionForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            add_question(signed_in(request), event, **form.cleaned_data)
            return redirect("tournaments:questions", event.slug)
    questions = event.questions.annotate(answered=Count("answers")).order_by("position", "id")
    return render(request, "tournaments/settings/questions.html", {"form": form, "questions": questions})


@event_page(Permission.MANAGE_EVENT, FORM)
@locks_event
def edit(request: EventHttpRequest, event: Event, question: int) -> HttpResponse:
    found = get_object_or_404(event.questions.all(), pk=question)
    form = QuestionForm(submitted(request), found)
    if form.is_valid():
        with refusals_on(form):
            update_question(signed_in(request), found, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("tournaments:questions", event.slug)
    context = {"form": form, "question": found, "answered": found.answers.count()}
    return render(request, "tournaments/settings/question.html", context)


@event_page(Permission.MANAGE_EVENT, POST)
def remove(request: EventHttpRequest, event: Event, question: int) -> HttpResponse:
    found = get_object_or_404(event.questions.all(), pk=question)
    remove_question(signed_in(request), found, seen_answers=seen(request, "answers"))
    return redirect("tournaments:questions", event.slug)


@event_page(Audience.PLAYER, FORM)
@never_cache
@locks_event
def own_details(request: EventHttpRequest, event: Event) -> HttpResponse:
    player = request.viewer.player
    assert player is not None
    form = OwnDetailsForm(submitted(request), player)
    if form.is_valid():
        with refusals_on(form):
            names = {name: form.cleaned_data.get(name) for name in ("name", "real_name")}
            update_own_details(signed_in(request), player, answers=form.answer_fields.answers(), **names)
            messages.success(request, _("Saved."))
            return redirect("tournaments:seat", event.slug)
    context = {"form": form, "answers": player.answers.select_related("question")}
    return render(request, "tournaments/own_details.html", context)
