"""A dialect that comes from .td files. It makes each of its classes once, on first use."""

from __future__ import annotations

import re
from contextlib import AbstractContextManager
from functools import partial
from importlib import import_module
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.reading.sources import SourceFile
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect, dialect_name_of, live_dialects
from brogue.ir.term import Term
from brogue.ods.binding.program import program_of
from brogue.ods.binding.written_ops import class_of_written_op, entry_of_written_op, written_ops
from brogue.ods.catalog import Catalog, same_meaning
from brogue.ods.coverage import VERIFIER, Gap, partly_verified
from brogue.ods.description import Description, DialectEntry, OpEntry, ProjectRequest, drop_format, position_at
from brogue.ods.environment import Environment
from brogue.ods.hooks import DIALECT_HOOKS
from brogue.ods.ops import check_format, define_op
from brogue.ods.revising import LoadedClass
from brogue.ods.running.terms import DialectHooks
from brogue.ods.scope import compiling
from brogue.ods.terms import define_loaded_term
from brogue.ods.verbatim import read_opaque
from brogue.support.diagnostics import Error, warn_aside
from brogue.text.parsing.term_parser import TermParser

_VERIFIERS = {
    "verify_attribute": "attributes on ops",
    "verify_signature_attribute": "attributes on arguments and results",
}


class LoadedDialect(Dialect):
    """Its classes have `ENTRY`, their part of the description, and `COVERAGE`.

    `gaps` lists the dialect's own checks that are left to C++. `lock` is held while a class is made.
    """

    def __init__(
        self,
        name: str,
        catalog: Catalog,
        context: Context,
        lock: AbstractContextManager[object],
        shared: Environment | None = None,
    ) -> None:
        self.environment = Environment(catalog, context, self)
        self.environment.lock, self.environment.shared = lock, shared
        self._cpp: DialectHooks | None = None
        self.gaps: list[Gap] = []
        self.is_replaced = False
        self.has_read_opaque = False
        self.classes: dict[tuple[str, str], LoadedClass] = {}  # those made so far, by kind and full name
        self._lock = lock
        self._settings: dict[str, object] = {}
        self._written_ops: list[Any] = []  # those made so far that only C++ defines
        self._defined: list[type] = []  # by `Hooks.define`
        self._opaque_readers = {kind: partial(self._read_opaque, kind) for kind in ("type", "attribute")}
        super().__init__(name)  # from here on, other threads can find it in `live_dialects`
        self.home = context
        self.follow(catalog)

    @property
    def entry(self) -> DialectEntry:
        entry: DialectEntry = self.environment.entry("dialects", self.name)
        return entry

    @property
    def descriptions(self) -> list[Description]:
        """Those that mention it."""
        return self.environment.catalog.descriptions_of(self.name)

    def is_contradicted_by(self, catalog: Catalog) -> bool:
        """Whether one of its definitions, or something that they use, has changed or gone. More of them are fine."""
        if not catalog.has_dialect(self.name):
            return True
        definitions = catalog.definitions(self.name)
        for (kind, key), description in self.environment.catalog.definitions(self.name).items():
            is_untouched = definitions.get((kind, key)) is description
            if not is_untouched and not same_meaning(description.entry(kind, key), catalog.entry(kind, key)):
                return True
        return self.environment.is_contradicted_by(catalog)

    def follow(self, catalog: Catalog) -> None:
        """Take in what a catalog adds. The classes that exist are not touched."""
        self.environment.move_to(catalog)
        self._take_settings()
        for kind, key in catalog.definitions(self.name):
            short = key if kind == "op" else key.partition(".")[2]
            if short not in self.table(kind):
                self.add_lazily(kind, short, partial(self.make, kind, key))
        if self.environment.shared is not None:
            for key, (file, word) in written_ops(self.environment.shared.sources, self.name).items():
                if key not in self.table("op"):
                    self.add_lazily("op", key, partial(self._make_written_op, key, file, word))
        hooked = [hook.value for hook in catalog.hooks if hook.kind == "define"]
        defined = [cls for cls in hooked if dialect_name_of(cls) == self.name]
        for cls in self._defined:
            if cls not in defined:
                self.discard(cls)
        self._defined = defined
        for cls in defined:
            self.add(cls)

    def _take_settings(self) -> None:
        catalog, in_cpp = self.environment.catalog, self.entry.get("in_cpp", ())
        settings: dict[str, Any] = {
            "summary": self.entry.get("summary", ""),
            "allow_unknown_ops": not catalog.is_whole(self.name) and self.home.allow_unregistered,
        }
        settings["allow_unknown_ops"] |= self._allows_unknown_ops_in_cpp()
        described = {kind for kind, _ in catalog.definitions(self.name)}
        for kind, reader in self._opaque_readers.items():
            if f"parse_{kind}" in in_cpp or kind not in described:
                settings[f"parse_{kind}"] = reader
        if self.environment.shared is not None:
            settings |= {hook: self._verify_in_cpp for hook in _VERIFIERS if hook in in_cpp}
        if self.name == "quant" and "type" not in described:
            # MLIR has these types only in C++, and other dialects' constraints ask about them.
            built_in = import_module("brogue.dialects.quant").DIALECT
            settings |= {"parse_type": built_in.parse_type, "decode_type": built_in.decode_type}
        for hook in reversed(self.environment.hooks_for("dialect", self.name)):
            settings |= {key: getattr(hook.value, key) for key in DIALECT_HOOKS if hasattr(hook.value, key)}
        # Only what differs is set, since the program may have assigned to the others.
        changed = [key for key in DIALECT_HOOKS if settings.get(key) != self._settings.get(key)]
        checked = Dialect(self.name, **settings)
        for key in changed:
            setattr(self, key, getattr(checked, key))
        self._settings = settings
        self.gaps = [
            Gap(VERIFIER, f"the dialect '{self.name}' checks its {noun} in C++", hook)
            for hook, noun in _VERIFIERS.items()
            if hook in in_cpp and hook not in settings
        ]

    def _allows_unknown_ops_in_cpp(self) -> bool:
        if self.environment.shared is None or "cpp" not in self.entry:
            return False
        key, word = f"{self.entry['cpp']}::initialize", self.entry.get("namespace", "").rpartition("::")[2]
        files = [each for each in self.environment.shared.sources.find(key) if not word or word in each.namespaces]
        bodies = [each.get("body", "") for file in files for each in file.declarations(key)]
        return any(re.search(r"[{;]\s*allowUnknownOperations\(\s*(true)?\s*\)", body) for body in bodies)

    @property
    def cpp(self) -> DialectHooks | None:
        """The hooks that a project's C++ gives."""
        if self.environment.shared is not None and (
            self._cpp is None or self._cpp.program is not program_of(self.environment)
        ):
            self._cpp = DialectHooks(program_of(self.environment), self.name)
        return self._cpp

    def define_written(self, cls: Any) -> Any:
        assert self.cpp is not None
        made = self.cpp.define_written(cls)
        made.SPEC.dialect = self
        return made

    def _verify_in_cpp(self, op: Operation, name: str, value: Any, index: int = -1, is_result: bool = False) -> None:
        which = "result" if is_result else "argument"
        if self.cpp is not None and (index < 0 or f"verify_{which}" in self.entry["in_cpp"]):
            self.cpp.verify("op" if index < 0 else which, op, name, value, max(index, 0))

    def syntax_unknowns(self) -> list[tuple[str, Unknown]]:
        """All that its own parsers and printers could meet and not run, each with "type" or "attribute"."""
        return [
            (kind, unknown)
            for kind in ("type", "attribute")
            if self.cpp is not None and self.cpp.has_parser(kind)
            for verb in ("parse", "print")
            for unknown in self.cpp.tasks[f"{verb}_{kind}"].unknowns()
        ]

    def _read_opaque(self, kind: str, p: TermParser) -> Term:
        if self.cpp is not None and (f"parse_{kind}" in self.entry.get("in_cpp", ()) or self.cpp.has_parser(kind)):
            term: Term = self.cpp.read(kind, p, partial(self._keep_as_text, kind, p))
            return term
        return self._keep_as_text(kind, p)

    def _keep_as_text(self, kind: str, p: TermParser) -> Term:
        self.has_read_opaque = True
        return read_opaque(p, self.name, kind)

    def draft(self, kind: str, key: str) -> Any:
        """A new class for a definition, from the descriptions and hooks as they are now."""
        entry = self.environment.entry(kind, key)
        try:
            if kind != "op":
                return define_loaded_term(self.environment, kind, entry, self.cpp)
            earlier = self.classes.get((kind, key))
            return define_op(self.environment, entry, [] if earlier is None else earlier.attached_interfaces)
        except Error as error:
            raise error.at(position_at(entry["place"])) from None

    def make(self, kind: str, key: str) -> Any:
        """The one class of a definition."""
        with self._lock:
            if (kind, key) not in self.classes:
                cls = self.draft(kind, key)
                if kind == "op" and self._has_lost_format(cls, key):
                    cls = self.draft(kind, key)
                cls.SPEC.dialect = self
                self.classes[kind, key] = LoadedClass(cls)
            return self.classes[kind, key].cls

    def _make_written_op(self, key: str, file: SourceFile, word: str) -> Any:
        program = program_of(self.environment)

        def describe() -> OpEntry:
            cls = program.written_ops[key] = class_of_written_op(program, key, file, word)
            return entry_of_written_op(key, cls, file.path)

        try:
            entry = compiling(self._lock, describe)
        except Unknown as unknown:
            raise Error(f"'{key}' cannot be defined, since {unknown.sentence}; this is a gap in brogue") from None
        with self._lock:
            cls = define_op(self.environment, entry)
        cls.SPEC.dialect = self
        self._written_ops.append(cls)
        return cls

    def _has_lost_format(self, cls: Any, key: str) -> bool:
        """A project's ops are not tried out when they are read, so a mistake in a format is set aside on first use."""
        request = self.environment.catalog.definitions(self.name)["op", key].request
        if not isinstance(request, ProjectRequest) or "syntax" not in cls.ENTRY:
            return False
        try:
            check_format(cls)
        except Error as error:
            warn_aside(f"{error.message}; the op has only its generic form", error.diagnostics[0].position)
            drop_format(self.environment.entry("op", key))
            return True
        return False

    def check_format(self, kind: str, key: str) -> None:
        """Raise any mistake in a definition's format, at its line."""
        cls = self.make(kind, key)
        if kind == "op":
            check_format(cls)
        elif "syntax" in cls.ENTRY and not cls.is_verbatim:
            cls.SPEC.steps()

    def check_hooked_formats(self) -> None:
        """Raise any mistake in a format that a hook gives, which would otherwise wait for its first use."""
        catalog = self.environment.catalog
        for hook in [hook for hook in catalog.hooks if hook.syntax is not None]:
            for kind, key in catalog.definitions(self.name):
                if kind == hook.kind and hook.matches(key):
                    self.check_format(kind, key)

    def retire(self) -> None:
        """Stay as it is from now on, for the sake of the IR that still uses it."""
        self.is_replaced = True
        self.environment.detach()
        self.home = self.environment.context

    def partial_kinds(self) -> set[str]:
        """Which of "op", "type", "attribute" and "dialect" may have had something go unchecked so far."""
        kinds = {kind for (kind, _), each in self.classes.copy().items() if each.cls.COVERAGE.is_partial}
        kinds |= {"op" for each in self._written_ops if each.COVERAGE.is_partial}
        if self.has_read_opaque:
            kinds |= {"type", "attribute"}
        if self.gaps or self.allow_unknown_ops or (self.cpp is not None and self.cpp.coverage.is_partial):
            kinds.add("dialect")
        return kinds


def find_partly_verified(root: Operation, context: Context | None) -> list[tuple[Operation, list[Gap]]]:
    """See `coverage.partly_verified`. Most loaded dialects have nothing to report, and then cost no walk.

    IR does not know its context. Without one, a dialect's name means the dialect of the ops in `root` that have it,
    or else the latest of that name in any context.
    """
    alive = [reference() for reference in live_dialects.valuerefs()]  # a copy, since other threads add to it
    loaded = [each for each in alive if isinstance(each, LoadedDialect)]
    if context is not None:
        known = context.known_dialects
        loaded = [each for each in loaded if each in known or each.is_replaced]
    kinds = {kind for dialect in loaded for kind in dialect.partial_kinds()}
    if not kinds:
        return []
    by_name: dict[str, Dialect] = {each.name: each for each in loaded if not each.is_replaced}
    if context is None:
        by_name |= {op.spec.dialect_name: op.spec.dialect for op in root.walk() if op.spec.registered}
    gaps = {name: dialect.gaps for name, dialect in by_name.items() if isinstance(dialect, LoadedDialect)}
    return partly_verified(
        root, gaps, bool(kinds & {"type", "attribute"}), [each.cpp.coverage for each in loaded if each.cpp is not None]
    )
