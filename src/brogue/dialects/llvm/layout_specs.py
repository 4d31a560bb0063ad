"""Between LLVM's data layout strings and the entries of a `#dlti.dl_spec`."""

from __future__ import annotations

from typing import Final

from brogue.dialects.dlti import FunctionPointerAlignmentAttr, LayoutSpecAttr
from brogue.dialects.dlti.attributes import Key
from brogue.dialects.dlti.layouts import combined, numbers_in, specs_around
from brogue.dialects.llvm.types import PointerType, StructType
from brogue.ir.attributes import IntegerAttr, StringAttr
from brogue.ir.core import Operation
from brogue.ir.elements import DenseArrayAttr, dense_from_bits, i32_array
from brogue.ir.term import Attribute
from brogue.ir.types import I64, INDEX, FloatType, IntegerType, VectorType
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized

_DEFAULTS: Final = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:32:64-f16:16:16-f64:64:64-f128:128:128"
_FLOATS: Final = {width: FloatType(f"f{width}") for width in (16, 32, 64, 80, 128)}
_NUMBERED: Final = {
    "A": "dlti.alloca_memory_space",
    "G": "dlti.global_memory_space",
    "P": "dlti.program_memory_space",
    "S": "dlti.stack_alignment",
}
_LETTERS: Final = {key: letter for letter, key in _NUMBERED.items()}


def spec_from_text(text: str) -> LayoutSpecAttr:
    """What a spec can say of a well-formed layout string, with LLVM's defaults for the rest."""
    entries: dict[Key, Attribute] = dict(filter(None, map(_entry, text.split("-"))))
    for key, value in filter(None, map(_entry, _DEFAULTS.split("-"))):
        entries.setdefault(key, value)
    return LayoutSpecAttr.of(dict(sorted(entries.items(), key=lambda entry: isinstance(entry[0], str))))


def _dense(numbers: list[str]) -> Attribute:
    return dense_from_bits(VectorType([len(numbers)], I64), [int(number) for number in numbers])


def _entry(specification: str) -> tuple[Key, Attribute] | None:
    letter, (first, *parts) = specification[:1], specification[1:].split(":")
    if letter in ("e", "E"):
        return "dlti.endianness", StringAttr("big" if letter == "E" else "little")
    if letter == "m":
        return "dlti.mangling_mode", StringAttr(parts[0])
    if letter == "F":
        return "dlti.function_pointer_alignment", FunctionPointerAlignmentAttr(int(first[1:]), first[0] == "n")
    if letter == "p" and (first or "0").isdigit():
        size, abi, preferred, index = parts[0], parts[1], (parts[2:] or parts[1:])[0], (parts[3:] or parts)[0]
        return PointerType(int(first or 0)), _dense([size, abi, preferred, index])
    if not first.isdigit():
        return None
    if letter == "n":
        return "dlti.legal_int_widths", i32_array([int(width) for width in (first, *parts)])
    if letter in _NUMBERED and int(first):
        return _NUMBERED[letter], IntegerAttr(int(first), I64 if letter == "S" else IntegerType(64, "unsigned"))
    if letter == "i" or (letter == "f" and int(first) in _FLOATS):
        return IntegerType(int(first)) if letter == "i" else _FLOATS[int(first)], _dense([parts[0], parts[-1]])
    return None


def _specification(key: Key, value: Attribute) -> str | None:
    """Empty for an entry that LLVM does not need, and None for one that it cannot express."""
    numbers = ":".join(map(str, numbers_in(value) or ()))
    if key is INDEX or key == "dlti.default_memory_space":
        return ""
    if isinstance(key, PointerType):
        return f"p{key.address_space}:{numbers}"
    if isinstance(key, StructType):
        return f"a:{numbers}"
    if (isinstance(key, IntegerType) and key.is_signless) or key in _FLOATS.values():
        return f"{key}:{numbers}"
    match key, value:
        case str(name), IntegerAttr(number) if name in _LETTERS:
            return f"{_LETTERS[name]}{number}" if number else ""
        case "dlti.endianness", StringAttr(order):
            return "E" if order == "big" else "e"
        case "dlti.mangling_mode", StringAttr(mode):
            return f"m:{mode}"
        case "dlti.legal_int_widths", DenseArrayAttr() as widths:
            return "n" + ":".join(map(str, widths.values))
        case "dlti.function_pointer_alignment", FunctionPointerAlignmentAttr(alignment, depends):
            return f"F{'n' if depends else 'i'}{alignment}" if alignment else ""
    return None


def layout_text_at(op: Operation, *, strict: bool = False) -> str:
    """The nearest `llvm.data_layout`, or the specs around `op` in LLVM's notation; empty if there is neither.

    An entry that LLVM cannot express is left out, or is an `Error` if `strict`.
    """
    scope: Operation | None = op
    while scope is not None:
        stated = scope.get_attribute("llvm.data_layout")
        if isinstance(stated, StringAttr):
            return stated.value
        if scope.get_attribute("dlti.dl_spec") is not None:
            break
        scope = scope.parent_op
    return _layout_text(specs_around(scope), strict)


@memoized
def _layout_text(specs: tuple[LayoutSpecAttr, ...], strict: bool) -> str:
    specifications = []
    for key, value in combined(specs).items():
        specification = _specification(key, value)
        if specification is None and strict and isinstance(key, str):
            raise Error(f"unsupported data layout key {StringAttr(key)}")
        if specification is None and strict:
            raise Error(f"unsupported type in data layout: '{key}'")
        specifications.append(specification)
    return "-".join(filter(None, specifications))
