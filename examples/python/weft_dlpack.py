"""Tensors from and to any library that speaks DLPack 1.x, such as PyTorch or NumPy 2.1, with no copy."""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_int, c_int32, c_size_t, c_uint32, c_uint64, c_void_p, py_object
from typing import Any, Callable, TypeVar

import weft

T = TypeVar("T")

CUDA_DEVICES = 2, 13  # the second is managed memory
# A capsule keeps only a pointer to its name. The consumer that takes its tensor renames it.
FRESH, USED = b"dltensor_versioned", b"used_dltensor_versioned"


class Tensor(ctypes.Structure):
    """The start of DLManagedTensorVersioned."""

    _fields_ = [
        ("version", c_uint32 * 2),
        ("context", c_void_p),
        ("deleter", ctypes.CFUNCTYPE(None, c_void_p)),
        ("flags", c_uint64),
        ("data", c_void_p),
        ("device", c_int32 * 2),
    ]


def declare_python(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


capsule_new = declare_python("PyCapsule_New", py_object, c_void_p, c_char_p, c_void_p)
capsule_pointer = declare_python("PyCapsule_GetPointer", c_void_p, py_object, c_char_p)
capsule_is_named = declare_python("PyCapsule_IsValid", c_int, py_object, c_char_p)
capsule_rename = declare_python("PyCapsule_SetName", c_int, py_object, c_char_p)

weft_queue_native = weft.declare("weft_queue_native", c_size_t, c_void_p)
weft_buffer_release = weft.declare("weft_buffer_release", None, c_void_p)
weft_dlpack_import = weft.declare_checked("weft_dlpack_import", c_void_p, c_void_p, POINTER(weft.View))
weft_dlpack_export = weft.declare_checked("weft_dlpack_export", weft.View, POINTER(POINTER(Tensor)))


def stream_number(queue: weft.Queue, device: tuple[int, int]) -> int | None:
    """The queue as Python's protocol names it, where CUDA's default stream is 1."""
    return (weft_queue_native(queue.handle) or 1) if device[0] in CUDA_DEVICES else None


@contextlib.contextmanager
def borrow(queue: weft.Queue, tensor: Any) -> Iterator[weft.View]:
    """A view of the tensor, whose producer orders the queue after its own work. The queue's work on it may
    still be in flight when the `with` ends."""
    stream = stream_number(queue, tensor.__dlpack_device__())
    capsule, view = tensor.__dlpack__(stream=stream, max_version=(1, 0)), weft.View()
    weft_dlpack_import(queue.device, capsule_pointer(capsule, FRESH), byref(view))
    capsule_rename(capsule, USED)  # not after a refusal, when the capsule must still delete the tensor
    try:
        yield view
    finally:
        weft_buffer_release(view.buffer)


def share(queue: weft.Queue, view: weft.View, from_dlpack: Callable[[Any], T]) -> T:
    """The view as a tensor of the library whose `from_dlpack` is given. On a GPU that library must be working
    in the queue's stream, and the queue must outlive the tensor."""
    tensor = POINTER(Tensor)()
    weft_dlpack_export(view, byref(tensor))
    capsule = capsule_new(tensor, FRESH, None)
    device = tensor.contents.device[0], tensor.contents.device[1]

    class Producer:
        def __dlpack_device__(self) -> tuple[int, int]:
            return device

        def __dlpack__(self, stream: int | None = None, **_: object) -> Any:
            if stream != stream_number(queue, device):
                raise BufferError(f"the consumer is in stream {stream}; give Weft a queue on that one")
            return capsule

    try:
        return from_dlpack(Producer())
    finally:
        if capsule_is_named(capsule, FRESH):
            tensor.contents.deleter(tensor)
