from django.utils.translation import get_language

from engine.text import Text


def localise(text: Text) -> str:
    """The engine's wording, in the active language."""
    return text.render(get_language())


def one_line(words: str) -> str:
    """A name or a title without line breaks or control characters, which would break headers and printouts."""
    printable = words if words.isprintable() else "".join(char if char.isprintable() else " " for char in words)
    return " ".join(printable.split())
