"""Ops that describe buffers to a library of sparse matrices."""

from __future__ import annotations

from brogue.declare import Operand, VariadicOperand, operand, prop, result
from brogue.declare.type_constraints import exactly
from brogue.dialects.gpu.asynchronous import ASYNC_TOKEN, DEPENDENCIES, AsyncOp
from brogue.dialects.gpu.attributes import PruningAttr
from brogue.dialects.gpu.types import AsyncTokenType, DenseHandleType, SparseHandleType
from brogue.ir.core import Value
from brogue.ir.types import INDEX, IndexType, MemRefType

DENSE = exactly(DenseHandleType(), "dense tensor handle type")
SPARSE = exactly(SparseHandleType(), "sparse matrix handle type")


class CreateDnTensor(
    AsyncOp,
    name="gpu.create_dn_tensor",
    syntax=f"{DEPENDENCIES} $memref `,` $dims attr-dict `:` type($dims) `into` type($memref)",
):
    """A handle for a dense vector or matrix."""

    memref: Operand[MemRefType] = operand(MemRefType)
    dims: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    dn_tensor: Value[DenseHandleType] = result(DENSE, name="dnTensor")
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class DestroyDnTensor(AsyncOp, name="gpu.destroy_dn_tensor", syntax=f"{DEPENDENCIES} $dnTensor attr-dict"):
    """Frees the handle of a dense vector or matrix."""

    dn_tensor: Operand[DenseHandleType] = operand(DENSE, name="dnTensor")
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class CreateCoo(
    AsyncOp,
    name="gpu.create_coo",
    syntax=f"""{DEPENDENCIES} $rows `,` $cols `,` $nnz `,` $rowIdxs `,` $colIdxs `,` $values attr-dict `:`
        type($rowIdxs) `,` type($colIdxs) `,` type($values)""",
):
    """A handle for a matrix with one buffer of rows and one of columns."""

    rows: Operand[IndexType] = operand(INDEX)
    cols: Operand[IndexType] = operand(INDEX)
    nnz: Operand[IndexType] = operand(INDEX)
    row_idxs: Operand[MemRefType] = operand(MemRefType, name="rowIdxs")
    col_idxs: Operand[MemRefType] = operand(MemRefType, name="colIdxs")
    values: Operand[MemRefType] = operand(MemRefType)
    spmat: Value[SparseHandleType] = result(SPARSE)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class CreateCooAoS(
    AsyncOp,
    name="gpu.create_coo_aos",
    syntax=f"""{DEPENDENCIES} $rows `,` $cols `,` $nnz `,` $idxs `,` $values attr-dict `:` type($idxs) `,`
        type($values)""",
):
    """A handle for a matrix with one buffer of pairs of a row and a column."""

    rows: Operand[IndexType] = operand(INDEX)
    cols: Operand[IndexType] = operand(INDEX)
    nnz: Operand[IndexType] = operand(INDEX)
    idxs: Operand[MemRefType] = operand(MemRefType)
    values: Operand[MemRefType] = operand(MemRefType)
    spmat: Value[SparseHandleType] = result(SPARSE)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class CreateCsr(
    AsyncOp,
    name="gpu.create_csr",
    syntax=f"""{DEPENDENCIES} $rows `,` $cols `,` $nnz `,` $rowPos `,` $colIdxs `,` $values attr-dict `:`
        type($rowPos) `,` type($colIdxs) `,` type($values)""",
):
    """A handle for a matrix with compressed rows."""

    rows: Operand[IndexType] = operand(INDEX)
    cols: Operand[IndexType] = operand(INDEX)
    nnz: Operand[IndexType] = operand(INDEX)
    row_pos: Operand[MemRefType] = operand(MemRefType, name="rowPos")
    col_idxs: Operand[MemRefType] = operand(MemRefType, name="colIdxs")
    values: Operand[MemRefType] = operand(MemRefType)
    spmat: Value[SparseHandleType] = result(SPARSE)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class CreateCsc(
    AsyncOp,
    name="gpu.create_csc",
    syntax=f"""{DEPENDENCIES} $rows `,` $cols `,` $nnz `,` $colPos `,` $rowIdxs `,` $values attr-dict `:`
        type($colPos) `,` type($rowIdxs) `,` type($values)""",
):
    """A handle for a matrix with compressed columns."""

    rows: Operand[IndexType] = operand(INDEX)
    cols: Operand[IndexType] = operand(INDEX)
    nnz: Operand[IndexType] = operand(INDEX)
    col_pos: Operand[MemRefType] = operand(MemRefType, name="colPos")
    row_idxs: Operand[MemRefType] = operand(MemRefType, name="rowIdxs")
    values: Operand[MemRefType] = operand(MemRefType)
    spmat: Value[SparseHandleType] = result(SPARSE)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class CreateBsr(
    AsyncOp,
    name="gpu.create_bsr",
    syntax=f"""{DEPENDENCIES} $brows `,` $bcols `,` $bnnz `,` $rBlockSize `,` $cBlockSize `,` $bRowPos `,`
        $bColIdxs `,` $values attr-dict `:` type($bRowPos) `,` type($bColIdxs) `,` type($values)""",
):
    """A handle for a matrix with compressed rows of dense blocks."""

    brows: Operand[IndexType] = operand(INDEX)
    bcols: Operand[IndexType] = operand(INDEX)
    bnnz: Operand[IndexType] = operand(INDEX)
    r_block_size: Operand[IndexType] = operand(INDEX, name="rBlockSize")
    c_block_size: Operand[IndexType] = operand(INDEX, name="cBlockSize")
    b_row_pos: Operand[MemRefType] = operand(MemRefType, name="bRowPos")
    b_col_idxs: Operand[MemRefType] = operand(MemRefType, name="bColIdxs")
    values: Operand[MemRefType] = operand(MemRefType)
    spmat: Value[SparseHandleType] = result(SPARSE)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class Create2To4SpMat(
    AsyncOp,
    name="gpu.create_2to4_spmat",
    syntax=f"{DEPENDENCIES} `{{` $pruneFlag `}}` $rows `,` $cols `,` $memref attr-dict `:` type($memref)",
):
    """A handle for a matrix in which two of every four elements are zero."""

    rows: Operand[IndexType] = operand(INDEX)
    cols: Operand[IndexType] = operand(INDEX)
    prune_flag: str = prop(PruningAttr, default="PRUNE_AND_CHECK", kw_only=True, name="pruneFlag")
    memref: Operand[MemRefType] = operand(MemRefType)
    sp_mat: Value[SparseHandleType] = result(SPARSE, name="spMat")
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class DestroySpMat(AsyncOp, name="gpu.destroy_sp_mat", syntax=f"{DEPENDENCIES} $spmat attr-dict"):
    """Frees the handle of a sparse matrix."""

    spmat: Operand[SparseHandleType] = operand(SPARSE)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class SpMatGetSize(AsyncOp, name="gpu.spmat_get_size", syntax=f"{DEPENDENCIES} $spmat attr-dict"):
    """The numbers of rows, columns and stored elements of a sparse matrix."""

    spmat: Operand[SparseHandleType] = operand(SPARSE)
    rows: Value[IndexType] = result(INDEX)
    cols: Value[IndexType] = result(INDEX)
    nnz: Value[IndexType] = result(INDEX)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class SetCsrPointers(
    AsyncOp,
    name="gpu.set_csr_pointers",
    syntax=f"""{DEPENDENCIES} $spmat `,` $positions `,` $coordinates `,` $values attr-dict `:` type($positions) `,`
        type($coordinates) `,` type($values)""",
):
    """Gives a matrix with compressed rows other buffers."""

    spmat: Operand[SparseHandleType] = operand(SPARSE)
    positions: Operand[MemRefType] = operand(MemRefType)
    coordinates: Operand[MemRefType] = operand(MemRefType)
    values: Operand[MemRefType] = operand(MemRefType)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)
