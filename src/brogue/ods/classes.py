"""A dialect's classes, under the names that a Python module gives them."""

from __future__ import annotations

import re
from collections.abc import Container
from keyword import iskeyword
from typing import Any

from brogue.ir.dialect import Dialect


def definitions(dialect: Dialect) -> list[tuple[str, str, Any]]:
    """The kind, full name and class of each op, type and attribute."""
    found = [("op", name, dialect.op(name)) for name in sorted(dialect.op_names)]
    for kind, mnemonics in (("type", dialect.type_mnemonics), ("attribute", dialect.attribute_mnemonics)):
        found += [(kind, f"{dialect.name}.{each}", getattr(dialect, kind)(each)) for each in sorted(mnemonics)]
    return found


def identifier(text: str, taken: Container[str]) -> str:
    name = re.sub(r"\W|^(?=\d)|^$", "_", text, flags=re.ASCII)
    while name in taken or iskeyword(name):
        name += "_"
    return name


def classes_of(*dialects: Dialect) -> dict[str, Any]:
    """The classes of ops, types and attributes by their names, which are those of `--gen-python-stubs`."""
    classes: dict[str, Any] = {}
    for dialect in dialects:
        for _, _, cls in definitions(dialect):
            classes[identifier(cls.__name__, classes)] = cls
    return classes
