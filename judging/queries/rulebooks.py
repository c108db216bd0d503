"""Editions, rules by number, and search with the database's own full-text index."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache

from django.db import connection
from django.db.models import Q, QuerySet

from engine.folding import fold
from engine.games import Game
from engine.rulebooks.rulebook import find_citations, number_key
from judging.models import Article, Edition

MOST_RESULTS = 200
MOST_WORDS = 12
SHORTEST_PREFIX = 3

# CROSS JOIN makes SQLite start from the index.
_SQLITE = """
    SELECT article.* FROM judging_article_index CROSS JOIN judging_article article
    ON article.id = judging_article_index.rowid
    WHERE judging_article_index MATCH %s AND article.edition_id = %s
    ORDER BY article.title = '', judging_article_index.rank, article.position LIMIT %s
"""
_POSTGRESQL = """
    SELECT article.* FROM judging_article article, to_tsquery('simple', %s) query
    WHERE to_tsvector('simple', article.words) @@ query AND article.edition_id = %s
    ORDER BY article.title = '', ts_rank(to_tsvector('simple', article.words), query, 1) DESC, article.position LIMIT %s
"""


def editions_of(game: Game, language: str = "", wanted: str = "") -> list[Edition]:
    """Return a game's editions: the `wanted` name or slug first, then by the reader's language, then the latest."""
    return best_first(Edition.objects.filter(game_key=game.key), language, wanted)


def best_first(editions: Iterable[Edition], language: str, wanted: str) -> list[Edition]:
    return sorted(
        editions,
        key=lambda edition: (
            wanted in (edition.name, edition.slug),
            edition.language == language,
            edition.name if edition.name[:4].isdigit() else "",
            edition.imported_at,
        ),
        reverse=True,
    )


def errata_of(edition: Edition) -> Mapping[str, str]:
    return edition.game.rulebook.errata.get(edition.name, {})


def find_rule(edition: Edition, number: str) -> Article | None:
    key = number_key(number[:60])
    meant = {number_key(cited): number_key(rule) for cited, rule in errata_of(edition).items()}
    numbered = edition.articles.exclude(key="")
    return numbered.filter(key=key).first() or numbered.filter(key=meant.get(key, "")).first()


@lru_cache(maxsize=32)
def rule_keys(edition: Edition, imported_at: datetime) -> frozenset[str]:
    """The `number_key` of every number that `find_rule` finds. `imported_at` tells a new import from the last."""
    keys = set(edition.articles.exclude(key="").values_list("key", flat=True))
    return frozenset(
        keys | {number_key(cited) for cited, rule in errata_of(edition).items() if number_key(rule) in keys}
    )


def rules_under(article: Article) -> QuerySet[Article]:
    """A heading's rules, or a rule's subrules."""
    under = Q(key__startswith=f"{article.key}.") | Q(section=article.number)
    return article.edition.articles.filter(under).exclude(pk=article.pk)


def cited_keys(edition: Edition, articles: Iterable[Article]) -> set[str]:
    """The rules that these articles cite, among those that exist."""
    errata = errata_of(edition)
    numbers = {citation["number"] for article in articles for citation in find_citations(article.body)}
    keys = {number_key(errata.get(number, number)) for number in numbers}
    return set(edition.articles.filter(key__in=keys).values_list("key", flat=True))


def words_of(text: str) -> list[str]:
    """Split a query into words.

    Letters and digits only, so both databases cut words alike and no query can hold an operator.
    """
    return re.findall(r"[^\W_]{1,80}", fold(text))


def search_words(edition: Edition, query: str) -> list[Article]:
    """Find the articles that hold every word, or a longer form of it.

    Those with the query as their title come first.
    """
    words = words_of(query)[:MOST_WORDS]
    if not words:
        return []
    stems = [(stem_of(word), len(word) >= SHORTEST_PREFIX) for word in words]
    if connection.vendor == "postgresql":
        sql, terms = _POSTGRESQL, " & ".join(f"{stem}{':*' * is_prefix}" for stem, is_prefix in stems)
    else:
        sql, terms = _SQLITE, " ".join(f'"{stem}"{"*" * is_prefix}' for stem, is_prefix in stems)
    found = Article.objects.raw(sql, [terms, edition.pk, MOST_RESULTS])

    def distance(article: Article) -> tuple[bool, bool]:
        title = words_of(article.title)
        return title != words, not all(any(word.startswith(stem) for word in title) for stem, _ in stems)

    return sorted(found, key=distance)


def stem_of(word: str) -> str:
    """A plural finds its singular, in both languages."""
    return word.removesuffix("s") if len(word) > SHORTEST_PREFIX + 1 else word
