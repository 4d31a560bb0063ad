"""Runs small integer programs on tensors or on buffers, and checks each access, allocation and free as it goes.

An element that was never written is None.
"""

import itertools
import math

import numpy as np

from brogue.types import DYNAMIC, MemRefType

BINARY = {
    "arith.addi": lambda a, b: (a + b) % 1009,
    "arith.subi": lambda a, b: a - b,
    "arith.muli": lambda a, b: a * b % 1009,
    "arith.remui": lambda a, b: a % b,
    "arith.maxsi": max,
    "arith.andi": lambda a, b: a & b,
    "arith.ori": lambda a, b: a | b,
    "arith.xori": lambda a, b: a ^ b,
}
PREDICATES = {"eq": int.__eq__, "ne": int.__ne__, "ult": int.__lt__, "uge": int.__ge__, "ugt": int.__gt__}


def shape_of(op, sizes):
    """That of the op's result, with the next of `sizes` for each dynamic one."""
    remaining = iter(sizes)
    return [next(remaining) if size < 0 else size for size in op.result.type.shape]


def filled(shape, value=None):
    return np.full(shape, value, dtype=object)


class Memory:
    def __init__(self, size, is_heap=False, is_writable=True):
        self.cells = filled(size)
        self.is_heap, self.is_writable, self.is_freed = is_heap, is_writable, False


class Buffer:
    """`places` has the position in `memory` of each element."""

    def __init__(self, memory, places):
        self.memory, self.places = memory, np.asarray(places)
        self.shape = self.places.shape

    def __getitem__(self, index):
        assert not self.memory.is_freed, "read after free"
        return self.memory.cells[self.places[index]]

    def __setitem__(self, index, value):
        assert not self.memory.is_freed, "write after free"
        assert self.memory.is_writable, "write to read-only memory"
        is_scalar = np.ndim(self.places[index]) == 0 and isinstance(value, np.ndarray)
        self.memory.cells[self.places[index]] = value[()] if is_scalar else value

    def view(self, places):
        return Buffer(self.memory, places)


def new_buffer(elements, **kinds):
    memory = Memory(elements.size, **kinds)
    memory.cells[:] = elements.ravel()
    return Buffer(memory, np.arange(elements.size).reshape(elements.shape))


def check_layout(buffer, type):
    strides, offset = type.strides_and_offset()
    if buffer.places.size:
        start = buffer.places.flat[0]
        assert offset in (DYNAMIC, start), f"a buffer at offset {start} has the type {type}"
        for axis, stride in enumerate(strides):
            if buffer.shape[axis] > 1:
                assert stride in (DYNAMIC, buffer.places.take(1, axis).flat[0] - start), f"wrong stride in {type}"


class Machine:
    def __init__(self, module):
        self.symbols = {op.sym_name: op for op in module.regions[0].entry}
        self.globals = {}
        self.printed = []
        self.heap = []

    def call(self, name, *arguments):
        return self.region(self.symbols[name].regions[0], arguments, {})[1]

    def free(self, buffer):
        assert buffer.memory.is_heap, "free of memory that was not allocated"
        assert not buffer.memory.is_freed, "double free"
        buffer.memory.is_freed = True

    def leaks(self):
        return [memory for memory in self.heap if not memory.is_freed]

    def region(self, region, arguments, values):
        """Returns the last op, and its operands."""
        block = region.entry
        while True:
            values.update(zip(block.arguments, arguments, strict=True))
            *ops, end = block.ops
            for op in ops:
                results = self.run(op, [values[operand] for operand in op.operands], values)
                for result, value in zip(op.results, results or (), strict=True):
                    values[result] = value
                    if isinstance(result.type, MemRefType):
                        check_layout(value, result.type)
            if not end.successors:
                return end, [values[operand] for operand in end.operands]
            edge = int(end.name == "cf.cond_br" and not values[end.operands[0]])
            block, arguments = end.successors[edge], [values[operand] for operand in end.successor_operands(edge)]

    def run(self, op, operands, values):
        if op.name in BINARY:
            return [None if None in operands else BINARY[op.name](*operands)]
        if op.has_trait("LinalgStructuredInterface"):
            return self.structured(op, operands, values)
        return getattr(self, op.name.replace(".", "_"))(op, operands, values)

    def structured(self, op, operands, values):
        outs = op.destination_indices()
        arrays = [each.copy() if at in outs and op.results else each for at, each in enumerate(operands)]
        maps = op.maps()
        for point in itertools.product(*[range(arrays[at].shape[axis]) for at, axis in op.loop_sources()]):
            places = [tuple(map.evaluate(list(point))) for map in maps]
            elements = [each[at] if hasattr(each, "shape") else each for each, at in zip(arrays, places, strict=True)]
            values["point"] = point
            for at, element in zip(outs, self.region(op.regions[0], elements, values)[1], strict=True):
                arrays[at][places[at]] = element
        return [arrays[at] for at in outs if op.results]

    def linalg_index(self, op, operands, values):
        return [values["point"][op.dim]]

    def arith_constant(self, op, operands, values):
        value = op.value
        if hasattr(op.result.type, "shape"):
            return [np.array(list(value.values()), dtype=object).reshape(value.type.shape)]
        return [value.value & 1 if str(value.type) == "i1" else value.value]

    def arith_cmpi(self, op, operands, values):
        return [int(PREDICATES[op.predicate](*operands))]

    def arith_select(self, op, operands, values):
        return [operands[1] if operands[0] else operands[2]]

    def vector_print(self, op, operands, values):
        self.printed.append(operands[0])

    def vector_transfer_read(self, op, operands, values):
        return [np.array(operands[0][operands[1] : operands[1] + op.result.type.shape[0]])]

    def vector_transfer_write(self, op, operands, values):
        lanes, array, start = operands
        array = array.copy() if op.results else array
        array[start : start + len(lanes)] = lanes
        return [array] * len(op.results)

    def func_call(self, op, operands, values):
        return self.call(op.callee, *operands)

    def scf_execute_region(self, op, operands, values):
        return self.region(op.regions[0], [], values)[1]

    def scf_if(self, op, operands, values):
        region = op.regions[not operands[0]]
        return [] if region.is_empty else self.region(region, [], values)[1]

    def scf_index_switch(self, op, operands, values):
        return self.region(op.region_for(operands[0]), [], values)[1]

    def scf_for(self, op, operands, values):
        carried = operands[3:]
        for counter in range(*operands[:3]):
            carried = self.region(op.region, [counter, *carried], values)[1]
        return carried

    def scf_while(self, op, carried, values):
        while True:
            goes_on, *carried = self.region(op.before, carried, values)[1]
            if not goes_on:
                return carried
            carried = self.region(op.after, carried, values)[1]

    def scf_forall(self, op, operands, values):
        results = [each.copy() for each in operands]
        for thread in reversed(range(op.static_upper_bounds[0])):
            end, _ = self.region(op.region, [thread, *operands], values)
            for insert in end.regions[0].entry:
                results[insert.dest.index - 1][self.part(insert, values)] = values[insert.source]
        return results

    def part(self, op, values):
        lists = op.slice.offsets, op.slice.sizes, op.slice.strides
        columns = zip(*[[values.get(each, each) for each in indices] for indices in lists], strict=True)
        return tuple(slice(start, start + size * step, step) for start, size, step in columns)

    def tensor_empty(self, op, operands, values):
        return [filled(shape_of(op, operands))]

    def tensor_splat(self, op, operands, values):
        return [filled(op.result.type.shape, operands[0])]

    def tensor_from_elements(self, op, operands, values):
        return [np.array(operands, dtype=object)]

    def tensor_concat(self, op, operands, values):
        return [np.concatenate(operands)]

    def tensor_pad(self, op, operands, values):
        (border,) = self.region(op.body, [0], values)[1]
        return [np.concatenate([filled(op.static_low, border), operands[0], filled(op.static_high, border)])]

    def tensor_extract(self, op, operands, values):
        return [operands[0][tuple(operands[1:])]]

    memref_load = tensor_extract

    def tensor_insert(self, op, operands, values):
        result = operands[1].copy()
        result[tuple(operands[2:])] = operands[0]
        return [result]

    def tensor_extract_slice(self, op, operands, values):
        return [operands[0][self.part(op, values)]]

    def tensor_insert_slice(self, op, operands, values):
        result = operands[1].copy()
        result[self.part(op, values)] = operands[0]
        return [result]

    def tensor_expand_shape(self, op, operands, values):
        return [operands[0].reshape(op.result.type.shape)]

    tensor_collapse_shape = tensor_expand_shape

    def tensor_cast(self, op, operands, values):
        return operands

    memref_cast = tensor_cast

    def memref_alloc(self, op, operands, values):
        buffer = new_buffer(filled(shape_of(op, operands)), is_heap=True)
        self.heap.append(buffer.memory)
        return [buffer]

    def memref_alloca(self, op, operands, values):
        return [new_buffer(filled(shape_of(op, operands)))]

    def memref_dealloc(self, op, operands, values):
        self.free(operands[0])

    def memref_get_global(self, op, operands, values):
        held = self.symbols[op.name_]
        elements = np.array(list(held.initial_value.values()), dtype=object)
        return [self.globals.setdefault(held, new_buffer(elements, is_writable=False))]

    def memref_store(self, op, operands, values):
        operands[1][tuple(operands[2:])] = operands[0]

    def memref_copy(self, op, operands, values):
        source, target = operands
        if source.memory is target.memory and (source.places != target.places).any():
            assert not set(source.places.flat) & set(target.places.flat), "a copy overlaps itself"
        target[...] = source[...]

    def memref_dim(self, op, operands, values):
        return [operands[0].shape[operands[1]]]

    def memref_subview(self, op, operands, values):
        return [operands[0].view(operands[0].places[self.part(op, values)])]

    def memref_expand_shape(self, op, operands, values):
        return [operands[0].view(operands[0].places.reshape(op.result.type.shape))]

    memref_collapse_shape = memref_expand_shape

    def memref_reinterpret_cast(self, op, operands, values):
        places = np.arange(math.prod(operands[0].memory.cells.shape))[self.part(op, values)]
        return [operands[0].view(places)]

    def memref_extract_strided_metadata(self, op, operands, values):
        return [operands[0].view(0), *[None] * (len(op.results) - 1)]

    def memref_extract_aligned_pointer_as_index(self, op, operands, values):
        return [id(operands[0].memory)]
