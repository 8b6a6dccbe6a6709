#!/usr/bin/env python3
"""Has abidiff compare a release's headers with today's headers and library.

Each set of headers is compiled into a library with one variable for each function, struct, enum and number
that it declares. The growth that the ABI allows is cut from today's, and then any difference is a break.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

SKIPPED = 77
# The structs that may gain members after their old end.
GROWING = r"weft_(host|backend|offer|call|wrapping|source|kernel_facts|\w+_task|\w+_info)"
# Its types are DLPack's, so only the names of its functions are compared.
NEEDS_ANOTHER_PROJECT = "dlpack.h"


def code_of(headers: list[Path]) -> str:
    return re.sub(r"/\*.*?\*/", "", "".join(header.read_text() for header in headers), flags=re.DOTALL)


def functions_in(code: str, marker: str) -> list[str]:
    return re.findall(rf"^{marker}\s[^;(]*?(\w+)\(", code, re.MULTILINE)


def compile_library(lines: list[str], include: Path, library: Path) -> Path:
    source = library.with_suffix(".c")
    source.write_text("\n".join(lines))
    subprocess.run(["gcc", "-g", "-shared", "-fPIC", f"-I{include}", source, "-o", library], check=True)
    return library


def describe_types(include: Path, library: Path) -> ElementTree.Element:
    headers = sorted(header for header in include.glob("weft/*.h") if header.name != NEEDS_ANOTHER_PROJECT)
    code = code_of(headers)
    lines = [f"#include <weft/{header.name}>" for header in headers]
    for name in functions_in(code, "(?:WEFT_API|static inline)"):
        lines.append(f"__typeof__({name}) *function_{name};")
    for kind, name in re.findall(r"\b(struct|enum) (\w+) \{", code):
        lines.append(f"{kind} {name} *{kind}_{name};")
    for name in re.findall(r"#define (?!WEFT_BACKEND_REVISION|WEFT_VERSION)(\w+) \d", code):
        lines.append(f"char number_{name}[{name} + 1];")
    compile_library(lines, include, library)
    return ElementTree.fromstring(subprocess.check_output(["abidw", "--no-show-locs", library]))


def cut_growth(old: ElementTree.Element, new: ElementTree.Element) -> None:
    enumerators = {each.get("name") for each in old.iter("enumerator")}
    for enum in new.iter("enum-decl"):
        for each in enum.findall("enumerator"):
            if each.get("name") not in enumerators:
                enum.remove(each)

    sizes = {each.get("name"): int(each.get("size-in-bits", 0)) for each in old.iter("class-decl")}
    for struct in new.iter("class-decl"):
        size = sizes.get(struct.get("name"))
        if size and re.fullmatch(GROWING, struct.get("name", "")):
            for member in struct.findall("data-member"):
                if int(member.get("layout-offset-in-bits", 0)) >= size:
                    struct.remove(member)
            struct.set("size-in-bits", str(min(size, int(struct.get("size-in-bits", 0)))))


def differs(old: Path, new: Path, *options: str) -> bool:
    command = ["abidiff", "--no-default-suppression", "--no-added-syms", *options, str(old), str(new)]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        print(result.stdout)
    return result.returncode != 0


def types_differ(release: Path, include: Path, scratch: Path) -> bool:
    old, new = describe_types(release, scratch / "old.so"), describe_types(include, scratch / "new.so")
    cut_growth(old, new)
    for name, tree in (("old.abi", old), ("new.abi", new)):
        ElementTree.ElementTree(tree).write(scratch / name)
    return differs(scratch / "old.abi", scratch / "new.abi", "--harmless")


def symbols_differ(release: Path, library: Path, scratch: Path) -> bool:
    names = functions_in(code_of(sorted(release.glob("weft/*.h"))), "WEFT_API")
    lines = [f"void {name}(void) {{}}" for name in names if name != "weft_backend_entry"]
    stub = compile_library(lines, release, scratch / "stub.so")
    for name, binary in (("stub.abi", stub), ("library.abi", library)):
        tree = ElementTree.fromstring(subprocess.check_output(["abidw", binary]))
        for unit in tree.findall("abi-instr"):
            tree.remove(unit)
        tree.set("soname", tree.get("soname", "libweft.so.0"))
        ElementTree.ElementTree(tree).write(scratch / name)
    return differs(scratch / "stub.abi", scratch / "library.abi")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a folder under releases/")
    parser.add_argument("include", type=Path, help="today's include/")
    parser.add_argument("library", type=Path, nargs="?", help="today's libweft.so")
    arguments = parser.parse_args()
    if not shutil.which("abidiff"):
        print("There is no abidiff; install abigail-tools.")
        return SKIPPED
    with tempfile.TemporaryDirectory() as scratch:
        broken = types_differ(arguments.release, arguments.include, Path(scratch))
        if arguments.library:
            broken |= symbols_differ(arguments.release, arguments.library, Path(scratch))
    verdict = "the ABI has broken" if broken else "nothing was removed or changed"
    print(f"Since {arguments.release.name}, {verdict}.")
    return int(broken)


if __name__ == "__main__":
    sys.exit(main())
