"""`AsmParser`, of OpImplementation.h. It is brogue's own parser.

That raises an `Error` where MLIR's emits one and returns failure, so `attempt` stands between the two.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from brogue.analysis.verifier import current_context
from brogue.cpp.closures import always
from brogue.cpp.functions import Call, Special
from brogue.cpp.library.numbers import ap_int
from brogue.cpp.library.strings import slice_of
from brogue.cpp.tables import OPAQUE, Header, Table
from brogue.cpp.types import BOOL, Enum, Expr, Integer, Layout, Native, apply, same, store
from brogue.ir.affine import AffineMap, IntegerSet
from brogue.ir.attributes import StringAttr
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.locations import DebugLoc, FileLoc
from brogue.ir.term import Type
from brogue.ir.types import F64
from brogue.ods.headers.attributes import named
from brogue.ods.headers.builders import Builder, get_of
from brogue.ods.headers.diagnostics import CONTEXT, InFlight, begin, current, start_cycle
from brogue.ods.headers.types import BUILTIN_NAMES, written_method
from brogue.support.diagnostics import Error
from brogue.text.lexer import ATTRIBUTE_NAME, TYPE_NAME
from brogue.text.parsing.affine_parser import AffineParser, parse_map_or_set
from brogue.text.parsing.dialect_parser import symbol_data_end
from brogue.text.parsing.term_parser import TermParser
from brogue.text.terms import parse_attribute, parse_type

HEADER = Header()
DELIMITERS = ("", "(", "[", "<", "{")  # and then each but the first again, as an optional one
_CLOSERS = {"(": ")", "[": "]", "<": ">", "{": "}", "": ""}


def _as_string(name: str | None) -> StringAttr | None:
    return None if name is None else StringAttr(name)


def _failure(error: Error) -> bool:
    if hasattr(error, "is_final"):
        raise error
    current.session.emitted += error.diagnostics
    return False


def attempt(read: Native) -> Native:
    """`read` may give False for failure. Anything else, None too, is success."""

    def run(*arguments: Any) -> bool:
        try:
            return read(*arguments) is not False
        except Error as error:
            return _failure(error)

    return run


def _expecting(sign: str) -> Native:
    expect = attempt(lambda p: p.expect(sign))
    return lambda p: p.accept(sign) or expect(p)


def into(read: Native) -> Native:
    """Stores what `read(p, *rest)` gives in the place that follows the parser."""

    def run(p: Any, place: Any, *rest: Any) -> bool:
        try:
            place[0][place[1]] = read(p, *rest)
        except Error as error:
            return _failure(error)
        return True

    return run


def onto(read: Native) -> Native:
    def run(p: Any, out: list[Any], *rest: Any) -> bool:
        try:
            out += read(p, *rest)
        except Error as error:
            return _failure(error)
        return True

    return run


def optional(read: Native, absent: bool | None = None) -> Native:
    """For an `OptionalParseResult`, where `read(p, *rest)` gives None if the thing is absent."""

    def run(p: Any, place: Any, *rest: Any) -> bool | None:
        try:
            found = read(p, *rest)
        except Error as error:
            return _failure(error)
        return absent if found is None else store(place, found)

    return run


def if_present(read: Native) -> Native:
    return optional(read, False)


def emit_error(p: Any, at: int | None, text: str = "") -> InFlight:
    current.session.has_own_error = True
    diagnostic = p.error(text, -1 if at is None else at).diagnostics[0]
    return begin("error", diagnostic.message, diagnostic.position)


def location_at(p: Any, at: int) -> DebugLoc:
    return DebugLoc(FileLoc(p.source.name, *p.source.line_and_column(p.base + (p.name_start if at is None else at))))


def _of_kind(p: Any, term: Any, cls: Any, test: Native, start: int) -> Any:
    if term is not None and not test(term):
        is_type, name = (
            isinstance(term, Type),
            cls.options.get("ir_name") or BUILTIN_NAMES.get(cls.name.removeprefix("mlir::")),
        )
        detail = f": expected {name}, but found '{term}'" if is_type and name else ""
        raise p.error(f"invalid kind of {'type' if is_type else 'attribute'} specified{detail}", start)
    return term


def typed(read: Native) -> Native:
    """Reads with `read(p, *rest)`, and checks the class, which comes last with its test."""

    def run(p: Any, *rest: Any) -> Any:
        start = p.start
        return _of_kind(p, read(p, *rest[:-2]), rest[-2], rest[-1], start)

    return run


def _type_of_class(p: Any, cls: Any, test: Native) -> Any:
    start, type = p.start, p.parse_type()
    return type if test(type) else _of_kind(p, type, cls, test, start)


def _written_parser(cls: Any) -> Any:
    with cls.scope.world.lock:
        return written_method(cls, "parse")


def stripped(p: Any, type: Any, cls: Any, test: Native) -> Any:
    start, storage = p.start, cls.scope.world.storage_of(cls)
    if "dense_element" in cls.options and p.kind != ATTRIBUTE_NAME:
        element = cls.options["dense_element"]
        read = (lambda: p.parse_float(element).value) if hasattr(element, "format") else p.parse_integer
        return DenseArrayAttr(element, p.parse_list(read, "["))
    if p.kind not in (ATTRIBUTE_NAME, TYPE_NAME) and (parse := _written_parser(cls)) is not None:
        term = parse.run({0: None, 1: p, 2: type})
        if term is None:
            raise current.session.take_error() or p.error("could not be read by its parser", start)
        return _of_kind(p, term, cls, test, start)
    if getattr(storage, "mnemonic", ""):
        return p.parse_stripped(storage, type)
    return _of_kind(
        p, p.parse_type() if cls.option("family")[0] == "type" else p.parse_attribute(type), cls, test, start
    )


def _optional_attribute(p: Any, type: Any, cls: Any, test: Native) -> Any:
    opener = {"mlir::ArrayAttr": "[", "mlir::StringAttr": '"', "mlir::SymbolRefAttr": "@"}.get(cls.name, "")
    return typed(TermParser.accept_attribute)(p, type, cls, test) if p.spelling.startswith(opener) else None


def _listing(read: Native) -> Native:
    """For the overloads that also add the attribute to a list, under a name."""

    def run(p: Any, place: Any, type: Any, name: str, pairs: list[Any], *rest: Any) -> Any:
        result = read(p, place, type, *rest)
        pairs += [(StringAttr(str(name)), place[0][place[1]])] if result else []
        return result

    return run


def _attribute_readers(result: str, name: str, read: Native) -> Table:
    listing = _listing(read)
    return {
        f"<T> {result} {name}(T &, Type = {{}}, @type<T>, @test<T>)": read,
        f"<T> {result} {name}(T &, Type, StringRef, NamedAttrList &, @type<T>, @test<T>)": listing,
        f"<T> {result} {name}(T &, StringRef, NamedAttrList &, @type<T>, @test<T>)": lambda p, place, *rest: listing(
            p, place, None, *rest
        ),
    }


def integer_if_present(p: Any, type: Any) -> Any:
    start, value = p.start, p.accept_integer(0)
    if value is None or not isinstance(type, Integer | Enum):
        return None if value is None else ap_int(_width_as_written(p, start, value), value)
    type = type.base if isinstance(type, Enum) else type
    if type is not BOOL and not -(1 << type.width - 1) <= value <= type.high or (type is BOOL and not 0 <= value < 256):
        raise p.error("integer value too large", start)
    return bool(value) if type is BOOL else type.wrap(value)


def _width_as_written(p: Any, start: int, value: int) -> int:
    """MLIR gives a literal four bits for each digit, and one more if it would then seem negative."""
    digits = p.text[start : p.previous_end].lstrip("- ").removeprefix("0x").lstrip("0")
    width = 1 if digits in ("true", "false") else 4 * len(digits) or 64
    return width + (abs(value).bit_length() == width)


def required(read: Native, message: str) -> Native:
    def run(p: Any, *rest: Any) -> Any:
        found = read(p, *rest)
        if found is None:
            raise p.error(message)
        return found

    return run


def _keyword_type(p: Any, keyword: str, place: Any) -> bool:
    _keyword(p, keyword, "")
    return store(place, p.parse_type())


def _keyword(p: Any, keyword: str, suffix: str) -> None:
    if not p.accept(keyword):
        raise p.error(f"expected '{keyword}'{suffix}")


def _one_of_strings(p: Any, allowed: Any) -> str | None:
    return p.accept_string() if p.spelling.startswith('"') and p.spelling[1:-1] in allowed else None


def separated(p: Any, delimiter: int, element: Callable[[], bool], suffix: str = "") -> bool:
    opener = DELIMITERS[delimiter if delimiter < 5 else delimiter - 4]
    closer = _CLOSERS[opener]
    if opener:
        if delimiter >= 5 and p.spelling != opener:
            return True
        p.require(opener, f"expected '{opener}'{suffix}")
        if p.accept(closer):
            return True
    while element():
        if not p.accept(","):
            return not opener or p.require(closer, f"expected '{closer}'{suffix}") is None
    return False


def _full_spec(p: Any) -> str:
    return slice_of(p.text, p.name_start, symbol_data_end(p))


def _get_checked(call: Call) -> Expr:
    assert call.this is not None
    world, arguments = call.scope.world, call.arguments
    has_place = bool(arguments) and arguments[0].type.name == "llvm::SMLoc"
    at = arguments[0] if has_place else apply(world.library("llvm::SMLoc"), lambda p: p.name_start, call.this)
    start = apply(world.library("mlir::EmitErrorFunction"), lambda p, at: lambda: emit_error(p, at), call.this, at)
    return get_of(call._replace(arguments=arguments[has_place:]), "getChecked", [start])


def _float(p: Any, type: Any = F64) -> Any:
    return p.parse_float(type)


def _map_or_set(p: Any, cls: type, wanted: str, other: str) -> Any:
    start, found = p.start, parse_map_or_set(p)
    if not isinstance(found, cls):
        raise p.error(f"expected {wanted}, but got {other}", start)
    return found


def _affine_expr(p: Any, names: Any) -> Any:
    parser = AffineParser(p)
    parser.names = dict(reversed(names))
    return parser.expression()


class KeywordSwitch:
    def __init__(self, p: Any) -> None:
        self.p, self.start, word = p, p.start, [""]
        self.is_read = into(TermParser.parse_keyword)(p, (word, 0))
        self.word = word[0]
        self.found: list[Any] = []

    def offer(self, word: str, make: Native) -> KeywordSwitch:
        if self.is_read and not self.found and word == self.word:
            self.found.append(make(word, self.start))
        return self

    def result(self, failure: Native) -> Any:
        if self.is_read and not self.found:
            emit_error(self.p, self.start, f"unexpected keyword: {self.word}")
        return self.found[0] if self.found else failure(False)


_PUNCTUATION = {
    "Arrow": "->",
    "LBrace": "{",
    "RBrace": "}",
    "Colon": ":",
    "Comma": ",",
    "Equal": "=",
    "Less": "<",
    "Greater": ">",
    "Question": "?",
    "Plus": "+",
    "Minus": "-",
    "Slash": "/",
    "Star": "*",
    "VerticalBar": "|",
    "LParen": "(",
    "RParen": ")",
    "LSquare": "[",
    "RSquare": "]",
    "Ellipsis": "...",
}
HEADER.enum(
    "mlir::AsmParser::Delimiter",
    "None Paren Square LessGreater Braces OptionalParen OptionalSquare OptionalLessGreater OptionalBraces",
)
HEADER.cls("mlir::OptionalParseResult", layout=Layout(), members={
    "new(LogicalResult)": same,
    "new(const InFlightDiagnostic &)": lambda _: False,
    "new(std::nullopt_t)": same,
    "bool has_value|hasValue()": lambda result: result is not None,
    "ParseResult value|getValue()": same,
    "ParseResult operator*()": same,
    "const ParseResult &operator->()": same,
})  # fmt: skip
HEADER.cls("mlir::AsmParser", layout=OPAQUE, members={
    "MLIRContext *getContext()": always(CONTEXT),
    "Builder &getBuilder()": lambda _: Builder(),
    "SMLoc getNameLoc()": lambda p: p.name_start,
    "SMLoc getCurrentLocation()": lambda p: p.start,
    "ParseResult getCurrentLocation(SMLoc *)": lambda p, place: store(place, p.start),
    "Location getEncodedSourceLoc(SMLoc)": location_at,
    "<T> FailureOr<CyclicParseReset> tryStartCyclicParse(T)": start_cycle,
    "using CyclicParseReset": "bool",
    "StringRef getFullSymbolSpec()": _full_spec,
    "InFlightDiagnostic emitError(SMLoc, Twine = {})": emit_error,
    "void getChecked()": Special(_get_checked),
    **{f"ParseResult parse{name}()": _expecting(sign) for name, sign in _PUNCTUATION.items()},
    **{
        f"ParseResult parseOptional{name}()": lambda p, sign=sign: p.accept(sign) for name, sign in _PUNCTUATION.items()
    },
    "ParseResult parseKeyword(StringRef, Twine = {})": attempt(_keyword),
    "ParseResult parseKeyword|parseKeywordOrCompletion(StringRef *)": into(TermParser.parse_keyword),
    "ParseResult parseKeyword(StringRef *, Twine)":
        into(lambda p, suffix: required(TermParser.accept_keyword, f"expected valid keyword{suffix}")(p)),
    "ParseResult parseOptionalKeywordOrString(std::string *, ArrayRef<StringRef>)":
        if_present(lambda p, words: p.accept_keyword(words) or _one_of_strings(p, words)),
    "ParseResult parseOptionalString(std::string *, ArrayRef<StringRef>)": if_present(_one_of_strings),
    "ParseResult parseOptionalKeyword(StringRef)": lambda p, keyword: p.accept_keyword((keyword,)) is not None,
    "ParseResult parseOptionalKeyword(StringRef *)": if_present(TermParser.accept_keyword),
    "ParseResult parseOptionalKeyword(StringRef *, ArrayRef<StringRef>)": if_present(TermParser.accept_keyword),
    "ParseResult parseKeywordOrString(std::string *)": into(TermParser.parse_keyword_or_string),
    "ParseResult parseOptionalKeywordOrString(std::string *)": if_present(TermParser.accept_keyword_or_string),
    "ParseResult parseString(std::string *)": into(TermParser.parse_string),
    "ParseResult parseOptionalString(std::string *)":
        lambda p, place: if_present(TermParser.accept_string)(p, place or ([0], 0)),
    "<T> ParseResult parseInteger|parseDecimalInteger(T &, @type<T>)":
        into(required(integer_if_present, "expected integer value")),
    "<T> OptionalParseResult parseOptionalInteger|parseOptionalDecimalInteger(T &, @type<T>)":
        optional(integer_if_present),
    "ParseResult parseFloat(double &)": into(lambda p: _float(p).value),
    "ParseResult parseFloat(const fltSemantics &, APFloat &)": lambda p, type, place: into(_float)(p, place, type),
    "ParseResult parseCommaSeparatedList(Delimiter, function_ref<ParseResult()>, StringRef = {})": attempt(separated),
    "ParseResult parseCommaSeparatedList(function_ref<ParseResult()>)":
        attempt(lambda p, element: separated(p, 0, element)),
    "<T> ParseResult parseType(T &, @type<T>, @test<T>)": into(_type_of_class),
    "<T> ParseResult parseColonType(T &, @type<T>, @test<T>)":
        into(lambda p, cls, test: p.expect(":") or _type_of_class(p, cls, test)),
    "<T> ParseResult parseCustomTypeWithFallback(T &, @type<T>, @test<T>)":
        into(lambda p, *cls: stripped(p, None, *cls)),
    "ParseResult parseCustomTypeWithFallback(Type &, function_ref<ParseResult(Type &)>)":
        lambda p, place, own: into(TermParser.parse_type)(p, place) if p.kind == TYPE_NAME else own(place),
    "ParseResult parseCustomAttributeWithFallback(Attribute &, Type, function_ref<ParseResult(Attribute &, Type)>)":
        lambda p, place, type, own: (
            into(TermParser.parse_attribute)(p, place, type) if p.kind == ATTRIBUTE_NAME else own(place, type)
        ),
    "OptionalParseResult parseOptionalType(Type &)": optional(TermParser.accept_type),
    "ParseResult parseKeywordType(StringRef, Type &)":
        attempt(_keyword_type),
    "ParseResult parseTypeList(SmallVector<Type> &)": onto(TermParser.parse_type_list),
    "ParseResult parseColonTypeList(SmallVector<Type> &)": onto(lambda p: p.expect(":") or p.parse_type_list()),
    "ParseResult parseOptionalColonTypeList(SmallVector<Type> &)":
        onto(lambda p: p.parse_type_list() if p.accept(":") else []),
    "ParseResult parseArrowTypeList(SmallVector<Type> &)": onto(lambda p: p.expect("->") or p.parse_function_results()),
    "ParseResult parseOptionalArrowTypeList(SmallVector<Type> &)": onto(TermParser.accept_arrow_types),
    "ParseResult addTypeToList|addTypesToList(TypeRange, SmallVector<Type> &)":
        attempt(lambda p, types, out: out.extend(types)),
    "ParseResult parseDimensionList(SmallVector<int64_t> &, bool = true, bool = true)":
        onto(TermParser.parse_dimensions),
    "ParseResult parseAffineExpr(ArrayRef<std::pair<StringRef, AffineExpr>>, AffineExpr &)":
        lambda p, names, place: into(_affine_expr)(p, place, names),
    "ParseResult parseAffineMap(AffineMap &)": into(lambda p: _map_or_set(p, AffineMap, "AffineMap", "IntegerSet")),
    "ParseResult parseIntegerSet(IntegerSet &)": into(lambda p: _map_or_set(p, IntegerSet, "IntegerSet", "AffineMap")),
    "ParseResult parseXInDimensionList()": attempt(TermParser.parse_x),
    **_attribute_readers("ParseResult", "parseAttribute", into(typed(TermParser.parse_attribute))),
    **_attribute_readers("ParseResult", "parseCustomAttributeWithFallback", into(stripped)),
    **_attribute_readers("OptionalParseResult", "parseOptionalAttribute", optional(_optional_attribute)),
    "ParseResult parseOptionalAttrDict(NamedAttrList &)": onto(lambda p: named(p.accept_attribute_dict())),
    "ParseResult parseOptionalAttrDictWithKeyword(NamedAttrList &)":
        onto(lambda p: named(p.accept_attribute_dict_with_keyword())),
    **{
        signature: meaning
        for name, read in (
            ("parseSymbolName", into(lambda p, _=None: StringAttr(p.parse_symbol_name()))),
            ("parseOptionalSymbolName", if_present(lambda p, _=None: _as_string(p.accept_symbol_name()))),
        )
        for signature, meaning in (
            (f"ParseResult {name}(StringAttr &)", read),
            (f"ParseResult {name}(StringAttr &, StringRef, NamedAttrList &)",
                lambda p, place, *rest, read=read: _listing(read)(p, place, None, *rest)),
        )
    },
})  # fmt: skip
HEADER.cls("<T = ParseResult> mlir::AsmParser::KeywordSwitch", layout=OPAQUE, members={
    "new(AsmParser &)": KeywordSwitch,
    "KeywordSwitch &Case(StringRef, T)": lambda switch, word, value: switch.offer(word, lambda *_: value),
    "KeywordSwitch &Case(StringRef, function_ref<T(StringRef, SMLoc)>)": KeywordSwitch.offer,
    "KeywordSwitch &Default(T)": lambda switch, value: switch.offer(switch.word, lambda *_: value),
    "KeywordSwitch &Default(function_ref<T(StringRef, SMLoc)>)": lambda switch, make: switch.offer(switch.word, make),
    "bool hasValue()": lambda switch: bool(switch.found),
    "operator T(@convert<LogicalResult, T>)": KeywordSwitch.result,
})  # fmt: skip
HEADER.cls("mlir::DialectAsmParser", "AsmParser")


def _from_text(read: Native) -> Native:
    def parse(text: str, *_: object) -> Any:
        outer = current.session.parser
        try:
            return read(str(text), current_context() if outer is None else outer.context)
        except Error as error:
            if hasattr(error, "is_final"):
                raise
            return None  # its place is in a string, so the caller's own error says more

    return parse


HEADER.functions("mlir", {
    "ParseResult parseDimensionList(AsmParser &p, DenseI64ArrayAttr &out)": """
        SmallVector<int64_t> sizes;
        if (succeeded(p.parseOptionalLSquare()) ? p.parseRSquare() : p.parseDimensionList(sizes, true, false))
            return failure();
        out = DenseI64ArrayAttr::get(p.getContext(), sizes);
        return success();""",
    "Type parseType(StringRef, MLIRContext *)": _from_text(parse_type),
    "Attribute parseAttribute(StringRef, MLIRContext *)": _from_text(parse_attribute),
})  # fmt: skip
