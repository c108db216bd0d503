from accounts.models.api import ApiToken, StoredReply, TokenScope
from accounts.models.organisation import Membership, Organisation, Role, RoleGrant
from accounts.models.outbox import OutboxMessage
from accounts.models.user import SetupLink, User
from accounts.models.webhook import Delivery, Topic, Webhook

__all__ = [
    "ApiToken",
    "Delivery",
    "Membership",
    "Organisation",
    "OutboxMessage",
    "Role",
    "RoleGrant",
    "SetupLink",
    "StoredReply",
    "TokenScope",
    "Topic",
    "User",
    "Webhook",
]
