"""An organisation's front, and the legal pages."""

from django.db import transaction

from accounts.models import Organisation, User
from accounts.permissions import Permission, require, require_administrator
from accounts.queries import organisation_locked
from shop.colours import normalise
from shop.models import SiteTexts
from shop.queries.front import storefront_of
from tournaments import live
from web.pictures import picture_digest, prepare_picture
from web.text import one_line

DETAILS = ("description", "address", "email", "phone", "website", "colour")
LEGAL_TEXTS = ("legal", "privacy")
LOGO_SIDE = 400


def update_storefront(actor: User, organisation: Organisation, **values: str) -> None:
    require(actor, Permission.MANAGE_ORGANISATION, organisation)
    if unknown := values.keys() - {*DETAILS, *LEGAL_TEXTS}:
        raise TypeError(f"Not part of a storefront: {', '.join(sorted(unknown))}")
    with organisation_locked(organisation):
        storefront = storefront_of(organisation)
        shown = (storefront.colour, storefront.address)
        for name, value in values.items():
            setattr(storefront, name, value)
        storefront.colour, storefront.phone = normalise(storefront.colour), one_line(storefront.phone)
        storefront.full_clean(exclude=["logo"])
        storefront.save()
        if (storefront.colour, storefront.address) != shown:
            live.outdate_events(organisation)


def set_logo(actor: User, organisation: Organisation, content: bytes | None) -> None:
    """None removes it."""
    require(actor, Permission.MANAGE_ORGANISATION, organisation)
    logo = b"" if content is None else prepare_picture(content, LOGO_SIDE, "PNG")
    with organisation_locked(organisation):
        storefront = storefront_of(organisation)
        storefront.logo, storefront.logo_digest = logo, picture_digest(logo) if logo else ""
        storefront.save()


def lock_site_texts() -> SiteTexts:
    """Until the transaction ends."""
    return SiteTexts.objects.select_for_update().get_or_create(pk=1)[0]


@transaction.atomic
def update_site_texts(actor: User, *, legal: str | None = None, privacy: str | None = None) -> None:
    require_administrator(actor)
    texts = lock_site_texts()
    texts.legal = texts.legal if legal is None else legal
    texts.privacy = texts.privacy if privacy is None else privacy
    texts.clean()
    texts.save()
