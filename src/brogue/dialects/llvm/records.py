"""The base class of attributes that are written `<name = value, ...>`, and the kinds of value in them."""

from __future__ import annotations

from typing import Any, ClassVar

from brogue.declare import DialectAttr, Enum, TermParser, TermPrinter, parameter
from brogue.declare.parameters import ArrayKind, EnumKind, KindLike, Parameter
from brogue.text.lexer import is_bare_identifier


class Keyword(EnumKind):
    """A case of an enum, in quotes unless it is one word."""

    def parse(self, p: TermParser) -> Any:
        start = p.start
        text = p.accept_keyword_or_string()
        if text is None:
            raise p.error(f"expected keyword for {self.enum.summary}")
        number = self.enum.from_text(text)
        if number is None:
            raise p.error(f"expected one of [{', '.join(self.enum.cases)}] for {self.enum.summary}, got: {text}", start)
        return self.enum.to_python(number)

    def print(self, p: TermPrinter, value: Any) -> None:
        number = self.enum.from_python(value)
        text = self.enum.to_text(number)
        is_one_bit = self.enum.is_bits and number.bit_count() == 1
        p.write(text if is_one_bit or is_bare_identifier(text) else f'"{text}"')


class DwarfName(EnumKind):
    def parse(self, p: TermParser) -> str:
        start = p.start
        name = p.parse_keyword()
        if name not in self.enum.cases:
            raise p.error(f"invalid debug info debug info {self.enum.summary} name: {name}", start)
        return name


def _kind(kind: KindLike) -> KindLike:
    return Keyword(kind) if isinstance(kind, Enum) else kind


def required(kind: KindLike) -> Any:
    return parameter(_kind(kind))


def optional(kind: KindLike, default: Any = None) -> Any:
    return parameter(_kind(kind), default=default)


def several(kind: KindLike) -> Any:
    return parameter(ArrayKind(kind), default=())


class Record(DialectAttr, syntax="`<` struct(params) `>`"):
    """The class statement also takes `aliased`, to define instances at the top of a file, and `snake_case`, if the
    syntax spells names as Python does."""

    is_aliased: ClassVar[bool] = False

    def __init_subclass__(cls, *, aliased: bool = False, snake_case: bool = False, **keywords: Any) -> None:
        cls.is_aliased = aliased
        for field, value in vars(cls).items():
            if isinstance(value, Parameter) and not value.name:
                first, *rest = [field] if snake_case else field.split("_")
                value.name = first + "".join(word.capitalize() for word in rest)
        super().__init_subclass__(**{"record": f"LLVM_{cls.__name__}"} | keywords)

    def alias(self) -> str | None:
        return self.mnemonic if self.is_aliased else None
