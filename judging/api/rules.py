from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language
from rest_framework import serializers

from accounts.api.calls import GameCall
from accounts.api.endpoints import Endpoints
from accounts.api.errors import UnknownValueError
from accounts.api.shapes import Input, ModelOutput, Search, Words
from accounts.views.access import Audience
from engine.rulebooks.files import LARGEST_FILE
from judging.actions import rulebooks
from judging.models import Article, Edition
from judging.queries.rules import editions_of, find_rule, rules_under
from judging.queries.search import search_words

api = Endpoints("Rulebooks", GameCall)


class EditionSerializer(ModelOutput):
    class Meta:
        model = Edition
        fields = ["id", "name", "language", "rule_count", "imported_at"]


class ArticleSerializer(ModelOutput):
    class Meta:
        model = Article
        fields = ["kind", "number", "section", "title", "body"]


class Rule(ArticleSerializer):
    edition = serializers.CharField(source="edition.name")
    under = ArticleSerializer(many=True, source="subrules")

    class Meta(ArticleSerializer.Meta):
        fields = [*ArticleSerializer.Meta.fields, "edition", "under"]


class InEdition(Input):
    edition = Words(50, help_text="Its name. By default, the latest in the caller's language.")


class RuleSearch(Search, InEdition):
    kind = serializers.ChoiceField(Article.Kind.values, required=False, help_text="`term` gives the glossary.")


def _edition(call: GameCall) -> Edition:
    wanted = call.query["edition"]
    editions = editions_of(call.game, (get_language() or "")[:2], wanted)
    if not editions or wanted not in ("", editions[0].name, editions[0].slug):
        raise UnknownValueError("edition") if wanted else Http404
    return editions[0]


@api.get("rulebooks/", Audience.PUBLIC, EditionSerializer, paged=True)
def list_rulebooks(call: GameCall) -> list[Edition]:
    return editions_of(call.game)


@api.post("rulebooks/", Audience.ADMINISTRATOR, EditionSerializer, query=InEdition, upload=LARGEST_FILE, creates=True)
def import_rulebook(call: GameCall) -> Edition:
    return rulebooks.import_rulebook(call.actor, call.game, call.content, call.query["edition"]).edition


@api.delete("rulebooks/<int:edition>/", Audience.ADMINISTRATOR)
def delete_rulebook(call: GameCall, edition: int) -> None:
    rulebooks.delete_edition(call.actor, get_object_or_404(Edition, game_key=call.game.key, pk=edition))


@api.get("rules/", Audience.PUBLIC, ArticleSerializer, query=RuleSearch, paged=True)
def list_rules(call: GameCall) -> QuerySet[Article] | list[Article]:
    """The best matches for `q`, or the whole book."""
    edition, kinds = _edition(call), [call.query["kind"]] if "kind" in call.query else Article.Kind.values
    if call.query["q"]:
        return [article for article in search_words(edition, call.query["q"]) if article.kind in kinds]
    return edition.articles.filter(kind__in=kinds)


@api.get("rules/<str:number>/", Audience.PUBLIC, Rule, query=InEdition)
def get_rule(call: GameCall, number: str) -> dict[str, object]:
    edition = _edition(call)
    if article := find_rule(edition, number):
        return vars(article) | {"edition": edition, "subrules": rules_under(article)}
    raise Http404
