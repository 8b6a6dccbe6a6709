#!/usr/bin/env python3
"""usage: test_check.py BUILD_DIR

Shows that check.py catches a page with each kind of fault."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).with_name("check.py")
BUILD = sys.argv.pop(1)

# The comment, the block's language, its code, and what the check must say.
FAULTS = [
    ("", "c", "int x;", "nothing checks this block"),
    ("", "python", "print(1)", "nothing checks this block"),
    ("", "text", "weft_queue_finish(queue);", "nothing checks this block"),
    ("skip", "c", "int x;", "is not understood"),
    ("run on gpu", "c", "assert(1);", "is not understood"),
    ("run", "c", "int x;", "nothing checks the result"),
    ("run\nassert(1);", "c", "int x;", "needs one line `...`"),
    ("run", "python", "assert(1)", "only c and sh"),
    ("run", "c", "assert(weft_absent());", "weft_absent"),
    ("run\n...\nassert(x == 2);", "c", "int x = 1;", "x == 2"),
    ("run", "c", "assert(weft_queue_wait(queue, NULL));", "queue_wait"),
    ("run prints 42", "c", 'puts("41");', "expected `42`"),
    ("run", "sh", "false\ntrue", "status 1"),
    ("file unused.c", "c", "int x;", "no later `run` block"),
    ("from README.md", "c", "int x;", "is not a file under"),
    ("from include/weft/weft.h", "c", "#define WEFT_WEFT_H\n#endif", "does not go on with `#endif`"),
    ("from include/weft/weft.h", "c", "#endif\n...\n#define WEFT_WEFT_H", "does not go on with `#define"),
    ("from include/weft/weft.h", "c", "...", "shows nothing"),
]


class Check(unittest.TestCase):
    def test_each_fault_is_caught(self):
        text = "".join(
            (comment and f"<!-- {comment} -->\n") + f"```{language}\n{code}\n```\n\n"
            for comment, language, code, _ in FAULTS
        )
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "page.md").write_text(text)
            result = subprocess.run(
                [CHECK, BUILD, "cpu", f"{folder}/page.md"], stdout=subprocess.PIPE, text=True, check=False
            )
        self.assertEqual(result.returncode, 1)
        outcomes = result.stdout.split("page.md:")[1:]
        self.assertEqual(len(outcomes), len(FAULTS), result.stdout)
        for outcome, (*_, complaint) in zip(outcomes, FAULTS):
            self.assertIn("FAILED", outcome)
            self.assertIn(complaint, outcome)


unittest.main()
