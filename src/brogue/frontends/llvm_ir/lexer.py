"""The tokens of LLVM's assembly language. A token is its spelling, and a place is its offset in the text."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from typing import Final, TypeVar

from mypy_extensions import i64

from brogue.support.diagnostics import Error, Position
from brogue.support.integers import parse_decimal
from brogue.support.limits import is_too_deep, nesting_message
from brogue.support.source import Source, unexpected

T = TypeVar("T")

Name = str | int
"""Of a value, a block or a type: `%7` is 7, and `%"7"` is "7"."""

_TOKEN: Final = re.compile(
    r"""(?:\s+|;[^\n\r]*|/\*.*?\*/)*+
    (   [,=(){}\[\]<>]
      | [%@$!c]?"[^"]*":?
      | [%@!\#^][-\w$.\\]*
      | [-+]?\d+\.\d*(?:[eE][-+]?\d+)?(?![-\w$.:])
      | [-\w$.]+:?      # a word, an integer, a label or the name of a field
      | .
      | \Z
    )""",
    re.ASCII | re.DOTALL | re.VERBOSE,
)
_ESCAPE: Final = re.compile(rb"\\([0-9a-fA-F]{2}|\\)")
_INTEGER: Final = re.compile(r"-?[0-9]+|[us]0x[0-9a-fA-F]+")

_SINGLE: Final = 1
_SIGIL: Final = 2
_WORD_START: Final = 4
_IN_WORD: Final = 8
_IN_NAME: Final = 16


def _classes(character: str) -> int:
    if character.isalnum() or character == "_":
        return _WORD_START | _IN_WORD | _IN_NAME
    if character in "-$.":
        return _IN_WORD | _IN_NAME
    if character in "%@!#^":
        return _SIGIL
    if character == "\\":
        return _IN_NAME
    return _SINGLE if character in ",=(){}[]<>" else 0


_CLASSES: Final = bytes([_classes(chr(code)) for code in range(128)])


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    data = text.encode("utf-8", "surrogateescape")
    data = _ESCAPE.sub(lambda match: b"\\" if match[1] == b"\\" else bytes([int(match[1], 16)]), data)
    return data.decode("utf-8", "surrogateescape")


def is_number(text: str) -> bool:
    if not 0 < len(text) < 20:
        return False
    for index in range(len(text)):  # compiled, this beats a call of a method
        if not 48 <= ord(text[index]) <= 57:
            return False
    return True


def name_of(text: str) -> Name:
    """The name in a token whose sigil or colon has been taken off."""
    if text.startswith('"'):
        return unescape(text[1:-1])
    return int(text) if is_number(text) else text


def integer_of(token: str) -> int | None:
    if is_number(token):
        return int(token)
    if token.startswith("@") or not _INTEGER.fullmatch(token):
        return None
    if token[0] not in "us":
        return -parse_decimal(token[1:]) if token[0] == "-" else parse_decimal(token)
    number = int(token[3:], 16)
    return number - (1 << number.bit_length()) if token[0] == "s" and number else number


def _class_at(text: str, at: i64) -> i64:
    code: i64 = ord(text[at]) if at < len(text) else 0
    return _CLASSES[code] if code < 128 else 0


def _is_at(text: str, at: i64, code: i64) -> bool:
    return at < len(text) and ord(text[at]) == code


def name_end(text: str, at: i64) -> i64:
    """Of the name, quoted or not, whose sigil is at `at`."""
    at += 1
    if _is_at(text, at, 34):
        return max(text.find('"', at + 1) + 1, at)
    while _class_at(text, at) & _IN_NAME:
        at += 1
    return at


def _plain_end(text: str, at: i64) -> i64:
    """The end of the token at `at`, if it is one of the commonest kinds; else 0."""
    classes = _class_at(text, at)
    if classes & _SINGLE:
        return at + 1
    if not classes & (_SIGIL | _WORD_START) or _is_at(text, at + 1, 34):
        return 0
    if classes & _SIGIL:
        return name_end(text, at)
    is_digit = 48 <= ord(text[at]) <= 57
    while _class_at(text, at) & _IN_WORD:
        if is_digit and ord(text[at]) == 46:  # perhaps a float
            return 0
        at += 1
    return at + 1 if _is_at(text, at, 58) else at


class Lexer:
    """A cursor in a file: `token` starts at `at`, and the one before it at `previous`. The empty token is the end."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.token = ""
        self.at = 0
        self.previous = 0
        self.depth = 0
        self._end: i64 = 0
        self.seek(0)

    def position(self, at: int) -> Position:
        return self.source.position(at)

    def error(self, message: str, at: int | None = None) -> Error:
        if at is None and self.token and 0xDC80 <= ord(self.token[0]) <= 0xDCFF:
            message = unexpected(self.token[0])
        return Error(message, self.position(self.at if at is None else at))

    def expected(self, what: str) -> Error:
        if self.token == '"':
            return self.error("end of file in string constant")
        return self.error(f"expected {what}" + ("" if self.token else ", but the file ends"))

    def seek(self, at: i64) -> None:
        """Go to the first token from `at` on, as `_TOKEN` finds it."""
        text = self.text
        while _is_at(text, at, 32) or _is_at(text, at, 10):
            at += 1
        end = _plain_end(text, at)
        if not end:
            match = _TOKEN.match(text, at)
            assert match is not None
            at, end = match.start(1), match.end()
        self.token, self.at, self._end = text[at:end], at, end

    def peek(self) -> str:
        token, at, end = self.token, self.at, self._end
        self.seek(end)
        following = self.token
        self.token, self.at, self._end = token, at, end
        return following

    def take(self) -> str:
        token = self.token
        if not token:
            raise self.error("unexpected end of file")
        self.previous = self.at
        self.seek(self._end)
        return token

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.previous = self.at
        self.seek(self._end)
        return True

    def accept_any(self, tokens: Container[str]) -> str | None:
        return self.take() if self.token in tokens else None

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.expected(f"'{token}'")

    def expect_any(self, tokens: Container[str], what: str) -> str:
        if self.token not in tokens:
            raise self.expected(what)
        return self.take()

    def parse_integer(self) -> int:
        number = integer_of(self.token)
        if number is None:
            raise self.expected("integer")
        self.take()
        return number

    def parse_unsigned(self, bits: int = 32) -> int:
        number = self.parse_integer()
        if not 0 <= number < 1 << bits:
            raise self.error(f"expected {bits}-bit unsigned integer", self.previous)
        return number

    def at_string(self) -> bool:
        return self.token.startswith('"') and len(self.token) > 1 and self.token.endswith('"')

    def parse_string(self) -> str:
        if not self.at_string():
            raise self.expected("string")
        return unescape(self.take()[1:-1])

    def parse_name(self, sigil: str, what: str) -> Name:
        if not self.token.startswith(sigil) or len(self.token) < 2 or self.token.endswith(":"):
            raise self.expected(what)
        return name_of(self.take()[1:])

    def parse_list(self, parse: Callable[[], T], closer: str) -> list[T]:
        """What follows an opening bracket."""
        if self.accept(closer):
            return []
        items = [parse()]
        while self.accept(","):
            items.append(parse())
        self.expect(closer)
        return items

    def in_parentheses(self, parse: Callable[[], T]) -> T:
        self.expect("(")
        item = parse()
        self.expect(")")
        return item

    def parse_group(self) -> list[str]:
        """The tokens between a pair of parentheses, without commas."""
        self.expect("(")
        tokens, depth = [], 1
        while self.token != ")" or depth > 1:
            if self.token == "(":
                depth += 1
            elif self.token == ")":
                depth -= 1
            tokens.append(self.take())
        self.take()
        return [token for token in tokens if token != ","]

    def descend(self) -> None:
        self.depth += 1
        if is_too_deep(self.depth):
            raise self.error(nesting_message())
