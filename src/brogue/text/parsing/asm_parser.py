"""What the syntax of a type, an attribute or an op is read with.

`accept_x` consumes an x if one is next, and otherwise returns False or None.
`expect` and `parse_x` raise `Error` when theirs is not.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Final, TypeVar

from mypy_extensions import i64

from brogue.ir.context import Context
from brogue.ir.resources import ResourceTable
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error
from brogue.support.integers import parse_decimal
from brogue.support.limits import is_too_deep, nesting_message
from brogue.support.source import Source
from brogue.text.lexer import INTEGER, STRING, SYMBOL_NAME, WORD, Lexer, unquote

T = TypeVar("T")

_CLOSERS: Final = {"(": ")", "[": "]", "<": ">", "{": "}"}


def integer_value(spelling: str) -> int:
    """The value of an integer token."""
    return int(spelling, 16) if spelling.startswith("0x") else parse_decimal(spelling)


class AsmParser(Lexer):
    """Punctuation, keywords, numbers, strings and lists. Subclasses add types, attributes and ops."""

    def __init__(self, context: Context, source: Source, begin: int, end: int) -> None:
        super().__init__(source, begin, end)
        self.context = context
        self.resources = ResourceTable()
        self.depth: i64 = 0
        self.custom_op = ""  # the op whose custom syntax is being read
        self.name_start: i64 = 0  # where the name of that op, or of a dialect's type or attribute, stands

    def error(self, message: str, at: int = -1) -> Error:
        """An error from hand-written syntax; it names the op being read, as MLIR's do."""
        return self.syntax_error(f"custom op '{self.custom_op}' {message}" if self.custom_op else message, at)

    def descend(self) -> None:
        """Enter one level of nesting; leave it with `self.depth -= 1`."""
        self.depth += 1
        if is_too_deep(self.depth):
            raise self.syntax_error(nesting_message())

    def accept(self, spelling: str) -> bool:
        """Consume this punctuation or keyword, if it is next."""
        if self.spelling == spelling:
            self.advance()
            return True
        return False

    def expect(self, spelling: str, suffix: str = "") -> None:
        """Consume this punctuation or keyword. `suffix` is added to the message if it is not next."""
        if self.spelling != spelling:
            message = f"expected '{spelling}'{suffix}"
            raise self.error(message) if spelling[0].isalpha() or spelling[0] == "_" else self.expected(message)
        self.advance()

    def require(self, spelling: str, message: str) -> None:
        """Like `expect`, with the whole message given."""
        if self.spelling != spelling:
            raise self.expected(message)
        self.advance()

    def accept_keyword(self, allowed: Collection[str] | None = None) -> str | None:
        """Any keyword, or one of `allowed`."""
        keyword = self.spelling
        if self.kind != WORD or (allowed is not None and keyword not in allowed):
            return None
        self.advance()
        return keyword

    def parse_keyword(self) -> str:
        keyword = self.accept_keyword()
        if keyword is None:
            raise self.error("expected valid keyword")
        return keyword

    def accept_string(self) -> str | None:
        if self.kind != STRING:
            return None
        value = unquote(self.spelling)
        self.advance()
        return value

    def parse_string(self) -> str:
        value = self.accept_string()
        if value is None:
            raise self.error("expected string")
        return value

    def accept_keyword_or_string(self) -> str | None:
        return self.accept_keyword() if self.kind == WORD else self.accept_string()

    def parse_keyword_or_string(self) -> str:
        value = self.accept_keyword_or_string()
        if value is None:
            raise self.error("expected valid keyword or string")
        return value

    def accept_symbol_name(self) -> str | None:
        if self.kind != SYMBOL_NAME:
            return None
        name = self.spelling[1:]
        self.advance()
        return unquote(name) if name[0] == '"' else name

    def parse_symbol_name(self) -> str:
        name = self.accept_symbol_name()
        if name is None:
            raise self.error("expected valid '@'-identifier for symbol name")
        return name

    def accept_integer(self, width: int = 64) -> int | None:
        """An integer, `true` or `false` that fits in `width` bits, signed or not; any size if `width` is 0."""
        start = self.start
        if self.kind == WORD:
            if self.accept("true"):
                return 1
            return 0 if self.accept("false") else None
        negative = self.accept("-")
        if self.kind != INTEGER:
            if negative:
                raise self.expected("expected integer value")
            return None
        value = integer_value(self.spelling)
        self.advance()
        if width and (value > 1 << (width - 1) if negative else value >> width != 0):
            raise self.error("integer value too large", start)
        return -value if negative else value

    def parse_integer(self, width: int = 64) -> int:
        value = self.accept_integer(width)
        if value is None:
            raise self.error("expected integer value")
        return value

    def parse_list(self, element: Callable[[], T], opener: str = "", suffix: str = "") -> list[T]:
        """Elements between commas: one or more, or any number inside the bracket `opener` and its mate."""
        if opener:
            self.expect(opener, suffix)
            if self.accept(_CLOSERS[opener]):
                return []
        elements = [element()]
        while self.accept(","):
            elements.append(element())
        if opener:
            self.expect(_CLOSERS[opener], suffix)
        return elements

    def accept_list(self, element: Callable[[], T], opener: str, suffix: str = "") -> list[T] | None:
        """A bracketed list, if `opener` is next."""
        return self.parse_list(element, opener, suffix) if self.spelling == opener else None

    def parse_type(self) -> Type:
        raise NotImplementedError

    def parse_attribute(self, type: Type | None = None) -> Attribute:
        """An attribute. Given a `type`, it is written without `: type`."""
        raise NotImplementedError
