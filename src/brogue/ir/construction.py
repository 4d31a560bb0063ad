"""Making ops from their parts, and working out their result types."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Final, final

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
    only_result,
    op_error,
    set_attributes,
    set_operands,
    set_regions,
    set_results,
    set_successors,
)
from brogue.ir.elements import i32_array
from brogue.ir.fields import flatten, operands_in, segment_sizes, stored_value
from brogue.ir.locations import UNKNOWN_LOCATION, Location
from brogue.ir.operands import as_value, as_values, is_number
from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC, Field, OpSpec, count_variable
from brogue.ir.term import Attribute, Type, TypedAttr
from brogue.support.interning import remember
from brogue.support.spelling import suggestion


def create_op(
    spec: OpSpec,
    operands: Sequence[Value] = (),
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
    operands: Sequence[Value | Operation] = (),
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
        set_attributes(op, DictionaryAttr(discardable))


def _announce(op: Operation) -> None:
    builder = active_builder()
    if builder is not None:
        builder.add(op)


_ABSENT: Final = object()
_NO_GROUPS: Final[list[list[Any]]] = []
_OPTIONS: Final = ("result_types", "regions", "attributes", "location")


@final
class _Plan:
    """What the constructor of one kind of op works out once.

    Its arguments go into a list of slots: the operand fields, the properties, the successors, and the `_OPTIONS`.
    """

    def __init__(self, spec: OpSpec) -> None:
        names = [field.name for field in spec.operands] + [entry.name for entry in spec.properties]
        names += [field.name for field in spec.successors]
        self.spec = spec
        self.first_property = len(spec.operands)
        self.first_successor = self.first_property + len(spec.properties)
        self.first_option = len(names)
        self.slots = {name: at for at, name in enumerate(names)}  # by the names in the IR
        self.positional = [self.slots[name] for name in getattr(spec.cls, "_positional", ())]
        self.keywords = {name: len(names) + at for at, name in enumerate(_OPTIONS)}
        self.keywords.update({key: self.slots[name] for key, name in getattr(spec.cls, "_keywords", {}).items()})
        self.has_segments = spec.operand_segments >= 0 or any(field.segments for field in spec.operands)
        self.can_remember_types = not self.has_segments and spec.hook("infer_types") is None
        self.properties: dict[object, Any] = {}  # by the Python values that were given
        self.result_types: dict[object, list[Type]] = {}  # by the types of the operands and properties
        self.empty_slots: list[Any] = [_ABSENT] * self.first_option + [None] * len(_OPTIONS)


def _plan_of(spec: OpSpec) -> _Plan:
    plan = spec.constructor_plan
    if not isinstance(plan, _Plan):
        plan = spec.constructor_plan = _Plan(spec)
    return plan


def construct_from_call(op: Operation, args: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    """The constructor of a declared op, with the arguments as its caller wrote them."""
    cls: Any = type(op)
    spec: OpSpec | None = getattr(cls, "SPEC", None)
    if spec is None or (spec.cls is not cls and "SPEC" not in vars(cls)):
        raise TypeError(f"{cls.__name__} has no name='dialect.op', so it can only be a base class")
    plan = _plan_of(spec)
    if len(args) > len(plan.positional):
        raise TypeError(f"{cls.__name__} takes {len(plan.positional)} positional arguments, not {len(args)}")
    slots = plan.empty_slots[:]
    for at in range(len(args)):
        slots[plan.positional[at]] = args[at]
    if keywords:
        _fill_by_name(plan, slots, keywords)
    _construct(op, plan, slots)


def _fill_by_name(plan: _Plan, slots: list[Any], keywords: dict[str, Any]) -> None:
    cls = plan.spec.cls
    for keyword, value in keywords.items():
        slot = plan.keywords.get(keyword)
        if slot is None:
            raise TypeError(f"{cls.__name__} has no field '{keyword}'{suggestion(keyword, cls._keywords)}")
        if slot < plan.first_option and slots[slot] is not _ABSENT:
            raise TypeError(f"{cls.__name__} got two values for '{keyword}'")
        slots[slot] = value


@final
class Template:
    """Makes many ops of one class and the same properties, for a fraction of what its constructor costs.

    It infers and converts nothing, and is only for ops without segments, regions and successors.
    """

    def __init__(self, cls: Any, properties: dict[str, Any]) -> None:
        self._spec: OpSpec = cls.SPEC
        plan = _plan_of(self._spec)
        assert not (plan.has_segments or self._spec.regions or self._spec.successors)
        slots = plan.empty_slots[:]
        _fill_by_name(plan, slots, properties)
        self._properties: Any = _properties(plan, slots)

    def op(self, operands: list[Value], result_type: Type | None) -> Operation:
        op = new_op(self._spec, UNKNOWN_LOCATION, 0)
        op._properties = self._properties
        set_operands(op, operands)
        if result_type is not None:
            op._result = Value(result_type, op, None, 0)
        _announce(op)
        return op

    def value(self, operands: list[Value], type: Type) -> Value:
        return self.op(operands, type).result


def construct(op: Operation, spec: OpSpec, given: dict[str, Any], options: dict[str, Any]) -> None:
    """The same, where `given` is keyed by the fields' names in the IR, and `options` holds the common keywords."""
    plan = _plan_of(spec)
    slots = plan.empty_slots[:]
    for name, value in given.items():
        if name in plan.slots:
            slots[plan.slots[name]] = value
    slots[plan.first_option :] = [options.get(name) for name in _OPTIONS]
    _construct(op, plan, slots)


def _construct(op: Operation, plan: _Plan, slots: list[Any]) -> None:
    spec, at = plan.spec, plan.first_option
    types, regions, attributes, location = slots[at], slots[at + 1], slots[at + 2], slots[at + 3]
    if location is not None and not isinstance(location, Location):
        raise TypeError(f"`location` must be a Location, such as a FileLoc or a NameLoc, not {location!r}")
    initialize(op, spec, UNKNOWN_LOCATION if location is None else location, 0)
    op._properties = _properties(plan, slots)
    operands = None if plan.has_segments else _plain_operands(spec, slots)
    groups = _NO_GROUPS
    if operands is None:
        groups = [_operand_group(spec, each, slots[each.index]) for each in spec.operands]
    if plan.has_segments:
        _set_segments(op, slots, groups)
    if attributes:
        assign_attributes(op, attributes)
    if spec.regions:
        regions = list(regions or ())
        while len(regions) < len(spec.regions) - count_variable(spec.regions):
            regions.append(Region())
        set_regions(op, regions)
    try:
        if spec.successors:
            at = plan.first_successor
            set_successors(op, [b for each in spec.successors for b in _successors(spec, each, slots[at + each.index])])
        set_operands(op, _operand_values(op, groups, types) if operands is None else operands)
        if types is not None or spec.results or not plan.can_remember_types:
            set_results(op, _inferred_types(op, plan) if types is None else list(types))
        _announce(op)
    except BaseException:
        set_operands(op, [])  # a half-made op must not count as a user
        set_successors(op, [])
        raise


def _properties(plan: _Plan, slots: list[Any]) -> Any:
    """Ops that were given the same plain values share one tuple."""
    key: list[Any] | None = None
    is_plain = True
    for at in range(plan.first_property, plan.first_successor):
        value = slots[at]
        if value is not _ABSENT:
            is_plain = is_plain and _is_plain(value)
            if key is None:
                key = []
            key.append(-1 - at if isinstance(value, bool) else at)  # True is equal to 1
            key.append(value)
    if key is None:
        return plan.spec.initial_properties
    known = plan.properties.get(tuple(key)) if is_plain else None
    if known is not None:
        return known
    stored = list(plan.spec.initial_properties)
    for index, entry in enumerate(plan.spec.properties):
        if slots[plan.first_property + index] is not _ABSENT:
            stored[index] = stored_value(entry, slots[plan.first_property + index])
    return remember(plan.properties, tuple(key), tuple(stored)) if is_plain else tuple(stored)


def _is_plain(value: object) -> bool:
    """Whether it can be a key, and whatever is equal to it means the same. Floats are not: 0.0 is equal to -0.0."""
    if isinstance(value, tuple):
        return all(type(item) is int for item in value)
    return value is None or isinstance(value, (str, int, Type, frozenset))


def _plain_operands(spec: OpSpec, slots: list[Any]) -> list[Value] | None:
    """The usual case, in which each field was given a value, or a list or tuple of them; otherwise None."""
    values: list[Value] = []
    for field in spec.operands:
        given = slots[field.index]
        if isinstance(given, Value):
            values.append(given)
        elif field.arity == VARIADIC and isinstance(given, (list, tuple)):
            for item in given:
                if not isinstance(item, Value):
                    return None
                values.append(item)
        elif field.arity == SINGLE or given is not _ABSENT:
            return None
    return values


def _set_segments(op: Operation, slots: list[Any], groups: list[list[Any]]) -> None:
    spec, properties = op._spec, list(op._properties)
    for field in spec.operands:
        if field.segments:
            given = () if slots[field.index] is _ABSENT else slots[field.index]
            properties[spec.property_index[field.segments]] = i32_array([len(group) for group in given])
    if spec.operand_segments >= 0:
        properties[spec.operand_segments] = segment_sizes([len(group) for group in groups])
    op._properties = tuple(properties)


def _inferred_types(op: Operation, plan: _Plan) -> list[Type]:
    if not plan.can_remember_types:
        return infer_result_types(op)
    types: list[Type | None] = [use.value._type for use in op._uses]
    for attribute in op._properties:
        types.append(attribute.type if isinstance(attribute, TypedAttr) else None)
    key = tuple(types)
    known = plan.result_types.get(key)
    return remember(plan.result_types, key, infer_result_types(op)) if known is None else known


def _operand_group(spec: OpSpec, field: Field, given: object) -> list[Any]:
    """What was given for an operand field, as a list of values and numbers."""
    if isinstance(given, Value):
        return [given]
    given = None if given is _ABSENT else given
    if given is None and field.arity == SINGLE:
        raise TypeError(f"'{spec.name}' needs a value for '{field.name}'")
    if given is None:
        return []
    items = flatten(field, given) if isinstance(given, (list, tuple, Operation)) or not is_number(given) else [given]
    for at, item in enumerate(items):
        if isinstance(item, Operation):
            items[at] = only_result(item)
        elif not isinstance(item, Value) and not is_number(item):
            raise TypeError(f"'{field.name}' of '{spec.name}' must be a Value, not {item!r}")
    return items


def _operand_values(op: Operation, groups: list[list[Any]], result_types: Any) -> list[Value]:
    """A number becomes a constant of the type that the op's constraints and other fields call for."""
    values: list[Value] = []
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


def _successors(spec: OpSpec, field: Field, given: Any) -> list[Any]:
    if isinstance(given, Block) and field.arity == SINGLE:
        return [given]
    blocks = [] if given is _ABSENT else flatten(field, given)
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
