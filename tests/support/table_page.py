"""Browsers at one table, used as players use them."""

from contextlib import contextmanager

from playwright.sync_api import expect


def zone(page, zone_id):
    return page.locator(f'[data-zone="{zone_id}"]').last


def cards(page, zone_id):
    return page.locator(f'[data-zone="{zone_id}"] .piece')


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def choose(page, *labels):
    """Go down a menu that is open."""
    for label in labels:
        page.locator(".menu").get_by_text(label).last.click()


def drag(page, card, target):
    card.hover(position={"x": 12, "y": 12})
    page.mouse.down()
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2, steps=2)
    page.mouse.up()


def counter(page, seat, key):
    return page.locator(f'[data-player="{seat}"] [data-counter="{key}"] b')


class Browsers:
    """One page for each seat, in seat order."""

    def __init__(self, pages):
        self.pages = pages

    def wait_for_deal(self):
        for page in self.pages:
            expect(page.locator("#table")).to_have_attribute("data-version", "0")

    @contextmanager
    def acting(self, seat):
        """One action, which every browser must then show."""
        version = int(self.pages[seat].locator("#table").get_attribute("data-version"))
        yield self.pages[seat]
        for page in self.pages:
            page.wait_for_selector(f'#table[data-version="{version + 1}"]')

    def holder(self, selector):
        return next((seat for seat, page in enumerate(self.pages) if page.locator(selector).count()), None)

    def press(self, seat, label):
        with self.acting(seat) as page:
            press(page, label)

    def answer(self, label):
        """Whoever is being asked."""
        self.press(self.holder("form.ask"), label)

    def pick(self, seat, where, count, label):
        page = self.pages[seat]
        for index in range(count):
            page.locator(f"{where} .piece").nth(index).click(position={"x": 12, "y": 12})
        self.press(seat, label)

    def pass_priority(self, times=1):
        for _ in range(times):
            with self.acting(self.holder("#pass")) as page:
                page.locator("#pass").click()

    def play(self, seat, to):
        with self.acting(seat) as page:
            drag(page, cards(page, f"hand.{seat}").first, zone(page, to))

    def set_counter(self, seat, name, value):
        with self.acting(seat) as page:
            page.locator(f'[data-player="{seat}"]').get_by_text("…").click()
            page.locator("dialog").get_by_label(name, exact=True).fill(str(value))
            page.keyboard.press("Enter")

    def concede(self, seat):
        with self.acting(seat) as page:
            press(page, "Game")
            choose(page, "Concede")
            press(page, "Concede")
