"""The arguments and the range of each kernel in kernels.cl, for a problem of `n` by `n` work-items."""

import numpy as np
import pyopencl as cl

from brogue.targets.opencl import Local

PARTICLE = np.dtype([("kind", "i1"), ("position", "f4", 3), ("charge", "i2"), ("age", "i8")], align=True)
SETTINGS = np.dtype([("step", "f4"), ("limit", "i4")])


def launches(context, n):
    """By the kernel's name: its arguments, its global size and its local size. `n` is a power of two from 16 up."""
    random = np.random.default_rng(0)
    count, side = n * n, np.int32(n)

    def floats(*shape):
        return random.random(shape, np.float32)

    def integers(size, low=-(2**31), high=2**31, dtype=np.int32):
        return random.integers(low, high, size).astype(dtype)

    def line(*arguments):
        return arguments, (count,), (64,)

    def square(*arguments):
        return arguments, (n, n), (8, 8)

    starts = np.cumsum(integers(count + 1, 0, 8), dtype=np.int32)
    neighbours = integers(starts[-1], 0, count)
    particles = np.zeros(count, PARTICLE)
    particles["kind"], particles["position"] = integers(count, 0, 4), floats(count, 3)
    particles["charge"], particles["age"] = integers(count, -9, 9), integers(count)
    pixels = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    image = cl.create_image(context, flags, pixels, shape=(n, n), hostbuf=floats(n, n, 4))
    return {
        "saxpy": line(np.float32(2.5), floats(count), floats(count)),
        "matmul": square(floats(n, n), floats(n, n), floats(n, n), side),
        "matmul_tiled": square(floats(n, n), floats(n, n), floats(n, n), side),
        "stencil": square(floats(n, n), floats(n, n), side),
        "reduce": line(integers(count), np.zeros(count // 64, np.int64), Local(64 * 8)),
        "scan": line(integers(count), integers(count), Local(2 * 64 * 4)),
        "histogram": line(integers(count, 0, 256, np.uint8), np.zeros(64, np.uint32)),
        "extremes": line(integers(count), np.zeros(5, np.int32), np.full(2, 2**31, np.uint32), integers(count)),
        "search": line(starts, neighbours, integers(count, 0, 4), np.full(count, count, np.int32)),
        "spmv": line(starts, neighbours, random.random(count), np.zeros(count)),
        "nbody": line(floats(count, 4), floats(count, 4), np.int32(64)),
        "blur": square(integers(4 * count, 0, 256, np.uint8), np.zeros(4 * count, np.uint8), side),
        "edges": square(image, floats(count, 4)),
        "particles": line(particles, np.array((0.5, 3), SETTINGS)[()]),
        "median": line(integers(count + 8), integers(count)),
        "bitonic": line(integers(count), np.uint32(32), np.uint32(8)),
        "options": line(floats(count, 4), floats(count, 4)),
        "mandelbrot": square(np.zeros(count, np.uint16), side),
        "hash": line(integers(count), np.zeros(count, np.uint64)),
        "transpose": ((floats(n, n), floats(n, n), side), (n, n), (8, 1)),
        "kmeans": line(floats(count, 8), floats(16, 8), integers(count)),
        "paths": square(integers(count, 1, 1000), integers(count), side),
    }
