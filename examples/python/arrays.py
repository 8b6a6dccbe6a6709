"""Lists the devices, then runs a matmul, a parallel-for and an aggregate on NumPy arrays.

    LD_LIBRARY_PATH=build python3 examples/python/arrays.py

The inputs are small integers, so every result is exact.
"""

import sys

import numpy as np
import weft

COUNT = 100_003
random = np.random.default_rng(1)


def matmul_is_right(queue: weft.Queue) -> bool:
    a = random.integers(-8, 9, (67, 45)).astype(np.float32)
    b = random.integers(-8, 9, (53, 45)).astype(np.float32)
    c = np.full((67, 53), np.nan, np.float32)
    queue.matmul(a, b.T, c)  # a transpose or a slice goes as it is
    return np.array_equal(c, a @ b.T)


def for_is_right(queue: weft.Queue) -> bool:
    x, y = random.integers(-100, 101, (2, COUNT)).astype(np.float32)
    expected = y + 3 * x
    queue.parallel_for(COUNT, "y[i] += s * x[i];", y=weft.InOut(y), s=np.float32(3), x=x)
    return np.array_equal(y, expected)


def aggregate_is_right(queue: weft.Queue) -> bool:
    x, y = random.integers(0, 1_000_000, (2, COUNT), np.int32)
    dot = queue.aggregate(COUNT, "(long)x[i] * y[i]", "a + b", "0", np.int64, x=x, y=y)
    return bool(dot == x.astype(np.int64) @ y)


def main() -> int:
    for device in weft.devices():
        print(f"{device.selector.decode()}: {device.name.decode(errors='replace')}")

    with weft.Queue(needs=weft.FEATURE_EXPRESSIONS) as queue:
        results = {
            "matmul": matmul_is_right(queue),
            "parallel-for": for_is_right(queue),
            "aggregate": aggregate_is_right(queue),
        }
    for name, is_right in results.items():
        print(f"{name} on {queue.selector}: {'right' if is_right else 'WRONG'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except weft.Error as error:
        sys.exit(str(error))
