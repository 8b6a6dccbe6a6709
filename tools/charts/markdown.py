"""Markdown tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from charts.report import unique


def table(caption: str, titles: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(titles) - 1)
    return "\n".join([caption, "", *(f"| {' | '.join(line)} |" for line in (titles, rule, *lines))])


def pivot(caption: str, corner: str, cells: dict[tuple[str, str], str], columns: Sequence[str] = ()) -> str:
    """A table from cells that are keyed by line and column, in their own order unless `columns` gives one."""
    columns = columns or unique(column for _, column in cells)
    labels = unique(label for label, _ in cells)
    lines = ([label, *(cells.get((label, column), "-") for column in columns)] for label in labels)
    return table(caption, [corner, *columns], lines)
