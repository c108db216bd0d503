"""An organisation's front, and the site's legal pages."""

from django.db import transaction
from rest_framework import serializers

from accounts.api.requests import ApiRequest, OrganisationRequest
from accounts.permissions import Permission
from accounts.queries import organisation_locked
from shop.actions import front
from shop.models import SiteTexts, Storefront
from shop.queries.front import site_texts, storefront_of
from web import pictures
from web.api.endpoints import Endpoints
from web.api.fields import ModelInput, ModelOutput, SeenVersionField, VersionField
from web.pages import Audience
from web.text import absolute_url
from web.versions import attributes

api = Endpoints("Shop front", OrganisationRequest)
site = Endpoints("Shop front", ApiRequest)
_EDITABLE = [*front.DETAILS, *front.LEGAL_TEXTS]
_details_of, _texts_of = attributes(*_EDITABLE), attributes(*front.LEGAL_TEXTS)


class ShopFront(ModelOutput):
    logo = serializers.SerializerMethodField(help_text="Its address.")
    version = VersionField(_details_of)

    class Meta:
        model = Storefront
        fields = [*_EDITABLE, "logo", "version"]

    def get_logo(self, storefront: Storefront) -> str | None:
        return absolute_url(storefront.logo_path) if storefront.logo_digest else None


class ShopFrontChanges(ModelInput):
    colour = serializers.CharField(max_length=7, allow_blank=True, help_text="Such as `#8a1c4b`.")
    seen_version = SeenVersionField()

    class Meta:
        model = Storefront
        fields = [*_EDITABLE, "seen_version"]


class LegalPages(ModelInput):
    version = VersionField(_texts_of)
    seen_version = SeenVersionField()

    class Meta:
        model = SiteTexts
        fields = [*front.LEGAL_TEXTS, "version", "seen_version"]


@api.get("front/", Audience.PUBLIC, ShopFront)
def get_front(request: OrganisationRequest) -> Storefront:
    """`description`, `legal` and `privacy` are Markdown."""
    return storefront_of(request.organisation)


@api.patch("front/", Permission.MANAGE_ORGANISATION, ShopFront, body=ShopFrontChanges)
def update_front(request: OrganisationRequest) -> Storefront:
    with organisation_locked(request.organisation):
        request.refuse_if_stale(_details_of(storefront_of(request.organisation)))
        front.update_storefront(request.actor, request.organisation, **request.data)
    return storefront_of(request.organisation)


@api.put("logo/", Permission.MANAGE_ORGANISATION, ShopFront, upload=pictures.MAX_BYTES)
def set_logo(request: OrganisationRequest) -> Storefront:
    """A JPEG, PNG, WebP or GIF file."""
    front.set_logo(request.actor, request.organisation, request.content)
    return storefront_of(request.organisation)


@api.delete("logo/", Permission.MANAGE_ORGANISATION)
def remove_logo(request: OrganisationRequest) -> None:
    front.set_logo(request.actor, request.organisation, None)


@site.get("legal/", Audience.PUBLIC, LegalPages)
def get_legal_pages(request: ApiRequest) -> SiteTexts:
    """The site's own, in Markdown. An organisation's are in its `front/`."""
    return site_texts()


@site.patch("legal/", Audience.ADMINISTRATOR, LegalPages, body=LegalPages)
@transaction.atomic
def update_legal_pages(request: ApiRequest) -> SiteTexts:
    request.refuse_if_stale(_texts_of(front.lock_site_texts()))
    front.update_site_texts(request.actor, **request.data)
    return site_texts()
