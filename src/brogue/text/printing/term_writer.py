"""What the syntax of a type, an attribute or an op is written with."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, cast

from brogue.ir.attributes import UNIT, FloatAttr
from brogue.ir.basic_types import DYNAMIC, FloatType, FunctionType
from brogue.ir.term import PLAIN, Attribute, Term, Type
from brogue.support.interning import remember
from brogue.text.printing.options import PrintOptions
from brogue.text.quoting import keyword_or_string, quote, symbol_name

# The styles in which a term is written.
FULL: Final = 0
UNTYPED: Final = 1  # without `: type`
BRIEF: Final = 2  # without `: i64` or `: f64`
STRIPPED: Final = 3  # without `#dialect.mnemonic`
INNER_LOCATION: Final = 4  # without `loc(...)`
TRAILING_LOCATION: Final = 5  # with its alias inside `loc(...)`
ARGUMENT_LOCATION: Final = 6  # never as an alias

_keys: Final[dict[str, str]] = {}


class TermWriter:
    """Text, names, lists of types and dictionaries. A subclass decides how each term is written."""

    def __init__(self, options: PrintOptions) -> None:
        self.options = options
        self.out: list[str] = []
        self.indent = 0
        self.cyclic: list[Term] = []  # the recursive types that are being written, outermost first

    def term(self, term: Term, style: int) -> None:
        raise NotImplementedError

    def write(self, text: str) -> None:
        self.out.append(text)

    def newline(self) -> None:
        self.out.append("\n" + " " * self.indent)

    def string(self, text: str) -> None:
        self.out.append(quote(text))

    def keyword_or_string(self, text: str) -> None:
        self.out.append(keyword_or_string(text))

    def symbol_name(self, name: str) -> None:
        self.out.append(symbol_name(name))

    def float(self, attribute: FloatAttr) -> None:
        """The number alone."""
        self.out.append(cast(FloatType, attribute.type).format.to_text(attribute.bits))

    def dimensions(self, shape: Sequence[int]) -> None:
        """`4x?x2`."""
        self.out.append("x".join(["?" if size == DYNAMIC else str(size) for size in shape]))

    def type(self, type: Type) -> None:
        if type._state == PLAIN:
            self.out.append(type._text)
        else:
            self.term(type, FULL)

    def types(self, types: Sequence[Type]) -> None:
        """Types between commas."""
        for i in range(len(types)):
            if i:
                self.out.append(", ")
            self.type(types[i])

    def function_type(self, inputs: Sequence[Type], results: Sequence[Type]) -> None:
        self.out.append("(")
        self.types(inputs)
        self.out.append(")")
        self.arrow_types(results)

    def arrow_types(self, results: Sequence[Type]) -> None:
        """` -> i32` or ` -> (i32, f32)`."""
        if len(results) == 1 and not isinstance(results[0], FunctionType):
            self.out.append(" -> ")
            self.type(results[0])
        else:
            self.out.append(" -> (")
            self.types(results)
            self.out.append(")")

    def attribute(self, attribute: Attribute) -> None:
        if attribute._state == PLAIN:
            self.out.append(attribute._text)
        else:
            self.term(attribute, FULL)

    def attribute_without_type(self, attribute: Attribute) -> None:
        self.term(attribute, UNTYPED)

    def stripped(self, term: Term) -> None:
        """A term whose class the reader knows, so without `#dialect.mnemonic` or `array<...>`."""
        if term._stripped:
            self.out.append(term._stripped)
        else:
            self.term(term, STRIPPED)

    def attribute_dict(self, entries: dict[str, Attribute], keyword: bool = False) -> None:
        """` {a = 1, b}` or ` attributes {a = 1, b}`; nothing if there are no entries."""
        if entries:
            self.out.append(" attributes {" if keyword else " {")
            self.attribute_entries(entries)
            self.out.append("}")

    def attribute_entries(self, entries: dict[str, Attribute]) -> None:
        """`a = 1, b`."""
        first = True
        for name, value in entries.items():
            if not first:
                self.out.append(", ")
            first = False
            if value is UNIT:
                self.keyword_or_string(name)
                continue
            key = _keys.get(name)
            if key is None:
                key = remember(_keys, name, keyword_or_string(name) + " = ")
            self.out.append(key)
            self.attribute(value)

    def trailing_location(self, location: Attribute, allow_alias: bool = True) -> None:
        """` loc(...)`, if the options ask for locations."""
        if self.options.debug_info:
            self.out.append(" ")
            self.term(location, TRAILING_LOCATION if allow_alias else ARGUMENT_LOCATION)
