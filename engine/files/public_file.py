"""Read an event's public JSON file, the input of `ronde standings` and `ronde pair`."""

import json
import re
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from engine.errors import InputError
from engine.files.decoding import decode
from engine.folding import as_key
from engine.games import Format, event_game
from engine.policy import TournamentPolicy
from engine.results import Outcome, Played, outcomes_of
from engine.standings import Scoring
from engine.standings.scoring import MAX_POD_SIZE
from engine.text import Text

_EMPTY = Text("The file is empty.", "Le fichier est vide.")
_NOT_JSON = Text(
    "The file is not valid JSON: line {line}, column {column}.",
    "Le fichier n’est pas du JSON valide : ligne {line}, colonne {column}.",
)
_TOO_DEEP = Text("The JSON is nested too deeply.", "Le JSON est trop profondément imbriqué.")
_NUMBER_TOO_LONG = Text("A number has too many digits.", "Un nombre a trop de chiffres.")
_NOT_AN_EVENT = Text(
    "An event file is a JSON object with “players” and “rounds”.",
    "Un fichier de tournoi est un objet JSON contenant « players » et « rounds ».",
)
_REPEATED_KEY = Text("The key {key} appears twice in one object.", "La clé {key} figure deux fois dans un même objet.")
_MISSPELT_KEY = Text("The key {key} must be written “{meant}”.", "La clé {key} doit s’écrire « {meant} ».")
_HOW_TO_WRITE_A_BYE = Text(
    "For a bye, name the player in “a” and set “b” to null.",
    "Pour un bye, nommez le joueur dans « a » et donnez à « b » la valeur null.",
)
_MISSING = Text("“{key}” is missing.", "Il manque « {key} ».")
_NOT_A_LIST = Text("“{key}” must be a list, not {value}.", "« {key} » doit être une liste, et non {value}.")
_TOO_MANY = Text(
    "“{key}” has {count} items; the limit is {limit}.", "« {key} » compte {count} éléments ; la limite est de {limit}."
)
_NOT_WHOLE = Text(
    "“{key}” must be a whole number from {low} to {high}, not {value}.",
    "« {key} » doit être un entier entre {low} et {high}, et non {value}.",
)
_IN_KEY = Text("In “{key}”: {cause}", "Dans « {key} » : {cause}")
_IN_MATCH = Text("Round {round}, match {match}: {cause}", "Ronde {round}, match {match} : {cause}")
_NO_PLAYERS = Text("“players” is empty.", "« players » est vide.")
_NOT_A_NAME = Text(
    "A name must be text that is not empty, not {value}.", "Un nom doit être un texte non vide, et non {value}."
)
_REPEATED_PLAYER = Text("{name} is listed twice in “players”.", "{name} figure deux fois dans « players ».")
_UNKNOWN_PLAYER = Text(
    "Unknown player {name}: the name is not in “players”.", "Joueur inconnu : {name} ne figure pas dans « players »."
)
_UNKNOWN_PRESET = Text(
    "There is no preset {value} for this event. Its presets are: {known}.",
    "Le barème {value} n’existe pas pour ce tournoi. Ses barèmes sont : {known}.",
)
_NOT_A_ROUND = Text(
    "Round {round} must be a list of matches, not {value}.",
    "La ronde {round} doit être une liste de matchs, et non {value}.",
)
_NOT_A_MATCH = Text("A match must be an object, not {value}.", "Un match doit être un objet, et non {value}.")
_SELF_MATCH = Text("{name} is paired against themselves.", "{name} occupe deux places dans le même match.")
_SEATED_TWICE = Text("{name} plays twice in this round.", "{name} joue deux fois dans cette ronde.")
_NO_POD_SIZE = Text(
    "This is a pod, but the event has no “pod_size” above 2.",
    "Ce match est une table multijoueur, mais le tournoi n’a pas de « pod_size » supérieur à 2.",
)
_WRONG_POD = Text(
    "This pod has {count} players, but “pod_size” is {size}.",
    "Cette table compte {count} joueurs, alors que « pod_size » vaut {size}.",
)
_OUTSIDE_WINNER = Text("The winner, {name}, is not in this pod.", "Le vainqueur, {name}, n’est pas à cette table.")
_NOT_POINTS_BY_NAME = Text(
    "Give an object with each player’s name and points.", "Donnez un objet avec le nom et les points de chaque joueur."
)
_BAD_OUTCOMES = Text(
    "“outcomes” must give each player one of: {known}.",
    "« outcomes » doit donner à chaque joueur l’une de ces valeurs : {known}.",
)


MAX_BYTES = 32 * 1024 * 1024
MAX_PLAYERS = 20_000
MAX_ROUNDS = 200
MAX_GAMES = 20
MAX_ADJUSTED = 100_000

_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_OPTIONAL_KEYS = {
    "dropped": ("dropped", "drop"),
    "disqualified": ("disqualified",),
    "pod_size": ("podsize",),
    "adjustments": ("adjustment",),
}
_OPTIONAL_MATCH_KEYS = {"draws": ("draw", "tie")}


@dataclass(frozen=True, slots=True)
class EventFile:
    players: tuple[str, ...]
    played: tuple[Played, ...]
    rounds: int
    dropped: frozenset[str]
    scoring: Scoring
    disqualified: frozenset[str] = frozenset()
    adjustments: Mapping[str, int] = field(default_factory=dict)

    @property
    def active(self) -> list[str]:
        return [player for player in self.players if player not in self.dropped]


def read_event(data: bytes, *, preset: str | None = None) -> EventFile:
    """`preset` names a scoring of the file's game, and overrides the file's own choice."""
    event = _parse(data)
    _refuse_misspelt_keys(event, _OPTIONAL_KEYS)
    players = _names(_list(event, "players", MAX_PLAYERS), "players")
    if not players:
        raise InputError(_NO_PLAYERS)
    known = set(players)
    scoring = _scoring(event, preset)
    rounds = _list(event, "rounds", MAX_ROUNDS)
    played = [match for number, matches in enumerate(rounds, 1) for match in _round(number, matches, known, scoring)]
    dropped, disqualified = _some(event, "dropped", known), _some(event, "disqualified", known)
    # A last round that is still empty is the one to pair.
    last = played[-1].round if played else 0
    return EventFile(
        players, tuple(played), last, dropped | disqualified, scoring, disqualified, _adjustments(event, known)
    )


def _adjustments(event: dict[str, Any], known: Container[str]) -> dict[str, int]:
    given = {} if event.get("adjustments") is None else event["adjustments"]
    try:
        if not isinstance(given, dict):
            raise InputError(_NOT_POINTS_BY_NAME)
        return {_player(name, known): _whole(given, name, -MAX_ADJUSTED, MAX_ADJUSTED) for name in given}
    except InputError as error:
        raise InputError(_IN_KEY.format(key="adjustments", cause=error.text)) from None


def _refuse_misspelt_keys(parent: dict[str, Any], optional: Mapping[str, tuple[str, ...]]) -> None:
    """Other keys are ignored, but ignoring “Drops” would pair players who have left."""
    for meant, spellings in optional.items():
        for key in () if meant in parent else parent:
            if as_key(key[:40]).replace("-", "").removesuffix("s") in spellings:
                raise InputError(_MISSPELT_KEY.format(key=_show(key), meant=meant))


def _some(event: dict[str, Any], key: str, known: Container[str]) -> frozenset[str]:
    names = [] if event.get(key) is None else _list(event, key, MAX_PLAYERS)
    try:
        return frozenset(_player(name, known) for name in names)
    except InputError as error:
        raise InputError(_IN_KEY.format(key=key, cause=error.text)) from None


def parse_json(data: bytes) -> Any:
    text = decode(data)
    if not text.strip():
        raise InputError(_EMPTY)
    try:
        return json.loads(_FENCE.sub("", text), object_pairs_hook=_object, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(_NOT_JSON.format(line=error.lineno, column=error.colno)) from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError:
        raise InputError(_NUMBER_TOO_LONG) from None


def _parse(data: bytes) -> dict[str, Any]:
    event = parse_json(data)
    if not isinstance(event, dict):
        raise InputError(_NOT_AN_EVENT)
    return event


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise InputError(_REPEATED_KEY.format(key=_show(Counter(key for key, _ in pairs).most_common(1)[0][0])))
    return found


def _list(parent: dict[str, Any], key: str, limit: int) -> list[Any]:
    value = _required(parent, key)
    if not isinstance(value, list):
        raise InputError(_NOT_A_LIST.format(key=key, value=_show(value)))
    if len(value) > limit:
        raise InputError(_TOO_MANY.format(key=key, count=len(value), limit=limit))
    return value


def _required(parent: dict[str, Any], key: str) -> Any:
    if key not in parent:
        raise InputError(_MISSING.format(key=key))
    return parent[key]


def _names(values: list[Any], key: str) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for value in values:
        if not isinstance(value, str) or not value.strip():
            raise InputError(_IN_KEY.format(key=key, cause=_NOT_A_NAME.format(value=_show(value))))
        if value in names:
            raise InputError(_REPEATED_PLAYER.format(name=_show(value)))
        names[value] = None
    return tuple(names)


def _scoring(event: dict[str, Any], preset: str | None) -> Scoring:
    size = 2 if event.get("pod_size") is None else _whole(event, "pod_size", 2, MAX_POD_SIZE)
    if (own := event.get("scoring")) is not None and not preset:
        return Scoring.from_json({"pod_size": size} | own if isinstance(own, dict) else own)
    game = event.get("game")
    if game is not None and not isinstance(game, str):
        raise InputError(_IN_KEY.format(key="game", cause=_NOT_A_NAME.format(value=_show(game))))
    policy = event_game(as_key(game[:40])).policy if game else TournamentPolicy()
    presets = policy.presets(Format("", Text.same(""), pod_size=size))
    wanted = preset or event.get("preset") or presets[0].key
    for candidate in presets:
        if candidate.key == wanted:
            return candidate.scoring
    raise InputError(_UNKNOWN_PRESET.format(value=_show(wanted), known=", ".join(one.key for one in presets)))


def _round(number: int, matches: Any, known: Container[str], scoring: Scoring) -> list[Played]:
    if not isinstance(matches, list):
        raise InputError(_NOT_A_ROUND.format(round=number, value=_show(matches)))
    seated: set[str] = set()
    played = []
    for index, written in enumerate(matches, 1):
        try:
            match = _with_outcomes(_match(number, written, known, scoring), written)
            if len(match.entries) == 1 and written.get("bye_games") is not None:
                match = replace(match, bye_games=_whole(written, "bye_games", 1, MAX_GAMES))
            if not seated.isdisjoint(match.entries):
                raise InputError(_SEATED_TWICE.format(name=_show(min(seated.intersection(match.entries)))))
        except InputError as error:
            raise InputError(_IN_MATCH.format(round=number, match=index, cause=error.text)) from None
        seated.update(match.entries)
        played.append(match)
    return played


def _match(number: int, match: Any, known: Container[str], scoring: Scoring) -> Played:
    if not isinstance(match, dict):
        raise InputError(_NOT_A_MATCH.format(value=_show(match)))
    if "pod" in match:
        return _pod(number, match, known, scoring)
    _refuse_misspelt_keys(match, _OPTIONAL_MATCH_KEYS)
    if _is_a_miswritten_bye(match, known):
        raise InputError(_HOW_TO_WRITE_A_BYE)
    first = _player(_required(match, "a"), known)
    if _required(match, "b") is None:
        for key in ("wins_a", "wins_b", "draws"):
            if match.get(key) is not None:
                _whole(match, key, 0, MAX_GAMES)
        return Played(number, (first,), (Outcome.BYE,))
    second = _player(match["b"], known)
    if first == second:
        raise InputError(_SELF_MATCH.format(name=_show(first)))
    wins = (_whole(match, "wins_a", 0, MAX_GAMES), _whole(match, "wins_b", 0, MAX_GAMES))
    draws = 0 if match.get("draws") is None else _whole(match, "draws", 0, MAX_GAMES)
    return Played(number, (first, second), outcomes_of(wins), wins, draws)


def _is_a_miswritten_bye(match: dict[str, Any], known: Container[str]) -> bool:
    second = match.get("b")
    is_a_word = isinstance(second, str) and second not in known and second.lower() in ("", "bye")
    return is_a_word or (match.get("a", "") is None and second is not None)


def _with_outcomes(match: Played, written: dict[str, Any]) -> Played:
    """For what games cannot say: a missed round, or a match that both players lose."""
    given = written.get("outcomes")
    if given is None:
        return match
    known = [outcome.value for outcome in Outcome]
    if not isinstance(given, list) or len(given) != len(match.entries) or any(each not in known for each in given):
        raise InputError(_BAD_OUTCOMES.format(known=", ".join(known)))
    return replace(match, outcomes=tuple(map(Outcome, given)))


def _pod(number: int, match: dict[str, Any], known: Container[str], scoring: Scoring) -> Played:
    pod = tuple(_player(name, known) for name in _list(match, "pod", MAX_POD_SIZE + 1))
    if len(pod) > 2 and scoring.pod_size == 2:
        raise InputError(_NO_POD_SIZE)
    if not 0 < len(pod) <= scoring.pod_size + 1:
        raise InputError(_WRONG_POD.format(count=len(pod), size=scoring.pod_size))
    if len(set(pod)) < len(pod):
        raise InputError(_SELF_MATCH.format(name=_show(max(pod, key=pod.count))))
    winner = match.get("winner") if len(pod) == 1 else _required(match, "winner")
    if winner is not None and winner not in pod:
        raise InputError(_OUTSIDE_WINNER.format(name=_show(winner)))
    if len(pod) == 1:
        return Played(number, pod, (Outcome.BYE,))
    wins = tuple(int(player == winner) for player in pod)
    return Played(number, pod, outcomes_of(wins), wins, int(winner is None))


def _player(name: Any, known: Container[str]) -> str:
    if not isinstance(name, str):
        raise InputError(_NOT_A_NAME.format(value=_show(name)))
    if name not in known:
        raise InputError(_UNKNOWN_PLAYER.format(name=_show(name)))
    return name


def _whole(parent: dict[str, Any], key: str, low: int, high: int) -> int:
    value = _required(parent, key)
    # Spreadsheet tools write 2.0. The type is compared exactly because true is an int too.
    if type(value) not in (int, float) or not low <= value <= high or value != int(value):
        raise InputError(_NOT_WHOLE.format(key=key, low=low, high=high, value=_show(value)))
    return int(value)


def _show(value: Any) -> str:
    if isinstance(value, list | dict):
        return "[…]" if isinstance(value, list) else "{…}"
    shown = json.dumps(value, ensure_ascii=False)
    return shown if len(shown) <= 60 else f"{shown[:60]}…"
