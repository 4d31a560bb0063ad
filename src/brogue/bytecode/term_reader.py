"""The tables of attributes and types. An entry is decoded when it is first asked for."""

from __future__ import annotations

from typing import Any, Final, TypeVar, final

from mypy_extensions import i64

from brogue.bytecode.decoder import Decoder
from brogue.ir.attributes import DistinctAttr
from brogue.ir.context import Context
from brogue.ir.dialect import Dialect
from brogue.ir.resources import Resource, ResourceTable
from brogue.ir.term import Attribute, Term, Type
from brogue.support.diagnostics import Error
from brogue.support.limits import is_too_deep, nesting_message
from brogue.support.source import Source
from brogue.text.lexer import END
from brogue.text.parsing.term_parser import TermParser

T = TypeVar("T", bound=Attribute)

_LONGEST_QUOTE: Final = 200


@final
class Entries:
    """Where each attribute and type is. Types are numbered after the attributes."""

    def __init__(self) -> None:
        self.starts: list[int] = []  # with one more, for the end of the last
        self.encodings: list[str | None] = []  # the dialect that decodes each, or None for text


class TermReader(Decoder):
    """What the codecs of properties, and a dialect's `decode_attribute` and `decode_type`, receive."""

    def __init__(self, data: bytes, context: Context) -> None:
        super().__init__(data)
        self.context = context
        self.resources = ResourceTable()
        self.resource_handles: list[Resource] = []
        self.dialect_names: list[str] = []
        self.stand_ins: dict[str, Dialect] = {}  # dialects that serve only while the file is read
        self.entries = Entries()
        self.attributes: list[Attribute | None] = []
        self.types: list[Type | None] = []
        # MLIR numbers the distinct attributes of each text afresh; brogue numbers them throughout the file.
        self.distinct_attributes: dict[int, DistinctAttr] | None = None
        self._term_depth: i64 = 0

    def builtin_attribute(self) -> Attribute:
        raise NotImplementedError

    def builtin_type(self) -> Type:
        raise NotImplementedError

    def attribute(self) -> Attribute:
        return self.attribute_at(self.small())

    def optional_attribute(self) -> Attribute | None:
        flagged = self.small()
        return self.attribute_at(flagged >> 1) if flagged & 1 else None

    def attribute_of(self, cls: type[T]) -> T:
        attribute = self.attribute()
        if not isinstance(attribute, cls):
            raise Error(f"expected an attribute of class {cls.__name__}, but got {type(attribute).__name__}")
        return attribute

    def attribute_at(self, index: i64) -> Attribute:
        if index >= len(self.attributes):
            raise Error(f"invalid Attribute index: {index}")
        attribute = self.attributes[index]
        if attribute is None:
            term = self._decode(index, False)
            if not isinstance(term, Attribute):
                raise Error(f"attribute #{index} was decoded as something else")
            self.attributes[index] = term
            return term
        return attribute

    def type(self) -> Type:
        return self.type_at(self.small())

    def type_at(self, index: i64) -> Type:
        if index >= len(self.types):
            raise Error(f"invalid Type index: {index}")
        known = self.types[index]
        if known is None:
            term = self._decode(len(self.attributes) + index, True)
            if not isinstance(term, Type):
                raise Error(f"type #{index} was decoded as something else")
            self.types[index] = term
            return term
        return known

    def dialect_name(self) -> str:
        return self.dialect_names[self.index(len(self.dialect_names), "dialect")]

    def dialect(self, name: str) -> Dialect | None:
        """The dialect of this name; None if it is unknown and the context allows that."""
        dialect = self.stand_ins.get(name) or self.context.dialect(name)
        if dialect is None and not self.context.allow_unregistered:
            raise Error(f"dialect '{name}' is unknown. If this is intended, please use -allow-unregistered-dialect")
        return dialect

    def read_entries(self, start: int, end: int) -> None:
        """Read the section of offsets, for entries that lie between `start` and `end`."""
        attribute_count = self.count()
        type_count = self.count()
        left = self.check_count(attribute_count + type_count)
        starts, encodings = self.entries.starts, self.entries.encodings
        starts.append(start)
        while left:
            dialect = self.dialect_name()
            count = self.index(left + 1, "Attribute or Type")
            left -= count
            for _ in range(count):
                flagged = self.small()
                start += int(flagged >> 1)
                starts.append(start)
                encodings.append(dialect if flagged & 1 else None)
        if start > end:
            raise Error("Attribute or Type entry offset points past the end of section")
        self.expect_end("the Attribute/Type offsets")
        self.attributes = [None] * int(attribute_count)
        self.types = [None] * int(type_count)

    def _decode(self, entry: i64, is_type: bool) -> Term:
        self._term_depth += 1
        if is_too_deep(self._term_depth):  # which also ends a cycle
            raise Error(nesting_message())
        at, end = self.at, self.end
        self.enter(self.entries.starts[entry], self.entries.starts[entry + 1])
        encoding = self.entries.encodings[entry]
        term: Term
        if encoding is None:
            term = self._parse(self.text(), is_type)
        elif encoding != "builtin":
            term = self._decode_by_dialect(encoding, "type" if is_type else "attribute")
        elif is_type:
            term = self.builtin_type()
        else:
            term = self.builtin_attribute()
        self.expect_end("a type" if is_type else "an attribute")
        self.enter(at, end)
        self._term_depth -= 1
        return term

    def _decode_by_dialect(self, name: str, noun: str) -> Term:
        decode: Any = getattr(self.dialect(name), f"decode_{noun}", None)
        if decode is None:
            raise Error(
                f"dialect '{name}' stored {noun}s in an encoding of its own, but it has no `decode_{noun}` here"
            ).note("convert the file to text with the tool that wrote it")
        term: Term = decode(self)
        return term

    def _parse(self, text: str, is_type: bool) -> Term:
        parser = TermParser(self.context, Source("<bytecode>", text), 0, len(text))
        parser.resources = self.resources
        parser.depth = self._term_depth - 1
        if self.distinct_attributes is not None:
            parser.distinct_attributes = self.distinct_attributes
        try:
            parser.advance()
            term: Term = parser.parse_type() if is_type else parser.parse_attribute()
            if parser.kind != END:
                raise Error("trailing characters found")
        except Error as error:
            raise Error(f"{error.message}, in {text[:_LONGEST_QUOTE]!r}") from None
        return term
