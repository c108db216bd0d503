"""An event's rows, numbered from 1 in each table so that the file says nothing of the database."""

from collections.abc import Iterator
from typing import Any

from tournaments.models import Event, Player
from tournaments.transfer.parts import Part, all_parts
from tournaments.transfer.values import write_value

Numbers = dict[object, dict[int, int]]
"""By model, each primary key's number in the file."""

_BATCH = 500


def rows_of(event: Event) -> Iterator[dict[str, Any]]:
    parts = all_parts().values()
    numbers: Numbers = {
        part.model: {pk: number for number, pk in enumerate(part.rows_of(event).values_list("pk", flat=True), 1)}
        for part in parts
    }
    # Accounts stay behind, so the address is what lets the other site send a player their link.
    addresses = dict(event.players.exclude(user__email=None).values_list("pk", "user__email"))
    for part in parts:
        for pk, *stored in part.rows_of(event).values_list("pk", *part.fields).iterator(_BATCH):
            # An online game may begin meanwhile, without the event's lock.
            if pk in numbers[part.model]:
                values = _values(part, stored, numbers)
                if part.model is Player:
                    values["email"] = addresses.get(pk, values["email"])
                yield {"table": part.label, "id": numbers[part.model][pk], "values": values}


def _values(part: Part, stored: list[Any], numbers: Numbers) -> dict[str, Any]:
    values: dict[str, Any] = {
        name: numbers[field.related_model].get(value) if field.is_relation else write_value(value)
        for (name, field), value in zip(part.fields.items(), stored, strict=True)
    }
    for (name, key), model in part.keys_in_json.items():
        if values[name]:
            values[name][key] = numbers[model].get(values[name][key])
    return values
