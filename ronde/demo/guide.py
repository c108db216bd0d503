"""What each of the demo's accounts might try first."""

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import Role
from ronde.demo.events import CHAMPIONSHIP, DRAFT, FULL, LEAGUE, NEXT_LEG, OPEN, PODS, REMOTE, WEEKEND
from ronde.demo.people import OPPONENT, PLAYER, SHOP_SLUG

VISITOR = ""
_Idea = tuple[StrOrPromise, str, *tuple[str, ...]]
"""Its wording, then a route and the route's arguments."""
_PLAY_ONLINE = (_("Play your online match, with the other part in a private window"), "tournaments:seat", REMOTE)
_IDEAS: dict[str, tuple[_Idea, ...]] = {
    VISITOR: (
        (_("Follow a round in progress"), "tournaments:pairings", OPEN),
        (_("See a top 8 and its champion"), "tournaments:bracket", CHAMPIONSHIP),
        (_("Read the lists of a finished event"), "decklists:lists", CHAMPIONSHIP),
        (_("See a league’s table"), "tournaments:league", SHOP_SLUG, LEAGUE),
    ),
    PLAYER: (
        (_("Find your table and report your result"), "tournaments:seat", OPEN),
        (_("Register, then submit a saved deck"), "tournaments:event", NEXT_LEG),
        (_("Open your saved decks"), "decklists:decks"),
        (_("Join a waiting list"), "tournaments:event", FULL),
        (_("Be the eighth player of an on-demand draft"), "weekends:schedule", SHOP_SLUG, WEEKEND),
        _PLAY_ONLINE,
    ),
    OPPONENT: (
        (_("Confirm the player’s result, or call a judge"), "tournaments:seat", OPEN),
        (_("See how your tiebreakers are worked out"), "tournaments:standings", OPEN),
        _PLAY_ONLINE,
    ),
    Role.JUDGE: (
        (_("Answer a judge call"), "judging:floor", OPEN),
        (_("Run a deck check"), "judging:deck_checks", OPEN),
        (_("Find the illegal list and the missing one"), "decklists:staff", OPEN),
    ),
    Role.HEAD_JUDGE: (
        (_("Rule on an appeal"), "judging:penalties", OPEN),
        (_("Answer a judge call"), "judging:floor", OPEN),
        (_("See who changed what"), "tournaments:log", OPEN),
    ),
    Role.SCOREKEEPER: (
        (_("Enter results from the keyboard"), "tournaments:results", OPEN),
        (_("Settle a disputed result"), "tournaments:control", OPEN),
        (_("Check players in at the desk"), "tournaments:desk", FULL),
    ),
    Role.ORGANISER: (
        (_("Run a round in progress"), "tournaments:control", OPEN),
        (_("Pair the first round of a draft"), "tournaments:control", DRAFT),
        (_("Put the pods on the big screen"), "tournaments:projector", PODS),
        (_("Create an event of your own"), "tournaments:create"),
    ),
    Role.OWNER: (
        (_("Run a round in progress"), "tournaments:control", OPEN),
        (_("Hand over a finished event’s prizes"), "payments:payouts", CHAMPIONSHIP),
        (_("Import a game’s real cards"), "decklists:catalogues"),
        (_("Write a house format"), "decklists:house_rules", SHOP_SLUG),
        (_("Export an event"), "tournaments:exports", CHAMPIONSHIP),
    ),
}


def things_to_try(part: str) -> list[tuple[StrOrPromise, str]]:
    ideas = (idea for idea in _IDEAS[part] if settings.ONLINE or idea is not _PLAY_ONLINE)
    return [(wording, reverse(route, args=arguments)) for wording, route, *arguments in ideas]
