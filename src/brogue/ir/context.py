"""Which dialects are known. Types, attributes and ops do not depend on a context; reading and verifying do."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from importlib import import_module

from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect, NamedPass
from brogue.ir.spec import OpSpec
from brogue.support.diagnostics import Error
from brogue.support.interning import intern


def _built_in_names() -> tuple[str, ...]:
    folder = os.path.join(os.path.dirname(os.path.dirname(__file__)), "dialects")
    packages = [name for name in os.listdir(folder) if os.path.isfile(f"{folder}/{name}/__init__.py")]
    return tuple(sorted("Plugin" if name == "plugin" else name for name in packages))  # the one name with a capital


# Each is the package `brogue.dialects.<name>`, in lower case, imported on first use.
BUILT_IN = _built_in_names()

# In the namespace of a file that is being loaded, the dictionary in which `define_pass` leaves its passes.
LOADED_PASSES = "__brogue_passes__"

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
        self._passes: dict[str, list[NamedPass]] = {}  # by the file that defined them

    def add(self, dialect: Dialect) -> None:
        """Make a dialect known, in place of any other of its name."""
        self._check_pass_names(dialect.passes, self._dialects.get(dialect.name))
        self._dialects[dialect.name] = dialect

    def set_passes(self, source: str, passes: Iterable[NamedPass]) -> None:
        """Take the passes of a file, in place of those that it gave before."""
        taken = list(passes)
        self._check_pass_names(taken, source)
        self._passes[source] = taken

    def _check_pass_names(self, added: list[NamedPass], replaced: str | Dialect | None) -> None:
        for each in added:
            each.check_name([*added, *self._passes_but(replaced)])

    def _passes_but(self, left_out: str | Dialect | None) -> list[NamedPass]:
        groups = [passes for source, passes in list(self._passes.items()) if source != left_out]
        groups += [each.passes for each in list(self._dialects.values()) if each is not None and each is not left_out]
        return [each for group in groups for each in group]

    @property
    def passes(self) -> list[NamedPass]:
        """The passes of this context alone: those of its loaded files and of its dialects."""
        return self._passes_but(None)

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
