"""Setting a question, and the fields in which a player's names and answers are typed."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms import LineField
from tournaments.actions.questions import TERMS, Answers
from tournaments.models import Player, Question
from tournaments.models.question import MAX_ANSWER_LENGTH, MAX_LABEL_LENGTH
from tournaments.names import MAX_NAME_LENGTH
from tournaments.queries.questions import asked_by
from web.versions import VersionedForm, version_of


class LinesField(forms.CharField):
    """A list of texts, typed one a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class QuestionForm(VersionedForm, forms.Form):
    label = LineField(
        label=_("Question"),
        max_length=MAX_LABEL_LENGTH,
        help_text=_("Such as “Your Riot ID”, or “I agree to appear in photos”."),
    )
    kind = forms.ChoiceField(label=_("Kind of answer"), choices=Question.Kind.choices)
    choices = LinesField(
        label=_("Choices"),
        required=False,
        max_length=25_000,
        help_text=_("For a list: one a line."),
        widget=forms.Textarea({"rows": 3}),
    )
    is_required = forms.BooleanField(label=_("Players must answer, or tick the box"), required=False)
    is_asked = forms.BooleanField(
        label=_("Ask this question"), required=False, help_text=_("Untick it to stop asking, and keep the answers.")
    )
    position = forms.IntegerField(label=_("Position"), min_value=0, max_value=999)

    def __init__(self, data: Any, question: Question | None = None) -> None:
        super().__init__(data, initial=question and {name: getattr(question, name) for name in TERMS})
        if question is None:
            del self.fields["is_asked"], self.fields["position"]


class AnswerFields:
    """Adds a field to a form for each question, and reads the answers back. Staff may leave any of them empty."""

    def __init__(
        self, form: forms.BaseForm, questions: Iterable[Question], player: Player | None = None, *, by_staff: bool
    ) -> None:
        self.form, self.by_staff = form, by_staff
        suffix = f"_{player.position}" if player and player.position and by_staff else ""
        self.questions = {f"question_{each.pk}{suffix}": each for each in questions}
        stored = player.answers.select_related("question") if player else ()
        values = {each.question_id: each.plain_value for each in stored if not each.is_outdated}
        for name, question in self.questions.items():
            form.fields[name] = _field(question, values.get(question.pk), question.is_required and not by_staff)
        if (boxes := {name: each.label for name, each in self.questions.items() if each.is_checkbox}) and not by_staff:
            form.fields["seen_wording"] = WordingField(version_of(boxes))

    def __iter__(self) -> Any:
        return (self.form[name] for name in self.questions)

    def answers(self) -> Answers:
        """What staff left alone is left out, so that an empty box is not taken for the player's refusal."""
        names = [name for name in self.questions if not self.by_staff or name in self.form.changed_data]
        return {self.questions[name].pk: self.form.cleaned_data[name] for name in names}


class WordingField(forms.CharField):
    """Refuses, once, a form whose tick boxes were reworded since it was shown: nobody agrees to unseen words."""

    def __init__(self, version: str) -> None:
        super().__init__(required=False, initial=version, widget=forms.HiddenInput)

    def bound_data(self, data: Any, initial: Any) -> Any:
        return initial

    def is_stale(self, seen: str | None) -> bool:
        return bool(seen) and seen != self.initial


class OwnAnswersForm(forms.Form):
    """A form in which players answer for themselves."""

    answer_fields: AnswerFields

    def clean(self) -> None:
        field = self.fields.get("seen_wording")
        if isinstance(field, WordingField) and field.is_stale(self.cleaned_data.get("seen_wording")):
            raise forms.ValidationError(_("The questions have just changed. Read them, and send the form again."))


class OwnDetailsForm(VersionedForm, OwnAnswersForm):
    def __init__(self, data: Any, player: Player) -> None:
        super().__init__(data)
        if not player.event.has_started:
            self.fields["name"] = public_name_field(initial=player.name)
        self.fields["real_name"] = real_name_field(initial=player.real_name)
        self.answer_fields = AnswerFields(self, asked_by(player.event), player, by_staff=False)
        for name, question in self.answer_fields.questions.items():
            # A consent can always be taken back.
            self.fields[name].required &= not (question.is_checkbox and self.fields[name].initial)


def public_name_field(**options: Any) -> LineField:
    help_text = _("As it will appear on pairings.")
    return LineField(label=_("Public name"), max_length=MAX_NAME_LENGTH, help_text=help_text, **options)


def real_name_field(**options: Any) -> LineField:
    wording = {"label": _("Real name"), "help_text": _("If it differs from the public name. Only staff see it.")}
    return LineField(max_length=MAX_NAME_LENGTH, required=False, **(wording | options))


def _field(question: Question, value: object, is_required: bool) -> forms.Field:
    options: dict[str, Any] = {"label": question.label, "required": is_required, "initial": value}
    if question.is_checkbox:
        return forms.BooleanField(**options)
    if not question.is_required:
        options["help_text"] = _("You may leave this empty.")
    if question.kind == Question.Kind.CHOICE:
        offered = dict.fromkeys(["", *question.choices, value or ""])
        return forms.ChoiceField(choices=[(each, each) for each in offered], **options)
    if question.kind == Question.Kind.DATE:
        # As text, so that the question checks it: a browser sends an ISO date, in every language.
        options["validators"] = [question.clean_answer]
        return LineField(widget=forms.TextInput({"type": "date"}), **options)
    return LineField(max_length=MAX_ANSWER_LENGTH, **options)
