"""Brings the C++ in literals up to date.

A snippet may be pasted together from literals and values, as in `"$_self.isa<" # name # "Type>()"`. Whatever is not C++
code (the TableGen between two literals, an escape, a C++ comment or string) is masked with one private character, which
counts as a blank or as a part of a name. So a rewrite moves it as a whole, and never looks inside.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from brogue.tools.upgrader.changes import REMOVED_CPP, RENAMED_CPP
from brogue.tools.upgrader.document import Document, Token

_FIRST_WORD, _FIRST_BLANK = 0xF0000, 0x100000
_WORD, _BLANK = r"[\w$\U000f0000-\U000fffff]", r"[\s\U00100000-\U0010ffff]"
_IS_WORD, _IS_BLANK = re.compile(_WORD), re.compile(_BLANK)
_MASK = re.compile("[\U000f0000-\U0010ffff]")
_CAST = re.compile(rf"(\.|->)({_BLANK}*)(?:template\s+)?(isa|cast|dyn_cast|dyn_cast_or_null|isa_and_nonnull)\s*<")
_NOT_CODE = re.compile(r"""//[^\r\n]*|/\*.*?\*/|\\?"(?:[^"\r\n])*"|'[^'\r\n]'""", re.DOTALL)
_KEYWORDS = ("return", "else", "if", "while", "for", "switch", "case", "do", "not", "and", "or")
_PROSE = ("description", "summary")


class Snippet:
    """`text` is the masked C++. It begins at `start` in the document."""

    def __init__(self, start: int = 0) -> None:
        self.start = start
        self.text = ""
        self.is_mixed = False  # of strings and code blocks, between which not all text can move
        self._hidden: dict[str, str] = {}

    def mask(self, text: str, *, is_blank: bool) -> str:
        character = chr((_FIRST_BLANK if is_blank else _FIRST_WORD) + len(self._hidden))
        self._hidden[character] = self.unmask(text)
        return character

    def add(self, text: str, kind: str) -> None:
        text = _MASK.sub(lambda found: self.mask(found[0], is_blank=False), text)
        if kind == "string":
            text = re.sub(r"//.*?(?:\\n|$)|\\[nt\\]", lambda found: self.mask(found[0], is_blank=True), text)
        self.text += text

    def finish(self) -> None:
        self.text = _NOT_CODE.sub(lambda found: self.mask(found[0], is_blank=found[0][0] == "/"), self.text)

    def unmask(self, text: str) -> str:
        return _MASK.sub(lambda found: self._hidden.get(found[0], found[0]), text)

    def offset(self, index: int) -> int:
        return self.start + len(self.unmask(self.text[:index]))


def snippets(document: Document) -> Iterator[Snippet]:
    """All but prose and the names of files."""
    index = 0
    while index < len(document.tokens):
        token = document.at(index)
        if token.text in _PROSE and document.at(index + 1).text == "=":
            index = document.until(index, ";", "in", ",")
        elif token.text == "include":
            index += 2
        elif token.text.endswith("InterfaceMethod") and document.at(index + 1).text == "<":
            index = document.until(index + 2, ",")
        elif token.is_literal:
            chain = [index]
            while (following := _next_literal(document, chain[-1])) is not None:
                chain.append(following)
            yield _snippet(document, chain)
            index = chain[-1] + 1
        else:
            index += 1


def _next_literal(document: Document, index: int) -> int | None:
    index += 1
    if document.at(index).kind == "string":
        return index
    while document.at(index).text == "#":
        index += 1
        if document.at(index).is_literal:
            return index
        index = document.until(index, "#", ",", ";", ":", "in", "then", "{")
    return None


def content_span(token: Token) -> tuple[int, int]:
    width = 2 if token.kind == "code" else 1
    return token.start + width, token.end - width


def _snippet(document: Document, chain: list[int]) -> Snippet:
    tokens = [document.at(index) for index in chain]
    snippet = Snippet(content_span(tokens[0])[0])
    snippet.is_mixed = len({token.kind for token in tokens}) > 1
    for at, token in enumerate(tokens):
        if at:
            between = document.text[content_span(tokens[at - 1])[1] : content_span(token)[0]]
            snippet.text += snippet.mask(between, is_blank=chain[at] - chain[at - 1] <= 2)
        snippet.add(token.content, token.kind)
    snippet.finish()
    return snippet


def rewrite(document: Document, snippet: Snippet, text: str) -> None:
    if text != snippet.text:
        document.edit(snippet.start, snippet.offset(len(snippet.text)), snippet.unmask(text))


def open_pasted_receivers(document: Document) -> None:
    """Make `value # ".isa<T>()"` start with a literal, into which the call can move."""
    for index in document.find("#"):
        literal, first = document.at(index + 1), index - 1
        if literal.kind == "string" and re.match(rf"(\.\w+\(\))*{_CAST.pattern}", literal.content):
            while document.at(first - 1).text == ".":
                first -= 2
            if document.at(first).kind == "name" and document.at(first - 1).text != "#":
                document.insert(document.at(first).start, '"" # ')


def update_cpp(document: Document) -> None:
    for snippet in snippets(document):
        rewrite(document, snippet, _updated(snippet))
        if none := re.search(r"\bllvm::None\b", snippet.text):
            document.note(snippet.offset(none.start()), "if this stands for an empty range, write `{}` for it")


def note_old_cpp(document: Document) -> None:
    for snippet in snippets(document):
        for found in _CAST.finditer(snippet.text):
            message = f"the method `{found[3]}` is gone: write `::llvm::{found[3]}<T>(value)`"
            document.note(snippet.offset(found.start()), message)
        code = snippet.unmask(snippet.text)
        for pattern, advice in REMOVED_CPP.items():
            for found in re.finditer(pattern, code):
                document.note(snippet.start + found.start(), f"`{found[0]}` is gone: {advice}")


def normal_form(code: str, further: Callable[[str], str]) -> str:
    """Evaluated C++, up to date and without blanks, for comparing."""
    if not code:
        return ""
    snippet = Snippet()
    snippet.add(code, "code")
    snippet.finish()
    return "".join(snippet.unmask(further(_updated(snippet))).split())


def _updated(snippet: Snippet) -> str:
    text, at = snippet.text, 0
    while found := _CAST.search(text, at):
        at = found.end()
        start, end = _receiver_start(text, found.start()), _partner(text, found.end() - 1, 1)
        call = re.compile(rf"({_BLANK}*)\(\s*\)").match(text, end + 1) if end >= 0 else None
        if start < 0 or call is None:
            continue
        receiver, types = text[start : found.start()] + found[2], text[found.end() - 1 : end + 1] + call[1]
        if snippet.is_mixed and _MASK.search(types) and re.search(r'["\\\r\n]', snippet.unmask(receiver)):
            continue
        if snippet.is_mixed and _MASK.search(receiver) and re.search(r'["\\\r\n]', snippet.unmask(types)):
            continue
        receiver = ("*" if found[1] == "->" else "") + (receiver if "\n" in receiver.strip() else receiver.rstrip())
        gap = " " if text[:start].endswith(":") else ""
        text = f"{text[:start]}{gap}::llvm::{found[3]}{types}({receiver}){text[call.end() :]}"
        at = start
    for old, new in RENAMED_CPP:
        text = old.sub(new, text)
    return text


def _partner(text: str, index: int, step: int) -> int:
    """The index of the bracket that goes with the one at `index`, or -1."""
    own, depth = text[index], 0
    other = {"<": ">", ">": "<", ")": "(", "]": "["}[own]
    while 0 <= index < len(text):
        depth += (text[index] == own) - (text[index] == other)
        if depth == 0:
            return index
        index += step
    return -1


def _back_over(pattern: re.Pattern[str], text: str, index: int) -> int:
    while index > 0 and pattern.match(text[index - 1]):
        index -= 1
    return index


def _receiver_start(text: str, index: int) -> int:
    """Where the postfix expression that ends at `index` starts; -1 if it is not all in the text."""
    while True:
        end = index = _back_over(_IS_BLANK, text, index)
        while index > 0 and text[index - 1] in ")]":
            index = _partner(text, index - 1, -1)
        if 0 < index < end and text[index - 1] == ">":
            index = _partner(text, index - 1, -1)
        if index < 0:
            return -1
        word = _back_over(_IS_WORD, text, index)
        if text[word:index] not in _KEYWORDS:
            index = word
        if index == end:
            return -1
        before = _back_over(_IS_BLANK, text, index)
        joint = next((each for each in (".", "->", "::") if text.endswith(each, 0, before)), "")
        if not joint:
            return index
        index = before - len(joint)
        if joint == "::" and not (index and (_IS_WORD.match(text[index - 1]) or text[index - 1] == ">")):
            return index
