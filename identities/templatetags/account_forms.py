"""Ronde's labels for allauth's forms."""

from django import template
from django.forms import BaseForm
from django.utils.translation import gettext_lazy as _

register = template.Library()

_LABELS = {
    "code": _("Code"),
    "email": _("Email"),
    "login": _("Email"),
    "oldpassword": _("Present password"),
    "password": _("Password"),
    "password1": _("Password"),
    "password2": _("The same, once more"),
    "recipient": _("Email"),
}
_NEW_PASSWORD_HELP = _("At least 8 characters, and not a common password.")


@register.filter
def reworded(form: BaseForm) -> BaseForm:
    """Relabel a form's fields, and drop the placeholders that only repeat their labels."""
    for field in form:
        if field.name in _LABELS:
            is_new = field.name == "password1"
            field.label = _("New password") if is_new and "password2" in form.fields else _LABELS[field.name]
            field.help_text = field.field.help_text = _NEW_PASSWORD_HELP if is_new else ""
            field.field.widget.attrs.pop("placeholder", None)
    return form
