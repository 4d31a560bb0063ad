"""Buffers on the heap, on the stack and in globals."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.arith import scalar_attribute
from brogue.conversions.to_llvm.descriptors import (
    NOT_ALLOCATED,
    TEMPORARY,
    Descriptor,
    address,
    header,
    row_major,
    size_of,
)
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import Index, V
from brogue.conversions.to_llvm.types import convert, index_type, nested_arrays, pointer_type, row_type, try_convert
from brogue.dialects import llvm, memref
from brogue.dialects.llvm.data_layout import DataLayout
from brogue.dialects.llvm.types import PTR
from brogue.interfaces.index_lists import mix
from brogue.ir.attributes import IntegerAttr, StringAttr
from brogue.ir.core import Block, Operation
from brogue.ir.elements import DenseElementsAttr, ElementsAttr, dense_from_buffer
from brogue.ir.term import Attribute
from brogue.ir.types import DYNAMIC, I1, I8, MemRefType, VectorType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

_MALLOC_ALIGNMENT: Final = 16


def _layout(op: Operation, lowering: LLVMLowering, dynamic: Sequence[V]) -> tuple[int, list[Index], list[Index], Index]:
    """The offset, sizes, strides and number of elements of a new buffer."""
    type = op.results[0].type
    sizes = lowering.indices(mix(type.shape, dynamic))
    if type.layout is None:
        return 0, sizes, row_major(sizes), make.product(sizes)
    strides, offset = type.strides_and_offset()
    if DYNAMIC in (offset, *strides) or min((offset, *strides)) < 0:
        raise op.error("cannot be lowered: the strides and offset of a new buffer must be known, and not negative")
    count: Index = offset + 1
    for size, stride in zip(sizes, strides, strict=True):
        count += make.multiply(size, stride)
    return offset, sizes, list(strides), count


def _in_space(pointer: V, type: Any) -> V:
    return pointer if pointer.type is type else llvm.AddrSpaceCast.build(pointer, type).result


def _allocator(lowering: LLVMLowering, name: str) -> str:
    """The function that does the job of the C library's `name`."""
    return f"_mlir_memref_to_llvm_{name.replace('malloc', 'alloc')}" if lowering.options.generic_functions else name


def _allocate(op: memref.Alloc | memref.Realloc, lowering: LLVMLowering, dynamic: Sequence[V]) -> Descriptor:
    type = op.results[0].type
    offset, sizes, strides, count = _layout(op, lowering, dynamic)
    size = make.multiply(count, size_of(convert(type.element_type)))
    alignment = op.alignment or 1
    if isinstance(type.element_type, VectorType) and not type.element_type.is_scalable:
        alignment = max(alignment, DataLayout.at(lowering.library.table).alignment(row_type(type.element_type)))
    padded = alignment > _MALLOC_ALIGNMENT and not lowering.options.aligned_alloc
    if lowering.options.aligned_alloc:
        alignment = max(alignment, _MALLOC_ALIGNMENT)
        name, arguments = "aligned_alloc", [alignment, (size + (alignment - 1)) & -alignment]  # C wants a multiple
    else:
        name, arguments = "malloc", [size + alignment * padded]
    (allocated,) = lowering.call(_allocator(lowering, name), [make.value(each) for each in arguments], PTR)
    if TEMPORARY in op.attributes and allocated.op is not None:
        allocated.op.set_attribute(TEMPORARY, op.attributes[TEMPORARY])
    aligned = allocated
    if padded:
        gap = -llvm.PtrToInt.build(allocated, index_type())
        aligned = make.advance(allocated, I8, gap & (alignment - 1))
    space = pointer_type(type)
    return Descriptor(_in_space(allocated, space), _in_space(aligned, space), offset, sizes, strides)


def _free(lowering: LLVMLowering, buffer: V) -> None:
    lowering.call(_allocator(lowering, "free"), [_in_space(header(lowering.get(buffer), buffer.type).allocated, PTR)])


@RULES.lower("memref.alloc")
def _alloc(op: memref.Alloc, lowering: LLVMLowering) -> Descriptor:
    return _allocate(op, lowering, op.dynamic_sizes)


@RULES.lower("memref.dealloc")
def _dealloc(op: memref.Dealloc, lowering: LLVMLowering) -> None:
    _free(lowering, op.memref)


@RULES.lower("memref.realloc")
def _realloc(op: memref.Realloc, lowering: LLVMLowering) -> Descriptor:
    old, new = lowering.memref(op.source), _allocate(op, lowering, op.operands[1:])
    kept = make.intrinsic("umin", make.value(old.sizes[0]), make.value(new.sizes[0]))
    make.copy_bytes(new.aligned, old.aligned, make.multiply(kept, size_of(convert(op.source.type.element_type))))
    _free(lowering, op.source)
    return new


@RULES.lower("memref.alloca")
def _alloca(op: memref.Alloca, lowering: LLVMLowering) -> Descriptor:
    type = op.memref.type
    offset, sizes, strides, count = _layout(op, lowering, op.dynamic_sizes)
    element = convert(type.element_type)
    slot = llvm.Alloca.build(make.value(count), element, pointer_type(type), alignment=op.alignment).result
    return Descriptor(slot, slot, offset, sizes, strides)


@RULES.lower("memref.alloca_scope")
def _scope(op: memref.AllocaScope, lowering: LLVMLowering) -> tuple[Any, ...]:
    mark = make.intrinsic("stacksave", type=PTR)
    results = lowering.inline(op.body.entry)
    llvm.intrinsic("stackrestore")(mark)
    return results


def _initial_value(value: ElementsAttr, type: MemRefType) -> Attribute:
    element = convert(type.element_type)
    if not type.rank:
        only = value.element(0)  # for a complex number, an array of its parts
        return only if isinstance(element, llvm.StructType) else scalar_attribute(only, element)
    if isinstance(value, DenseElementsAttr) and element is not type.element_type:
        if not isinstance(element, llvm.StructType):
            return dense_from_buffer(value.shaped_type.clone(element_type=element), value.data)
    return value


@RULES.lower("memref.global")
def _global(op: memref.Global, lowering: LLVMLowering) -> Any:
    if try_convert(op.type) is None:
        return NotImplemented
    type = nested_arrays(op.type.shape, convert(op.type.element_type))
    given = op.initial_value
    new = llvm.Global(
        op.sym_name,
        type,
        _initial_value(given, op.type) if isinstance(given, ElementsAttr) else None,
        op.constant,
        alignment=op.alignment,
        addr_space=op.type.memory_space.value if isinstance(op.type.memory_space, IntegerAttr) else 0,
        linkage="external" if given is None or op.sym_visibility in (None, "public") else "private",
    )
    if given is not None and new.value is None:
        with new.initializer.append(Block()):
            llvm.Return(llvm.Undef.build(type))
    return None


@RULES.lower("memref.get_global")
def _get_global(op: memref.GetGlobal, lowering: LLVMLowering) -> Descriptor:
    type = op.result.type
    start = llvm.AddressOf.build(op.name_, pointer_type(type)).result
    allocated = llvm.IntToPtr.build(make.value(NOT_ALLOCATED), start.type).result
    return Descriptor(allocated, start, 0, type.shape, row_major(type.shape)).typed(type)


def _assume(tag: str, operands: Sequence[V]) -> None:
    llvm.intrinsic("assume")(make.constant(1, I1), [operands], op_bundle_tags=[StringAttr(tag)])


@RULES.lower("memref.assume_alignment")
def _assume_alignment(op: memref.AssumeAlignment, lowering: LLVMLowering) -> Descriptor:
    buffer = lowering.memref(op.memref)
    _assume("align", [address(buffer, op.memref.type, []), make.constant(op.alignment)])
    return buffer


@RULES.lower("memref.distinct_objects")
def _distinct(op: memref.DistinctObjects, lowering: LLVMLowering) -> tuple[Descriptor, ...]:
    buffers = tuple(map(lowering.memref, op.operands))
    for first, second in combinations(buffers, 2):
        _assume("separate_storage", [first.aligned, second.aligned])
    return buffers
