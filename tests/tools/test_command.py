"""The weft command, on the fixture plugin."""

import os
import pty
import unittest

from harness import ToolTest, by


class CommandTest(ToolTest):
    program = os.environ["WEFT_COMMAND"]


class Options(CommandTest):
    def test_help_lists_the_commands(self):
        text = self.run_tool("--help").stdout
        self.assertRegex(text, r"(?m)^  devices ")
        self.assertRegex(text, r"(?m)^  bench ")

    def test_each_command_has_help(self):
        for command in ("devices", "bench"):
            self.assertIn(f"Usage: weft {command} ", self.run_tool(command, "--help").stdout)

    def test_version(self):
        version = os.environ["PROJECT_VERSION"]
        self.assertEqual(self.run_tool("--version").stdout, f"weft {version}\n")
        self.assertEqual(self.run_json("--version", "--json"), {"version": version})

    def test_json_goes_before_or_after_the_command(self):
        self.assertEqual(self.run_json("--json", "devices"), self.run_json("devices", "--json"))

    def test_usage_errors(self):
        self.assert_usage_error([], "no command")
        self.assert_usage_error(["--json"], "no command")
        self.assert_usage_error(["frobnicate"], "frobnicate")
        self.assert_usage_error(["--frobnicate"], "--frobnicate")
        self.assert_usage_error(["devices", "--quick"], "--quick")
        self.assert_usage_error(["devices", "surplus"], "surplus")
        self.assert_usage_error(["bench", "--device"], "--device")
        self.assert_usage_error(["bench", "surplus"], "surplus")

    def test_lost_output_is_a_failure(self):
        for arguments in (["--help"], ["--version"], ["devices", "--json"], ["bench", "--quick"]):
            with self.subTest(arguments=arguments), open("/dev/full", "wb") as full:
                self.assertIn("cannot write", self.run_tool(*arguments, code=1, stdout=full).stderr)


class Devices(CommandTest):
    def test_text_shows_the_properties(self):
        text = self.run_tool("devices").stdout
        entry = text[text.index("fixture:0  Fixture\n") :].split("\n\n")[0]
        for line in ("driver +fixture 1.0", "compute units +3", "memory +4 MiB", "features +f64"):
            self.assertRegex(entry, f"(?m)^  {line}$")

    def test_json_has_every_property(self):
        expected = {
            "selector": "fixture:0",
            "backend": "fixture",
            "name": "Fixture",
            "architecture": "none",
            "driver": "fixture 1.0",
            "is_gpu": False,
            "features": ["f64"],
            "advice": None,
            "compute_units": 3,
            "max_group_size": 0,
            "memory_bytes": 4 << 20,
            "max_buffer_bytes": 1 << 20,
            "local_memory_bytes": 0,
            "uuid": "ab000000-0000-0000-0000-000000000001",
        }
        self.assertIn(expected, self.run_json("devices", "--json")["devices"])

    def test_both_forms_say_what_to_install(self):
        advice = "for OpenCL C, install a compiler"
        self.assertRegex(
            self.run_tool("devices", FIXTURE_ADVICE=advice).stdout, f"(?m)^  for more +{advice}$"
        )
        devices = self.run_json("devices", "--json", FIXTURE_ADVICE=advice)["devices"]
        self.assertEqual(by("backend", devices)["fixture"]["advice"], advice)

    def test_json_keeps_any_valid_name(self):
        name = 'a "quoted" \\ name\n\t\x01\x7f é \u0800 \ud7ff \U0001f9f5 \U0010ffff'
        devices = self.run_json("devices", "--json", FIXTURE_NAME=name)["devices"]
        self.assertEqual(by("backend", devices)["fixture"]["name"], name)

    def test_json_replaces_each_byte_that_is_not_utf8(self):
        stray, overlong, surrogate, too_high = (
            b"\x80\xff",
            b"\xc0\xaf\xe0\x9f\xbf",
            b"\xed\xa0\x80",
            b"\xf4\x90\x80\x80",
        )
        for bad in (stray, overlong, surrogate, too_high, b"\xe2\x82", b"\xf0\x9f\xa7"):
            with self.subTest(bad=bad):
                name = os.fsdecode(bad + b'"' + bad)
                devices = self.run_json("devices", "--json", FIXTURE_NAME=name)["devices"]
                replaced = "\ufffd" * len(bad)
                self.assertEqual(by("backend", devices)["fixture"]["name"], f'{replaced}"{replaced}')

    def test_json_escapes_a_plugins_path(self):
        folder = self.plugin_folder(os.fsdecode(b'odd "\\\n\xff'))
        backends = self.run_json("devices", "--json", WEFT_BACKEND_PATH=str(folder))["backends"]
        self.assertIn('/odd "\\\n\ufffd/', by("name", backends)["fixture"]["path"])

    def test_a_backend_with_no_device_gives_its_reason(self):
        text = self.run_tool("devices", FIXTURE_REASON="it is unplugged").stdout
        self.assertRegex(text, "fixture  no device\n  reason .*it is unplugged")

    def test_a_broken_plugin_gives_its_reason_and_stops_no_other(self):
        (self.plugins / "broken.so").write_text("not a library")
        listing = self.run_json("devices", "--json")
        broken = next(entry for entry in listing["backends"] if entry["path"].endswith("/broken.so"))
        self.assertNotEqual(broken["status"], "WEFT_OK")
        self.assertIn("too short", broken["reason"])
        self.assertIn(broken["reason"], self.run_tool("devices").stdout)
        self.assertIn("fixture", by("backend", listing["devices"]))


class Bench(CommandTest):
    def results(self, **options):
        return by("work", self.run_json("bench", "--quick", "--json", **options)["results"])

    def test_a_missing_builtin_is_unsupported_and_no_failure(self):
        results = self.results()
        self.assertEqual([work for work in results if results[work]["status"] == "ok"], ["copy", "add"])
        for work in ("reduce", "scan", "matmul"):
            self.assertEqual(results[work]["status"], "unsupported")
            self.assertIsNone(results[work]["speed"])

    def test_sizes_fit_the_device(self):
        results = self.results()
        self.assertEqual(results["add"]["shape"], [1 << 17])
        self.assertEqual(results["matmul"]["shape"], [256, 256, 256])

    def test_speed_counts_bytes_read_and_written(self):
        add = self.results()["add"]
        self.assertAlmostEqual(add["speed"] * 1e9 * add["seconds"] / add["shape"][0], 12, places=2)

    def test_a_wrong_result_fails(self):
        add = self.results(code=1, FIXTURE_ADD="wrong")["add"]
        self.assertEqual(add["status"], "wrong")
        self.assertIn(f"element {add['shape'][0] - 1} ", add["message"])

    def test_a_result_left_by_an_earlier_call_does_not_pass(self):
        self.assertEqual(self.results(code=1, FIXTURE_ADD="once")["add"]["status"], "wrong")

    def test_an_error_fails_and_the_table_goes_on(self):
        text = self.run_tool("bench", "--quick", code=1, FIXTURE_ADD="error").stdout
        self.assertRegex(text, r"(?m)^copy .* GB/s  ok\nadd .* error\n.*the adder is jammed.*\nreduce ")

    def test_an_unknown_device_fails(self):
        result = self.run_tool("bench", "--device", "abacus", code=1)
        self.assertIn("abacus", result.stderr)
        self.assertEqual(result.stdout, "")

    def test_progress_shows_on_a_terminal_only(self):
        self.assertEqual(self.run_tool("bench", "--quick").stderr, "")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.run_json("bench", "--quick", "--json", stderr=terminal)
        os.set_blocking(screen, False)
        self.assertIn(b"[1/5] copy", os.read(screen, 4096))


if __name__ == "__main__":
    unittest.main()
