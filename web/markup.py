"""Formatted text that users write: Markdown, rendered to HTML that cannot run or load anything."""

import re
from functools import cache, lru_cache
from html import unescape
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.utils.html import linebreaks
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MARKDOWN_HELP = _("You can use Markdown: **bold**, # a heading, - a list, [a link](https://example.org).")
_TAGS = {"p", "br", "hr", "a", "em", "strong", "s", "code", "pre", "blockquote", "ul", "ol", "li"}
_TAGS |= {"h2", "h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td"}
MOST_MARKS = 6000
_MARK = re.compile(r"[][*_~`<>&@:\n]|\.(?=\w)|[-+.)](?=[ \t]+[-+\d])")


def check_markdown(text: str) -> None:
    if _is_too_heavy(text):
        why = _("This text has more than %(limit)s lines, marks, links and table cells. Simplify it.")
        raise ValidationError(why % {"limit": MOST_MARKS}, "heavy_markdown")


def _is_too_heavy(text: str) -> bool:
    """Count what the parser spends its time on. A table's short rows are filled up to the width of its heading."""
    text = re.sub("\r\n?", "\n", text)
    blocks = [block.split("\n") for block in re.split("\n[ \t]*\n", text) if "|" in block]
    cells = sum(len(lines) * max(line.count("|") for line in lines) for lines in blocks)
    return cells + len(_MARK.findall(text)) > MOST_MARKS


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Slow to import.

    parser = MarkdownIt("gfm-like", {"html": False, "breaks": True})
    # Plain text must read as it was typed, indented or underlined. An image would tell its host who reads the page.
    return parser.disable(["code", "lheading", "reference", "image"])


@lru_cache(256)
def render_markdown(text: str, top_heading: int = 2) -> SafeString:
    """Line breaks are kept, and addresses become links. Headings start at `top_heading`, below the page's own."""
    import nh3

    if _is_too_heavy(text):
        # It came in a file, or from a release that had no limit.
        return mark_safe(linebreaks(text, autoescape=True))
    parser = _parser()
    tokens = parser.parse(text)
    headings = [token for token in tokens if token.type.startswith("heading_")]
    levels = sorted({token.tag for token in headings})
    for token in headings:
        token.tag = f"h{min(6, top_heading + levels.index(token.tag))}"
    cleaned = nh3.clean(
        parser.renderer.render(tokens, parser.options, {}),
        tags=_TAGS,
        attributes={"a": {"href"}, "ol": {"start"}},
        url_schemes={"http", "https", "mailto", "tel"},
        link_rel="nofollow noopener",
    )
    return mark_safe(cleaned)


def markdown_as_line(text: str) -> str:
    """The words alone, for a link preview."""
    import nh3

    return " ".join(unescape(nh3.clean(render_markdown(text), tags=set())).split())
