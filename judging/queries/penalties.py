"""Scales, people's records, and what the penalties that stand do to a match."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Organisation, User
from accounts.permissions import Permission, may
from engine.folding import fold
from engine.games import Game
from engine.penalties.effects import Effects, Imposed, settle
from engine.penalties.house import amend_scale
from engine.penalties.policy import Infraction, Level, Sanction, Scale
from engine.penalties.proposal import Earlier, Proposal, propose
from judging.models import MATCH_SANCTIONS, Offender, Penalty, Ruling, RulingQuerySet, Spectator
from tournaments.models import Event, Match, Player
from tournaments.queries.rounds import may_play_again
from tournaments.queries.stages import current_round
from web.database import prepared

RECENT = timedelta(minutes=10)
NIGHT = timedelta(hours=5)
"""A shorter pause does not start a new day of the event."""
DAWN = timedelta(hours=6)
"""Play that goes on past midnight until this hour belongs to the evening before."""


def losses_on(match: Match) -> RulingQuerySet:
    return _losses(match.pk, match.round.number)


def has_losses(match: Match) -> bool:
    return bool(_loss_ids(match.pk, match.round.number))


def _losses(match: int, round_number: int) -> RulingQuerySet:
    return Ruling.objects.standing().filter(
        sanction__in=MATCH_SANCTIONS, penalty__falls_in=round_number, penalty__player__entry__seats__match=match
    )


@prepared
def _loss_ids(match: int, round_number: int) -> QuerySet[Ruling, int]:
    return _losses(match, round_number).values_list("pk", flat=True)


_listed_losses = prepared(_losses)


def _losses_as_of(match: Match, at: datetime) -> list[Ruling]:
    rulings = Ruling.objects.filter(
        penalty__falls_in=match.round.number, penalty__player__entry__seats__match=match, ruled_at__lte=at
    )
    latest = {ruling.penalty_id: ruling for ruling in rulings.select_related("penalty__player__entry")}
    return [ruling for ruling in latest.values() if ruling.is_loss]


def effects_of(match: Match, position: int | None = None, at: datetime | None = None) -> Effects:
    """What the penalties do to a match, now or as they stood `at` an earlier time.

    Seat against seat, a loss falls on the duel of its player's `position`, and only a disqualification on the match.
    """
    seats = [entry.pk for entry in match.entries]
    rulings = [] if len(seats) < 2 else _losses_as_of(match, at) if at else _listed_losses(match.pk, match.round.number)
    if rulings and match.round.stage.team_seats:
        rulings = [ruling for ruling in rulings if _duel_of(ruling) == position]
    if not rulings:
        return Effects((0,) * len(seats), (0,) * len(seats))
    policy = match.round.event.game.penalties
    imposed = [_imposed(ruling, match, seats) for ruling in rulings]
    return settle(imposed, len(seats), match.round.stage.wins_needed, policy.offsetting_losses_draw)


def _duel_of(ruling: Ruling) -> int | None:
    player = ruling.penalty.player
    return player.position if player and ruling.sanction != Sanction.DISQUALIFICATION else None


def _imposed(ruling: Ruling, match: Match, seats: list[int]) -> Imposed:
    penalty = ruling.penalty
    seat, sanction = seats.index(penalty.entries[0].pk), Sanction(ruling.sanction)
    if penalty.match_id == match.pk:
        return Imposed(seat, sanction, penalty.moment, tuple(ruling.played), ruling.in_game)
    # Losses brought from earlier all fall as the match starts, so they are simultaneous.
    return Imposed(seat, sanction, moment=0)


def recent_loss(match: Match) -> Ruling | None:
    """A loss just given at this table, with which another may be simultaneous."""
    return losses_on(match).filter(penalty__match=match, penalty__issued_at__gte=timezone.now() - RECENT).last()


def unnamed_game_loss(offender: Offender, match: Match | None) -> Penalty | None:
    """The player's game loss at this match's online table, while no judge has named its infraction."""
    if match is None or isinstance(offender, Spectator):
        return None
    ruling = losses_on(match).filter(penalty__player=offender, code="").first()
    return ruling.penalty if ruling else None


def earlier_unnamed_game_loss(offender: Offender) -> Penalty | None:
    """The last such loss from a match that is no longer the player's."""
    unnamed = rulings_against(offender).filter(is_rescinded=False, code="", sanction=Sanction.GAME_LOSS)
    match = current_match(offender)
    ruling = (unnamed.exclude(penalty__falls_in=match.round.number) if match else unnamed).last()
    return ruling.penalty if ruling else None


def scale_of(event: Event) -> Scale:
    return scale_for(event.organisation, event.game, event.level)


def scale_for(organisation: Organisation, game: Game, level: str = Level.REGULAR) -> Scale:
    scale = game.penalties.scale(level)
    if not game.penalties.is_house:
        return scale
    return amend_scale(scale, [row.house_rule for row in organisation.house_infractions.filter(game_key=game.key)])


def may_deviate(judge: User, event: Event) -> bool:
    return not scale_of(event).only_head_judge_deviates or may(judge, Permission.HEAD_JUDGE, event)


def infractions_of(offender: Offender, scale: Scale) -> list[Infraction]:
    """Those that the person can commit. A spectator has no game to misplay, no seat and no deck."""
    if isinstance(offender, Player):
        return list(scale.infractions)
    for_players = (scale.tardiness, scale.decklist_problem, scale.deck_problem)
    return [each for each in scale.infractions if each.category.key != "play" and each.code not in for_players]


def penalties_of(offender: Offender) -> QuerySet[Penalty]:
    if isinstance(offender, Player):
        return offender.penalties.all()
    spellings = [name for name in spectator_names(offender.event) if fold(name) == fold(offender.name)]
    return offender.event.penalties.filter(spectator_name__in=spellings)


def spectator_names(event: Event) -> list[str]:
    return sorted(set(event.penalties.filter(player=None).values_list("spectator_name", flat=True)), key=fold)


def rulings_against(offender: Offender) -> RulingQuerySet:
    return Ruling.objects.current().filter(penalty__in=penalties_of(offender))


def rulings_of(event: Event) -> RulingQuerySet:
    """The current version of each penalty, rescinded or not. For judges: players get `own_penalties`."""
    return Ruling.objects.current().filter(penalty__event=event)


@dataclass(frozen=True)
class OwnPenalty:
    """All that a player may know of their penalty."""

    number: int
    round_number: int
    falls_in: int | None
    """The round in which a loss counts."""
    code: str
    infraction: dict[str, str]
    sanction: Sanction
    is_upgrade: bool
    is_rescinded: bool
    rule: str
    appeal: Penalty.Appeal | None
    has_no_effect: bool


def has_no_effect(ruling: Ruling) -> bool:
    """Whether a game or match loss waits for a next match that its player will not have."""
    penalty = ruling.penalty
    if ruling.counts_in is None or penalty.player is None:
        return False
    match = match_in_round(penalty.player, penalty.falls_in)
    return not (match and match.table) and not may_play_again(penalty.player.entry)


def unfounded_upgrades(event: Event) -> list[Ruling]:
    """Penalties that were raised for repetition, and would not be now that an earlier one has changed."""
    changed_since = Ruling.objects.filter(
        penalty__player=OuterRef("penalty__player"),
        penalty__number__lt=OuterRef("penalty__number"),
        ruled_at__gt=OuterRef("ruled_at"),
    )
    upgrades = Ruling.objects.standing().filter(Exists(changed_since), penalty__event=event, is_upgrade=True)
    codes = {infraction.code for infraction in scale_of(event).infractions} if upgrades else set()
    return [
        ruling
        for ruling in upgrades
        if ruling.code in codes
        and not Record(ruling.penalty.offender, before=ruling.penalty)
        .propose(ruling.code, ruling.circumstance)
        .upgraded
    ]


def own_penalties(player: Player) -> list[OwnPenalty]:
    return [
        OwnPenalty(
            number=ruling.penalty.number,
            round_number=ruling.penalty.round_number,
            falls_in=ruling.penalty.falls_in if ruling.is_loss else None,
            code=ruling.code,
            infraction=ruling.infraction,
            sanction=Sanction(ruling.sanction),
            is_upgrade=ruling.is_upgrade,
            is_rescinded=ruling.is_rescinded,
            rule=ruling.rule,
            appeal=Penalty.Appeal(ruling.penalty.appeal) if ruling.penalty.appeal else None,
            has_no_effect=has_no_effect(ruling),
        )
        for ruling in _latest_first(player.pk)
    ]


@prepared
def _latest_first(player: int) -> RulingQuerySet:
    return Ruling.objects.current().filter(penalty__player=player).reverse()


class Record:
    """A person's standing penalties, ready for proposals: as of now, or as of a penalty being amended."""

    def __init__(self, offender: Offender, before: Penalty | None = None) -> None:
        standing = rulings_against(offender).filter(is_rescinded=False)
        rulings = list(standing.filter(penalty__number__lt=before.number) if before else standing)
        self.scale = scale_of(offender.event)
        self.infractions = infractions_of(offender, self.scale)
        now = before.issued_at if before else timezone.now()
        days = _event_days(offender.event, [now, *(ruling.penalty.issued_at for ruling in rulings)])
        self._day = days[now]
        self._earlier = [
            Earlier(ruling.code, Sanction(ruling.sanction), days[ruling.penalty.issued_at], ruling.is_upgrade)
            for ruling in rulings
        ]

    def propose(self, code: str, circumstance: str = "") -> Proposal:
        return propose(self.scale, code, self._earlier, self._day, circumstance)


def _event_days(event: Event, moments: list[datetime]) -> dict[datetime, date]:
    """The day of the event on which each moment falls. A day ends with a night's pause, not at midnight."""
    published = event.rounds.published().values_list("published_at", flat=True)
    days: dict[datetime, date] = {}
    previous, day = None, event.starts_on
    for moment in sorted({*moments, *filter(None, published)}):
        is_new_day = previous is None or moment - previous >= NIGHT
        day = timezone.localdate(moment - DAWN, event.zone) if is_new_day else day
        days[moment] = day
        previous = moment
    return days


def match_in_round(offender: Offender, number: int) -> Match | None:
    if isinstance(offender, Spectator):
        return None
    rounds = offender.event.rounds.published().filter(number=number)
    return Match.objects.filter(round__in=rounds, seats__entry=offender.entry_id).select_related("round__stage").first()


def current_match(offender: Offender) -> Match | None:
    """The player's match in the current round; None for a bye."""
    round_ = current_round(offender.event)
    match = match_in_round(offender, round_.number) if round_ else None
    return match if match and len(match.entries) > 1 else None


def full_name(person: Offender) -> str:
    """Name a player so that namesakes differ, with their team if they have one."""
    if isinstance(person, Spectator):
        return _("%(name)s (not playing)") % {"name": person.name}
    entry = person.entry
    return entry.label if entry.name == person.name else f"{person.name} · {entry.label}"


def record_url(offender: Offender) -> str:
    slug = offender.event.slug
    if isinstance(offender, Spectator):
        return reverse("judging:spectator", args=[slug], query={"name": offender.name})
    return reverse("judging:player", args=[slug, offender.pk])


def issue_url(offender: Offender, infraction: str, circumstance: str = "") -> str:
    slug, query = offender.event.slug, {"infraction": infraction}
    if circumstance:
        query["circumstance"] = circumstance
    if isinstance(offender, Spectator):
        return reverse("judging:issue_to_spectator", args=[slug], query={"name": offender.name, **query})
    return reverse("judging:issue", args=[slug, offender.pk], query=query)
