"""Where the results of an outside collection come from."""

from urllib.parse import urlsplit

from django.db import models

from searchui.models.collections import Collection


class Connection(models.Model):
    """It is not in Django's admin, and no page or API call gives its credentials."""

    class Kind(models.TextChoices):
        OPENSEARCH = "opensearch", "OpenSearch or Elasticsearch"
        SOLR = "solr", "Solr"
        PUBMED = "pubmed", "PubMed"
        OPENALEX = "openalex", "OpenAlex"
        SEARXNG = "searxng", "SearXNG"

    collection = models.OneToOneField(Collection, models.CASCADE, related_name="connection")
    kind = models.CharField(max_length=20, choices=Kind)
    url = models.TextField()  # without credentials
    user = models.TextField(blank=True)
    password = models.TextField(blank=True)
    key = models.TextField(blank=True)

    # For a team's own engine: an `ingest.Columns`, the columns that are HTML, and the unwanted.
    columns = models.JSONField(default=dict, blank=True)
    html_columns = models.JSONField(default=list, blank=True)
    left_out = models.JSONField(default=list, blank=True)

    def __str__(self) -> str:
        """Say as much as readers are told."""
        return f"{self.get_kind_display()} at {self.host}"

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""
