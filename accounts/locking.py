"""Row locks, held until the transaction ends. They let other rows point at the locked one meanwhile."""

from collections.abc import Iterable

from accounts.models import Organisation, User


def lock_account(user: User) -> None:
    list(User.objects.filter(pk=user.pk).select_for_update(no_key=True))


def lock_organisations(ids: Iterable[int]) -> None:
    list(Organisation.objects.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True))
