"""All that one context has loaded from .td files: descriptions, hooks, and the classes made of them so far."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any
from weakref import WeakKeyDictionary

from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect
from brogue.ir.enums import BitEnum, Enum
from brogue.ir.term import Term
from brogue.ods.cache import Cache
from brogue.ods.coverage import VERIFIER, Gap, Predicate, partly_verified
from brogue.ods.cpp.parser import function_names
from brogue.ods.cpp.values import CppClass
from brogue.ods.description import Description, DialectEntry, position_at
from brogue.ods.hooks import Hook, Hooks
from brogue.ods.mistakes import set_mistakes_aside, warn_of_mistakes
from brogue.ods.ops import define_op
from brogue.ods.scope import camel_case
from brogue.ods.terms import define_loaded_term
from brogue.ods.verbatim import read_opaque
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.text.formats.slots import snake_case
from brogue.text.parsing.term_parser import TermParser

KINDS = ("op", "type", "attribute")
_DIALECT_HOOKS = """
    allow_unknown_ops make_constant verify_attribute verify_signature_attribute parse_type parse_attribute rules
    decode_type decode_attribute encode_type encode_attribute inliner lowering
""".split()
_DIALECT_VERIFIERS = {
    "verify_attribute": "attributes on ops",
    "verify_signature_attribute": "attributes on arguments and results",
}

_libraries: WeakKeyDictionary[Library, None] = WeakKeyDictionary()  # of all contexts, the oldest first


class LoadedDialect(Dialect):
    """A dialect from .td files. Its classes have `ENTRY`, their part of the description, and `COVERAGE`.

    `gaps` lists the dialect's own checks that are left to C++.
    """

    def __init__(self, library: Library, name: str) -> None:
        self.library = library
        self.name = name
        self.refresh()

    def refresh(self) -> None:
        """Take in the library's descriptions and hooks as they are now."""
        library, name = self.library, self.name
        self.entry: DialectEntry = library.entry("dialects", name)
        in_cpp = self.entry.get("in_cpp", ())
        # A dialect that was merely included, or found in a tree, may have ops that these files do not define.
        given = [each for each in self.descriptions if each not in library.fallbacks]
        is_whole = any(each.entry("dialects", name).get("is_own") for each in given)
        settings: dict[str, Any] = {"allow_unknown_ops": not is_whole and library.context.allow_unregistered}
        for kind in ("type", "attribute"):
            if f"parse_{kind}" in in_cpp or not any(each.keys(kind, name) for each in self.descriptions):
                settings[f"parse_{kind}"] = partial(self._read_opaque, kind)
        for hook in reversed(library.hooks_for("dialect", name)):
            settings |= {key: getattr(hook.value, key) for key in _DIALECT_HOOKS if hasattr(hook.value, key)}
        super().__init__(name, summary=self.entry.get("summary", ""), **settings)
        self.gaps = [
            Gap(VERIFIER, f"the dialect '{name}' checks its {noun} in C++", hook)
            for hook, noun in _DIALECT_VERIFIERS.items()
            if hook in in_cpp and hook not in settings
        ]
        for description in self.descriptions:
            for kind in KINDS:
                for key in description.keys(kind, name):
                    self.add_lazily(kind, key if kind == "op" else key[len(name) + 1 :], partial(self._make, kind, key))
        for hook in library.hooks:
            if hook.kind == "define" and hook.value.dialect_name == name:
                self.add(hook.value)

    def _make(self, kind: str, key: str) -> Any:
        cls = self.library.make(kind, key)
        if kind == "op":
            cls.SPEC.dialect = self
        return cls

    def _read_opaque(self, kind: str, p: TermParser) -> Term:
        self.library.has_read_opaque = True
        return read_opaque(p, self.name, kind)

    @property
    def descriptions(self) -> list[Description]:
        """Those that mention it."""
        return [each for each in self.library.descriptions if self.name in each.tables["dialects"]]


class Library:
    """It is also the context's last finder, for the dialects that loaded files merely include."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.descriptions: list[Description] = []  # a later one wins
        self.fallbacks: list[Description] = []  # those of them that were found, not asked for
        self.hooks: list[Hook] = []
        self._dialects: dict[str, LoadedDialect] = {}
        self._classes: dict[tuple[str, str], Any] = {}
        self._replaced: list[tuple[tuple[str, str], Any]] = []  # older IR may still use them
        self._enums: dict[str, Enum] = {}
        self.cpp_classes: dict[tuple[str, str], CppClass | None] = {}
        self.predicates: dict[tuple[str, str], Predicate] = {}
        self._term_methods: set[str] | None = None
        self.has_read_opaque = False
        context.finders.append(self)
        _libraries[self] = None

    @staticmethod
    def of(context: Context) -> Library:
        return next((finder for finder in context.finders if isinstance(finder, Library)), None) or Library(context)

    def __call__(self, name: str) -> LoadedDialect | None:
        if name not in self._dialects and self.entry("dialects", name) is not None:
            self._dialects[name] = LoadedDialect(self, name)
        return self._dialects.get(name)

    def has_loaded(self, name: str) -> bool:
        return name in self._dialects

    def load(self, path: str, include_dirs: Sequence[str] = (), defines: Sequence[str] = ()) -> list[Dialect]:
        """The dialects that a user's file is about. They join those of the same name from other .td files."""
        description = read_description(path, include_dirs, defines, Cache(), check=True)
        warn_of_mistakes(description)
        self.add([description])
        names = [name for name in description.keys("dialects") if description.entry("dialects", name).get("is_own")]
        dialects: list[Dialect] = [dialect for dialect in map(self, names) if dialect is not None]
        for dialect in dialects:
            self.context.add(dialect)
        return dialects

    def add(self, descriptions: list[Description], *, as_fallback: bool = False) -> None:
        """Each takes the place of an earlier one of the same file."""
        paths = {os.path.abspath(each.path) for each in descriptions}
        kept = [each for each in self.descriptions if os.path.abspath(each.path) not in paths]
        is_reload = len(kept) < len(self.descriptions)
        self.descriptions = descriptions + kept if as_fallback else kept + descriptions
        self.fallbacks += descriptions if as_fallback else []
        self._refresh(is_reload)

    def add_hooks(self, hooks: Hooks) -> None:
        """The classes of loaded dialects are then made anew."""
        self.hooks += [hook for hook in hooks.entries if hook not in self.hooks]
        self._refresh(True)
        for hook in hooks.entries:
            dialect = hook.pattern.partition(".")[0]
            if (
                hook.kind in KINDS
                and hook.is_exact
                and self.has_loaded(dialect)
                and not self.entry(hook.kind, hook.pattern)
            ):
                known = [key for each in self.descriptions for key in each.keys(hook.kind, dialect)]
                raise Error(f"there is no {hook.kind} '{hook.pattern}'{suggestion(hook.pattern, known)}", hook.position)

    def _refresh(self, remake: bool) -> None:
        self.cpp_classes.clear()
        self.predicates.clear()
        self._term_methods = None
        if remake:
            self._replaced += self._classes.items()
            self._classes.clear()
            self._enums.clear()
        for name, dialect in self._dialects.items():
            if self.entry("dialects", name) is not None:
                dialect.refresh()
        self.context.forget_missing()

    def hooks_for(self, kind: str, name: str) -> list[Hook]:
        """Exact names before patterns, and later hooks first."""
        found = [hook for hook in reversed(self.hooks) if hook.kind == kind and hook.matches(name)]
        return sorted(found, key=lambda hook: not hook.is_exact)

    def cpp_hook(self, kind: str, path: str, shape: str = "{}") -> Hook | None:
        """The hook for a C++ name, with or without namespaces."""
        before, _, after = shape.partition("{}")
        for hook in reversed(self.hooks):
            if hook.kind == kind and hook.pattern.startswith(before) and hook.pattern.endswith(after):
                ours, theirs = f"::{hook.pattern[len(before) :].removesuffix(after).strip(':')}", f"::{path.strip(':')}"
                if ours.endswith(theirs) or theirs.endswith(ours):
                    return hook
        return None

    def entry(self, table: str, key: str) -> Any:
        for description in reversed(self.descriptions):
            if key in description.tables[table]:
                return description.entry(table, key)
        return None

    def names(self, path: str, namespace: str) -> list[list[str]]:
        """The entries of "names" that a C++ path could mean, the nearest to `namespace` first."""
        path = path.strip(":")
        last = path.rpartition("::")[2]
        found = [
            each
            for description in self.descriptions
            for each in description.entry("names", last) or ()
            if f"::{each[0]}".endswith(f"::{path}") or ("::" in each[0] and path.endswith(f"::{each[0]}"))
        ]
        scope = namespace + "::"
        return sorted(found, key=lambda each: -sum(each[0].startswith(scope[: at + 1]) for at in range(len(scope))))

    def dialect_at(self, path: str) -> str:
        """The dialect in whose C++ namespace a name lies; "" if there seems to be none."""
        owner = "::" + path.strip(":").rpartition("::")[0]
        if owner in ("::", "::mlir"):
            return ""
        for description in self.descriptions:
            for name in description.tables["dialects"]:
                namespace = "::" + description.entry("dialects", name).get("namespace", "")
                if namespace.endswith(owner) or owner.endswith(namespace):
                    return name
        last = owner.rpartition("::")[2]
        return next((name for name in (last.lower(), snake_case(last)) if self.context.dialect(name)), "")

    def enum(self, key: str) -> Enum:
        if key not in self._enums:
            entry = self.entry("enums", key)
            cases = {keyword: number % (1 << entry["width"]) for _, keyword, number in entry.get("cases", ())}
            name, summary = f"::{key}", entry.get("summary", "")
            self._enums[key] = (
                BitEnum(name, cases, summary, separator=entry["separator"], primary_groups="primary_groups" in entry)
                if "separator" in entry
                else Enum(name, cases, summary)
            )
        return self._enums[key]

    def term_methods(self) -> set[str]:
        """The accessors of all described types and attributes, and what may be their written methods."""
        if self._term_methods is None:
            self._term_methods = set()
            for description in self.descriptions:
                for entry in [description.entry(kind, key) for kind in KINDS[1:] for key in description.keys(kind)]:
                    self._term_methods.update(f"get{camel_case(each['name'])}" for each in entry.get("parameters", ()))
                    self._term_methods.update(function_names(entry.get("code", "")))
        return self._term_methods

    def partial_kinds(self) -> set[str]:
        """Which of "op", "type", "attribute" and "dialect" may have had something go unchecked so far."""
        made = [*self._classes.items(), *self._replaced]
        kinds = {kind for (kind, _), cls in made if cls.COVERAGE.is_partial}
        if self.has_read_opaque:
            kinds |= {"type", "attribute"}
        if any(dialect.gaps or dialect.allow_unknown_ops for dialect in self._dialects.values()):
            kinds.add("dialect")
        return kinds

    def make(self, kind: str, key: str) -> Any:
        if (kind, key) not in self._classes:
            entry = self.entry(kind, key)
            try:
                cls = define_op(self, entry) if kind == "op" else define_loaded_term(self, kind, entry)
            except Error as error:
                raise error.at(position_at(entry["place"])) from None
            self._classes[kind, key] = cls
        return self._classes[kind, key]


def find_partly_verified(root: Operation, context: Context | None) -> list[tuple[Operation, list[Gap]]]:
    """See `coverage.partly_verified`. Most loaded dialects have nothing to report, and then cost no walk.

    IR does not know its context. Without one, a dialect's name means the dialect of the ops in `root` that have it,
    or else the latest of that name in any context.
    """
    libraries = [library for library in _libraries if context is None or library.context is context]
    kinds = {kind for library in libraries for kind in library.partial_kinds()}
    if not kinds:
        return []
    dialects: dict[str, Dialect] = {name: each for library in libraries for name, each in library._dialects.items()}
    if context is None:
        dialects |= {op.spec.dialect_name: op.spec.dialect for op in root.walk() if op.spec.registered}
    gaps = {name: dialect.gaps for name, dialect in dialects.items() if isinstance(dialect, LoadedDialect)}
    return partly_verified(root, gaps, bool(kinds & {"type", "attribute"}))


def _check(description: Description) -> None:
    """Make every class of a file's own dialects, apart from any real context, so that mistakes show at once."""
    library = Library(Context())
    library.add([description])
    own = [name for name in description.keys("dialects") if description.entry("dialects", name).get("is_own")]
    for dialect in filter(None, map(library, own)):
        library.context.add(dialect)
    set_mistakes_aside(description, library, own)


def read_description(
    path: str, include_dirs: Sequence[str], defines: Sequence[str], cache: Cache, *, check: bool = False
) -> Description:
    """From the cache, or else from the file."""
    key = ["description", os.path.abspath(path), path, list(include_dirs), list(defines), check]
    lines = None if path == "-" else cache.read(key)
    if lines is not None:
        return Description.from_lines(lines)
    describing = import_module("brogue.ods.describing")
    records, macros = describing.evaluate_ods(path, include_dirs, defines)
    description: Description = describing.describe(records, path, macros)
    if check:
        _check(description)
    cache.write(key, description.to_lines(), records.files | describing.own_sources(), records.absent_files)
    return description
