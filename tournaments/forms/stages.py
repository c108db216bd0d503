from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from tournaments.models import Stage


class StageForm(forms.ModelForm[Stage]):
    class Meta:
        model = Stage
        fields = ["planned_rounds", "cut", "round_minutes", "wins_needed", "list_visibility"]
        help_texts = {"round_minutes": _("0 for no clock."), "cut": _("8 for a top 8, 0 for none.")}

    def __init__(self, data: Any, stage: Stage) -> None:
        super().__init__(data, instance=Stage.objects.get(pk=stage.pk), prefix=f"stage-{stage.number}")
        if stage.is_elimination:
            del self.fields["planned_rounds"]
        if stage.is_open:
            del self.fields["cut"]
