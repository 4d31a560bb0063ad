"""Integer ops of arith, index and math, on scalars."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Final, cast

from brogue.conversions.to_spirv.lowering import Lanes, VulkanLowering
from brogue.conversions.to_spirv.rules import RULES, by_lanes
from brogue.dialects import arith, index, spirv
from brogue.dialects.spirv import make, structured
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.elements import ElementsAttr
from brogue.ir.term import Attribute, TypedAttr
from brogue.ir.types import I1, I32, I64, INDEX

_Rule = Callable[..., Value]
_ORDERS: Final = {"lt": "LessThan", "le": "LessThanEqual", "gt": "GreaterThan", "ge": "GreaterThanEqual"}
_PREDICATES: Final = {"eq": "IEqual", "ne": "INotEqual"} | {
    sign + short: sign.upper() + name for sign in "su" for short, name in _ORDERS.items()
}


def _scalar_constant(lowering: VulkanLowering, attribute: Attribute | None) -> Value:
    assert isinstance(attribute, TypedAttr)
    if isinstance(attribute, IntegerAttr) and attribute.type is INDEX:
        return lowering.index_value(attribute.signed)
    return make.attribute(attribute, lowering.scalar_type(attribute.type))


@RULES.lower("arith.constant", "index.constant", "index.bool.constant")
def _constant(op: Operation, lowering: VulkanLowering) -> Lanes:
    value, count = op.get_attribute("value"), lowering.lane_count(op.result.type)
    return [
        _scalar_constant(lowering, value.element(at) if isinstance(value, ElementsAttr) else value)
        for at in range(count)
    ]


by_lanes("index.sizeof")(lambda lowering: lowering.index_value(lowering.index_type.width))
by_lanes("ub.poison")(lambda lowering: make.constant(0, lowering.result_type))
by_lanes("arith.select")(lambda lowering, condition, x, y: spirv.Select(condition, x, y).result)
by_lanes("arith.extsi", "arith.index_cast", "index.casts")(
    lambda lowering, x: make.resize(x, lowering.result_type, is_signed=True)
)
by_lanes("arith.extui", "arith.trunci", "arith.index_castui", "index.castu")(
    lambda lowering, x: make.resize(x, lowering.result_type)
)


def _arithmetic(*names: str, is_signed: bool = False) -> Callable[[_Rule], _Rule]:
    """As `by_lanes`. SPIR-V's booleans are not numbers, so the rule gets an `i1` as an `i32`."""

    def register(rule: _Rule) -> _Rule:
        @by_lanes(*names)
        def widened(lowering: VulkanLowering, *values: Value) -> Value:
            if values[0].type is not I1:
                return rule(lowering, *values)
            return make.resize(rule(lowering, *[make.resize(value, I32, is_signed) for value in values]), I1)

        return rule

    return register


def _one_op(name: str, lowering: VulkanLowering, *values: Value) -> Value:
    return make.same(name, *values)


by_lanes("arith.andi", "index.and")(lambda lowering, x, y: x & y)
by_lanes("arith.ori", "index.or")(lambda lowering, x, y: x | y)
by_lanes("arith.xori", "index.xor")(lambda lowering, x, y: x ^ y)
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
def _remainder(lowering: VulkanLowering, x: Value, y: Value) -> Value:
    # Vulkan leaves `SRem` of negative numbers undefined.
    return x - spirv.SDiv(x, y) * y


@_arithmetic("arith.ceildivui", "index.ceildivu")
def _ceiling_unsigned(lowering: VulkanLowering, x: Value, y: Value) -> Value:
    return spirv.UDiv(x, y) + make.resize(spirv.INotEqual(spirv.UMod(x, y), 0).result, x.type)


def _rounded_quotient(step: str, sign: str, lowering: VulkanLowering, x: Value, y: Value) -> Value:
    quotient = spirv.SDiv(x, y).result
    is_inexact = spirv.INotEqual(quotient * y, x).result
    moves = is_inexact & make.test(sign, x ^ y, 0)
    return make.same(step, quotient, make.resize(moves, x.type))


_arithmetic("arith.ceildivsi", "index.ceildivs", is_signed=True)(
    partial(_rounded_quotient, "IAdd", "SGreaterThanEqual")
)
_arithmetic("arith.floordivsi", "index.floordivs", is_signed=True)(partial(_rounded_quotient, "ISub", "SLessThan"))


@by_lanes("arith.cmpi", "index.cmp")
def _compare(lowering: VulkanLowering, x: Value, y: Value) -> Value:
    predicate = lowering.op.predicate if isinstance(lowering.op, arith.CmpI) else cast(index.Cmp, lowering.op).pred
    if x.type is I1:
        x, y = (make.resize(value, I32, is_signed=True) for value in (x, y))
    return make.test(_PREDICATES[predicate], x, y)


@by_lanes("arith.addui_extended")
def _add_with_carry(lowering: VulkanLowering, x: Value, y: Value) -> tuple[Value, Value]:
    if x.type is I1:
        return spirv.LogicalNotEqual(x, y).result, x & y
    total = x + y
    return total, spirv.ULessThan(total, x).result


@by_lanes("arith.mulsi_extended", "arith.mului_extended")
def _wide_product(lowering: VulkanLowering, x: Value, y: Value) -> tuple[Value, Value]:
    is_signed, type = lowering.op.name == "arith.mulsi_extended", x.type
    if type.width < 32:
        product = make.resize(x, I32, is_signed) * make.resize(y, I32, is_signed)
        return make.resize(product, type), make.resize(spirv.ShiftRightLogical(product, type.width).result, type)
    multiply = spirv.SMulExtended if is_signed else spirv.UMulExtended
    pair = multiply(x, y, result_types=[spirv.StructType([type, type])]).result
    return make.extract(pair, 0), make.extract(pair, 1)


# Vulkan counts bits in 32-bit integers only.
def _words(x: Value) -> list[Value]:
    low = make.resize(x, I32)
    return [low, make.resize(spirv.ShiftRightLogical(x, 32).result, I32)] if x.type is I64 else [low]


@by_lanes("math.ctpop")
def _count_ones(lowering: VulkanLowering, x: Value) -> Value:
    low, *high = (spirv.BitCount(word).result for word in _words(x))
    return make.resize(sum(high, low), x.type)


@by_lanes("math.ctlz")
def _leading_zeros(lowering: VulkanLowering, x: Value) -> Value:
    low, *high = _words(x)
    top = spirv.GLFindUMsb(low).result  # -1 for 0
    for word in high:
        top = spirv.Select(spirv.IEqual(word, 0), top, spirv.GLFindUMsb(word) + 32).result
    return make.resize(x.type.width - 1 - top, x.type)


@by_lanes("math.cttz")
def _trailing_zeros(lowering: VulkanLowering, x: Value) -> Value:
    if x.type is I1:
        return spirv.LogicalNot(x).result
    return _count_ones(lowering, spirv.Not(x) & (x - 1))


def repeated_product(base: Value, times: Value) -> Value:
    """`base` to the power of an unsigned integer, by squaring."""

    def step(total: Value, factor: Value, left: Value) -> list[Value]:
        total = spirv.Select(make.resize(left, I1), total * factor, total).result
        return [total, factor * factor, spirv.ShiftRightLogical(left, 1).result]

    return structured.iterate(
        [make.constant(1, base.type), base, times], lambda *now: spirv.INotEqual(now[2], 0).result, step
    )[0]


@_arithmetic("math.ipowi", is_signed=True)
def _power(lowering: VulkanLowering, base: Value, times: Value) -> Value:
    vanishes = spirv.SLessThan(times, 0) & spirv.INotEqual(spirv.GLSAbs(base), 1)
    return spirv.Select(vanishes, 0, repeated_product(base, times)).result
