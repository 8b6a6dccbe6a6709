"""Runs a program on one backend, or reports a skip if that backend has no device."""

import argparse
import json
import os
import subprocess
import sys

SKIP = 77


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--required", action="store_true", help="fail instead of skipping")
    parser.add_argument("weft", help="the weft command")
    parser.add_argument("backend")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    backend = arguments.backend

    listing = json.loads(subprocess.check_output([arguments.weft, "devices", "--json"]))
    selector = next(
        (device["selector"] for device in listing["devices"] if device["backend"] == backend), None
    )
    if selector is None:
        reasons = {entry["name"]: entry["reason"] for entry in listing["backends"]}
        print(f"{backend} has no device: {reasons.get(backend, 'its plugin was not built')}")
        return 1 if arguments.required else SKIP

    environment = {**os.environ, "WEFT_DEVICE": backend}
    result = subprocess.run(arguments.command, env=environment, stdout=subprocess.PIPE, check=False)
    sys.stdout.buffer.write(result.stdout)
    if result.returncode != 0:
        return f"the program ended with status {result.returncode}"
    if selector.encode() not in result.stdout:
        return f"the program did not say that it ran on {selector}"
    return 0


if __name__ == "__main__":
    sys.exit(main())
