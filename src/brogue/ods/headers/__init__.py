"""MLIR's C++ names, as tables that are grouped by header. `brogue.cpp.tables` says how they are written.

A type, an attribute, a value or an op is brogue's own object, whatever C++ class it is seen as. `CORE` is what
predicates need. `all_headers` adds the rest, which is imported only for a project's C++ or for a name that is missing.
"""

from importlib import import_module

from brogue.cpp import library
from brogue.cpp.tables import Header
from brogue.ods.headers import (
    affine,
    attributes,
    builders,
    control_flow,
    diagnostics,
    floats,
    interfaces,
    matchers,
    operations,
    quant,
    shapes,
    types,
)

CORE = [
    *library.HEADERS,
    *(each.HEADER for each in (affine, attributes, builders, diagnostics, interfaces, operations, types)),
    *(each.HEADER for each in (control_flow, floats, matchers, quant, shapes)),
]
_OTHERS = ("asm_parser", "asm_printer", "definitions", "functions", "threading")


def all_headers() -> list[Header]:
    return CORE + [import_module(f"{__name__}.{name}").HEADER for name in _OTHERS]
