"""Buffers on the heap, on the stack and in globals."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import Any, Final

from brogue.conversions.to_llvm.arith import scalar_attribute
from brogue.conversions.to_llvm.builder import Index, V
from brogue.conversions.to_llvm.descriptors import NOT_ALLOCATED, Descriptor, address, header, row_major, size_of
from brogue.conversions.to_llvm.lowering import KEEP, Lowering, lowers
from brogue.conversions.to_llvm.types import convert, index_type, nested_arrays, pointer_type, row_type, try_convert
from brogue.dialects import llvm, memref
from brogue.dialects.llvm.data_layout import DataLayout
from brogue.dialects.llvm.types import PTR, VOID
from brogue.interfaces.index_lists import mix
from brogue.ir.attributes import IntegerAttr, StringAttr
from brogue.ir.core import Block, Operation
from brogue.ir.elements import DenseElementsAttr, ElementsAttr, dense_from_buffer
from brogue.ir.term import Attribute
from brogue.ir.types import DYNAMIC, I1, I8, MemRefType, VectorType

_MALLOC_ALIGNMENT: Final = 16


def _layout(op: Operation, b: Lowering, dynamic: Sequence[V]) -> tuple[int, list[Index], list[Index], Index]:
    """The offset, sizes, strides and number of elements of a new buffer."""
    type = op.results[0].type
    sizes = b.indices(mix(type.shape, dynamic))
    if type.layout is None:
        return 0, sizes, row_major(b, sizes), b.product(sizes)
    strides, offset = type.strides_and_offset()
    if DYNAMIC in (offset, *strides) or min((offset, *strides)) < 0:
        raise op.error("cannot be lowered: the strides and offset of a new buffer must be known, and not negative")
    count: Index = offset + 1
    for size, stride in zip(sizes, strides, strict=True):
        count = b.add(count, b.multiply(size, stride))
    return offset, sizes, list(strides), count


def _in_space(b: Lowering, pointer: V, type: Any) -> V:
    return pointer if pointer.type is type else b.emit("addrspacecast", [pointer], type)


def _allocate(op: memref.Alloc | memref.Realloc, b: Lowering, dynamic: Sequence[V]) -> Descriptor:
    type = op.results[0].type
    offset, sizes, strides, count = _layout(op, b, dynamic)
    size = b.multiply(count, size_of(b, convert(type.element_type)))
    alignment = op.alignment or 1
    if isinstance(type.element_type, VectorType) and not type.element_type.is_scalable:
        alignment = max(alignment, DataLayout.at(b.library.table).alignment(row_type(type.element_type)))
    padded = alignment > _MALLOC_ALIGNMENT
    (allocated,) = b.library.call(b, "malloc", [b.value(b.add(size, alignment * padded))], PTR)
    aligned = allocated
    if padded:
        gap = b.emit("sub", [b.constant(0), b.emit("ptrtoint", [allocated], index_type())])
        aligned = b.advance(allocated, I8, b.emit("and", [gap, b.constant(alignment - 1)]))
    space = pointer_type(type)
    return Descriptor(_in_space(b, allocated, space), _in_space(b, aligned, space), offset, sizes, strides)


def _free(b: Lowering, buffer: V) -> None:
    b.library.call(b, "free", [_in_space(b, header(b, b.get(buffer), buffer.type).allocated, PTR)], VOID)


@lowers("memref.alloc")
def _alloc(op: memref.Alloc, b: Lowering) -> Descriptor:
    return _allocate(op, b, op.dynamic_sizes)


@lowers("memref.dealloc")
def _dealloc(op: memref.Dealloc, b: Lowering) -> None:
    _free(b, op.memref)


@lowers("memref.realloc")
def _realloc(op: memref.Realloc, b: Lowering) -> Descriptor:
    old, new = b.memref(op.source), _allocate(op, b, op.operands[1:])
    kept = b.emit("intr.umin", [b.value(old.sizes[0]), b.value(new.sizes[0])])
    b.copy_bytes(new.aligned, old.aligned, b.multiply(kept, size_of(b, convert(op.source.type.element_type))))
    _free(b, op.source)
    return new


@lowers("memref.alloca")
def _alloca(op: memref.Alloca, b: Lowering) -> Descriptor:
    type = op.memref.type
    offset, sizes, strides, count = _layout(op, b, op.dynamic_sizes)
    element = convert(type.element_type)
    slot = b.emit("alloca", [b.value(count)], pointer_type(type), elem_type=element, alignment=op.alignment)
    return Descriptor(slot, slot, offset, sizes, strides)


@lowers("memref.alloca_scope")
def _scope(op: memref.AllocaScope, b: Lowering) -> tuple[Any, ...]:
    mark = b.emit("intr.stacksave", [], PTR)
    results = tuple(b.get(value) for value in b.inline(op.body.entry))
    b.do("intr.stackrestore", [mark])
    return results


def _initial_value(value: ElementsAttr, type: MemRefType) -> Attribute:
    element = convert(type.element_type)
    if not type.rank and not isinstance(element, llvm.StructType):
        return scalar_attribute(value.element(0), element)
    if isinstance(value, DenseElementsAttr) and element is not type.element_type:
        if not isinstance(element, llvm.StructType):
            return dense_from_buffer(value.shaped_type.clone(element_type=element), value.data)
    return value


@lowers("memref.global")
def _global(op: memref.Global, b: Lowering) -> Any:
    if try_convert(op.type) is None:
        return KEEP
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
        body = new.initializer.append(Block())
        body.append(llvm.Return(body.append(llvm.Undef.build(type)).result))
    b.append(new)
    return None


@lowers("memref.get_global")
def _get_global(op: memref.GetGlobal, b: Lowering) -> Descriptor:
    type = op.result.type
    start = b.emit("mlir.addressof", [], pointer_type(type), global_name=op.name_)
    allocated = b.emit("inttoptr", [b.constant(NOT_ALLOCATED)], start.type)
    return Descriptor(allocated, start, 0, type.shape, row_major(b, type.shape)).typed(type)


def _assume(b: Lowering, tag: str, operands: Sequence[V]) -> None:
    b.append(llvm.intrinsic("assume")(b.constant(1, I1), [operands], op_bundle_tags=[StringAttr(tag)]))


@lowers("memref.assume_alignment")
def _assume_alignment(op: memref.AssumeAlignment, b: Lowering) -> Descriptor:
    buffer = b.memref(op.memref)
    _assume(b, "align", [address(b, buffer, op.memref.type, []), b.constant(op.alignment)])
    return buffer


@lowers("memref.distinct_objects")
def _distinct(op: memref.DistinctObjects, b: Lowering) -> tuple[Descriptor, ...]:
    buffers = tuple(map(b.memref, op.operands))
    for first, second in combinations(buffers, 2):
        _assume(b, "separate_storage", [first.aligned, second.aligned])
    return buffers
