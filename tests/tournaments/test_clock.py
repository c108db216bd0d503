import pytest
from django.utils import translation

from tournaments.clock import Clock

HOUR = 3600


@pytest.mark.parametrize(
    ("seconds", "english", "french"),
    [
        (-65, "+1:05", "+1:05"),
        (3 * HOUR - 1, "179:59", "179:59"),
        (48 * HOUR - 1, "47 h 59", "47 h 59"),
        (168 * HOUR - 1, "6d 23h", "6\xa0j 23\xa0h"),
    ],
)
def test_a_clock_counts_in_the_unit_that_suits_its_length(seconds, english, french):
    clock = Clock(seconds, is_running=True)
    assert str(clock) == english
    with translation.override("fr"):
        assert str(clock) == french
