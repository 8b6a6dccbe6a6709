"""The peer benchmark's kernels set, and a sample of its other sets, on an OpenCL device."""

import json
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from harness import ToolTest, by

PROGRAM = Path(os.environ["WEFT_PEERS"])
SKIP = 77


class Kernels(ToolTest):
    program = PROGRAM

    def on_opencl(self, temporary):
        vendors = os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")
        return {"WEFT_DEVICE": "opencl", "OCL_ICD_VENDORS": vendors, "TMPDIR": str(temporary)}

    def test_every_row_is_verified_on_both_sides(self):
        temporary = self.scratch / "with space"
        temporary.mkdir()
        report = self.run_json("--set=kernels", "--quick", "--json", **self.on_opencl(temporary))
        rows = report["kernels"]
        self.assertEqual(
            [(row["work"], row["peer"]["name"]) for row in rows],
            [("launch", "opencl-driver"), ("build", "opencl-driver")]
            + [("for", "weft_add")] * 2
            + [("aggregate", "weft_reduce")] * 2,
        )
        for row in rows:
            self.assertEqual((row["status"], row["peer"]["status"]), ("ok", "ok"))
            self.assertAlmostEqual(row["ratio"] * row["seconds"] / row["peer"]["seconds"], 1, places=3)
        build = by("work", rows)["build"]
        self.assertGreater(min(build["uncached_seconds"], build["peer"]["uncached_seconds"]), 0)
        self.assertEqual(report["kernels_left_out"], [])
        self.assertEqual(list(temporary.glob("weft-peers-*")), [])

    def test_a_row_that_cannot_run_fails_and_the_others_go_on(self):
        self.program = shutil.copy(PROGRAM, self.scratch)
        variables = {**self.on_opencl(self.scratch / "absent"), "LD_LIBRARY_PATH": os.environ["BUILD_ROOT"]}
        text = self.run_tool("--set=kernels", "--quick", code=1, **variables).stdout
        self.assertIn("opencl-driver: unavailable: ", text)
        self.assertRegex(text, r"(?m)^build +OpenCL C .* error .*\n +Weft: cannot create .*absent")
        self.assertRegex(text, r"(?m)^aggregate .* weft_reduce .* ok .* GB/s$")

    def test_host_arrays_against_transfers_by_hand(self):
        arguments = (
            "--set=host",
            "--set=rows",
            "--peer=opencl-copy",
            "--length=999",
            "--matrix=9,7",
            "-tf32",
            "-tu8",
        )
        works = ("-oupload", "-odownload", "-otranspose")
        report = self.run_json(*arguments, *works, "--quick", "--json", **self.on_opencl(self.scratch))
        rows = report["rows"] + report["host"]
        self.assertEqual([(row["status"], row["peer"]["status"]) for row in rows], [("ok", "ok")] * 6)

    def test_small_calls_against_the_driver(self):
        arguments = ("--set=calls", "--set=sizes", "--set=growth", "--length=999", "--offset=1", "-oadd")
        report = self.run_json(*arguments, "--quick", "--json", **self.on_opencl(self.scratch))
        rows = report["calls"] + report["sizes"] + [row["large"] for row in report["growth"]]
        self.assertEqual([row["status"] for row in rows], ["ok"] * 8)
        peer = by("work", report["calls"])["add"]["peer"]
        self.assertEqual((peer["name"], peer["status"]), ("opencl-driver", "ok"))


def can_run():
    listing = json.loads(subprocess.check_output([os.environ["WEFT_COMMAND"], "devices", "--json"]))
    has_device = any(device["backend"] == "opencl" for device in listing["devices"])
    return has_device and PROGRAM.with_name("opencl-driver.so").exists()


if __name__ == "__main__":
    if not can_run():
        print("there is no OpenCL device, or no OpenCL library to build its peer with")
        sys.exit(SKIP)
    unittest.main()
