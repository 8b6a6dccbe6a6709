"""tools/chart.py on made-up reports of the sets that go by size, and of calls and growth."""

import math
import unittest

from test_chart import SVG, ChartTest


def row(shape, ours, theirs, peer="cub", **changes):
    entry = {"work": "scan", "dtype": "f32", "op": "sum", "shape": shape, "unit": "GB/s", "status": "ok"}
    return {**entry, "speed": ours, "peer": {"name": peer, "status": "ok", "speed": theirs}, **changes}


def timed(seconds, **more):
    return {"status": "ok", "seconds": seconds, **more}


def stage(count, seconds, pinned):
    memory = {"extra_bytes": 0, "resident_bytes": 3 << 19, "pinned_bytes": pinned}
    return timed(seconds, work="add", dtype="f32", on_host=True, shape=[count], **memory)


def report(**sets):
    peers = [{"name": "cub", "version": "CUB 3"}, {"name": "cublas", "version": "cuBLAS 13"}]
    return {
        "version": "1",
        "cuda_tier": None,
        "quick": False,
        "device": {"name": "Abacus"},
        "peers": peers,
        **sets,
    }


SIZES = [
    row([1 << 10], 2, 1),
    row([1 << 20], 2000, 4000),
    row([1 << 12], 20, 20),
    row([1 << 14], 9000, 10, status="wrong"),
    row([(1 << 20) - 1], 1500, 1000),
    row([1 << 10], 3, 2, dtype="i64", op="min"),
    row([1 << 20], 2000, 2500, peer="cuda-copy"),
]


def points(line):
    return [tuple(map(float, point.split(","))) for point in line.get("points").split()]


class Curves(ChartTest):
    def lines(self, content):
        """The peer's speed, Weft's, the level of 1.0 and the ratio, after the legend's two."""
        return [points(line) for line in self.draw(content).iter(SVG + "polyline")][2:]

    def test_speeds_and_ratios_are_to_scale(self):
        theirs, ours, (one, _), ratios = self.lines(report(sizes=SIZES))
        (x0, y0), (x1, y1), (x2, y2) = ours
        self.assertAlmostEqual((x2 - x0) / (x1 - x0), 5, places=1)
        self.assertAlmostEqual((y2 - y0) / (y1 - y0), 3, places=1)
        self.assertAlmostEqual((theirs[0][1] - y0) / (y0 - y1), math.log10(2), places=2)
        double, same, half = (one[1] - y for _, y in ratios)
        self.assertGreater(double, 0)
        self.assertEqual((same, round(double / half, 1)), (0, -2))

    def test_other_rows_are_rings_and_a_wrong_one_is_counted(self):
        chart = self.draw(report(sizes=SIZES))
        self.assertEqual(sum(dot.get("fill") == "none" for dot in chart.iter(SVG + "circle")), 1 + 2)
        words = [text.text for text in chart.iter(SVG + "text")]
        self.assertIn("Rows left out, since a side gave no right result: 1", words)
        self.assertIn("Abacus, Weft 1, CUB 3", words)

    def test_one_row_is_enough(self):
        self.assertEqual([len(line) for line in self.lines(report(rows=[row([5, 9], 1, 1)]))], [1, 1, 2, 1])

    def test_tables(self):
        content = report(
            sizes=SIZES,
            rows=[row([3, 9], 5, 10), row([2, 8, 4096], 700, 1000, work="transpose", op=None, dtype="u8")],
            host=[row([1 << 26], 30, 10, work="add", op=None, on_host=True)],
            calls=[
                timed(3.3e-6, work="add", count=1024, peer=timed(3e-6, name="cuda-driver")),
                timed(8e-8, work="buffer", count=4096, peer=None),
                timed(0.32, work="start", count=1024, peer=timed(0.3, name="cuda-driver")),
            ],
            growth=[{"small": stage(7, 0.002, None), "large": stage(70, 0.019, 1 << 23)}],
        )
        lines = self.run_tool(self.save(content), "--tables").stdout.splitlines()
        for line in (
            "| 2^10 | 2.00 (2.0) |",
            "| 2^14 | wrong |",
            "| 2^20 - 1 | 1.50 (1500) |",
            "| scan, i64, MIN | 1.50 | - |",
            "| scan, f32, against CUDA's copy | - | 0.80 |",
            "| 9 | 0.50 (5.0) |",
            "| 2 × 8 × 2^12 | 0.70 (700) |",
            "| add on host arrays, f32 | 2^26 | 30.0 GB/s | CUB | 10.0 GB/s | 3.00 |",
            "| `weft_add` on 2^10 elements, the host's time | 3.30 µs | the Driver API | 3.00 µs "
            "| 1.10 × the time |",
            "| create and release a pooled buffer of 2^12 bytes | 0.08 µs | - | - | - |",
            "| process start to first result | 320.0 ms | the Driver API | 300.0 ms | +20.0 ms |",
            "| add on host arrays, f32 | 7 / 70 | 2.0 ms / 19.0 ms | 9.5 | 0.0 / 0.0 | 1.5 / 1.5 | - / 8.0 |",
        ):
            self.assertIn(line, lines)
        self.assertNotIn("scan", self.run_tool(self.save(content), "--tables", "--set=host").stdout)

    def test_bad_input_is_explained_and_writes_nothing(self):
        for content, arguments, complaint in (
            (report(sizes=SIZES), ["--set=rows"], "no rows"),
            (report(sizes=[row([8], 1, 1, status="wrong")]), [], "no ratio"),
            (report(sizes=[row([0], 1, 1)]), [], "shape"),
            (report(sizes=[3]), [], "not a report"),
            (report(sizes=SIZES, calls=[{}]), ["--tables"], "not a report"),
            (report(calls=[{}]), [], "no chart"),
        ):
            with self.subTest(complaint=complaint):
                result = self.run_tool(self.save(content), self.scratch / "chart.svg", *arguments, code=1)
                self.assertRegex(result.stderr, rf"\Achart.py: .*results.json: .*{complaint}.*\n\Z")
                self.assertFalse((self.scratch / "chart.svg").exists())


if __name__ == "__main__":
    unittest.main()
