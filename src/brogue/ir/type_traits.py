"""MLIR's traits that relate the types of an op's operands and results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from brogue.ir.core import Operation, Value, attribute_of
from brogue.ir.fields import operands_in, results_in
from brogue.ir.shaped_types import as_builtin
from brogue.ir.spec import PREDICATE, SINGLE, VARIADIC, Field, OpSpec, Trait, TypeRule
from brogue.ir.term import Type, TypedAttr
from brogue.ir.types import (
    DYNAMIC,
    RankedTensorType,
    ShapedType,
    TensorType,
    VectorType,
    compatible_shapes,
    element_type_or_self,
)


def type_of_field(op: Operation, name: str) -> Any:
    """The type of an operand, result or typed property: a tuple for a variadic, None if it is absent."""
    for field in op._spec.operands:
        if field.name == name:
            return _types_in(field, operands_in(op, field))
    for field in op._spec.results:
        if field.name == name:
            return _types_in(field, results_in(op, field))
    attribute = attribute_of(op, name)
    return attribute.type if isinstance(attribute, TypedAttr) else None


def _types_in(field: Field, values: list[Value]) -> object:
    if field.arity == VARIADIC:
        return tuple([value._type for value in values])
    return values[0]._type if values else None


def predicate_trait(
    summary: str, test: Callable[[Any], object], rules: Sequence[TypeRule] = (), *, signature_only: bool = True
) -> Trait:
    """`test(op)` must hold; `summary` completes "failed to verify that ..."."""

    def verify(op: Operation) -> None:
        if not test(op):
            raise op.error(f"failed to verify that {summary}")

    return Trait(
        "Predicate",
        verify=verify,
        signature_only=signature_only,
        parameters=(summary, *[name for rule in rules for name in (rule.source, rule.target)]),
        type_rules=lambda spec: list(rules),
        stage=PREDICATE,
    )


def _all_agree(names: Sequence[str], what: str, key: Callable[[Any], object], rules: Sequence[TypeRule] = ()) -> Trait:
    def test(op: Operation) -> bool:
        keys = []
        for name in names:
            found = type_of_field(op, name)
            if isinstance(found, tuple):
                keys += [key(type) for type in found]
            elif found is not None:
                keys.append(key(found))
        return not keys or keys.count(keys[0]) == len(keys)

    return predicate_trait(f"all of {{{', '.join(names)}}} have same {what}", test, rules)


def all_types_match(*names: str) -> Trait:
    """The fields of these names have one type, so any of them lets the others' be inferred."""
    return _all_agree(names, "type", lambda type: type, [TypeRule(a, b) for a in names for b in names if a != b])


def all_element_types_match(*names: str) -> Trait:
    """The fields of these names have one element type."""
    return _all_agree(names, "element type", element_type_or_self)


def all_shapes_match(*names: str) -> Trait:
    """The fields of these names have one shape."""
    return _all_agree(names, "shape", lambda type: type.shape)


def all_ranks_match(*names: str) -> Trait:
    """The fields of these names have one rank."""
    return _all_agree(names, "rank", lambda type: type.rank)


def types_match_with(summary: str, source: str, target: str, transform: Callable[[Any], Any]) -> Trait:
    """The type of `target` is `transform` of the type of `source`. It holds if either is absent."""

    def test(op: Operation) -> bool:
        given, found = type_of_field(op, source), type_of_field(op, target)
        if given is None or found is None:
            return True
        expected = transform(given)
        if isinstance(found, tuple):
            return found == ((expected,) * len(found) if isinstance(expected, Type) else tuple(expected))
        return found is expected

    return predicate_trait(summary, test, [TypeRule(source, target, transform)])


def _pairs(fields: list[Field]) -> list[TypeRule]:
    sources = sorted(fields, key=lambda field: field.arity != SINGLE)
    return [TypeRule(a.name, b.name) for a in sources for b in fields if a is not b]


def _at_least_one(op: Operation, results: bool) -> list[Type]:
    if not op.operands:
        raise op.error("expected 1 or more operands, but found 0")
    if results and not op.results:
        raise op.error("expected 1 or more results")
    return [*op.operand_types, *(op.result_types if results else ())]


def _has_one_type(op: Operation) -> bool:
    """Whether the op has operands and one result, all of one type. That settles most elementwise ops."""
    result = op._result
    return result is not None and len(op._uses) > 0 and all(use.value._type is result._type for use in op._uses)


def all_shapes_compatible(types: Sequence[Type]) -> bool:
    """Whether no type has a shape, or all have shapes that could be equal at run time."""
    shaped = [type for type in [as_builtin(each) for each in types] if isinstance(type, ShapedType)]
    if len(shaped) != len(types):
        return not shaped
    if len({isinstance(type, VectorType) and type.is_scalable for type in shaped}) > 1:
        return False
    if all(type.has_rank and type.shape == shaped[0].shape for type in shaped):
        return True
    shapes = [type.shape for type in shaped if type.has_rank]
    if len({len(shape) for shape in shapes}) > 1:
        return False
    return all(len(set(sizes) - {DYNAMIC}) < 2 for sizes in zip(*shapes, strict=True))


def _same_type(op: Operation) -> None:
    if _has_one_type(op):
        return
    types = _at_least_one(op, True)
    first = op.result_types[0]
    for type in [*op.result_types, *types]:
        if element_type_or_self(type) is not element_type_or_self(first) or not compatible_shapes(type, first):
            raise op.error("requires the same type for all operands and results")
        if isinstance(first, RankedTensorType) and getattr(type, "encoding", first.encoding) is not first.encoding:
            raise op.error("requires the same encoding for all operands and results")


def _verify_result_type(op: Operation) -> None:
    first, types = op.operand_types[0], op.result_types
    if any(type is not first for type in types):
        inferred, found = ", ".join([f"'{first}'"] * len(types)), ", ".join([f"'{type}'" for type in types])
        error = op.error(f"inferred type(s) {inferred} are incompatible with return type(s) of operation {found}")
        raise error.followed_by(op.error("failed to infer returned types"))


def _same_operand_types(op: Operation) -> None:
    if len(set(op.operand_types)) > 1:
        raise op.error("requires all operands to have the same type")


def _same_shape(name: str, results: bool) -> Trait:
    def verify(op: Operation) -> None:
        if not all_shapes_compatible(_at_least_one(op, results)):
            raise op.error(f"requires the same shape for all operands{' and results' if results else ''}")

    return Trait(name, verify=verify, signature_only=True)


def _same_element_type(name: str, results: bool) -> Trait:
    def verify(op: Operation) -> None:
        if len(set(map(element_type_or_self, _at_least_one(op, results)))) > 1:
            raise op.error(f"requires the same element type for all operands{' and results' if results else ''}")

    return Trait(name, verify=verify, signature_only=True)


def _elementwise(op: Operation) -> None:
    if _has_one_type(op):
        return
    operands = [type for type in op.operand_types if isinstance(type, (VectorType, TensorType))]
    results = [type for type in op.result_types if isinstance(type, (VectorType, TensorType))]
    if not operands and not results:
        return
    if not operands:
        raise op.error("if a result is non-scalar, then at least one operand must be non-scalar")
    if not results:
        raise op.error("if an operand is non-scalar, then there must be at least one non-scalar result")
    if len(results) != len(op.results):
        raise op.error("if an operand is non-scalar, then all results must be non-scalar")
    if len({type(each) for each in operands + results}) > 1 or not all_shapes_compatible(operands + results):
        raise op.error("all non-scalar operands/results must have the same shape and base type")


def _every_field(spec: OpSpec) -> list[TypeRule]:
    return _pairs(spec.operands + spec.results)


SAME_OPERANDS_AND_RESULT_TYPE = Trait(
    "SameOperandsAndResultType", verify=_same_type, signature_only=True, type_rules=_every_field
)
# The trait above lets shapes differ where they are dynamic or scalable; an op that infers its result does not.
RESULT_HAS_FIRST_TYPE = Trait("ResultHasFirstOperandType", verify=_verify_result_type, signature_only=True)
SAME_TYPE_OPERANDS = Trait(
    "SameTypeOperands", verify=_same_operand_types, signature_only=True, type_rules=lambda spec: _pairs(spec.operands)
)
SAME_OPERANDS_SHAPE = _same_shape("SameOperandsShape", False)
SAME_OPERANDS_AND_RESULT_SHAPE = _same_shape("SameOperandsAndResultShape", True)
SAME_OPERANDS_ELEMENT_TYPE = _same_element_type("SameOperandsElementType", False)
SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE = _same_element_type("SameOperandsAndResultElementType", True)
ELEMENTWISE = Trait("Elementwise", verify=_elementwise, signature_only=True)
IDEMPOTENT = Trait("IsIdempotent")
INVOLUTION = Trait("IsInvolution")
