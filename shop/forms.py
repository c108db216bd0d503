from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django import forms
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext_lazy as _

from shop.actions.front import DETAILS, LEGAL_TEXTS
from shop.colours import DEFAULT_COLOUR, normalise
from shop.models import LONGEST_LEGAL_TEXT, LegalTexts, Occurrence, Storefront
from shop.queries.repeats import rules_for
from tournaments.actions.copies import EXTRAS, PARTS, PICTURE, STRUCTURE
from tournaments.log_wording import describe_logged
from tournaments.models import Event
from web.dates import format_date
from web.markup import MARKDOWN_HELP
from web.pictures import PictureField
from web.versions import VersionedForm


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class DaysField(forms.MultipleChoiceField):
    """The days of these occurrences, all ticked at first. A stored one goes by its key, since its day may move."""

    def __init__(self, occurrences: Sequence[Occurrence]) -> None:
        self.days = {str(each.pk or each.day): each.day for each in occurrences}
        super().__init__(
            label=_("Dates"),
            choices=[(key, capfirst(format_date(day, "l j F Y"))) for key, day in self.days.items()],
            initial=list(self.days),
            widget=forms.CheckboxSelectMultiple,
            error_messages={"invalid_choice": _("The dates changed meanwhile. Check them, and try again.")},
        )


class StorefrontForm(VersionedForm, forms.ModelForm[Storefront]):
    website = forms.URLField(label=_("Website"), max_length=200, required=False, assume_scheme="https")
    colour = forms.CharField(
        label=_("Colour"),
        required=False,
        widget=forms.ColorInput,
        help_text=_("Ronde darkens or lightens it where text would be hard to read."),
    )
    resets_colour = forms.BooleanField(label=_("Use Ronde’s colours again"), required=False)
    new_logo = PictureField(label=_("Logo"), required=False)
    removes_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    class Meta:
        model = Storefront
        fields = DETAILS
        widgets = {"description": forms.Textarea({"rows": 6}), "address": forms.Textarea({"rows": 3})}
        help_texts = {"description": MARKDOWN_HELP}

    def __init__(self, data: Any, files: Any, storefront: Storefront) -> None:
        # A colour picker cannot be empty.
        super().__init__(data, files, instance=storefront, initial={"colour": storefront.colour or DEFAULT_COLOUR})

    def clean_colour(self) -> str:
        colour = normalise(self.cleaned_data["colour"])
        return "" if colour == DEFAULT_COLOUR or self["resets_colour"].data else colour


def _legal_text(label: Any, help_text: Any) -> forms.CharField:
    return forms.CharField(
        label=label, help_text=help_text, max_length=LONGEST_LEGAL_TEXT, required=False, widget=forms.Textarea
    )


class LegalForm(VersionedForm, forms.Form):
    legal = _legal_text(_("Legal notice"), _("Who you are, how to reach you, and your terms of sale."))
    privacy = _legal_text(_("Privacy policy"), _("What you keep about players, why, for how long, and whom to ask."))

    def __init__(self, data: Any, texts: LegalTexts) -> None:
        super().__init__(data, initial={name: getattr(texts, name) for name in LEGAL_TEXTS})


class RuleForm(forms.Form):
    every = forms.ChoiceField()
    until = forms.DateField(label=_("Until"), widget=DayInput)

    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data)
        self.fields["every"] = forms.ChoiceField(label=_("How often"), choices=rules_for(event.starts_on).items())


class DatesForm(forms.Form):
    def __init__(self, data: Any, occurrences: Sequence[Occurrence]) -> None:
        super().__init__(data)
        self.fields["days"] = self.days = DaysField(occurrences)

    def unticked(self) -> set[date]:
        return {day for key, day in self.days.days.items() if key not in self.cleaned_data["days"]}


class EndForm(forms.Form):
    until = forms.DateField(label=_("Until"), widget=DayInput)
    seen_until = forms.DateField(required=False, widget=forms.HiddenInput)


class DayForm(forms.Form):
    day = forms.DateField()


class FollowingForm(DatesForm):
    """Offers the parts that differ. Ticked are those that differ from most dates: the others were changed there."""

    def __init__(self, data: Any, event: Event, later: Sequence[Occurrence], differing: Mapping[str, int]) -> None:
        super().__init__(data, later)
        # A part that stopped differing since the page was shown is still a valid choice.
        posted = data.getlist("parts") if data else []
        offered = [name for name in PARTS if name in differing or name in posted or name == EXTRAS]
        self.fields["parts"] = forms.MultipleChoiceField(
            label=_("What they take from this date"),
            choices=[(name, _describe_part(event, name)) for name in offered],
            initial=[name for name in offered if name == EXTRAS or 2 * differing.get(name, 0) > len(later)],
            widget=forms.CheckboxSelectMultiple,
        )
        self.order_fields(["parts"])


def _describe_part(event: Event, name: str) -> str:
    labels = {
        PICTURE: _("Picture"),
        STRUCTURE: _("Format and structure"),
        EXTRAS: _("Prices, prizes, questions, house formats, tables, remote play and leagues"),
    }
    if name in labels:
        return str(labels[name])
    value = getattr(event, name)
    if name == "starts_at":
        value = format_date(value.astimezone(event.zone), "l, H:i")
    return Truncator(describe_logged({name: value}, event)).chars(120)
