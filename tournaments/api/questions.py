"""An event's questions, and the shapes of answers."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.permissions import Permission, may
from tournaments.actions import entries, questions
from tournaments.api.requests import EventRequest
from tournaments.locking import lock
from tournaments.models import Answer, Player, Question
from tournaments.models.question import MAX_ANSWER_LENGTH, MAX_CHOICES
from tournaments.queries.questions import asked_by, unanswered_by
from web.api.endpoints import Endpoints
from web.api.fields import Input, IntegerField, ModelInput, ModelOutput, SeenVersionField, TextField, VersionField
from web.pages import Audience
from web.text import whole_number
from web.versions import attributes

api = Endpoints("Entries", EventRequest)
seat = Endpoints("My seat", EventRequest)
_terms_of = attributes(*questions.TERMS)
_VALUE = {"oneOf": [{"type": "string", "maxLength": MAX_ANSWER_LENGTH}, {"type": "boolean"}]}


@extend_schema_field({"type": "object", "additionalProperties": _VALUE})
class AnswersField(serializers.Field[questions.Answers, Any, Any, Any]):
    def __init__(self) -> None:
        why = 'By question\'s id: a text, a choice, an ISO date, or true or false. "" takes an answer back.'
        super().__init__(required=False, help_text=why)

    def to_internal_value(self, data: Any) -> questions.Answers:
        given = data.items() if isinstance(data, dict) else [("", None)]
        if not all(whole_number(key, 15) and isinstance(value, str | bool) for key, value in given):
            raise serializers.ValidationError(_("Give a text, or true or false, for each question’s id."))
        return {int(key): value for key, value in given}


@extend_schema_field(_VALUE)
class ValueField(serializers.ReadOnlyField):
    pass


class AnswerSerializer(ModelOutput):
    question = serializers.IntegerField(source="question_id")
    value = ValueField(source="plain_value")

    class Meta:
        model = Answer
        fields = ["question", "value", "wording", "given_at", "by_staff"]


class NewQuestion(ModelInput):
    choices = serializers.ListField(
        child=serializers.CharField(max_length=MAX_ANSWER_LENGTH), max_length=MAX_CHOICES, required=False
    )
    position = IntegerField(0, 999, required=False)

    class Meta:
        model = Question
        fields = [*questions.TERMS]


class QuestionChanges(NewQuestion):
    seen_version = SeenVersionField()

    class Meta(NewQuestion.Meta):
        fields = [*questions.TERMS, "seen_version"]


class QuestionSerializer(ModelOutput):
    choices = serializers.ListField(child=serializers.CharField())
    version = VersionField(_terms_of)

    class Meta:
        model = Question
        fields = ["id", *questions.TERMS, "version"]


class OwnDetails(ModelOutput):
    answers = AnswerSerializer(many=True)
    unanswered = serializers.SerializerMethodField(help_text="The ids of the required questions that are left.")

    class Meta:
        model = Player
        fields = ["name", "real_name", "answers", "unanswered"]

    def get_unanswered(self, player: Player) -> list[int]:
        return list(unanswered_by(player).values_list("pk", flat=True))


class OwnDetailChanges(Input):
    name = serializers.CharField(max_length=100, help_text="The public name. It can change until round 1.")
    real_name = TextField(100)
    answers = AnswersField()


@api.get("questions/", Audience.PUBLIC, QuestionSerializer, paged=True)
def list_questions(request: EventRequest) -> QuerySet[Question]:
    """The desk also gets those that are no longer asked."""
    is_desk = may(request.visitor, Permission.MANAGE_ENTRIES, request.event)
    is_staff = is_desk or may(request.visitor, Permission.MANAGE_EVENT, request.event)
    return request.event.questions.all() if is_staff else asked_by(request.event)


@api.post("questions/", Permission.MANAGE_EVENT, QuestionSerializer, body=NewQuestion, creates=True)
def add_question(request: EventRequest) -> Question:
    return questions.add_question(request.actor, request.event, **request.data)


@api.patch("questions/<int:question>/", Permission.MANAGE_EVENT, QuestionSerializer, body=QuestionChanges)
@transaction.atomic
def update_question(request: EventRequest, question: int) -> Question:
    """Those who ticked a box must tick it again once its `label` changes."""
    lock(request.event)
    found = get_object_or_404(request.event.questions.all(), pk=question)
    request.refuse_if_stale(_terms_of(found))
    questions.update_question(request.actor, found, **request.data)
    return found


@api.delete("questions/<int:question>/", Permission.MANAGE_EVENT)
def remove_question(request: EventRequest, question: int) -> None:
    """With its answers. To keep them, set `is_asked` to false instead."""
    questions.remove_question(request.actor, get_object_or_404(request.event.questions.all(), pk=question))


@seat.get("me/details/", Audience.PLAYER, OwnDetails)
def get_my_details(request: EventRequest) -> Player:
    return request.own_player


@seat.patch("me/details/", Audience.PLAYER, OwnDetails, body=OwnDetailChanges)
def update_my_details(request: EventRequest) -> Player:
    entries.update_own_details(request.actor, player := request.own_player, **request.data)
    return player
