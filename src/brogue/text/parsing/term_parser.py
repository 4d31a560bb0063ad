"""The parser of types, attributes and locations, as a dialect's own syntax sees it."""

from __future__ import annotations

from typing import Any, TypeVar

from brogue.ir.attributes import FloatAttr
from brogue.ir.locations import Location
from brogue.ir.term import Attribute, Term, Type
from brogue.ir.types import F64, FloatType
from brogue.text.lexer import ATTRIBUTE_NAME, TYPE_NAME
from brogue.text.parsing.attribute_parser import accept_attribute, parse_attribute, parse_attribute_dict, parse_float
from brogue.text.parsing.dialect_parser import parse_parameters
from brogue.text.parsing.dimension_parser import parse_dimensions, parse_x
from brogue.text.parsing.location_parser import parse_location
from brogue.text.parsing.resources_parser import parse_file_metadata
from brogue.text.parsing.term_state import TermState
from brogue.text.parsing.type_parser import accept_type, parse_function_results, parse_type, parse_type_list

T = TypeVar("T", bound=Term)


class TermParser(TermState):
    """Reads types, attributes and locations. Call `advance()` once before anything else."""

    def parse_type(self) -> Type:
        return parse_type(self)

    def accept_type(self) -> Type | None:
        return accept_type(self)

    def parse_colon_type(self) -> Type:
        self.expect(":")
        return parse_type(self)

    def parse_type_list(self) -> list[Type]:
        """One type or more, between commas."""
        return parse_type_list(self)

    def parse_function_results(self) -> list[Type]:
        """What follows `->`: one type, or any number in parentheses."""
        return parse_function_results(self)

    def accept_arrow_types(self) -> list[Type]:
        """The types after `->`; none if there is no arrow."""
        return parse_function_results(self) if self.accept("->") else []

    def parse_dimensions(self, allow_dynamic: bool = True, trailing_x: bool = True) -> list[int]:
        """Sizes such as `4x?x`, or `4x?` without `trailing_x`; there may be none."""
        return parse_dimensions(self, allow_dynamic, trailing_x)

    def parse_x(self) -> None:
        """The `x` of a dimension list, even if more follows it with no space."""
        parse_x(self)

    def parse_float(self, format_type: FloatType = F64) -> FloatAttr:
        """A float literal, or its bits in hexadecimal, with no `: type`."""
        return parse_float(self, format_type)

    def parse_attribute(self, type: Type | None = None) -> Attribute:
        return parse_attribute(self, type)

    def accept_attribute(self, type: Type | None = None) -> Attribute | None:
        return accept_attribute(self, type)

    def parse_attribute_dict(self) -> dict[str, Attribute]:
        return parse_attribute_dict(self)

    def accept_attribute_dict(self) -> dict[str, Attribute]:
        """The entries of `{...}`; none if there is no brace."""
        return parse_attribute_dict(self) if self.spelling == "{" else {}

    def accept_attribute_dict_with_keyword(self) -> dict[str, Attribute]:
        """The entries of `attributes {...}`; none if there is no such keyword."""
        return parse_attribute_dict(self) if self.accept("attributes") else {}

    def parse_location(self) -> Location:
        """What stands inside `loc(...)`."""
        return parse_location(self)

    def parse_stripped(self, cls: type[T], type: Type | None = None) -> T:
        """A type or an attribute of class `cls`, in full or without its `!dialect.mnemonic` or `#dialect.mnemonic`."""
        start = self.start
        is_type = issubclass(cls, Type)
        reader: Any = getattr(cls, "parse", None)
        term: object
        if reader is None or self.kind == (TYPE_NAME if is_type else ATTRIBUTE_NAME):
            term = parse_type(self) if is_type else parse_attribute(self, type)
        else:
            term = parse_parameters(self, reader, type, self.name_start, self.custom_op)
        if isinstance(term, cls):
            return term
        if not is_type:
            raise self.error("invalid kind of attribute specified", start)
        dialect, mnemonic = getattr(cls, "dialect_name", ""), getattr(cls, "mnemonic", "")
        detail = f": expected {dialect}.{mnemonic}, but found '{term}'" if mnemonic else ""
        raise self.error(f"invalid kind of type specified{detail}", start)

    def parse_alias_definition(self) -> None:
        """`#name = attribute` or `!name = type`."""
        name = self.spelling[1:]
        is_type = self.kind == TYPE_NAME
        kind = "type" if is_type else "attribute"
        if name in self.type_aliases if is_type else name in self.attribute_aliases:
            raise self.syntax_error(f"redefinition of {kind} alias id '{name}'")
        if "." in name:
            raise self.syntax_error(f"{kind} names with a '.' are reserved for dialect-defined names")
        self.advance()
        if not self.accept("="):
            raise self.expected(f"expected '=' in {kind} alias definition")
        if is_type:
            self.type_aliases[name] = parse_type(self)
        else:
            self.attribute_aliases[name] = parse_attribute(self, None)

    def parse_file_metadata(self) -> None:
        """`{-# ... #-}`."""
        parse_file_metadata(self)
