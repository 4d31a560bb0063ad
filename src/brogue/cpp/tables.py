"""How a library is written: a `Header` has tables from C++ signatures to what they do.

    header.functions("llvm", {"unsigned Log2_64(uint64_t)": lambda number: number.bit_length() - 1})
    header.cls("mlir::IntegerType", "Type", test=..., members={"unsigned getWidth()": lambda type: type.width})

`reading.spelling` has the form of a signature. What stands after one is:

- a Python function. It gets `this` first, then the arguments as `types` says they are held, then the implicit ones.
  `closures.foldable` and `closures.always` make ones whose result may be worked out when a call is compiled;
- a string, which is the body in C++;
- `Special(build)`, which compiles each call itself, or `Made(make)`, which makes a function for each instance;
- for a constant, its value; for a field, None.

An argument such as `@equal<T, U>` is a function that the compiler makes, and no caller passes; see `IMPLICIT`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Function, Instance, function_of, operation
from brogue.cpp.overloads import IMPLICIT, converted, truth
from brogue.cpp.reading import CONSTRUCTOR, CONVERSION, Declaration
from brogue.cpp.reading.spelling import names_in, read_signature, read_type, read_types, split_template
from brogue.cpp.scopes import LIBRARY_STORE, Class, Scope, handles
from brogue.cpp.types import Layout, Native, Pointer, Type, same

Table = dict[str, Any]

_MOST_REMEMBERED = 256  # answers of one `classof`
_SPELLINGS = {CONSTRUCTOR: "new(", CONVERSION: "operator "}

HANDLE = Layout(is_handle=True)  # the Python object itself, or None
OPAQUE = Layout(is_object=True)  # an object that is never copied


def declaration_of(signature: str, name: str, meaning: Any) -> Declaration:
    plain = signature.removeprefix("any ")
    declaration: Declaration = LIBRARY_STORE.once(f"{name} {plain}", read_signature, plain, name)
    if plain != signature:  # a special form that takes values from Python as they are
        declaration = declaration | {"takes_any": True}
    if declaration["kind"] == "function" and isinstance(meaning, str):
        return declaration | {"body": f"{{ {meaning}\n}}"}
    return declaration | {"native": meaning}


def table_reader(members: Table) -> Callable[[str], list[Declaration]]:
    """From a name to its declarations. A signature is read only when its name is asked for."""
    text = " ".join(members)

    def read(name: str) -> list[Declaration]:
        word = _SPELLINGS.get(name, name)
        if word not in text:
            return []
        found = [each for each in members if word in each and name in names_in(each)]
        return [
            {"kind": "alias", "name": name, "type": read_type(members[each])}
            if each.startswith("using ")
            else declaration_of(each, name, members[each])
            for each in found
        ]

    return read


def class_declaration(name: str, bases: str, members: Table, options: dict[str, Any]) -> Declaration:
    fields = [
        each
        for signature in members
        if "(" not in signature and not signature.startswith(("static ", "using "))
        for each in names_in(signature)
    ]
    return {
        "kind": "class",
        "name": name,
        "bases": read_types(bases),
        "table": table_reader(members),
        "fields": fields,
        "options": options,
    }


class Header:
    """`entries` has, by name, each namespace that declares it and what makes the declaration."""

    def __init__(self) -> None:
        self.entries: dict[str, list[tuple[str, Callable[[], Declaration]]]] = {}
        self.tables: list[Table] = []

    def _add(self, path: str, make: Callable[[], Declaration]) -> None:
        namespace, _, name = path.rpartition("::")
        self.entries.setdefault(name, []).append((namespace, make))

    def functions(self, namespace: str, table: Table) -> None:
        """Free functions and constants."""
        for signature, meaning in table.items():
            for name in names_in(signature):
                self._add(f"{namespace}::{name}", lambda s=signature, n=name, m=meaning: declaration_of(s, n, m))  # type: ignore[misc]

    def cls(self, path: str, bases: str = "", members: Table | None = None, **options: Any) -> None:
        """A class, or with `<T>` before its name a template. Among `members`, "using name" gives a type a name.

        - `layout`: how its values are held, or a function from the class to that. By default, as its base's are.
        - `test`: whether a value is of this class, for `isa`. `family`: handles that can be compared share one.
        - `element`, `items`: it is a range of this type, and `items(value)` gives a Python sequence.
        - `from_items(cls)`: gives the function that makes one of a braced list. `parts(cls)`: it is like a tuple.
        - `accepts(scope, operand, cls)`: an implicit conversion to it, as a rank and an expression, or None.
        - `is_value`: pointers to equal ones are equal. `is_box`: a braced list makes what it holds.
        - `borrows(scope, operand, cls)`: a stand-in, with a `write_back`, for a reference to it; or None.
        - `is_complete`: it has all the members of the real class, so templates may ask which it has.
        - `getters`: by the name of a protected field, the method that gives its value.
        - `is_last_resort`: it has more members than the real class, so they hide none of another base's.
        - `state(cls)`: a class may derive from it and add fields. Gives the function from a value to their dictionary.
        - `cast_from(scope, cls)`: gives the function that `dyn_cast` applies, where that does not keep the value.
        - `guide(arguments)`: its template arguments, where they are left out. `more_bases(cls)`: further bases.
        """
        template, name = split_template(path) if path.startswith("<") else (None, path)
        self.tables.append(members or {})
        self._add(
            name,
            lambda: (
                class_declaration(name.rpartition("::")[2], bases, members or {}, options)
                | {"template": template, "path": name}
            ),
        )

    def alias(self, paths: str, meaning: str | Callable[..., Any]) -> None:
        """Names, between spaces, for a type or a template. With `<T>` first, `meaning` may be a function of `T`."""
        template, names = split_template(paths)
        for path in names.split():
            declaration = {"name": path.rpartition("::")[2], "template": template}
            if callable(meaning):
                self._add(path, lambda d=declaration: d | {"kind": "alias", "native": meaning})  # type: ignore[misc]
            elif template is None and meaning.replace("::", "").isidentifier():
                self._add(path, lambda d=declaration: d | {"kind": "using", "target": read_type(meaning)})  # type: ignore[misc]
            else:
                self._add(path, lambda d=declaration: d | {"kind": "alias", "type": read_type(meaning)})  # type: ignore[misc]

    def enum(self, path: str, cases: str, is_scoped: bool = True) -> None:
        """The cases are numbered from 0."""
        namespace, _, name = path.rpartition("::")
        self._add(
            path,
            lambda: {
                "kind": "enum",
                "name": name,
                "scoped": is_scoped,
                "cases": [[each, None] for each in cases.split()],
            },
        )
        for case in [] if is_scoped else cases.split():
            self.alias(f"{namespace}::{case}", f"{path}::{case}")


def _held(type: Type) -> Type:
    return type if type.plain is not type else type.borrowed


def _comparison(sign: str) -> Callable[..., Native]:
    def make(scope: Scope, first: Type, second: Type | None = None) -> Native:
        types = [_held(first), _held(second or first)]
        return function_of(scope, types, lambda inner, both: truth(inner, operation(inner, sign, *both)))[0]

    return make


IMPLICIT.update(equal=_comparison("=="), less=_comparison("<"))
IMPLICIT.update(
    type=lambda scope, type: type, zero=lambda scope, type: type.layout.zero, key=lambda scope, type: type.layout.key
)
IMPLICIT.update(copy=lambda scope, type: type.layout.copy or same)


@handles(IMPLICIT, "convert")
def _convert(scope: Scope, source: Type, target: Type) -> Native:
    return function_of(scope, [_held(source)], lambda inner, value: converted(inner, value[0], target))[0]


@handles(IMPLICIT, "write")
def _write(scope: Scope, stream: Type, type: Type) -> Native:
    return function_of(scope, [stream.borrowed, _held(type)], lambda inner, both: operation(inner, "<<", *both))[0]


def _classof(instance: Instance, by_name: Native | None, value: object) -> Any:
    try:
        return instance.run({0: None, 1: value})
    except Unknown as unknown:
        if by_name is None or not unknown.name.endswith("::classof"):
            raise
        return by_name(value)


@handles(IMPLICIT, "test")
def test_of(scope: Scope, type: Type) -> Native:
    """Whether a value that is not null is of a class."""
    cls = type.target if isinstance(type, Pointer) else type
    if isinstance(cls, Class):
        if (option := cls.option("cast_from")) is not None:
            change = option[0](scope, cls)
            return lambda value: change(value) is not None
        if "doubt" in cls.options:
            scope.unit.refusals.append(Unknown(cls.options["doubt"]))
        for owner in cls.ancestors:
            assert isinstance(owner, Class)
            functions = [each for each in owner.own("classof") if isinstance(each, Function) and not each.template]
            if functions and (owner.is_written or "test" not in owner.options):
                instance = functions[0].instance({})
                scope.unit.callees.append(instance.compiled)
                is_immutable = (owner.option("family") or [""])[0] in ("type", "attribute")
                by_name = scope.world.test_by_name(f"{owner.namespace}::{owner.name.rpartition('::')[2]}")
                return lru_cache(_MOST_REMEMBERED * is_immutable)(partial(_classof, instance, by_name))
            if "test" in owner.options:
                test: Native = owner.options["test"]
                return test
            if "make_test" in owner.options:
                return owner.options["make_test"](scope, owner)  # type: ignore[no-any-return]
    raise Unknown(f"isa<{type.name}>")
