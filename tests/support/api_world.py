"""An event in its second round that holds one of everything, and a secret wherever one can be kept."""

from types import SimpleNamespace

from accounts.actions.organisations import invite_member
from accounts.actions.tokens import create_token
from decklists.actions.catalogues import add_cards
from decklists.actions.decks import save_deck
from decklists.actions.formats import add_rulings, create_house_format
from decklists.actions.lists import save_plan, submit_list
from decklists.actions.staff import accept_card
from decklists.models import AddedCard
from engine.decks.formats import Kind, Ruling
from judging.actions.deck_checks import start_check
from judging.actions.floor import call_judge
from judging.actions.penalties import Decision, issue_penalty
from judging.models import Article, Edition
from judging.queries.penalties import scale_of
from notifications.actions import save_webhook
from online.actions.check_in import say
from online.actions.settings import configure_remote_play
from tests.support.directory import fill_directory
from tests.support.factories import make_event, make_user, play_round, start_round
from tests.support.money import open_till
from tests.support.weekend import open_weekend
from tournaments.actions.adjustments import adjust_points
from tournaments.actions.announcements import announce
from tournaments.actions.events import invite_staff
from tournaments.actions.guests import claim_entry
from tournaments.actions.latecomers import mark_no_show
from tournaments.actions.leagues import adjust_league_points, save_league
from tournaments.actions.questions import add_question
from tournaments.actions.registration import NewEntry, Person, add_entries

LIST = "56 Island\n4 Hushcard"


def make_world():
    owner, player = make_user("Owner", is_administrator=True), make_user("Ada")
    rivals = [make_user(f"Rival {number}") for number in range(4)]
    event = make_event(owner, players=[player, *rivals], rounds=3, cut=4)
    organisation, game = event.organisation, event.game
    add_entries(owner, event, [NewEntry([Person(f"Walk-in {n}", f"hushmail{n}@example.org")]) for n in range(3)])
    own = event.players.get(user=player)
    decklist = submit_list(player, own, LIST)
    configure_remote_play(owner, event, mode="elsewhere")
    play_round(event)
    round_ = start_round(event)
    match = round_.matches.get(seats__entry=own.entry)
    other, absent, spare = round_.matches.exclude(pk=match.pk)
    mark_no_show(owner, absent, absent.entries[:1])
    code = next(each.code for each in scale_of(event).infractions if each.base in ("warning", "none"))
    room = match.rooms.get()
    say(player, room, "Hushchat", "1")
    house = create_house_format(owner, organisation, game, "modern", "House")
    add_rulings(owner, game, "modern", [Ruling(Kind.BANNED, "Opt")], house)
    add_cards(owner, game, game.cards.read_sheet("name,type\nIsland,Basic Land"), organisation)
    edition = Edition.objects.create(game_key=game.key, name="2030-01-01", language="en")
    Article.objects.create(edition=edition, position=0, kind="rule", number="100.1", key="100.1", body="Play.")
    hidden = make_event(owner, name="Hushevent", is_listed=False, walk_ins=4)
    hidden.organisation = organisation
    hidden.save()
    links = [invite_member(owner, organisation, "judge", "hushstaff@example.org"), invite_staff(owner, event, "judge")]
    create_token(owner, "Spare", ["play"])
    league = save_league(owner, organisation, None, events=[event, hidden], name="League")
    names = {
        "event": event.slug,
        "organisation": organisation.slug,
        "game": game.key,
        "format_key": "modern",
        "stage": 1,
        "round_id": round_.pk,
        "match": match.pk,
        "entry": own.entry.number,
        "player": own.pk,
        "claim": claim_entry(event.players.filter(user=None).last(), None).claims.get().pk,
        "grant": event.staff.get().pk,
        "announcement": announce(owner, event, "Lunch").pk,
        "adjustment": adjust_points(owner, own.entry, 1, "Costume").pk,
        "no_show": round_.no_shows.get().pk,
        "league": league.slug,
        "league_adjustment": adjust_league_points(owner, league, own.profile, 1, "Helped").pk,
        "webhook": save_webhook(owner, organisation, None, url="https://hooks.test/hushhook", is_active=False).pk,
        "decklist": decklist.pk,
        "form": game.decks.exports[0].key,
        "deck": save_deck(player, None, game.key, "modern", "Hushplan deck", LIST).pk,
        "plan": save_plan(player, decklist, "Hushplan", []).pk,
        "accepted": accept_card(owner, event, "Hushcard", "New").pk,
        "house": house.pk,
        "ruling": house.rulings.get().pk,
        "card": AddedCard.objects.get().pk,
        "penalty": issue_penalty(owner, own, Decision(code, notes="Hushnotes")).number,
        "call_id": call_judge(player, match, "Hushquestion").pk,
        "check": start_check(owner, match)[match.entries.index(own.entry)].pk,
        "code": code,
        "edition": edition.pk,
        "number": "100.1",
        "room": room.key,
        "game_number": 1,
        "question": add_question(owner, event, label="Shirt", kind="choice", choices=["S", "M"]).pk,
        "unique": 1,
        "account": rivals[0].pk,
        **open_till(event),
        **fill_directory(own, "A remark"),
        **open_weekend(event)[0],
        "token_id": owner.api_tokens.get().pk,
    }
    opponent = next(entry for entry in match.entries if entry != own.entry)
    rival = next(user for user in rivals if not opponent.players.filter(user=user).exists())
    return SimpleNamespace(
        owner=owner,
        player=player,
        rival=rival,
        event=event,
        hidden=hidden,
        round=round_,
        match=match,
        other=other,
        spare=spare,
        absent=absent,
        names=names,
        invitations=[link.rstrip("/").rpartition("/")[2] for link in links],
    )
