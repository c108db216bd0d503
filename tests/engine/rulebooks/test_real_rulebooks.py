import re
from collections import Counter

import pytest

from engine.errors import InputError
from engine.games import all_games, get_game
from engine.rulebooks.files import read_rulebook
from engine.rulebooks.rulebook import Kind, find_citations

GAMES = sorted(all_games())


def letters(text):
    """What must survive: every letter and digit, in order, once tags and link addresses are gone."""
    text = re.sub(r"</?(?:i|b|u|p|ul|sup)\b[^>]*>|\]\(http[^)]*\)|\\times", "", text)
    return re.sub(r"[\W_]", "", text)


def test_counts(books):
    for game, edition, chapters, sections, rules, terms in [
        ("magic", "2022-02-18", 9, 137, 2628, 618),
        ("riftbound", "2026-03-30", 5, 138, 1946, 0),
        ("wakfu", "2011-10-29", 12, 86, 469, 92),
        ("altered", "undated", 0, 16, 91, 0),
        ("mage-noir", "2025-11-04", 12, 46, 25, 0),
    ]:
        book = books[game]
        kinds = Counter(rule.kind for rule in book.rules)
        assert (book.edition, book.language, book.repeated) == (edition, "fr", ())
        assert [kinds[kind] for kind in Kind] == [chapters, sections, rules]
        assert len(book.glossary) == terms


def test_headings_are_those_of_the_contents_table(books, sources):
    for game in ["magic", "wakfu", "mage-noir"]:
        listed = re.findall(
            r"^(\d[\d.]*?)[.)]?\s.*(?:\t\d+|\*\*\d+\*\*)$", re.sub(r"</?b>", "", sources[game]), re.MULTILINE
        )
        headings = [rule.number for rule in books[game].rules if rule.kind is not Kind.RULE or game == "mage-noir"]
        # Magic's contents forget one section.
        assert [number for number in headings if (game, number) != ("magic", "724")] == listed


def in_reading_order(book, game):
    glossary = "".join(term.title + term.body for term in book.glossary)
    parts = []
    for rule in book.rules:
        parts += [rule.number, rule.text] if rule.text else []
        if game == "wakfu" and rule.number == "11":
            parts.append(glossary)
    if game == "magic":
        parts += ["Glossaire", glossary, book.passages[-1].title, book.passages[-1].body]
    if game == "altered":
        parts.append(book.passages[-1].body)
    return "".join(parts)


def test_numbers_and_texts_add_up_to_the_whole_file(books, sources):
    for game, body_starts, repairs in [
        ("magic", "## 1. ", {"**702.149d.**": ""}),
        ("riftbound", "000. ", {"Ref1391.": "391."}),
        ("wakfu", "1. Fondamentaux", {}),
        ("altered", "1.2.6.a", {}),
        ("mage-noir", "# 0) ", {"\nassocié.\n": "", "qui y est\n": "qui y est associé"}),
    ]:
        body = sources[game][sources[game].index(body_starts) :]
        for fault, repair in repairs.items():
            assert body.count(fault) == 1
            body = body.replace(fault, repair)
        same = letters(in_reading_order(books[game], game)) == letters(body)
        assert same


def test_every_number_that_opens_a_line_opens_its_rule(books, sources):
    """With the test above, this leaves no way for a rule to be joined to its neighbour."""
    for game, opening, not_rules in [
        ("magic", r"^[-#* ]*(\d{3}\.\d+[a-z]?)[.* ]", {"702.149d"}),
        ("riftbound", r"^(\d{3}[.\da-z]*?)\.?\s", set()),
        ("wakfu", r"^[- ]*(\d{3}\.\d+[a-z]?)\.", set()),
        ("altered", r"^(\d[\d.]+\.[a-z]) ", set()),
    ]:
        lines = re.findall(opening + "(.*)", sources[game], re.MULTILINE)
        assert len(lines) > 90
        wrong = {
            number
            for number, text in lines
            if not (rule := books[game].find(number)) or not letters(rule.text).startswith(letters(text)[:60])
        }
        assert wrong == not_rules


def test_a_buried_rule_is_dug_out(books):
    for buried, host in [("702.71c", "702.72b"), ("702.101c", "702.102b"), ("809.3c", "809.3b")]:
        numbers = [rule.number for rule in books["magic"].rules]
        assert numbers[numbers.index(host) + 1] == buried
        assert buried not in books["magic"].find(host).text


def test_a_split_sentence_is_one_paragraph(books):
    for game, number in [
        ("magic", "103.3c"),
        ("magic", "404.2"),
        ("magic", "702.139a"),
        ("riftbound", "128.4"),
        ("wakfu", "308.3"),
    ]:
        paragraphs = books[game].find(number).body.split("\n")
        assert [paragraph for paragraph in paragraphs if not re.search(r"[.»)]$", paragraph)] == []


def test_other_defects(books):
    assert books["riftbound"].find("2").number == "002"
    assert books["riftbound"].find("391").kind is Kind.RULE
    assert books["magic"].find("701.31").title == "Monstruosité"
    assert [line[0] for line in books["mage-noir"].find("1.2").body.split("\n")[1:]] == ["•"] * 10
    assert "\n6) " in books["mage-noir"].find("5.1").body
    assert "Draft" not in books["altered"].find("7.3.14.a").text
    assert books["altered"].find("4.2.3.c").body.count("\n") == 4
    assert books["wakfu"].find("1201").body.count(" | ") == 18


def test_no_markup_is_left(books):
    for game in GAMES:
        book = books[game]
        text = "\n".join([*(rule.text for rule in book.rules), *(term.title + term.body for term in book.glossary)])
        assert re.findall(r"</?\w|\*\*|[\\$#\t]|\+\+|\]\(http|\b[ld]' | [,.](?!\w)", text) == []


def test_cross_references_resolve_except_the_books_own_misprints(books):
    broken = {
        (key, citation["number"])
        for key, book in books.items()
        for rule in book.rules
        for citation in find_citations(rule.text)
        if not book.find(citation["number"])
    }
    assert broken == {("magic", "107.7h"), ("magic", "107.h"), ("magic", "602.2d"), ("riftbound", "107.5")}


def test_errata_point_from_a_missing_rule_to_a_real_one(books):
    for game in GAMES:
        reader = get_game(game).rulebook
        assert books[game].edition == reader.cited_edition
        for cited, meant in reader.errata.get(reader.cited_edition, {}).items():
            assert (books[game].find(cited), books[game].find(meant).number) == (None, meant)


def test_saved_by_windows(books, sources):
    for game in ["wakfu", "altered", "mage-noir"]:
        data = ("\n\n" + sources[game]).replace("\n", "  \r\n").encode("utf-16")
        assert read_rulebook(get_game(game), data) == books[game]


def test_another_games_book_is_refused(sources):
    for book, game in [(book, game) for book in GAMES for game in GAMES if book != game]:
        with pytest.raises(InputError, match=r"rulebook of|No numbered rule"):
            read_rulebook(get_game(game), sources[book][:40_000].encode())


def test_altereds_complete_rules_are_read_from_the_text_of_their_pdf(complete_altered, shared):
    book, source = complete_altered, (shared / "rulebooks" / "altered-complete-3.0.en.txt").read_text(encoding="utf-8")
    assert (book.edition, book.language, book.repeated, len(book.glossary)) == ("2025-06-06", "en", (), 132)
    lettered = re.findall(r"^\f?(\d[\d.]+\.[a-z])$", source, re.MULTILINE)
    assert [rule.number for rule in book.rules if rule.kind is Kind.RULE and rule.body] == lettered
    listed = dict(re.findall(r"^\f?(\d[\d.]*) (\w.*?)(?: \.)*$", source[: source.index("About This")], re.MULTILINE))
    assert len(listed) > 150
    assert {number: book.find(number).title for number in listed} == listed
    assert not [rule.number for rule in book.rules if re.search(r"^\d+$|\f", rule.body, re.MULTILINE)]


def test_altereds_pdf_gives_the_rules_and_terms_of_its_text(complete_altered, shared):
    book = read_rulebook(get_game("altered"), (shared / "rulebooks" / "altered-complete-3.0.en.pdf").read_bytes())
    assert (book.edition, book.repeated) == ("2025-06-06", ())
    assert [(rule.number, rule.title) for rule in book.rules] == [
        (rule.number, rule.title) for rule in complete_altered.rules
    ]
    assert [term.title for term in book.glossary] == [term.title for term in complete_altered.glossary]
    assert not [rule.number for rule in book.rules if re.search(r"^\d+$|[a-z]- [a-z]", rule.body, re.MULTILINE)]
