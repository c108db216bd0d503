"""One spelling for all the ways in which people type the same words."""

import re
import unicodedata

_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛`´ʼ′", "'"),
        **dict.fromkeys("“”„«»″", '"'),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad®™", None),
        "æ": "ae",
        "œ": "oe",
        "ø": "o",
        "ł": "l",
        "đ": "d",
    }
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def _fold_run(run: re.Match[str]) -> str:
    decomposed = unicodedata.normalize("NFKD", run[0].translate(_LOOKALIKES))
    return "".join([char for char in decomposed if not unicodedata.combining(char)])


def fold(words: str) -> str:
    """Drop case, accents, typographic quotes and odd spaces: for comparing, searching and sorting."""
    if not words.isascii():
        words = _NOT_ASCII.sub(_fold_run, words.casefold())
    return " ".join(words.lower().replace("`", "'").split())


def as_key(typed: str) -> str:
    """Turn a game's or a format's printed name, such as “Mage Noir”, into its key."""
    return "-".join(fold(typed).replace("_", " ").split())
