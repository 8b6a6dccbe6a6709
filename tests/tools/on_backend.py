"""Runs a program on one backend, or reports a skip if that backend has no device that can run it."""

import argparse
import json
import os
import subprocess
import sys

SKIP = 77


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--required", action="store_true", help="fail if there is no device at all")
    parser.add_argument("--needs", metavar="FEATURE", help="skip if no device has this feature")
    parser.add_argument("weft", help="the weft command")
    parser.add_argument("backend")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    backend = arguments.backend

    listing = json.loads(subprocess.check_output([arguments.weft, "devices", "--json"]))
    devices = [device for device in listing["devices"] if device["backend"] == backend]
    if not devices:
        reasons = {entry["name"]: entry["reason"] for entry in listing["backends"]}
        print(f"{backend} has no device: {reasons.get(backend, 'its plugin was not built')}")
        return 1 if arguments.required else SKIP
    able = [device for device in devices if not arguments.needs or arguments.needs in device["features"]]
    if not able:
        print(f"{backend} has no device with the feature {arguments.needs}")
        return SKIP
    selector = able[0]["selector"]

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
