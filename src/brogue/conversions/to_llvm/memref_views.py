"""Ops that only make a new descriptor, or read one."""

from __future__ import annotations

from typing import Final

from brogue.conversions.to_llvm import make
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
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import Index, V
from brogue.conversions.to_llvm.types import convert, index_type, pointer_type
from brogue.dialects import llvm, memref
from brogue.interfaces.index_lists import mix
from brogue.ir.types import I8, MemRefType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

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


@RULES.lower("memref.cast")
def _cast(op: memref.Cast, lowering: LLVMLowering) -> Lowered:
    source, type = lowering.get(op.source), op.dest.type
    if not isinstance(type, MemRefType):
        return unrank(source, op.source.type)
    if isinstance(source, Descriptor):
        return source.typed(type)
    return lowering.split(llvm.Load.build(source.pointer, convert(type)).result, type)


def _with_header(rank: Index, head: list[V]) -> Unranked:
    made = new_unranked(rank)
    for at, value in enumerate(head):
        llvm.Store(value, made.word(at))
    return made


@RULES.lower("memref.memory_space_cast")
def _space_cast(op: memref.MemorySpaceCast, lowering: LLVMLowering) -> Lowered:
    source, space = lowering.get(op.source), pointer_type(op.dest.type)
    head = header(source, op.source.type)
    if head.aligned.type is space:
        return source  # type: ignore[no-any-return]
    allocated, aligned = (llvm.AddrSpaceCast.build(pointer, space).result for pointer in (head.allocated, head.aligned))
    if isinstance(source, Descriptor):
        return Descriptor(allocated, aligned, source.offset, source.sizes, source.strides)
    made = _with_header(source.rank, [allocated, aligned, make.value(head.offset)])
    make.copy_bytes(made.word(HEADER_WORDS), source.word(HEADER_WORDS), make.multiply(source.rank, 16))
    return made


@RULES.lower("memref.reinterpret_cast")
def _reinterpret(op: memref.ReinterpretCast, lowering: LLVMLowering) -> Descriptor:
    part = op.slice
    head = header(lowering.get(op.source), op.source.type)
    return head.view(lowering.index(part.offsets[0]), lowering.indices(part.sizes), lowering.indices(part.strides))


@RULES.lower("memref.subview")
def _subview(op: memref.SubView, lowering: LLVMLowering) -> Descriptor:
    source, part = lowering.memref(op.source), op.slice
    offset = source.offset
    for start, stride in zip(lowering.indices(part.offsets), source.strides, strict=True):
        offset += make.multiply(start, stride)
    dropped = op.dropped_dims() if op.result.type.rank < len(source.sizes) else ()
    kept = [at for at in range(len(source.sizes)) if at not in dropped]
    strides = [make.multiply(source.strides[at], lowering.index(part.strides[at])) for at in kept]
    return source.view(offset, [lowering.index(part.sizes[at]) for at in kept], strides)


@RULES.lower("memref.transpose")
def _transpose(op: memref.Transpose, lowering: LLVMLowering) -> Descriptor:
    source, order = lowering.memref(op.in_), [each.value for each in op.permutation.results]
    return source.view(source.offset, [source.sizes[at] for at in order], [source.strides[at] for at in order])


@RULES.lower("memref.view")
def _view(op: memref.View, lowering: LLVMLowering) -> Descriptor:
    source, sizes = lowering.memref(op.source), lowering.indices(mix(op.result.type.shape, op.sizes))
    return Descriptor(
        source.allocated, make.advance(source.aligned, I8, lowering.index(op.byte_shift)), 0, sizes, row_major(sizes)
    )


@RULES.lower("memref.expand_shape")
def _expand(op: memref.ExpandShape, lowering: LLVMLowering) -> Descriptor:
    source, sizes = lowering.memref(op.src), lowering.indices(mix(op.static_output_shape, op.output_shape))
    strides: list[Index] = [] if source.sizes else [1] * len(sizes)
    for group, stride in zip(op.reassociation, source.strides, strict=False):
        strides += row_major([sizes[at] for at in group], stride)
    return source.view(source.offset, sizes, strides).typed(op.result.type)


@RULES.lower("memref.collapse_shape")
def _collapse(op: memref.CollapseShape, lowering: LLVMLowering) -> Descriptor:
    source = lowering.memref(op.src)
    sizes = [make.product([source.sizes[at] for at in group]) for group in op.reassociation]
    strides = []
    for group in op.reassociation:
        # The stride of a dimension of size 1 means nothing, so take that of the last other one.
        stride = source.strides[group[0]]
        for at in group[1:]:
            size = source.sizes[at]
            if not isinstance(size, int) and op.src.type.layout is not None:
                stride = make.select(make.compare("eq", size, 1), make.value(stride), make.value(source.strides[at]))
            elif size != 1:
                stride = source.strides[at]
        strides.append(stride)
    return source.view(source.offset, sizes, strides).typed(op.result.type)


@RULES.lower("memref.reshape")
def _reshape(op: memref.Reshape, lowering: LLVMLowering) -> Lowered:
    head, shape, type = header(lowering.get(op.source), op.source.type), lowering.memref(op.shape), op.result.type
    element = convert(op.shape.type.element_type)
    if isinstance(type, MemRefType):
        sizes: list[Index] = [
            size
            if size >= 0
            else make.resize(llvm.Load.build(address(shape, op.shape.type, [at]), element).result, index_type(), False)
            for at, size in enumerate(type.shape)
        ]
        return head.view(0, sizes, row_major(sizes))
    rank = shape.sizes[0]
    made = _with_header(rank, [head.allocated, head.aligned, make.value(head.offset)])
    lists = [address(shape, op.shape.type, []), made.word(HEADER_WORDS), made.word(rank + HEADER_WORDS)]
    lowering.library.call_helper(f"shape_{element}", _FILL_SHAPE.replace("T", str(element)), [make.value(rank), *lists])
    return made


@RULES.lower("memref.dim")
def _dim(op: memref.Dim, lowering: LLVMLowering) -> V:
    source, at = lowering.get(op.source), lowering.index(op.index)
    if isinstance(source, Unranked):
        return llvm.Load.build(source.word(at + HEADER_WORDS), index_type()).result
    if isinstance(at, int):
        return make.value(source.sizes[at]) if 0 <= at < len(source.sizes) else make.poison(index_type())
    size = make.value(source.sizes[0])
    for other in range(1, len(source.sizes)):
        size = make.select(make.compare("eq", at, other), make.value(source.sizes[other]), size)
    return size


@RULES.lower("memref.rank")
def _rank(op: memref.Rank, lowering: LLVMLowering) -> V:
    source = lowering.get(op.memref)
    return make.value(source.rank if isinstance(source, Unranked) else len(source.sizes))


@RULES.lower("memref.extract_aligned_pointer_as_index")
def _pointer(op: memref.ExtractAlignedPointerAsIndex, lowering: LLVMLowering) -> V:
    return llvm.PtrToInt.build(header(lowering.get(op.source), op.source.type).aligned, index_type()).result


@RULES.lower("memref.extract_strided_metadata")
def _metadata(op: memref.ExtractStridedMetadata, lowering: LLVMLowering) -> tuple[Lowered, ...]:
    source = lowering.memref(op.source)
    return (source.view(0, (), ()), *map(make.value, source.parts()[2:]))
