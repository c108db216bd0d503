"""Whom an organisation has barred from its events."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.permissions import Permission, may
from tournaments.models import Bar, Event, Player, Profile
from tournaments.names import folded
from web.errors import ActionRefusedError


def bars_of(organisation_id: int) -> QuerySet[Bar]:
    """Return the bars in force, each with the id of its person's current profile as `person`."""
    bars = Bar.objects.in_force().filter(profile__organisation=organisation_id)
    return bars.annotate(person=Coalesce("profile__merged_into", "profile"))


def bar_on(profile: Profile) -> Bar | None:
    return Bar.objects.in_force().filter(profile__in=profile.family).order_by("created_at").last()


def refuse_if_barred(actor: User | None, event: Event, players: Iterable[Player]) -> None:
    """Refuse barred people. Only staff learn who, and nobody learns why.

    Signing out or making a new account must not get round a bar, so a barred person's name or address is refused too,
    unless staff chose the profile, or already know the account as somebody else.
    """
    since = {} if event.is_over else dict(bars_of(event.organisation_id).values_list("person", "created_at"))  # type: ignore[misc]
    if not since:
        return
    players = list(players)
    marks: dict[str, list[int]] = {}
    for profile in Profile.objects.filter(pk__in=since).with_aliases().select_related("user"):
        for mark in filter(None, (profile.folded_name, profile.address)):
            marks.setdefault(mark, []).append(profile.merged_into_id or profile.pk)
    accounts = Profile.objects.filter(organisation=event.organisation_id, user__in={each.user_id for each in players})
    of_accounts = {each.user_id: each for each in accounts.prefetch_related("distinct_from")}

    def is_barred(player: Player) -> bool:
        own = of_accounts.get(player.user_id)
        if known := own or player.profile:
            if (known.merged_into_id or known.pk) in since:
                return True
            if player.profile:
                return False
        signs = [folded(player.name), folded(player.real_name), player.email.lower()]
        signs += [folded(player.user.name), player.user.email or ""] if player.user else []
        alike = {person for sign in signs for person in marks.get(sign, [])}
        if own:
            alike = {person for person in alike if since[person] < own.created_at}
            alike -= {each.merged_into_id or each.pk for each in own.distinct_from.all()}
        return bool(alike)

    if names := [player.name for player in players if is_barred(player)]:
        if actor is None or not may(actor, Permission.MANAGE_ENTRIES, event):
            raise ActionRefusedError(_("This registration cannot be taken. Please ask the organiser."), "barred")
        why = _(
            "Barred from this organisation’s events: %(names)s. Nobody was added. "
            "For somebody else of the same name, search for the name at the desk."
        )
        raise ActionRefusedError(why % {"names": ", ".join(names[:10])}, "barred")
