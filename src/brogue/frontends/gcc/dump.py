"""`--dump`: the IR of each unit, as a module."""

from __future__ import annotations

import fcntl
import os
from contextlib import ExitStack, suppress

from brogue.attributes import ArrayAttr, StringAttr, TypeAttr
from brogue.dialects.builtin import Module
from brogue.dialects.plugin import Function
from brogue.files import to_text
from brogue.frontends.gcc.hooks import Unit
from brogue.ir.core import Block, Operation, Region
from brogue.support.output import encode, write_output
from brogue.support.source import read_bytes


def _module(ops: list[Operation]) -> Module:
    body = Block()
    for op in ops:
        body.append(op)
    return Module(regions=[Region([body])])


def _write_into(folder: str, source: str, data: bytes) -> None:
    """Sources of one name in different folders get `x.c.mlir`, `x.c.2.mlir` and so on."""
    stem, mark = os.path.join(folder, os.path.basename(source)), encode(f"Plugin.source = {StringAttr(source)}")
    with ExitStack() as locked:
        with suppress(OSError):  # not every file system has locks
            descriptor = os.open(folder, os.O_RDONLY)
            locked.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)  # for `make -j`
        path, number = f"{stem}.mlir", 1
        while os.path.isfile(path) and mark not in read_bytes(path):
            number += 1
            path = f"{stem}.{number}.mlir"
        write_output(path, data)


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
        if os.path.isdir(self._path):
            _write_into(self._path, unit.name, encode(to_text(module) + "\n"))
            return
        self._units.append(module)
        write_output(self._path, encode(to_text(_module(self._units) if len(self._units) > 1 else module) + "\n"))
