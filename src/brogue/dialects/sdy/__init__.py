"""The `sdy` dialect, as far as JAX emits it: the notes that say how a program is spread over devices.

brogue spreads nothing, so it keeps each attribute as its text and does not check it. `bytecode` makes that text from
jaxlib's encodings, and `ops` declares the few ops that JAX writes.
"""

from importlib import import_module

from brogue.dialects.sdy import ops
from brogue.dialects.sdy.ops import ManualComputation, Mesh, Reshard, Return, ShardingConstraint, ShardingGroup
from brogue.ir.dialect import Dialect

DIALECT = Dialect(
    "sdy",
    [ops],
    allow_unknown_ops=True,
    parse_attribute=ops.parse_attribute,
    decode_attribute=lambda r: import_module("brogue.dialects.sdy.bytecode").decode_attribute(r),
    lowering="brogue.conversions.stablehlo_to_linalg",
    summary="How JAX spreads a program over devices",
)

__all__ = ["DIALECT", "ManualComputation", "Mesh", "Reshard", "Return", "ShardingConstraint", "ShardingGroup"]
