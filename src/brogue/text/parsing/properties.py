"""From the dictionary in `<{...}>` to an op's properties."""

from __future__ import annotations

from brogue.ir.attributes import DictionaryAttr
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS, OpSpec, Property
from brogue.ir.term import Attribute
from brogue.ir.types import I32
from brogue.support.diagnostics import Error

_OLD_NAMES = {OPERAND_SEGMENTS: "operand_segment_sizes", RESULT_SEGMENTS: "result_segment_sizes"}


def settle_properties(spec: OpSpec, attributes: dict[str, Attribute]) -> None:
    """Check the entries of an attribute dictionary that are properties of the op, and give them today's names.

    Raises an Error without a position.
    """
    for index in spec.print_order:
        entry = spec.properties[index]
        old_name = _OLD_NAMES.get(entry.name)
        if old_name is not None and old_name in attributes:
            attributes.setdefault(entry.name, attributes.pop(old_name))
        value = attributes.get(entry.name)
        if value is None or entry.constraint.native:
            continue
        if not entry.constraint.accepts(value):
            raise Error(f"attribute '{entry.name}' failed to satisfy constraint: {entry.constraint.summary}")
        if old_name is not None and isinstance(value, DenseArrayAttr) and isinstance(entry.default, DenseArrayAttr):
            if len(value.values) != len(entry.default.values):
                del attributes[entry.name]  # as in MLIR; the sizes that the op has anyway are verified later


def convert_properties(spec: OpSpec, given: Attribute) -> tuple[Attribute | None, ...]:
    """As in MLIR, entries that the op does not declare are dropped. Raises an Error without a position."""
    if not spec.registered:
        return (given,)
    if not spec.properties:
        raise _invalid(spec, given, "this operation does not support properties")
    if not isinstance(given, DictionaryAttr):
        raise _invalid(spec, given, "expected DictionaryAttr to set properties")
    properties = list(spec.initial_properties)
    for index in spec.print_order:
        entry = spec.properties[index]
        value = given.entries.get(entry.name)
        if value is None and entry.name in _OLD_NAMES:
            value = given.entries.get(_OLD_NAMES[entry.name])
        if value is not None:
            if entry.constraint.native and hasattr(entry.constraint.syntax, "from_attribute"):
                try:
                    value = entry.constraint.syntax.from_attribute(value)
                except Error as error:
                    raise _invalid(spec, given, error.message) from None
                assert value is not None
            fault = _conversion_fault(entry, value)
            if fault:
                raise _invalid(spec, given, fault)
            properties[index] = value
    return tuple(properties)


def _conversion_fault(entry: Property, value: Attribute) -> str:
    if entry.name in _OLD_NAMES and isinstance(entry.default, DenseArrayAttr):
        if not isinstance(value, DenseArrayAttr) or value.element_type is not I32:
            return "expected DenseI32ArrayAttr for key `value`"
        if len(value.values) != len(entry.default.values):
            return f"size mismatch in attribute conversion: {len(value.values)} vs {len(entry.default.values)}"
    elif not entry.constraint.can_store(value):
        return f"Invalid attribute `{entry.name}` in property conversion: {value}"
    return ""


def _invalid(spec: OpSpec, given: Attribute, reason: str) -> Error:
    return Error(f"invalid properties {given} for op {spec.name}: {reason}")
