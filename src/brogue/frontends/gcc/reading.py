"""Builds ops from the bridge's description of a function, and notes how they were, to tell later what has changed.

Each op comes as `[name, results, operands, position, properties, successors]`, with values known by their ids.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.dialects import plugin
from brogue.dialects.plugin.expressions import attribute_type
from brogue.frontends.gcc.type_table import TypeTable
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, TypeAttr
from brogue.ir.core import Block, Operation, Region, Use, Value, link_op, new_op, set_regions, set_successors
from brogue.ir.locations import UNKNOWN_LOCATION, FileLoc, Location
from brogue.ir.spec import OpSpec
from brogue.ir.term import Attribute, Type

_TYPE_KINDS: Final = "integer float pointer array vector function struct boolean void undef".split()


def _integer(number: int | str) -> int:
    return int(number, 16) if isinstance(number, str) else number


class _Slot:
    """One property of one kind of op, with the attribute for each value that it has had."""

    def __init__(self, spec: OpSpec, name: str) -> None:
        self.index = spec.property_index[name]
        self.wrap: Callable[[Any], Attribute | None] = spec.properties[self.index].constraint.wrap
        self.known: dict[object, Attribute | None] = {}


class _Kind:
    def __init__(self, name: str) -> None:
        self.spec: OpSpec = plugin.DIALECT.op(f"Plugin.{name}").SPEC
        self.slots = {each.name: _Slot(self.spec, each.name) for each in self.spec.properties}
        self.needs_types = name in ("constant value", "declaration", "function", "catch", "switch")


_kinds: Final[dict[str, _Kind]] = {}


def location_from(position: list[Any]) -> Location:
    return FileLoc(position[0], position[1], position[2]) if position[0] else UNKNOWN_LOCATION


def _convert(given: dict[str, Any], table: TypeTable, result: Type | None) -> None:
    """Replace the properties that the wire has in another form."""
    if result is not None:
        held: Any = attribute_type(result)
        init = given["init"]
        is_real = "defCode" in given
        given["init"] = FloatAttr(float.fromhex(init), held) if is_real else IntegerAttr(_integer(init), held)
    if "type" in given:
        if "symName" in given:
            given["typeID"] = _TYPE_KINDS.index(table.descriptions[given["type"]][0])
        given["type"] = table.get(given["type"])
    if "types" in given:
        given["types"] = ArrayAttr([TypeAttr(table.get(number)) for number in given["types"]])
    if "caseLows" in given:
        for name in ("caseLows", "caseHighs"):
            given[name] = [_integer(number) for number in given[name]]


def make_op(name: str, given: dict[str, Any], location: Location, table: TypeTable, result: Type | None) -> Operation:
    kind = _kinds.get(name)
    if kind is None:
        kind = _kinds[name] = _Kind(name)
    if kind.needs_types:
        _convert(given, table, result)
    op = new_op(kind.spec, location, 0)
    properties = list(op._properties)
    slots = kind.slots
    for key, value in given.items():
        slot = slots[key]
        if type(value) is list:
            value = tuple(value)
        attribute = slot.known.get(value)
        if attribute is None:
            attribute = slot.known[value] = slot.wrap(value)
        properties[slot.index] = attribute
    op._properties = tuple(properties)
    return op


def _survey(function: Operation) -> list[tuple[Any, ...]]:
    """All that an edit can change: `(block, arguments)`, then `(op, properties, operands, successors)` for each op."""
    found: list[tuple[Any, ...]] = []
    for block in function._regions[0].blocks:
        found.append((block, block._arguments.copy()))
        op = block._first
        while op is not None:
            found.append((op, op._properties, [use.value for use in op._uses], op._successors))
            op = op._next
    return found


class Original:
    """A function as GCC sent it. The value of the id `first + i` is `values[i]`."""

    def __init__(self, message: dict[str, Any], table: TypeTable) -> None:
        self.first: int = message["first"]
        self.is_nested: bool = message["nested"]
        made = table.made
        self.types: list[Any] = [None if n < 0 else made.get(n) or table.get(n) for n in message["values"]]
        self.values: list[Any] = [None if type is None else Value(type, None, None, 0) for type in self.types]
        self.blocks = [Block() for _ in message["blocks"]]
        locations = [location_from(position) for position in message["positions"]]
        for index, block in enumerate(self.blocks):
            arguments, records = message["blocks"][index]
            self._fill(block, arguments, records, locations, table)
        self.function: Any = make_op("function", message["function"], locations[0], table, None)
        set_regions(self.function, [Region(self.blocks)])
        self.properties = self.function._properties
        self.survey = _survey(self.function)

    def _fill(
        self, block: Block, arguments: list[int], records: list[Any], locations: list[Location], table: TypeTable
    ) -> None:
        values, first = self.values, self.first
        for index, number in enumerate(arguments):
            value: Value[Any] = values[number - first]
            value._block, value.index = block, index
            block._arguments.append(value)
        for name, results, operands, position, given, successors in records:
            op = make_op(name, given, locations[position], table, self.types[results[0] - first] if results else None)
            if results:
                op._results = [values[number - first] for number in results]
                for index, value in enumerate(op._results):
                    value._op, value.index = op, index
            if operands:
                op._uses = [Use(op, index, values[number - first]) for index, number in enumerate(operands)]
            if successors:
                set_successors(op, [self.blocks[number] for number in successors])
            link_op(block, op, None)

    def is_changed(self) -> bool:
        function: Operation = self.function
        if function._erased or function._properties != self.properties or _survey(function) != self.survey:
            return True
        return [None if value is None else value._type for value in self.values] != self.types
