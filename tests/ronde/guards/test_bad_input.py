"""Every form of the site and every query parameter gets values that no browser sends."""

import os
import re
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import resolve

from tests.support.leaks import runs_markup
from tests.support.routes import PARAMETER, page_routes
from tests.support.world import MARKUP, reader_of, undone

pytestmark = pytest.mark.django_db

BAD = {
    "nul": "a\x00b",
    "long": "é" * 20_000,
    "huge": "9" * 30,
    "digits": "9" * 5000,
    "wide": "2147483648",
    "negative": "-1",
    "superscript": "²",
    "infinite": "1e999",
    "nested": "[" * 5000,
    "date": "9999-12-31T23:59",
    "markup": f"=1\r\n{MARKUP}%(x)s",
}
FILE = "a file"
PLAUSIBLE = {"email": "new@example.org", "password": "a-long-new-password", "date": "2026-01-01"}
# One field at a time against every value takes minutes, so by default each field meets one value in turn.
THOROUGH = os.environ.get("HYPOTHESIS_PROFILE") == "thorough"
SOURCE = "\n".join(path.read_text("utf-8") for path in sorted(settings.BASE_DIR.glob("*/views/*.py")))


class Forms(HTMLParser):
    """A page's forms, filled in as a person might."""

    def __init__(self, address, page):
        super().__init__()
        self.address, self.found, self.fields, self.select = address, [], {}, None
        self.feed(page)

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        name, value = attributes.get("name"), attributes.get("value")
        if tag == "form":
            self.fields = {}
            action = urljoin(self.address, attributes.get("action") or "")
            self.found.append(((attributes.get("method") or "get").upper(), action, self.fields))
        elif tag == "select":
            self.select = name
        elif tag == "option" and self.select and value and (self.select not in self.fields or "selected" in attributes):
            self.fields[self.select] = value
        elif attributes.get("type") == "file":
            self.fields[name] = FILE
        elif tag in ("input", "textarea", "button") and name not in (None, "csrfmiddlewaretoken"):
            needed = "required" in attributes or attributes.get("type") == "checkbox"
            self.fields.setdefault(name, value or (PLAUSIBLE.get(attributes.get("type"), "2") if needed else ""))


@pytest.fixture(scope="module")
def forms(world):
    found, clients = {}, {}
    with undone():
        upcoming = ("desk/", "desk/roster/", "desk/1/", "settings/", "settings/structure/", "control/")
        pages = [
            *(("", f"/events/{world.shop.drafting.slug}/{page}", "owner") for page in upcoming),
            ("", f"/events/{world.shop.drafting.slug}/my-list/", "player"),
            *(("", f"/accounts/{page}/", "anonymous") for page in ("login", "signup", "password/reset")),
            *world.pages(),
        ]
        for _name, address, role in pages:
            client = clients.get(role) or clients.setdefault(role, world.client(role))
            for method, action, fields in Forms(address, client.get(address).text).found:
                key = (method, resolve(urlsplit(action).path).view_name, *sorted(fields))
                found.setdefault(key, (role, method, action, fields))
    return [form for form in found.values() if form[3]]


def check(world, requests):
    clients, faults = {}, {}
    for role, method, address, data, label in requests:
        client = clients.get(role) or clients.setdefault(role, world.client(role))
        session = client.cookies.get("sessionid") and client.cookies["sessionid"].value
        with undone():
            response = client.post(address, data) if method == "POST" else client.get(address.split("?")[0], data)
        client.cookies.clear()
        client.cookies.load({"sessionid": session} if session else {})
        if response.status_code >= 500 or runs_markup(response):
            cause = repr(response.exc_info[1])[:90] if response.exc_info else "markup"
            faults.setdefault(cause, []).append(f"{method} {resolve(urlsplit(address).path).view_name} {label}")
    assert not faults, "\n".join(f"{cause} {labels[:6]}" for cause, labels in faults.items())


def test_bad_values_in_forms(world, forms):
    def requests():
        turn = 0
        for role, method, action, fields in forms:
            for name in list(fields)[:20]:
                turn += 1
                for kind in BAD if THOROUGH else [list(BAD)[turn % len(BAD)]]:
                    value = SimpleUploadedFile("a.csv", BAD[kind].encode()) if fields[name] == FILE else BAD[kind]
                    yield role, method, action, fields | {name: value}, f"{name}={kind}"

    assert len(forms) > 60
    check(world, requests())


@pytest.mark.parametrize("kind", BAD if THOROUGH else ["nul", "digits"])
def test_bad_values_in_every_parameter_that_a_view_reads(world, kind):
    read = re.findall(r'(?:GET|POST|asked)(?:\.get(?:list)?\(|\[)"(\w+)"', SOURCE)
    data = dict.fromkeys(read, BAD[kind])
    # Shorter in an address, which servers cap.
    query = dict.fromkeys(read, BAD[kind][:4400])
    requests = [
        (reader_of(route), method, world.address(route), data if method == "POST" else query, kind)
        for route in page_routes()
        for method in route.methods
        if method != "HEAD"
    ]
    assert len(data) > 20
    check(world, requests)


def test_bad_values_in_addresses(world):
    bad = {"int": ["0", "9" * 30], "slug": ["x" * 300], "str": ["%00", "9" * 5000, "%C2%B2"]}
    requests = [
        (reader_of(route), route.methods[-1], world.address(route, **{name: value}), {}, f"{name}={value[:9]}")
        for route in page_routes()
        for kind, name in PARAMETER.findall(route.pattern)
        if name not in ("event", "organisation")
        for value in bad[kind]
        if value != "0" or THOROUGH
    ]
    check(world, requests)


def test_an_oversized_form_is_refused_before_the_view(world):
    client, address = world.client("owner"), f"/events/{world.shop.drafting.slug}/desk/"
    kind = "application/x-www-form-urlencoded"
    assert client.post(address, "names=" + "x" * 3_000_000, content_type=kind).status_code == 400
    assert client.post(address, "a=1&" * 2000, content_type=kind).status_code == 400
    assert client.generic("POST", address, CONTENT_LENGTH=str(2**40)).status_code == 413
