from accounts.models import Organisation
from shop.models import SiteTexts, Storefront


def storefront_of(organisation: Organisation) -> Storefront:
    """Unsaved until the organisation fills something in."""
    stored = Storefront.objects.filter(pk=organisation.pk).select_related("organisation").defer("logo")
    return stored.first() or Storefront(organisation=organisation)


def site_texts() -> SiteTexts:
    return SiteTexts.objects.first() or SiteTexts(pk=1)
