"""The real site, pages and sockets, in Chromium."""

import os
import shutil
import socket
import threading
import time
from html.parser import HTMLParser

import pytest
import uvicorn
from django.conf import settings as django_settings
from django.db import connections
from django.test import Client
from playwright.sync_api import Locator, expect, sync_playwright

from tests.support.requirements import missing

PHONE = {"width": 375, "height": 740}
DESKTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 30_000
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

expect.set_options(timeout=PATIENCE_MS)


def find_chromium():
    names = (
        os.environ.get("RONDE_CHROMIUM"),
        "chromium-headless-shell",
        "chromium",
        "chromium-browser",
        "google-chrome",
        "chrome",
        "msedge",
    )
    return next((path for name in names if name and (path := shutil.which(name))), None)


def then_wait_for_scripts(act):
    """Playwright goes on once the next page starts to arrive, and would type into it before its scripts listen."""

    def acted(locator, *arguments, **options):
        act(locator, *arguments, **options)
        locator.page.wait_for_load_state("domcontentloaded")

    return acted


@pytest.fixture
def site_url(transactional_db, settings):
    from ronde.asgi import application

    listener = socket.create_server(("127.0.0.1", 0))
    settings.PUBLIC_URL = f"http://127.0.0.1:{listener.getsockname()[1]}"
    server = uvicorn.Server(uvicorn.Config(application, lifespan="off", log_config=None, timeout_graceful_shutdown=2))
    thread = threading.Thread(target=server.run, kwargs={"sockets": [listener]}, daemon=True)
    thread.start()
    deadline = time.monotonic() + 30
    while not server.started and time.monotonic() < deadline:
        time.sleep(0.01)
    yield settings.PUBLIC_URL
    server.should_exit = True
    thread.join(30)


@pytest.fixture
def visit(site_url, monkeypatch):
    """`visit(path, user=None, phone=False, language="en")` opens a page in a browser profile of its own.

    A script error, a refused inline style or a server error on any page fails the test.
    """
    chromium = find_chromium() or missing("Chromium is not on the PATH; install it or set RONDE_CHROMIUM")
    # Playwright runs an event loop in this thread, but never while the ORM does.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    for name in ("click", "press", "tap"):
        monkeypatch.setattr(Locator, name, then_wait_for_scripts(getattr(Locator, name)))
    faults = []

    def open_page(path="/", user=None, *, phone=False, language="en", **options):
        context = browser.new_context(
            base_url=site_url, viewport=PHONE if phone else DESKTOP, locale=language, **options
        )
        context.set_default_timeout(PATIENCE_MS)
        if user:
            client = Client()
            client.force_login(user)
            name = django_settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": site_url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(f"{page.url}: {line.text}")
        )
        page.on("response", lambda reply: reply.status >= 500 and faults.append(f"{reply.status} {reply.url}"))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(path)
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield open_page
        browser.close()
        connections.close_all()
    assert faults == []


def choose_score(page, radio):
    """On the seat page: open the winner's group, as a player does, then tick the score."""
    group = page.locator("details.winner:not([open])").filter(has=radio)
    if group.count():
        group.locator("summary").click()
    radio.check()


class _Fields(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.forms, self.select, self.area = [], None, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, value = given.get("name"), given.get("value")
        if tag == "form":
            self.forms.append({})
        elif tag == "select":
            self.select = name
        elif tag == "textarea":
            self.area, self.forms[-1][name] = name, [""]
        elif tag == "option" and ("selected" in given or self.select not in self.forms[-1]):
            self.forms[-1][self.select] = [value]
        elif tag == "input" and given.get("type") in ("checkbox", "radio"):
            if "checked" in given:
                self.forms[-1].setdefault(name, []).append("on" if value is None else value)
        elif tag == "input" and name and given.get("type") != "file":
            self.forms[-1][name] = [value or ""]

    def handle_data(self, text):
        if self.area:
            self.forms[-1][self.area] = [text.removeprefix("\n")]

    def handle_endtag(self, _tag):
        self.area = None


def form_on(response, field):
    """What a browser would post, untouched, for the page's form that has this field."""
    return next(form for form in _Fields(response.text).forms if field in form)
