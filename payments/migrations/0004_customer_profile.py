from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("payments", "0003_online_payment"), ("tournaments", "0024_notes_bars_and_mailings")]

    operations = [
        migrations.AddField(
            "customer",
            "profile",
            models.ForeignKey("tournaments.profile", models.RESTRICT, null=True, related_name="customers"),
        ),
    ]
