from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("payments", "0005_profiles_of_customers")]

    operations = [
        migrations.AlterModelOptions("customer", {"ordering": ["profile__folded_name", "id"]}),
        migrations.RemoveConstraint("customer", "one_balance_a_customer"),
        migrations.RemoveField("customer", "key"),
        migrations.RemoveField("customer", "name"),
        migrations.RemoveField("customer", "user"),
        migrations.AlterField(
            "customer", "profile", models.ForeignKey("tournaments.profile", models.RESTRICT, related_name="customers")
        ),
        migrations.AddConstraint(
            "customer", models.UniqueConstraint(fields=("profile", "currency"), name="one_balance_a_profile")
        ),
    ]
