"""The full-text index of rulebooks: FTS5 on SQLite, a GIN index on PostgreSQL."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_ADD = "INSERT INTO judging_article_index (rowid, words) VALUES (new.id, new.words);"
_REMOVE = (
    "INSERT INTO judging_article_index (judging_article_index, rowid, words) VALUES ('delete', old.id, old.words);"
)

CREATE = {
    "sqlite": [
        "CREATE VIRTUAL TABLE judging_article_index USING fts5(words, content='judging_article', content_rowid='id')",
        f"CREATE TRIGGER judging_article_added AFTER INSERT ON judging_article BEGIN {_ADD} END",
        f"CREATE TRIGGER judging_article_removed AFTER DELETE ON judging_article BEGIN {_REMOVE} END",
        f"CREATE TRIGGER judging_article_changed AFTER UPDATE ON judging_article BEGIN {_REMOVE} {_ADD} END",
        "INSERT INTO judging_article_index (judging_article_index) VALUES ('rebuild')",
    ],
    "postgresql": ["CREATE INDEX judging_article_index ON judging_article USING gin (to_tsvector('simple', words))"],
}
DROP = {
    "sqlite": [
        *(f"DROP TRIGGER judging_article_{change}" for change in ("added", "removed", "changed")),
        "DROP TABLE judging_article_index",
    ],
    "postgresql": ["DROP INDEX judging_article_index"],
}


def create_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in CREATE[editor.connection.vendor]:
        editor.execute(statement)


def drop_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in DROP[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("judging", "0001_initial")]
    operations = [migrations.RunPython(create_index, drop_index)]
