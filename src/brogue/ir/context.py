"""Which dialects are known. Types, attributes and ops do not depend on a context; reading and verifying do."""

from __future__ import annotations

import os
from _thread import RLock
from collections.abc import Callable, Iterable
from importlib import import_module

from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect, NamedPass
from brogue.ir.spec import OpSpec
from brogue.support.diagnostics import Error
from brogue.support.entry_points import Offers
from brogue.support.hints import Self, cast
from brogue.support.interning import intern
from brogue.support.spelling import suggestion


def _built_in_names() -> tuple[str, ...]:
    folder = os.path.join(os.path.dirname(os.path.dirname(__file__)), "dialects")
    packages = [name for name in os.listdir(folder) if os.path.isfile(f"{folder}/{name}/__init__.py")]
    return tuple(sorted("Plugin" if name == "plugin" else name for name in packages))  # the one name with a capital


# Each is the package `brogue.dialects.<name>`, in lower case, imported on first use.
BUILT_IN = _built_in_names()

# In the namespace of a file that is being loaded, the dictionary in which `define_pass` leaves its passes.
LOADED_PASSES = "__brogue_passes__"

_MOST_MISSING = 1000
_unregistered: dict[str, OpSpec] = {}
_making_loaders = RLock()


class UnregisteredOp(Operation):
    """An op that no known dialect defines."""


def unregistered_spec(name: str) -> OpSpec:
    spec = _unregistered.get(name)
    if spec is None:
        spec = intern(_unregistered, name, OpSpec(name, UnregisteredOp, registered=False))
    return spec


class Loader:
    """What a package above this one keeps for a context, such as the files that it has loaded."""

    def __init__(self, context: Context) -> None:
        self.context = context

    @classmethod
    def of(cls, context: Context) -> Self:
        """The context's one loader of this class."""
        with _making_loaders:
            if cls not in context.loaders:
                context.loaders[cls] = cls(context)
            return cast(Self, context.loaders[cls])

    @property
    def dialect_names(self) -> list[str]:
        """The dialects that it would load on first use."""
        return []

    def on_removal(self, dialect: Dialect) -> None:
        """A dialect has been removed from the context."""

    def on_change(self, replaced: Dialect | None) -> None:
        """A name now stands for something else. `replaced` is the dialect that had it, if one did."""


class Context:
    """The built-in dialects, those of installed packages, and those added to it.

    With `allow_unregistered`, other dialects stay opaque. Threads may share a context to parse, verify and print.
    """

    def __init__(self, *, allow_unregistered: bool = False) -> None:
        self.allow_unregistered = allow_unregistered
        self.reads_later_syntax = False  # built-in ops may be written as in MLIR after 22, as projects do
        self.finders: list[Callable[[str], Dialect | None]] = []  # asked in turn for a dialect that is not known
        self.first_finders: list[Callable[[str], Dialect | None]] = []  # these may displace a built-in one
        self.loaders: dict[type[Loader], Loader] = {}
        self._dialects: dict[str, Dialect] = {}
        self._missing: set[str] = set()  # the names that were looked for in vain
        self._installed = Offers("brogue.dialects")
        self._passes: dict[str, list[NamedPass]] = {}  # by the file that defined them

    def add(self, dialect: Dialect) -> None:
        """Make a dialect known, in place of any other of its name."""
        earlier = self._dialects.get(dialect.name)
        self.check_pass_names(dialect.passes, earlier)
        self._dialects[dialect.name] = dialect
        if earlier is not dialect:
            for loader in list(self.loaders.values()):
                loader.on_change(earlier)

    def remove(self, name: str) -> None:
        """Unload a dialect. IR that uses it stays as it is, and a built-in dialect that it displaced comes back."""
        dialect = self.dialect(name)
        if dialect is None:
            raise Error(f"there is no dialect '{name}' to unload{suggestion(name, self.dialect_names)}")
        if dialect is self._provided(name):
            raise Error(f"the dialect '{name}' is built in or installed, and cannot be unloaded")
        del self._dialects[name]
        for loader in list(self.loaders.values()):
            loader.on_removal(dialect)

    def exchange(self, old: Dialect, new: Dialect | None) -> None:
        """For a loader, which has made a dialect anew or has lost its definition."""
        if new is not None:
            self.add(new)
            return
        del self._dialects[old.name]
        for loader in list(self.loaders.values()):
            loader.on_change(old)

    def was_given(self, dialect: Dialect) -> bool:
        """Whether the context has this dialect, and would not have it anyway."""
        return self._dialects.get(dialect.name) is dialect and dialect is not self._provided(dialect.name)

    def dialect_at_hand(self, name: str) -> Dialect | None:
        """Like `dialect`, but a finder is asked only if it may displace the answer."""
        return self.dialect(name) if name in self._dialects or self._provided(name) else None

    def set_passes(self, source: str, passes: Iterable[NamedPass]) -> None:
        """Take the passes of a file, in place of those that it gave before."""
        taken = list(passes)
        self.check_pass_names(taken, source)
        self._passes[source] = taken

    def check_pass_names(self, added: list[NamedPass], replaced: str | Dialect | None) -> None:
        """Raise if a name is taken, other than by the file or the dialect that is being replaced."""
        for each in added:
            each.check_name([*added, *self._passes_but(replaced)])

    def _passes_but(self, left_out: str | Dialect | None) -> list[NamedPass]:
        groups = [passes for source, passes in list(self._passes.items()) if source != left_out]
        groups += [each.passes for each in self.known_dialects if each is not left_out]
        return [each for group in groups for each in group]

    @property
    def passes(self) -> list[NamedPass]:
        """The passes of this context alone: those of its loaded files and of its dialects."""
        return self._passes_but(None)

    def forget_missing(self) -> None:
        """Ask the finders again for the dialects that they did not have."""
        self._missing = set()

    def dialect(self, name: str) -> Dialect | None:
        """The dialect of a name, which is imported or loaded now if need be; None if there is none."""
        found = self._dialects.get(name)
        missing = self._missing  # if another thread forgets them meanwhile, this answer is forgotten too
        if found is not None or name in missing:
            return found
        for find in self.first_finders:
            found = found or find(name)
        found = found or self._provided(name)
        for find in self.finders:
            found = found or find(name)
        if found is None:
            if len(missing) >= _MOST_MISSING:
                missing.clear()
            missing.add(name)
            return None
        return self._dialects.setdefault(name, found)

    def _provided(self, name: str) -> Dialect | None:
        """The dialect that every context has under a name."""
        if name in BUILT_IN:
            built_in: Dialect = import_module(f"brogue.dialects.{name.lower()}").DIALECT
            return built_in
        offered = self._installed.load(name, Dialect)
        named = [dialect for dialect in offered if dialect.name == name]
        if offered and not named:
            raise Error(f"the entry point '{name}' of 'brogue.dialects' offers the dialect '{offered[0].name}' instead")
        if len(named) > 1:
            raise Error(f"installed packages offer {len(named)} different dialects named '{name}'")
        return named[0] if named else None

    @property
    def known_dialects(self) -> list[Dialect]:
        """Those that have been added or used so far."""
        return list(self._dialects.values())

    @property
    def dialect_names(self) -> list[str]:
        offered = [name for loader in list(self.loaders.values()) for name in loader.dialect_names]
        return sorted({*BUILT_IN, *self._dialects, *offered})

    def op_spec(self, name: str) -> OpSpec | None:
        """The spec of a registered op."""
        dialect_name = name.partition(".")[0]
        dialect = self._dialects.get(dialect_name) or self.dialect(dialect_name)
        cls = None if dialect is None else dialect.op(name)
        return None if cls is None else cls.SPEC

    def require_op(self, name: str) -> OpSpec:
        spec = self.op_spec(name)
        if spec is None:
            raise Error(f"'{name}' is not a known op; load its dialect, or use a Context with allow_unregistered")
        return spec


DEFAULT_CONTEXT = Context()
