"""Finding a person's name in what an event has stored, and writing another in its place."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import Membership, User
from tournaments.locking import lock
from tournaments.models import Event, EventRole, LogEntry, Player


class Renaming:
    """One person in one event. It reads their names at once, before any is changed."""

    def __init__(self, event: Event, user: User, alias: str) -> None:
        self.event, self.alias = event, alias
        self.player = event.players.filter(user=user).select_related("entry").first()
        self.names = {user.name, *event.log.filter(actor=user).values_list("actor_name", flat=True)} - {""}
        others = event.players.exclude(user=user)
        self._others = {entry.label for entry in event.entries.exclude(players__user=user)}
        self._others.update(others.values_list("name", flat=True))
        by_others = event.log.filter(actor__email__isnull=False).exclude(actor=user)
        self._others.update(by_others.order_by().values_list("actor_name", flat=True).distinct())
        if self.player:
            self._add_names_of(self.player)
        self._others -= {self.player.entry.label} if self.player else set()

    def replace(self, value: Any) -> Any:
        """In text, or in each text of a JSON value."""
        if isinstance(value, str):
            return self._pattern.sub(lambda found: found[0] if found[0] in self._others else self.alias, value)
        if isinstance(value, dict):
            return {key: self.replace(each) for key, each in value.items()}
        return [self.replace(each) for each in value] if isinstance(value, list) else value

    def replace_in(self, rows: QuerySet[Any], *fields: str) -> None:
        limits = {name: getattr(rows.model._meta.get_field(name), "max_length", None) for name in fields}
        for pk, *values in rows.values_list("pk", *fields):
            pairs = ((name, old, self.replace(old)) for name, old in zip(fields, values, strict=True))
            if changed := {
                name: new[: limits[name]] if limits[name] else new for name, old, new in pairs if new != old
            }:
                rows.model.objects.filter(pk=pk).update(**changed)

    def also_as(self, spellings: Iterable[str]) -> None:
        self.names.update(spellings)
        vars(self).pop("_pattern", None)

    def _add_names_of(self, player: Player) -> None:
        """With those that staff have corrected since, newest first."""
        self.names.update([player.name, player.entry.label] if self.event.team_size == 1 else [player.name])
        edits = self.event.log.filter(change__in=["entry.edited", "player.edited"], after__has_key="name")
        for before, after in edits.values_list("before", "after"):
            if before and after and after["name"] in self.names:
                self.names.add(before["name"])

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Longest first, with other people's names that contain one: Ada Byron stays when Ada leaves."""
        own = [name.casefold() for name in self.names]
        containing = {other for other in self._others if any(name in other.casefold() for name in own)}
        names = "|".join(map(re.escape, sorted(self.names | containing, key=len, reverse=True)))
        return re.compile(rf"(?<!\w)(?:{names or re.escape(self.alias)})(?!\w)", re.IGNORECASE)


def renamings(user: User, alias: str) -> Iterator[Renaming]:
    """For each event that the person played or worked at, which stays locked until the transaction ends."""
    concerned = (
        Q(pk__in=user.players.values("event"))
        | Q(pk__in=LogEntry.objects.filter(actor=user).values("event"))
        | Q(pk__in=EventRole.objects.filter(user=user).values("event"))
        | Q(organisation__in=Membership.objects.filter(user=user).values("organisation"), status=Event.Status.RUNNING)
    )
    for event in Event.objects.filter(concerned).order_by("pk"):
        lock(event)
        yield Renaming(event, user, alias)
