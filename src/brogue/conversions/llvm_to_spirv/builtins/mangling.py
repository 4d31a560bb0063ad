"""The part of Itanium's name mangling that OpenCL's builtins use."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from brogue.conversions.llvm_to_spirv.types import vector_of
from brogue.ir.term import Type
from brogue.ir.types import BF16, F16, F32, F64, I1, I8, I16, I32, I64
from brogue.support.interning import memoized

_SCALARS: Final[dict[str, Type]] = (
    {"b": I1, "DF16b": BF16, "Dh": F16, "DF16_": F16, "f": F32, "d": F64}
    | dict.fromkeys("ach", I8)
    | dict.fromkeys("st", I16)
    | dict.fromkeys("ij", I32)
    | dict.fromkeys("lmxy", I64)
)
_NAME: Final = re.compile(r"_ZL?(\d{1,4})")
_QUALIFIER: Final = re.compile(r"[PRrVK]|U(\d{1,4})")
_CORE: Final = re.compile(r"(?:Dv(\d{1,2})_)?(Dh|DF16[_b]|[a-z])|S[0-9A-Z]*_|(\d{1,4})")


class Parameter(NamedTuple):
    """`type` is that of a number or a vector, or of the one that a pointer leads to; None for anything else."""

    type: Type | None
    is_unsigned: bool
    is_pointer: bool
    name: str  # of a class, such as an image


@memoized
def demangle(symbol: str) -> tuple[str, tuple[Parameter, ...]]:
    """The name, and the parameters up to the first that is not understood. A repeated type (`S_`) has no `type`."""
    start = _NAME.match(symbol)
    if start is None:
        return symbol, ()
    at = start.end() + int(start[1])
    name, parameters = symbol[start.end() : at], []
    while at < len(symbol):
        is_pointer = False
        while qualifier := _QUALIFIER.match(symbol, at):
            is_pointer |= qualifier[0] in "PR"
            at = qualifier.end() + int(qualifier[1] or 0)
        core = _CORE.match(symbol, at)
        if core is None:
            break
        at = core.end() + int(core[3] or 0)
        element = _SCALARS.get(core[2])
        type = None if element is None else vector_of(int(core[1] or 1), element)
        parameters.append(Parameter(type, core[2] in tuple("bhtjmy"), is_pointer, symbol[core.end() : at]))
    return name, tuple(parameters)
