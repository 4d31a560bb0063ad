"""Some printers write `public` for a symbol that states no visibility. Read back, it would gain an attribute.

Both mean the same, so for such a printer the stated form is dropped, and what is printed reads back as the same IR.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.ir.attributes import StringAttr
from brogue.ir.construction import create_op
from brogue.ir.spec import OpSpec
from brogue.ods.headers.diagnostics import Session
from brogue.ods.running.calls import Task
from brogue.support.diagnostics import Error

VISIBILITY = "sym_visibility"
PUBLIC = StringAttr("public")


class _Words(list[str]):
    """A printer that takes only plain text, so the C++ stops at the symbol's name at the latest."""

    write = list.append


def implies_public(printer: Task) -> Callable[[OpSpec], bool]:
    """Whether a printer writes `public` for an op without attributes."""

    @cache
    def probe(spec: OpSpec) -> bool:
        if any(each.name == VISIBILITY and not each.optional for each in spec.properties):
            return False
        op: Any = create_op(spec)
        words = _Words()
        try:
            printer.call(Session(op), op, words)
        except (Unknown, Error):
            pass  # what it wrote until then is enough
        return "public" in "".join(words).split()

    return probe
