from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.staff import open_invitation, send_invitation, take_role
from accounts.errors import RefusedError
from accounts.models import Role, User
from accounts.permissions import Permission
from tournaments.audit import Change, record
from tournaments.locking import acting
from tournaments.models import Event, EventRole

INVITED = Change("staff.invited", _("Staff invited"))
JOINED = Change("staff.joined", _("Staff joined"))
REMOVED = Change("staff.removed", _("Staff removed"))

EVENT_ROLES = [role for role in Role if role != Role.OWNER]


def invite_staff(actor: User, event: Event, role: str, email: str = "") -> str:
    """Return the invitation's link, which cannot be shown again."""
    with acting(actor, Permission.MANAGE_STAFF, event):
        if role not in EVENT_ROLES:
            raise RefusedError(gettext("An event has no such role."), "bad_role")
        grant = EventRole(event=event, role=role, invited_email=email)
        link = send_invitation(actor, grant, event.name, "tournaments:invitation")
        record(event, actor, INVITED, after={"role": role})
        return link


@transaction.atomic
def accept_event_role(actor: User, token: str) -> EventRole:
    grant = open_invitation(EventRole.objects.select_for_update(), token)
    take_role(actor, grant, grant.event.staff.all())
    record(grant.event, actor, JOINED, actor, after={"role": grant.role})
    return grant


def remove_staff(actor: User, grant: EventRole) -> None:
    event = grant.event
    with acting(actor, Permission.MANAGE_STAFF, event, grant):
        record(event, actor, REMOVED, grant.user or "", before={"role": grant.role})
        grant.delete()
