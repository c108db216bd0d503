from django import forms
from django.utils.translation import gettext_lazy as _

from engine.cards.card import Card
from engine.files.opening import too_large
from engine.games import Game, all_games, get_game

MAX_SHEET_BYTES = 2 * 2**20


class SheetForm(forms.Form):
    game = forms.ChoiceField(label=_("Game"), choices=lambda: [(game.key, game.name) for game in all_games().values()])
    text = forms.CharField(
        label=_("Paste a table of cards"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "name,name_fr,type,cost,legal", "spellcheck": "false"}),
        help_text=_(
            "The first row names the columns: name, name_fr, type, cost, text, sets, references, and under legal, "
            "restricted or banned the formats concerned. Only the name is required."
        ),
    )
    file = forms.FileField(label=_("Or choose a file"), required=False)

    def read(self) -> tuple[Game, list[Card]]:
        game, upload = get_game(self.cleaned_data["game"]), self.cleaned_data["file"]
        if upload and upload.size > MAX_SHEET_BYTES:
            raise too_large(MAX_SHEET_BYTES)
        return game, game.cards.read_sheet(upload.read() if upload else self.cleaned_data["text"])
