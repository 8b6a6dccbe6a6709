"""A small binding of Weft for NumPy arrays, through ctypes. Copy it, and add the functions that you need."""

from __future__ import annotations

import ctypes
import itertools
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_ssize_t, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Any, Union

import numpy as np
from numpy.typing import DTypeLike, NDArray

FEATURE_EXPRESSIONS = 1 << 4
SUM, MIN, MAX = range(3)
INCLUSIVE, EXCLUSIVE = range(2)
# NumPy has no bf16, which is 10.
DTYPES = dict(zip(map(np.dtype, "i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split()), [*range(1, 10), 11, 12]))


class View(ctypes.Structure):
    _fields_ = [
        ("buffer", c_void_p),
        ("host", c_void_p),
        ("offset", c_size_t),
        ("dtype", c_int),
        ("rank", c_int),
        ("shape", c_size_t * 8),
        ("strides", c_ssize_t * 8),
    ]


class Arg(ctypes.Structure):
    _fields_ = [("opaque", c_uint64 * 24)]


class DeviceInfo(ctypes.Structure):
    """The start of weft_device_info, which only grows at its end."""

    _fields_ = [(name, c_char_p) for name in ("selector", "backend", "name")]


class Error(Exception):
    pass


library = ctypes.CDLL("libweft.so.0")


def declare(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((name, library))


weft_status_name = declare("weft_status_name", c_char_p, c_int)
weft_last_error = declare("weft_last_error", c_char_p)


def check(status: int) -> None:
    if status != 0:
        raise Error(f"{weft_status_name(status).decode()}: {weft_last_error().decode(errors='replace')}")


def declare_checked(name: str, *parameters: Any) -> Any:
    """For a function that returns a weft_status. A failure raises Error."""
    function = declare(name, c_int, *parameters)
    return lambda *arguments: check(function(*arguments))


weft_device_at = declare("weft_device_at", POINTER(DeviceInfo), c_size_t)
weft_device_open = declare_checked("weft_device_open", c_char_p, c_uint32, POINTER(c_void_p))
weft_device_describe = declare("weft_device_describe", POINTER(DeviceInfo), c_void_p)
weft_device_release = declare("weft_device_release", None, c_void_p)
weft_queue_create = declare_checked("weft_queue_create", c_void_p, POINTER(c_void_p))
weft_queue_wrap = declare_checked("weft_queue_wrap", c_void_p, c_size_t, POINTER(c_void_p))
weft_queue_release = declare("weft_queue_release", None, c_void_p)
weft_host_array = declare("weft_host_array", View, c_void_p, c_int, c_int, c_void_p, c_void_p)
weft_in = declare("weft_in", Arg, View)
weft_inout = declare("weft_inout", Arg, View)
weft_value = declare("weft_value", Arg, c_void_p, c_int)
weft_matmul = declare_checked("weft_matmul", c_void_p, View, View, View)
weft_for = declare_checked("weft_for", c_void_p, c_size_t, c_char_p, c_char_p, POINTER(Arg), c_size_t)
weft_aggregate = declare_checked(
    "weft_aggregate", c_void_p, c_size_t, c_char_p, c_char_p, c_char_p, c_char_p, POINTER(Arg), c_size_t, View
)


def devices() -> list[DeviceInfo]:
    """Best first."""
    return [info.contents for info in itertools.takewhile(bool, map(weft_device_at, itertools.count()))]


def dtype_code(dtype: np.dtype[Any]) -> int:
    if dtype not in DTYPES:
        raise TypeError(f"Weft has no type for {dtype}; convert it with astype")
    return DTYPES[dtype]


def view(array: NDArray[Any], written: bool = False) -> View:
    """The array's own memory, whatever its strides. The view does not keep the array alive."""
    if written and not array.flags.writeable:
        raise ValueError("an output array is read-only; pass a copy of it")
    shape, strides = array.ctypes.shape, array.ctypes.strides
    made: View = weft_host_array(array.ctypes.data, dtype_code(array.dtype), array.ndim, shape, strides)
    return made


@dataclass
class InOut:
    """Marks an array that a loop's body writes."""

    array: NDArray[Any]


Argument = Union[InOut, NDArray[Any], np.generic]


def arg(argument: Argument) -> Any:
    if isinstance(argument, InOut):
        return weft_inout(view(argument.array, written=True))
    if isinstance(argument, np.ndarray):
        return weft_in(view(argument))
    if isinstance(argument, np.generic):
        return weft_value(argument.tobytes(), dtype_code(argument.dtype))
    raise TypeError(f"{argument!r} has no C type; pass a NumPy array, or a scalar such as np.float32(2)")


def pack(arguments: dict[str, Argument]) -> tuple[bytes, Any]:
    return ", ".join(arguments).encode(), (Arg * len(arguments))(*map(arg, arguments.values()))


class Queue:
    """A queue on $WEFT_DEVICE or the best device, unless `selector` names one. Use it in a `with`."""

    def __init__(self, selector: str = "", needs: int = 0, native: int | None = None) -> None:
        """`native` is another library's stream, which the queue then shares."""
        self.device, self.handle = c_void_p(), c_void_p()
        weft_device_open(selector.encode(), needs, byref(self.device))
        self.selector: str = weft_device_describe(self.device).contents.selector.decode()
        try:
            if native is None:
                weft_queue_create(self.device, byref(self.handle))
            else:
                weft_queue_wrap(self.device, native, byref(self.handle))
        except Error:
            weft_device_release(self.device)
            raise

    def __enter__(self) -> Queue:
        return self

    def __exit__(self, *_: object) -> None:
        weft_queue_release(self.handle)
        weft_device_release(self.device)
        self.device, self.handle = c_void_p(), c_void_p()

    def matmul(self, a: NDArray[Any], b: NDArray[Any], out: NDArray[Any]) -> None:
        weft_matmul(self.handle, view(a), view(b), view(out, written=True))

    def parallel_for(self, count: int, body: str, /, **arguments: Argument) -> None:
        names, args = pack(arguments)
        weft_for(self.handle, count, names, body.encode(), args, len(args))

    def aggregate(
        self, count: int, term: str, combine: str, identity: str, dtype: DTypeLike, /, **arguments: Argument
    ) -> Any:
        names, args = pack(arguments)
        texts = term.encode(), combine.encode(), identity.encode()
        out = np.empty((), dtype)
        weft_aggregate(self.handle, count, names, *texts, args, len(args), view(out))
        return out[()]
