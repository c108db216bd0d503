"""Gives every stored player a profile, so that each league's table stays as it was."""

from collections import defaultdict
from typing import Any

from django.db import migrations

from tournaments.names import folded


class Groups:
    """Players who are one person. Two groups join unless a fact, such as the account, tells them apart."""

    def __init__(self, players: list[Any]) -> None:
        self.members = {player.pk: [player] for player in players}
        self.leader = {player.pk: player.pk for player in players}
        self.facts: dict[int, dict[Any, Any]] = {}
        for player in players:
            self.facts[player.pk] = {} if player.entry.status == "withdrawn" else {player.event_id: player.pk}
            if account_of(player):
                self.facts[player.pk]["account"] = player.user_id

    def facts_of(self, player: Any) -> dict[Any, Any]:
        return self.facts[self.leader[player.pk]]

    def join(self, first: Any, second: Any) -> bool:
        ours, theirs = self.leader[first.pk], self.leader[second.pk]
        if ours == theirs:
            return True
        if any(self.facts[ours].get(fact, value) != value for fact, value in self.facts[theirs].items()):
            return False
        self.absorb(ours, theirs)
        return True

    def absorb(self, ours: int, theirs: int) -> None:
        self.facts[ours].update(self.facts.pop(theirs))
        self.leader.update((player.pk, ours) for player in self.members[theirs])
        self.members[ours] += self.members.pop(theirs)


def account_of(player: Any) -> int | None:
    return player.user_id if player.user and player.user.email else None


def league_lines(players: list[Any]) -> dict[str, list[Any]]:
    """The former rule: a walk-in counted for the one account of that name, or else for the name."""
    lines, accounts, taken = defaultdict(list), defaultdict(set), set()
    for player in sorted(players, key=lambda player: not account_of(player)):
        name = folded(player.name)
        if account_of(player):
            key = f"account {player.user_id}"
            accounts[name].add(key)
        else:
            key = min(accounts[name]) if len(accounts[name]) == 1 else f"name {name}"
        while (player.event_id, key) in taken:
            key += "+"
        taken.add((player.event_id, key))
        lines[key].append(player)
    return lines


def group(players: list[Any], leagues: list[set[int]]) -> Groups:
    groups = Groups(players)
    first_of_account: dict[int, Any] = {}
    for player in filter(account_of, players):
        if (first := first_of_account.setdefault(player.user_id, player)) != player:
            groups.absorb(groups.leader[first.pk], player.pk)
    tables = [league_lines([player for player in players if player.event_id in events]) for events in leagues]
    for number, lines in enumerate(tables):
        for key, line in lines.items():
            for player in line:
                groups.facts_of(player)["league", number] = key
    for line in (line for lines in tables for line in lines.values()):
        for player in line[1:]:
            groups.join(line[0], player)
    namesakes: defaultdict[Any, list[Any]] = defaultdict(list)
    for player in players:
        if "account" not in groups.facts_of(player):
            earlier = namesakes[folded(player.name)]
            if not any(groups.join(each, player) for each in earlier):
                earlier.append(player)
    return groups


def create_profiles(apps: Any, schema_editor: Any) -> None:
    player_model, profile_model = apps.get_model("tournaments", "Player"), apps.get_model("tournaments", "Profile")
    for organisation in apps.get_model("accounts", "Organisation").objects.all():
        rows = player_model.objects.filter(event__organisation=organisation)
        players = list(rows.select_related("user", "entry").order_by("pk"))
        leagues = [
            set(league.events.filter(status="finished").values_list("pk", flat=True))
            for league in apps.get_model("tournaments", "League").objects.filter(organisation=organisation)
        ]
        for members in group(players, leagues).members.values():
            members.sort(key=lambda player: player.pk)
            user = next((player.user for player in members if account_of(player)), None)
            name = user.name if user else members[-1].name
            profile = profile_model.objects.create(
                organisation=organisation,
                name=name,
                folded_name=folded(name),
                user=user,
                email="" if user else next((player.email.lower() for player in members if player.email), ""),
                created_at=members[0].entry.registered_at,
            )
            for player in members:
                player.profile = profile
                player.is_matched_by_name = not account_of(player) and bool(user or player != members[0])
        player_model.objects.bulk_update(players, ["profile", "is_matched_by_name"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0016_directory")]

    operations = [migrations.RunPython(create_profiles, migrations.RunPython.noop)]
