"""Modules, functions and entry points."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.analysis.symbols import SymbolTable, SymbolTables
from brogue.declare import (
    AUTOMATIC_ALLOCATION_SCOPE,
    DICTIONARY_ARRAY_ATTR,
    FLAT_SYMBOL_REF_ATTR,
    ISOLATED_FROM_ABOVE,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    RETURN_LIKE,
    SINGLE_BLOCK,
    STRING_ATTR,
    SYMBOL_TABLE,
    TERMINATOR,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    Trait,
    VariadicOperand,
    operand,
    prop,
    region,
    result,
    type_attr,
)
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv import enums
from brogue.dialects.spirv.attributes import DECORATION, LinkageAttributesAttr, VerCapExtAttr, parse_attribute_of
from brogue.dialects.spirv.base import SpirvOp, family
from brogue.dialects.spirv.control_flow import Branch
from brogue.dialects.spirv.enums import parse_case, parse_quoted, text_of
from brogue.dialects.spirv.kernels import Initializer
from brogue.dialects.spirv.memory import GlobalVariable, is_physical_pointer
from brogue.dialects.spirv.quick_checks import foreign_op_in
from brogue.dialects.spirv.types import ArrayType, PointerType
from brogue.interfaces import function_syntax as signatures
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.inlining import InlineAware
from brogue.interfaces.symbols import Symbol
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import I32, FunctionType

ENTRY_NAME: Final = "entry_name"
OTHER_EXTENSIONS: Final = "other_extensions"
"""The attribute of a module with the names of the extensions that the grammar does not list."""


class Callable(SpirvOp, FunctionLike, traits=(AUTOMATIC_ALLOCATION_SCOPE, c.IN_MODULE, ISOLATED_FROM_ABOVE)):
    """What functions and graphs share. Only a function has a control, which is written after its signature."""

    IS_REGULAR = False
    sym_name: str = prop(STRING_ATTR)
    function_type: FunctionType = prop(type_attr(FunctionType))
    body: Region = region()

    @property
    def is_declaration(self) -> bool:
        return False

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.attributes["sym_name"] = StringAttr(p.parse_symbol_name())
        inputs, _ = signatures.parse_inputs(p)
        outputs = signatures.parse_outputs(p)
        type = FunctionType(signatures.types_of(inputs), signatures.types_of(outputs))
        state.attributes["function_type"] = TypeAttr(type)
        if "function_control" in cls.SPEC.property_index:
            state.attributes["function_control"] = parse_quoted(p, enums.FunctionControlAttr)
        state.attributes |= p.accept_attribute_dict_with_keyword() | signatures.signature_attributes(inputs, outputs)
        body = p.accept_region(inputs)
        state.regions = [Region() if body is None else body]

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.symbol_name(self.sym_name)
        signatures.print_signature(p, self)
        control = self.properties.get("function_control")
        p.write("" if control is None else f' "{text_of(control)}"')
        p.op_attributes(self, (*signatures.SIGNATURE_PROPERTIES, "function_control"), keyword=True)
        if not self.is_external:
            p.write(" ")
            p.region(self.body, entry_arguments=False)


def aliasing_decorations(type: Type) -> tuple[str, ...]:
    """A parameter of this type must have one of these, if there are any."""
    if not isinstance(type, PointerType):
        return ()
    if is_physical_pointer(type.pointee):
        return "AliasedPointer", "RestrictPointer"
    pointer = type.pointee.element_type if isinstance(type.pointee, ArrayType) else type
    return ("Aliased", "Restrict") if is_physical_pointer(pointer) else ()


def _verify_function_type(op: Func) -> None:
    if len(op.output_types) > 1:
        raise op.error("cannot have more than one result")
    for index, type in enumerate(op.input_types):
        choices = aliasing_decorations(type)
        if not choices:
            continue
        attributes = op.arg_attrs[index] if index < len(op.arg_attrs or ()) and op.arg_attrs else None
        decoration = None if attributes is None else getattr(attributes.get(DECORATION), "value", None)
        if decoration not in choices:
            noun = (
                "physical buffer pointer"
                if choices[0] == "Aliased"
                else "a pointer points to a physical buffer pointer"
            )
            raise op.error(f"with {noun} must be decorated either '{choices[0]}' or '{choices[1]}'")


class Func(Callable, name="spirv.func", traits=(Trait("FunctionType", verify=_verify_function_type),)):
    """A function with at most one result. One without a body is imported."""

    function_control: frozenset[str] = prop(enums.FunctionControlAttr)
    linkage_attributes: LinkageAttributesAttr | None = prop(LinkageAttributesAttr, default=None)
    arg_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    res_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)


class FunctionCall(
    SpirvOp,
    CallLike,
    name="spirv.FunctionCall",
    traits=(c.IN_FUNCTION,),
    syntax="$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)",
):
    """Calls a function by its name."""

    IS_REGULAR = False
    callee: str = prop(FLAT_SYMBOL_REF_ATTR)
    arguments: VariadicOperand[Type] = operand(c.ANY, default=())
    arg_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    res_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    return_value: Value[Type] | None = result(c.ANY, optional=True)

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        function = tables.lookup(self, self.callee)
        if not isinstance(function, Func):
            raise self.error(f"callee function '{self.callee}' not found in nearest symbol table")
        inputs, outputs = function.input_types, function.output_types
        if len(inputs) != len(self.operands):
            message = f"has incorrect number of operands for callee: expected {len(inputs)}"
            raise self.error(f"{message}, but provided {len(self.operands)}")
        for index, (wanted, given) in enumerate(zip(inputs, self.operand_types, strict=True)):
            if wanted is not given:
                message = f"operand type mismatch: expected operand type '{wanted}', but provided '{given}'"
                raise self.error(f"{message} for operand number {index}")
        if len(outputs) != len(self.results):
            message = f"has incorrect number of results has for callee: expected {len(outputs)}"
            raise self.error(f"{message}, but provided {len(self.results)}")
        if outputs and outputs[0] is not self.result.type:
            raise self.error(f"result type mismatch: expected '{outputs[0]}', but provided '{self.result.type}'")


class _Return(SpirvOp, InlineAware, traits=(c.IN_FUNCTION, PURE, RETURN_LIKE, TERMINATOR)):
    def can_inline(self, call: Operation) -> bool:
        return isinstance(self.parent_op, FunctionLike)

    def branch_to(self, block: Block, values: Sequence[Value]) -> Operation:
        return Branch(block, values)


class Return(_Return, name="spirv.Return", syntax="attr-dict"):
    """Leaves a function that has no result."""

    def verify(self) -> None:
        function = c.enclosing_function(self)
        if isinstance(function, Func) and function.output_types:
            raise self.error("cannot be used in functions returning value")


class ReturnValue(_Return, name="spirv.ReturnValue", syntax="$value attr-dict `:` type($value)"):
    """Leaves a function with its result."""

    value: Operand[Type] = operand(c.ANY)

    def verify(self) -> None:
        function = c.enclosing_function(self)
        if not isinstance(function, Func):
            return
        wanted = function.output_types
        if len(wanted) != 1:
            raise self.error(f"returns 1 value but enclosing function requires {len(wanted)} results")
        if wanted[0] is not self.value.type:
            message = f" return value's type ('{self.value.type}') mismatch with function's result type"
            raise self.error(f"{message} ('{wanted[0]}')")


def parse_interface(p: OpParser, state: OpState) -> None:
    """`@function, @variable, ...`."""
    function, *variables = p.parse_list(lambda: parse_attribute_of(p, SymbolRefAttr))
    state.attributes |= {"fn": function, "interface": ArrayAttr(variables)}


def print_interface(p: OpPrinter, function: str, variables: Sequence[SymbolRefAttr]) -> None:
    p.write(" " + ", ".join(map(str, (SymbolRefAttr(function), *variables))))


class EntryPoint(SpirvOp, name="spirv.EntryPoint", traits=(c.IN_MODULE,)):
    """Names a function that a pipeline can start, and the global variables of its interface."""

    IS_REGULAR = False
    execution_model: str = prop(enums.ExecutionModelAttr)
    fn: str = prop(FLAT_SYMBOL_REF_ATTR)
    interface: Sequence[SymbolRefAttr] = prop(c.SYMBOLS_ATTR)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.attributes["execution_model"] = parse_quoted(p, enums.ExecutionModelAttr)
        parse_interface(p, state)
        if p.accept("as"):
            state.attributes[ENTRY_NAME] = parse_attribute_of(p, StringAttr)

    @property
    def entry_name(self) -> str:
        """What a pipeline calls it: the function's name, unless `as` gives another."""
        given = self.get_attribute(ENTRY_NAME)
        return given.value if isinstance(given, StringAttr) else self.fn

    def print(self, p: OpPrinter) -> None:
        p.write(f' "{self.execution_model}"')
        print_interface(p, self.fn, self.interface)
        p.write("" if self.entry_name == self.fn else f" as {StringAttr(self.entry_name)}")


class ExecutionMode(SpirvOp, name="spirv.ExecutionMode", traits=(c.IN_MODULE,)):
    """A setting of an entry point, such as the size of its workgroups."""

    IS_REGULAR = False
    fn: str = prop(FLAT_SYMBOL_REF_ATTR)
    execution_mode: str = prop(enums.ExecutionModeAttr)
    values: Sequence[int] = prop(c.I32_ARRAY_ATTR)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.attributes["fn"] = p.parse_attribute()
        state.attributes["execution_mode"] = parse_quoted(p, enums.ExecutionModeAttr)
        values = p.parse_list(lambda: parse_attribute_of(p, IntegerAttr, I32)) if p.accept(",") else []
        state.attributes["values"] = ArrayAttr([IntegerAttr(each.signed, I32) for each in values])

    def print(self, p: OpPrinter) -> None:
        p.write(f' {SymbolRefAttr(self.fn)} "{self.execution_mode}"' + "".join(f", {each}" for each in self.values))


family(
    "ExecutionModeId",
    SpirvOp,
    c.IN_MODULE,
    syntax="$fn $execution_mode $values attr-dict",
    __doc__="A setting of an entry point whose operands are symbols, such as specialisation constants.",
    IS_REGULAR=False,
    fn=prop(FLAT_SYMBOL_REF_ATTR),
    execution_mode=prop(enums.ExecutionModeAttr),
    values=prop(c.SYMBOLS_ATTR),
)


class Module(
    SpirvOp,
    Symbol,
    name="spirv.module",
    traits=(ISOLATED_FROM_ABOVE, NO_REGION_ARGUMENTS, NO_TERMINATOR, SINGLE_BLOCK, SYMBOL_TABLE),
):
    """What one binary holds."""

    IS_REGULAR = False
    is_optional_symbol = True
    addressing_model: str = prop(enums.AddressingModelAttr)
    memory_model: str = prop(enums.MemoryModelAttr)
    vce_triple: VerCapExtAttr | None = prop(VerCapExtAttr, default=None)
    sym_name: str | None = prop(STRING_ATTR, default=None)
    body: Region = region()

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        name = p.accept_symbol_name()
        if name is not None:
            state.attributes["sym_name"] = StringAttr(name)
        state.attributes["addressing_model"] = parse_case(p, enums.AddressingModelAttr)
        state.attributes["memory_model"] = parse_case(p, enums.MemoryModelAttr)
        if p.accept("requires"):
            state.attributes["vce_triple"] = parse_attribute_of(p, VerCapExtAttr)
        state.attributes |= p.accept_attribute_dict_with_keyword()
        body = p.parse_region()
        state.regions = [Region([Block()]) if body.is_empty else body]

    def print(self, p: OpPrinter) -> None:
        name = "" if self.sym_name is None else f" {SymbolRefAttr(self.sym_name)}"
        p.write(f"{name} {self.addressing_model} {self.memory_model}")
        if self.vce_triple is not None:
            p.write(" requires ")
            p.attribute(self.vce_triple)
        p.op_attributes(self, self.SPEC.property_index, keyword=True)
        p.write(" ")
        p.region(self.body)

    def verify_regions(self) -> None:
        symbols = SymbolTable(self)
        entry_points = set()
        for op in () if self.body.is_empty else self.body.entry:
            if op.spec.dialect_name != "spirv":
                raise op.error("'spirv.module' can only contain spirv.* ops", named=False)
            if isinstance(op, EntryPoint):
                _verify_entry_point(op, symbols)
                if (op.entry_name, op.execution_model) in entry_points:
                    raise op.error("duplicate of a previous EntryPointOp", named=False)
                entry_points.add((op.entry_name, op.execution_model))
            elif isinstance(op, Func):
                _verify_member(op)


def _verify_entry_point(op: EntryPoint, symbols: SymbolTable) -> None:
    if not isinstance(symbols.lookup(op.fn), Func):
        raise op.error(f"function '{op.fn}' not found in 'spirv.module'", named=False)
    for each in op.interface:
        if each.nested:
            raise op.error(f"expected symbol reference for interface specification instead of '{each}", named=False)
        if not isinstance(symbols.lookup(each.root), GlobalVariable | Initializer):
            raise op.error(f"expected spirv.GlobalVariable symbol reference instead of'{each}'", named=False)


def _verify_member(function: Func) -> None:
    linkage = function.linkage_attributes
    if function.is_external and (linkage is None or linkage.linkage_type.value != "Import"):
        message = "'spirv.module' cannot contain external functions without 'Import' linkage_attributes"
        raise function.error(f"{message} (LinkageAttributes)", named=False)
    foreign = foreign_op_in(function)
    if foreign is not None:
        raise foreign.error("functions in 'spirv.module' can only contain spirv.* ops", named=False)
