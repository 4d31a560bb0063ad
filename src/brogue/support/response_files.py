"""`@FILE` on a command line, which stands for the words in that file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from brogue.support.diagnostics import Error
from brogue.support.source import read_source

# As GCC and LLVM read them. Unlike in a shell, a backslash escapes inside either kind of quotes too.
_WORD = r"""(?s)(?:\\.|"(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?|[^ \t\n\r\f\v"'\\])++"""
_QUOTED = r"""(?s)\\.|"((?:\\.|[^"\\])*+)"?|'((?:\\.|[^'\\])*+)'?"""
_MOST_FILES = 2000


def _words(text: str) -> Iterator[str]:
    import re  # slow to import, and few commands have a response file

    for word in re.findall(_WORD, text):
        escaped = re.sub(_QUOTED, lambda found: found[found.lastindex or 0], word)
        yield re.sub(r"(?s)\\(.)", r"\1", escaped)


def expand(arguments: Sequence[str], *, pipes: bool = True) -> list[str]:
    """An `@` that names no file stays. So does one that names a pipe, without `pipes`: reading would use it up."""
    expanded, pending, count = [], list(reversed(arguments)), 0
    while pending:
        argument = pending.pop()
        if not argument.startswith("@") or not (os.path.exists if pipes else os.path.isfile)(argument[1:]):
            expanded.append(argument)
            continue
        count += 1
        if count > _MOST_FILES:
            raise Error(f"'{argument}' is past the limit of {_MOST_FILES} response files; does it name itself?")
        text = read_source(os.path.join(".", argument[1:])).text
        if "\0" in text:
            raise Error(f"the response file '{argument[1:]}' holds a null byte; it must be UTF-8")
        pending += reversed(list(_words(text)))
    return expanded
