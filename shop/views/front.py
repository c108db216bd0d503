"""An organisation's logo, colour and details, and the legal pages."""

import re

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.models import Organisation
from accounts.permissions import Permission, may
from accounts.views.access import locks_organisation, organisation_page, signed_in
from accounts.views.organisations import render_organisation
from shop.actions.front import DETAILS, lock_site_texts, set_logo, update_site_texts, update_storefront
from shop.colours import style_sheet
from shop.forms import LegalForm, StorefrontForm
from shop.models import Storefront
from shop.queries.front import site_texts, storefront_of
from tournaments.queries.events import only_organisation
from web.pages import FORM, Audience, page, refusals_on, submitted
from web.pictures import picture_response


@organisation_page(Permission.MANAGE_ORGANISATION, FORM)
@locks_organisation
def edit(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    form = StorefrontForm(submitted(request), request.FILES or None, storefront_of(organisation))
    if form.is_valid():
        typed = form.cleaned_data
        with refusals_on(form), transaction.atomic():
            if typed["new_logo"] or typed["removes_logo"]:
                set_logo(signed_in(request), organisation, typed["new_logo"])
            update_storefront(signed_in(request), organisation, **{name: typed[name] for name in DETAILS})
            messages.success(request, _("Saved."))
            return redirect(organisation)
    return render_organisation(request, organisation, "shop/front.html", {"form": form})


@page(Audience.ACCOUNT)
def mine(request: HttpRequest) -> HttpResponse:
    """Lead to the reader's organisation or, if they have several, to the account page, which lists them."""
    organisations = Organisation.objects.filter(staff__user=signed_in(request)).distinct()[:2]
    return redirect(organisations[0] if len(organisations) == 1 else "accounts:profile")


@organisation_page(Audience.PUBLIC)
def logo(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    storefront = get_object_or_404(Storefront.objects.exclude(logo_digest="").only("logo"), organisation=organisation)
    return picture_response(request, bytes(storefront.logo), "image/png")


@page(Audience.PUBLIC)
def colours(request: HttpRequest, colour: str) -> HttpResponse:
    """A file, since the content security policy forbids inline styles. It needs no query, and phones keep it."""
    if not re.fullmatch("[0-9a-f]{6}", colour):
        raise Http404
    return HttpResponse(style_sheet(f"#{colour}"), "text/css", headers={"Cache-Control": "public, max-age=604800"})


@page(Audience.PUBLIC)
def site_legal_page(request: HttpRequest, kind: str) -> HttpResponse:
    """On a site with one organisation, its texts are the site's too."""
    return _legal_page(request, only_organisation(), kind)


@organisation_page(Audience.PUBLIC)
def legal_page(request: HttpRequest, organisation: Organisation, kind: str) -> HttpResponse:
    return _legal_page(request, organisation, kind)


def _legal_page(request: HttpRequest, organisation: Organisation | None, kind: str) -> HttpResponse:
    context: dict[str, object] = {"kind": kind, "site_text": getattr(site_texts(), kind)}
    if organisation:
        context |= {
            "organisation": organisation,
            "own_text": getattr(storefront_of(organisation), kind),
            "is_owner": may(request.user, Permission.MANAGE_ORGANISATION, organisation),
        }
    return render(request, "shop/legal.html", context)


@organisation_page(Permission.MANAGE_ORGANISATION, FORM)
@locks_organisation
def edit_legal(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    form = LegalForm(submitted(request), storefront_of(organisation))
    if form.is_valid():
        with refusals_on(form):
            update_storefront(signed_in(request), organisation, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("shop:edit_legal", organisation.slug)
    return render_organisation(request, organisation, "shop/edit_legal.html", {"form": form})


@page(Audience.ADMINISTRATOR, FORM)
def edit_site_legal(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "shop/edit_site_legal.html", {"form": LegalForm(None, site_texts())})
    with transaction.atomic():
        form = LegalForm(request.POST, lock_site_texts())
        if form.is_valid():
            with refusals_on(form):
                update_site_texts(signed_in(request), **form.cleaned_data)
                messages.success(request, _("Saved."))
                return redirect("shop:edit_site_legal")
    return render(request, "shop/edit_site_legal.html", {"form": form})
