"""Compiled code, linked into this process."""

from __future__ import annotations

import ctypes
import os
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any, Final

from brogue.conversions.gpu_to_vulkan.protocol import LAUNCH
from brogue.conversions.jit_pipeline import JIT_PIPELINE
from brogue.ir.core import Operation
from brogue.passes import Pipeline
from brogue.support.diagnostics import Error, Position
from brogue.support.spelling import suggestion
from brogue.targets.cpu import machine, stored
from brogue.targets.cpu.callbacks import passing_exceptions_on
from brogue.targets.cpu.calls import entry_at, make_function
from brogue.targets.cpu.compiler import compile_entries
from brogue.targets.cpu.custom_calls import with_custom_calls
from brogue.targets.cpu.entries import PREFIX, obstacle
from brogue.targets.cpu.names import original
from brogue.targets.cpu.runtime import NAMES, runtime

Paths = Sequence[str | os.PathLike[str]]

_PRINTING: Final = ("printf", "puts", "putchar")


def jit(
    module: Operation,
    *,
    opt_level: int = 3,
    shared_libs: Paths = (),
    symbols: Mapping[str, Any] | None = None,
    pipeline: str | Pipeline = JIT_PIPELINE,
    check: bool = False,
    threads: int = 1,
    progress: bool | str = True,
) -> Executable:
    """Compile a module for this CPU; it is not changed. Its public functions are attributes of the result.

    What it only declares is looked for in `symbols` (addresses or ctypes functions), `shared_libs` and this process.
    `symbols` also has a Python function on arrays for each `stablehlo.custom_call`.
    `pipeline` has the passes that lower it to the `llvm` dialect. With `check`, an access out of bounds or a
    division by zero raises an Error at its op. So many `threads` share the work on tensors in each call.
    With `progress`, a long compile of tensors reports on standard error; a string is the title of its lines.
    """
    constants: dict[str, Any] = {}
    compiled = compile_entries(module, opt_level, None, symbols or (), pipeline, check, threads, progress, constants)
    return Executable(*compiled, shared_libs, {**(symbols or {}), **constants})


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


def _address_in(libraries: list[ctypes.CDLL], name: str) -> int | None:
    for library in libraries:
        try:
            return ctypes.cast(library[name], ctypes.c_void_p).value or 0
        except AttributeError:
            continue
    return None


def _stand_ins(names: list[str], libraries: list[ctypes.CDLL]) -> dict[str, Any]:
    """For the functions of MLIR's runner libraries that none of `libraries` has."""
    missing = [name for name in names if name not in (*NAMES, LAUNCH) and _address_in(libraries, name) is None]
    found = {name: import_module("brogue.targets.cpu.runner_utils").find(name) for name in missing}
    return {name: function for name, function in found.items() if function is not None}


def _resolve(name: str, place: Any, libraries: list[ctypes.CDLL], symbols: Mapping[str, Any]) -> int:
    if name in NAMES:
        return int(runtime().addresses[name])
    if original(name) in symbols:
        symbol = symbols[original(name)]
        # A cast would put a pointer in a cycle, with all the memory that it keeps alive.
        return (symbol if isinstance(symbol, ctypes.c_void_p) else ctypes.cast(symbol, ctypes.c_void_p)).value or 0
    if (address := _address_in(libraries, name)) is not None:
        return address
    message = f"undefined symbol '{name}': it is not in the module, in a shared library or in this process"
    raise Error(message, place and Position(*place))


def _run_hooks(code: Any, names: list[str], may_fail: bool) -> None:
    for name in names:
        entry = entry_at(code[PREFIX + name], may_fail)
        if cause := entry.call(entry.head, None):
            raise runtime().exception_for(cause)


class _Loaded:
    """Linked code, with the callbacks, weights and arenas that it needs. They go when nothing can call it any more.

    Functions hold this and not their executable, since a cycle would keep all that memory until a full collection.
    """

    def __init__(self, code: Any, symbols: Mapping[str, Any]) -> None:
        self.code, self.symbols = code, symbols


class Executable:
    """The public functions of a compiled module: `executable.name`, or `executable["name"]`. Iterate for the names."""

    def __init__(self, code: bytes, manifest: dict[str, Any], shared_libs: Paths, symbols: Mapping[str, Any]) -> None:
        if isinstance(shared_libs, str):
            raise Error("`shared_libs` is a list of paths, not one path")
        self._described: dict[str, Any] = manifest["functions"]
        self._functions: dict[str, Callable[..., Any]] = {}
        libraries = [*map(_open, shared_libs), machine.process()]
        if LAUNCH in manifest["imports"]:
            symbols = {**symbols, LAUNCH: import_module("brogue.targets.vulkan.hosting").new_launcher()}
        symbols = with_custom_calls(symbols, manifest.get("custom_calls", {}))
        stand_ins = _stand_ins([name for name in manifest["imports"] if original(name) not in symbols], libraries)
        symbols = {**symbols, **stand_ins}
        linked = {name: passing_exceptions_on(symbol) for name, symbol in symbols.items()}
        imports = {name: _resolve(name, at, libraries, linked) for name, at in manifest["imports"].items()}
        has_callbacks = any(linked[name] is not symbol for name, symbol in symbols.items())
        self._may_fail = has_callbacks or any(name in imports for name in NAMES)
        names = [name for name, each in self._described.items() if obstacle(each) is None]
        exports = [PREFIX + name for name in (*names, *manifest["ctors"], *manifest["dtors"])]
        self._loaded = loaded = _Loaded(machine.link(code, imports, exports) if exports else None, linked)
        self._prints = bool(stand_ins) or any(name in imports for name in (*_PRINTING, LAUNCH))
        _run_hooks(loaded.code, manifest["ctors"], self._may_fail)
        self._unload = weakref.finalize(loaded, _run_hooks, loaded.code, manifest["dtors"], self._may_fail)

    def __getitem__(self, name: str) -> Callable[..., Any]:
        if name not in self._functions:
            if name not in self._described:
                raise KeyError(f"the module has no public function '{name}'{suggestion(name, self._described)}")
            described = self._described[name]
            if (type := obstacle(described)) is not None:
                raise Error(f"'{name}' cannot be called from Python, which has nothing to stand for '{type}'")
            after = flush_c_output if self._prints else None
            entry = entry_at(self._loaded.code[PREFIX + name], self._may_fail)
            self._functions[name] = make_function(name, described, entry, self._loaded, after)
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
