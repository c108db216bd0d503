import datetime

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import accounts.links
import tournaments.models.event


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("table", models.PositiveIntegerField(blank=True, null=True)),
                ("is_manual", models.BooleanField(default=False)),
                ("extension", models.DurationField(default=datetime.timedelta)),
                ("version", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": [models.OrderBy(models.F("table"), nulls_last=True), "id"],
            },
        ),
        migrations.CreateModel(
            name="PushKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("private_pem", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("published", "Published"),
                            ("discarded", "Discarded"),
                            ("taken_back", "Taken back"),
                        ],
                        default="draft",
                        max_length=20,
                    ),
                ),
                ("seed", models.PositiveBigIntegerField()),
                ("paired_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                ("clock_ends_at", models.DateTimeField(blank=True, null=True)),
                ("clock_left", models.DurationField(blank=True, null=True)),
                ("reminded_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["number", "id"],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=60, unique=True)),
                ("name", models.CharField(max_length=120, verbose_name="Name")),
                ("game_key", models.CharField(max_length=30, verbose_name="Game")),
                ("format_key", models.CharField(max_length=40, verbose_name="Format")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("registration", "Upcoming"),
                            ("running", "In progress"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="registration",
                        max_length=20,
                    ),
                ),
                (
                    "starts_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="Start"),
                ),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC",
                        max_length=64,
                        validators=[tournaments.models.event.validate_time_zone],
                        verbose_name="Time zone",
                    ),
                ),
                ("venue", models.CharField(blank=True, max_length=200, verbose_name="Venue")),
                ("description", models.TextField(blank=True, max_length=5000, verbose_name="Description")),
                ("is_listed", models.BooleanField(default=True, verbose_name="Show in the public list of events")),
                (
                    "level",
                    models.CharField(
                        choices=[
                            ("regular", "Regular"),
                            ("competitive", "Competitive"),
                            ("professional", "Professional"),
                        ],
                        default="regular",
                        max_length=20,
                        verbose_name="Rules enforcement level",
                    ),
                ),
                (
                    "team_size",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5),
                        ],
                        verbose_name="Players in a team",
                    ),
                ),
                (
                    "reporting",
                    models.CharField(
                        choices=[
                            ("confirmed", "One player reports and the opponent confirms"),
                            ("single", "One player’s report is enough"),
                            ("staff", "Only staff enter results"),
                        ],
                        default="confirmed",
                        max_length=20,
                        verbose_name="Results",
                    ),
                ),
                (
                    "lists",
                    models.CharField(
                        choices=[("none", "Not used"), ("optional", "Optional"), ("required", "Required")],
                        default="optional",
                        max_length=20,
                        verbose_name="Decklists",
                    ),
                ),
                (
                    "list_deadline",
                    models.DateTimeField(
                        blank=True,
                        help_text="Lists lock when round 1 is published at the latest.",
                        null=True,
                        verbose_name="Decklist deadline",
                    ),
                ),
                (
                    "lists_public_after",
                    models.BooleanField(default=False, verbose_name="Publish the decklists once the event is over"),
                ),
                (
                    "table_ranges",
                    models.CharField(
                        blank=True,
                        help_text="For example 1-40, 101-120. Empty means from 1 up.",
                        max_length=500,
                        verbose_name="Tables to use",
                    ),
                ),
                ("mails_players", models.BooleanField(default=True, verbose_name="Email players their table")),
                (
                    "capacity",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Once they are taken, newcomers join a waiting list. Empty means no limit.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(20000),
                        ],
                        verbose_name="Places",
                    ),
                ),
                (
                    "registration_opens_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="Registration opens"),
                ),
                (
                    "registration_closes_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="Registration closes"),
                ),
                (
                    "check_in",
                    models.CharField(
                        choices=[
                            ("none", "No check-in"),
                            ("desk", "At the desk"),
                            ("phone", "At the desk or by phone"),
                        ],
                        default="none",
                        max_length=20,
                        verbose_name="Check-in",
                    ),
                ),
                (
                    "check_in_minutes",
                    models.PositiveSmallIntegerField(
                        default=60,
                        validators=[django.core.validators.MaxValueValidator(10080)],
                        verbose_name="Check-in by phone opens (minutes before the start)",
                    ),
                ),
                (
                    "entry_fee",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=8,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="Entry fee",
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        default="EUR",
                        max_length=3,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Z]{3}\\Z", "Use a three-letter code, such as EUR."
                            )
                        ],
                        verbose_name="Currency",
                    ),
                ),
                (
                    "payment_url",
                    models.URLField(
                        blank=True,
                        max_length=500,
                        validators=[django.core.validators.URLValidator(schemes=["http", "https"])],
                        verbose_name="Payment link",
                    ),
                ),
                (
                    "allows_guests",
                    models.BooleanField(default=True, verbose_name="The join code lets players in by name alone"),
                ),
                (
                    "join_code",
                    models.CharField(default=tournaments.models.event.new_join_code, max_length=8, unique=True),
                ),
                ("search_words", models.TextField(blank=True, editable=False)),
                (
                    "revision",
                    models.PositiveBigIntegerField(default=tournaments.models.event.new_revision, editable=False),
                ),
                ("starts_on", models.DateField(default=datetime.date.today, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="events", to="accounts.organisation"
                    ),
                ),
            ],
            options={
                "ordering": ["starts_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=100, verbose_name="Name")),
                ("folded_name", models.CharField(max_length=300)),
                ("namesake", models.PositiveSmallIntegerField(default=1)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Registered"),
                            ("waiting", "Waiting list"),
                            ("withdrawn", "Withdrawn"),
                            ("dropped", "Dropped"),
                            ("disqualified", "Disqualified"),
                        ],
                        default="active",
                        max_length=20,
                    ),
                ),
                ("dropped_after", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("club", models.CharField(blank=True, max_length=100, verbose_name="Club")),
                ("awarded_byes", models.PositiveSmallIntegerField(default=0, verbose_name="Awarded byes")),
                ("fixed_table", models.PositiveIntegerField(blank=True, null=True, verbose_name="Fixed table")),
                ("registered_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("checked_in_at", models.DateTimeField(blank=True, null=True)),
                ("is_paid", models.BooleanField(default=False, verbose_name="Paid")),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="tournaments.event"
                    ),
                ),
            ],
            options={
                "ordering": ["folded_name", "namesake"],
            },
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.CharField(max_length=300, verbose_name="Announcement")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="announcements",
                        to="tournaments.event",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="EventRole",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("organiser", "Organiser"),
                            ("scorekeeper", "Scorekeeper"),
                            ("head_judge", "Head judge"),
                            ("judge", "Judge"),
                        ],
                        max_length=20,
                        verbose_name="Role",
                    ),
                ),
                ("invited_email", models.EmailField(blank=True, max_length=254)),
                ("token_digest", models.CharField(blank=True, db_index=True, max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="staff", to="tournaments.event"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("actor_name", models.CharField(blank=True, max_length=100)),
                ("change", models.CharField(max_length=50)),
                ("subject", models.CharField(blank=True, max_length=500)),
                ("before", models.JSONField(blank=True, null=True)),
                ("after", models.JSONField(blank=True, null=True)),
                ("reason", models.CharField(blank=True, max_length=500)),
                (
                    "actor",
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="log", to="tournaments.event"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("name", models.CharField(max_length=100, verbose_name="Name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="Email")),
                ("wants_mail", models.BooleanField(default=True)),
                ("link_salt", models.CharField(default=accounts.links.new_token, max_length=40)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="players", to="tournaments.entry"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="players", to="tournaments.event"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="players",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["entry_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="PushSubscription",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("endpoint", models.CharField(max_length=2000, unique=True)),
                ("public_key", models.CharField(max_length=100)),
                ("secret", models.CharField(max_length=40)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="push_subscriptions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("played", "Played"),
                            ("intentional_draw", "Intentional draw"),
                            ("bye", "Bye"),
                            ("missed", "Missed round"),
                            ("no_show", "No-show"),
                            ("penalty", "Penalty"),
                        ],
                        default="played",
                        max_length=20,
                    ),
                ),
                ("wins", models.JSONField()),
                ("draws", models.PositiveSmallIntegerField(default=0)),
                ("outcomes", models.JSONField()),
                ("entered_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entered_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reports", to="tournaments.entry"
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reports", to="tournaments.match"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("played", "Played"),
                            ("intentional_draw", "Intentional draw"),
                            ("bye", "Bye"),
                            ("missed", "Missed round"),
                            ("no_show", "No-show"),
                            ("penalty", "Penalty"),
                        ],
                        default="played",
                        max_length=20,
                    ),
                ),
                ("wins", models.JSONField()),
                ("draws", models.PositiveSmallIntegerField(default=0)),
                ("outcomes", models.JSONField()),
                ("entered_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("version", models.PositiveIntegerField()),
                ("is_current", models.BooleanField(default=True)),
                ("replaced_at", models.DateTimeField(blank=True, null=True)),
                ("reason", models.CharField(blank=True, max_length=500)),
                (
                    "entered_by",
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="results", to="tournaments.match"
                    ),
                ),
            ],
            options={
                "ordering": ["match_id", "version"],
            },
        ),
        migrations.CreateModel(
            name="RoundDraw",
            fields=[
                (
                    "round",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="draw",
                        serialize=False,
                        to="tournaments.round",
                    ),
                ),
                ("settings", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="RoundSnapshot",
            fields=[
                (
                    "round",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="snapshot",
                        serialize=False,
                        to="tournaments.round",
                    ),
                ),
                ("tables", models.JSONField()),
            ],
        ),
        migrations.AddField(
            model_name="round",
            name="event",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="tournaments.event"
            ),
        ),
        migrations.CreateModel(
            name="NoShow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("table", models.PositiveIntegerField()),
                ("position", models.PositiveSmallIntegerField()),
                ("caused_drop", models.BooleanField()),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="no_shows", to="tournaments.entry"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="no_shows", to="tournaments.round"
                    ),
                ),
            ],
            options={
                "ordering": ["table", "position"],
            },
        ),
        migrations.AddField(
            model_name="match",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="matches", to="tournaments.round"
            ),
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="tournaments.entry"
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="tournaments.match"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="tournaments.round"
                    ),
                ),
            ],
            options={
                "ordering": ["match_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="SeatResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("played", "Played"),
                            ("intentional_draw", "Intentional draw"),
                            ("bye", "Bye"),
                            ("missed", "Missed round"),
                            ("no_show", "No-show"),
                            ("penalty", "Penalty"),
                        ],
                        default="played",
                        max_length=20,
                    ),
                ),
                ("wins", models.JSONField()),
                ("draws", models.PositiveSmallIntegerField(default=0)),
                ("outcomes", models.JSONField()),
                ("entered_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("position", models.PositiveSmallIntegerField()),
                ("is_current", models.BooleanField(default=True)),
                (
                    "entered_by",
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="seat_results", to="tournaments.match"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Series",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=60, unique=True)),
                ("name", models.CharField(max_length=120, verbose_name="Name")),
                (
                    "counts_match_points",
                    models.BooleanField(default=True, verbose_name="Count each event’s match points"),
                ),
                (
                    "attendance_points",
                    models.PositiveSmallIntegerField(
                        default=0,
                        validators=[django.core.validators.MaxValueValidator(10000)],
                        verbose_name="Points for taking part",
                    ),
                ),
                ("place_points", models.JSONField(blank=True, default=list)),
                (
                    "best_events",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="0 counts them all.",
                        validators=[django.core.validators.MaxValueValidator(999)],
                        verbose_name="Best results that count",
                    ),
                ),
                (
                    "events",
                    models.ManyToManyField(
                        blank=True, related_name="series", to="tournaments.event", verbose_name="Events"
                    ),
                ),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="series", to="accounts.organisation"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "series",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "system",
                    models.CharField(
                        choices=[
                            ("swiss", "Swiss rounds"),
                            ("draft", "Swiss rounds in draft pods"),
                            ("round_robin", "Round robin"),
                            ("single_elimination", "Single elimination"),
                            ("double_elimination", "Double elimination"),
                        ],
                        max_length=30,
                        verbose_name="System",
                    ),
                ),
                ("format_key", models.CharField(max_length=40, verbose_name="Format")),
                ("scoring_settings", models.JSONField(blank=True, default=dict)),
                (
                    "wins_needed",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5),
                        ],
                        verbose_name="Games to win a match",
                    ),
                ),
                (
                    "planned_rounds",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(64),
                        ],
                        verbose_name="Rounds",
                    ),
                ),
                (
                    "round_minutes",
                    models.PositiveIntegerField(
                        validators=[django.core.validators.MaxValueValidator(44640)], verbose_name="Minutes a round"
                    ),
                ),
                (
                    "admission",
                    models.CharField(
                        choices=[
                            ("everyone", "Everyone"),
                            ("rank", "The best ranked"),
                            ("points", "Those with enough points"),
                        ],
                        default="everyone",
                        max_length=20,
                        verbose_name="Who plays it",
                    ),
                ),
                ("cut", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="Cut")),
                (
                    "list_visibility",
                    models.CharField(
                        choices=[("private", "Private"), ("opponent", "Open to the opponent"), ("public", "Public")],
                        default="private",
                        max_length=20,
                        verbose_name="Decklists",
                    ),
                ),
                (
                    "resets_points",
                    models.BooleanField(default=False, verbose_name="Everyone starts this stage at 0 points"),
                ),
                (
                    "power_pairing",
                    models.BooleanField(default=False, verbose_name="Pair the last round by rank (1–2, 3–4…)"),
                ),
                (
                    "separates_clubs",
                    models.BooleanField(default=False, verbose_name="Keep clubmates apart in the first round"),
                ),
                ("third_place", models.BooleanField(default=False, verbose_name="Third-place match")),
                ("building_ends_at", models.DateTimeField(blank=True, null=True)),
                ("is_open", models.BooleanField(default=False)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stages", to="tournaments.event"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddField(
            model_name="round",
            name="stage",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="tournaments.stage"
            ),
        ),
        migrations.CreateModel(
            name="Qualifier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seed", models.PositiveIntegerField()),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="qualifications",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="qualifiers", to="tournaments.stage"
                    ),
                ),
            ],
            options={
                "ordering": ["seed"],
            },
        ),
        migrations.CreateModel(
            name="DraftSeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pod", models.PositiveSmallIntegerField()),
                ("seat", models.PositiveSmallIntegerField()),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="draft_seats", to="tournaments.entry"
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="draft_seats", to="tournaments.stage"
                    ),
                ),
            ],
            options={
                "ordering": ["pod", "seat"],
            },
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("event", "number"), name="one_entry_a_number"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(
                fields=("event", "folded_name", "namesake"), name="namesakes_told_apart"
            ),
        ),
        migrations.AddConstraint(
            model_name="eventrole",
            constraint=models.UniqueConstraint(fields=("event", "user", "role"), name="one_event_grant_a_role"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["event", "-id"], name="log_by_event"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(fields=("entry", "position"), name="one_player_a_position"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(fields=("event", "user"), name="one_player_an_account"),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("match", "entry"), name="one_report_an_entry"),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(fields=("match", "version"), name="one_result_a_version"),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)), fields=("match",), name="one_current_result"
            ),
        ),
        migrations.AddConstraint(
            model_name="noshow",
            constraint=models.UniqueConstraint(fields=("round", "entry"), name="absent_once_a_round"),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(fields=("round", "table"), name="one_match_a_table"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("round", "entry"), name="seated_once_a_round"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("match", "position"), name="one_entry_a_seat"),
        ),
        migrations.AddConstraint(
            model_name="seatresult",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)), fields=("match", "position"), name="one_current_seat_result"
            ),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.UniqueConstraint(fields=("event", "number"), name="one_stage_a_number"),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ["draft", "published"])),
                fields=("event", "number"),
                name="one_live_round_a_number",
            ),
        ),
        migrations.AddConstraint(
            model_name="qualifier",
            constraint=models.UniqueConstraint(fields=("stage", "entry"), name="qualified_once"),
        ),
        migrations.AddConstraint(
            model_name="draftseat",
            constraint=models.UniqueConstraint(fields=("stage", "entry"), name="one_draft_seat_an_entry"),
        ),
        migrations.AddConstraint(
            model_name="draftseat",
            constraint=models.UniqueConstraint(fields=("stage", "pod", "seat"), name="one_entry_a_draft_seat"),
        ),
    ]
