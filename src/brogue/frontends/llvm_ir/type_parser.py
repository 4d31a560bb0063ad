"""Types, and the attributes of functions and parameters."""

from __future__ import annotations

from collections.abc import Container
from typing import Any, Final

from brogue.dialects.llvm import types
from brogue.dialects.llvm.types import ArrayType, FunctionType, PointerType, StructType, TargetType
from brogue.frontends.llvm_ir.keywords import TYPED_ATTRIBUTES
from brogue.frontends.llvm_ir.lexer import Lexer, Name, is_number, name_of
from brogue.frontends.llvm_ir.syntax import Attributes
from brogue.ir.term import Type
from brogue.ir.types import BF16, F16, F32, F64, FloatType, IntegerType, VectorType
from brogue.support.source import Source

_KEYWORD_TYPES: Final[dict[str, Type]] = {
    "void": types.VOID,
    "ptr": types.PTR,
    "half": F16,
    "bfloat": BF16,
    "float": F32,
    "double": F64,
    "x86_fp80": FloatType("f80"),
    "fp128": FloatType("f128"),
    "ppc_fp128": types.PPCFP128Type(),
    "x86_amx": types.X86AMXType(),
    "token": types.TOKEN,
    "label": types.LabelType(),
    "metadata": types.MetadataType(),
}
_SUFFIXES: Final = frozenset(["(", "*", "addrspace"])
_NUMBERED_ATTRIBUTES: Final = frozenset(["align", "alignstack", "dereferenceable", "dereferenceable_or_null"])


class TypeParser(Lexer):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.known_types = dict(_KEYWORD_TYPES)  # by token
        self._named: dict[Name, tuple[Type, int] | None] = {}  # with the end of the definition; None while it is read
        self._definitions: dict[Name, int] = {}
        self._scout = Lexer(source)  # goes ahead as far as the definitions that are needed

    def parse_type(self) -> Type:
        type = self.known_types.get(self.token)
        if type is None:
            self.descend()
            type = self._parse_new_type()
            self.depth -= 1
        else:
            self.take()
        while self.token in _SUFFIXES:
            if self.accept("("):
                self.descend()
                inputs = self.parse_list(self._parse_input, ")")
                self.depth -= 1
                type = self.function_type(type, inputs)
            else:
                space = self.parse_address_space()
                if type is not types.PTR:  # a typed pointer, of LLVM 14 and before
                    self.expect("*")
                elif self.token == "*":
                    raise self.error("ptr* is invalid - use ptr instead")
                type = PointerType(space)
        return type

    def _parse_input(self) -> Type | None:
        return None if self.accept("...") else self.parse_type()

    def function_type(self, result: Type, inputs: list[Type | None]) -> FunctionType:
        """None stands for `...`."""
        if None in inputs[:-1]:
            raise self.error("'...' must come last", self.previous)
        return FunctionType(result, [type for type in inputs if type is not None], None in inputs)

    def parse_address_space(self) -> int:
        return self._parse_enclosed_unsigned(24) if self.accept("addrspace") else 0

    def _parse_enclosed_unsigned(self, bits: int) -> int:
        self.expect("(")
        number = self.parse_unsigned(bits)
        self.expect(")")
        return number

    def _parse_new_type(self) -> Type:
        token, at = self.token, self.at
        if token[:1] == "i" and is_number(token[1:]):
            if not 0 < int(token[1:]) <= 1 << 23:
                raise self.error("bitwidth for integer type out of range")
            return self.known_types.setdefault(self.take(), IntegerType(int(token[1:])))
        if token[:1] == "%":
            return self.known_types.setdefault(token, self._named_type(self.parse_name("%", "type"), at)[0])
        if self._at_struct():
            return self._parse_struct(None)
        if self.accept("["):
            size = self.parse_unsigned(64)
            self.expect("x")
            element = self.parse_type()
            self.expect("]")
            return ArrayType(size, element)
        if self.accept("<"):
            return self._parse_vector()
        if not self.accept("target"):
            raise self.expected("type")
        self.expect("(")
        name = self.parse_string()
        members: list[Type] = []
        integers: list[int] = []
        while self.accept(","):
            if integers or is_number(self.token):
                integers.append(self.parse_unsigned())
            else:
                members.append(self.parse_type())
        self.expect(")")
        return TargetType(name, members, integers)

    def _parse_vector(self) -> Type:
        scalable = self.accept("vscale")
        if scalable:
            self.expect("x")
        size = self.parse_unsigned()
        self.expect("x")
        element = self.parse_type()
        self.expect(">")
        return VectorType([size], element, [scalable])

    def _at_struct(self) -> bool:
        return self.token == "{" or (self.token == "<" and self.peek() == "{")

    def _parse_struct(self, name: str | None) -> Type:
        packed = self.accept("<")
        self.expect("{")
        members = self.parse_list(self.parse_type, "}")
        if packed:
            self.expect(">")
        return StructType(members, name, packed)

    def _named_type(self, name: Name, at: int) -> tuple[Type, int]:
        """A type may be used above its definition, which is then read out of turn."""
        if not self._find_definition(name):
            raise self.error(f"use of undefined type named '{name}'", at)
        if name in self._named:
            known = self._named[name]
            if known is None and self.token in ("*", "addrspace"):
                raise self.error("a struct with a typed pointer to itself is not supported: use 'ptr'", at)
            if known is None:
                raise self.error(f"identified structure type '{name}' is recursive", at)
            return known
        self._named[name] = None
        resume, previous = self.at, self.previous
        self.seek(self._definitions[name])
        type: Type
        if self.accept("opaque"):
            type = StructType(name=str(name))
        else:
            type = (
                self._parse_struct(name if isinstance(name, str) else None) if self._at_struct() else self.parse_type()
            )
        known = self._named[name] = type, self.at
        self.seek(resume)
        self.previous = previous
        return known

    def _find_definition(self, name: Name) -> bool:
        scout = self._scout
        while name not in self._definitions and scout.token:
            token = scout.take()
            if token[0] == "%" and scout.accept("=") and scout.accept("type"):
                self._definitions.setdefault(name_of(token[1:]), scout.at)
        return name in self._definitions

    def parse_type_definition(self) -> None:
        at = self.at
        name = self.parse_name("%", "type")
        self.expect("=")
        self.expect("type")
        if self._definitions.setdefault(name, self.at) != self.at:
            raise self.error(f"redefinition of type '{name}'", at)
        self.seek(self._named_type(name, at)[1])

    def parse_attributes(self, keywords: Container[str]) -> Attributes:
        attributes: Attributes = {}
        while True:
            token = self.token
            if token in keywords:
                attributes[token] = self._parse_attribute_value(self.take())
            elif token[:1] == "#" and is_number(token[1:]):
                attributes[self.take()] = None
            elif self.at_string():
                key = '"' + self.parse_string()
                attributes[key] = self.parse_string() if self.accept("=") else ""
            else:
                return attributes

    def _parse_attribute_value(self, keyword: str) -> Any:
        if keyword in _NUMBERED_ATTRIBUTES:
            if self.token == "(":
                return self._parse_enclosed_unsigned(64)
            self.accept("=")
            return self.parse_unsigned(64)
        if keyword in TYPED_ATTRIBUTES:
            return self.in_parentheses(self.parse_type)
        if keyword == "range":
            self.expect("(")
            type = self.parse_type()
            bounds = self.parse_list(self.parse_integer, ")")
            if not isinstance(type, IntegerType) or len(bounds) != 2:
                raise self.error("a range has an integer type and two bounds", self.previous)
            return type.width, *bounds
        return self.parse_group() if self.token == "(" else []
