"""What the PyTorch example promises: no copy, no wait on the host, and nothing kept. It needs a GPU."""

import ctypes
import sys
import threading
import unittest
from pathlib import Path

import torch

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples/interop/pytorch"))
import scan
from scan import weft, weft_dlpack

wait_for_value = ctypes.CDLL("libcuda.so.1").cuStreamWaitValue32_v2
wait_for_value.argtypes = [ctypes.c_void_p, ctypes.c_uint64, ctypes.c_uint32, ctypes.c_uint]


class WithPytorch(unittest.TestCase):
    def test_the_host_never_waits(self):
        """The stream is held shut while the work is submitted, so work in any other would run too early."""
        for stream in torch.cuda.default_stream(), torch.cuda.Stream():
            with torch.cuda.stream(stream), scan.current_queue() as queue:
                self.assertEqual(int(scan.count_wrong(queue)), 0)  # the first run loads the kernels
                gate = torch.zeros(1, dtype=torch.int32).pin_memory()
                self.assertEqual(wait_for_value(stream.cuda_stream, gate.data_ptr(), 1, 0), 0)
                rescue = threading.Timer(10, gate.fill_, [1])
                rescue.start()
                try:
                    wrong = scan.count_wrong(queue)
                    self.assertFalse(stream.query(), "the host waited for the stream")
                finally:
                    gate.fill_(1)
                    rescue.cancel()
                self.assertEqual(int(wrong), 0)

    def test_tensors_come_back_in_the_same_memory(self):
        with scan.current_queue() as queue:
            for dtype in torch.int8, torch.int64, torch.float16, torch.bfloat16, torch.float64:
                whole = torch.arange(24, device="cuda").to(dtype).reshape(2, 3, 4)
                for tensor in whole, whole.mT[1:, 1::2], whole[1, 2, 3], whole[:0], whole.expand(5, 2, 3, 4):
                    with weft_dlpack.borrow(queue, tensor) as view:
                        back = weft_dlpack.share(queue, view, torch.from_dlpack)
                    self.assertTrue(back.dtype == dtype and torch.equal(back, tensor))
                    self.assertEqual(back.data_ptr(), tensor.data_ptr())

    def test_a_scan_of_a_slice_leaves_the_rest(self):
        whole = torch.randint(100, (5, 70_001), dtype=torch.int32, device="cuda")
        expected = whole.clone()
        expected[1:, 3:] = whole[1:, 3:].cumsum(-1)
        with scan.current_queue() as queue:
            scan.scan_in_place(queue, whole[1:, 3:])
        self.assertTrue(torch.equal(whole, expected))

    def test_every_tensor_is_given_back(self):
        before = torch.cuda.memory_allocated()
        with scan.current_queue() as queue:
            scan.count_wrong(queue)
            for device, dtype, words in ("cuda", torch.bool, "type has code"), ("cpu", torch.int32, "on cpu"):
                with self.assertRaisesRegex(weft.Error, words):
                    scan.scan_in_place(queue, torch.ones(9, dtype=dtype, device=device))
        self.assertEqual(torch.cuda.memory_allocated(), before)


if __name__ == "__main__":
    unittest.main()
