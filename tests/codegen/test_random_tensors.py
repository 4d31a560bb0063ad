"""Random programs give the same results through the tensor compiler as on the plain path."""

import ctypes
import mmap

import numpy as np
import pytest

import brogue
from brogue.passes import run_passes
from random_tensor_programs import program

MACHINES = ["lanes=4 registers=32", "lanes=8 registers=16", "lanes=16 registers=32", "lanes=8 registers=16 threads=3"]
TINY = {
    "scheduling.packing._SECOND_CACHE": 64,
    "scheduling.packing._FIRST_CACHE": 0,
    "scheduling.packing.LEAST_REUSE": 2,
    "scheduling.depths.LEAST_REUSE": 4,
    "scheduling.depths._REACH": 64,
    "scheduling.depths._FAR": 8,
    "scheduling.depths._STREAMS": 2,
    "scheduling.depths._CHUNK_BYTES": 128,
    "scheduling.stripes._SMALL_BYTES": 0,
    "scheduling.stripes._HUGE_BYTES": 0,
    "scheduling.stripes._LEAST_ROWS": 2,
    "scheduling.stripes._STRIPE_BYTES": 512,
    "scheduling.stripes._LEAST_BYTES": 0,
    "scheduling.stripes._CACHED_BYTES": 0,
    "scheduling.kernels._LONGEST_RUN": 1,
    "writing.program._SHARED_WORK": 0,
    "writing.program._LEAST_RESIDENT": 0,
}


def fenced(array, at_end):
    """A read-only copy that touches an unreadable page, so that a store to it or a load past it would crash."""
    size = -(-array.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * mmap.PAGESIZE), np.uint8)
    start = mmap.PAGESIZE + (size - array.nbytes) * at_end
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    protect = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int)(
        ("mprotect", ctypes.CDLL(None))
    )
    assert protect(memory.ctypes.data, memory.size, 0) == 0
    assert protect(memory.ctypes.data + mmap.PAGESIZE, size, mmap.PROT_READ) == 0
    return copy


def results_of(function, arguments):
    results = function(*arguments)
    return results if isinstance(results, tuple) else (results,)


def check(seed):
    module, arguments = program(seed)
    wanted = results_of(brogue.jit(module, opt_level=0).main, arguments)
    run_passes(module, f"compile-tensors{{{MACHINES[seed % len(MACHINES)]}}}")
    assert not [op for op in module.walk() if op.name == "linalg.generic"]
    compiled = brogue.jit(module, opt_level=1).main
    for at_end in (False, True):
        for got, right in zip(results_of(compiled, [fenced(each, at_end) for each in arguments]), wanted, strict=True):
            np.testing.assert_array_equal(got, right)


@pytest.fixture(autouse=True)
def tiny_caches(monkeypatch, seed):
    """For some seeds, so that small tensors are packed in panels, cut into stripes, summed in runs and shared."""
    if seed % 3 == 0:
        for name, value in TINY.items():
            monkeypatch.setattr(f"brogue.codegen.{name}", value)


@pytest.mark.parametrize("seed", range(8))
def test_a_random_program(seed):
    check(seed)


@pytest.mark.compiled_only
@pytest.mark.parametrize("seed", range(8, 24))
def test_more_random_programs(seed):
    check(seed)
