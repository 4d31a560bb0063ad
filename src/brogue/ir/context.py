"""Which dialects are known. Types, attributes and ops do not depend on a context; reading and verifying do."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect
from brogue.ir.spec import OpSpec
from brogue.support.diagnostics import Error
from brogue.support.interning import intern

# Each is the module `brogue.dialects.<name>`, in lower case, imported on first use.
BUILT_IN = tuple("Plugin arith builtin cf dlti func index llvm math memref pd scf spirv tensor ub vector".split())

_unregistered: dict[str, OpSpec] = {}


class UnregisteredOp(Operation):
    """An op that no known dialect defines."""


def unregistered_spec(name: str) -> OpSpec:
    spec = _unregistered.get(name)
    if spec is None:
        spec = intern(_unregistered, name, OpSpec(name, UnregisteredOp, registered=False))
    return spec


class Context:
    """The built-in dialects, and those added to it. With `allow_unregistered`, other dialects stay opaque."""

    def __init__(self, *, allow_unregistered: bool = False) -> None:
        self.allow_unregistered = allow_unregistered
        self.finders: list[Callable[[str], Dialect | None]] = []  # asked in turn for a dialect that is not known
        self._dialects: dict[str, Dialect | None] = {}

    def add(self, dialect: Dialect) -> None:
        """Make a dialect known, in place of any other of its name."""
        self._dialects[dialect.name] = dialect

    def forget_missing(self) -> None:
        """Ask the finders again for the dialects that they did not have."""
        self._dialects = {name: dialect for name, dialect in self._dialects.items() if dialect is not None}

    def dialect(self, name: str) -> Dialect | None:
        dialects = self._dialects
        return dialects[name] if name in dialects else dialects.setdefault(name, self._find(name))

    def _find(self, name: str) -> Dialect | None:
        if name in BUILT_IN:
            built_in: Dialect = import_module(f"brogue.dialects.{name.lower()}").DIALECT
            return built_in
        return next(filter(None, (find(name) for find in self.finders)), None)

    @property
    def dialect_names(self) -> list[str]:
        return sorted({*BUILT_IN, *(name for name, dialect in self._dialects.items() if dialect is not None)})

    def op_spec(self, name: str) -> OpSpec | None:
        """The spec of a registered op."""
        dialect = self.dialect(name.partition(".")[0])
        cls = None if dialect is None else dialect.op(name)
        return None if cls is None else cls.SPEC

    def require_op(self, name: str) -> OpSpec:
        spec = self.op_spec(name)
        if spec is None:
            raise Error(f"'{name}' is not a known op; load its dialect, or use a Context with allow_unregistered")
        return spec


DEFAULT_CONTEXT = Context()
