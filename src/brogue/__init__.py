"""MLIR without the C++ build. `docs/api.md` lists the public modules; all others are private."""

from brogue.analysis.dominance import Dominance
from brogue.analysis.symbols import SymbolTable, SymbolTables
from brogue.analysis.verifier import verify
from brogue.files import parse, read, to_bytecode, to_text
from brogue.ir.building import create
from brogue.ir.context import Context
from brogue.ir.core import Block, Operation, Region, Use, Value
from brogue.loading import load, load_upstream, partly_verified
from brogue.support.diagnostics import Diagnostic, Error
from brogue.support.version import VERSION as __version__

__all__ = [
    "Block",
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
    "__version__",
    "create",
    "load",
    "load_upstream",
    "parse",
    "partly_verified",
    "read",
    "to_bytecode",
    "to_text",
    "verify",
]
