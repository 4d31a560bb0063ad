"""Products that a library of sparse matrices computes."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import TYPE_ATTR, Operand, VariadicOperand, operand, prop, result
from brogue.declare.type_constraints import exactly
from brogue.dialects.gpu.asynchronous import ASYNC_TOKEN, DEPENDENCIES, AsyncOp
from brogue.dialects.gpu.attributes import SpGEMMStepAttr, TransposeModeAttr
from brogue.dialects.gpu.sparse_handles import DENSE, SPARSE
from brogue.dialects.gpu.types import AsyncTokenType, DenseHandleType, SparseHandleType, SpGEMMHandleType
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import INDEX, IndexType, MemRefType

SPGEMM = exactly(SpGEMMHandleType(), "SpGEMM operation handle type")
_MODE_A, _MODE_B = "(`{` $modeA^ `}`)?", "(`{` $modeB^ `}`)?"


class SpMVBufferSize(
    AsyncOp,
    name="gpu.spmv_buffer_size",
    syntax=f"{DEPENDENCIES} $spmatA {_MODE_A} `,` $dnX `,` $dnY attr-dict `into` $computeType",
):
    """The size of the workspace that `gpu.spmv` needs."""

    mode_a: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeA")
    spmat_a: Operand[SparseHandleType] = operand(SPARSE, name="spmatA")
    dn_x: Operand[DenseHandleType] = operand(DENSE, name="dnX")
    dn_y: Operand[DenseHandleType] = operand(DENSE, name="dnY")
    compute_type: Type = prop(TYPE_ATTR, name="computeType")
    buffer_sz: Value[IndexType] = result(INDEX, name="bufferSz")
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class SpMV(
    AsyncOp,
    name="gpu.spmv",
    syntax=f"""{DEPENDENCIES} $spmatA {_MODE_A} `,` $dnX `,` $dnY `,` $buffer attr-dict `:` type($buffer) `into`
        $computeType""",
):
    """Multiplies a sparse matrix and a dense vector."""

    mode_a: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeA")
    spmat_a: Operand[SparseHandleType] = operand(SPARSE, name="spmatA")
    dn_x: Operand[DenseHandleType] = operand(DENSE, name="dnX")
    dn_y: Operand[DenseHandleType] = operand(DENSE, name="dnY")
    compute_type: Type = prop(TYPE_ATTR, name="computeType")
    buffer: Operand[MemRefType] = operand(MemRefType)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class SpMMBufferSize(
    AsyncOp,
    name="gpu.spmm_buffer_size",
    syntax=f"""{DEPENDENCIES} $spmatA {_MODE_A} `,` $dnmatB {_MODE_B} `,` $dnmatC attr-dict `:` type($bufferSzs)
        `into` $computeType""",
):
    """The sizes of the workspaces that `gpu.spmm` needs."""

    mode_a: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeA")
    mode_b: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeB")
    spmat_a: Operand[SparseHandleType] = operand(SPARSE, name="spmatA")
    dnmat_b: Operand[DenseHandleType] = operand(DENSE, name="dnmatB")
    dnmat_c: Operand[DenseHandleType] = operand(DENSE, name="dnmatC")
    compute_type: Type = prop(TYPE_ATTR, name="computeType")
    buffer_szs: Sequence[Value[IndexType]] = result(INDEX, variadic=True, name="bufferSzs")
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class SpMM(
    AsyncOp,
    name="gpu.spmm",
    syntax=f"""{DEPENDENCIES} $spmatA {_MODE_A} `,` $dnmatB {_MODE_B} `,` $dnmatC `,` $buffers attr-dict `:`
        type($buffers) `into` $computeType""",
):
    """Multiplies a sparse matrix and a dense one."""

    mode_a: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeA")
    mode_b: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeB")
    spmat_a: Operand[SparseHandleType] = operand(SPARSE, name="spmatA")
    dnmat_b: Operand[DenseHandleType] = operand(DENSE, name="dnmatB")
    dnmat_c: Operand[DenseHandleType] = operand(DENSE, name="dnmatC")
    compute_type: Type = prop(TYPE_ATTR, name="computeType")
    buffers: VariadicOperand[MemRefType] = operand(MemRefType, variadic=True)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class SDDMMBufferSize(
    AsyncOp,
    name="gpu.sddmm_buffer_size",
    syntax=f"{DEPENDENCIES} $dnmatA {_MODE_A} `,` $dnmatB {_MODE_B} `,` $spmatC attr-dict `into` $computeType",
):
    """The size of the workspace that `gpu.sddmm` needs."""

    mode_a: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeA")
    mode_b: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeB")
    dnmat_a: Operand[DenseHandleType] = operand(DENSE, name="dnmatA")
    dnmat_b: Operand[DenseHandleType] = operand(DENSE, name="dnmatB")
    spmat_c: Operand[SparseHandleType] = operand(SPARSE, name="spmatC")
    compute_type: Type = prop(TYPE_ATTR, name="computeType")
    buffer_sz: Value[IndexType] = result(INDEX, name="bufferSz")
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class SDDMM(
    AsyncOp,
    name="gpu.sddmm",
    syntax=f"""{DEPENDENCIES} $dnmatA {_MODE_A} `,` $dnmatB {_MODE_B} `,` $spmatC `,` $buffer attr-dict `:`
        type($buffer) `into` $computeType""",
):
    """Computes those elements of the product of two dense matrices that a sparse one stores."""

    mode_a: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeA")
    mode_b: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeB")
    dnmat_a: Operand[DenseHandleType] = operand(DENSE, name="dnmatA")
    dnmat_b: Operand[DenseHandleType] = operand(DENSE, name="dnmatB")
    spmat_c: Operand[SparseHandleType] = operand(SPARSE, name="spmatC")
    compute_type: Type = prop(TYPE_ATTR, name="computeType")
    buffer: Operand[MemRefType] = operand(MemRefType)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class SpGEMMCreateDescr(AsyncOp, name="gpu.spgemm_create_descr", syntax=f"{DEPENDENCIES} attr-dict"):
    """Starts a product of two sparse matrices."""

    desc: Value[SpGEMMHandleType] = result(SPGEMM)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class SpGEMMDestroyDescr(AsyncOp, name="gpu.spgemm_destroy_descr", syntax=f"{DEPENDENCIES} $desc attr-dict"):
    """Frees the state of a product of two sparse matrices."""

    desc: Operand[SpGEMMHandleType] = operand(SPGEMM)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class SpGEMMWorkEstimationOrCompute(
    AsyncOp,
    name="gpu.spgemm_work_estimation_or_compute",
    syntax=f"""{DEPENDENCIES} `{{` $kind `}}` $spmatA {_MODE_A} `,` $spmatB {_MODE_B} `,` $spmatC `,` $desc `,`
        $bufferSz `,` $buffer attr-dict `:` $computeType `into` type($buffer)""",
):
    """Runs one step of a product of two sparse matrices, and gives the size of the workspace that it needs."""

    desc: Operand[SpGEMMHandleType] = operand(SPGEMM)
    mode_a: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeA")
    mode_b: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeB")
    spmat_a: Operand[SparseHandleType] = operand(SPARSE, name="spmatA")
    spmat_b: Operand[SparseHandleType] = operand(SPARSE, name="spmatB")
    spmat_c: Operand[SparseHandleType] = operand(SPARSE, name="spmatC")
    compute_type: Type = prop(TYPE_ATTR, name="computeType")
    buffer_sz: Operand[IndexType] = operand(INDEX, name="bufferSz")
    buffer: Operand[MemRefType] = operand(MemRefType)
    kind: str = prop(SpGEMMStepAttr)
    buffer_sz_new: Value[IndexType] = result(INDEX, name="bufferSzNew")
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class SpGEMMCopy(
    AsyncOp,
    name="gpu.spgemm_copy",
    syntax=f"""{DEPENDENCIES} $spmatA {_MODE_A} `,` $spmatB {_MODE_B} `,` $spmatC `,` $desc attr-dict `:`
        $computeType""",
):
    """Copies the product of two sparse matrices into the third."""

    desc: Operand[SpGEMMHandleType] = operand(SPGEMM)
    mode_a: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeA")
    mode_b: str = prop(TransposeModeAttr, default="NON_TRANSPOSE", kw_only=True, name="modeB")
    spmat_a: Operand[SparseHandleType] = operand(SPARSE, name="spmatA")
    spmat_b: Operand[SparseHandleType] = operand(SPARSE, name="spmatB")
    spmat_c: Operand[SparseHandleType] = operand(SPARSE, name="spmatC")
    compute_type: Type = prop(TYPE_ATTR, name="computeType")
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)
