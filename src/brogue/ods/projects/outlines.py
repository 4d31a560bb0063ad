"""What a .td file includes and defines, from a skim of its text. That is far quicker than evaluating it."""

from __future__ import annotations

import json
import re
from typing import TypedDict

from brogue.ods.cache import Cache
from brogue.support.diagnostics import Error
from brogue.support.source import read_bytes

_NOISE = re.compile(r'//[^\r\n]*|/\*.*?\*/|\[\{.*?\}\]|("[\w./+ :-]*")|"(?:[^"\\\n]|\\.)*"', re.DOTALL)
_INCLUDE = re.compile(r'\binclude\s*"([^"]+)"')
_HEADER = re.compile(r'"[^"]*"|\b(class|multiclass|defm?)\b\s*(\w*)([^;{]*)')
_PARTS = re.compile(r'"[^"]*"|\w+|[<>\[\]():]')
_TEST_MACRO = re.compile(r"#ifdef\s+((?:\w+_)?TEST(?:S|ING)?(?:_\w+)?)\b")
_FIELD = r'\b(?:let|string)\s+{}\s*=\s*"([^"]*)"'


class Outline(TypedDict):
    includes: list[str]
    statements: list[tuple[str, str, list[str], list[str]]]  # keyword, name, bases, and the bases' plain arguments
    dialects: list[tuple[str, str, str]]  # record, name, and C++ namespace
    test_macros: list[str]  # those that it tests for but does not define, and that have TEST in their name
    is_test: bool  # it has a RUN line


def _bases(header: str) -> tuple[list[str], list[str]]:
    """The names after the colon, and the names and strings that stand directly in their angle brackets."""
    found: tuple[list[str], list[str]] = [], []
    depth, is_after_colon = 0, False
    for part in _PARTS.findall(header):
        if part in "<[(":
            depth += 1
        elif part in ">])":
            depth -= 1
        elif part == ":":
            is_after_colon = is_after_colon or depth == 0
        elif is_after_colon and depth in (0, 1):
            found[depth].append(part)
    return found


def _field(name: str, body: str) -> str:
    found = re.search(_FIELD.format(name), body)
    return found[1] if found else ""


def outline(whole: str) -> Outline:
    text = "".join(filter(None, _NOISE.split(whole)))  # plain strings stay; `sub` would run Python for each match
    statements, dialects = [], []
    for match in _HEADER.finditer(text):
        keyword, name, header = match.groups()
        if keyword is None:
            continue
        bases, arguments = _bases(header)
        strings = [each.strip('"') for each in arguments if each.startswith('"')]
        statements.append((keyword, name, bases, [each for each in arguments if each[0].isalpha()]))
        if keyword == "def" and any(base.endswith(("Dialect", "DialectBase")) for base in bases):
            body = text[match.end() : text.find("}", match.end())] if text.startswith("{", match.end()) else ""
            if dialect := _field("name", body) or "".join(strings[:1]):
                dialects.append((name, dialect, _field("cppNamespace", body).strip(":")))
    return {
        "includes": _INCLUDE.findall(text),
        "statements": statements,
        "dialects": dialects,
        "test_macros": sorted({*_TEST_MACRO.findall(text)} - {*re.findall(r"#define\s+(\w+)", text)}),
        "is_test": re.search(r"// *RUN:", whole) is not None,
    }


def _skim(path: str) -> Outline:
    try:
        return outline(read_bytes(path).decode(errors="replace"))
    except Error:  # if anything includes the file, evaluating that says why it cannot be read
        return outline("")


def outlines_under(root: str, stamps: dict[str, int]) -> dict[str, str]:
    """The outline of each file in `stamps`, as JSON. Only those whose stamp has changed are read."""
    key = ["outlines", root]
    first, *lines = Cache().read(key) or ["{}"]
    earlier = json.loads(first)
    known = dict(zip(earlier.items(), lines, strict=True))
    found = {path: known.get((path, stamp)) or json.dumps(_skim(path)) for path, stamp in stamps.items()}
    if earlier != stamps:
        Cache().write_own(key, [json.dumps(stamps), *found.values()], __file__)
    return found
