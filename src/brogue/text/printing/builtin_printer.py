"""The syntax of the builtin types, attributes and locations, and the frame around a dialect's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.ir.attributes import (
    UNIT,
    AffineMapAttr,
    ArrayAttr,
    DictionaryAttr,
    DistinctAttr,
    FloatAttr,
    IntegerAttr,
    IntegerSetAttr,
    OpaqueAttr,
    StridedLayoutAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from brogue.ir.basic_types import (
    DYNAMIC,
    I1,
    INDEX,
    NONE,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    OpaqueType,
    TupleType,
)
from brogue.ir.elements import (
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceElementsAttr,
    DenseStringElementsAttr,
    ElementsAttr,
    SparseElementsAttr,
)
from brogue.ir.locations import UNKNOWN_LOCATION, CallSiteLoc, FileLoc, FusedLoc, Location, NameLoc
from brogue.ir.resources import Resource
from brogue.ir.shaped_types import (
    BaseMemRefType,
    MemRefType,
    RankedTensorType,
    ShapedType,
    TensorType,
    VectorType,
)
from brogue.ir.term import Attribute, Term, Type, TypedAttr
from brogue.support.diagnostics import Error
from brogue.support.integers import format_decimal
from brogue.text.printing.elements_printer import dense_array_body, dense_body, sparse_body
from brogue.text.printing.options import PrintOptions
from brogue.text.printing.term_writer import BRIEF, INNER_LOCATION, TermWriter
from brogue.text.quoting import keyword_or_string, quote, symbol_name

_LONGEST_TEXT: Final = 1 << 26  # of a term that repeats others: a few lines of aliases can double it at each step
_ELIDED: Final = "dense_resource<__elided__>"


def joined(pieces: list[str]) -> str:
    total = longest = 0
    for piece in pieces:
        total += len(piece)
        longest = max(longest, len(piece))
    if total - longest > _LONGEST_TEXT:
        raise Error(f"the text of a type or an attribute is longer than {_LONGEST_TEXT} characters")
    return "".join(pieces)


def _size(size: int) -> str:
    return "?" if size == DYNAMIC else str(size)


def dialect_symbol(sigil: str, dialect: str, body: str) -> str:
    """`!dialect.name<...>` if `body` has that shape, else `!dialect<body>`."""
    name, bracket, _ = body.partition("<")
    simple = name[:1].isalpha() and name.isascii() and name.replace(".", "").replace("_", "").isalnum()
    if simple and (not bracket or body.endswith(">")):
        return f"{sigil}{dialect}.{body}"
    return f"{sigil}{dialect}<{body}>"


class BuiltinPrinter(TermWriter):
    """Spells out one level of a term; the terms inside it go through `term` again."""

    def __init__(self, options: PrintOptions) -> None:
        super().__init__(options)
        self._distinct_ids: dict[Term, int] = {}
        self._resources: dict[Resource, str] = {}  # those written so far, with their names in this file
        self._resource_names: set[str] = set()

    def _spell(self, term: Term, with_type: bool) -> None:
        if isinstance(term, Type):
            self._spell_type(term)
        elif isinstance(term, TypedAttr):
            self._spell_typed(term)
            if with_type:
                self._type_suffix(term)
        elif isinstance(term, Location) and not hasattr(term, "mnemonic"):
            self._spell_location(term)
        else:
            self._spell_untyped(term)

    def _type_suffix(self, attribute: TypedAttr) -> None:
        type = attribute.type
        if type is not NONE and not (type is I1 and isinstance(attribute, IntegerAttr)):
            self.write(" : ")
            self.type(type)

    def _spell_type(self, type: Type) -> None:
        if isinstance(type, ShapedType) and isinstance(type, (VectorType, TensorType, BaseMemRefType)):
            self._spell_shaped(type)
        elif isinstance(type, IntegerType):
            if type.is_signless:
                self.write(f"i{type.width}")
            else:
                self.write(f"si{type.width}" if type.is_signed else f"ui{type.width}")
        elif isinstance(type, FloatType):
            self.write(type.name)
        elif isinstance(type, FunctionType):
            self.function_type(type.inputs, type.results)
        elif type is INDEX or type is NONE:
            self.write("index" if type is INDEX else "none")
        elif isinstance(type, ComplexType):
            self.write("complex<")
            self.type(type.element_type)
            self.write(">")
        elif isinstance(type, TupleType):
            self.write("tuple<")
            self.types(type.types)
            self.write(">")
        elif isinstance(type, OpaqueType):
            self.write(dialect_symbol("!", type.dialect, type.data))
        else:
            self._spell_dialect_term("!", type)

    def _spell_shaped(self, type: ShapedType) -> None:
        if isinstance(type, VectorType):
            self.write("vector<")
            for i, size in enumerate(type.shape):
                self.write(f"[{size}]x" if type.scalable[i] else f"{size}x")
        else:
            self.write("tensor<" if isinstance(type, TensorType) else "memref<")
            self.write("".join([_size(size) + "x" for size in type.shape]) if type.has_rank else "*x")
        self.type(type.element_type)
        if isinstance(type, RankedTensorType) and type.encoding is not None:
            self.write(", ")
            self.attribute(type.encoding)
        if isinstance(type, MemRefType):
            layout = type.layout
            if layout is not None and not (isinstance(layout, AffineMapAttr) and layout.map.is_identity):
                self.write(", ")
                self.term(layout, BRIEF)
        if isinstance(type, BaseMemRefType) and type.memory_space is not None:
            self.write(", ")
            self.term(type.memory_space, BRIEF)
        self.write(">")

    def _spell_typed(self, attribute: TypedAttr) -> None:
        if isinstance(attribute, IntegerAttr):
            value = attribute.value
            if attribute.type is I1:
                self.write("true" if value else "false")
            else:
                self.write(format_decimal(value))
        elif isinstance(attribute, StringAttr):
            self.string(attribute.value)
        elif isinstance(attribute, FloatAttr):
            self.float(attribute)
        elif isinstance(attribute, (DenseElementsAttr, DenseStringElementsAttr)):
            elided = self._elides(attribute)
            self.write(_ELIDED if elided else f"dense<{dense_body(attribute, self.options.hex_above)}>")
        elif isinstance(attribute, SparseElementsAttr):
            elided = self._elides(attribute.indices) or self._elides(attribute.stored)
            self.write(_ELIDED if elided else f"sparse<{sparse_body(attribute, self.options.hex_above)}>")
        elif isinstance(attribute, DenseResourceElementsAttr):
            self.write(f"dense_resource<{keyword_or_string(self._resource_name(attribute.resource))}>")
        elif isinstance(attribute, OpaqueAttr):
            self.write(dialect_symbol("#", attribute.dialect, attribute.data))
        else:
            self._spell_dialect_term("#", attribute)

    def _elides(self, attribute: ElementsAttr) -> bool:
        return not attribute.is_splat and 0 <= self.options.elide_elements_above < attribute.num_elements

    def _resource_name(self, resource: Resource) -> str:
        """Resources from different files may share a name; the later ones get a suffix."""
        name = self._resources.get(resource)
        if name is None:
            name, count = resource.name, 0
            while name in self._resource_names:
                count += 1
                name = f"{resource.name}_{count}"
            self._resources[resource] = name
            self._resource_names.add(name)
        return name

    def _spell_untyped(self, attribute: Term) -> None:
        if isinstance(attribute, ArrayAttr):
            self._bracketed(attribute.elements, BRIEF)
        elif isinstance(attribute, DenseArrayAttr):
            self.write("array<")
            self.type(attribute.element_type)
            body = dense_array_body(attribute)
            self.write(f": {body}>" if body else ">")
        elif isinstance(attribute, DictionaryAttr):
            self.write("{")
            self.attribute_entries(attribute.entries)
            self.write("}")
        elif isinstance(attribute, TypeAttr):
            self.type(attribute.value)
        elif isinstance(attribute, SymbolRefAttr):
            self.write("::".join([symbol_name(name) for name in (attribute.root, *attribute.nested)]))
        elif attribute is UNIT:
            self.write("unit")
        elif isinstance(attribute, AffineMapAttr):
            self.write(f"affine_map<{attribute.map}>")
        elif isinstance(attribute, IntegerSetAttr):
            self.write(f"affine_set<{attribute.set}>")
        elif isinstance(attribute, StridedLayoutAttr):
            offset = f", offset: {_size(attribute.offset)}" if attribute.offset else ""
            self.write(f"strided<[{', '.join([_size(stride) for stride in attribute.strides])}]{offset}>")
        elif isinstance(attribute, DistinctAttr):
            self.write(f"distinct[{self._distinct_ids.setdefault(attribute, len(self._distinct_ids))}]<")
            if attribute.referenced is not UNIT:
                self.attribute(attribute.referenced)
            self.write(">")
        else:
            self._spell_dialect_term("#", attribute)

    def _bracketed(self, attributes: Sequence[Attribute], style: int) -> None:
        self.write("[")
        for i in range(len(attributes)):
            if i:
                self.write(", ")
            self.term(attributes[i], style)
        self.write("]")

    def _spell_location(self, location: Term) -> None:
        pretty = self.options.pretty_debug_info
        self.write("" if pretty else "loc(")
        self._spell_inner_location(location)
        self.write("" if pretty else ")")

    def _spell_inner_location(self, location: Term) -> None:
        pretty = self.options.pretty_debug_info
        if isinstance(location, FileLoc):
            self.write(f"{location.file if pretty else quote(location.file)}:{location.line}:{location.column}")
            if location.end_line != location.line:
                self.write(f" to {location.end_line}:{location.end_column}")
            elif location.end_column != location.column:
                self.write(f" to :{location.end_column}")
        elif location is UNKNOWN_LOCATION:
            self.write("[unknown]" if pretty else "unknown")
        elif isinstance(location, NameLoc):
            self.string(location.name)
            if location.child is not UNKNOWN_LOCATION:
                self.write("(")
                self.term(location.child, INNER_LOCATION)
                self.write(")")
        elif isinstance(location, CallSiteLoc):
            self.write("" if pretty else "callsite(")
            self.term(location.callee, INNER_LOCATION)
            one_line = not pretty or (isinstance(location.callee, NameLoc) and isinstance(location.caller, FileLoc))
            self.write(" at " if one_line else "\n at ")
            self.term(location.caller, INNER_LOCATION)
            self.write("" if pretty else ")")
        elif isinstance(location, FusedLoc):
            self.write("" if pretty else "fused")
            if location.metadata is not None:
                self.write("<")
                self.attribute(location.metadata)
                self.write(">")
            self._bracketed(location.locations, INNER_LOCATION)
        else:
            self._spell_dialect_term("#", location)

    def _spell_dialect_term(self, sigil: str, term: Any) -> None:
        body = self._dialect_body(term, "print_by_dialect") if hasattr(term, "print_by_dialect") else ""
        if not body:
            body = self._dialect_body(term)
            body = term.mnemonic + body
        self.write(dialect_symbol(sigil, term.dialect_name, body))

    def _dialect_body(self, term: Any, method: str = "print") -> str:
        """What follows the mnemonic. A project's dialect may write a term under another name, by another method."""
        if not hasattr(term, "mnemonic"):
            raise Error(f"cannot print {term.__class__.__name__}: it is not a type or an attribute of any dialect")
        out, indent = self.out, self.indent
        self.out, self.indent = [], 0
        try:
            getattr(term, method)(self)
            return joined(self.out)
        finally:
            self.out, self.indent = out, indent
