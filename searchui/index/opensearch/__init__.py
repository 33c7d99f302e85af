"""The engine for sites that span machines. It needs the `scale` extra.

OpenSearch is given our terms and our statistics, so it matches and ranks as Whoosh does.
"""

from searchui.index.opensearch.cluster import Cluster
from searchui.index.opensearch.engine import OpenSearchEngine

__all__ = ["Cluster", "OpenSearchEngine"]
