"""What an op's custom syntax is read with: operands, successors, arguments and regions, and their scopes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import final

from mypy_extensions import i64, mypyc_attr

from brogue.ir.construction import assign_attributes, infer_result_types
from brogue.ir.context import Context
from brogue.ir.core import (
    Block,
    Operation,
    Region,
    Value,
    adopt_argument,
    give_operands,
    link_op,
    new_op,
    set_regions,
    set_results,
    set_successors,
)
from brogue.ir.elements import i32_array
from brogue.ir.locations import Location
from brogue.ir.spec import OPERAND_SEGMENTS, OpSpec
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error, Position
from brogue.support.source import Source
from brogue.text.lexer import ATTRIBUTE_NAME, BLOCK_NAME, VALUE_NAME, name_end
from brogue.text.parsing.asm_parser import integer_value
from brogue.text.parsing.properties import settle_properties
from brogue.text.parsing.term_parser import TermParser


@final
@mypyc_attr(acyclic=True)
class OperandName:
    """A use of `%name` or `%name#1` whose type is not known yet; `OpParser.resolve` makes it a value."""

    def __init__(self, key: str, start: i64) -> None:
        self.key = key  # `%name#0` is `%name`
        self.start = start


@final
class Argument:
    """An argument of a region that is still to be read. Set `type` before passing it to `parse_region`."""

    def __init__(self, name: OperandName | None, type: Type | None = None) -> None:
        self.name = name
        self.type = type
        self.attributes: dict[str, Attribute] = {}
        self.location: Location | str | None = None  # a string names an alias that is defined further on
        self.location_start = 0


@final
class OpState:
    """The parts of an op, for a `parse` hook to fill in. `attributes` takes properties too.

    Set `result_types` to None to have them inferred. Regions that are missing at the end are made empty.
    """

    def __init__(self) -> None:
        self.operands: list[Value] = []
        self.result_types: list[Type] | None = []
        self.attributes: dict[str, Attribute] = {}
        self.regions: list[Region] = []
        self.successors: list[Block] = []

    def add_segments(self, *groups: Sequence[Value]) -> None:
        """Give all operands, one list for each field, to an op that records segment sizes."""
        self.operands = [value for group in groups for value in group]
        self.attributes[OPERAND_SEGMENTS] = i32_array([len(group) for group in groups])


@final
class _Scope:
    """The names that one region defines."""

    def __init__(self, outer: _Scope | None) -> None:
        self.outer = outer
        self.values: list[str] = []
        self.blocks: dict[str, Block] = {}
        self.undefined_blocks: dict[Block, int] = {}


class OpParser(TermParser):
    """The parser that `parse` hooks and custom directives receive."""

    def __init__(self, context: Context, source: Source, begin: int, end: int) -> None:
        super().__init__(context, source, begin, end)
        self.names_results = False  # whether `%name =` stands before the op that was begun last
        self.result_name = ""  # that name, if there is just one
        self.result_groups: list[tuple[str, int]] = []  # otherwise each name, and how many results it has
        self.names: dict[Value | Block, str] | None = None  # if set, it is given the name of each value and block
        self.read_blocks: Callable[[Block], None] | None = None  # these two are for `text.recovery`
        self.unread_type: Type | None = None
        self._values: dict[str, Value] = {}
        self._undefined: dict[Value, int] = {}  # stand-ins for values used before their definition
        self._scope = _Scope(None)
        self._late_locations: list[tuple[object, str, int]] = []

    def parse_op(self, block: Block) -> None:
        """Read one op, with its result names, into `block`."""
        raise NotImplementedError

    @property
    def result_names(self) -> list[tuple[str, int]]:
        """The names that stand before the op that was begun last, each with its number of results."""
        if not self.names_results:
            return []
        return [(self.result_name, 1)] if self.result_name else self.result_groups

    def parse_op_name(self) -> OpSpec:
        """Read the name of an op, as the custom form has it."""
        raise NotImplementedError

    def parse_generic_op(self) -> Operation:
        """Read `"name"(...) : type`."""
        raise NotImplementedError

    def parse_operand(self) -> OperandName:
        if self.kind != VALUE_NAME:
            raise self.expected("expected SSA operand")
        operand = OperandName(self.spelling, self.start)
        self.advance()
        if self.kind == ATTRIBUTE_NAME:
            if not self.spelling[1:].isdigit():
                raise self.syntax_error("invalid SSA value result number")
            number = integer_value(self.spelling[1:])
            if number:
                operand.key = f"{operand.key}#{number}"
            self.advance()
        return operand

    def accept_operand(self) -> OperandName | None:
        return self.parse_operand() if self.kind == VALUE_NAME else None

    def parse_operands(self, opener: str = "") -> list[OperandName]:
        """Any number of operands between commas, inside the bracket `opener` if one is given."""
        if opener:
            return self.parse_list(self.parse_operand, opener, " in operand list")
        operands = []
        if self.kind == VALUE_NAME:
            operands.append(self.parse_operand())
            while self.accept(","):
                operands.append(self.parse_operand())
        return operands

    def accept_operands(self, opener: str) -> list[OperandName]:
        """Operands in a bracket; none if `opener` is not next."""
        return self.parse_operands(opener) if self.spelling == opener else []

    def resolve(self, operand: OperandName, type: Type) -> Value:
        value = self._values.get(operand.key)
        if value is None:
            return self._use_before_definition(operand, type)
        if value._type is not type:
            if value._type is self.unread_type:
                return Value(type, value._op, value._site, value.index)
            name = operand.key.partition("#")[0]
            message = f"use of value '{name}' expects different type than prior uses: '{type}' vs '{value._type}'"
            prior = self._first_mention(operand.key)
            raise self.syntax_error(message, operand.start).note("prior use here", prior)
        return value

    def known_type(self, operand: OperandName) -> Type | None:
        """That of a value which has been defined or used before, for a syntax that leaves it out."""
        value = self._values.get(operand.key)
        return None if value is None else value._type

    def resolve_all(self, operands: Sequence[OperandName], types: Type | Sequence[Type], at: int = -1) -> list[Value]:
        """Resolve each operand with its own type, or all with one. `at` places an error about their number."""
        if isinstance(types, Type):
            return [self.resolve(operand, types) for operand in operands]
        if len(operands) != len(types):
            message = f"number of operands and types do not match: got {len(operands)} operands and {len(types)} types"
            raise self.error(message, self.name_start if at < 0 else at)
        return [self.resolve(operand, types[index]) for index, operand in enumerate(operands)]

    def use_all(self, op: Operation, operands: list[OperandName], types: list[Type]) -> None:
        """Give a new op its operands."""
        give_operands(op, [self.resolve(name, types[index]) for index, name in enumerate(operands)])

    def _use_before_definition(self, operand: OperandName, type: Type) -> Value:
        first = self._values.get(operand.key.partition("#")[0])
        if first is not None and first not in self._undefined:
            raise self.syntax_error("reference to invalid result number", operand.start)
        value: Value = Value(type, None, None, 0)
        self._values[operand.key] = value
        self._undefined[value] = operand.start
        return value

    def _first_mention(self, key: str) -> Position:
        """Where a name in scope was defined, or else first used."""
        value = self._values[key]
        if value._site is not None:
            return self.source.position(value._site.offset)
        if value._op is None:
            return self.position(self._undefined[value])
        name = key.partition("#")[0]
        at = self.text.rfind(name, 0, value._op._offset - self.base)
        while at > 0 and name_end(self.text, at) != at + len(name):
            at = self.text.rfind(name, 0, at)
        return self.position(at)

    def define(self, key: str, start: int, value: Value) -> None:
        earlier = self._values.get(key)
        if earlier is not None:
            name, _, number = key.partition("#")
            prior = self._first_mention(key)
            if earlier not in self._undefined:
                raise self.syntax_error(f"redefinition of SSA value '{name}'", start).note(
                    "previously defined here", prior
                )
            if earlier._type is not value._type:
                message = f"definition of SSA value '{name}#{number or 0}' has type '{value._type}'"
                raise self.syntax_error(message, start).note(f"previously used here with type '{earlier._type}'", prior)
            earlier.replace_uses_with(value)
            del self._undefined[earlier]
        self._values[key] = value
        self._scope.values.append(key)
        if self.names is not None and "#" not in key:
            self.names[value] = key[1:]

    def parse_successor(self) -> Block:
        if self.kind != BLOCK_NAME:
            raise self.expected("expected block name")
        block = self._scope.blocks.get(self.spelling)
        if block is None:
            block = self._scope.blocks[self.spelling] = Block()
            self._scope.undefined_blocks[block] = self.start
        self.advance()
        return block

    def accept_successor(self) -> Block | None:
        return self.parse_successor() if self.kind == BLOCK_NAME else None

    def parse_successor_and_operands(self) -> tuple[Block, list[Value]]:
        """`^block` or `^block(%a, %b : i32, f32)`."""
        block = self.parse_successor()
        if not self.accept("("):
            return block, []
        values = []
        operands = self.parse_operands()
        if operands:
            self.require(":", "expected ':' in operand list")
            types = self.parse_type_list()
            if len(types) != len(operands):
                raise self.syntax_error(f"expected {len(operands)} types to match operand list")
            values = self.resolve_all(operands, types)
        self.expect(")")
        return block, values

    def parse_argument(self, with_type: bool = False, with_attributes: bool = False) -> Argument:
        """`%name`, then `: type` and `{attributes}` as asked, then perhaps `loc(...)`."""
        argument = Argument(self._parse_new_name())
        if with_type:
            argument.type = self.parse_colon_type()
        if with_attributes:
            argument.attributes = self.accept_attribute_dict()
        self.accept_argument_location(argument)
        return argument

    def accept_argument(self, with_type: bool = False, with_attributes: bool = False) -> Argument | None:
        return self.parse_argument(with_type, with_attributes) if self.kind == VALUE_NAME else None

    def parse_arguments(
        self, opener: str = "", with_type: bool = False, with_attributes: bool = False
    ) -> list[Argument]:
        """Any number of arguments between commas, inside the bracket `opener` if one is given."""
        if not opener and self.kind != VALUE_NAME:
            return []
        return self.parse_list(lambda: self.parse_argument(with_type, with_attributes), opener, " in argument list")

    def parse_assignments(self) -> tuple[list[Argument], list[OperandName]]:
        """`(%argument = %operand, ...)`."""
        if not self.accept("("):
            raise self.error("expected '('")
        if self.accept(")"):
            return [], []
        pairs = self.parse_list(self._parse_assignment)
        self.require(")", "expected ',' or ')'")
        return [pair[0] for pair in pairs], [pair[1] for pair in pairs]

    def _parse_assignment(self) -> tuple[Argument, OperandName]:
        argument = self.parse_argument()
        self.expect("=")
        return argument, self.parse_operand()

    def _parse_new_name(self) -> OperandName:
        if self.kind != VALUE_NAME:
            raise self.expected("expected SSA operand")
        name = OperandName(self.spelling, self.start)
        self.advance()
        if self.kind == ATTRIBUTE_NAME:
            raise self.syntax_error("result number not allowed in argument list")
        return name

    def accept_argument_location(self, argument: Argument) -> None:
        if self.spelling == "loc":
            argument.location, argument.location_start = self._parse_trailing_location()

    def accept_op_location(self, op: Operation) -> None:
        if self.spelling == "loc":
            location, start = self._parse_trailing_location()
            if isinstance(location, str):
                self._late_locations.append((op, location, start))
            else:
                op._where = location

    def _parse_trailing_location(self) -> tuple[Location | str, int]:
        self.advance()
        self.require("(", "expected '(' in location")
        start = self.start
        location: Location | str
        if self.kind == ATTRIBUTE_NAME and "." not in self.spelling:
            location = self.spelling[1:]
            self.advance()
            if location in self.attribute_aliases:
                location = self._aliased_location(location, start)
        else:
            location = self.parse_location()
        self.require(")", "expected ')' in location")
        return location, start

    def _aliased_location(self, alias: str, start: int) -> Location:
        location = self.attribute_aliases.get(alias)
        if location is None:
            raise self.syntax_error("operation location alias was never defined", start)
        if not isinstance(location, Location):
            raise self.syntax_error(f"expected location, but found '{location}'", start)
        return location

    def parse_region(self, arguments: Sequence[Argument] = (), isolated: bool = False) -> Region:
        """`{ ... }`. If `isolated`, it may use the names of values outside it afresh."""
        self.require("{", "expected '{' to begin a region")
        region = Region()
        if arguments or self.spelling != "}":
            self.descend()
            outer, values = self._scope, self._values
            custom_op, name_start = self.custom_op, self.name_start
            self._scope, self.custom_op = _Scope(outer), ""
            if isolated:
                self._values = {}
            self._parse_blocks(region, arguments)
            self._leave_scope()
            self._scope, self._values = outer, values
            self.custom_op, self.name_start = custom_op, name_start
            self.depth -= 1
        self.advance()
        return region

    def accept_region(self, arguments: Sequence[Argument] = (), isolated: bool = False) -> Region | None:
        return self.parse_region(arguments, isolated) if self.spelling == "{" else None

    def _parse_blocks(self, region: Region, arguments: Sequence[Argument]) -> None:
        block = region.append(Block())
        if arguments and arguments[0].name is not None:
            if self.kind == BLOCK_NAME:
                raise self.syntax_error("invalid block name in region with named arguments")
            for argument in arguments:
                name = argument.name
                if name is not None and name.key in self._values:
                    error = self.syntax_error(f"region entry argument '{name.key}' is already in use", name.start)
                    raise error.note("previously referenced here", self._first_mention(name.key))
                self._add_argument(block, argument)
        if self.read_blocks is not None:
            self.read_blocks(block)
            return
        if self.kind == BLOCK_NAME:
            self._scope.blocks[self.spelling] = block
            self._parse_block_header(block)
        while self.spelling != "}":
            if self.kind == BLOCK_NAME:
                block = region.append(self._define_block())
            else:
                self.parse_op(block)

    def _define_block(self) -> Block:
        scope = self._scope
        block = scope.blocks.get(self.spelling)
        if block is None:
            block = scope.blocks[self.spelling] = Block()
        elif scope.undefined_blocks.pop(block, None) is None:
            raise self.syntax_error(f"redefinition of block '{self.spelling}'")
        self._parse_block_header(block)
        return block

    def _parse_block_header(self, block: Block) -> None:
        self.advance()
        if self.accept("(") and not self.accept(")"):
            while True:
                name = self._parse_new_name()
                self.require(":", "expected ':' and type for SSA operand")
                argument = Argument(name, self.parse_type())
                self.accept_argument_location(argument)
                self._add_argument(block, argument)
                if not self.accept(","):
                    break
            self.expect(")")
        self.require(":", "expected ':' after block name")

    def _add_argument(self, block: Block, argument: Argument) -> None:
        name, location = argument.name, argument.location
        if name is None or argument.type is None:
            raise self.error("a region argument has no name or no type", self.name_start)
        where = location if isinstance(location, Location) else self.source
        value = adopt_argument(block, Value(argument.type, None, None, 0), where, self.base + name.start)
        if isinstance(location, str):
            self._late_locations.append((value, location, argument.location_start))
        self.define(name.key, name.start, value)

    def _leave_scope(self) -> None:
        if self._scope.undefined_blocks:
            self._report_all("reference to an undefined block", list(self._scope.undefined_blocks.values()))
        if self.names is not None:
            for label, block in self._scope.blocks.items():
                self.names[block] = label[1:]
        values = self._values
        if len(values) == len(self._scope.values):
            values.clear()
        else:
            for key in self._scope.values:
                del values[key]

    def _report_all(self, message: str, starts: list[int]) -> None:
        if starts:
            errors = [self.syntax_error(message, start) for start in sorted(starts)]
            for error in errors[1:]:
                errors[0].followed_by(error)
            raise errors[0]

    def finish_file(self) -> None:
        """Report what was used and never defined, and fill in locations whose aliases came late."""
        self._report_all("use of undeclared SSA value name", list(self._undefined.values()))
        for holder, alias, start in self._late_locations:
            location = self._aliased_location(alias, start)
            if isinstance(holder, Operation):
                holder._where = location
            elif isinstance(holder, Value):
                holder.set_location(location)
        self._leave_scope()

    def ensure_terminator(self, region: Region, name: str) -> None:
        """End the region, which gets a block if it has none, with the op `name` unless it has a terminator."""
        block = region.append(Block()) if region._last is None else region._last
        if block._last is None or not block._last._spec.is_terminator:
            spec = self.context.op_spec(name)
            if spec is None:
                raise self.error(f"its implicit terminator '{name}' is not a known op", self.name_start)
            link_op(block, new_op(spec, self.source, self.base + self.name_start), None)

    def check_properties(self, spec: OpSpec, attributes: dict[str, Attribute], at: int) -> None:
        """Refuse an entry of an attribute dictionary that is a property of the op, and breaks its constraint."""
        try:
            settle_properties(spec, attributes)
        except Error as error:
            raise self.error(f"'{spec.name}' op {error.message}", at) from None

    def build(self, spec: OpSpec, state: OpState, start: int) -> Operation:
        op = new_op(spec, self.source, self.base + start)
        if state.operands:
            give_operands(op, state.operands)
        if state.attributes:
            assign_attributes(op, state.attributes)
        if state.regions:
            set_regions(op, state.regions)
        if state.successors:
            set_successors(op, state.successors)
        types = state.result_types
        if types is None:
            types = self.infer_result_types(op)
        if types:
            set_results(op, types)
        return op

    def infer_result_types(self, op: Operation) -> list[Type]:
        try:
            return infer_result_types(op)
        except Error as error:
            raise error.at(self.position(self.name_start)) from None
