from django.db.models import QuerySet

from accounts.models import Organisation, User
from accounts.permissions import ROLES_ALLOWED, Actor, Permission


def organisations_where(actor: Actor, permission: Permission) -> QuerySet[Organisation]:
    if not isinstance(actor, User):
        return Organisation.objects.none()
    return Organisation.objects.filter(staff__user=actor, staff__role__in=ROLES_ALLOWED[permission]).distinct()
