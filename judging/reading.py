"""Articles made ready for a page: plain pieces of text, some of them links. Templates escape every piece."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from django.urls import reverse

from engine.rulebooks.rulebook import split_references
from judging.models import Article, Edition
from judging.queries.rulebooks import cited_keys, errata_of, stem_of, words_of
from web.text import with_french_spaces

DEEPEST_INDENT = 3


@dataclass(frozen=True)
class Piece:
    words: str
    url: str = ""
    is_found: bool = False


@dataclass(frozen=True)
class Shown:
    article: Article
    url: str
    indent: int
    paragraphs: list[list[Piece]]


def rule_url(edition: Edition, number: str) -> str:
    return f"{reverse('judging:rule', args=[edition.game_key, number])}?{urlencode({'edition': edition.slug})}"


def show(edition: Edition, articles: Sequence[Article], query: str = "") -> list[Shown]:
    """Link cross-references, and mark the words of `query`."""
    keys, errata = cited_keys(edition, articles), errata_of(edition)
    stems = tuple(stem_of(word) for word in words_of(query) if len(word) > 2)
    depths = [article.key.count(".") for article in articles if article.kind == Article.Kind.RULE]
    top = min(depths, default=0)
    shown = []
    for article in articles:
        paragraphs = [
            [
                piece
                for span in split_references(paragraph, keys, errata)
                for piece in (
                    [Piece(span.words, rule_url(edition, span.target))]
                    if span.target
                    else _mark(with_french_spaces(span.words), stems)
                )
            ]
            for paragraph in article.body.splitlines()
        ]
        indent = 0 if query else min(max(0, article.key.count(".") - top), DEEPEST_INDENT)
        shown.append(Shown(article, rule_url(edition, article.number) if article.number else "", indent, paragraphs))
    return shown


def _mark(words: str, stems: tuple[str, ...]) -> list[Piece]:
    pieces, position = [], 0
    for word in re.finditer(r"[^\W_]+", words) if stems else ():
        if "".join(words_of(word[0])).startswith(stems):
            pieces += [Piece(words[position : word.start()]), Piece(word[0], is_found=True)]
            position = word.end()
    return [*pieces, Piece(words[position:])]
