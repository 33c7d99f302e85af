"""A large collection's fields, stored by column."""

from django.db import models

from searchui.models.collections import Collection


class FieldValues(models.Model):
    """What every document has in one field. It can be made again from the documents."""

    collection = models.ForeignKey(
        Collection, models.CASCADE, related_name="field_values", db_index=False
    )
    field = models.TextField()  # its name as it is typed in a query
    version = models.BigIntegerField()  # of the collection
    # `searchui.derived.field_values.Values.dump`, or nothing if they are too many to keep.
    data = models.BinaryField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("collection", "field", name="field_values_field")]

    def __str__(self) -> str:
        return f"The values of {self.field} in {self.collection}"
