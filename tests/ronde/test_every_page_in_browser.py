"""Every kind of page, in French on a phone. `RONDE_SCREENSHOTS=folder` also saves each at both widths, to look at."""

import os
from itertools import cycle

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.browser import DESKTOP
from tests.support.factories import PASSWORD
from tests.support.world import build_world

pytestmark = [pytest.mark.browser, pytest.mark.laptop]

ACCOUNT_PAGES = {
    "anonymous": [
        "login/",
        "signup/",
        "password/reset/",
        "password/reset/done/",
        "password/reset/key/1-used/",
        "none/",
    ],
    "player": ["email/", "password/change/", "logout/", "2fa/", "reauthenticate/"],
}
PHONE = {"width": 360, "height": 740}
ROWS_OF_TABS = "new Set([...document.querySelectorAll('.tabs a')].map(tab => tab.offsetTop)).size"
DRAWN_BY_SCRIPT = {"api:docs": ".opblock-tag", "online:table": ".strip", "online:replay": ".strip"}


def faults_of(page):
    violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    grave = [each for each in violations if each["impact"] in ("serious", "critical")]
    faults = [f"{each['id']}: {node['html'][:120]}" for each in grave for node in each["nodes"]]
    if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
        faults.append("wider than the phone")
    if page.evaluate(ROWS_OF_TABS) > 1:
        faults.append("more than one row of tabs")
    return faults


def save_screenshots(page, name):
    if folder := os.environ.get("RONDE_SCREENSHOTS"):
        for width, size in (("desktop", DESKTOP), ("phone", PHONE)):
            page.set_viewport_size(size)
            page.screenshot(path=f"{folder}/{width}/{name.replace(':', '-').replace('/', '-')}.png")


def test_no_page_has_a_serious_accessibility_finding_or_overflows(visit):
    world = build_world()
    world.users["player"].set_password(PASSWORD)
    world.users["player"].save()
    own = [(path, f"/accounts/{path}", role) for role, paths in ACCOUNT_PAGES.items() for path in paths]
    tabs, found = {}, {}
    # The pages share their components, so the two themes take turns.
    for (name, address, role), theme in zip(world.pages() + own, cycle(["light", "dark"]), strict=False):
        if role not in tabs:
            tabs[role] = visit("/profile/", world.users[role], language="fr")
            tabs[role].set_viewport_size(PHONE)
        page = tabs[role]
        page.emulate_media(color_scheme=theme)
        page.goto(address)
        if name in DRAWN_BY_SCRIPT:
            page.wait_for_selector(DRAWN_BY_SCRIPT[name])
        found[name] = faults_of(page)
        save_screenshots(page, name)
    assert len(found) > 90
    faulty = {name: faults for name, faults in found.items() if faults}
    assert not faulty, "\n".join(f"{name}: {faults}" for name, faults in faulty.items())
