"""A bufferized program prints and returns what it did on tensors, and frees all that it allocates, once."""

import numpy as np
import pytest

import brogue
from brogue.passes import run_passes
from conversions.bufferize.buffer_machine import Machine, new_buffer
from conversions.bufferize.tensor_programs import generate

OPTIONS = [
    "",
    "function-boundary-type-conversion=identity-layout-map",
    "analysis-heuristic=top-down function-boundary-type-conversion=fully-dynamic-layout-map",
    "analysis-heuristic=fuzzer analysis-fuzzer-seed={seed}",
    "",
    "analysis-heuristic=bottom-up-from-terminators",
    "copy-before-write",
]
FREEING = [
    "buffer-deallocation-pipeline",
    "ownership-based-buffer-deallocation",
    "buffer-deallocation-pipeline{private-function-dynamic-ownership}",
]
SCALARS = [(2, 1, 0), (2, 0, 1), (1, 0, 0), (0, 1, 1)]
TENSORS = [np.array([101, 102, 103, 104], dtype=object), np.array([201, 202, 203, 204], dtype=object)]


def observe(module, scalars, is_bufferized, frees=False):
    machine = Machine(module)
    arguments = [new_buffer(each, is_writable=False) for each in TENSORS] if is_bufferized else TENSORS
    results = machine.call("main", *scalars, *arguments)
    seen = machine.printed + [element for result in results for element in result[...]]
    if frees:
        for result in results:
            machine.free(result)
        assert not machine.leaks()
    return seen


def assert_refines(got, wanted):
    """An element that is undefined on tensors may be anything."""
    assert [None if want is None else each for each, want in zip(got, wanted, strict=True)] == wanted


def check(seed):
    module = brogue.parse(generate(seed))
    wanted = [observe(module, scalars, False) for scalars in SCALARS]
    options = OPTIONS[seed % len(OPTIONS)].format(seed=seed)
    run_passes(module, f"one-shot-bufferize{{bufferize-function-boundaries allow-return-allocs-from-loops {options}}}")
    for scalars, seen in zip(SCALARS, wanted, strict=True):
        assert_refines(observe(module, scalars, True), seen)
    if seed % 2:
        run_passes(module, "buffer-hoisting,buffer-loop-hoisting,promote-buffers-to-stack")
    run_passes(module, f"{FREEING[seed % len(FREEING)]},convert-bufferization-to-memref")
    for scalars, seen in zip(SCALARS, wanted, strict=True):
        assert_refines(observe(module, scalars, True, frees=True), seen)


@pytest.mark.parametrize("first", range(0, 105, 21))
def test_buffers_give_what_tensors_give(first):
    for seed in range(first, first + 21):
        check(seed)
