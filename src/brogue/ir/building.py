"""Making ops from their parts, and working out their result types."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from brogue.ir.attributes import DictionaryAttr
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
from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC, Field, OpSpec, count_variable
from brogue.ir.term import Attribute, Type, TypedAttr
from brogue.support.diagnostics import Error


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
    operands: Sequence[Value[Any]] = (),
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
    spec = context.op_spec(name)
    if spec is None:
        if not context.allow_unregistered:
            raise Error(f"'{name}' is not a known op; load its dialect, or use a Context with allow_unregistered")
        spec = unregistered_spec(name)
    return create_op(spec, operands, result_types, attributes, regions, successors, location)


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


def construct(op: Operation, spec: OpSpec, given: dict[str, Any], options: dict[str, Any]) -> None:
    """The constructor of a declared op. `given` is keyed by field name; `options` holds the common keywords."""
    location = options.get("location")
    initialize(op, spec, UNKNOWN_LOCATION if location is None else location, 0)
    properties = list(spec.initial_properties)
    for index, entry in enumerate(spec.properties):
        if entry.name in given:
            properties[index] = stored_value(entry, given[entry.name])
    operands: list[Value[Any]] = []
    sizes = []
    for field in spec.operands:
        group = _given(spec, field, given, Value)
        operands += group
        sizes.append(len(group))
        if field.segments:
            properties[spec.property_index[field.segments]] = i32_array([len(g) for g in given.get(field.name, ())])
    if spec.operand_segments >= 0:
        properties[spec.operand_segments] = i32_array(sizes)
    op._properties = tuple(properties)
    if options.get("attributes"):
        assign_attributes(op, options["attributes"])
    if spec.successors:
        set_successors(op, [block for field in spec.successors for block in _given(spec, field, given, Block)])
    if spec.regions:
        regions = list(options.get("regions") or ())
        while len(regions) < len(spec.regions) - count_variable(spec.regions):
            regions.append(Region())
        set_regions(op, regions)
    set_operands(op, operands)
    types = options.get("result_types")
    try:
        set_results(op, infer_result_types(op) if types is None else list(types))
    except BaseException:
        set_operands(op, [])  # a half-made op must not count as a user
        set_successors(op, [])
        raise


def _given(spec: OpSpec, field: Field, given: dict[str, Any], kind: Any) -> list[Any]:
    items = flatten(field, given[field.name]) if field.name in given else []
    if field.arity == SINGLE and not items:
        raise TypeError(f"'{spec.name}' needs a value for '{field.name}'")
    for item in items:
        if not isinstance(item, kind):
            raise TypeError(f"'{field.name}' of '{spec.name}' must be a {kind.__name__}, not {item!r}")
    return items


def infer_result_types(op: Operation) -> list[Type]:
    """By the op's `infer_types` hook, or else by its constraints and the type rules of its traits."""
    spec = op._spec
    hook = spec.hook("infer_types")
    if hook is not None:
        return list(hook(op))
    known: dict[str, Any] = {}
    for field in spec.operands:
        types = [value._type for value in operands_in(op, field)]
        if types:
            known[field.name] = tuple(types) if field.arity == VARIADIC else types[0]
    for index, entry in enumerate(spec.properties):
        attribute = op._properties[index]
        if isinstance(attribute, TypedAttr):
            known[entry.name] = attribute.type
    for field in spec.results:
        if field.arity == SINGLE and field.constraint is not None and field.constraint.buildable is not None:
            known[field.name] = field.constraint.buildable
    rules = spec.type_rules()
    progress = True
    while progress:
        progress = False
        for rule in rules:
            if rule.source in known and rule.target not in known:
                source = known[rule.source]
                known[rule.target] = source if rule.transform is None else rule.transform(source)
                progress = True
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
