"""Makes a call fail, and not crash, if there is no memory for a tensor.

As with shapes, only what lies outside all loops is tested. That is where large tensors are made.
"""

from __future__ import annotations

from math import prod

from brogue.conversions.checks.conditions import Condition, all_of, require
from brogue.dialects import arith, memref
from brogue.dialects.bufferization.attributes import MANUAL_DEALLOCATION
from brogue.dialects.memref.buffers import element_bytes
from brogue.interfaces.loops import LoopLike
from brogue.ir.builder import building_after, located
from brogue.ir.core import Operation, inner_ops
from brogue.ir.operands import as_value
from brogue.ir.types import DYNAMIC, F64, I64

_FEW_BYTES = 1 << 20
_MOST_BYTES = 1 << 60  # more than any machine has, and too few to wrap around


def check_allocations(parent: Operation) -> None:
    for op in list(inner_ops(parent)):
        if isinstance(op, memref.Alloc) and MANUAL_DEALLOCATION not in op.attributes:
            _check(op)
        elif op.spec.dialect_name in ("scf", "memref") and not isinstance(op, LoopLike):
            check_allocations(op)


def _check(op: memref.Alloc) -> None:
    type = op.memref.type
    known = (element_bytes(type.element_type) or 1) * prod(size for size in type.shape if size != DYNAMIC)
    if not op.dynamic_sizes and known < _FEW_BYTES:
        return
    with building_after(op), located(op.location):
        fits: Condition = known <= _MOST_BYTES
        if op.dynamic_sizes:
            total = as_value(float(min(known, 2 * _MOST_BYTES)), F64)  # a float, since an integer would wrap around
            for size in op.dynamic_sizes:
                total = total * arith.UIToFP.build(arith.IndexCast.build(size, I64), F64)
            fits = arith.CmpF("ule", total, float(_MOST_BYTES)).result
        is_allocated = arith.CmpI("ne", memref.ExtractAlignedPointerAsIndex(op), 0).result
        require(all_of(fits, is_allocated), f"there is not enough memory for a '{type}'")
