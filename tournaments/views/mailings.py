"""Writing to players, and choosing to get an organisation's news."""

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.csrf import csrf_exempt

from accounts.models import Organisation
from accounts.permissions import Permission
from accounts.views.access import organisation_page, signed_in
from tournaments.actions import mailings
from tournaments.forms.mailings import EventMailingForm, MailingForm
from tournaments.links import profile_to_unsubscribe
from tournaments.models import Event, Mailing
from tournaments.queries.mailings import news_readers
from tournaments.views.access import EventHttpRequest, event_page
from tournaments.views.directory import frame
from web.pages import FORM, POST, Audience, go_back, page, paged, refusals_on, submitted

SENT_PAGE = 10


@event_page(Permission.MANAGE_EVENT, FORM)
def write_to_players(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = EventMailingForm(submitted(request), event)
    if form.is_valid():
        with refusals_on(form):
            return _sent(request, mailings.mail_players(signed_in(request), event, **form.cleaned_data))
    sent = paged(request, event.mailings.select_related("actor"), SENT_PAGE)
    context = {"form": form, "page": sent, "can_mail": bool(settings.MAIL_SERVER)}
    return render(request, "tournaments/mailings/players.html", context)


@organisation_page(Permission.MANAGE_EVENT, FORM)
def write_news(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    form = MailingForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            return _sent(request, mailings.mail_news(signed_in(request), organisation, **form.cleaned_data))
    context = {
        "form": form,
        "page": paged(request, organisation.mailings.filter(event=None).select_related("actor"), SENT_PAGE),
        "reader_count": len(news_readers(organisation)),
        "can_mail": bool(settings.MAIL_SERVER),
    }
    return render(request, "tournaments/mailings/news.html", context | frame(request, organisation))


@organisation_page(Audience.ACCOUNT, POST)
def choose_news(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    mailings.set_own_news(signed_in(request), organisation, wanted="wanted" in request.POST)
    messages.success(request, _("Saved."))
    return go_back(request, organisation.get_absolute_url())


@csrf_exempt
@page(Audience.PUBLIC, FORM)
def stop_news(request: HttpRequest, token: str) -> HttpResponse:
    """Mail programs post here without cookies (RFC 8058), so the signed address is the proof."""
    profile = profile_to_unsubscribe(token)
    if profile is None:
        raise Http404
    if request.method == "POST":
        mailings.set_news_by_link(profile, wanted="again" in request.POST)
    context = {"sender": profile.organisation, "is_stopped": not profile.family.exclude(subscribed_at=None).exists()}
    return render(request, "tournaments/mailings/stop_news.html", context)


def _sent(request: HttpRequest, mailing: Mailing) -> HttpResponse:
    count = mailing.reader_count
    said = ngettext(
        "The mail is on its way to %(count)s player.", "The mail is on its way to %(count)s players.", count
    )
    messages.success(request, said % {"count": count})
    return redirect(request.path)
