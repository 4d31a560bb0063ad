"""`--fold-memref-alias-ops`: makes loads and stores through a view use the view's source.

An access through a subview or a reshape gets indices into the source, and two subviews in a row become one. The greedy
driver repeats that, and erases the views that are left unused. An access to a vector covers more than the element at
its indices, so it is changed only where its other elements stay the same too.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import affine, memref, vector
from brogue.dialects.affine.composing import folded_apply
from brogue.dialects.memref.layouts import keeps_layout, strided_layout, subview_type
from brogue.dialects.memref.rules.metadata import extracted_layout, use_known_metadata
from brogue.dialects.vector.transfers import Transfer
from brogue.interfaces.index_lists import Index, constant_index, mix, with_constants
from brogue.interfaces.views import Slice
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import dim, symbol
from brogue.ir.core import Operation, Value
from brogue.ir.operands import as_value
from brogue.ir.types import INDEX, VectorType
from brogue.passes.registry import define_pass
from brogue.rewrite import Rewriter, RuleSet
from brogue.rewrite.greedy import apply_as_pass
from brogue.support.hints import Any, Final

RULES: Final = RuleSet(mirror=False)
RULES.on(memref.ExtractStridedMetadata)(use_known_metadata)

Reshape = memref.ExpandShape | memref.CollapseShape

# The field that holds the buffer of each kind of access. All have `indices`.
_OF_ELEMENTS: Final = {"memref.load": "memref", "memref.store": "memref"}
_OF_VECTORS: Final = {f"vector.{name}": "base" for name in ("load", "store", "maskedload", "maskedstore")}
_TRANSFERS: Final = {"vector.transfer_read": "base", "vector.transfer_write": "base"}
_OF_MATRICES: Final = {"gpu.subgroup_mma_load_matrix": "source", "gpu.subgroup_mma_store_matrix": "target"}
_BUFFER_FIELDS: Final = _OF_ELEMENTS | _OF_VECTORS | _TRANSFERS | _OF_MATRICES


@define_pass("fold-memref-alias-ops", title="FoldMemRefAliasOpsPass")
def fold_memref_alias_ops(op: Operation) -> None:
    """Fold subviews and reshapes into the loads and stores that use them."""
    apply_as_pass(op, RULES)


def _kept_dims(view: memref.SubView) -> list[int]:
    dropped = view.dropped_dims()
    return [at for at in range(view.source.type.rank) if at not in dropped]


def _has_unit_strides(view: memref.SubView) -> bool:
    return all(constant_index(stride) == 1 for stride in view.slice.strides)


def _through_subview(view: memref.SubView, indices: Sequence[Index]) -> list[Value]:
    given, part = dict(zip(_kept_dims(view), indices, strict=True)), view.slice
    return [
        as_value(folded_apply(symbol(0) + symbol(1) * symbol(2), [offset, given.get(at, 0), stride]), INDEX)
        for at, (offset, stride) in enumerate(zip(part.offsets, part.strides, strict=True))
    ]


def _through_expansion(view: memref.ExpandShape, indices: Sequence[Value], are_in_bounds: bool) -> list[Value]:
    sizes, joined = mix(view.static_output_shape, view.output_shape), []
    for group in view.reassociation:
        digits, basis = [indices[at] for at in group], [sizes[at] for at in group]
        joined.append(affine.LinearizeIndex.build(digits, basis, are_in_bounds).result if group[1:] else digits[0])
    return joined


def _through_collapse(view: memref.CollapseShape, indices: Sequence[Value]) -> list[Value]:
    if not view.reassociation:
        return [as_value(0, INDEX) for _ in view.src.type.shape]
    sizes = extracted_layout(memref.ExtractStridedMetadata(view.src)).sizes
    split: list[Value] = []
    for index, group in zip(indices, view.reassociation, strict=True):
        split += affine.DelinearizeIndex.build(index, [sizes[at] for at in group]).results if group[1:] else [index]
    return split


def _extent(op: Any) -> list[bool]:
    """For each of the buffer's last dimensions, from the last back, whether the access goes on along it."""
    if op.name in _OF_ELEMENTS:
        return []
    if op.name in _OF_MATRICES:  # the distance between its rows is an attribute
        return [True]
    type = op.result_types[0] if op.results else op.value_to_store.type
    if type is getattr(op, _BUFFER_FIELDS[op.name]).type.element_type:
        return []
    assert isinstance(type, VectorType)
    return [size != 1 or scalable for size, scalable in zip(type.shape, type.scalable, strict=True)][::-1]


def _keeps_rows(op: Operation, view: memref.SubView | Reshape) -> bool:
    """Whether the last dimensions of the view, as far as the access covers them, step like those of its source."""
    source, extent = view.operands[0].type, _extent(op)
    if any(extent) and strided_layout(source)[0][-1:] not in ((), (1,)):
        return False
    for back, goes_on in enumerate(extent[: view.result.type.rank], 1):
        if not goes_on:
            continue
        if isinstance(view, memref.SubView):
            at = _kept_dims(view)[-back]
            if at != source.rank - back or constant_index(view.slice.strides[at]) != 1:
                return False
        elif back > source.rank or any(group[1:] for group in view.reassociation[::-1][: back - 1]):
            return False
    return True


def _transfer_map(op: Transfer, view: memref.SubView | Reshape) -> AffineMap | None:
    """The permutation map for the view's source, if the transfer may use that: its bounds are not the view's."""
    map, rank = op.permutation_map, view.operands[0].type.rank
    if isinstance(view, memref.SubView):
        if not all(op.in_bounds) or not _has_unit_strides(view):
            return None
        return map.replace([dim(at) for at in _kept_dims(view)], (), rank, 0)
    count = len(map.results)
    if not isinstance(view, memref.ExpandShape) or op.name != "vector.transfer_read":
        return None
    if not map.is_minor_identity or count > rank:
        return None
    is_split = [bool(group[1:]) for group in view.reassociation[rank - count :]]
    if any(is_split[1:]) or (any(is_split) and not op.in_bounds[0]):
        return None
    return AffineMap.minor_identity(rank, count)


@RULES.on()
def access_source(op: Any, rewriter: Rewriter) -> Operation | None:
    field = _BUFFER_FIELDS.get(op.name)
    view = field and getattr(op, field).op
    if not field or not isinstance(view, memref.SubView | Reshape) or 0 in view.result.type.shape:
        return None
    changed: dict[str, Any] = {field: view.operands[0]}
    if isinstance(op, Transfer):
        changed["permutation_map"] = _transfer_map(op, view)
        if changed["permutation_map"] is None:
            return None
    elif not _keeps_rows(op, view) or (op.name in _OF_MATRICES and not isinstance(view, memref.SubView)):
        return None
    indices: Sequence[Value] = op.indices
    with rewriter, rewriter.point_before(op.parent_op if isinstance(op.parent_op, vector.Mask) else op):
        if isinstance(view, memref.SubView):
            changed["indices"] = _through_subview(view, indices)
        elif isinstance(view, memref.ExpandShape):
            changed["indices"] = _through_expansion(view, indices, op.name in _OF_ELEMENTS)
        else:
            changed["indices"] = _through_collapse(view, indices)
    new: Operation = op.clone()
    for name, value in changed.items():
        setattr(new, name, value)
    return new


@RULES.on(memref.SubView)
def merge_subviews(op: memref.SubView, rewriter: Rewriter) -> Operation | None:
    first = op.source.op
    if not isinstance(first, memref.SubView) or not _has_unit_strides(op) or not _has_unit_strides(first):
        return None
    kept, source, type = _kept_dims(first), first.source, op.result.type
    given = dict(zip(kept, op.slice.sizes, strict=True))
    sizes = [given.get(at, size) for at, size in enumerate(first.slice.sizes)]
    with rewriter:
        part = Slice(with_constants(_through_subview(first, op.slice.offsets), 0), sizes, first.slice.strides)
        if keeps_layout(subview_type(source.type, part), type):
            return memref.SubView(source, **part.fields(), result_types=[type])
        # The merged view knows more or less about its layout than the type says.
        dropped = first.dropped_dims() | {kept[at] for at in op.dropped_dims()}
        merged = memref.SubView.build(source, part.offsets, part.sizes, part.strides, sorted(dropped))
        return memref.Cast.build(merged, type)
