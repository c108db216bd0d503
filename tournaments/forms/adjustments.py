from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms import LineField
from tournaments.forms.repairs import EntryField
from tournaments.models import Event
from tournaments.models.standings import MAX_ADJUSTMENT, MAX_REASON_LENGTH


class PointsForm(forms.Form):
    """What an adjustment asks, in an event or a league."""

    points = forms.IntegerField(
        label=_("Points"),
        min_value=-MAX_ADJUSTMENT,
        max_value=MAX_ADJUSTMENT,
        help_text=_("2 gives two points, -2 takes two away."),
    )
    reason = LineField(label=_("Reason"), max_length=MAX_REASON_LENGTH, help_text=_("Everyone can read it."))
    seen_last = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def catch_up(self) -> None:
        """After a refusal, whose page shows the latest adjustments: the form may be sent again."""
        self.data = {**{name: self[name].data for name in self.fields}, "seen_last": self.initial["seen_last"]}


class AdjustmentForm(PointsForm):
    def __init__(self, data: Any, event: Event) -> None:
        last = event.adjustments.last()
        super().__init__(data, initial={"seen_last": last.pk if last else 0})
        self.fields["entry"] = EntryField(event, label=_("Player"))
        self.order_fields(["entry"])
