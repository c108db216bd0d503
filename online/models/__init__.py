from online.models.game import Game, Inspection, Move
from online.models.room import ChatMessage, Place, Room
from online.models.settings import RemoteSettings, SiteSettings

__all__ = ["ChatMessage", "Game", "Inspection", "Move", "Place", "RemoteSettings", "Room", "SiteSettings"]
