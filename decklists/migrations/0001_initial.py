import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("tournaments", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Catalogue",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game_key", models.CharField(max_length=30, unique=True)),
                ("revision", models.UUIDField(default=uuid.uuid4)),
                ("refreshes_daily", models.BooleanField(default=False)),
                ("asked_at", models.DateTimeField(blank=True, null=True)),
                (
                    "job",
                    models.CharField(
                        choices=[
                            ("none", "None"),
                            ("waiting", "Waiting"),
                            ("downloading", "Downloading"),
                            ("reading", "Reading"),
                            ("saving", "Saving"),
                        ],
                        default="none",
                        max_length=20,
                    ),
                ),
                ("job_upload", models.CharField(blank=True, max_length=40)),
                ("job_replaces", models.BooleanField(default=False)),
                ("job_percent", models.PositiveSmallIntegerField(default=0)),
                ("job_seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("job_error", models.JSONField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game_key", models.CharField(max_length=30)),
                ("is_current", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("size", models.PositiveIntegerField(default=0)),
                ("names", models.TextField(blank=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_current", True)), fields=("game_key",), name="one_current_edition"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="HouseFormat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game_key", models.CharField(max_length=30)),
                ("format_key", models.CharField(max_length=40)),
                ("name", models.CharField(max_length=80, verbose_name="Name")),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="house_formats",
                        to="accounts.organisation",
                    ),
                ),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="PendingRecheck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tournaments.event"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SideboardPlan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("format_key", models.CharField(max_length=40)),
                ("name", models.CharField(max_length=100)),
                ("moves", models.JSONField()),
                ("notes", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sideboard_plans",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sideboard_plans",
                        to="tournaments.player",
                    ),
                ),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="StoredCard",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("data", models.TextField()),
                (
                    "edition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING, related_name="cards", to="decklists.edition"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AcceptedCard",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300)),
                ("reason", models.CharField(max_length=500)),
                (
                    "accepted_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="accepted_cards",
                        to="tournaments.event",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [models.UniqueConstraint(fields=("event", "name"), name="accepted_once")],
            },
        ),
        migrations.CreateModel(
            name="AddedCard",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game_key", models.CharField(max_length=30)),
                ("key", models.CharField(max_length=300)),
                ("data", models.JSONField()),
                ("is_correction", models.BooleanField(default=False)),
                (
                    "organisation",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="added_cards",
                        to="accounts.organisation",
                    ),
                ),
            ],
            options={
                "ordering": ["key"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("game_key", "organisation", "key"), name="added_once_an_organisation"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("organisation", None)), fields=("game_key", "key"), name="added_once_a_site"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Decklist",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("format_key", models.CharField(max_length=40)),
                ("from_stage", models.PositiveSmallIntegerField(default=1)),
                ("text", models.TextField()),
                ("cards", models.JSONField()),
                ("submitted_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("version", models.PositiveIntegerField()),
                ("is_current", models.BooleanField(default=True)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("player", "Submitted by the player"),
                            ("staff", "Entered by staff"),
                            ("recheck", "Read again with a newer catalogue"),
                        ],
                        default="player",
                        max_length=20,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=500)),
                ("name", models.CharField(blank=True, max_length=100)),
                ("archetype", models.CharField(blank=True, max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[("legal", "Legal"), ("unverified", "Unverified"), ("illegal", "Not legal")],
                        max_length=20,
                    ),
                ),
                ("own_problems", models.JSONField(blank=True, default=list)),
                ("team_problems", models.JSONField(blank=True, default=list)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="tournaments.event"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="tournaments.player"
                    ),
                ),
                (
                    "submitted_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["player_id", "format_key", "from_stage", "version"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("player", "format_key", "from_stage", "version"), name="one_list_a_version"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("is_current", True)),
                        fields=("player", "format_key", "from_stage"),
                        name="one_current_list",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="FormatRuling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game_key", models.CharField(max_length=30)),
                ("format_key", models.CharField(max_length=40)),
                ("kind", models.CharField(max_length=30)),
                ("subject", models.CharField(max_length=200)),
                ("since", models.DateField(blank=True, null=True)),
                ("until", models.DateField(blank=True, null=True)),
                ("value", models.JSONField(blank=True, null=True)),
                (
                    "house",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="decklists.houseformat",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "indexes": [models.Index(fields=["game_key", "format_key"], name="rulings_by_format")],
            },
        ),
        migrations.CreateModel(
            name="EventFormat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("format_key", models.CharField(max_length=40)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="house_formats",
                        to="tournaments.event",
                    ),
                ),
                (
                    "house",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="uses", to="decklists.houseformat"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("event", "format_key"), name="one_house_format_a_format")
                ],
            },
        ),
        migrations.CreateModel(
            name="Pool",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("format_key", models.CharField(max_length=40)),
                ("from_stage", models.PositiveSmallIntegerField(default=1)),
                ("text", models.TextField()),
                ("cards", models.JSONField()),
                ("submitted_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_shared", models.BooleanField(default=False)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="tournaments.event"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="tournaments.player"
                    ),
                ),
                (
                    "submitted_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("player", "format_key", "from_stage"), name="one_pool_a_list")
                ],
            },
        ),
        migrations.CreateModel(
            name="Lookup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=300)),
                (
                    "edition",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="lookups",
                        to="decklists.edition",
                    ),
                ),
                (
                    "card",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="decklists.storedcard",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["edition", "key"], name="lookup_by_key")],
            },
        ),
    ]
