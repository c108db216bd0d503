"""Made-up books in the publishers' layouts."""

from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from engine.errors import InputError
from engine.games import all_games, get_game
from engine.rulebooks.files import LARGEST_TEXT, read_rulebook
from engine.rulebooks.reader import find_edition
from engine.rulebooks.rulebook import Passage, number_key, split_references

ENGLISH = """\ufeffMagic: The Gathering Comprehensive Rules

These rules are effective as of September 25, 2026.

Introduction

This is the book of the game.

Contents

1. Basics
100. Openers
7. Extras
702. Keywords

Glossary

Credits

1. Basics

100. Openers

100.1. The first rule covers a */1+* creature and its owners' hands.

100.1a A subrule of the first rule. See rule
702.2, “Sting.”
Example: One of the players pays {2}{W}.
     A second paragraph.
\u00a0
100.2 This rule lacks its dot.

100.3.This one lacks its space.

7. Extras

702. Keywords

702.2. Sting

702.2aa Sting is a keyword.

702.3. For Glory!

Glossary

Ability
1. The first meaning.
2. The second meaning.
See rule 100, “Openers”

For Glory!
A keyword.

Credits

Design: the publisher
"""


def read(game, text):
    return read_rulebook(get_game(game), text.encode())


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_magic_in_english(line_end):
    book = read("magic", ENGLISH.replace("\n", line_end))
    assert (book.edition, book.language) == ("2026-09-25", "en")
    assert [(rule.number, rule.section, rule.title, rule.body) for rule in book.rules] == [
        ("1", "1", "Basics", ""),
        ("100", "100", "Openers", ""),
        ("100.1", "100", "", "The first rule covers a */1+* creature and its owners' hands."),
        (
            "100.1a",
            "100",
            "",
            "A subrule of the first rule. See rule 702.2, “Sting.”\n"
            "Example: One of the players pays {2}{W}.\nA second paragraph.",
        ),
        ("100.2", "100", "", "This rule lacks its dot."),
        ("100.3", "100", "", "This one lacks its space."),
        ("7", "7", "Extras", ""),
        ("702", "702", "Keywords", ""),
        ("702.2", "702", "Sting", ""),
        ("702.2aa", "702", "", "Sting is a keyword."),
        ("702.3", "702", "For Glory!", ""),
    ]
    assert book.glossary == (
        Passage("Ability", "1. The first meaning.\n2. The second meaning.\nSee rule 100, “Openers”"),
        Passage("For Glory!", "A keyword."),
    )
    assert book.passages[-1] == Passage("Credits", "Design: the publisher")


def test_a_repeated_number_is_reported_and_its_text_kept():
    book = read("riftbound", "100.1.\tUn.\n100.2.\tDeux.\n100.1.\tTrois.")
    assert (book.repeated, book.find("100.2").text) == (("100.1",), "Deux.\n100.1. Trois.")


def test_a_heading_called_rules_does_not_swallow_the_next_rule():
    book = read("riftbound", "135.1.\tRules\n135.1.a.\tOne of the rules, see rule\n\t135.1. for the rest.")
    assert [rule.text for rule in book.rules] == ["Rules", "One of the rules, see rule 135.1. for the rest."]


def test_unknown_markup_stays_text():
    book = read("riftbound", "100.1.\t<p><i>Un</i> <script>x()</script> &lt;b&gt; [>].</p> <p>Deux.</p>")
    assert book.find("100.1").text == "Un <script>x()</script> <b> [>].\nDeux."


def test_mage_noir_without_a_contents_table():
    book = read("mage-noir", "# 5) Un\n# 5.1 Deux\n#### 3) Étape\n### 6) Étape\n### 5.2) Trois\nTexte.\n# 6) Quatre")
    assert [(rule.number, rule.title) for rule in book.rules] == [
        ("5", "Un"),
        ("5.1", "Deux"),
        ("5.2", "Trois"),
        ("6", "Quatre"),
    ]


@pytest.mark.parametrize(
    ("words", "language", "edition"),
    [
        ("À jour le 1er août 2026", "fr", "2026-08-01"),
        ("Le 03/04/2026", "fr", "2026-04-03"),
        ("Updated 03/04/2026", "en", "2026-03-04"),
        ("Updated 30/03/2026", "en", "2026-03-30"),
        ("Updated 2026-07-16, replaces 2026-03-30", "en", "2026-07-16"),
        ("Le 31 février 2026", "fr", "undated"),
    ],
)
def test_editions(words, language, edition):
    assert find_edition(words, language) == edition


@pytest.mark.parametrize("typed", ["100.2a", "100.2.A.", " 100,2 a", "0100.02a)"])
def test_one_key_for_every_spelling(typed):
    assert number_key(typed) == "100.2.a"


def test_references():
    text = "Payez 100 ou 2, voir règles 100 et 702, « Mots », 100.2a-c, section 7, règle 108,1, 999.9 et 107.5."
    spans = split_references(text, {"100", "2", "7", "702", "100.2.a", "108.1", "108.6"}, {"107.5": "108.6"})
    assert "".join(span.words for span in spans) == text
    assert [(span.words, span.target) for span in spans if span.target] == [
        ("100", "100"),
        ("702", "702"),
        ("100.2a", "100.2.a"),
        ("7", "7"),
        ("108,1", "108.1"),
        ("107.5", "108.6"),
    ]


def pdf_of(*pages, **options):
    canvas = Canvas(written := BytesIO(), **options)
    for number, lines in enumerate(pages, 1):
        for row, line in enumerate([*lines, str(number)]):
            canvas.drawString(40, 800 - 20 * row, line)
        canvas.showPage()
    canvas.save()
    return written.getvalue()


def test_a_pdf_loses_its_page_numbers_and_its_cut_words_and_citations_are_joined():
    first = ["Here, 704.5m comes before", "704.5n and others.", "100. Openers"]
    first += ["100.1. A face-up card is turned over with-", "out a look, and is then face-"]
    second = ["up again in its rect-", "angle, with no way out and without delay.", "100.2. Zoé draws 2", "cards."]
    book = read_rulebook(get_game("magic"), pdf_of(first, second))
    assert [rule.text for rule in book.rules] == [
        "Openers",
        "A face-up card is turned over without a look, and is then face-up again in its rectangle, with no way out "
        "and without delay.",
        "Zoé draws 2 cards.",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "No numbered rule"),
        (b"%PDF-1.7", "cut short"),
        (pdf_of(["100.1. A rule."], encrypt="secret"), "password"),
        (pdf_of([]), "only pictures"),
        (b"{\\rtf1 100.1. A rule.}", "word processor"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not a text file"),
        (b"a" * 20_001, "Line 1 is longer"),
        (b"\n" * (LARGEST_TEXT + 1), "5 MB"),
    ],
    ids=range(8),
)
def test_unusable_files(data, cause):
    with pytest.raises(InputError, match=cause):
        read_rulebook(get_game("magic"), data)


PIECES = [
    "\n",
    "\n\n",
    "\t",
    " ",
    "- ",
    "**",
    "## ",
    "100.",
    "1. ",
    "100.1a ",
    "2.5.a ",
    "1) ",
    "5.1 ",
    "<p>",
    "l' ",
    ":",
]


@given(st.lists(st.sampled_from([*PIECES, "Glossaire", "Exemple :", "mot", "Mot."]), max_size=40))
def test_any_text_is_read_or_refused(pieces):
    for game in all_games().values():
        try:
            book = read_rulebook(game, "".join(pieces).encode())
        except InputError:
            continue
        assert len({rule.number for rule in book.rules}) == len(book.rules) > 0


def test_altereds_numbers_may_stand_on_their_own_lines_and_come_before_their_texts():
    pages = [
        "Altered\nJune 6, 2025\nContents\n1 Kites\n1.1 Wind Rules . . . .\n2\n2\nGlossary\n3\n\n1\n",
        "1\n\nKites\n\n1.1\n\nWind Rules\n\n1.1.1\n1.1.1.a\n\nGusts\nA gust lifts a kite, as in Rule\n1.2.a\n"
        "and no higher.\n\n1.1.1.b\n1.2\n\nA lull is su\ufb00icient.\n\nStrings\n\n1.2.a\n\nA string\n\n2\n",
        "may snap.\n\n3\n",
        "Glossary\nBox Kite A kite with\nCorners. 2,\n3\nGust Sudden wind. 2\n\n4\n",
        "",
    ]
    book = read_rulebook(get_game("altered"), "\f".join(pages).encode())
    assert [(rule.number, rule.text) for rule in book.rules] == [
        ("1", "Kites"),
        ("1.1", "Wind Rules"),
        ("1.1.1", "Gusts"),
        ("1.1.1.a", "A gust lifts a kite, as in Rule 1.2.a and no higher."),
        ("1.1.1.b", "A lull is sufficient."),
        ("1.2", "Strings"),
        ("1.2.a", "A string may snap."),
    ]
    terms = [(term.title, term.body) for term in book.glossary]
    assert terms == [("Box Kite", "A kite with Corners."), ("Gust", "Sudden wind.")]
    assert [passage.body for passage in book.passages] == ["Altered\nJune 6, 2025"]
