from dataclasses import replace
from typing import Any, cast

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from engine.errors import InputError
from engine.standings import TIEBREAKERS, Scoring, Uneven
from engine.standings.scoring import MAX_POINTS, parse_floor
from tournaments.forms.events import LocalTimeInput
from tournaments.models import Stage
from tournaments.models.stage import STAGE_SETTINGS
from tournaments.queries.stages import cut_of, editable_settings, planned_rounds
from web.text import localise

TIEBREAKER_LABELS = (_("First tiebreaker"), _("Second tiebreaker"), _("Third tiebreaker"), _("Fourth tiebreaker"))


class StageForm(forms.ModelForm[Stage]):
    """Shows only what applies to the stage's system and can still change."""

    format_key = forms.ChoiceField(label=_("Format"))

    class Meta:
        model = Stage
        fields = STAGE_SETTINGS
        widgets = {"starts_at": LocalTimeInput}
        help_texts = {
            "starts_at": _("Shown to players, such as the second day’s."),
            "round_minutes": _("0 for no clock."),
            "cut": _("By rank: 8 for a top 8, 0 to skip this stage. By points: the points needed."),
        }

    def __init__(self, data: Any, stage: Stage) -> None:
        super().__init__(data, instance=Stage.objects.get(pk=stage.pk), prefix=f"stage-{stage.number}")
        offered = dict.fromkeys((*stage.event.game.formats, stage.event.format, stage.format))
        formats = [each for each in offered if each.team_size == stage.format.team_size]
        cast(forms.ChoiceField, self.fields["format_key"]).choices = [(one.key, localise(one.name)) for one in formats]
        cast(forms.ChoiceField, self.fields["system"]).choices = Stage.System.choices
        is_swiss = stage.system == Stage.System.SWISS
        applies = {
            "planned_rounds": not stage.is_elimination,
            "resets_points": not stage.is_elimination,
            "power_pairing": is_swiss,
            "separates_clubs": is_swiss and stage.number == 1,
            "third_place": stage.system == Stage.System.SINGLE_ELIMINATION and stage.format.pod_size == 2,
        }
        automatic = {"planned_rounds": planned_rounds, "cut": cut_of}
        for name, by_policy in automatic.items():
            if getattr(stage, name) is None and (name != "cut" or stage.admission == Stage.Admission.RANK):
                self.fields[name].widget.attrs["placeholder"] = _("%(number)s for now") % {"number": by_policy(stage)}
        editable = editable_settings(stage)
        self.fields = {name: each for name, each in self.fields.items() if name in editable and applies.get(name, True)}


class NewStageForm(forms.Form):
    system = forms.ChoiceField(label=_("New stage"), choices=Stage.System.choices)


class TeamSizeForm(forms.Form):
    size = forms.IntegerField(
        label=_("Players in a team"),
        min_value=1,
        max_value=5,
        help_text=_("3 for trios: each player meets the opponent who has the same seat."),
    )


class ScoringForm(forms.Form):
    win = forms.IntegerField(label=_("Points for a win"), min_value=1, max_value=MAX_POINTS)
    draw = forms.IntegerField(label=_("Points for a draw"), min_value=0, max_value=MAX_POINTS)
    loss = forms.IntegerField(label=_("Points for a loss"), min_value=0, max_value=MAX_POINTS)
    bye = forms.IntegerField(label=_("Points for a bye"), min_value=0, max_value=MAX_POINTS)
    floor = forms.CharField(
        label=pgettext_lazy("tiebreaker", "Floor"),
        max_length=20,
        help_text=_("A lower percentage is raised to this value, such as 1/3 or 0.33."),
    )
    floor_own_gw = forms.BooleanField(label=_("Floor a player’s own game-win percentage too"), required=False)
    uneven = forms.ChoiceField(
        label=_("When pods do not come out even"),
        choices=[(Uneven.SMALLER_PODS.value, _("Smaller pods, no byes")), (Uneven.BYES.value, _("Byes"))],
    )

    def __init__(self, data: Any, scoring: Scoring) -> None:
        chosen = {f"tiebreaker_{index}": key for index, key in enumerate(scoring.tiebreakers)}
        super().__init__(data, initial=scoring.to_json() | chosen)
        self.current = scoring
        del self.fields["uneven" if scoring.pod_size == 2 else "floor_own_gw"]
        choices = [("", "–"), *((key, localise(each.long)) for key, each in TIEBREAKERS.items())]
        for index, label in enumerate(TIEBREAKER_LABELS):
            self.fields[f"tiebreaker_{index}"] = forms.ChoiceField(label=label, choices=choices, required=False)

    def clean_floor(self) -> str:
        try:
            return str(parse_floor(self.cleaned_data["floor"]))
        except InputError as error:
            raise forms.ValidationError(localise(error.text)) from None

    def scoring(self) -> Scoring:
        keys = (self.cleaned_data[f"tiebreaker_{index}"] for index in range(len(TIEBREAKER_LABELS)))
        edited = Scoring.from_json(self.current.to_json() | self.cleaned_data)
        return replace(edited, tiebreakers=tuple(filter(None, keys)))


class BuildingForm(forms.Form):
    minutes = forms.IntegerField(label=_("Minutes to build"), min_value=0)
