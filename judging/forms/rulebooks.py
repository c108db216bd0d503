from django import forms
from django.utils.translation import gettext_lazy as _

from engine.games import all_games
from judging.models.rulebook import LONGEST_EDITION_NAME


class RulebookForm(forms.Form):
    game = forms.ChoiceField(label=_("Game"), choices=lambda: [(key, game.name) for key, game in all_games().items()])
    file = forms.FileField(label=_("Rulebook"), help_text=_("A text or Markdown file of at most 5 MB."))
    edition = forms.CharField(
        label=_("Edition"),
        help_text=_("Leave it empty to use the date that the book gives. An edition of the same name is replaced."),
        max_length=LONGEST_EDITION_NAME,
        required=False,
    )
