"""From the C++ type of a parameter to the kind of value that it holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.declare import parameters as stock
from brogue.declare.parameters import ArrayKind, EnumKind, FloatKind, IntegerKind, ParameterKind, TermKind, as_kind
from brogue.ir.affine import AffineMap
from brogue.ir.term import Attribute, Term, Type
from brogue.ir.types import F32
from brogue.ods.constraints import stored_as
from brogue.ods.properties import integer_layout, split_template
from brogue.ods.running.inherited import InheritedSyntax, inherited_syntax
from brogue.ods.scope import CppClass, DefinitionScope, plain_path
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.term_printer import TermPrinter

_BY_NAME: dict[str, ParameterKind] = {
    "bool": stock.BOOL,
    "StringRef": stock.STRING,
    "string": stock.STRING,
    "APInt": IntegerKind(0),
    "APFloat": stock.FLOAT,
    "double": stock.FLOAT,
    "float": FloatKind(F32),
    "AffineMap": as_kind(AffineMap),
}


class _LazyTermKind(ParameterKind):
    """A type or an attribute. Definitions may hold each other, so its class is found on first use."""

    def __init__(self, cpp: str, cls: CppClass | None, scope: DefinitionScope, strip: bool = True) -> None:
        self.summary = cpp
        self._arguments = cpp, cls, scope
        self._strip = strip
        self._found: ParameterKind | None = None

    @property
    def _kind(self) -> ParameterKind:
        if self._found is None:
            self._found = self._find()
        return self._found

    @property
    def _syntax(self) -> InheritedSyntax | None:
        return inherited_syntax(self._arguments[1]) if self._strip else None

    def _find(self) -> ParameterKind:
        cpp, cls, scope = self._arguments
        storage = None if cls is None else cls.storage
        if getattr(storage, "mnemonic", None) == "":
            storage = None
        if cls is not None and storage is None and (family := cls.cls.option("family")) is not None:
            storage = {"type": Type, "attribute": Attribute}.get(family[0])
        if storage is not None and cpp.endswith("ArrayAttr") and "Dense" in cpp:
            return TermKind(storage, stored_as(cpp, scope))
        return TermKind(storage or (Attribute if "Attr" in cpp else Type), strip=self._strip)

    def parse(self, p: TermParser) -> Any:
        return (self._syntax or self._kind).parse(p)

    def accept(self, p: TermParser) -> Any:
        return self._kind.accept(p)

    def print(self, p: TermPrinter, value: Any) -> None:
        (self._syntax or self._kind).print(p, value)

    def qualified(self) -> ParameterKind:
        return _LazyTermKind(*self._arguments, strip=False)

    def convert(self, value: Any) -> Any:
        value, cls = self._kind.convert(value), self._arguments[1]
        try:
            return value if value is None or cls is None or cls.test(value) else None
        except Unknown:
            return value

    def children(self, value: Term) -> Iterable[Term]:
        return () if value is None else (value,)  # C++ may leave one null

    def with_children(self, value: Term, children: Iterator[Term]) -> Term:
        return value if value is None else next(children)


def kind_of(cpp: str, scope: DefinitionScope) -> ParameterKind | None:
    """None if MLIR could only read it with hand-written C++."""
    cpp = plain_path(cpp)
    name, argument = split_template(cpp)
    if argument:
        element = kind_of(argument, scope)
        if element is not None and name in ("ArrayRef", "SmallVector", "vector"):
            return ArrayKind(element)
        return element if name in ("optional", "Optional") else None
    if (layout := integer_layout(cpp)) is not None:
        return IntegerKind(*layout)
    if name in _BY_NAME:
        return _BY_NAME[name]
    if (key := scope.find_enum(cpp)) is not None:
        return EnumKind(scope.environment.enum(key))
    cls = scope.find_class(cpp)
    is_term = (name.endswith(("Type", "Attr", "Interface")) and scope.find_type(cpp) is None) or (
        cls is not None and cls.cls.layout.is_handle
    )
    return _LazyTermKind(cpp, cls, scope) if is_term else None


def default_of(text: str, cpp: str, kind: ParameterKind, scope: DefinitionScope) -> Any:
    """Raises `Unknown`. `T()` is zero, empty or null, according to the kind."""
    if split_template(cpp)[0] in ("optional", "Optional") and text.endswith(("()", "nullopt", "None")):
        return None
    if text == "{}" or (
        text.endswith("()") and (plain_path(text[:-2]) == plain_path(cpp) or "<" in text or "string" in text)
    ):
        blanks: list[Any] = [0, "", ()]
        return None if isinstance(kind, _LazyTermKind) else next((b for b in blanks if _fits(kind, b)), None)
    value = scope.value_of(text)
    if value is not None and not _fits(kind, value):
        raise Unknown(text)
    return value


def _fits(kind: ParameterKind, value: Any) -> bool:
    return (not isinstance(kind, EnumKind) or isinstance(value, int)) and kind.convert(value) is not None
