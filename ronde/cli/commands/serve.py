"""`ronde serve` and `ronde migrate`: start the site."""

import argparse
import ipaddress
import os
import socket
from pathlib import Path

from engine.errors import InputError
from engine.text import Text
from ronde.cli.console import ALL_WELL, Commands, say

EVERY_ADDRESS = ("0.0.0.0", "::")
LARGEST_SOCKET_MESSAGE = 64 * 1024

_CANNOT_LISTEN = Text(
    "Cannot listen on {host}, port {port}: {cause}. Choose another with --host or --port.",
    "Impossible d’écouter sur {host}, port {port} : {cause}. Changez-en avec --host ou --port.",
)
_RUNNING = Text("Ronde is running at {url} (Ctrl+C stops it).", "Ronde tourne sur {url} (Ctrl+C pour l’arrêter).")
_LOCAL_ONLY = Text(
    "Only this computer can reach it. For players’ phones, start it with --host 0.0.0.0.",
    "Seul cet ordinateur y a accès. Pour les téléphones des joueurs, lancez-le avec --host 0.0.0.0.",
)
_NO_NETWORK = Text(
    "This computer is on no network, so phones cannot reach it. Connect it, then start Ronde again.",
    "Cet ordinateur n’est sur aucun réseau : les téléphones ne peuvent pas le joindre. "
    "Connectez-le, puis relancez Ronde.",
)
_OTHER_ADDRESSES = Text(
    "If phones cannot open that address, start again with --host and one of this computer’s others: {others}.",
    "Si les téléphones n’ouvrent pas cette adresse, relancez avec --host et une autre de cet ordinateur : {others}.",
)
_CREATING = Text(
    "Creating the database. This happens once, and takes a few seconds…",
    "Création de la base de données. Elle n’a lieu qu’une fois, et prend quelques secondes…",
)
_READY = Text("The database is up to date.", "La base de données est à jour.")
_FIRST_START = Text(
    "Create the first administrator with this one-time link:\n  {url}",
    "Créez le premier compte administrateur avec ce lien à usage unique :\n  {url}",
)


def register(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="serve the site")
    parser.add_argument("--demo", action="store_true", help="serve demo events, kept apart from real data")
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on; 0.0.0.0 opens it to the network")
    parser.add_argument("--port", type=int, default=8000)
    parser.set_defaults(run=serve)
    parser = commands.add_parser("migrate", help="prepare the database before a server's processes start")
    parser.set_defaults(run=migrate)


def serve(arguments: argparse.Namespace) -> int:
    import uvicorn

    from ronde.startup import load_django, prepare_database, prepare_server

    listener = _listen(arguments.host, arguments.port)
    address, port = listener.getsockname()[:2]
    on_network = _network_addresses() if arguments.host in EVERY_ADDRESS else []
    advice = None if os.environ.get("RONDE_PUBLIC_URL") else advice_for_phones(address, on_network)
    _describe_site(arguments.host, port, on_network)
    if arguments.demo:
        os.environ["RONDE_DEMO"] = "1"
    load_django()
    if _is_first_start():
        say(_CREATING)
    prepare_database()
    prepare_server()
    _prepare_site(advice)
    config = uvicorn.Config(
        "ronde.asgi:application",
        lifespan="off",
        log_config=None,
        access_log=False,
        ws_max_size=LARGEST_SOCKET_MESSAGE,
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run(sockets=[listener])
    return ALL_WELL


def _is_first_start() -> bool:
    from django.db import connection

    return connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists()


def advice_for_phones(listening_on: str, on_network: list[str]) -> Text | None:
    """Say what may keep phones from opening the address in the QR codes."""
    if listening_on not in EVERY_ADDRESS:
        return _LOCAL_ONLY if ipaddress.ip_address(listening_on).is_loopback else None
    if not on_network:
        return _NO_NETWORK
    return _OTHER_ADDRESSES.format(others=", ".join(on_network[1:])) if on_network[1:] else None


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
        # Connections inherit it. asyncio does not set it on such a socket, and each reply's body would wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", None) or error).split(" (while")[0]
        raise InputError(_CANNOT_LISTEN.format(host=host, port=port, cause=cause)) from None


def _describe_site(host: str, port: int, on_network: list[str]) -> None:
    """Tell the settings under which names the site is reached, so that links and QR codes work from a phone."""
    names = [f"[{host}]" if ":" in host else host]
    if host in EVERY_ADDRESS:
        machine = socket.gethostname().lower()
        names = [*(on_network or ["127.0.0.1"]), machine, f"{machine}.local"]
    os.environ["RONDE_PUBLIC_URL"] = os.environ.get("RONDE_PUBLIC_URL") or f"http://{names[0]}:{port}"
    os.environ["RONDE_ALLOWED_HOSTS"] = ",".join([*names, os.environ.get("RONDE_ALLOWED_HOSTS", "")])


def _network_addresses() -> list[str]:
    import ifaddr

    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    usable = [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
    # Shops' routers hand out 192.168; 172 is most often a virtual machine's bridge.
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))


def _prepare_site(advice: Text | None) -> None:
    from django.conf import settings

    from ronde.celery import start_background_tasks
    from ronde.demo.building import prepare_demo

    if settings.DEMO:
        prepare_demo(say)
    if not settings.REDIS_URL:
        start_background_tasks()
    say(_RUNNING.format(url=settings.PUBLIC_URL))
    if advice:
        say(advice)
    if not settings.DEMO:
        print_setup_link()


def migrate(arguments: argparse.Namespace) -> int:
    from ronde.startup import start_django

    start_django()
    say(_READY)
    print_setup_link()
    return ALL_WELL


def print_setup_link() -> None:
    from accounts.actions.people import issue_setup_link

    if link := issue_setup_link():
        say(_FIRST_START.format(url=link))
