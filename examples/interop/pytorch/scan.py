"""Weft scans a PyTorch tensor in place, and hands PyTorch a buffer of its own, through DLPack.

    LD_LIBRARY_PATH=build python3 examples/interop/pytorch/scan.py

Both libraries work in PyTorch's current stream, so nothing is copied and the host waits for nothing.
"""

import sys
from ctypes import POINTER, byref, c_int, c_size_t, c_void_p
from pathlib import Path

import torch  # type: ignore[import-not-found, unused-ignore]

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python"))
import weft
import weft_dlpack

ROWS, COLS = 37, 100_003

weft_scan = weft.declare_checked("weft_scan", c_void_p, c_int, c_int, weft.View, weft.View)
weft_reduce = weft.declare_checked("weft_reduce", c_void_p, c_int, weft.View, weft.View)
weft_buffer_create = weft.declare_checked("weft_buffer_create", c_void_p, c_size_t, POINTER(c_void_p))
weft_vector = weft.declare("weft_vector", weft.View, c_void_p, c_int, c_size_t)


def current_queue() -> weft.Queue:
    """Weft's cuda devices use the primary context, as PyTorch does."""
    return weft.Queue(f"cuda:{torch.cuda.current_device()}", native=torch.cuda.current_stream().cuda_stream)


def scan_in_place(queue: weft.Queue, tensor: torch.Tensor) -> None:
    with weft_dlpack.borrow(queue, tensor) as view:
        weft_scan(queue.handle, weft.SUM, weft.INCLUSIVE, view, view)


def row_maxima(queue: weft.Queue, matrix: torch.Tensor) -> torch.Tensor:
    """The result is in Weft's memory, which goes back to the pool when PyTorch drops it."""
    buffer = c_void_p()
    weft_buffer_create(queue.device, len(matrix) * matrix.element_size(), byref(buffer))
    try:
        with weft_dlpack.borrow(queue, matrix) as view:
            maxima = weft_vector(buffer, view.dtype, len(matrix))
            weft_reduce(queue.handle, weft.MAX, view, maxima)
        return weft_dlpack.share(queue, maxima, torch.from_dlpack)
    finally:
        weft_dlpack.weft_buffer_release(buffer)


def count_wrong(queue: weft.Queue) -> torch.Tensor:
    """Only submits work: the count is on the GPU too."""
    steps = torch.randint(-9, 10, (ROWS, COLS), device="cuda")
    expected = steps.cumsum(-1)
    scan_in_place(queue, steps)
    return (steps != expected).sum() + (row_maxima(queue, steps) != expected.amax(-1)).sum()


def main() -> int:
    with current_queue() as queue:
        wrong = int(count_wrong(queue))
    print(f"Scanned {ROWS} random walks of {COLS} steps on {queue.selector}: {wrong} wrong.")
    return 0 if wrong == 0 else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except weft.Error as error:
        sys.exit(str(error))
