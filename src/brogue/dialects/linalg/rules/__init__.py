"""The folds and canonical forms of the `linalg` dialect.

`shapes` moves what types know of sizes through any structured op. `movement` removes and merges ops that only move
elements, `fills` lets a filled tensor stay one under other ops, and `packing` is for `pack` and `unpack`. Some rules
start from an op of `tensor` that uses the result of a `linalg` op.
"""

from brogue.dialects.linalg.rules import fills, movement, packing, shapes

RULES = shapes.RULES + fills.RULES + movement.RULES + packing.RULES
