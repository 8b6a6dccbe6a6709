"""usage: tidy_database.py BUILD_DIR OUT_DIR <FILES

Writes a compilation database for clang-tidy, and prints those of the files that it covers. Names end with a
NUL, both ways.

clang-tidy checks a file once for each command that compiles it. The cpu kernels have one for each tier and
type, so only the first, middle and last of a file's commands are kept.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

# These are built only where their library is installed. Any other file must be built.
OPTIONAL = ("tools/peers/cuda/", "tests/cuda/declarations.c")


def main() -> None:
    build, out = map(Path, sys.argv[1:])
    commands = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        commands[Path(entry["directory"], entry["file"]).resolve()].append(entry)

    names, kept = [], []
    for name in filter(None, sys.stdin.read().split("\0")):
        if entries := commands[Path(name).resolve()]:
            names.append(name)
            kept += [entries[i] for i in sorted({0, len(entries) // 2, len(entries) - 1})]
        elif name.startswith(OPTIONAL):
            print(f"{name} is not built here, so it is not checked", file=sys.stderr)
        else:
            sys.exit(f"no meson.build compiles {name}")

    out.mkdir(exist_ok=True)
    (out / "compile_commands.json").write_text(json.dumps(kept))
    sys.stdout.write("".join(name + "\0" for name in names))


if __name__ == "__main__":
    main()
