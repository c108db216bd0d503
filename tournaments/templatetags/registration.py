"""Filters for registering, and for the confirmation on a player's page."""

from django import template

from accounts.models import User
from tournaments.confirmations import place_of
from tournaments.models import Answer, Event, Player, Question
from tournaments.queries.questions import asked_by, unanswered_by, usual_names
from tournaments.roster_columns import RosterPlayer

register = template.Library()
register.filter(place_of)


@register.filter
def asks_questions(event: Event) -> bool:
    return asked_by(event).exists()


@register.filter
def owes_answers(player: Player) -> bool:
    return unanswered_by(player).exists()


@register.filter
def public_name_of(event: Event, user: User) -> str:
    return usual_names(user, event)[0]


@register.filter
def answers_in_words(player: RosterPlayer, questions: dict[int, Question]) -> list[str]:
    return [str(Answer(question=questions[pk], value=value)) for pk, value in player.answers.items()]
