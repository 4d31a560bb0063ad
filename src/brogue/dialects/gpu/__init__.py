"""The `gpu` dialect: kernels, and the host code that launches them.

The ops of `launches` start a grid of threads, on a region or on one of the `kernels`, and those of `host` manage the
device's memory. In a kernel, `ids` tell a thread where it is, and the ops of `groups` and `matrices` involve many
threads. `loop_mapping` and `distribution` turn parallel loops into launches, and `outlining` turns their bodies into
kernels. `conversions.to_spirv` compiles those, and `targets.vulkan` runs them.
"""

from typing import TYPE_CHECKING

from brogue.dialects.gpu import attributes, objects, types
from brogue.dialects.gpu.attributes import (
    AddressSpaceAttr,
    BlockMappingAttr,
    BroadcastAttr,
    DimensionAttr,
    LaneMappingAttr,
    LoopDimMappingAttr,
    MappingMaskAttr,
    MemorySpaceMappingAttr,
    MMAElementwiseAttr,
    PruningAttr,
    ReductionAttr,
    ShuffleModeAttr,
    SpGEMMStepAttr,
    ThreadMappingAttr,
    TransposeModeAttr,
    WarpgroupMappingAttr,
    WarpMappingAttr,
)
from brogue.dialects.gpu.checks import verify_attribute
from brogue.dialects.gpu.objects import KernelMetadataAttr, KernelTableAttr, ObjectAttr, SelectObjectAttr
from brogue.dialects.gpu.types import AsyncTokenType, DenseHandleType, MMAMatrixType, SparseHandleType, SpGEMMHandleType
from brogue.ir.dialect import Dialect, LazyOps

DIALECT = Dialect(
    "gpu",
    [attributes, objects, types],
    verify_attribute=verify_attribute,
    rules="brogue.dialects.gpu.rules",
    summary="Kernels, and the host code that launches them",
)
_ops = LazyOps(DIALECT, globals(), "ids kernels launches host groups matrices sparse_handles sparse_products")

if TYPE_CHECKING:
    from brogue.dialects.gpu.groups import (
        AllReduce,
        Barrier,
        Rotate,
        Shuffle,
        SubgroupBroadcast,
        SubgroupReduce,
        WarpExecuteOnLane0,
        Yield,
    )
    from brogue.dialects.gpu.host import (
        Alloc,
        Dealloc,
        HostRegister,
        HostUnregister,
        Memcpy,
        Memset,
        SetDefaultDevice,
        Wait,
    )
    from brogue.dialects.gpu.ids import (
        BlockDim,
        BlockId,
        ClusterBlockId,
        ClusterDim,
        ClusterDimBlocks,
        ClusterId,
        GlobalId,
        GridDim,
        LaneId,
        NumSubgroups,
        SubgroupId,
        SubgroupSize,
        ThreadId,
    )
    from brogue.dialects.gpu.kernels import Binary, DynamicSharedMemory, Func, Module, Printf, Return
    from brogue.dialects.gpu.launches import Launch, LaunchFunc, Terminator
    from brogue.dialects.gpu.matrices import (
        SubgroupMmaCompute,
        SubgroupMmaConstantMatrix,
        SubgroupMmaElementwise,
        SubgroupMmaExtractThreadLocal,
        SubgroupMmaInsertThreadLocal,
        SubgroupMmaLoadMatrix,
        SubgroupMmaStoreMatrix,
    )
    from brogue.dialects.gpu.sparse_handles import (
        Create2To4SpMat,
        CreateBsr,
        CreateCoo,
        CreateCooAoS,
        CreateCsc,
        CreateCsr,
        CreateDnTensor,
        DestroyDnTensor,
        DestroySpMat,
        SetCsrPointers,
        SpMatGetSize,
    )
    from brogue.dialects.gpu.sparse_products import (
        SDDMM,
        SDDMMBufferSize,
        SpGEMMCopy,
        SpGEMMCreateDescr,
        SpGEMMDestroyDescr,
        SpGEMMWorkEstimationOrCompute,
        SpMM,
        SpMMBufferSize,
        SpMV,
        SpMVBufferSize,
    )
else:
    __getattr__, __dir__ = _ops.find, _ops.names

__all__ = [
    "DIALECT",
    "SDDMM",
    "AddressSpaceAttr",
    "AllReduce",
    "Alloc",
    "AsyncTokenType",
    "Barrier",
    "Binary",
    "BlockDim",
    "BlockId",
    "BlockMappingAttr",
    "BroadcastAttr",
    "ClusterBlockId",
    "ClusterDim",
    "ClusterDimBlocks",
    "ClusterId",
    "Create2To4SpMat",
    "CreateBsr",
    "CreateCoo",
    "CreateCooAoS",
    "CreateCsc",
    "CreateCsr",
    "CreateDnTensor",
    "Dealloc",
    "DenseHandleType",
    "DestroyDnTensor",
    "DestroySpMat",
    "DimensionAttr",
    "DynamicSharedMemory",
    "Func",
    "GlobalId",
    "GridDim",
    "HostRegister",
    "HostUnregister",
    "KernelMetadataAttr",
    "KernelTableAttr",
    "LaneId",
    "LaneMappingAttr",
    "Launch",
    "LaunchFunc",
    "LoopDimMappingAttr",
    "MMAElementwiseAttr",
    "MMAMatrixType",
    "MappingMaskAttr",
    "Memcpy",
    "MemorySpaceMappingAttr",
    "Memset",
    "Module",
    "NumSubgroups",
    "ObjectAttr",
    "Printf",
    "PruningAttr",
    "ReductionAttr",
    "Return",
    "Rotate",
    "SDDMMBufferSize",
    "SelectObjectAttr",
    "SetCsrPointers",
    "SetDefaultDevice",
    "Shuffle",
    "ShuffleModeAttr",
    "SpGEMMCopy",
    "SpGEMMCreateDescr",
    "SpGEMMDestroyDescr",
    "SpGEMMHandleType",
    "SpGEMMStepAttr",
    "SpGEMMWorkEstimationOrCompute",
    "SpMM",
    "SpMMBufferSize",
    "SpMV",
    "SpMVBufferSize",
    "SpMatGetSize",
    "SparseHandleType",
    "SubgroupBroadcast",
    "SubgroupId",
    "SubgroupMmaCompute",
    "SubgroupMmaConstantMatrix",
    "SubgroupMmaElementwise",
    "SubgroupMmaExtractThreadLocal",
    "SubgroupMmaInsertThreadLocal",
    "SubgroupMmaLoadMatrix",
    "SubgroupMmaStoreMatrix",
    "SubgroupReduce",
    "SubgroupSize",
    "Terminator",
    "ThreadId",
    "ThreadMappingAttr",
    "TransposeModeAttr",
    "Wait",
    "WarpExecuteOnLane0",
    "WarpMappingAttr",
    "WarpgroupMappingAttr",
    "Yield",
]
