"""Editions, and rules by number."""

from collections.abc import Iterable, Mapping

from django.db.models import Q, QuerySet

from engine.games import Game
from engine.rulebooks.references import find_citations
from engine.rulebooks.rulebook import number_key
from judging.models import Article, Edition


def editions_of(game: Game, language: str = "", wanted: str = "") -> list[Edition]:
    """Best first: the `wanted` name or slug, then the reader's language, then the latest date or import."""
    return sorted(
        Edition.objects.filter(game_key=game.key),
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
