#!/usr/bin/env python3
"""Turns the output of `weft-peers --set matmul --set accuracy --json` into a chart and Markdown tables."""

from __future__ import annotations

import argparse
import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

TYPES = {"f32": "f32", "ieee": "f32, IEEE", "tf32": "tf32", "bf16": "bf16", "f16": "f16", "f64": "f64"}
PEERS = {"cublas": "cuBLAS", "openblas": "OpenBLAS", "clblast": "CLBlast"}

# The chart paints its own background, since an image cannot know the colour of the page around it.
PAPER, BORDER, INK, MUTED, FASTER, SLOWER = "#ffffff", "#d1d9e0", "#1f2328", "#59636e", "#4493f8", "#b6bfc9"
MARGIN, HEADING, ROW, BAR, BARS_WIDTH, VALUE_WIDTH, CHARACTER, COLUMNS = 24, 64, 21, 13, 168, 56, 7, 3


@dataclass(frozen=True)
class Row:
    """One product. The figures are speeds in GFLOP/s, or errors; a side that is not ok has none."""

    group: str  # where its shape comes from, or its data
    type: str
    shape: str
    status: str
    ours: float | None
    theirs: float | None
    extra: float | None

    @property
    def ratio(self) -> float | None:
        return self.ours / self.theirs if self.ours is not None and self.theirs else None

    @property
    def ratio_text(self) -> str:
        return number(self.ratio, ".2f") if self.status == "ok" else self.status


@dataclass(frozen=True)
class Report:
    peer: str
    setting: str
    seed: int
    fixed: list[Row]
    drawn: list[Row]
    errors: list[Row]


def number(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def unique(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))


def read_figure(side: Any, key: str) -> float | None:
    if side is None or side["status"] != "ok" or side.get(key) is None:
        return None
    value = float(side[key])
    if not 0 <= value < math.inf:
        raise ValueError(f"a row's {key} is {value}")
    return value


def read_row(entry: Any, group: str, figure: str) -> Row:
    m, n, k = entry["shape"]
    batch = f"{entry['batch']} of " if entry["batch"] > 1 else ""
    layout = f" {entry['layout']}" if entry["layout"] != "NN" else ""
    return Row(
        group=str(entry[group]),
        type=TYPES.get(entry["type"], str(entry["type"])),
        shape=f"{batch}{m} × {n} × {k}{layout}",
        status=str(entry["status"]),
        ours=read_figure(entry, figure),
        theirs=read_figure(entry["peer"], figure),
        extra=read_figure(entry, "extra_per_input"),
    )


def read_report(document: Any) -> Report:
    if not isinstance(document, dict) or not (document.get("matmul") or document.get("accuracy")):
        raise ValueError("it has no products; run weft-peers --set matmul --set accuracy --json")
    peer = next((entry for entry in document["peers"] if entry["name"] in PEERS and entry["version"]), None)
    if peer is None:
        raise ValueError("the run had no peer for its products")
    setting = [document["device"]["name"], f"Weft {document['version']}", peer["version"]]
    if document["cuda_tier"]:
        setting.append(f"WEFT_CUDA_TIER={document['cuda_tier']}")
    if document["quick"]:
        setting.append("a quick check, not a measurement")
    products = [read_row(entry, "source", "speed") for entry in document.get("matmul", [])]
    return Report(
        peer=PEERS[peer["name"]],
        # XML and table rows cannot hold control characters, even escaped.
        setting=re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", ", ".join(setting)),
        seed=int(document.get("seed", 0)),
        fixed=[row for row in products if row.group in ("benchmark", "given")],
        drawn=[row for row in products if row.group not in ("benchmark", "given")],
        errors=[read_row(entry, "data", "error") for entry in document.get("accuracy", [])],
    )


def load(path: Path) -> Report:
    try:
        document = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"it is not JSON ({error})") from error
    try:
        return read_report(document)
    except (KeyError, TypeError) as error:
        raise ValueError(f"it is not a report of weft-peers ({type(error).__name__}: {error})") from error


def text(x: float, y: float, content: str, fill: str = INK, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{fill}"{style and " "}{style}>{escape(content)}</text>'


def draw_panel(rows: Sequence[Row], shapes: Sequence[str], x: int, y: int, unit: float) -> list[str]:
    """One type's bars, under its name, with the ratios in a column to their left. 1.0 is `unit` long."""
    left, bottom = x + VALUE_WIDTH, y + ROW * (len(shapes) + 1)
    parts = [text(left, y + 13, rows[0].type, style='font-size="14" font-weight="600"')]
    for row in {row.shape: row for row in rows}.values():
        middle = y + ROW * (shapes.index(row.shape) + 1.5)
        if row.ratio is None:
            parts.append(text(left + 4, middle + 4, row.ratio_text, MUTED))
            continue
        fill = FASTER if round(row.ratio, 2) >= 1 else SLOWER
        size = f'width="{row.ratio * unit:.1f}" height="{BAR}"'
        parts.append(f'<rect x="{left}" y="{middle - BAR / 2}" {size} rx="2" fill="{fill}"/>')
        parts.append(text(left - 6, middle + 4, row.ratio_text, style='text-anchor="end"'))
    if any(row.ratio is not None for row in rows):
        parts.append(f'<path d="M{left + unit:.1f} {y + ROW}V{bottom}" stroke="{INK}"/>')
        parts.append(text(left + unit, bottom + 13, "1.0", MUTED, 'text-anchor="middle"'))
    return parts


def draw(report: Report) -> str:
    ratios = [row.ratio for row in report.fixed if row.ratio is not None]
    if not ratios:
        raise ValueError("it has no ratio to draw; run weft-peers --set matmul --json")
    types, shapes = unique(row.type for row in report.fixed), unique(row.shape for row in report.fixed)
    title = f"Matmul: Weft's speed over {report.peer}'s in the same type"
    labels = MARGIN + CHARACTER * max(map(len, shapes))
    panel_width, panel_height = VALUE_WIDTH + BARS_WIDTH, ROW * (len(shapes) + 2) + 8
    heading_width = MARGIN + max(10 * len(title), CHARACTER * len(report.setting))
    width = max(labels + panel_width * min(len(types), COLUMNS), heading_width) + MARGIN
    height = HEADING + panel_height * math.ceil(len(types) / COLUMNS) + MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img"',
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="12">',
        f"<title>{escape(title)}</title>",
        f'<path d="M.5 .5H{width - 0.5}V{height - 0.5}H.5Z" fill="{PAPER}" stroke="{BORDER}"/>',
        text(MARGIN, 32, title, style='font-size="18" font-weight="600"'),
        text(MARGIN, 52, report.setting, MUTED),
    ]
    for index, name in enumerate(types):
        x, y = labels + index % COLUMNS * panel_width, HEADING + 8 + index // COLUMNS * panel_height
        if index % COLUMNS == 0:
            for line, label in enumerate(["m × n × k", *shapes]):
                parts.append(text(x, y + ROW * (line + 0.5) + 4, label, MUTED, 'text-anchor="end"'))
        rows = [row for row in report.fixed if row.type == name]
        parts += draw_panel(rows, shapes, x, y, BARS_WIDTH / max(*ratios, 1.25))
    return "\n".join([*parts, "</svg>\n"])


def table(caption: str, titles: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(titles) - 1)
    return "\n".join([caption, "", *(f"| {' | '.join(line)} |" for line in (titles, rule, *lines))])


def pivot(caption: str, cells: dict[tuple[str, str], str]) -> str:
    """A table from cells that are keyed by shape and column."""
    shapes, columns = unique(shape for shape, _ in cells), unique(column for _, column in cells)
    lines = ([shape, *(cells.get((shape, column), "-") for column in columns)] for shape in shapes)
    return table(caption, ["m × n × k", *columns], lines)


def speed_cell(row: Row) -> str:
    return row.ratio_text + ("" if row.ours is None else f" ({row.ours / 1000:#.3g})".replace(".)", ")"))


def error_cell(row: Row) -> str:
    if row.status != "ok":
        return row.status
    return f"{number(row.ours, '.2e')} / {number(row.theirs, '.2e')}"


def tables(report: Report) -> str:
    blocks = [f"{report.setting}."]
    if report.fixed:
        caption = f"Weft's speed over {report.peer}'s in the same type, and Weft's TFLOP/s:"
        blocks.append(pivot(caption, {(row.shape, row.type): speed_cell(row) for row in report.fixed}))
    if report.drawn:
        cells = {(f"{row.group}: {row.shape}", row.type): speed_cell(row) for row in report.drawn}
        blocks.append(pivot(f"The random draw, with seed {report.seed}; T is a transposed input:", cells))
    if any(row.extra is not None for row in report.fixed):
        cells = {(row.shape, row.type): number(row.extra, ".2f") for row in report.fixed}
        blocks.append(pivot("Weft's workspace, over the size of the inputs:", cells))
    if errors := [row for row in report.errors if row.group != "identity"]:
        caption = f"Relative error in f32 against f64, in the Frobenius norm, Weft's / {report.peer}'s:"
        blocks.append(pivot(caption, {(row.shape, row.group): error_cell(row) for row in errors}))
    if identities := [row for row in report.errors if row.group == "identity"]:
        lines = ([row.shape, "exactly A" if row.ours == 0 else row.status] for row in identities)
        blocks.append(table("A times the identity:", ["m × n × k", "Weft's result"], lines))
    return "\n\n".join(blocks) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, metavar="RESULTS.json")
    parser.add_argument("chart", type=Path, metavar="OUT.svg", nargs="?", help="draw the chart here")
    parser.add_argument("--tables", action="store_true", help="print the tables")
    arguments = parser.parse_intermixed_args()
    if not arguments.chart and not arguments.tables:
        parser.error("name OUT.svg, or --tables, or both")
    try:
        report = load(arguments.results)
        if arguments.chart:
            arguments.chart.write_bytes(draw(report).encode())
        if arguments.tables:
            sys.stdout.buffer.write(tables(report).encode())
    except OSError as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
    except ValueError as error:
        parser.exit(1, f"{parser.prog}: {arguments.results}: {error}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
