"""Loads, stores, atomic updates and copies."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.to_llvm.builder import V
from brogue.conversions.to_llvm.descriptors import HEADER_WORDS, Descriptor, Lowered, address, header, size_of, unrank
from brogue.conversions.to_llvm.elementwise import require_llvm_floats
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.conversions.to_llvm.types import convert
from brogue.dialects import llvm, memref
from brogue.ir.types import I1, FloatType, IntegerType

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


def _place(op: Any, b: Lowering) -> V:
    buffer = op.memref
    return address(b, b.memref(buffer), buffer.type, b.indices(op.indices))


@lowers("memref.load")
def _load(op: memref.Load, b: Lowering) -> Lowered:
    type = op.result.type
    loaded = b.emit("load", [_place(op, b)], convert(type), alignment=op.alignment, nontemporal=op.nontemporal)
    return b.unpack(loaded, type)


@lowers("memref.store")
def _store(op: memref.Store, b: Lowering) -> None:
    b.do("store", [b.lasting(op.value), _place(op, b)], alignment=op.alignment, nontemporal=op.nontemporal)


@lowers("memref.prefetch")
def _prefetch(op: memref.Prefetch, b: Lowering) -> None:
    place = address(b, b.memref(op.memref), op.memref.type, b.indices(op.indices), inside=False)
    b.do("intr.prefetch", [place], rw=int(op.is_write), hint=op.locality_hint, cache=int(op.is_data_cache))


@lowers("memref.atomic_rmw", "memref.generic_atomic_rmw")
def _update(op: memref.AtomicRMW | memref.GenericAtomicRMW, b: Lowering) -> V:
    """Gives the old value. What `atomicrmw` cannot do is tried until no other thread has come between."""
    place, type = _place(op, b), convert(op.result.type)
    if isinstance(op, memref.AtomicRMW):
        require_llvm_floats(op)
        if op.kind in _ATOMIC:
            return b.emit("atomicrmw", [place, b.get(op.value)], type, bin_op=_ATOMIC[op.kind], ordering="acq_rel")
    bits = IntegerType(type.width) if isinstance(type, FloatType) else type
    loop = b.new_block([bits])
    b.append(llvm.Br(loop, [b.emit("load", [place], bits)]))
    b.block = loop
    expected = loop.arguments[0]
    old = expected if bits is type else b.emit("bitcast", [expected], type)
    if isinstance(op, memref.AtomicRMW):
        new = b.emit("fmul" if op.kind == "mulf" else "mul", [old, b.get(op.value)])
    else:
        b.redirect(op.body.arguments[0].uses, op.result.type, old)
        new = b.get(b.inline(op.body.entry)[0])
    operands = [place, expected, new if bits is type else b.emit("bitcast", [new], bits)]
    pair = b.emit(
        "cmpxchg", operands, llvm.StructType([bits, I1]), success_ordering="acq_rel", failure_ordering="monotonic"
    )
    rest = b.new_block()
    b.append(llvm.CondBr(b.member(pair, 1), rest, loop, [], [b.member(pair, 0)]))
    b.block = rest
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


@lowers("memref.copy")
def _copy(op: memref.Copy, b: Lowering) -> None:
    element = convert(op.source.type.element_type)
    sides = [(b.get(value), value.type) for value in op.operands]
    starts = []
    for buffer, type in sides:
        head = header(b, buffer, type)
        starts.append(b.advance(head.aligned, element, head.offset))
    source, target = (buffer for buffer, _ in sides)
    if isinstance(source, Descriptor) and isinstance(target, Descriptor):
        outer = len(source.sizes) - min(_gapless_dimensions(*side) for side in sides)
        run = b.value(b.multiply(b.product(source.sizes[outer:]), size_of(b, element)))
        if outer == 0:
            b.copy_bytes(starts[1], starts[0], run)
            return
        numbers = [b.value(each) for part in (source.sizes, source.strides, target.strides) for each in part[:outer]]
        spaces = "_".join(str(start.type.address_space) for start in starts)
        text = _copy_loops(outer, str(starts[0].type), str(starts[1].type))
        width = b.value(size_of(b, element))
        b.library.call_helper(b, f"copy_{outer}d_{spaces}", text, [*starts, width, run, *numbers])
        return
    if any(start.type is not llvm.PTR for start in starts):
        raise op.error("cannot be lowered: an unranked memref must be in the default memory space")
    source, target = (unrank(b, *side) for side in sides)
    strides_at = b.add(source.rank, HEADER_WORDS)
    arguments = [b.value(source.rank), b.value(size_of(b, element)), source.word(b, HEADER_WORDS)]
    arguments += [starts[0], source.word(b, strides_at), starts[1], target.word(b, strides_at)]
    b.library.call_helper(b, "copy", _COPY_ANY_RANK, arguments)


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
