import re
from dataclasses import replace
from pathlib import Path

import pytest
from django.urls import get_resolver
from django.utils import translation

from engine.standings import Scoring, Uneven
from engine.text import Text
from tests.support.event_file import bring_in
from tests.support.factories import make_event
from tests.support.floor import round_of
from tournaments.actions.events import EDITED
from tournaments.actions.latecomers import add_late_entry, mark_no_show
from tournaments.actions.registration import NewEntry, Person
from tournaments.actions.results import enter_result
from tournaments.actions.stages import set_scoring
from tournaments.audit import KINDS, logged_score, record
from tournaments.log_wording import describe_logged, describe_subject, tell
from tournaments.models import LogEntry
from tournaments.scores import Score

pytestmark = pytest.mark.django_db

STORED = sorted((Path(__file__).parents[1] / "ronde/stored_events").glob("*.ronde"))


@pytest.mark.parametrize(
    ("logged", "french"),
    [
        ({"status": "published"}, "Statut\u00a0: Publiée"),
        ({"paid": True, "account": None}, "Payé\u00a0: Oui · Compte\u00a0: –"),
        ({"game": "magic", "format": "modern"}, "Jeu\u00a0: Magic: The Gathering · Format\u00a0: Modern"),
        ({"name": "published"}, "Nom\u00a0: published"),
        (logged_score(Score.of([1, 2]), ["Basile", "Ada"]), "Ada gagne 2–1"),
        ({"missed": {"2": "bye"}}, "Ronde 2\u00a0: Bye"),
        # An earlier release stored sentences, which read as their author saw them.
        ("Ada wins 2–1", "Ada wins 2–1"),
        ("Round Table Knights", "Round Table Knights"),
        (["1: Ada / Basile", "2: Chloé"], "1: Ada / Basile, 2: Chloé"),
    ],
)
def test_the_log_says_codes_in_the_readers_language(logged, french):
    event = make_event()
    with translation.override("fr"):
        assert describe_logged(logged, event) == french


def logged_evening(owner, language):
    with translation.override(language):
        event = make_event(owner, walk_ins=8, format_key="commander")
        stage = event.stages.first()
        set_scoring(owner, stage, replace(stage.scoring, win=7, uneven=Uneven.BYES, tiebreakers=("omw",)))
        first, second = round_of(event, (1, 2, 3, 4), (5, 6, 7, 8)).matches.all()
        enter_result(owner, first, Score.of([1, 0, 0, 0]))
        enter_result(owner, first, Score.of([0, 0, 0, 0], 1))
        enter_result(owner, first, Score.of([0, 0, 0, 0], 1).without([3]))
        mark_no_show(owner, second, second.entries)
        add_late_entry(owner, event, NewEntry([Person("Zoé")]))
    return [tell(line, event) for line in event.log.exclude(change__in=["round.paired", "event.created"])]


@pytest.mark.parametrize("reader", ["en", "fr"])
def test_the_log_reads_the_same_whatever_language_its_author_used(owner, reader):
    with translation.override(reader):
        assert logged_evening(owner, "fr") == logged_evening(owner, "en")


def test_every_scoring_setting_has_words():
    event, settings = make_event(), Scoring().to_json()
    with translation.override("fr"):
        words = describe_logged(settings, event).split(" · ")
    assert [
        name
        for name, line in zip(settings, words, strict=True)
        if name.replace("_", " ") in line.split("\u00a0")[0].lower() and name != "bye"
    ] == []
    assert not {"smaller_pods", "omw"} & set(re.findall(r"\w+", " ".join(words)))


def test_the_engines_wording_is_logged_in_both_languages_and_an_announcement_as_typed(owner):
    event = make_event(owner)
    line = record(event, owner, EDITED, "Ada wins", after=Text("Warning", "Avertissement"))
    with translation.override("fr"):
        assert (describe_subject(line, event), describe_logged(line.after, event)) == (
            "Ada wins",
            "Avertissement",
        )


@pytest.fixture
def every_kind():
    """Loading the routes declares every app's changes."""
    assert get_resolver().url_patterns
    return KINDS.values()


def lines_of(entry, event, language="fr"):
    with translation.override(language):
        told = tell(entry, event)
    return " | ".join([told.sentence, *told.details]).replace("\u00a0", " ")


@pytest.mark.usefixtures("every_kind")
@pytest.mark.parametrize(
    ("change", "stored", "french"),
    [
        ("round.published", {"subject": "Round 2", "about": {"round": 2}}, "Ada a publié la ronde 2."),
        ("clock.set", {"subject": "Round 2", "after": "9:00"}, "Ada a réglé le chrono de la ronde 2. | Après : 9:00"),
        (
            "schedule.changed",
            {"after": {"ends_at_hour": "20:30:00"}},
            "Ada a modifié le calendrier des rondes. | Heure de fin : 20 h 30",
        ),
        ("entry.dropped", {"subject": "Éric", "reason": "Train"}, "Ada a noté l’abandon d’Éric. | Motif : Train"),
        ("entry.dropped", {"subject": "Ada", "after": {"status": "dropped"}}, "Ada a abandonné le tournoi."),
        ("entry.checked_in", {"subject": "Zoé", "after": {"checked_in": True}}, "Ada a pointé Zoé."),
        ("entry.checked_in", {"subject": "Zoé", "after": {"checked_in": False}}, "Ada a annulé le pointage de Zoé."),
        (
            "payment.refunded",
            {"subject": "Zoé", "after": {"amount": "-7.10", "method": "cash"}},
            "Ada a remboursé 7,10 € à Zoé. | Moyen de paiement : Espèces",
        ),
        (
            "event.edited",
            {"before": {"entry_fee": "5.00", "venue": ""}, "after": {"entry_fee": "7.50", "venue": "Cave"}},
            "Ada a modifié les réglages du tournoi. | Frais d’inscription : 5 € → 7,50 € · Lieu : – → Cave",
        ),
        ("repeat.skipped", {"subject": "2027-02-01"}, "Ada a sauté la date du 1er février 2027."),
        ("announcement.made", {"subject": "100 %(actor)s"}, "Ada a annoncé : « 100 %(actor)s »"),
        (
            "result.corrected",
            {"subject": "Ronde 1, table 2 · Léa / Zoé", "before": "Léa gagne 2–0", "after": "Zoé gagne 2–1"},
            "Ronde 1, table 2 · Léa / Zoé : Ada a corrigé le résultat en « Zoé gagne 2–1 ». | Avant : Léa gagne 2–0",
        ),
        ("later.kind", {}, "Ada a fait une modification que cette version ne connaît pas (later.kind)."),
    ],
)
def test_the_log_reads_as_sentences(change, stored, french):
    assert lines_of(LogEntry(change=change, actor_name="Ada", **stored), make_event()) == french


def test_every_kind_of_change_is_a_sentence(every_kind):
    for change in every_kind:
        for sentence in map(str, filter(None, (change.sentence, change.own, change.undone))):
            assert re.fullmatch(r".*%\((actor|subject|round)\)s.*[.”]", sentence), change.code


@pytest.mark.usefixtures("every_kind")
@pytest.mark.parametrize("file", STORED, ids=lambda file: file.stem)
def test_what_a_release_logged_fills_its_sentence(file):
    event = bring_in(file.read_bytes())
    for entry in event.log.all():
        with translation.override("fr"):
            sentence = tell(entry, event).sentence
        assert entry.change in KINDS
        assert not re.search(r"(?<!\d)–|%\(|[{}]", sentence)
