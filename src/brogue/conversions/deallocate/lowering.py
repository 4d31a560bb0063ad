"""Spells out `bufferization.dealloc` and `bufferization.clone`."""

from __future__ import annotations

from brogue.conversions.deallocate.flags import Flag, address_of, both, either, flag_of, negated, value_of
from brogue.dialects import arith, bufferization, memref, scf
from brogue.dialects.arith.constants import as_index_value
from brogue.dialects.memref.copies import allocate_without_rank, always_casts, dynamic_sizes
from brogue.interfaces.index_lists import Index, mix
from brogue.interfaces.views import Slice
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, MemRefType, UnrankedMemRefType
from brogue.rewrite import Rewriter


def lower_dealloc(op: bufferization.Dealloc, rewriter: Rewriter) -> None:
    """A buffer is freed if its condition holds, unless its address is retained, or an earlier buffer has freed it."""
    buffers, conditions = op.memrefs, [flag_of(condition) for condition in op.conditions]
    owned: list[Flag] = [False] * len(op.retained)
    with rewriter:
        compares = len(buffers) > 1 or (buffers and op.retained)
        addresses = [address_of(buffer) for buffer in buffers] if compares else []
        kept = [address_of(buffer) for buffer in op.retained] if compares else []
        for at, (buffer, condition) in enumerate(zip(buffers, conditions, strict=True)):
            is_spared: Flag = False
            for index, address in enumerate(kept):
                is_same = arith.CmpI("eq", addresses[at], address).result
                owned[index] = either(owned[index], both(condition, is_same))
                is_spared = either(is_spared, is_same)
            for index in range(at):
                is_same = arith.CmpI("eq", addresses[at], addresses[index]).result
                is_spared = either(is_spared, both(conditions[index], is_same))
            _free_if(buffer, both(condition, negated(is_spared)))
        results = [value_of(flag) for flag in owned]
    rewriter.replace(op, results)


def _free_if(buffer: Value, condition: Flag) -> None:
    if condition is True:
        memref.Dealloc(buffer)
    elif condition is not False:
        with scf.If.build(condition).then_region:
            memref.Dealloc(buffer)


def lower_clone(op: bufferization.Clone, rewriter: Rewriter) -> None:
    type = op.output.type
    with rewriter:
        if isinstance(type, MemRefType):
            copy = _allocate_like(op, type)
        else:
            assert isinstance(type, UnrankedMemRefType)
            copy = allocate_without_rank(op.input, type)
        memref.Copy(op.input, copy)
    rewriter.replace(op, copy)


def _allocate_like(op: bufferization.Clone, type: MemRefType) -> Value:
    plain = MemRefType(type.shape, type.element_type, None, type.memory_space)
    sizes = dynamic_sizes(op.input, type)
    if plain is type or always_casts(plain, type):
        buffer = memref.Alloc(sizes, result_types=[plain]).result
        return buffer if plain is type else memref.Cast(buffer, result_types=[type]).result
    return _allocate_strided(op, type, mix(type.shape, sizes))


def _allocate_strided(op: Operation, type: MemRefType, sizes: list[Index]) -> Value:
    """A flat buffer with room for the gaps that the layout demands. An open stride steps over all that is placed."""
    layout = type.strides_and_offset()
    if layout is None or any(DYNAMIC < number < 0 for number in (*layout[0], layout[1])):
        raise op.error(f"cannot allocate a buffer with the layout of '{type}'")
    strides: list[Index] = list(layout[0])
    extent = as_index_value(1)
    for axis in sorted(range(type.rank), key=lambda axis: (strides[axis] == DYNAMIC, -axis)):
        if strides[axis] == DYNAMIC:
            strides[axis] = extent
        extent = extent + arith.MaxSI(as_index_value(sizes[axis]) - 1, 0) * as_index_value(strides[axis])
    offset: Index = as_index_value(0) if layout[1] == DYNAMIC else layout[1]
    flat = memref.Alloc.build([extent + as_index_value(offset)], type.element_type, type.memory_space)
    return memref.ReinterpretCast(flat, result_types=[type], **Slice([offset], sizes, strides).fields()).result
