"""Load what some paths hold: read the files that changed, and account for what they had before."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing

from searchui import ingest
from searchui.ingest import Corrections, Listing, Record, Skipped
from searchui.ingest.table import EMPTY_ROW, Table
from searchui.ingest.walking import OnDisk
from searchui.loading import holdings, remembering, storing
from searchui.loading.changes import enclosing
from searchui.loading.options import LoadOptions
from searchui.loading.reloading import Reloading
from searchui.loading.remembering import Reading
from searchui.loading.writing import DocumentWriter, Rehearsal

_STAY = "They stay until a load with --sync, or an upload that replaces the file."


class FileLoad:
    """Nothing is removed until every file has been read, so a kill costs no document."""

    def __init__(
        self,
        writer: DocumentWriter,
        listings: list[Listing],
        options: LoadOptions,
        on_bytes: Callable[[int], None] = lambda size: None,
        on_batch: Callable[[], None] = lambda: None,
    ) -> None:
        self._writer, self._listings, self._options = writer, listings, options
        self._on_bytes, self._on_batch = on_bytes, on_batch
        self._collection, self._report = writer.collection, writer.report
        self._files = {file.name: (file, each) for each in listings for file in each.files}
        self._memory = remembering.Memory(self._collection, [each.name for each in listings])
        self._read: list[Reading] = []  # and not yet remembered
        self._records: Counter[str] = Counter()  # by the listing's name
        # Files and folders that could not be read at all, and files that had bad parts.
        self._unread: set[str] = set()
        self._doubtful: set[str] = set()

    def run(self) -> bool:
        """Say whether the collection now has nothing from these paths that they do not hold."""
        unchanged = self._pass_unchanged()
        earlier = {
            pk: name
            for pk, name in self._memory.sources()
            if name not in unchanged and self._file_of(name) not in unchanged
        }
        self._had_documents = set(map(self._file_of, earlier.values()))
        self._reloading = Reloading(self._writer, earlier, self._file_of, self._after_batch)
        with closing(self._reloading) as reloading:
            reloading.store(self._items(unchanged))
            self._unread |= {each.name for each in self._listings if not self._records[each.name]}
            reloading.finish(lambda source: not self._unread.isdisjoint(enclosing(source)))
            staying = self._settle(reloading.left_over(), earlier)
        unsettled = {name for source in staying for name in enclosing(source)}
        self._remember(self._read, unsettled)
        if not isinstance(self._writer, Rehearsal):
            self._memory.forget(self._memory.names - self._files.keys() - unsettled)
        self._on_batch()
        return not staying

    def _file_of(self, source: str) -> str:
        return next((name for name in enclosing(source) if name in self._files), source)

    def _pass_unchanged(self) -> set[str]:
        """Report again what the unchanged files gave, and return their names."""
        if self._options.uploaded is not None:
            return set()
        unchanged, size = set(), 0
        for name, known in self._memory.unchanged(self._files, self._options.digest):
            file, listing = self._files[name]
            unchanged.add(name)
            size += file.size
            self._records[listing.name] += known.records
            self._report.unchanged += known.records
            for skip in known.skips:
                self._report.note(skip, skip.reason, skipped=True)
            self._report.skipped += known.skipped - len(known.skips)
        self._on_bytes(size)
        return unchanged

    def _items(self, unchanged: set[str]) -> Iterator[Record | Skipped]:
        for listing in self._listings:
            for entry in listing.entries:
                if isinstance(entry, Skipped):
                    self._unread.add(entry.source)
                    yield entry
                elif self._files[entry.name][1] is not listing:  # one path lies in another
                    self._records[listing.name] += 1
                elif entry.name not in unchanged:
                    yield from self._read_file(entry, listing)

    def _read_file(self, file: OnDisk, listing: Listing) -> Iterator[Record | Skipped]:
        options = self._options
        reading = self._memory.begin(file, listing, options.digest, options.uploaded is not None)
        kept = [] if options.guess else [*(options.uploaded or ()), *reading.kept]
        alike = self._memory.alike if reading.is_new and not options.guess else ()
        tables: list[Table] = []  # the one being read
        if options.uploaded is None and (seconds := remembering.unsettled_for(file)):
            time.sleep(seconds)

        def on_table(table: Table | None) -> None:
            if tables:
                reading.add_table(tables.pop())
            tables.extend(filter(None, [table]))

        retyped = remembering.retyped(reading.kept)
        corrections = Corrections(kept, options.given, alike)
        items = ingest.read_file(
            file, listing, corrections, on_bytes=self._on_bytes, on_table=on_table
        )
        for item in items:
            if isinstance(item, Record):
                reading.records += 1
                if retyped:  # where that correction has been taken back, the guess must count again
                    item.retyped = {*item.retyped, *remembering.among(item.fields, retyped)}
            elif not item.warning:
                self._note_skip(item, reading)
            yield item
        on_table(None)
        self._records[listing.name] += reading.records
        if not reading.records:
            self._unread.add(file.name)
        if reading.bad_rows > reading.bad_rows_before:
            self._doubtful.add(file.name)
        self._read.append(reading)

    def _note_skip(self, skip: Skipped, reading: Reading) -> None:
        reading.add_skip(skip)
        if skip.fatal and reading.records:
            self._doubtful.add(skip.source)
        elif skip.fatal or not skip.place:
            self._unread.add(skip.source)
        elif skip.reason != EMPTY_ROW:
            reading.bad_rows += 1

    def _after_batch(self) -> None:
        """Remember new files at once, so that a load that stops need not read them again."""
        if not self._reloading.is_waiting:
            self._remember([r for r in self._read if r.name not in self._had_documents], set())
            self._read = [r for r in self._read if r.name in self._had_documents]
        self._on_batch()

    def _remember(self, readings: list[Reading], unsettled: set[str]) -> None:
        if readings and not isinstance(self._writer, Rehearsal):
            lacking = {name for source in self._writer.incomplete for name in enclosing(source)}
            self._memory.save(readings, unsettled, lacking)

    def _settle(self, left: dict[int, set[int]], names: dict[int, str]) -> set[str]:
        """Remove or count what is left over. Return the sources that still hold some of it."""
        if left and self._options.sync and self._options.uploaded is None:
            self._look_again()
        spared = self._unread | self._doubtful
        reasons = {
            source: next((name for name in enclosing(names[source]) if name in spared), None)
            for source in set().union(*left.values())
        }
        kept = Counter(reasons[source] for sources in left.values() for source in sources)
        for name in sorted(filter(None, kept)):
            why = "Part of it could not be read" if name in self._doubtful else self._why_not(name)
            self._report.warn(
                name, f"{why}, so nothing is removed. Documents kept: {kept[name]:,}."
            )
        free = {key: {s for s in sources if not reasons[s]} for key, sources in left.items()}
        free = {key: sources for key, sources in free.items() if sources}
        if self._options.sync:
            self._report.removed += storing.release(self._collection, free)
            return {names[source] for source, reason in reasons.items() if reason}
        counts = Counter(holdings.held_only_by(self._collection, free))
        self._report.left_over += counts.total()
        for source, count in sorted(counts.items()):
            what = f"Documents left over from an earlier load: {count:,}."
            self._report.warn(names[source], f"{what} {_STAY}")
        return {names[source] for source in reasons}

    def _look_again(self) -> None:
        """Spare what has come back since the listing, as a file that was being saved does."""
        for listing in self._listings:
            now = ingest.list_files(listing.location, exclude=listing.exclude)
            self._unread |= {file.name for file in now.files} - self._files.keys()
            self._unread |= {entry.source for entry in now.entries if isinstance(entry, Skipped)}

    def _why_not(self, name: str) -> str:
        is_empty = any(each.name == name and not each.entries for each in self._listings)
        return "It is empty" if is_empty else "It is missing or gave no documents"
