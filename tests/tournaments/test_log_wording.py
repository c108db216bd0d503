import pytest
from django.utils import translation

from tests.support.factories import make_event
from tournaments.log_wording import describe_logged

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("logged", "french"),
    [
        ({"status": "published"}, "Statut\u00a0: Publiée"),
        ({"paid": True, "account": None}, "Payé\u00a0: Oui · Compte\u00a0: –"),
        ({"game": "magic", "format": "modern"}, "Jeu\u00a0: Magic: The Gathering · Format\u00a0: Modern"),
        ({"name": "published"}, "Nom\u00a0: published"),
        ("Round 2, table 9 · Ada / Basile", "Ronde 2, table 9 · Ada / Basile"),
        ("Ada wins 2–1", "Ada gagne 2–1"),
        ("Round Table Knights", "Round Table Knights"),
        (["1: Ada / Basile", "2: Chloé"], "1: Ada / Basile, 2: Chloé"),
    ],
)
def test_the_log_says_codes_in_the_readers_language(logged, french):
    event = make_event()
    with translation.override("fr"):
        assert describe_logged(logged, event) == french
