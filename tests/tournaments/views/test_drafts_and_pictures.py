"""Publishing a draft, an event's picture and link preview, and deleting an event."""

from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.models import Role
from notifications.models import Delivery, Topic
from payments.actions.ledger import record_payment, record_refund
from payments.actions.prizes import add_prize, hand_over, take_back_prize
from payments.models import Checkout
from tests.support.api import Api, failure
from tests.support.event_file import bring_in, event_in_round_3, repack, rows_in
from tests.support.factories import make_event, make_staff, owner_of, play_round
from tests.support.pictures import opened, picture
from tournaments.actions.events import copy_event, delete_event, finish_event, set_picture, update_event
from tournaments.actions.files import export_event
from tournaments.actions.registration import add_walk_ins
from tournaments.models import Event, Picture
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db


def test_an_event_made_on_the_site_is_a_draft_until_it_is_published(owner, client):
    shop, visitor = make_event(owner).organisation, Client()
    shop.webhooks.create(url="http://127.0.0.1:9/", topics=Topic.values, includes_unlisted=True)
    client.force_login(owner)
    typed = {"name": "Secret", "format": "magic:modern", "starts_at": "2100-01-04T19:00", "time_zone": "UTC"}
    chosen = {"organisation": shop.pk, "lists": "none", "level": "regular", "is_listed": "on"}
    assert "Publish the event" in client.post("/events/new/", typed | chosen, follow=True).text
    event = Event.objects.get(name="Secret")
    doors = (event.get_absolute_url(), f"{event.get_absolute_url()}standings/", event.join_path)

    assert [visitor.get(door).status_code for door in doors] == [404] * 3
    assert ("Secret" in visitor.get("/").text, Delivery.objects.count()) == (False, 0)
    for _twice in range(2):
        client.post(f"{event.get_absolute_url()}settings/publish/")
    assert [visitor.get(door).status_code for door in doors] == [200] * 3
    assert ("Secret" in visitor.get("/").text, Delivery.objects.count()) == (True, 1)

    client.post(f"{event.get_absolute_url()}settings/copy/", {"name": "Copy", "starts_at": "2100-01-11T19:00"})
    assert Event.objects.get(name="Copy").is_draft


def test_the_api_publishes_at_once_unless_asked(owner):
    api, copy = Api(owner), {"name": "Copy", "starts_at": "2100-01-11T19:00Z"}
    new = {"organisation": make_event(owner).organisation.slug, "game": "magic", "format": "modern", "name": "Open"}
    public, draft = (api("POST", "events/", new | more).json() for more in ({}, {"is_draft": True}))
    copies = [api("POST", f"events/{each['slug']}/copy/", copy).json() for each in (public, draft)]
    assert [each["is_draft"] for each in (public, draft, *copies)] == [False, True, False, True]
    assert api("POST", f"events/{draft['slug']}/publish/").json()["is_draft"] is False


def test_a_picture_shows_in_the_link_preview_and_a_bad_one_changes_nothing(owner, client, settings):
    event = make_event(owner, description='**Big** "night"')
    client.force_login(owner)

    def upload(content):
        file = SimpleUploadedFile("photo.png", content)
        return client.post(f"{event.get_absolute_url()}settings/picture/", {"picture": file}, follow=True).text

    upload(picture(size=(2400, 600)))
    event.refresh_from_db()
    assert "not a JPEG, PNG, WebP or GIF" in upload(b"%PDF-1.4")
    assert "is empty" in upload(b"")
    assert failure(Api(owner)("PUT", f"events/{event.slug}/picture/", b"GIF89a"))[1] == "bad_picture"
    page, served = Client().get(event.get_absolute_url()).text, Client().get(event.picture_path)
    assert f'<meta property="og:image" content="{settings.PUBLIC_URL}{event.picture_path}">' in page
    assert '· Big &quot;night&quot;">' in page
    assert (served["Content-Type"], opened(served.content).size) == ("image/jpeg", (1200, 300))
    assert Client().get(event.picture_path, headers={"If-None-Match": served["ETag"]}).status_code == 304


def test_copies_share_a_picture_until_the_last_lets_it_go(owner):
    event = make_event(owner)
    set_picture(owner, event, picture())
    copy = copy_event(owner, event, name="Next", starts_at=event.starts_at)
    set_picture(owner, event, None)
    assert list(Picture.objects.all()) == [copy.picture]
    delete_event(owner, copy)
    assert not Picture.objects.exists()


def test_an_event_file_carries_the_picture_and_a_spoilt_one_is_refused(owner):
    event = make_event(owner, is_draft=True)
    set_picture(owner, event, picture())
    arrived = bring_in(data := export_event(owner, event))
    assert (arrived.is_draft, bytes(arrived.picture.content)) == (True, bytes(event.picture.content))
    rows = rows_in(data)
    for content in ("A", "PHN2Zy8+"):
        next(row for row in rows if row["table"] == "tournaments.picture")["values"]["content"] = content
        with pytest.raises(ActionRefusedError, match="damaged"):
            bring_in(repack(rows))


def test_deleting_asks_first_and_takes_everything(client):
    event = event_in_round_3()
    owner, path = owner_of(event), f"{event.get_absolute_url()}settings/delete/"
    client.force_login(make_staff(event, Role.ORGANISER))
    assert client.post(path, {"is_sure": "on"}).status_code == 403
    client.force_login(owner)
    assert client.post(path).context["form"].errors.keys() == {"is_sure"}
    assert "is deleted" in client.post(path, {"is_sure": "on", "seen_entries": 14}, follow=True).text
    assert not Event.objects.exists()
    with pytest.raises(ActionRefusedError, match="has been deleted"):
        update_event(owner, event, name="Late")


def test_a_page_left_open_does_not_delete_those_who_registered_since(owner):
    event = make_event(owner)
    add_walk_ins(owner, event, ["Zoé"])
    with pytest.raises(ActionRefusedError, match="registered meanwhile"):
        delete_event(owner, event, seen_entries=0)


def test_an_event_stays_while_it_holds_money(owner):
    event = make_event(owner, walk_ins=2, entry_fee=Decimal("7.10"))
    entry = event.entries.get(number=1)

    def assert_stays(cause):
        with pytest.raises(ActionRefusedError, match=cause):
            delete_event(owner, event)

    line = record_payment(owner, entry, Decimal("7.10"), "cash")
    assert_stays("holds money")
    add_prize(owner, event, first_rank=1, amount=Decimal(5))
    play_round(event)
    finish_event(owner, event)
    hand_over(owner, entry)
    record_refund(owner, entry, Decimal("7.10"), "cash")
    assert_stays("holds money")
    take_back_prize(owner, entry)
    checkouts = Checkout.objects.filter(pk=entry.checkouts.create(session_id="cs_live_1", amount=1).pk)
    assert_stays("under way")
    checkouts.update(status="paid", payment=line)
    assert_stays("record must stay")
    checkouts.update(session_id="cs_test_1")
    delete_event(owner, event)
    assert not Event.objects.exists()
