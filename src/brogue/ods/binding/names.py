"""The names that a build would generate from .td files, and where their code would stand."""

from __future__ import annotations

import os
from functools import partial
from typing import Any

from brogue.cpp.classes import DeclaredClass
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Function
from brogue.cpp.lookup import joined, member_of, prefix_of, site_of
from brogue.cpp.program import Program
from brogue.cpp.reading import CONSTRUCTOR
from brogue.cpp.reading.sources import SourceFile
from brogue.cpp.reading.spelling import names_in
from brogue.cpp.scopes import Class, Entity, Found, Scope, Template
from brogue.cpp.tables import class_declaration, declaration_of
from brogue.cpp.types import Native
from brogue.ir.context import BUILT_IN, Context
from brogue.ir.core import Operation
from brogue.ir.term import Type as IRType
from brogue.ir.types import OpaqueType
from brogue.ods.binding import other_classes
from brogue.ods.binding.op_classes import op_class
from brogue.ods.binding.python_classes import entry_of, find_in_dialect
from brogue.ods.binding.term_classes import is_named, term_class
from brogue.ods.environment import Environment
from brogue.ods.headers import HEADERS

_MACROS = {"op": "GET_OP_CLASSES", "type": "GET_TYPEDEF_CLASSES", "attribute": "GET_ATTRDEF_CLASSES"}
_BUILT_IN_NAMESPACES = {*BUILT_IN} - {"llvm"}  # that is the namespace of LLVM itself, and not of its dialect
_DECLARED = ("op", "type", "attribute")


def _trait_template(interface: Found) -> list[Entity]:
    return [each for cls in interface.entities() for each in member_of(cls, "Trait")]


class GeneratedNames(Program):
    def __init__(self, environment: Environment) -> None:
        super().__init__(environment.sources, environment.lock, HEADERS)
        self.environment = environment
        self.written_ops: dict[str, Class] = {}  # those that have no .td record, by name
        self._homes: dict[tuple[str, str], tuple[SourceFile, ...]] = {}

    # Where generated code stands

    def _home(self, path: str, kind: str) -> tuple[SourceFile, ...]:
        if (path, kind) not in self._homes:
            self._homes[path, kind] = tuple(
                self.sources.generating(path, _MACROS.get(kind, "")) if self.sources else ()
            )
        return self._homes[path, kind]

    def scope_of(self, namespace: str, place: Any = None, kind: str = "", dialect: str = "") -> Scope:
        """Where the code of a .td file stands."""
        files = self._home(os.path.abspath(place[0]), kind) if place and self.sources else ()
        if not files and dialect and self.sources and (entry := self.environment.entry("dialects", dialect)):
            files = self._home(os.path.abspath(entry["place"][0]), kind)
        scope = Scope(self, files, namespace, self.store(f".td {namespace}"))
        scope.path, scope.line = (place[0], place[1]) if place else ("", 0)
        scope.first_line = scope.line
        return scope

    def _scope_for(self, entry: Any, kind: str) -> Scope:
        return self.scope_of(entry["cpp"].rpartition("::")[0], entry.get("place"), kind, entry.get("dialect", ""))

    # Generated names

    def class_named(self, kind: str, key: str) -> Class:
        """The class of an op, a type or an attribute."""

        def make() -> list[Entity]:
            if kind == "op" and key in self.written_ops:
                return [self.written_ops[key]]
            if key.partition(".")[0] in BUILT_IN:
                self.environment.describe(key.partition(".")[0])
            entry = self.environment.entry("unnamed" if ".(" in key else kind, key)
            dialect = (
                self.environment.dialect(key.partition(".")[0])
                if entry is None or key.partition(".")[0] in BUILT_IN
                else None
            )
            if dialect is not None and dialect.home is None:
                entry = entry_of(dialect, kind, key, entry)
            if entry is None:
                raise Unknown(key)
            scope, has_old_names = self._scope_for(entry, kind), not self.sources
            return [
                op_class(scope, entry, has_old_names) if kind == "op" else term_class(scope, kind, entry, has_old_names)
            ]

        cls: Class = self.once((kind, key), make)[0]
        return cls

    def enum_named(self, key: str) -> Any:
        scope, environment = self.scope_of(key.rpartition("::")[0]), self.environment
        return self.once(
            ("enums", key),
            lambda: [other_classes.enum_type(scope, key, environment.entry("enums", key), environment.enum(key))],
        )[0]

    def _described(self, whole: str, kind: str, key: str) -> list[Entity]:
        environment, namespace = self.environment, whole.rpartition("::")[0]
        if kind in _DECLARED:
            return [self.class_named(kind, key)]
        if kind == "enums":
            return [self.enum_named(key)]
        if kind == "enum_attr":
            return self.once(
                (kind, key),
                lambda: [
                    other_classes.enum_attribute(
                        self.scope_of(namespace), key, environment.entry("enums", key)["width"], environment.enum(key)
                    )
                ],
            )
        if kind == "dialect":
            entry = environment.entry("dialects", key) | {"cpp": self._dialect_class_name(key)}
            return self.once(
                (kind, key),
                lambda: [other_classes.dialect_class(self.scope_of(namespace, entry["place"], kind, key), entry)],
            )
        entry = environment.entry("interfaces", whole)
        return self.once(
            ("interface", whole), lambda: [other_classes.interface_class(self._scope_for(entry, kind), entry)]
        )

    def _named_in_descriptions(self, name: str) -> list[Found]:
        rows = self.environment.names(name, "")
        if not rows:
            return []
        classes = {whole for whole, kind, _ in rows if kind != "enum_attr"}
        in_library = {joined(each.namespace, name) for each in self.in_library(name)}
        rows = [row for row in rows if row[0] not in in_library and (row[1] != "enum_attr" or row[0] not in classes)]
        return [Found(row[0].rpartition("::")[0], partial(self._described, *row)) for row in rows]

    def _derived(self, name: str, scope: Scope, path: str = "") -> list[Found]:
        """The names that are made of a definition's: adaptors, and the functions of enums and dialects."""
        if name.endswith("Adaptor"):
            return [
                Found(each.namespace, partial(lambda op: op.entities()[0].find("Adaptor"), each))
                for each in self._named_in_descriptions(name[:-7])
            ]
        if (
            name.endswith(("TypeStorage", "AttrStorage"))
            and not any(each["kind"] == "class" for file in self.sources.find(name) for each in file.declarations(name))
            and not self.sources.find(f"detail::{name}")
        ):
            return [
                Found(joined(each.namespace, "detail"), partial(lambda cls: cls.entities()[0].find("ImplType"), each))
                for each in self._named_in_descriptions(name.removesuffix("Storage"))
            ]
        if name.endswith("Trait") and name[0].isupper() and name != "Trait":
            return [
                Found(joined(each.namespace, "detail"), partial(_trait_template, each))
                for each in [*self.in_library(name[:-5]), *self._named_in_descriptions(name[:-5])]
            ]
        table = {
            key: value for key, value in other_classes.ENUM_FUNCTIONS.items() if name in key and name in names_in(key)
        }
        if name.startswith("generated"):
            table = {key: value for key, value in self.generated_functions(scope).items() if name in names_in(key)}
        if table:
            home = self.scope_in(None, "mlir")
            return [
                Found(
                    path.rpartition("::")[0],  # each dialect's namespace has these
                    lambda: self.once(
                        (name, scope.files),
                        lambda: [Function(home, declaration_of(key, name, value)) for key, value in table.items()],
                    ),
                )
            ]
        stem = name.removeprefix("stringify").removeprefix("symbolize").removeprefix("getMaxEnumValFor")
        rows = [row for row in self.environment.names(stem, "") if row[1] == "enums"] if stem and stem != name else []

        def functions(key: str) -> list[Entity]:
            return self.once(
                (name, key),
                lambda: [
                    *other_classes.enum_functions(self.scope_of(key.rpartition("::")[0]), name, self.enum_named(key))
                ],
            )

        return [Found(whole.rpartition("::")[0], partial(functions, key)) for whole, _, key in rows]

    def generated_functions(self, scope: Scope) -> dict[str, Any]:
        """`generatedTypeParser` and its kin, for the dialect whose generated code a file includes."""
        from brogue.ods.headers.field_parser import generated_functions  # slow to import, and only for projects

        words = {word for file in scope.files for word in file.namespaces}
        near = [self.dialect_around(scope.namespace)] + [
            each["name"]
            for each in self.environment.catalog.dialect_entries()
            if each.get("namespace", "").rpartition("::")[2] in words
            and set(scope.files)
            & {file for kind in ("type", "attribute") for file in self._home(os.path.abspath(each["place"][0]), kind)}
        ]
        name = next(filter(None, near), "")
        return generated_functions(self.environment.dialect(name)) if name else {}

    def dialect_around(self, namespace: str) -> str:
        """The dialect in whose namespace, or further in, something is declared."""
        entries = [
            each
            for each in self.environment.catalog.dialect_entries()
            if f"{namespace}::".startswith(each.get("namespace", "") + "::")
        ]
        return str(max(entries, key=lambda each: len(each.get("namespace", "")))["name"]) if entries else ""

    def _hooked_class(self, name: str, path: str, scope: Scope) -> list[Found]:
        namespace = path.rpartition("::")[0] or scope.namespace
        if (hook := self.environment.cpp_hook("define", path)) is not None:
            defined = hook.value
            kind = "op" if issubclass(defined, Operation) else "type" if issubclass(defined, IRType) else "attribute"
            entry = entry_of(None, kind, defined, None) | {"cpp": joined(namespace, name)}

            def make() -> list[Entity]:
                home = self.scope_of(namespace)
                return [op_class(home, entry, True) if kind == "op" else term_class(home, kind, entry, True)]

            return [Found(namespace, lambda: self.once(defined, make))]
        if (hook := self.environment.cpp_hook("function", path, "isa<{}>")) is not None:
            test = hook.call
            declaration = class_declaration(
                name,
                "::mlir::Attribute" if "Attr" in name else "::mlir::Type",
                {},
                {"test": lambda value: bool(test(value))},
            )
            return [
                Found(
                    namespace, lambda: self.once(hook, lambda: [DeclaredClass(self.scope_of(namespace), declaration)])
                )
            ]
        return []

    def _elsewhere(self, name: str, path: str, scope: Scope) -> list[Found]:
        """A class of a dialect that is not loaded yet, or that is written in Python."""
        qualifier, environment = path.rpartition("::")[0], self.environment
        namespaces = (
            [qualifier]
            if qualifier
            else [
                scope.namespace,
                "mlir",
                *(f"mlir::{word}" for file in scope.files for word in file.namespaces if word in _BUILT_IN_NAMESPACES),
            ]
        )
        found: list[Found] = []
        for namespace in namespaces:
            for dialect in [
                *environment.dialects_at(namespace),
                *["builtin", "func"] * (namespace == "mlir" and name.endswith("Op")),
            ]:
                loaded = environment.dialect(dialect)
                whole = namespace if namespace.startswith("mlir") or dialect not in BUILT_IN else f"mlir::{namespace}"
                if dialect in BUILT_IN:
                    environment.describe(dialect)
                rows = environment.names(name if whole == "mlir" else joined(whole, name), "")
                if any(dialect != "builtin" or row[0] == f"mlir::{name}" for row in rows):
                    continue  # but another dialect's `ModuleOp` does not hide the builtin one
                if loaded is not None and (key := find_in_dialect(loaded, name)) is not None:
                    found.append(Found(whole, lambda key=key: [self.class_named(*key)]))  # type: ignore[misc]
                elif loaded is not None and dialect in BUILT_IN and loaded.home is not None:
                    # LLVM's files leave some classes to C++. The built-in dialect knows their mnemonics.
                    if (key := find_in_dialect(Context().dialect(dialect), name)) is not None and key[0] != "op":
                        found.append(Found(whole, partial(self._by_name_only, whole, name, *key)))
            if found:
                break
        if not found:
            self._load_dialects_in_sight(scope, qualifier)
        return found or self._named_in_descriptions(name) or self._derived(name, scope)

    def _load_dialects_in_sight(self, scope: Scope, qualifier: str) -> None:
        """Those whose names a using-directive or an enclosing namespace makes visible."""
        site = site_of(scope)
        for namespace, dialects in self.environment.namespaces().items():
            prefix = prefix_of(namespace, qualifier)
            if prefix is not None and namespace not in ("", "mlir") and site.distance(prefix) is not None:
                for dialect in dialects:
                    self.environment.dialect(dialect)

    def _by_name_only(self, namespace: str, name: str, kind: str, key: str) -> list[Entity]:
        test = is_named(kind, key, self.environment.context)
        declaration = class_declaration(name, f"::mlir::{kind.title()}", {}, {"test": test})
        return self.once((kind, key, name), lambda: [DeclaredClass(self.scope_of(namespace), declaration)])

    def test_by_name(self, path: str) -> Native | None:
        """Without its C++, a class of types in a dialect's namespace is known to hold only types of that dialect."""
        namespace, _, name = path.rpartition("::")
        if not name.endswith("Type") or "Like" in name or namespace in ("", "mlir"):
            return None
        dialects = self.environment.dialects_at(namespace)

        def test(type: Any) -> bool:
            if getattr(type, "ENTRY", {}).get("base", "").rpartition("::")[2] == name:
                return True
            owner = type.dialect if isinstance(type, OpaqueType) else getattr(type, "dialect_name", None)
            if owner is None or (dialects and owner not in dialects):
                return False
            raise Unknown(f"isa<{path}>")

        return test

    def _only_in_cpp(self, name: str, path: str) -> list[Found]:
        namespace, test = path.rpartition("::")[0], self.test_by_name(path)
        if test is None:
            return []
        declaration = class_declaration(
            name, "::mlir::Type", {}, {"test": test, "doubt": f"isa<{path}>", "storage": IRType}
        )
        return [
            Found(namespace, lambda: self.once(path, lambda: [DeclaredClass(self.scope_of(namespace), declaration)]))
        ]

    def generated(self, name: str, scope: Scope, is_wide: bool, path: str) -> list[Found]:
        is_class = name[:1].isupper()
        found = (
            (self._hooked_class(name, path, scope) if is_class and path else [])
            or self._named_in_descriptions(name)
            or self._derived(name, scope, path)
        )
        qualifier = path.rpartition("::")[0]
        if not is_wide or any(
            prefix_of(each.namespace, qualifier) is not None and (qualifier or not scope.files) for each in found
        ):
            return found
        if (
            qualifier.endswith(("OpTrait", "TypeTrait", "AttributeTrait", "NOperands", "mlir"))
            and is_class
            and (name == "ValueSemantics" or not qualifier.endswith("mlir"))
        ):
            if not any(
                "/include/mlir/" not in each.path
                for each in self.sources.find(name)
                if each.is_header and "OpTrait" in each.namespaces
            ) or qualifier.startswith("mlir::OpTrait"):
                return found + [
                    Found(
                        qualifier if qualifier.startswith("mlir") else f"mlir::{qualifier}", partial(self._marker, name)
                    )
                ]
        if not self.in_library(name) and (is_class or name.startswith(("stringify", "symbolize"))):
            found += [
                each
                for each in self._elsewhere(name, path, scope)
                if each.namespace not in [other.namespace for other in found]
            ]
        return found or ([] if self.sources or self.in_library(name) else self._only_in_cpp(name, path))

    def _marker(self, name: str) -> list[Entity]:
        """One of MLIR's traits, which is only asked for by name."""
        scope = self.scope_in(None, "mlir::OpTrait")

        def make(template: Template, arguments: tuple[Any, ...]) -> Entity:
            cls = DeclaredClass(scope, class_declaration(name, "TraitBase<int, int>", {}, {}))
            counted = Template(f"mlir::OpTrait::{name}", scope, [["C", True, None, None]], make)
            counted.options = {"arguments": arguments}
            cls.add_member("Impl", counted)
            return cls

        return self.once(
            ("trait", name), lambda: [Template(f"mlir::OpTrait::{name}", scope, [["Ts", True, None, None]], make)]
        )

    def hook(self, path: str, is_method: bool = False) -> Native | None:
        hook = self.environment.cpp_hook("function", path)
        return None if hook is None else hook.call

    def may_have_member(self, name: str) -> bool:
        return super().may_have_member(name) or self.environment.is_term_method(name)

    def _has_written_members(self, cls: str) -> bool:
        return any(self.sources.find(f"{cls}::{member}") for member in ("", "initialize", CONSTRUCTOR))

    def _dialect_class_name(self, name: str) -> str:
        """A dialect whose class is written by hand need not give it the name that its record implies."""
        words = (self.environment.entry("dialects", name)["cpp"], f"{name.title().replace('_', '')}Dialect")
        return str(next((each for each in words if self._has_written_members(each)), words[0]))

    def dialect_class(self, name: str) -> Class | None:
        entry = self.environment.entry("dialects", name)
        if entry is None or "cpp" not in entry:
            return None
        cls: Class = self._described(joined(entry.get("namespace", ""), entry["cpp"]), "dialect", name)[0]
        return cls
