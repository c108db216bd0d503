"""Latin letters for characters that no font has, from their Unicode names: rough, but never blank."""

import re
import unicodedata

_SOUND = re.compile(r".* (?:SYLLABLE|LETTER) (?:\w+ )*(\w+)|THAI CHARACTER (?:SARA (?:\w+ )?(\w+)|(\w+?)O \w+)")
_VOWEL = re.compile(r".* (?:VOWEL SIGN (?:\w+ )*(\w+)|SIGN VIRAMA)")


def spell(characters: str) -> str:
    """`김민준` is “gimminjun” and `🐉` “dragon”. An ideograph has no sound of its own, so it gives its code point."""
    spelt = ""
    for character in characters:
        name, category = unicodedata.name(character, ""), unicodedata.category(character)
        if vowel := _VOWEL.fullmatch(name):
            # It replaces the “a” that an Indic consonant carries.
            spelt = spelt.removesuffix("a") + (vowel[1] or "").lower()
        elif sound := _SOUND.fullmatch(name):
            spelt += (sound[1] or sound[2] or sound[3]).lower()
        elif category == "So":
            spelt += f" {name.lower()} "
        elif category not in ("Mn", "Mc", "Lm"):
            spelt += f" {ord(character):X} "
    return " ".join(spelt.split()) or " ".join(f"{ord(character):X}" for character in characters)
