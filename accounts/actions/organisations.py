import secrets

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.text import slugify

from accounts.models import Organisation, Role, User
from accounts.permissions import Permission, require
from accounts.wording import one_line


def unguessable_slug(name: str) -> str:
    """Readable, yet never taken, and not to be found by trying names."""
    return f"{slugify(name)[:40]}-{secrets.token_hex(5)}".lstrip("-")


@transaction.atomic
def create_organisation(actor: User, name: str) -> Organisation:
    if actor.is_guest:
        raise PermissionDenied
    organisation = Organisation.objects.create(name=one_line(name), slug=unguessable_slug(name))
    organisation.staff.create(user=actor, role=Role.OWNER)
    return organisation


def rename_organisation(actor: User, organisation: Organisation, name: str) -> None:
    require(actor, Permission.MANAGE_ORGANISATION, organisation)
    organisation.name = one_line(name)
    organisation.save(update_fields=["name"])
