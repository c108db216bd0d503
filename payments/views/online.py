"""Connecting Stripe, going there to pay, sending refunds, and Stripe's webhook."""

from http import HTTPStatus

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters

from accounts.models import Organisation
from accounts.permissions import Permission, permissions_of
from accounts.views.access import organisation_page, signed_in
from payments.actions import online
from payments.forms import DueRefundsForm, OnlineRefundForm, StripeForm, cleaned
from payments.models import Checkout, StripeAccount
from payments.queries.online import abandoned_checkouts, unsettled_checkouts
from payments.stripe_api import signed_object
from tournaments.models import Event
from tournaments.views.access import EventHttpRequest, event_page
from web.errors import ActionRefusedError
from web.pages import FORM, POST, Audience, refusals_on, submitted
from web.text import absolute_url


@organisation_page(Permission.MANAGE_ORGANISATION, FORM)
@sensitive_post_parameters()
@never_cache
def stripe_settings(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    if "disconnect" in request.POST:
        return _disconnect(request, organisation)
    if "abandon" in request.POST:
        online.abandon_stripe(signed_in(request), organisation)
        return redirect("payments:stripe", organisation.slug)
    form = StripeForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            online.connect_stripe(signed_in(request), organisation, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("payments:stripe", organisation.slug)
    account = StripeAccount.objects.filter(organisation=organisation).first()
    context = {
        "organisation": organisation,
        "can": dict.fromkeys(permissions_of(request.user, organisation), True),
        "form": form,
        "is_connected": account is not None,
        "needs_keys": account and account.needs_keys,
        "is_live": account and account.is_live,
        "abandoned": abandoned_checkouts(organisation),
        "webhook_url": absolute_url(reverse("payments:stripe_webhook", args=[organisation.slug])),
    }
    return render(request, "payments/stripe.html", context)


def _disconnect(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    """If the key is what stands in the way, offer to give up what is under way."""
    try:
        online.disconnect_stripe(signed_in(request), organisation)
    except ActionRefusedError as refusal:
        if refusal.code != "bad_key":
            raise
        under_way = unsettled_checkouts().filter(entry__event__organisation=organisation)
        context = {
            "organisation": organisation,
            "can": dict.fromkeys(permissions_of(request.user, organisation), True),
            "checkouts": under_way.select_related("entry__event"),
        }
        return render(request, "payments/stripe_lost.html", context)
    return redirect("payments:stripe", organisation.slug)


@event_page(Audience.PLAYER, POST)
def pay_online(request: EventHttpRequest, event: Event) -> HttpResponse:
    """Not a redirect, which the content security policy forbids from a form to another site."""
    assert request.viewer.player is not None
    checkout = online.start_checkout(signed_in(request), request.viewer.player)
    response = render(request, "payments/leaving.html", {"checkout": checkout})
    response["Refresh"] = f"0; url={checkout.url}"
    return response


@event_page(Permission.MANAGE_ENTRIES, POST)
def refund_online(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    entry = get_object_or_404(event.entries.all(), number=number)
    online.send_refund(signed_in(request), entry, **cleaned(OnlineRefundForm(request.POST)))
    return redirect("payments:entry", event.slug, number)


@event_page(Permission.MANAGE_ENTRIES, POST)
def refund_all_online(request: EventHttpRequest, event: Event) -> HttpResponse:
    count = len(online.send_due_refunds(signed_in(request), event, **cleaned(DueRefundsForm(request.POST))))
    sent = ngettext("%(count)s refund is on its way.", "%(count)s refunds are on their way.", count)
    messages.success(request, sent % {"count": count})
    return redirect("payments:takings", event.slug)


@csrf_exempt
@organisation_page(Audience.PUBLIC, POST)
def webhook(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    """It only says which payment to read again."""
    account = StripeAccount.objects.filter(organisation=organisation).first()
    is_json = request.content_type == "application/json"
    signature = request.headers.get("Stripe-Signature", "")
    about = signed_object(request.body, signature, account.webhook_secret) if account and is_json else None
    if about is None:
        return HttpResponse(status=HTTPStatus.BAD_REQUEST)
    named = Q(session_id=str(about.get("id"))) | Q(payment_intent=str(about.get("payment_intent")))
    answered = online.try_to_reconcile(Checkout.objects.filter(named, entry__event__organisation=organisation))
    return HttpResponse(status=HTTPStatus.OK if answered else HTTPStatus.SERVICE_UNAVAILABLE)
