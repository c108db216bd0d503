from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission, require_administrator
from online.actions.deadlines import follow_clock
from online.actions.rooms import open_rooms
from online.actions.uniques import want_uniques_of
from online.models import RemoteSettings
from online.queries.rooms import site_settings
from scheduling.actions.rounds import set_round_days
from tournaments.audit import Change, record, update_fields
from tournaments.locking import event_locked_for
from tournaments.models import Event
from tournaments.queries.stages import current_round, current_stage
from web.errors import ActionRefusedError

CHANGED = Change("remote.changed", _("%(actor)s changed the settings of remote play."), for_everyone=True)


def configure_remote_play(actor: User, event: Event, *, round_days: int | None = None, **values: Any) -> RemoteSettings:
    """Save an event's remote-play settings.

    `values` are fields of `RemoteSettings`, and `round_days` is the length of the rounds to come.

    A match that has begun stays where it is being played.
    """
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        if values.get("mode") == RemoteSettings.Mode.TABLE and not event.game.has_cards:
            raise ActionRefusedError(gettext("Ronde has no online table for this game."), "no_table")
        settings = RemoteSettings.objects.get_or_create(event=event, defaults={"refereed": True})[0]
        had_long_rounds = settings.is_remote and settings.has_long_rounds
        if not settings.is_remote and current_stage(event).lasts_days:
            values.setdefault("check_in_minutes", None)
        if changes := update_fields(settings, values):
            record(event, actor, CHANGED, event, before=changes["before"], after=changes["after"])
            follow_clock(event)
            want_uniques_of(Event.objects.filter(pk=event.pk))
        has_long_rounds = settings.is_remote and settings.has_long_rounds
        if has_long_rounds and round_days:
            set_round_days(actor, event, round_days)
        elif had_long_rounds and not has_long_rounds:
            set_round_days(actor, event, None)
        waiting = event.rooms.filter(started_at=None, finished_at=None)
        if settings.is_remote:
            waiting.update(has_table=settings.mode == RemoteSettings.Mode.TABLE, refereed=settings.refereed)
        else:
            waiting.delete()
        if round_ := current_round(event):
            open_rooms(round_)
        return settings


def configure_tables(actor: User, *, card_images: bool, fetches_uniques: bool | None = None) -> None:
    require_administrator(actor)
    settings = site_settings()
    settings.card_images = card_images
    settings.fetches_uniques = settings.fetches_uniques if fetches_uniques is None else fetches_uniques
    settings.save()
    if fetches_uniques:
        want_uniques_of(Event.objects.all())
