"""An event's one question becomes its first, and each entry's answer becomes its first player's."""

from typing import Any

from django.db import migrations
from django.db.models import Q


def to_questions(apps: Any, _editor: Any) -> None:
    event_model, player_model, answer_model = (
        apps.get_model("tournaments", name) for name in ("Event", "Player", "Answer")
    )
    answering = player_model.objects.filter(position=0).exclude(entry__answer="")
    for event in event_model.objects.filter(~Q(question="") | Q(pk__in=answering.values("event"))):
        # Answers may have outlived their question.
        is_asked = bool(event.question)
        question = event.questions.create(label=event.question or "Answer", is_required=is_asked, is_asked=is_asked)
        answer_model.objects.bulk_create(
            answer_model(player_id=player, question=question, value=value, wording=question.label, given_at=at)
            for player, value, at in answering.filter(event=event).values_list(
                "pk", "entry__answer", "entry__registered_at"
            )
        )


def to_single_question(apps: Any, _editor: Any) -> None:
    answers = apps.get_model("tournaments", "Answer").objects.filter(player__position=0, question__kind="text")
    for entry, value in answers.order_by("question__is_asked", "-question__position").values_list(
        "player__entry", "value"
    ):
        apps.get_model("tournaments", "Entry").objects.filter(pk=entry).update(answer=value)
    apps.get_model("tournaments", "Question").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0021_questions")]

    operations = [migrations.RunPython(to_questions, to_single_question)]
