"""MLIR's tokens. The lexer holds one, the next to be parsed, in its own fields."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from brogue.support.diagnostics import Error, Position
from brogue.support.source import Source, unexpected

END: Final = 0
PUNCTUATION: Final = 1
WORD: Final = 2  # a bare identifier or a keyword
INTEGER: Final = 3
FLOAT: Final = 4
STRING: Final = 5
VALUE_NAME: Final = 6  # %x
BLOCK_NAME: Final = 7  # ^x
SYMBOL_NAME: Final = 8  # @x, @"x"
ATTRIBUTE_NAME: Final = 9  # #x
TYPE_NAME: Final = 10  # !x
MALFORMED: Final = 11  # only from a tolerant lexer

_LETTER: Final = 1
_DIGIT: Final = 2
_HEX: Final = 4
_SINGLE: Final = 8


def _classes(character: str) -> int:
    classes = _HEX if character in "0123456789abcdefABCDEF" else 0
    if character.isalpha() or character == "_":
        return classes | _LETTER
    if character.isdigit():
        return classes | _DIGIT
    return _SINGLE if character in ":,()}[]<>=+*?|" else 0


_CLASSES: Final = bytes([_classes(chr(code)) for code in range(128)])
_CHARACTERS: Final = [chr(code) for code in range(128)]
_ESCAPES: Final = {'"': '"', "\\": "\\", "n": "\n", "t": "\t"}
_NAME_KINDS: Final = {"%": "SSA name", "^": "block name", "#": "attribute name", "!": "type identifier"}


def _skip(text: str, at: i64, classes: i64) -> i64:
    """The first offset from `at` whose character is in none of `classes`."""
    table = _CLASSES
    code: i64 = ord(text[at])
    while code < 128 and table[code] & classes:
        at += 1
        code = ord(text[at])
    return at


def _skip_word(text: str, at: i64, dashes: bool) -> i64:
    """The end of a word, or with `dashes` of a name. These are most of any file, and comparing beats the table."""
    while True:
        code: i64 = ord(text[at])
        if code >= 97:
            if code > 122:
                return at
        elif code < 48:
            if code != 46 and code != 36 and (code != 45 or not dashes):
                return at
        elif code > 57 and code != 95 and (code < 65 or code > 90):
            return at
        at += 1


def name_end(text: str, at: i64) -> i64:
    """The end of the name that follows the sign, such as `%`, at `at`."""
    first: i64 = ord(text[at + 1])
    return _skip(text, at + 2, _DIGIT) if 48 <= first <= 57 else _skip_word(text, at + 1, True)


def _is(code: i64, classes: i64) -> bool:
    return code < 128 and _CLASSES[code] & classes != 0


def is_bare_identifier(name: str) -> bool:
    return name != "" and _is(ord(name[0]), _LETTER) and _skip_word(name + " ", 0, False) == len(name)


def unquote(spelling: str) -> str:
    """The value of a string token. Bytes that are not UTF-8 become lone surrogates."""
    body = spelling[1:-1]
    if "\\" not in body:
        return body
    data = bytearray()
    done = 0
    while (found := body.find("\\", done)) >= 0:
        data += body[done:found].encode("utf-8", "surrogateescape")
        escaped = _ESCAPES.get(body[found + 1])
        data.append(int(body[found + 1 : found + 3], 16) if escaped is None else ord(escaped))
        done = found + (3 if escaped is None else 2)
    data += body[done:].encode("utf-8", "surrogateescape")
    return data.decode("utf-8", "surrogateescape")


class Lexer:
    """Reads `source.text[begin:end]`. `kind`, `spelling`, `start` and `end` describe the next token."""

    def __init__(self, source: Source, begin: int, end: int) -> None:
        self.source = source
        self.base: i64 = begin
        # Three NULs end the text, so that scanning and looking ahead need no bounds checks.
        self.text = source.padded(begin, end)
        self.limit: i64 = len(self.text) - 3
        self.kind: i64 = END
        self.spelling = ""
        self.start: i64 = 0
        self.end: i64 = 0
        self.previous_end: i64 = 0
        self.is_tolerant = False
        self.complaint: Error | None = None  # about the latest malformed token

    def position(self, at: int) -> Position:
        return self.source.position(self.base + at)

    def syntax_error(self, message: str, at: int = -1) -> Error:
        """An error at offset `at`, by default at the next token."""
        if at < 0 and self.kind == END and self.start > 0:
            at = self.start - 1  # the end of the text has no line to show
        return Error(message, self.position(self.start if at < 0 else at))

    def expected(self, message: str) -> Error:
        """An error about something missing, placed just after the last token read."""
        return self.syntax_error(message, self.previous_end if self.previous_end else self.start)

    def rewind(self, at: i64) -> None:
        """Make the token at offset `at` the next one."""
        self.end = at
        self.advance()

    def advance(self) -> None:
        """Consume the next token."""
        text = self.text
        at = self.end
        self.previous_end = at
        while True:
            code: i64 = ord(text[at])
            if code == 32 or code == 10 or code == 9 or code == 13 or (code == 0 and at < self.limit):
                at += 1
            elif code == 47 and ord(text[at + 1]) == 47:
                while code != 10 and code != 13 and at < self.limit:
                    at += 1
                    code = ord(text[at])
            else:
                break
        self.start = at
        classes: i64 = _CLASSES[code] if code < 128 else 0
        if classes & _SINGLE:
            self.kind = PUNCTUATION
            self.end = at + 1
            self.spelling = _CHARACTERS[code]
            return
        if classes & _LETTER:
            self.kind = WORD
            end = _skip_word(text, at + 1, False)
        elif code == 37:
            self.kind = VALUE_NAME
            end = self._name(at)
        elif code == 33:
            self.kind = TYPE_NAME
            end = self._name(at)
        elif classes & _DIGIT:
            end = self._number(at)
        elif code == 34:
            self.kind = STRING
            end = self._string(at)
        else:
            end = self._rarer(at, code)
        self.end = end
        self.spelling = text[at:end]

    def _malformed(self, message: str, at: i64) -> i64:
        """A tolerant lexer leaves the failure to the op that has the token, and not to the one that looks ahead."""
        error = self.syntax_error(message, at)
        if not self.is_tolerant:
            raise error
        self.kind, self.complaint = MALFORMED, error
        return self.start + 1

    def _rarer(self, at: i64, code: i64) -> i64:
        text = self.text
        following: i64 = ord(text[at + 1]) if at < self.limit else 0
        self.kind = PUNCTUATION
        if code == 123:  # `{` or `{-#`
            return at + 3 if following == 45 and ord(text[at + 2]) == 35 else at + 1
        if code == 45:  # `-` or `->`
            return at + 2 if following == 62 else at + 1
        if code == 35 and following == 45 and ord(text[at + 2]) == 125:  # `#-}`
            return at + 3
        if code == 35 or code == 94:
            if code == 35:  # `#`
                self.kind = ATTRIBUTE_NAME
            else:
                self.kind = BLOCK_NAME
            return self._name(at)
        if code == 64:
            self.kind = SYMBOL_NAME
            if following == 34:
                return self._string(at + 1)
            if not _is(following, _LETTER):
                return self._malformed("@ identifier expected to start with letter or '_'", at + 1)
            return _skip_word(text, at + 1, False)
        if code == 47:
            return at + 1
        if code == 46:
            if following != 46 or ord(text[at + 2]) != 46:
                return self._malformed("expected three consecutive dots for an ellipsis", at + 1)
            return at + 3
        if at >= self.limit:
            self.kind = END
            return at
        return self._malformed(unexpected(text[at]), at)

    def _name(self, at: i64) -> i64:
        end = name_end(self.text, at)
        if end == at + 1:
            return self._malformed(f"invalid {_NAME_KINDS[self.text[at]]}", at)
        return end

    def _number(self, at: i64) -> i64:
        text = self.text
        self.kind = INTEGER
        if ord(text[at]) == 48 and ord(text[at + 1]) == 120:
            # `0xf32` is a number, but `0xi32` is a dimension and a type.
            return _skip(text, at + 2, _HEX) if _is(ord(text[at + 2]), _HEX) else at + 1
        at = _skip(text, at, _DIGIT)
        if ord(text[at]) != 46:
            return at
        self.kind = FLOAT
        at = _skip(text, at + 1, _DIGIT)
        if ord(text[at]) | 32 == 101:
            digits = at + 2 if ord(text[at + 1]) == 43 or ord(text[at + 1]) == 45 else at + 1
            if _is(ord(text[digits]), _DIGIT):
                return _skip(text, digits, _DIGIT)
        return at

    def _string(self, at: i64) -> i64:
        text = self.text
        if ord(text[at + 1]) == 48 and ord(text[at + 2]) == 120:  # `"0x` may open megabytes of data
            end: i64 = text.find('"', at + 1)
            if end >= 0 and all(text.find(special, at, end) < 0 for special in "\\\n\v\f"):
                return end + 1
        while True:
            at += 1
            code: i64 = ord(text[at])
            if code == 34:
                return at + 1
            if code == 92:
                if text[at + 1] in _ESCAPES:
                    at += 1
                elif _is(ord(text[at + 1]), _HEX) and _is(ord(text[at + 2]), _HEX):
                    at += 2
                else:
                    return self._malformed("unknown escape in string literal", at)
            elif code < 13 and (code >= 10 or at >= self.limit):
                return self._malformed("expected '\"' in string literal", at)
