"""Prints the IR, and says which op each line belongs to."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from brogue.ir.core import Operation
from brogue.text.printer import print_marked
from brogue.text.printing.options import PrintOptions
from brogue.tools.explorer.lineage import Numbers
from brogue.tools.explorer.naming import SteadyNames

_MARK = "\ud800"  # half of a surrogate pair, which no file's text can hold
_MARKED = re.compile(f"{_MARK}([0-9]+){_MARK}")
_FIRST_WORD = re.compile(r"[^\s(:]*")


class Line(NamedTuple):
    text: str
    op: int  # 0 for a line outside all ops, such as an alias
    role: str  # "" where the op starts; otherwise it tells the op's later lines apart, such as labels and braces


def list_ir(ops: Numbers, options: PrintOptions, names: SteadyNames, invalid: list[Operation]) -> list[Line]:
    """The `invalid` ops are shown in generic form, which hides nothing."""
    root = next(iter(ops))
    marks = {op: f"{_MARK}{number}{_MARK}" for op, number in ops.items()}
    options = options.replace(names=names.given)
    try:
        text, printed = print_marked(root, options, marks, invalid)
    except Exception:  # custom syntax may rely on what the verifier checks, and a failed pass leaves anything
        text, printed = print_marked(root, options.replace(generic=True), marks, [])
    names.remember(printed)
    return _lines(names.with_steady_aliases(text))


def _lines(text: str) -> list[Line]:
    """A line with no mark belongs to the last op that is indented no further."""
    lines = []
    open_ops: list[tuple[int, int]] = []  # indent and number
    roles: Counter[tuple[int, str]] = Counter()
    for line in text.rstrip("\n").split("\n"):
        indent = len(line) - len(line.lstrip(" "))
        mark = _MARKED.search(line)
        while open_ops and open_ops[-1][0] >= indent + (mark is None):
            open_ops.pop()
        if mark is not None:
            open_ops.append((indent, int(mark[1])))
            lines.append(Line(_MARKED.sub("", line), int(mark[1]), ""))
            continue
        if line.startswith(("#", "!", "{-#")):
            open_ops.clear()
        op, word = open_ops[-1][1] if open_ops else 0, _FIRST_WORD.findall(line.lstrip())[0]
        roles[op, word] += 1
        lines.append(Line(line, op, f"{word} {roles[op, word]}"))
    return lines
