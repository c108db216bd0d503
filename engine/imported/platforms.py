"""Standings from JSON: Challonge's participants, TopDeck's tournament, or any list of ranks, names and points."""

import json
from collections import Counter
from decimal import Decimal
from typing import Any

from engine.errors import InputError
from engine.files.tables import Row, tidy
from engine.imported.cells import parse_rank, role_of
from engine.imported.sheets import MAX_COLUMNS, read_sheet
from engine.imported.standings import ImportedStandings, Placed, Source, checked
from engine.roster import MAX_PLAYERS, Note
from engine.text import Text

_WRAPPERS = ("tournament", "participant", "match", "attributes")
_LISTS = ("standings", "participants", "results", "data", "content")
_WIN, _POD_WIN = 3, 5

_NO_STANDINGS = Text(
    "This JSON file holds no standings. Give Challonge’s participants, TopDeck’s tournament, or a list with rank, "
    "name and points.",
    "Ce fichier JSON ne contient pas de classement. Donnez les participants de Challonge, le tournoi de TopDeck, ou "
    "une liste avec rang, nom et points.",
)
_ONLY_MATCHES = Text(
    "These are Challonge’s matches, which name nobody. Give the file of its participants.",
    "Ce sont les matchs de Challonge, qui ne nomment personne. Donnez le fichier de ses participants.",
)
_SEVERAL = Text(
    "This file holds {count} events. Import one at a time.",
    "Ce fichier contient {count} tournois. Importez-les un par un.",
)
_UNFINISHED = Text(
    "Nobody has a final rank yet. End the tournament on Challonge, and export it again.",
    "Personne n’a encore de rang final. Terminez le tournoi sur Challonge, puis exportez-le à nouveau.",
)
_BAD_VALUE = Text(
    "Player {number}: “{key}” is missing or unusable.", "Joueur {number} : « {key} » est absent ou inutilisable."
)
_NO_POINTS = Text(
    "Challonge’s participants have places but no points.",
    "Les participants de Challonge ont un rang, mais pas de points.",
)
_COUNTED = Text(
    "The file gives no points, so a win counts {win} and a draw 1.",
    "Le fichier ne donne pas de points : une victoire compte {win} et un nul 1.",
)
_LAST = Text("{name} has no final rank, and comes last.", "{name} n’a pas de rang final, et figure en dernier.")
_ABSENT = Text("{name} did not play, and is left out.", "{name} n’a pas joué, et est ignoré.")


def read_document(document: Any) -> ImportedStandings:
    if isinstance(document, list) and document and all(_list_in(_unwrapped(each)) is not None for each in document):
        if len(document) > 1:
            raise InputError(_SEVERAL.format(count=len(document)))
        document = document[0]
    event = _unwrapped(document)
    listed = document if isinstance(document, list) else _list_in(event)
    players = [_unwrapped(each) for each in (listed or [])[: MAX_PLAYERS + 1]]
    if not players or not all(players):
        raise InputError(_NO_STANDINGS)
    title = tidy(_spelt(event.get("tournamentName") or event.get("name")))
    notes: list[Note] = []
    if "player1_id" in players[0]:
        raise InputError(_ONLY_MATCHES)
    if any("final_rank" in each and "points" not in each for each in players):
        return checked(_challonge(players, event, notes), Source.CHALLONGE, notes, title)
    if "TID" in event or "tournamentName" in event or "winRate" in players[0] or "opponentWinRate" in players[0]:
        return checked(_topdeck(players, event, notes), Source.TOPDECK, notes, title)
    return checked(_as_sheet(players, notes), Source.SHEET, notes, title)


def _unwrapped(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        return {}
    return next(
        (value[key] for key in _WRAPPERS if isinstance(value.get(key), dict) and _list_in(value) is None), value
    )


def _list_in(event: dict[str, Any]) -> list[Any] | None:
    lists = {key.lower(): value for key, value in event.items() if isinstance(value, list)}
    return next((lists[key] for key in _LISTS if key in lists), None)


def _objects(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return list(map(_unwrapped, parent[key])) if isinstance(parent.get(key), list) else []


def _spelt(value: Any) -> str:
    return (
        ""
        if value is None or isinstance(value, dict | list)
        else value
        if isinstance(value, str)
        else json.dumps(value)
    )


def _as_sheet(players: list[dict[str, Any]], notes: list[Note]) -> list[Placed]:
    """Each key is a heading, and a line number is a player's number in the list."""
    keys = tuple(key for key in dict.fromkeys(key for each in players for key in each) if role_of(key)[0])[:MAX_COLUMNS]
    if not keys:
        raise InputError(_NO_STANDINGS)
    rows = [Row(at, tuple(_cell(each.get(key)) for key in keys)) for at, each in enumerate(players, 1)]
    return read_sheet(Row(0, keys), rows, notes)


def _cell(value: Any) -> str:
    """A JSON number's point is never a thousands' separator."""
    return f"{value:.2f}" if isinstance(value, float) else _spelt(value)


def _name(player: dict[str, Any], number: int) -> str:
    names = (tidy(_spelt(player.get(key))) for key in ("name", "display_name", "username", "challonge_username"))
    if not (name := next(filter(None, names), "")):
        raise InputError(_BAD_VALUE.format(number=number, key="name"))
    return name


def _challonge(players: list[dict[str, Any]], event: dict[str, Any], notes: list[Note]) -> list[Placed]:
    """Those who went out in a group stage have no final rank. Points need the matches, which a tournament may hold."""
    last = 1 + sum(each.get("final_rank") is not None for each in players)
    if last == 1:
        raise InputError(_UNFINISHED)
    matches = [match for match in _objects(event, "matches") if match.get("state") == "complete"]
    notes.append(Note(0, _COUNTED.format(win=_WIN) if matches else _NO_POINTS))
    outcomes = Counter(
        (_spelt(match.get(seat)), match.get("winner_id") and match["winner_id"] == match.get(seat))
        for match in matches
        for seat in ("player1_id", "player2_id")
        if not isinstance(match.get("winner_id"), dict | list)
    )
    placed = []
    for number, player in enumerate(players, 1):
        name, given = _name(player, number), player.get("final_rank")
        if given is None and (player.get("on_waiting_list") or player.get("active") is False):
            notes.append(Note(0, _ABSENT.format(name=name)))
            continue
        if given is None:
            notes.append(Note(0, _LAST.format(name=name)))
        if (rank := last if given is None else parse_rank(_spelt(given))) is None:
            raise InputError(_BAD_VALUE.format(number=number, key="final_rank"))
        in_groups = player.get("group_player_ids")
        ids = {_spelt(each) for each in (player.get("id"), *(in_groups if isinstance(in_groups, list) else ()))}
        wins, losses, draws = (sum(outcomes[each, won] for each in ids) for won in (True, False, None))
        points = Decimal(_WIN * wins + draws) if matches else None
        placed.append(Placed(rank, name, points, (wins, losses, draws) if matches else None))
    return placed


def _topdeck(players: list[dict[str, Any]], event: dict[str, Any], notes: list[Note]) -> list[Placed]:
    """Its standings are in order, often with neither rank nor points."""
    tables = [table for round_ in _objects(event, "rounds") for table in _objects(round_, "tables")]
    in_pods = any(len(_objects(table, "players")) > 2 for table in tables) or event.get("format") == "EDH"
    win = _POD_WIN if in_pods else _WIN
    if has_no_points := all(each.get("points") is None for each in players):
        notes.append(Note(0, _COUNTED.format(win=win)))
    has_ranks = any(role_of(key)[0] == "rank" for key in players[0])
    rows = []
    for number, player in enumerate(players, 1):
        row = player | {"name": _name(player, number)} | ({} if has_ranks else {"rank": number})
        if has_no_points:
            # A playoff earns no points.
            won = _count(player, "winsSwiss" if "winsSwiss" in player else "wins", number)
            won += _count({"byes": 0} | player, "byes", number)
            row["points"] = win * won + _count(player, "draws", number)
        rows.append(row)
    return _as_sheet(rows, notes)


def _count(player: dict[str, Any], key: str, number: int) -> int:
    spelt = _spelt(player.get(key)).removesuffix(".0")
    if not (spelt.isdecimal() and len(spelt) < 3):
        raise InputError(_BAD_VALUE.format(number=number, key=key))
    return int(spelt)
