"""weft check, on the example backend and on one with planted faults."""

import os
import re
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import ToolTest, by

EXAMPLE, PLANTED = os.environ["EXAMPLE_PLUGIN"], os.environ["PLANTED_PLUGIN"]
# One of add, and then one of scan.
TWO_CASES = ("--only", "[dn]/random_strides")
STRIDED = ("copy", "add", "scan", "reduce")


class CheckTest(ToolTest):
    program = os.environ["WEFT_COMMAND"]

    def check(self, faults, *arguments, code=0, **variables):
        report = self.run_json(
            "check",
            "--json",
            "--plugin",
            PLANTED,
            "--size",
            "tiny",
            *arguments,
            code=code,
            WEFT_PLANTED=faults,
            **variables,
        )
        for status in ("passed", "failed", "unsupported"):
            self.assertEqual(report[status], len(having(report, status)))
        self.assertEqual(report["success"], code == 0)
        return report

    def repeat(self, command):
        return subprocess.run(
            command, shell=True, capture_output=True, text=True, check=False, cwd=self.scratch
        )


def having(report, status):
    return by("name", [result for result in report["results"] if result["status"] == status])


class Usage(CheckTest):
    def test_mistakes(self):
        for option, value in [
            ("--seed", "-1"),
            ("--seed", "1x"),
            ("--seed", str(2**64)),
            ("--size", "huge"),
            ("--timeout", "0"),
            ("--plugin", ""),
            ("--device", ""),
            ("--only", "nonesuch"),
        ]:
            self.assert_usage_error(["check", option, value], f"'{value}'")
        self.assert_usage_error(["check", "cpu"], "unexpected argument 'cpu'")
        self.assertIn("--plugin FILE", self.run_tool("check", "--help").stdout)

    def test_text_shows_each_case(self):
        text = self.run_tool("check", "--plugin", EXAMPLE, "--size", "tiny", "--only", "/transposes").stdout
        self.assertIn("on example:0, Example device", text)
        self.assertRegex(text, r"\[ +1/\d+\] copy/transposes\w* \.\.\. passed\n")
        self.assertIn("convert/transposes ... unsupported: example:0 has no convert\n", text)
        self.assertRegex(text, r"\n\d+ passed, 0 failed, 1 unsupported\n$")

    def test_nothing_passed_is_no_success(self):
        text = self.run_tool("check", "--plugin", EXAMPLE, "--only", "convert/", code=1).stdout
        self.assertRegex(text, r"0 passed, 0 failed, \d+ unsupported; nothing was checked")

    def test_what_cannot_be_opened(self):
        (self.scratch / "text.so").write_text("no plugin")
        for arguments, words in [
            (["--device", "nonesuch"], "no device matches"),
            (["--plugin", self.scratch / "absent.so"], "No such file"),
            (["--plugin", self.scratch / "text.so"], "does not load"),
            (["--plugin", self.scratch], "is not a file"),
            (["--plugin", EXAMPLE, "--device", "fixture"], "fixture:0 is no device of"),
        ]:
            with self.subTest(arguments=arguments):
                (result,) = self.run_json("check", "--json", *arguments, code=1)["results"]
                self.assertEqual((result["name"], result["status"]), ("start", "failed"))
                self.assertIn(words, result["message"])

    def test_the_device_comes_from_the_environment(self):
        shutil.copy(EXAMPLE, self.plugins)
        report = self.run_json("--json", "check", "--only", "device/", WEFT_DEVICE="example")
        self.assertEqual(report["device"]["selector"], "example:0")

    def test_the_plugin_replaces_one_of_its_name(self):
        report = self.check("named-cpu dropped-carry", "--only", "scan/sizes", code=1)
        self.assertEqual(
            (report["device"]["selector"], report["device"]["name"]), ("cpu:0", "Example device")
        )

    def test_the_printed_command_repeats_a_failure(self):
        plugin = self.scratch / 'it\'s $(touch ran) a; "plugin".so'
        shutil.copy(PLANTED, plugin)
        arguments = ["check", "--plugin", plugin, "--size", "tiny", "--seed", "77", "--only", "scan/"]
        text = self.run_tool(*arguments, code=1, WEFT_PLANTED="dropped-carry and 'more'").stdout
        failure, command = re.search(r"\n(FAILED .*?)  repeat with: (.*?)\n", text, re.DOTALL).groups()
        again = self.repeat(command)
        self.assertEqual(again.returncode, 1, again.stderr)
        self.assertIn(failure, again.stdout)
        self.assertIn("0 passed, 1 failed", again.stdout)
        self.assertFalse((self.scratch / "ran").exists())

    def test_and_one_that_an_earlier_case_caused(self):
        report = self.check("add-spoils-scan", *TWO_CASES, code=1)
        (result,) = having(report, "failed").values()
        self.assertIn("FAILED " + result["name"], self.repeat(result["repeat"]).stdout)

    def test_the_seed_decides_the_inputs(self):
        reports = [
            self.check("dropped-carry", "--only", "scan/sizes", "--seed", seed, code=1) for seed in "112"
        ]
        first, again, other = (report["results"][0]["message"] for report in reports)
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)


class Verdicts(CheckTest):
    # Each fault, the cases that are run, and what one of them must say.
    FAULTS = (
        ("dropped-carry", "scan/", "scan of"),
        *((f"stray-write-in-{slot}", f"{slot}/", "is 0, not") for slot in (*STRIDED, "matmul")),
        *((f"ignored-stride-in-{slot}", f"{slot}/", f"{slot} of") for slot in STRIDED),
        ("early-event", "queue/", "has not arrived"),
        ("early-event no-builtins", "queue/", "has not arrived"),
        ("early-poll", "queue/", "has not arrived"),
        ("ignored-wait", "queue/", "element"),
        ("c-read-at-beta-0", "gemm/beta_zero", "(nan, not 33)"),
        ("offered-type-refused", "add/", "no i64 after all"),
        ("dropped-carry few-types", "scan/", "scan of"),
    )

    def test_the_example_passes(self):
        report = self.run_json("check", "--json", "--plugin", EXAMPLE, "--size", "tiny")
        passed = {name.split("/")[0] for name in having(report, "passed")}
        self.assertLessEqual({"copy", "add", "scan", "reduce", "matmul", "gemm", "accuracy", "queue"}, passed)

    def test_with_no_fault_planted_the_same_cases_pass(self):
        unsupported = having(self.check(""), "unsupported")
        for _, only, _ in self.FAULTS:
            self.assertLessEqual(
                {name for name in unsupported if name.startswith(only)},
                {
                    "queue/elapsed_time_is_in_seconds",
                    "queue/queues_of_two_devices_wait_for_each_other",
                    "matmul/aligned_inputs_that_end_anywhere",
                    "matmul/every_tile_of_the_tensor_cores",
                },
            )

    def test_each_fault_is_caught_with_every_seed(self):
        for fault, only, words in self.FAULTS:
            for seed in "123":
                with self.subTest(fault=fault, seed=seed):
                    failed = having(self.check(fault, "--only", only, "--seed", seed, code=1), "failed")
                    self.assertIn(words, "\n".join(result["message"] for result in failed.values()))

    def test_the_required_slots_are_enough(self):
        report = self.check("no-builtins")
        passed, unsupported = having(report, "passed"), having(report, "unsupported")
        self.assertLessEqual({"copy/random_strides", "queue/a_second_queue_waits_for_a_scan"}, passed.keys())
        self.assertEqual(unsupported["add/in_place"]["message"], "planted:0 has no add")
        self.assertFalse([name for name in passed if re.match("add|scan|reduce|matmul|gemm|tensor", name)])

    def test_few_types_are_checked_and_the_rest_unsupported(self):
        report = self.check("few-types")
        for subject in ("add", "scan", "reduce", "matmul"):
            self.assertIn(f"{subject}/random_strides", having(report, "passed"))
        self.assertIn(
            "use one of i32", having(report, "unsupported")["thread/threads_share_a_queue"]["message"]
        )
        self.assertIn("scan/subnormals", having(report, "unsupported"))

    def test_a_case_that_does_not_fit_is_unsupported(self):
        report = self.check("little-memory", "--size", "normal", "--only", "add/in_place", code=1)
        self.assertEqual((report["failed"], report["unsupported"]), (0, 1))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Survival(CheckTest):
    TIMEOUT = ("--timeout", "3")

    def setUp(self):
        super().setUp()
        self.pids, self.temporary = self.scratch / "pids", self.scratch / "temporary files"
        self.pids.touch()
        self.temporary.mkdir()
        self.variables = {"PLANTED_PIDS": str(self.pids), "TMPDIR": str(self.temporary)}

    def start(self, fault, *arguments):
        return subprocess.Popen(
            [self.program, "check", "--plugin", PLANTED, "--size", "tiny", *arguments],
            env={**os.environ, **self.variables, "WEFT_PLANTED": fault},
            stdout=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def wait_for_the_hang(self, process):
        while not self.pids.read_text():
            self.assertIsNone(process.poll())
            time.sleep(0.01)

    def assert_nothing_is_left(self):
        self.assertEqual([pid for pid in self.pids.read_text().split() if is_running(pid)], [])
        self.assertEqual(list(self.temporary.iterdir()), [])

    PLACES = (
        ("loading", "start", "the loading of", 0),
        ("discovery", "start", "the discovery", 0),
        ("add", "add/random_strides", "add of", 1),
        ("exit", "exit", "the process's exit", 2),
    )

    def test_crashes_and_exits(self):
        for fault, words in [("crash", "crashed with signal 11"), ("quit", "exited with status")]:
            for place, step, context, passed in self.PLACES:
                with self.subTest(fault=fault, place=place):
                    report = self.check(f"{fault}-in-{place}", *TWO_CASES, code=1, **self.variables)
                    self.assertEqual((list(having(report, "failed")), report["passed"]), ([step], passed))
                    self.assertRegex(
                        having(report, "failed")[step]["message"], f"{words}.*\n  during {context}"
                    )
        self.assert_nothing_is_left()

    def test_hangs(self):
        runs = [
            (self.start(f"hang-in-{place}", *TWO_CASES, *self.TIMEOUT), step, context, passed)
            for place, step, context, passed in self.PLACES
        ]
        polling = self.start("endless-poll", "--only", "queue/polling", *self.TIMEOUT)
        for process, step, context, passed in [
            *runs,
            (polling, "queue/polling_alone_completes_the_work", "", 0),
        ]:
            with self.subTest(step=step, context=context):
                text = process.communicate()[0]
                self.assertEqual(process.returncode, 1)
                self.assertIn(f"FAILED {step}\n  hung: no call returned for 3 s\n", text)
                self.assertIn(context, text)
                self.assertIn(f"{passed} passed, 1 failed", text)
        self.assertEqual(len(self.pids.read_text().split()), 2 * len(runs))
        self.assert_nothing_is_left()

    def test_signals(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(number=number):
                # Under nohup or in the background one starts out ignored, which weft would respect.
                self.addCleanup(signal.signal, number, signal.signal(number, signal.SIG_DFL))
                self.pids.write_text("")
                process = self.start("hang-in-scan", *TWO_CASES)
                self.wait_for_the_hang(process)
                process.send_signal(number)
                self.assertIn("1 passed, 0 failed, 0 unsupported; interrupted", process.communicate()[0])
                self.assertEqual(process.returncode, -number)
                self.assert_nothing_is_left()

    def test_the_worker_dies_with_a_killed_command(self):
        process = self.start("hang-in-scan alone", *TWO_CASES)
        self.wait_for_the_hang(process)
        process.kill()
        process.communicate()
        while is_running(self.pids.read_text().split()[0]):
            time.sleep(0.01)

    def test_printing_leaves_the_json_whole(self):
        noise = " ".join(f"noise-in-{place}" for place, *_ in self.PLACES)
        self.assertEqual(self.check(noise, *TWO_CASES)["passed"], 2)
        (result,) = having(self.check(noise + " crash-in-add", *TWO_CASES, code=1), "failed").values()
        self.assertTrue(result["output"].endswith('"}\ufffd printed in add\ncomplained in add\n'))


if __name__ == "__main__":
    unittest.main()
