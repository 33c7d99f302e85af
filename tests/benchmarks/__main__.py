"""Run the benchmarks and print their tables: `make bench DATA=folder`."""

import argparse
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path


def main():
    here = Path(__file__).parent
    areas = [
        module.name
        for module in pkgutil.iter_modules([here])
        if "\ndef run(" in (here / f"{module.name}.py").read_text()
    ]
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("data", type=Path, help="the data folder of docs/benchmarks.md")
    parser.add_argument("areas", nargs="*", help=f"some of: {', '.join(areas)}")
    parser.add_argument("--carrot2", help="the command that runs Carrot2")
    options = parser.parse_intermixed_args()
    if unknown := set(options.areas) - set(areas):
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    if not (options.data / "corpora").is_dir():
        parser.error("name the data folder, as in: make bench DATA=folder")

    if len(options.areas) == 1:
        print(f"\n## {options.areas[0]}\n", flush=True)
        import_module(f"tests.benchmarks.{options.areas[0]}").run(
            options.data.resolve(), options.carrot2
        )
        return
    for area in options.areas or areas:  # a process each, so that none warms or bloats the next
        peer = ["--carrot2", options.carrot2] if options.carrot2 else []
        subprocess.run([sys.executable, "-m", __package__, options.data, area, *peer], check=True)


if __name__ == "__main__":
    main()
