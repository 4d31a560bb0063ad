"""Integer ops of arith, index and math, on scalars."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Final

from brogue.conversions.to_spirv.builder import V
from brogue.conversions.to_spirv.lowering import Lanes, Lowering, by_lanes, lowers
from brogue.dialects import spirv
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation
from brogue.ir.elements import ElementsAttr
from brogue.ir.types import I1, I32, I64, INDEX

_Rule = Callable[..., Any]
_ORDERS: Final = {"lt": "LessThan", "le": "LessThanEqual", "gt": "GreaterThan", "ge": "GreaterThanEqual"}
_PREDICATES: Final = {"eq": "IEqual", "ne": "INotEqual"} | {
    sign + short: sign.upper() + name for sign in "su" for short, name in _ORDERS.items()
}


def scalar_constant(b: Lowering, attribute: Any) -> V:
    if attribute.type is not INDEX:
        b.scalar_type(attribute.type)
        return b.constant_of(attribute)
    return b.index_value(attribute.signed)


@lowers("arith.constant", "index.constant", "index.bool.constant")
def _constant(op: Operation, b: Lowering) -> list[Lanes]:
    value, count = op.get_attribute("value"), b.lane_count(op.result.type)
    return [
        [scalar_constant(b, value.element(at) if isinstance(value, ElementsAttr) else value) for at in range(count)]
    ]


by_lanes("index.sizeof")(lambda b: b.constant_of(IntegerAttr(b.index_type.width, b.index_type)))
by_lanes("ub.poison")(lambda b: b.constant(0, b.result_type))
by_lanes("arith.select")(lambda b, condition, x, y: b.select(condition, x, y))
by_lanes("arith.extsi", "arith.index_cast", "index.casts")(lambda b, x: b.resize(x, b.result_type, is_signed=True))
by_lanes("arith.extui", "arith.trunci", "arith.index_castui", "index.castu")(lambda b, x: b.resize(x, b.result_type))


def _arithmetic(*names: str, is_signed: bool = False) -> Callable[[_Rule], _Rule]:
    """As `by_lanes`. SPIR-V's booleans are not numbers, so the rule gets an `i1` as an `i32`."""

    def register(rule: _Rule) -> _Rule:
        @by_lanes(*names)
        def widened(b: Lowering, *values: V) -> Any:
            if values[0].type is not I1:
                return rule(b, *values)
            return b.resize(rule(b, *[b.resize(value, I32, is_signed) for value in values]), I1)

        return rule

    return register


def _one_op(name: str, b: Lowering, *values: V) -> V:
    return b.emit(name, *values)


def _bitwise(name: str, logical: str, b: Lowering, x: V, y: V) -> V:
    return b.emit(logical if x.type is I1 else name, x, y)


for _name, _op, _logical in (("and", "And", "And"), ("or", "Or", "Or"), ("xor", "Xor", "NotEqual")):
    by_lanes(f"arith.{_name}i", f"index.{_name}")(partial(_bitwise, f"Bitwise{_op}", f"Logical{_logical}"))
for _name, _op in {
    "add": "IAdd",
    "sub": "ISub",
    "mul": "IMul",
    "divu": "UDiv",
    "divs": "SDiv",
    "remu": "UMod",
    "shl": "ShiftLeftLogical",
    "shru": "ShiftRightLogical",
    "shrs": "ShiftRightArithmetic",
    "minu": "GL.UMin",
    "maxu": "GL.UMax",
    "mins": "GL.SMin",
    "maxs": "GL.SMax",
}.items():
    _arithmetic(f"arith.{_name}i", f"index.{_name}", is_signed=_name.endswith("s"))(partial(_one_op, _op))
_arithmetic("math.absi")(partial(_one_op, "GL.SAbs"))


@_arithmetic("arith.remsi", "index.rems", is_signed=True)
def _remainder(b: Lowering, x: V, y: V) -> V:
    # Vulkan leaves `SRem` of negative numbers undefined.
    return b.emit("ISub", x, b.emit("IMul", b.emit("SDiv", x, y), y))


@_arithmetic("arith.ceildivui", "index.ceildivu")
def _ceiling_unsigned(b: Lowering, x: V, y: V) -> V:
    return b.emit("IAdd", b.emit("UDiv", x, y), b.resize(b.test("INotEqual", b.emit("UMod", x, y), 0), x.type))


def _rounded_quotient(step: str, sign: str, b: Lowering, x: V, y: V) -> V:
    quotient = b.emit("SDiv", x, y)
    is_inexact = b.test("INotEqual", b.emit("IMul", quotient, y), x)
    moves = b.emit("LogicalAnd", is_inexact, b.test(sign, b.emit("BitwiseXor", x, y), 0))
    return b.emit(step, quotient, b.resize(moves, x.type))


_arithmetic("arith.ceildivsi", "index.ceildivs", is_signed=True)(
    partial(_rounded_quotient, "IAdd", "SGreaterThanEqual")
)
_arithmetic("arith.floordivsi", "index.floordivs", is_signed=True)(partial(_rounded_quotient, "ISub", "SLessThan"))


@by_lanes("arith.cmpi", "index.cmp")
def _compare(b: Lowering, x: V, y: V) -> V:
    predicate = b.op.predicate if b.op.name == "arith.cmpi" else b.op.pred
    if x.type is I1:
        x, y = (b.resize(value, I32, is_signed=True) for value in (x, y))
    return b.test(_PREDICATES[predicate], x, y)


@by_lanes("arith.addui_extended")
def _add_with_carry(b: Lowering, x: V, y: V) -> tuple[V, V]:
    if x.type is I1:
        return b.emit("LogicalNotEqual", x, y), b.emit("LogicalAnd", x, y)
    total = b.emit("IAdd", x, y)
    return total, b.test("ULessThan", total, x)


@by_lanes("arith.mulsi_extended", "arith.mului_extended")
def _wide_product(b: Lowering, x: V, y: V) -> tuple[V, V]:
    is_signed, type = b.op.name == "arith.mulsi_extended", x.type
    if type.width < 32:
        product = b.emit("IMul", b.resize(x, I32, is_signed), b.resize(y, I32, is_signed))
        return b.resize(product, type), b.resize(b.emit("ShiftRightLogical", product, type.width), type)
    pair = b.emit("SMulExtended" if is_signed else "UMulExtended", x, y, type=spirv.StructType([type, type]))
    return b.member(pair, 0, type), b.member(pair, 1, type)


# Vulkan counts bits in 32-bit integers only.
def _words(b: Lowering, x: V) -> list[V]:
    return [b.resize(x, I32), *([b.resize(b.emit("ShiftRightLogical", x, 32), I32)] if x.type is I64 else [])]


@by_lanes("math.ctpop")
def _count_ones(b: Lowering, x: V) -> V:
    first, *others = (b.emit("BitCount", word) for word in _words(b, x))
    return b.resize(b.emit("IAdd", first, *others) if others else first, x.type)


@by_lanes("math.ctlz")
def _leading_zeros(b: Lowering, x: V) -> V:
    low, *high = _words(b, x)
    top = b.emit("GL.FindUMsb", low)  # -1 for 0
    for word in high:
        top = b.select(b.test("IEqual", word, 0), top, b.emit("IAdd", b.emit("GL.FindUMsb", word), 32))
    return b.resize(b.emit("ISub", x.type.width - 1, top), x.type)


@by_lanes("math.cttz")
def _trailing_zeros(b: Lowering, x: V) -> V:
    if x.type is I1:
        return b.emit("LogicalNot", x)
    return _count_ones(b, b.emit("BitwiseAnd", b.emit("Not", x), b.emit("ISub", x, 1)))


def repeated_product(b: Lowering, multiply: str, base: V, times: V) -> V:
    """`base` to the power of an unsigned integer, by squaring."""

    def step(total: V, factor: V, left: V) -> list[V]:
        total = b.select(b.resize(left, I1), b.emit(multiply, total, factor), total)
        return [total, b.emit(multiply, factor, factor), b.emit("ShiftRightLogical", left, 1)]

    return b.iterate([b.constant(1, base.type), base, times], lambda *now: b.test("INotEqual", now[2], 0), step)[0]


@_arithmetic("math.ipowi", is_signed=True)
def _power(b: Lowering, base: V, times: V) -> V:
    vanishes = b.emit("LogicalAnd", b.test("SLessThan", times, 0), b.test("INotEqual", b.emit("GL.SAbs", base), 1))
    return b.select(vanishes, 0, repeated_product(b, "IMul", base, times))
