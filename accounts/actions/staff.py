"""Invitations and roles. An event's staff use the same steps, from `tournaments.actions.staff`."""

from datetime import timedelta
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from accounts.links import absolute_url, digest, new_token
from accounts.locking import lock_organisations
from accounts.mail import Mail, queue_mail
from accounts.models import Membership, Organisation, Role, RoleGrant, User
from accounts.permissions import Permission, require

INVITATION_LIFETIME = timedelta(days=14)
Grant = TypeVar("Grant", bound=RoleGrant)


@transaction.atomic
def invite_member(actor: User, organisation: Organisation, role: str, email: str = "") -> str:
    """Return the invitation's link, which cannot be shown again."""
    require(actor, _permission_over(role), organisation)
    membership = Membership(organisation=organisation, role=role, invited_email=email)
    return send_invitation(actor, membership, organisation.name, "accounts:invitation")


@transaction.atomic
def accept_membership(actor: User, token: str) -> Membership:
    membership = open_invitation(Membership.objects.select_for_update(), token)
    return take_role(actor, membership, membership.organisation.staff.all())


@transaction.atomic
def remove_member(actor: User, membership: Membership) -> None:
    organisation = membership.organisation
    lock_organisations([organisation.pk])
    if membership.user_id != actor.pk:
        require(actor, _permission_over(membership.role), organisation)
    if not organisation.staff.filter(role=Role.OWNER, user__isnull=False).exclude(pk=membership.pk).exists():
        raise RefusedError(_("An organisation must keep at least one owner."), "last_owner")
    membership.delete()


def send_invitation(actor: User, grant: RoleGrant, place: str, route: str) -> str:
    token = new_token()
    grant.token_digest = digest(token)
    grant.full_clean()
    grant.save()
    link = absolute_url(reverse(route, args=[token]))
    if grant.invited_email:
        words = {"name": actor.name, "place": place, "role": grant.get_role_display(), "link": link}
        subject = _("Join the staff of %(place)s") % words
        body = _("%(name)s invites you to the staff of %(place)s. Your role: %(role)s.\n\nTo accept: %(link)s") % words
        queue_mail([Mail(grant.invited_email, subject, body)])
    return link


def open_invitation(grants: QuerySet[Grant], token: str) -> Grant:
    oldest = timezone.now() - INVITATION_LIFETIME
    grant = grants.filter(token_digest=digest(token), user=None, created_at__gte=oldest).first()
    if grant is None:
        raise RefusedError(_("This invitation has been used, withdrawn or has expired."), "invitation_closed")
    return grant


def take_role(actor: User, invitation: Grant, colleagues: QuerySet[Grant]) -> Grant:
    if actor.is_guest:
        raise PermissionDenied
    colleagues.filter(user=actor, role=invitation.role).delete()
    invitation.user = actor
    invitation.token_digest = invitation.invited_email = ""
    invitation.save()
    return invitation


def _permission_over(role: str) -> Permission:
    return Permission.MANAGE_ORGANISATION if role == Role.OWNER else Permission.MANAGE_STAFF
