from functools import partial

import pytest

from engine.errors import InputError
from ronde import environment

ADDRESS = partial(environment.site_address, default="http://127.0.0.1")
LEVEL = partial(environment.log_level, default="WARNING")
NUMBER = partial(environment.number, default=7)
SWITCH = partial(environment.switch, default=True)


@pytest.mark.parametrize(
    ("read", "given", "expected"),
    [
        (NUMBER, "", 7),
        (NUMBER, " 2\r", 2),
        (SWITCH, "", True),
        (SWITCH, "Off", False),
        (SWITCH, "0", False),
        (SWITCH, "yes", True),
        (LEVEL, "info", "INFO"),
        (ADDRESS, "HTTPS://example.org/", "https://example.org"),
        (environment.words, "a.example, b.example,", ["a.example", "b.example"]),
        (environment.text, "$ecret", "$ecret"),
    ],
)
def test_an_ordinary_spelling_is_read(read, given, expected, monkeypatch):
    monkeypatch.setenv("SETTING", given)
    assert read("SETTING") == expected


@pytest.mark.parametrize(
    ("read", "given"),
    [
        (NUMBER, "one"),
        (SWITCH, "oui"),
        (LEVEL, "loud"),
        (ADDRESS, "ronde.example.org"),
        (ADDRESS, "https:///"),
        (environment.networks, "lan"),
        (environment.redis_address, "localhost:6379"),
        (environment.database, "mysql://localhost/ronde"),
        (environment.database, "postgres://ronde:hidden/word@localhost/ronde"),
        (environment.mail_server, "localhost"),
        (environment.mail_server, "smtp://ronde:hidden#word@localhost"),
    ],
)
def test_a_wrong_setting_is_named_without_its_value(read, given, monkeypatch):
    monkeypatch.setenv("SETTING", given)
    with pytest.raises(InputError, match="The setting SETTING must be") as refusal:
        read("SETTING")
    assert given not in str(refusal.value)
    assert "hidden" not in str(refusal.value)
