"""The lines of a sender's address that start with a number. The patterns take folded text."""

import re

_NUMBER = r"\d{1,5}(?:[-/]\d{1,4})? ?(?:bis|ter|[a-d])?,? "
ONLY_A_STREET = re.compile(rf"{_NUMBER}(?:rue|avenue|av|boulevard|bd|bld|impasse|allee|quai|faubourg|lotissement)\b")
STREET = re.compile(
    rf"{_NUMBER}(?:(?:place|chemin|route|cours|square|passage|residence|villa|cite|voie|chaussee|promenade|via|calle)\b"
    r"|(?:\S+ ){1,4}(?:street|st|road|rd|rue|avenue|ave|lane|drive|way|boulevard|blvd|court|place|square|close)\b)"
)
TOWN = re.compile(r"(?:[a-z]{1,2}-)?(?!(?:19|20)\d\d\b)(\d{4,5}|\d\d \d{3}),? [^\W\d]")
# Not a collector number, which follows its set.
POSTCODE = re.compile(
    r"(?<![)\]] )(?<![:#])\b(?:\d{5}|\d\d \d{3}|[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d)\b"
    r"|[,-] \d{4} \w"
)
PHONE_OR_DATE = re.compile(
    r"(?:\d[ .-]?){9}|\d{1,2}(?:er|st|nd|rd|th)? (?:jan|fe[bv]|mar|a[pv]r|ma[iy]|jui?[nl]|aug|aou|sep|oct|nov|dec)"
    r"[a-z]{0,6}\.?,? 20\d\d\b"
    r"|\d\d? (?:janvier|fevrier|mars|avril|mai|juin|juillet|aout|(?:septem|octo|novem|decem)b(?:re|er)"
    r"|january|february|march|april|may|june|july|august)$"
)
