#!/usr/bin/env python3
"""usage: exports.py NM LIBRARY HEADER_FOLDER

Checks that the library exports the functions that the headers declare, and nothing else."""
import pathlib
import re
import subprocess
import sys

nm, library, folder = sys.argv[1:]
headers = "".join(path.read_text() for path in pathlib.Path(folder).glob("*.h"))
declared = set(re.findall(r"^WEFT_API [^(;]*\b(weft_\w+)\(", headers, re.MULTILINE)) - {"weft_backend_entry"}
symbols = subprocess.run([nm, "-D", "--defined-only", library], check=True, capture_output=True, text=True)
exported = {line.split()[-1] for line in symbols.stdout.splitlines()}

for name in sorted(exported - declared):
    print(f"{name} is exported, but no header declares it")
for name in sorted(declared - exported):
    print(f"{name} is declared, but not exported")
sys.exit(not declared or declared != exported)
