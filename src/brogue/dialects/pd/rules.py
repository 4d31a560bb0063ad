"""Folds and canonical forms: shape arithmetic is worked out as far as the types allow."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from brogue.dialects.pd import ops
from brogue.dialects.pd.constants import array_of, elements, name_of
from brogue.dialects.pd.sizes import RESHAPES, known_elements, lined_up
from brogue.ir.arrays import dtype_of
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr, DenseResourceElementsAttr
from brogue.ir.term import Attribute
from brogue.rewrite import Rewriter, RuleSet

import numpy as np  # isort: skip

RULES = RuleSet(mirror=False)

# Past this many elements, an op is better left for the compiled model to run.
_LARGEST_FOLD = 1 << 16


def _unary(function: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda op, x: function(x)


def _reduction(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda op, x: function(x, tuple(op.dim), keepdims=op.keep_dim)


def _binary(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    def compute(op: Any, x: Any, y: Any) -> Any:
        rank = op.result.type.rank
        return function(x.reshape(lined_up(x.shape, rank, op.axis)), y.reshape(lined_up(y.shape, rank, op.axis)))

    return compute


def _slice(op: Any, x: Any, *bounds: Any) -> Any:
    return _sliced(x, op.axes, *(bounds[0].reshape(2, -1) if bounds else (op.starts, op.ends)))


def _sliced(x: Any, axes: Sequence[int], *lists: Sequence[int]) -> Any:
    parts = {axis % x.ndim: slice(*bounds) for axis, *bounds in zip(axes, *lists, strict=True)}
    return x[tuple(parts.get(axis, slice(None)) for axis in range(x.ndim))]


def _range(op: Operation, start: Any, end: Any, step: Any) -> Any:
    """Paddle adds the step again and again, so its roundings add up."""
    terms = np.full(op.result.type.shape, step, np.float32 if step.dtype == np.float16 else step.dtype)
    terms[:1] = start
    return np.add.accumulate(terms)


_COMPUTE: dict[str, Any] = {
    "pd.elementwise_add": _binary(np.add),
    "pd.elementwise_sub": _binary(np.subtract),
    "pd.elementwise_mul": _binary(np.multiply),
    "pd.elementwise_div": _binary(np.divide),
    "pd.elementwise_floordiv": _binary(np.floor_divide),
    "pd.elementwise_max": _binary(np.maximum),
    "pd.elementwise_min": _binary(np.minimum),
    "pd.elementwise_mod": _binary(np.mod),
    "pd.elementwise_pow": _binary(np.power),
    "pd.less_than": _binary(np.less),
    "pd.less_equal": _binary(np.less_equal),
    "pd.greater_than": _binary(np.greater),
    "pd.greater_equal": _binary(np.greater_equal),
    "pd.bitwise_and": _binary(np.bitwise_and),
    "pd.bitwise_or": _binary(np.bitwise_or),
    "pd.bitwise_xor": _binary(np.bitwise_xor),
    "pd.where": lambda op, condition, x, y: np.where(condition, x, y),
    "pd.equal": _binary(np.equal),
    "pd.not_equal": _binary(np.not_equal),
    "pd.scale": lambda op, x: x * np.array(op.scale).astype(x.dtype) + np.array(op.bias).astype(x.dtype),
    **{f"pd.{name}": _unary(getattr(np, name)) for name in ("sqrt", "abs", "floor", "ceil", "trunc", "round")},
    **{f"pd.reduce_{name}": _reduction(getattr(np, name)) for name in ("sum", "prod", "max", "min")},
    "pd.gather": lambda op, x, index: x.take(index, op.axis),
    "pd.flip": lambda op, x: np.flip(x, tuple(op.axes)),
    "pd.tile": lambda op, x, repeats: np.tile(x, repeats),
    "pd.strided_slice": lambda op, x, bounds: _sliced(x, op.axes, *bounds.reshape(3, -1)),
    "pd.cast": lambda op, x: x,
    "pd.transpose2": lambda op, x: x.transpose(op.axis),
    "pd.concat": lambda op, *inputs: np.concatenate(inputs, op.axis),
    "pd.slice": _slice,
    "pd.expand_v2": lambda op, x, *shape: np.broadcast_to(x, op.result.type.shape),
    "pd.range": _range,
}


def _has_final_type(op: Any) -> bool:
    """Whether the result's shape is static, and is the one that the operands give."""
    type = op.result.type
    return bool(type.has_static_shape) and (not op.spec.hook("infer_types") or op.infer_types()[0] is type)


@RULES.fold(*_COMPUTE)
def compute(op: Operation, constants: Sequence[Attribute | None]) -> Attribute | None:
    if None in constants or not _has_final_type(op) or op.result.type.num_elements > _LARGEST_FOLD:
        return None
    arrays = [array_of(operand) for operand in op.operands]
    if any(array is None for array in arrays):
        return None
    try:
        with np.errstate(all="raise", under="ignore"):
            result = np.asarray(_COMPUTE[op.name](op, *arrays)).astype(dtype_of(op.result.type.element_type))
    except (FloatingPointError, IndexError, ValueError):  # the compiled model deals with it, if it gets that far
        return None
    return elements(result, name_of(op.operands[0]))


@RULES.fold(*RESHAPES)
def reshape_constant(op: Operation, constants: Sequence[Attribute | None]) -> Attribute | None:
    held, type = constants[0], op.result.type
    if None in constants:
        return None
    if isinstance(held, DenseElementsAttr) and _has_final_type(op):
        return held.reshape(type)
    if isinstance(held, DenseResourceElementsAttr) and _has_final_type(op):
        return DenseResourceElementsAttr(type, held.resource)
    return None


@RULES.fold(*RESHAPES, ops.Shape, ops.Slice, ops.Cast)
def known_sizes(op: Operation, constants: Sequence[Attribute | None]) -> Attribute | None:
    """The static part of a shape is a constant, even where the rest is dynamic."""
    known = known_elements(op.result)
    if known is None or None in known:
        return None
    return elements(np.array(known, dtype_of(op.result.type.element_type)).reshape(op.result.type.shape), "sizes")


@RULES.fold(*RESHAPES, ops.Slice, ops.ExpandV2, ops.Cast)
def changes_nothing(op: Any, constants: Sequence[Attribute | None]) -> Value | None:
    is_idle = op.x.type is op.result.type and (op.x.type.has_static_shape or isinstance(op, ops.Cast))
    return op.x if is_idle else None


@RULES.fold(ops.Scale)
def scales_by_one(op: ops.Scale, constants: Sequence[Attribute | None]) -> Value | None:
    return op.x if op.scale == 1 and op.bias == 0 else None


@RULES.on(ops.Reshape2, ops.ExpandV2)
def shape_to_attribute(op: ops.Reshape2 | ops.ExpandV2, rewriter: Rewriter) -> Operation | None:
    known = None if op.shape_tensor is None else known_elements(op.shape_tensor)
    if known is None:
        return None
    # A reshape can work out one size by itself, such as the batch.
    if known.count(None) > (isinstance(op, ops.Reshape2) and -1 not in known):
        return None
    return type(op)(op.x, shape=[-1 if size is None else size for size in known], result_types=op.result_types)


@RULES.on(ops.Slice)
def bounds_to_attributes(op: ops.Slice, rewriter: Rewriter) -> Operation | None:
    known = None if op.bounds_tensor is None else known_elements(op.bounds_tensor)
    if known is None or None in known:
        return None
    bounds, count = [bound or 0 for bound in known], len(op.axes)
    return ops.Slice(op.x, axes=op.axes, starts=bounds[:count], ends=bounds[count:], result_types=op.result_types)
