"""Runs the rules on the lowering driver, and gives each its operands in the types that it computes in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, TypeVar

from brogue.conversions.boundary import STORED_ELEMENT
from brogue.conversions.pd_to_linalg.scalars import signless
from brogue.conversions.pd_to_linalg.tensors import each
from brogue.dialects import arith
from brogue.dialects.func import Func
from brogue.ir.attributes import DictionaryAttr, TypeAttr
from brogue.ir.core import Operation, Value
from brogue.ir.shaped_types import element_type_or_self
from brogue.ir.term import Type
from brogue.ir.types import F16, F32, RankedTensorType
from brogue.rewrite import ConversionRewriter, Operands, RuleSet, Target, TypeConverter, convert, retype

Rule = TypeVar("Rule", bound=Callable[..., Value | list[Value]])

_RULES: Final = RuleSet()
_TYPES: Final = TypeConverter()
_TYPES.on(RankedTensorType)(lambda type: type.clone(element_type=signless(type.element_type)))
_RULES.convert("func.func", "func.call", "func.return")(retype)


def lower_ops(module: Operation) -> None:
    for function in module.walk(Func):
        _note_signs(function)
    convert(module, _RULES, Target().legal().legal("func", when=_TYPES.is_legal).illegal("pd"), _TYPES)


def _note_signs(function: Func) -> None:
    """So that Python still passes and gets unsigned arrays."""

    def noted(types: Sequence[Type], known: Callable[[int], DictionaryAttr]) -> list[DictionaryAttr]:
        signs = [{} if _TYPES.keeps(type) else {STORED_ELEMENT: TypeAttr(element_type_or_self(type))} for type in types]
        return [DictionaryAttr({**known(at).entries, **sign}) for at, sign in enumerate(signs)]

    if not all(map(_TYPES.keeps, function.input_types)):
        function.arg_attrs = noted(function.input_types, function.input_attributes)
    if not all(map(_TYPES.keeps, function.output_types)):
        function.res_attrs = noted(function.output_types, function.output_attributes)


def lowers(*mnemonics: str, computes: bool = True) -> Callable[[Rule], Rule]:
    """Registers `rule(op, *operands)`. If it `computes`, it gets `f32` for `f16`, and its results are rounded back."""

    def register(rule: Rule) -> Rule:
        def apply(op: Any, operands: Operands, rewriter: ConversionRewriter) -> list[Value]:
            if op.name != "pd.constant":
                _require_elements(op)
            made = rule(op, *(map(_widened, operands.flat) if computes else operands.flat))
            return list(map(_narrowed, made if isinstance(made, list) else [made], op.results))

        _RULES.convert(*(f"pd.{mnemonic}" for mnemonic in mnemonics))(apply)
        return rule

    return register


def _require_elements(op: Any) -> None:
    for type in (*op.operand_types, *op.result_types):
        if not type.has_static_shape:
            raise op.error(f"cannot be compiled for '{type}', whose shape is dynamic")
        if 0 in type.shape:
            raise op.error(f"cannot be compiled for '{type}', which has no elements")


def _widened(x: Value) -> Value:
    return each(lambda element: arith.ExtF.build(element, F32), x, type=F32) if x.type.element_type is F16 else x


def _narrowed(x: Value, old: Value) -> Value:
    if old.type.element_type is not F16 or x.type.element_type is F16:
        return x
    return each(lambda element: arith.TruncF.build(element, F16), x, type=F16)
