from online.models import RemoteSettings, Room, SiteSettings
from tournaments.models import Event


def settings_of(event: Event) -> RemoteSettings:
    return RemoteSettings.objects.filter(event=event).first() or RemoteSettings(event=event)


def room_settings(room: Room) -> RemoteSettings:
    """Practice has the defaults: no spectators and no clock."""
    return RemoteSettings.objects.filter(pk=room.event_id or 0).first() or RemoteSettings()


def site_settings() -> SiteSettings:
    return SiteSettings.objects.filter(pk=1).first() or SiteSettings(pk=1)


def shows_images(room: Room) -> bool:
    return site_settings().card_images and room_settings(room).card_images
