"""What the readers give, and the checks that standings pass whatever their source."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from hashlib import sha256

from engine.errors import InputError
from engine.folding import GARBLED, fold
from engine.roster import MAX_NAME_LENGTH, MAX_PLAYERS, Note
from engine.standings.scoring import plain_number
from engine.text import Text

_NOBODY = Text("These standings list no player.", "Ce classement ne contient aucun joueur.")
TOO_MANY = Text("Standings hold at most {limit} players.", "Un classement compte au plus {limit} joueurs.").format(
    limit=MAX_PLAYERS
)
_LONG_NAME = Text("A name has at most {limit} characters.", "Un nom compte {limit} caractères au plus.")
_NAMESAKE = Text(
    "{name} is ranked twice. Both are kept, as namesakes.",
    "{name} figure deux fois. Les deux sont gardés comme homonymes.",
)
_REPEATED = Text(
    "Most players are listed several times. Give the final standings of one event.",
    "La plupart des joueurs figurent plusieurs fois. Donnez le classement final d’un seul tournoi.",
)
_GAPS = Text(
    "The ranks go up to {rank} for {count} players, so part of the standings may be missing.",
    "Les rangs vont jusqu’à {rank} pour {count} joueurs : une partie du classement manque peut-être.",
)
_WRONG_LETTERS = Text(
    "If the letters of “{name}” are wrong, save the file as “CSV UTF-8” or xlsx, and import it again.",
    "Si les lettres de « {name} » sont fausses, enregistrez le fichier en « CSV UTF-8 » ou en xlsx, et réimportez-le.",
)


class Source(StrEnum):
    EVENTLINK = "eventlink"
    MELEE = "melee"
    CHALLONGE = "challonge"
    TOPDECK = "topdeck"
    SHEET = "sheet"


@dataclass(frozen=True, slots=True)
class Placed:
    rank: int
    """Shared by those who tied."""
    player: str
    points: Decimal | None
    """None from a bracket, which has only places."""
    record: tuple[int, int, int] | None = None
    """Matches won, lost and drawn."""
    line: int = 0

    @property
    def plain_points(self) -> float | None:
        return None if self.points is None else plain_number(self.points)


@dataclass(frozen=True, slots=True)
class ImportedStandings:
    rows: Sequence[Placed]
    """In rank order."""
    source: Source
    notes: Sequence[Note] = ()
    title: str = ""
    """The event's name, if the file gives it."""

    @property
    def digest(self) -> str:
        """The same for the same standings, whatever the file's layout, order or encoding."""
        lines = sorted(f"{row.rank}\t{fold(row.player)}\t{row.points or 0:.2f}" for row in self.rows)
        return sha256("\n".join(lines).encode(errors="replace")).hexdigest()


def refusal(line: int, cause: Text) -> InputError:
    return InputError(Note(line, cause).message)


def checked(rows: Sequence[Placed], source: Source, notes: Sequence[Note], title: str = "") -> ImportedStandings:
    """Put the rows in rank order, refuse what cannot be one event's standings, and note what looks odd."""
    if not rows:
        raise InputError(_NOBODY)
    if len(rows) > MAX_PLAYERS:
        raise InputError(TOO_MANY)
    found, seen = list(notes), set()
    for row in rows:
        if len(row.player) > MAX_NAME_LENGTH:
            raise refusal(row.line, _LONG_NAME.format(limit=MAX_NAME_LENGTH))
        if fold(row.player) in seen:
            found.append(Note(row.line, _NAMESAKE.format(name=row.player)))
        seen.add(fold(row.player))
    if len(rows) > 2 and 2 * len(seen) <= len(rows):
        raise InputError(_REPEATED)
    if garbled := next((row for row in rows if GARBLED.search(row.player)), None):
        found.append(Note(garbled.line, _WRONG_LETTERS.format(name=garbled.player)))
    ordered = sorted(rows, key=lambda row: row.rank)
    if ordered[-1].rank > len(rows):
        found.append(Note(0, _GAPS.format(rank=ordered[-1].rank, count=len(rows))))
    return ImportedStandings(ordered, source, found, title)
