"""A user's op in destination style is tiled and bufferized, and a faulty `bufferize` gets an error at the op."""

import numpy as np
import pytest

import brogue
from brogue import schedule
from brogue.declare import PURE, Dialect, Op, all_types_match, operand, result
from brogue.dialects import arith, func, linalg, memref, scf
from brogue.interfaces import DestinationStyle, Tileable
from brogue.interfaces.bufferizable import Bufferizable
from brogue.types import DYNAMIC, F32, RankedTensorType


def mirror_rows(op, buffers):
    source, out = buffers.of(op.source), buffers.of(op.out)
    width = memref.Dim(source, 1).result
    with scf.For.build(0, memref.Dim(source, 0)) as (i,), scf.For.build(0, width) as (j,):
        memref.Store(memref.Load(source, [i, width - j - 1]), out, [i, j])
    return out


def compiled(loop, **methods):
    class Mirror(Op, DestinationStyle, Tileable, name="own.mirror", traits=(PURE, all_types_match("out", "result"))):
        source = operand(RankedTensorType)
        out = operand(RankedTensorType)
        result = result(RankedTensorType)

        def destination_indices(self):
            return [1]

        def tile_iterators(self):
            return ["parallel"]

        def tile_ranges(self):
            return [linalg.size_of(self.source, 0)]

        def result_loops(self, index):
            return [0, None]

        def make_tile(self, offsets, sizes, destinations):
            rows = schedule.part_of(self.source, [offsets[0], 0], [sizes[0], linalg.size_of(self.source, 1)])
            return Mirror(rows, destinations[0])

    Bufferizable.implement(Mirror)(type("OnBuffers", (), methods))
    Dialect("own", [Mirror])
    with brogue.building() as module:

        @func.define(RankedTensorType([DYNAMIC, DYNAMIC], F32))
        def f(x):
            doubled = arith.AddF(x, x)
            return Mirror(doubled, doubled)

    schedule.tile(next(module.walk(Mirror)), [2], loop=loop)
    return brogue.jit(module, check=True).f


@pytest.mark.parametrize("loop", ["for", "forall"])
def test_an_input_that_is_also_the_destination_is_not_overwritten_early(loop):
    a = np.arange(15, dtype=np.float32).reshape(5, 3)
    assert np.array_equal(compiled(loop, bufferize=mirror_rows)(a), 2 * a[:, ::-1])


def test_a_missing_method_is_named():
    with pytest.raises(brogue.Error, match="'own.mirror' op has the interface Bufferizable, but no method `bufferize`"):
        compiled("for")


def test_a_number_cannot_stand_for_a_tensor():
    with pytest.raises(brogue.Error, match="has a tensor as result #0, but its `bufferize` gave 'f32'"):
        compiled("for", bufferize=lambda op, buffers: arith.constant(0, F32))
