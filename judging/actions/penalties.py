"""A penalty's life: issued, perhaps appealed, then upheld, amended or rescinded.

An organisation also edits the scale of a game that has no published one.
"""

from dataclasses import dataclass, replace

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Organisation, User
from accounts.permissions import Permission, may, require
from engine.games import Game
from engine.penalties.house import CATEGORIES, HouseRule
from engine.penalties.policy import Sanction
from engine.text import Text
from judging.actions.effects import apply_to_duel, apply_to_entry, apply_to_match
from judging.actions.floor import grant_extension
from judging.models import (
    LONGEST_NAME,
    LONGEST_NOTES,
    LONGEST_REASON,
    HouseInfraction,
    Offender,
    Penalty,
    Ruling,
    Watch,
)
from judging.queries.penalties import (
    Record,
    current_match,
    earlier_unnamed_game_loss,
    effects_of,
    losses_on,
    match_in_round,
    may_deviate,
    penalties_of,
    scale_for,
    unnamed_game_loss,
)
from tournaments.actions.results import is_being_played, refuse_if_match_changed
from tournaments.audit import Change, record
from tournaments.locking import event_locked, event_locked_for, refuse_if_over
from tournaments.models import Match, Player
from tournaments.queries.stages import current_round
from tournaments.queries.teams import seat_duels
from tournaments.scores import ScoreKind
from web.errors import ActionRefusedError
from web.text import one_line

ISSUED = Change("penalty.issued", _("%(actor)s gave a penalty (%(subject)s): %(after)s."))
AMENDED = Change("penalty.amended", _("%(actor)s amended a penalty (%(subject)s)."))
RESCINDED = Change("penalty.rescinded", _("%(actor)s rescinded a penalty (%(subject)s)."))
APPEALED = Change("penalty.appealed", _("%(actor)s appealed a penalty (%(subject)s)."))
UPHELD = Change("penalty.upheld", _("%(actor)s upheld a penalty (%(subject)s)."))

_AT_THE_TABLE = Text("Given at the online table", "Donnée à la table en ligne")
MOST_INFRACTIONS = 100


@dataclass(frozen=True)
class Decision:
    """What a judge rules."""

    code: str
    circumstance: str = ""
    sanction: Sanction | None = None
    """None accepts the proposal; anything but the proposal needs a reason."""
    reason: str = ""
    notes: str = ""
    rule: str = ""
    played: tuple[int, ...] = ()
    """Games that each seat has won by playing, so that a game loss can end the match."""
    in_game: bool = False
    extension_minutes: int = 0
    """For the player's table, when the penalty is first issued."""


def issue_penalty(
    actor: User,
    offender: Offender,
    decision: Decision,
    *,
    together_with: Penalty | None = None,
    names_table_loss: bool | None = None,
    seen: int | None = None,
    seen_match: int | None = None,
    seen_version: int | None = None,
) -> Penalty:
    """Record a penalty and apply it. `together_with` makes two losses simultaneous.

    The judge saw `seen` penalties on the record, and the match of id `seen_match` (0 for none) at `seen_version`.
    `names_table_loss` says whether a game loss is the one given at an earlier round's online table, if there was one.
    """
    event, player = offender.event, offender if isinstance(offender, Player) else None
    with event_locked_for(actor, Permission.JUDGE, event, *filter(None, [player])):
        refuse_if_over(event)
        if seen is not None and seen != penalties_of(offender).count():
            raise ActionRefusedError(gettext("Not saved: this player has just received another penalty."), "stale")
        match = current_match(offender)
        refuse_if_other_match(offender, seen_match)
        if match and not together_with:
            refuse_if_match_changed(match, seen_version)
        if together_with and not (match and together_with.match_id == match.pk):
            raise ActionRefusedError(gettext("Simultaneous penalties must be given at the same table."), "other_table")
        past = Record(offender)
        if unnamed := _table_loss_named_by(past, offender, decision, names_table_loss):
            # The game was already lost at the online table: this names the infraction.
            penalty, before = unnamed, unnamed.ruling
            decision = replace(decision, played=(), in_game=True)
        else:
            penalty, before = _new_penalty(offender, decision.code == past.scale.tardiness, together_with), None
        ruling = _draft(past, penalty, decision)
        if ruling.deviates and not may_deviate(actor, event):
            raise ActionRefusedError(
                gettext("Only the head judge may depart from the proposed penalty."), "head_judge_only"
            )
        _rule(actor, penalty, before, ruling, ISSUED)
        if match:
            grant_extension(actor, match, decision.extension_minutes, gettext("Penalty"))
        return penalty


def _table_loss_named_by(past: Record, offender: Offender, decision: Decision, answer: bool | None) -> Penalty | None:
    """Within its match, a game loss is that of the table. Later it may be a new one, so the judge is asked."""
    current = unnamed_game_loss(offender, current_match(offender))
    unnamed = current or earlier_unnamed_game_loss(offender)
    if unnamed is None or _draft(past, unnamed, replace(decision, played=())).sanction != Sanction.GAME_LOSS:
        return None
    if current is None and answer is None:
        why = gettext(
            "%(name)s was given a game loss at the online table in round %(number)s. Say whether this is the same one."
        )
        raise ActionRefusedError(why % {"name": offender, "number": unnamed.round_number}, "table_loss_unnamed")
    return unnamed if current or answer else None


def refuse_if_other_match(offender: Offender, seen_match: int | None) -> None:
    """Refuse a form that showed another match than the player's current one. Zero stands for none."""
    match = current_match(offender)
    if seen_match in (None, match.pk if match else 0):
        return
    if match is None:
        raise ActionRefusedError(gettext("Not saved: %(name)s is no longer at a table.") % {"name": offender}, "stale")
    why = gettext("Not saved: %(name)s now plays another match (%(match)s). Check the form, and save it again.")
    raise ActionRefusedError(why % {"name": offender, "match": match}, "stale")


def _new_penalty(offender: Offender, is_tardy: bool, together_with: Penalty | None = None) -> Penalty:
    event, player = offender.event, offender if isinstance(offender, Player) else None
    number, round_ = (event.penalties.aggregate(last=Max("number"))["last"] or 0) + 1, current_round(event)
    return event.penalties.create(
        number=number,
        moment=together_with.moment if together_with else number,
        player=player,
        spectator_name="" if player else _checked_name(offender.name),
        round_number=round_.number if round_ else 0,
        match=current_match(offender),
        falls_in=together_with.falls_in if together_with else _next_to_bear(offender, is_tardy),
    )


def record_table_loss(judge: User, player: Player, match: Match) -> None:
    """Make a penalty of a game loss given at the online table, so that it counts once. The caller holds the lock."""
    if losses_on(match).filter(penalty__player=player).exists():
        why = gettext("%(name)s already has a game loss in this match. Record any other as a penalty.")
        raise ActionRefusedError(why % {"name": player}, "already_penalised")
    penalty = _new_penalty(player, is_tardy=False)
    loss, name = Sanction.GAME_LOSS, _AT_THE_TABLE.to_json()
    ruling = Ruling(penalty=penalty, infraction=name, sanction=loss, proposed=loss, why_proposed=name, in_game=True)
    _rule(judge, penalty, None, ruling, ISSUED)


def withdraw_table_loss(judge: User, player: Player, match: Match, reason: str) -> None:
    """Rescind what `record_table_loss` recorded, unless it has been named since. The caller holds the lock."""
    if penalty := unnamed_game_loss(player, match):
        _rescind(judge, penalty, reason)


def amend_penalty(actor: User, penalty: Penalty, decision: Decision, *, seen_version: int | None = None) -> Ruling:
    """Replace the ruling and its effects; this also restores a rescinded penalty."""
    with event_locked_for(actor, Permission.HEAD_JUDGE, penalty.event, penalty):
        before = _open_for_change(penalty, decision.reason, seen_version)
        ruling = _draft(Record(penalty.offender, before=penalty), penalty, decision)
        if ruling.code == before.code and not before.is_rescinded:
            ruling.extra_turns = before.extra_turns
        _close_appeal(penalty, is_changed=before.is_rescinded or _verdict(ruling) != _verdict(before))
        if ruling.is_loss and not before.is_loss:
            # The match in which the warning was given may be long over.
            penalty.falls_in = _next_to_bear(penalty.offender, is_tardy=False)
            penalty.save(update_fields=["falls_in"])
        return _rule(actor, penalty, before, ruling, AMENDED)


def rescind_penalty(actor: User, penalty: Penalty, reason: str, *, seen_version: int | None = None) -> Ruling:
    with event_locked_for(actor, Permission.HEAD_JUDGE, penalty.event, penalty):
        before = _open_for_change(penalty, reason, seen_version)
        if before.is_rescinded:
            raise ActionRefusedError(gettext("This penalty is already rescinded."), "already_rescinded")
        return _rescind(actor, penalty, reason)


def _rescind(actor: User, penalty: Penalty, reason: str) -> Ruling:
    before, ruling = penalty.ruling, penalty.ruling
    ruling.pk, ruling.is_rescinded, ruling.reason = None, True, one_line(reason)[:LONGEST_REASON]
    _close_appeal(penalty, is_changed=True)
    return _rule(actor, penalty, before, ruling, RESCINDED)


def _verdict(ruling: Ruling) -> tuple[str, str, str]:
    return ruling.code, ruling.circumstance, ruling.sanction


def _close_appeal(penalty: Penalty, *, is_changed: bool) -> None:
    if penalty.appeal == Penalty.Appeal.PENDING:
        penalty.appeal = Penalty.Appeal.OVERTURNED if is_changed else Penalty.Appeal.UPHELD
        penalty.save(update_fields=["appeal"])


def appeal_penalty(actor: User, penalty: Penalty, grounds: str = "") -> None:
    """Appeal, as the player or as a judge for them. The head judge's answer is final (MTR 2.9)."""
    event = penalty.event
    is_own = penalty.player is not None and penalty.player.user_id == actor.pk
    if not is_own and not may(actor, Permission.JUDGE, event):
        raise PermissionDenied
    with event_locked(event, penalty):
        refuse_if_over(event)
        if penalty.appeal or penalty.ruling.is_rescinded:
            raise ActionRefusedError(gettext("This penalty can no longer be appealed."), "not_appealable")
        penalty.appeal, penalty.appeal_grounds = Penalty.Appeal.PENDING, one_line(grounds)[:LONGEST_REASON]
        penalty.save(update_fields=["appeal", "appeal_grounds"])
        record(event, actor, APPEALED, penalty, entries=penalty.entries)


def uphold_penalty(actor: User, penalty: Penalty) -> None:
    with event_locked_for(actor, Permission.HEAD_JUDGE, penalty.event, penalty):
        if penalty.appeal != Penalty.Appeal.PENDING:
            raise ActionRefusedError(gettext("This penalty is not under appeal."), "no_appeal")
        _close_appeal(penalty, is_changed=False)
        record(penalty.event, actor, UPHELD, penalty, entries=penalty.entries)


def kept_notes(typed: str) -> str:
    return typed.replace("\x00", "").strip()[:LONGEST_NOTES]


def _checked_name(typed: str) -> str:
    if name := one_line(typed)[:LONGEST_NAME]:
        return name
    raise ActionRefusedError(gettext("Give this person’s name."), "no_name")


def _next_to_bear(offender: Offender, is_tardy: bool) -> int:
    """The round in which a new loss counts: the current one, unless the player's match has ended (IPG 1.1)."""
    round_, match = current_round(offender.event), current_match(offender)
    if isinstance(offender, Player) and match and is_being_played(match):
        own_duel = (duel.score for duel in seat_duels(match) if duel.position == offender.position)
        result = next(own_duel, None) or match.result
        # The first of two late players has already forfeited the match that the second is late for.
        if result is None or (is_tardy and result.kind in (ScoreKind.PENALTY, ScoreKind.NO_SHOW)):
            return match.round.number
    return round_.number + 1 if round_ else 1


def _draft(past: Record, penalty: Penalty, decision: Decision) -> Ruling:
    infraction = past.scale.infraction(decision.code)
    if infraction not in past.infractions:
        raise ActionRefusedError(gettext("Only a player can commit this infraction."), "players_only")
    proposal = past.propose(decision.code, decision.circumstance)
    sanction = decision.sanction or proposal.sanction
    follows = sanction == proposal.sanction
    if not follows and not decision.reason.strip():
        raise ActionRefusedError(gettext("Give a reason to depart from the proposed penalty."), "reason_needed")
    match = penalty.match
    _check_played(match, decision.played)
    turns_to_come = match and not match.result and not Watch.objects.filter(match=match, turn__isnull=False).exists()
    return Ruling(
        penalty=penalty,
        code=infraction.code,
        infraction=infraction.name.to_json(),
        circumstance=decision.circumstance,
        sanction=sanction,
        proposed=proposal.sanction,
        why_proposed=proposal.reason.to_json(),
        is_upgrade=proposal.upgraded and follows,
        drops=proposal.drops and follows,
        extra_turns=infraction.extra_turns if turns_to_come else 0,
        played=list(decision.played),
        in_game=decision.in_game,
        rule=one_line(decision.rule)[:40],
        reason=one_line(decision.reason)[:LONGEST_REASON],
        notes=kept_notes(decision.notes),
    )


def _check_played(match: Match | None, played: tuple[int, ...]) -> None:
    if not played:
        return
    possible = range(match.round.stage.wins_needed) if match and len(played) == len(match.entries) else ()
    if not all(won in possible for won in played):
        raise ActionRefusedError(gettext("That is not the score of a match still being played."), "bad_score")


def _open_for_change(penalty: Penalty, reason: str, seen_version: int | None) -> Ruling:
    ruling = penalty.ruling
    if seen_version is not None and seen_version != ruling.version:
        words = {"name": ruling.judge_name, "ruling": gettext("Rescinded") if ruling.is_rescinded else ruling}
        raise ActionRefusedError(
            gettext("Not saved: meanwhile, %(name)s changed this penalty: %(ruling)s.") % words, "stale"
        )
    if not reason.strip():
        raise ActionRefusedError(gettext("Give a reason to change a penalty."), "reason_needed")
    return ruling


def _rule(actor: User, penalty: Penalty, before: Ruling | None, ruling: Ruling, change: Change) -> Ruling:
    """Make `ruling` the current version, and let the match and the entry follow."""
    match = match_in_round(penalty.offender, penalty.falls_in)
    effects = effects_of(match) if match else None
    position = penalty.player.position if penalty.player else 0
    duel_effects = effects_of(match, position) if match and seat_duels(match) else None
    penalty.rulings.update(is_current=False)
    ruling.version = before.version + 1 if before else 1
    ruling.judge, ruling.judge_name, ruling.ruled_at = actor, actor.name, timezone.now()
    ruling.save()
    was, now = (version.title if version and not version.is_rescinded else None for version in (before, ruling))
    record(penalty.event, actor, change, penalty, before=was, after=now, entries=penalty.entries)
    if match and effects:
        apply_to_match(actor, match, effects)
    if match and duel_effects:
        apply_to_duel(actor, match, position, duel_effects)
    apply_to_entry(actor, penalty, before, ruling)
    return ruling


@transaction.atomic
def save_house_rule(actor: User, organisation: Organisation, game: Game, rule: HouseRule) -> HouseInfraction:
    """An empty code adds an infraction. Penalties already given do not change."""
    _lock_scale(actor, organisation, game)
    if rule.category not in CATEGORIES:
        raise ActionRefusedError(gettext("Choose a category."), "bad_category")
    scale = scale_for(organisation, game)
    code = scale.infraction(rule.code).code if rule.code else _free_code({each.code for each in scale.infractions})
    place = {"organisation": organisation, "game_key": game.key, "code": code}
    row = HouseInfraction.objects.filter(**place).first() or HouseInfraction(**place)
    row.name_en, row.name_fr = one_line(rule.name.en or rule.name.fr), one_line(rule.name.fr or rule.name.en)
    row.category, row.base, row.upgrade_at, row.resets_daily = (
        rule.category,
        rule.base,
        rule.upgrade_at,
        rule.resets_daily,
    )
    row.full_clean()
    row.save()
    return row


@transaction.atomic
def reset_house_rule(actor: User, organisation: Organisation, game: Game, code: str) -> None:
    """Go back to the default line, or remove an added one."""
    _lock_scale(actor, organisation, game)
    organisation.house_infractions.filter(game_key=game.key, code=code).delete()


def _lock_scale(actor: User, organisation: Organisation, game: Game) -> None:
    require(actor, Permission.HEAD_JUDGE, organisation)
    if not game.penalties.is_house:
        raise ActionRefusedError(gettext("This game’s penalties are set by its publisher."), "official_scale")
    Organisation.objects.select_for_update(no_key=True).get(pk=organisation.pk)


def _free_code(taken: set[str]) -> str:
    for number in range(1, MOST_INFRACTIONS + 1):
        if f"H{number}" not in taken:
            return f"H{number}"
    raise ActionRefusedError(
        gettext("A house scale holds at most %(limit)s infractions.") % {"limit": MOST_INFRACTIONS}, "too_many"
    )
