"""Ops that tell a thread where it is in the grid, and how large the grid is."""

from __future__ import annotations

from brogue.declare import INDEX_ATTR, PURE, Op, prop, result
from brogue.dialects.gpu.attributes import DimensionAttr
from brogue.ir.core import Value
from brogue.ir.types import INDEX, IndexType

_BOUND = "(`upper_bound` $upper_bound^)? attr-dict"


class AxisOp(Op, traits=(PURE,), syntax=f"$dimension {_BOUND}"):
    """An id or a size along one axis. An id is less than `upper_bound`, and a size is no more than it."""

    dimension: str = prop(DimensionAttr)
    upper_bound: int | None = prop(INDEX_ATTR, default=None)
    result: Value[IndexType] = result(INDEX)

    def result_names(self) -> str:
        return f"{self.name.removeprefix('gpu.')}_{self.dimension}"


class ThreadId(AxisOp, name="gpu.thread_id"):
    """The thread's place in its block."""


class BlockId(AxisOp, name="gpu.block_id"):
    """The block's place in the grid."""


class BlockDim(AxisOp, name="gpu.block_dim"):
    """The number of threads in a block."""


class GridDim(AxisOp, name="gpu.grid_dim"):
    """The number of blocks in the grid."""


class GlobalId(AxisOp, name="gpu.global_id"):
    """The thread's place in the grid."""


class ClusterId(AxisOp, name="gpu.cluster_id"):
    """The cluster's place in the grid."""


class ClusterDim(AxisOp, name="gpu.cluster_dim"):
    """The number of clusters in the grid."""


class ClusterBlockId(AxisOp, name="gpu.cluster_block_id"):
    """The block's place in its cluster."""


class ClusterDimBlocks(AxisOp, name="gpu.cluster_dim_blocks"):
    """The number of blocks in a cluster."""


class _SubgroupQuery(Op, traits=(PURE,), syntax=f"{_BOUND} `:` type($result)"):
    upper_bound: int | None = prop(INDEX_ATTR, default=None)
    result: Value[IndexType] = result(INDEX)


class LaneId(_SubgroupQuery, name="gpu.lane_id", syntax=_BOUND):
    """The thread's place in its subgroup."""


class SubgroupId(_SubgroupQuery, name="gpu.subgroup_id"):
    """The subgroup's place in its block."""


class NumSubgroups(_SubgroupQuery, name="gpu.num_subgroups"):
    """The number of subgroups in a block."""


class SubgroupSize(_SubgroupQuery, name="gpu.subgroup_size"):
    """The number of threads in a subgroup."""
