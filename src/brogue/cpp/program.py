"""A program: some projects' files and a library, in which names are looked up and functions are run."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from brogue.cpp import operators, statements
from brogue.cpp.errors import FAULTS, Exhausted, from_fault
from brogue.cpp.headers import Headers
from brogue.cpp.limits import RATION, check_template_depth, thread
from brogue.cpp.lookup import bound, flattened, only
from brogue.cpp.reading import Declaration
from brogue.cpp.reading.sources import SourceFile, Sources
from brogue.cpp.reading.store import Store
from brogue.cpp.scopes import Entity, Found, Scope, World
from brogue.cpp.types import Closure, Frame
from brogue.support.limits import RoomToRecurse

assert operators and statements  # importing them fills the tables of handlers

_ROOM = RoomToRecurse()
_FEW_FILES = 4
_LIBRARY_WORDS = frozenset(["mlir", "llvm", "std", "detail", "impl", "matchers", "OpTrait", "function_interface_impl"])


def _is_replaced(path: str, is_in_library: bool) -> bool:
    """Whether the library stands for a header of LLVM's. Its iterators are not those that these templates expect."""
    if path.endswith(".h.inc") and "/Dialect/" in path and "/Utils/" not in path:
        return True  # a build made it from .td files, and whoever embeds the interpreter has those
    if path.endswith("/llvm/Support/ModRef.h"):
        return True  # its `MemoryEffects` would hide the namespace of that name, which lookup does not see
    if "/llvm/ADT/" not in path and "/llvm/Support/" not in path:
        return False
    return is_in_library or path.endswith(("/ADL.h", "/STLExtras.h", "/iterator.h", "/iterator_range.h"))


def _installed_name(path: str) -> str:
    return path.rpartition("/include/mlir/")[2]


class Program(World):
    """The library wins over a file that declares the same name in the same namespace."""

    def __init__(self, sources: Sources, lock: AbstractContextManager[object], headers: Headers) -> None:
        super().__init__(sources, lock)
        self.headers = headers
        self._entities: dict[object, list[Entity]] = {}
        self._scopes: dict[tuple[SourceFile | None, str], Scope] = {}
        self._stores: dict[str, Store] = {}
        self._library: dict[str, list[Found]] = {}
        self._by_path: dict[str, Entity] = {}
        self._in_files: dict[object, list[tuple[Found, bool]]] = {}  # each with whether it overloads the library's

    def store(self, owner: str) -> Store:
        """For the trees of code that stands in no C++ file."""
        return self._stores.get(owner) or self._stores.setdefault(owner, Store(owner))

    def scope_in(self, file: SourceFile | None, namespace: str) -> Scope:
        """Without a file, the library's."""
        if (file, namespace) not in self._scopes:
            scope = Scope(self, (), namespace, None) if file is None else Scope(self, (file,), namespace, file.trees)
            scope.directives = ("std", "llvm", "mlir") if file is None else ()
            self._scopes[file, namespace] = scope
        return self._scopes[file, namespace]

    def once(self, key: object, make: Callable[[], list[Entity]]) -> list[Entity]:
        """Entities are compared by identity, so each is made once."""
        if key not in self._entities:
            made = make()
            if not made:
                return made
            self._entities.setdefault(key, made)
        return self._entities[key]

    def _from_table(self, namespace: str, make: Callable[[], Declaration]) -> list[Entity]:
        def entities() -> list[Entity]:
            declaration = make()
            outer, _, last = namespace.rpartition("::")
            found = self.scope_in(
                None, outer if last[:1].isupper() and outer and self.in_library(last) else namespace
            ).entities(declaration)
            for each in found:
                if hasattr(each, "declaration") and declaration["kind"] == "class":
                    each.name = f"{namespace}::{declaration['name']}"
            return found

        return self.once(make, entities)

    def in_library(self, name: str) -> list[Found]:
        if name not in self._library:
            entries = self.headers.entries(name)
            self._library[name] = [
                Found(namespace, partial(self._from_table, namespace, make)) for namespace, make in entries
            ]
        return self._library[name]

    def nested(self, owner: str, name: str) -> list[Entity]:
        return [entity for each in self.in_library(name) if each.namespace == owner for entity in each.entities()]

    def library(self, name: str, *arguments: Any) -> Any:
        if name not in self._by_path:
            self._by_path[name] = only(self.nested(*name.rsplit("::", 1)), name)
        entity = self._by_path[name]
        return entity.instance(*flattened(bound(entity.scope, entity.parameters, arguments))) if arguments else entity

    def generated(self, name: str, scope: Scope, is_wide: bool, path: str) -> list[Found]:
        """What code that a build would generate declares."""
        return []

    def _from_file(self, file: SourceFile, declaration: Declaration) -> list[Entity]:
        scope = self.scope_in(file, declaration["namespace"])
        return self.once(id(declaration), lambda: scope.nested(line=declaration["line"]).entities(declaration))

    def declarations(self, name: str, scope: Scope, is_wide: bool, path: str = "") -> list[Found]:
        found = list(self.in_library(name))
        if scope.store is None:
            return found
        is_in_library = name.startswith("operator") or any(
            each.namespace == "mlir" or each.namespace.startswith("llvm") for each in found
        )
        found += self.generated(name, scope, is_wide, path)
        taken = {each.namespace for each in found}
        key = (name, scope.files, is_in_library, is_wide and (path, scope.namespace))
        if key not in self._in_files:
            self._in_files[key] = [
                (
                    Found(each["namespace"], partial(self._from_file, file, each)),
                    each["kind"] == "function"
                    and (file in scope.files or not _LIBRARY_WORDS.issuperset(file.namespaces)),
                )
                for file in dict.fromkeys([*scope.files, *self._headers(name, scope, is_wide, path, is_in_library)])
                for each in file.declarations(name)
            ]
        return found + [each for each, is_overload in self._in_files[key] if is_overload or each.namespace not in taken]

    def _headers(self, name: str, scope: Scope, is_wide: bool, path: str, is_in_library: bool) -> list[SourceFile]:
        """Those in which to look for a name."""
        files = [
            each
            for each in (self.sources.find(name) if is_wide else self.sources.find_visible(name, scope.files))
            if each.is_header
            and not _is_replaced(each.path, is_in_library)
            and not (is_in_library and "/mlir/" in each.path and _LIBRARY_WORDS.issuperset(each.namespaces))
        ]
        if is_wide and len(files) >= _FEW_FILES:  # most namespaces cannot be meant, so their files need not be read
            words = {"mlir", "llvm", *path.split("::"), *scope.namespace.split("::")}
            words.update(word for file in scope.files for word in file.namespaces)
            files = [each for each in files if words.issuperset(each.namespaces[-1:])]
        copies: dict[str, SourceFile] = {}  # an installed header may be in a checkout too, and the first one wins
        return [each for each in files if copies.setdefault(_installed_name(each.path), each) is each]

    def definitions(self, key: str, namespace: str) -> list[tuple[Declaration, Scope]]:
        files = [*self.sources.find(key), *self.sources.find(key.partition("::")[0] + "::")]
        if not files:
            return []
        word = namespace.rpartition("::")[2]
        files = [each for each in dict.fromkeys(files) if not word or word in each.namespaces]
        return [(each, self.scope_in(file, each["namespace"])) for file in files for each in file.declarations(key)]

    def may_have_member(self, name: str) -> bool:
        return self.headers.has_member(name)


def run_limited(run: Closure, frame: Frame, measure: Callable[[], int] | None = None) -> Any:
    """Call compiled C++ from Python. It raises `Unknown`, `Invalid` or `Exhausted` if there is no value.

    Given a `measure` of its input, or outside all other C++, the call has limits of its own.
    """
    budget = thread.budget
    is_outermost = budget.instances is None
    is_own = is_outermost or measure is not None
    steps, outer_measure, account = budget.steps, budget.measure, budget.account
    if is_own:
        budget.steps, budget.measure, budget.account = RATION, measure, None
    try:
        if not is_outermost:
            return run(frame)
        budget.instances = {}
        with _ROOM:
            return run(frame)
    except FAULTS as fault:
        if isinstance(fault, RecursionError):
            check_template_depth()
        raise from_fault(fault) from fault
    except MemoryError:
        raise Exhausted("the memory of the process") from None
    finally:
        if is_outermost:
            budget.steps, budget.measure, budget.account, budget.instances = RATION, None, None, None
        elif is_own:
            was_long = budget.account is not None
            budget.steps, budget.measure, budget.account = steps, outer_measure, account
            if was_long:
                budget.drain()  # or else a loop could make a thousand such calls before it is timed
