from typing import Any, cast

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms import LineField
from accounts.models import Organisation
from engine.games import event_games
from tournaments.actions import weekends
from tournaments.forms.events import format_choices
from tournaments.models import Event, Weekend
from tournaments.names import MAX_NAME_LENGTH
from tournaments.queries.hall import OVER
from web.decimals import CommaDecimalField
from web.time_zones import TimeZoneField, server_time_zone
from web.versions import VersionedForm
from weekends.actions import queues
from weekends.models import Queue


class WeekendForm(VersionedForm, forms.ModelForm[Weekend]):
    time_zone = TimeZoneField()

    class Meta:
        model = Weekend
        fields = weekends.SETTINGS

    def __init__(self, data: Any, organisation: Organisation, weekend: Weekend | None = None) -> None:
        new = Weekend(time_zone=organisation.time_zone or server_time_zone())
        super().__init__(data, instance=Weekend.objects.get(pk=weekend.pk) if weekend else new)


class EventChoiceField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj.starts_on} · {obj}"


class AddEventForm(forms.Form):
    event = EventChoiceField(Event.objects.none(), label=_("Event"), to_field_name="slug")

    def __init__(self, data: Any, events: Any) -> None:
        super().__init__(data)
        cast(EventChoiceField, self.fields["event"]).queryset = events.filter(weekend=None).exclude(status__in=OVER)


class QueueForm(VersionedForm, forms.ModelForm[Queue]):
    format = forms.ChoiceField(label=_("Game and format"), choices=lambda: format_choices(event_games().values()))
    field_order = ["name", "format"]

    class Meta:
        model = Queue
        fields = queues.SETTINGS
        field_classes = {"entry_fee": CommaDecimalField}

    def __init__(self, data: Any, queue: Queue | None) -> None:
        initial = {"format": f"{queue.game_key}:{queue.format_key}"} if queue else {}
        super().__init__(data, instance=queue and Queue.objects.get(pk=queue.pk), initial=initial)

    def settings(self) -> dict[str, Any]:
        settings = dict(self.cleaned_data)
        settings["game_key"], settings["format_key"] = settings.pop("format").split(":")
        return settings


class TicketForm(forms.Form):
    name = LineField(label=_("Name"), max_length=MAX_NAME_LENGTH)
    email = forms.EmailField(label=_("Email"), max_length=254, required=False)
