"""Random affine programs must compute the same before and after each pass."""

import itertools

import pytest

import brogue
from affine_programs import Interpreter, Program, function_of, inputs, outcomes
from brogue.dialects import affine
from brogue.dialects.affine.bands import band_from, interchange
from brogue.dialects.affine.dependences import dependences_in
from brogue.passes import run_passes

SEEDS = range(16)
PIPELINES = [
    "canonicalize",
    "affine-loop-tile{tile-size=2}",
    "affine-loop-tile{tile-sizes=3,1,2 separate}",
    "affine-loop-tile{tile-sizes=1,4},canonicalize",
    "affine-loop-unroll",
    "affine-loop-unroll{unroll-factor=2 unroll-num-reps=2}",
    "affine-loop-unroll{unroll-factor=-1 unroll-full-threshold=5},affine-scalrep",
    "affine-loop-invariant-code-motion",
    "affine-scalrep",
]


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_a_pass_keeps_the_results(pipeline):
    changed = 0
    for seed in SEEDS:
        module = brogue.parse(Program(seed).text)
        before, expected = str(module), outcomes(module)
        run_passes(module, pipeline)
        assert outcomes(module) == expected, f"seed {seed}"
        changed += str(module) != before
    assert changed >= len(SEEDS) // 4


def test_an_interchange_keeps_the_results_or_changes_nothing():
    accepted = refused = 0
    for seed, order in itertools.product(SEEDS, [(1, 0), (2, 0, 1), (0, 2, 1)]):
        module = brogue.parse(Program(seed, perfect=1).text)
        band = band_from(next(module.walk(affine.For)))[: len(order)]
        before, expected = str(module), outcomes(module)
        try:
            interchange(band, order)
        except brogue.Error:
            assert str(module) == before
            refused += 1
        else:
            assert outcomes(brogue.parse(str(module))) == expected, f"seed {seed}"
            accepted += 1
    assert accepted >= 5 and refused >= 5


def test_compiled_code_agrees_with_the_interpreter():
    for seed in SEEDS[:4]:
        module = brogue.parse(Program(seed).text)
        expected, compiled = outcomes(module), brogue.jit(module).f
        for case, outcome in enumerate(expected):
            memory, arguments = inputs(case)
            assert (compiled(*arguments), memory.tobytes()) == outcome, f"seed {seed}"


def observed_distances(function, loop, n):
    """By source, target and carrier: the distances between runs in `loop` that really touch the same element."""
    _, (a, b, _) = inputs(0)
    runs, found = {}, {}
    for op, counters, address in Interpreter(function, (a, b, n)).trace:
        if loop.is_ancestor_of(op):
            runs.setdefault(address, []).append((op, counters))
    for accesses in runs.values():
        for (source, first), (target, second) in itertools.combinations(accesses, 2):
            if not (source.results and target.results):
                depth = sum(
                    each.is_ancestor_of(source) and each.is_ancestor_of(target) for each in loop.walk(affine.For)
                )
                distance = tuple(y - x for x, y in zip(first[:depth], second, strict=False))
                carrier = next((at for at, part in enumerate(distance) if part), None)
                found.setdefault((source, target, carrier), set()).add(distance)
    return found


def test_the_analysis_finds_the_dependences_that_occur():
    exact = 0
    for seed in SEEDS:
        text = Program(seed, memrefs=["%a"]).text.replace("%n: index) -> i64 {", "%_: index) -> i64 {")
        module = brogue.parse(text.replace("%seven =", "%n = arith.constant 4 : index\n%seven ="))
        loop = next(module.walk(affine.For))
        observed = observed_distances(function_of(module), loop, 4)
        claimed = {(each.source, each.target, each.carrier): each for each in dependences_in(loop)}
        assert observed.keys() <= claimed.keys(), f"seed {seed}"
        for key, dependence in claimed.items():
            if dependence.is_exact:
                ranges = tuple((min(parts), max(parts)) for parts in zip(*observed[key], strict=True))
                assert dependence.distances == ranges, f"seed {seed}"
                exact += 1
    assert exact > 20
