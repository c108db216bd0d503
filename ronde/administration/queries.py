from django.db.models import Q, QuerySet

from accounts.models import User
from engine.folding import fold
from tournaments.models import Event


def find_accounts(words: str = "") -> QuerySet[User]:
    """By name, address or organisation, newest first. Guests are left to their events' staff."""
    accounts = User.objects.filter(email__isnull=False, deletion_alias="")
    for word in words.split()[:5]:
        members = User.objects.filter(membership__organisation__name__icontains=word)
        accounts = accounts.filter(Q(name__icontains=word) | Q(email__icontains=word) | Q(pk__in=members))
    return accounts.order_by("-pk")


def find_events(words: str = "") -> QuerySet[Event]:
    """Listed or not, by name, venue, organisation or slug, newest first."""
    events = Event.objects.filter(is_draft=False).select_related("organisation")
    for word in words.split()[:5]:
        named = Q(search_words__contains=fold(word)) | Q(organisation__name__icontains=word)
        events = events.filter(named | Q(slug=word))
    return events.order_by("-pk")
