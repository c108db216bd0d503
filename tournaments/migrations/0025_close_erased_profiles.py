"""Keeps the aliases of deleted accounts out of the directory."""

from typing import Any

from django.db import migrations


def close_profiles(apps: Any, schema_editor: Any) -> None:
    aliases = apps.get_model("tournaments", "LogEntry").objects.filter(change="player.erased").values("subject")
    apps.get_model("tournaments", "Profile").objects.filter(user=None, name__in=aliases).update(is_closed=True)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0024_notes_bars_and_mailings")]

    operations = [migrations.RunPython(close_profiles, migrations.RunPython.noop)]
