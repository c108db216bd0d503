"""Showing decks and verdicts. A page that uses these tags also links `decklists/decks.css`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from django import template
from django.db.models import Prefetch, prefetch_related_objects
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, gettext

from decklists import layout
from decklists.layout import ruling_in_words, setting_value
from decklists.mail import lists_due
from decklists.models import Decklist, EventFormat, PendingRecheck
from decklists.queries.decks import decks_for
from decklists.queries.formats import house_format_of
from decklists.queries.history import decks_played
from decklists.queries.lists import list_stages
from decklists.queries.staff import Readiness, count_readiness
from decklists.queries.visibility import who_reads
from engine.cards.card import Card
from engine.decks.deck import Deck, DeckLine
from engine.decks.formats import Ruling
from engine.decks.problems import Problem, Severity
from engine.games import Game
from tournaments.models import Entry, Event, Player, Stage
from web.text import localise

register = template.Library()
register.filter(decks_played)
register.filter(setting_value)
register.simple_tag(who_reads, name="list_readers")
register.simple_tag(decks_for, name="saved_decks_for")

_TONES = {
    "legal": "good",
    "unverified": "warn",
    "missing": "warn",
    "illegal": "bad",
    "unreadable": "bad",
    "unchecked": "good",
}


@register.inclusion_tag("decklists/parts/deck.html")
def deck_view(deck: Deck, game: Game, problems: Iterable[Problem] = (), curve: bool = True) -> dict[str, Any]:
    faulty = {problem.card for problem in problems if problem.severity is not Severity.NOTE}
    bars = layout.cost_curve(deck) if curve else ()
    return {"parts": layout.by_section(deck, game.decks), "curve": bars, "faulty": faulty}


@register.inclusion_tag("decklists/parts/problems.html")
def problem_list(problems: Sequence[Problem], game: Game, answerable: bool = False) -> dict[str, Any]:
    """Show a list's problems.

    With `answerable`, inside the editor's form: lines are links, and questions have buttons.
    """
    return {"problems": problems, "game": game, "answerable": answerable}


@register.simple_tag
def card_rows(lines: Iterable[DeckLine], faulty: set[str]) -> SafeString:
    """Render a deck's cards. Written in Python because the editor draws a hundred of them at each pause in typing."""
    language, rows = get_language(), []
    for line in lines:
        card = line.card
        name = escape(card.name_in(language) if card else line.name)
        if card and card.image_url.startswith("https://"):
            name = f'<a href="{escape(card.image_url)}" target="_blank" rel="noreferrer">{name}</a>'
        role = f' <span class="badge">{escape(gettext("Companion"))}</span>' if line.role == "companion" else ""
        cost = escape(card.cost_text.replace("{", "").replace("}", "")) if card else ""
        mark = ' class="faulty"' if line.name in faulty else ""
        title = f' title="{escape(line.name)}"' if card and card.name_in(language) != line.name else ""
        rows.append(f"<li{mark}><b>{line.quantity}</b> <span{title}>{name}{role}</span> <small>{cost}</small></li>")
    return mark_safe("".join(rows))


@register.simple_tag
def deck_sections(deck: Deck, game: Game) -> list[layout.Part]:
    return layout.by_section(deck, game.decks)


@register.filter
def card_name(line: DeckLine) -> str:
    return line.card.name_in(get_language()) if line.card else line.name


@register.filter
def copies_of(counts: Counter[str], card: Card) -> int:
    return counts[card.name]


@register.simple_tag
def status_badge(status: str) -> SafeString:
    label = gettext("Unreadable") if status == "unreadable" else Readiness(status).label
    return mark_safe(f'<span class="badge {_TONES[status]}">{escape(str(label))}</span>')


@register.inclusion_tag("decklists/parts/format_name.html")
def format_name(event: Event, format_key: str) -> dict[str, Any]:
    if not event.game.has_cards:
        return {"format": event.game.format(format_key)}
    # A page of registration sheets asks for each, so the answer is kept on the request's event.
    known = vars(event).setdefault("_house_formats", {})
    if format_key not in known:
        known[format_key] = house_format_of(event, format_key)
    if house := known[format_key]:
        path = reverse("decklists:house", args=[event.organisation.slug, house.pk])
    else:
        path = reverse("decklists:format", args=[event.game_key, format_key])
    return {"format": event.game.format(format_key), "house": house, "url": f"{path}?day={event.starts_on}"}


@register.filter
def house_format(event: Event) -> str:
    load_house_formats([event])
    return next((use.house.name for use in event.house_formats.all() if use.format_key == event.format_key), "")


@register.simple_tag
def load_house_formats(events: Iterable[Event]) -> str:
    """Load the house formats of a whole list of events in one query."""
    prefetch_related_objects(list(events), Prefetch("house_formats", EventFormat.objects.select_related("house")))
    return ""


@register.filter
def format_of(decklist: Decklist) -> str:
    return localise(decklist.event.game.format(decklist.format_key).name)


@register.inclusion_tag("decklists/parts/ruling.html")
def ruling_cells(ruling: Ruling, game: Game) -> dict[str, Any]:
    kind, subject = ruling_in_words(ruling, game)
    return {"kind": kind, "subject": subject, "ruling": ruling}


@register.simple_tag
def readiness_by_stage(event: Event) -> list[tuple[Stage, dict[Readiness, int]]]:
    return [(stage, count_readiness(stage)) for stage in list_stages(event)]


@register.inclusion_tag("decklists/parts/rechecking.html")
def recheck_progress(event: Event) -> dict[str, Any]:
    return {"pending": PendingRecheck.objects.filter(event=event).defer("players").last()}


@register.simple_tag
def own_statuses(player: Player) -> list[str]:
    """Return the statuses of a player's current lists, in one cheap query."""
    return list(
        Decklist.objects.filter(player_id=player.pk, is_current=True).order_by().values_list("status", flat=True)
    )


@register.simple_tag
def takes_own_list(event: Event, entry: Entry) -> bool:
    """Before round 1: whether the entry's players may still submit."""
    in_time = event.list_deadline is None or timezone.now() < event.list_deadline
    return in_time and entry.status in (Entry.Status.ACTIVE, Entry.Status.WAITING)


@register.simple_tag
def stages_with_lists(event: Event) -> list[Stage]:
    return list({stage.format_key: stage for stage in list_stages(event)}.values())


@register.filter
def opens_lists(event: Event) -> bool:
    public = event.stages.filter(list_visibility=Stage.ListVisibility.PUBLIC, is_open=True)
    return event.has_started and event.lists != Event.Lists.NONE and public.exists()


@register.filter
def opens_lists_at_table(event: Event) -> bool:
    opened = [stage for stage in event.stages.all() if stage.is_open]
    return opened[-1].list_visibility != Stage.ListVisibility.PRIVATE


@register.filter
def lists_due_from(event: Event, player: Player) -> list[str]:
    return list(lists_due(event, event.players.filter(pk=player.pk))(player))
