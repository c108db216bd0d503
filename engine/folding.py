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
GARBLED = re.compile(
    r"""[À-ÿ]{4} | [a-z][À-ÞŽŠŸ] | [A-Z][ŽŠŸŒÕ][a-z] | [A-Z]Õ[A-Z][a-z] | [à-ÿ][A-Z][à-ÿ]  # a capital inside a word
    | [¡-©¬-³µ¶¸¹¼-¿×÷ƒˆ˜‘‹›†‡•√∞≈‚„…™€‰][^\W\d] | [^\W\d][¡-©¬¯±³µ¶¸¹¼-¿×÷ƒˆ˜√∞≈‚„‰†‡‘•]  # a sign beside a letter
    | [^\W\d][“”–—][a-z] | [a-z]{2}’(?![hs]\b)[a-z]  # punctuation inside a word
    | [B-DF-HJ-NP-TV-Zb-df-hj-np-tv-z][šžŸ][b-df-hj-np-tv-z] | œ[^iu] | \b[çîëïæéè][a-z]  # an unlikely letter
    | [aeiouáéí]ø | ø[áéí] | [øØ]e[jz] | [èÈ][aeouáíý] | [áí]è | èk | ì[b-mp-z] | ù[jkrsšzž] | [ˇ˘-˝]  # Czech ř č ě ů
    | ñ[sk] | ê(dr?z|[bkp]|c[ikz]|s[a-z]) | [aeiou][æœ]\b | Æw | Œ[lmnw] | oü[dn]  # Polish ń ę ć ś ź
    """,
    re.VERBOSE,
)
"""Finds what a name looks like when its file was read in the wrong encoding."""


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
