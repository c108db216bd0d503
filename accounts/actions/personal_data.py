"""Exporting and deleting an account. Each app does its own part, listed in `PERSONAL_DATA_MODULES`."""

import secrets
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.actions.organisations import role_removed
from accounts.models import User
from accounts.queries import lock_account
from web.errors import ActionRefusedError
from web.tasks import start_task


def parts() -> list[ModuleType]:
    """Return each app's module. It has `export`, and `HANDLED`: the foreign keys to `User` that it takes care of."""
    return list(map(import_module, settings.PERSONAL_DATA_MODULES))


def hooks(name: str) -> list[Callable[..., Any]]:
    """Return the modules' functions of this name. Higher apps come first: they still need the lower ones' rows."""
    return [getattr(part, name) for part in reversed(parts()) if hasattr(part, name)]


def export_account(actor: User) -> dict[str, Any]:
    sections = {name: rows for part in parts() for name, rows in part.export(actor).items()}
    return {"exported_at": timezone.now(), **sections}


def obstacles_to_deletion(user: User) -> list[str]:
    """List what must be done first, according to the parts that define `obstacles`."""
    return [reason for obstacles in reversed(hooks("obstacles")) for reason in obstacles(user)]


def delete_account(actor: User) -> None:
    """Close the account at once, then erase it an event at a time, so that no event waits long for its lock.

    Results stay, under one made-up name, so that a league's totals still add up.
    """
    with transaction.atomic():
        lock_account(actor)
        if reasons := obstacles_to_deletion(actor):
            raise ActionRefusedError(" ".join(reasons), "last_owner")
        steps = close_account(actor)
    role_removed.send(User, user=actor)
    for step in steps:
        step()
    finish_deletion(actor)


def close_account(user: User) -> list[Callable[[], None]]:
    """Close an account and erase what lies outside events, in the caller's transaction. Returns the steps left."""
    user.is_active = False
    user.deletion_alias = _("Anonymous %(tag)s") % {"tag": secrets.token_hex(3).upper()}
    user.save(update_fields=["is_active", "deletion_alias"])
    # Listed before the roles go, since a role in an organisation leads to its running events.
    steps = _erasure_steps(user)
    _erase_outside_events(user)
    return steps


def finish_deletion(user: User) -> None:
    """Erase what an interrupted deletion left, or a request wrote meanwhile, and delete the closed account."""
    for step in _erasure_steps(user):
        step()
    with transaction.atomic():
        _erase_outside_events(user)
        User.objects.filter(pk=user.pk).delete()
        # For the sessions of the person's other devices.
        start_task("accounts.tasks.forget_stale_rows")


def _erasure_steps(user: User) -> list[Callable[[], None]]:
    return [step for part in hooks("erasure_steps") for step in part(user, user.deletion_alias)]


def _erase_outside_events(user: User) -> None:
    for erase in hooks("erase"):
        erase(user, user.deletion_alias)
