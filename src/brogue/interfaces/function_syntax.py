"""The syntax that function-like ops share: `private @name(%a: i32 {attrs}) -> i32 attributes {...} {...}`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.interfaces.calls import FunctionLike
from brogue.interfaces.function_checks import VISIBILITIES, dictionary_at
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, StringAttr, TypeAttr
from brogue.ir.core import Operation, Region
from brogue.ir.term import Attribute, Type
from brogue.ir.types import FunctionType
from brogue.text.parsing.op_parser import Argument, OpParser, OpState
from brogue.text.printing.op_printer import OpPrinter

SIGNATURE_PROPERTIES = ("sym_name", "function_type", "arg_attrs", "res_attrs")
_WRITTEN_APART: Final = frozenset([*SIGNATURE_PROPERTIES, "sym_visibility"])


def parse_inputs(p: OpParser, allow_variadic: bool = False) -> tuple[list[Argument], bool]:
    """`(%a: i32 {attrs}, ...)` or `(i32 {attrs}, ...)`; also whether it ends in an ellipsis."""
    arguments: list[Argument] = []
    variadic = False
    p.expect("(")
    if p.accept(")"):
        return arguments, variadic
    while True:
        if variadic:
            raise p.error("variadic arguments must be in the end of the argument list")
        if allow_variadic and p.accept("..."):
            variadic = True
        else:
            arguments.append(_parse_input(p, arguments))
        if not p.accept(","):
            p.expect(")")
            return arguments, variadic


def _parse_input(p: OpParser, earlier: list[Argument]) -> Argument:
    start = p.start
    argument = p.accept_argument(True, True)
    if earlier and (argument is None) != (earlier[-1].name is None):
        raise p.error(
            "expected SSA identifier" if argument is None else "expected type instead of SSA identifier", start
        )
    if argument is None:
        argument = parse_unnamed(p)
        p.accept_argument_location(argument)
    return argument


def parse_unnamed(p: OpParser) -> Argument:
    """`i32 {attrs}`."""
    argument = Argument(None, p.parse_type())
    argument.attributes = p.accept_attribute_dict()
    return argument


def parse_outputs(p: OpParser) -> list[Argument]:
    """`-> i32`, `-> (i32 {attrs}, f32)`, or nothing."""
    return parse_results(p) if p.accept("->") else []


def parse_results(p: OpParser) -> list[Argument]:
    """What follows the arrow."""
    return _parse_output_list(p) if p.spelling == "(" else [Argument(None, p.parse_type())]


def _parse_output_list(p: OpParser) -> list[Argument]:
    return p.parse_list(lambda: parse_unnamed(p), "(")


def types_of(arguments: Sequence[Argument]) -> list[Type]:
    return [argument.type for argument in arguments if argument.type is not None]


def signature_attributes(inputs: Sequence[Argument], outputs: Sequence[Argument]) -> dict[str, Attribute]:
    """`arg_attrs` and `res_attrs`, where any are written."""
    return {
        key: ArrayAttr([DictionaryAttr(each.attributes) for each in arguments])
        for key, arguments in (("arg_attrs", inputs), ("res_attrs", outputs))
        if any(each.attributes for each in arguments)
    }


def _has_attributes(arguments: list[Argument]) -> bool:
    return any(len(argument.attributes) > 0 for argument in arguments)


def _parse_other_attributes(p: OpParser) -> dict[str, Attribute]:
    start = p.start
    written = p.accept_attribute_dict_with_keyword()
    for name in ("sym_visibility", "sym_name", "function_type"):
        if name in written:
            message = "is an inferred attribute and should not be specified in the explicit attribute dictionary"
            raise p.error(f"'{name}' {message}", start)
    return written


def parse_function(p: OpParser, state: OpState) -> None:
    """All that follows the name of an op whose type is a `FunctionType`."""
    visibility = p.accept_keyword(VISIBILITIES)
    if visibility is not None:
        state.attributes["sym_visibility"] = StringAttr(visibility)
    state.attributes["sym_name"] = StringAttr(p.parse_symbol_name())
    inputs, _ = parse_inputs(p)
    outputs = parse_outputs(p)
    state.attributes["function_type"] = TypeAttr(FunctionType(types_of(inputs), types_of(outputs)))
    if p.spelling == "attributes":
        state.attributes.update(_parse_other_attributes(p))
    if _has_attributes(inputs) or _has_attributes(outputs):
        state.attributes.update(signature_attributes(inputs, outputs))
    start = p.start
    body = p.accept_region(inputs)
    if body is not None and body.is_empty:
        raise p.error("expected non-empty function body", start)
    state.regions = [Region() if body is None else body]


def print_signature(p: OpPrinter, op: FunctionLike, variadic: bool = False) -> None:
    """`(inputs) -> outputs`, with the names of the body's arguments if there is a body."""
    function: Operation = op  # compiled code calls its methods directly
    arguments = op.function_body.arguments
    inputs, outputs = tuple(op.input_types), tuple(op.output_types)
    has_attributes = function.get_attribute("arg_attrs") is not None
    p.write("(")
    for index, type in enumerate(inputs):
        if index:
            p.write(", ")
        attributes = dictionary_at(op, "arg_attrs", index) if has_attributes else None
        if arguments:
            p.argument(arguments[index], attributes)
        else:
            p.type(type)
            if attributes is not None:
                p.attribute_dict(attributes.entries)
    if variadic:
        p.write(", ..." if inputs else "...")
    p.write(")")
    if function.get_attribute("res_attrs") is not None:
        print_outputs(p, outputs, [dictionary_at(op, "res_attrs", index) for index in range(len(outputs))])
    elif outputs:
        p.arrow_types(outputs)


def print_outputs(p: OpPrinter, types: Sequence[Type], attributes: Sequence[DictionaryAttr]) -> None:
    if not any(each.entries for each in attributes):
        if types:
            p.arrow_types(types)
        return
    for index, type in enumerate(types):
        p.write(", " if index else " -> (")
        p.type(type)
        p.attribute_dict(attributes[index].entries)
    p.write(")")


def print_function(p: OpPrinter, op: FunctionLike) -> None:
    """Write what follows the op's name in the syntax of `func.func`; `parse_function` reads it."""
    function: Operation = op  # compiled code calls its methods directly
    p.write(" " if function.get_attribute("sym_visibility") is None else f" {op.visibility} ")
    name = function.get_attribute("sym_name")
    p.symbol_name(name.value if isinstance(name, StringAttr) else "")
    print_signature(p, op)
    p.op_attributes(op, _WRITTEN_APART, keyword=True)
    if not op.is_external:
        p.write(" ")
        p.region(op.function_body, entry_arguments=False)
