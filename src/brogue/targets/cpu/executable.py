"""Compiled code, linked into this process."""

from __future__ import annotations

import ctypes
import os
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Final

from brogue.ir.core import Operation
from brogue.support.diagnostics import Error, Position
from brogue.support.spelling import suggestion
from brogue.targets.cpu import machine, stored
from brogue.targets.cpu.calls import ENTRY, make_function
from brogue.targets.cpu.compiler import compile_entries
from brogue.targets.cpu.entries import PREFIX, obstacle
from brogue.targets.cpu.names import original

Paths = Sequence[str | os.PathLike[str]]

_PRINTING: Final = ("printf", "puts", "putchar")


def jit(
    module: Operation, *, opt_level: int = 3, shared_libs: Paths = (), symbols: Mapping[str, Any] | None = None
) -> Executable:
    """Compile a module for this CPU; it is not changed. Its public functions are attributes of the result.

    What it only declares is looked for in `symbols` (addresses or ctypes functions), `shared_libs` and this process.
    """
    return Executable(*compile_entries(module, opt_level, None, symbols or ()), shared_libs, symbols or {})


def load_object(data: bytes, *, shared_libs: Paths = (), symbols: Mapping[str, Any] | None = None) -> Executable:
    """As `jit`, for what `compile_object` returned. It holds machine code, so load only what you trust."""
    code, manifest = stored.split(bytes(data))
    (triple, cpu, features), here = manifest["host"], machine.host()
    lacking = sorted({each for each in features.split(",") if each.startswith("+")} - set(here[2].split(",")))
    if triple != here[0] or lacking:
        difference = f"lacks {', '.join(each[1:] for each in lacking)}" if triple == here[0] else f"is '{here[0]}'"
        raise Error(f"the object was compiled for '{cpu}' on '{triple}', but this machine {difference}")
    return Executable(code, manifest, shared_libs, symbols or {})


def flush_c_output() -> None:
    machine.process().fflush(None)


def _open(path: str | os.PathLike[str]) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(os.path.abspath(path) if os.path.exists(path) else os.fspath(path))
    except OSError as fault:
        raise Error(f"cannot load the shared library '{path}': {fault}") from None


def _resolve(name: str, place: Any, libraries: list[ctypes.CDLL], symbols: Mapping[str, Any]) -> int:
    if original(name) in symbols:
        return ctypes.cast(symbols[original(name)], ctypes.c_void_p).value or 0
    for library in libraries:
        try:
            return ctypes.cast(library[name], ctypes.c_void_p).value or 0
        except AttributeError:
            continue
    message = f"undefined symbol '{name}': it is not in the module, in a shared library or in this process"
    raise Error(message, place and Position(*place))


def _run_hooks(code: Any, names: list[str]) -> None:
    for name in names:
        ENTRY(code[PREFIX + name])(None, None)


class Executable:
    """The public functions of a compiled module: `executable.name`, or `executable["name"]`. Iterate for the names."""

    def __init__(self, code: bytes, manifest: dict[str, Any], shared_libs: Paths, symbols: Mapping[str, Any]) -> None:
        if isinstance(shared_libs, str):
            raise Error("`shared_libs` is a list of paths, not one path")
        self._described: dict[str, Any] = manifest["functions"]
        self._functions: dict[str, Callable[..., Any]] = {}
        libraries = [*map(_open, shared_libs), machine.process()]
        imports = {name: _resolve(name, place, libraries, symbols) for name, place in manifest["imports"].items()}
        names = [name for name, each in self._described.items() if obstacle(each) is None]
        exports = [PREFIX + name for name in (*names, *manifest["ctors"], *manifest["dtors"])]
        self._code = machine.link(code, imports, exports) if exports else None
        self._symbols = dict(symbols)  # callbacks must live as long as the code
        self._prints = any(name in imports for name in _PRINTING)
        _run_hooks(self._code, manifest["ctors"])
        self._unload = weakref.finalize(self, _run_hooks, self._code, manifest["dtors"])

    def __getitem__(self, name: str) -> Callable[..., Any]:
        if name not in self._functions:
            if name not in self._described:
                raise KeyError(f"the module has no public function '{name}'{suggestion(name, self._described)}")
            described = self._described[name]
            if (type := obstacle(described)) is not None:
                raise Error(f"'{name}' cannot be called from Python, which has nothing to stand for '{type}'")
            assert self._code is not None
            after = flush_c_output if self._prints else None
            self._functions[name] = make_function(name, described, self._code[PREFIX + name], self, after)
        return self._functions[name]

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("__") or name == "_functions":
            raise AttributeError(name)
        try:
            function = self.__dict__[name] = self[name]
        except KeyError as fault:
            raise AttributeError(*fault.args) from None
        return function

    def __iter__(self) -> Iterator[str]:
        return iter(self._described)

    def __repr__(self) -> str:
        return f"<executable with {', '.join(self._described) or 'no functions'}>"
