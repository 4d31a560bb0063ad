"""Loads, stores, atomic updates and copies."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.by_row import require_llvm_floats
from brogue.conversions.to_llvm.descriptors import HEADER_WORDS, Descriptor, Lowered, address, header, size_of, unrank
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.conversions.to_llvm.types import convert
from brogue.dialects import llvm, memref
from brogue.ir.core import Block
from brogue.ir.types import I1, FloatType, IntegerType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

_ATOMIC: Final = {
    "addf": "fadd",
    "addi": "add",
    "andi": "_and",
    "assign": "xchg",
    "maximumf": "fmaximum",
    "maxnumf": "fmax",
    "maxs": "max",
    "maxu": "umax",
    "minimumf": "fminimum",
    "minnumf": "fmin",
    "mins": "min",
    "minu": "umin",
    "ori": "_or",
    "xori": "_xor",
}

# Copies `rank` dimensions, given the addresses of their sizes and strides. `width` is the size of an element.
_COPY_ANY_RANK: Final = """(%rank: i64, %width: i64, %sizes: !llvm.ptr, %from: !llvm.ptr, %from_strides: !llvm.ptr,
    %to: !llvm.ptr, %to_strides: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %scalar = llvm.icmp "eq" %rank, %zero : i64
  llvm.cond_br %scalar, ^element, ^dimension
^element:
  "llvm.intr.memmove"(%to, %from, %width) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
^dimension:
  %size = llvm.load %sizes : !llvm.ptr -> i64
  %from_stride = llvm.load %from_strides : !llvm.ptr -> i64
  %to_stride = llvm.load %to_strides : !llvm.ptr -> i64
  %from_step = llvm.mul %from_stride, %width : i64
  %to_step = llvm.mul %to_stride, %width : i64
  %inner = llvm.sub %rank, %one : i64
  %a = llvm.getelementptr %sizes[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %b = llvm.getelementptr %from_strides[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %c = llvm.getelementptr %to_strides[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.br ^test(%zero, %from, %to : i64, !llvm.ptr, !llvm.ptr)
^test(%i: i64, %source: !llvm.ptr, %target: !llvm.ptr):
  %more = llvm.icmp "slt" %i, %size : i64
  llvm.cond_br %more, ^body, ^end
^body:
  llvm.call @self(%inner, %width, %a, %source, %b, %target, %c)
    : (i64, i64, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  %j = llvm.add %i, %one : i64
  %s = llvm.getelementptr %source[%from_step] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %t = llvm.getelementptr %target[%to_step] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.br ^test(%j, %s, %t : i64, !llvm.ptr, !llvm.ptr)
^end:
  llvm.return
}"""


def _place(op: Any, lowering: LLVMLowering) -> V:
    buffer = op.memref
    return address(lowering.memref(buffer), buffer.type, lowering.indices(op.indices))


@RULES.lower("memref.load")
def _load(op: memref.Load, lowering: LLVMLowering) -> Lowered:
    type = op.result.type
    loaded = make.load(_place(op, lowering), convert(type), op.alignment, op.nontemporal)
    return lowering.split(loaded, type)


@RULES.lower("memref.store")
def _store(op: memref.Store, lowering: LLVMLowering) -> None:
    make.store(lowering.lasting(op.value), _place(op, lowering), op.alignment, op.nontemporal)


@RULES.lower("memref.prefetch")
def _prefetch(op: memref.Prefetch, lowering: LLVMLowering) -> None:
    place = address(lowering.memref(op.memref), op.memref.type, lowering.indices(op.indices), inside=False)
    llvm.intrinsic("prefetch")(place, rw=int(op.is_write), hint=op.locality_hint, cache=int(op.is_data_cache))


@RULES.lower("memref.atomic_rmw", "memref.generic_atomic_rmw")
def _update(op: memref.AtomicRMW | memref.GenericAtomicRMW, lowering: LLVMLowering) -> V:
    """Gives the old value. What `atomicrmw` cannot do is tried until no other thread has come between."""
    place, type = _place(op, lowering), convert(op.result.type)
    if isinstance(op, memref.AtomicRMW):
        require_llvm_floats(op)
        if op.kind in _ATOMIC:
            return llvm.AtomicRMW(_ATOMIC[op.kind], place, lowering.get(op.value), "acq_rel").result
    bits = IntegerType(type.width) if isinstance(type, FloatType) else type
    loop, rest = Block([bits]), Block()
    llvm.Br(loop, [llvm.Load.build(place, bits)])
    lowering.rewriter.continue_in(loop)
    expected = loop.arguments[0]
    old = expected if bits is type else llvm.Bitcast.build(expected, type).result
    if isinstance(op, memref.AtomicRMW):
        new = old * lowering.get(op.value)
    else:
        new = lowering.get(lowering.inline(op.body.entry, [old])[0])
    stored = new if bits is type else llvm.Bitcast.build(new, bits)
    pair = llvm.CmpXchg(
        place, expected, stored, "acq_rel", "monotonic", result_types=[llvm.StructType([bits, I1])]
    ).result
    llvm.CondBr(make.member(pair, 1), rest, loop, [], [make.member(pair, 0)])
    lowering.rewriter.continue_in(rest)
    return old


def _gapless_dimensions(buffer: Descriptor, type: Any) -> int:
    """How many of the last dimensions are known to form one run of memory."""
    if type.layout is None:
        return len(buffer.sizes)
    count, expected = 0, 1
    for size, stride in zip(buffer.sizes[::-1], buffer.strides[::-1], strict=True):
        if size != 1 and stride != expected:
            break
        count += 1
        if not isinstance(size, int):
            break
        expected *= size
    return count


@RULES.lower("memref.copy")
def _copy(op: memref.Copy, lowering: LLVMLowering) -> None:
    element = convert(op.source.type.element_type)
    sides = [(lowering.get(value), value.type) for value in op.operands]
    starts = []
    for buffer, type in sides:
        head = header(buffer, type)
        starts.append(make.advance(head.aligned, element, head.offset))
    source, target = (buffer for buffer, _ in sides)
    if isinstance(source, Descriptor) and isinstance(target, Descriptor):
        outer = len(source.sizes) - min(_gapless_dimensions(*side) for side in sides)
        run = make.value(make.multiply(make.product(source.sizes[outer:]), size_of(element)))
        if outer == 0:
            make.copy_bytes(starts[1], starts[0], run)
            return
        numbers = [make.value(each) for part in (source.sizes, source.strides, target.strides) for each in part[:outer]]
        spaces = "_".join(str(start.type.address_space) for start in starts)
        text = _copy_loops(outer, str(starts[0].type), str(starts[1].type))
        width = make.value(size_of(element))
        lowering.library.call_helper(f"copy_{outer}d_{spaces}", text, [*starts, width, run, *numbers])
        return
    if any(start.type is not llvm.PTR for start in starts):
        raise op.error("cannot be lowered: an unranked memref must be in the default memory space")
    source, target = (unrank(*side) for side in sides)
    strides_at = source.rank + HEADER_WORDS
    arguments = [make.value(source.rank), make.value(size_of(element)), source.word(HEADER_WORDS)]
    arguments += [starts[0], source.word(strides_at), starts[1], target.word(strides_at)]
    lowering.library.call_helper("copy", _COPY_ANY_RANK, arguments)


def _copy_loops(depth: int, source: str, target: str) -> str:
    """A nest of loops that copies `run` bytes at each step. Inlined, it sees the caller's constants."""
    numbers = ", ".join(f"%{name}{at}: i64" for name in ("size", "from_stride", "to_stride") for at in range(depth))
    text = f"""(%from0: {source}, %to0: {target}, %width: i64, %run: i64, {numbers}) attributes {{always_inline}} {{
      %zero = llvm.mlir.constant(0 : i64) : i64
      %one = llvm.mlir.constant(1 : i64) : i64"""
    for at in range(depth):
        text += f"""
          llvm.br ^test{at}(%zero : i64)
        ^test{at}(%i{at}: i64):
          %more{at} = llvm.icmp "slt" %i{at}, %size{at} : i64
          llvm.cond_br %more{at}, ^body{at}, ^end{at}
        ^body{at}:
          %scaled{at} = llvm.mul %i{at}, %width : i64"""
        for side, type in (("from", source), ("to", target)):
            text += f"""
              %{side}_by{at} = llvm.mul %scaled{at}, %{side}_stride{at} : i64
              %{side}{at + 1} = llvm.getelementptr %{side}{at}[%{side}_by{at}] : ({type}, i64) -> {type}, i8"""
    text += f"""
      "llvm.intr.memcpy"(%to{depth}, %from{depth}, %run) <{{isVolatile = false}}> : ({target}, {source}, i64) -> ()"""
    for at in reversed(range(depth)):
        text += f"""
          %next{at} = llvm.add %i{at}, %one : i64
          llvm.br ^test{at}(%next{at} : i64)
        ^end{at}:"""
    return text + "\nllvm.return\n}"
