"""The demo's accounts. They have no password: any visitor may sign in as one."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import Organisation, Role, User
from shop.actions.front import set_logo, update_storefront

PLAYER = "player"
OPPONENT = "opponent"
PARTS: dict[str, StrOrPromise] = {PLAYER: _("Player"), OPPONENT: _("Opponent"), **dict(reversed(Role.choices))}
SHOP_SLUG = "demo-shop"
_COLOUR = "#7a1f4f"

# Each word reads the same in French and in English.
_ANIMALS = [
    *("Panda", "Koala", "Condor", "Okapi", "Ibis", "Lynx", "Tapir", "Axolotl", "Pangolin", "Wombat", "Quokka"),
    *("Gecko", "Fennec", "Toucan", "Bison", "Puma", "Cobra", "Kiwi", "Jaguar", "Impala", "Dingo", "Yak", "Piranha"),
    *("Chinchilla", "Capybara", "Caribou", "Python", "Gibbon", "Ocelot", "Mamba", "Bonobo", "Coyote"),
]
_SPICES = ("Paprika", "Wasabi", "Cumin", "Tonka", "Sumac", "Curry", "Masala", "Harissa", "Origan")
_NAMES = [f"{animal} {_SPICES[index % len(_SPICES)]}" for index, animal in enumerate(_ANIMALS)]


@dataclass(frozen=True)
class Cast:
    shop: Organisation
    parts: dict[str, User]
    crowd: list[User]

    @property
    def organiser(self) -> User:
        return self.parts[Role.ORGANISER]

    @property
    def rivals(self) -> list[User]:
        return [self.parts[PLAYER], self.parts[OPPONENT]]


def email_of(part: str) -> str:
    return f"{part}@demo.invalid"


def part_of(email: str) -> str:
    return next((part for part in PARTS if email_of(part) == email), "")


def create_cast() -> Cast:
    parts = {part: account_of(part) for part in PARTS}
    crowd = [_account(name.split()[0].lower(), name) for name in _NAMES[len(parts) :]]
    shop = Organisation.objects.create(name="Café Axolotl (demo)", slug=SHOP_SLUG)
    for role in Role:
        shop.staff.create(user=parts[role], role=role)
    _brand(shop, parts[Role.OWNER])
    return Cast(shop, parts, crowd)


def _brand(shop: Organisation, owner: User) -> None:
    from ronde.demo.pictures import draw_logo  # Pillow is slow to import.

    about = "A tournament every evening.\n\n*Un tournoi chaque soir.*"
    address = "12 rue des Épices, Lyon"
    update_storefront(owner, shop, description=about, address=address, email="cafe@example.org", colour=_COLOUR)
    set_logo(owner, shop, draw_logo(_COLOUR))


def account_of(part: str) -> User:
    return _account(part, _NAMES[list(PARTS).index(part)])


def recall(part: str) -> User:
    """The part's account, made again with its role if a visitor has tried deleting it."""
    user, shop = account_of(part), Organisation.objects.filter(slug=SHOP_SLUG).first()
    if shop and part in Role.values:
        shop.staff.get_or_create(user=user, role=part)
    return user


def _account(key: str, name: str) -> User:
    """Get or create a demo account. Accounts outlast a rebuild, so that whoever was signed in still is."""
    known = User.objects.filter(email=email_of(key)).first()
    return known or User.objects.create_user(email_of(key), name=name, is_administrator=key == Role.OWNER)
