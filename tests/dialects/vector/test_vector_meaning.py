"""Canonicalizing random vector programs keeps them valid, and keeps what a NumPy model says that they compute."""

import numpy as np
import pytest

import brogue
from brogue.ir.types import I1
from brogue.rewrite import apply_rules
from dialects.vector.programs import Program


def shape_of(type):
    return getattr(type, "shape", ())


def box(offsets, sizes):
    return tuple(slice(offset, offset + size) for offset, size in zip(offsets, sizes, strict=True))


def below(bounds, shape):
    lanes = np.zeros(shape, int)
    lanes[tuple(slice(max(0, bound)) for bound in bounds)] = 1
    return lanes


def updated(whole, place, part):
    whole = np.array(whole)
    whole[place] = part
    return whole


class Model:
    def __init__(self, function, seed):
        self.values = {}
        generator = np.random.default_rng(seed)
        for argument in function.body.arguments:
            is_small = argument.index == 0 or getattr(argument.type, "element_type", argument.type) is I1
            self.values[argument] = generator.integers(2 if is_small else 1000, size=shape_of(argument.type))
        *ops, end = function.body.entry
        for op in ops:
            self.values.update(zip(op.results, self.run(op), strict=True))
        self.results = [np.array(self.values[value]).tolist() for value in end.operands]

    def place(self, position):
        return tuple(index if isinstance(index, int) else int(self.values[index]) for index in position)

    def lanes(self, op, mask):
        """Each lane of a transfer that touches the tensor, with the place that it touches."""
        axes = [expr.value for expr in op.permutation_map.results]
        mask = mask if op.mask is None else self.values[op.mask]
        for lane in np.ndindex(op.vector.type.shape):
            steps = dict(zip(axes, lane, strict=True))
            place = tuple(start + steps.get(axis, 0) for axis, start in enumerate(self.place(op.indices)))
            if mask is None or mask[tuple(steps[axis] for axis in sorted(steps))]:
                inside = np.less(place, op.base.type.shape) & np.greater_equal(place, 0)
                assert all(inside[axis] or not flag for axis, flag in zip(axes, op.in_bounds, strict=True))
                if inside.all():
                    yield lane, place

    def run(self, op, mask=None):
        if op.name == "vector.mask":
            return self.run(op.masked_op, self.values[op.mask])
        if op.name == "vector.to_elements":
            return list(np.ravel(self.values[op.source]))
        return [self.compute(op, [self.values[value] for value in op.operands], shape_of(op.result.type), mask)]

    def compute(self, op, operands, shape, mask):
        match op.name.partition(".")[2], *operands:
            case ("constant",):
                numbers = np.array(op.value.values() if hasattr(op.value, "values") else op.value.value, int)
                return abs(numbers).reshape(shape) if "i1" in str(op.result.type) else numbers.reshape(shape)
            case ("constant_mask",):
                return below(op.mask_dim_sizes, shape)
            case "create_mask", *bounds:
                return below(bounds, shape)
            case "subi", left, right:
                return left - right
            case "xori", left, right:
                return left ^ right
            case "andi", left, right:
                return left & right
            case "ori", left, right:
                return left | right
            case "select", condition, left, right:
                return np.where(condition, left, right)
            case "broadcast", source:
                return np.broadcast_to(source, shape)
            case "shape_cast" | "from_elements", *parts:
                return np.reshape(parts, shape)
            case "transpose", source:
                return np.transpose(source, op.permutation)
            case "extract", source, *_:
                return source[self.place(op.position)]
            case "insert", part, whole, *_:
                return updated(whole, self.place(op.position), part)
            case "extract_strided_slice", source:
                return source[box(op.offsets, op.sizes)]
            case "insert_strided_slice", part, whole:
                return updated(whole, box(op.offsets, (1,) * (whole.ndim - part.ndim) + part.shape), part)
            case "shuffle", first, second:
                return np.concatenate([first, second])[list(op.mask)]
            case "interleave", first, second:
                return np.stack([first, second], -1).reshape(shape)
            case "multi_reduction", source, _ if not op.reduction_dims:
                return source
            case "multi_reduction", source, acc:
                return acc ^ np.bitwise_xor.reduce(source if mask is None else source * mask, op.reduction_dims)
            case "transfer_read", base, _, _, padding, *_:
                vector = np.full(shape, padding)
                for lane, place in self.lanes(op, mask):
                    vector[lane] = base[place]
                return vector
            case "transfer_write", vector, base, *_:
                for lane, place in self.lanes(op, mask):
                    base = updated(base, place, vector[lane])
                return base
        raise AssertionError(f"the model does not know {op.name}")


def check(seed):
    text = Program(seed).text()
    module = brogue.parse(text)
    [function] = module.regions[0].entry
    before = [Model(function, inputs).results for inputs in range(2)]
    changed = apply_rules(module, canonicalize=True)
    brogue.verify(module)
    assert [Model(function, inputs).results for inputs in range(2)] == before, f"{text}\n{module}"
    return changed


@pytest.mark.parametrize("first", range(0, 600, 200))
def test_canonical_forms_keep_meaning(first):
    assert sum(map(check, range(first, first + 200))) > 150
