import csv
import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np

from hierarchy import Hierarchy, Options
from hierarchy.evaluation import evaluate
from searchui import terms
from searchui.errors import UserError
from searchui.jobs import queue
from searchui.management import base
from searchui.management.terminal import ProgressBar
from searchui.models import Collection
from searchui.models.jobs import Job

MAX_TERMS = 20_000
MAX_ROUNDS = 100
_LINE = "{score:5.2f}  {coverage:8.2f}  {stability:9.2f}  {term} -> {concept}"


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="The collection.")
        parser.add_argument("--json", action="store_true", help="Print a JSON object a line.")
        parser.add_argument(
            "--order", choices=["best", "coverage"], default="best", help="Default: best."
        )
        parser.add_argument(
            "--evaluate",
            type=Path,
            metavar="FILE",
            help="Print precision and recall against a file with a line for each term and its "
            "broader term, parted by a tab or a comma.",
        )
        parser.add_argument("--rebuild", action="store_true", help="Build the tree anew first.")
        parser.add_argument(
            "--terms", type=int, metavar="N", help=f"Rebuild with N terms ({Options.terms})."
        )
        parser.add_argument(
            "--rounds", type=int, metavar="N", help=f"Rebuild with N rounds ({Options.rounds})."
        )

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        collection = base.find_collection(name)
        reference = _read_pairs(options["evaluate"]) if options["evaluate"] else None
        settings = {key: options[key] for key in ("terms", "rounds") if options[key] is not None}
        if options["rebuild"] or settings or terms.tree_of(collection) is None:
            _build(collection, settings, anew=options["rebuild"])
        hierarchy = terms.require_tree(collection).hierarchy
        if reference is not None:
            self._print_comparison(hierarchy, reference, options["json"])
        else:
            self._print_links(hierarchy, options["order"], options["json"])

    def _print_links(self, hierarchy: Hierarchy, order: str, as_json: bool) -> None:
        links, names = hierarchy.links, hierarchy.names
        if order == "coverage":  # ties by name, so that no other evidence plays a part
            spelling = np.argsort(np.argsort(names))
            ties = spelling[links["concept"]], spelling[links["term"]]
            links = links[np.lexsort((*ties, -links["coverage"]))]
        if not as_json:
            self.stdout.write("score  coverage  stability  link")
        for link in hierarchy.as_dicts(links):
            self.stdout.write(json.dumps(link) if as_json else _LINE.format(**link))

    def _print_comparison(
        self, hierarchy: Hierarchy, reference: list[tuple[str, str]], as_json: bool
    ) -> None:
        reach = ("direct", "transitive")
        if not as_json:
            self.stdout.write(
                "links       reference   which   coverage    found  shared  precision  recall"
            )
        for row in evaluate(hierarchy, reference):
            self.stdout.write(
                json.dumps(row._asdict())
                if as_json
                else f"{reach[row.transitive]:<12}{reach[row.transitive_reference]:<12}"
                f"{'stable' if row.stable else 'all':<8}  > {row.coverage:4.2f}{row.links:9}"
                f"{row.shared:8}{row.precision:11.3f}{row.recall:8.3f}"
            )


def _build(collection: Collection, settings: dict[str, int], anew: bool) -> None:
    if not 10 <= settings.get("terms", 10) <= MAX_TERMS:
        raise UserError(f"--terms must be from 10 to {MAX_TERMS}.")
    if not 0 <= settings.get("rounds", 0) <= MAX_ROUNDS:
        raise UserError(f"--rounds must be from 0 to {MAX_ROUNDS}.")
    if anew or settings:
        terms.outdate_tree(collection, **settings)
    with ProgressBar() as progress:
        queue.run_now(collection, Job.Kind.UPDATE, progress)
    collection.refresh_from_db()


def _read_pairs(path: Path) -> list[tuple[str, str]]:
    lines = path.read_text("utf-8-sig", "replace").splitlines()
    delimiter = "\t" if any("\t" in line for line in lines) else ","
    pairs = []
    try:
        for number, row in enumerate(csv.reader(lines, delimiter=delimiter), 1):
            cells = [" ".join(cell.split()) for cell in row]
            if len(cells) >= 2 and all(cells[:2]):
                pairs.append((cells[0], cells[1]))
            elif any(cells):
                raise UserError(f"{path}, line {number}: expected a term and its broader term.")
    except csv.Error as error:
        raise UserError(f"{path} is not a list of pairs: {error}.") from None
    if not pairs:
        raise UserError(f"{path} holds no pairs.")
    return pairs
