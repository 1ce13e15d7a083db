from django.db import migrations


class Migration(migrations.Migration):
    operations = [
        migrations.RunSQL("CREATE SEQUENCE feeds_change_sequence", "DROP SEQUENCE feeds_change_sequence"),
    ]
