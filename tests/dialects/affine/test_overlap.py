"""Loops over memrefs that may overlap are reordered behind a test of their addresses."""

import itertools

import numpy as np
import pytest

import brogue
from brogue.dialects import affine, func, memref, scf
from brogue.dialects.affine.bands import band_from, interchange
from brogue.dialects.memref.spans import are_apart
from brogue.passes import run_passes

STRIDED = "memref<?x?xi32, strided<[?, ?], offset: ?>>"


def transposing(type):
    return brogue.parse(f"""
func.func @f(%a: {type}, %b: {type}) {{
  affine.for %i = 0 to 4 {{
    affine.for %j = 0 to 4 {{
      %0 = affine.load %a[%j, %i] : {type}
      affine.store %0, %b[%i, %j] : {type}
    }}
  }}
  return
}}""")


def square(data, start, step=1):
    return data[start::step][:16].reshape(4, 4)


def tile(module):
    run_passes(module, "affine-loop-tile{tile-size=2}")


def swap(module):
    interchange(band_from(next(module.walk(affine.For))), [1, 0], test_overlap=True)


@pytest.mark.parametrize(("change", "type"), [(tile, "memref<?x4xi32>"), (tile, STRIDED), (swap, STRIDED)])
def test_the_result_is_the_same_however_they_overlap(change, type):
    module = transposing(type)
    change(module)
    assert len(list(module.walk(scf.If))) == 1
    compiled = brogue.jit(module).f
    for start, step in itertools.product(range(15, 60), [1, -1] if type == STRIDED else [1]):
        found, expected = np.arange(80, dtype=np.int32), np.arange(80, dtype=np.int32)
        compiled(square(found, 32), square(found, start, step))
        for i, j in np.ndindex(4, 4):
            square(expected, start, step)[i, j] = square(expected, 32)[j, i]
        assert (found == expected).all(), (start, step)


def test_the_test_passes_for_neighbours_and_fails_for_one_shared_element():
    type = next(transposing(STRIDED).walk(func.Func)).input_types[0]
    with brogue.building() as module:

        @func.define(type, type)
        def apart(a, b):
            return are_apart([(a, memref.SubView.build(b, [1, 0], [3, 4]).result)])

    compiled, data = brogue.jit(module).apart, np.zeros(80, np.int32)
    for start, step in itertools.product(range(15, 60), [1, -1]):
        a, b = square(data, 32), square(data, start, step)
        assert compiled(a, b) == (not np.shares_memory(a, b[1:])), (start, step)
