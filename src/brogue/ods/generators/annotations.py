"""The Python types of fields, as generated code writes them: each under its module, so that no name can hide it."""

from __future__ import annotations

from typing import Any

from brogue.declare.parameters import BOOL, STRING, ArrayKind, EnumKind, FloatKind, IntegerKind, ParameterKind, TermKind
from brogue.declare.terms import EnumAttr
from brogue.ir import attributes, elements, types
from brogue.ir.constraints import Constraint
from brogue.ir.enums import BitEnum, Enum
from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC, Property
from brogue.ir.term import Type

VALUE = "brogue.Value[typing.Any]"
_TYPES = (
    "BaseMemRefType ComplexType FloatType FunctionType IndexType IntegerType MemRefType NoneType RankedTensorType"
    " ShapedType TensorType TupleType UnrankedMemRefType UnrankedTensorType VectorType"
).split()
_ATTRIBUTES = (
    "AffineMapAttr ArrayAttr DenseArrayAttr DenseElementsAttr DictionaryAttr ElementsAttr FloatAttr IntegerAttr"
    " IntegerSetAttr Location StringAttr SymbolRefAttr TypeAttr TypedAttr UnitAttr"
).split()
# What an accessor makes of one of these shows its type.
_SAMPLES = [
    attributes.IntegerAttr(1, types.I1),
    attributes.FloatAttr(1.0, types.F64),
    attributes.StringAttr(""),
    attributes.SymbolRefAttr("name"),
    attributes.TypeAttr(types.I1),
    attributes.ArrayAttr(()),
    elements.i32_array([]),
]


def literal(text: str) -> str:
    """As a string in double quotes."""
    return '"' + text.encode("unicode_escape").decode().replace('"', '\\"') + '"'


def docstring(text: str) -> str:
    return f'""{literal(" ".join(text.split()))}""'


def shaped(annotation: str, arity: int, many: str = "tuple[{}, ...]") -> str:
    if arity == VARIADIC:
        return many.format(annotation)
    return f"{annotation} | None" if arity == OPTIONAL else annotation


def _enum(enum: Enum) -> str:
    if isinstance(enum, BitEnum):
        return "frozenset[str]"
    return f"typing.Literal[{', '.join(map(literal, enum.cases))}]" if enum.cases else "str"


class Annotations:
    """`own` names the classes that the generated file itself defines."""

    def __init__(self, own: dict[Any, str]) -> None:
        self._own = own

    def term(self, cls: Any, is_type: bool) -> str:
        if cls in self._own:
            return self._own[cls]
        is_builtin = getattr(cls, "__module__", "").startswith("brogue.ir.")
        if is_builtin and cls.__name__ in (_TYPES if is_type else _ATTRIBUTES):
            return f"brogue.{'types' if is_type else 'attributes'}.{cls.__name__}"
        return "brogue.types.Type" if is_type else "brogue.attributes.Attribute"

    def _held(self, constraint: Constraint) -> str:
        storage = constraint.storage
        if constraint.to_python is None:
            return self.term(storage, False)
        if constraint.enum is not None or (isinstance(storage, type) and issubclass(storage, EnumAttr)):
            return _enum(constraint.enum or storage.enum)
        sample = next((each for each in _SAMPLES if type(each) is storage), None)
        value = None if sample is None or constraint.native else constraint.unwrap(sample)
        if isinstance(value, int | float | str):
            return type(value).__name__
        if isinstance(value, Type):
            return "brogue.types.Type"
        return "typing.Sequence[typing.Any]" if isinstance(value, tuple | list) else "typing.Any"

    def property(self, entry: Property) -> str:
        if entry.constraint.is_flag:
            return "bool"
        return shaped(self._held(entry.constraint), OPTIONAL if entry.optional and entry.default is None else SINGLE)

    def kind(self, kind: ParameterKind) -> str:
        if isinstance(kind, ArrayKind):
            return f"typing.Sequence[{self.kind(kind.element)}]"
        if isinstance(kind, EnumKind):
            return _enum(kind.enum)
        if isinstance(kind, TermKind):
            return self.term(kind.cls, issubclass(kind.cls, Type))
        if isinstance(kind, IntegerKind | FloatKind):
            return "int" if isinstance(kind, IntegerKind) else "float"
        return {BOOL: "bool", STRING: "str"}.get(kind, "typing.Any")

    def fields(self, cls: Any) -> dict[str, str]:
        """What each accessor of an op, a type or an attribute gives."""
        spec, found = cls.SPEC, {}
        for name, each in getattr(spec, "parameters", {}).items():
            found[name] = self.kind(each.kind)
            if each.optional and each.default is None:
                found[name] += " | None"
        for name, each in getattr(cls, "_declared", {}).items():
            if each.kind == "properties":
                found[name] = self.property(spec.properties[spec.property_index[each.name]])
            elif each.kind in ("regions", "successors"):
                found[name] = shaped("brogue.Region" if each.kind == "regions" else "brogue.Block", each.arity)
            else:
                type = self.term(each.constraint.storage, True)
                value = VALUE if type == "brogue.types.Type" else f"brogue.Value[{type}]"
                found[name] = shaped(shaped(value, VARIADIC if each.segments else SINGLE), each.arity)
        return found


def class_body(fields: dict[str, str], lines: list[str]) -> list[str]:
    """The fields' annotations, and then `lines`, indented. A field may have the name of a builtin type."""
    body = [f"{name}: {annotation}" for name, annotation in fields.items()] + lines
    for name in fields.keys() & {"bool", "float", "frozenset", "int", "list", "str", "tuple"}:
        for before in (": ", "[", "> "):
            body = [line.replace(f"{before}{name}", f"{before}builtins.{name}") for line in body]
    return [f"    {line}".rstrip() for line in body]


def imports(lines: list[str]) -> list[str]:
    """Those that the lines need."""
    text = "\n".join(lines)
    groups = [["builtins", "typing"], ["brogue", "brogue.attributes", "brogue.declare", "brogue.ods", "brogue.types"]]
    return [line for group in groups for line in [*(f"import {name}" for name in group if f"{name}." in text), ""]]
