"""Checks one op against its spec, in MLIR's order: counts, structure, constraints, other traits, hooks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, final

from brogue.ir.core import Operation, Value, op_error, result_count, results_of
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.fields import operand_span, operands_in, result_span, results_in
from brogue.ir.signatures import SignatureTable
from brogue.ir.spec import (
    OPERAND_SEGMENTS,
    OPTIONAL,
    ORDINARY,
    PREDICATE,
    RESULT_SEGMENTS,
    STRUCTURAL,
    VARIADIC,
    Field,
    OpSpec,
    count_variable,
)
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error
from brogue.support.interning import count_new_bytes, forget_at_each_sweep

Check = Callable[[Any], None]

_sound: Final = SignatureTable()  # the answer is the `Checks` that a signature has passed
forget_at_each_sweep(_sound.clear)


@final
class Checks:
    """What to run for the ops of one spec. Checks that depend only on a signature run once for each."""

    def __init__(self, spec: OpSpec) -> None:
        self.all: list[Check] = []
        self.repeated: list[Check] = []  # those of `all` that must run for every op
        self.after_regions: list[Check] = [t.verify_regions for t in spec.traits if t.verify_regions is not None]
        self._add(_check_counts, True)
        self._add_traits(spec, STRUCTURAL)
        self._add(_check_fields, True)
        self._add_traits(spec, PREDICATE)
        if any(field.constraint is not None for field in spec.regions):
            self._add(_check_regions, False)
        self._add_traits(spec, ORDINARY)
        self._add(spec.hook("verify_signature"), True)
        self._add(spec.hook("verify"), False)
        if spec.hook("infer_types") is not None and "InfersOmittedTypes" not in spec.trait_by_name:
            self.after_regions.append(_check_inferred_types)
        if spec.hook("verify_regions") is not None:
            self.after_regions.append(spec.hook("verify_regions"))

    def _add(self, check: Check | None, signature_only: bool) -> None:
        if check is not None:
            self.all.append(check)
            if not signature_only:
                self.repeated.append(check)

    def _add_traits(self, spec: OpSpec, stage: int) -> None:
        for trait in spec.traits:
            if trait.stage == stage:
                self._add(trait.verify, trait.signature_only)

    def run(self, op: Operation) -> None:
        signature = _sound.find(op)
        if signature.answer is self:
            for check in self.repeated:
                check(op)
            return
        count_new_bytes(0)
        for check in self.all:
            check(op)
        signature.answer = self


def checks_of(spec: OpSpec) -> Checks:
    checks = spec.checks
    if not isinstance(checks, Checks):
        checks = spec.checks = Checks(spec)
    return checks


def _check_counts(op: Operation) -> None:
    spec = op._spec
    _check_count(op, spec.regions, len(op._parts.regions), "region", "one region")
    _check_count(op, spec.results, result_count(op), "result", "one result")
    needed = len(spec.successors) - count_variable(spec.successors)
    found = len(op._parts.successors)
    if needed != len(spec.successors):
        if found < needed:
            raise op_error(op, f"requires at least {needed} successors but found {found}")
    elif found != needed:
        raise op_error(op, f"requires {needed} successor{'' if needed == 1 else 's'} but found {found}")
    _check_count(op, spec.operands, len(op._uses), "operand", "a single operand")
    if spec.operand_segments >= 0:
        sizes = op._properties[spec.operand_segments]
        _check_segments(op, OPERAND_SEGMENTS, sizes, "operand", len(op._uses), len(spec.operands))
    if spec.result_segments >= 0:
        sizes = op._properties[spec.result_segments]
        _check_segments(op, RESULT_SEGMENTS, sizes, "result", result_count(op), len(spec.results))


def _check_count(op: Operation, fields: list[Field], found: int, noun: str, one: str) -> None:
    needed = len(fields) - count_variable(fields)
    if found == needed or (found > needed and needed != len(fields)):
        return
    tail = f", but found {found}" if noun == "operand" else ""
    if needed != len(fields):
        raise op_error(op, f"expected {needed} or more {noun}s{tail}")
    message = f"requires zero {noun}s" if needed == 0 else f"requires {one}"
    raise op_error(op, message if needed < 2 else f"expected {needed} {noun}s{tail}")


def segment_count_fault(name: str, wanted: int, found: int) -> str:
    noun = name.removesuffix("SegmentSizes")
    return f"'{name}' attribute for specifying {noun} segments must have {wanted} elements, but got {found}"


def _check_segments(op: Operation, name: str, sizes: Attribute | None, noun: str, count: int, fields: int = -1) -> None:
    if not isinstance(sizes, DenseArrayAttr):
        raise op_error(op, f"requires dense i32 array attribute '{name}'")
    if fields >= 0 and len(sizes.values) != fields:
        raise op_error(op, segment_count_fault(name, fields, len(sizes.values)))
    if any(size < 0 for size in sizes.values):
        raise op_error(op, f"'{name}' attribute cannot have negative elements")
    total = sum(sizes.values)
    if total != count:
        message = f"{noun} count ({count}) does not match with the total size ({total}) specified in attribute"
        raise op_error(op, f"{message} '{name}'")


def _check_fields(op: Operation) -> None:
    spec = op._spec
    for index in spec.print_order:
        entry = spec.properties[index]
        if op._properties[index] is None and not entry.optional and entry.default is None:
            raise op_error(op, f"requires attribute '{entry.name}'")
    for index, entry in enumerate(spec.properties):
        attribute = op._properties[index]
        if attribute is not None and not entry.constraint.accepts(attribute):
            noun = "property" if entry.constraint.native else "attribute"
            raise op_error(op, f"{noun} '{entry.name}' failed to satisfy constraint: {entry.constraint.summary}")
    for field in spec.operands:
        values = operands_in(op, field)
        if field.segments:
            _check_segments(op, field.segments, op.get_attribute(field.segments), field.name, len(values))
        _check_values(op, field, values, operand_span(op, field)[0], "operand")
    for field in spec.results:
        _check_values(op, field, results_in(op, field), result_span(op, field)[0], "result")


def _check_values(op: Operation, field: Field, values: list[Value], start: int, noun: str) -> None:
    if field.arity == OPTIONAL and len(values) > 1:
        raise op_error(op, f"{noun} group starting at #{start} requires 0 or 1 element, but found {len(values)}")
    if field.arity != OPTIONAL and field.arity != VARIADIC and len(values) != 1:
        raise op_error(op, f"{noun} group starting at #{start} requires 1 element, but found {len(values)}")
    constraint = field.constraint
    if constraint is not None:
        for offset, value in enumerate(values):
            if not constraint.accepts(value._type):
                summary = f"variadic of {constraint.summary}" if field.arity == VARIADIC else constraint.summary
                raise op_error(op, f"{noun} #{start + offset} must be {summary}, but got '{value._type}'")


def _check_regions(op: Operation) -> None:
    fields = op._spec.regions
    for index, region in enumerate(op._parts.regions):
        field = fields[min(index, len(fields) - 1)]
        if field.constraint is not None and not field.constraint.test(region):
            name = f"('{field.name}') " if field.name else ""
            raise op_error(op, f"region #{index} {name}failed to verify constraint: {field.constraint.summary}")


def quoted_types(types: list[Type]) -> str:
    """A list of types as MLIR's messages show it."""
    return ", ".join([f"'{type}'" for type in types])


def _check_inferred_types(op: Operation) -> None:
    spec = op._spec
    actual = [result._type for result in results_of(op)]
    try:
        inferred: list[Type] = list(spec.hook("infer_types")(op))
    except Error as error:
        raise error.followed_by(op_error(op, "failed to infer returned types")) from None
    compatible = spec.hook("accepts_inferred_types")
    if not (inferred == actual if compatible is None else compatible(op, inferred)):
        message = f"inferred type(s) {quoted_types(inferred)} are incompatible with return type(s) of operation"
        raise op_error(op, f"{message} {quoted_types(actual)}").followed_by(
            op_error(op, "failed to infer returned types")
        )
