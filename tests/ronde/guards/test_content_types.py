"""Through the whole WSGI application, since Django reads this header before any middleware runs."""

import httpx
import pytest
from django.core import signals
from django.db import close_old_connections

from ronde.wsgi import application

pytestmark = pytest.mark.django_db


@pytest.fixture
def browser():
    # As Django's test client does: the test's transaction must outlive a request.
    ends = (signals.request_started, signals.request_finished)
    for signal in ends:
        signal.disconnect(close_old_connections)
    with httpx.Client(transport=httpx.WSGITransport(application), base_url="http://localhost") as client:
        yield client
    for signal in ends:
        signal.connect(close_old_connections)


@pytest.mark.parametrize("parameter", ["charset=hex", "charset=idna", "charset=utf-7", "a*=none''%ff"])
def test_an_odd_charset_is_read_as_utf_8(browser, parameter):
    headers, half_a_pair_in_utf_7 = {"Content-Type": f"text/plain; {parameter}"}, "?q=%2B2AA-"
    paths = ["/", "/api/v1/events/", "/events/none/seat/"]
    assert [browser.get(path + half_a_pair_in_utf_7, headers=headers).status_code for path in paths] == [200, 200, 302]


def test_a_form_in_latin_1_keeps_its_accents(browser):
    headers = {"Content-Type": "text/plain; charset=ISO-8859-1"}
    assert 'value="Zoé"' in browser.get("/?q=Zo%E9", headers=headers).text
