"""How LLVM IR spells types."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from brogue.dialects import llvm
from brogue.dialects.llvm.types import check_depth
from brogue.ir.term import Attribute, Type
from brogue.ir.types import IntegerType, VectorType
from brogue.support.diagnostics import Error
from brogue.targets.llvm_ir.spelling import address_space, identifier, quote, words

# By the text of a type in MLIR: its text in LLVM IR, and in the name of an intrinsic.
_SIMPLE: Final = {
    "f16": ("half", "f16"),
    "bf16": ("bfloat", "bf16"),
    "f32": ("float", "f32"),
    "f64": ("double", "f64"),
    "f80": ("x86_fp80", "f80"),
    "f128": ("fp128", "f128"),
    "!llvm.ppc_fp128": ("ppc_fp128", "ppcf128"),
    "!llvm.x86_amx": ("x86_amx", "x86amx"),
    "!llvm.void": ("void", "isVoid"),
    "!llvm.token": ("token", "token"),
    "!llvm.label": ("label", "label"),
    "!llvm.metadata": ("metadata", "Metadata"),
}


class TypeNames(dict[Type, str]):
    """The text of each type. Asking for a named struct adds it to `definitions`."""

    def __init__(self) -> None:
        self.definitions: list[str] = []
        self.parameter_texts: dict[Attribute, str] = {}  # of attributes of parameters, which may name types
        self._struct_names: set[str] = set()

    def __missing__(self, type: Type) -> str:
        check_depth(type)
        text = self[type] = self._spell(type)
        return text

    def listed(self, types: Iterable[Type]) -> str:
        return ", ".join([self[type] for type in types])

    def _spell(self, type: Type) -> str:
        match type:
            case IntegerType(width):
                return f"i{width}"
            case llvm.PointerType(space):
                return words("ptr", address_space(space))
            case VectorType((length,), element):
                scale = "vscale x " if type.is_scalable else ""
                return f"<{scale}{length} x {self[element]}>"
            case llvm.ArrayType(size, element):
                return f"[{size} x {self[element]}]"
            case llvm.FunctionType(result, inputs, variadic):
                return f"{self[result]} ({', '.join([self[each] for each in inputs] + ['...'] * variadic)})"
            case llvm.TargetType(name, types, integers):
                return f"target({', '.join([quote(name), *[self[each] for each in types], *map(str, integers)])})"
            case llvm.StructType(_, None):
                return braced(type, self.listed(type.body))
            case llvm.StructType(_, str(name)):
                return self._define(type, name)
        if str(type) not in _SIMPLE:
            raise Error(f"LLVM IR has no type like '{type}'")
        return _SIMPLE[str(type)][0]

    def _define(self, type: llvm.StructType, name: str) -> str:
        while not name or name in self._struct_names:
            name += f".{len(self._struct_names)}"
        self._struct_names.add(name)
        text = self[type] = f"%{identifier(name)}"
        self.definitions.append(f"{text} = type {'opaque' if type.is_opaque else braced(type, self.listed(type.body))}")
        return text


def braced(type: llvm.StructType, members: str) -> str:
    text = f"{{ {members} }}" if members else "{}"
    return f"<{text}>" if type.packed else text


def mangle(type: Type) -> str:
    """A type as it stands in the name of an overloaded intrinsic."""
    match type:
        case IntegerType(width):
            return f"i{width}"
        case llvm.PointerType(space):
            return f"p{space}"
        case VectorType((length,), element):
            prefix = "nxv" if type.is_scalable else "v"
            return f"{prefix}{length}{mangle(element)}"
        case llvm.ArrayType(size, element):
            return f"a{size}{mangle(element)}"
        case llvm.StructType(_, name):
            return f"sl_{''.join(map(mangle, type.body))}s" if name is None else f"s_{name}s"
        case llvm.TargetType(name, types, integers):
            return f"t{'_'.join([name, *map(mangle, types), *map(str, integers)])}t"
    if str(type) not in _SIMPLE:
        raise Error(f"an intrinsic cannot take '{type}'")
    return _SIMPLE[str(type)][1]
