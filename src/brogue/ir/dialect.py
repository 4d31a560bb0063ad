"""A named set of ops, types and attributes."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from types import ModuleType
from weakref import WeakValueDictionary

from brogue.ir.core import Operation
from brogue.ir.spec import OpSpec
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error
from brogue.support.hints import Any, Protocol

# A pickle names a dialect by its token, which a forked process knows too.
live_dialects: WeakValueDictionary[bytes, Dialect] = WeakValueDictionary()

# By the name of a module of ops that is imported on demand. Its ops know their dialect, whoever imports it.
dialect_of_module: dict[str, Dialect] = {}


class NamedPass(Protocol):
    """What a dialect and a context need to know of a `brogue.passes.Pass`."""

    name: str

    def check_name(self, others: Iterable[object]) -> None: ...


class Dialect:
    """`definitions` holds classes of ops, types and attributes, or modules to take this dialect's classes from.

    - `make_constant(attribute, type)` gives an op for a folded value, or None.
    - `verify_attribute(op, name, value)` checks a discardable attribute whose name starts with this dialect's.
    - `verify_signature_attribute(op, name, value, index, is_result)` does so on a function's argument or result.
    - `parse_type(p)` and `parse_attribute(p)` read what does not start with a known mnemonic.
    - `decode_type(r)` and `decode_attribute(r)` read what MLIR's bytecode holds in this dialect's own encoding;
      `encode_type(w, type)` and `encode_attribute(w, attribute)` write it, or return False to have text stored.
    - `inliner` is a subclass of `DialectInliner`, which has a say when ops of this dialect are inlined.
    - `operators` maps a pair such as `("+", "float")` or `("negate", "integer")` to what makes the op, or to
      its name, for a builder whose `dialect` is this one.
    - `rules` holds the folds and canonical forms, or names the module whose `RULES` does; it is imported when a
      pass first needs it.
    - `lowering` says how the dialect is compiled: a `RuleSet`, a pair of one and a `TypeConverter`, or the name of a
      module that has them as `RULES` and `TYPES`. `--convert-to-llvm`, `brogue.jit` and `brogue run` apply it.
    - `passes` holds `Pass` objects, which are known to each context that has this dialect.
    """

    home: Any = None  # of a dialect from .td files, the `Context` in which its definitions look up other dialects

    def __init__(
        self,
        name: str,
        definitions: Iterable[type | ModuleType] = (),
        *,
        allow_unknown_ops: bool = False,
        make_constant: Callable[[Attribute, Type], Operation | None] | None = None,
        verify_attribute: Callable[[Operation, str, Attribute], None] | None = None,
        verify_signature_attribute: Callable[[Operation, str, Attribute, int, bool], None] | None = None,
        parse_type: Callable[[Any], Type] | None = None,
        parse_attribute: Callable[[Any], Attribute] | None = None,
        decode_type: Callable[[Any], Type] | None = None,
        decode_attribute: Callable[[Any], Attribute] | None = None,
        encode_type: Callable[[Any, Type], bool] | None = None,
        encode_attribute: Callable[[Any, Attribute], bool] | None = None,
        inliner: Any = None,
        operators: Mapping[tuple[str, str], Callable[..., Any] | str] | None = None,
        rules: Any = None,
        lowering: Any = None,
        passes: Iterable[NamedPass] = (),
        summary: str = "",
    ) -> None:
        self.name = name
        self.token = os.urandom(8)
        live_dialects[self.token] = self
        self.allow_unknown_ops = allow_unknown_ops
        self.make_constant = make_constant
        self.verify_attribute = verify_attribute
        self.verify_signature_attribute = verify_signature_attribute
        self.parse_type = parse_type
        self.parse_attribute = parse_attribute
        self.decode_type = decode_type
        self.decode_attribute = decode_attribute
        self.encode_type = encode_type
        self.encode_attribute = encode_attribute
        self.inliner = inliner
        self.operators = dict(operators or {})
        self.rules = rules
        self.lowering = lowering
        self.passes = list(passes)
        if not all(hasattr(each, "check_name") for each in self.passes):
            raise TypeError('`passes` holds objects such as Pass("my-pass", function), from brogue.passes')
        self.summary = summary
        self._ops: dict[str, Any] = {}
        self._types: dict[str, Any] = {}
        self._attributes: dict[str, Any] = {}
        self._unread: list[str] = []  # the modules whose ops are not in the table yet
        self._lazy_ops: LazyOps | None = None
        self._read_ahead: dict[str, Any] = {}  # ops of those modules, by name
        self._made: dict[Callable[[], type], Any] = {}
        for definition in definitions:
            if isinstance(definition, ModuleType):
                self._add_module(definition)
            else:
                self.add(definition)

    def _add_module(self, module: ModuleType) -> None:
        for member in vars(module).values():
            if isinstance(member, type) and dialect_name_of(member) == self.name:
                self.add(member)
        for name, define in getattr(module, "LAZY_OPS", {}).items():  # as `add_lazily` takes them
            self._ops.setdefault(name, define)

    def add(self, definition: Any) -> None:
        """Take in the class of an op, a type or an attribute."""
        if dialect_name_of(definition) != self.name:
            raise Error(f"{definition.__name__} is not an op, type or attribute named '{self.name}.*'")
        if issubclass(definition, Operation):
            spec: OpSpec = vars(definition)["SPEC"]
            spec.dialect = self
            table, key = self._ops, spec.name
        else:
            definition.SPEC.dialect = self
            table, key = self._types if issubclass(definition, Type) else self._attributes, definition.mnemonic
        if table.setdefault(key, definition) is not definition:
            raise Error(f"dialect '{self.name}' defines '{key}' twice", spec.position if table is self._ops else None)

    def add_lazily(self, kind: str, key: str, define: Callable[[], type]) -> None:
        """Promise an "op" of a full name, or a "type" or "attribute" of a mnemonic; `define` runs on first use."""
        self.table(kind)[key] = define

    def _add_unread(self, until: str | None = None) -> None:
        """Import the modules that were put off, up to the one that has the op `until`."""
        for module in self._unread:
            if until in self._ops:
                return
            self._add_module(import_module(module))
            self._unread = [each for each in self._unread if each != module]  # a new list, for threads that race here

    def _unread_op(self, name: str) -> Any:
        """The class of an op from a module that spells out its name. The table keeps its order, so it is left alone."""
        for module in [] if self._lazy_ops is None else self._lazy_ops.modules_with(f'name="{name}"'):
            for member in vars(import_module(module)).values():
                if isinstance(member, type) and issubclass(member, Operation) and dialect_name_of(member) == self.name:
                    self._read_ahead[vars(member)["SPEC"].name] = member
        return self._read_ahead.get(name)

    def table(self, kind: str) -> dict[str, Any]:
        """The classes of one kind, or what will define them."""
        if kind == "op":
            self._add_unread()
        return {"op": self._ops, "type": self._types, "attribute": self._attributes}[kind]

    def discard(self, definition: object) -> None:
        """Take out a class that `add` took in."""
        for table in (self._ops, self._types, self._attributes):
            for key in [key for key, each in table.items() if each is definition]:
                del table[key]

    def _find(self, table: dict[str, Any], key: str) -> Any:
        found = table.get(key)
        if found is not None and not isinstance(found, type):
            made = found()
            made.SPEC.dialect = self
            found = table[key] = self._made.setdefault(found, made)  # of threads that race here, the first wins
        return found

    def op(self, name: str) -> Any:
        """The class of the op with this full name, or None."""
        if self._unread and name not in self._ops:
            if found := self._read_ahead.get(name) or self._unread_op(name):
                return found
            self._add_unread(name)
        return self._find(self._ops, name)

    def type(self, mnemonic: str) -> Any:
        return self._find(self._types, mnemonic)

    def attribute(self, mnemonic: str) -> Any:
        return self._find(self._attributes, mnemonic)

    @property
    def op_names(self) -> list[str]:
        return list(self.table("op"))

    @property
    def type_mnemonics(self) -> list[str]:
        return list(self._types)

    @property
    def attribute_mnemonics(self) -> list[str]:
        return list(self._attributes)

    def __repr__(self) -> str:
        return f"Dialect({self.name!r})"


class LazyOps:
    """Modules of ops in a dialect's package, each imported only when it is needed: defining ops is most of start-up.

    An op is looked for in the module whose text has its name, and then in one module after another. The package takes
    `find` and `names` as its `__getattr__` and `__dir__`, and imports the same classes under `TYPE_CHECKING`, for
    editors.
    """

    def __init__(self, dialect: Dialect, package: dict[str, Any], modules: str) -> None:
        self._package = package
        self._modules = {name: f"{package['__name__']}.{name}" for name in modules.split()}
        self._texts: dict[str, bytes] = {}
        dialect._lazy_ops = self
        dialect._unread = list(self._modules.values())
        dialect_of_module.update(dict.fromkeys(self._modules.values(), dialect))
        for module in self._modules.values():
            if module in sys.modules:  # another thread did not wait for the package, as Python allows
                dialect._add_module(import_module(module))

    def modules_with(self, text: str) -> list[str]:
        """The first module whose source holds `text`, if there is one."""
        for name, module in self._modules.items():
            if name not in self._texts:
                self._texts[name] = _source_at(os.path.join(self._package["__path__"][0], f"{name}.py"))
            if text.encode() in self._texts[name]:
                return [module]
        return []

    def find(self, name: str) -> Any:
        if name in self._modules:
            return import_module(self._modules[name])
        is_public = name in self._package["__all__"]
        definition = f"def {name}(" if name.islower() else f"class {name}("
        for module in [*self.modules_with(definition), *self._modules.values()] if is_public else ():
            member = getattr(import_module(module), name, None)
            if member is not None and member.__module__ == module:
                self._package[name] = member
                return member
        raise AttributeError(f"module '{self._package['__name__']}' has no attribute '{name}'")

    def names(self) -> list[str]:
        return sorted({*self._package, *self._package["__all__"]})


def _source_at(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:  # an installation may have only .pyc files
        return b""


def dialect_name_of(definition: Any) -> str | None:
    """The dialect that a class belongs to; None for a base class that has no name."""
    if issubclass(definition, Operation):
        spec = vars(definition).get("SPEC")
        return None if spec is None else str(spec.dialect_name)
    return vars(definition).get("dialect_name") if issubclass(definition, (Type, Attribute)) else None
