"""What an event asks its players, and their answers, which only they and the desk see."""

from contextlib import suppress
from datetime import date

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from engine.folding import fold
from tournaments.models.entry import Player
from tournaments.models.event import Event
from web.dates import format_date
from web.text import one_line

MAX_LABEL_LENGTH = 500
MAX_SHORT_LABEL_LENGTH = 120
MAX_ANSWER_LENGTH = 200
MAX_CHOICES = 100
ANSWER_YEARS = range(1900, 2200)
YES, NO = "yes", "no"


class Question(models.Model):
    class Kind(models.TextChoices):
        TEXT = "text", _("Short text")
        CHOICE = "choice", _("One choice in a list")
        DATE = "date", _("Date")
        CHECKBOX = "checkbox", _("Tick box, such as a consent")

    event = models.ForeignKey(Event, models.CASCADE, related_name="questions")
    label = models.CharField(_("Question"), max_length=MAX_LABEL_LENGTH)
    kind = models.CharField(_("Kind of answer"), max_length=20, choices=Kind, default=Kind.TEXT)
    choices = models.JSONField(_("Choices"), default=list, blank=True)
    is_required = models.BooleanField(_("Players must answer, or tick the box"), default=False)
    is_asked = models.BooleanField(
        _("Ask this question"), default=True, help_text=_("Untick it to stop asking, and keep the answers.")
    )
    position = models.PositiveSmallIntegerField(_("Position"), default=1)

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.label

    def clean(self) -> None:
        choices = self.choices
        if self.kind != self.Kind.CHECKBOX and len(self.label) > MAX_SHORT_LABEL_LENGTH:
            why = _("Only a tick box may have more than %(limit)s characters.")
            raise ValidationError({"label": why % {"limit": MAX_SHORT_LABEL_LENGTH}})
        if self.kind != self.Kind.CHOICE:
            if choices != []:
                raise ValidationError({"choices": _("Only a choice in a list takes choices.")})
        elif not (
            isinstance(choices, list)
            and all(isinstance(each, str) and fold(each) and len(each) <= MAX_ANSWER_LENGTH for each in choices)
            and 2 <= len(set(map(fold, choices))) == len(choices) <= MAX_CHOICES
        ):
            why = _("Give 2 to %(most)s different choices, of at most %(limit)s characters.")
            raise ValidationError({"choices": why % {"most": MAX_CHOICES, "limit": MAX_ANSWER_LENGTH}})

    @property
    def is_checkbox(self) -> bool:
        return self.kind == self.Kind.CHECKBOX

    def clean_answer(self, given: object) -> str:
        """Return an answer as it is stored, or raise `ValidationError`. Empty is no answer."""
        if given is None or given == "":
            return ""
        if self.is_checkbox:
            if isinstance(given, bool) or given in (YES, NO):
                return YES if given in (True, YES) else NO
            raise self._refusal(_("“%(question)s”: answer yes or no."))
        words = one_line(str(given)) if isinstance(given, str | date) else None
        if self.kind == self.Kind.DATE:
            with suppress(ValueError):
                if (day := date.fromisoformat(words or "")).year in ANSWER_YEARS:
                    return day.isoformat()
            raise self._refusal(_("“%(question)s”: give a date, such as 2004-12-31."))
        if self.kind == self.Kind.CHOICE:
            if choice := next((each for each in self.choices if fold(each) == fold(words or "")), None):
                return str(choice)
            raise self._refusal(_("“%(question)s”: pick one of its choices."))
        if words is None or len(words) > MAX_ANSWER_LENGTH:
            raise self._refusal(_("“%(question)s”: give a text of at most %(limit)s characters."))
        return words

    def _refusal(self, why: object) -> ValidationError:
        return ValidationError(str(why) % {"question": self.label, "limit": MAX_ANSWER_LENGTH}, "bad_answer")


class Answer(models.Model):
    player = models.ForeignKey(Player, models.CASCADE, related_name="answers")
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    value = models.CharField(max_length=MAX_ANSWER_LENGTH)
    """A text, a choice, an ISO date, `YES` or `NO`."""
    wording = models.CharField(max_length=MAX_LABEL_LENGTH)
    """The question as it read then. For a tick box, it is what was agreed to."""
    given_at = models.DateTimeField(default=timezone.now)
    by_staff = models.BooleanField(default=False)

    class Meta:
        ordering = ["question__position", "question_id"]
        constraints = [models.UniqueConstraint(fields=["player", "question"], name="one_answer_a_question")]

    def __str__(self) -> str:
        if self.question.is_checkbox:
            return str(_("Yes") if self.value == YES else _("No"))
        is_date = self.question.kind == Question.Kind.DATE
        return format_date(date.fromisoformat(self.value), "j M Y") if is_date else self.value

    @property
    def is_outdated(self) -> bool:
        """A tick agrees to the words that stood beside it, and not to later ones."""
        return self.question.is_checkbox and self.wording != self.question.label

    @property
    def plain_value(self) -> str | bool:
        return self.value == YES if self.question.is_checkbox else self.value
