"""Making ops from their parts, and working out their result types."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from brogue.ir.attributes import DictionaryAttr
from brogue.ir.builder import active_builder
from brogue.ir.context import DEFAULT_CONTEXT, Context, unregistered_spec
from brogue.ir.core import (
    Block,
    Operation,
    Region,
    Value,
    initialize,
    new_op,
    op_error,
    set_operands,
    set_regions,
    set_results,
    set_successors,
)
from brogue.ir.elements import i32_array
from brogue.ir.fields import flatten, operands_in, stored_value
from brogue.ir.locations import UNKNOWN_LOCATION, Location
from brogue.ir.operands import as_value, as_values, is_number
from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC, Field, OpSpec, count_variable
from brogue.ir.term import Attribute, Type, TypedAttr


def create_op(
    spec: OpSpec,
    operands: Sequence[Value[Any]] = (),
    result_types: Sequence[Type] | None = (),
    attributes: Mapping[str, Attribute] | None = None,
    regions: Sequence[Region] = (),
    successors: Sequence[Block] = (),
    location: Location | None = None,
) -> Operation:
    """An op of any kind, from flat lists. `attributes` holds properties too; with None for `result_types`, they
    are inferred."""
    op = new_op(spec, UNKNOWN_LOCATION if location is None else location, 0)
    if operands:
        set_operands(op, list(operands))
    if attributes:
        assign_attributes(op, attributes)
    if regions:
        set_regions(op, list(regions))
    if successors:
        set_successors(op, list(successors))
    set_results(op, infer_result_types(op) if result_types is None else list(result_types))
    return op


def create(
    name: str,
    operands: Sequence[Value[Any] | Operation] = (),
    *,
    result_types: Sequence[Type] | None = None,
    attributes: Mapping[str, Attribute] | None = None,
    regions: Sequence[Region] = (),
    successors: Sequence[Block] = (),
    location: Location | None = None,
    context: Context | None = None,
) -> Operation:
    """An op by its name, from the parts that its generic form shows. `attributes` holds properties too."""
    context = DEFAULT_CONTEXT if context is None else context
    is_unknown = context.allow_unregistered and context.op_spec(name) is None
    spec = unregistered_spec(name) if is_unknown else context.require_op(name)
    op = create_op(spec, as_values(operands), result_types, attributes, regions, successors, location)
    _announce(op)
    return op


def assign_attributes(op: Operation, attributes: Mapping[str, Attribute]) -> None:
    """Sort the attributes of a new op into properties and discardable ones."""
    properties = list(op._properties)
    discardable = {}
    for name, value in attributes.items():
        index = op._spec.property_index.get(name)
        if index is None:
            discardable[name] = value
        else:
            properties[index] = value
    op._properties = tuple(properties)
    if discardable:
        op._attributes = DictionaryAttr(discardable)


def _announce(op: Operation) -> None:
    builder = active_builder()
    if builder is not None:
        builder.add(op)


def construct(op: Operation, spec: OpSpec, given: dict[str, Any], options: dict[str, Any]) -> None:
    """The constructor of a declared op. `given` is keyed by field name; `options` holds the common keywords."""
    location = options.get("location")
    initialize(op, spec, UNKNOWN_LOCATION if location is None else location, 0)
    properties = list(spec.initial_properties)
    for index, entry in enumerate(spec.properties):
        if entry.name in given:
            properties[index] = stored_value(entry, given[entry.name])
    groups = [_operand_group(spec, field, given.get(field.name)) for field in spec.operands]
    for field in spec.operands:
        if field.segments:
            properties[spec.property_index[field.segments]] = i32_array([len(g) for g in given.get(field.name, ())])
    if spec.operand_segments >= 0:
        properties[spec.operand_segments] = i32_array([len(group) for group in groups])
    op._properties = tuple(properties)
    if options.get("attributes"):
        assign_attributes(op, options["attributes"])
    types = options.get("result_types")
    successors = [block for field in spec.successors for block in _successors(spec, field, given)]
    if spec.regions:
        regions = list(options.get("regions") or ())
        while len(regions) < len(spec.regions) - count_variable(spec.regions):
            regions.append(Region())
        set_regions(op, regions)
    try:
        if successors:
            set_successors(op, successors)
        set_operands(op, _operand_values(op, groups, types))
        set_results(op, infer_result_types(op) if types is None else list(types))
        _announce(op)
    except BaseException:
        set_operands(op, [])  # a half-made op must not count as a user
        set_successors(op, [])
        raise


def _operand_group(spec: OpSpec, field: Field, given: Any) -> list[Any]:
    """What was given for an operand field, as a list of values and numbers."""
    if isinstance(given, Value):
        return [given]
    if given is None and field.arity == SINGLE:
        raise TypeError(f"'{spec.name}' needs a value for '{field.name}'")
    items = [] if given is None else [given] if is_number(given) else flatten(field, given)
    for at, item in enumerate(items):
        if isinstance(item, Operation):
            items[at] = item.result
        elif not isinstance(item, Value) and not is_number(item):
            raise TypeError(f"'{field.name}' of '{spec.name}' must be a Value, not {item!r}")
    return items


def _operand_values(op: Operation, groups: list[list[Any]], result_types: Any) -> list[Value[Any]]:
    """A number becomes a constant of the type that the op's constraints and other fields call for."""
    values: list[Value[Any]] = []
    known: dict[str, Any] | None = None
    for field in op._spec.operands:
        for at, item in enumerate(groups[field.index]):
            if not isinstance(item, Value):
                known = _known_types(op, groups, result_types) if known is None else known
                type = known.get(field.name) or _hinted_types(op, known, groups).get(field.name)
                if isinstance(type, (tuple, list)):
                    type = type[at] if at < len(type) else None
                if type is None and not isinstance(item, bool):
                    advice = "give a constant, as `arith.constant` makes"
                    raise TypeError(
                        f"the type of {item!r} as '{field.name}' of '{op._spec.name}' is not known; {advice}"
                    )
                item = as_value(item, type, op._spec.dialect)
            values.append(item)
    return values


def _hinted_types(op: Operation, known: dict[str, Any], groups: list[list[Any]]) -> Mapping[str, Any]:
    """What the op's `number_types` hook makes of the known types. It fails if one that it needs is not among them."""
    hook = op._spec.hook("number_types")
    partly_known = {
        field.name: tuple(item._type if isinstance(item, Value) else None for item in groups[field.index])
        for field in op._spec.operands
        if field.arity == VARIADIC
    }
    try:
        return {} if hook is None else hook(op, partly_known | known)
    except KeyError:
        return {}


def _successors(spec: OpSpec, field: Field, given: dict[str, Any]) -> list[Any]:
    blocks = flatten(field, given[field.name]) if field.name in given else []
    if field.arity == SINGLE and not blocks:
        raise TypeError(f"'{spec.name}' needs a value for '{field.name}'")
    for block in blocks:
        if not isinstance(block, Block):
            raise TypeError(f"'{field.name}' of '{spec.name}' must be a Block, not {block!r}")
    return blocks


def _known_types(op: Operation, groups: list[list[Any]], result_types: Any) -> dict[str, Any]:
    """The type of each field, or a tuple of types, as far as the values given and the type rules settle that."""
    spec = op._spec
    known: dict[str, Any] = {}
    for field in spec.operands:
        group = groups[field.index]
        types = [item._type for item in group if isinstance(item, Value)]
        if types and len(types) == len(group):
            known[field.name] = tuple(types) if field.arity == VARIADIC else types[0]
        elif group and field.constraint is not None and field.constraint.buildable is not None:
            known[field.name] = field.constraint.buildable
    for index, entry in enumerate(spec.properties):
        attribute = op._properties[index]
        if isinstance(attribute, TypedAttr):
            known[entry.name] = attribute.type
    for field in spec.results:
        if field.arity == SINGLE and field.constraint is not None and field.constraint.buildable is not None:
            known[field.name] = field.constraint.buildable
        elif result_types and count_variable(spec.results) == 0 and field.index < len(result_types):
            known[field.name] = result_types[field.index]
    rules = spec.type_rules()
    progress = True
    while progress:
        progress = False
        for rule in rules:
            if rule.source in known and rule.target not in known:
                source = known[rule.source]
                known[rule.target] = source if rule.transform is None else rule.transform(source)
                progress = True
    return known


def infer_result_types(op: Operation) -> list[Type]:
    """By the op's `infer_types` hook, or else by its constraints and the type rules of its traits."""
    spec = op._spec
    hook = spec.hook("infer_types")
    if hook is not None:
        return list(hook(op))
    if not spec.results:
        return []
    known = _known_types(op, [operands_in(op, field) for field in spec.operands], None)
    inferred: list[Type] = []
    for field in spec.results:
        found = known.get(field.name)
        if found is None and field.arity == SINGLE:
            raise op_error(op, f"needs `result_types`: the type of '{field.name}' cannot be inferred")
        if isinstance(found, Type):
            inferred.append(found)
        elif found is not None:
            inferred += found[:1] if field.arity in (SINGLE, OPTIONAL) else found
    return inferred
