"""Messages for a Discord channel, in which people's words stay words."""

import re
from collections.abc import Iterable
from typing import Any

LONGEST_MESSAGE = 2000
MOST_MESSAGES = 5
"""Discord takes about five at once from one webhook."""
_SUPPRESS_EMBEDS = 4
_MARKUP = re.compile(r"[\\*_~`|<>#\[\]():-]")
_ZERO_WIDTH_SPACE = "\u200b"


def plain(words: str) -> str:
    """Neither markup, nor a link, nor a mention."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(words.split())).replace("@", f"@{_ZERO_WIDTH_SPACE}")


def discord_messages(lines: Iterable[str]) -> list[dict[str, Any]]:
    """Whole lines, in as few messages as hold them. What does not fit is left out, so put the link first."""
    contents: list[str] = []
    for line in map(_clipped, lines):
        if contents and _length(contents[-1]) + _length(line) + len("\n\n…") <= LONGEST_MESSAGE:
            contents[-1] += f"\n{line}"
        elif len(contents) < MOST_MESSAGES:
            contents.append(line)
        else:
            contents[-1] += "\n…"
            break
    return [{"content": each, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS} for each in contents]


def _clipped(line: str) -> str:
    room = LONGEST_MESSAGE - len("\n…")
    return line.encode("utf-16-le")[: 2 * room].decode("utf-16-le", "ignore")


def _length(text: str) -> int:
    """An emoji may count for two."""
    return len(text.encode("utf-16-le")) // 2
