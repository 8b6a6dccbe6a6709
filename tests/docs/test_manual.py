#!/usr/bin/env python3
"""usage: test_manual.py WEFT

Checks that the man page has each command, option and variable that exists, and that no link between the
pages is broken."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MANUAL = (ROOT / "docs/weft.1").read_text()
WEFT = sys.argv.pop(1)


def help_of(*command):
    return subprocess.check_output([WEFT, *command, "--help"], text=True)


def options_in_help(text):
    items = re.findall(r"^ {2,6}(--?\w[\w-]*)(?:, (--[\w-]+))?", text, re.MULTILINE)
    return {name for item in items for name in item if name}


def options_in_manual(text):
    items = re.findall(r"^\.It Fl (\S+)(?: , (\S+))?", text, re.MULTILINE)
    return {"-" + name for item in items for name in item if name}


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_commands_and_their_options(self):
        general, *sections = re.split(r"^\.Ss weft (\w+)\n", MANUAL, flags=re.MULTILINE)
        described = dict(zip(sections[::2], sections[1::2]))
        commands = re.findall(r"^  ([a-z]+)  ", help_of(), re.MULTILINE)
        self.assertCountEqual(commands, described)
        self.assertEqual(options_in_help(help_of()), options_in_manual(general))
        for command in commands:
            own = options_in_help(help_of(command)) - options_in_manual(general)
            self.assertEqual(own, options_in_manual(described[command]), command)

    def test_variables(self):
        folders = ("core", "common", "backends", "tools/cli")
        code = "".join(path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.[ch]"))
        constants = re.findall(r"^ +(WEFT_\w+)", (ROOT / "include/weft/status.h").read_text(), re.MULTILINE)
        read = set(re.findall(r'"(WEFT_[A-Z0-9_]*[A-Z0-9])"', code)) - set(constants)
        self.assertEqual(read, set(re.findall(r"^\.It Ev (\w+)", MANUAL, re.MULTILINE)))

    def test_links(self):
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
            prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
            for file, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", prose):
                with self.subTest(page=page.name, file=file, anchor=anchor):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))


unittest.main()
