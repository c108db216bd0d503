"""Reads settings from the environment, and finds the data folder. An empty variable is unset; a wrong one is named."""

import logging
import os
import secrets
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from environ import Env
from filelock import FileLock
from platformdirs import user_data_path

from engine.errors import InputError
from engine.text import Text

Value = TypeVar("Value")

# Without the value, which may hold a password.
_WRONG = Text("The setting {name} must be {expected}.", "Le réglage {name} doit être {expected}.")
_ADDRESS = Text(
    "an address such as {example}, with the signs of its password percent-encoded (%23 for #)",
    "une adresse comme {example}, où les signes du mot de passe sont encodés (%23 pour #)",
)
_ONE_OF = Text("one of: {choices}", "l’une de ces valeurs : {choices}")
_NO = ("0", "false", "off", "no", "n")
DATABASE_FILE = "ronde.sqlite3"
KEY_FILE = "secret_key"
DEMO_FOLDER = "demo"


def text(name: str, default: str = "") -> str:
    given = os.environ.get(name, "")
    return given if given.strip() else default


def words(name: str) -> list[str]:
    return [word.strip() for word in text(name).split(",") if word.strip()]


def key_pair(prefix: str) -> dict[str, str]:
    """Read a sign-in provider's `…_CLIENT_ID` and `…_CLIENT_SECRET`. Empty if neither is set."""
    names = {"client_id": f"{prefix}_CLIENT_ID", "secret": f"{prefix}_CLIENT_SECRET"}
    given = {key: text(name).strip() for key, name in names.items() if text(name)}
    if len(given) == 1:
        (missing,) = names.keys() - given.keys()
        expected = Text("the other key of the pair", "l’autre clé de la paire")
        raise InputError(_WRONG.format(name=names[missing], expected=expected))
    return given


def number(name: str, default: int) -> int:
    return _read(name, str(default), int, Text("a whole number", "un nombre entier"))


def switch(name: str, *, default: bool) -> bool:
    def parse(value: str) -> bool:
        return value.lower() not in _NO and (value.lower() in Env.BOOLEAN_TRUE_STRINGS or bool(int(value)))

    return _read(name, str(default), parse, Text("0 or 1", "0 ou 1"))


def choice(name: str, default: str, choices: list[str]) -> str:
    known = {each.lower(): each for each in choices}
    return _read(name, default, lambda value: known[value.lower()], _ONE_OF.format(choices=", ".join(choices)))


def log_level(name: str, default: str) -> str:
    return choice(name, default, list(logging.getLevelNamesMapping()))


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    expected = Text("networks such as 192.168.1.0/24,127.0.0.1", "des réseaux comme 192.168.1.0/24,127.0.0.1")
    return _read(name, "", lambda _value: [ip_network(each, strict=False) for each in words(name)], expected)


def site_address(name: str, default: str) -> str:
    def parse(value: str) -> str:
        if not urlsplit(address := _with_scheme(value, "http", "https")).hostname:
            raise ValueError
        return address.rstrip("/")

    expected = Text("an address such as https://example.org", "une adresse comme https://example.org")
    return _read(name, default, parse, expected)


def redis_address(name: str) -> str:
    expected = _ADDRESS.format(example="redis://host:6379/0")
    return _read(name, "", lambda value: value and _with_scheme(value, "redis", "rediss"), expected)


def database(name: str) -> dict[str, Any]:
    def parse(value: str) -> dict[str, Any]:
        found: dict[str, Any] = Env.db_url_config(value)
        if not found["ENGINE"].endswith(("postgresql", "sqlite3")):
            raise ValueError
        return found

    return _read(name, "", parse, _ADDRESS.format(example="postgres://user:password@host/name"))


def mail_server(name: str) -> dict[str, Any]:
    def parse(value: str) -> dict[str, Any]:
        found = dict(Env.email_url_config(address := _with_scheme(value, *Env.EMAIL_SCHEMES)))
        # Port 465 speaks TLS from the first byte, which is what smtps means, except on the ports made for STARTTLS.
        port = found["EMAIL_PORT"]
        if port == 465 or (address.startswith("smtps:") and port not in (25, 587, 2525)):
            found |= {"EMAIL_USE_SSL": True, "EMAIL_USE_TLS": False}
        return found

    return _read(name, "", parse, _ADDRESS.format(example="smtp+tls://user:password@host:587"))


def default_sender(mail_user: str | None, public_url: str) -> str:
    """The mail server's account if it is an address, which most servers insist on, or else one at the site's name."""
    if mail_user and "@" in mail_user:
        return f"Ronde <{mail_user}>"
    host = urlsplit(public_url).hostname or ""
    is_a_name = ":" not in host and not host.replace(".", "").isdecimal()
    return f"Ronde <ronde@{host if is_a_name else 'localhost'}>"


def _with_scheme(address: str, *schemes: str) -> str:
    parts = urlsplit(address)
    # Reading the port checks it: an unencoded sign in a password leaves a piece of the password there.
    if parts.scheme not in schemes or parts.port == 0:
        raise ValueError
    return parts.scheme + address[len(parts.scheme) :]


def _read(name: str, default: str, parse: Callable[[str], Value], expected: Text) -> Value:
    try:
        return parse(text(name, default).strip())
    except (ValueError, KeyError):
        raise InputError(_WRONG.format(name=name, expected=expected)) from None


def is_demo() -> bool:
    return switch("RONDE_DEMO", default=False)


def data_folder() -> Path:
    chosen = os.environ.get("RONDE_DATA_DIR")
    folder = Path(chosen).expanduser().resolve() if chosen else user_data_path("ronde", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if is_demo():
        folder /= DEMO_FOLDER
        folder.mkdir(exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """The key made on first start. Under a lock, so that processes starting together agree on one."""
    path = folder / KEY_FILE
    with FileLock(folder / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(64), encoding="ascii")
        return path.read_text(encoding="ascii").strip()
