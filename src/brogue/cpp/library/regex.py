"""Regex.h: POSIX extended expressions, whose match is the leftmost and then the longest.

Python's own matcher takes the first alternative, and cannot be held to a limit of steps. Here a pattern is a function
from the positions that have been reached, each with its groups so far, to those that it reaches from them.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.limits import allocate
from brogue.cpp.tables import OPAQUE, Header

HEADER = Header()
Reached = dict[int, dict[int, str]]
Step = Callable[[str, Reached], Reached]

_TOKEN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\{\d+,?\d*\}|\\.|.", re.DOTALL)
_COUNTS = {"*": "0,", "+": "1,", "?": "0,1"}
_CLASSES = {"alpha": "a-zA-Z", "digit": "0-9", "alnum": "a-zA-Z0-9", "upper": "A-Z", "lower": "a-z"}
_CLASSES |= {"space": r" \t-\r", "blank": r" \t", "xdigit": "0-9a-fA-F", "punct": r"!-/:-@\[-`{-~", "print": " -~"}


def _one_character(token: str, flags: int) -> Step:
    if token.startswith("[") and len(token) > 1:
        inside = re.sub(r"\[:(\w+):\]|[\\\[&~|]", lambda m: _CLASSES[m[1]] if m[1] else "\\" + m[0], token[1:])
        pattern = "[" + inside
    else:
        pattern = "." if token == "." else re.escape(token[-1])
    try:
        matches = re.compile(pattern, flags | re.DOTALL).match
    except re.error:
        raise Unknown(f"the pattern '{token}'") from None
    return lambda text, reached: {at + 1: groups for at, groups in reached.items() if matches(text, at)}


def _repeated(step: Step, counts: str) -> Step:
    least, comma, most = counts.partition(",")

    def run(text: str, reached: Reached) -> Reached:
        found: Reached = {}
        for count in range(int(most or len(text) + int(least)) + 1 if comma else int(least) + 1):
            if count >= int(least):
                reached = {at: groups for at, groups in reached.items() if at not in found}
                found = reached | found
            if not reached:
                break
            allocate(32 * len(reached))
            reached = step(text, reached)
        return found

    return run


def _captured(step: Step, number: int) -> Step:
    def run(text: str, reached: Reached) -> Reached:
        found: Reached = {}
        for start, before in reached.items():
            allocate(32)
            found = {at: each | {number: text[start:at]} for at, each in step(text, {start: before}).items()} | found
        return found

    return run


class Regex:
    def __init__(self, pattern: str, flags: int = 0) -> None:
        if flags > 1 or re.search(r"\\[1-9]", pattern):
            raise Unknown(f"the pattern '{pattern}'")
        self.groups = 0
        self._flags = re.IGNORECASE if flags else 0
        self._tokens = ["", *reversed(_TOKEN.findall(pattern))]
        self._whole = _captured(self._alternatives(), 0)

    def _alternatives(self) -> Step:
        """Reads up to the parenthesis that closes them, or the end."""
        options: list[list[Step]] = [[]]
        while (token := self._tokens.pop()) not in ("", ")"):
            if token == "|":
                options.append([])
            elif token in _COUNTS or (token[0] == "{" and len(token) > 1):
                options[-1].append(_repeated(options[-1].pop(), _COUNTS.get(token, token[1:-1])))
            else:
                options[-1].append(self._atom(token))

        def run(text: str, start: Reached) -> Reached:
            found: Reached = {}
            for steps in options:
                reached = start
                for step in steps:
                    reached = step(text, reached)
                found = reached | found
            return found

        return run

    def _atom(self, token: str) -> Step:
        if token == "(":
            number = self.groups = self.groups + 1
            return _captured(self._alternatives(), number)
        if token in "^$":
            return lambda text, reached: {at: each for at, each in reached.items() if at == len(text) * (token == "$")}
        return _one_character(token, self._flags)

    def match(self, text: str, out: list[str] | None, *_: Any) -> bool:
        for start in range(len(text) + 1):
            if found := self._whole(text, {start: {}}):
                if out is not None:
                    out[:] = [found[max(found)].get(number, "") for number in range(self.groups + 1)]
                return True
        return False


HEADER.enum("llvm::Regex::RegexFlags", "NoFlags IgnoreCase Newline", is_scoped=False)
HEADER.cls("llvm::Regex", layout=OPAQUE, members={
    "new(StringRef, unsigned = 0)": Regex,
    "bool match(StringRef, SmallVector<StringRef> * = nullptr, std::string * = nullptr)": Regex.match,
    "unsigned getNumMatches()": lambda regex: regex.groups,
    "static std::string escape(StringRef)": lambda text: re.sub(r"[()^$|*+?.\[\]\\{}]", r"\\\g<0>", text),
})  # fmt: skip
