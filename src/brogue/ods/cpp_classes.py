"""What a C++ class name means: a definition in the loaded files, a builtin class, or a class of a Python dialect."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from brogue.ir.attributes import IntegerAttr, OpaqueAttr
from brogue.ir.context import BUILT_IN, Context
from brogue.ir.core import Operation
from brogue.ir.term import Attribute, Type
from brogue.ir.types import IntegerType, OpaqueType
from brogue.ods.cpp.classes import CLASSES
from brogue.ods.cpp.values import CppClass, Unknown
from brogue.ods.environment import Environment

_KINDS_BY_SUFFIX = {"Op": "op", "Type": "type", "Attr": "attribute"}


def plain_path(path: str) -> str:
    return path.replace("const ", "").strip(" :&*")


def _squeezed(name: str) -> str:
    return name.replace("_", "").replace(".", "").lower()


class DefinedClass(CppClass):
    """An op, type or attribute of any dialect. It is known by its name, so a test loads nothing."""

    def __init__(self, environment: Environment, kind: str, name: str) -> None:
        self.environment = environment
        self.kind = kind
        self.name = name
        self.dialect_name, _, self.mnemonic = name.partition(".")

    def test(self, subject: Any) -> bool:
        if self.kind == "op":
            return isinstance(subject, Operation) and subject.name == self.name
        if isinstance(subject, OpaqueType | OpaqueAttr) and subject.dialect == self.dialect_name:
            return subject.data.partition("<")[0].partition(" ")[0] == self.mnemonic
        is_named = getattr(subject, "mnemonic", None) == self.mnemonic and subject.dialect_name == self.dialect_name
        return is_named and isinstance(subject, Type) == (self.kind == "type")

    @property
    def storage(self) -> Any:
        dialect = self.environment.dialect(self.dialect_name)
        return None if dialect is None or self.kind == "op" else getattr(dialect, self.kind)(self.mnemonic)

    def get(self, *arguments: Any) -> Any:
        """C++ may have builders of its own, so arguments that do not fit the parameters mean nothing."""
        cls = self.storage
        parameters = list(cls.SPEC.parameters.values()) if hasattr(cls, "SPEC") else None
        if cls is None or (getattr(cls, "is_verbatim", False) and cls.ENTRY.get("parameters")):
            raise Unknown(f"the parameters of '{self.name}'")
        if parameters is None or getattr(cls, "is_verbatim", False):
            return cls(*arguments)
        if len(arguments) > len(parameters) or not all(each.optional for each in parameters[len(arguments) :]):
            if arguments or len(parameters) != 1:
                raise Unknown(f"a builder of '{self.name}'")
            arguments = ((),)
        values = {}
        for each, value in zip(parameters, arguments, strict=False):
            if value == () and each.kind.convert(()) is None:  # `{}` is the zero of any C++ type
                value = each.default if each.optional else 0
            values[each.field] = value
        return cls(**values)


class _PartlyKnown(CppClass):
    is_certain = False


def _interface(environment: Environment, path: str, kind: str, is_listed: bool) -> CppClass:
    """C++ can attach an interface to another dialect's class. It is taken not to, for the builtin ones, where some
    definition lists the interface itself."""
    name = path.rpartition("::")[2]

    def test(term: Any) -> bool:
        entry = getattr(term, "ENTRY", None)
        if entry is not None and any(trait.get("name") == name for trait in entry.get("traits", ())):
            return True
        is_builtin = not hasattr(term, "dialect_name") and not isinstance(term, OpaqueType | OpaqueAttr)
        if (is_builtin and is_listed) or (entry is not None and entry["dialect"] == environment.dialect_at(path)):
            return False
        raise Unknown(f"isa<{name}>")

    storage = Type if kind == "type_interface" else Attribute
    return CppClass(test, storage) if is_listed else _PartlyKnown(test, storage)


def _only_in_cpp(path: str, dialect: str) -> CppClass:
    """A class of types in a dialect's namespace holds only types of that dialect."""
    name = path.rpartition("::")[2]

    def test(type: Any) -> bool:
        if getattr(type, "ENTRY", {}).get("base", "").rpartition("::")[2] == name:
            return True
        owner = type.dialect if isinstance(type, OpaqueType) else getattr(type, "dialect_name", None)
        if owner is None or (dialect and owner != dialect):
            return False
        raise Unknown(f"isa<{path}>")

    return _PartlyKnown(test, Type)


def _enum_attribute(environment: Environment, key: str) -> CppClass:
    enum, type = environment.enum(key), IntegerType(environment.entry("enums", key)["width"])
    return CppClass(
        lambda found: isinstance(found, IntegerAttr) and found.type is type and enum.is_valid(found.unsigned),
        IntegerAttr,
        lambda number=0: IntegerAttr(number or 0, type),
    )


def _in_dialect(environment: Environment, dialect_name: str, name: str) -> CppClass | None:
    """`LLVMPointerType` is the type whose mnemonic or Python class is "pointer", give or take the dialect's name."""
    dialect = environment.dialect(dialect_name)
    suffix = next((each for each in _KINDS_BY_SUFFIX if name.endswith(each)), "")
    kind = _KINDS_BY_SUFFIX.get(suffix, "")
    if dialect is None or not kind:
        return None

    def stem(text: str) -> str:
        return _squeezed(text.removesuffix(suffix)).removeprefix(_squeezed(dialect_name))

    keys = list(dialect.table(kind))
    found = [key for key in keys if stem(key) == stem(name)]
    if not found and dialect.home is None:
        found = [key for key in keys if stem(getattr(dialect, kind)(key).__name__) == stem(name)]
    elif not found and kind != "op" and dialect_name in BUILT_IN and (own := Context().dialect(dialect_name)):
        # LLVM's files leave some classes to C++. The built-in dialect that they displaced knows their mnemonics.
        keys = own.type_mnemonics if kind == "type" else own.attribute_mnemonics
        found = [key for key in keys if stem(getattr(own, kind)(key).__name__) == stem(name)]
    if not found:
        return None
    return DefinedClass(environment, kind, found[0] if kind == "op" else f"{dialect_name}.{found[0]}")


def _described(environment: Environment, path: str, namespace: str, only_nearby: bool) -> CppClass | None:
    found = [each for each in environment.names(path, namespace) if each[1] != "enums"]
    if only_nearby:
        found = [each for each in found if each[0] == f"{namespace}::{path}"]
    if not found:
        return None
    whole, kind, key = min(found, key=lambda each: each[0] == found[0][0] and each[1] == "enum_attr")
    if kind.endswith("_interface"):
        return _interface(environment, whole, kind, any(each[0] == whole and each[2] for each in found))
    return _enum_attribute(environment, key) if kind == "enum_attr" else DefinedClass(environment, kind, key)


def find_class(environment: Environment, path: str, namespace: str) -> CppClass | None:
    """`namespace` is where the name stands."""
    path = plain_path(path)
    owner, _, name = path.rpartition("::")
    if (hook := environment.cpp_hook("define", path)) is not None:
        if issubclass(hook.value, Operation):
            return DefinedClass(environment, "op", hook.value.SPEC.name)
        kind = "type" if issubclass(hook.value, Type) else "attribute"
        return DefinedClass(environment, kind, f"{hook.value.dialect_name}.{hook.value.mnemonic}")
    if (hook := environment.cpp_hook("function", path, "isa<{}>")) is not None:
        return CppClass(hook.call)
    if name in CLASSES and owner in ("", "mlir"):
        return (not owner and _described(environment, path, namespace, True)) or CLASSES[name]
    found = _described(environment, path, namespace, False)
    if found is not None:
        return found
    if name.endswith("Type") and (owner or namespace).endswith("quant"):
        quantized = getattr(import_module("brogue.dialects.quant"), name, None)
        if quantized is not None:
            return CppClass(lambda type: isinstance(type, quantized), Type)
    dialect = environment.dialect_at(path if owner else f"{namespace}::{path}")
    candidates = [dialect] if dialect else []
    if owner in ("", "mlir") and name.endswith("Op"):
        candidates += ["builtin", "func"]
    for candidate in candidates:
        # Finding the dialect may load more files, and with them the name.
        found = _in_dialect(environment, candidate, name) or _described(environment, path, namespace, False)
        if found is not None:
            return found
    if name.endswith("Type") and "Like" not in name and owner not in ("", "mlir"):
        return _only_in_cpp(path, dialect)
    return None
