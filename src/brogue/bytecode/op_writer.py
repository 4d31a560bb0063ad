"""Writes the section that holds ops, regions and blocks."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from brogue.bytecode import encoding as code
from brogue.bytecode.encoder import Encoder
from brogue.bytecode.properties import (
    Properties,
    check_fits_dictionary,
    merged_attributes,
    stored_order,
    write_properties,
)
from brogue.bytecode.term_writer import TermWriter
from brogue.bytecode.use_order import UseOrder, unusual_use_orders, write_use_orders
from brogue.ir.attributes import EMPTY_DICTIONARY
from brogue.ir.core import Block, Operation, Region, Value, location_of, nested_ops, op_error, result_count, results_of
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.ir.spec import OpSpec
from brogue.ir.traits import CUSTOM_ENCODING, PROPERTIES_AS_ATTRIBUTES
from brogue.support.diagnostics import Error
from brogue.support.limits import is_too_deep, nesting_message


@final
class OpKind:
    """An entry of the file's table of op names, and the properties written for ops of that name."""

    def __init__(self, spec: OpSpec, index: i64, version: int) -> None:
        self.index = index
        self.order = stored_order(spec, version)
        # MLIR takes any op's own attributes from its dictionary, whatever encoding the op has for them.
        is_encoded = PROPERTIES_AS_ATTRIBUTES not in spec.traits and CUSTOM_ENCODING not in spec.traits
        self.in_dictionary = version < code.PROPERTIES or not is_encoded
        self.properties: dict[Properties, int] = {}


@final
class OpWriter(TermWriter):
    def __init__(self, version: int) -> None:
        super().__init__(version)
        self.kinds: dict[OpSpec, OpKind] = {}
        self.properties: dict[bytes, int] = {}
        self._values: dict[Value, int] = {}  # of the regions around, up to an isolated one
        self._blocks: dict[Block, int] = {}
        self._op_numbers: dict[Operation, int] = {}
        self._depth: i64 = 0

    def write_top_level(self, op: Operation) -> None:
        if self.version >= code.USE_ORDERS:
            self._op_numbers = {inner: number for number, inner in enumerate(nested_ops(op, False))}
        self._number(list(results_of(op)))
        self.out.flagged(1, False)
        self._write_op(op)

    def _number(self, values: list[Value]) -> None:
        numbers = self._values
        for value in values:
            numbers[value] = len(numbers)

    def _write_op(self, op: Operation) -> None:
        spec = op._spec
        kind = self.kinds.get(spec)
        if kind is None:
            kind = self.kinds[spec] = OpKind(spec, len(self.kinds), self.version)
        attributes = op._parts.attributes
        properties = -1
        try:
            if kind.in_dictionary:
                check_fits_dictionary(op)
                attributes = merged_attributes(op)
            elif op._properties:
                properties = self._properties_index(kind, spec, op._properties)
        except Error as error:
            raise op_error(op, error.message) from None
        orders = self._use_orders(list(results_of(op)))
        out = self.out
        out.small(kind.index)
        out.byte(
            (code.HAS_ATTRIBUTES if attributes is not EMPTY_DICTIONARY else 0)
            | (code.HAS_PROPERTIES if properties >= 0 else 0)
            | (code.HAS_RESULTS if result_count(op) else 0)
            | (code.HAS_OPERANDS if op._uses else 0)
            | (code.HAS_SUCCESSORS if op._parts.successors else 0)
            | (code.HAS_USE_ORDERS if orders is not None else 0)
            | (code.HAS_REGIONS if op._parts.regions else 0)
        )
        self.attribute(location_of(op))
        if attributes is not EMPTY_DICTIONARY:
            self.attribute(attributes)
        if properties >= 0:
            out.small(properties)
        if result_count(op):
            out.small(result_count(op))
            for result in results_of(op):
                self.type(result._type)
        if op._uses:
            self._write_operands(op)
        if op._parts.successors:
            self._write_successors(op)
        if orders is not None:
            write_use_orders(out, orders, result_count(op) > 1)
        if op._parts.regions:
            self._write_regions(op)

    def _properties_index(self, kind: OpKind, spec: OpSpec, properties: Properties) -> int:
        index = kind.properties.get(properties)
        if index is None:
            out, self.out = self.out, Encoder()
            if spec.registered:
                write_properties(self, spec, kind.order, properties)
            else:
                self.attribute(properties[0])
            index = kind.properties[properties] = self.properties.setdefault(self.out.to_bytes(), len(self.properties))
            self.out = out
        return index

    def _use_orders(self, values: list[Value]) -> list[UseOrder] | None:
        return unusual_use_orders(values, self._op_numbers) if self.version >= code.USE_ORDERS else None

    def _write_operands(self, op: Operation) -> None:
        out = self.out
        out.small(len(op._uses))
        for use in op._uses:
            number = self._values.get(use.value)
            if number is None:
                raise op_error(op, f"cannot be written as bytecode: operand #{use.index} is defined out of its reach")
            out.small(number)

    def _write_successors(self, op: Operation) -> None:
        self.out.small(len(op._parts.successors))
        for block in op._parts.successors:
            number = self._blocks.get(block)
            if number is None:
                raise op_error(op, "cannot be written as bytecode: a successor is in another region")
            self.out.small(number)

    def _write_regions(self, op: Operation) -> None:
        if is_too_deep(self._depth):
            raise op_error(op, nesting_message(), False)
        is_isolated = op._spec.is_isolated or (self._depth == 0 and not result_count(op))
        in_section = is_isolated and self.version >= code.REGION_SECTIONS
        out, values, blocks = self.out, self._values, self._blocks
        out.flagged(len(op._parts.regions), is_isolated)
        if is_isolated:
            self._values = {}
        if in_section:
            self.out = Encoder()
        self._depth += 1
        for region in op._parts.regions:
            self._write_region(region)
        self._depth -= 1
        if in_section:
            out.section(code.IR_SECTION, self.out)
        self.out, self._values, self._blocks = out, values, blocks

    def _write_region(self, region: Region) -> None:
        blocks = region.blocks
        self.out.small(len(blocks))
        if not blocks:
            return
        outer_count = len(self._values)
        for block in blocks:
            self._number(block._arguments)
            op = block._first
            while op is not None:
                self._number(list(results_of(op)))
                op = op._next
        count = len(self._values) - outer_count
        self.out.small(count)
        self._blocks = {block: number for number, block in enumerate(blocks)}
        for block in blocks:
            self.out.flagged(block._count, bool(block._arguments))
            if block._arguments:
                self._write_arguments(block._arguments)
            op = block._first
            while op is not None:
                self._write_op(op)
                op = op._next
        for _ in range(count):
            self._values.popitem()

    def _write_arguments(self, arguments: list[Value]) -> None:
        out = self.out
        out.small(len(arguments))
        for argument in arguments:
            location = argument.location
            if self.version < code.OPTIONAL_ARGUMENT_LOCATIONS:
                self.type(argument._type)
                self.attribute(location)
                continue
            out.flagged(self.type_index(argument._type), location is not UNKNOWN_LOCATION)
            if location is not UNKNOWN_LOCATION:
                self.attribute(location)
        if self.version >= code.USE_ORDERS:
            orders = self._use_orders(arguments)
            out.byte(0 if orders is None else code.HAS_USE_ORDERS)
            if orders is not None:
                write_use_orders(out, orders, len(arguments) > 1)
