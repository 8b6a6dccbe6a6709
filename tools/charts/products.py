"""The matmul and accuracy sets: bars of ratios by shape and type, and tables."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from charts.markdown import pivot, table
from charts.report import PEERS, Sides, number, read_figure, read_setting, unique
from charts.svg import BOLD, CHARACTER, END, FASTER, HEADING, INK, MARGIN, MIDDLE, MUTED, SLOWER, page, text

TYPES = {"f32": "f32", "ieee": "f32, IEEE", "tf32": "tf32", "bf16": "bf16", "f16": "f16", "f64": "f64"}
BLAS = ("cublas", "openblas", "clblast")
SHAPE = "m × n × k"
ROW, BAR, BARS_WIDTH, VALUE_WIDTH, COLUMNS = 21, 13, 168, 56, 3


@dataclass(frozen=True)
class Row(Sides):
    """One product. The figures are speeds in GFLOP/s, or errors."""

    group: str  # where its shape comes from, or its data
    type: str
    shape: str
    extra: float | None


@dataclass(frozen=True)
class Report:
    peer: str
    setting: str
    seed: int
    fixed: list[Row]
    drawn: list[Row]
    errors: list[Row]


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
    peer = next((entry for entry in document["peers"] if entry["name"] in BLAS and entry["version"]), None)
    if peer is None:
        raise ValueError("the run had no peer for its products")
    products = [read_row(entry, "source", "speed") for entry in document.get("matmul", [])]
    return Report(
        peer=PEERS[peer["name"]],
        setting=read_setting(document, [peer["name"]]),
        seed=int(document.get("seed", 0)),
        fixed=[row for row in products if row.group in ("benchmark", "given")],
        drawn=[row for row in products if row.group not in ("benchmark", "given")],
        errors=[read_row(entry, "data", "error") for entry in document.get("accuracy", [])],
    )


def draw_panel(rows: Sequence[Row], shapes: Sequence[str], x: int, y: int, unit: float) -> list[str]:
    """One type's bars, under its name, with the ratios in a column to their left. 1.0 is `unit` long."""
    left, bottom = x + VALUE_WIDTH, y + ROW * (len(shapes) + 1)
    parts = [text(left, y + 13, rows[0].type, style=BOLD)]
    for row in {row.shape: row for row in rows}.values():
        middle = y + ROW * (shapes.index(row.shape) + 1.5)
        if row.ratio is None:
            parts.append(text(left + 4, middle + 4, row.ratio_text, MUTED))
            continue
        fill = FASTER if round(row.ratio, 2) >= 1 else SLOWER
        size = f'width="{row.ratio * unit:.1f}" height="{BAR}"'
        parts.append(f'<rect x="{left}" y="{middle - BAR / 2}" {size} rx="2" fill="{fill}"/>')
        parts.append(text(left - 6, middle + 4, row.ratio_text, style=END))
    if any(row.ratio is not None for row in rows):
        parts.append(f'<path d="M{left + unit:.1f} {y + ROW}V{bottom}" stroke="{INK}"/>')
        parts.append(text(left + unit, bottom + 13, "1.0", MUTED, MIDDLE))
    return parts


def draw(document: Any) -> str:
    report = read_report(document)
    ratios = [row.ratio for row in report.fixed if row.ratio is not None]
    if not ratios:
        raise ValueError("it has no ratio to draw; run weft-peers --set matmul --json")
    types, shapes = unique(row.type for row in report.fixed), unique(row.shape for row in report.fixed)
    title = f"Matmul: Weft's speed over {report.peer}'s in the same type"
    labels = MARGIN + CHARACTER * max(map(len, shapes))
    panel_width, panel_height = VALUE_WIDTH + BARS_WIDTH, ROW * (len(shapes) + 2) + 8
    parts = []
    for index, name in enumerate(types):
        x, y = labels + index % COLUMNS * panel_width, HEADING + 8 + index // COLUMNS * panel_height
        if index % COLUMNS == 0:
            for line, label in enumerate([SHAPE, *shapes]):
                parts.append(text(x, y + ROW * (line + 0.5) + 4, label, MUTED, END))
        rows = [row for row in report.fixed if row.type == name]
        parts += draw_panel(rows, shapes, x, y, BARS_WIDTH / max(*ratios, 1.25))
    right = labels + panel_width * min(len(types), COLUMNS)
    return page(title, report.setting, right, HEADING + panel_height * math.ceil(len(types) / COLUMNS), parts)


def speed_cell(row: Row) -> str:
    return row.ratio_text + ("" if row.ours is None else f" ({row.ours / 1000:#.3g})".replace(".)", ")"))


def error_cell(row: Row) -> str:
    if row.status != "ok":
        return row.status
    return f"{number(row.ours, '.2e')} / {number(row.theirs, '.2e')}"


def tables(document: Any) -> list[str]:
    report = read_report(document)
    blocks = [f"{report.setting}."]
    if report.fixed:
        caption = f"Weft's speed over {report.peer}'s in the same type, and Weft's TFLOP/s:"
        cells = {(row.shape, row.type): speed_cell(row) for row in report.fixed}
        blocks.append(pivot(caption, SHAPE, cells))
    if report.drawn:
        cells = {(f"{row.group}: {row.shape}", row.type): speed_cell(row) for row in report.drawn}
        caption = f"The random draw, with seed {report.seed}; T is a transposed input:"
        blocks.append(pivot(caption, SHAPE, cells))
    if any(row.extra is not None for row in report.fixed):
        cells = {(row.shape, row.type): number(row.extra, ".2f") for row in report.fixed}
        blocks.append(pivot("Weft's workspace, over the size of the inputs:", SHAPE, cells))
    if errors := [row for row in report.errors if row.group != "identity"]:
        caption = f"Relative error in f32 against f64, in the Frobenius norm, Weft's / {report.peer}'s:"
        blocks.append(pivot(caption, SHAPE, {(row.shape, row.group): error_cell(row) for row in errors}))
    if identities := [row for row in report.errors if row.group == "identity"]:
        lines = ([row.shape, "exactly A" if row.ours == 0 else row.status] for row in identities)
        blocks.append(table("A times the identity:", [SHAPE, "Weft's result"], lines))
    return blocks
