"""Transfers that are known to stay in bounds, and chains of reads and writes of one tensor."""

from __future__ import annotations

from brogue.dialects import tensor
from brogue.dialects.memref.rules.casts import ranked_source
from brogue.dialects.tensor.rules.casts import precise_source, write_before_cast
from brogue.dialects.vector.constraints import Dimension, dimensions, vector_with
from brogue.dialects.vector.masks import masking_op
from brogue.dialects.vector.rules.facts import UNIT, Constants, splat, uniform_mask
from brogue.dialects.vector.shapes import Broadcast, Transpose
from brogue.dialects.vector.transfers import Transfer, TransferRead, TransferWrite
from brogue.interfaces.index_lists import constant_index, same_indices
from brogue.ir.affine_expr import DIM
from brogue.ir.core import Operation, Value
from brogue.rewrite import Rewriter, RuleSet, constant_of

RULES = RuleSet(mirror=False)


def _axes(op: Transfer) -> list[int | None]:
    """The dimension of the base that each dimension of the vector runs along; None for a broadcast."""
    return [expr.value if expr.kind == DIM else None for expr in op.permutation_map.results]


def _extents(op: Transfer) -> list[Dimension]:
    """How far the transfer reaches along each dimension of the base."""
    reach = dict(zip(_axes(op), dimensions(op.vector.type), strict=False))
    return [reach.get(axis, UNIT) for axis in range(len(op.indices))]


def _keeps_elements(op: Transfer) -> bool:
    """A transfer may instead reinterpret bits, and then covers other elements than its shape says."""
    element, vector = op.base.type.element_type, op.vector.type
    inner = dimensions(vector)[len(op.permutation_map.results) :]
    return element is (vector_with(inner, vector.element_type) if inner else vector.element_type)


def _is_unmasked(op: Transfer) -> bool:
    return op.mask is None and masking_op(op) is None


def _same_place(first: Transfer, second: Transfer) -> bool:
    return (
        first.indices == second.indices
        and first.vector.type is second.vector.type
        and first.permutation_map is second.permutation_map
    )


def _are_apart(first: Transfer, second: Transfer) -> bool:
    if first.vector.type is not second.vector.type or not _keeps_elements(first):
        return False
    for axis, extents in enumerate(zip(_extents(first), _extents(second), strict=True)):
        one, other = constant_index(first.indices[axis]), constant_index(second.indices[axis])
        if one is not None and other is not None:
            size, scalable = extents[0] if one < other else extents[1]
            if not scalable and abs(one - other) >= size:
                return True
    return False


def _proven_bounds(op: Transfer) -> list[bool]:
    axes, extents, shape = _axes(op), _extents(op), op.base.type.shape

    def fits(axis: int) -> bool:
        start, (size, scalable) = constant_index(op.indices[axis]), extents[axis]
        return start is not None and not scalable and 0 <= start <= shape[axis] - size

    flags = [known or (axis is not None and fits(axis)) for known, axis in zip(op.in_bounds, axes, strict=True)]
    if all(flag or axis is None for flag, axis in zip(flags, axes, strict=True)):
        return [True] * len(flags)
    return flags


def _simplify(op: TransferRead | TransferWrite) -> bool:
    if not all(op.in_bounds) and (flags := _proven_bounds(op)) != list(op.in_bounds):
        op.in_bounds = flags
    elif op.mask is not None and uniform_mask(op.mask):
        op.mask = None
    elif (source := ranked_source(op.base)) is not None:
        op.base = source
    else:
        return False
    return True


def _reads_back(read: TransferRead, write: TransferWrite) -> bool:
    """With a mask, the vector is read back only if its lanes all equal the padding."""
    if not _same_place(read, write) or not all(write.in_bounds) or masking_op(read) is not None:
        return False
    if read.mask is None:
        return write.mask is None
    lane = splat(constant_of(write.vector), write.vector.type)
    return write.mask in (None, read.mask) and lane is not None and lane is constant_of(read.padding)


@RULES.fold(TransferRead)
def fold_read(op: TransferRead, constants: Constants) -> Value | bool:
    write = op.base.op
    while isinstance(write, TransferWrite):
        if _reads_back(op, write):
            return write.vector
        write = write.base.op if _are_apart(write, op) else None
    if _simplify(op):
        return True
    source = precise_source(op.base)
    if source is not None:
        op.base = source
    return source is not None


@RULES.on(TransferRead)
def rearrange_written_vector(op: TransferRead, rewriter: Rewriter) -> Operation | None:
    """Reading just the elements that were written gives the written vector, broadcast and transposed."""
    write = op.base.op
    if not isinstance(write, TransferWrite) or write.indices != op.indices or _extents(write) != _extents(op):
        return None
    element = op.base.type.element_type
    if not all(_is_unmasked(t) and all(t.in_bounds) and t.vector.type.element_type is element for t in (op, write)):
        return None
    read, written = _axes(op), _axes(write)
    if not set(written) <= set(read):
        return None
    order = [index for index, axis in enumerate(read) if axis not in written] + [read.index(axis) for axis in written]
    shape = dimensions(op.vector.type)
    wide = Broadcast(write.vector, result_types=[vector_with([shape[index] for index in order], element)])
    return Transpose(wide.vector, [order.index(index) for index in range(len(order))], result_types=op.result_types)


def _covers_base(op: Transfer) -> bool:
    is_whole = op.permutation_map.is_identity and op.vector.type.shape == op.base.type.shape != ()
    return is_whole and all(op.in_bounds) and _is_unmasked(op) and set(map(constant_index, op.indices)) == {0}


@RULES.fold(TransferWrite)
def fold_write(op: TransferWrite, constants: Constants) -> Value | bool:
    read = op.vector.op
    if isinstance(read, TransferRead) and op.results and read.base.type is op.base.type:
        copies_all = _covers_base(read) and _covers_base(op)
        if copies_all or (read.base is op.base and _same_place(read, op) and read.mask is op.mask is None):
            return read.base
    return _simplify(op)


@RULES.on(TransferWrite)
def write_before_tensor_cast(op: TransferWrite, rewriter: Rewriter) -> list[Value] | None:
    return write_before_cast(op, rewriter) if masking_op(op) is None else None


@RULES.on(TransferWrite)
def skip_overwritten_write(op: TransferWrite, rewriter: Rewriter) -> bool:
    later = op
    while isinstance(earlier := later.base.op, TransferWrite) and masking_op(op) is None:
        if _same_place(earlier, op) and earlier.mask is op.mask:
            later.base = earlier.base
            rewriter.modified(later)
            return True
        if not _are_apart(earlier, op) or not earlier.result.has_one_use:
            break
        later = earlier
    return False


def _only_user(op: Operation) -> Operation | None:
    return op.result.users[0] if len(op.results) == 1 and op.result.has_one_use else None


@RULES.on(TransferWrite)
def write_into_slice_of_destination(op: TransferWrite, rewriter: Rewriter) -> bool:
    """A tensor that is written whole, cut and inserted into another may as well be that other's slice."""
    cut = _only_user(op)
    insert = None if cut is None else _only_user(cut)
    if not isinstance(cut, tensor.ExtractSlice) or not isinstance(insert, tensor.InsertSlice):
        return False
    taken, placed, rank = cut.slice, insert.slice, len(op.permutation_map.results)
    if insert.source is not cut.result or op.mask is not None or not cut.result.type.rank == rank == len(op.indices):
        return False
    starts, steps = [*taken.offsets, *op.indices], [*taken.strides, *placed.strides]
    if set(map(constant_index, starts)) - {0} or set(map(constant_index, steps)) - {1}:
        return False
    if not same_indices(taken.sizes, placed.sizes) or _extents(op) != [(size, False) for size in op.base.type.shape]:
        return False
    rewriter.point_before(insert)
    part = tensor.ExtractSlice(insert.dest, **placed.fields(), result_types=cut.result_types, location=cut.location)
    write = TransferWrite(
        op.vector, part.result, op.indices, op.permutation_map, None, [False] * rank, result_types=cut.result_types
    )
    insert.source = write.result
    rewriter.modified(insert)
    return True
