"""Demo accounts. They have no password: the demo's sign-in page lets anyone be any of them."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import Organisation, Role, User

PLAYER = "player"
OPPONENT = "opponent"
PARTS: dict[str, StrOrPromise] = {**dict(Role.choices), PLAYER: _("Player"), OPPONENT: _("Opponent")}


def email_of(part: str) -> str:
    return f"{part}@demo.invalid"


def create_people() -> dict[str, User]:
    people = {
        part: User.objects.create_user(
            email_of(part), name=f"Demo {part.replace('_', ' ')}", is_administrator=part == Role.OWNER
        )
        for part in PARTS
    }
    shop = Organisation.objects.create(name="Demo shop", slug="demo-shop")
    for role in Role:
        shop.staff.create(user=people[role], role=role)
    return people
