"""A site's topics: whether they stay put, and what they cost as a collection grows."""

import json
import os
import random
import subprocess
import tempfile
from collections import Counter, defaultdict

from playwright.sync_api import sync_playwright

from tests.benchmarks.inputs import read_corpus
from tests.benchmarks.measures import table, wall_milliseconds, warm_median
from tests.browser.checks import find_browser
from tests.running import Site

FIRST_LOAD = 0.96
PLANTED = 40  # documents of one intent, held back until the second load
SIZES = (30_000, 123_152)
# Drags the map for a second, and returns the milliseconds from one frame to the next.
PAN = """async () => {
    const canvas = document.querySelector("#map canvas"), gaps = [];
    const frame = () => new Promise(requestAnimationFrame);
    for (let step = 0, last = await frame(); step < 60; step++) {
        const key = step % 6 < 3 ? "ArrowLeft" : "ArrowRight";
        canvas.dispatchEvent(new KeyboardEvent("keydown", { key }));
        gaps.push(-last + (last = await frame()));
    }
    return gaps.sort((a, b) => a - b);
}"""


def run(data, carrot2):
    with tempfile.TemporaryDirectory() as folder:
        stability(Site(f"{folder}/model", TERMGROVE_MODEL=""), read_corpus(data, "banking"))
        growth(Site(f"{folder}/words"), read_corpus(data, "simplewiki"))


def paths(site, name):
    """Return the ids and names of each document's topics, from the top down."""
    found = defaultdict(list)
    topics = json.loads(site.run("topics", name, "--json").stdout)["topics"]
    while topics:
        for topic in topics:
            for id_ in topic["documents"]:
                found[id_].append((topic["id"], topic["labels"][0]))
        topics = [child for topic in topics for child in topic["topics"]]
    return found


def stability(site, records):
    """Load the last 4% later, and with them an intent of which the first load has nothing."""
    intents = {record["id"]: record["subject"] for record in records}
    secret = random.Random(0).choice(sorted(set(intents.values())))
    planted = [id_ for id_, intent in intents.items() if intent == secret][:PLANTED]
    texts = {record["id"]: {"id": record["id"], "text": record["text"]} for record in records}
    usual = [id_ for id_, intent in intents.items() if intent != secret]
    cut = int(FIRST_LOAD * len(usual))
    site.load("banking", [texts[id_] for id_ in usual[:cut]], "--no-terms")
    before = paths(site, "banking")
    site.load("banking", [texts[id_] for id_ in usual + planted], "--no-terms")
    after = paths(site, "banking")

    tops = defaultdict(Counter)
    for id_, path in before.items():
        tops[intents[id_]][path[0]] += 1
    right = [after[id_][:1] == [tops[intents[id_]].most_common(1)[0][0]] for id_ in usual[cut:]]
    offers = defaultdict(list)
    for id_, path in after.items():
        if len(path) > 1 and path[0][0] == 0:
            offers[path[1][1]].append(intents[id_] == secret)
    table(
        ["banking, 96% and then 4%", "Result"],
        [
            ["Old documents that moved", str(sum(after[id_] != before[id_] for id_ in before))],
            ["New ones in their intent's top topic", f"{sum(right) / len(right):.1%}"],
            *(
                [f"Offered: {name}", f"{len(held)}, with {sum(held)} of {PLANTED} on “{secret}”"]
                for name, held in offers.items()
            ),
        ],
    )


def growth(site, records):
    rows = []
    for size in SIZES:
        name = f"wiki{size}"
        site.load(name, records[:size], "--no-terms", "--public")
        process = site.start("topics", name, "--afresh", stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        seconds = usage.ru_utime + usage.ru_stime
        rows.append([f"{size:,}", f"{seconds:.0f}", f"{usage.ru_maxrss / 1024:,.0f}"])
    table(["Documents of simplewiki", "Processor seconds to find topics", "Peak MB"], rows)
    with site.serving():
        pages(site, name)


def pages(site, name):
    addresses = {
        "The overview": f"/c/{name}/",
        "A topic's page": f"/c/{name}/topics/1/",
        "A search on the map": f"/c/{name}/topics/?q=city",
        "A search in a topic": f"/c/{name}/?q=city&topic=1",
    }
    times = {
        what: warm_median(lambda address=address: wall_milliseconds(site.get, address))
        for what, address in addresses.items()
    }
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_browser()).new_page()
        page.goto(f"{site.url}/c/{name}/")
        page.wait_for_selector("#map.drawn")
        times["The map appears in Chromium"] = page.evaluate("performance.now()")
        gaps = page.evaluate(PAN)
    times |= {"A frame while panning: median": gaps[30], "The same: 95th percentile": gaps[57]}
    table([name, "Milliseconds"], [[what, f"{ms:.0f}"] for what, ms in times.items()])
