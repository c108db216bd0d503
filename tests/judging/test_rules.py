import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template import Context, Template
from django.urls import reverse

from engine.decks.problems import Problem
from engine.games import all_games, get_game
from engine.rulebooks.files import read_rulebook
from engine.text import Text
from judging.actions.rulebooks import store_rulebook
from judging.models import Article, Edition
from judging.queries.rulebooks import search_words
from ronde.cli import main
from tests.support.factories import make_user
from tests.support.judging import give_lists

pytestmark = pytest.mark.django_db

BOOK = """Règles de Magic, au 18 février 2022
## 1. Bases
### 100. Réserve
**100.1** Un éphémère <script>alert(1)</script> quitte la réserve. Voir règle 101.1a et règle 999.9.
### 101. Cœur du jeu
**101.1** Les créatures ont un cœur :
**101.1a.** L’équipement reste attaché.
## Glossaire
- **Éphémère**
Un type de carte. (Cf. règle 100.1.)
"""


def store(text=BOOK, game="magic", name=""):
    return store_rulebook(get_game(game), read_rulebook(get_game(game), text.encode()), name).edition


@pytest.fixture
def run(monkeypatch, capsys):
    """The command, on the tests' database."""
    monkeypatch.setattr("ronde.startup._migrate", lambda: None)

    def call(*arguments):
        return main(["rules", *map(str, arguments)]), *capsys.readouterr()

    return call


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("EPHEMERE", ["Éphémère", "100.1"]),
        ("éphémères réserve", ["100.1"]),
        ("coeur", ["101 Cœur du jeu", "101.1"]),
        ("l'équip", ["101.1a"]),
        ("créature", ["101.1"]),
        ("réserve attaché", []),
        ("\" OR * NEAR( ' & ! :* -- \\", []),
        ("", []),
    ],
)
def test_search(query, found):
    store(BOOK.replace("2022", "2021"))
    assert [str(article) for article in search_words(store(), query)] == found


def test_importing_again_replaces_the_edition_and_its_index():
    store()
    edition = store(BOOK.replace("attaché", "posé"))
    assert (Edition.objects.count(), search_words(edition, "attache"), len(search_words(edition, "pose"))) == (1, [], 1)


def test_french_punctuation_never_opens_a_line(client):
    store()
    assert "ont un cœur\N{NO-BREAK SPACE}:" in client.get("/rules/magic/101.1/").text


def test_a_rule_page_links_references_and_escapes_markup(client):
    store()
    page = client.get("/rules/magic/100.1/").text
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in page
    assert re.findall(r'règle <a href="([^"]+)"', page) == ["/rules/magic/101.1.a/?edition=2022-02-18.fr"]
    assert [each.article.number for each in client.get("/rules/magic/101.1.a/").context["shown"]] == ["101.1", "101.1a"]
    assert "<script>alert" not in client.get("/rules/magic/", {"q": "script alert"}).text
    assert client.get("/rules/magic/", {"q": "101.1 A"}).url == "/rules/magic/101.1a/?edition=2022-02-18.fr"
    assert "Éphémère" in client.get("/rules/magic/glossary/").text


def test_editions_coexist(client):
    store()
    store(BOOK.replace("2022", "2026").replace("101.1a", "101.1b").replace("cœur :", "dos :"))
    assert "un dos" in client.get("/rules/magic/101.1/").text
    assert "un cœur" in client.get("/rules/magic/101.1/", {"edition": "2022-02-18"}).text
    missing = client.get("/rules/magic/101.1a/")
    assert (missing.status_code, [each.name for each, _ in missing.context["others"]]) == (404, ["2022-02-18"])
    assert "which is not imported" in client.get("/rules/magic/101.1/", {"edition": "2019-01-01"}).text


def test_a_rule_that_the_readers_language_lacks_opens_in_another(client):
    store()
    store(BOOK.replace("101.1a", "101.1b") + "the of and is " * 200)
    french = {"headers": {"Accept-Language": "fr"}}
    assert client.get("/rules/magic/101.1b/", **french).url == "/rules/magic/101.1b/?edition=2022-02-18.en"
    assert client.get("/rules/magic/101.1b/?edition=2022-02-18.fr", **french).status_code == 404


@pytest.mark.parametrize(
    ("path", "status"), [("magic/", 200), ("magic/?q=%00a", 200), ("magic/100.1/", 404), ("chess/", 404)]
)
def test_pages_without_a_rulebook(client, path, status):
    assert client.get(f"/rules/{path}").status_code == status


def test_card_look_up(hall, client):
    give_lists(hall)
    for language, text in (("en", "Reach"), ("fr", "Portée")):
        page = client.get("/rules/magic/", {"q": "grand ours"}, headers={"Accept-Language": language})
        assert f'<p class="notes">{text}</p>' in page.text
    assert client.get("/rules/magic/", {"q": "spid"}).context["card_names"] == ["Spare Spider"]


def links(numbers, edition=""):
    page = Template("{% load judging %}{% rule_link game numbers edition %}")
    return page.render(Context({"game": get_game("magic"), "numbers": numbers, "edition": edition}))


def test_a_rules_number_is_a_link_only_where_an_imported_rulebook_has_it():
    assert links("100.1") == "100.1"
    french = store()
    link = '<a href="/rules/magic/{0}/?edition={1}" target="_blank">{0}</a>'.format
    assert links("100.1, 999.9") == link("100.1", "2022-02-18.fr") + ", 999.9"
    assert (links("MTR 6.2"), links("<b>")) == ("MTR 6.2", "&lt;b&gt;")
    assert links("100.1", "1999-01-01") == link("100.1", "1999-01-01")
    store(BOOK.replace("101.1a.", "101.1b."), name="Later")
    assert links("101.1b", "2022-02-18") == link("101.1b", "Later.fr")
    store(BOOK.replace("**100.1**", "**100.2**"))
    assert links("100.2") == link("100.2", french.slug)
    Edition.objects.all().delete()
    assert links("100.2") == "100.2"


def test_a_pages_rule_links_share_one_query(django_assert_num_queries):
    store()
    links("100.1")
    page = Template("{% load decks %}" + "{% problem_list problems game %}" * 3)
    problem = Problem("size", Text.same("Too few."), rule="100.1")
    with django_assert_num_queries(1):
        assert page.render(Context({"game": get_game("magic"), "problems": [problem] * 2})).count("<a ") == 6


def test_the_upload_page(client):
    client.force_login(make_user(is_administrator=True))
    url = reverse("judging:manage_rulebooks")
    refused = client.post(url, {"game": "wakfu", "file": SimpleUploadedFile("rules.txt", BOOK.encode())})
    assert "This is a rulebook of Magic" in refused.text
    client.post(
        url, {"game": "magic", "file": SimpleUploadedFile("rules.txt", BOOK.encode("cp1252")), "edition": "Ours"}
    )
    edition = Edition.objects.get()
    assert (edition.name, edition.rule_count) == ("Ours", 6)
    client.post(reverse("judging:delete_rulebook", args=[edition.pk]))
    assert Article.objects.count() == 0


REAL = {
    "magic": (2774, "100.2A.", "100.2a", "2022-02-18", "soixante"),
    "riftbound": (2089, "103.2.b", "103.2.b", "2026-03-30", "3"),
    "wakfu": (567, "101.1.", "101.1", "2011-10-29", "cinquante"),
    "altered": (91, "4.1.j", "4.1.j", "undated", "six"),
    "mage-noir": (83, "1.1)", "1.1", "2025-11-04", "40"),
}


def test_the_real_books_by_command_and_by_page(shared, run, client):
    for game in all_games():
        count, typed, number, edition, word = REAL[game]
        status, output, _ = run("import", game, shared / "rulebooks" / f"{game}.fr.txt")
        assert (status, f": {count} numbered" in output) == (0, True)
        shown = json.loads(run("show", "--json", game, typed)[1])
        assert (shown["number"], shown["edition"], word in shown["text"]) == (number, edition, True)
        headings = client.get(f"/rules/{game}/").context["headings"]
        assert {client.get(url).status_code for _, _, url in headings[:: len(headings) // 8]} == {200}


def test_the_command_names_the_cause(run, tmp_path):
    assert run("show", "magic", "100.1")[::2] == (
        2,
        "ronde: No rulebook of Magic: The Gathering is imported. Run: ronde rules import magic FILE\n",
    )
    store()
    assert run("show", "--json", "magic", "555") == (
        2,
        "",
        "ronde: There is no rule 555 in Magic: The Gathering (2022-02-18 (fr)).\n",
    )
    assert run("show", "--edition", "1999", "magic", "100")[0] == 2
    assert run("import", "magic", tmp_path / "nothing.txt")[0] == 2
