"""Tags that every template has."""

import re
from datetime import date
from functools import cache
from pathlib import Path

import segno
from django import template
from django.conf import settings
from django.template.context import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django_stubs_ext import StrOrPromise

from engine.games import Game
from engine.text import Text
from ronde import SITE_PACKAGES
from ronde.health import PROBLEMS, event_problems
from web.dates import format_date
from web.markup import markdown_as_line, render_markdown
from web.page_cache import render_once
from web.text import absolute_url, elide, localise, with_french_spaces

_STATIC = Path(__file__).parent.parent / "static" / "ronde"
_GAME_MARKS = {file.stem: file for file in (_STATIC / "games").glob("*.svg")}

register = template.Library()
register.filter(absolute_url)
register.simple_tag(render_once)
register.filter("markdown", render_markdown)
register.filter(markdown_as_line)
register.filter(elide)


@register.filter(name="date", expects_localtime=True)
def written_date(value: date | None, pattern: str = "DATE_FORMAT") -> str:
    """Replaces Django's filter, so that every page writes French dates the same way."""
    return format_date(value, pattern) if value else ""


@register.filter
def local(text: Text | dict[str, str] | None) -> str:
    """Show an engine `Text`, or its stored form, in the reader's language."""
    if not text:
        return ""
    words = text if isinstance(text, Text) else Text.from_json(text)
    # French spaces its punctuation, which a narrow screen must not send alone to the next line.
    return localise(Text(words.en, with_french_spaces(words.fr)))


@register.simple_tag(takes_context=True)
def slot(context: Context, name: str) -> SafeString:
    """Render `templates/<app>/slots/<name>/*.html` of every app: how an app adds to another's page."""
    assert context.template is not None
    engine = context.template.engine
    # In a scope of their own, or a variable that one sets would replace the page's.
    with context.push():
        return mark_safe("".join(engine.get_template(path).render(context) for path in _slot_templates(name)))


@cache
def _slot_templates(name: str) -> list[str]:
    root = settings.BASE_DIR / "templates"
    shown = [app for app in SITE_PACKAGES if settings.ONLINE or app != "online"]
    found = [path for app in shown for path in root.glob(f"{app}/slots/{name}/*.html")]
    return [path.relative_to(root).as_posix() for path in sorted(found, key=lambda path: path.name)]


@register.simple_tag(takes_context=True)
def tab(context: Context, url: str, label: str, exact: bool = False, icon: str = "") -> SafeString:
    """A navigation link, marked as current on its page and, unless `exact`, on the pages under it."""
    path = context["request"].path
    drawing = inline_icon(icon) if icon else ""
    if path == url or (not exact and path.startswith(url)):
        return format_html('<a href="{}" aria-current="page">{}{}</a>', url, drawing, label)
    return format_html('<a href="{}">{}{}</a>', url, drawing, label)


@register.simple_tag(name="icon")
def inline_icon(name: str) -> SafeString:
    """One of the Lucide icons in `static/ronde/icons/`, in the colour of the text around it."""
    return _inline_svg(_STATIC / "icons" / f"{name}.svg")


@register.simple_tag
def game_mark(game: Game) -> SafeString:
    """A game's mark on its colour. A game without a drawing in `static/ronde/games/` gets the neutral one."""
    drawing = _inline_svg(_GAME_MARKS.get(game.key, _GAME_MARKS["other"]))
    return format_html('<span class="game-mark" data-colour="{}">{}</span>', game.colour, drawing)


@cache
def _inline_svg(file: Path) -> SafeString:
    """The file's shapes alone: `.icon` gives them their size and stroke."""
    shapes = re.split(r"</?svg[^>]*>", file.read_text("utf-8"))[1]
    return mark_safe(f'<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{" ".join(shapes.split())}</svg>')


@register.simple_tag
def qr_code(url: str, label: str) -> SafeString:
    image = segno.make_qr(url, error="m").svg_data_uri(light="#fff", border=3, omitsize=True)
    return format_html('<img class="qr" src="{}" alt="{}" width="200" height="200">', image, label)


@register.simple_tag
def site_problems() -> list[StrOrPromise]:
    return [PROBLEMS[code] for code in event_problems()]
