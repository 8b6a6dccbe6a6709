"""Tables of the sets that give times and memory: calls and growth."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from charts.markdown import table
from charts.report import number, peer_title, read_figure
from charts.vectors import count_text, read_work

CALLS = {
    "add": "`weft_add` on {} elements, the host's time",
    "stream": "the same, with the device's time",
    "buffer": "create and release a pooled buffer of {} bytes",
    "start": "process start to first result",
}
MEMORIES = {"extra_bytes": "Workspace", "resident_bytes": "Peak resident", "pinned_bytes": "Peak pinned"}


def time_text(side: Any) -> str:
    seconds = read_figure(side, "seconds")
    if seconds is None:
        return "-" if side is None or side["status"] == "ok" else str(side["status"])
    return f"{seconds * 1e6:.2f} µs" if seconds < 1e-3 else f"{seconds * 1e3:.1f} ms"


def over_text(entry: Any) -> str:
    ours, theirs = read_figure(entry, "seconds"), read_figure(entry["peer"], "seconds")
    if ours is None or not theirs:
        return "-"
    return (
        f"{(ours - theirs) * 1e3:+.1f} ms" if entry["work"] == "start" else f"{ours / theirs:.2f} × the time"
    )


def calls_table(entries: Sequence[Any]) -> list[str]:
    lines = []
    for entry in entries:
        work = CALLS[entry["work"]].format(count_text(entry["count"]))
        lines.append([work, time_text(entry), peer_title(entry), time_text(entry["peer"]), over_text(entry)])
    return [table("Small calls:", ["Work", "Weft", "Peer", "Peer's time", "Over the peer"], lines)]


def mebibytes(side: Any, key: str) -> str:
    size = read_figure(side, key)
    return number(None if size is None else size / 2**20, ".1f")


def growth_table(entries: Sequence[Any]) -> list[str]:
    lines = []
    for entry in entries:
        small, large = stages = entry["small"], entry["large"]
        before, after = (read_figure(stage, "seconds") for stage in stages)
        lines.append(
            [
                f"{read_work(small)}, {small['dtype']}",
                f"{small['shape'][0]} / {large['shape'][0]}",
                " / ".join(map(time_text, stages)),
                number(after / before if before and after else None, ".1f"),
                *(" / ".join(mebibytes(stage, key) for stage in stages) for key in MEMORIES),
            ]
        )
    caption = "At a size / at ten times it. Memory is in MiB, beyond the operands:"
    return [table(caption, ["Work", "Elements", "Time", "Growth", *MEMORIES.values()], lines)]
