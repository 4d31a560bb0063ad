"""`--verify-diagnostics`: holds the diagnostics of a run against the `expected-*` comments in its input."""

from __future__ import annotations

import re

from brogue.support.diagnostics import Diagnostic, Error, Position
from brogue.support.source import Source

_COMMENT = r"expected-(error|note|remark|warning)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}$"
_POSIX_CLASSES = {
    "[:alpha:]": "a-zA-Z",
    "[:digit:]": "0-9",
    "[:alnum:]": "a-zA-Z0-9",
    "[:upper:]": "A-Z",
    "[:lower:]": "a-z",
    "[:xdigit:]": "0-9a-fA-F",
    "[:space:]": r"\s",
}
_NO_LINE = -1


class _Expectation:
    def __init__(self, severity: str, text: str, is_pattern: bool, position: Position) -> None:
        self.severity = severity
        self.text = text
        self.position = position
        self.line = position.line
        self.pattern = _compile(text, position) if is_pattern else None
        self.is_met = False

    def matches(self, message: str) -> bool:
        return self.text in message if self.pattern is None else self.pattern.search(message) is not None


def _compile(text: str, position: Position) -> re.Pattern[str]:
    """Text in which each `{{...}}` is a regular expression."""
    pieces = re.split(r"\{\{(.*?)\}\}", text)
    if "{{" in pieces[-1]:
        raise Error("found start of regex with no end '}}'", position)
    pattern = "".join(f"(?:{piece})" if at % 2 else re.escape(piece) for at, piece in enumerate(pieces))
    for name, members in _POSIX_CLASSES.items():
        pattern = pattern.replace(name, members)
    try:
        return re.compile(pattern, re.DOTALL)
    except re.error as error:
        raise Error(f"invalid regex: {error.msg}", position) from None


class Expectations:
    """With `only_expected`, a diagnostic that no comment announces is no fault."""

    def __init__(self, source: Source, only_expected: bool) -> None:
        self._file = source.name
        self._only_expected = only_expected
        self._faults: list[Diagnostic] = []
        self._all = _read(source)
        self._by_line: dict[int, list[_Expectation]] = {}
        for expectation in self._all:
            self._by_line.setdefault(expectation.line, []).append(expectation)

    def take(self, diagnostic: Diagnostic) -> None:
        for each in [diagnostic, *diagnostic.notes]:
            if not each.is_hint:
                self._take_one(each)

    def expects(self, diagnostic: Diagnostic) -> bool:
        return any(each.severity == diagnostic.severity for each in self._alike(diagnostic))

    def _alike(self, diagnostic: Diagnostic) -> list[_Expectation]:
        position = diagnostic.position
        candidates = []
        if position is None:
            candidates = self._by_line.get(_NO_LINE, [])
        elif position.file == self._file:
            candidates = self._by_line.get(position.line, [])
        return [expectation for expectation in candidates if expectation.matches(diagnostic.message)]

    def _take_one(self, diagnostic: Diagnostic) -> None:
        alike = self._alike(diagnostic)
        exact = [expectation for expectation in alike if expectation.severity == diagnostic.severity]
        if exact:
            next((expectation for expectation in exact if not expectation.is_met), exact[0]).is_met = True
        elif self._only_expected:
            return
        elif alike:
            message = f"'{diagnostic.severity}' diagnostic emitted when expecting a '{alike[-1].severity}'"
            self._faults.append(Diagnostic("error", message, alike[-1].position))
        else:
            message = f"unexpected {diagnostic.severity}: {diagnostic.message}"
            self._faults.append(Diagnostic("error", message, diagnostic.position))

    def faults(self) -> list[Diagnostic]:
        """What came and was not expected, then what was expected and did not come."""
        return self._faults + [
            Diagnostic("error", f'expected {each.severity} "{each.text}" was not produced', each.position)
            for each in self._all
            if not each.is_met
        ]


def _read(source: Source) -> list[_Expectation]:
    found: list[_Expectation] = []
    waiting: list[_Expectation] = []  # for the next line that is not itself an expectation
    last_plain = 1
    for number, text in enumerate(re.split("\r\n?|\n", source.text), 1):
        comment = re.search(_COMMENT, text.rstrip()) if "expected-" in text else None
        if comment is None:
            for expectation in waiting:
                expectation.line = number
            waiting, last_plain = [], number
            continue
        severity, is_pattern, place, wanted = comment.groups()
        position = Position(source.name, number, comment.start() + 1, text.rstrip())
        expectation = _Expectation(severity, wanted, bool(is_pattern), position)
        if place == "below":
            waiting.append(expectation)
        elif place is not None:
            named = {"above": last_plain, "unknown": _NO_LINE}
            expectation.line = named[place] if place in named else number + int(place)
        found.append(expectation)
    return found
