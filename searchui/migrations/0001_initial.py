import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField()),
                ('record_id', models.TextField()),
                ('digest', models.CharField(max_length=32)),
                ('row_hash', models.BigIntegerField(blank=True, null=True)),
                ('version', models.BigIntegerField()),
                ('title', models.TextField(blank=True)),
                ('url', models.TextField(blank=True)),
                ('date', models.DateField(blank=True, null=True)),
                ('fields', models.JSONField(blank=True, default=dict)),
                ('words', models.BinaryField()),
                ('analyzer', models.CharField(default='', max_length=32)),
                ('text', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='Collection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(help_text='In addresses: letters, digits, - and _.', unique=True)),
                ('title', models.CharField(blank=True, max_length=200)),
                ('description', models.TextField(blank=True)),
                ('language', models.CharField(default='en', max_length=16)),
                ('access', models.CharField(choices=[('private', 'Staff and the chosen groups'), ('users', 'Any signed-in user'), ('public', 'Anyone')], default='private', max_length=10, verbose_name='readers')),
                ('stop_words', models.TextField(blank=True, help_text='Words to ignore, one a line.')),
                ('banned_labels', models.TextField(blank=True, help_text='Never shown as labels, one a line.')),
                ('synonyms', models.TextField(blank=True, help_text='A group a line: car, automobile')),
                ('shown_fields', models.JSONField(blank=True, default=list)),
                ('global_ids', models.BooleanField(default=False, help_text='The same id in another file replaces the document.')),
                ('model', models.CharField(blank=True, help_text='A Hugging Face name or a folder.', max_length=500, verbose_name='embedding model')),
                ('uid', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('version', models.BigIntegerField(default=0, editable=False)),
                ('revision', models.BigIntegerField(default=0, editable=False)),
                ('size', models.BigIntegerField(default=0, editable=False)),
                ('last_key', models.BigIntegerField(default=0, editable=False)),
                ('field_types', models.JSONField(default=dict, editable=False)),
                ('groups', models.ManyToManyField(blank=True, to='auth.group')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Embedding',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='embedding', serialize=False, to='searchui.document')),
                ('version', models.BigIntegerField()),
                ('length', models.IntegerField()),
                ('vector', models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name='document',
            name='collection',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='searchui.collection'),
        ),
        migrations.CreateModel(
            name='Embedder',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model', models.TextField(blank=True)),
                ('fingerprint', models.CharField(blank=True, max_length=64)),
                ('version', models.BigIntegerField(default=0)),
                ('collection', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='embedder', to='searchui.collection')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('load', 'Loading documents'), ('demo', 'Loading the demo'), ('index', 'Updating the index'), ('terms', 'Building the term tree'), ('embed', 'Embedding documents')], max_length=10)),
                ('options', models.JSONField(blank=True, default=dict)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], db_index=True, default='queued', max_length=10)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('not_before', models.DateTimeField(blank=True, null=True)),
                ('finished', models.DateTimeField(blank=True, null=True)),
                ('foreground', models.BooleanField(default=False)),
                ('lease', models.CharField(blank=True, max_length=32)),
                ('heartbeat', models.DateTimeField(blank=True, null=True)),
                ('crashes', models.IntegerField(default=0)),
                ('cancelling', models.BooleanField(default=False)),
                ('stage', models.TextField(blank=True)),
                ('done', models.BigIntegerField(default=0)),
                ('total', models.BigIntegerField(default=0)),
                ('seconds_left', models.IntegerField(blank=True, null=True)),
                ('stored', models.BooleanField(default=False)),
                ('report', models.JSONField(blank=True, default=dict)),
                ('error', models.TextField(blank=True)),
                ('collection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='searchui.collection')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Note',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('skipped', models.BooleanField()),
                ('source', models.TextField()),
                ('place', models.TextField(blank=True)),
                ('reason', models.TextField()),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='notes', to='searchui.job')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Removal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField()),
                ('version', models.BigIntegerField()),
                ('collection', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='removals', to='searchui.collection')),
            ],
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('collection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sources', to='searchui.collection')),
            ],
        ),
        migrations.AddField(
            model_name='document',
            name='source',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='documents', to='searchui.source'),
        ),
        migrations.CreateModel(
            name='Copy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('document', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='copies', to='searchui.document')),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='copies', to='searchui.source')),
            ],
        ),
        migrations.CreateModel(
            name='TermEdit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(choices=[('hide-term', 'Hidden term'), ('hide-link', 'Hidden link'), ('add-link', 'Added link')], max_length=10)),
                ('term', models.TextField()),
                ('concept', models.TextField(blank=True)),
                ('collection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='term_edits', to='searchui.collection')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='TermTree',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stamp', models.UUIDField(default=uuid.uuid4)),
                ('version', models.BigIntegerField()),
                ('analyzer', models.CharField(max_length=32)),
                ('matrix_terms', models.PositiveIntegerField()),
                ('rounds', models.PositiveIntegerField()),
                ('complete', models.BooleanField()),
                ('problem', models.TextField(blank=True)),
                ('hierarchy', models.BinaryField(blank=True)),
                ('concepts', models.BinaryField(blank=True)),
                ('collection', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='term_tree', to='searchui.collection')),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(help_text='What will use it, such as “nightly import”.', max_length=100)),
                ('scope', models.CharField(choices=[('full', 'Everything that I may do'), ('carrot2', 'The Carrot2 endpoints only')], default='full', max_length=10, verbose_name='good for')),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('size', models.BigIntegerField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('state', models.CharField(choices=[('arriving', 'Arriving'), ('ready', 'Ready'), ('spent', 'Spent')], default='arriving', max_length=10)),
                ('columns', models.JSONField(blank=True, default=dict)),
                ('preview', models.JSONField(blank=True, default=dict)),
                ('collection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='searchui.collection')),
                ('job', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='uploads', to='searchui.job')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Chunk',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.BinaryField()),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chunks', to='searchui.upload')),
            ],
        ),
        migrations.AddConstraint(
            model_name='collection',
            constraint=models.UniqueConstraint(django.db.models.functions.text.Lower('name'), name='collection_name', violation_error_message='Another collection has this name, perhaps in other case.'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'running')), fields=('collection',), name='one_job_at_a_time'),
        ),
        migrations.AddIndex(
            model_name='removal',
            index=models.Index(fields=['collection', 'version'], name='searchui_re_collect_2e2e3a_idx'),
        ),
        migrations.AddConstraint(
            model_name='source',
            constraint=models.UniqueConstraint(models.F('collection'), models.F('name'), name='source_name'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['collection', 'record_id'], name='searchui_do_collect_32bcc0_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['collection', 'version'], name='searchui_do_collect_4959c5_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['collection', 'analyzer'], name='searchui_do_collect_4c4815_idx'),
        ),
        migrations.AddConstraint(
            model_name='document',
            constraint=models.UniqueConstraint(fields=('collection', 'key'), name='document_key'),
        ),
        migrations.AddConstraint(
            model_name='copy',
            constraint=models.UniqueConstraint(fields=('document', 'source'), name='one_copy'),
        ),
        migrations.AddConstraint(
            model_name='termedit',
            constraint=models.UniqueConstraint(models.F('collection'), models.F('term'), models.F('concept'), name='term_edit'),
        ),
    ]
