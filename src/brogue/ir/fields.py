"""Which operands, results, regions and successors belong to which field, and the accessors that give them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, final

from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import (
    Operation,
    Value,
    _check_op,
    note_reading,
    only_result,
    op_error,
    result_at,
    result_count,
    set_operands,
    set_successors,
    watchers,
)
from brogue.ir.elements import DenseArrayAttr, i32_array
from brogue.ir.numbers import check_fits
from brogue.ir.spec import OPERAND_SEGMENTS, SINGLE, VARIADIC, Field, Property, count_variable
from brogue.ir.term import Attribute
from brogue.support.interning import remember

_segment_sizes: Final[dict[object, DenseArrayAttr]] = {}


def segment_sizes(sizes: list[int]) -> DenseArrayAttr:
    """As `i32_array`, but quicker for the few lists that ops repeat."""
    key = tuple(sizes)
    known = _segment_sizes.get(key)
    return remember(_segment_sizes, key, i32_array(sizes)) if known is None else known


def _span(fields: list[Field], field: Field, total: int, sizes: Attribute | None) -> tuple[int, int]:
    if isinstance(sizes, DenseArrayAttr):
        start = 0
        for index in range(field.index):
            start += sizes.values[index]
        return start, start + sizes.values[field.index]
    variable = count_variable(fields)
    if variable == 0:
        return field.index, field.index + 1
    # Without segment sizes, all variable fields are equally long.
    size = (total - len(fields) + variable) // variable
    start = field.index + field.variable_before * (size - 1)
    return start, start + (1 if field.arity == SINGLE else size)


def operand_span(op: Operation, field: Field) -> tuple[int, int]:
    at = op._spec.operand_segments
    if at < 0 and field.arity == SINGLE and field.variable_before == 0:
        return field.index, field.index + 1
    return _span(op._spec.operands, field, len(op._uses), None if at < 0 else op._properties[at])


def result_span(op: Operation, field: Field) -> tuple[int, int]:
    at = op._spec.result_segments
    return _span(op._spec.results, field, result_count(op), None if at < 0 else op._properties[at])


def operands_in(op: Operation, field: Field) -> list[Value]:
    start, end = operand_span(op, field)
    return [op._uses[index].value for index in range(start, end)]


def results_in(op: Operation, field: Field) -> list[Value]:
    start, end = result_span(op, field)
    return [result_at(op, index) for index in range(start, min(end, result_count(op)))]


def operand_groups(op: Operation, field: Field) -> list[list[Value]]:
    """The groups of a variadic of variadics."""
    values = operands_in(op, field)
    sizes = op.get_attribute(field.segments)
    groups = []
    start = 0
    for size in sizes.values if isinstance(sizes, DenseArrayAttr) else ():
        groups.append(values[start : start + size])
        start += size
    return groups


def operand_group(op: Operation, field: Field, index: int) -> list[Value]:
    """One of `operand_groups`, found without making the others. A group that the op lacks is empty."""
    sizes = op.get_attribute(field.segments)
    if not isinstance(sizes, DenseArrayAttr) or index >= len(sizes.values):
        return []
    start = operand_span(op, field)[0] + sizes.total_before(index)
    return [use.value for use in op._uses[start : start + sizes.values[index]]]


def values_named(op: Operation, name: str) -> list[Value] | None:
    """The values of the operand or result field of this name; None if there is no such field."""
    for field in op._spec.operands:
        if field.name == name:
            return operands_in(op, field)
    for field in op._spec.results:
        if field.name == name:
            return results_in(op, field)
    return None


def operand_indices(op: Operation, name: str) -> range:
    """Where the operand field of this name lies among the op's operands."""
    for field in op._spec.operands:
        if field.name == name:
            start, end = operand_span(op, field)
            return range(start, end)
    raise op_error(op, f"has no operand named '{name}'")


def flatten(field: Field, given: Any) -> list[Any]:
    """What a caller gave for a field, as a flat list."""
    if field.arity != VARIADIC:
        return [] if given is None else [given]
    if isinstance(given, (Value, Operation)):
        return [given] if isinstance(given, Value) else list(given.results)
    return [item for group in given for item in group] if field.segments else list(given)


def assign_operands(op: Operation, field: Field, given: Any) -> None:
    """Give an operand field other values, and keep the op's segment sizes right."""
    values = [only_result(each) if isinstance(each, Operation) else each for each in flatten(field, given)]
    for value in values:
        if not isinstance(value, Value):
            raise TypeError(f"'{field.name}' of '{op._spec.name}' can be assigned a value or an op, not {value!r}")
    if field.arity == SINGLE and not values:
        raise TypeError(f"'{op._spec.name}' needs a value for '{field.name}'")
    start, end = operand_span(op, field)
    if len(values) == end - start:
        for index, value in enumerate(values):
            if op._uses[start + index].value is not value:
                op._uses[start + index].set(value)
    else:
        operands = [use.value for use in op._uses]
        set_operands(op, operands[:start] + values + operands[end:])
        sizes = op.get_attribute(OPERAND_SEGMENTS)
        if isinstance(sizes, DenseArrayAttr):
            resized = list(sizes.values)
            resized[field.index] = len(values)
            op.set_attribute(OPERAND_SEGMENTS, segment_sizes(resized))
    if field.segments:
        op.set_attribute(field.segments, i32_array([len(group) for group in given]))


def _shaped(field: Field, items: Sequence[Any]) -> Any:
    if field.arity == VARIADIC:
        return tuple(items)
    return items[0] if items else None


@final
class OperandAccessor:
    def __init__(self, field: Field) -> None:
        self.field = field

    def get(self, op: Operation) -> Any:
        _check_op(op)
        if watchers:
            note_reading(op)
        field = self.field
        if field.arity == SINGLE:
            return op._uses[operand_span(op, field)[0]].value
        if field.segments:
            return tuple([tuple(group) for group in operand_groups(op, field)])
        return _shaped(field, operands_in(op, field))

    def set(self, op: Operation, given: Any) -> None:
        _check_op(op)
        assign_operands(op, self.field, given)


@final
class ResultAccessor:
    def __init__(self, field: Field) -> None:
        self.field = field

    def get(self, op: Operation) -> Any:
        _check_op(op)
        if self.field.arity == SINGLE:
            return result_at(op, result_span(op, self.field)[0])
        return _shaped(self.field, results_in(op, self.field))

    def set(self, op: Operation, given: Any) -> None:
        raise AttributeError(f"the result '{self.field.name}' cannot be assigned; use `replace_uses_with`")


@final
class RegionAccessor:
    def __init__(self, field: Field) -> None:
        self.field = field

    def get(self, op: Operation) -> Any:
        _check_op(op)
        index = self.field.index
        return op._parts.regions[index] if self.field.arity == SINGLE else tuple(op._parts.regions[index:])

    def set(self, op: Operation, given: Any) -> None:
        raise AttributeError(f"the region '{self.field.name}' cannot be assigned; use `take_blocks`")


@final
class SuccessorAccessor:
    def __init__(self, field: Field) -> None:
        self.field = field

    def get(self, op: Operation) -> Any:
        _check_op(op)
        index = self.field.index
        return op._parts.successors[index] if self.field.arity == SINGLE else tuple(op._parts.successors[index:])

    def set(self, op: Operation, given: Any) -> None:
        if self.field.arity == SINGLE:
            op.set_successor(self.field.index, given)
        else:
            _check_op(op)
            set_successors(op, op._parts.successors[: self.field.index] + list(given))


def python_value(entry: Property, attribute: Attribute | None) -> Any:
    """What an accessor gives for a property."""
    if attribute is None:
        attribute = entry.default
    if attribute is None:
        return False if entry.constraint.is_flag else None
    return entry.constraint.unwrap(attribute)


def stored_value(entry: Property, given: Any) -> Attribute | None:
    """What an op holds for a Python value. An optional property that has its default is left out."""
    attribute = entry.constraint.wrap(given)
    if attribute is None:
        return None if entry.optional else entry.default
    if type(given) is int and isinstance(attribute, IntegerAttr) and attribute.width > 1:  # a flag takes any truth
        check_fits(given, attribute)
    return None if entry.optional and attribute is entry.default and given is not attribute else attribute


@final
class PropertyAccessor:
    def __init__(self, entry: Property, index: int) -> None:
        self.entry = entry
        self.index = index
        self._cases: dict[Attribute | None, Any] | None = None if entry.constraint.enum is None else {}

    def get(self, op: Operation) -> Any:
        _check_op(op)
        attribute = op._properties[self.index]
        if self._cases is None:
            return python_value(self.entry, attribute)
        known = self._cases.get(attribute)  # finding an enum's keyword is slow
        return remember(self._cases, attribute, python_value(self.entry, attribute)) if known is None else known

    def set(self, op: Operation, given: Any) -> None:
        op.set_attribute(self.entry.name, stored_value(self.entry, given))
