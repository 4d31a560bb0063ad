"""Builds ops from the bridge's description of a function, and notes how they were, to tell later what has changed.

A block is one list of numbers: its arguments, then for each op its form, id, position, results, operands and
successors. Each group starts with its length, and a value is known by its id.
"""

from __future__ import annotations

from typing import Any, Final, final

from brogue.dialects import plugin
from brogue.dialects.plugin.codes import UI64
from brogue.dialects.plugin.types import attribute_type
from brogue.frontends.gcc.type_table import TypeTable
from brogue.ir.access import operand_at, operand_count, store_properties, stored_properties
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, TypeAttr
from brogue.ir.constraints import Constraint
from brogue.ir.core import (
    Block,
    Operation,
    Region,
    Value,
    adopt_argument,
    adopt_results,
    give_operands,
    link_op,
    new_op,
    set_regions,
    set_successors,
)
from brogue.ir.locations import UNKNOWN_LOCATION, FileLoc, Location
from brogue.ir.spec import OpSpec
from brogue.ir.term import Attribute, Type

_TYPE_KINDS: Final = "integer float pointer array vector function struct boolean void undef".split()

_ids: Final[list[Any]] = [(None,)]  # how the properties of an op start, for each id


def _integer(number: int | str) -> int:
    return int(number, 16) if isinstance(number, str) else number


def location_from(position: list[Any]) -> Location:
    return FileLoc(position[0], position[1], position[2]) if position[0] else UNKNOWN_LOCATION


@final
class _Slot:
    """A property of a kind of op, with the attribute for each value that it has had."""

    def __init__(self, index: int, constraint: Constraint) -> None:
        self.index = index
        self.constraint = constraint
        self.attributes: dict[object, Attribute | None] = {}


@final
class _Kind:
    def __init__(self, name: str) -> None:
        self.spec: OpSpec = plugin.DIALECT.op(f"Plugin.{name}").SPEC
        self.slots = {each.name: _Slot(index, each.constraint) for index, each in enumerate(self.spec.properties)}

    def properties(self, given: dict[str, Any]) -> list[Attribute | None]:
        properties = list(self.spec.initial_properties)
        for name, value in given.items():
            slot = self.slots[name]
            key: object = tuple(value) if isinstance(value, list) else value
            attribute = slot.attributes.get(key)
            if attribute is None:
                attribute = slot.attributes[key] = slot.constraint.wrap(value)
            properties[slot.index] = attribute
        return properties


_kinds: Final[dict[str, _Kind]] = {}


def _kind(name: str) -> _Kind:
    kind = _kinds.get(name)
    if kind is None:
        kind = _kinds[name] = _Kind(name)
    return kind


@final
class Forms:
    """The forms of a unit, by number. A form is a kind of op, with all its properties after the id."""

    def __init__(self, table: TypeTable) -> None:
        self.table = table
        self.specs: list[OpSpec] = []
        self.properties: list[Any] = []

    def extend(self, described: list[Any]) -> None:
        for name, given in described:
            kind = _kind(name)
            self._convert(given)
            self.specs.append(kind.spec)
            self.properties.append(tuple(kind.properties(given)[1:]))

    def make(self, name: str, given: dict[str, Any], location: Location) -> Operation:
        kind = _kind(name)
        self._convert(given)
        op = new_op(kind.spec, location, 0)
        store_properties(op, tuple(kind.properties(given)))
        return op

    def _convert(self, given: dict[str, Any]) -> None:
        """Replace the properties that the wire has in another shape."""
        table = self.table
        if "of" in given:
            held: Any = attribute_type(table.get(given.pop("of")))
            init, is_real = given["init"], "defCode" in given
            given["init"] = FloatAttr(float.fromhex(init), held) if is_real else IntegerAttr(_integer(init), held)
        elif "type" in given:
            if "symName" in given:
                given["typeID"] = _TYPE_KINDS.index(table.descriptions[given["type"]][0])
            given["type"] = table.get(given["type"])
        elif "types" in given:
            given["types"] = ArrayAttr([TypeAttr(table.get(number)) for number in given["types"]])
        elif "caseLows" in given:
            for name in ("caseLows", "caseHighs"):
                given[name] = [_integer(number) for number in given[name]]


def _survey(function: Operation) -> list[object]:
    """All that an edit can change, in one list: each block and its arguments, and each op with its properties, its
    successors and its operands."""
    found: list[object] = []
    for block in function.regions[0].blocks:
        found.append(block)
        for argument in block.arguments:
            found.append(argument)
        op = block.first_op
        while op is not None:
            found.append(op)
            found.append(stored_properties(op))
            found.append(op.successors)
            for index in range(operand_count(op)):
                found.append(operand_at(op, index))
            op = op.next_op
    return found


@final
class Original:
    """A function as GCC sent it. The value of the id `first + i` is `values[i]`."""

    def __init__(self, message: dict[str, Any], forms: Forms) -> None:
        self.first: int = message["first"]
        self.is_nested: bool = message["nested"]
        self.name: str = message["function"]["funcName"]
        table = forms.table
        forms.extend(message["forms"])
        numbers: list[int] = message["values"]
        while len(_ids) < self.first + len(numbers):
            _ids.append((UI64.wrap(len(_ids)),))
        made = {number: table.get(number) for number in set(numbers) if number >= 0}
        self.types: list[Type | None] = [made.get(number) for number in numbers]
        self.values: list[Any] = [None if type is None else Value(type, None, None, 0) for type in self.types]
        self.blocks = [Block() for _ in message["blocks"]]
        locations = [location_from(position) for position in message["positions"]]
        for index, block in enumerate(self.blocks):
            self._fill(block, message["blocks"][index], locations, forms)
        self.function: Any = forms.make("function", message["function"], locations[0])
        set_regions(self.function, [Region(self.blocks)])
        self.properties: object = stored_properties(self.function)
        self._survey = _survey(self.function)

    def _fill(self, block: Block, numbers: list[int], locations: list[Location], forms: Forms) -> None:
        values, first, specs, properties = self.values, self.first, forms.specs, forms.properties
        for index in range(numbers[0]):
            adopt_argument(block, values[numbers[1 + index] - first], UNKNOWN_LOCATION, 0)
        at = 1 + numbers[0]
        while at < len(numbers):
            op = new_op(specs[numbers[at]], locations[numbers[at + 2]], 0)
            start: Any = _ids[numbers[at + 1]]
            store_properties(op, start + properties[numbers[at]])
            count = numbers[at + 3]
            at += 4
            if count:
                adopt_results(op, [values[numbers[at + index] - first] for index in range(count)])
            at += count + 1
            count = numbers[at - 1]
            if count:
                give_operands(op, [values[numbers[at + index] - first] for index in range(count)])
            at += count + 1
            count = numbers[at - 1]
            if count:
                set_successors(op, [self.blocks[numbers[at + index]] for index in range(count)])
            at += count
            link_op(block, op, None)

    def is_changed(self) -> bool:
        function: Operation = self.function
        if function.is_erased or stored_properties(function) != self.properties or _survey(function) != self._survey:
            return True
        for index, type in enumerate(self.types):
            if type is not None:
                value: Value = self.values[index]
                if value.type is not type:
                    return True
        return False

    def records(self) -> list[Any]:
        """For each op as it was: its block, itself, its properties, its operands and its successors."""
        records: list[Any] = []
        block = self.blocks[0]
        operands: list[object] = []
        for at, entry in enumerate(self._survey):
            if isinstance(entry, Value):
                operands.append(entry)
            elif isinstance(entry, Block):
                block, operands = entry, []
            elif isinstance(entry, Operation):
                operands = []
                records.append((block, entry, self._survey[at + 1], operands, self._survey[at + 2]))
        return records
