"""The printers of OpImplementation.h and DialectImplementation.h. Each is brogue's own printer, and its own stream."""

from __future__ import annotations

from typing import Any

from brogue.cpp.deduction import range_of
from brogue.cpp.errors import Invalid, Unknown
from brogue.cpp.library.strings import stream_members, writer
from brogue.cpp.library.vectors import between
from brogue.cpp.tables import Header, Table
from brogue.cpp.types import BOOL, Constant, Layout, Native, same
from brogue.ir.attributes import DictionaryAttr, FloatAttr
from brogue.ir.term import Type
from brogue.ir.types import F32
from brogue.ods.headers.attributes import by_name
from brogue.ods.headers.diagnostics import WRITE_RANGE, current, start_cycle
from brogue.ods.headers.types import written_method
from brogue.text.formats.directives import print_index_list

HEADER = Header()
_LONGEST_HEAD = 5000  # how many pieces of output before a region are searched, for each of its arguments


def _by(method: str) -> Native:
    def write(p: Any, value: Any) -> Any:
        if value is None:
            raise Invalid
        getattr(p, method)(value)
        return p

    return write


def _stripped_as(p: Any, term: Any, cls: Any) -> None:
    """Only a class that is known statically to have a syntax of its own drops its prefix."""
    with cls.scope.world.lock:
        write = written_method(cls, "print")
    if write is not None:
        write.run({0: term, 1: p})
        return
    has_syntax = "dense_element" in cls.options or "ir_name" in cls.options
    _by("stripped" if has_syntax else "type" if isinstance(term, Type) else "attribute")(p, term)


def _all_stripped(p: Any, terms: Any, cls: Any, write: Native) -> None:
    for at, each in enumerate(terms):
        p.write(", " if at else "")
        _stripped_as(p, each, cls) if cls.layout.is_handle else write(p, each)


def _operators(name: str) -> Table:
    return {
        **stream_members(name),
        f"{name} &operator<<(Type)": _by("type"),
        f"{name} &operator<<(Attribute)": _by("attribute"),
        f"{name} &operator<<(bool)": writer(lambda value: "true" if value else "false"),
        f"{name} &operator<<(int8_t)": writer(str),
        f"{name} &operator<<(uint8_t)": writer(str),
        f"{name} &operator<<(APFloat)": _by("float"),
        f"{name} &operator<<(double)": lambda p, value: _by("float")(p, FloatAttr(value)),
        f"{name} &operator<<(float)": lambda p, value: _by("float")(p, FloatAttr(value, F32)),
        "void operator<<(void *range)": WRITE_RANGE,
    }


HEADER.cls("mlir::AsmPrinter", "raw_ostream", members={
    **_operators("AsmPrinter"),
    "raw_ostream &getStream()": same,
    "<T> FailureOr<CyclicPrintReset> tryStartCyclicPrint(T)": start_cycle,
    "using CyclicPrintReset": "bool",
    "void printType(Type)": _by("type"),
    "void printAttribute(Attribute)": _by("attribute"),
    "void printAttributeWithoutType(Attribute)": _by("attribute_without_type"),
    "void printNamedAttribute(NamedAttribute)": lambda p, pair: p.attribute_entries(by_name([pair])),
    "<T> void printStrippedAttrOrType(const T &value)":
        "if constexpr (std::is_base_of_v<Type, T> || std::is_base_of_v<Attribute, T>) printStripped(value); "
        "else if constexpr (isRange<T>) printAllStripped(value); else *this << value;",
    "<T> void printStripped(T, @type<T>)": _stripped_as,
    "<T> void printAllStripped(Range<T>, @type<T>, @write<AsmPrinter, T>)": _all_stripped,
    "void printFloat(APFloat)": _by("float"),
    "<T> void printInteger(T)": writer(lambda value: str(int(value))),
    "void printString(StringRef)": _by("string"),
    "void printKeywordOrString(StringRef)": _by("keyword_or_string"),
    "void printSymbolName(StringRef)": _by("symbol_name"),
    "void printDimensionList(ArrayRef<int64_t>)": _by("dimensions"),
    "void printArrowTypeList(TypeRange)": _by("arrow_types"),
    "void printOptionalArrowTypeList(TypeRange)": lambda p, types: types and p.arrow_types(types),
    "void printFunctionalType(TypeRange, TypeRange)": lambda p, inputs, results: p.function_type(inputs, results),
    "void printNewline()": lambda p: p.newline(),
    "void increaseIndent()": lambda p: setattr(p, "indent", p.indent + 2),
    "void decreaseIndent()": lambda p: setattr(p, "indent", p.indent - 2),
})  # fmt: skip
HEADER.alias(
    "<T> mlir::isRange",
    lambda type: Constant(BOOL, range_of(type) is not None and "tring" not in type.name.partition("<")[0]),
)
HEADER.cls("mlir::DialectAsmPrinter", "AsmPrinter")


def dictionary(p: Any, pairs: Any, elided: Any, has_keyword: bool = False) -> None:
    p.attribute_dict({name: value for name, value in by_name(pairs).items() if name not in elided}, has_keyword)


def _operand_to(p: Any, value: Any, stream: Any) -> None:
    out, p.out = p.out, []
    p.operand(value)
    text, p.out = "".join(p.out), out
    stream.write(text)


def _region(p: Any, region: Any, has_arguments: bool, *rest: Any) -> None:
    if not has_arguments and (used := [each for each in region.arguments if each.is_used]):
        before = "".join(p.out[-_LONGEST_HEAD * len(region.arguments) :])
        if not all(p.names.values[each][1:] in before for each in used):
            raise Unknown("(argument)", "its printer leaves out an argument of a region")
    p.region(region, has_arguments, *rest)


def _expressions(p: Any, exprs: Any, dims: Any, symbols: Any) -> None:
    names = [p.names.values[each] for each in dims], [f"symbol({p.names.values[each]})" for each in symbols]
    p.write(", ".join(expr.format(*names) for expr in exprs))


def _shadow(p: Any, region: Any, values: Any) -> None:
    for argument, value in zip(region.arguments, values, strict=False):
        if value is not None:
            p.names.values[argument] = p.names.values[value]


HEADER.cls("mlir::OpAsmPrinter", "AsmPrinter", members={
    **_operators("OpAsmPrinter"),
    "OpAsmPrinter &operator<<(Value)": _by("operand"),
    "OpAsmPrinter &operator<<(Block *)": _by("successor"),
    "void printOperand(Value)": _by("operand"),
    "void printOperand(Value, raw_ostream &)": _operand_to,
    "void printOperands(ValueRange)": _by("operands"),
    "<T> void printOperands(Iterator<T>, Iterator<T>)": lambda p, first, last: p.operands(between(first, last)),
    "void printAffineMapOfSSAIds(AffineMapAttr, ValueRange)": lambda p, held, values: (
        _expressions(p, held.map.results, values[: held.map.num_dims], values[held.map.num_dims :])
    ),
    "void printAffineExprOfSSAIds(AffineExpr, ValueRange, ValueRange)":
        lambda p, expr, dims, symbols: _expressions(p, [expr], dims, symbols),
    "void printCustomOrGenericOp(Operation *)": _by("op_syntax"),
    "void printSuccessor(Block *)": _by("successor"),
    "void printSuccessorAndUseList(Block *, ValueRange)":
        lambda p, block, values: p.successor_and_operands(block, values),
    "void printRegionArgument(BlockArgument, ArrayRef<NamedAttribute> = {}, bool = false)":
        lambda p, value, pairs, omits_type: p.argument(value, DictionaryAttr(by_name(pairs)), not omits_type),
    "void printOptionalAttrDict(ArrayRef<NamedAttribute>, ArrayRef<StringRef> = {})": dictionary,
    "void printOptionalAttrDictWithKeyword(ArrayRef<NamedAttribute>, ArrayRef<StringRef> = {})":
        lambda p, pairs, elided: dictionary(p, pairs, elided, True),
    "void printRegion(Region &, bool = true, bool = true, bool = false)": _region,
    "void printFunctionalType(Operation *)": _by("signature"),
    "void printGenericOp(Operation *, bool = true)": lambda p, op, has_name: p.generic_op(op, has_name),
    "void printOptionalLocationSpecifier(Location)": lambda p, location: p.trailing_location(location),
    "void shadowRegionArgs(Region &, ValueRange)": _shadow,
})  # fmt: skip
HEADER.cls("mlir::OpPrintingFlags", layout=Layout(), members={
    "bool shouldPrintDebugInfo()": lambda _: current.session.printer.options.debug_info,
    "bool shouldPrintGenericOpForm|shouldSkipRegions()": lambda _: False,
    # These change only how an op looks in a message.
    "OpPrintingFlags assumeVerified|useLocalScope|skipRegions|printGenericOpForm(bool = true)": same,
    "OpPrintingFlags elideLargeElementsAttrs|elideLargeResourceString(int64_t = 16)": same,
})  # fmt: skip
HEADER.functions("mlir", {
    "void printDimensionList(OpAsmPrinter &, Operation *, ArrayRef<int64_t>)":
        lambda p, _, sizes: p.dimensions(sizes) if sizes else p.write("[]"),
    "void printDynamicIndexList(OpAsmPrinter &, Operation *, ValueRange, ArrayRef<int64_t>, ArrayRef<bool>, "
    "TypeRange = {}, AsmParser::Delimiter = AsmParser::Delimiter::Square)":
        lambda p, op, values, statics, flags, types, delimiter: print_index_list(
            p, values, statics, flags, ("", "()", "[]", "<>", "{}")[delimiter], bool(types)
        ),
    "void printDynamicIndexList(OpAsmPrinter &, Operation *, ValueRange, ArrayRef<int64_t>, TypeRange = {}, "
    "AsmParser::Delimiter = AsmParser::Delimiter::Square)": lambda p, op, values, statics, types, delimiter: (
        print_index_list(p, values, statics, (), ("", "()", "[]", "<>", "{}")[delimiter], bool(types))
    ),
})  # fmt: skip
