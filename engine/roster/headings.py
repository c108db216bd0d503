"""Finding the header, and what each of its columns holds."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from engine.files.tables import Row
from engine.folding import fold
from engine.roster.cells import emails_in, tidy

_ROWS_SEARCHED = 40
_COLUMNS_SEARCHED = 1000
_LONGEST_HEADING = 120


class Role(Enum):
    FULL_NAME = auto()
    NAME = auto()
    """The whole name, unless another column holds a part of it."""
    FIRST = auto()
    LAST = auto()
    PLAYER = auto()
    NICKNAME = auto()
    EMAIL = auto()
    SOME_EMAIL = auto()
    """Such as “Buyer email”: it counts when the player's own is missing."""
    CLUB = auto()
    TEAM = auto()
    OTHER = auto()


NAMING = frozenset({Role.FULL_NAME, Role.NAME, Role.FIRST, Role.LAST, Role.PLAYER, Role.NICKNAME})

_SPELLINGS = {
    Role.FULL_NAME: "fullname, nomcomplet, nomprenom, prenomnom, firstlastname, firstnamelastname, lastnamefirstname, "
    "lastfirst, firstlast, namesurname, realname, identite, nombrecompleto, nameemail, nomemail, nomfamilleprenom",
    Role.NAME: "name, nom, nombre, nome, naam, playername, nomjoueur, participantname, nompseudo, namenickname",
    Role.FIRST: "firstname, first, prenom, givenname, forename, vorname, voornaam, fname, prenomfirstname, namefirst",
    Role.LAST: "lastname, last, surname, familyname, nomfamille, nachname, apellido, cognome, achternaam, lname, "
    "nomusage, nomnaissance, patronyme, nomlastname, namelast",
    Role.PLAYER: "displayname, nomaffiche",
    Role.NICKNAME: "pseudo, pseudonyme, nickname, nick, username, screenname, handle, alias, surnom, "
    "nomutilisateur, gamertag, user, utilisateur, billingname, customername, nomclient",
    Role.EMAIL: "email, mail, courriel, mel, electronique, courrierelectronique, messagerie, correo, emailadresse",
    Role.CLUB: "club, clubname, nomclub, association, shop, store, boutique, magasin, guild, guilde",
    Role.TEAM: "team, teamname, equipe, nomequipe",
    Role.OTHER: "id, no, n, num, numero, number, rank, rang, date, timestamp, horodateur, phone, telephone, tel, deck, "
    "decklist, status, statut, notes, note, comment, commentaire, remarque, remark, city, ville, country, pays, age, "
    "points, paid, paye, payment, paiement, format, level, niveau, table, licence, license, dci, discord",
}
_ROLE_OF = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings.split(", ")}
_PLAYERS = frozenset(
    "player joueur joueuse participant participante attendee entrant inscrit inscrite competitor member membre "  # noqa: SIM905
    "adherent spieler teilnehmer jugador giocatore personne person".split()
)
_FILLERS = frozenset(
    "de du des d l la le les votre vos ton ta your the of quel quelle est sont what is s et and ou or "  # noqa: SIM905
    "adresse address obligatoire required optional facultatif please enter contact in game".split()
)
ALSO_NAMES = frozenset({"nick", "mel", "last", "first", "alias", "nome"})
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_INCLUSIVE = re.compile(r"[·.](?:e|euse|se)(?:[·.]?s)?\b")
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z])")
_WORDS = re.compile(r"[^\W\d_]+|\d+")


@dataclass(frozen=True)
class Header:
    at: int
    """Its place among the rows."""
    seats: dict[int, dict[Role, list[int]]]
    """Columns by role, for each player of a row: 0 alone, or 1, 2… under “Player 1”, “Player 2”…"""

    @property
    def weight(self) -> int:
        return sum(len(roles) for roles in self.seats.values())

    @property
    def names_players(self) -> bool:
        return any(NAMING.intersection(roles) for roles in self.seats.values())


def find_header(rows: Sequence[Row]) -> Header | None:
    """The fullest row of headings above the first address. A title such as “Players” gives way to one under it."""
    best = None
    for at, row in enumerate(rows[:_ROWS_SEARCHED]):
        if any(emails_in(cell) for cell in row.cells):
            if best and best.weight > 1:
                break
            continue
        header = _header_at(at, row)
        if header and (
            best is None or header.weight > best.weight or (header.weight, at) == (1, best.at + best.weight)
        ):
            best = header
    return best


def role_of(cell: str) -> tuple[Role | None, int]:
    """A heading's role, and the number that it bears."""
    if len(cell) > _LONGEST_HEADING:
        return None, 0
    heading = _INCLUSIVE.sub("", _ASIDE.sub(" ", tidy(cell)))
    # “Nom / Name” says the same thing twice.
    for part in (tidy(cell), heading, *heading.split("/")):
        words = _WORDS.findall(fold(_CAMEL.sub(" ", part)))
        numbers = [int(word) for word in words if word.isdecimal()]
        role = _role([word for word in words if not word.isdecimal() and word not in _FILLERS])
        if role and len(numbers) <= 1 and sum(numbers) < 10:
            return role, sum(numbers)
    return None, 0


def _role(words: list[str]) -> Role | None:
    own = [word for word in words if word.removesuffix("s") not in _PLAYERS]
    if words and not own:
        return Role.PLAYER
    singular = [word.removesuffix("s") for word in own]
    if role := _ROLE_OF.get("".join(own)) or _ROLE_OF.get("".join(singular)):
        return role
    return Role.SOME_EMAIL if len(own) <= 4 and {"email", "mail", "courriel"}.intersection(singular) else None


def _lists_side_by_side(row: Row) -> dict[int, int]:
    """When the same headings come again, as on a sheet made for printing: by column, its list's number."""
    columns = [at for at, cell in enumerate(row.cells) if cell]
    headings = [row.cells[at] for at in columns]
    count = headings.count(headings[0]) if headings else 0
    width = len(headings) // count if count > 1 else 0
    if not width or headings != headings[:width] * count:
        return {}
    return {column: index // width + 1 for index, column in enumerate(columns)}


def _header_at(at: int, row: Row) -> Header | None:
    seats: defaultdict[int, dict[Role, list[int]]] = defaultdict(dict)
    lists = _lists_side_by_side(row)
    for column, cell in enumerate(row.cells[:_COLUMNS_SEARCHED]):
        role, number = role_of(cell)
        if role:
            seats[lists.get(column, number)].setdefault(role, []).append(column)
    numbered = [number for number, roles in seats.items() if number and NAMING.intersection(roles)]
    if len(numbered) < 2:
        # “Player 1” alone is somebody's name; “Email 2” is a second address.
        merged = seats.pop(0, {})
        if not merged:
            return None
        for roles in seats.values():
            for role in roles.keys() - NAMING:
                merged.setdefault(role, []).extend(roles[role])
        seats = defaultdict(dict, {0: merged})
    header = Header(at, dict(seats))
    found = {role for roles in seats.values() for role in roles}
    headings = {fold(cell) for cell in row.cells[:_COLUMNS_SEARCHED] if role_of(cell)[0]}
    if len(headings) == 1 and headings <= ALSO_NAMES:
        return None
    return header if header.names_players or found & {Role.EMAIL, Role.SOME_EMAIL} else None
