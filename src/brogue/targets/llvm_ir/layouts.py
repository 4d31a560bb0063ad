"""The data layout string of a module."""

from __future__ import annotations

import re
from typing import Final

from brogue.ir.attributes import StringAttr
from brogue.ir.core import Operation
from brogue.support.diagnostics import Error

# `dlti` is not built in: its attributes are opaque, or come from a .td file. Their text is the same either way.
_ENTRY: Final = re.compile(
    r"""(?P<key>"[\w.]+"|!llvm\.ptr(?:<\d+>)?|\b[su]?[a-z]+\d+|\bindex)\s*[=,]\s*
    (?P<value>"[^"]*"|dense<[^>]*>\s*:\s*vector<\d+x\w+>|[\w.#]+<[^>]*>|\d+)""",
    re.VERBOSE,
)
_LETTERS: Final = {
    "alloca_memory_space": "A",
    "global_memory_space": "G",
    "program_memory_space": "P",
    "stack_alignment": "S",
}


def _numbers(value: str) -> list[str]:
    splat = re.fullmatch(r"dense<(\d+)>\s*:\s*vector<(\d+)x\w+>", value)
    return [splat[1]] * int(splat[2]) if splat else re.findall(r"\b\d+\b", value.partition(">")[0])


def _specification(key: str, value: str) -> str:
    numbers, name = ":".join(_numbers(value)), key.strip('"').removeprefix("dlti.")
    if name in _LETTERS:
        return "" if numbers == "0" else _LETTERS[name] + numbers
    if name == "endianness":
        return "E" if value == '"big"' else "e"
    if name == "mangling_mode":
        return f"m:{value[1:-1]}"
    if name == "legal_int_widths":
        return f"n{numbers}"
    if name == "function_pointer_alignment":
        return "" if numbers == "0" else f"F{'n' if 'true' in value else 'i'}{numbers}"
    if key.startswith("!llvm.ptr"):
        return f"p{key[10:-1] or 0}:{numbers}"
    if re.fullmatch(r"[if]\d+", key):
        return f"{key}:{numbers}"
    if key == "index":
        return ""
    raise Error(f"unsupported data layout key {key}")


def data_layout_of(module: Operation) -> str:
    """Its `llvm.data_layout`, or else its `dlti.dl_spec` in LLVM's notation; empty if it has neither."""
    stated = module.get_attribute("llvm.data_layout")
    if isinstance(stated, StringAttr):
        return stated.value
    entries = _ENTRY.finditer(str(module.get_attribute("dlti.dl_spec") or ""))
    return "-".join(filter(None, [_specification(entry["key"], entry["value"]) for entry in entries]))
