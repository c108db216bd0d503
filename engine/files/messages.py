"""What people write around a list that they send in a mail or a chat."""

import re

from engine.errors import InputError
from engine.folding import fold
from engine.text import Text

_GREETING = re.compile(r"(?:bonjour|bonsoir|salut|coucou|hello|hi|hey)(?:(?: [\w']+){0,3} ?[,!]| a tous| all)?")
_CLOSING = re.compile(
    r"(?:merci(?: beaucoup| bien| d'avance| par avance)?|(?:bien )?cordialement|cdlt|bien a (?:vous|toi)|amicalement"
    r"|bonne (?:journee|soiree)|a (?:bientot|demain|plus|[a-z]+di|dimanche)"
    r"|(?:many )?thanks(?: a lot| in advance)?|thank you|cheers|(?:best |kind )?regards|see you\b.*"
    r"|sent from\b.*|envoye (?:de|depuis)\b.*|sportivement|salutations|sincerely|best wishes)"
    r"(?: ?[,!.] ?[^\W\d]+(?:[ -][^\W\d]+){0,2})?\W*"
)
_LONGEST = 60
_MAIL_HEADERS = re.compile(rb"(?:[\w-]+:.*\n(?>(?:[ \t].*\n)*)){0,200}?(?i:mime-version): 1")
_NO_TEXT = Text(
    "This saved email has no plain text. Paste the list, or send its attachment.",
    "Cet e-mail enregistré n’a pas de texte brut. Collez la liste, ou envoyez sa pièce jointe.",
)


def without_envelope(data: bytes) -> bytes:
    """The text of an email saved as a file (.eml), whose accents are encoded. Anything else stays as it is."""
    if not _MAIL_HEADERS.match(data):
        return data
    from email import message_from_bytes, policy  # Slow to import, and rarely needed.

    try:
        body = message_from_bytes(data, policy=policy.default).get_body(("plain",))
        text: str = body.get_content() if body else ""
    except Exception:  # The parser reports a damaged message with any exception at all.
        text = ""
    if not text.strip():
        raise InputError(_NO_TEXT)
    return text.encode(errors="replace")


def is_greeting(line: str) -> bool:
    return len(line) <= _LONGEST and _GREETING.fullmatch(fold(line)) is not None


def is_closing(line: str) -> bool:
    """What follows it is a signature."""
    return len(line) <= _LONGEST and _CLOSING.fullmatch(fold(line)) is not None
