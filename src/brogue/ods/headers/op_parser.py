"""`OpAsmParser`, of OpImplementation.h: operands, arguments, regions and successors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from brogue.cpp.tables import Header
from brogue.cpp.types import Native, store
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import AffineExpr, dim, symbol
from brogue.ir.attributes import EMPTY_DICTIONARY, AffineMapAttr, StringAttr
from brogue.ir.core import Block, Region
from brogue.ir.elements import bool_array, i64_array
from brogue.ir.locations import UNKNOWN_LOCATION, DebugLoc
from brogue.ir.term import Type
from brogue.ods.headers.asm_parser import DELIMITERS, attempt, into, location_at, optional, separated
from brogue.ods.headers.diagnostics import current
from brogue.text.formats.directives import parse_index_list
from brogue.text.lexer import VALUE_NAME
from brogue.text.parsing.affine_parser import AffineParser
from brogue.text.parsing.op_parser import Argument, OperandName

HEADER = Header()


def operand_name(operand: dict[str, Any]) -> OperandName:
    return OperandName(
        f"{operand['name']}#{operand['number']}" if operand["number"] else operand["name"], operand["location"] or 0
    )


def as_argument(argument: dict[str, Any]) -> Argument:
    made = Argument(operand_name(argument["ssaName"]) if argument["ssaName"]["name"] else None, argument["type"])
    made.location = argument["sourceLoc"] and argument["sourceLoc"][0]
    return made


def fill_operand(operand: dict[str, Any], name: OperandName) -> dict[str, Any]:
    operand["name"], _, number = name.key.partition("#")
    operand["number"], operand["location"] = int(number) if number else 0, name.start
    return operand


def trailing_location(p: Any) -> Any:
    """An alias that is defined further on is not known yet, so the location of this place stands for it."""
    if p.spelling != "loc":
        return None
    holder, start = Argument(None), p.start
    p.accept_argument_location(holder)
    if isinstance(holder.location, str):
        return [location_at(p, start)]
    if holder.location is None:
        return None
    is_debug = holder.location is not UNKNOWN_LOCATION and current.session.is_debug_location()
    return [DebugLoc(holder.location) if is_debug else holder.location]


def _operand(p: Any, operand: dict[str, Any], allows_number: bool = True) -> None:
    name = p.parse_operand()
    if not allows_number and "#" in name.key:
        raise p.error("result number not allowed in argument list", name.start)
    fill_operand(operand, name)


def read_argument(p: Any, argument: dict[str, Any], has_type: bool, has_attributes: bool) -> None:
    _operand(p, argument["ssaName"], False)
    if has_type:
        argument["type"] = p.parse_colon_type()
    argument["attrs"] = p.parse_attribute() if has_attributes and p.spelling == "{" else EMPTY_DICTIONARY
    argument["sourceLoc"] = trailing_location(p)


def _list_of(read: Native, suffix: str) -> Native:
    def run(p: Any, out: list[Any], delimiter: int, *rest: Any) -> bool:
        *flags, zero = rest

        def read_one() -> bool:
            out.append(zero())
            read(p, out[-1], *flags)
            return True

        return (delimiter == 0 and p.kind != VALUE_NAME) or separated(p, delimiter, read_one, suffix)

    return run


def _operands(p: Any, out: list[Any], delimiter: int, allows_number: bool, count: int, zero: Native) -> bool:
    start, before = p.start, len(out)
    if delimiter == 0 and p.kind != VALUE_NAME and count > 0:
        raise p.error("unexpected delimiter" if p.spelling in ("(", "[") else "expected operand")
    _list_of(_operand, " in operand list")(p, out, delimiter, allows_number, zero)
    if count != -1 and len(out) - before != count:
        raise p.error(f"expected {count} operands", start)
    return True


def _resolve_all(p: Any, operands: Any, types: Any, at: int | None, out: list[Any]) -> None:
    out += p.resolve_all(
        [*map(operand_name, operands)], types if isinstance(types, Type) else list(types), -1 if at is None else at
    )


def _region(p: Any, region: Region, arguments: Any, is_isolated: bool) -> None:
    region.take_blocks(p.parse_region([*map(as_argument, arguments)], is_isolated))


def _assignments(p: Any, arguments: list[Any], operands: list[Any], new_argument: Native, new_operand: Native) -> bool:
    def one() -> bool:
        arguments.append(new_argument())
        operands.append(new_operand())
        read_argument(p, arguments[-1], False, False)
        p.expect("=")
        _operand(p, operands[-1])
        return True

    if p.spelling != "(":
        raise p.error("expected '('")
    return separated(p, 1, one)


def _over_values(p: Any, dims: list[Any], symbols: list[Any], zero: Native) -> AffineParser:
    """Each value becomes one input, of the kind that its first use gives."""
    inputs: dict[str, AffineExpr] = {}

    def read_value(is_symbol: bool) -> AffineExpr:
        name = p.parse_operand()
        if name.key not in inputs:
            inputs[name.key] = symbol(len(symbols)) if is_symbol else dim(len(dims))
            (symbols if is_symbol else dims).append(fill_operand(zero(), name))
        return inputs[name.key]

    return AffineParser(p, read_value)


def _map_of_values(p: Any, out: list[Any], place: Any, name: str, pairs: list[Any], around: int, zero: Native) -> None:
    dims: list[Any] = []
    symbols: list[Any] = []
    results = p.parse_list(_over_values(p, dims, symbols, zero).expression, DELIMITERS[around], " in affine map")
    made = AffineMapAttr(AffineMap(len(dims), len(symbols), results))
    out[:] = dims + symbols
    store(place, made)
    pairs.append((StringAttr(str(name)), made))


def _generic_op(p: Any, block: Block, at: Any) -> Any:
    found: list[Any] = [None]
    if not into(lambda p: p.parse_generic_op())(p, (found, 0)):
        return None
    return block.insert(found[0], next(iter(block.ops[at[1] :]), None))


def when(is_there: Callable[[Any], bool], read: Native) -> Native:
    return lambda p, *rest: attempt(read)(p, *rest) if is_there(p) else None


def _successor_and_operands(p: Any, place: Any, out: list[Any]) -> None:
    block, values = p.parse_successor_and_operands()
    store(place, block)
    out += values


HEADER.cls(
    "mlir::OpAsmParser::UnresolvedOperand",
    members={"SMLoc location": None, "StringRef name": None, "unsigned number": None},
)
HEADER.alias("mlir::OpAsmParser::OperandType", "mlir::OpAsmParser::UnresolvedOperand")
HEADER.cls(
    "mlir::OpAsmParser::Argument",
    members={
        "OpAsmParser::UnresolvedOperand ssaName": None,
        "Type type": None,
        "DictionaryAttr attrs": None,
        "std::optional<Location> sourceLoc": None,
    },
)
_OPERANDS, _NEW = "SmallVector<UnresolvedOperand> &", "@zero<UnresolvedOperand>"
_IS_VALUE: Callable[[Any], bool] = lambda p: p.kind == VALUE_NAME  # noqa: E731
HEADER.cls("mlir::OpAsmParser", "AsmParser", members={
    "ParseResult parseOperand(UnresolvedOperand &, bool = true)": attempt(_operand),
    "OptionalParseResult parseOptionalOperand(UnresolvedOperand &, bool = true)": when(_IS_VALUE, _operand),
    f"ParseResult parseOperandList({_OPERANDS}, Delimiter = {{}}, bool = true, int = -1, {_NEW})": attempt(_operands),
    f"ParseResult parseOperandList({_OPERANDS}, int, Delimiter = {{}}, {_NEW})":
        attempt(lambda p, out, count, delimiter, zero: _operands(p, out, delimiter, True, count, zero)),
    f"ParseResult parseTrailingOperandList({_OPERANDS}, Delimiter = {{}}, {_NEW})":
        attempt(lambda p, out, delimiter, zero: not p.accept(",") or _operands(p, out, delimiter, True, -1, zero)),
    "ParseResult resolveOperand(const UnresolvedOperand &, Type, SmallVector<Value> &)":
        attempt(lambda p, operand, type, out: out.append(p.resolve(operand_name(operand), type))),
    "ParseResult resolveOperands(ArrayRef<UnresolvedOperand>, Type, SmallVector<Value> &)":
        attempt(lambda p, operands, type, out: _resolve_all(p, operands, type, None, out)),
    "ParseResult resolveOperands(ArrayRef<UnresolvedOperand>, Type, SMLoc, SmallVector<Value> &)":
        attempt(_resolve_all),
    "ParseResult resolveOperands(ArrayRef<UnresolvedOperand>, TypeRange, SMLoc, SmallVector<Value> &)":
        attempt(_resolve_all),
    "ParseResult parseArgument(Argument &, bool = false, bool = false)": attempt(read_argument),
    "OptionalParseResult parseOptionalArgument(Argument &, bool = false, bool = false)": when(_IS_VALUE, read_argument),
    "ParseResult parseArgumentList(SmallVector<Argument> &, Delimiter = {}, bool = false, bool = false, "
    "@zero<Argument>)":
        attempt(_list_of(read_argument, " in argument list")),
    f"ParseResult parseAssignmentList(SmallVector<Argument> &, {_OPERANDS}, @zero<Argument>, {_NEW})":
        attempt(_assignments),
    f"OptionalParseResult parseOptionalAssignmentList(SmallVector<Argument> &, {_OPERANDS}, @zero<Argument>, {_NEW})":
        when(lambda p: p.spelling == "(", _assignments),
    "ParseResult parseRegion(Region &, ArrayRef<Argument> = {}, bool = false)": attempt(_region),
    "OptionalParseResult parseOptionalRegion(Region &, ArrayRef<Argument> = {}, bool = false)":
        when(lambda p: p.spelling == "{", _region),
    "OptionalParseResult parseOptionalRegion(std::unique_ptr<Region> &, ArrayRef<Argument> = {}, bool = false)":
        optional(lambda p, arguments, is_isolated: p.accept_region([*map(as_argument, arguments)], is_isolated)),
    "ParseResult parseAffineMapOfSSAIds(SmallVector<UnresolvedOperand> &, Attribute &, StringRef, NamedAttrList &, "
    f"Delimiter = Delimiter::Square, {_NEW})": attempt(_map_of_values),
    f"ParseResult parseAffineExprOfSSAIds({_OPERANDS}, {_OPERANDS}, AffineExpr &, {_NEW})":
        attempt(lambda p, dims, symbols, place, zero: store(place, _over_values(p, dims, symbols, zero).expression())),
    "Operation *parseGenericOperation(Block *, Iterator<Operation>)": _generic_op,
    # Up to MLIR 14, a region's arguments were operands with a list of types beside them.
    "ParseResult parseRegionArgument(UnresolvedOperand &name)": "return parseOperand(name, false);",
    f"ParseResult parseRegionArgumentList({_OPERANDS}names, Delimiter around = {{}})":
        "return parseOperandList(names, around, false);",
    f"ParseResult parseRegionArgumentList({_OPERANDS}names, int count, Delimiter around = {{}})":
        "return parseOperandList(names, around, false, count);",
    "ParseResult parseRegion(Region &region, ArrayRef<UnresolvedOperand> names, ArrayRef<Type> types, "
    "bool shadows = false)": """
        SmallVector<Argument> all(names.size());
        for (size_t at = 0; at < names.size(); ++at) { all[at].ssaName = names[at]; all[at].type = types[at]; }
        return parseRegion(region, all, shadows);""",
    f"ParseResult parseTrailingOperandList({_OPERANDS}names, int count, Delimiter around = {{}})": """
        if (succeeded(parseOptionalComma())) return parseOperandList(names, count, around);
        if (count == -1) return success();
        return emitError(getCurrentLocation(), "expected ") << count << " operands";""",
    "ParseResult parseSuccessor(Block *&)": into(lambda p: p.parse_successor()),
    "OptionalParseResult parseOptionalSuccessor(Block *&)": optional(lambda p: p.accept_successor()),
    "ParseResult parseSuccessorAndUseList(Block *&, SmallVector<Value> &)": attempt(_successor_and_operands),
    "ParseResult parseOptionalLocationSpecifier(std::optional<Location> &)":
        attempt(lambda p, place: p.spelling != "loc" or store(place, trailing_location(p))),
    "FailureOr<OperationName> parseCustomOperationName()":
        lambda p: [found[0]] if into(lambda p: p.parse_op_name())(p, (found := [None], 0)) else None,
    "size_t getNumResults()": lambda p: sum(count for _, count in p.result_names),
    "std::pair<StringRef, unsigned> getResultName(unsigned)": lambda p, at: [
        *([name[1:], number] for name, count in p.result_names for number in range(count)),
        *[["", 0xFFFFFFFF]] * (at + 1),
    ][at],
})  # fmt: skip


def _index_list(p: Any, operands: list[Any], place: Any, flags: Any, types: Any, delimiter: int, zero: Native) -> None:
    found = parse_index_list(p, DELIMITERS[delimiter], types is not None)
    operands += [fill_operand(zero(), each) for each in found.operands]
    (types if types is not None else []).extend(found.types)
    store(place, i64_array(found.statics))
    store(flags, bool_array(found.scalable))


HEADER.functions("mlir", {
    "ParseResult parseDynamicIndexList(OpAsmParser &, SmallVector<OpAsmParser::UnresolvedOperand> &, "
    "DenseI64ArrayAttr &, SmallVector<Type> * = nullptr, AsmParser::Delimiter = AsmParser::Delimiter::Square, "
    "@zero<OpAsmParser::UnresolvedOperand>)":
        attempt(lambda p, operands, place, *rest: _index_list(p, operands, place, ([None], 0), *rest)),
    "ParseResult parseDynamicIndexList(OpAsmParser &, SmallVector<OpAsmParser::UnresolvedOperand> &, "
    "DenseI64ArrayAttr &, DenseBoolArrayAttr &, SmallVector<Type> * = nullptr, AsmParser::Delimiter = "
    "AsmParser::Delimiter::Square, @zero<OpAsmParser::UnresolvedOperand>)":
        attempt(_index_list),
})  # fmt: skip


HEADER.functions("mlir::impl", {
    "ParseResult parseOptionalVisibilityKeyword(OpAsmParser &, NamedAttrList &)": lambda p, pairs: (
        (word := p.accept_keyword(("public", "private", "nested"))) is not None
        and not pairs.append((StringAttr("sym_visibility"), StringAttr(word)))
    ),
})  # fmt: skip
