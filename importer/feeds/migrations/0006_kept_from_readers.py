from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("feeds", "0005_details_and_host_pace"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(
                condition=models.Q(("hidden", True), ("withheld", True), _connector="OR"),
                fields=["is_active"],
                include=("sources",),
                name="listing_kept_from_readers",
            ),
        ),
    ]
