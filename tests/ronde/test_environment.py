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


@pytest.mark.parametrize(
    ("address", "from_the_start", "starttls"),
    [
        ("smtps://mail.example.org:465", True, False),
        ("smtps://mail.example.org", True, False),
        ("smtp+tls://mail.example.org:465", True, False),
        ("smtp+ssl://mail.example.org:2465", True, False),
        ("smtps://mail.example.org:587", False, True),
        ("smtp+tls://mail.example.org:587", False, True),
        ("smtp://mail.example.org:25", False, False),
    ],
)
def test_a_mail_servers_kind_of_tls_follows_its_scheme_and_port(address, from_the_start, starttls, monkeypatch):
    monkeypatch.setenv("SETTING", address)
    found = environment.mail_server("SETTING")
    assert (found.get("EMAIL_USE_SSL", False), found.get("EMAIL_USE_TLS", False)) == (from_the_start, starttls)


@pytest.mark.parametrize(
    ("user", "site", "sender"),
    [
        ("shop@example.org", "http://192.168.1.5:8000", "shop@example.org"),
        ("apikey", "https://play.example.org", "ronde@play.example.org"),
        (None, "http://192.168.1.5:8000", "ronde@localhost"),
    ],
)
def test_the_sender_is_the_mail_account_or_else_the_site(user, site, sender):
    assert environment.default_sender(user, site) == f"Ronde <{sender}>"


def test_a_providers_keys_come_as_a_pair(monkeypatch):
    assert environment.key_pair("PAIR") == {}
    monkeypatch.setenv("PAIR_CLIENT_ID", "123\r")
    with pytest.raises(InputError, match="PAIR_CLIENT_SECRET"):
        environment.key_pair("PAIR")
    monkeypatch.setenv("PAIR_CLIENT_SECRET", "hush")
    assert environment.key_pair("PAIR") == {"client_id": "123", "secret": "hush"}
