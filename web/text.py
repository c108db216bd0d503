"""Text for readers and from them: the engine's wording localised, names on one line, typed numbers."""

import re
from decimal import Decimal
from ipaddress import ip_address
from typing import Any, Literal
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.formats import number_format
from django.utils.translation import get_language

from engine.text import Text, starts_with_vowel

_SIGNS = {"EUR": "€", "GBP": "£"}
# No database stores the first, and no encoding holds the others.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def with_french_spaces(words: str) -> str:
    """Keep French punctuation on the line of the word that it belongs to."""
    return re.sub(r"(?<=«) | (?=[;:?!»])", "\N{NO-BREAK SPACE}", words)


def localise(text: Text) -> str:
    """The engine's wording, in the active language."""
    return text.render(get_language())


def elide(sentence: str, name: object) -> str:
    """In a French sentence, shorten the "de" that comes before `name`, if that starts with a vowel: "d’Éric"."""
    if get_language() != "fr" or not starts_with_vowel(name):
        return sentence
    # Only its first word, since a page has escaped the name's apostrophes.
    first_word = re.split(r"\W", str(name))[0]
    return re.sub(rf"\bde (?={first_word}\b)", "d’", sentence, count=1)


def one_line(words: str) -> str:
    """A name or a title without line breaks or control characters, which would break headers and printouts."""
    printable = words if words.isprintable() else "".join(char if char.isprintable() else " " for char in words)
    return " ".join(printable.split())


def storable(value: Any) -> Any:
    """Return text or JSON without the characters that PostgreSQL refuses, which a JSON deck file can spell out."""
    if isinstance(value, str):
        return UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return [storable(item) for item in value] if isinstance(value, list | tuple) else value


def whole_number(typed: str, digits: int = 8) -> int | None:
    """Parse a typed whole number, or return None. The default bound fits the database's integers."""
    typed = typed.strip()
    return int(typed) if typed.isdecimal() and len(typed) <= digits else None


def absolute_url(path: str) -> str:
    """For a link that leaves the site: in mail, on paper or in a QR code."""
    return f"{settings.PUBLIC_URL}{path}"


def site_reach() -> Literal["computer", "network", "internet"]:
    """Say from where the site's public address opens."""
    host = urlsplit(settings.PUBLIC_URL).hostname or "localhost"
    try:
        address = ip_address(host)
    except ValueError:
        is_own, is_local = host == "localhost", host.endswith(".local")
    else:
        is_own, is_local = address.is_loopback, not address.is_global
    if is_own:
        return "computer"
    return "network" if is_local else "internet"


def format_money(amount: Decimal, currency: str) -> str:
    return f"{number_format(amount, 2 if amount % 1 else 0, force_grouping=True)}\u00a0{_SIGNS.get(currency, currency)}"
