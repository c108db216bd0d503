"""Dates as readers write them: "Fri 1 Jan 2027, 19:00" and "ven. 1er janv. 2027 à 19 h"."""

import re
from datetime import date, datetime, time
from functools import cache

from django.utils import dateformat
from django.utils.formats import get_format
from django.utils.translation import get_language, gettext_noop

# Django's French for these lacks the full stop, or is not the usual abbreviation. Ronde's catalogue is read first.
ABBREVIATIONS = (
    *(gettext_noop("Mon"), gettext_noop("Tue"), gettext_noop("Wed"), gettext_noop("Thu"), gettext_noop("Fri")),
    *(gettext_noop("Sat"), gettext_noop("Sun"), gettext_noop("jan"), gettext_noop("feb"), gettext_noop("mar")),
    *(gettext_noop("apr"), gettext_noop("may"), gettext_noop("jun"), gettext_noop("jul"), gettext_noop("aug")),
    *(gettext_noop("sep"), gettext_noop("oct"), gettext_noop("nov"), gettext_noop("dec")),
)


def format_date(value: date | time, pattern: str = "DATE_FORMAT") -> str:
    """Like Django's `date_format`, with the French rules that its patterns cannot express."""
    pattern = get_format(pattern)
    if get_language() == "fr":
        is_first = isinstance(value, date) and value.day == 1
        pattern = _in_french(pattern, is_first, on_the_hour=isinstance(value, datetime | time) and value.minute == 0)
    return dateformat.format(value, pattern)


@cache
def _in_french(pattern: str, is_first: bool, on_the_hour: bool) -> str:
    """Rewrite a pattern for "1er janv. à 20 h 30", unbroken within the day and the hour. Seconds keep their colons."""
    pattern = re.sub(r",? H:i", " à_H:i", pattern.replace("M", "b"))
    pattern = re.sub(r"H:i(?!:s)", r"G_\\h" if on_the_hour else r"G_\\h_i", pattern)
    return pattern.replace("j ", r"j\e\r_" if is_first else "j_").replace("_", "\N{NO-BREAK SPACE}")
