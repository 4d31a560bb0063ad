"""Loads and stores of numbers and vectors. An `i1` takes a byte."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.codegen.nodes import bytes_of
from brogue.dialects import arith, llvm, vector
from brogue.dialects.llvm.types import PTR
from brogue.ir.attributes import IntegerAttr
from brogue.ir.construction import create
from brogue.ir.core import Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import I1, I8, I32, I64, VectorType, element_type_or_self


def in_memory(type: Type) -> Type:
    return I8 if type is I1 else type


def shaped(type: Type, width: int | None) -> Type:
    return type if width is None else VectorType([width], type)


def width_of(value: Value) -> int | None:
    return value.type.shape[0] if isinstance(value.type, VectorType) else None


def spread(value: Value, width: int | None) -> Value:
    return value if width is None or width_of(value) else vector.Broadcast.build(value, [width]).result


def advance(pointer: Value, type: Type, by: Value | int) -> Value:
    if isinstance(by, int) and abs(by) >> 28:  # too large for a constant index
        by = as_value(by, I64)
    if isinstance(by, int):
        return llvm.GEP.build(pointer, in_memory(type), [by]).result if by else pointer
    return llvm.GEP.build(pointer, in_memory(type), [by], shaped(PTR, width_of(by))).result


def shuffle(first: Value, second: Value, lanes: Sequence[int]) -> Value:
    return vector.Shuffle(first, second, list(lanes)).result


def _loaded(value: Value, type: Type) -> Value:
    return arith.TruncI.build(value, I1).result if type is I1 else value


def load(pointer: Value, type: Type, width: int | None) -> Value:
    return _loaded(llvm.Load.build(pointer, shaped(in_memory(type), width), alignment=bytes_of(type)).result, type)


def load_strided(pointer: Value, type: Type, width: int, step: int) -> Value:
    """Loads all that lies between the first and the last lane, and picks from that."""
    span = (width - 1) * abs(step) + 1
    start = 0 if step > 0 else 1 - span
    starts = [min(at, span - width) for at in range(0, span, width)]
    pieces = [load(advance(pointer, type, start + at), type, width) for at in starts]
    wanted = [lane * step - start for lane in range(width)]
    picked, places = pieces[0], [min(each, width - 1) for each in wanted]
    for first, piece in zip(starts[1:], pieces[1:], strict=True):
        lanes = [
            width + each - first if first <= each < first + width else at
            for each, at in zip(wanted, places, strict=True)
        ]
        picked, places = shuffle(picked, piece, lanes), list(range(width))
    return picked if len(pieces) > 1 else shuffle(picked, picked, places)


def load_transposed(pointer: Value, type: Type, width: int, step: int, rows: int) -> list[Value]:
    """A vector for each of `rows` neighbouring elements, whose lanes lie `step` apart. The counts are powers of 2."""
    pieces = [load(advance(pointer, type, lane * step), type, rows) for lane in range(width)]
    size = rows
    while size < width:
        size *= 2
        pieces = [shuffle(pieces[at], pieces[at + 1], range(size)) for at in range(0, len(pieces), 2)]
    for _ in range(rows.bit_length() - 1):
        pairs = [(pieces[at], pieces[at + 1]) for at in range(0, rows, 2)]
        pieces = [shuffle(*pair, range(odd, 2 * width, 2)) for odd in (0, 1) for pair in pairs]
    return pieces


def _all_lanes(pointers: Value, type: Type) -> tuple[Value, dict[str, IntegerAttr]]:
    return as_value(1, shaped(I1, width_of(pointers))), {"alignment": IntegerAttr(bytes_of(type), I32)}


def gather(pointers: Value, type: Type) -> Value:
    mask, attributes = _all_lanes(pointers, type)
    types = [shaped(in_memory(type), width_of(pointers))]
    return _loaded(
        create("llvm.intr.masked.gather", [pointers, mask], result_types=types, attributes=attributes).result, type
    )


def store(value: Value, pointer: Value) -> None:
    """`pointer` may be a vector of them."""
    type = element_type_or_self(value.type)
    if type is I1:
        value = arith.ExtUI.build(value, I8).result
    if width_of(pointer):
        mask, attributes = _all_lanes(pointer, type)
        create("llvm.intr.masked.scatter", [value, pointer, mask], result_types=[], attributes=attributes)
    else:
        llvm.Store(value, pointer, alignment=bytes_of(type))


def store_strided(value: Value, pointer: Value, step: int) -> None:
    """Under masks, so that what lies between the lanes is not touched."""
    type, width = element_type_or_self(value.type), width_of(value) or 1
    if type is I1:
        value = arith.ExtUI.build(value, I8).result
    for start in range(0, (width - 1) * step + 1, width):
        places = range(start, start + width)
        mask = arith.Constant(DenseElementsAttr(VectorType([width], I1), [at % step == 0 for at in places]))
        operands = [shuffle(value, value, [at // step for at in places]), advance(pointer, type, start), mask.result]
        create("llvm.intr.masked.store", operands, result_types=[], attributes=_all_lanes(value, type)[1])


def prefetch(pointer: Value) -> None:
    """Into the second cache. Any address will do, since none faults."""
    attributes = {name: IntegerAttr(value, I32) for name, value in {"rw": 0, "hint": 2, "cache": 1}.items()}
    create("llvm.intr.prefetch", [pointer], result_types=[], attributes=attributes)
