"""All that a dialect's definitions can see outside themselves: a catalog, and the other dialects of a context.

Every question goes through here and is recorded with its answer. When something is loaded later, the recorded
questions are asked again, and a dialect that gets the same answers is left alone.
"""

from __future__ import annotations

from _thread import RLock
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from brogue.cpp.reading.sources import Sources
from brogue.ir.context import Context
from brogue.ir.dialect import Dialect
from brogue.ir.enums import BitEnum, Enum
from brogue.ods.catalog import Catalog, same_meaning
from brogue.ods.description import EnumEntry
from brogue.ods.hooks import Hook
from brogue.text.formats.slots import snake_case

T = TypeVar("T")


class Environment:
    """`own` is the dialect that asks, if one does. Patterns and reports have an environment without one."""

    def __init__(self, catalog: Catalog, context: Context, own: Dialect | None = None) -> None:
        self.catalog = catalog
        self.context = context
        self._own = own
        self.lock: AbstractContextManager[object] = RLock()  # held while C++ is compiled
        self.sources = Sources()
        self.shared: Environment | None = None  # that of the context's projects, whose C++ all dialects share
        self.program: Any = None  # for `binding.program`
        self.namespaces: Callable[[], dict[str, list[str]]] = dict  # gives the projects' dialects by C++ namespace
        self.describe: Callable[[str], None] = lambda name: None  # adds LLVM's .td files of a built-in dialect
        self._answers: dict[tuple[Callable[..., object], tuple[str, ...]], Any] = {}
        self._dialects: dict[str, Dialect | None] = {}
        # The definitions of one dialect share these. The last two are by text and namespace.
        self._enums: dict[str, Enum] = {}
        self.cpp_classes: dict[tuple[str, str], Any] = {}
        self.predicates: dict[tuple[str, ...], Any] = {}

    def _ask(self, question: Callable[..., T], *arguments: str) -> T:
        answer = question(self.catalog, *arguments)
        self._answers.setdefault((question, arguments), answer)
        return answer

    def entry(self, table: str, key: str) -> Any:
        return self._ask(Catalog.entry, table, key)

    def names(self, path: str, namespace: str) -> list[tuple[str, str, str]]:
        return self._ask(Catalog.names, path, namespace)

    def is_term_method(self, name: str) -> bool:
        return self._ask(Catalog.is_term_method, name)

    def hooks_for(self, kind: str, name: str) -> list[Hook]:
        return self._ask(Catalog.hooks_for, kind, name)

    def cpp_hook(self, kind: str, path: str, shape: str = "{}") -> Hook | None:
        return self._ask(Catalog.cpp_hook, kind, path, shape)

    def dialect(self, name: str) -> Dialect | None:
        if self._own is not None and name == self._own.name:
            return self._own
        found = self.context.dialect(name)
        if self._dialects.get(name) is None:
            self._dialects[name] = found
        return found

    def dialects_at(self, namespace: str) -> list[str]:
        """The dialects that seem to have a C++ namespace, which may lack its outer parts."""
        if namespace in ("", "mlir"):
            return []
        listed = [
            name
            for whole, names in self.namespaces().items()
            if f"::{whole}".endswith(f"::{namespace}")
            for name in names
        ]
        described = self._ask(Catalog.dialect_in, f"::{namespace}")
        last = namespace.rpartition("::")[2]
        guessed = (name for name in (last.lower(), snake_case(last)) if self.dialect(name))
        return listed or list(filter(None, [described or next(guessed, "")]))

    def enum(self, key: str) -> Enum:
        return self._enums.get(key) or self._enums.setdefault(key, _enum(key, self.entry("enums", key)))

    @property
    def dialects_used(self) -> list[Dialect]:
        """The other dialects whose classes the definitions may hold."""
        return [each for each in list(self._dialects.values()) if each is not None]

    def is_contradicted_by(self, catalog: Catalog) -> bool:
        """Whether a definition or a dialect that was used has changed or gone."""
        for (question, arguments), answer in self._answers.copy().items():
            if question is Catalog.entry and answer is not None and not same_meaning(answer, catalog.entry(*arguments)):
                return True
        return any(self.context.dialect(each.name) is not each for each in self.dialects_used)

    def would_learn_from(self, catalog: Catalog) -> bool:
        """Whether any question that was asked now has another answer."""
        for (question, arguments), answer in self._answers.copy().items():
            if question(catalog, *arguments) != answer:
                return True
        return any(found is None and self.context.dialect(name) for name, found in self._dialects.copy().items())

    def move_to(self, catalog: Catalog) -> None:
        """Answer from another catalog from now on."""
        self.catalog = catalog
        self.cpp_classes = {}
        self.predicates = {}

    def forget_answers(self) -> None:
        """For when all definitions are about to ask again."""
        self._answers = {}
        self._enums = {}
        self.program = None
        self._dialects = {each.name: each for each in self.dialects_used}

    def detach(self) -> None:
        """Go on seeing the dialects that were used so far, whatever becomes of them in the context."""
        private = Context(allow_unregistered=self.context.allow_unregistered)
        private.finders.append(self.context.dialect)
        for dialect in filter(None, [*self.dialects_used, self._own]):
            private.add(dialect)
        self.context = private


def _enum(key: str, entry: EnumEntry) -> Enum:
    cases = {keyword: number % (1 << entry["width"]) for _, keyword, number in entry.get("cases", ())}
    name, summary = f"::{key}", entry.get("summary", "")
    if "separator" in entry:
        return BitEnum(name, cases, summary, separator=entry["separator"], primary_groups="primary_groups" in entry)
    return Enum(name, cases, summary)
