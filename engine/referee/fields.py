"""The keys of a position or of a Unique's details. A game declares them, and checks and forms follow from that."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.errors import InputError
from engine.table.faces import Json
from engine.text import Text

HIGHEST = 999
LONGEST_TEXT = 1500
AN_OBJECT = Text("an object", "un objet")
KINDS = {
    "number": Text("a whole number from 0 to 999", "un nombre entier de 0 à 999"),
    "flag": Text("true or false", "true ou false"),
    "text": Text("a text of at most 1,500 characters", "un texte d’au plus 1 500 caractères"),
    "card": Text("a card’s identifier", "l’identifiant d’une carte"),
    "choice": Text("one of: {choices}", "l’une de ces valeurs : {choices}"),
    "choices": Text("a list taken from: {choices}", "une liste prise parmi : {choices}"),
    "amounts": Text("an object with a number for some of: {choices}", "un objet qui donne un nombre à : {choices}"),
    "numbers": Text("a list of whole numbers from 0 to 999", "une liste de nombres entiers de 0 à 999"),
}
_EXPECTED = Text("{path} must be {what}.", "{path} doit être {what}.")
_UNKNOWN_KEY = Text(
    "{path}: “{key}” is not known here. The keys are: {known}.",
    "{path} : « {key} » est inconnu ici. Les clés sont : {known}.",
)


class Field(NamedTuple):
    key: str
    name: Text
    kind: str = "number"
    """A key of `KINDS`, or `json` for a value that only the game can check."""
    choices: Mapping[str, Text] = {}
    control: str = ""
    """How the judges' form asks for the value, where its kind does not say.

    `seat` is a player. `index` and `indexes` are choices whose keys are numbers. `line` is a short text, and `words`
    a list of words. `group` is an object of the `parts`, `series` a list with one item for each part, and `rows` a list
    of any length, whose items are objects of the parts or, if the one part has no key, its values.
    """
    parts: Sequence["Field"] = ()
    default: object = None
    """What the form shows of a `series` that is left out, or of a new row."""
    required: bool = False
    """Whether the form insists on this part of a row."""

    def to_json(self) -> Json:
        return {
            "key": self.key,
            "name": self.name.to_json(),
            "kind": self.control or self.kind,
            "choices": {key: name.to_json() for key, name in self.choices.items()},
            "parts": [part.to_json() for part in self.parts],
            "default": self.default,
            "required": self.required,
        }


class MoveForm(NamedTuple):
    """A kind of move in a position: `{key: card}`, or `{key: true}`, with its fields."""

    key: str
    name: Text
    takes_card: bool = True
    fields: Sequence[Field] = ()


def check_object(path: str, value: object, fields: Sequence[Field], others: Sequence[str] = ()) -> None:
    """Raise `InputError` unless each key is a field with a fitting value, or one of the `others`."""
    if not isinstance(value, dict):
        raise expected(path, AN_OBJECT)
    by_key = {field.key: field for field in fields}
    for key, item in value.items():
        if field := by_key.get(key):
            if not _fits(field, item):
                raise expected(f"{path}.{key}", KINDS[field.kind].format(choices=", ".join(field.choices)))
        elif key not in others:
            raise InputError(_UNKNOWN_KEY.format(path=path, key=key[:60], known=", ".join([*others, *by_key])))


def expected(path: str, what: Text) -> InputError:
    return InputError(_EXPECTED.format(path=path, what=what))


def _fits(field: Field, value: object) -> bool:
    def is_number(item: object) -> bool:
        return type(item) is int and 0 <= item <= HIGHEST

    def is_choice(item: object) -> bool:
        return isinstance(item, str) and item in field.choices

    match field.kind:
        case "number":
            return is_number(value)
        case "flag":
            return isinstance(value, bool)
        case "text":
            return isinstance(value, str) and len(value) <= LONGEST_TEXT
        case "card":
            return value is None or isinstance(value.get("card") if isinstance(value, dict) else value, str)
        case "choice":
            return is_choice(value)
        case "choices" | "numbers":
            return isinstance(value, list) and all(map(is_choice if field.kind == "choices" else is_number, value))
        case "amounts":
            return isinstance(value, dict) and all(is_choice(key) and is_number(n) for key, n in value.items())
    return True
