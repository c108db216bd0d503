"""A format's rulings in words, for its page and for the log."""

from collections.abc import Sequence

from django.utils import translation
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.wording import localise
from engine.decks.formats import Kind, Ruling, Value
from engine.games import Game
from engine.text import Text

KINDS = {
    Kind.BANNED: pgettext_lazy("card", "Banned"),
    Kind.RESTRICTED: pgettext_lazy("card", "Restricted"),
    Kind.ALLOWED: pgettext_lazy("card", "Allowed"),
    Kind.BANNED_AS_LEADER: _("Banned as a commander"),
    Kind.BANNED_TOGETHER: _("Banned together"),
    Kind.SET: _("Legal set"),
}


def setting_value(value: Value) -> str:
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    return "—" if value is None else str(value)


def ruling_in_words(ruling: Ruling, game: Game) -> tuple[str, str]:
    """Its kind, and what it applies to."""
    if ruling.kind is Kind.VALUE:
        label = game.decks.settings.get(ruling.subject)
        return localise(label) if label else ruling.subject, setting_value(ruling.value)
    extra = {Kind.BANNED_TOGETHER: f" + {ruling.value}", Kind.RESTRICTED: f" ({ruling.value or 1})"}
    return str(KINDS[ruling.kind]), ruling.subject + extra.get(ruling.kind, "")


def rulings_in_both_languages(rulings: Sequence[Ruling], game: Game) -> Text | None:
    def spell(language: str) -> str:
        with translation.override(language):
            return ", ".join(" · ".join(ruling_in_words(ruling, game)) for ruling in rulings)

    return Text(spell("en"), spell("fr")) if rulings else None
