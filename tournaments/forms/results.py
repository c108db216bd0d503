"""Forms for a match's score, from staff and from players."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast
from urllib.parse import urlencode

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.results import Outcome
from tournaments.actions.results import is_being_played, may_draw, refuse_if_unlikely
from tournaments.models import Match
from tournaments.queries.stages import bye_score
from tournaments.queries.teams import SeatDuel, seat_duels, seat_results_version
from tournaments.scores import MAX_DRAWN_GAMES, Score, ScoreKind, usual_scores
from web.errors import ActionRefusedError

WinnerGroup = tuple[object | None, list[tuple[str, str, str]]]
"""A winner, or None for the draws, with each score's value, full wording and short wording."""


def choice_of(score: Score) -> str:
    """The value of a score's radio button."""
    by_games = score.kind == ScoreKind.PLAYED or Outcome.WIN in score.outcomes
    return "-".join(map(str, score.wins)) if by_games else score.kind.value


def as_form_data(score: Score) -> str:
    """What a score form sends for this score, as a query string: the value of the button that confirms it."""
    return urlencode({"choice": choice_of(score), "draws": score.draws, "out_of_draw": score.out_of_draw}, doseq=True)


def group_by_winner(scores: Mapping[str, Score], names: Sequence[object]) -> list[WinnerGroup]:
    """Each winner's scores, then the draws. Empty when naming the winner says it all, as in a pod or a single game."""
    groups: dict[int | None, list[tuple[str, str, str]]] = {}
    for value, score in scores.items():
        seat = score.outcomes.index(Outcome.WIN) if Outcome.WIN in score.outcomes else None
        games = "–".join(map(str, sorted(score.wins, reverse=True)))
        short = games if score.kind == ScoreKind.PLAYED else str(score.kind.label)
        groups.setdefault(seat, []).append((value, score.describe(names), short))
    if len(groups[0]) == 1:
        return []
    return [(None if seat is None else names[seat], choices) for seat, choices in groups.items()]


class ScoreForm(forms.Form):
    """Each choice names the winner, so that a score cannot be entered reversed."""

    choice = forms.ChoiceField(label=_("Result"), error_messages={"required": _("Choose a result.")})
    draws = forms.IntegerField(label=_("Drawn games"), required=False, min_value=0, max_value=MAX_DRAWN_GAMES)
    out_of_draw = forms.TypedMultipleChoiceField(
        label=_("In a draw: who had conceded or been eliminated?"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, match: Match, **options: Any) -> None:
        super().__init__(data, **options)
        self.scores = {choice_of(score): score for score in self.offered_scores(match)}
        self.entries = entries = match.entries
        # Worded only when read, which a blank report on the seat page never does.
        choice = cast(forms.ChoiceField, self.fields["choice"])
        choice.choices = lambda: [(value, score.describe(entries)) for value, score in self.scores.items()]
        self.is_pod = len(entries) > 2
        seats = [(seat, str(entry)) for seat, entry in enumerate(entries)]
        cast(forms.ChoiceField, self.fields["out_of_draw"]).choices = seats

    def offered_scores(self, match: Match) -> list[Score]:
        stage = match.round.stage
        return usual_scores(
            seats=len(match.entries),
            wins_needed=stage.wins_needed,
            may_draw=may_draw(match),
            team_seats=stage.team_seats,
        )

    def score(self) -> Score:
        chosen = self.scores[self.cleaned_data["choice"]].without(self.cleaned_data["out_of_draw"])
        draws = self.cleaned_data["draws"]
        return replace(chosen, draws=draws) if draws is not None and chosen.kind == ScoreKind.PLAYED else chosen


class ReportForm(ScoreForm):
    drop = forms.BooleanField(label=_("I drop from the event after this round"), required=False)

    def by_winner(self) -> list[WinnerGroup]:
        return group_by_winner(self.scores, self.entries)


class ResultForm(ScoreForm):
    seen_version = forms.IntegerField(widget=forms.HiddenInput)
    reason = forms.CharField(label=_("Reason"), required=False, max_length=500)
    replace = forms.BooleanField(label=_("Replace the recorded result"), required=False)
    confirmed = forms.BooleanField(label=_("That many games were drawn"), required=False)

    def __init__(self, data: Any, match: Match) -> None:
        """The recorded or reported score is chosen at first. Its drawn games are part of that choice alone."""
        reports = [] if match.in_conflict else match.filed_reports
        known = match.result or (reports[0] if reports else None)
        super().__init__(data, match)
        self.match = match
        if known is None:
            return
        score, choice = known.score, choice_of(known.score)
        if score.kind == ScoreKind.PLAYED and (choice not in self.scores or self.scores[choice].draws != score.draws):
            choice = f"{choice}+{score.draws}"
            self.scores[choice] = Score.of(score.wins, score.draws)
        self.initial = {"choice": choice, "out_of_draw": score.out_of_draw}

    def refuse_unless_confirmed(self) -> None:
        """A mistyped table number or count of drawn games must not go through with the usual keys."""
        data, match, result = self.cleaned_data, self.match, self.match.result
        is_replacing = result and not result.is_in_doubt and result.score != self.score() and is_being_played(match)
        if result and is_replacing and not (data["replace"] or data["reason"]):
            why = gettext("Not saved: this table already has “%(result)s”. Check its number, then tick to replace it.")
            raise ActionRefusedError(why % {"result": result.score.describe(match.entries)}, "recorded")
        if not data["confirmed"] and not self.is_pod:
            refuse_if_unlikely(match, self.score(), match.round.stage.team_seats)

    @property
    def is_unlikely(self) -> bool:
        stage = self.match.round.stage
        is_read = {"choice", "draws", "out_of_draw"} <= getattr(self, "cleaned_data", {}).keys()
        return is_read and not self.is_pod and self.score().is_unlikely(stage.wins_needed, stage.team_seats)

    def offered_scores(self, match: Match) -> list[Score]:
        seats = len(match.entries)
        if seats == 1:
            return [bye_score(match.round.stage), Score.all_lose(1, ScoreKind.MISSED)]
        return [*super().offered_scores(match), Score.all_lose(seats)]


class SeatReportForm(forms.Form):
    """A player's own duel, between teams that play seat against seat."""

    draws = forms.IntegerField(label=_("Drawn games"), required=False, min_value=0, max_value=MAX_DRAWN_GAMES)

    def __init__(self, data: Any, match: Match, duel: SeatDuel) -> None:
        super().__init__(data, auto_id="duel_%s")
        usual = usual_scores(seats=2, wins_needed=match.round.stage.wins_needed, may_draw=True)
        self.scores = {choice_of(score): score for score in usual}
        choices = [(value, score.describe(duel.players)) for value, score in self.scores.items()]
        self.fields["choice"] = forms.ChoiceField(choices=choices)
        self.players = duel.players

    def by_winner(self) -> list[WinnerGroup]:
        return group_by_winner(self.scores, self.players)

    def score(self) -> Score:
        chosen, draws = self.scores[self.cleaned_data["choice"]], self.cleaned_data["draws"]
        return replace(chosen, draws=draws) if draws is not None and chosen.kind == ScoreKind.PLAYED else chosen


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

    def take_in_new_results(self) -> None:
        """After a stale refusal, show the duels that were entered meanwhile where this form had none."""
        recorded = {self.add_prefix(duel.letter): choice_of(duel.score) for duel in self.duels if duel.score}
        self.data = {name: value or recorded.get(name, "") for name, value in self.data.items()}

    def seats(self) -> list[forms.BoundField]:
        return [self[duel.letter] for duel in self.duels]

    def scores(self) -> dict[int, Score | None]:
        """Of the duels that were changed: the others keep their drawn games, or their penalty."""
        changed = (duel for duel in self.duels if duel.letter in self.changed_data)
        return {duel.position: self.offered.get(self.cleaned_data[duel.letter]) for duel in changed}
