"""Ops that only make a new descriptor, or read one."""

from __future__ import annotations

from typing import Final

from brogue.conversions.to_llvm.builder import Index, V
from brogue.conversions.to_llvm.descriptors import (
    HEADER_WORDS,
    Descriptor,
    Lowered,
    Unranked,
    address,
    header,
    new_unranked,
    row_major,
    unrank,
)
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.conversions.to_llvm.types import convert, index_type, pointer_type
from brogue.dialects import memref
from brogue.interfaces.index_lists import mix
from brogue.ir.types import I8, MemRefType

# Fills in sizes and row-major strides from a list of sizes of type T, last to first.
_FILL_SHAPE: Final = """(%rank: i64, %shape: !llvm.ptr, %sizes: !llvm.ptr, %strides: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^test(%rank, %one : i64, i64)
^test(%left: i64, %stride: i64):
  %more = llvm.icmp "sgt" %left, %zero : i64
  llvm.cond_br %more, ^body, ^end
^body:
  %i = llvm.sub %left, %one : i64
  %from = llvm.getelementptr %shape[%i] : (!llvm.ptr, i64) -> !llvm.ptr, T
  %given = llvm.load %from : !llvm.ptr -> T
  %wide = llvm.zext %given : T to i256
  %size = llvm.trunc %wide : i256 to i64
  %a = llvm.getelementptr %sizes[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  llvm.store %size, %a : i64, !llvm.ptr
  %b = llvm.getelementptr %strides[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  llvm.store %stride, %b : i64, !llvm.ptr
  %next = llvm.mul %stride, %size : i64
  llvm.br ^test(%i, %next : i64, i64)
^end:
  llvm.return
}"""


@lowers("memref.cast")
def _cast(op: memref.Cast, b: Lowering) -> Lowered:
    source, type = b.get(op.source), op.dest.type
    if not isinstance(type, MemRefType):
        return unrank(b, source, op.source.type)
    if isinstance(source, Descriptor):
        return source.typed(type)
    return b.unpack(b.emit("load", [source.pointer], convert(type)), type)


def _with_header(b: Lowering, rank: Index, head: list[V]) -> Unranked:
    made = new_unranked(b, rank)
    for at, value in enumerate(head):
        b.do("store", [value, made.word(b, at)])
    return made


@lowers("memref.memory_space_cast")
def _space_cast(op: memref.MemorySpaceCast, b: Lowering) -> Lowered:
    source, space = b.get(op.source), pointer_type(op.dest.type)
    head = header(b, source, op.source.type)
    if head.aligned.type is space:
        return source  # type: ignore[no-any-return]
    allocated, aligned = (b.emit("addrspacecast", [pointer], space) for pointer in (head.allocated, head.aligned))
    if isinstance(source, Descriptor):
        return Descriptor(allocated, aligned, source.offset, source.sizes, source.strides)
    made = _with_header(b, source.rank, [allocated, aligned, b.value(head.offset)])
    b.copy_bytes(made.word(b, HEADER_WORDS), source.word(b, HEADER_WORDS), b.multiply(source.rank, 16))
    return made


@lowers("memref.reinterpret_cast")
def _reinterpret(op: memref.ReinterpretCast, b: Lowering) -> Descriptor:
    part = op.slice
    head = header(b, b.get(op.source), op.source.type)
    return head.view(b.index(part.offsets[0]), b.indices(part.sizes), b.indices(part.strides))


@lowers("memref.subview")
def _subview(op: memref.SubView, b: Lowering) -> Descriptor:
    source, part = b.memref(op.source), op.slice
    offset = source.offset
    for start, stride in zip(b.indices(part.offsets), source.strides, strict=True):
        offset = b.add(offset, b.multiply(start, stride))
    dropped = op.dropped_dims() if op.result.type.rank < len(source.sizes) else ()
    kept = [at for at in range(len(source.sizes)) if at not in dropped]
    strides = [b.multiply(source.strides[at], b.index(part.strides[at])) for at in kept]
    return source.view(offset, [b.index(part.sizes[at]) for at in kept], strides)


@lowers("memref.transpose")
def _transpose(op: memref.Transpose, b: Lowering) -> Descriptor:
    source, order = b.memref(op.in_), [each.value for each in op.permutation.results]
    return source.view(source.offset, [source.sizes[at] for at in order], [source.strides[at] for at in order])


@lowers("memref.view")
def _view(op: memref.View, b: Lowering) -> Descriptor:
    source, sizes = b.memref(op.source), b.indices(mix(op.result.type.shape, op.sizes))
    return Descriptor(
        source.allocated, b.advance(source.aligned, I8, b.index(op.byte_shift)), 0, sizes, row_major(b, sizes)
    )


@lowers("memref.expand_shape")
def _expand(op: memref.ExpandShape, b: Lowering) -> Descriptor:
    source, sizes = b.memref(op.src), b.indices(mix(op.static_output_shape, op.output_shape))
    strides: list[Index] = [] if source.sizes else [1] * len(sizes)
    for group, stride in zip(op.reassociation, source.strides, strict=False):
        strides += row_major(b, [sizes[at] for at in group], stride)
    return source.view(source.offset, sizes, strides).typed(op.result.type)


@lowers("memref.collapse_shape")
def _collapse(op: memref.CollapseShape, b: Lowering) -> Descriptor:
    source = b.memref(op.src)
    sizes = [b.product([source.sizes[at] for at in group]) for group in op.reassociation]
    strides = []
    for group in op.reassociation:
        # The stride of a dimension of size 1 means nothing, so take that of the last other one.
        stride = source.strides[group[0]]
        for at in group[1:]:
            size = source.sizes[at]
            if not isinstance(size, int) and op.src.type.layout is not None:
                stride = b.select(b.compare("eq", size, 1), b.value(stride), b.value(source.strides[at]))
            elif size != 1:
                stride = source.strides[at]
        strides.append(stride)
    return source.view(source.offset, sizes, strides).typed(op.result.type)


@lowers("memref.reshape")
def _reshape(op: memref.Reshape, b: Lowering) -> Lowered:
    head, shape, type = header(b, b.get(op.source), op.source.type), b.memref(op.shape), op.result.type
    element = convert(op.shape.type.element_type)
    if isinstance(type, MemRefType):
        sizes: list[Index] = [
            size
            if size >= 0
            else b.resize(b.emit("load", [address(b, shape, op.shape.type, [at])], element), index_type(), False)
            for at, size in enumerate(type.shape)
        ]
        return head.view(0, sizes, row_major(b, sizes))
    rank = shape.sizes[0]
    made = _with_header(b, rank, [head.allocated, head.aligned, b.value(head.offset)])
    lists = [address(b, shape, op.shape.type, []), made.word(b, HEADER_WORDS), made.word(b, b.add(rank, HEADER_WORDS))]
    b.library.call_helper(b, f"shape_{element}", _FILL_SHAPE.replace("T", str(element)), [b.value(rank), *lists])
    return made


@lowers("memref.dim")
def _dim(op: memref.Dim, b: Lowering) -> V:
    source, at = b.get(op.source), b.index(op.index)
    if isinstance(source, Unranked):
        return b.emit("load", [source.word(b, b.add(at, HEADER_WORDS))], index_type())
    if isinstance(at, int):
        return b.value(source.sizes[at]) if 0 <= at < len(source.sizes) else b.poison(index_type())
    size = b.value(source.sizes[0])
    for other in range(1, len(source.sizes)):
        size = b.select(b.compare("eq", at, other), b.value(source.sizes[other]), size)
    return size


@lowers("memref.rank")
def _rank(op: memref.Rank, b: Lowering) -> V:
    source = b.get(op.memref)
    return b.value(source.rank if isinstance(source, Unranked) else len(source.sizes))


@lowers("memref.extract_aligned_pointer_as_index")
def _pointer(op: memref.ExtractAlignedPointerAsIndex, b: Lowering) -> V:
    return b.emit("ptrtoint", [header(b, b.get(op.source), op.source.type).aligned], index_type())


@lowers("memref.extract_strided_metadata")
def _metadata(op: memref.ExtractStridedMetadata, b: Lowering) -> tuple[Lowered, ...]:
    source = b.memref(op.source)
    return (source.view(0, (), ()), *map(b.value, source.parts()[2:]))
