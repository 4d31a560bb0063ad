"""A .td file as it is written: its tokens, definitions and `let`s with their places, and edits that keep the rest.

The evaluator's lexer cannot serve, since it obeys includes and conditions. Here both branches of a condition are text.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from brogue.support.diagnostics import Diagnostic
from brogue.support.output import encode
from brogue.support.source import Source, decode

_TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n]*|/\*)
    | (?P<directive>\#(?:ifdef|ifndef|define|else|endif)\b[^\r\n/]*)
    | (?P<string>"(?:[^"\\\n]|\\.)*")
    | (?P<code>\[\{.*?\}\])
    | (?P<name>\w+)
    | (?P<other>[$!]\w+|\S)""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_NEWLINE = re.compile(r"\r\n|\r|\n")
_BOM = b"\xef\xbb\xbf"
OPENERS, CLOSERS = ("(", "[", "<", "{"), (")", "]", ">", "}")


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    start: int
    end: int

    @property
    def is_literal(self) -> bool:
        return self.kind in ("string", "code")

    @property
    def content(self) -> str:
        """What is between a literal's delimiters."""
        return self.text[2:-2] if self.kind == "code" else self.text[1:-1]


@dataclass
class Assignment:
    """`let name = value;`, or the declaration of a field. `first` and `last` are tokens."""

    name: Token
    value: list[Token]
    first: Token
    last: Token


@dataclass
class Definition:
    """A `class` or a `def`. `last` is its `}`, or the `;` of one without a body."""

    keyword: Token
    name: Token
    parents: list[str]
    last: Token
    fields: dict[str, Assignment] = field(default_factory=dict)


class Document:
    """Steps ask for edits by offsets in `text`, and `commit` makes them together."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.original = data
        self.text = self._original_text = decode(path, data).text
        self._newline = found[0] if (found := _NEWLINE.search(self.text)) else "\n"
        self._edits: list[tuple[int, int, str]] = []
        self._history: list[list[tuple[int, int, str]]] = []
        self._notes: list[tuple[int, int, str]] = []  # how many commits came before, the offset then, the message
        self._read()

    @property
    def data(self) -> bytes:
        return (_BOM if self.original.startswith(_BOM) else b"") + encode(self.text)

    def _read(self) -> None:
        everything = list(_tokens(self.text))
        self._line_starts = Source(self.path, self.text).line_starts()
        self.directives = [each for each in everything if each.kind == "directive"]
        self.tokens = [each for each in everything if each.kind not in ("directive", "comment")]
        self._comments = [each for each in everything if each.kind == "comment"]
        self.includes = [self.at(i + 1) for i in self.find("include") if self.at(i + 1).kind == "string"]
        self.definitions = [self._definition(index) for index in self.find("class", "def")]

    def at(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else Token("end", "", len(self.text), len(self.text))

    def find(self, *words: str) -> list[int]:
        return [index for index, token in enumerate(self.tokens) if token.text in words]

    def skip(self, index: int) -> int:
        """The index after a token, or after the whole bracket that it opens."""
        depth = 0
        while index < len(self.tokens):
            text = self.tokens[index].text
            depth += (text in OPENERS) - (text in CLOSERS)
            index += 1
            if depth <= 0:
                break
        return index

    def until(self, index: int, *stops: str) -> int:
        """The index of the next of `stops` outside brackets, or else of the bracket that closes."""
        while self.at(index).text not in (*stops, *CLOSERS, ""):
            index = self.skip(index)
        return index

    def arguments(self, index: int) -> list[list[Token]]:
        """The template arguments after the name at `index`."""
        found: list[list[Token]] = []
        index += 1
        while self.at(index).text == ("," if found else "<"):
            end = self.until(index + 1, ",")
            found.append(self.tokens[index + 1 : end])
            index = end
        return [each for each in found if each]

    def spelling(self, tokens: list[Token]) -> str:
        return self.text[tokens[0].start : tokens[-1].end] if tokens else ""

    def _definition(self, start: int) -> Definition:
        index, parents = self.until(start + 1, ":", ";", "{"), []
        while self.at(index).text in (":", ","):
            parents.append(self.at(index + 1).text)
            index = self.until(index + 1, ",", ";", "{")
        made = Definition(self.at(start), self.at(start + 1), parents, self.at(self.skip(index) - 1))
        while self.at(index).text in ("{", ";") and self.at(index + 1).start < made.last.start:
            end, equals = self.until(index + 1, ";"), self.until(index + 1, "=", ";")
            if equals < end and self.at(index + 1).text != "defvar":
                name = self.at(equals - 1)
                made.fields[name.text] = Assignment(
                    name, self.tokens[equals + 1 : end], self.at(index + 1), self.at(end)
                )
            index = end
        return made

    def line_start(self, offset: int) -> int:
        return self.text.rfind(self._newline[-1], 0, offset) + 1

    def line_end(self, offset: int) -> int:
        return found.start() if (found := _NEWLINE.search(self.text, offset)) else len(self.text)

    def indent(self, offset: int) -> str:
        before = self.text[self.line_start(offset) : offset]
        return before[: len(before) - len(before.lstrip(" \t"))]

    def inner_indent(self, definition: Definition) -> str:
        outer = self.indent(definition.keyword.start)
        indents = [self.indent(each.first.start) for each in definition.fields.values()]
        return indents[0] if indents and indents[0] != outer else outer + "  "

    def lines(self, text: str) -> str:
        """New text, with the line ends of this file."""
        return re.sub(r"(?<!\r)\n", self._newline, text)

    def edit(self, start: int, end: int, text: str) -> None:
        self._edits.append((start, end, text))

    def replace(self, token: Token, text: str) -> None:
        self.edit(token.start, token.end, text)

    def insert(self, offset: int, text: str) -> None:
        self.edit(offset, offset, self.lines(text))

    def remove(self, start: int, end: int) -> None:
        """Takes the line too, if nothing else is on it."""
        first, last = self.line_start(start), self.line_end(end)
        if not self.text[first:start].strip() and not self.text[end:last].strip():
            start, end = first, last + (2 if self.text.startswith("\r\n", last) else 1)
        else:
            end = last - len(self.text[end:last].lstrip(" \t"))
        self.edit(start, min(end, len(self.text)), "")

    def restate(self, assignment: Assignment, statements: list[str]) -> None:
        start, end = assignment.first.start, assignment.last.end
        if statements:
            self.edit(start, end, self.lines("\n" + self.indent(start)).join(statements))
        else:
            self.remove(start, end)

    def extend(self, definition: Definition, statements: list[str]) -> None:
        """Add statements at the end of a definition's body."""
        last, outer = definition.last, self.indent(definition.keyword.start)
        inner = self.inner_indent(definition)
        added = "".join(self.lines("\n") + inner + each for each in statements)
        if last.text == ";":
            self.replace(last, " {" + added + self.lines("\n") + outer + "}")
        elif self.text[self.line_start(last.start) : last.start].strip():
            self.edit(last.start, last.start, " ".join([*statements, ""]))
        else:
            start = self.line_start(last.start)
            self.edit(start, start, "".join(inner + each + self.lines("\n") for each in statements))

    def _keep_comments(self) -> None:
        """A comment that an edit takes out, and that no edit writes again, goes before that edit."""
        written = "\0".join(text for _, _, text in self._edits)
        covered: dict[Token, int] = {}
        for start, end, _ in sorted(self._edits):
            first, last = (bisect_left(self._comments, at, key=lambda each: each.start) for at in (start, end))
            for comment in self._comments[first:last]:
                covered.setdefault(comment, start)
        for comment, start in covered.items():
            whole = self.text[comment.start : comment.end + comment.text.startswith("//")]  # with its line's end
            if whole in written:
                written = written.replace(whole, "", 1)
                continue
            start = next((each.start for each in self.tokens if each.start < start < each.end), start)
            if start == self.line_start(start):
                kept = self.indent(comment.start) + comment.text + self._newline
            elif comment.text.startswith("//"):
                kept = comment.text + self._newline + self.indent(start)
            else:
                kept = comment.text + " "
            self.edit(start, start, kept)

    def commit(self) -> None:
        if not self._edits:
            return
        self._keep_comments()
        edits, self._edits = sorted(self._edits, key=lambda edit: edit[:2]), []
        pieces, done = [], 0
        for start, end, text in edits:
            pieces += [self.text[done:start], text]
            done = max(done, end)
        self.text = "".join(pieces) + self.text[done:]
        self._history.append(edits)
        self._read()

    def note(self, offset: int, message: str) -> None:
        """Something that needs a person."""
        self._notes.append((len(self._history), offset, message))

    def notes(self, *, in_original: bool) -> list[Diagnostic]:
        placed = set()
        for age, offset, message in self._notes:
            if in_original:
                for edits in reversed(self._history[:age]):
                    offset = _before(offset, edits)
            else:
                for edits in self._history[age:]:
                    offset = _after(offset, edits)
            placed.add((offset, message))
        source = Source(self.path, self._original_text if in_original else self.text)
        return [Diagnostic("warning", message, source.position(offset)) for offset, message in sorted(placed)]

    def offset(self, line: int, column: int) -> int:
        start = self._line_starts[line - 1]
        return start + len(
            encode(self.text[start : self.line_end(start)])[: column - 1].decode(errors="surrogateescape")
        )


def _after(offset: int, edits: list[tuple[int, int, str]]) -> int:
    shift = 0
    for start, end, text in edits:
        if offset < end:
            return shift + min(offset, start + max(len(text) - 1, 0))
        shift += len(text) - (end - start)
    return offset + shift


def _before(offset: int, edits: list[tuple[int, int, str]]) -> int:
    for start, end, text in edits:
        if offset < start + len(text):
            return min(offset, max(start, end - 1))
        offset -= len(text) - (end - start)
    return offset


def _tokens(text: str) -> Iterator[Token]:
    offset = 0
    while found := _TOKEN.search(text, offset):
        offset = _comment_end(text, found.start()) if found[0] == "/*" else found.end()
        yield Token(found.lastgroup or "", text[found.start() : offset], found.start(), offset)


def _comment_end(text: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return len(text)
