"""Matchers.h and StaticValueUtils.h. A matcher is a function of a value, an op or an attribute."""

from __future__ import annotations

import math
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Special, function_of, method_call
from brogue.cpp.library.numbers import APInt
from brogue.cpp.overloads import truth
from brogue.cpp.tables import HANDLE, Header
from brogue.cpp.types import BOOL, Expr, Native, apply, store
from brogue.ir.attributes import FloatAttr, IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Attribute
from brogue.ir.traits import stated_value
from brogue.ir.types import DYNAMIC, INDEX
from brogue.ods.headers.attributes import only_if

HEADER = Header()


def _op_of(subject: Any) -> Any:
    return subject.op if isinstance(subject, Value) else subject


def constant_of(subject: Any) -> Any:
    """The attribute of a constant, which only its folder knows if a .td file defines it."""
    op = _op_of(subject)
    if not isinstance(op, Operation):
        return op
    found = stated_value(op)
    if found is None and op.spec.is_constant:
        found = getattr(op, "folded_in_cpp", lambda: None)()
        if not isinstance(found, Attribute):
            raise Unknown(f"the value of '{op.name}'")
    return found


def _scalar(cls: type, accept: Native) -> Native:
    """Matches a constant of a class, or a splat of one, that `accept` takes."""

    def match(subject: Any) -> bool:
        found = constant_of(subject)
        found = found.splat_value if getattr(found, "is_splat", False) else found
        return isinstance(found, cls) and accept(found)

    return match


def _integer_of(subject: Any) -> list[int] | None:
    found = constant_of(subject)
    return [found.signed] if isinstance(found, IntegerAttr) else None


def _integers_of(subjects: Any) -> list[list[int]] | None:
    found = [each[0] for each in map(_integer_of, subjects) if each]
    return [found] if len(found) == len(subjects) else None


def _match_pattern(call: Call) -> Expr:
    """A project's own matcher is any object with a method `match`."""
    subject, pattern = call.arguments
    if pattern.type.name == "mlir::Matcher":
        return apply(BOOL, lambda found, match: match(found), subject, pattern)
    types = [pattern.type.borrowed, call.scope.world.library("mlir::Operation").pointer]
    match, _ = function_of(call.scope, types, lambda inner, a: truth(inner, method_call(inner, a[0], "match", a[1])))
    return apply(BOOL, lambda found, own: _op_of(found) is not None and match(own, _op_of(found)), subject, pattern)


def _mixed(statics: Any, values: Any, *_: object) -> list[Any]:
    rest = iter(values)
    return [next(rest) if each == DYNAMIC else IntegerAttr(each, INDEX) for each in statics]


def _dispatch(mixed: Any, values: list[Value], statics: list[int]) -> None:
    values += [each for each in mixed if isinstance(each, Value)]
    statics += [DYNAMIC if isinstance(each, Value) else each.signed for each in mixed]


_FIXED = {
    "Zero": _scalar(IntegerAttr, lambda found: found.unsigned == 0),
    "NonZero": _scalar(IntegerAttr, lambda found: found.unsigned != 0),
    "One": _scalar(IntegerAttr, lambda found: found.unsigned == 1),
    "AnyZeroFloat": _scalar(FloatAttr, lambda found: found.value == 0),
    "PosZeroFloat": _scalar(FloatAttr, lambda found: found.bits == 0),
    "NegZeroFloat": _scalar(FloatAttr, lambda found: found.value == 0 and found.bits != 0),
    "OneFloat": _scalar(FloatAttr, lambda found: found.value == 1),
    "NaNFloat": _scalar(FloatAttr, lambda found: math.isnan(found.value)),
    "PosInfFloat": _scalar(FloatAttr, lambda found: found.value == math.inf),
    "NegInfFloat": _scalar(FloatAttr, lambda found: found.value == -math.inf),
    "Constant": lambda subject: isinstance(op := _op_of(subject), Operation) and op.spec.is_constant,
}
HEADER.cls("mlir::Matcher", layout=HANDLE, members={"bool match(Operation *)": lambda match, op: match(op)})
HEADER.functions("mlir", {
    **{f"Matcher m_{name}()": lambda match=match: match for name, match in _FIXED.items()},
    "<T> Matcher m_Constant(T *, @test<T>)":
        lambda place, test: (
            lambda subject: (found := only_if(test, constant_of(subject))) is not None and store(place, found)
        ),
    "Matcher m_ConstantInt(APInt *)":
        lambda place: _scalar(IntegerAttr, lambda found: store(place, APInt(found.width, found.unsigned))),
    "Matcher m_ConstantFloat(APFloat *)": lambda place: _scalar(FloatAttr, lambda found: store(place, found)),
    "<T> Matcher m_Op(@test<T>)": lambda test: lambda subject: only_if(test, _op_of(subject)) is not None,
    "void matchPattern()": Special(_match_pattern),
    "std::optional<int64_t> getConstantIntValue(OpFoldResult)": _integer_of,
    "std::optional<SmallVector<int64_t>> getConstantIntValues(ArrayRef<OpFoldResult>)": _integers_of,
    "bool isConstantIntValue(OpFoldResult, int64_t)": lambda subject, value: _integer_of(subject) == [value],
    "bool isZeroInteger|isZeroIndex(OpFoldResult)": lambda subject: _integer_of(subject) == [0],
    "bool isOneInteger(OpFoldResult)": lambda subject: _integer_of(subject) == [1],
    "bool areAllConstantIntValue(ArrayRef<OpFoldResult>, int64_t)":
        lambda subjects, value: all(_integer_of(each) == [value] for each in subjects),
    "bool isEqualConstantIntOrValue(OpFoldResult, OpFoldResult)":
        lambda a, b: a is b or (_integer_of(a) or 0) == _integer_of(b),
    "OpFoldResult getAsOpFoldResult(Value)": lambda value: constant_of(value) if _FIXED["Constant"](value) else value,
    "SmallVector<OpFoldResult> getAsOpFoldResult(ValueRange)":
        lambda values: [constant_of(each) if _FIXED["Constant"](each) else each for each in values],
    "SmallVector<OpFoldResult> getAsOpFoldResult(ArrayAttr)": list,
    "OpFoldResult getAsIndexOpFoldResult(MLIRContext *, int64_t)": lambda _, value: IntegerAttr(value, INDEX),
    "SmallVector<OpFoldResult> getAsIndexOpFoldResult(MLIRContext *, ArrayRef<int64_t>)":
        lambda _, values: [IntegerAttr(each, INDEX) for each in values],
    **{
        f"SmallVector<OpFoldResult> getMixedValues(ArrayRef<int64_t>, ValueRange, {last})": _mixed
        for last in ("MLIRContext *", "Builder &")
    },
    "void dispatchIndexOpFoldResults(ArrayRef<OpFoldResult>, SmallVector<Value> &, SmallVector<int64_t> &)": _dispatch,
})  # fmt: skip
