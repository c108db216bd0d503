from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("online", "0002_referee"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="rewrites",
            field=models.PositiveSmallIntegerField(default=0),
        ),
    ]
