import re
from collections.abc import Sequence
from typing import Any

from django import template
from django.db.models import QuerySet
from django.template.context import Context
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.http import urlencode
from django.utils.timezone import now
from django.utils.translation import get_language, ngettext

from accounts.models import User
from engine.decks.deck import DeckLine
from engine.games import Game
from engine.penalties.effects import Effects
from engine.penalties.policy import Sanction
from engine.rulebooks.rulebook import number_key
from judging.models import Call, DeckCheck, Edition, Penalty
from judging.queries.deck_checks import line_id
from judging.queries.floor import calls_to_answer, open_calls
from judging.queries.penalties import (
    effects_of,
    full_name,
    has_no_effect,
    issue_url,
    own_penalties,
    record_url,
    unfounded_upgrades,
)
from judging.queries.rulebooks import best_first, editions_of, rule_keys
from tournaments.models import Event, Match, Player
from tournaments.queries.teams import seat_duels
from web.database import prepared
from web.page_cache import VersionedCache

register = template.Library()
_involved: VersionedCache[tuple[dict[int, set[int | None]], set[int | None]]] = VersionedCache(200)
register.filter(line_id)
register.filter(full_name)
register.filter(record_url)
register.filter(has_no_effect)
register.filter(unfounded_upgrades)
register.simple_tag(issue_url)

_TONES = {Sanction.NONE: "", Sanction.WARNING: "warn"}


@register.filter
def tone(sanction: str) -> str:
    return _TONES.get(Sanction(sanction), "bad")


@register.filter
def minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


@register.simple_tag
def stopwatch(seconds: int) -> str:
    """Show the time since a moment, as a clock that has passed zero."""
    markup = '<span class="clock stopwatch" role="timer" data-left="-{}" data-running>+{}</span>'
    return format_html(markup, str(max(1, seconds)), minutes_and_seconds(seconds))


@register.filter
def seconds_running(check: DeckCheck) -> int:
    return int((now() - check.started_at).total_seconds())


@register.simple_tag(takes_context=True)
def rule_link(context: Context, game: Game, numbers: str, edition: str = "") -> str:
    """Link a rule number, or several with commas, where an imported rulebook has that rule.

    Any other number stays plain text, as does a rule of another document, such as `MTR 6.2`.
    """
    if not re.fullmatch(r"\d[\w.]{0,39}(?:, ?\d[\w.]{0,39})*", numbers):
        return numbers
    # The outermost scope lasts for the whole page, so its links share one query.
    scope: dict[Any, Any] = context.render_context.dicts[0]
    shelf: dict[str, list[Edition]] = scope.setdefault("rulebooks", {})
    if game.key not in shelf:
        shelf[game.key] = editions_of(game)
    editions = best_first(shelf[game.key], (get_language() or "")[:2], edition)
    return format_html_join(", ", "{}", ((_link(each, editions, edition),) for each in re.split(", ?", numbers)))


def _link(number: str, editions: list[Edition], cited: str) -> str:
    found = next((each for each in editions if number_key(number) in rule_keys(each, each.imported_at)), None)
    if found is None:
        return number
    # Asked for the cited edition, the rule's page warns when it has to show another.
    query = urlencode({"edition": cited if cited and found is editions[0] else found.slug})
    path = reverse("judging:rule", args=[found.game_key, number])
    return format_html('<a href="{}?{}" target="_blank">{}</a>', path, query, number)


@register.simple_tag
def waiting_for_judges(event: Event, judge: User | None = None) -> dict[str, int]:
    """With `judge`, the calls of the whole weekend count. A page that is cached by event must name none."""
    calls = calls_to_answer(judge, event) if judge else open_calls(event)
    appeals = event.penalties.filter(appeal=Penalty.Appeal.PENDING)
    return {"calls": calls.filter(judge=None).count(), "appeals": appeals.count()}


@register.simple_tag
def floor_label(event: Event, title: str, judge: User | None = None) -> str:
    """A tab's title with the calls that nobody has taken and the appeals, for a judge who is busy on another page."""
    waiting = waiting_for_judges(event, judge)
    calls, appeals = waiting["calls"], waiting["appeals"]
    calling = ngettext("%(total)s table is calling a judge", "%(total)s tables are calling a judge", calls)
    appealing = ngettext("%(total)s appeal awaits the head judge", "%(total)s appeals await the head judge", appeals)
    words = ", ".join(said % {"total": total} for said, total in ((calling, calls), (appealing, appeals)) if total)
    markup = '{}<span class="calls-waiting" role="img" aria-label="{}">{}</span>'
    return format_html(markup, title, words, calls + appeals) if words else title


@register.inclusion_tag("judging/parts/effects.html")
def match_effects(match: Match) -> dict[str, Any]:
    """Show what penalties do to a match, without naming any infraction."""
    duels = [_in_words(effects_of(match, duel.position), duel.players) for duel in seat_duels(match) if not duel.score]
    return {"contests": duels or [_in_words(effects_of(match), match.entries)]}


def _in_words(effects: Effects, sides: Sequence[object]) -> dict[str, Any]:
    return {
        "effects": effects,
        "awarded": [(side, games) for side, games in zip(sides, effects.awarded, strict=True) if games],
        "out": [sides[seat] for seat in sorted(effects.out)],
        "chooser": None if effects.chooser is None else sides[effects.chooser],
    }


@register.simple_tag
def seat_judging(event: Event, player: Player, match: Match | None) -> dict[str, Any]:
    """No query, unless the player or their table has had to do with a judge."""
    penalised, called = _involved.get(event.pk, event.version_without_scores, lambda: _involved_in(event))
    has_penalties, has_call = player.entry_id in penalised, match and match.pk in called
    has_effects = match and any(match.round.number in penalised.get(entry.pk, ()) for entry in match.entries)
    return {
        "penalties": own_penalties(player) if has_penalties else [],
        "has_effects": has_effects,
        "call": next(iter(_open_calls(match.pk)), None) if match and has_call else None,
    }


@prepared
def _open_calls(match: int) -> QuerySet[Call]:
    return Call.objects.open().filter(match=match).select_related("judge")


@register.filter
def other_name(line: DeckLine) -> str:
    """The name that a card printed in the reader's language bears, when it is not the list's."""
    name = line.card.name_in(get_language()) if line.card else ""
    return "" if name == line.name else name


def _involved_in(event: Event) -> tuple[dict[int, set[int | None]], set[int | None]]:
    """The rounds in which each penalised entry's penalties fall, and the matches with an open call."""
    penalised: dict[int, set[int | None]] = {}
    for entry, falls_in in event.penalties.filter(player__isnull=False).values_list("player__entry", "falls_in"):
        penalised.setdefault(entry, set()).add(falls_in)
    return penalised, set(Call.objects.open().filter(event=event).values_list("match", flat=True))
