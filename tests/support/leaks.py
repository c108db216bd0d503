"""Who may know each of the world's secrets, and what an answer says once it is unpacked."""

import io
import re
import zipfile
from contextlib import contextmanager

from django.db import connection
from pypdf import PdfReader

from tests.support.world import MARKUP, STAFF
from tournaments.links import link_path

ORGANISERS = {"owner", "organiser"}
DESK = ORGANISERS | {"scorekeeper", "head_judge"}
JUDGES = ORGANISERS | {"head_judge", "judge"}
DRAFT_TABLE = r"2777(?<![\w.-]2777)[12](?![\w-])"


class Secrets:
    def __init__(self, world):
        shop = world.shop
        events = (shop.running, shop.drafting, shop.finished)
        players = [player for event in events for player in event.players.all()]
        self.readers = {
            shop.secret("listplayer"): {*STAFF, "player"},
            shop.secret("listopponent"): {*STAFF, "opponent"},
            f"{shop.secret('')}(?:answer|real)player": {*DESK, "player"},
            f"{shop.secret('')}(?:answer|real)opponent": {*DESK, "opponent"},
            shop.secret("plan"): {"player"},
            shop.secret("token"): {"player"},
            shop.secret("note"): JUDGES,
            shop.secret("question"): {*JUDGES, "player"},
            shop.secret("chat"): {*JUDGES, "player", "opponent"},
            shop.secret("remark"): {*DESK, "opponent"},
            shop.secret("hook"): {"owner"},
            "|".join(re.escape(webhook.secret) for webhook in shop.organisation.webhooks.all()): {"owner"},
            shop.secret("mailwalker"): DESK,
            shop.secret("mailplayer"): {*DESK, "player"},
            shop.secret("mailopponent"): {*DESK, "opponent"},
            f"{shop.secret('mail')}(?:new|helper)": ORGANISERS,
            f"{shop.secret('mail')}(?:{'|'.join(STAFF)})": set(STAFF),
            DRAFT_TABLE: set(STAFF),
            "|".join(link_path(player) for player in players): DESK,
            "|".join(rf"{event.join_code[:4]}[^\w]?{event.join_code[4:]}" for event in events): set(STAFF),
            "|".join(re.escape(player.link_salt) for player in players): set(),
            str(shop.drafting.rounds.get().seed): set(STAFF),
            world.rival.secret(""): {"stranger"},
        }

    def found_in(self, text):
        return self._among(self.readers, text)

    def leaked(self, role, text, address=""):
        """Whoever typed a secret into the address knows it already."""
        found = self._among([secret for secret, readers in self.readers.items() if role not in readers], text)
        return found - self._among(found, address)

    def _among(self, secrets, text):
        # Several times faster than re.IGNORECASE. So no secret may hold a class in capitals, such as \W.
        text = text.lower()
        return {secret for secret in secrets if re.search(secret.lower(), text)}


def text_of(response):
    content = response.getvalue()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(archive.read(name) for name in archive.namelist())
    elif content.startswith(b"%PDF"):
        content = "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages).encode()
    return f"{response.headers}\n{content.decode(errors='replace')}"


def runs_markup(response):
    """Whether what somebody typed became an element, or was read as a template."""
    is_page = response.get("Content-Type", "").startswith("text/html")
    return is_page and any(trace in response.text for trace in (MARKUP[2:7], "&lt;kbd&gt;1337"))


@contextmanager
def watching_writes():
    """The tables that are written to, apart from the visitor's session."""
    tables = set()

    def watch(execute, sql, *arguments):
        result = execute(sql, *arguments)
        written = re.match(r'(?:INSERT.*? INTO|UPDATE|DELETE FROM) "(\w+)"', sql)
        changed = sql.startswith("INSERT") or arguments[-1]["cursor"].rowcount
        if written and changed and written[1] != "django_session":
            tables.add(written[1])
        return result

    with connection.execute_wrapper(watch):
        yield tables
