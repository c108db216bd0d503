"""The exports that every game has."""

import csv
import io
from collections.abc import Callable, Mapping

from engine.decks.deck import Deck, DeckLine, gather


def write_text(deck: Deck, headings: Mapping[str, str], spell: Callable[[DeckLine], str] | None = None) -> str:
    """`N Name` lines under each section's heading, in the order of `headings`."""
    blocks = []
    for section, heading in headings.items():
        lines = [f"{line.quantity} {spell(line) if spell else line.name}" for line in gather(deck.of(section))]
        if lines:
            blocks.append("\n".join([heading, *lines] if heading else lines))
    return "\n\n".join(blocks) + "\n"


def write_csv(deck: Deck) -> str:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["Quantity", "Name", "Section"])
    for section in deck.sections():
        writer.writerows([line.quantity, _as_text(line.name), section] for line in gather(deck.of(section)))
    return output.getvalue()


def _as_text(name: str) -> str:
    """A spreadsheet would run “+2 Mace” as a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
