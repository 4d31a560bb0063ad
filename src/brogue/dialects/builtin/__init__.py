"""The `builtin` dialect's ops. Its types and attributes are in `brogue.ir`."""

from brogue.dialects.builtin import ops
from brogue.dialects.builtin.ops import Module, UnrealizedConversionCast
from brogue.ir.dialect import Dialect

DIALECT = Dialect(
    "builtin", [ops], rules="brogue.dialects.builtin.rules", summary="Modules, and casts between type systems"
)

__all__ = ["DIALECT", "Module", "UnrealizedConversionCast"]
