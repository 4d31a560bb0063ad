"""ODS's `Prop`s. MLIR holds them as plain data; brogue holds the attribute that the generic form shows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from brogue.bytecode.codecs import codec_of
from brogue.cpp.errors import Unknown
from brogue.cpp.reading.spelling import read_type
from brogue.cpp.types import PRIMITIVES, Integer
from brogue.declare import attribute_constraints as stock
from brogue.declare.parameters import BOOL, STRING, EnumKind, IntegerKind, ParameterKind
from brogue.ir.attributes import FALSE, TRUE, UNIT, ArrayAttr
from brogue.ir.constraints import Constraint
from brogue.ir.enums import Enum
from brogue.ir.term import Attribute
from brogue.ir.types import IntegerType
from brogue.ods.constraints import predicate_of, stored_as
from brogue.ods.description import ConstraintEntry
from brogue.ods.scope import DefinitionScope
from brogue.support.diagnostics import Error
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.term_printer import TermPrinter


def integer_layout(cpp: str) -> tuple[int, bool] | None:
    """The width of a C++ integer type, and whether it is signed."""
    try:
        type = PRIMITIVES.get(str(read_type(cpp)[-1]))
    except Unknown:
        return None
    return (type.width, type.is_signed) if isinstance(type, Integer) and type.width > 1 else None


def split_template(cpp: str) -> tuple[str, str]:
    """`::llvm::SmallVector<int, 4>` to "SmallVector" and "int"."""
    outer, _, rest = cpp.partition("<")
    inner = rest.rpartition(">")[0]
    before, comma, last = inner.rpartition(",")
    return outer.rpartition("::")[2].strip(), (before if comma and last.strip().isdigit() else inner).strip()


class _Flag(ParameterKind):
    def accept(self, p: TermParser) -> bool | None:
        keyword = p.accept_keyword(("unit", "unit_absent"))
        return None if keyword is None else keyword == "unit"

    def parse(self, p: TermParser) -> bool:
        value = self.accept(p)
        if value is None:
            raise p.error("expected 'unit' or 'unit_absent'")
        return value

    def print(self, p: TermPrinter, value: bool) -> None:
        p.write("unit" if value else "unit_absent")


class _Enclosed(ParameterKind):
    """`keyword<value>`."""

    def __init__(self, keyword: str, inner: ParameterKind) -> None:
        self.keyword = keyword
        self.inner = inner

    def accept(self, p: TermParser) -> Any:
        return self.parse(p) if p.spelling == self.keyword else None

    def parse(self, p: TermParser) -> Any:
        p.expect(self.keyword)
        p.expect("<")
        value = self.inner.parse(p)
        p.expect(">")
        return value

    def print(self, p: TermPrinter, value: Any) -> None:
        p.write(f"{self.keyword}<")
        self.inner.print(p, value)
        p.write(">")


class _Syntax:
    """Reads and writes the attribute by way of its Python value."""

    def __init__(self, kind: ParameterKind, constraint: Constraint) -> None:
        self.kind = kind
        self.constraint = constraint

    def parse(self, p: TermParser) -> Any:
        return self.constraint.wrap(self.kind.parse(p))

    def accept(self, p: TermParser) -> Any:
        return self.constraint.wrap(self.kind.accept(p))

    def print(self, p: TermPrinter, attribute: Attribute) -> None:
        self.kind.print(p, self.constraint.unwrap(attribute))


class _ListSyntax:
    def __init__(self, element: Constraint) -> None:
        self.element = element.syntax

    def parse(self, p: TermParser) -> Attribute:
        return ArrayAttr(p.parse_list(lambda: self.element.parse(p), "["))

    def accept(self, p: TermParser) -> Attribute | None:
        return self.parse(p) if p.spelling == "[" else None

    def print(self, p: TermPrinter, attribute: ArrayAttr) -> None:
        p.write("[")
        for at, element in enumerate(attribute):
            p.write(", " if at else "")
            self.element.print(p, element)
        p.write("]")


class _OptionalSyntax:
    def __init__(self, element: Constraint, wraps: bool) -> None:
        self.element = _Enclosed("some", element.syntax) if wraps else element.syntax

    def parse(self, p: TermParser) -> Attribute:
        return ArrayAttr([] if p.accept("none") else [self.element.parse(p)])

    def accept(self, p: TermParser) -> Attribute | None:
        if p.accept("none"):
            return ArrayAttr([])
        found = self.element.accept(p)
        return None if found is None else ArrayAttr([found])

    def print(self, p: TermPrinter, attribute: ArrayAttr) -> None:
        if attribute.elements:
            self.element.print(p, attribute[0])
        else:
            p.write("none")


class _ListCodec:
    """A count, or for an optional a flag, and then the elements."""

    def __init__(self, element: Constraint, is_optional: bool) -> None:
        self.element = codec_of(element.replace(native=True))
        self.is_optional = is_optional

    def read(self, r: Any) -> Attribute:
        return ArrayAttr([self.element.read(r) for _ in range(r.boolean() if self.is_optional else r.count())])

    def write(self, w: Any, attribute: ArrayAttr) -> None:
        (w.out.byte if self.is_optional else w.out.varint)(len(attribute))
        for element in attribute:
            self.element.write(w, element)


class _EnumCodec:
    def __init__(self, constraint: Constraint, enum: Enum) -> None:
        self.constraint = constraint
        self.enum = enum

    def read(self, r: Any) -> Any:
        return self.constraint.wrap(r.varint())

    def write(self, w: Any, attribute: Attribute) -> None:
        w.out.varint(self.enum.from_python(self.constraint.unwrap(attribute)))


def _scalar(stored: Constraint, kind: ParameterKind) -> Constraint:
    return stored.replace(syntax=_Syntax(kind, stored), enum=None)


def _enum(key: str, entry: ConstraintEntry, scope: DefinitionScope) -> Constraint:
    enum = scope.environment.enum(key)
    number = stock.enum_attr(enum, scope.environment.entry("enums", key)["width"])
    form = stored_as(entry["attribute_form"], scope) if "attribute_form" in entry else number
    forms = [form, number] if entry.get("stored_in_form") else [number, form]
    either = forms[0].replace(
        storage=None,
        test=lambda attribute: any(each.storage is not None and each.accepts(attribute) for each in forms),
        to_python=lambda attribute: next(each.unwrap(attribute) for each in forms if each.accepts(attribute)),
    )
    either = either.replace(codec=_EnumCodec(either, enum))
    return _scalar(either, _Enclosed(entry["keyword"], EnumKind(enum)) if "keyword" in entry else EnumKind(enum))


def _of_storage(cpp: str, entry: ConstraintEntry, scope: DefinitionScope) -> Constraint | None:
    template, argument = split_template(cpp)
    if argument:
        element = _of_storage(argument, {}, scope)
        if element is None or template not in ("optional", "SmallVector"):
            return None
        array = stock.array_attr(element, "").replace(codec=_ListCodec(element, template == "optional"))
        if template == "SmallVector":
            return array.replace(syntax=_ListSyntax(element))
        return array.replace(
            test=lambda attribute: array.accepts(attribute) and len(attribute) < 2,
            syntax=_OptionalSyntax(element, entry.get("wraps_in_some", not entry)),
            to_python=lambda attribute: element.unwrap(attribute[0]) if attribute.elements else None,
            from_python=lambda value: array.wrap([value]),
        )
    if entry.get("is_unit"):
        flag = Constraint(
            "",
            lambda attribute: attribute in (UNIT, TRUE, FALSE),
            to_python=lambda attribute: attribute is not FALSE,
            from_python=lambda present: UNIT if present else FALSE,
        )
        return _scalar(flag, _Flag())
    if (key := entry.get("enum") or scope.find_enum(cpp)) is not None:
        return _enum(key, entry, scope)
    if (layout := integer_layout(cpp)) is not None:
        return _scalar(stock.integer_attr(IntegerType(layout[0])), IntegerKind(*layout))
    return {"bool": _scalar(stock.BOOL_ATTR, BOOL), "string": _scalar(stock.STRING_ATTR, STRING)}.get(template)


class NativeProperty:
    """`is_known` is false if its conversions are C++; any attribute is then taken as it is.

    `stored` is a hook's constraint, which says how the property is held, written and encoded.
    """

    def __init__(self, entry: ConstraintEntry, scope: DefinitionScope, stored: Constraint | None = None) -> None:
        if stored is None and not entry.get("is_custom"):
            stored = _of_storage(entry.get("cpp", ""), entry, scope)
        key = entry.get("enum")
        plain = (lambda value: value) if key is None else scope.environment.enum(key).from_python
        self.is_known = stored is not None
        self._entry, self._scope, self._stored = entry, scope, stored or stock.ANY_ATTR
        self.cpp_value: Callable[[Any], Any] = lambda attribute: (
            None if attribute is None else plain(self._stored.unwrap(attribute))
        )
        self.predicate = predicate_of(entry["predicate"], scope, "") if stored and "predicate" in entry else None
        self.constraint = self._stored.replace(
            summary=entry.get("summary", ""), test=self._accepts, kind=self._stored.accepts, native=True
        )
        self.constraint.is_flag = entry.get("is_unit", False)

    def _accepts(self, attribute: Attribute) -> bool:
        is_stored = self._stored.accepts(attribute)
        return is_stored and (self.predicate is None or self.predicate.accepts(self.cpp_value(attribute)))

    def default(self) -> Attribute | None:
        """Raises `Unknown`."""
        if "default" not in self._entry or not self.is_known:
            return None
        value = self._scope.value_of(self._entry["default"])
        try:
            return ArrayAttr([]) if value is None else self.constraint.wrap(value)
        except (Error, TypeError, AttributeError):
            raise Unknown(self._entry["default"]) from None
