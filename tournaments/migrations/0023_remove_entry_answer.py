from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0022_single_question")]

    operations = [migrations.RemoveField(model_name="entry", name="answer")]
