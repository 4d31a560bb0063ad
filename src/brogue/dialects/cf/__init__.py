"""The `cf` dialect: branches between the blocks of a region, and assertions.

Lowering `scf` makes these ops, and they in turn become branches of `llvm`. `ops` declares them, with the interface
through which passes follow a value to a block's argument. `rules` simplifies them.
"""

from brogue.dialects.cf import ops
from brogue.dialects.cf.ops import Assert, Branch, CondBranch, Switch
from brogue.ir.dialect import Dialect

DIALECT = Dialect(
    "cf",
    [ops],
    rules="brogue.dialects.cf.rules",
    lowering="brogue.conversions.to_llvm.cf",
    summary="Branches between blocks",
)

__all__ = ["DIALECT", "Assert", "Branch", "CondBranch", "Switch"]
