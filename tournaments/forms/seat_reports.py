from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from tournaments.forms.results import choice_of
from tournaments.models import Match
from tournaments.queries.teams import SeatDuel
from tournaments.scores import MAX_DRAWN_GAMES, Score, ScoreKind, usual_scores


class SeatReportForm(forms.Form):
    """A player's own duel, between teams that play seat against seat."""

    draws = forms.IntegerField(label=_("Drawn games"), required=False, min_value=0, max_value=MAX_DRAWN_GAMES)

    def __init__(self, data: Any, match: Match, duel: SeatDuel) -> None:
        super().__init__(data, auto_id="duel_%s")
        usual = usual_scores(seats=2, wins_needed=match.round.stage.wins_needed, may_draw=True)
        self.scores = {choice_of(score): score for score in usual}
        choices = [(value, score.describe(duel.players)) for value, score in self.scores.items()]
        self.fields["choice"] = forms.ChoiceField(choices=choices)

    def score(self) -> Score:
        chosen, draws = self.scores[self.cleaned_data["choice"]], self.cleaned_data["draws"]
        return replace(chosen, draws=draws) if draws is not None and chosen.kind == ScoreKind.PLAYED else chosen
