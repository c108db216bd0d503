from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.models import SitePolicy
from accounts.permissions import Permission
from accounts.queries import organisations_where, site_policy
from accounts.views.access import signed_in
from ronde.administration import actions
from ronde.administration.queries import find_accounts, find_events
from ronde.administration.readiness import readiness
from tournaments.models import Event
from web.pages import FORM, POST, Audience, go_back, page, paged, show_once, submitted
from web.text import one_line
from web.versions import VersionedForm

ROWS_A_PAGE = 30


class PolicyForm(VersionedForm, forms.ModelForm[SitePolicy]):
    class Meta:
        model = SitePolicy
        fields = ["organisers", "contact"]
        widgets = {"organisers": forms.RadioSelect}


@page(Audience.ADMINISTRATOR, FORM)
def index(request: HttpRequest) -> HttpResponse:
    form = PolicyForm(submitted(request), instance=site_policy())
    if form.is_valid():
        actions.update_policy(signed_in(request), **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("administration:index")
    return render(request, "ronde/administration/index.html", {"form": form})


@page(Audience.ADMINISTRATOR)
def get_ready(request: HttpRequest) -> HttpResponse:
    shop = organisations_where(request.user, Permission.MANAGE_ORGANISATION).order_by("pk").first()
    context = readiness() | {"shop": shop, "has_event": shop and shop.events.exists()}
    return render(request, "ronde/administration/get_ready.html", context)


@page(Audience.ADMINISTRATOR, POST)
def test_mail(request: HttpRequest) -> HttpResponse:
    actions.send_test_mail(user := signed_in(request))
    sent = _("The mail server accepted a test email for %(address)s. Check that it arrives.")
    messages.success(request, sent % {"address": user.email})
    return redirect("administration:get_ready")


@page(Audience.ADMINISTRATOR)
@never_cache
def accounts(request: HttpRequest) -> HttpResponse:
    found = find_accounts(_searched(request)).prefetch_related("membership_set__organisation")
    context = {"page": paged(request, found, ROWS_A_PAGE), "policy": site_policy()}
    return render(request, "ronde/administration/accounts.html", context)


@page(Audience.ADMINISTRATOR, POST)
def allow(request: HttpRequest, account: int) -> HttpResponse:
    found = get_object_or_404(find_accounts(), pk=account)
    actions.allow_organisations(signed_in(request), found, allowed="undo" not in request.POST)
    return go_back(request, reverse("administration:accounts"))


@page(Audience.ADMINISTRATOR, POST)
def suspend(request: HttpRequest, account: int) -> HttpResponse:
    found = get_object_or_404(find_accounts(), pk=account)
    actions.suspend_account(signed_in(request), found, suspended="undo" not in request.POST)
    return go_back(request, reverse("administration:accounts"))


@page(Audience.ADMINISTRATOR, POST)
def password_link(request: HttpRequest, account: int) -> HttpResponse:
    found = get_object_or_404(find_accounts(), pk=account)
    link = actions.issue_password_link(signed_in(request), found)
    messages.success(request, _("Give this link to %(name)s, and to nobody else.") % {"name": found})
    show_once(request, "ronde/administration/password_link.html", link)
    return go_back(request, reverse("administration:accounts"))


@page(Audience.ADMINISTRATOR)
def events(request: HttpRequest) -> HttpResponse:
    context = {"page": paged(request, find_events(_searched(request)), ROWS_A_PAGE)}
    return render(request, "ronde/administration/events.html", context)


@page(Audience.ADMINISTRATOR, POST)
def hide(request: HttpRequest, event: str) -> HttpResponse:
    actions.hide_event(signed_in(request), get_object_or_404(Event, slug=event), hidden="undo" not in request.POST)
    return go_back(request, reverse("administration:events"))


def _searched(request: HttpRequest) -> str:
    return one_line(request.GET.get("q", "")[:100])
