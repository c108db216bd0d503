"""What people write around a list that they send in a mail or a chat."""

import re

from engine.folding import fold

_GREETING = re.compile(r"(?:bonjour|bonsoir|salut|coucou|hello|hi|hey)(?:(?: [\w']+){0,3} ?[,!]| a tous| all)?")
_CLOSING = re.compile(
    r"(?:merci(?: beaucoup| bien| d'avance| par avance)?|(?:bien )?cordialement|cdlt|bien a (?:vous|toi)|amicalement"
    r"|bonne (?:journee|soiree)|a (?:bientot|demain|plus|[a-z]+di|dimanche)"
    r"|(?:many )?thanks(?: a lot| in advance)?|thank you|cheers|(?:best |kind )?regards|see you\b.*"
    r"|sent from\b.*|envoye (?:de|depuis)\b.*|sportivement|salutations|sincerely|best wishes)"
    r"(?: ?[,!.] ?[^\W\d]+(?:[ -][^\W\d]+){0,2})?\W*"
)
_LONGEST = 60


def is_greeting(line: str) -> bool:
    return len(line) <= _LONGEST and _GREETING.fullmatch(fold(line)) is not None


def is_closing(line: str) -> bool:
    """What follows it is a signature."""
    return len(line) <= _LONGEST and _CLOSING.fullmatch(fold(line)) is not None
