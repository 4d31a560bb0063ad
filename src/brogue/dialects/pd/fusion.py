"""`--pd-fuse`: merges what follows a product or a convolution into it, and removes what does nothing in inference.

The greedy driver applies these rules with the dialect's own, until nothing changes. A product with constant weights
becomes a layer. A constant scale or shift after a layer goes into its weights and bias, and an activation becomes its
attribute. A layer takes in an op only if nothing else uses its result, and only until it has an activation.
The transposes around the layers of a model with its channels last move down past elementwise ops, until they cancel.
"""

from __future__ import annotations

from typing import Any

from brogue.dialects.pd import ops
from brogue.dialects.pd.constants import array_of, constant, elements, name_of
from brogue.dialects.pd.rules import RULES
from brogue.dialects.pd.sizes import Tensor, lined_up
from brogue.ir.arrays import dtype_of
from brogue.ir.core import Operation, Value
from brogue.passes import define_pass
from brogue.rewrite import Rewriter, RuleSet, apply_rules

import numpy as np  # isort: skip

FUSION = RuleSet(mirror=False)

Layer = ops.Fc | ops.Conv2d | ops.Conv3d

# Each op that a layer can apply, with the attributes that become its parameters.
_ACTIVATIONS = {
    "pd.relu": (),
    "pd.relu6": (),
    "pd.sigmoid": (),
    "pd.tanh": (),
    "pd.swish": (),
    "pd.hard_swish": (),
    "pd.hard_sigmoid": ("slope", "offset"),
    "pd.leaky_relu": ("alpha",),
    "pd.gelu": (),
}


def activation_of(op: Operation) -> tuple[str, list[float]] | None:
    """The `activation` and `activation_parameters` that act like `op`, if there are any."""
    if op.name not in _ACTIVATIONS:
        return None
    name = "gelu_tanh" if isinstance(op, ops.Gelu) and op.approximate else op.name.removeprefix("pd.")
    return name, [getattr(op, parameter) for parameter in _ACTIVATIONS[op.name]]


def _open_layer(value: Tensor) -> Layer | None:
    """The layer that gives `value`, unless it ends with an activation or another op needs the value as it is."""
    layer = value.op
    return layer if isinstance(layer, Layer) and layer.activation is None and value.has_one_use else None


@FUSION.on(ops.Dropout)
def remove_dropout(op: ops.Dropout, rewriter: Rewriter) -> Value | Operation:
    return op.x if op.dropout_implementation == "upscale_in_train" else ops.Scale(op.x, 1 - op.dropout_prob)


@FUSION.on(ops.Matmul)
def product_to_fc(op: ops.Matmul, rewriter: Rewriter) -> Operation | None:
    weights, w = array_of(op.y), op.y
    if weights is None or weights.ndim != 2 or op.transpose_x:
        return None
    if op.transpose_y or op.alpha != 1:
        w = constant(np.multiply(weights.T if op.transpose_y else weights, op.alpha, order="C"), name_of(w))
    return ops.Fc(op.x, w, in_num_col_dims=op.x.type.rank - 1, result_types=op.result_types)


@FUSION.on(*_ACTIVATIONS)
def activation_into_layer(op: Any, rewriter: Rewriter) -> Value | None:
    layer, activation = _open_layer(op.x), activation_of(op)
    if layer is None or activation is None:
        return None
    layer.activation, layer.activation_parameters = activation
    rewriter.modified(layer)
    return layer.result


@FUSION.on(ops.BatchNorm)
def batch_norm_into_layer(op: ops.BatchNorm, rewriter: Rewriter) -> Operation | None:
    vectors = [array for each in op.operands[1:] if (array := array_of(each)) is not None]
    if len(vectors) < 4:
        return None
    shape = lined_up((-1,), op.x.type.rank, 1)
    scale, bias, mean, variance = (vector.astype(np.float64).reshape(shape) for vector in vectors)
    factor = scale / np.sqrt(variance + op.epsilon)
    return _absorb(op, op.x, factor, bias - mean * factor)


@FUSION.on(ops.ElementwiseAdd, ops.ElementwiseSub, ops.ElementwiseMul)
def bias_into_layer(
    op: ops.ElementwiseAdd | ops.ElementwiseSub | ops.ElementwiseMul, rewriter: Rewriter
) -> Operation | None:
    is_first = array_of(op.x) is None
    value, array = (op.x, array_of(op.y)) if is_first else (op.y, array_of(op.x))
    if array is None or array.ndim > value.type.rank:
        return None
    array = array.reshape(lined_up(array.shape, value.type.rank, op.axis))
    if isinstance(op, ops.ElementwiseMul):
        return _absorb(op, value, array, 0)
    if isinstance(op, ops.ElementwiseSub):
        return _absorb(op, value, 1, -array) if is_first else _absorb(op, value, -1, array)
    return _absorb(op, value, 1, array)


@FUSION.on(ops.Scale)
def scale_into_layer(op: ops.Scale, rewriter: Rewriter) -> Operation | None:
    return _absorb(op, op.x, op.scale, op.bias)


def _absorb(op: Operation, value: Tensor, factor: Any, shift: Any) -> Operation | None:
    """A layer that gives `value * factor + shift`, if they vary only from one output channel to the next.

    Its weights are new constants, since other ops may share the old ones.
    """
    layer = _open_layer(value)
    if layer is None:
        return None
    is_conv, w, dtype = not isinstance(layer, ops.Fc), layer.operands[1], dtype_of(value.type.element_type)
    axis, channels = (1, w.type.shape[0]) if is_conv else (value.type.rank - 1, w.type.shape[1])
    for term in (factor, shift):
        if channels < 0 or any(
            size not in (1, channels if at == axis else 1) for at, size in enumerate(np.shape(term))
        ):
            return None
    factor, shift = np.ravel(factor), np.ravel(shift)
    old_bias = np.zeros(1) if layer.bias is None else array_of(layer.bias)
    weights, is_scaled = array_of(w), (factor != 1).any()
    if old_bias is None or not np.isfinite(factor.astype(dtype)).all() or (is_scaled and weights is None):
        return None
    name = name_of(w)
    if is_scaled and weights is not None:
        w = constant(weights * factor.astype(dtype).reshape(lined_up((-1,), weights.ndim, 0) if is_conv else -1), name)
    bias = np.broadcast_to(old_bias * factor + shift, channels).astype(dtype)
    fused: Layer = layer.clone({layer.operands[1]: w})
    fused.bias = constant(bias, f"{name}.bias") if bias.any() else None
    fused.result.set_type(op.result.type)
    return fused


@FUSION.on(ops.Transpose2)
def merge_transposes(op: ops.Transpose2, rewriter: Rewriter) -> Value | Operation | None:
    inner = op.x.op
    if not isinstance(inner, ops.Transpose2):
        return None
    order = [inner.axis[axis] for axis in op.axis]
    if order != sorted(order):
        return ops.Transpose2(inner.x, order, result_types=op.result_types)
    return inner.x if inner.x.type is op.result.type else None


def _with_channels_first(value: Tensor) -> Tensor | None:
    """The images or volumes that were transposed to give `value`, which has its channels last."""
    op, rank = value.op, value.type.rank
    return op.x if isinstance(op, ops.Transpose2) and rank > 3 and list(op.axis) == [0, *range(2, rank), 1] else None


@FUSION.on(*_ACTIVATIONS, ops.Scale, ops.ElementwiseAdd, ops.ElementwiseSub, ops.ElementwiseMul)
def move_transpose_down(op: Any, rewriter: Rewriter) -> Operation | None:
    rank, firsts = op.result.type.rank, {each: _with_channels_first(each) for each in op.operands}
    moved = {each: first for each, first in firsts.items() if first is not None and first.type.rank == rank}
    arrays = {each: array for each in firsts.keys() - moved if (array := array_of(each)) is not None}
    if not moved or len(moved) + len(arrays) < len(firsts):
        return None
    for each, array in arrays.items():
        turned = np.moveaxis(array.reshape(lined_up(array.shape, rank, op.axis)), -1, 1)
        moved[each] = rewriter.insert(ops.Constant(elements(turned, name_of(each)))).result
    inner, (batch, *area, channels) = op.clone(moved), op.result.type.shape
    inner.result.set_type(op.result.type.clone([batch, channels, *area]))
    if len(op.operands) == 2:
        inner.axis = -1
    return ops.Transpose2(inner.result, [0, *range(2, rank), 1], result_types=op.result_types)


@define_pass("pd-fuse")
def fuse(op: Operation) -> bool:
    """Merge biases, batch norms and activations into layers; remove dropout and constant shape arithmetic"""
    with np.errstate(all="ignore"):
        return apply_rules(op, FUSION + RULES)
