"""The Python binding, on the arrays that its example does not show. It needs only `cpu`."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
import weft


class Arrays(unittest.TestCase):
    def setUp(self):
        self.queue = weft.Queue("cpu")
        self.addCleanup(self.queue.__exit__)
        self.a = np.arange(48, dtype=np.float32).reshape(6, 8)

    def test_any_strides(self):
        a, batch = self.a, np.arange(96, dtype=np.float32).reshape(2, 8, 6)
        pairs = [(a[::-1, ::2], a.T[1::2]), (np.broadcast_to(a[0], (3, 8)), a.T), (a, batch), (a[:0], a.T)]
        for left, right in pairs + [(a[1], a[2]), (np.asfortranarray(a), a[3])]:
            expected = left @ right
            spaced = np.full((*expected.shape, 2), -1, np.float32)
            self.queue.matmul(left, right, spaced[..., 1])
            np.testing.assert_array_equal(spaced[..., 1], expected)
            self.assertTrue((spaced[..., 0] == -1).all())

    def test_each_type_has_its_own_code(self):
        name = weft.declare("weft_dtype_name", weft.c_char_p, weft.c_int)
        self.assertEqual(len(weft.DTYPES), 11)
        for dtype, code in weft.DTYPES.items():
            self.assertEqual(name(code).decode(), f"{dtype.kind}{dtype.itemsize * 8}")

    def test_what_weft_cannot_read_is_refused(self):
        out = np.zeros((), np.float32)
        packed = np.ones(8, [("x", "f4"), ("flag", "u1")])["x"]
        with self.assertRaisesRegex(weft.Error, "WEFT_INVALID_ARGUMENT: .*stride of 5 bytes"):
            self.queue.matmul(packed, self.a[0], out)
        for dtype in np.dtype("f4").newbyteorder(), np.complex64, bool, object:
            with self.assertRaisesRegex(TypeError, "no type"):
                self.queue.matmul(self.a[0].astype(dtype), self.a[0], out)
        with self.assertRaisesRegex(TypeError, "no C type"):
            self.queue.parallel_for(1, "", s=2.0)

    def test_a_read_only_array_is_no_output(self):
        out = np.frombuffer(bytes(24), np.float32)
        with self.assertRaisesRegex(ValueError, "read-only"):
            self.queue.matmul(self.a, self.a[0], out)
        with self.assertRaisesRegex(ValueError, "read-only"):
            self.queue.parallel_for(6, "y[i] = 1;", y=weft.InOut(out))

    def test_a_closed_queue_is_refused(self):
        self.queue.__exit__()
        with self.assertRaisesRegex(weft.Error, "queue is NULL"):
            self.queue.matmul(self.a, self.a[0], np.zeros(6, np.float32))

    def test_the_example_reports_an_error(self):
        command = [sys.executable, Path(weft.__file__).with_name("arrays.py")]
        result = subprocess.run(command, env=os.environ | {"WEFT_DEVICE": "nöne"}, capture_output=True)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr.decode(), '^WEFT_INVALID_ARGUMENT: .*"nöne" is malformed.*\n$')


if __name__ == "__main__":
    unittest.main()
