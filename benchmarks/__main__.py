"""`./run bench [NAME] [--json]`. Each benchmark gets a process and an empty site of its own."""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from benchmarks.scratch_site import measure

NAMES = sorted(
    path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef run(" in path.read_text()
)


def main() -> None:
    parser = argparse.ArgumentParser("./run bench")
    parser.add_argument("name", nargs="?", choices=NAMES, help="all of them if left out")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    figures = {}
    for name in [options.name] if options.name else NAMES:
        print(f"Running {name}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            os.environ |= {
                "DJANGO_SETTINGS_MODULE": "clipwell.settings",
                "DATA_DIR": folder,
                "DATABASE_URL": os.environ.get("BENCH_DATABASE_URL", ""),
                "REDIS_URL": "",
                "S3_URL": "",
                "ENV_FILE": os.devnull,
            }
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                figures[name] = process.submit(measure, name).result()
    print(json.dumps(figures) if options.json else "\n".join(_outline(figures)))


def _outline(figures: dict[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in figures.items():
        if isinstance(value, dict):
            yield f"{indent}{name}"
            yield from _outline(value, indent + "  ")
        else:
            yield f"{indent}{name}: {value}"


if __name__ == "__main__":
    main()
