"""Who may see which list. Pages, exports, the API and the online table all ask here."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from decklists.models import Decklist, Pool
from decklists.queries.lists import lists_in, lists_of_every_round
from tournaments.models import Event, Seat, Stage
from tournaments.queries.stages import current_round
from tournaments.views.access import Viewer
from web.errors import ActionRefusedError


def visible_lists(viewer: Viewer) -> QuerySet[Decklist]:
    """Return the lists that a viewer may see.

    Staff see every version, and players their team's. Others see current lists, as far as the settings allow.

    Staff who play in the event count as players, and also see the versions that they entered themselves.
    """
    event, player = viewer.event, viewer.player
    lists = event.decklists.all()
    if viewer.reads_every_list:
        return lists
    seats = Seat.objects.filter(round__in=event.rounds.published())
    allowed = Q(player__entry_id=player.entry_id) if player else Q(pk__in=[])
    if viewer.may(Permission.VIEW_LISTS):
        allowed |= Q(submitted_by=viewer.actor) | Q(player__user=viewer.actor)
    if event.status == Event.Status.FINISHED and event.lists_public_after:
        allowed |= Q(
            Exists(seats.filter(entry=OuterRef("player__entry"), round__number__gte=OuterRef("from_round"))),
            is_current=True,
        )
    for stage in event.stages.exclude(list_visibility=Stage.ListVisibility.PRIVATE):
        # A list shows only once its player is seated in a round that it counts for, by when it is locked.
        seated = seats.filter(round__stage=stage)
        if stage.list_visibility == Stage.ListVisibility.OPPONENT:
            if player is None:
                continue
            seated = seated.filter(match__seats__entry_id=player.entry_id)
        played_with = seated.filter(
            entry=OuterRef("player__entry"),
            round__number__gte=OuterRef("from_round"),
            round__number__lt=OuterRef("until"),
        )
        lists_here = lists_of_every_round(stage).annotate(until=F("until_round"))
        allowed |= Q(pk__in=lists_here.filter(Exists(played_with)).values("pk"))
    return lists.filter(allowed)


def visible_lists_in(viewer: Viewer, stage: Stage, round_number: int | None = None) -> QuerySet[Decklist]:
    """The current lists of those who have, or had, a place."""
    played = lists_in(stage, round_number).filter(player__entry__in=viewer.event.entries.taking_part())
    return visible_lists(viewer).filter(pk__in=played.values("pk"))


def visible_pool(viewer: Viewer, pool: Pool | None) -> Pool | None:
    """None unless the viewer reads every list, recorded this pool, or is on the team that holds it."""
    if pool is None or viewer.reads_every_list or (viewer.player and viewer.player.entry_id == pool.player.entry_id):
        return pool
    return pool if pool.submitted_by_id == viewer.actor.pk else None


def refuse_if_competing(viewer: Viewer) -> None:
    """Refuse work that shows a list, such as a deck check, to staff who play in the event."""
    if viewer.is_competing:
        why = _("You play in this event, so you cannot read the other players’ lists. Ask another member of the staff.")
        raise ActionRefusedError(why, "staff_playing")


def who_reads(event: Event, format_key: str) -> list[str]:
    """In words, who will see a player's list of this format, besides staff."""
    sentences = {
        Stage.ListVisibility.OPPONENT: _("%(stage)s: your opponents will see your list."),
        Stage.ListVisibility.PUBLIC: _("%(stage)s: anyone will see your list, once you are paired."),
    }
    stages = event.stages.filter(format_key=format_key, list_visibility__in=sentences)
    found = [sentences[Stage.ListVisibility(stage.list_visibility)] % {"stage": stage} for stage in stages]
    return [*found, _("Your list will be public once the event is over.")] if event.lists_public_after else found


def lists_at_my_table(viewer: Viewer) -> list[Decklist]:
    """The lists of the viewer's present opponents, in a stage that opens them."""
    round_, player = current_round(viewer.event), viewer.player
    if round_ is None or player is None or round_.stage.list_visibility == Stage.ListVisibility.PRIVATE:
        return []
    others = round_.seats.filter(match__seats__entry_id=player.entry_id).exclude(entry_id=player.entry_id)
    played = lists_in(round_.stage).filter(player__entry__in=others.values("entry"))
    return list(visible_lists(viewer).filter(pk__in=played.values("pk")).select_related("player").defer("cards"))
