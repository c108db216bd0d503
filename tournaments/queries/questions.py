"""Who has answered an event's questions, and under which names a player registers."""

from django.db.models import Count, F, Q, QuerySet

from accounts.models import User
from tournaments.models import Answer, Entry, Event, Player, Question
from tournaments.models.question import YES

_MEETS_REQUIREMENT = ~Q(question__kind=Question.Kind.CHECKBOX) | Q(value=YES, wording=F("question__label"))


def asked_by(event: Event) -> QuerySet[Question]:
    return event.questions.filter(is_asked=True)


def text_question_of(event: Event) -> Question | None:
    """The question that `Event.question`, and the API's `question` and `answer`, stand for."""
    return event.questions.filter(kind=Question.Kind.TEXT).order_by("-is_asked", "position", "id").first()


def text_answer_of(entry: Entry) -> str:
    """Its first player's answer to `text_question_of`. It reads `players` and the event's `questions` prefetched."""
    texts = [each for each in entry.event.questions.all() if each.kind == Question.Kind.TEXT]
    question = min(texts, key=lambda each: not each.is_asked, default=None)
    answers = (answer for player in entry.players.all()[:1] for answer in player.answers.all())
    return next((each.value for each in answers if question and each.question_id == question.pk), "")


def unanswered_by(player: Player) -> QuerySet[Question]:
    """The required questions that lack an answer, or a tick to their present wording."""
    met = Answer.objects.filter(_MEETS_REQUIREMENT, player=player).values("question")
    return Question.objects.filter(event=player.event_id, is_asked=True, is_required=True).exclude(pk__in=met)


def players_owing_answers(event: Event) -> QuerySet[Player]:
    required = list(asked_by(event).filter(is_required=True).values_list("pk", flat=True))
    if not required:
        return event.players.none()
    met = Answer.objects.filter(_MEETS_REQUIREMENT, question__in=required).order_by().values("player")
    return event.players.exclude(pk__in=met.annotate(met=Count("pk")).filter(met=len(required)).values("player"))


def usual_names(user: User, event: Event) -> tuple[str, str]:
    """The public and real names to register under: as last time with this organiser, if they were kept apart."""
    earlier = user.players.filter(event__organisation=event.organisation_id).order_by("-pk")
    names = (earlier.filter(event=event) or earlier).values_list("name", "real_name").first()
    return names if names and names[1] else (user.name, "")
