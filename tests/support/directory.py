"""A shop's successive events, and the people who come back to them."""

from itertools import cycle, islice, product

from payments.models import Customer
from tests.support.factories import make_event, make_user, owner_of
from tournaments.actions.directory import add_note, add_profile, bar_profile, confirm_players, merge_profiles
from tournaments.actions.events import create_event
from tournaments.actions.profiles import new_profile
from tournaments.actions.registration import NewEntry, Person, add_entries
from tournaments.models import Entry, Event, Match, Placing, Player, Profile, Result, Round, Seat, Stage

VOWELS = ["a", "e", "i", "o", "u", "an", "el", "ir", "om"]


def next_event(event, name="Next week", game="magic", format_key="modern", **details):
    return create_event(owner_of(event), event.organisation, name=name, game_key=game, format_key=format_key, **details)


def walk_in(event, name, **known):
    return add_entries(owner_of(event), event, [NewEntry([Person(name, **known)])])[0].players.get()


def confirm_everybody(event):
    confirm_players(owner_of(event), event, dict(event.players.values_list("pk", "profile")))


def fill_directory(player, note):
    """The player has a note and an alias, and somebody else is barred. Returns a value for each route's parameter."""
    owner, organisation = owner_of(player.event), player.event.organisation
    merge_profiles(owner, add_profile(owner, organisation, "Old spelling"), player.profile)
    bar_profile(owner, add_profile(owner, organisation, "Troublemaker"), note)
    return {"profile": player.profile_id, "note": add_note(owner, player.profile, note).pk}


def fill_season(event_count, player_count, seats=16):
    """Insert finished events of one round in bulk. Returns the organisation, and an account that won them all."""
    regular, model = make_user("Regular"), make_event()
    shop, stage = model.organisation, model.stages.first()
    names = (
        f"{one}{two}a {three}{four}son" for three, one, four, two in product("BDFGLMRST", "CHJKNPVW", VOWELS, VOWELS)
    )
    people = [new_profile(shop.pk, name) for name in islice(names, player_count)]
    people[0].user = regular
    Profile.objects.bulk_create(people)
    Customer.objects.bulk_create(
        Customer(organisation=shop, profile=each, currency="EUR", balance=1) for each in people
    )
    events = Event.objects.bulk_create(
        _copy(model, slug=f"{model.slug}-{n}", join_code=f"{model.pk}X{n}", status="finished")
        for n in range(event_count)
    )
    stages = Stage.objects.bulk_create(_copy(stage, event_id=event.pk) for event in events)
    rounds = Round.objects.bulk_create(
        Round(event_id=each.event_id, stage=each, number=1, seed=1, status="published") for each in stages
    )
    rivals = cycle(people[1:])
    who = [people[0] if at == 0 else next(rivals) for _event in events for at in range(seats)]
    entries = Entry.objects.bulk_create(
        Entry(event=events[n // seats], number=n % seats + 1, name=each.name, folded_name=each.folded_name)
        for n, each in enumerate(who)
    )
    Player.objects.bulk_create(
        Player(event=entry.event, entry=entry, name=each.name, profile=each, user=each.user)
        for entry, each in zip(entries, who, strict=True)
    )
    Placing.objects.bulk_create(Placing(event=each.event, entry=each, rank=each.number, points=3) for each in entries)
    matches = Match.objects.bulk_create(Match(round=each, table=n + 1) for each in rounds for n in range(seats // 2))
    Seat.objects.bulk_create(
        Seat(match=matches[n // 2], round=matches[n // 2].round, entry=each, position=n % 2)
        for n, each in enumerate(entries)
    )
    Result.objects.bulk_create(Result(match=each, version=1, wins=[2, 0], outcomes=["win", "loss"]) for each in matches)
    return shop, regular


def _copy(row, **values):
    stored = {field.attname: getattr(row, field.attname) for field in row._meta.fields if not field.primary_key}
    return type(row)(**stored | values)
