"""What is remembered while types and attributes are read: aliases, and text already understood."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from brogue.ir.attributes import DistinctAttr
from brogue.ir.context import Context
from brogue.ir.term import Attribute, Term, Type
from brogue.support.source import Source
from brogue.text.parsing.asm_parser import AsmParser

_LONGEST_SPAN: Final = 500  # longer texts seldom repeat, and slicing them at each level of nesting is quadratic
LONGEST_KEY: Final = 1 << 14  # of a text that is sliced only once for each level
_MOST_KEY_TEXT: Final = 1 << 23  # characters in all such keys
_ENTRY_SIZE: Final = 300
_INCOMPLETE: Final = Term()


class TermState(AsmParser):
    """The part of `TermParser` that the modules behind it share."""

    def __init__(self, context: Context, source: Source, begin: int, end: int) -> None:
        super().__init__(context, source, begin, end)
        self.attribute_aliases: dict[str, Attribute] = {}
        self.type_aliases: dict[str, Type] = {}
        self.bare_types: dict[str, Type] = {}  # by spelling, dialects' types that were written with no `<...>`
        self.distinct_attributes: dict[int, DistinctAttr] = {}
        self.cyclic: list[object] = []  # the recursive types and attributes being read, outermost first
        self.attribute_type: Type | None = None  # the `: type` of the dialect attribute being read
        # Texts that end in `>`, and their meanings. Each shorter start that ends in `>` maps to `_INCOMPLETE`.
        self._spans: dict[str, Term] = {}
        self.types_by_text: dict[str, Type] = {}  # dialects' types, and function types that end a line
        self.dictionaries: dict[str, dict[str, Attribute]] = {}  # likewise
        self.line_ends: dict[str, object] = {}  # for hand-written syntax: what it made of the rest of a line
        self.lines: dict[str, object] = {}  # for `repeats`
        self._key_text: i64 = 0

    def accept_attribute(self, type: Type | None = None) -> Attribute | None:
        raise NotImplementedError

    def key_up_to(self, start: i64, end: i64) -> str:
        """The text as a key of the tables above; empty if it must not be one."""
        return "" if self.cyclic or not 0 < end - start <= LONGEST_KEY else self.text[start:end]

    def line_end(self) -> i64:
        """The offset of the next line break, if that is near; else -1."""
        return self.text.find("\n", self.start, self.start + _LONGEST_SPAN)

    def make_room(self, key: str) -> None:
        """Call it before entering a key, so that texts that never repeat do not pile up."""
        self._key_text += len(key) + _ENTRY_SIZE
        if self._key_text > _MOST_KEY_TEXT:
            self._key_text = 0
            self.types_by_text.clear()
            self.dictionaries.clear()
            self.line_ends.clear()
            self.lines.clear()

    def recall(self) -> Term | None:
        """Consume the term that starts at the next token, if the same text has been given to `remember`."""
        if self.cyclic:  # inside a recursive type, the same text may mean something else
            return None
        text = self.text
        start = self.start
        close: i64 = text.find(">", self.end, start + _LONGEST_SPAN)
        while close >= 0:
            term = self._spans.get(text[start : close + 1])
            if term is None:
                break
            if term is not _INCOMPLETE:
                self.rewind(close + 1)
                return term
            close = text.find(">", close + 1, start + _LONGEST_SPAN)
        return None

    def remember(self, start: i64, term: Term) -> None:
        """Note that the text from `start` to the last token read, a `>`, means `term`."""
        if self.previous_end - start > _LONGEST_SPAN or self.cyclic:
            return
        span = self.text[start : self.previous_end]
        close = span.find(">")
        while 0 <= close < len(span) - 1:
            self._spans[span[: close + 1]] = _INCOMPLETE
            close = span.find(">", close + 1)
        self._spans[span] = term
