"""Refusing a write that was prepared from values which have changed since.

A version is one short digest for each value, so a stale one tells which values changed, and nothing needs storing.
"""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from hashlib import blake2s
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from web.dates import format_date
from web.errors import ActionRefusedError

SEEN = "seen_version"
LONGEST_VERSION = 5000

Values = Mapping[str, object]


def attributes(*names: str) -> Callable[[Any], Values]:
    """A function that reads these values of a row."""
    return lambda row: {name: getattr(row, name) for name in names}


def version_of(values: Values) -> str:
    return ".".join(_digest(name, value) for name, value in values.items())


def changed_since(seen: str, values: Values) -> list[str]:
    digests = set(seen.split("."))
    return [name for name, value in values.items() if _digest(name, value) not in digests]


def refuse_if_stale(seen: str | None, values: Values) -> None:
    """The caller holds the lock and has just read `values`. A write that names no version is never stale."""
    if seen and (changed := changed_since(seen, values)):
        why = _("Somebody changed this meanwhile: %(changes)s. Nothing was saved.")
        raise ActionRefusedError(why % {"changes": ", ".join(changed)}, "stale")


def _digest(name: str, value: object) -> str:
    if isinstance(value, datetime):
        value = value.astimezone(UTC)
    elif isinstance(value, Decimal):
        value = value.normalize()
    return blake2s(f"{name}={value}".encode(errors="replace"), digest_size=4).hexdigest()


class VersionedForm(forms.BaseForm):
    """A form whose initial values are what is stored now. Build and save it under the lock.

    When they differ from those that the page showed, it is invalid and says how. It then keeps what was typed, takes
    the new value of each field that was left alone, and can be saved again.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields[SEEN] = forms.CharField(
            required=False, widget=forms.HiddenInput, initial=lambda: version_of(self._stored())
        )

    def full_clean(self) -> None:
        seen = self.data.get(self.add_prefix(SEEN))
        changes = self._catch_up(seen) if seen else []
        super().full_clean()
        if self.is_bound:
            self.cleaned_data.pop(SEEN, None)
        if changes:
            why = _("Somebody changed this meanwhile: %(changes)s. Nothing was saved. Check the form, and save again.")
            self.add_error(None, forms.ValidationError(why % {"changes": " · ".join(changes)}, "stale"))

    def _stored(self) -> dict[str, list[str]]:
        """Each field's initial value, as a browser would send it back."""
        stored = {}
        for name, field in self.fields.items():
            if name != SEEN and not isinstance(field, forms.FileField):
                value = field.prepare_value(self.get_initial_for_field(field, name))
                is_box = isinstance(field.widget, forms.CheckboxInput)
                stored[name] = _as_sent(bool(value) if is_box else field.widget.format_value(value))
        return stored

    def _catch_up(self, seen: str) -> list[str]:
        """Bring the posted data up to the stored version, and return in words what changed."""
        stored, changes = self._stored(), []
        data = self.data.copy() if isinstance(self.data, QueryDict) else QueryDict(mutable=True)
        for name in changed_since(seen, stored):
            posted = _as_sent(self[name].data)
            if posted != stored[name]:
                changes.append(_describe(self[name], stored[name]))
                if not changed_since(seen, {name: posted}):
                    data.setlist(self.add_prefix(name), stored[name])
        data[self.add_prefix(SEEN)] = version_of(stored)
        self.data = data
        return changes


def _as_sent(value: Any) -> list[str]:
    if isinstance(value, bool):
        return ["on"] if value else []
    values = value if isinstance(value, list) else [value]
    return sorted(str(each).replace("\r\n", "\n") for each in values if each not in (None, ""))


def _describe(field: forms.BoundField, values: list[str]) -> str:
    if isinstance(field.field, forms.BooleanField):
        shown = _("Yes") if values else _("No")
    elif isinstance(field.field, forms.DateTimeField):
        shown = "".join(format_date(datetime.fromisoformat(each), "j M Y, H:i") for each in values)
    else:
        labels = {str(key): str(label) for key, label in getattr(field.field, "choices", ())}
        shown = ", ".join(labels.get(each, each) for each in values or [""])
    if not shown:
        return _("“%(field)s” is now empty") % {"field": field.label}
    return _("“%(field)s” is now “%(value)s”") % {"field": field.label, "value": Truncator(shown).chars(100)}
