#!/usr/bin/env python3
"""Turns the output of `weft-peers --json` into a chart and Markdown tables."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from charts import costs, curves, products, vectors

# Each set's keys in a report.
SETS = {
    "matmul": ("matmul", "accuracy"),
    "sizes": ("sizes",),
    "rows": ("rows",),
    "host": ("host",),
    "builtins": ("results",),
    "calls": ("calls",),
    "growth": ("growth",),
}
TABLES: dict[str, Callable[[Sequence[Any]], list[str]]] = {
    "sizes": partial(vectors.size_tables, axis=vectors.AXES["sizes"]),
    "rows": partial(vectors.size_tables, axis=vectors.AXES["rows"]),
    "host": partial(vectors.plain_table, "On plain host memory, beside the same work by hand:"),
    "builtins": partial(vectors.plain_table, "The built-ins:"),
    "calls": costs.calls_table,
    "growth": costs.growth_table,
}


def load(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"it is not JSON ({error})") from error


def sets_in(document: Any, chosen: str | None) -> list[str]:
    wanted = [chosen] if chosen else list(SETS)
    found = [name for name in wanted if isinstance(document, dict) and any(map(document.get, SETS[name]))]
    if not found:
        raise ValueError(f"it has no rows; run weft-peers --json with --set {' or '.join(wanted)}")
    return found


def draw(document: Any, name: str) -> str:
    if name == "matmul":
        return products.draw(document)
    if name not in curves.TITLES:
        raise ValueError(f"the set {name} has no chart; ask for --tables alone")
    return curves.draw(document, name)


def tables(document: Any, names: Sequence[str]) -> str:
    blocks = []
    for name in names:
        if name == "matmul":
            blocks += products.tables(document)
        else:
            entries = document[SETS[name][0]]
            blocks += [f"{vectors.setting_of(document, entries)}.", *TABLES[name](entries)]
    return "\n\n".join(blocks) + "\n"


def convert(results: Path, chosen: str | None, chart: Path | None, with_tables: bool) -> None:
    document = load(results)
    names = sets_in(document, chosen)
    try:
        picture = draw(document, names[0]) if chart else ""
        text = tables(document, names) if with_tables else ""
    except (AttributeError, LookupError, TypeError) as error:
        raise ValueError(f"it is not a report of weft-peers ({type(error).__name__}: {error})") from error
    if chart:
        chart.write_bytes(picture.encode())
    sys.stdout.buffer.write(text.encode())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, metavar="RESULTS.json")
    parser.add_argument("chart", type=Path, metavar="OUT.svg", nargs="?", help="draw the chart here")
    parser.add_argument("--tables", action="store_true", help="print the tables")
    parser.add_argument(
        "--set", choices=SETS, help="only this set (default: every table, and the first chart)"
    )
    arguments = parser.parse_intermixed_args()
    if not arguments.chart and not arguments.tables:
        parser.error("name OUT.svg, or --tables, or both")
    try:
        convert(arguments.results, arguments.set, arguments.chart, arguments.tables)
    except OSError as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
    except ValueError as error:
        parser.exit(1, f"{parser.prog}: {arguments.results}: {error}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
