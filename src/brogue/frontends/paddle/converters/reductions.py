"""Reductions, normalisations, scans and sorts."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from math import inf
from typing import Any

from brogue.dialects import pd
from brogue.dialects.pd.sizes import Tensor
from brogue.frontends.paddle.call import Call, counted_from_first
from brogue.frontends.paddle.converters.registry import CONVERTERS, converts, has_channels_last, in_any_layout, same
from brogue.ir.types import DYNAMIC, F16, F32, I1, I32, I64
from brogue.support.diagnostics import Error


def _scale_and_bias(c: Call, x: Tensor, axes: Sequence[int]) -> list[Tensor]:
    """Vectors that run along these dimensions of `x`."""

    def vector(slot: str, neutral: float) -> Tensor:
        if c.has(slot):
            return c.flat(c[slot])
        length = reduce(partial(c.emit, pd.ElementwiseMul), [c.size(x, axis) for axis in axes])
        return c.shaped(pd.ExpandV2, c.like(x, neutral), length)

    return [vector("Scale", 1), vector("Bias", 0)]


def _normalised(c: Call, cls: Any, x: Tensor, vectors: list[Tensor], *attributes: int) -> Tensor:
    """A model in `f16` may keep these vectors in `f32`."""
    old = x.type.element_type
    type = F32 if old is F16 else old
    operands = [c.cast(each, type) for each in (x, *vectors)]
    return c.cast(c.emit(cls, *operands, *attributes, c.get("epsilon", float, 1e-5)), old)


@converts("batch_norm sync_batch_norm")
def _batch_norm(c: Call) -> Tensor:
    is_test, learns = c.get("is_test", bool, False), c.get("trainable_statistics", bool, False)
    if not c.get("use_global_stats", bool, False) and (learns or not is_test):
        raise Error("it uses the statistics of each batch, as in training; call eval() on the model before saving it")
    vectors = [*_scale_and_bias(c, c["Mean"], [0]), c["Mean"], c["Variance"]]
    return in_any_layout(c, "data_layout", c["X"], lambda x: _normalised(c, pd.BatchNorm, x, vectors))


@converts("layer_norm")
def _layer_norm(c: Call) -> Tensor:
    x = c["X"]
    axis = c.axis("begin_norm_axis", x, 1)
    return _normalised(c, pd.LayerNorm, x, _scale_and_bias(c, x, range(axis, x.type.rank)), axis)


@converts("group_norm instance_norm")
def _group_norm(c: Call) -> Tensor:
    def normalise(x: Tensor) -> Tensor:
        vectors = _scale_and_bias(c, x, [counted_from_first(1, x.type.rank)])
        groups = c.get("groups", int) if c.kind == "group_norm" else max(x.type.shape[1], vectors[0].type.shape[0])
        if groups == DYNAMIC:
            raise Error("its number of channels must be static")
        return _normalised(c, pd.GroupNorm, x, vectors, groups)

    return in_any_layout(c, "data_layout", c["X"], normalise)


@converts("affine_channel")
def _affine(c: Call) -> Tensor:
    axis = -1 if has_channels_last(c, "data_layout") else 1
    return c.emit(pd.ElementwiseAdd, c.emit(pd.ElementwiseMul, c["X"], c["Scale"], axis), c["Bias"], axis)


@converts("rms_norm")
def _rms_norm(c: Call) -> Tensor:
    x = c["X"]
    axes = list(range(x.type.rank))[-max(len(c.integers("normalized_shape", [])), 1) :]
    mean = c.emit(pd.ReduceMean, c.emit(pd.ElementwiseMul, x, x), axes, True)
    x = c.emit(pd.ElementwiseDiv, x, c.emit(pd.Sqrt, c.pair(pd.ElementwiseAdd, mean, c.get("epsilon", float))))
    return c.emit(pd.ElementwiseMul, x, c["Scale"]) if c.has("Scale") else x


@converts("softmax log_softmax")
def _softmax(c: Call) -> Tensor:
    return c.emit(same(c), c["X"], c.get("axis", int, -1))


def _axes(c: Call, name: str, everything: str = "reduce_all") -> list[int]:
    rank, axes = c["X"].type.rank, c.integers(name, [])
    if c.get(everything, bool, False) or not axes or not rank:
        return list(range(rank))
    return sorted(counted_from_first(axis, rank) for axis in axes)


@converts("reduce_sum reduce_mean reduce_max reduce_min reduce_prod")
def _reduction(c: Call) -> Tensor:
    x = c["X"]
    is_count = c.kind == "reduce_sum" and x.type.element_type in (I1, I32)
    x = c.cast(x, c.dtype("out_dtype", I64 if is_count else x.type.element_type))
    return c.emit(same(c), x, _axes(c, "dim"), c.get("keep_dim", bool, False))


@converts("reduce_any reduce_all")
def _quantifier(c: Call) -> Tensor:
    cls, flags = pd.ReduceMax if c.kind == "reduce_any" else pd.ReduceMin, c.cast(c.cast(c["X"], I1), I32)
    return c.cast(c.emit(cls, flags, _axes(c, "dim"), c.get("keep_dim", bool, False)), I1)


CONVERTERS.update(
    {
        "mean": lambda c: c.emit(pd.ReduceMean, c["X"], _axes(c, "dim")),
        "reduce_amax": lambda c: c.emit(pd.ReduceMax, c["X"], _axes(c, "dim"), c.get("keep_dim", bool, False)),
        "reduce_amin": lambda c: c.emit(pd.ReduceMin, c["X"], _axes(c, "dim"), c.get("keep_dim", bool, False)),
    }
)


@converts("logsumexp")
def _log_sum_exp(c: Call) -> Tensor:
    x, axes = c["X"], _axes(c, "axis")
    most = c.emit(pd.ReduceMax, x, axes, True)
    most = c.emit(pd.Where, c.pair(pd.LessThan, c.emit(pd.Abs, most), inf), most, c.like(x, 0))
    total = c.emit(pd.ReduceSum, c.emit(pd.Exp, c.emit(pd.ElementwiseSub, x, most)), axes, True)
    result = c.emit(pd.ElementwiseAdd, c.emit(pd.Log, total), most)
    return result if c.get("keepdim", bool, False) else c.emit(pd.Squeeze2, result, axes)


def _norm(c: Call, order: float, axes: list[int], keeps: bool) -> Tensor:
    x = c["X"]
    if order == 2:
        return c.emit(pd.Sqrt, c.emit(pd.ReduceSum, c.emit(pd.ElementwiseMul, x, x), axes, keeps))
    if order == 0:
        return c.emit(pd.ReduceSum, c.cast(c.pair(pd.NotEqual, x, 0), x.type.element_type), axes, keeps)
    sizes = c.emit(pd.Abs, x)
    if order in (1, inf, -inf):
        return c.emit({1: pd.ReduceSum, inf: pd.ReduceMax, -inf: pd.ReduceMin}[order], sizes, axes, keeps)
    total = c.emit(pd.ReduceSum, c.pair(pd.ElementwisePow, sizes, order), axes, keeps)
    return c.pair(pd.ElementwisePow, total, 1 / order)


@converts("p_norm")
def _vector_norm(c: Call) -> Tensor:
    c.ignore("epsilon")  # it serves the gradient
    return _norm(c, c.get("porder", float, 2.0), _axes(c, "axis", "asvector"), c.get("keepdim", bool, False))


@converts("frobenius_norm")
def _matrix_norm(c: Call) -> Tensor:
    return _norm(c, 2, _axes(c, "dim"), c.get("keep_dim", bool, False))


@converts("norm")
def _unit_length(c: Call) -> Tensor:
    x = c["X"]
    total = c.emit(pd.ReduceSum, c.emit(pd.ElementwiseMul, x, x), _axes(c, "axis"), True)
    return c.emit(pd.ElementwiseDiv, x, c.emit(pd.Sqrt, c.pair(pd.ElementwiseAdd, total, c.get("epsilon", float))))


def _along(c: Call, name: str) -> tuple[Tensor, int]:
    """The input and the axis, for an op that may flatten its input first."""
    if c.get("flatten", bool, False) or not c["X"].type.rank:
        c.ignore(name)
        return c.flat(c["X"]), 0
    return c["X"], c.axis(name, c["X"], -1)


@converts("cumsum cumprod")
def _scan(c: Call) -> Tensor:
    x, axis = _along(c, "axis" if c.kind == "cumsum" else "dim")
    return c.emit(same(c), x, axis, c.get("exclusive", bool, False), c.get("reverse", bool, False))


@converts("arg_max arg_min")
def _search(c: Call) -> Tensor:
    x, axis = _along(c, "axis")
    places = c.cast(c.emit(same(c), x, axis), c.dtype("dtype", I64))
    if not c.get("keepdims", bool, False):
        return places
    return c.emit(pd.Unsqueeze2, places, [axis] if x is c["X"] else [0] * c["X"].type.rank)


@converts("argsort top_k top_k_v2")
def _sort(c: Call) -> list[Tensor]:
    x, axis = _along(c, "axis")
    c.ignore("sorted", "stable")
    if c.kind == "argsort":
        places = c.emit(pd.Argsort, x, None, axis, c.get("descending", bool, False))
    else:
        places = c.emit(pd.Argsort, x, c.index_list("k"), axis, c.get("largest", bool, True))
    return [c.emit(pd.TakeAlongAxis, x, places, axis), places]
