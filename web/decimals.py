"""Decimal numbers in forms."""

from typing import Any

from django import forms


class CommaDecimalField(forms.DecimalField):
    """Takes a decimal comma or a point. It is a text box, since an English browser's number box turns 7,50 into 750."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})

    def to_python(self, value: Any) -> Any:
        return super().to_python(value.replace(",", ".") if isinstance(value, str) else value)
