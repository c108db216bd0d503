"""What one cell holds: a name, an address, both, or something else."""

import re
import unicodedata

from engine.files.decoding import undo_misreading
from engine.folding import fold

_WORD_WITH_AT = re.compile(r"""(?<![^\s<(\[,;:"|])[^\s<>()\[\],;:"|@]++@[^\s<>()\[\],;"|]++""")
_EMAIL = re.compile(
    r"[a-z0-9!#$%&'*+/=?^_`{}~-]+(\.[a-z0-9!#$%&'*+/=?^_`{}~-]+)*"
    r"@([^\W_]((?:[^\W_]|-){0,61}[^\W_])?\.)+([^\W\d_]{2,63}|xn--[a-z0-9]{1,59})"
)
_MAX_EMAIL_LENGTH = 254
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
_JOINERS = "\u200c\u200d"
_KEPT_AS_TEXT = re.compile(r"""'([=+@-].*)|="(.*)\"""")
_NOTHING = re.compile(r"[nN]/[aA]|#N/A|#(REF|VALUE|VALEUR)!|#(NAME|NOM)\?|NULL|null|NaN|nan|[-?]")
_ANSWERS = frozenset(
    "yes no y n oui non o true false vrai faux x ok paid paye payee unpaid m f h mr mrs ms m. mme mlle "  # noqa: SIM905
    "monsieur madame inscrit inscrite confirme confirmed present registered".split()
)
_DATE_OR_AMOUNT = re.compile(r"\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|^\d+(er)? \w+\.? \d{4}|^[\d\s.,]+(€|eur|euros|usd)$")
_QUOTED = re.compile(r"'([^']+)'|“([^“”]+)”|« ?([^«»]+?) ?»")
_PHONE = re.compile(r" \(?\+?(?:\d[ .-]?){9,13}\)?$")
_GARBLED = re.compile(r"[À-ÿ]{4}|[¡-©¬-³µ¶¸¹¼-¿×÷ƒˆ˜√∞≈∂∑∫≤≥─-▓][^\W\d]|[^\W\d][¡-©¬¯±³µ¶¸¹¼-¿×÷ˆ˜√∞≈∂∑∫≤≥─-▓]")
_WITHDRAWN = re.compile(r"annulee?|desistee?|desistement|remboursee?|cancell?ed|refunded|withdrawn|not attending")


def tidy(cell: str) -> str:
    """One line, without what spreadsheets wrap around text."""
    cell = undo_misreading(cell)
    if not cell.isprintable():
        cell = "".join(char if char.isprintable() or char in _JOINERS else " " for char in cell.translate(_INVISIBLE))
    cell = " ".join(unicodedata.normalize("NFC", cell).split())
    if wrapped := _KEPT_AS_TEXT.fullmatch(cell):
        cell = wrapped[1] or wrapped[2]
    if quoted := _QUOTED.fullmatch(cell):
        cell = (quoted[1] or quoted[2] or quoted[3]).strip()
    return "" if _NOTHING.fullmatch(cell) else cell


def as_email(word: str) -> str:
    """Empty unless it is an address."""
    address = word.lower().strip("'.")
    return address if len(address) <= _MAX_EMAIL_LENGTH and _EMAIL.fullmatch(address) else ""


def emails_in(cell: str) -> list[str]:
    return [email for word in _WORD_WITH_AT.findall(cell) if (email := as_email(word))] if "@" in cell else []


def people_in(cell: str) -> list[tuple[str, str]]:
    """Names and addresses, from `Zoé`, `Zoé <z@x.fr>`, `z@x.fr Zoé` or a mail's whole list of recipients."""
    found = [word for word in _WORD_WITH_AT.finditer(cell) if as_email(word[0])] if "@" in cell else []
    if not found:
        return [(cell, "")]
    starts = [0, *(word.end() for word in found)]
    people = [(_bare(cell[at : word.start()]), as_email(word[0])) for at, word in zip(starts, found, strict=False)]
    rest = _bare(cell[starts[-1] :])
    if len(people) == 1:
        return [(people[0][0] or rest, people[0][1])]
    # Outlook writes `a@x.fr <mailto:a@x.fr>`.
    people = [each for at, each in enumerate(people) if each[0] or not at or each[1] != people[at - 1][1]]
    return [*people, (rest, "")] if rest else people


def could_be_name(cell: str) -> bool:
    name = people_in(cell)[0][0]
    words = fold(name)
    is_other = words in _ANSWERS or "://" in words or _DATE_OR_AMOUNT.search(words)
    return any(char.isalpha() for char in name) and not is_other


def without_phone(name: str) -> str:
    """Names are public, so a telephone number typed after one must not stay in it."""
    found = _PHONE.search(name) if name[-1:].isdigit() or name.endswith(")") else None
    return (_bare(name[: found.start()]) or name) if found else name


def looks_garbled(name: str) -> bool:
    """As another alphabet does in a file that is not Unicode."""
    return not name.isascii() and _GARBLED.search(name) is not None


def says_withdrawn(cell: str) -> bool:
    return _WITHDRAWN.fullmatch(fold(cell)) is not None


def _bare(name: str) -> str:
    name = name.removesuffix("mailto:").lstrip(" >)],;:|/–—").removeprefix("- ").rstrip(" <>([,;:|/-–—")
    return name[1:-1].strip() if len(name) > 1 and name[0] == name[-1] and name[0] in "\"'" else name
