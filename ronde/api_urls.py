"""The API's addresses: every `Endpoints` of the modules listed here."""

from importlib import import_module

from django.conf import settings
from django.urls import path, re_path

from ronde.api import docs
from web.api.endpoints import Endpoints
from web.api.views import UnknownAddress, api_patterns

MODULES = [
    "ronde.api",
    "ronde.administration.api",
    "notifications.api",
    "accounts.api.organisations",
    "accounts.api.people",
    "identities.api",
    "tournaments.api.adjustments",
    "tournaments.api.directory",
    "tournaments.api.events",
    "tournaments.api.files",
    "tournaments.api.guests",
    "tournaments.api.history",
    "tournaments.api.imported",
    "tournaments.api.leagues",
    "tournaments.api.questions",
    "tournaments.api.mailings",
    "tournaments.api.registration",
    "tournaments.api.repairs",
    "tournaments.api.results",
    "tournaments.api.rounds",
    "tournaments.api.seat",
    "tournaments.api.staff",
    "tournaments.api.stages",
    "tournaments.api.standings",
    "payments.api.credit",
    "payments.api.ledger",
    "payments.api.online",
    "payments.api.prizes",
    "shop.api.front",
    "shop.api.repeats",
    "decklists.api.catalogues",
    "decklists.api.decks",
    "decklists.api.formats",
    "decklists.api.history",
    "decklists.api.lists",
    "decklists.api.plans",
    "scheduling.api",
    "judging.api.deck_checks",
    "judging.api.floor",
    "judging.api.penalties",
    "judging.api.rulebooks",
    "weekends.api.queues",
    "weekends.api.stream",
    "weekends.api.weekends",
]
if settings.ONLINE:
    MODULES += ["online.api.events", "online.api.referee", "online.api.rooms", "online.api.tables"]

_declared = (each for name in MODULES for each in vars(import_module(name)).values() if isinstance(each, Endpoints))

app_name = "api"
urlpatterns = [
    path("docs/", docs, name="docs"),
    *api_patterns(_declared),
    re_path("", UnknownAddress.as_view(), name="unknown"),
]
