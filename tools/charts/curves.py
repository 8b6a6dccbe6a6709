"""Speed against size beside the peer's, with their ratio under it: a column of two plots for each work."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from charts.report import unique
from charts.svg import BOLD, BORDER, CHARACTER, END, FASTER, HEADING, INK, MARGIN, MIDDLE, MUTED, page, text
from charts.vectors import AXES, Row, read_row, setting_of

TITLES = {"sizes": "Speed against size", "rows": "Speed against row length", "host": "Speed on host arrays"}
LABELS, WIDTH, SPEED_HEIGHT, RATIO_HEIGHT, GAP = 62, 250, 190, 130, 54
SPEED_TOP = HEADING + 72
RATIO_TOP = SPEED_TOP + SPEED_HEIGHT + GAP
BOTTOM = RATIO_TOP + RATIO_HEIGHT
WIDE_RANGE = 50  # values that differ by more than this factor get a logarithmic axis
OURS, THEIRS = (
    f'stroke="{FASTER}" stroke-width="2"',
    f'stroke="{MUTED}" stroke-width="1.5" stroke-dasharray="4 3"',
)

Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    """Spreads its ticks' range over the pixels from `start` to `end`."""

    ticks: Sequence[float]
    logarithmic: bool
    start: float
    end: float

    def place(self, value: float) -> float:
        at, low, high = (
            math.log(each) if self.logarithmic else each for each in (value, self.ticks[0], self.ticks[-1])
        )
        return self.start + (self.end - self.start) * (at - low) / (high - low)


def value_axis(values: Sequence[float], top: int, height: int) -> Axis:
    low, high = min(values), max(values)
    if high > WIDE_RANGE * low:
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        return Axis([10.0**power for power in powers], True, top + height, top)
    unit = 10.0 ** math.floor(math.log10(high / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if 5 * unit * factor >= high)
    return Axis([step * i for i in range(math.ceil(high / step) + 1)], False, top + height, top)


def length_axis(rows: Sequence[Row], left: int) -> Axis:
    low = math.floor(math.log2(min(row.length for row in rows)))
    high = max(math.ceil(math.log2(max(row.length for row in rows))), low + 1)
    return Axis([2**power for power in range(low, high + 1)], True, left, left + WIDTH)


def grid(across: Axis, up: Axis) -> list[str]:
    parts = []
    for tick in up.ticks:
        parts.append(f'<path d="M{across.start} {up.place(tick):.1f}H{across.end}" stroke="{BORDER}"/>')
        parts.append(text(across.start - 6, up.place(tick) + 4, f"{tick:g}", MUTED, END))
    for tick in across.ticks[:: math.ceil(len(across.ticks) / 7)]:
        power = f'<tspan dy="-5" font-size="9">{math.log2(tick):.0f}</tspan>'
        parts.append(
            f'<text x="{across.place(tick):.1f}" y="{up.start + 18}" fill="{MUTED}" {MIDDLE}>2{power}</text>'
        )
    return parts


def line(points: Iterable[Point], style: str) -> str:
    return f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}" fill="none" {style}/>'


def dot(point: Point, fill: str, stroke: str = "none") -> str:
    return f'<circle cx="{point[0]:.1f}" cy="{point[1]:.1f}" r="2.5" fill="{fill}" stroke="{stroke}"/>'


def ring(point: Point) -> str:
    return dot(point, "none", INK)


def on_curve(rows: Sequence[Row]) -> list[Row]:
    """The first row's variant, at the powers of two if there are any."""
    alike = sorted((row for row in rows if row.is_like(rows[0])), key=lambda row: row.length)
    return [row for row in alike if row.length & (row.length - 1) == 0] or alike


def draw_work(rows: Sequence[Row], across: Axis, speeds: Axis, ratios: Axis) -> list[str]:
    def points(some: Iterable[Row], figure: str, up: Axis) -> list[Point]:
        return [(across.place(row.length), up.place(getattr(row, figure))) for row in some]

    curve = on_curve(rows)
    ours, over = points(curve, "ours", speeds), points(curve, "ratio", ratios)
    return [
        text(across.start, SPEED_TOP - 30, f"{rows[0].work}, {rows[0].variant}", style=BOLD),
        text(across.start, SPEED_TOP - 10, f"GB/s, beside {rows[0].peer}", MUTED),
        *grid(across, speeds),
        line(points(curve, "theirs", speeds), THEIRS),
        line(ours, OURS),
        text(across.start, RATIO_TOP - 8, "Weft's speed over the peer's", MUTED),
        *grid(across, ratios),
        line([(x, ratios.place(1)) for x in (across.start, across.end)], THEIRS),
        *map(ring, points((row for row in rows if row not in curve), "ratio", ratios)),
        line(over, OURS),
        *(dot(point, FASTER) for point in ours + over),
    ]


def legend(has_others: bool, left_out: int) -> list[str]:
    x, y = MARGIN, HEADING + 12
    parts = []
    for name, style in (("Weft", OURS), ("the peer", THEIRS)):
        parts += [line([(x, y - 4), (x + 20, y - 4)], style), text(x + 26, y, name)]
        x += 48 + CHARACTER * len(name)
    if has_others:
        parts += [ring((x + 3, y - 4)), text(x + 12, y, "other lengths, offsets, types and operators")]
    if left_out:
        parts.append(
            text(MARGIN, BOTTOM + 52, f"Rows left out, since a side gave no right result: {left_out}")
        )
    return parts


def draw(document: Any, name: str) -> str:
    entries = [entry for entry in document[name] if entry["work"] != "transpose"]
    rows = [row for row in map(read_row, entries) if row.ratio]
    if not rows:
        raise ValueError(f"it has no ratio to draw; run weft-peers --set {name} --json")
    # A ratio against a second peer is on another scale.
    columns = [[row for row in rows if row.work == work] for work in unique(row.work for row in rows)]
    columns = [[row for row in column if row.peer == column[0].peer] for column in columns]
    curves = [row for column in columns for row in on_curve(column)]
    drawn = [row for column in columns for row in column]
    speeds = value_axis(
        [speed for row in curves for speed in (row.ours, row.theirs) if speed], SPEED_TOP, SPEED_HEIGHT
    )
    ratios = value_axis([1, *(row.ratio for row in drawn if row.ratio)], RATIO_TOP, RATIO_HEIGHT)

    left_out = len(entries) - len(rows)
    parts = legend(len(drawn) > len(curves), left_out)
    for index, column in enumerate(columns):
        across = length_axis(rows, MARGIN + LABELS * (index + 1) + WIDTH * index - 20)
        parts += draw_work(column, across, speeds, ratios)
        parts.append(text(across.start + WIDTH / 2, BOTTOM + 36, AXES[name], MUTED, MIDDLE))
    right = MARGIN + (LABELS + WIDTH) * len(columns)
    return page(TITLES[name], setting_of(document, entries), right, BOTTOM + (48 if left_out else 32), parts)
