#!/usr/bin/env python3
"""Runs clang-tidy on files as a build compiles them: tidy.py BUILD_DIR FILE...

A file that the build does not compile is a fault, unless it needs the CUDA toolkit.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

NEED_THE_TOOLKIT = ("examples/interop/cuda/", "tests/cuda/declarations.c", "tools/peers/cuda/")
TESTS = ("tests/", "tools/check/cases/", "tools/peers/")
# The analyser leaves a function after this many steps, having tried new branches first. A function with a few
# loops uses up any number, and the default of 225,000 would take a quarter of the whole run.
STEPS, STEPS_IN_TESTS = 75_000, 15_000


def distinct_commands(build: Path) -> list[dict[str, str]]:
    """One command for each text that a file has after preprocessing, however many targets compile it."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_bytes()):
        macros = frozenset(word for word in shlex.split(entry["command"]) if word.startswith(("-D", "-m")))
        commands[entry["file"], macros] = entry
    return list(commands.values())


def passes(database: str, file: str) -> bool:
    """One file to a process: given several, clang-tidy 14 takes initialised va_lists for uninitialised."""
    steps = STEPS_IN_TESTS if file.startswith(TESTS) else STEPS
    flags = ["-fno-caret-diagnostics", "-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={steps}"]
    command = ["clang-tidy-14", "--quiet", "-p", database, *(f"--extra-arg={flag}" for flag in flags), file]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    print(result.stdout, end="", flush=True)
    return result.returncode == 0


def main() -> None:
    build, *files = sys.argv[1:]
    commands = distinct_commands(Path(build))
    compiled = {Path(entry["directory"], entry["file"]).resolve() for entry in commands}
    built = [file for file in files if Path(file).resolve() in compiled]
    faults = []
    for file in sorted(set(files) - set(built)):
        if file.startswith(NEED_THE_TOOLKIT):
            print(f"{file} is not built here, so it is not checked.")
        else:
            faults.append(f"No meson.build compiles {file}.")

    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(commands))
        results = {file: pool.submit(passes, database, file) for file in built}
        faults += [f"clang-tidy refuses {file}." for file, result in results.items() if not result.result()]
    print(f"{len(built)} files checked.")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
