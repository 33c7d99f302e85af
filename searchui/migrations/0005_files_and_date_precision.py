import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

from searchui.ingest.dates import loose_date


def recover_precision(apps, schema_editor):
    """A bare year or month was stored as its first day, and mostly kept in a field as well."""
    documents = apps.get_model("searchui", "Document").objects
    finer = documents.filter(date__isnull=False).exclude(date__month=1, date__day=1)
    has_days = set(finer.values_list("source", flat=True).distinct())
    found = {"year": [], "month": []}
    rows = documents.filter(date__day=1).values_list("pk", "source", "date", "fields")
    for pk, source, date, fields in rows.iterator():
        for name, value in fields.items():
            # A column of years may also stand beside one of whole dates.
            if name.endswith(" (as written)") or source not in has_days:
                period = loose_date(value)
                if period and period.first_day == date and period.precision in found:
                    found[period.precision].append(pk)
                    break
    for precision, pks in found.items():
        for start in range(0, len(pks), 900):
            documents.filter(pk__in=pks[start : start + 900]).update(date_precision=precision)


class Migration(migrations.Migration):

    dependencies = [
        ('searchui', '0004_keep_each_term_edit'),
    ]

    operations = [
        migrations.AddField(
            model_name='collection',
            name='base_url',
            field=models.CharField(blank=True, help_text='Where the loaded folder is published. Results then link to their files there.', max_length=1000, validators=[django.core.validators.RegexValidator('(?i)\\Ahttps?://[^\\s/?#\\\\]+(/[^\\s?#]*)?\\Z', 'Begin it with https:// or http://, and leave out spaces, ? and #.')], verbose_name='base URL'),
        ),
        migrations.AddField(
            model_name='collection',
            name='downloads',
            field=models.BooleanField(default=False, help_text='Let readers download the files that were loaded from the server.'),
        ),
        migrations.AddField(
            model_name='collection',
            name='field_counts',
            field=models.JSONField(blank=True, default=dict, editable=False),
        ),
        migrations.AddField(
            model_name='document',
            name='date_precision',
            field=models.CharField(default='day', max_length=5),
        ),
        migrations.AddField(
            model_name='source',
            name='origin',
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name='source',
            name='path',
            field=models.TextField(blank=True),
        ),
        migrations.CreateModel(
            name='FollowedFolder',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('location', models.TextField()),
                ('exclude', models.JSONField(blank=True, default=list)),
                ('seen', models.TextField(blank=True)),
                ('collection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='folders', to='searchui.collection')),
            ],
            options={
                'ordering': ['pk'],
                'constraints': [models.UniqueConstraint(models.F('collection'), models.F('location'), name='followed_folder')],
            },
        ),
        migrations.CreateModel(
            name='LoadedFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('location', models.TextField(blank=True)),
                ('root', models.TextField(blank=True)),
                ('corrections', models.JSONField(blank=True, default=list)),
                ('stamp', models.TextField(blank=True)),
                ('options', models.TextField(blank=True)),
                ('records', models.BigIntegerField(default=0)),
                ('skipped', models.BigIntegerField(default=0)),
                ('skips', models.JSONField(blank=True, default=list)),
                ('bad_rows', models.BigIntegerField(default=0)),
                ('collection', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='files', to='searchui.collection')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('collection', 'name'), name='file_name')],
            },
        ),
        migrations.RunPython(recover_precision, migrations.RunPython.noop),
    ]
