"""The `scf` dialect. Each op with regions has a `build` method, which makes it with its blocks and their arguments.

`loops`, `conditionals` and `parallel` declare the ops. Values enter a region as block arguments, and leave it through
one of the `terminators`. `rules` simplifies the ops, and `conversions.scf_to_cf` turns them into blocks and branches.
"""

from brogue.dialects.scf import terminators
from brogue.dialects.scf.terminators import Condition, Yield
from brogue.ir.dialect import Dialect, LazyOps
from brogue.support.hints import TYPE_CHECKING

DIALECT = Dialect(
    "scf",
    [terminators],
    rules="brogue.dialects.scf.rules",
    summary="Structured control flow",
)
_ops = LazyOps(DIALECT, globals(), "loops conditionals parallel")

if TYPE_CHECKING:
    from brogue.dialects.scf.conditionals import ExecuteRegion, If, IndexSwitch
    from brogue.dialects.scf.loops import For, While
    from brogue.dialects.scf.parallel import Forall, InParallel, Parallel, Reduce, ReduceReturn
else:
    __getattr__, __dir__ = _ops.find, _ops.names

__all__ = [
    "DIALECT",
    "Condition",
    "ExecuteRegion",
    "For",
    "Forall",
    "If",
    "InParallel",
    "IndexSwitch",
    "Parallel",
    "Reduce",
    "ReduceReturn",
    "While",
    "Yield",
]
