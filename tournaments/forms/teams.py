from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tournaments.forms.results import choice_of
from tournaments.models import Match
from tournaments.queries.teams import seat_duels, seat_results_version
from tournaments.scores import Score, usual_scores


class SeatResultsForm(forms.Form):
    seen_version = forms.IntegerField(widget=forms.HiddenInput)
    reason = forms.CharField(label=_("Reason"), required=False, max_length=500)

    def __init__(self, data: Any, match: Match) -> None:
        super().__init__(data, prefix="seats", initial={"seen_version": seat_results_version(match)})
        usual = usual_scores(seats=2, wins_needed=match.round.stage.wins_needed, may_draw=True)
        self.offered = {choice_of(score): score for score in (*usual, Score.all_lose(2))}
        self.duels = seat_duels(match)
        for duel in self.duels:
            choices = [(value, score.describe(duel.players)) for value, score in self.offered.items()]
            self.fields[duel.letter] = forms.ChoiceField(
                label=f"{duel.letter} · {duel.players[0]} / {duel.players[1]}",
                choices=[("", gettext("Playing")), *choices],
                initial=choice_of(duel.score) if duel.score else "",
                required=False,
            )

    def seats(self) -> list[forms.BoundField]:
        return [self[duel.letter] for duel in self.duels]

    def scores(self) -> dict[int, Score | None]:
        return {duel.position: self.offered.get(self.cleaned_data[duel.letter]) for duel in self.duels}
