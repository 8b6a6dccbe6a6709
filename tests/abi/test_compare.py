"""compare.py must catch each kind of break, and allow growth. Takes a release's folder and libweft.so."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMPARE = Path(__file__).with_name("compare.py")
RELEASE, LIBRARY = map(Path, sys.argv[1:3])

# A header, a text in it, what replaces that, and a word that the report must have.
BREAKS = [
    ("buffer.h", "weft_buffer_size(", "weft_buffer_bytes(", "weft_buffer_size"),
    (
        "buffer.h",
        "size_t bytes, weft_buffer **out",
        "uint32_t bytes, weft_buffer **out",
        "weft_buffer_create",
    ),
    ("status.h", "    WEFT_NOT_FOUND,", "    WEFT_BUSY, WEFT_NOT_FOUND,", "WEFT_NOT_FOUND"),
    ("backend.h", "WEFT_OFFER_GPU = 1 << 0", "WEFT_OFFER_GPU = 1 << 20", "WEFT_OFFER_GPU"),
    ("backend.h", "#define WEFT_BACKEND_ABI 1", "#define WEFT_BACKEND_ABI 2", "WEFT_BACKEND_ABI"),
    ("backend.h", "    weft_status (*compile)", "    void (*slot)(void); weft_status (*compile)", "compile"),
    ("backend.h", "weft_memory memory, size_t bytes);", "weft_memory memory);", "memory_free"),
    ("backend.h", "size_t m, n, k;", "size_t n, m, k;", "weft_matmul_task"),
    ("backend.h", "    weft_scan_kind kind;", "    weft_scan_kind kind; int in_padding;", "in_padding"),
    ("backend.h", "} weft_operand;", "    size_t more;\n} weft_operand;", "more"),
    ("launch.h", "} weft_range;", "    size_t more;\n} weft_range;", "more"),
]
GROWTH = [
    ("backend.h", "} weft_backend;", "    void (*more)(void);\n} weft_backend;"),
    ("backend.h", "} weft_add_task;", "    int more;\n} weft_add_task;"),
    ("device.h", "} weft_device_info;", "    int more;\n} weft_device_info;"),
    ("status.h", "} weft_status;", "    , WEFT_MORE\n} weft_status;\nWEFT_API void weft_more(void);"),
]


class Compare(unittest.TestCase):
    def edited(self, *edits):
        folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, folder)
        shutil.copytree(RELEASE / "weft", folder / "weft")
        for name, old, new in edits:
            header = folder / "weft" / name
            self.assertTrue(old in header.read_text(), old)
            header.write_text(header.read_text().replace(old, new))
        return folder

    def compare(self, *arguments, code):
        result = subprocess.run(
            [sys.executable, COMPARE, *arguments], capture_output=True, text=True, check=False
        )
        self.assertEqual((result.returncode, result.stderr), (code, ""), result.stdout)
        return result.stdout

    def test_growth_is_allowed(self):
        self.compare(RELEASE, self.edited(*GROWTH), code=0)

    def test_each_break_is_caught_even_beside_growth(self):
        for *edit, word in BREAKS:
            with self.subTest(edit=edit):
                self.assertIn(word, self.compare(RELEASE, self.edited(*GROWTH, edit), code=1))

    def test_a_function_that_the_library_lacks_is_caught(self):
        promised = self.edited(*GROWTH)
        self.assertIn("weft_more", self.compare(promised, promised, LIBRARY, code=1))


if __name__ == "__main__":
    if not shutil.which("abidiff"):
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
