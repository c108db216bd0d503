from decimal import Decimal

import pytest
from django import forms
from django.core.exceptions import ValidationError

from payments.forms import PrizeForm
from tournaments.forms.events import RegistrationSettingsForm
from tournaments.forms.leagues import WeightForm
from weekends.forms import QueueForm


@pytest.mark.parametrize(
    ("form", "name"),
    [(RegistrationSettingsForm, "entry_fee"), (QueueForm, "entry_fee"), (WeightForm, "weight"), (PrizeForm, "amount")],
)
def test_a_decimal_comma_reaches_the_server_and_is_read(form, name):
    field = form.base_fields[name]
    assert isinstance(field.widget, forms.TextInput)
    assert field.clean("7,50") == field.clean("7.5") == Decimal("7.50")
    with pytest.raises(ValidationError, match="decimal places"):
        field.clean("1,000")
