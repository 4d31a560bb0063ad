"""FunctionImplementation.h and CallInterfaces.h: the syntax that function-like ops share."""

from __future__ import annotations

from typing import Any

from brogue.cpp.tables import Header
from brogue.cpp.types import Layout, Native, same, store
from brogue.interfaces.function_checks import VISIBILITIES
from brogue.interfaces.function_syntax import parse_inputs, parse_outputs, parse_results, parse_unnamed, print_outputs
from brogue.ir.attributes import EMPTY_DICTIONARY, ArrayAttr, DictionaryAttr, StringAttr, TypeAttr
from brogue.ir.core import Region
from brogue.ods.headers.asm_parser import attempt
from brogue.ods.headers.attributes import named
from brogue.ods.headers.builders import Builder
from brogue.ods.headers.op_parser import as_argument, fill_operand
from brogue.text.printing.op_printer import all_attributes

HEADER = Header()


def _signature(
    p: Any,
    allows_variadic: bool,
    arguments: list[Any],
    is_variadic: Any,
    types: list[Any],
    attributes: list[Any],
    zero: Native,
) -> None:
    inputs, has_ellipsis = parse_inputs(p, allows_variadic)
    store(is_variadic, has_ellipsis)
    for each in inputs:
        location = None if each.location is None or isinstance(each.location, str) else [each.location]
        arguments.append(zero() | {"type": each.type, "attrs": DictionaryAttr(each.attributes), "sourceLoc": location})
        if each.name is not None:
            fill_operand(arguments[-1]["ssaName"], each.name)
    _add_unnamed(parse_outputs(p), types, attributes)


def _add_unnamed(listed: Any, types: list[Any], attributes: list[Any]) -> None:
    types += [each.type for each in listed]
    attributes += [DictionaryAttr(each.attributes) for each in listed]


def _unnamed_signature(p: Any, *out: list[Any]) -> None:
    _add_unnamed(p.parse_list(lambda: parse_unnamed(p), "("), *out[:2])
    _add_unnamed(parse_outputs(p), *out[2:])


def _add_attributes(_: Any, state: dict[str, Any], inputs: Any, outputs: Any, *names: StringAttr) -> None:
    for name, listed in zip(names, (inputs, outputs), strict=True):
        dictionaries = [(each["attrs"] if isinstance(each, dict) else each) or EMPTY_DICTIONARY for each in listed]
        if any(each.entries for each in dictionaries):
            state["attributes"].append((name, ArrayAttr(dictionaries)))


def _parse(
    p: Any, state: dict[str, Any], allows_variadic: bool, type_name: StringAttr, make_type: Native, *rest: Any
) -> None:
    *names, zero = rest
    visibility = p.accept_keyword(VISIBILITIES)
    state["attributes"] += named({"sym_visibility": StringAttr(visibility)} if visibility else {})
    state["attributes"] += named({"sym_name": StringAttr(p.parse_symbol_name())})
    start, is_variadic, message = p.start, [False], [""]
    arguments: list[Any] = []
    results: list[Any] = []
    attributes: list[Any] = []
    _signature(p, allows_variadic, arguments, (is_variadic, 0), results, attributes, zero)
    type = make_type(Builder(), [each["type"] for each in arguments], results, is_variadic[0], (message, 0))
    if type is None:
        raise p.error(f"failed to construct function type{': ' * bool(message[0])}{message[0]}", start)
    start = p.start
    written = p.accept_attribute_dict_with_keyword()
    for name in {"sym_visibility", "sym_name", type_name.value} & written.keys():
        raise p.error(
            f"'{name}' is an inferred attribute and should not be specified in the explicit attribute dictionary", start
        )
    state["attributes"] += [(type_name, TypeAttr(type)), *named(written)]
    _add_attributes(None, state, arguments, attributes, *names)
    start = p.start
    body = p.accept_region([*map(as_argument, arguments)])
    if body is not None and body.is_empty:
        raise p.error("expected non-empty function body", start)
    state["regions"].append(body or Region())


def _print_signature(
    p: Any,
    inputs: Any,
    input_attributes: Any,
    is_variadic: bool,
    results: Any,
    result_attributes: Any,
    body: Any,
    prints_empty: bool = False,
) -> None:
    p.write("(")
    for at, type in enumerate(inputs):
        attributes = EMPTY_DICTIONARY if input_attributes is None else input_attributes[at]
        p.write(", " if at else "")
        if body is None or body.is_empty:
            p.type(type)
            p.attribute_dict(attributes.entries)
        else:
            p.argument(body.arguments[at], attributes)
    p.write(f"{', ' * bool(inputs)}...)" if is_variadic else ")")
    print_outputs(p, results, result_attributes or [EMPTY_DICTIONARY] * len(results))
    p.write(" -> ()" if prints_empty and not results else "")


def _print_attributes(p: Any, op: Any, elided: Any) -> None:
    p.attribute_dict(all_attributes(op, ["sym_name", *elided]), True)


_FIXED_NAMES = {"Type": "function_type", "ArgDict": "arg_attrs", "ResultDict": "res_attrs"}
_TYPE, *_LISTS = map(StringAttr, _FIXED_NAMES.values())
_ARGUMENTS = "SmallVector<OpAsmParser::Argument> &"
HEADER.cls(
    "mlir::function_interface_impl::VariadicFlag",
    layout=Layout(bool),
    members={"explicit new(bool)": same, "bool isVariadic()": same},
)
HEADER.alias(
    "mlir::function_interface_impl::FuncTypeBuilder",
    "function_ref<Type(Builder &, ArrayRef<Type>, ArrayRef<Type>, VariadicFlag, std::string &)>",
)
for _namespace in ("mlir::function_interface_impl", "mlir::call_interface_impl"):
    HEADER.functions(
        _namespace,
        {
            f"void addArgAndResultAttrs(Builder &, OperationState &, ArrayRef<{each}>, ArrayRef<DictionaryAttr>, "
            "StringAttr, StringAttr)": _add_attributes
            for each in ("DictionaryAttr", "OpAsmParser::Argument")
        },
    )
HEADER.functions("mlir::call_interface_impl", {
    "ParseResult parseFunctionResultList(OpAsmParser &, SmallVector<Type> &, SmallVector<DictionaryAttr> &)":
        attempt(lambda p, *out: _add_unnamed(parse_results(p), *out)),
    "ParseResult parseFunctionSignature(OpAsmParser &, SmallVector<Type> &, SmallVector<DictionaryAttr> &, "
    "SmallVector<Type> &, SmallVector<DictionaryAttr> &)": attempt(_unnamed_signature),
    "void printFunctionSignature(OpAsmPrinter &, TypeRange, ArrayAttr, bool, TypeRange, ArrayAttr, "
    "Region * = nullptr, bool = true)":
        _print_signature,
})  # fmt: skip
HEADER.functions("mlir::function_interface_impl", {
    f"ParseResult parseFunctionSignature|parseFunctionSignatureWithArguments(OpAsmParser &, bool, {_ARGUMENTS}, "
    "bool &, SmallVector<Type> &, SmallVector<DictionaryAttr> &, @zero<OpAsmParser::Argument>)":
        attempt(_signature),
    "ParseResult parseFunctionOp(OpAsmParser &, OperationState &, bool, StringAttr, FuncTypeBuilder, StringAttr, "
    "StringAttr, @zero<OpAsmParser::Argument>)":
        attempt(_parse),
    "ArrayRef<NamedAttribute> getArgAttrs(FunctionOpInterface op, unsigned at)": "return op.getArgAttrs(at);",
    "ArrayRef<NamedAttribute> getResultAttrs(FunctionOpInterface op, unsigned at)": "return op.getResultAttrs(at);",
    "DictionaryAttr getArgAttrDict(FunctionOpInterface op, unsigned at)": "return op.getArgAttrDict(at);",
    "DictionaryAttr getResultAttrDict(FunctionOpInterface op, unsigned at)": "return op.getResultAttrDict(at);",
    # Up to MLIR 15, the attributes had fixed names.
    **{f"StringRef get{name}AttrName()": lambda key=key: key for name, key in _FIXED_NAMES.items()},
    "ParseResult parseFunctionOp(OpAsmParser &, OperationState &, bool, FuncTypeBuilder, "
    "@zero<OpAsmParser::Argument>)": attempt(
        lambda p, state, allows, make, zero: _parse(p, state, allows, _TYPE, make, *_LISTS, zero)
    ),
    **{
        f"void addArgAndResultAttrs(Builder &, OperationState &, ArrayRef<{each}>, ArrayRef<DictionaryAttr>)":
            lambda *given: _add_attributes(*given, *_LISTS)
        for each in ("DictionaryAttr", "OpAsmParser::Argument")
    },
    "void printFunctionAttributes(OpAsmPrinter &, Operation *, unsigned, unsigned, ArrayRef<StringRef> = {})":
        lambda p, op, *rest: _print_attributes(p, op, [*_FIXED_NAMES.values(), *rest[-1]]),
    "void printFunctionOp(OpAsmPrinter &p, FunctionOpInterface op, bool variadic)": """
        Builder names(op);
        printFunctionOp(p, op, variadic, getTypeAttrName(), names.getStringAttr(getArgDictAttrName()),
            names.getStringAttr(getResultDictAttrName()));""",
    "void printFunctionAttributes(OpAsmPrinter &, Operation *, ArrayRef<StringRef> = {})": _print_attributes,
    "void printFunctionSignature(OpAsmPrinter &p, FunctionOpInterface op, ArrayRef<Type> inputs, bool variadic, "
    "ArrayRef<Type> results)": """
        call_interface_impl::printFunctionSignature(p, inputs, op.getArgAttrsAttr(), variadic, results,
            op.getResAttrsAttr(), &op->getRegion(0), false);""",
    "void printFunctionOp(OpAsmPrinter &p, FunctionOpInterface op, bool variadic, StringRef type, StringAttr inputs, "
    "StringAttr results)": """
        p << ' ';
        if (auto stated = op->getAttrOfType<StringAttr>("sym_visibility")) p << stated.getValue() << ' ';
        p.printSymbolName(SymbolTable::getSymbolName(op).getValue());
        printFunctionSignature(p, op, op.getArgumentTypes(), variadic, op.getResultTypes());
        printFunctionAttributes(p, op, {"sym_visibility", type, inputs, results});
        if (!op.isExternal()) { p << ' '; p.printRegion(op->getRegion(0), false, true); }""",
})  # fmt: skip
