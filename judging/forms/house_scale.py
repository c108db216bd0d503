from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.wording import localise
from engine.penalties.house import CATEGORIES, HouseRule
from engine.penalties.scale import Sanction
from engine.text import Text
from judging.forms.penalties import sanction_choices


class HouseRuleForm(forms.Form):
    name_en = forms.CharField(label=_("Name in English"), max_length=100, required=False)
    name_fr = forms.CharField(label=_("Name in French"), max_length=100, required=False)
    category = forms.ChoiceField(
        label=_("Category"), choices=lambda: [(key, localise(each.name)) for key, each in CATEGORIES.items()]
    )
    base = forms.ChoiceField(label=_("Base penalty"), choices=sanction_choices, initial=Sanction.WARNING.value)
    upgrade_at = forms.IntegerField(
        label=_("Which warning becomes a game loss"),
        help_text=_("3 for the third. Leave it empty for never."),
        min_value=2,
        max_value=20,
        required=False,
    )
    resets_daily = forms.BooleanField(label=_("The count starts again each day"), required=False)

    def house_rule(self, code: str) -> HouseRule:
        data = self.cleaned_data
        name = Text(data["name_en"], data["name_fr"])
        return HouseRule(code, name, data["category"], Sanction(data["base"]), data["upgrade_at"], data["resets_daily"])
