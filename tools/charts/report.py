"""What every report of weft-peers has: its setting, its peers, and figures for two sides."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

PEERS = {
    "cub": "CUB",
    "cublas": "cuBLAS",
    "openblas": "OpenBLAS",
    "clblast": "CLBlast",
    "boost-compute": "Boost.Compute",
    "cuda-copy": "CUDA's copy",
    "opencl-copy": "OpenCL's copy",
    "threaded-copy": "a threaded copy",
    "cuda-driver": "the Driver API",
    "opencl-driver": "OpenCL's own calls",
}


@dataclass(frozen=True)
class Sides:
    """A figure of Weft's and the same of the peer's. A side that is not ok has none."""

    status: str
    ours: float | None
    theirs: float | None

    @property
    def ratio(self) -> float | None:
        return self.ours / self.theirs if self.ours is not None and self.theirs else None

    @property
    def ratio_text(self) -> str:
        return number(self.ratio, ".2f") if self.status == "ok" else self.status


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


def peer_title(entry: Any) -> str:
    return "-" if entry["peer"] is None else PEERS.get(entry["peer"]["name"], str(entry["peer"]["name"]))


def read_setting(document: Any, peers: Iterable[str]) -> str:
    """The device, and the versions of Weft and of these peers."""
    versions = {entry["name"]: entry["version"] for entry in document["peers"]}
    setting = [document["device"]["name"], f"Weft {document['version']}"]
    setting += (versions[name] for name in unique(peers) if versions.get(name))
    if document["cuda_tier"]:
        setting.append(f"WEFT_CUDA_TIER={document['cuda_tier']}")
    if document["quick"]:
        setting.append("a quick check, not a measurement")
    # XML and table rows cannot hold control characters, even escaped.
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", ", ".join(setting))
