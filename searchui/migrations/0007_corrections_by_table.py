from collections import Counter

from django.db import migrations, models


def count_fields(apps, schema_editor):
    """Fields that no document has any more are dropped."""
    for collection in apps.get_model("searchui", "Collection").objects.all():
        rows = collection.documents.values_list("fields", flat=True).iterator()
        counts = collection.field_counts = dict(Counter(name for row in rows for name in row))
        collection.field_types = {n: kind for n, kind in collection.field_types.items() if n in counts}
        collection.save(update_fields=["field_counts", "field_types"])


def keep_corrections_with_files(apps, schema_editor):
    """They were kept with the jobs that loaded the uploads."""
    files = apps.get_model("searchui", "LoadedFile").objects
    jobs = apps.get_model("searchui", "Job").objects.filter(kind="load", stored=True)
    for job in jobs.order_by("pk"):
        if corrections := job.options.get("corrections"):
            for name in job.options["files"]:
                files.filter(collection=job.collection_id, name=name).delete()
                files.create(collection_id=job.collection_id, name=name, corrections=corrections)


def list_the_tables_of_uploads(apps, schema_editor):
    """An upload's preview and corrections were those of its first table."""
    for upload in apps.get_model("searchui", "Upload").objects.all():
        old, corrections, tables = upload.preview, [], []
        if "names" in old:
            corrections.append([old["names"], upload.corrections])
            table = {key: old[key] for key in ("names", "columns", "records", "ambiguous_date")}
            tables.append({**table, "sources": [upload.name], "more_sources": 0})
        upload.corrections = corrections
        upload.preview = {
            "tables": tables,
            "skipped": old.get("skipped", []),
            "warnings": [],
            "language": old.get("language", "en"),
        }
        upload.save(update_fields=["corrections", "preview"])


class Migration(migrations.Migration):
    dependencies = [("searchui", "0006_erased_text")]

    operations = [
        migrations.RenameField("upload", "columns", "corrections"),
        migrations.AlterField("upload", "corrections", models.JSONField(blank=True, default=list)),
        migrations.AddField("upload", "replaces", models.BooleanField(default=False)),
        migrations.RunPython(list_the_tables_of_uploads),
        migrations.RunPython(keep_corrections_with_files),
        migrations.RunPython(count_fields),
    ]
