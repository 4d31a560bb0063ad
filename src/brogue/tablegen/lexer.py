"""Tokens, with includes and the preprocessor already applied."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import Final

from brogue.support.diagnostics import Error
from brogue.support.source import unexpected
from brogue.tablegen.inputs import Fault, Inclusion, Inputs

# The kinds up to END are the groups of _TOKEN.
SYMBOL: Final = 1  # punctuation or a keyword
NAME: Final = 2
STRING: Final = 3
OPERATOR: Final = 4
DAG_NAME: Final = 5
INTEGER: Final = 6
CODE: Final = 7
_HASH: Final = 8
_COMMENT: Final = 9
END: Final = 10

MALFORMED: Final = "(malformed)"  # the symbol that stands for the rest of a line that cannot be cut into tokens

_TOKEN: Final = re.compile(
    r"""(?:[ \t\n\r\0]++|//[^\n]*+)*+(?:
      ([,;:<>(){}\]=?]|\[(?!\{)|\.\.\.|\.|[-+](?![0-9]))
    | ((?:(?!0x[0-9a-fA-F]|0b[01])[0-9]++)?[A-Za-z_][A-Za-z_0-9]*+)
    | ("(?:[^"\\\n]++|\\.)*+")
    | (![A-Za-z]++)
    | (\$[A-Za-z_][A-Za-z_0-9]*+)
    | (0x[0-9a-fA-F]++|0b[01]++|[-+]?[0-9]++)
    | (\[\{)
    | (\#)
    | (/\*)
    | ())""",
    re.VERBOSE,
)
_DIRECTIVE: Final = re.compile(r"#(ifdef|ifndef|define|else|endif)(?=[ \t\r\n]|/[/*]|\Z)")
_SKIPPED_LINE: Final = re.compile(r"\n[ \t]*+(?=#|/\*)")
_BLANKS: Final = re.compile(r"[ \t\r]*")
_MACRO: Final = re.compile(r"[A-Za-z_][A-Za-z_0-9]*")
_COMMENT_MARK: Final = re.compile(r"/\*|\*/")
_ESCAPE: Final = re.compile(r"\\(.)")
_ESCAPED: Final = {"\\": "\\", "'": "'", '"': '"', "t": "\t", "n": "\n"}
_KEYWORDS: Final = frozenset(
    "assert bit bits class code dag def defm defset deftype defvar dump else false field foreach if in include int "
    "let list multiclass string then true".split()
)


class _Reader:
    """Where the lexer stands in one file."""

    def __init__(self, inclusion: Inclusion) -> None:
        self.text = inclusion.source.text
        self.start = inclusion.start
        self.offset = 0
        self.open_conditions: list[int] = []  # offsets of the latest #ifdef, #ifndef or #else of each


class Lexer:
    """The current token is `kind`, `text` and `location`; `symbol` is its text if it is a SYMBOL, else empty."""

    def __init__(self, inputs: Inputs, main: Inclusion, defines: Sequence[str]) -> None:
        self.kind = END
        self.text = ""
        self.symbol = ""
        self.location = 0
        self.braces = 0  # how many are open before the current token; only a `TolerantLexer` counts
        self.brackets = 0  # the same for (, [ and <
        self._inputs = inputs
        self._reader = _Reader(main)
        self._suspended: list[_Reader] = []
        self._macros = set(defines)
        self._match = _TOKEN.match
        for macro in defines:
            if not _MACRO.fullmatch(macro):
                raise inputs.error(0, f"invalid macro name `{macro}` specified on command line")

    def advance(self) -> None:
        self._next()
        while self.symbol == "include":
            self._next()
            if self.kind != STRING:
                raise self.error("expected filename after include")
            self._enter(self._inputs.open_include(self.text, self.location))
            self._next()

    def _enter(self, inclusion: Inclusion) -> None:
        self._suspended.append(self._reader)
        self._reader = _Reader(inclusion)

    def error(self, message: str) -> Error:
        return self._inputs.error(self.location, message)

    def _next(self) -> None:
        while True:
            reader = self._reader
            match = self._match(reader.text, reader.offset)
            assert match is not None
            kind = match.lastindex or END
            text: str = match[kind]
            end: int = match.end()
            start = end - len(text)
            reader.offset = end
            self.location = reader.start + start
            if kind == NAME:
                if text in _KEYWORDS:
                    kind = SYMBOL
            elif kind == STRING:
                text = self._unescape(text[1:-1])
            elif kind == CODE:
                text = self._code(end)
            elif kind == _HASH:
                if self._preprocess(start):
                    continue
                kind = SYMBOL
            elif kind == _COMMENT:
                reader.offset = self._comment_end(start)
                continue
            elif kind == END and self._leave_file():
                continue
            self.kind = kind
            self.text = text
            self.symbol = text if kind == SYMBOL else ""
            return

    def _unescape(self, text: str) -> str:
        if "\\" not in text:
            return text
        pieces: list[str] = _ESCAPE.split(text)
        for index in range(1, len(pieces), 2):
            if pieces[index] not in _ESCAPED:
                raise self.error("invalid escape in string literal")
            pieces[index] = _ESCAPED[pieces[index]]
        return "".join(pieces)

    def _code(self, start: int) -> str:
        reader = self._reader
        end = reader.text.find("}]", start)
        if end < 0:
            raise self.error("unterminated code block")
        reader.offset = end + 2
        return reader.text[start:end]

    def _leave_file(self) -> bool:
        """Where no token matches: go back to the including file, if there is one."""
        reader = self._reader
        if reader.offset < len(reader.text):
            problems = {'"': "end of line in string literal", "$": "invalid variable name", "!": 'invalid "!operator"'}
            character = reader.text[reader.offset]
            raise self.error(problems.get(character) or unexpected(character))
        if reader.open_conditions:
            raise self._unclosed_condition()
        if not self._suspended:
            return False
        self._reader = self._suspended.pop()
        return True

    def _error_at(self, offset: int, message: str) -> Error:
        return self._inputs.error(self._reader.start + offset, message)

    def _unclosed_condition(self) -> Error:
        return self._error_at(self._reader.open_conditions[-1], "reached EOF without matching #endif")

    def _comment_end(self, start: int) -> int:
        depth = 0
        for mark in _COMMENT_MARK.finditer(self._reader.text, start):
            depth += 1 if mark[0] == "/*" else -1
            if depth == 0:
                return mark.end()
        raise self._error_at(start, "unterminated comment")

    def _skip_blanks(self, offset: int) -> int:
        """Past spaces and block comments."""
        text = self._reader.text
        while True:
            blanks = _BLANKS.match(text, offset)
            assert blanks is not None
            offset = blanks.end()
            if not text.startswith("/*", offset):
                return offset
            offset = self._comment_end(offset)

    def _preprocess(self, start: int) -> bool:
        """Obey the directive at `start`; false if that `#` is the paste operator."""
        text = self._reader.text
        directive = _DIRECTIVE.match(text, start)
        if directive is None:
            return False
        before = text[text.rfind("\n", 0, start) + 1 : start].strip()
        if before and not before.endswith("*/"):
            return False
        word: str = directive[1]
        macro = self._read_directive(word, start)
        if word == "define":
            self._macros.add(macro)
        elif word == "else" or (word != "endif" and (macro in self._macros) != (word == "ifdef")):
            self._skip_branch()
        return True

    def _read_directive(self, word: str, start: int) -> str:
        """Move past a directive, keeping track of the open conditions; returns its macro, if it takes one."""
        reader = self._reader
        text = reader.text
        offset = self._skip_blanks(start + 1 + len(word))
        conditions = reader.open_conditions
        macro = ""
        if word in ("else", "endif"):
            if not conditions:
                opener = "#ifdef or #ifndef" if word == "else" else "#ifdef"
                raise self._error_at(start, f"#{word} without {opener}")
            if text.startswith("#else", conditions.pop()) and word == "else":
                raise self._error_at(start, "double #else")
        else:
            found = _MACRO.match(text, offset)
            if found is None:
                raise self._error_at(offset, f"expected macro name after #{word}")
            macro = found[0]
            offset = self._skip_blanks(found.end())
        if word not in ("define", "endif"):
            conditions.append(start)
        if offset < len(text) and not text.startswith(("\n", "//"), offset):
            raise self._error_at(offset, f"only comments are supported after #{word}{' NAME' if macro else ''}")
        reader.offset = offset
        return macro

    def _skip_branch(self) -> None:
        reader = self._reader
        depth = len(reader.open_conditions)
        while len(reader.open_conditions) >= depth:
            line = _SKIPPED_LINE.search(reader.text, reader.offset)
            if line is None:
                raise self._unclosed_condition()
            start = reader.offset = self._skip_blanks(line.end())
            directive = _DIRECTIVE.match(reader.text, start)
            if directive is not None and directive[1] != "define":
                self._read_directive(directive[1], start)
                if directive[1] == "else" and len(reader.open_conditions) == depth:
                    return


class TolerantLexer(Lexer):
    """It passes over an include that is missing, and over the rest of a file that it cannot cut into tokens."""

    def __init__(self, inputs: Inputs, main: Inclusion, defines: Sequence[str]) -> None:
        super().__init__(inputs, main, defines)
        self._finished: set[str] = set()
        self._outer_braces: list[int] = []  # at the start of each included file that is open

    def go_on_with(self, path: str) -> None:
        """Read another main file, if that is not done already. It skips the includes that earlier ones have read."""
        self._finished = {os.path.normpath(each) for each in self._inputs.contents}
        self.braces = 0
        if path not in self._finished:
            self._reader = _Reader(self._inputs.open_main(path))

    def advance(self) -> None:
        symbol = self.symbol
        if symbol == "{" or symbol == "}":
            self.braces = max(0, self.braces + (1 if symbol == "{" else -1))
        elif symbol in ("(", "[", "<"):
            self.brackets += 1
        elif symbol in (")", "]", ">"):
            self.brackets -= 1
        while True:
            try:
                super().advance()
                return
            except Error as error:
                self._inputs.faults.append(Fault(error, "", True))
                if self.kind == STRING and error.message.startswith("could not find include"):
                    continue
                reader = self._reader
                line_end: int = reader.text.find("\n", reader.offset)
                if self._inputs.is_exacting and line_end >= 0 and not error.message.startswith("unterminated"):
                    reader.offset = line_end + 1
                    self.kind, self.text, self.symbol = SYMBOL, MALFORMED, MALFORMED
                    return
                reader.offset = len(reader.text)
                reader.open_conditions.clear()

    def _enter(self, inclusion: Inclusion) -> None:
        if os.path.normpath(inclusion.source.name) not in self._finished:
            self._outer_braces.append(self.braces)
            super()._enter(inclusion)

    def _leave_file(self) -> bool:
        has_left = super()._leave_file()
        if has_left:
            self.braces = self._outer_braces.pop()
        return has_left
