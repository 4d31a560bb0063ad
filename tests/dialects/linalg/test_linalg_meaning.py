"""Canonical forms of chains of linalg ops give the same values, as NumPy computes them."""

import random

import numpy as np
import pytest

import brogue
from brogue.dialects import arith, func, linalg, tensor
from brogue.dialects.linalg.packing import packed_shape
from brogue.rewrite import apply_rules
from brogue.types import I32, RankedTensorType


def empty(shape):
    return tensor.Empty.build(shape, I32)


def extend(value, filler, rng):
    shape = list(value.type.shape)
    order, axis = rng.sample(range(len(shape)), len(shape)), rng.randrange(len(shape))
    match rng.choice("fill copy transpose transpose broadcast broadcast pad concat pack repack".split()):
        case "fill":
            return linalg.Fill.build(filler, value)
        case "transpose":
            return linalg.Transpose(value, empty([shape[at] for at in order]), order)
        case "broadcast" if len(shape) < 4:
            return linalg.Broadcast(value, empty([*shape[:axis], rng.randint(2, 3), *shape[axis:]]), [axis])
        case "pad":
            return tensor.Pad.build(value, [int(at == axis) for at in range(len(shape))], [0] * len(shape), filler)
        case "concat":
            return tensor.Concat.build(axis, [value, linalg.Fill.build(filler, empty(shape))])
        case "pack" | "repack" as kind if len(shape) < 4:
            tile = rng.randint(1, 3)
            dest = empty(packed_shape(shape, [axis], [tile], order))
            packed = linalg.Pack.build(value, dest, [axis], [tile], order, padding_value=filler)
            return packed if kind == "pack" else linalg.UnPack.build(packed, value, [axis], [tile], order)
    return linalg.Copy.build(value, linalg.Fill.build(filler, empty(shape)))


def relayout(op, source, padding=0):
    plain = op.plain_and_packed()[0]
    (axis,), (tile,) = op.inner_dims_pos, op.tiles
    result = np.full(op.dest.type.shape, padding)
    for place in np.ndindex(*plain.shape):
        outer = [index // tile if at == axis else index for at, index in enumerate(place)]
        there = (*[outer[at] for at in op.outer_dims_perm], place[axis] % tile)
        if isinstance(op, linalg.Pack):
            result[there] = source[place]
        else:
            result[place] = source[there]
    return result


def evaluate(function, argument):
    known = {function.body.arguments[0]: argument}
    for op in function.body.entry.ops[:-1]:
        given, shape = [known[value] for value in op.operands], getattr(op.result.type, "shape", ())
        match op:
            case arith.Constant():
                result = op.value.value
            case tensor.Empty():
                result = np.full(shape, -1)
            case linalg.Fill() | linalg.Copy():
                result = np.broadcast_to(given[0], shape)
            case linalg.Transpose():
                result = given[0].transpose(op.permutation)
            case linalg.Broadcast():
                result = np.broadcast_to(np.expand_dims(given[0], tuple(op.dimensions)), shape)
            case tensor.Pad():
                border = known[op.body.entry.terminator.operands[0]]
                result = np.pad(given[0], list(zip(op.static_low, op.static_high, strict=True)), constant_values=border)
            case tensor.Concat():
                result = np.concatenate(given, op.dim)
            case _:
                result = relayout(op, given[0], *given[2:])
        known[op.result] = result
    return known[function.body.entry.terminator.operands[0]]


@pytest.mark.parametrize("seed", range(4))
def test_chains_keep_their_values(seed):
    rng, changed = random.Random(seed), 0
    for _ in range(50):
        shape = [rng.randint(1, 4) for _ in range(rng.randint(1, 2))]
        with brogue.building() as module:

            @func.define(RankedTensorType(shape, I32))
            def chain(value):
                fillers = [arith.constant(number, I32) for number in (100, 100, 200)]
                for _ in range(rng.randint(2, 5)):
                    value = extend(value, rng.choice(fillers), rng).result
                return value

        argument = np.arange(np.prod(shape)).reshape(shape)
        wanted, count = evaluate(chain, argument), len(list(module.walk(linalg.Structured)))
        apply_rules(module, canonicalize=True)
        brogue.verify(module)
        np.testing.assert_array_equal(evaluate(chain, argument), wanted, err_msg=str(module))
        changed += len(list(module.walk(linalg.Structured))) < count
    assert changed > 10
