#!/usr/bin/env python3
"""Refuses a test run that left something out: results.py BUILD_DIR NAME...

Each NAME is a test or a Meson suite that must have run. A build that lacks a tool may not define its tests,
or may skip them, and neither must pass for success.
"""

import json
import shutil
import sys
from fnmatch import fnmatchcase
from pathlib import Path

NEED_A_GPU = [
    "* on cuda",
    "cuda-on-gpu-*",
    "cuda-opencl-c-edges",
    "cuda-stored-programs",
    "docs-cuda",
    "suite-cuda",
    "suite-cuda-baseline",
]
# The cpu backend compiles no kernels, and opencl no CUDA C.
DO_NOT_APPLY = [
    "example compact on cpu",
    "example conjugate_gradients on cpu",
    "example cuda_* on *",
    "example smooth on cpu",
    "example transpose on cpu",
]
NEED_THE_TOOLKIT = ["compile-cuda-c"]


def may_skip(test: str) -> bool:
    has_toolkit = shutil.which("nvcc") or Path("/usr/local/cuda").exists()
    patterns = NEED_A_GPU + DO_NOT_APPLY + ([] if has_toolkit else NEED_THE_TOOLKIT)
    return any(fnmatchcase(test, pattern) for pattern in patterns)


def main() -> None:
    build, *required = sys.argv[1:]
    ran, faults = set(), []
    for log in Path(build, "meson-logs").glob("testlog*.json"):
        for record in map(json.loads, log.read_bytes().splitlines()):
            # As in "weft:cuda+docs / docs-cuda"
            suites, _, test = record["name"].removeprefix("weft:").rpartition(" / ")
            if record["result"] != "SKIP":
                ran.update([test, *suites.split("+")])
            elif not may_skip(test):
                output = record.get("stdout", "") + record.get("stderr", "")
                faults.append(f"{test} was skipped, and .ci/results.py does not excuse it:\n{output}")
    faults += [f"{name} did not run. If {build} is old, remove it." for name in required if name not in ran]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
