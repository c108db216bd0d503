"""Read a list of players from a spreadsheet or from typed lines. Every row that gives no player gets a note."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from engine.errors import InputError
from engine.files.opening import too_large, unpack
from engine.files.tables import OPEN_QUOTE, SEPARATORS, Row, find_separator, split_rows, split_whole, table_text, tidy
from engine.files.workbooks import is_workbook, read_sheets
from engine.folding import GARBLED, fold
from engine.text import Text

Role = Literal["name", "first", "last", "nickname", "email", "club", "team", "status", "paid", ""]
NAMING: frozenset[Role] = frozenset({"name", "first", "last", "nickname"})
_PERSONAL = NAMING | {"email"}
_HEADER_WITHIN, _TITLES = 40, 5
"""How many rows may stand above a header, and above one that has a single known heading."""

_HEADINGS: dict[Role, str] = {
    "name": "name nom fullname nomcomplet nomprenom prenomnom firstlastname firstnamelastname lastnamefirstname "
    "realname displayname nomaffiche identite nameemail nomemail nomprenomemail nompseudo nomreel vrainom",
    "first": "firstname first prenom givenname forename namefirst",
    "last": "lastname last surname familyname nomfamille nomusage nomnaissance namelast",
    "nickname": "pseudo pseudonyme nickname username screenname surnom nomutilisateur gamertag billingname "
    "publicname nompublic",
    "email": "email mail courriel electronique courrierelectronique",
    "club": "club clubname nomclub association shop store boutique magasin",
    "team": "team teamname equipe nomequipe",
    "status": "etat etatinscription etatcommande cancelled canceled withdrawn dropped refunded waitlist waitlisted "
    "waitinglist annule annulee annulation desiste desistement rembourse listeattente",
    "paid": "paid haspaid feepaid paye payee apaye regle reglee",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_PLAYER = re.compile(r"(player|joueur|joueuse|participante?|attendee|entrant|inscrite?|member|membre)s?")
_MEMBERSHIP = re.compile(r"inscrite?|member|membre|participante?", re.IGNORECASE)
_FILLER = re.compile(r"de|du|des|d|la?|les?|votre|your|the|of|quel|est|what|is|[es]|et|and|ou|or|add?resse?|\d+")
# The word breaks of “firstName” and of Melee's “TeamPlayers1Name”.
_WORD_BREAK = re.compile(r"^TeamPlayers(?=\d)|(?<=[a-z\d])(?=[A-Z])")
_LETTER = r"\w!#$%&*+/=?^`{}~-"
_ADDRESS = re.compile(rf"(?<![^\s<(\[,;:\"|])'?([{_LETTER}][.'{_LETTER}]{{0,63}}@(?:[^\W_][\w-]*\.)+\w\w+)")
_NOT_A_NAME = re.compile(r"[\d\W]*([AP]M|T[\d:.]+Z?)?|\w-?\d\d+|yes|no|oui|non|true|false|vrai|faux|x", re.IGNORECASE)
MAX_BYTES, MAX_PLAYERS, MAX_NAME_LENGTH = 8 * 2**20, 20_000, 100
_MAX_ROWS, _MAX_CELLS, _MAX_COLUMNS = 25_000, 600_000, 500
_TITLE = re.compile(
    r"\b(tournois?|tournaments?|inscriptions?|inscrite?s|registrations?|liste|list of|roster|players|joueurs|export"
    r"|participants|sign-?ups?|championnat|championship|fnm|friday night|prerelease|open|league|ligue|draft"
    r"|(lun|mar|mercre|jeu|vendre|same)di|dimanche|(mon|tues|wednes|thurs|fri|satur|sun)day \d+)\b"
    r"|\d[./-]\d\d?[./-]\d|\s20\d\d\b|^\w+ ?:"
)
TOTAL = re.compile(
    r"(grand |sous-|sub-?)?(tota(ls?|ux)|somme|count)\s*($|[:=\d(€$£]|general|des? |players|joueurs|inscrits"
    r"|participants|entries|paid|paye|encaisse|a payer)|nombre (de|d')|number of |page \d|# |//"
    r"|\(?\d+ (joueurs|players|inscrits|participants|personnes|people|rows|lignes|entries)\b"
    r"|(exporte|generate|genere|printe|imprime)d? (on|le|by|par)\b|(notes?|source|remarques?) ?:"
)
_LEFT = r"annulee?s?|desistee?s?|withdrawn|withdrew|cancell?ed"
_WAITING = r"(en |sur )?(liste|file) d'attente|en attente|(on )?(the )?wait(ing)?([ -]?list(ed)?)?\b"
_BARE_STATUS = re.compile(rf"\W*({_WAITING}|{_LEFT}|desistements|annulations)[\W\d]*(\(.*\))?")
_ABSENT = re.compile(
    r"\b(?<!non )(?<!non-)(?<!not )(?<!partially )(?<!partiellement )(?:not going|ne (vient|participe) pas|^attente$|"
    rf"({_WAITING})(?! (de|du|for) (?!(a )?(place|spot|seat)))|liste d'attente|wait(ing)?[ -]?list|stand-?by|annul"
    r"|desist|rembours|retire|abandon|absent|forfait|refus|desinscri|unregist|cancel|refund|withdr[ae]w|drop(?![ -]?in)"
    r"|declin|reject|removed|disqualifi|not (attending|coming)|no[ -]?show|^wl$|remplacant|suppleant)"
)
_GONE = re.compile(rf"(remar|comment|note|observ).*: \W*({_LEFT})\W*")
_SEVERAL = re.compile(r"(nombre|nb|.*\b(quantit|qty|qte|(place|billet|ticket|seat)s\b).*): x?([2-9]|[1-9]\d)")
_TWO_NAMES = re.compile(r"\w\.? \S+ ?(,|;| [&+/]| et | and | vs\.? ) ?\w\S* \w")
_YES = {"yes", "y", "oui", "o", "x", "1", "true", "vrai", "✓", "✔", "✅"}
_TICK = re.compile(rf"^({'|'.join(_YES)})$|[1-9]", re.IGNORECASE)
_PAID = _YES | {"ok", "paid", "paye", "payee", "regle"}
_UNPAID = {"", "no", "n", "non", "0", "false", "faux", "unpaid", "not paid", "impaye", "non paye", "pas paye"}
_BULLET = re.compile(r"([-*–—>] |[•·▪◦✅✔☑✓]\ufe0f? ?)(\[[ xX]\] )?|#?\d{1,5}( ?[.)/:–-] ?| )(?!\d)")
_PHONE = re.compile(r"[ (-]*\+?\d([ .-]?\d){8,12}\)?")  # Names are public, and telephone numbers are not.

_AT_LINE = Text("Line {line}: {text}", "Ligne {line} : {text}")
_EMPTY = Text("The file is empty: it lists no player.", "Le fichier est vide : il ne contient aucun joueur.")
_NO_PLAYERS = Text("No player was found. {cause}", "Aucun joueur n’a été trouvé. {cause}")
_ONLY_HEADER = Text("There is no row under the header.", "Il n’y a aucune ligne sous l’en-tête.")
_NO_NAME_COLUMN = Text(
    "No column holds the players’ names. Head it “Name”, or “First name” and “Last name”.",
    "Aucune colonne ne contient le nom des joueurs. Intitulez-la « Nom », ou « Prénom » et « Nom ».",
)
_SIDEWAYS = Text(
    "This list seems to have one player a column or a block. Write one player a row, with the headings on top.",
    "Cette liste semble avoir un joueur par colonne ou par bloc. Écrivez un joueur par ligne, sous les en-têtes.",
)
_OTHER_HEADER = Text(
    "A second table starts here, with other columns. Import each table by itself.",
    "Un second tableau commence ici, avec d’autres colonnes. Importez chaque tableau séparément.",
)
_TOO_MANY = Text(
    "The list is too large: the limits are {players} players, {columns} columns and {cells} cells.",
    "La liste est trop grande : les limites sont de {players} joueurs, {columns} colonnes et {cells} cellules.",
).format(players=MAX_PLAYERS, columns=_MAX_COLUMNS, cells=_MAX_CELLS)
_ONE_SHEET = Text("Only the sheet “{title}” was read.", "Seule la feuille « {title} » a été lue.")
_NO_HEADER = Text(
    "No heading names the players’ column, so the names were taken from column {columns}.",
    "Aucun en-tête ne désigne la colonne des joueurs : les noms viennent de la colonne {columns}.",
)
_LEFT_OUT = Text("“{words}” was left out: {cause}.", "« {words} » est ignoré : {cause}.")
_A_TITLE = Text("it reads as a title, a total or a comment", "cela ressemble à un titre, un total ou un commentaire")
_NO_NAME = Text("it has no name", "il manque le nom")
_LONG_NAME = Text("a name has at most {limit} characters", "un nom compte {limit} caractères au plus")
_STATUS = Text("the status is “{status}”", "son statut est « {status} »")
_ONE_PLACE = Text("{name} gets one place, despite “{words}”.", "{name} reçoit une place, malgré « {words} ».")
_ONE_PLAYER = Text(
    "“{name}” is read as one player. If these are several, write one a line.",
    "« {name} » compte pour un seul joueur. S’ils sont plusieurs, écrivez-en un par ligne.",
)
_BAD_EMAIL = Text(
    "“{words}” is not an email address, so {name} has none.",
    "« {words} » n’est pas une adresse e-mail : {name} n’en aura pas.",
)
_BAD_PAID = Text(
    "“{words}” is neither yes nor no, so {name} is not marked as paid.",
    "« {words} » n’est ni oui ni non : aucun paiement n’est noté pour {name}.",
)
_DUPLICATE = Text(
    "{name} is a duplicate of line {first}, and counts once.",
    "{name} fait doublon avec la ligne {first} et ne compte qu’une fois.",
)
_NAMESAKE = Text(
    "{name} is also on line {first}. Both are kept, as namesakes.",
    "{name} figure aussi à la ligne {first}. Les deux sont gardés comme homonymes.",
)
_SHARED_EMAIL = Text(
    "{name} has the same email as line {first}. Both are kept.",
    "{name} a la même adresse e-mail que la ligne {first}. Les deux sont gardés.",
)
_WRONG_LETTERS = Text(
    "If the letters of “{name}” are wrong, save the file as “CSV UTF-8” or xlsx, and import it again.",
    "Si les lettres de « {name} » sont fausses, enregistrez le fichier en « CSV UTF-8 » ou en xlsx, et réimportez-le.",
)


class Column(NamedTuple):
    label: str
    """Its heading or, without a header, its first cell."""
    role: Role = ""
    seat: int = 0
    """Which player of a row it describes, as in “Email 2”. 0 is all of them."""


def people_in(cell: str) -> list[tuple[str, str]]:
    """Return the names and addresses in `Zoé`, `Zoé <z@x.fr>` or a mail's list of recipients."""
    *parts, rest = _ADDRESS.split(cell) if "@" in cell else [cell]
    if not parts:
        return [(cell, "")]
    *names, rest = (name.removesuffix("mailto:").strip(" <>()[],;:|/-–—\"'") for name in (*parts[::2], rest))
    people = [(name, address.lower()) for name, address in zip(names, parts[1::2], strict=True)]
    return [(names[0] or rest, people[0][1])] if len(people) == 1 else people + [(rest, "")] * bool(rest)


def read_heading(cell: str) -> Column:
    """Recognise an English or French heading, also as a form's question or as “Nom / Name”."""
    spaced = _WORD_BREAK.sub(" ", cell[:120]).lower().replace("mél", "mail")
    for part in (spaced, *re.sub(r"\(.*?\)", "", spaced).split("/")) if "@" not in cell else ():
        words = re.findall(r"[^\W\d_]+|[0-9]+", fold(part))
        named = [word for word in words if not _FILLER.fullmatch(word)]
        key = "".join(word for word in named if not _PLAYER.fullmatch(word)) or ("name" if named else "")
        key = "etat" if {"status", "statut"} & set(words) else key  # As in “Order status”, whatever it is of.
        seat = sum(int(word) for word in words if word.isdecimal())
        if (role := _ROLES.get(key) or _ROLES.get(key.removesuffix("s"))) and seat < 10:
            return Column(cell, role, seat)
    return Column(cell)


def find_header(rows: Sequence[Row]) -> tuple[int, int]:
    """Return how many headings the fullest row of them has, and its index. The count is 0 without a header."""
    best = (0, -1)
    for index, row in enumerate(rows[:_HEADER_WITHIN]):
        if best[0] > 1 and "@" in "".join(row.cells):
            break
        # A word that comes again in the row above or below, such as “Member”, is a value.
        near = [one.cells for one in rows[max(0, index - 1) : index + 2] if one.cells != row.cells and one.cells[1:]]
        cells = (cell for at, cell in enumerate(row.cells[:500]) if all(cell not in one[at : at + 1] for one in near))
        known = [column for column in map(read_heading, cells) if column.role]
        if len(known) == 1 and row.cells[0][2:] and known[0].label in filter(_MEMBERSHIP.fullmatch, row.cells[1:]):
            continue  # “Zoé Martin;Inscrite” is a player and her status.
        # “Player 1” alone is somebody's name, and the title “Players” gives way to a heading right under it.
        weight = len(known) if len(known) > 1 else sum(not column.seat and index < _TITLES for column in known)
        is_under_title = (weight, index) == (1, best[1] + best[0]) and sum(map(bool, rows[best[1]].cells)) == 1
        if (weight > best[0] or is_under_title) and any(column.role in _PERSONAL for column in known):
            best = (weight, index)
    return best


def is_sideways(rows: Sequence[Row], *, has_header: bool) -> bool:
    """Whether headings run down the first column, or names or addresses run across one row."""
    filled = [[cell for cell in row.cells if cell] for row in rows[:_HEADER_WITHIN]]
    labels = (read_heading(cells[0].partition(":")[0]) for cells in filled if cells[1:] or ":" in cells[0][:-1])
    roles = {label.role for label in labels if label.role not in ("", "status")}
    addresses = [count for cells in filled if (count := "".join(cells).count("@"))]
    if has_header or (len(roles) > 1 and roles & NAMING):
        return len(roles) > 1
    is_long_line = len(rows) == 1 and len(filled[0]) > 2 and not addresses
    names = [cell for cell in filled[0] if (is_long_line or " " in cell) and cell.istitle() and "@" not in cell]
    is_first_row = len(names) > 1 and (len(rows) == 1 or (bool(roles) and not addresses))
    return is_first_row or (len(rows) > 1 and len(addresses) == 1 and addresses[0] > 1)


def read_columns(header: Row | None, rows: Sequence[Row]) -> list[Column]:
    """Give each column a role by its heading. Names and addresses without one are found by their cells."""
    width = max(len(row.cells) for row in (header or rows[0], *rows))
    cells = [[row.cells[at] for row in rows[:200] if any(row.cells[at : at + 1])] for at in range(width)]
    headings = header.cells if header else tuple(column[0] if column else "" for column in cells)
    columns = [read_heading(cell) if header else Column(cell) for cell in (*headings, *[""] * (width - len(headings)))]
    if any(column.role in NAMING and headings.count(column.label) > 1 for column in columns):
        # Lists side by side repeat their headings.
        columns = [one._replace(seat=headings[: at + 1].count(one.label)) for at, one in enumerate(columns)]
    if {column.seat for column in columns if column.role in ("name", "last")} & {1, 2} == {2}:
        # Beside “Player 2”, “Name” or “Captain” is player 1.
        columns = [one._replace(role="name") if re.fullmatch("(?i)capi?taine?", one.label) else one for one in columns]
        columns = [one._replace(seat=one.seat or 1) if one.role in _PERSONAL else one for one in columns]
    names = [[people_in(cell)[0][0] for cell in column] for column in cells]
    worded = [at for at in range(width) if not _mostly(names[at], _NOT_A_NAME.fullmatch)]
    stated = [at for at in worded[1:] if not header and any(map(_BARE_STATUS.fullmatch, map(fold, cells[at])))]
    columns = [Column("", "status") if at in stated else one for at, one in enumerate(columns)]
    if any(columns[at].role in NAMING for at in worded):
        # A web shop's “Name” is its order's number, and “Member” may hold yes or no.
        other = [at for at in range(width) if columns[at].role in NAMING and cells[at] and at not in worded]
        columns = [Column(one.label) if at in other else one for at, one in enumerate(columns)]
    roles = {column.role for column in columns}
    found: dict[int, Role] = {}
    if len(parts := {"first", "last"} & roles) == 1:
        # “Nom” beside “Prénom” is the last name, and “Name” beside “Surname” the first, unless it holds whole names.
        part = next(at for at, one in enumerate(columns) if one.role in parts)
        halves = [at for at, one in enumerate(columns) if one.role == "name" and not _includes(rows[:200], at, part)]
        found = dict.fromkeys(halves, "last" if "first" in parts else "first")
    free = [at for at, column in enumerate(columns) if not column.role and cells[at]]
    if "email" not in roles:
        found |= {at: "email" for at in free if _mostly(cells[at], _ADDRESS.search)}
    if not roles & NAMING and (worded := [at for at in worded if at in free]):
        at = worded[0]
        is_pair = at + 1 in worded and at not in found and not _mostly(cells[at], lambda cell: " " in cell)
        found |= {at: "first", at + 1: "last"} if is_pair else {at: "name"}
    return [column._replace(role=found.get(at, column.role)) for at, column in enumerate(columns)]


def _includes(rows: Sequence[Row], whole: int, part: int) -> bool:
    """Whether, in most rows, one column has all the words of another and more."""
    words = [[set(fold("".join(row.cells[at : at + 1])).split()) for at in (whole, part)] for row in rows]
    return sum(1 if longer > shorter else -1 for longer, shorter in words if longer and shorter) > 0


def _mostly(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    return sum(bool(test(cell)) for cell in cells) * 2 >= len(cells)


class Listed(NamedTuple):
    """One player. What the file does not give is empty."""

    line: int
    name: str
    email: str = ""
    club: str = ""
    team: str = ""
    has_paid: bool = False


class Note(NamedTuple):
    """Something that was left out or is in doubt. Line 0 is the whole file."""

    line: int
    text: Text

    @property
    def message(self) -> Text:
        return _AT_LINE.format(line=self.line, text=self.text) if self.line else self.text


class Roster(NamedTuple):
    players: tuple[Listed, ...]
    notes: tuple[Note, ...]
    columns: tuple[Column, ...]


def read_roster(source: bytes | str | list[Row], roles: Sequence[Role] = ()) -> Roster:
    """Read CSV, xlsx, pasted text or rows, or raise `InputError`. `roles` is a person's choice for each column."""
    notes: list[Note] = []
    rows = source if isinstance(source, list) else read_rows(source, notes)
    weight, index = find_header(rows)
    if is_sideways(rows[index + 1 :] if weight > 1 else rows, has_header=weight > 1):
        raise InputError(_SIDEWAYS)
    header = rows[index] if weight else None
    titles = rows[:index] if header else [row for row, _ in takewhile(lambda pair: _is_title(*pair), pairwise(rows))]
    notes += [_left_out(row, _A_TITLE) for row in titles]
    rows = list(_player_rows(rows[len(titles) + bool(header) :], header, notes))
    if not rows:
        raise InputError(_NO_PLAYERS.format(cause=notes[-1].message if notes else _ONLY_HEADER))
    # “Players” alone is a title when the table under it is wider.
    columns = read_columns(header if header and len(header.cells) > 1 else None, rows)
    columns[: len(roles)] = [column._replace(role=role) for column, role in zip(columns, roles, strict=False)]
    named = [str(at) for at, column in enumerate(columns, 1) if column.role in NAMING]
    if not named and len(columns) > 1:
        raise InputError(_NO_NAME_COLUMN)
    if weight < 2 and not roles and sum(column.role != "email" for column in columns) > 1:
        notes.append(Note(0, _NO_HEADER.format(columns=" + ".join(named))))
    columns = columns if named else [column._replace(role="name") for column in columns]
    players = _distinct((player for row in rows for player in _players(row, columns, notes)), notes)
    if not players:
        raise InputError(_NO_PLAYERS.format(cause=notes[-1].message))
    if garbled := next((player for player in players if GARBLED.search(player.name)), None):
        notes.append(Note(garbled.line, _WRONG_LETTERS.format(name=garbled.name)))
    return Roster(tuple(players), tuple(sorted(notes, key=lambda note: note.line)), tuple(columns))


def read_rows(source: bytes | str, notes: list[Note]) -> list[Row]:
    if len(source) > MAX_BYTES:
        raise too_large(MAX_BYTES)
    data = source if isinstance(source, str) else unpack(source, MAX_BYTES)
    if isinstance(data, bytes) and is_workbook(data):
        sheets = read_sheets(data, _MAX_ROWS, MAX_BYTES) or {"": []}
        title = max(sheets, key=lambda title: min(2, find_header(sheets[title])[0]))
        notes += [Note(0, _ONE_SHEET.format(title=title))] * (len(sheets) > 1)
        rows = sheets[title]
    else:
        rows = _split(table_text(data))
    if not any(any(row.cells[1:]) for row in rows):
        # Excel leaves whole lines in column A when a CSV has another separator than its own.
        again = _split("\n".join(row.cells[0].replace("\n", " ") for row in rows if '"' not in row.cells[0][:1]))
        if len(again) == len(rows) and find_header(again)[0] > 1:
            rows = [Row(row.line, split.cells) for row, split in zip(rows, again, strict=True)]
    for row in rows:
        if len(row.cells) > _MAX_COLUMNS:
            raise InputError(_TOO_MANY)
        if "\n" in row.cells[0] and re.search(r"[@;\t]", row.cells[0]):
            raise InputError(OPEN_QUOTE.format(line=row.line))
    tidied = (Row(row.line, tuple(map(tidy, row.cells))) for row in rows)
    if rows := [row for row in tidied if any(map(str.isalnum, "".join(row.cells)))]:
        return rows
    raise InputError(_EMPTY)


def _split(text: str) -> list[Row]:
    """Cut text into cells at the separator that gives the fullest header, or else the most regular rows."""
    if sum(map(text.count, f"{SEPARATORS}\n")) > _MAX_CELLS or text.count("@") > 4 * _MAX_ROWS:
        raise InputError(_TOO_MANY)
    head = text[:20_000]
    weights = {mark: find_header(split_rows(head, mark))[0] for mark in SEPARATORS}
    separator = max((find_separator(head), *SEPARATORS), key=lambda mark: max(1, weights[mark]))
    lines = [line.strip(" ,;") for line in head.split("\n") if line.strip()]
    if weights[separator] < 2 and "<" in head and all(line.endswith(">") for line in lines if "@" in line):
        return [Row(number, (line,)) for number, line in enumerate(text.split("\n"), 1) if line]
    cut = [line for line in lines if "," in line]
    # In “Martin, Zoé” the comma is the name's: a spreadsheet puts no space after it, and fills every row alike.
    is_in_names = len(cut) * 2 <= len(lines) or all(line.count(",") == line.count(", ") == 1 for line in cut)
    if separator == "," and weights[","] < 2 and len(lines) > 1 and is_in_names and "@" not in "".join(cut):
        separator = "\t"
    return split_whole(text, separator, max_rows=_MAX_ROWS)


def _is_title(row: Row, below: Row) -> bool:
    """Without a header, a title shows by its words, or by standing alone and apart above wider rows."""
    first, *others = filter(None, row.cells)
    is_apart = not others and below.line > row.line + 1 and sum(map(bool, below.cells)) > 1
    return "@" not in "".join(row.cells) and (is_apart or bool(_TITLE.search(fold(first))))


def _left_out(row: Row, cause: Text) -> Note:
    words = " · ".join(filter(None, row.cells))
    return Note(row.line, _LEFT_OUT.format(words=words if len(words) <= 60 else f"{words[:60]}…", cause=cause))


def _player_rows(rows: list[Row], header: Row | None, notes: list[Note]) -> Iterator[Row]:
    """Drop a list's bullets or numbers, a repeated header, totals, and who stands under a heading like “Cancelled:”."""
    headings = [cell.lower() for cell in header.cells if cell] if header else []
    has_bullets = sum(bool(_BULLET.match(row.cells[0])) for row in rows) * 2 > max(2, len(rows))
    stated = [at for at, cell in enumerate(header.cells if header else ()) if read_heading(cell).role == "status"]
    section = ""
    for row in rows:
        first, *others = cells = [cell for cell in row.cells if cell]
        if (lowered := [cell.lower() for cell in cells]) == headings:
            continue
        if len(set(headings).intersection(lowered)) > 1:
            raise InputError(Note(row.line, _OTHER_HEADER).message)
        is_alone = not others and row.cells.index(first) not in stated
        if is_alone and (first.endswith(":") or _BARE_STATUS.fullmatch(fold(first))):
            section = first if _ABSENT.search(fold(first)) else ""
            notes += [] if section else [_left_out(row, _A_TITLE)]
        elif section:
            notes.append(_left_out(row, _STATUS.format(status=section)))
        elif TOTAL.match(fold(first)) and "@" not in "".join(cells):
            notes.append(_left_out(row, _A_TITLE))
        elif has_bullets and (mark := _BULLET.match(row.cells[0])):
            yield Row(row.line, (row.cells[0][mark.end() :].strip(), *row.cells[1:]))
        else:
            yield row


def _players(row: Row, columns: Sequence[Column], notes: list[Note]) -> Iterator[Listed]:
    if not (people := list(_people(row, columns))):
        notes.append(_left_out(row, _NO_NAME))
    for name, email, own in people:
        cells = {column.role: cell for column, cell in reversed(own)}
        # A tick, a date or a rank under “Cancelled” or “Waiting list” means its heading.
        stated = [(one.label, cell) for one, cell in own if one.role == "status"]
        statuses = [cell for _, cell in stated] + [label for label, cell in stated if _TICK.search(cell)]
        hints = [(one.label[:60], cell) for one, cell in own if not one.role and _ABSENT.search(fold(cell))]
        statuses += [cell for label, cell in hints if _GONE.fullmatch(fold(f"{label}: {cell[:60]}"))]
        statuses += re.split(r"\(| [-–—:] ", name)[1:] + name.split(":")[:-1]
        if len(name) > MAX_NAME_LENGTH:
            notes.append(_left_out(row, _LONG_NAME.format(limit=MAX_NAME_LENGTH)))
        elif status := next((one for one in statuses if _ABSENT.search(fold(one))), ""):
            notes.append(_left_out(Row(row.line, (name,)), _STATUS.format(status=status[:60].rstrip(")"))))
        else:
            name, paid = _PHONE.sub("", name).strip() or name, fold(cells.get("paid", ""))
            counts = [f"{one.label[:60]}: {cell[:9]}" for one, cell in own if not one.role and cell[0] in "x123456789"]
            doubts = [(_ONE_PLACE, words) for words in counts if _SEVERAL.match(fold(words))]
            doubts += [(_ONE_PLACE, cell) for _, cell in hints]
            doubts += [(_ONE_PLAYER, "")] if _TWO_NAMES.search(name) else []
            doubts += [(_BAD_EMAIL, cells["email"])] if "email" in cells and not email else []
            doubts += [(_BAD_PAID, cells["paid"])] if paid not in _PAID | _UNPAID else []
            notes += [Note(row.line, doubt.format(name=name, words=words[:70])) for doubt, words in doubts]
            yield Listed(row.line, name, email, cells.get("club", ""), cells.get("team", ""), paid in _PAID)


def _people(row: Row, columns: Sequence[Column]) -> Iterator[tuple[str, str, list[tuple[Column, str]]]]:
    """Yield the name, the address and the filled cells of each person on a row."""
    seats = sorted({column.seat for column in columns if column.role in NAMING} - {0})
    for seat in seats if len(seats) > 1 else [0]:
        own = [(column, cell) for column, cell in zip(columns, row.cells, strict=False) if cell]
        own = [(one, cell) for one, cell in own if seat in (0, one.seat) or not (one.seat or one.role in _PERSONAL)]
        cells = {column.role: cell for column, cell in reversed(own)}
        first, last, email = cells.get("first", ""), cells.get("last", ""), cells.get("email", "")
        whole = f"{first} {last}" if first and last else cells.get("name") or first or last or cells.get("nickname")
        people = people_in(whole or (email if "@" in email else ""))
        yield from ((name, address or people_in(email)[0][1], own) for name, address in people if name)


def _distinct(players: Iterable[Listed], notes: list[Note]) -> list[Listed]:
    """The same name and address is one person. The same name alone may be two, so both stay."""
    kept: dict[object, Listed] = {}
    first_lines: dict[str, int] = {}
    for player in players:
        name = fold(player.name)
        if twin := kept.get((name, player.email)):
            notes.append(Note(player.line, _DUPLICATE.format(name=player.name, first=twin.line)))
            continue
        if first := first_lines.get(name) or first_lines.get(player.email):
            wording = _NAMESAKE if name in first_lines else _SHARED_EMAIL
            notes.append(Note(player.line, wording.format(name=player.name, first=first)))
        kept[(name, player.email) if player.email else len(kept)] = player
        first_lines |= {key: player.line for key in (name, player.email) if key and key not in first_lines}
        if len(kept) > MAX_PLAYERS:
            raise InputError(_TOO_MANY)
    return list(kept.values())
