"""Seeded programs do the same after any passes, in any order, and need no more stack; so does their machine code."""

import ctypes
import random

import pytest

import brogue
from brogue.passes import run_passes
from passes.machine import Machine
from passes.programs import Program

PASSES = [
    "canonicalize",
    "canonicalize{top-down=false region-simplify=aggressive}",
    "cse",
    "inline",
    "inline{default-pipeline=}",
    "loop-invariant-code-motion",
    "mem2reg",
    "sccp",
    "symbol-dce",
]
INPUTS = [(0, 0), (1, 3), (200, 1)]


def behaviour(module):
    """The results and what was emitted, and the most stack that each call took."""
    machine = Machine(module)
    calls = [(machine.call("main", list(inputs))[0], machine.take_peak()) for inputs in INPUTS]
    return ([result for result, _ in calls], machine.emitted), [peak for _, peak in calls]


def compiled_behaviour(module, level):
    emitted = []
    code = brogue.jit(module, opt_level=level, symbols={"emit": ctypes.CFUNCTYPE(None, ctypes.c_uint8)(emitted.append)})
    return [code.main(*inputs) % 256 for inputs in INPUTS], emitted


@pytest.mark.parametrize("seed", range(24))
def test_passes_keep_meaning(seed):
    module, chance = brogue.parse("\n".join(Program(seed).lines)), random.Random(seed)
    expected, stack = behaviour(module)
    assert compiled_behaviour(module, 0) == expected
    for name in chance.sample(PASSES, 5):
        run_passes(module, name)
        found, taken = behaviour(module)
        assert found == expected, name
        assert all(now <= before for now, before in zip(taken, stack, strict=True)), name
        stack = taken
    run_passes(module, "convert-scf-to-cf")
    for name in [*chance.sample(PASSES, 1), "convert-to-llvm", *chance.sample(PASSES, 1)][: chance.randrange(4)]:
        run_passes(module, name)
    assert compiled_behaviour(module, chance.choice([0, 2])) == expected
