"""MLIR without the C++ build. `docs/api.md` lists the public modules; all others are private."""

from brogue.analysis.verifier import verify
from brogue.files import parse, read, to_bytecode, to_text
from brogue.ir.context import Context
from brogue.ir.core import Block, Operation, Region, Use, Value
from brogue.support.diagnostics import Diagnostic, Error
from brogue.support.version import VERSION as __version__

__all__ = [
    "Block",
    "Context",
    "Diagnostic",
    "Error",
    "Operation",
    "Region",
    "Use",
    "Value",
    "__version__",
    "parse",
    "read",
    "to_bytecode",
    "to_text",
    "verify",
]
