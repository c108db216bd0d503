from decimal import Decimal
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.forms import LineField
from payments.actions.prizes import TERMS
from payments.amounts import CENT, ZERO
from payments.models import Method, Price, Prize
from tournaments.forms.events import LocalTimeInput
from tournaments.models import Entry, Event
from web.decimals import CommaDecimalField
from web.text import whole_number


class AmountField(CommaDecimalField):
    def __init__(self, **options: Any) -> None:
        options = {"label": _("Amount"), "max_digits": 8, **options}
        super().__init__(decimal_places=2, **options)


class SeenLinesForm(forms.Form):
    seen_lines = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)


class PaymentForm(SeenLinesForm):
    amount = AmountField(min_value=CENT)
    method = forms.ChoiceField(label=_("Payment method"), choices=Method.choices)


class OnlineRefundForm(SeenLinesForm):
    amount = AmountField(min_value=CENT)


class DueRefundsForm(forms.Form):
    seen_amount = AmountField(max_digits=16)


class StripeForm(forms.Form):
    secret_key = forms.CharField(
        label=_("Stripe’s secret key"),
        max_length=300,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    webhook_secret = forms.CharField(
        label=_("The webhook’s signing secret"),
        max_length=300,
        required=False,
        help_text=_("Optional: without a webhook, Ronde asks Stripe every minute."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class PriceForm(forms.ModelForm[Price]):
    amount = AmountField(min_value=ZERO)

    class Meta:
        model = Price
        fields = ["name", "amount", "until"]
        widgets = {"until": LocalTimeInput}


class PrizeForm(forms.ModelForm[Prize]):
    amount = AmountField(label=_("Amount for each"), min_value=ZERO, required=False)

    class Meta:
        model = Prize
        fields = TERMS


class CustomerForm(forms.Form):
    name = LineField(label=_("Name"), max_length=100)


class AdjustmentForm(SeenLinesForm):
    amount = AmountField(min_value=CENT)
    note = LineField(label=_("Note"), max_length=200, required=False)


class PeriodForm(forms.Form):
    first = forms.DateField(label=_("First day"), required=False, widget=forms.DateInput({"type": "date"}))
    last = forms.DateField(label=_("Last day"), required=False, widget=forms.DateInput({"type": "date"}))


def cleaned(form: forms.Form) -> dict[str, Any]:
    """The values of a short form that has no page of its own. Its errors become a message."""
    if not form.is_valid():
        words = _("%(field)s: %(value)s")
        raise forms.ValidationError(
            [
                words % {"field": form.fields[name].label or name, "value": errors[0]}
                for name, errors in form.errors.items()
            ]
        )
    return form.cleaned_data


def ticked_entries(request: HttpRequest, event: Event) -> list[Entry]:
    numbers = [number for typed in request.POST.getlist("entries") if (number := whole_number(typed))]
    if entries := list(event.entries.filter(number__in=numbers)):
        return entries
    raise forms.ValidationError(_("Tick some entries first."))


def agreed_amounts(request: HttpRequest, entries: list[Entry]) -> list[Decimal]:
    """Those that were typed beside these entries."""
    field = AmountField(min_value=ZERO, required=False)
    typed = (field.clean(request.POST.get(f"amount_{entry.number}", "").strip()) for entry in entries)
    return [amount for amount in typed if amount is not None]
