from django.db import migrations, models


class Migration(migrations.Migration):
    """SQLite walks through all of a long value to reach the columns after it."""

    dependencies = [
        ('searchui', '0007_corrections_by_table'),
    ]

    operations = [
        # For such a change its table is made again, with that column last. The default is not used.
        migrations.SeparateDatabaseAndState(
            database_operations=[
                migrations.AlterField(
                    model_name='document',
                    name='text',
                    field=models.TextField(blank=True, db_default=''),
                ),
            ],
        ),
    ]
