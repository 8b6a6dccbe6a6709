#!/usr/bin/env python3
"""Compiles and runs the code that the pages show. A comment just above each block's fence says how:

<!-- from PATH -->
    The block is an excerpt of a file that is built. A line that is only `...`, or a comment of that, skips.
<!-- file NAME -->
    The block is saved, for a later `run` block that names it.
<!-- run [on BACKEND] [prints TEXT] -->
    The block, C or sh, runs on that backend, or on cpu. Further lines of the comment are code, in which a
    line `...` stands for the block. C with no main goes into fragment.c.in.

Only blocks of sh, json and plain text may go without one.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SKIP = 77

BLOCK = re.compile(
    r"^(?:[ ]*<!--(?P<comment>(?:(?!-->).)*)-->\s*?\n)?"
    r"[ ]*(?P<fence>```+|~~~+)[ ]*(?P<language>[^\s`]*)[^\n]*\n(?P<code>.*?)^[ ]*(?P=fence)",
    re.MULTILINE | re.DOTALL,
)
RUN = re.compile(r"run(?: on (?P<backend>cpu|opencl|cuda))?(?: prints (?P<prints>.+))?")
GAP = re.compile(r"(/\*|//|#)? ?\.\.\.( ?\*/)?")
INCLUDE = re.compile(r"^#include .*\n", re.MULTILINE)
COMPILE = ["cc", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wno-unused"]


class Fault(Exception):
    """What is wrong with a block."""


@dataclass
class Block:
    line: int
    language: str
    code: str
    directive: str
    setting: str

    def in_setting(self) -> str:
        parts = re.split(r"^ *\.\.\.\n", self.setting or "...\n", flags=re.MULTILINE)
        if len(parts) != 2:
            raise Fault("the comment's code needs one line `...`, which stands for the block")
        return self.code.join(parts)


def read_blocks(text: str) -> list[Block]:
    blocks = []
    for match in BLOCK.finditer(text):
        directive, _, setting = (match["comment"] or "").strip().partition("\n")
        line = text.count("\n", 0, match.start("fence")) + 1
        code = textwrap.dedent(match["code"])
        blocks.append(Block(line, match["language"], code, directive.strip(), setting and setting + "\n"))
    return blocks


def check_unmarked(block: Block) -> None:
    looks_like_c = re.search(r"\);\s*(/[*/].*)?$|^#include", block.code, re.MULTILINE)
    if block.language not in ("", "text", "sh", "json") or looks_like_c:
        raise Fault("nothing checks this block; put a comment above it, as tests/docs/check.py --help says")


def check_excerpt(block: Block, name: str) -> None:
    path = ROOT / name
    if name.split("/")[0] not in ("examples", "include", "tests") or not path.is_file():
        raise Fault(f"{name} is not a file under examples/, include/ or tests/")
    if all(GAP.fullmatch(line) for line in block.code.split()):
        raise Fault("the excerpt shows nothing")
    rest = "\n" + "".join(line.strip() + "\n" for line in path.read_text().splitlines() if line.strip())
    piece = "\n"
    for line in filter(None, map(str.strip, [*block.code.splitlines(), "..."])):
        if GAP.fullmatch(line):
            rest, piece = rest[rest.index(piece) + len(piece) - 1 :], "\n"
        elif (piece := piece + line + "\n") not in rest:
            raise Fault(f"{name} does not go on with `{line}`")


@dataclass
class Page:
    """Checks one page's blocks in order, in a folder that looks like a checkout."""

    folder: Path
    backend: str
    can_run: bool

    def call(self, *command: str) -> str:
        path = f"{self.folder}/build/tools:{os.environ['PATH']}"
        result = subprocess.run(
            command,
            cwd=self.folder,
            env={**os.environ, "WEFT_DEVICE": self.backend, "PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if result.returncode != 0:
            raise Fault(f"{command[0]} ended with status {result.returncode}\n{result.stdout}")
        return result.stdout

    def compile(self, code: str) -> None:
        if not re.search(r"^int main\(", code, re.MULTILINE):
            frame = (HERE / "fragment.c.in").read_text()
            code = "".join(INCLUDE.findall(code)) + frame.replace("@FRAGMENT@", INCLUDE.sub("", code))
        (self.folder / "block.c").write_text(code)
        flags = ["-Iinclude", "-Lbuild", "-lweft", "-lm", "-Wl,-rpath,$ORIGIN/build"]
        if "<CL/" in code:
            flags += ["-DCL_TARGET_OPENCL_VERSION=120", "-l:libOpenCL.so.1"]
        self.call(*COMPILE, "block.c", *flags, "-o", "block")

    def run(self, block: Block, backend: str, prints: str) -> str:
        code = block.in_setting()
        if block.language not in ("c", "sh"):
            raise Fault("only c and sh can be run; make this block an excerpt")
        if block.language == "c" and not prints and "assert(" not in code:
            raise Fault("nothing checks the result; add an assert, or `prints TEXT`")
        if backend != self.backend:
            return f"left to {backend}"
        if block.language == "c":
            self.compile(code)
        if not self.can_run:
            return "not run"
        output = self.call("./block") if block.language == "c" else self.call("sh", "-ec", code)
        if prints not in output:
            raise Fault(f"expected `{prints}`, but it printed\n{output}")
        return "ran"

    def check(self, block: Block, later: list[Block]) -> str:
        verb, _, name = block.directive.partition(" ")
        if match := RUN.fullmatch(block.directive):
            return self.run(block, match["backend"] or "cpu", match["prints"] or "")
        if verb == "from":
            check_excerpt(block, name)
            return f"is in {name}"
        if verb == "file":
            if not any(RUN.fullmatch(user.directive) and name in user.in_setting() for user in later):
                raise Fault(f"no later `run` block names {name}")
            (self.folder / name).write_text(block.code)
            return f"saved as {name}"
        if block.directive:
            raise Fault(f"`{block.directive}` is not understood; see tests/docs/check.py --help")
        check_unmarked(block)
        return "is not code to check"


def count_faults(path: Path, build: Path, backend: str, can_run: bool) -> int:
    blocks, faults = read_blocks(path.read_text()), 0
    with tempfile.TemporaryDirectory(prefix="weft docs ") as scratch:
        page = Page(Path(scratch), backend, can_run)
        shutil.copytree(HERE / "kernels", scratch, dirs_exist_ok=True)
        for name, target in {"build": build, "include": ROOT / "include"}.items():
            (page.folder / name).symlink_to(target)
        shutil.copytree(ROOT / "examples", page.folder / "examples")
        for index, block in enumerate(blocks):
            try:
                outcome = page.check(block, blocks[index + 1 :])
            except Fault as fault:
                outcome, faults = f"FAILED: {fault}", faults + 1
            print(f"{os.path.relpath(path)}:{block.line}: {outcome}", flush=True)
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--required", action="store_true", help="fail if the backend has no device")
    parser.add_argument("build", type=Path, help="a finished build")
    parser.add_argument("backend", help="whose blocks to run; with no device they are only compiled")
    parser.add_argument("pages", type=Path, nargs="*", help="by default, *.md and docs/*.md")
    arguments = parser.parse_args()
    build, backend = arguments.build.resolve(), arguments.backend

    listing = json.loads(subprocess.check_output([build / "tools/weft", "devices", "--json"]))
    devices = [device for device in listing["devices"] if device["backend"] == backend]
    can_run = any(backend != "cuda" or "cuda_c" in device["features"] for device in devices)
    pages = arguments.pages or sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
    if sum(count_faults(page, build, backend, can_run) for page in pages):
        return 1
    if not can_run:
        print(f"{backend} has no device that can run its blocks, so they were only compiled")
        return 1 if arguments.required and not devices else SKIP
    return 0


if __name__ == "__main__":
    sys.exit(main())
