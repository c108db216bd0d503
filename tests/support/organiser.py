"""An organiser who works through a running server's pages."""

import re

import httpx

from tests.support.factories import PASSWORD

EMAIL = "owner@example.org"


class Organiser(httpx.Client):
    def __init__(self, url):
        super().__init__(base_url=url, follow_redirects=True, trust_env=False, timeout=120)

    def send_form(self, path, **fields):
        if "csrftoken" not in self.cookies:
            self.get("/")
        return self.post(path, data={"csrfmiddlewaretoken": self.cookies["csrftoken"], **fields})

    def set_up_site(self, link):
        self.send_form(link, name="Owner", email=EMAIL, password=PASSWORD, organisation="Shop").raise_for_status()

    def create_event(self, players):
        """Returns the event's path."""
        details = {"starts_at": "2030-01-01T10:00", "time_zone": "UTC", "lists": "none", "level": "regular"}
        control = self.send_form("/events/new/", name="Friday", organisation=1, format="magic:modern", **details)
        event = control.url.path.removesuffix("control/")
        self.send_form(f"{event}settings/publish/").raise_for_status()
        self.send_form(f"{event}desk/", names="\n".join(f"P{number}" for number in range(players))).raise_for_status()
        return event

    def start_round(self, event):
        review = self.send_form(f"{event}control/pair/")
        assert "is published" in self.send_form(re.search(r'formaction="([^"]+/publish/)"', review.text)[1]).text

    def enter_result(self, event, table):
        form = self.get(f"{event}results/", params={"table": table})
        assert "wins 2–0." in self.send_form(form.url.path, choice="2-0", seen_version=0).text
