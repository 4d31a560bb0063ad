"""DialectImplementation.h: how the parameters of a type or an attribute are read, and a dialect's generated syntax."""

from __future__ import annotations

from functools import partial
from typing import Any

from brogue.cpp.deduction import range_of
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Made, function_of, given
from brogue.cpp.tables import Header, Table, test_of
from brogue.cpp.types import Integer, Layout, Native, store
from brogue.declare.parameters import EnumKind
from brogue.ods.headers.asm_parser import integer_if_present, into, required, stripped
from brogue.ods.headers.diagnostics import current
from brogue.text.parsing.dialect_parser import parse_parameters
from brogue.text.parsing.term_parser import TermParser

HEADER = Header()


def _read_field(instance: Any) -> Native:
    """`FieldParser<T>::parse`, for the types that MLIR and generated code have one for."""
    type = instance.scope.names["T"]
    world: Any = instance.scope.world
    read: Native = world.field_reader(type)
    return lambda p: [found[0]] if into(read)(p, (found := [None], 0)) else None


HEADER.cls(
    "<T, U = T> mlir::FieldParser",
    layout=Layout(),
    is_open=True,
    members={"static FailureOr<T> parse(AsmParser &)": Made(_read_field)},
)


def field_reader(scope: Any, type: Any) -> Native:
    """How MLIR and generated code read a parameter of a C++ type that has no parser of its own."""
    if isinstance(type, Integer):
        return lambda p: required(integer_if_present, "expected integer value")(p, type)
    if hasattr(type, "described"):
        kind = EnumKind(type.described)
        return lambda p: type.described.from_python(kind.parse(p))
    if type.layout.is_handle:
        test = test_of(scope, type)
        return lambda p: stripped(p, None, type, test)
    if type.name in ("std::string", "llvm::StringRef"):
        return TermParser.parse_string
    is_optional, elements = type.name.startswith("std::optional<"), range_of(type)
    if not is_optional and elements is None:
        raise Unknown(f"FieldParser<{type.name}>")
    inner = type.arguments[0] if elements is None else elements[0]
    parser = scope.world.library("mlir::FieldParser", inner)
    node = ["name", ["(resolved)", parser], "parse"]
    read, _ = function_of(
        scope,
        [scope.world.library("mlir::AsmParser").reference],
        lambda inner, p: inner.expression(["call", node, [given(p[0])]]),
    )

    def one(p: Any) -> Any:
        found = read(p)
        if found is None:
            raise current.session.take_error() or p.error(f"expected a '{inner.name}'")
        return found[0]

    if is_optional:
        return lambda p: None if p.spelling in ("", ",", ">", ")", "]", "}") else [one(p)]
    return lambda p: p.parse_list(lambda: one(p))


def generated_functions(dialect: Any) -> Table:
    """What mlir-tblgen writes for a dialect's own `parseType` and `printType` to call."""

    def parse(kind: str, p: Any, mnemonic: Any, type: Any, place: Any) -> bool | None:
        store(mnemonic, word := p.accept_keyword() or "")
        return parse_rest(kind, p, word, type, place)

    def parse_rest(kind: str, p: Any, word: str, type: Any, place: Any) -> bool | None:
        cls = getattr(dialect, kind)(word) if word else None
        return (
            None
            if cls is None
            else into(lambda p: parse_parameters(p, cls.parse, type, p.previous_end - len(word), p.custom_op))(p, place)
        )

    def write(term: Any, p: Any) -> bool:
        is_own: bool = getattr(term, "dialect_name", "") == dialect.name and term.mnemonic != ""
        if is_own:
            p.write(term.mnemonic)
            term.print(p)
        return is_own

    return {
        "OptionalParseResult generatedTypeParser(AsmParser &, StringRef *, Type &)": lambda p, mnemonic, place: parse(
            "type", p, mnemonic, None, place
        ),
        "OptionalParseResult generatedAttributeParser(AsmParser &, StringRef *, Type, Attribute &)": lambda *given: (
            parse("attribute", *given)
        ),
        # Up to MLIR 14, the caller had read the mnemonic.
        "OptionalParseResult generatedTypeParser(AsmParser &, StringRef, Type &)": lambda p, word, place: parse_rest(
            "type", p, word, None, place
        ),
        "OptionalParseResult generatedAttributeParser(AsmParser &, StringRef, Type, Attribute &)": partial(
            parse_rest, "attribute"
        ),
        "LogicalResult generatedTypePrinter(Type, AsmPrinter &)": write,
        "LogicalResult generatedAttributePrinter(Attribute, AsmPrinter &)": write,
    }
