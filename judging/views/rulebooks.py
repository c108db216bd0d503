"""The rulebooks, which everyone may read and an administrator imports."""

import re
from collections.abc import Sequence

from django.contrib import messages
from django.db.models import Q
from django.db.models.functions import Substr
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.views.access import signed_in
from decklists.queries.catalogues import catalogue_of
from engine.cards.card import name_key
from engine.folding import fold
from engine.games import Game, all_games, get_game
from engine.rulebooks.files import LARGEST_FILE
from judging.actions.rulebooks import delete_edition, import_rulebook
from judging.forms import RulebookForm
from judging.models import Article, Edition
from judging.queries.rulebooks import editions_of, find_rule, rules_under, search_words
from judging.reading import rule_url, show
from web.pages import FORM, POST, Audience, page, paged, refusals_on, submitted

RESULTS_A_PAGE = 25
LONGEST_SECTION = 150

_NUMBER = re.compile(r"\d{1,4}(?:[.,]? ?(?:\d{1,3}|[a-z]{1,2}\b)){0,7}[.)]?")


class _Book:
    """The game and the edition that a request asks for."""

    def __init__(self, request: HttpRequest, game: str) -> None:
        if game not in all_games():
            raise Http404
        self.request, self.game = request, get_game(game)
        self.editions = editions_of(self.game, (get_language() or "")[:2], request.GET.get("edition", ""))
        self.edition = self.editions[0] if self.editions else None
        self.query = " ".join(request.GET.get("q", "")[:100].replace("\x00", "").split())

    def render(self, template: str, status: int = 200, **context: object) -> HttpResponse:
        shared: dict[str, object] = {
            "game": self.game,
            "edition": self.edition,
            "editions": self.editions,
            "query": self.query,
        }
        shared["wanted"] = self.request.GET.get("edition", "")[:50]
        return render(self.request, f"judging/rules/{template}.html", shared | context, status=status)


@page(Audience.PUBLIC)
def games(request: HttpRequest) -> HttpResponse:
    editions = list(Edition.objects.all())
    shelf = [(game, [each for each in editions if each.game_key == key]) for key, game in all_games().items()]
    return render(request, "judging/rules/games.html", {"shelf": shelf})


@page(Audience.PUBLIC)
def contents(request: HttpRequest, game: str) -> HttpResponse:
    book = _Book(request, game)
    if book.query:
        return _search(book)
    if book.edition is None:
        return book.render("contents")
    articles = book.edition.articles
    headings = list(articles.filter(Q(kind__in=[Article.Kind.CHAPTER, Article.Kind.SECTION]) | Q(position=0)))
    # A book without headings is told apart by each section's opening words.
    untitled = [heading.position + 1 for heading in headings if not heading.title]
    openings = dict(articles.filter(position__in=untitled).values_list("position", Substr("body", 1, 80)))
    listed = [
        (heading, heading.title or f"{openings.get(heading.position + 1, '')}…", rule_url(book.edition, heading.number))
        for heading in headings
    ]
    passages = show(book.edition, list(articles.filter(kind=Article.Kind.PASSAGE)))
    has_glossary = articles.filter(kind=Article.Kind.TERM).exists()
    return book.render("contents", headings=listed, passages=passages, has_glossary=has_glossary)


def _search(book: _Book) -> HttpResponse:
    edition, query = book.edition, book.query
    if edition and _NUMBER.fullmatch(query.lower()) and (found := find_rule(edition, query)):
        return redirect(rule_url(edition, found.number))
    results = paged(book.request, search_words(edition, query) if edition else [], RESULTS_A_PAGE)
    cards, names = _cards(book.game, query) if results.number == 1 else ([], [])
    shown = show(edition, list(results), query) if edition else []
    return book.render("search", page=results, shown=shown, cards=cards, card_names=names)


def _cards(game: Game, query: str) -> tuple[Sequence[object], Sequence[str]]:
    """The cards of exactly this name, and the names of others that it may mean."""
    catalogue, key = catalogue_of(game), name_key(query)
    cards = catalogue.find([key]).get(key, [])[:8]
    names = catalogue.complete(query) or ([] if cards else catalogue.suggest([query]).get(query, []))
    shown = [(card, card.name_in(get_language()), card.text_in(get_language())) for card in cards]
    return shown, [name for name in names if name_key(name) != key]


@page(Audience.PUBLIC)
def rule(request: HttpRequest, game: str, number: str) -> HttpResponse:
    book = _Book(request, game)
    found = find_rule(book.edition, number) if book.edition else None
    if book.edition is None or found is None:
        others = [(each, rule_url(each, number)) for each in book.editions if find_rule(each, number)]
        if others and "edition" not in request.GET and others[0][0].language != book.editions[0].language:
            # The book in the reader's language may be an excerpt.
            return redirect(others[0][1])
        return book.render("missing", status=404, number=number[:40], others=others)
    articles = book.edition.articles
    section = articles.filter(number=found.section).first() or found
    listed, index = _around(found), _subsections(found)
    if len(listed) > LONGEST_SECTION and (titled := [each for each in listed[1:] if each.title]):
        # Magic's keyword abilities are one section of some 700 rules.
        listed, index = listed[: listed.index(titled[0])], titled
    headings = articles.filter(kind__in=[Article.Kind.CHAPTER, Article.Kind.SECTION])
    earlier, later = (
        headings.filter(position__lt=section.position).last(),
        headings.filter(position__gt=found.position).first(),
    )
    links = {"section": section, "earlier": earlier, "later": later}
    return book.render(
        "rule",
        found=found,
        shown=show(book.edition, listed),
        index=[(each, rule_url(book.edition, each.number)) for each in index],
        links={name: (each, rule_url(book.edition, each.number)) for name, each in links.items() if each},
        number=found.number,
    )


def _around(found: Article) -> list[Article]:
    """A subrule makes sense under the rules that it completes."""
    parts = found.key.split(".")
    parents = [".".join(parts[:length]) for length in range(1, len(parts))]
    above = found.edition.articles.filter(key__in=parents, kind=Article.Kind.RULE)
    return [*above, found, *rules_under(found).filter(section=found.section)]


def _subsections(found: Article) -> list[Article]:
    if found.kind != Article.Kind.CHAPTER:
        return []
    after = found.edition.articles.filter(position__gt=found.position)
    end = after.filter(kind=Article.Kind.CHAPTER).first()
    return list((after.filter(position__lt=end.position) if end else after).filter(kind=Article.Kind.SECTION))


@page(Audience.PUBLIC)
def glossary(request: HttpRequest, game: str) -> HttpResponse:
    book = _Book(request, game)
    if book.edition is None:
        return redirect("judging:rulebook", game)
    terms = book.edition.articles.filter(kind=Article.Kind.TERM)
    initials = {
        pk: next(filter(str.isalpha, fold(title)), "#").upper() for pk, title in terms.values_list("pk", "title")
    }
    letters = sorted(set(initials.values()))
    letter = request.GET.get("letter", "") if request.GET.get("letter") in letters else "".join(letters[:1])
    listed = terms.filter(pk__in=[pk for pk, initial in initials.items() if initial == letter])
    return book.render("glossary", letters=letters, letter=letter, shown=show(book.edition, list(listed)))


@page(Audience.ADMINISTRATOR, FORM)
def manage(request: HttpRequest) -> HttpResponse:
    form = RulebookForm(submitted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            game, content = get_game(data["game"]), data["file"].read(LARGEST_FILE + 1)
            imported = import_rulebook(signed_in(request), game, content, data["edition"])
            words = {"edition": imported.edition, "count": imported.edition.rule_count}
            messages.success(request, _("Edition %(edition)s imported: %(count)s numbered rules and headings.") % words)
            if repeated := imported.rulebook.repeated:
                warning = _("These numbers appear twice; the second text stays under the rule above it: %(numbers)s")
                messages.warning(request, warning % {"numbers": ", ".join(repeated[:20])})
            return redirect("judging:manage_rulebooks")
    return render(request, "judging/rules/manage.html", {"form": form, "editions": Edition.objects.all()})


@page(Audience.ADMINISTRATOR, POST)
def delete(request: HttpRequest, edition: int) -> HttpResponse:
    delete_edition(signed_in(request), get_object_or_404(Edition, pk=edition))
    return redirect("judging:manage_rulebooks")
