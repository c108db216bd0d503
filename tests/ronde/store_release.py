"""Write this release to `stored/`: the database and backup of its demo with a few tables dealt, and what they hold."""

import json
import os
import shutil
import tempfile
import tomllib

import django

from tests.support.paths import ROOT


def store(version):
    from online.actions.practice import open_practice
    from ronde.backups.automatic import take_snapshot
    from ronde.backups.writing import write_backup
    from ronde.demo.building import prepare_demo
    from ronde.demo.decks import SAMPLE_DECKS
    from ronde.demo.people import PLAYER, recall
    from ronde.startup import prepare_database
    from tests.ronde.test_stored_releases import STORED, what_the_site_holds
    from tournaments.models import Event

    prepare_database()
    prepare_demo(print)
    for deck in SAMPLE_DECKS:
        has_bot = deck.game_key == "altered"
        open_practice(recall(PLAYER), deck.game_key, deck.format_key, deck.text, 2 if has_bot else 1, bot=has_bot)
    rows = write_backup(STORED / f"{version}-backup.zip")
    shutil.copy(take_snapshot("release"), STORED / f"{version}-database.sqlite3.gz")
    expected = {
        "in_play": Event.objects.get(slug="demo-remote").name,
        "rows": {label: count for label, count in sorted(rows.items()) if count and label.split(".")[0] != "auth"},
        "holds": what_the_site_holds(),
    }
    (STORED / f"{version}.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(RONDE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="ronde.settings")
        django.setup()
        store(tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"])
