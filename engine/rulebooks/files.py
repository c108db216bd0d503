"""From the bytes of a file to a rulebook."""

import re

from engine.errors import InputError
from engine.files.decoding import decode
from engine.folding import fold
from engine.games import Game, all_games
from engine.rulebooks.pdf import text_of_pdf
from engine.rulebooks.rulebook import Rulebook
from engine.text import Text

LARGEST_FILE = 50 * 1024 * 1024
LARGEST_TEXT = 5 * 1024 * 1024
LONGEST_LINE = 20_000
MOST_RULES = 20_000

_TOO_LARGE = Text(
    "A rulebook may not exceed 5 MB of text, or 50 MB as a PDF.",
    "Un livret de règles ne peut pas dépasser 5 Mo de texte, ou 50 Mo en PDF.",
)
_TOO_MANY = Text("A rulebook may not exceed 20,000 rules.", "Un livret ne peut pas dépasser 20 000 règles.")
_LONG_LINE = Text(
    "Line {line} is longer than 20,000 characters: each rule must start its own line.",
    "La ligne {line} dépasse 20 000 caractères : chaque règle doit commencer sa propre ligne.",
)
_NOT_PLAIN = Text(
    "This is a word processor file. Save it as a PDF or as plain text first.",
    "Ce fichier est un document de traitement de texte. Enregistrez-le d’abord en PDF ou en texte brut.",
)
_OTHER_GAME = Text(
    "This is a rulebook of {found}, not of {game}.",
    "Ce livret de règles est celui de {found}, pas celui de {game}.",
)


def read_rulebook(game: Game, data: bytes) -> Rulebook:
    source = text_of_pdf(data) if data.startswith(b"%PDF") and len(data) <= LARGEST_FILE else data
    if len(source) > LARGEST_TEXT:
        raise InputError(_TOO_LARGE)
    if data.startswith((b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0")):
        raise InputError(_NOT_PLAIN)
    text = decode(source)
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(_LONG_LINE.format(line=number))
    _check_title(game, text)
    rulebook = game.rulebook.read(text)
    if len(rulebook.rules) + len(rulebook.glossary) > MOST_RULES:
        raise InputError(_TOO_MANY)
    return rulebook


def _check_title(game: Game, text: str) -> None:
    """Refuse the rulebook of another game.

    Three games number their rules alike, so one's book would read without fault as another's.
    """
    title = fold(text.lstrip().partition("\n")[0])
    titled = (other for other in all_games().values() if other.rulebook.title_word)
    named = [other for other in titled if re.search(rf"\b{other.rulebook.title_word}\b", title)]
    if named and game not in named:
        raise InputError(_OTHER_GAME.format(found=named[0].name, game=game.name))
