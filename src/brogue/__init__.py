"""MLIR without the C++ build. `docs/reference/api.md` lists the public modules; all others are private.

`files` parses text or bytecode into the ops of `ir`, has `analysis` verify them, and writes them out again. A `Context`
says which dialects and passes are known, and `loading` adds to one. `passes` and `conversions` change the ops, with the
rules and drivers of `rewrite`. `frontends` makes ops from other formats, and `targets` compiles and runs them.
"""

from importlib import import_module

from brogue.analysis.dominance import Dominance
from brogue.analysis.symbols import SymbolTable, SymbolTables
from brogue.files import parse, read, to_bytecode, to_text, verify
from brogue.ir.builder import (
    Builder,
    building,
    building_after,
    building_at_start,
    building_before,
    located,
    sharing_constants,
)
from brogue.ir.construction import create
from brogue.ir.context import Context
from brogue.ir.core import Block, Operation, Region, Use, Value
from brogue.ir.operands import ValueLike, as_value
from brogue.loading import load, load_project, load_upstream, loaded_rules, partly_verified, unload
from brogue.support.diagnostics import Diagnostic, Error, diagnostics_to
from brogue.support.hints import TYPE_CHECKING
from brogue.support.version import VERSION as __version__
from brogue.text.terms import parse_attribute, parse_type

if TYPE_CHECKING:
    from brogue.targets.cpu import jit
    from brogue.tools.explorer import explore
    from brogue.tools.reducer import reduce
else:

    def __getattr__(name):
        if name == "jit":  # on first use, since it brings the llvm dialect with it
            return import_module("brogue.targets.cpu").jit
        if name == "explore":
            return import_module("brogue.tools.explorer").explore
        if name == "reduce":
            return import_module("brogue.tools.reducer").reduce
        if name == "frontends":
            return import_module("brogue.frontends")
        raise AttributeError(f"module 'brogue' has no attribute '{name}'")


__all__ = [
    "Block",
    "Builder",
    "Context",
    "Diagnostic",
    "Dominance",
    "Error",
    "Operation",
    "Region",
    "SymbolTable",
    "SymbolTables",
    "Use",
    "Value",
    "ValueLike",
    "__version__",
    "as_value",
    "building",
    "building_after",
    "building_at_start",
    "building_before",
    "create",
    "diagnostics_to",
    "explore",
    "jit",
    "load",
    "load_project",
    "load_upstream",
    "loaded_rules",
    "located",
    "parse",
    "parse_attribute",
    "parse_type",
    "partly_verified",
    "read",
    "reduce",
    "sharing_constants",
    "to_bytecode",
    "to_text",
    "unload",
    "verify",
]
