"""The rows of the sets that time built-ins by size, and their tables."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from charts.markdown import pivot, table
from charts.report import Sides, number, peer_title, read_figure, read_setting, unique

AXES = {"sizes": "Elements", "rows": "Row length", "host": "Elements"}


@dataclass(frozen=True)
class Row(Sides):
    """The figures are speeds in `unit`."""

    work: str
    variant: str
    peer: str
    shape: tuple[int, ...]
    unit: str

    @property
    def length(self) -> int:
        return self.shape[-1]

    def is_like(self, other: Row) -> bool:
        return (self.variant, self.peer) == (other.variant, other.peer)


def count_text(count: int) -> str:
    power = round(math.log2(count))
    rest = count - 2**power
    if power < 10 or abs(rest) > 1 or (rest and power < 16):
        return str(count)
    return f"2^{power}" + {-1: " - 1", 0: "", 1: " + 1"}[rest]


def shape_text(shape: Sequence[int]) -> str:
    return " × ".join(map(count_text, shape))


def read_work(entry: Any) -> str:
    return str(entry["work"]) + (" on host arrays" if entry.get("on_host") else "")


def read_row(entry: Any) -> Row:
    variant = str(entry["dtype"])
    if entry.get("op") in ("min", "max"):
        variant += f", {entry['op'].upper()}"
    if entry.get("in_offset") or entry.get("out_offset"):
        variant += f", offsets {entry['in_offset']} and {entry['out_offset']}"
    shape = tuple(int(size) for size in entry["shape"])
    if min(shape, default=0) < 1:
        raise ValueError(f"a row's shape is {list(shape)}")
    return Row(
        status=str(entry["status"]),
        ours=read_figure(entry, "speed"),
        theirs=read_figure(entry["peer"], "speed"),
        work=read_work(entry),
        variant=variant,
        peer=peer_title(entry),
        shape=shape,
        unit=str(entry["unit"]),
    )


def setting_of(document: Any, entries: Sequence[Any]) -> str:
    return read_setting(document, (entry["peer"]["name"] for entry in entries if entry.get("peer")))


def speed_text(speed: float | None) -> str:
    return number(speed, ".0f" if speed and speed >= 100 else ".1f")


def speed_cell(row: Row) -> str:
    return row.ratio_text + ("" if row.ours is None else f" ({speed_text(row.ours)})")


def by_length(rows: Sequence[Row], axis: str) -> list[str]:
    """The first row's variant has a table of its own, and the others share one."""
    first = rows[0]
    usual = sorted((row for row in rows if row.is_like(first)), key=lambda row: row.length)
    caption = f"Weft's speed over that of {first.peer} in {first.variant}, and Weft's GB/s:"
    cells = {(count_text(row.length), row.work): speed_cell(row) for row in usual}
    blocks = [pivot(caption, axis, cells, unique(row.work for row in rows if row.is_like(first)))]
    if others := [row for row in rows if not row.is_like(first)]:
        cells = {}
        for row in others:
            against = "" if row.peer == first.peer else f", against {row.peer}"
            cells[f"{row.work}, {row.variant}{against}", count_text(row.length)] = row.ratio_text
        columns = [count_text(length) for length in sorted({row.length for row in others})]
        blocks.append(
            pivot(f"Other types, operators and offsets, by {axis.lower()}:", "Work", cells, columns)
        )
    return blocks


def size_tables(entries: Sequence[Any], axis: str) -> list[str]:
    rows = [read_row(entry) for entry in entries]
    lines = [row for row in rows if row.work != "transpose"]
    blocks = by_length(lines, axis) if lines else []
    if transposes := [row for row in rows if row.work == "transpose"]:
        caption = f"A transposing copy's speed over that of {transposes[0].peer}, and its GB/s:"
        cells = {(shape_text(row.shape), row.variant): speed_cell(row) for row in transposes}
        blocks.append(pivot(caption, "Source", cells))
    return blocks


def plain_table(caption: str, entries: Sequence[Any]) -> list[str]:
    lines = []
    for row in map(read_row, entries):
        ours, theirs = (
            f"{speed_text(speed)} {row.unit}" if speed else "-" for speed in (row.ours, row.theirs)
        )
        lines.append(
            [f"{row.work}, {row.variant}", shape_text(row.shape), ours, row.peer, theirs, row.ratio_text]
        )
    return [table(caption, ["Work", "Size", "Weft", "Peer", "Peer's speed", "Ratio"], lines)]
