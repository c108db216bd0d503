from typing import Any

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission, require_administrator
from online.actions.rooms import open_rooms
from online.models import RemoteSettings
from online.queries.settings import site_settings
from tournaments.audit import Change, record, update_fields
from tournaments.locking import acting
from tournaments.models import Event
from tournaments.queries.structure import current_round

CHANGED = Change("remote.changed", _("Remote play settings changed"), for_everyone=True)


def configure_remote_play(actor: User, event: Event, **values: Any) -> RemoteSettings:
    """`values` are fields of `RemoteSettings`. A match that has begun stays where it is being played."""
    with acting(actor, Permission.MANAGE_EVENT, event):
        settings = RemoteSettings.objects.get_or_create(event=event)[0]
        if changes := update_fields(settings, values):
            record(event, actor, CHANGED, event, before=changes["before"], after=changes["after"])
        waiting = event.rooms.filter(started_at=None, finished_at=None)
        if settings.is_remote:
            waiting.update(has_table=settings.mode == RemoteSettings.Mode.TABLE)
        else:
            waiting.delete()
        if round_ := current_round(event):
            open_rooms(round_)
        return settings


def allow_card_images(actor: User, allowed: bool) -> None:
    require_administrator(actor)
    settings = site_settings()
    settings.card_images = allowed
    settings.save()
