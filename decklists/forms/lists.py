"""The forms for lists, pools and sideboard plans."""

from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, unquote

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from decklists.forms.formats import DateInput
from decklists.models import SideboardPlan
from decklists.queries.plans import Move, Sideboarder
from engine.decks.deck import MAIN, SIDEBOARD, DeckLine, gather
from engine.decks.problems import Choice
from engine.decks.verdict import MAX_BYTES
from engine.files.tables import MAX_BYTES as MAX_TABLE_BYTES
from engine.text import Text
from tournaments.forms.events import format_choices
from web.text import localise, one_line, whole_number
from web.versions import VersionedForm

_OTHER_SIDE = {MAIN: SIDEBOARD, SIDEBOARD: MAIN}


class CardsForm(forms.Form):
    """A list, pasted or uploaded. The form refuses nothing: the verdict says what is wrong."""

    text = forms.CharField(
        label=_("Paste or type the cards"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 16, "spellcheck": "false", "autocapitalize": "off", "autocomplete": "off"}),
    )
    file = forms.FileField(label=_("Or choose a file"), required=False, allow_empty_file=True)

    def source(self) -> bytes | str:
        """The file if there is one, or else the text with the question that was clicked answered."""
        upload = self.files.get("file")
        if isinstance(upload, UploadedFile):
            upload.seek(0)
            return bytes(upload.read(MAX_BYTES + 1))
        text = str(self.data.get("text", "")).replace("\r\n", "\n")
        line, _separator, answer = str(self.data.get("answer", "")).replace("\r\n", "\n").partition(":")
        if number := whole_number(line, digits=5):
            return Choice(Text.same(answer), number, answer).apply(text)
        return text

    def show(self, text: str) -> None:
        """Put what was read in the text area, so that the problems' lines are its lines."""
        self.replace("text", text)

    def replace(self, field: str, value: object) -> None:
        """Change what a posted form shows."""
        data: Any = self.data
        self.data = data.copy()
        self.data[field] = str(value)  # type: ignore[index]


class ListForm(CardsForm):
    name = forms.CharField(label=_("Deck name (optional)"), required=False, max_length=100)
    seen_version = forms.IntegerField(required=False, min_value=0, max_value=10**6, widget=forms.HiddenInput)
    seen_round = forms.IntegerField(required=False, min_value=1, max_value=10**4, widget=forms.HiddenInput)

    def details(self) -> dict[str, Any]:
        """For `submit_list`."""
        details = {name: value for name, value in self.cleaned_data.items() if name not in ("text", "file")}
        details["from_round"] = details.pop("seen_round")
        return details


class StaffListForm(ListForm):
    reason = forms.CharField(label=_("Reason, for the log"), required=False, max_length=500)


class PoolForm(VersionedForm, CardsForm):
    shared = forms.BooleanField(label=_("The whole team builds from this pool"), required=False)


class CheckForm(CardsForm):
    format = forms.ChoiceField(label=_("Game and format"), choices=format_choices)
    day = forms.DateField(label=pgettext_lazy("day of play", "Played on"), required=False, widget=DateInput)

    field_order = ["format", "day"]


class ImportForm(forms.Form):
    text = forms.CharField(
        label=_("Or paste a spreadsheet’s cells"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 5, "spellcheck": "false"}),
    )
    replace = forms.BooleanField(label=_("Also for players who already have a list"), required=False)

    def contents(self, uploads: Iterable["UploadedFile[Any]"]) -> Iterator[tuple[str, bytes | str]]:
        for upload in uploads:
            yield upload.name or "", upload.read(MAX_TABLE_BYTES + 1)
        yield "", self.cleaned_data["text"]


class PlanForm(VersionedForm, forms.Form):
    """A number for each card that may go out or come in, and a choice for each card that may be replaced.

    Fields are named after their cards, so they mean the same if the list is submitted again meanwhile.
    """

    name = forms.CharField(label=_("Against"), max_length=100, required=False)
    notes = forms.CharField(label=_("Notes"), max_length=2000, required=False, widget=forms.Textarea({"rows": 2}))

    def __init__(self, data: Any, sideboarder: Sideboarder, plan: SideboardPlan | None) -> None:
        super().__init__(data, initial={"name": plan.name, "notes": plan.notes} if plan else {})
        saved = [Move(*move) for move in plan.moves] if plan else []
        self._lines: dict[str, DeckLine] = {}
        self._exchanges: dict[str, dict[str, list[Move]]] = {}
        for section, lines in sideboarder.replacements().items():
            exchanges = {f"{line.section}:{line.name}": sideboarder.exchange(section, line) for line in lines}
            held = sideboarder.registered.of(section.key)[0]
            self._exchanges[section.key] = exchanges
            self.fields[section.key] = forms.ChoiceField(
                label=localise(section.label),
                choices=[("", _shown(held)), *zip(exchanges, map(_shown, lines), strict=True)],
                required=False,
                initial=next((key for key, moves in exchanges.items() if moves[-1] in saved), ""),
            )
        for source, target in _OTHER_SIDE.items():
            for line in gather(sideboarder.registered.of(source)):
                field = f"{source}:{quote(line.name, errors='replace')}"
                self._lines[field] = line
                copies = (each.copies for each in saved if each == (line.name, each.copies, source, target))
                self.fields[field] = forms.IntegerField(
                    label=f"{line.quantity} {_shown(line)}",
                    min_value=0,
                    max_value=line.quantity,
                    required=False,
                    initial=next(copies, None),
                    widget=forms.NumberInput({"placeholder": "0", "inputmode": "numeric"}),
                )

    def clean(self) -> None:
        sides = tuple(f"{side}:" for side in _OTHER_SIDE)
        moved = (name for name, copies in self.data.items() if name.startswith(sides) and copies.strip("0 "))
        if gone := [one_line(unquote(name.partition(":")[2])) for name in moved if name not in self.fields]:
            why = _("Your list changed meanwhile, and no longer has %(cards)s there. Check the plan, and save again.")
            raise forms.ValidationError(why % {"cards": ", ".join(gone[:10])}, "stale")

    def exchanges(self) -> list[forms.BoundField]:
        return [self[key] for key in self._exchanges]

    def going_out(self) -> list[forms.BoundField]:
        return [self[field] for field, line in self._lines.items() if line.section == MAIN]

    def coming_in(self) -> list[forms.BoundField]:
        return [self[field] for field, line in self._lines.items() if line.section == SIDEBOARD]

    def moves(self) -> list[Move]:
        moves = [move for key, choices in self._exchanges.items() for move in choices.get(self.cleaned_data[key], ())]
        for field, line in self._lines.items():
            if copies := self.cleaned_data[field]:
                moves.append(Move(line.name, copies, line.section, _OTHER_SIDE[line.section]))
        return moves


def _shown(line: DeckLine) -> str:
    return line.card.name_in(get_language()) if line.card else line.name
