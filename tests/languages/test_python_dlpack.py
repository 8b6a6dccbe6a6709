"""DLPack with NumPy as the other library, on `cpu`."""

import sys
import unittest
import weakref

import numpy as np
import weft
from weft_dlpack import borrow, share

scan = weft.declare_checked("weft_scan", weft.c_void_p, weft.c_int, weft.c_int, weft.View, weft.View)


class WithNumpy(unittest.TestCase):
    def setUp(self):
        self.queue = weft.Queue("cpu")
        self.addCleanup(self.queue.__exit__)

    def scan(self, array):
        with borrow(self.queue, array) as view:
            scan(self.queue.handle, weft.SUM, weft.INCLUSIVE, view, view)

    def round_trip(self, array, from_dlpack=np.from_dlpack):
        with borrow(self.queue, array) as view:
            return share(self.queue, view, from_dlpack)

    def test_a_scan_in_place(self):
        whole = np.arange(60).reshape(6, 10)
        expected = whole.copy()
        expected[::2, ::-3] = whole[::2, ::-3].cumsum(-1)
        self.scan(whole[::2, ::-3])
        np.testing.assert_array_equal(whole, expected)

    def test_arrays_come_back_in_the_same_memory(self):
        for dtype in weft.DTYPES:
            whole = np.arange(24).astype(dtype).reshape(2, 3, 4)
            for array in whole, whole.T[::-1, 1:], whole[1, 2, 3, ...], whole[:, :0]:
                back = self.round_trip(array)
                np.testing.assert_array_equal(back, array, strict=True)
                self.assertTrue(array.size == 0 or back.ctypes.data == array.ctypes.data)

    def test_read_only_goes_both_ways(self):
        array = np.arange(4)
        array.flags.writeable = False
        self.assertFalse(self.round_trip(array).flags.writeable)
        with self.assertRaisesRegex(weft.Error, "read-only"):
            self.scan(array)

    def test_an_array_lives_as_long_as_what_was_made_of_it(self):
        array = np.arange(4)
        alive, back = weakref.ref(array), self.round_trip(array)
        del array
        self.assertIsNotNone(alive())
        del back
        self.assertIsNone(alive())

    def test_a_refusal_on_either_side_drops_no_more_than_it_took(self):
        def refuse(producer):
            producer.__dlpack__(stream=5)

        for array, error in (np.ones(3, np.complex64), weft.Error), (np.ones(3), BufferError):
            references = sys.getrefcount(array)
            with self.assertRaises(error):
                self.round_trip(array, refuse)
            self.assertEqual(sys.getrefcount(array), references)


if __name__ == "__main__":
    if np.lib.NumpyVersion(np.__version__) < "2.1.0":
        print(f"NumPy {np.__version__} has no DLPack 1.x, which came in 2.1")
        sys.exit(77)
    unittest.main()
