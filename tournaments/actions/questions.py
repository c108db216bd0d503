"""Setting an event's questions, and storing the answers. No answer goes in the log: it must go with its account."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any

from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from engine.folding import fold
from tournaments.audit import Change, record, update_fields
from tournaments.locking import event_locked_for
from tournaments.models import Answer, Event, Player, Question
from tournaments.models.question import NO
from tournaments.queries.questions import text_question_of
from web.errors import ActionRefusedError
from web.text import one_line

ADDED = Change("question.added", _("%(actor)s added the question “%(subject)s”"), for_everyone=True)
EDITED = Change("question.edited", _("%(actor)s changed the question “%(subject)s”"), for_everyone=True)
REMOVED = Change("question.removed", _("%(actor)s removed the question “%(subject)s”"), for_everyone=True)

TERMS = ("label", "kind", "choices", "is_required", "is_asked", "position")
MOST_QUESTIONS = 20

Answers = Mapping[int, object]
"""By question's id: a text, a date, or true or false. An empty value takes the answer back."""


def add_question(actor: User, event: Event, **terms: Any) -> Question:
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        if event.questions.count() >= MOST_QUESTIONS:
            why = gettext("An event has at most %(limit)s questions.")
            raise ActionRefusedError(why % {"limit": MOST_QUESTIONS}, "too_many")
        last = event.questions.aggregate(last=Max("position"))["last"] or 0
        question = Question(event=event, **({"position": last + 1} | _tidied(terms)))
        question.full_clean()
        _refuse_double(question, question.label)
        question.save()
        _mirror_text_question(event)
        record(event, actor, ADDED, question)
        return question


def update_question(actor: User, question: Question, **terms: Any) -> None:
    """Answers stay as they were given. Those who ticked a box are asked again once its wording changes."""
    event, terms = question.event, _tidied(terms)
    with event_locked_for(actor, Permission.MANAGE_EVENT, event, question):
        if terms.get("kind", question.kind) != question.kind and question.answers.exists():
            why = gettext("This question has answers, so its kind cannot change. Add another.")
            raise ActionRefusedError(why, "has_answers")
        _refuse_double(question, terms.get("label", question.label))
        if changes := update_fields(question, terms):
            _mirror_text_question(event)
            record(event, actor, EDITED, question, before=changes["before"], after=changes["after"])


def remove_question(actor: User, question: Question, *, seen_answers: int | None = None) -> None:
    """Its answers go with it."""
    event = question.event
    with event_locked_for(actor, Permission.MANAGE_EVENT, event, question):
        if seen_answers not in (None, question.answers.count()):
            raise ActionRefusedError(gettext("Somebody changed this meanwhile. Look at it again."), "stale")
        record(event, actor, REMOVED, question)
        question.delete()
        _mirror_text_question(event)


def copy_questions(source: Event, event: Event) -> None:
    """Have `event` ask what `source` asks. The caller holds the lock and has checked who may.

    Questions are matched by wording and kind. Any other is removed, or no longer asked if it has answers.
    """
    own = {(fold(each.label), each.kind): each for each in event.questions.all()}
    for terms in source.questions.filter(is_asked=True).values(*TERMS):
        if kept := own.pop((fold(terms["label"]), terms["kind"]), None):
            update_fields(kept, dict(terms))
        else:
            event.questions.create(**terms)
    _stop_asking(event.questions.filter(pk__in=[each.pk for each in own.values()]))
    _mirror_text_question(event)


def follow_event_question(event: Event) -> None:
    """`Event.question` was set: make it the first text question. The caller holds the lock and has checked who may."""
    question, label = text_question_of(event), one_line(event.question)
    if label and question:
        _refuse_double(question, label)
        update_fields(question, {"label": label, "is_asked": True, "is_required": _stays_required(question)})
    elif label:
        _refuse_double(Question(event=event), label)
        event.questions.create(label=label, is_required=True)
    elif question:
        _stop_asking(event.questions.filter(pk=question.pk))
    _mirror_text_question(event)


def as_text_answer(event: Event, answer: str) -> Answers:
    """An entry's one `answer`, from the API or an older file. Without a text question, it is kept under “Answer”."""
    question = text_question_of(event)
    if answer and question is None:
        is_asked = bool(event.question)
        question = event.questions.create(label=event.question or "Answer", is_required=is_asked, is_asked=is_asked)
    return {question.pk: answer} if question else {}


def store_answers(
    event: Event,
    given: Iterable[tuple[Player, Answers]],
    *,
    by_staff: bool,
    dates: Mapping[tuple[int, int], datetime] | None = None,
) -> bool:
    """Check and store answers, and return whether any changed. The caller holds the lock and has checked who may.

    One that is given again keeps its date. `dates`, by player's and question's id, are those that a roster gave.
    """
    wanted = {(player.pk, question): value for player, answers in given for question, value in answers.items()}
    if not wanted:
        return False
    questions, now = event.questions.in_bulk(), timezone.now()
    players = {player for player, _question in wanted}
    known = (
        Answer.objects.filter(player__in=players) if len(players) == 1 else Answer.objects.filter(question__event=event)
    )
    earlier = {(each.player_id, each.question_id): each for each in known.select_related("question")}
    replaced, new = [], []
    for key, typed in wanted.items():
        question, old = questions.get(key[1]), earlier.get(key)
        if question is None:
            raise ActionRefusedError(gettext("This event has no such question."), "no_question")
        # A choice that is no longer offered may be kept.
        value = old.value if old and typed == old.value else question.clean_answer(typed)
        if old and old.value == value and (value == NO or not old.is_outdated):
            continue
        replaced += [old.pk] if old else []
        if value:
            details = {"wording": question.label, "given_at": (dates or {}).get(key, now), "by_staff": by_staff}
            new.append(Answer(player_id=key[0], question=question, value=value, **details))
    Answer.objects.filter(pk__in=replaced).delete()
    Answer.objects.bulk_create(new)
    return bool(replaced or new)


def refuse_unanswered(questions: Iterable[Question]) -> None:
    for question in questions:
        why = gettext("Tick “%(question)s”.") if question.is_checkbox else gettext("Answer “%(question)s”.")
        raise ActionRefusedError(why % {"question": question}, "answer_needed")


def forget_details(players: QuerySet[Player]) -> None:
    """Erase real names and answers, which no account's deletion would find once these players lose their account."""
    Answer.objects.filter(player__in=players).delete()
    players.update(real_name="")


def move_own_answers(player: Player, heir: Player | None) -> None:
    """What an account answered follows it to another entry of the event, or is erased as it leaves this one."""
    own = player.answers.filter(by_staff=False)
    if heir:
        heir.answers.filter(question__in=list(own.values_list("question", flat=True))).delete()
        own.update(player=heir)
        update_fields(heir, {"real_name": player.real_name or heir.real_name})
    own.delete()
    update_fields(player, {"real_name": ""})


def _stays_required(question: Question) -> bool:
    return question.is_required or not question.is_asked


def _stop_asking(questions: QuerySet[Question]) -> None:
    questions.filter(answers=None).delete()
    questions.update(is_asked=False)


def _mirror_text_question(event: Event) -> None:
    question = text_question_of(event)
    event.question = question.label if question and question.is_asked else ""
    event.save(update_fields=["question"])


def _refuse_double(question: Question, label: str) -> None:
    """A roster's columns are matched to questions by their wording."""
    others = Question.objects.filter(event=question.event_id).exclude(pk=question.pk or 0)
    if fold(label) in map(fold, others.values_list("label", flat=True)):
        raise ActionRefusedError(gettext("The event already has this question."), "duplicate")


def _tidied(terms: dict[str, Any]) -> dict[str, Any]:
    tidy: dict[str, Callable[[Any], object]] = {
        "label": one_line,
        "choices": lambda choices: [*filter(None, map(one_line, choices))],
    }
    return {name: tidy[name](value) if name in tidy else value for name, value in terms.items()}
