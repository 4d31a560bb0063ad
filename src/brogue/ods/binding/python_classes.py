"""Lets C++ see the definitions of a dialect that is written in Python, as if a .td file described them."""

from __future__ import annotations

from typing import Any

from brogue.declare.parameters import ArrayKind, IntegerKind, TermKind
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.symbols import Symbol
from brogue.ir.dialect import Dialect
from brogue.ir.term import Type

_KINDS_BY_SUFFIX = {"Op": "op", "Type": "type", "Attr": "attribute"}
_INTERFACES = {
    Symbol: ["SymbolOpInterface"],
    FunctionLike: ["CallableOpInterface", "FunctionOpInterface"],
    CallLike: ["CallOpInterface"],
}
_PLAIN = {"StringAttr": "::llvm::StringRef", "TypeAttr": "::mlir::Type"}
_STORED = """StringAttr TypeAttr IntegerAttr FloatAttr ArrayAttr DictionaryAttr SymbolRefAttr UnitAttr TypedAttr
    AffineMapAttr""".split()
# What C++ would read from a storage class of its own.
BUILT_IN_METHODS: dict[str, dict[str, Any]] = {
    "llvm.struct": {
        "::llvm::ArrayRef<::mlir::Type> getBody()": lambda type: type.body,
        "::llvm::StringRef getName()": lambda type: type.name or "",
        "bool isPacked()": lambda type: type.packed,
        "bool isIdentified()": lambda type: type.name is not None,
        "bool isOpaque()": lambda type: type.is_opaque,
        "bool isInitialized()": lambda type: True,
    },
    "gpu.mma_matrix": {"unsigned getNumDims()": lambda type: len(type.shape)},
}


def _squeezed(name: str) -> str:
    return name.replace("_", "").replace(".", "").lower()


def find_in_dialect(dialect: Any, name: str) -> tuple[str, str] | None:
    """`LLVMPointerType` is the type whose mnemonic or Python class is "pointer", give or take the dialect's name."""
    suffix = next((each for each in _KINDS_BY_SUFFIX if name.endswith(each)), "")
    if not suffix or dialect.home is not None:
        return None
    kind = _KINDS_BY_SUFFIX[suffix]

    def stem(text: str) -> str:
        squeezed = _squeezed(text.removesuffix(suffix))
        return squeezed.removeprefix(_squeezed(dialect.name)) or squeezed

    keys = list(dialect.table(kind))
    found = [key for key in keys if stem(key.partition(".")[2] if kind == "op" else key) == stem(name)]
    found = found or [key for key in keys if stem(getattr(dialect, kind)(key).__name__) == stem(name)]
    return (kind, found[0] if kind == "op" else f"{dialect.name}.{found[0]}") if found else None


def _property(entry: Any) -> Any:
    stored = getattr(entry.constraint.storage, "__name__", "")
    constraint = {"cpp": f"::mlir::{stored if stored in _STORED else 'Attribute'}"}
    if entry.name == "function_type":
        return constraint | {
            "returns": "::mlir::FunctionType",
            "convert": "::llvm::cast<::mlir::FunctionType>($_self.getValue())",
        }
    if stored in _PLAIN and not entry.optional:
        return constraint | {"returns": _PLAIN[stored], "convert": "$_self.getValue()"}
    if stored in _PLAIN and entry.default is None:
        held = f"std::optional<{_PLAIN[stored]}>"
        return constraint | {"returns": held, "convert": f"$_self ? {held}($_self.getValue()) : {held}()"}
    is_whole = entry.constraint.to_python is None and not entry.optional
    return constraint if is_whole else constraint | {"returns": "the_plain_value_of_a_builtin_property"}


def _parameter_type(kind: Any) -> str:
    if isinstance(kind, ArrayKind):
        return f"::llvm::ArrayRef<{_parameter_type(kind.element)}>"
    if isinstance(kind, TermKind):
        return "::mlir::Type" if issubclass(kind.cls, Type) else "::mlir::Attribute"
    if isinstance(kind, IntegerKind):
        return "int64_t"
    return {"bool": "bool", "string": "::llvm::StringRef", "double": "double"}.get(
        kind.summary, "a_parameter_of_a_builtin_class"
    )


def _term_entry(entry: Any, parameters: list[Any], described: Any) -> Any:
    """A .td file has the names, types and methods in C++. They hold if its parameters are those in Python."""
    own = [{"name": each.name, "cpp": _parameter_type(each.kind)} for each in parameters]
    if described is None:
        return entry | {"parameters": own}
    entry |= {key: described[key] for key in ("cpp", "code", "traits", "place", "dialect") if key in described}
    listed = described.get("parameters", ())
    by_name = {_squeezed(each.name): each.name for each in parameters}
    unmatched = [name for key, name in by_name.items() if all(key != _squeezed(each["name"]) for each in listed)]
    if len(listed) != len(parameters):
        return entry | {"parameters": own}
    merged = [
        {"name": by_name.get(_squeezed(each["name"])) or unmatched.pop(0), "cpp": each["cpp"], "alias": each["name"]}
        for each in listed
    ]
    return entry | {"parameters": merged, "builders": described.get("builders", ())}


def _shape(fields: Any) -> list[tuple[str, str]]:
    listed = [(each["kind"], each.get("arity", "")) for each in fields if each["kind"] != "properties"]
    return sorted(listed, key=lambda each: each[0])


def entry_of(dialect: Dialect | None, kind: str, key: Any, described: Any) -> Any:
    """`key` is a name, or without a dialect the class. An op keeps the entry of a .td file, if that fits it."""
    cls = key if dialect is None else getattr(dialect, kind)(key if kind == "op" else key.partition(".")[2])
    if cls is None:
        return described
    name = cls.SPEC.name if kind == "op" else f"{cls.dialect_name}.{cls.mnemonic}"
    suffix = next(suffix for suffix, each in _KINDS_BY_SUFFIX.items() if each == kind)
    namespace = "mlir" if name.startswith("builtin.") else f"mlir::{name.partition('.')[0]}"
    entry = {"name": name, "cpp": f"{namespace}::{cls.__name__.removesuffix(suffix)}{suffix}", "is_python": True}
    if kind != "op":
        return _term_entry(entry, list(cls.SPEC.parameters.values()), described)
    fields = [
        {"kind": group, "name": field.name, "constraint": {}} | ({"arity": field.arity} if field.arity else {})
        for group in ("operands", "results", "regions", "successors")
        for field in getattr(cls.SPEC, group)
    ]
    if described is not None and _shape(described["fields"]) == _shape(fields):
        return described
    fields += [
        {"kind": "properties", "name": each.name, "constraint": _property(each)}
        for each in cls.SPEC.properties
        if not each.name.endswith("SegmentSizes")
    ]
    traits = [
        {"kind": "interface", "name": each, "namespace": "mlir"}
        for base, names in _INTERFACES.items()
        if issubclass(cls, base)
        for each in names
    ]
    traits += [{"kind": "native", "name": "SymbolTable", "namespace": "mlir::OpTrait"}] * cls.SPEC.is_symbol_table
    if name == "builtin.module":  # its name is optional, unlike that of other symbols
        entry["code"] = "std::optional<::llvm::StringRef> getName() { return getSymName(); }"
    return entry | {"cpp": (described or entry)["cpp"], "fields": fields, "traits": traits}
