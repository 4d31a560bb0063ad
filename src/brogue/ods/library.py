"""What one context has loaded from .td files, and what becomes of its dialects when that changes.

Each load makes a new catalog, and each dialect that exists then meets one of three fates:

- It is replaced if one of its definitions, or anything that they used, has changed or gone. The old dialect stays as
  it was, for as long as some IR holds it.
- It is revised if it would now learn more, such as a hook or a name that was unknown. Its classes stay the same.
- Otherwise it only takes in any new definitions.

What is found while a file is being read (an upstream dialect, a package's hooks) only ever adds to the catalog, and
revises nothing, since other threads may be using the classes.
"""

from __future__ import annotations

from _thread import RLock
from collections.abc import Callable, Sequence

from brogue.cpp.reading.sources import Sources
from brogue.ir.context import Context, Loader
from brogue.ir.dialect import Dialect
from brogue.ods.catalog import Catalog
from brogue.ods.description import KINDS, Description, Request
from brogue.ods.dialect import LoadedDialect
from brogue.ods.environment import Environment
from brogue.ods.hooks import Hook, Hooks
from brogue.ods.mistakes import warn_of_mistakes
from brogue.ods.reading import read_description
from brogue.ods.revising import CannotRevise, revise_terms
from brogue.support.diagnostics import Error, Position, emit
from brogue.support.entry_points import Offers
from brogue.support.spelling import suggestion

_PACKAGE = "package:"  # starts the name of a set of hooks that an entry point gave


class Library(Loader):
    """It is also the context's last finder, for the dialects that loaded files merely include."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.catalog = Catalog()
        self.lock = RLock()  # held to change the catalog, and to make a dialect or a class
        self._dialects: dict[str, LoadedDialect] = {}
        self._installed_hooks = Offers("brogue.hooks")
        self._is_settling = False
        self.shared: Environment | None = None  # for the C++ of the context's projects, if it has any
        context.finders.append(self.dialect)

    def environment(self) -> Environment:
        """For C++ that belongs to no dialect, such as that of a pattern."""
        environment = Environment(self.catalog, self.context)
        environment.lock, environment.shared = self.lock, self.shared
        return environment

    def use_sources(
        self, sources: Sources, namespaces: Callable[[], dict[str, list[str]]], describe: Callable[[str], None]
    ) -> None:
        """The dialects that are loaded from now on run this C++."""
        shared = self.shared = Environment(self.catalog, self.context)
        shared.lock, shared.sources, shared.namespaces = self.lock, sources, namespaces
        shared.describe = describe

    def dialect(self, name: str) -> LoadedDialect | None:
        if name not in self._dialects and self.catalog.has_dialect(name):
            self._take_installed_hooks(name)
        with self.lock:
            if name not in self._dialects and self.catalog.has_dialect(name):
                self._dialects[name] = LoadedDialect(name, self.catalog, self.context, self.lock, self.shared)
            return self._dialects.get(name)

    def _take_installed_hooks(self, name: str) -> None:
        """They come first among the sets, so any that the user loads win."""
        offered = [hook for each in self._installed_hooks.load(name, Hooks) for hook in each.entries]
        if offered:
            with self.lock:
                self._extend(self.catalog.replace(hook_sets={_PACKAGE + name: offered} | self.catalog.hook_sets))

    def load(self, path: str, include_dirs: Sequence[str] = (), defines: Sequence[str] = ()) -> list[Dialect]:
        """The dialects that a user's file is about. They join those of the same name from other .td files."""
        description = read_description(Request(path, include_dirs, defines, is_checked=True))
        if not description.own_dialects and not description.keys("patterns"):
            raise Error("the file defines no dialect", Position(path))
        warn_of_mistakes(description)
        for name in description.own_dialects:
            self._take_installed_hooks(name)
        with self.lock:
            catalog = self.catalog
            self._change(
                catalog.replace(
                    loaded=[*_beside(description, catalog.loaded), description],
                    found=_beside(description, catalog.found),
                    unloaded=catalog.unloaded - set(description.keys("dialects")),
                )
            )
            dialects: list[Dialect] = [each for each in map(self.dialect, description.own_dialects) if each is not None]
            for dialect in dialects:
                self.context.add(dialect)
            self._warn_of_idle_hooks(description.own_dialects)
            return dialects

    def add_found(self, name: str, descriptions: Sequence[Description]) -> None:
        """Take in the files that a search for a dialect turned up. All others outrank them."""
        with self.lock:
            catalog = self.catalog
            self._extend(catalog.replace(found=[*descriptions, *catalog.found], unloaded=catalog.unloaded - {name}))

    def set_hooks(self, source: str, hooks: Sequence[Hook], declared: Sequence[Dialect] = ()) -> None:
        """Take the hooks of a file, in place of those that it gave before. `declared` are that file's dialects."""
        for hook in hooks:
            self._check_dialect(hook, declared)
        with self.lock:
            for hook in hooks:
                if complaint := self._missing_definition(hook):
                    raise Error(complaint, hook.position)
            self._change(self.catalog.replace(hook_sets=self.catalog.hook_sets | {source: hooks}))

    def _check_dialect(self, hook: Hook, declared: Sequence[Dialect]) -> None:
        """Raise if a hook is for a dialect that it cannot reach."""
        if hook.kind not in (*KINDS, "dialect"):
            return
        name = hook.dialect_name
        dialect = next((each for each in declared if each.name == name), None) or self.context.dialect_at_hand(name)
        if dialect is not None and dialect.home is not self.context:
            message = f"hooks cannot change the dialect '{name}', which this context did not load from a .td file"
            raise Error(message, hook.position)

    def _missing_definition(self, hook: Hook) -> str | None:
        """What to say if a hook names a definition that its dialect lacks."""
        if hook.kind not in KINDS or not hook.is_exact or hook.dialect_name not in self._dialects:
            return None
        known = [key for kind, key in self.catalog.definitions(hook.dialect_name) if kind == hook.kind]
        if hook.pattern in known:
            return None
        return f"there is no {hook.kind} '{hook.pattern}'{suggestion(hook.pattern, known)}"

    def _warn_of_idle_hooks(self, dialects: Sequence[str]) -> None:
        """It is no error, since another .td file may yet add the definition. A package's hooks serve many versions."""
        users = [hooks for source, hooks in self.catalog.hook_sets.items() if not source.startswith(_PACKAGE)]
        for hook in [hook for hooks in users for hook in hooks if hook.dialect_name in dialects]:
            if complaint := self._missing_definition(hook):
                emit("warning", f"this hook does nothing: {complaint}", hook.position)

    def on_removal(self, dialect: Dialect) -> None:
        """Drop the files that are about nothing else, and ignore the dialect in the others."""
        with self.lock:
            catalog = self.catalog
            unloaded = catalog.unloaded | {dialect.name}

            def kept(descriptions: Sequence[Description]) -> list[Description]:
                return [each for each in descriptions if not each.own_dialects or {*each.own_dialects} - unloaded]

            self._change(catalog.replace(loaded=kept(catalog.loaded), found=kept(catalog.found), unloaded=unloaded))

    def on_change(self, replaced: Dialect | None) -> None:
        with self.lock:
            if not self._is_settling:
                self._change(self.catalog)

    def _extend(self, catalog: Catalog) -> None:
        self.catalog = catalog
        if self.shared is not None:
            self.shared.move_to(catalog)
        self.context.forget_missing()
        if not self._is_settling:
            for dialect in list(self._dialects.values()):
                dialect.follow(catalog)

    def _change(self, catalog: Catalog) -> None:
        """Go over to a catalog. If its hooks do not fit, go back to the old one and raise."""
        earlier = self.catalog
        self._is_settling = True
        try:
            self._settle(catalog, revise_all=False)
        except Exception:
            self._settle(earlier, revise_all=True)
            raise
        finally:
            self._is_settling = False
        self._extend(self.catalog)  # revising may have found more files

    def _settle(self, catalog: Catalog, revise_all: bool) -> None:
        self.catalog = catalog
        self.context.forget_missing()
        while contradicted := [each for each in list(self._dialects.values()) if each.is_contradicted_by(self.catalog)]:
            for dialect in contradicted:
                self._replace(dialect)
        if self.shared is not None and self.shared.catalog is not self.catalog:
            revise_all |= self.shared.would_learn_from(self.catalog)
            self.shared.move_to(self.catalog)
            if revise_all:
                self.shared.forget_answers()
        outdated = list(self._dialects.values()) if revise_all else self._outdated()
        for dialect in outdated:
            dialect.environment.forget_answers()
        for dialect in list(self._dialects.values()):
            dialect.follow(self.catalog)
        try:
            self._revise(outdated)
        except CannotRevise:
            for dialect in outdated:
                self._replace(dialect)
            self._settle(self.catalog, revise_all=False)
        for dialect in list(self._dialects.values()):
            dialect.check_hooked_formats()
            if dialect in self.context.known_dialects:
                self.context.add(dialect)  # hooks may have given it passes, whose names the context checks

    def _replace(self, old: LoadedDialect) -> None:
        del self._dialects[old.name]
        old.retire()
        if old in self.context.known_dialects:
            self.context.exchange(old, self.dialect(old.name))

    def _outdated(self) -> list[LoadedDialect]:
        """The dialects that would learn something from the catalog, and those that use their classes."""
        dialects = list(self._dialects.values())
        outdated = [each for each in dialects if each.environment.would_learn_from(self.catalog)]
        for used in outdated:  # the list grows on the way
            outdated += [each for each in dialects if each not in outdated and used in each.environment.dialects_used]
        return outdated

    def _revise(self, dialects: list[LoadedDialect]) -> None:
        """Types and attributes come first, since the definition of an op may build some."""
        classes = [(dialect, kind, key, each) for dialect in dialects for (kind, key), each in dialect.classes.items()]
        terms = [(each, dialect.draft(kind, key)) for dialect, kind, key, each in classes if kind != "op"]
        if terms:
            revise_terms(terms, self.context)
        for dialect, kind, key, each in classes:
            if kind == "op":
                each.revise_op(dialect.draft(kind, key))


def _beside(new: Description, descriptions: Sequence[Description]) -> list[Description]:
    """The descriptions of other files. One that saw another version of a file that `new` has read is read again."""
    others = []
    for each in descriptions:
        if each.home == new.home:
            continue
        if any(new.digests.get(path, digest) != digest for path, digest in each.digests.items()):
            try:
                each = read_description(each.request.absolute)
            except Error as error:
                message = f"'{each.request.path}' includes a file that has changed, and no longer loads"
                emit("warning", f"{message}, so it stays as it was: {error.message}", error.diagnostics[0].position)
        others.append(each)
    return others
