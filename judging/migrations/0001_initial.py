import django.core.validators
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
            name="Edition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game_key", models.CharField(max_length=30)),
                ("name", models.CharField(max_length=40)),
                ("language", models.CharField(max_length=5)),
                ("rule_count", models.PositiveIntegerField(default=0)),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["game_key", "-name"],
                "constraints": [
                    models.UniqueConstraint(fields=("game_key", "name", "language"), name="one_edition_a_name")
                ],
            },
        ),
        migrations.CreateModel(
            name="Penalty",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("moment", models.PositiveIntegerField()),
                ("issued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("round_number", models.PositiveSmallIntegerField()),
                ("falls_in", models.PositiveSmallIntegerField()),
                ("status_before", models.CharField(blank=True, max_length=20)),
                (
                    "appeal",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("pending", "Under appeal"),
                            ("upheld", "Upheld on appeal"),
                            ("overturned", "Changed on appeal"),
                        ],
                        max_length=20,
                    ),
                ),
                ("appeal_grounds", models.CharField(blank=True, max_length=500)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="penalties", to="tournaments.event"
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="penalties",
                        to="tournaments.match",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="penalties", to="tournaments.player"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="DeckCheck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_random", models.BooleanField(default=False)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ticked", models.JSONField(blank=True, default=list)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "finding",
                    models.CharField(
                        blank=True,
                        choices=[("none", "No problem"), ("deck", "The deck is wrong"), ("list", "The list is wrong")],
                        max_length=10,
                    ),
                ),
                ("notes", models.TextField(blank=True, max_length=2000)),
                ("extension_minutes", models.PositiveSmallIntegerField(default=0)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="deck_checks", to="tournaments.event"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="deck_checks",
                        to="tournaments.match",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="deck_checks", to="tournaments.player"
                    ),
                ),
                (
                    "penalty",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="deck_checks",
                        to="judging.penalty",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveSmallIntegerField(default=1)),
                ("is_current", models.BooleanField(default=True)),
                ("is_rescinded", models.BooleanField(default=False)),
                ("judge_name", models.CharField(max_length=100)),
                ("ruled_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("code", models.CharField(max_length=20)),
                ("infraction", models.JSONField()),
                ("circumstance", models.CharField(blank=True, max_length=30)),
                ("sanction", models.CharField(max_length=20)),
                ("proposed", models.CharField(max_length=20)),
                ("why_proposed", models.JSONField()),
                ("is_upgrade", models.BooleanField(default=False)),
                ("drops", models.BooleanField(default=False)),
                ("extra_turns", models.PositiveSmallIntegerField(default=0)),
                ("played", models.JSONField(blank=True, default=list)),
                ("in_game", models.BooleanField(default=False)),
                ("rule", models.CharField(blank=True, max_length=40)),
                ("reason", models.CharField(blank=True, max_length=500)),
                ("notes", models.TextField(blank=True, max_length=2000)),
                (
                    "judge",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "penalty",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rulings", to="judging.penalty"
                    ),
                ),
            ],
            options={
                "ordering": ["penalty_id", "version"],
            },
        ),
        migrations.CreateModel(
            name="Watch",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="watch",
                        serialize=False,
                        to="tournaments.match",
                    ),
                ),
                ("turn", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "judge",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("question", models.CharField(blank=True, max_length=500)),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("claimed_at", models.DateTimeField(blank=True, null=True)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                ("extension_minutes", models.PositiveSmallIntegerField(default=0)),
                (
                    "entry",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="calls",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="calls", to="tournaments.event"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="calls", to="tournaments.match"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("closed_at", None)), fields=("match",), name="one_open_call_a_match"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Article",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("chapter", "Chapter"),
                            ("section", "Section"),
                            ("rule", "Rule"),
                            ("term", "Term"),
                            ("passage", "Passage"),
                        ],
                        max_length=10,
                    ),
                ),
                ("number", models.CharField(blank=True, max_length=40)),
                ("key", models.CharField(blank=True, max_length=60)),
                ("section", models.CharField(blank=True, max_length=40)),
                ("title", models.TextField(blank=True)),
                ("body", models.TextField(blank=True)),
                ("words", models.TextField(blank=True)),
                (
                    "edition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="articles", to="judging.edition"
                    ),
                ),
            ],
            options={
                "ordering": ["edition_id", "position"],
                "indexes": [
                    models.Index(fields=["edition", "key"], name="article_by_key"),
                    models.Index(fields=["edition", "section"], name="article_by_section"),
                ],
            },
        ),
        migrations.CreateModel(
            name="HouseInfraction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game_key", models.CharField(max_length=30)),
                ("code", models.CharField(max_length=20)),
                ("name_en", models.CharField(max_length=100, verbose_name="Name in English")),
                ("name_fr", models.CharField(max_length=100, verbose_name="Name in French")),
                ("category", models.CharField(max_length=20)),
                ("base", models.CharField(max_length=20)),
                (
                    "upgrade_at",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
                ("resets_daily", models.BooleanField(default=False)),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="house_infractions",
                        to="accounts.organisation",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organisation", "game_key", "code"), name="one_house_infraction_a_code"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="penalty",
            constraint=models.UniqueConstraint(fields=("event", "number"), name="one_penalty_a_number"),
        ),
        migrations.AddConstraint(
            model_name="deckcheck",
            constraint=models.UniqueConstraint(
                condition=models.Q(("finished_at", None)), fields=("match", "player"), name="one_open_check_a_deck"
            ),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.UniqueConstraint(fields=("penalty", "version"), name="one_ruling_a_version"),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)), fields=("penalty",), name="one_current_ruling"
            ),
        ),
    ]
