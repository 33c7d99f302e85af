"""One collection's index: an alias, which a rebuild moves to a new index in one step."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from searchui.errors import Unavailable
from searchui.index.engine import NoIndexError
from searchui.index.opensearch.cluster import Cluster
from searchui.index.opensearch.reader import ClusterReader
from searchui.index.opensearch.schema import CommitRecord
from searchui.index.opensearch.writer import BulkWriter
from searchui.operations.outages import StoreDown


class OpenSearchEngine:
    """`lock` must exclude every other writer of this index, on any machine."""

    def __init__(
        self, cluster: Cluster, name: str, lock: Callable[[], AbstractContextManager[object]]
    ) -> None:
        self._cluster, self._lock = cluster, lock
        self.alias = f"{cluster.prefix}-{name}"

    def reader(self) -> ClusterReader:
        return ClusterReader(self._cluster, self.alias, self._last_commit())

    @contextmanager
    def writer(self) -> Iterator[BulkWriter]:
        with self._lock():
            last = None
            with suppress(NoIndexError):
                last = self._last_commit()
            try:
                with BulkWriter(self._cluster, self.alias, last) as writer:
                    yield writer
            except NoIndexError as error:
                raise StoreDown("The search index was deleted while it was written.") from error
            finally:
                with suppress(Unavailable):  # the next writer will
                    self._delete_indexes(but_live=True)

    def purge(self) -> None:
        """The cluster holds no text, and drops deleted documents' terms as it merges segments."""

    def drop(self) -> None:
        with self._lock():
            self._delete_indexes(but_live=False)

    def _last_commit(self) -> CommitRecord:
        try:
            found = self._cluster.ask(f"/{self.alias}/_mapping", filter_path="*.mappings._meta")
            [(index, described)] = found.items()
            return CommitRecord.read(index, described["mappings"])
        except (NoIndexError, LookupError, ValueError, TypeError) as error:
            self._cluster.check()  # one that is still starting knows of no index yet
            raise NoIndexError(f"There is no usable {self.alias}.") from error

    def _delete_indexes(self, but_live: bool) -> None:
        """Clusters often forbid deleting by a wildcard, so each index is named."""
        for index, described in self._cluster.ask(f"/{self.alias}-*/_alias").items():
            if not (but_live and self.alias in described["aliases"]):
                self._cluster.request("DELETE", f"/{index}", ignore_unavailable="true")
