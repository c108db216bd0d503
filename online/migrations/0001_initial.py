import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import online.models.room


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tournaments", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Game",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("seed_hash", models.CharField(max_length=64)),
                ("setup", models.TextField()),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("winner", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("by_penalty", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["room_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="RemoteSettings",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="remote",
                        serialize=False,
                        to="tournaments.event",
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("in_person", "In person"),
                            ("table", "On Ronde’s online table"),
                            ("elsewhere", "By webcam or on another client"),
                        ],
                        default="in_person",
                        max_length=20,
                        verbose_name="Matches are played",
                    ),
                ),
                (
                    "link",
                    models.CharField(
                        blank=True,
                        help_text="A voice server, for example. Players can also share a link of their own in their room.",
                        max_length=500,
                        validators=[django.core.validators.URLValidator(schemes=["http", "https"])],
                        verbose_name="Where players meet",
                    ),
                ),
                (
                    "check_in_minutes",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=10,
                        help_text="Leave empty for rounds that last days: players then meet when they like until the round ends.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="Minutes to check in",
                    ),
                ),
                (
                    "match_minutes",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Gives each match its own clock, from its first game. Leave empty to use the round’s clock.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(600),
                        ],
                        verbose_name="Minutes a match",
                    ),
                ),
                (
                    "reminder_hours",
                    models.PositiveSmallIntegerField(
                        default=24,
                        help_text="For rounds that last days. Zero sends none.",
                        validators=[django.core.validators.MaxValueValidator(744)],
                        verbose_name="Reminder, in hours before the round ends",
                    ),
                ),
                (
                    "spectators",
                    models.BooleanField(
                        default=False, verbose_name="Let anyone watch the tables, without hidden cards"
                    ),
                ),
                (
                    "spectator_delay",
                    models.PositiveSmallIntegerField(
                        default=120,
                        validators=[django.core.validators.MaxValueValidator(3600)],
                        verbose_name="Spectators’ delay, in seconds",
                    ),
                ),
                ("card_images", models.BooleanField(default=True, verbose_name="Show card images")),
            ],
        ),
        migrations.CreateModel(
            name="SiteSettings",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "card_images",
                    models.BooleanField(
                        default=False,
                        help_text="Players’ browsers then load images from the catalogues’ hosts, which see their addresses.",
                        verbose_name="Allow card images",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Room",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(default=online.models.room.new_room_key, max_length=20, unique=True)),
                ("board", models.PositiveSmallIntegerField(default=0)),
                ("game_key", models.CharField(max_length=30)),
                ("format_key", models.CharField(max_length=40)),
                ("wins_needed", models.PositiveSmallIntegerField()),
                ("has_table", models.BooleanField(default=True)),
                (
                    "link",
                    models.CharField(
                        blank=True,
                        max_length=500,
                        validators=[django.core.validators.URLValidator(schemes=["http", "https"])],
                    ),
                ),
                ("penalties", models.JSONField(blank=True, default=dict)),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("reminded_at", models.DateTimeField(blank=True, null=True)),
                ("overdue_at", models.DateTimeField(blank=True, null=True)),
                ("trouble", models.CharField(blank=True, max_length=500)),
                (
                    "event",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rooms",
                        to="tournaments.event",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="online.game",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="rooms",
                        to="tournaments.match",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Place",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("side", models.PositiveSmallIntegerField()),
                ("seat", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("checked_in_at", models.DateTimeField(blank=True, null=True)),
                ("is_absent", models.BooleanField(default=False)),
                ("own_list", models.JSONField(blank=True, null=True)),
                ("presented", models.JSONField(blank=True, null=True)),
                ("ready_for", models.PositiveSmallIntegerField(default=0)),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="places",
                        to="tournaments.player",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="practice_places",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="places", to="online.room"
                    ),
                ),
            ],
            options={
                "ordering": ["room_id", "side", "id"],
            },
        ),
        migrations.AddField(
            model_name="game",
            name="room",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="games", to="online.room"
            ),
        ),
        migrations.CreateModel(
            name="ChatMessage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=40)),
                ("role", models.CharField(max_length=10)),
                ("name", models.CharField(max_length=120)),
                ("text", models.CharField(max_length=500)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chat", to="online.room"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Inspection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="inspections", to="online.game"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("game", "judge"), name="inspection_logged_once")],
            },
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("key", models.CharField(max_length=64)),
                ("role", models.CharField(max_length=10)),
                ("seat", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("name", models.CharField(blank=True, max_length=130)),
                ("action", models.TextField()),
                ("events", models.TextField()),
                ("snapshot", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moves",
                        to="online.game",
                    ),
                ),
            ],
            options={
                "ordering": ["game_id", "version"],
                "constraints": [
                    models.UniqueConstraint(fields=("game", "version"), name="one_move_a_version"),
                    models.UniqueConstraint(fields=("game", "key"), name="a_move_applied_once"),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="room",
            constraint=models.UniqueConstraint(fields=("match", "board"), name="one_room_a_board"),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(fields=("room", "number"), name="one_game_a_number"),
        ),
        migrations.AddConstraint(
            model_name="chatmessage",
            constraint=models.UniqueConstraint(fields=("room", "author", "key"), name="a_message_said_once"),
        ),
    ]
