"""Organisations, invitations and roles. An event's staff are invited by the same functions."""

import secrets
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from accounts.links import digest, new_token
from accounts.models import Membership, Organisation, Role, RoleGrant, User
from accounts.permissions import Permission, require
from accounts.queries import lock_account, lock_organisations, may_create_organisation
from web.errors import ActionRefusedError
from web.text import absolute_url, one_line

Grant = TypeVar("Grant", bound=RoleGrant)

organisation_edited = Signal()
"""`organisation`: its name or time zone was saved."""
role_removed = Signal()
"""`user` (None for an invitation): they lost a role, in an organisation or in an event."""

staff_invited = Signal()
"""`grant`, `actor`, `place` (the name of the organisation or event), `link`: sent inside the transaction."""


def unguessable_slug(name: str) -> str:
    """Make a readable slug that is never taken and cannot be found by trying names."""
    return f"{slugify(name)[:40]}-{secrets.token_hex(5)}".lstrip("-")


@transaction.atomic
def create_organisation(actor: User, name: str, time_zone: str = "") -> Organisation:
    if not may_create_organisation(actor):
        raise PermissionDenied
    lock_account(actor)
    organisation = Organisation.objects.create(name=one_line(name), slug=unguessable_slug(name), time_zone=time_zone)
    organisation.staff.create(user=actor, role=Role.OWNER)
    return organisation


def update_organisation(actor: User, organisation: Organisation, name: str, time_zone: str = "") -> None:
    """Without `time_zone`, it keeps its own."""
    require(actor, Permission.MANAGE_ORGANISATION, organisation)
    organisation.name = one_line(name)
    organisation.time_zone = time_zone or organisation.time_zone
    organisation.save(update_fields=["name", "time_zone"])
    organisation_edited.send(Organisation, organisation=organisation)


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
        raise ActionRefusedError(_("An organisation must keep at least one owner."), "last_owner")
    membership.delete()
    role_removed.send(Membership, user=membership.user)


def send_invitation(actor: User, grant: RoleGrant, place: str, route: str) -> str:
    token = new_token()
    grant.token_digest = digest(token)
    grant.full_clean()
    grant.save()
    link = absolute_url(reverse(route, args=[token]))
    staff_invited.send(type(grant), grant=grant, actor=actor, place=place, link=link)
    return link


def open_invitation(grants: QuerySet[Grant], token: str) -> Grant:
    grant = grants.filter(token_digest=digest(token), user=None).first()
    if grant is None or grant.has_expired:
        raise ActionRefusedError(_("This invitation has been used, withdrawn or has expired."), "invitation_closed")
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
