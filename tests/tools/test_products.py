"""The peer benchmark's matmul and accuracy sets, on the cpu backend and on the fixture plugin."""

import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from harness import ToolTest

PROGRAM = Path(os.environ["WEFT_PEERS"])


class ProductTest(ToolTest):
    program = PROGRAM


class Rows(ProductTest):
    def rows(self, *arguments):
        """Away from its peers, and with no product on the device, the program only lists the rows."""
        self.program = shutil.copy(PROGRAM, self.scratch)
        report = self.run_json("--json", *arguments, LD_LIBRARY_PATH=os.environ["BUILD_ROOT"])
        self.assertEqual({row["status"] for row in report["matmul"]}, {"unsupported"})
        keys = ("type", "source", "shape", "batch", "layout")
        return [tuple(row[key] for key in keys) for row in report["matmul"]]

    def test_the_usual_table_has_every_type_and_draws_in_two(self):
        rows = self.rows("--set", "matmul")
        for name in ("f32", "ieee", "tf32", "bf16", "f16", "f64"):
            self.assertEqual(sum(row[:2] == (name, "benchmark") for row in rows), 9)
            self.assertEqual(sum(row[0] == name for row in rows), 27 if name in ("f32", "bf16") else 9)

    def test_the_same_seed_gives_the_same_shapes(self):
        rows = self.rows("--type", "f16", "--seed", "5", "--draws", "20")
        self.assertEqual(self.rows("--type", "f16", "--seed", "5", "--draws", "4"), rows[:13])
        self.assertNotEqual(self.rows("--type", "f16", "--seed", "6", "--draws", "20"), rows)

    def test_types_and_shapes_pick_rows(self):
        shapes = ("--shape", "1,2,3", "--shape", "4,5,6,7", "--shape", "4,5,6,tn", "--shape", "4,5,6,7,NT")
        expected = [([1, 2, 3], 1, "NN"), ([4, 5, 6], 7, "NN"), ([4, 5, 6], 1, "TN"), ([4, 5, 6], 7, "NT")]
        self.assertEqual(self.rows("--type", "TF32", *shapes), [("tf32", "given", *row) for row in expected])

    def test_a_shape_that_does_not_fit_says_so(self):
        self.assertIn(
            "too little memory", self.run_tool("--type", "f32", "--shape", "9999999,9999999,1").stdout
        )

    def test_a_forced_tier_is_shown(self):
        arguments = ("--type", "f32", "--shape", "1,1,1")
        self.assertIn("WEFT_CUDA_TIER: sm_80\n", self.run_tool(*arguments, WEFT_CUDA_TIER="sm_80").stdout)
        self.assertEqual(self.run_json(*arguments, "--json", WEFT_CUDA_TIER="sm_80")["cuda_tier"], "sm_80")
        self.assertNotIn("WEFT_CUDA_TIER", self.run_tool(*arguments, WEFT_CUDA_TIER="").stdout)

    def test_accuracy_needs_a_peer(self):
        self.program = shutil.copy(PROGRAM, self.scratch)
        result = self.run_tool("--set", "accuracy", code=1, LD_LIBRARY_PATH=os.environ["BUILD_ROOT"])
        self.assertIn("needs openblas", result.stderr)

    def test_usage_errors(self):
        for shape in (
            "",
            "1,2",
            "1,2,",
            "1,2,3,",
            "0,1,1",
            "-1,1,1",
            "1x2x3",
            "1,2,NT",
            "1,2,3,0",
            "1,2,3,4,5",
        ):
            self.assert_usage_error(["--shape", shape], f"not '{shape}'")
        for shape in ("1,2,3,N", "1,2,3,NX", "1,2,3,NT,4", "2147483648,1,1", "99999999999999999999,1,1"):
            self.assert_usage_error(["--shape", shape], f"not '{shape}'")
        self.assert_usage_error(["--shape", "2147483647,2147483647,9"], "too large")
        self.assert_usage_error(["--shape", "1,1,1"] * 257, "more than 256")
        self.assert_usage_error(["--set", "sort"], "sort")
        self.assert_usage_error(["--type", "f8"], "f8")
        self.assert_usage_error(["--seed", "-1"], "--seed takes")
        self.assert_usage_error(["--draws", "10001"], "--draws takes")
        self.assert_usage_error(["--draws", "3x"], "--draws takes")
        self.assert_usage_error(["--set", "accuracy", "--type", "f16"], "--type needs")
        self.assert_usage_error(["--set", "builtins", "--shape", "1,1,1"], "--shape needs")
        self.assert_usage_error(["--set", "matmul", "--only", "add"], "--only needs")
        self.assert_usage_error(["--set", "matmul", "--peer", "cub"], "cub has no matmul")


@unittest.skipUnless(PROGRAM.with_name("openblas.so").exists(), "OpenBLAS is not installed")
class AgainstOpenBlas(ProductTest):
    def test_both_sides_are_right_in_every_layout(self):
        shapes = [f"--shape=5,7,9,3,{layout}" for layout in ("NN", "NT", "TN", "TT")]
        report = self.run_json("--device=cpu", "--quick", "--json", "--type=tf32", "--type=f64", *shapes)
        self.assertEqual(
            [(row["status"], row["peer"]["status"]) for row in report["matmul"]], [("ok", "ok")] * 8
        )

    def test_errors_are_those_of_rounding(self):
        *rounded, identity = self.run_json("-dcpu", "--json", "--set=accuracy", "--shape=30,20,99,2,TT")[
            "accuracy"
        ]
        self.assertEqual(
            [row["data"] for row in rounded], ["uniform", "normal", "positive", "wide", "opposed"]
        )
        for row in rounded:
            for side in (row, row["peer"]):
                self.assertTrue(1e-8 < side["error"] < 1e-6, row)
        self.assertEqual(
            (identity["data"], identity["shape"], identity["error"]), ("identity", [30, 20, 20], 0)
        )

    def test_the_chart_reads_a_real_report(self):
        arguments = ("-dcpu", "--quick", "--json", "--set=matmul", "--set=accuracy", "-tf32", "--shape=2,3,4")
        results = self.scratch / "results.json"
        self.run_json(*arguments, save=results)
        command = [sys.executable, os.environ["CHART"], results, self.scratch / "chart.svg", "--tables"]
        tables = subprocess.check_output(command, encoding="utf-8")
        self.assertRegex(tables, r"\| 2 × 3 × 4 \| \d+\.\d\d \(")
        self.assertIn("| 2 × 3 × 3 | exactly A |", tables)


if __name__ == "__main__":
    unittest.main()
