"""Bans, legal sets and sizes: the site's, by an administrator, and a house format's, by its organisers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Organisation, User
from accounts.permissions import Permission, require, require_administrator
from decklists.actions.rechecks import ask_recheck, recheck_soon
from decklists.layout import rulings_in_both_languages
from decklists.models import EventFormat, FormatRuling, HouseFormat
from decklists.queries.catalogues import SiteCatalogue, catalogue_of
from decklists.queries.formats import house_format_of
from engine.cards.card import Card, name_key, reference_key
from engine.decks.formats import Kind, Ruling
from engine.games import Game, get_game
from tournaments.audit import Change, record
from tournaments.locking import event_locked_for, refuse_if_over
from tournaments.models import Event
from web.errors import ActionRefusedError
from web.text import one_line

MAX_RULINGS = 2000

HOUSE_CHOSEN = Change(
    "list.house_format_chosen", _("%(subject)s: %(actor)s changed the house format."), for_everyone=True
)
HOUSE_EDITED = Change("list.house_format_edited", _("%(actor)s edited the house format “%(subject)s”."))


def create_house_format(actor: User, organisation: Organisation, game: Game, format_key: str, name: str) -> HouseFormat:
    require(actor, Permission.CREATE_EVENTS, organisation)
    base = game.format(format_key)
    house = HouseFormat(organisation=organisation, game_key=game.key, format_key=base.key, name=one_line(name))
    house.full_clean()
    house.save()
    return house


def delete_house_format(actor: User, house: HouseFormat) -> None:
    require(actor, Permission.CREATE_EVENTS, house.organisation)
    if house.uses.exists():
        raise ActionRefusedError(gettext("An event uses this format."), "format_in_use")
    house.delete()


def use_house_format(actor: User, event: Event, format_key: str, house: HouseFormat | None) -> None:
    """Play `house` wherever the event plays `format_key`; with None, the official format again."""
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        refuse_if_over(event)
        wanted = (event.organisation_id, event.game_key, format_key)
        if house and (house.organisation_id, house.game_key, house.format_key) != wanted:
            raise ActionRefusedError(gettext("This house format does not fit the event."), "wrong_house_format")
        before = house_format_of(event, format_key)
        if before == house:
            return
        event.house_formats.filter(format_key=format_key).delete()
        if house:
            EventFormat.objects.create(event=event, format_key=format_key, house=house)
        record(event, actor, HOUSE_CHOSEN, format_key, before=before and before.name, after=house and house.name)
    recheck_soon(event, event.decklists.filter(format_key=format_key))


@transaction.atomic
def add_rulings(
    actor: User, game: Game, format_key: str, rulings: Sequence[Ruling], house: HouseFormat | None = None
) -> list[str]:
    """Add rulings to a format.

    Cards are stored by their canonical names. Returns those that the catalogue lacks, which stay as typed.
    """
    _require_editor(actor, house)
    scope = {"game_key": game.key, "format_key": game.format(format_key).key, "house": house}
    if FormatRuling.objects.filter(**scope).count() + len(rulings) > MAX_RULINGS:
        raise ActionRefusedError(gettext("This format has too many rulings."), "too_many_rulings")
    if any(ruling.since and ruling.until and ruling.until <= ruling.since for ruling in rulings):
        raise ActionRefusedError(gettext("The end must come after the start."), "bad_dates")
    named, unknown = _name_cards(rulings, catalogue_of(game, house.organisation_id if house else None))
    FormatRuling.objects.bulk_create(FormatRuling(**scope, **_columns(ruling)) for ruling in named)
    _changed(actor, game, house, added=named)
    return unknown


@transaction.atomic
def remove_ruling(actor: User, row: FormatRuling) -> None:
    _require_editor(actor, row.house)
    row.delete()
    _changed(actor, get_game(row.game_key), row.house, removed=[row.ruling])


def _require_editor(actor: User, house: HouseFormat | None) -> None:
    if house:
        require(actor, Permission.CREATE_EVENTS, house.organisation)
    else:
        require_administrator(actor)


def _columns(ruling: Ruling) -> dict[str, object]:
    dates = {"since": ruling.since, "until": ruling.until}
    return {"kind": ruling.kind.value, "subject": one_line(ruling.subject)[:200], "value": ruling.value, **dates}


def _name_cards(rulings: Sequence[Ruling], catalogue: SiteCatalogue) -> tuple[list[Ruling], list[str]]:
    on_cards = [ruling for ruling in rulings if ruling.kind not in (Kind.SET, Kind.VALUE)]
    typed = [ruling.subject for ruling in on_cards]
    typed += [str(ruling.value) for ruling in on_cards if ruling.kind is Kind.BANNED_TOGETHER]
    found = catalogue.find({key(words) for words in typed for key in (name_key, reference_key)})
    names = {words: _best_names(words, found) for words in typed}
    named = [ruling for ruling in rulings if ruling.kind in (Kind.SET, Kind.VALUE)]
    for ruling in on_cards:
        others = names[str(ruling.value)] if ruling.kind is Kind.BANNED_TOGETHER else []
        value = others[0] if others else ruling.value
        named += [replace(ruling, subject=name, value=value) for name in names[ruling.subject] or [ruling.subject]]
    return named, [words for words, known in names.items() if not known]


def _best_names(words: str, found: Mapping[str, Sequence[Card]]) -> list[str]:
    """Return the canonical names that a typed name may mean.

    Several when a game has versions of one name. A face's name never hides another card's.
    """
    key = name_key(words)
    ranks = {
        card.name: min((each.rank for each in card.all_spellings() if name_key(each.text) == key), default=0)
        for card in found.get(key) or found.get(reference_key(words), ())
    }
    return sorted(name for name, rank in ranks.items() if rank == min(ranks.values()))


def _changed(
    actor: User, game: Game, house: HouseFormat | None, *, removed: Sequence[Ruling] = (), added: Sequence[Ruling] = ()
) -> None:
    events = Event.objects.filter(house_formats__house=house) if house else Event.objects.filter(game_key=game.key)
    ask_recheck(events)
    if house:
        before, after = (rulings_in_both_languages(each, game) for each in (removed, added))
        for event in events.filter(status__in=[Event.Status.REGISTRATION, Event.Status.RUNNING]):
            record(event, actor, HOUSE_EDITED, house, before=before, after=after)
