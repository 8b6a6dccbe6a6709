"""Runs a tool with the fixture plugin in reach. Meson names the files in the environment."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


class ToolTest(unittest.TestCase):
    program = None

    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        self.plugins = self.plugin_folder("plugins")

    def plugin_folder(self, name):
        folder = self.scratch / name
        folder.mkdir()
        shutil.copy(os.environ["FIXTURE_PLUGIN"], folder)
        return folder

    def run_tool(self, *arguments, code=0, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **variables):
        """Checks the exit code. Bytes that are not UTF-8 pass both ways as lone surrogates."""
        # No OpenCL driver starts: these tests are not about them, and they are slow to load.
        defaults = {"WEFT_BACKEND_PATH": str(self.plugins), "WEFT_DEVICE": "fixture"}
        defaults["OCL_ICD_VENDORS"] = str(self.scratch)
        result = subprocess.run(
            [self.program, *arguments],
            env={**os.environ, **defaults, **variables},
            stdout=stdout,
            stderr=stderr,
            encoding="utf-8",
            errors="surrogateescape",
            check=False,
        )
        self.assertEqual(result.returncode, code, f"{result.stdout}\n{result.stderr}")
        return result

    def run_json(self, *arguments, save=None, **options):
        """Parses strictly: the output must be UTF-8, with no NaN or Infinity. `save` gets a copy."""
        text = self.run_tool(*arguments, **options).stdout
        if save:
            save.write_text(text, encoding="utf-8")
        return json.loads(text.encode("utf-8"), parse_constant=refuse_constant)

    def assert_usage_error(self, arguments, complaint):
        with self.subTest(arguments=arguments):
            result = self.run_tool(*arguments, code=2)
            self.assertIn(complaint, result.stderr)
            self.assertIn("--help", result.stderr)
            self.assertEqual(result.stdout, "")


def by(key, entries):
    return {entry[key]: entry for entry in entries}
