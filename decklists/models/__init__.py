from decklists.models.catalogue import AddedCard, Catalogue, Edition, Lookup, StoredCard, UploadPart
from decklists.models.decklist import AcceptedCard, Decklist, PendingRecheck, Pool, SideboardPlan
from decklists.models.formats import EventFormat, FormatRuling, HouseFormat

__all__ = [
    "AcceptedCard",
    "AddedCard",
    "Catalogue",
    "Decklist",
    "Edition",
    "EventFormat",
    "FormatRuling",
    "HouseFormat",
    "Lookup",
    "PendingRecheck",
    "Pool",
    "SideboardPlan",
    "StoredCard",
    "UploadPart",
]
