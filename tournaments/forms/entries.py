from django import forms
from django.utils.translation import gettext_lazy as _


class WalkInForm(forms.Form):
    names = forms.CharField(
        label=_("Names"), max_length=50_000, help_text=_("One player a line."), widget=forms.Textarea({"rows": 5})
    )

    def clean_names(self) -> list[str]:
        return [line for line in self.cleaned_data["names"].splitlines() if line.strip()]
