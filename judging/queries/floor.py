"""What judges see of an event: calls, lateness, the tables still playing, and the head judge's report."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.permissions import Actor, Permission, may
from engine.folding import fold
from engine.penalties.policy import Sanction
from engine.text import Text
from judging.models import MATCH_SANCTIONS, Call, Ruling, Watch
from judging.queries.deck_checks import Coverage, coverage_of
from judging.queries.penalties import full_name, rulings_of
from tournaments.actions.rounds import STARTED
from tournaments.models import Event, Match, Player, Round
from tournaments.queries.stages import current_round
from web.text import localise

MOST_PLAYERS_FOUND = 30


def open_calls(event: Event) -> QuerySet[Call]:
    """The current round's open calls: unclaimed ones first, then the oldest."""
    calls = event.calls.filter(closed_at=None, match__round=current_round(event))
    return calls.select_related("match__round", "entry", "judge").order_by(F("claimed_at").asc(nulls_first=True), "id")


def open_calls_of(events: QuerySet[Event]) -> QuerySet[Call]:
    """As `open_calls`, in one queue for several events."""
    rounds = Round.objects.published().filter(event__in=events, event__status=Event.Status.RUNNING)
    later = Round.objects.published().filter(event=OuterRef("event"), number__gt=OuterRef("number"))
    calls = Call.objects.filter(closed_at=None, match__round__in=rounds.exclude(Exists(later)))
    shown = calls.select_related("event", "match__round", "entry", "judge")
    return shown.order_by(F("claimed_at").asc(nulls_first=True), "id")


def calls_to_answer(judge: Actor, event: Event) -> QuerySet[Call]:
    """The whole weekend's calls for one of its judges, and the event's own for any other."""
    if event.weekend and may(judge, Permission.JUDGE, event.weekend):
        return open_calls_of(event.weekend.events.all())
    return open_calls(event).select_related("event")


def find_players(event: Event, folded: str) -> list[Player]:
    """Find players by any words of their entry's name, or of their own."""
    players = event.players.filter(entry__in=event.entries.taking_part()).select_related("entry")
    if event.team_size == 1:
        for word in folded.split():
            players = players.filter(entry__folded_name__contains=word)
        return list(players.order_by("entry")[:MOST_PLAYERS_FOUND])
    named = ((player, fold(f"{player.name} {player.entry.name}")) for player in players)
    return [player for player, name in named if all(word in name for word in folded.split())][:MOST_PLAYERS_FOUND]


def seconds_late(round_: Round) -> int | None:
    """Return how late a player who sits down now is; None until the round's clock first starts."""
    started = round_.published_at
    if started and round_.stage.round_minutes:
        starts = round_.event.log.filter(change=STARTED.code, at__gte=started).order_by("id")
        started = starts.values_list("at", flat=True).first() or (started if round_.clock_ends_at else None)
    return int((timezone.now() - started).total_seconds()) if started else None


@dataclass(frozen=True)
class BoardRow:
    match: Match
    watch: Watch | None
    turns: int
    """The extra turns that this table plays, those added for slow play included."""
    added_turns: int
    is_calling: bool

    @property
    def extension_minutes(self) -> int:
        return self.match.extension // timedelta(minutes=1)


def still_playing(round_: Round) -> QuerySet[Match]:
    """The tables that will finish last come first."""
    return round_.matches.outstanding().order_by("-extension", "table").with_details()


def board_rows(round_: Round, matches: list[Match]) -> list[BoardRow]:
    usual = round_.event.game.policy.timing(round_.stage.format).extra_turns
    watches = {watch.pk: watch for watch in Watch.objects.filter(match__in=matches).select_related("judge")}
    slow = Ruling.objects.standing().filter(penalty__match__in=matches).order_by()
    added = dict(slow.values_list("penalty__match").annotate(turns=Sum("extra_turns")))
    calling = set(Call.objects.open().filter(match__in=matches).values_list("match", flat=True))
    return [
        BoardRow(
            match, watches.get(match.pk), usual + added.get(match.pk, 0), added.get(match.pk, 0), match.pk in calling
        )
        for match in matches
    ]


def losses_given_in(round_: Round) -> QuerySet[Ruling]:
    """The game losses and worse of a round, the latest first."""
    given = Ruling.objects.standing().filter(penalty__event=round_.event_id, penalty__round_number=round_.number)
    return given.filter(sanction__in=MATCH_SANCTIONS).reverse()


@dataclass(frozen=True)
class Report:
    by_sanction: list[tuple[Text, int]]
    by_infraction: list[tuple[Text, int]]
    by_judge: list[tuple[str, int]]
    deviations: int
    rescinded: int
    appeals: int
    calls: int
    longest_wait_seconds: int
    coverage: Coverage


def report_of(event: Event) -> Report:
    rulings = list(rulings_of(event))
    standing = [ruling for ruling in rulings if not ruling.is_rescinded]
    sanctions = Counter(ruling.sanction for ruling in standing)
    first_rulings = Ruling.objects.filter(penalty__event=event, version=1)
    calls = list(event.calls.values_list("opened_at", "claimed_at"))
    return Report(
        by_sanction=[(sanction.label, sanctions[sanction]) for sanction in Sanction],
        by_infraction=Counter(Text.from_json(ruling.infraction) for ruling in standing).most_common(),
        by_judge=Counter(first_rulings.values_list("judge_name", flat=True)).most_common(),
        deviations=sum(ruling.deviates for ruling in standing),
        rescinded=len(rulings) - len(standing),
        appeals=sum(bool(ruling.penalty.appeal) for ruling in rulings),
        calls=len(calls),
        longest_wait_seconds=max(
            (int((claimed - opened).total_seconds()) for opened, claimed in calls if claimed), default=0
        ),
        coverage=coverage_of(event),
    )


def report_rows(event: Event) -> list[list[str | int]]:
    """Every version of every penalty, notes included, under a row of headings."""
    headings: list[str | int] = [
        *(_("No."), _("Version"), _("Status"), _("Time"), _("Round"), _("Table"), _("Player"), _("Code")),
        *(_("Infraction"), _("Penalty"), _("Proposed"), _("Reason"), _("Notes"), _("Rule"), _("Judge"), _("Appeal")),
    ]
    versions = Ruling.objects.filter(penalty__event=event).select_related("penalty__player__entry", "penalty__match")
    return [headings, *(_row(event, ruling) for ruling in versions)]


def _row(event: Event, ruling: Ruling) -> list[str | int]:
    penalty = ruling.penalty
    status = _("Rescinded") if ruling.is_rescinded else _("In force") if ruling.is_current else _("Replaced")
    return [
        penalty.number,
        ruling.version,
        status,
        f"{timezone.localtime(ruling.ruled_at, event.zone):%Y-%m-%d %H:%M}",
        penalty.round_number,
        (penalty.match and penalty.match.table) or "",
        full_name(penalty.offender),
        ruling.code,
        localise(Text.from_json(ruling.infraction)),
        localise(ruling.label),
        localise(ruling.proposed_label),
        ruling.reason,
        ruling.notes,
        ruling.rule,
        ruling.judge_name,
        penalty.get_appeal_display(),
    ]
