"""Gives each customer the profile of the player who could spend its credit. No balance moves."""

from typing import Any

from django.db import migrations

from tournaments.names import MAX_NAME_LENGTH, folded


def profiles_by_key(players: Any) -> dict[str, Any]:
    """Credit was kept under an entry's label. That of a name never goes to an account, which anybody can so name."""
    found = {}
    for player in players.filter(profile__user=None).select_related("entry", "event", "profile").order_by("pk"):
        entry = player.entry
        label = entry.name if entry.namesake == 1 else f"{entry.name} ({entry.namesake})"
        found[f"name:{folded(label if player.event.team_size == 1 else player.name)}"] = player.profile
    return found


def link_customers(apps: Any, schema_editor: Any) -> None:
    customers = apps.get_model("payments", "Customer").objects
    players = apps.get_model("tournaments", "Player").objects
    for organisation in apps.get_model("accounts", "Organisation").objects.filter(
        pk__in=customers.values("organisation")
    ):
        by_key, profiles = profiles_by_key(players.filter(event__organisation=organisation)), organisation.profiles
        for customer in customers.filter(organisation=organisation).order_by("pk"):
            name, is_closed = customer.name[:MAX_NAME_LENGTH], customer.key.startswith("closed:")
            if customer.user_id:
                profile = profiles.filter(user=customer.user_id).first()
            else:
                profile = profiles.filter(name=name, user=None).first() if is_closed else by_key.get(customer.key)
            if profile is None or customers.filter(profile=profile, currency=customer.currency).exists():
                profile = by_key[customer.key] = profiles.create(
                    name=name, folded_name=folded(name), user_id=customer.user_id, is_closed=is_closed
                )
            customers.filter(pk=customer.pk).update(profile=profile)


class Migration(migrations.Migration):
    dependencies = [("payments", "0004_customer_profile")]

    operations = [migrations.RunPython(link_customers, migrations.RunPython.noop)]
