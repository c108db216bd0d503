"""A shop's season in Chromium: two events of its own and two played elsewhere make one league."""

from collections import Counter

from playwright.sync_api import expect

from tests.support.factories import finish_round, make_event, owner_of
from tests.support.floor import round_of
from tournaments.actions.events import create_event, finish_event
from tournaments.actions.leagues import save_league
from tournaments.actions.registration import add_walk_ins

REPORT = """EventLink            1/2/2020, 1:52 PM
Event: Store Championship (123456)

Rank   Name                    Pod    Points OMW%
-------------------------------------------------
1      Malo Roux               1      9      44
2      Emma D.                 1      6      66
3      Ana Ruiz                1      0      44
"""
SHEET = "Classement\r\n\r\nRang;Joueur;Pts\r\n3e;MARTIN Zoé;1\r\n1er;Ana Ruiz;7,5\r\n2e;Bo Li;4\r\n".encode("cp1252")
# Each event's weight, and its match points from first place down, under the people's true names.
SEASON = [
    (1, {"Emma Dupont": 6, "Malo Roux": 3, "Zoé Martin": 3, "Bo Li": 0}),
    (1, {"Zoé Martin": 3, "Emma Dupont": 0}),
    (2, {"Malo Roux": 9, "Emma Dupont": 6, "Ana Ruiz": 0}),
    (1, {"Ana Ruiz": 7.5, "Bo Li": 4, "Zoé Martin": 1}),
]
FOR_COMING, FOR_WINNING, ADJUSTMENTS = 1, 5, {"Bo Li": 4}


def table_computed_apart():
    totals = Counter(ADJUSTMENTS)
    for weight, points in SEASON:
        for place, name in enumerate(points):
            totals[name] += weight * (points[name] + FOR_COMING + FOR_WINNING * (place == 0))
    return [(rank, name, float(total)) for rank, (name, total) in enumerate(totals.most_common(), 1)]


def play(event, names, *rounds):
    add_walk_ins(owner_of(event), event, names)
    for tables in rounds:
        finish_round(round_of(event, *tables))
    finish_event(owner_of(event), event)


def test_a_league_of_own_and_imported_events_equals_a_table_computed_apart(visit):
    first = make_event(rounds=2, cut=0)
    owner, shop = owner_of(first), first.organisation
    second = create_event(owner, shop, name="Second Friday", game_key="magic", format_key="modern", rounds=1, cut=0)
    play(first, list(SEASON[0][1]), [(1, 3), (2, 4)], [(1, 2), (3, 4)])
    play(second, list(SEASON[1][1]), [(1, 2)])
    rules = {"attendance_points": FOR_COMING, "place_points": [FOR_WINNING], "qualifying_places": 2}
    home = save_league(owner, shop, None, name="Winter", events=[first, second], **rules).get_absolute_url()

    page = visit(home, owner)
    page.get_by_role("link", name="Add an event played elsewhere").click()
    page.get_by_label("Or paste the standings").fill(REPORT)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_label("Name", exact=True)).to_have_value("Store Championship")
    page.get_by_label("Date").fill("2020-01-02")
    page.get_by_role("button", name="Add the event").click()
    expect(page.get_by_text("Imported", exact=True)).to_be_visible()

    page.goto(home)
    page.get_by_role("link", name="Add an event played elsewhere").click()
    page.get_by_label("File").set_input_files({"name": "mars.csv", "mimeType": "text/csv", "buffer": SHEET})
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Name", exact=True).fill("March")
    page.get_by_label("Date").fill("2020-03-05")
    page.get_by_label("Who is MARTIN Zoé?").select_option(index=1)
    page.get_by_role("button", name="Add the event").click()

    page.goto(f"{shop.get_absolute_url()}players/{shop.profiles.get(name='Emma Dupont').pk}/")
    page.get_by_role("button", name="It is the same person").click()

    page.goto(home)
    page.get_by_role("link", name="Adjustments and weights").click()
    page.get_by_label("Player", exact=True).select_option(label="Bo Li")
    page.get_by_label("Points", exact=True).fill("4")
    page.get_by_label("Reason").fill("Taught two newcomers")
    page.get_by_role("button", name="Adjust the points").click()
    page.get_by_label("Event", exact=True).select_option(str(shop.events.get(name="Store Championship").pk))
    page.get_by_role("button", name="Set the weight").click()
    expect(page.get_by_text("× 2")).to_be_visible()

    phone = visit(home, phone=True, language="fr")
    rows = [row.locator("td, th").all_inner_texts()[:3] for row in phone.locator("tbody tr").all()]
    shown = [(int(rank), " ".join(name.split()[:2]), float(total.replace(",", "."))) for rank, name, total in rows]
    assert shown == table_computed_apart()
    expect(phone.locator("tr.cut-line")).to_contain_text(shown[1][1])
    expect(phone.get_by_text("au-dessus du double trait")).to_be_visible()
    expect(phone.get_by_text("Taught two newcomers")).to_be_visible()
