"""Ops on constants, as constants: the only way to write an initializer, and what LLVM's own builder does in functions.

Each fold gives None where LLVM IR has no constant for the result; the op is then written as an instruction.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm.arithmetic import Comparison, FloatBinary, IntegerBinary
from brogue.dialects.llvm.casts import Cast
from brogue.dialects.llvm.constants import constant_attr
from brogue.dialects.llvm.types import scalar_of
from brogue.ir import float_math
from brogue.ir.core import Operation
from brogue.ir.floats import INVALID
from brogue.ir.term import Type
from brogue.ir.types import I1, I32, FloatType, IntegerType, VectorType
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed
from brogue.targets.llvm_ir.constants import (
    ADDRESS,
    EXPRESSION,
    MEMBERS,
    NUMBER,
    POISON,
    SPLAT,
    UNDEF,
    ZERO,
    Address,
    Constant,
    ConstantWriter,
    filler,
    from_attribute,
    gep_flags,
    length_of,
    number,
    splat,
)
from brogue.targets.llvm_ir.validity import check_cast, check_select

Folded = Constant | None


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_INTEGER_OPS: Final[dict[str, Callable[[int, int], int]]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "ashr": operator.rshift,
    "udiv": operator.floordiv,
    "urem": operator.mod,
    "sdiv": _quotient,
    "srem": lambda a, b: a - b * _quotient(a, b),
}
_FLOAT_OPS: Final[dict[str, Callable[..., int]]] = {
    "fadd": float_math.add,
    "fsub": float_math.subtract,
    "fmul": float_math.multiply,
    "fdiv": float_math.divide,
    "frem": float_math.remainder,
}
_IDENTITIES: Final[dict[str, float]] = {
    **dict.fromkeys(("add", "sub", "or", "xor", "shl", "lshr", "ashr", "fsub"), 0),
    **dict.fromkeys(("mul", "udiv", "sdiv", "fmul", "fdiv"), 1),
    "and": -1,
    "fadd": -0.0,
}
_COMMUTATIVE: Final = ("add", "mul", "and", "or", "xor", "fadd", "fmul")
_SHIFTS: Final = ("shl", "lshr", "ashr")
_DIVISIONS: Final = ("udiv", "sdiv", "urem", "srem")
_ORDERS: Final = {
    float_math.LESS: ("lt", "le", "ne"),
    float_math.EQUAL: ("eq", "le", "ge"),
    float_math.GREATER: ("gt", "ge", "ne"),
}
_EXPRESSION_CASTS: Final = ("trunc", "ptrtoint", "inttoptr", "bitcast", "addrspacecast")
_NO_WRAP: Final = frozenset(["inbounds_flag", "nusw", "nuw"])


def _lanewise(type: Type, operands: Sequence[Constant], fold: Callable[..., Folded]) -> Folded:
    """`fold` takes scalars."""
    if not isinstance(type, VectorType):
        return fold(*operands)
    if any(each.kind is EXPRESSION for each in operands):
        return None
    if all(each.kind is not MEMBERS for each in operands):
        lane = fold(*[each.member(0) for each in operands])
        return None if lane is None else splat(type, lane)
    lanes = [fold(*[each.member(index) for each in operands]) for index in range(length_of(type))]
    return None if None in lanes else Constant(type, MEMBERS, lanes)


def _beside_identity(name: str, a: Constant, b: Constant) -> Folded:
    """The operand that the other leaves unchanged, whatever it is."""
    if name not in _IDENTITIES:
        return None
    bits = from_attribute(constant_attr(_IDENTITIES[name], a.type), a.type).data
    if b.kind is NUMBER and b.data == bits:
        return a
    return b if a.kind is NUMBER and a.data == bits and name in _COMMUTATIVE else None


def _with_undef(name: str, a: Constant, b: Constant) -> Constant:
    """Picks a value for the undefined operand, as LLVM does."""
    both = a.kind is b.kind
    other = b if a.kind is UNDEF else a
    if name in _SHIFTS or name in _DIVISIONS:
        return Constant(a.type, POISON) if b.kind is UNDEF or b.is_zero else number(a.type, 0)
    if name in ("add", "sub") or both != (name == "xor") or (name == "mul" and other.kind is NUMBER and other.data & 1):
        return Constant(a.type, UNDEF)
    return number(a.type, -(name == "or"))


class Folder:
    """`guessed` is a second layout to check offsets against, where the module has none of its own."""

    def __init__(self, writer: ConstantWriter, guessed: llvm.DataLayout | None) -> None:
        self.writer = writer
        self.layout = writer.layout
        self.guessed = guessed
        self._by_class: dict[type, Callable[..., Folded] | None] = {}
        self._folds: dict[type, Callable[..., Folded]] = {
            IntegerBinary: self._integer_op,
            FloatBinary: self._float_op,
            Comparison: self._comparison,
            Cast: self._cast_op,
            llvm.FNeg: self._negation,
            llvm.Select: self._select,
            llvm.GEP: self._gep,
            llvm.ExtractValue: self._extract_value,
            llvm.InsertValue: self._insert_value,
            llvm.ExtractElement: self._extract_element,
            llvm.InsertElement: self._insert_element,
            llvm.ShuffleVector: self._shuffle,
        }

    def fold_for(self, cls: type[Operation]) -> Callable[..., Folded] | None:
        """What takes an op of this class and the constant of each operand."""
        if cls not in self._by_class:
            self._by_class[cls] = next((self._folds[base] for base in cls.__mro__ if base in self._folds), None)
        return self._by_class[cls]

    def _expression(self, type: Type, head: str, *parts: Constant | str) -> Constant:
        inside = ", ".join([part if isinstance(part, str) else self.writer.typed(part) for part in parts])
        return Constant(type, EXPRESSION, text=f"{head} ({inside})")

    def _integer_op(self, op: Operation, a: Constant, b: Constant) -> Folded:
        return _lanewise(a.type, (a, b), lambda x, y: self._integer(op.name[5:], x, y))

    def _integer(self, name: str, a: Constant, b: Constant) -> Folded:
        type, poison = a.type, Constant(a.type, POISON)
        if POISON in (a.kind, b.kind):
            return poison
        if (unchanged := _beside_identity(name, a, b)) is not None:
            return unchanged
        if UNDEF in (a.kind, b.kind):
            return _with_undef(name, a, b)
        if a.kind is not NUMBER or b.kind is not NUMBER:
            return self._expression(type, name, a, b) if name in ("add", "sub", "xor") else None
        x, y = (a.signed, b.signed) if name in ("sdiv", "srem") else (a.signed if name == "ashr" else a.data, b.data)
        if name in _SHIFTS and y >= type.width:
            return poison
        if name in _DIVISIONS and (y == 0 or (y == -1 and x == -(1 << type.width - 1))):
            return poison
        return number(type, _INTEGER_OPS[name](x, y))

    def _float_op(self, op: Operation, a: Constant, b: Constant) -> Folded:
        def fold(x: Constant, y: Constant) -> Folded:
            if POISON in (x.kind, y.kind) or x.kind is y.kind is UNDEF:
                return Constant(x.type, POISON if POISON in (x.kind, y.kind) else UNDEF)
            if not isinstance(x.type, FloatType) or EXPRESSION in (x.kind, y.kind):
                return None
            if (unchanged := _beside_identity(op.name[5:], x, y)) is not None:
                return unchanged
            format = x.type.format
            bits = format.nan() if UNDEF in (x.kind, y.kind) else _FLOAT_OPS[op.name[5:]](format, x.data, y.data)
            return Constant(x.type, NUMBER, bits)

        return _lanewise(a.type, (a, b), fold)

    def _negation(self, op: Operation, a: Constant) -> Folded:
        def fold(x: Constant) -> Folded:
            if x.kind is NUMBER and isinstance(x.type, FloatType):
                return Constant(x.type, NUMBER, float_math.negate(x.type.format, x.data))
            return x if x.kind in (UNDEF, POISON) else None

        return _lanewise(a.type, (a,), fold)

    def _comparison(self, op: llvm.ICmp | llvm.FCmp, a: Constant, b: Constant) -> Folded:
        predicate, is_float = op.predicate, isinstance(op, llvm.FCmp)

        def fold(x: Constant, y: Constant) -> Folded:
            if predicate in ("_true", "_false"):
                return number(I1, predicate == "_true")
            if POISON in (x.kind, y.kind):
                return Constant(I1, POISON)
            if UNDEF in (x.kind, y.kind) and not is_float and (predicate in ("eq", "ne") or x.kind is y.kind):
                return Constant(I1, UNDEF)
            order = _order(x, y, predicate)
            if order == float_math.UNORDERED:
                return number(I1, predicate[0] == "u")
            return None if order is None else number(I1, predicate == "ord" or predicate[-2:] in _ORDERS[order])

        return _lanewise(op.result.type, (a, b), fold)

    def _select(self, op: Operation, condition: Constant, a: Constant, b: Constant) -> Folded:
        check_select(op)

        def fold(bit: Constant, x: Constant, y: Constant) -> Folded:
            if bit.kind is NUMBER:
                return x if bit.data else y
            if bit.kind is UNDEF:
                return x if x.kind in (UNDEF, POISON) else y
            return Constant(x.type, POISON) if bit.kind is POISON else None

        return _lanewise(a.type, (condition, a, b), fold) if condition.type is not I1 else fold(condition, a, b)

    def _cast_op(self, op: Operation, value: Constant) -> Folded:
        check_cast(op)
        name, type = op.name[5:], op.result.type
        if value.type is type:
            return value
        if value.kind is POISON or (value.kind is UNDEF and name not in ("zext", "sext", "uitofp", "sitofp")):
            return Constant(type, value.kind)
        if (value.is_zero or value.kind is UNDEF) and name != "addrspacecast" and not isinstance(type, llvm.X86AMXType):
            return filler(type, ZERO)
        if name == "bitcast":
            return self._bitcast(value, type)
        return _lanewise(type, (value,), lambda lane: self._cast(name, lane, scalar_of(type)))

    def _cast(self, name: str, value: Constant, type: Any) -> Folded:
        source = value.type
        if value.kind in (UNDEF, POISON):
            return filler(type, ZERO if value.kind is UNDEF and name[1:] in ("ext", "itofp") else value.kind)
        if value.is_zero and name != "addrspacecast":
            return filler(type, ZERO)
        if name == "ptrtoint" and value.kind is EXPRESSION and value.data is not None and value.data.kind is NUMBER:
            return number(type, value.data.data % (1 << self.layout.bit_width(source)))
        if name == "inttoptr" and value.kind is EXPRESSION and value.data is not None and value.data.type is type:
            if source.width >= self.layout.bit_width(type):
                return value.data  # type: ignore[no-any-return]
        if value.kind is not NUMBER or name == "inttoptr":
            return self._cast_expression(name, value, type)
        if isinstance(source, llvm.PPCFP128Type) or isinstance(type, llvm.PPCFP128Type):
            return None
        if isinstance(source, IntegerType):
            whole = value.signed if name[0] == "s" else value.data
            return number(
                type, whole if isinstance(type, IntegerType) else float_math.from_integer(type.format, whole)[0]
            )
        if isinstance(type, FloatType):
            return number(type, type.format.convert(value.data, source.format)[0])
        whole, status = float_math.to_integer(source.format, value.data, type.width, name == "fptosi")
        return Constant(type, POISON) if status & INVALID else number(type, whole)

    def _cast_expression(self, name: str, value: Constant, type: Type) -> Folded:
        if name not in _EXPRESSION_CASTS:
            return None
        cast = self._expression(type, name, f"{self.writer.typed(value)} to {self.writer.types[type]}")
        cast.data = value if name in ("ptrtoint", "inttoptr") else None
        return cast

    def _bitcast(self, value: Constant, type: Type) -> Folded:
        lanes = value.members() if isinstance(value.type, VectorType) else [value]
        element: Any = scalar_of(type)
        if not lanes or any(lane.kind is not NUMBER for lane in lanes) or not hasattr(element, "width"):
            return self._cast_expression("bitcast", value, type)
        order = -1 if self.layout.is_big_endian else 1
        bits = sum(lane.data << index * lane.type.width for index, lane in enumerate(lanes[::order]))
        if element is type:
            return number(type, bits)
        return Constant(
            type, MEMBERS, [number(element, bits >> i * element.width) for i in range(length_of(type))][::order]
        )

    def _gep(self, op: llvm.GEP, base: Constant, *dynamic: Constant) -> Folded:
        type, remaining = op.result.type, iter(dynamic)
        indices = [number(I32, index) if isinstance(index, int) else next(remaining) for index in op.indices]
        if base.kind in (UNDEF, POISON):
            return Constant(type, base.kind)
        if type is base.type and all(index.is_zero or index.kind in (UNDEF, POISON) for index in indices):
            return base
        if isinstance(type, llvm.PointerType) and all(index.kind is NUMBER for index in indices):
            offset = self._known_offset(op.elem_type, [index.signed for index in indices])
            moved = None if offset is None else self._moved(base, offset, op.no_wrap)
            if moved is not None:
                return moved
        return self._expression(
            type, f"getelementptr{gep_flags(op.no_wrap)}", self.writer.types[op.elem_type], base, *indices
        )

    def _known_offset(self, type: Type, indices: Sequence[int]) -> int | None:
        try:
            offset = _offset(self.layout, type, indices)
            return offset if self.guessed is None or offset == _offset(self.guessed, type, indices) else None
        except Error:  # a type without a fixed size
            return None

    def _moved(self, base: Constant, offset: int, flags: frozenset[str]) -> Folded:
        width = self.layout.index_width(base.type)
        if base.kind is ZERO or (base.kind is EXPRESSION and base.data is not None and base.data.kind is NUMBER):
            start = 0 if base.kind is ZERO else base.data.data
            return self._cast("inttoptr", number(IntegerType(width), start + offset), base.type)
        if base.kind is not ADDRESS:
            return None
        old: Address = base.data
        flags = flags & old.flags if old.offset else flags
        if old.offset and "inbounds_flag" not in flags:
            flags -= {"nusw"}  # two steps that each do not wrap may do so together
        offset = to_signed(old.offset + offset, width)
        if offset >= 0 and (offset <= (old.extent or 0) or "inbounds_flag" in flags):
            flags = _NO_WRAP
        elif offset >= 0 and "nusw" in flags:
            flags |= {"nuw"}
        return Constant(base.type, ADDRESS, Address(old.symbol, old.extent, offset, flags))

    def _extract_value(self, op: llvm.ExtractValue, container: Constant) -> Folded:
        found: Folded = container
        for index in op.position:
            found = None if found is None else found.member(index)
        return found

    def _insert_value(self, op: llvm.InsertValue, container: Constant, value: Constant) -> Folded:
        # An initializer is a long chain of these, and copying at each link would be quadratic.
        is_private = (
            op.container.has_one_use
            and isinstance(op.container.op, llvm.InsertValue)
            and bool(op.container.op.position)
        )
        return _inserted(container, op.position, value, is_private)

    def _extract_element(self, op: Operation, vector: Constant, index: Constant) -> Folded:
        if index.kind in (UNDEF, POISON) or (index.kind is NUMBER and _is_past_end(vector.type, index.data)):
            return Constant(op.result.type, POISON)
        return vector.member(index.data) if index.kind is NUMBER else None

    def _insert_element(self, op: Operation, vector: Constant, value: Constant, index: Constant) -> Folded:
        if index.kind in (UNDEF, POISON) or (index.kind is NUMBER and _is_past_end(vector.type, index.data)):
            return Constant(vector.type, POISON)
        if vector.kind is ZERO and value.is_zero:
            return vector
        inserted = _inserted(vector, [index.data], value, False) if index.kind is NUMBER else None
        if inserted is None:
            inserted = self._expression(vector.type, "insertelement", vector, value, index)
            inserted.data = splat(vector.type, value) if index.is_zero else None  # what a shuffle makes of it
        return inserted

    def _shuffle(self, op: llvm.ShuffleVector, a: Constant, b: Constant) -> Folded:
        type, length = op.result.type, length_of(a.type)
        if all(index < 0 for index in op.mask):
            return Constant(type, POISON)
        if not any(op.mask):
            is_seeded = a.kind is EXPRESSION and a.data is not None and a.data.kind in (SPLAT, ZERO)
            first = (a.data if is_seeded else a).member(0)
            return None if first is None else splat(type, first)
        lanes = [
            (a if index < length else b).member(index % length)
            if 0 <= index < 2 * length
            else Constant(type.element_type, UNDEF)
            for index in op.mask
        ]
        return None if None in lanes else Constant(type, MEMBERS, lanes)


def _is_past_end(type: VectorType, index: int) -> bool:
    return not type.is_scalable and index >= type.num_elements


def _order(a: Constant, b: Constant, predicate: str) -> int | None:
    """As `float_math.compare`; None if it is not known."""
    is_float = isinstance(a.type, FloatType)
    if UNDEF in (a.kind, b.kind):
        return float_math.UNORDERED if is_float else float_math.EQUAL
    if a.kind is b.kind is NUMBER and is_float:
        return float_math.compare(a.type.format, a.data, b.data)
    if a.kind is b.kind is NUMBER and isinstance(a.type, IntegerType):
        x, y = (a.signed, b.signed) if predicate[0] == "s" else (a.data, b.data)
    elif a.kind is b.kind is ZERO:
        x = y = 0
    elif predicate[0] == "s":
        return None
    elif a.kind is b.kind is ADDRESS and a.data.symbol == b.data.symbol and predicate in ("eq", "ne"):
        x, y = a.data.offset, b.data.offset
    elif {a.kind, b.kind} == {ADDRESS, ZERO} and a.type is llvm.PTR and _is_not_null(a.data or b.data):
        x, y = a.kind is ADDRESS, b.kind is ADDRESS
    else:
        return None
    if x == y:
        return float_math.EQUAL
    return float_math.LESS if x < y else float_math.GREATER


def _is_not_null(address: Address) -> bool:
    return address.extent is not None and 0 <= address.offset <= address.extent


def _offset(layout: llvm.DataLayout, type: Any, indices: Sequence[int]) -> int:
    offset = indices[0] * layout.size(type)
    for index in indices[1:]:
        if isinstance(type, llvm.StructType):
            offset, type = offset + layout.offsets(type)[index], type.body[index]
        else:
            type = type.element_type
            offset += index * layout.size(type)
    return offset


def _inserted(container: Constant, position: Sequence[int], value: Constant, in_place: bool) -> Folded:
    if not position:
        return value
    members = container.data if in_place and container.kind is MEMBERS else container.members()
    inner = None if members is None else _inserted(members[position[0]], position[1:], value, False)
    if members is None or inner is None:
        return None
    members[position[0]] = inner
    return Constant(container.type, MEMBERS, members)
