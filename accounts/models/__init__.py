from accounts.models.organisation import Membership, Organisation, Role, RoleGrant
from accounts.models.outbox import OutboxMessage
from accounts.models.user import SetupLink, User

__all__ = ["Membership", "Organisation", "OutboxMessage", "Role", "RoleGrant", "SetupLink", "User"]
