"""The feature match: choosing it, keeping its score, and its players' agreement to be shown."""

from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission, require
from tournaments import live
from tournaments.actions.results import is_being_played
from tournaments.audit import Change, record
from tournaments.locking import event_locked, event_locked_for
from tournaments.models import Event, Match, Player
from web.errors import ActionRefusedError
from weekends.queries.stream import streamed_event

FEATURED = Change("stream.match_chosen", _("%(subject)s: %(actor)s chose this match for the stream."))
UNFEATURED = Change("stream.match_removed", _("%(subject)s: %(actor)s took this match off the stream."))
SCORED = Change("stream.scored", _("%(subject)s: %(actor)s set the stream’s score to %(after)s."))
AGREED = Change(
    "stream.agreed",
    _("%(actor)s noted that %(subject)s agrees to appear on the stream."),
    own=_("%(actor)s agreed to appear on the stream."),
)
WITHDRAWN = Change(
    "stream.agreement_withdrawn",
    _("%(actor)s noted that %(subject)s no longer agrees to appear on the stream."),
    own=_("%(actor)s no longer agrees to appear on the stream."),
)


def stream_group(event_id: int) -> str:
    return f"event.{event_id}.stream"


def refresh_stream(event: Event) -> None:
    live.send([stream_group(event.pk)], {"type": "refresh", "spread": 0})
    if event.weekend_id:
        live.refresh_weekend(event.weekend_id)


def feature_match(actor: User, match: Match) -> None:
    """Choose the stream's match. Its players are asked on their own page, and it shows once they all agree."""
    event = match.round.event
    with event_locked_for(actor, Permission.RUN_ROUNDS, event, match):
        if not is_being_played(match) or match.table is None:
            raise ActionRefusedError(gettext("Choose a table of the round being played."), "not_current")
        if not match.is_featured:
            clear_feature(actor, event)
            match.is_featured = True
            match.save(update_fields=["is_featured"])
        elif not event.weekend or streamed_event(event.weekend) == event:
            return
        record(event, actor, FEATURED, match, entries=match.entries)
        refresh_stream(event)


def clear_feature(actor: User, event: Event) -> None:
    with event_locked_for(actor, Permission.RUN_ROUNDS, event):
        for match in Match.objects.filter(round__event=event, is_featured=True):
            match.is_featured = False
            match.save(update_fields=["is_featured"])
            record(event, actor, UNFEATURED, match, entries=match.entries)
        refresh_stream(event)


def score_feature(actor: User, match: Match, wins: Sequence[int]) -> None:
    """Set the games won so far, by seat. It is no result: only the stream shows it."""
    event = match.round.event
    with event_locked_for(actor, Permission.ENTER_RESULTS, event, match):
        if not match.is_featured or not is_being_played(match) or match.result:
            raise ActionRefusedError(gettext("This match is no longer being played on the stream."), "stale")
        most = match.round.stage.team_seats or match.round.stage.wins_needed
        if len(wins) != len(match.entries) or not all(0 <= won <= most for won in wins):
            why = gettext("Give each player’s games won, from 0 to %(most)s.") % {"most": most}
            raise ActionRefusedError(why, "bad_score")
        match.featured_wins = list(wins)
        match.save(update_fields=["featured_wins"])
        record(event, actor, SCORED, match, after="–".join(map(str, wins)))
        refresh_stream(event)


def set_stream_agreement(actor: User, player: Player, agrees: bool) -> None:
    """A player decides on their own page. Staff may note the word of one who has none, and anybody's refusal."""
    event = player.event
    with event_locked(event, player):
        if player.user_id != actor.pk:
            require(actor, Permission.MANAGE_ENTRIES, event)
            if agrees and player.user_id:
                why = gettext("%(name)s must agree on their own page.") % {"name": player}
                raise ActionRefusedError(why, "own_agreement_needed")
        store_agreement(actor, player, agrees=agrees)


def store_agreement(actor: User | None, player: Player, *, agrees: bool) -> None:
    """The caller holds the lock and has checked who may."""
    if agrees != (player.stream_agreed_at is not None):
        player.stream_agreed_at = timezone.now() if agrees else None
        player.save(update_fields=["stream_agreed_at"])
        record(player.event, actor, AGREED if agrees else WITHDRAWN, player, entries=[player.entry])
        refresh_stream(player.event)
