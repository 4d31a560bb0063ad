"""Runs the seeded programs, and what passes make of them.

A number is an unsigned `int`, but for an `index`; a vector is an array of them, and a memref a view of such an array.
"""

import itertools
import operator

import numpy as np

from brogue.dialects import func, memref
from brogue.interfaces.index_lists import mix
from brogue.ir.affine_expr import DIM
from brogue.ir.types import INDEX, element_type_or_self

ARITHMETIC = {"addi": operator.add, "subi": operator.sub, "muli": operator.mul, "remui": operator.mod}
ARITHMETIC |= {"xori": operator.xor, "andi": operator.and_, "ori": operator.or_}


def wrapped(value, type):
    element = element_type_or_self(type)
    return value if element is INDEX else value % (1 << element.width)


def array_of(attribute):
    return wrapped(np.array([int(each) for each in attribute.values()], object), attribute.type).reshape(
        attribute.type.shape
    )


def below(bounds, shape):
    lanes = np.zeros(shape, object)
    lanes[tuple(slice(max(0, bound)) for bound in bounds)] = 1
    return lanes


class Machine:
    """`emitted` records the calls of `@emit`, and `stack` counts the elements that live allocas hold."""

    def __init__(self, module):
        self.functions = {function.sym_name: function for function in module.walk(func.Func)}
        self.globals = {each.sym_name: array_of(each.initial_value) for each in module.walk(memref.Global)}
        self.emitted, self.stack, self.peak = [], 0, 0

    def take_peak(self):
        peak, self.peak = self.peak, 0
        return peak

    def call(self, name, arguments):
        if name == "emit":
            self.emitted += arguments
            return []
        return self.run(self.functions[name].body.entry, arguments, {})

    def run(self, block, arguments, values, mask=None):
        stack = self.stack
        while True:
            values.update(zip(block.arguments, arguments, strict=True))
            for op in block.ops[:-1]:
                given = [values[value] for value in op.operands]
                results = self.enter(op, given, values) if op.regions else self.step(op, given, values, mask)
                values.update(zip(op.results, results, strict=True))
            end = block.terminator
            if not end.successors:
                if block.parent_op.has_trait("AutomaticAllocationScope"):
                    self.stack = stack
                return [values[value] for value in end.operands]
            taken = 0 if end.name == "cf.br" else 1 - values[end.operands[0]]
            block, arguments = end.successors[taken], [values[value] for value in end.successor_operands(taken)]

    def enter(self, op, given, values):
        body = op.regions[0].entry
        match op.name.partition(".")[2]:
            case "alloca_scope" | "execute_region" | "mask":
                return self.run(body, [], values, *given)
            case "if":
                region = op.regions[1 - given[0]]
                return [] if region.is_empty else self.run(region.entry, [], values)
            case "for":
                carried = given[3:]
                for counter in range(*given[:3]):
                    carried = self.run(body, [counter, *carried], values)
                return carried
            case "while":
                while (tested := self.run(body, given, values))[0]:
                    given = self.run(op.regions[1].entry, tested[1:], values)
                return tested[1:]
            case "parallel" | "forall":
                for counters in itertools.product(*[range(*numbers(each, values)) for each in op.loop_ranges()]):
                    self.run(body, counters, values)
                return []
        raise NotImplementedError(op.name)

    def step(self, op, given, values, mask):
        dialect, _, name = op.name.partition(".")
        if name == "call":
            return self.call(op.callee, given)
        if dialect == "memref":
            result = self.memref_step(op, name, given, values)
        else:
            result = vector_step(op, name, given, values, mask) if dialect == "vector" else arith_step(op, name, given)
        return [result] * len(op.results)

    def memref_step(self, op, name, given, values):
        match name, *given:
            case ("get_global",):
                return self.globals[op.name_]
            case "alloca", *sizes:
                buffer = np.full(mix(op.result.type.shape, sizes), None)
                self.stack += buffer.size
                self.peak = max(self.peak, self.stack)
                return buffer
            case "load", buffer, *indices:
                return buffer[tuple(indices)]
            case "store", value, buffer, *indices:
                buffer[tuple(indices)] = value
            case "copy", source, target:
                target[...] = source
            case "cast", source:
                return source
            case "transpose", source:
                return source.transpose([each.value for each in op.permutation.results])
            case "collapse_shape" | "expand_shape", source:
                return source.reshape(op.result.type.shape)
            case "subview", source, *_:
                lists = (numbers(each, values) for each in (op.slice.offsets, op.slice.sizes, op.slice.strides))
                return source[tuple(slice(at, at + size * by, by) for at, size, by in zip(*lists, strict=True))]
            case _:
                raise NotImplementedError(op.name)
        return None


def numbers(indices, values):
    return [each if isinstance(each, int) else values[each] for each in indices]


def arith_step(op, name, given):
    type = op.result.type
    match name, *given:
        case ("constant",):
            return array_of(op.value) if hasattr(type, "shape") else wrapped(op.value.signed, type)
        case ("poison",):
            return None
        case _, left, right if name in ARITHMETIC:
            return wrapped(ARITHMETIC[name](left, right), type)
        case "cmpi", left, right:
            return int({"ne": operator.ne, "eq": operator.eq}[op.predicate](left, right))
        case "select", condition, first, second:
            return np.where(condition, first, second) if np.ndim(condition) else first if condition else second
        case "extui" | "trunci" | "index_castui", value:
            return wrapped(value, type)
        case "extsi", value:
            sign = 1 << element_type_or_self(op.operands[0].type).width - 1
            return wrapped((value ^ sign) - sign, type)
    raise NotImplementedError(op.name)


def transferred_lanes(op, buffer, values, mask):
    """Each lane that touches the memref, with the place that it touches."""
    axes = [each.value if each.kind == DIM else None for each in op.permutation_map.results]
    mask = mask if op.mask is None else values[op.mask]
    for lane in np.ndindex(op.vector.type.shape):
        steps = {axis: at for axis, at in zip(axes, lane, strict=True) if axis is not None}
        place = tuple(start + steps.get(axis, 0) for axis, start in enumerate(numbers(op.indices, values)))
        inside = [0 <= at < size for at, size in zip(place, buffer.shape, strict=True)]
        assert all(axis is None or inside[axis] or not flag for axis, flag in zip(axes, op.in_bounds, strict=True))
        if all(inside) and (mask is None or mask[tuple(steps[axis] for axis in sorted(steps))]):
            yield lane, place


def accessed_lanes(op, name, shape, values):
    """The same for the other accesses, which all run along the last dimensions."""
    is_indexed = name in ("gather", "scatter")
    row, column = numbers(op.offsets if is_indexed else op.indices, values)
    lanes = [lane for lane in np.ndindex(shape) if not hasattr(op, "mask") or values[op.mask][lane]]
    for count, lane in enumerate(lanes):
        step = (
            values[op.indices][lane] if is_indexed else count if name in ("expandload", "compressstore") else lane[-1]
        )
        yield lane, (row + sum(lane[:-1]), column + step)


def vector_step(op, name, given, values, mask):
    shape = getattr(op.results[0].type, "shape", ()) if op.results else None
    if hasattr(op, "base"):
        buffer, is_transfer = values[op.base], name.startswith("transfer")
        if shape is None:
            vector = values[op.vector if is_transfer else op.value_to_store]
        else:
            vector = np.full(shape, values.get(op.padding if is_transfer else getattr(op, "pass_thru", None)), object)
        pairs = (
            transferred_lanes(op, buffer, values, mask)
            if is_transfer
            else accessed_lanes(op, name, vector.shape, values)
        )
        for lane, place in pairs:
            if shape is None:
                buffer[place] = vector[lane]
            else:
                vector[lane] = buffer[place]
        return vector
    match name, *given:
        case ("constant_mask",):
            return below(op.mask_dim_sizes, shape)
        case "create_mask", *bounds:
            return below(bounds, shape)
        case "broadcast", source:
            return np.full(shape, source, object)
        case "shape_cast", source:
            return source.reshape(shape)
        case "extract", source:
            return source[tuple(op.position)]
        case "multi_reduction", source, acc:
            if not op.reduction_dims:
                return source
            return wrapped(
                acc + (source if mask is None else source * mask).sum(tuple(op.reduction_dims)), op.result.type
            )
    raise NotImplementedError(op.name)
