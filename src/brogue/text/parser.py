"""Reads ops, in generic and custom form, and whole files."""

from __future__ import annotations

from typing import final

from brogue.ir.attributes import DictionaryAttr
from brogue.ir.builder import Job
from brogue.ir.construction import assign_attributes
from brogue.ir.context import Context, unregistered_spec
from brogue.ir.core import (
    Block,
    Operation,
    Region,
    Value,
    link_op,
    new_op,
    result_at,
    result_count,
    set_regions,
    set_results,
    set_successors,
    unlink_op,
)
from brogue.ir.resources import external_resources_of
from brogue.ir.spec import OpSpec
from brogue.ir.term import Attribute, Type
from brogue.ir.types import FunctionType
from brogue.support.diagnostics import Error
from brogue.support.source import WHOLE_FILE, Source
from brogue.support.spelling import suggestion
from brogue.text.formats.op_syntax import syntax_of
from brogue.text.lexer import ATTRIBUTE_NAME, END, INTEGER, STRING, TYPE_NAME, VALUE_NAME, WORD, unquote
from brogue.text.parsing.asm_parser import integer_value
from brogue.text.parsing.op_parser import OperandName, OpParser
from brogue.text.parsing.properties import convert_properties
from brogue.text.parsing.repeats import Repeats

_UNREGISTERED_DIALECT = (
    "operation being parsed with an unregistered dialect. If this is intended, please use"
    " -allow-unregistered-dialect with the MLIR tool used"
)


@final
class Parser(OpParser):
    def __init__(self, context: Context, source: Source, begin: int = 0, end: int = -1) -> None:
        super().__init__(context, source, begin, source.length if end < 0 else end)
        self.default_dialect = "builtin"
        self._specs: dict[str, OpSpec] = {}  # by the name as it is written: in quotes for the generic form
        self._repeats = Repeats()
        self._converted: dict[tuple[OpSpec, Attribute], tuple[Attribute | None, ...]] = {}

    def parse_file(self, names: dict[Value | Block, str] | None = None) -> Operation:
        """A new module that holds the file's ops. `names` is given those that its values and blocks have."""
        self.names = names
        with Job():
            return self._parse_file()

    def _parse_file(self) -> Operation:
        module = new_module(self.context, self.source)
        body = module._parts.regions[0].entry
        self.advance()
        while self.kind != END:
            self.parse_top_level(body)
        self.finish_file()
        if self.resources.external_resources:
            external_resources_of[module] = self.resources.external_resources
        return module

    def parse_top_level(self, body: Block) -> None:
        if self.kind == ATTRIBUTE_NAME or self.kind == TYPE_NAME:
            self.parse_alias_definition()
        elif self.spelling == "{-#":
            self.parse_file_metadata()
        else:
            self.parse_op(body)

    def parse_op(self, block: Block) -> None:
        start, name = self.start, self.spelling
        is_named = self.names_results = self.kind == VALUE_NAME
        is_scanned = self._repeats.scan(self, self.end if is_named else start)
        op = self._repeats.read(self, self.default_dialect) if is_scanned else None
        if op is not None:
            self._place(op, block)
        elif not is_named:
            op = self._parse_unnamed(block, is_scanned)
        else:
            self.result_name = name
            self.advance()
            if not self.accept("="):
                self._parse_with_several_names(block, name, start)
                return
            op = self._parse_unnamed(block, is_scanned)
        if is_named:
            self._check_binding(op, 1, start)
            self.define(name, start, result_at(op, 0))

    def _parse_with_several_names(self, block: Block, name: str, start: int) -> None:
        names = [(OperandName(name, start), self._parse_result_count())]
        while self.accept(","):
            if self.kind != VALUE_NAME:
                raise self.expected("expected valid ssa identifier")
            following = OperandName(self.spelling, self.start)
            self.advance()
            names.append((following, self._parse_result_count()))
        self.require("=", "expected '=' after SSA name")
        self.result_name, self.result_groups = "", [(group.key, count) for group, count in names]
        op = self._parse_unnamed(block, False)
        self._check_binding(op, sum([count for _, count in names]), start)
        taken = 0
        for group, count in names:
            for number in range(count):
                self.define(
                    f"{group.key}#{number}" if number else group.key, group.start, result_at(op, taken + number)
                )
            taken += count

    def _parse_result_count(self) -> int:
        if not self.accept(":"):
            return 1
        if self.kind != INTEGER:
            raise self.expected("expected integer number of results")
        count = integer_value(self.spelling)
        if not 0 < count < 1 << 64:
            raise self.syntax_error("expected named operation to have at least 1 result")
        self.advance()
        return count

    def _check_binding(self, op: Operation, count: int, start: int) -> None:
        if result_count(op) != count:
            if not result_count(op):
                raise self.syntax_error("cannot name an operation with no results", start)
            message = f"operation defines {result_count(op)} results but was provided {count} to bind"
            raise self.syntax_error(message, start)

    def _parse_unnamed(self, block: Block, is_scanned: bool) -> Operation:
        start, written = self.start, self.spelling
        if self.kind == WORD:
            op = self._parse_custom_op()
            if is_scanned and syntax_of(op._spec).is_repeatable:
                self._repeats.learn(self, op, start, None if "." in written else self.default_dialect)
        elif self.kind == STRING:
            op = self._parse_generic_op()
            if is_scanned:
                self._repeats.learn(self, op, start, None)
        else:
            raise self.expected("expected operation name in quotes")
        self._place(op, block)
        return op

    def _place(self, op: Operation, block: Block) -> None:
        if self.spelling == "loc":
            self.accept_op_location(op)
        link_op(block, op, None)

    def _parse_custom_op(self) -> Operation:
        start = self.start
        spec = self._specs.get(self.spelling)
        if spec is None:
            spec = self._custom_spec(self.spelling)
        self.advance()
        outer = self.default_dialect
        self.default_dialect, self.custom_op, self.name_start = spec.default_dialect, spec.name, start
        try:
            op = syntax_of(spec).parse(self, start)
        except Error as error:
            if error.diagnostics[0].position is None:
                error.at(self.position(start))
            raise
        self.default_dialect, self.custom_op = outer, ""
        return op

    def parse_op_name(self) -> OpSpec:
        if self.kind != WORD:
            raise self.syntax_error("expected bare identifier or keyword")
        spec = self._custom_spec(self.spelling)
        self.advance()
        return spec

    def _custom_spec(self, written: str) -> OpSpec:
        name = written if "." in written else f"{self.default_dialect}.{written}"
        spec = self._specs.get(name) or self.context.op_spec(name)
        if spec is not None:
            self._specs[name] = spec
            return spec
        tried = f" (tried '{name}' as well)" if name is not written else ""
        dialect_name = name.partition(".")[0]
        dialect = self.context.dialect(dialect_name)
        if dialect is None:
            error = self.syntax_error(f"Dialect `{dialect_name}' not found for custom op '{written}' {tried}")
            known = ", ".join(self.context.dialect_names)
            advice = "load another with `--load FILE.td` or `--load FILE.py`, or give its checkout with `--project DIR`"
            raise error.note(f"Available dialects: {known} ; {advice}")
        error = self.syntax_error(f"custom op '{written}' is unknown{tried}")
        near = suggestion(name, dialect.op_names)
        raise error.hint(near.removeprefix("; ")) if near else error

    def _generic_spec(self) -> OpSpec:
        written = self.spelling
        name = unquote(written)
        if not name:
            raise self.syntax_error("empty operation name is invalid")
        if "\0" in name:
            raise self.syntax_error("null character not allowed in operation name")
        spec = self.context.op_spec(name)
        if spec is None:
            spec = unregistered_spec(name)
            if not self.context.allow_unregistered and self.context.dialect(spec.dialect_name) is None:
                self.advance()
                raise self.syntax_error(_UNREGISTERED_DIALECT)
        self._specs[written] = spec
        return spec

    def parse_generic_op(self) -> Operation:
        op = self._parse_generic_op()
        self.accept_op_location(op)
        return op

    def _parse_generic_op(self) -> Operation:
        start = self.start
        spec = self._specs.get(self.spelling)
        if spec is None:
            spec = self._generic_spec()
        self.advance()
        op = new_op(spec, self.source, self.base + start)
        self.require("(", "expected '(' to start operand list")
        operands = self.parse_operands()
        self.require(")", "expected ')' to end operand list")
        if self.spelling == "[":
            self._parse_successors(op)
        properties: Attribute | None = None
        if self.spelling == "<":
            properties = self._parse_properties()
        if self.accept("("):
            regions = [self.parse_region()]
            while self.accept(","):
                regions.append(self.parse_region())
            self.require(")", "expected ')' to end region list")
            set_regions(op, regions)
        attributes = self.parse_attribute_dict() if self.spelling == "{" else None
        self.require(":", "expected ':' followed by operation type")
        self._parse_signature(op, operands)
        if attributes is not None:
            self.check_properties(spec, attributes, start)
        if properties is not None:
            op._properties = self._properties_from(spec, properties, start)
        if attributes is not None:
            given = properties.entries if spec.registered and isinstance(properties, DictionaryAttr) else {}
            assign_attributes(
                op, {k: v for k, v in attributes.items() if k not in given or k not in spec.property_index}
            )
        return op

    def _parse_successors(self, op: Operation) -> None:
        if op._spec.registered and not op._spec.is_terminator:
            raise self.syntax_error("successors in non-terminator")
        self.advance()
        blocks = [self.parse_successor()]
        while self.accept(","):
            blocks.append(self.parse_successor())
        self.require("]", "expected ',' or ']'")
        set_successors(op, blocks)

    def _parse_properties(self) -> Attribute:
        start = self.start
        known = self.recall()
        if isinstance(known, Attribute):
            return known
        self.advance()
        properties = self.parse_attribute()
        self.require(">", "expected '>' to close properties")
        self.remember(start, properties)
        return properties

    def _properties_from(self, spec: OpSpec, given: Attribute, start: int) -> tuple[Attribute | None, ...]:
        converted = self._converted.get((spec, given))
        if converted is None:
            try:
                converted = self._converted[spec, given] = convert_properties(spec, given)
            except Error as error:
                raise error.at(self.position(start)) from None
        return converted

    def _parse_signature(self, op: Operation, operands: list[OperandName]) -> None:
        start = self.start
        inputs: list[Type]
        if self.accept("("):  # nearly always, and there is then no need to make a function type
            inputs = [] if self.spelling == ")" else self.parse_type_list()
            self.require(")", "expected ')'")
            self.require("->", "expected '->' in function type")
            results = self.parse_function_results()
        else:
            type = self.parse_type()
            if not isinstance(type, FunctionType):
                raise self.syntax_error("expected function type", start)
            inputs, results = list(type.inputs), list(type.results)
        if len(inputs) != len(operands):
            plural = "" if len(operands) == 1 else "s"
            raise self.syntax_error(f"expected {len(operands)} operand type{plural} but had {len(inputs)}", start)
        self.use_all(op, operands, inputs)
        if results:
            set_results(op, results)


def new_module(context: Context, source: Source) -> Operation:
    """The module that is implied around the ops of a file."""
    spec = context.op_spec("builtin.module")
    if spec is None:
        raise Error("the dialect loaded as 'builtin' has no 'module' op")
    module = new_op(spec, source, WHOLE_FILE)
    set_regions(module, [Region([Block()])])
    return module


def top_level_op(module: Operation, implicit_module: bool = True) -> Operation:
    """The op that a file stands for: its only op, if that is a module or no module is implied; else `module`."""
    body = module._parts.regions[0].entry
    only = body._first
    if only is not None and only is body._last and (only._spec is module._spec or not implicit_module):
        unlink_op(only)
        if module in external_resources_of:
            external_resources_of[only] = external_resources_of.pop(module)
        return only
    if not implicit_module:
        raise module.error(f"source must contain a single top-level operation, found: {len(body)}", named=False)
    return module
