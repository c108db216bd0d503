"""What this app puts in an event file."""

from collections import defaultdict
from typing import Any

from django.db.models import Q

from engine.pairing.draw import Draw
from engine.pairing.tables import parse_ranges
from engine.results import Outcome
from tournaments import models
from tournaments.actions.questions import as_text_answer, follow_event_question, store_answers
from tournaments.transfer.parts import Part
from web.pictures import prepare_picture


def _check_event(event: models.Event) -> None:
    event.game.format(event.format_key)
    parse_ranges(event.table_ranges)
    if not event.stages.filter(number=1, is_open=True).exists():
        raise ValueError("no first stage")
    if event.entries.filter(players=None).exists():
        raise ValueError("an entry has no player")


def _check_round(round_: models.Round) -> None:
    seats: defaultdict[int, int] = defaultdict(int)
    for match in round_.seats.filter(match__round=round_).values_list("match", flat=True):
        seats[match] += 1
    if len(seats) != round_.matches.count() or sum(seats.values()) != round_.seats.count():
        raise ValueError("a match has no seat, or a seat is in another round")
    for model in (models.Result, models.Report, models.SeatResult, models.SeatReport):
        for match, wins, outcomes in model.objects.filter(match__round=round_).values_list("match", "wins", "outcomes"):
            fits = (
                type(wins) is type(outcomes) is list and len(wins) == len(list(map(Outcome, outcomes))) == seats[match]
            )
            if not fits or any(type(won) is not int or won < 0 for won in wins):
                raise ValueError("a score does not fit its match")


def _ask_former_question(event: models.Event) -> None:
    if event.question and not event.questions.exists():
        follow_event_question(event)


def _check_answer(answer: models.Answer) -> None:
    if (
        answer.question.kind != models.Question.Kind.CHOICE
        and answer.question.clean_answer(answer.value) != answer.value
    ):
        raise ValueError("an answer does not fit its question")


def _store_former_answers(event: models.Event, answers: dict[int, Any]) -> None:
    players = [
        player for player in event.players.filter(position=0).select_related("entry") if player.entry_id in answers
    ]
    question = next(iter(as_text_answer(event, "?")))
    given = [(player, {question: answers[player.entry_id]}) for player in players]
    store_answers(
        event, given, by_staff=False, dates={(each.pk, question): each.entry.registered_at for each in players}
    )


PARTS = [
    Part(
        models.Event,
        "pk",
        own_to_site=("slug", "join_code", "revision", "version", "search_words", "starts_on", "is_hidden", "weekend"),
        check=_check_event,
        resume=_ask_former_question,
    ),
    Part(models.Picture, "events", check=lambda picture: prepare_picture(bytes(picture.content), 1, "JPEG")),
    Part(models.Stage, check=lambda stage: (stage.format, stage.scoring, list.copy(stage.set_by_attendance))),
    Part(models.Entry, own_to_site=("version",), former={"answer": _store_former_answers}),
    Part(models.Player, own_to_site=("link_salt", "profile", "is_matched_by_name", "stream_agreed_at")),
    Part(models.Question, check=models.Question.clean),
    Part(models.Answer, "player__event", check=_check_answer),
    Part(models.Qualifier, "stage__event"),
    Part(models.DraftSeat, "stage__event"),
    Part(models.Round, check=_check_round),
    Part(models.RoundDraw, "round__event", check=lambda draw: Draw.from_json(draw.settings)),
    Part(models.Match, "round__event", own_to_site=("is_featured", "featured_wins")),
    Part(models.Seat, "round__event"),
    Part(models.Result, "match__round__event"),
    Part(models.SeatResult, "match__round__event"),
    Part(models.Report, "match__round__event"),
    Part(models.SeatReport, "match__round__event"),
    Part(models.NoShow, "round__event"),
    Part(models.Adjustment),
    # Those of an event that has rounds are derived again.
    Part(models.Placing, withheld=Q(event__imported_from="")),
    Part(models.Announcement),
    Part(models.LogEntry),
]
LEFT_OUT = {
    models.EntryClaim: "It is an account's, and accounts do not travel.",
    models.EventRole: "A file grants no role.",
    models.HeldTable: "It is the weekend's, which does not travel.",
    models.RoundSnapshot: "It is taken again.",
    models.Mailing: "It was sent by this site.",
    models.EventWeight: "It is a league's.",
    models.League: "It is the organisation's.",
}
