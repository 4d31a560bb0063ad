"""Reads the section that holds ops, regions and blocks."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from brogue.bytecode import encoding as code
from brogue.bytecode.builtin_reader import BuiltinReader, as_location
from brogue.bytecode.properties import Properties, read_properties, split_attributes, stored_order
from brogue.bytecode.use_order import UseOrder, read_use_orders
from brogue.ir.attributes import DictionaryAttr
from brogue.ir.basic_types import NONE
from brogue.ir.context import Context, unregistered_spec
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
    results_of,
    set_attributes,
    set_regions,
    set_successors,
)
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.ir.spec import OpSpec
from brogue.ir.term import Type
from brogue.ir.traits import CUSTOM_ENCODING
from brogue.support.diagnostics import Error, Position
from brogue.support.limits import is_too_deep, nesting_message
from brogue.support.source import Source
from brogue.text.parsing.properties import convert_properties

_COLUMN_BITS: Final = 24
_FILE_POINT_BYTE: Final = code.FILE_POINT << 1 | 1


@final
class _NamedFile(Source):
    """A file that locations name. An offset in it packs a line and a column, so an op needs no location object."""

    def __init__(self, name: str) -> None:
        self.name = name

    def line_and_column(self, offset: int) -> tuple[int, int]:
        return offset >> _COLUMN_BITS, offset & ((1 << _COLUMN_BITS) - 1)

    def position(self, offset: int) -> Position:
        line, column = self.line_and_column(offset)
        return Position(self.name, line, column)

    def line_text(self, line: int) -> str | None:
        return None


@final
class OpName:
    """An entry of the file's table of op names, and what has been decoded for ops of that name."""

    def __init__(self, dialect: str, name: str, was_registered: bool) -> None:
        self.dialect = dialect
        self.name = f"{dialect}.{name}" if name else dialect
        self.was_registered = was_registered
        self.spec: OpSpec | None = None
        self.order: list[int] = []
        self.properties: dict[int, Properties] = {}
        self.attributes: dict[int, tuple[Properties | None, DictionaryAttr]] = {}


@final
class OpReader(BuiltinReader):
    def __init__(self, data: bytes, context: Context) -> None:
        super().__init__(data, context)
        self.is_from_brogue = False
        self.op_names: list[OpName] = []
        self.property_spans: list[tuple[int, int]] = []
        self._values: list[Value | None] = []  # of the regions around, up to an isolated one
        self._next_value: i64 = 0
        self._blocks: list[Block] = []
        self._depth: i64 = 0
        self._budget: i64 = 0
        self._use_orders: list[UseOrder] = []
        self._files: dict[int, _NamedFile] = {}
        self._last_file: _NamedFile | None = None
        self._last_file_index: i64 = -1

    def read_top_level(self, block: Block) -> None:
        self._budget = self.end - self.at
        header = self.small()
        if header & 1:
            raise Error("the top-level block cannot have arguments")
        for _ in range(self.check_count(header >> 1)):
            self._read_op(block)
        self.expect_end("the IR")
        for order in self._use_orders:
            order.apply()

    def _reserve(self) -> i64:
        """A number of regions, blocks or values. Each takes a byte further on, however the claims are nested."""
        return self._spend(self.count())

    def _spend(self, count: i64) -> i64:
        self._budget -= count
        if self._budget < 0:
            raise Error("the bytecode claims more regions, blocks and values than it has bytes")
        return count

    def _read_op(self, block: Block) -> None:
        name = self.op_names[self.index(len(self.op_names), "operation name")]
        spec = name.spec
        if spec is None:
            spec = self._resolve(name)
        mask = self.byte()
        op = self._new_op(spec, self.small())
        inherent: Properties | None = None
        if mask & code.HAS_ATTRIBUTES:
            inherent, discardable = self._attributes(name, spec, self.small())
            set_attributes(op, discardable)
        if mask & code.HAS_PROPERTIES:
            if inherent is not None:
                raise Error(f"'{spec.name}' op has properties both in its attributes and apart from them")
            op._properties = self._properties(name, spec, self.small())
        elif inherent is not None:
            op._properties = inherent
        if mask & code.HAS_RESULTS:
            count = self.count()
            if self._depth == 0:
                self._values.extend([None] * int(count))
            adopt_results(op, [self._define(self.type()) for _ in range(count)])
        if mask & code.HAS_OPERANDS:
            give_operands(op, self._read_operands())
        if mask & code.HAS_SUCCESSORS:
            blocks = self._blocks
            set_successors(op, [blocks[self.index(len(blocks), "successor")] for _ in range(self.count())])
        if mask & code.HAS_USE_ORDERS and self.version >= code.USE_ORDERS:
            read_use_orders(self, list(results_of(op)), self._use_orders)
        link_op(block, op, None)
        if mask & code.HAS_REGIONS:
            self._read_regions(op)

    def _resolve(self, name: OpName) -> OpSpec:
        if not name.name or "\0" in name.name:
            raise Error(f"invalid operation name {name.name!r}")
        dialect = self.dialect(name.name.partition(".")[0])
        cls = None if dialect is None else dialect.op(name.name)
        if cls is None and name.dialect in self.stand_ins:
            raise Error(f"'{name.name}' is from a later version of its dialect than brogue knows")
        spec: OpSpec = unregistered_spec(name.name) if cls is None else cls.SPEC
        name.spec = spec
        name.order = stored_order(spec, self.version)
        return spec

    def _new_op(self, spec: OpSpec, location: i64) -> Operation:
        if location < len(self.attributes) and self.attributes[location] is None:
            start: i64 = self.entries.starts[location]
            stop: i64 = self.entries.starts[location + 1]
            if start < stop and self.data[start] == _FILE_POINT_BYTE and self.entries.encodings[location] == "builtin":
                at, end = self.at, self.end
                self.enter(start + 1, stop)
                file = self._file()
                line, column = self.small(), self.small()
                is_usual = self.at == stop and line >> 32 == 0 and column >> _COLUMN_BITS == 0
                self.enter(at, end)
                if is_usual:
                    return new_op(spec, file, line << _COLUMN_BITS | column)
        return new_op(spec, as_location(self.attribute_at(location)), 0)

    def _file(self) -> _NamedFile:
        at = self.at
        index = self.small()
        file = self._last_file if index == self._last_file_index else self._files.get(index)
        if file is None:
            self.at = at
            file = self._files[index] = _NamedFile(self.string_attribute())
        self._last_file, self._last_file_index = file, index
        return file

    def _attributes(self, name: OpName, spec: OpSpec, index: int) -> tuple[Properties | None, DictionaryAttr]:
        known = name.attributes.get(index)
        if known is None:
            given = self.attribute_at(index)
            if not isinstance(given, DictionaryAttr):
                raise Error(f"expected the attributes of '{spec.name}' to be a dictionary")
            known = name.attributes[index] = split_attributes(spec, given)
        return known

    def _properties(self, name: OpName, spec: OpSpec, index: int) -> Properties:
        known = name.properties.get(index)
        if known is not None:
            return known
        if index >= len(self.property_spans):
            raise Error(f"invalid properties index: {index}")
        at, end = self.at, self.end
        start, stop = self.property_spans[index]
        self.enter(start, stop)
        if not name.was_registered:
            properties = convert_properties(spec, self.attribute())
        elif CUSTOM_ENCODING in spec.traits and not self.is_from_brogue:
            raise Error(f"the properties of '{spec.name}' are encoded by C++ that brogue does not have").note(
                "have the file written as text or as bytecode version 4"
            )
        elif spec.registered:
            properties = read_properties(self, spec, name.order)
        else:
            raise Error(f"the properties of '{spec.name}' cannot be decoded without its definition").note(
                f"load the dialect '{name.dialect}', or have the file written as text or as bytecode version 4"
            )
        self.expect_end(f"the properties of '{spec.name}'")
        self.enter(at, end)
        name.properties[index] = properties
        return properties

    def _define(self, type: Type) -> Value:
        values = self._values
        number = self._next_value
        if number >= len(values):
            raise Error("the region defines more values than it declares")
        self._next_value = number + 1
        value = values[number]
        if value is None:
            value = values[number] = Value(type, None, None, 0)
        else:  # made by an earlier use; filling it in keeps its uses in reading order
            value._type = type
        return value

    def _read_operands(self) -> list[Value]:
        values = self._values
        operands: list[Value] = []
        for _ in range(self.count()):
            number = self.index(len(values), "value")
            value = values[number]
            if value is None:
                value = values[number] = Value(NONE, None, None, 0)
            operands.append(value)
        return operands

    def _read_regions(self, op: Operation) -> None:
        header = self.small()
        is_isolated = header & 1 != 0
        count = self._spend(self.check_count(header >> 1))
        if count == 0:
            return
        if is_too_deep(self._depth):  # the outermost module, which text may imply, is not counted
            raise Error(nesting_message())
        self._depth += 1
        values, next_value, blocks, end = self._values, self._next_value, self._blocks, self.end
        in_section = is_isolated and self.version >= code.REGION_SECTIONS
        if is_isolated:
            self._values = []
        if in_section:
            kind, start, stop = self.section()
            if kind != code.IR_SECTION:
                raise Error("expected IR section for region")
            self.enter(start, stop)
        set_regions(op, [self._read_region() for _ in range(count)])
        if in_section:
            self.expect_end("a region")
        self._values, self._next_value, self._blocks, self.end = values, next_value, blocks, end
        self._depth -= 1

    def _read_region(self) -> Region:
        region = Region()
        block_count = self._reserve()
        if block_count == 0:
            return region
        values = self._values
        first = len(values)
        self._next_value = first
        values.extend([None] * int(self._reserve()))
        blocks = self._blocks = [region.append(Block()) for _ in range(block_count)]
        for block in blocks:
            header = self.small()
            if header & 1:
                self._read_arguments(block)
            for _ in range(self.check_count(header >> 1)):
                self._read_op(block)
        for number in range(self._next_value, len(values)):
            if values[number] is not None:
                raise Error("not all forward operand references were resolved")
        del values[first:]
        return region

    def _read_arguments(self, block: Block) -> None:
        for _ in range(self.count()):
            flagged = self.small() if self.version >= code.OPTIONAL_ARGUMENT_LOCATIONS else self.small() << 1 | 1
            argument = self._define(self.type_at(flagged >> 1))
            adopt_argument(block, argument, self.location() if flagged & 1 else UNKNOWN_LOCATION, 0)
        if self.version >= code.USE_ORDERS and self.boolean():
            read_use_orders(self, block._arguments, self._use_orders)
