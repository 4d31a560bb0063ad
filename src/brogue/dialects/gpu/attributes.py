"""The dialect's enumerations, and the attributes that say which processors run a parallel loop."""

from __future__ import annotations

from typing import ClassVar

from brogue.declare import DialectAttr, Enum, EnumAttr, parameter
from brogue.declare.parameters import IntegerKind
from brogue.ir.affine import AffineMap

AXES = ("x", "y", "z")
INTEGER_REDUCTIONS = frozenset("minui minsi maxui maxsi and or xor".split())
FLOAT_REDUCTIONS = frozenset("minnumf maxnumf minimumf maximumf".split())


def _enum(name: str, cases: str | dict[str, int], summary: str) -> Enum:
    return Enum(f"::mlir::gpu::{name}", cases.split() if isinstance(cases, str) else cases, summary)


ADDRESS_SPACE = _enum("AddressSpace", {"global": 1, "workgroup": 2, "private": 3}, "GPU address space")
DIMENSION = _enum("Dimension", "x y z", "a dimension, either 'x', 'y', or 'z'")
REDUCTION = _enum(
    "AllReduceOperation",
    "add mul minui minsi minnumf maxui maxsi maxnumf and or xor minimumf maximumf",
    "built-in reduction operations supported by gpu.allreduce.",
)
SHUFFLE_MODE = _enum(
    "ShuffleMode", {"xor": 0, "up": 2, "down": 1, "idx": 3}, "Indexing modes supported by gpu.shuffle."
)
BROADCAST = _enum("BroadcastType", "first_active_lane specific_lane", "a lane to broadcast from")
MMA_ELEMENTWISE = _enum(
    "MMAElementwiseOp",
    "addf mulf subf maxf minf divf addi muli subi divs divu negatef negates extf",
    "elementwise operation to apply to mma matrix",
)
PRUNING = _enum("Prune2To4SpMatFlag", "NONE PRUNE_ONLY PRUNE_AND_CHECK", "pruning strategy for 2:4 sparse matrix")
TRANSPOSE_MODE = _enum(
    "TransposeMode",
    "NON_TRANSPOSE TRANSPOSE CONJUGATE_TRANSPOSE",
    "transpose mode of sparse matrix supported by sparse tensor ops",
)
SPGEMM_STEP = _enum(
    "SpGEMMWorkEstimationOrComputeKind",
    "WORK_ESTIMATION COMPUTE",
    "choose whether spgemm_work_estimation_or_compute does work estimation or compute",
)
MAPPING_ID = _enum(
    "MappingId", "x y z " + " ".join(f"linear_dim_{n}" for n in range(10)), "Mapping ids for loop mapping"
)
PROCESSOR = _enum(
    "Processor", "block_x block_y block_z thread_x thread_y thread_z sequential", "processor for loop mapping"
)


class AddressSpaceAttr(
    EnumAttr, name="gpu.address_space", enum=ADDRESS_SPACE, syntax="`<` $value `>`", record="GPU_AddressSpaceAttr"
):
    """The memory space of a memref: the whole device's, a workgroup's, or one thread's."""

    @property
    def is_host_memory(self) -> bool:
        """Whether code for the CPU may treat it as the default space."""
        return bool(self.value == "global")


class DimensionAttr(EnumAttr, name="gpu.dim", enum=DIMENSION, record="GPU_DimensionAttr"):
    """An axis of the grid."""


class ReductionAttr(EnumAttr, name="gpu.all_reduce_op", enum=REDUCTION, record="GPU_AllReduceOperationAttr"):
    """How a reduction combines two values."""


class ShuffleModeAttr(EnumAttr, name="gpu.shuffle_mode", enum=SHUFFLE_MODE, record="GPU_ShuffleModeAttr"):
    """How a shuffle finds the lane to read from."""


class BroadcastAttr(EnumAttr, name="gpu.broadcast", enum=BROADCAST, record="GPU_BroadcastTypeAttr"):
    """Which lane a broadcast reads from."""


class MMAElementwiseAttr(EnumAttr, name="gpu.mma_element_wise", enum=MMA_ELEMENTWISE, record="MMAElementWiseAttr"):
    """What to compute for each element of a matrix."""


class PruningAttr(EnumAttr, name="gpu.prune_2to4_spmat_flag", enum=PRUNING, record="GPU_Prune2To4SpMatFlagAttr"):
    """Whether a matrix is pruned to two elements in every four, and then checked."""


class TransposeModeAttr(EnumAttr, name="gpu.mat_transpose_mode", enum=TRANSPOSE_MODE, record="GPU_TransposeModeAttr"):
    """Whether a sparse product transposes a factor."""


class SpGEMMStepAttr(
    EnumAttr,
    name="gpu.spgemm_work_estimation_or_compute_kind",
    enum=SPGEMM_STEP,
    record="GPU_SpGEMMWorkEstimationOrComputeKindAttr",
):
    """Which step of a product of two sparse matrices to run."""


class DeviceMapping(DialectAttr, syntax="`<` params `>`"):
    """An entry in the `mapping` of an `scf.forall`."""

    is_device_mapping: ClassVar[bool] = True


class BlockMappingAttr(DeviceMapping, name="gpu.block", record="GPUBlockMappingAttr"):
    """Spreads a loop over the blocks of the grid."""

    block: str = parameter(MAPPING_ID)


class WarpgroupMappingAttr(DeviceMapping, name="gpu.warpgroup", record="GPUWarpgroupMappingAttr"):
    """Spreads a loop over the groups of warps in a block."""

    warpgroup: str = parameter(MAPPING_ID)


class WarpMappingAttr(DeviceMapping, name="gpu.warp", record="GPUWarpMappingAttr"):
    """Spreads a loop over the warps of a block."""

    warp: str = parameter(MAPPING_ID)


class ThreadMappingAttr(DeviceMapping, name="gpu.thread", record="GPUThreadMappingAttr"):
    """Spreads a loop over the threads of a block."""

    thread: str = parameter(MAPPING_ID)


class LaneMappingAttr(DeviceMapping, name="gpu.lane", record="GPULaneMappingAttr"):
    """Spreads a loop over the lanes of a warp."""

    lane: str = parameter(MAPPING_ID)


class MemorySpaceMappingAttr(DeviceMapping, name="gpu.memory_space", record="GPUMemorySpaceMappingAttr"):
    """Names the memory in which to place a buffer."""

    address_space: str = parameter(ADDRESS_SPACE)


class MappingMaskAttr(DialectAttr, name="gpu.mask", syntax="`<` params `>`", record="GPUMappingMaskAttr"):
    """A bit for each processor, set if it takes part in a loop."""

    is_device_mask: ClassVar[bool] = True

    mask: int = parameter(IntegerKind(64, signed=False))


class LoopDimMappingAttr(
    DialectAttr, name="gpu.loop_dim_map", syntax="`<` struct(params) `>`", record="ParallelLoopDimMappingAttr"
):
    """Where one loop of an `scf.parallel` runs. `map` gives its iteration from the processor's id, and `bound` the
    number of processors from its number of iterations."""

    processor: str = parameter(PROCESSOR)
    map: AffineMap = parameter(AffineMap)
    bound: AffineMap = parameter(AffineMap)
