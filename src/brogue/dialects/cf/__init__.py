"""The `cf` dialect."""

from brogue.dialects.cf import ops
from brogue.dialects.cf.ops import Assert, Branch, CondBranch, Switch
from brogue.ir.dialect import Dialect

DIALECT = Dialect("cf", [ops], rules="brogue.dialects.cf.rules", summary="Branches between blocks")

__all__ = ["DIALECT", "Assert", "Branch", "CondBranch", "Switch"]
