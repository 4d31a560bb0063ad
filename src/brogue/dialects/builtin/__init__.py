"""The `builtin` dialect's ops. Its types and attributes are in `brogue.ir`.

`ops` declares the module, which the parser puts around a file, and the cast that a conversion leaves between converted
and unconverted code. `rules` folds the casts that change nothing, or undo another.
"""

from brogue.dialects.builtin import ops
from brogue.dialects.builtin.ops import Module, UnrealizedConversionCast
from brogue.ir.dialect import Dialect

DIALECT = Dialect(
    "builtin", [ops], rules="brogue.dialects.builtin.rules", summary="Modules, and casts between type systems"
)

__all__ = ["DIALECT", "Module", "UnrealizedConversionCast"]
