import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0020_event_preset"),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="reminded_for",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="real_name",
            field=models.CharField(blank=True, default="", max_length=100, verbose_name="Real name"),
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", models.CharField(max_length=500, verbose_name="Question")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("text", "Short text"),
                            ("choice", "One choice in a list"),
                            ("date", "Date"),
                            ("checkbox", "Tick box, such as a consent"),
                        ],
                        default="text",
                        max_length=20,
                        verbose_name="Kind of answer",
                    ),
                ),
                ("choices", models.JSONField(blank=True, default=list, verbose_name="Choices")),
                (
                    "is_required",
                    models.BooleanField(default=False, verbose_name="Players must answer, or tick the box"),
                ),
                (
                    "is_asked",
                    models.BooleanField(
                        default=True,
                        help_text="Untick it to stop asking, and keep the answers.",
                        verbose_name="Ask this question",
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=1, verbose_name="Position")),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="questions", to="tournaments.event"
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.CharField(max_length=200)),
                ("wording", models.CharField(max_length=500)),
                ("given_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("by_staff", models.BooleanField(default=False)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="tournaments.player"
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="tournaments.question"
                    ),
                ),
            ],
            options={
                "ordering": ["question__position", "question_id"],
                "constraints": [models.UniqueConstraint(fields=("player", "question"), name="one_answer_a_question")],
            },
        ),
    ]
