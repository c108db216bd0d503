"""An organisation that loses its last owner loses its front, which may be that person's own address and face."""

from accounts.models import User
from accounts.personal_data import owned_alone
from shop.models import Storefront

HANDLED: set[str] = set()


def export(user: User) -> dict[str, object]:
    """The front is the organisation's, and public."""
    return {}


def erase(user: User, alias: str) -> None:
    Storefront.objects.filter(organisation__in=owned_alone(user)).delete()
