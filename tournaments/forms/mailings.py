from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms import LineField
from tournaments.models import Event
from tournaments.models.directory import MAX_BODY_LENGTH, MAX_SUBJECT_LENGTH
from tournaments.queries.mailings import event_readers

GROUP_LABELS = {"placed": _("With a place"), "waiting": _("Waiting list"), "all": _("Everyone")}


class MailingForm(forms.Form):
    subject = LineField(label=_("Subject"), max_length=MAX_SUBJECT_LENGTH)
    body = forms.CharField(label=_("Message"), max_length=MAX_BODY_LENGTH, widget=forms.Textarea({"rows": 10}))


class EventMailingForm(MailingForm):
    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data)
        choices = [(key, f"{label} ({len(event_readers(event, key))})") for key, label in GROUP_LABELS.items()]
        self.fields["group"] = forms.ChoiceField(
            label=_("Recipients"),
            choices=choices,
            help_text=_("Those without an email address, and those who stopped this event’s mail, are not counted."),
        )
        self.order_fields(["group"])
