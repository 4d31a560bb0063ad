"""Functions, calls and returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.analysis.invariants import quoted_types
from brogue.analysis.symbols import SymbolTables
from brogue.declare import (
    AFFINE_SCOPE,
    AUTOMATIC_ALLOCATION_SCOPE,
    CONSTANT_LIKE,
    DICTIONARY_ARRAY_ATTR,
    FLAT_SYMBOL_REF_ATTR,
    ISOLATED_FROM_ABOVE,
    PURE,
    RETURN_LIKE,
    STRING_ATTR,
    SYMBOL_NAME_ATTR,
    TERMINATOR,
    UNIT_ATTR,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    has_parent,
    operand,
    prop,
    region,
    result,
    type_attr,
    types_match_with,
)
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.function_syntax import parse_function, print_function
from brogue.ir.attributes import DictionaryAttr
from brogue.ir.builder import enclosing_op
from brogue.ir.core import Region, Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import FunctionType
from brogue.support.hints import Any, Self


class Func(
    Op,
    FunctionLike,
    name="func.func",
    traits=(AFFINE_SCOPE, AUTOMATIC_ALLOCATION_SCOPE, ISOLATED_FROM_ABOVE),
    default_dialect="func",
):
    """A function, or the declaration of one if its body is empty."""

    sym_name: str = prop(SYMBOL_NAME_ATTR)
    function_type: FunctionType = prop(type_attr(FunctionType))
    sym_visibility: str | None = prop(STRING_ATTR, default=None)
    arg_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    res_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    no_inline: bool = prop(UNIT_ATTR, default=False)
    body: Region = region()

    def __call__(self, *arguments: ValueLike) -> Call:
        """A new call of this function."""
        return Call.build(self, arguments)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        parse_function(p, state)

    def print(self, p: OpPrinter) -> None:
        print_function(p, self)


class Return(
    Op,
    name="func.return",
    traits=(PURE, has_parent("func.func"), RETURN_LIKE, TERMINATOR),
    syntax="attr-dict ($operands^ `:` type($operands))?",
):
    """Leaves a function with its results."""

    operands_: VariadicOperand[Type] = operand(default=())

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        function = enclosing_op()
        return {"operands": function.output_types} if isinstance(function, Func) else {}

    def verify(self) -> None:
        function = self.parent_op
        if not isinstance(function, FunctionLike):
            return
        given, wanted = self.operand_types, function.output_types
        if given == wanted:
            return
        name = getattr(function, "sym_name", "")
        if len(given) != len(wanted):
            raise self.error(f"has {len(given)} operands, but enclosing function (@{name}) returns {len(wanted)}")
        for index, (found, expected) in enumerate(zip(given, wanted, strict=True)):
            if found is not expected:
                message = f"type of return operand {index} ('{found}') doesn't match function result type"
                raise self.error(f"{message} ('{expected}') in function @{name}", named=False)


class Call(
    Op, CallLike, name="func.call", syntax="$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)"
):
    """Calls a function by its name."""

    callee: str = prop(FLAT_SYMBOL_REF_ATTR)
    operands_: VariadicOperand[Type] = operand(default=())
    arg_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    res_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    no_inline: bool = prop(UNIT_ATTR, default=False)
    results_: Sequence[Value[Type]] = result(variadic=True)

    @classmethod
    def build(cls, function: Func, arguments: Sequence[ValueLike] = (), **keywords: Any) -> Call:
        types = function.input_types
        if len(arguments) != len(types):
            raise TypeError(f"@{function.sym_name} takes {len(types)} arguments, not {len(arguments)}")
        values = [as_value(argument, type) for argument, type in zip(arguments, types, strict=True)]
        return cls(function.sym_name, values, result_types=function.output_types, **keywords)

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        function = tables.lookup(self, self.callee)
        if not isinstance(function, Func):
            raise self.error(f"'{self.callee}' does not reference a valid function")
        inputs, outputs = function.function_type.inputs, function.function_type.results
        if len(inputs) != len(self.operands):
            raise self.error("incorrect number of operands for callee")
        for index, (wanted, given) in enumerate(zip(inputs, self.operand_types, strict=True)):
            if wanted is not given:
                message = f"operand type mismatch: expected operand type '{wanted}', but provided '{given}'"
                raise self.error(f"{message} for operand number {index}")
        if len(outputs) != len(self.results):
            raise self.error("incorrect number of results for callee")
        for index, (wanted, given) in enumerate(zip(outputs, self.result_types, strict=True)):
            if wanted is not given:
                error = self.error(f"result type mismatch at index {index}")
                error.note(f"      op result types: {quoted_types(list(self.result_types))}")
                raise error.note(f"function result types: {quoted_types(list(outputs))}")


class CallIndirect(
    Op,
    CallLike,
    name="func.call_indirect",
    traits=(
        types_match_with("callee input types match argument types", "callee", "callee_operands", lambda f: f.inputs),
        types_match_with("callee result types match result types", "callee", "results", lambda f: f.results),
    ),
    syntax="$callee `(` $callee_operands `)` attr-dict `:` type($callee)",
):
    """Calls a function that is a value."""

    callee: Operand[FunctionType] = operand(FunctionType)
    callee_operands: VariadicOperand[Type] = operand(default=())
    arg_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    res_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    results_: Sequence[Value[Type]] = result(variadic=True)


class Constant(Op, name="func.constant", traits=(CONSTANT_LIKE, PURE), syntax="attr-dict $value `:` type(results)"):
    """A function as a value."""

    value: str = prop(FLAT_SYMBOL_REF_ATTR)
    result: Value[Type] = result()

    @classmethod
    def build(cls, function: Func, **keywords: Any) -> Self:
        return cls(function.sym_name, result_types=[function.function_type], **keywords)

    def result_names(self) -> str:
        return "f"

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        function = tables.lookup(self, self.value)
        if not isinstance(function, Func):
            raise self.error(f"reference to undefined function '{self.value}'")
        if function.function_type is not self.result.type:
            raise self.error("reference to function with mismatched type")
