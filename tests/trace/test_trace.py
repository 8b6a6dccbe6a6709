"""WEFT_TRACE and WEFT_LOG, seen from outside a program. Meson names the files in the environment."""

import json
import os
import resource
import shutil
import subprocess
import tempfile
import unittest
from decimal import Decimal
from pathlib import Path

PROGRAM = os.environ["PROGRAM"]
CALLS = ["fill", "add", "matmul", "reduce", "scan"]


def read(path):
    """Gives the spans of each track, by the track's name, in the order of their starts."""
    events = json.loads(path.read_bytes().decode("utf-8"), parse_float=Decimal)["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    tracks = {name: [] for name in names.values()}
    for span in sorted((e for e in events if e["ph"] == "X"), key=lambda e: (e["ts"], -e["dur"])):
        tracks[names[span["tid"]]].append(span)
    return tracks


def calls(spans):
    return [span["name"] for span in spans if span["cat"] != "staging"]


def first(spans, name):
    return next(span for span in spans if span["name"] == name)


def selector_in(tracks, backend):
    """A backend's best device need not be its first."""
    return next(name.split()[0] for name in tracks if name.startswith(f"{backend}:"))


class Scene(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.path = self.folder / "my trace.json"

    def environment(self, device, **variables):
        return {**os.environ, "WEFT_DEVICE": device, "WEFT_TRACE": str(self.path), **variables}

    def play(self, device, *arguments, before=None, **variables):
        """Gives what the program printed on stderr."""
        result = subprocess.run(
            [PROGRAM, *arguments],
            env=self.environment(device, **variables),
            cwd=self.folder,
            preexec_fn=before,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual((result.returncode, result.stdout), (0, ""), result.stderr)
        return result.stderr

    def trace(self, device, *arguments):
        self.assertEqual(self.play(device, *arguments), "")
        tracks = read(self.path)
        for spans in tracks.values():
            self.assert_nested(spans)
        return tracks

    def assert_nested(self, spans):
        """Perfetto drops a span that crosses the end of another."""
        ends = []
        for span in spans:
            self.assertGreaterEqual(span["dur"], 0)
            while ends and ends[-1] <= span["ts"]:
                ends.pop()
            ends.append(span["ts"] + span["dur"])
            self.assertEqual(ends[-1], min(ends), span)

    def check_built_ins(self, backend, wait):
        tracks = self.trace(backend, "built_ins")
        device = selector_in(tracks, backend)
        main, second = tracks[f"{device} queue 1"], tracks[f"{device} queue 2"]
        self.assertEqual(calls(main), [*CALLS, "copy"])
        self.assertEqual(calls(second), [*wait, "add"])
        self.assertEqual({span["args"]["clock"] for span in main}, {"device"})
        product = first(main, "matmul")
        self.assertGreater(product["dur"], 0)
        self.assertEqual(product["args"]["a"], f"f32[64, 64] on {device}")
        self.assertEqual(product["args"]["b"], f"f32[64, 64] strided on {device}")
        self.assertEqual(first(main, "scan")["args"]["op"], "min")
        self.assertEqual(first(main, "copy")["args"]["to"], "f32[4096] on the host")
        return main

    def staged_in(self, spans, name):
        outer = first(spans, name)
        inside = (s for s in spans if s["cat"] == "staging" and 0 <= s["ts"] - outer["ts"] < outer["dur"])
        return [(span["args"]["from"], span["args"]["to"]) for span in inside]


class Trace(Scene):
    def test_each_call_is_on_its_queues_track(self):
        self.check_built_ins("cpu", wait=[])

    def test_hidden_copies_lie_inside_their_calls(self):
        main = self.check_built_ins("async", wait=["wait"])
        self.assertEqual(self.staged_in(main, "reduce"), [("f32[] on async:0", "f32[] on the host")])
        self.assertEqual(self.staged_in(main, "matmul"), [("f32[64, 64] on async:0",) * 2])
        self.assertEqual(self.staged_in(main, "add") + self.staged_in(main, "copy"), [])

    def test_packing_on_the_host_is_one(self):
        packed = self.staged_in(self.trace("async", "strided")["async:0 queue 1"], "copy")
        self.assertEqual(packed, [("f32[2048] strided on the host", "f32[2048] on the host")])

    def test_every_way_of_moving_data_nests(self):
        for subject in ["copy/", "thread/"]:
            command = [os.environ["SUITE"], "async", "--peer", "cramped", "--size", "tiny", "--only", subject]
            subprocess.run(command, env=self.environment("async"), stdout=subprocess.DEVNULL, check=True)
            tracks = read(self.path)
            self.assertTrue(
                any("staging queue" in name for name in tracks) or subject == "thread/", list(tracks)
            )
            for spans in tracks.values():
                self.assert_nested(spans)

    def test_an_exit_with_live_handles_loses_nothing(self):
        self.assertEqual(calls(self.trace("async", "leave")["async:0 queue 1"]), ["fill", "add", "copy"])

    def test_a_sudden_end_keeps_what_was_waited_for(self):
        self.assertEqual(calls(self.trace("async", "die")["async:0 queue 1"]), ["fill", "add"])

    def test_an_older_and_longer_file_is_replaced(self):
        self.path.write_text("x" * 100000)
        self.assertEqual(calls(self.trace("cpu", "die")["cpu:0 queue 1"]), ["fill", "add"])

    def test_a_forked_child_has_its_own_file(self):
        self.assertEqual(
            calls(self.trace("cpu", "with_child")["cpu:0 queue 1"]), ["fill", *["scan"] * 100, "copy"]
        )
        (child,) = self.folder.glob("my trace.*.json")
        self.assertEqual(calls(read(child)["cpu:0 queue 1"]), ["add"])

    def test_so_has_a_second_process(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([PROGRAM, "linger"], env=self.environment("cpu"), **pipes) as earlier:
            earlier.stdout.readline()
            self.play("cpu", "many")
        self.assertEqual(calls(read(self.path)["cpu:0 queue 1"]), ["fill", "add"])
        (later,) = self.folder.glob("my trace.*.json")
        self.assertEqual(len(read(later)["cpu:0 queue 1"]), 102)

    def test_an_empty_variable_writes_nothing(self):
        self.assertEqual(self.play("cpu", "many", WEFT_TRACE=""), "")
        self.assertEqual(list(self.folder.iterdir()), [])

    def assert_reported_once(self, printed, path):
        self.assertEqual(len(printed.splitlines()), 1, printed)
        self.assertIn("WEFT_TRACE", printed)
        self.assertIn(str(path), printed)

    def test_a_file_that_cannot_be_opened_is_reported_once(self):
        os.mkfifo(self.folder / "pipe")
        for path in [self.folder / "missing" / "t.json", self.folder, self.folder / "pipe"]:
            with self.subTest(path=path):
                self.assert_reported_once(self.play("async", "built_ins", WEFT_TRACE=str(path)), path)

    def test_a_file_that_fills_up_is_reported_once_and_stays_whole(self):
        printed = self.play(
            "async", "many", before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        )
        self.assert_reported_once(printed, self.path)
        self.assertIn(len(read(self.path)["async:0 queue 1"]), range(2, 100))


class Log(Scene):
    def log(self, device, scene="die", value="1"):
        return self.play(device, scene, WEFT_LOG=value, WEFT_TRACE="")

    def test_it_is_off_unless_asked_for(self):
        for value in ["", "0", " 0\r"]:
            self.assertEqual(self.log("cpu", value=value), "")

    def test_it_says_what_was_chosen_and_passed_over(self):
        printed = self.log("async")
        self.assertIn('weft: choosing a device for WEFT_DEVICE="async"\n', printed)
        self.assertRegex(printed, r"weft: async:0 \(.*\): chosen")
        self.assertRegex(
            printed, r"weft: async:1 \(.*\): passed over, since async:0 ranks the same and comes first"
        )
        self.assertRegex(printed, r"weft: cpu \(.*cpu.so\): not started, since it does not match")
        self.assertRegex(self.log("async:1"), r"async:0 \(.*\): passed over, since it does not match")

    def test_it_names_a_missing_feature(self):
        self.assertRegex(
            self.log("cpu", "need_ptx"), r"cpu:0 \(.*\): passed over, since it lacks WEFT_FEATURE_PTX"
        )

    def test_it_gives_a_backends_reason(self):
        (self.folder / "broken.so").write_text("no library")
        printed = self.play("cpu", "die", WEFT_LOG="1", WEFT_BACKEND_PATH=str(self.folder))
        self.assertRegex(printed, r"weft: broken \(.*broken.so\): no device: .*broken.so")


class OnADriver(Scene):
    device = os.environ.get("WEFT_DEVICE")

    def test_built_ins(self):
        self.check_built_ins(self.device, wait=["wait"])

    def test_compilations_are_shown_and_names_stay_text(self):
        source = self.folder / "caf\u00e9 '%s'.cl"
        source.write_text("kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }\n")
        tracks = self.trace(self.device, "kernels", source)
        device = selector_in(tracks, self.device)
        print(f"on {device}")
        main = tracks[f"{device} queue 1"]
        self.assertEqual(calls(main), ["fill", "twice", "for", "add", "copy"])
        self.assertEqual(first(main, "twice")["args"]["global"], [4096])
        self.assertEqual(first(main, "twice")["args"]["args"], [f"f32[4096] on {device}"])
        self.assertEqual(first(main, "for")["args"]["body"], 'x[i] += 1; // "\\\t\x01\ufffd\u00e9 %n\n')
        compiled = [span["args"]["subject"] for span in tracks["host thread"] if span["name"] == "compile"]
        self.assertIn(str(source), compiled)
        self.assertTrue(any("add" in subject for subject in compiled), compiled)


if __name__ == "__main__":
    unittest.main()
