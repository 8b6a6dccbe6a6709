"""tools/chart.py, on made-up reports."""

import json
import os
import unittest
from xml.etree import ElementTree

from harness import ToolTest

SVG = "{http://www.w3.org/2000/svg}"


def row(side, figure, ours, theirs, **changes):
    entry = {"source": "benchmark", "type": "f32", "shape": [side] * 3, "batch": 1, "layout": "NN"}
    return {**entry, "status": "ok", figure: ours, "peer": {"status": "ok", figure: theirs}, **changes}


def report(**changes):
    return {
        "version": "1.2.3",
        "cuda_tier": None,
        "quick": False,
        "device": {"name": "Abacus"},
        "peers": [{"name": "cublas", "version": "cuBLAS 13"}],
        "seed": 7,
        "matmul": [
            row(512, "speed", 20000, 40000, extra_per_input=0),
            row(4096, "speed", 100000, 50000, extra_per_input=1.5),
            row(512, "speed", None, 300000, type="bf16", status="unsupported"),
            row(4096, "speed", 900000, 300000, type="bf16", status="wrong"),
            row(64, "speed", 1500, 1000, source="attention", batch=12, layout="NT"),
        ],
        "accuracy": [
            row(192, "error", 1e-7, 4e-7, data="normal"),
            row(192, "error", 0, 0, data="identity"),
            row(2048, "error", 1e-9, 0, data="identity", status="wrong"),
        ],
        **changes,
    }


class ChartTest(ToolTest):
    program = os.environ["CHART"]

    def save(self, content):
        path = self.scratch / "results.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    def draw(self, content):
        self.run_tool(self.save(content), self.scratch / "chart.svg")
        return ElementTree.parse(self.scratch / "chart.svg").getroot()


class Products(ChartTest):
    def test_bars_are_to_scale_with_the_line_at_one(self):
        chart = self.draw(report())
        half, double = chart.iter(SVG + "rect")
        self.assertAlmostEqual(float(double.get("width")) / float(half.get("width")), 4, places=1)
        one = float(half.get("x")) + 2 * float(half.get("width"))
        self.assertTrue(any(path.get("d").startswith(f"M{one:.1f} ") for path in chart.iter(SVG + "path")))

    def test_a_result_that_is_not_right_shows_no_ratio(self):
        words = [text.text for text in self.draw(report()).iter(SVG + "text")]
        self.assertLessEqual({"0.50", "2.00", "unsupported", "wrong"}, set(words))
        self.assertNotIn("3.00", words)

    def test_a_wrong_peer_gives_no_ratio(self):
        content = report()
        content["matmul"][1]["peer"]["status"] = "wrong"
        self.assertIn(
            "| 4096 × 4096 × 4096 | - (100) |", self.run_tool(self.save(content), "--tables").stdout
        )

    def test_the_heading_is_escaped_and_names_the_setting(self):
        chart = self.draw(report(device={"name": 'A<b>&"c"\x01'}, cuda_tier="sm_80", quick=True))
        heading = next(text.text for text in chart.iter(SVG + "text") if text.text.startswith('A<b>&"c"'))
        for part in ("Weft 1.2.3", "cuBLAS 13", "WEFT_CUDA_TIER=sm_80", "not a measurement"):
            self.assertIn(part, heading)

    def test_a_byte_order_mark_is_fine(self):
        plain = ElementTree.tostring(self.draw(report()))
        for encoding in ("utf-8-sig", "utf-16"):
            self.assertEqual(ElementTree.tostring(self.draw(json.dumps(report()).encode(encoding))), plain)

    def test_tables(self):
        lines = self.run_tool(self.save(report()), "--tables").stdout.splitlines()
        for line in (
            "| m × n × k | f32 | bf16 |",
            "| 512 × 512 × 512 | 0.50 (20.0) | unsupported |",
            "| 4096 × 4096 × 4096 | 2.00 (100) | wrong |",
            "| attention: 12 of 64 × 64 × 64 NT | 1.50 (1.50) |",
            "| 4096 × 4096 × 4096 | 1.50 | - |",
            "| 192 × 192 × 192 | 1.00e-07 / 4.00e-07 |",
            "| 192 × 192 × 192 | exactly A |",
            "| 2048 × 2048 × 2048 | wrong |",
        ):
            self.assertIn(line, lines)

    def test_bad_input_is_explained_and_writes_nothing(self):
        for content, complaint in (
            (b"", "not JSON"),
            (b'{"matmul": [', "not JSON"),
            (b"\x89PNG", "not JSON"),
            ([], "no rows"),
            ({}, "no rows"),
            (report(matmul=[]), "no ratio"),
            (report(matmul=[{}]), "not a report"),
            (report(matmul=3), "not a report"),
            (report(matmul=[row(1, "speed", float("nan"), 1)]), "speed is nan"),
            (report(peers=[{"name": "cublas", "version": None}]), "no peer"),
        ):
            with self.subTest(content=content):
                message = self.run_tool(self.save(content), self.scratch / "chart.svg", code=1).stderr
                self.assertRegex(message, rf"\Achart.py: .*results.json: .*{complaint}.*\n\Z")
                self.assertFalse((self.scratch / "chart.svg").exists())

    def test_a_missing_file_or_folder_is_named(self):
        missing = self.scratch / "missing" / "file"
        for arguments in ((missing, "--tables"), (self.save(report()), missing)):
            self.assertRegex(self.run_tool(*arguments, code=1).stderr, r"\Achart.py: .*missing/file'\n\Z")

    def test_some_output_must_be_asked_for(self):
        self.assertIn("--tables", self.run_tool(self.save(report()), code=2).stderr)


if __name__ == "__main__":
    unittest.main()
