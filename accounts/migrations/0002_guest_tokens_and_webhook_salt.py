from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.AddField("apitoken", "session_hash", models.CharField(blank=True, default="", max_length=64)),
        migrations.RenameField("webhook", "secret", "salt"),
    ]
