"""`--dump`: the IR of each unit, as a module."""

from __future__ import annotations

import os

from brogue.attributes import ArrayAttr, StringAttr, TypeAttr
from brogue.dialects.builtin import Module
from brogue.dialects.plugin import Function
from brogue.files import to_text
from brogue.frontends.gcc.hooks import Unit
from brogue.ir.core import Block, Operation, Region
from brogue.support.output import encode, write_output


def _module(ops: list[Operation]) -> Module:
    body = Block()
    for op in ops:
        body.append(op)
    return Module(regions=[Region([body])])


class Dump:
    """Writes to a file, with a module for each unit if there are several; or to a folder, with a file for each."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._functions: list[Function] = []
        self._units: list[Operation] = []

    def begin_unit(self) -> None:
        self._functions = []

    def dump(self, subject: Function | Unit) -> None:
        self._functions += subject.functions if isinstance(subject, Unit) else [subject]

    def write_dump(self, unit: Unit) -> None:
        module = _module([*unit.call_graph, *self._functions])
        module.set_attribute("Plugin.source", StringAttr(unit.name))
        if structs := unit.structs:  # a pointer only names its struct
            module.set_attribute("Plugin.structs", ArrayAttr([TypeAttr(struct) for struct in structs]))
        self._units.append(module)
        path = self._path
        if os.path.isdir(path):
            path = os.path.join(path, os.path.basename(unit.name) + ".mlir")
            self._units.clear()
        write_output(path, encode(to_text(_module(self._units) if len(self._units) > 1 else module) + "\n"))
