"""The peer benchmark's sizes, rows, host, growth and calls sets, on cpu and on the fixture plugin."""

import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

from harness import ToolTest, by

PROGRAM = Path(os.environ["WEFT_PEERS"])
SETS = ("sizes", "rows", "host", "growth", "calls")


def pick(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


class SizeTest(ToolTest):
    program = PROGRAM


class OnTheCpu(SizeTest):
    def test_every_set_is_verified_and_can_be_charted(self):
        results = self.scratch / "results.json"
        report = self.run_json(
            "-dcpu", "--quick", "--json", *(f"--set={name}" for name in SETS), save=results
        )
        for row in report["sizes"] + report["rows"] + report["host"]:
            self.assertEqual((row["status"], row["peer"]["status"]), ("ok", "ok"), row)
        sizes = report["sizes"]
        self.assertEqual({row["dtype"] for row in sizes}, {"f32", "f64", "i32", "i64"})
        self.assertEqual({row["op"] for row in sizes}, {None, "sum", "min", "max"})
        self.assertEqual(set(pick(sizes, "in_offset", "out_offset")), {(0, 0), (1, 1), (3, 0)})
        transposes = [row for row in report["rows"] if row["work"] == "transpose"]
        self.assertEqual({row["dtype"] for row in transposes}, {"u8", "f16", "f32", "f64"})
        self.assertEqual(list(by("work", report["host"])), ["upload", "download", "add", "reduce", "scan"])
        self.assertEqual(len(report["growth"]), 8)
        for row in report["growth"]:
            self.assertEqual((row["small"]["status"], row["large"]["status"]), ("ok", "ok"))
            self.assertEqual(row["large"]["shape"], [10 * row["small"]["shape"][0]])
        works = ("add", "stream", "buffer", "buffer", "start")
        self.assertEqual(
            pick(report["calls"], "work", "status", "peer"), [(work, "ok", None) for work in works]
        )

        chart = [sys.executable, os.environ["CHART"], results]
        tables = subprocess.check_output([*chart, "--tables"], encoding="utf-8")
        for label in (
            "2^10",
            "scan, i64, MIN",
            "9",
            "256 × 256",
            "upload, f32",
            "process start to first result",
        ):
            self.assertIn(f"\n| {label} | ", tables)
        for name in SETS[:3]:
            subprocess.check_call([*chart, self.scratch / "chart.svg", "--set", name])
            self.assertTrue(ElementTree.parse(self.scratch / "chart.svg").findall("{*}polyline"))

    def test_rows_of_ones_own_at_offsets(self):
        arguments = ("--row=9", "--matrix=5,7,3", "--length=100", "--offset=1,2", "-ti64", "-tu8", "--op=max")
        rows = self.run_json("-dcpu", "--quick", "--json", *arguments, "--op=sum", "-oscan", "-otranspose")[
            "rows"
        ]
        self.assertEqual(
            pick(rows, "work", "dtype", "op", "shape"),
            [
                ("scan", "i64", "sum", [11, 9]),
                ("scan", "i64", "max", [11, 9]),
                ("transpose", "i64", None, [3, 5, 7]),
                ("transpose", "u8", None, [3, 5, 7]),
            ],
        )
        for row in rows:
            self.assertEqual((row["status"], row["peer"]["status"], row["out_offset"]), ("ok", "ok", 2))

    def test_speeds_count_the_bytes_that_move(self):
        arguments = ("-dcpu", "--quick", "--json", "--set=rows", "--set=host", "--length=4000", "--row=8")
        report = self.run_json(*arguments, "-oreduce", "-oupload")
        moved = [row["speed"] * row["seconds"] * 1e9 for row in report["rows"] + report["host"]]
        self.assertEqual([round(size) for size in moved], [4 * 4500, 4 * 4000, 4 * 4001])


class OnTheFixture(SizeTest):
    def rows(self, name, *arguments):
        return self.run_json("--quick", "--json", *arguments)[name]

    def test_lengths_and_ranges(self):
        rows = self.rows(
            "sizes", "-oadd", "--length=2^4..100", "--length=2^5+1", "--length=2^3-1", "--length=16"
        )
        self.assertEqual([row["shape"] for row in rows], [[16], [32], [64], [33], [7]])

    def test_narrowing_keeps_the_usual_rows(self):
        rows = self.rows("sizes", "--op=min", "-ti64", "-oscan", "--within=2^10..2^15")
        self.assertEqual(pick(rows, "work", "dtype", "op", "shape"), [("scan", "i64", "min", [1024])])

    def test_cubes_double(self):
        rows = self.rows("matmul", "-tf32", "--cube=3..12")
        self.assertEqual([row["shape"] for row in rows], [[3, 3, 3], [6, 6, 6], [12, 12, 12]])

    def test_a_length_that_does_not_fit_says_so(self):
        for name in SETS[:4]:
            self.assertIn("too little memory", self.run_tool("--set", name, "--length=2^50").stdout)

    def test_a_wrong_add_fails_every_set_that_has_one(self):
        for name in ("sizes", "host", "growth"):
            text = self.run_tool(
                "--quick", "--set", name, "-oadd", "--length=990", code=1, FIXTURE_ADD="wrong"
            ).stdout
            self.assertRegex(text, r"(?m)^add .* wrong\n +Weft: element 989 is")
        calls = self.run_json("--quick", "--json", "--set=calls", code=1, FIXTURE_ADD="wrong")["calls"]
        self.assertEqual(
            [row["work"] for row in calls if row["status"] == "wrong"], ["add", "stream", "start"]
        )

    def test_a_process_that_fails_or_is_missing_is_an_error(self):
        result = self.run_tool("--quick", "--set=calls", code=1, FIXTURE_ADD="error")
        self.assertRegex(result.stdout, r"(?m)^start .* error .*\n +Weft: the new process ended")
        self.assertRegex(result.stderr, "first-weft: .*jammed")
        self.program = shutil.copy(PROGRAM, self.scratch)
        result = self.run_tool("--quick", "--set=calls", code=1, LD_LIBRARY_PATH=os.environ["BUILD_ROOT"])
        self.assertRegex(result.stdout, "cannot start .*first-weft")

    def test_workspace_that_grows_shows(self):
        arguments = ("--quick", "--json", "--set=growth", "-oadd", "--length=150000")
        row = self.run_json(*arguments, FIXTURE_ADD="greedy")["growth"][0]
        self.assertGreater(row["large"]["extra_bytes"], row["small"]["extra_bytes"] + 300000)

    def test_usage_errors(self):
        sizes = ("", "0", "-1", "1x", "2^", "2^51", "2^3-8", "2^3+9", "2^3+", "3^2", "4..", "4..3", "9" * 30)
        for option, values in {
            "--length": sizes,
            "--row": ("0",),
            "--within": ("9..1",),
            "--cube": ("1,1",),
            "--matrix": ("", "4", "4,", "4,0", "1,2,3,4", "1,2,NT", "2^31,1"),
            "--offset": ("", "-1", "1,", "1,2,3", "2147483648"),
        }.items():
            for value in values:
                self.assert_usage_error([option, value], f"not '{value}'")
        for arguments, complaint in (
            ("--op product", "unknown operator"),
            ("--matrix 2^30,2^30", "too large"),
            ("--cube 2^30", "too large"),
            ("--length 1..2^50 " * 6, "more than 256"),
            ("--set host --offset 1", "--offset needs --set sizes or rows"),
            ("--set sizes --row 8", "--row needs --set rows"),
            ("--set calls --length 8", "--length needs --set sizes, rows, host or growth"),
            ("--set growth --peer cub", "--peer needs"),
            ("--set rows --peer cub", "against a copy"),
            ("--set sizes --type tf32", "tf32 needs --set matmul"),
            ("--type i32", "i32 needs --set sizes"),
            ("--set sizes --type u8", "no row"),
            ("--set sizes --only add --op min", "no row"),
            ("--row 9 --length 8", "no row"),
            ("--only upload", "no row"),
        ):
            self.assert_usage_error(arguments.split(), complaint)


if __name__ == "__main__":
    unittest.main()
