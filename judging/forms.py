"""The judges' forms: penalties, deck checks and rulebooks."""

from collections.abc import Iterable
from itertools import product
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.games import all_games
from engine.penalties.house import CATEGORIES, HouseRule
from engine.penalties.policy import Infraction, Sanction
from engine.text import Text
from judging.actions.floor import LONGEST_EXTENSION
from judging.actions.penalties import Decision
from judging.models import LONGEST_EDITION_NAME, LONGEST_NOTES, LONGEST_REASON
from judging.queries.penalties import Record
from tournaments.models import Match
from web.text import localise

LONGEST_DIFFERENCE = 2000


def sanction_choices() -> list[tuple[str, str]]:
    return [(sanction.value, localise(sanction.label)) for sanction in Sanction]


def offence_choices(past: Record, infraction: Infraction) -> list[tuple[str, str]]:
    """Return the `code/circumstance` choices, each with the penalty that it would earn this player."""
    name = localise(infraction.name)
    labels = {"": name} | {each.key: f"{name} – {localise(each.label)}" for each in infraction.circumstances}
    return [
        (f"{infraction.code}/{key}", f"{label} → {localise(past.propose(infraction.code, key).sanction.label)}")
        for key, label in labels.items()
    ]


def played_value(wins: Iterable[int]) -> str:
    return "-".join(map(str, wins))


class MinutesForm(forms.Form):
    minutes = forms.IntegerField(
        label=_("Extension, in minutes"), min_value=0, max_value=LONGEST_EXTENSION, required=False
    )

    def value(self) -> int:
        if not self.is_valid():
            raise forms.ValidationError(
                gettext("Give a time from 0 to %(limit)s minutes.") % {"limit": LONGEST_EXTENSION}
            )
        return int(self.cleaned_data["minutes"] or 0)


class DecisionForm(MinutesForm):
    """What issuing, amending and a deck check's finding share."""

    offence = forms.CharField(max_length=60, widget=forms.HiddenInput)
    sanction = forms.ChoiceField(label=_("Penalty"), choices=sanction_choices, required=False)
    reason = forms.CharField(label=_("Reason for the deviation"), max_length=LONGEST_REASON, required=False)
    played = forms.ChoiceField(label=_("Games won so far, penalties aside"), required=False)
    in_game = forms.BooleanField(label=_("A game is in progress"), required=False)
    rule = forms.CharField(label=_("Rule number"), max_length=40, required=False)
    notes = forms.CharField(
        label=_("Notes, for judges only"), max_length=LONGEST_NOTES, required=False, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, data: Any, match: Match | None, **options: Any) -> None:
        super().__init__(data, **options)
        names = match.entries if match else []
        if match and len(names) == 2 and match.round.stage.wins_needed > 1:
            scores = product(range(match.round.stage.wins_needed), repeat=2)
            choices = [(played_value(wins), f"{names[0]} {wins[0]} – {wins[1]} {names[1]}") for wins in scores]
            self.fields["played"] = forms.ChoiceField(
                label=self.fields["played"].label, choices=choices, required=False
            )
        else:
            del self.fields["played"]

    def decision(self) -> Decision:
        data = self.cleaned_data
        code, _slash, circumstance = data["offence"].partition("/")
        return Decision(
            code=code,
            circumstance=circumstance,
            sanction=Sanction(data["sanction"]) if data["sanction"] else None,
            reason=data["reason"],
            notes=data["notes"],
            rule=data["rule"],
            played=tuple(int(won) for won in data.get("played", "").split("-") if won),
            in_game=data["in_game"],
        )

    def forget_other_match(self, match: Match | None) -> None:
        """After a refusal, keep what was typed but for the facts of a match that is no longer the player's."""
        if self.is_bound and self.data.get("match") not in (None, str(match.pk if match else 0)):
            facts = ("played", "in_game", "minutes", "together_with")
            self.data = {name: value for name, value in self.data.items() if name not in facts}

    def let_follow_proposal(self) -> None:
        choices = [("", gettext("As proposed")), *sanction_choices()]
        self.fields["sanction"] = forms.ChoiceField(label=gettext("Penalty"), choices=choices, required=False)


class IssueForm(DecisionForm):
    together_with = forms.IntegerField(required=False, min_value=1, max_value=10**9)
    names_table_loss = forms.NullBooleanField(required=False)
    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)
    match = forms.IntegerField(required=False, widget=forms.HiddenInput)
    seen_version = forms.IntegerField(required=False, widget=forms.HiddenInput)


class AmendForm(DecisionForm):
    reason = forms.CharField(label=_("Reason"), max_length=LONGEST_REASON)
    seen_version = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, match: Match | None, past: Record, **options: Any) -> None:
        super().__init__(data, match, **options)
        del self.fields["minutes"]
        offences = [choice for infraction in past.infractions for choice in offence_choices(past, infraction)]
        self.fields["offence"] = forms.ChoiceField(label=gettext("Infraction"), choices=offences)
        self.let_follow_proposal()


class RescindForm(forms.Form):
    reason = forms.CharField(label=_("Reason for rescinding"), max_length=LONGEST_REASON)
    seen_version = forms.IntegerField(required=False, widget=forms.HiddenInput)


class HouseRuleForm(forms.Form):
    name_en = forms.CharField(label=_("Name in English"), max_length=100, required=False)
    name_fr = forms.CharField(label=_("Name in French"), max_length=100, required=False)
    category = forms.ChoiceField(
        label=_("Category"), choices=lambda: [(key, localise(each.name)) for key, each in CATEGORIES.items()]
    )
    base = forms.ChoiceField(label=_("Base penalty"), choices=sanction_choices, initial=Sanction.WARNING.value)
    upgrade_at = forms.IntegerField(
        label=_("Which warning becomes a game loss"),
        help_text=_("3 for the third. Leave it empty for never."),
        min_value=2,
        max_value=20,
        required=False,
    )
    resets_daily = forms.BooleanField(label=_("The count starts again each day"), required=False)

    def house_rule(self, code: str) -> HouseRule:
        data = self.cleaned_data
        name = Text(data["name_en"], data["name_fr"])
        return HouseRule(code, name, data["category"], Sanction(data["base"]), data["upgrade_at"], data["resets_daily"])


class DifferencesForm(forms.Form):
    game = forms.IntegerField(label=_("Game number"), min_value=1, max_value=9, initial=2)
    added = forms.CharField(
        label=_("In the deck, but not in the list’s deck"),
        help_text=_("One card a line, with its quantity."),
        max_length=LONGEST_DIFFERENCE,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    missing = forms.CharField(
        label=_("Missing from the deck"),
        max_length=LONGEST_DIFFERENCE,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )


class FindingForm(DecisionForm):
    corrected_list = forms.CharField(
        label=_("Corrected list"),
        help_text=_("If you change it, it is saved as a new version."),
        required=False,
        widget=forms.Textarea({"rows": 10, "spellcheck": "false"}),
    )
    match = forms.IntegerField(required=False, widget=forms.HiddenInput)
    seen_list = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, match: Match | None, past: Record, **options: Any) -> None:
        super().__init__(data, match, **options)
        findings = (past.scale.infraction(code) for code in (past.scale.deck_problem, past.scale.decklist_problem))
        choices = [
            ("", gettext("No problem")),
            *(choice for each in findings for choice in offence_choices(past, each)),
        ]
        self.fields["offence"] = forms.ChoiceField(choices=choices, required=False, widget=forms.RadioSelect)
        self.let_follow_proposal()

    def clean_offence(self) -> str:
        """The empty value means “No problem”, which the judge must choose like any other finding."""
        if "offence" not in self.data:
            raise forms.ValidationError(gettext("Choose a finding, or “No problem”."))
        return str(self.cleaned_data["offence"])

    def correction(self) -> str:
        """Return the corrected list, or nothing if the judge left it as it was."""
        text: str = self.cleaned_data["corrected_list"]
        return "" if text.split() == self.initial.get("corrected_list", "").split() else text


class RulebookForm(forms.Form):
    game = forms.ChoiceField(label=_("Game"), choices=lambda: [(key, game.name) for key, game in all_games().items()])
    file = forms.FileField(label=_("Rulebook"), help_text=_("The publisher’s PDF, or a text or Markdown file."))
    edition = forms.CharField(
        label=_("Edition"),
        help_text=_("Leave it empty to use the date that the book gives. An edition of the same name is replaced."),
        max_length=LONGEST_EDITION_NAME,
        required=False,
    )
