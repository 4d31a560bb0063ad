"""The base class of attributes that are written `<name = value, ...>`, and the kinds of value in them."""

from __future__ import annotations

from typing import Any, ClassVar

from brogue.declare import DialectAttr, Enum, TermParser, TermPrinter, parameter
from brogue.declare.parameters import ArrayKind, EnumKind, KindLike, Parameter, ParameterKind
from brogue.ir.attributes import StringAttr


class Keyword(EnumKind):
    """A case of an enum, in quotes unless it is one word."""

    def parse(self, p: TermParser) -> Any:
        return self.enum.to_python(self.parse_number(p))

    def parse_number(self, p: TermParser) -> int:
        start = p.start
        text = p.accept_keyword_or_string()
        if text is None:
            raise p.error(f"expected keyword for {self.enum.summary}")
        number = self.enum.cases.get(text) or self.enum.from_text(text)
        if number is None:
            raise p.error(f"expected one of [{', '.join(self.enum.cases)}] for {self.enum.summary}, got: {text}", start)
        return number

    def print(self, p: TermPrinter, value: Any) -> None:
        p.keyword_or_string(self.enum.to_text(self.enum.from_python(value)))


class DwarfName(EnumKind):
    def __init__(self, enum: Enum) -> None:
        super().__init__(enum)
        self.summary = "unsigned"

    def parse(self, p: TermParser) -> str:
        start = p.start
        name = p.parse_keyword()
        if name not in self.enum.cases:
            raise p.error(f"invalid debug info debug info {self.enum.summary} name: {name}", start)
        return name


class Text(ParameterKind):
    """A `str`, which MLIR holds as an attribute: an alias may stand for it."""

    summary = "StringAttr"

    def parse(self, p: TermParser) -> str:
        return p.parse_stripped(StringAttr).value

    def print(self, p: TermPrinter, value: str) -> None:
        p.string(value)

    def convert(self, value: Any) -> str | None:
        return value if isinstance(value, str) else None


class _Several(ArrayKind):
    """Unlike MLIR's, it ends before `, name =`: a record with two lists reads back."""

    def __init__(self, element: KindLike) -> None:
        super().__init__(element)
        self.summary = f"::llvm::ArrayRef<{self.element.summary}>"

    def parse(self, p: TermParser) -> tuple[Any, ...]:
        elements = [self.element.parse(p)]
        while p.spelling == ",":
            comma = p.start
            p.advance()
            following = p.start
            ends = p.accept_keyword() is not None and p.spelling == "="
            p.rewind(comma if ends else following)
            if ends:
                break
            elements.append(self.element.parse(p))
        return tuple(elements)


def _kind(kind: KindLike) -> KindLike:
    if isinstance(kind, Enum):
        return Keyword(kind)
    return Text() if kind is str else kind


def required(kind: KindLike) -> Any:
    return parameter(_kind(kind))


def optional(kind: KindLike, default: Any = None) -> Any:
    return parameter(_kind(kind), default=default)


def several(kind: KindLike) -> Any:
    return parameter(_Several(_kind(kind)), default=())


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
        keywords.setdefault("record", f"LLVM_{cls.__name__}")
        super().__init_subclass__(**keywords)

    def alias(self) -> str | None:
        return self.mnemonic if self.is_aliased else None
