"""Every number that a game's deck and table rules cite, in a problem, a message or a comment, is a real rule."""

import io
import re
import tokenize

from tests.support.paths import ROOT

SHAPES = {
    "magic": r"\d{3}\.\d+[a-z]?",
    "riftbound": r"\d{3}(?:\.(?:\d+|[a-z]\b))+",
    "wakfu": r"\d{3,4}\.\d+[a-z]?",
    "altered": r"\d(?:\.\d+)+\.[a-z]\b",
    "mage-noir": r"\d{1,2}(?:\.\d+)+",
}
# These cite tournament policy, or name the books' misprints on purpose.
OTHER_DOCUMENTS = {"penalties.py", "policy.py", "rulebook.py"}
_NUMBERS = r"\d[\d.a-z]*(?:(?:, | and |-)\d[\d.a-z]*)*"
OUTSIDE = re.compile(
    rf'tournament\("[^"]*"|(?:MTR|R?TR|ACR|IPG|Tournament Rules|Complete Rules)\]? {_NUMBERS}|https?://\S+'
)


def without_number_literals(source):
    """A bot's weight, such as 0.4, is no citation."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return tokenize.untokenize(each._replace(string="0") if each.type == tokenize.NUMBER else each for each in tokens)


def cited(game):
    for path in (ROOT / "engine" / "games" / game.replace("-", "_")).rglob("*.py"):
        if path.name not in OTHER_DOCUMENTS:
            source = OUTSIDE.sub("", without_number_literals(path.read_text(encoding="utf-8")))
            for number in re.findall(rf"(?<![\w.=]){SHAPES[game]}", source):
                yield path, number


def test_cited_rules_resolve(books, complete_altered):
    # Altered's referee follows the Complete Rules, of which the French book is an excerpt.

    def is_real(game, path, number):
        if game == "altered" and not {"decks", "table"} & set(path.relative_to(ROOT).with_suffix("").parts):
            return complete_altered.find(number) or books[game].find(number)
        return books[game].find(number)

    for game in SHAPES:
        citations = set(cited(game))
        assert len(citations) >= 2
        unknown = sorted(f"{path.name} {number}" for path, number in citations if not is_real(game, path, number))
        assert not unknown, ", ".join(unknown)
