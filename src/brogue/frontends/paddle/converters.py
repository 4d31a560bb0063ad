"""How each of Paddle's ops, under its legacy name, becomes `pd` ops."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from brogue.dialects import pd
from brogue.dialects.pd.sizes import Tensor, known_elements, lined_up, product
from brogue.frontends.paddle.call import Call
from brogue.ir.types import DYNAMIC, I1, I32, I64
from brogue.support.diagnostics import Error

Converter = Callable[[Call], Tensor | list[Tensor]]


def _same(c: Call) -> Any:
    """The class of the `pd` op of the same name."""
    return pd.DIALECT.op(f"pd.{c.kind}")


def _clip(c: Call, low: str, high: str) -> Tensor:
    x, type = c["X"], c["X"].type.element_type
    return c.emit(pd.ElementwiseMin, c.emit(pd.ElementwiseMax, x, c.scalar(low, type)), c.scalar(high, type))


def _rectified(c: Call, below: Callable[[Tensor], Tensor]) -> Tensor:
    """`x` where it is positive, else `below(x)`, which must be 0 at 0."""
    x = c["X"]
    return c.emit(pd.ElementwiseAdd, c.emit(pd.Relu, x), below(c.emit(pd.ElementwiseMin, x, c.like(x, 0))))


def _reciprocal(c: Call, x: Tensor) -> Tensor:
    return c.emit(pd.ElementwiseDiv, c.like(x, 1), x)


def _axis(c: Call, name: str, x: Tensor, default: int | None = None) -> int:
    return _counted_from_first(c.get(name, int, default), x.type.rank)


def _counted_from_first(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise Error(f"the axis {axis} is out of range for rank {rank}")
    return axis % rank


CONVERTERS: dict[str, Converter] = {
    "assign": lambda c: c["X"],
    "brelu": lambda c: _clip(c, "t_min", "t_max"),
    "cast": lambda c: c.cast(c["X"], c.dtype("out_dtype")),
    "clip": lambda c: _clip(c, "min", "max"),
    "concat": lambda c: c.emit(pd.Concat, c.tensors("X"), _axis(c, "axis", c.tensors("X")[0], 0)),
    "expand_v2": lambda c: c.shaped(pd.ExpandV2, c["X"], c.index_list("shape")),
    "gelu": lambda c: c.emit(pd.Gelu, c["X"], c.get("approximate", bool, False)),
    "hard_sigmoid": lambda c: c.emit(pd.HardSigmoid, c["X"], c.get("slope", float), c.get("offset", float)),
    "leaky_relu": lambda c: c.emit(pd.LeakyRelu, c["X"], c.get("alpha", float)),
    "lookup_table_v2": lambda c: c.emit(pd.LookupTableV2, c["W"], c["Ids"], c.get("padding_idx", int, -1)),
    "reshape2": lambda c: c.shaped(pd.Reshape2, c["X"], c.index_list("shape")),
    "rsqrt": lambda c: _reciprocal(c, c.emit(pd.Sqrt, c["X"])),
    "shape": lambda c: c.cast(c.emit(pd.Shape, c["Input"]), I32),
    "shape64": lambda c: c.emit(pd.Shape, c["Input"]),
    "silu": lambda c: c.emit(pd.Swish, c["X"]),
    "square": lambda c: c.emit(pd.ElementwiseMul, c["X"], c["X"]),
    "transpose2": lambda c: c.emit(
        pd.Transpose2, c["X"], [_counted_from_first(axis, c["X"].type.rank) for axis in c.integers("axis")]
    ),
    "unsqueeze2": lambda c: c.emit(pd.Unsqueeze2, c["X"], c.integers("axes")),
}


def _converts(names: str) -> Callable[[Converter], Converter]:
    def add(converter: Converter) -> Converter:
        CONVERTERS.update(dict.fromkeys(names.split(), converter))
        return converter

    return add


# Element by element

_FIXED_PARAMETERS = {"relu6": {"threshold": 6.0}, "hard_swish": {"threshold": 6.0, "scale": 6.0, "offset": 3.0}}


@_converts("abs exp hard_swish log relu relu6 sigmoid sqrt swish tanh")
def _unary(c: Call) -> Tensor:
    for name, value in _FIXED_PARAMETERS.get(c.kind, {}).items():
        if c.get(name, float, value) != value:
            raise c.unsupported(name)
    if c.kind == "swish" and c.get("beta", float, 1.0) != 1:
        raise c.unsupported("beta")
    return c.emit(_same(c), c["X"])


@_converts("equal not_equal " + " ".join(f"elementwise_{each}" for each in "add sub mul div floordiv max min".split()))
def _binary(c: Call) -> Tensor:
    x, y = c["X"], c["Y"]
    axis = c.get("axis", int, -1)
    return c.emit(_same(c), x, y, -1 if x.type.rank == y.type.rank else axis)


@_converts("pow elementwise_pow")
def _power(c: Call) -> Tensor:
    exponent = c.get("factor" if c.kind == "pow" else "Y", float)
    if abs(exponent) not in (0.5, 1, 2, 3, 4) or c.get("axis", int, -1) != -1:
        raise Error(f"the exponent {exponent} is not supported")
    x = c.emit(pd.Abs, c.emit(pd.Sqrt, c["X"])) if abs(exponent) == 0.5 else c["X"]  # the root of -0 has a sign
    result = x = x if exponent > 0 else _reciprocal(c, x)  # first, or the power might overflow on its way
    for _ in range(int(abs(exponent)) - 1):
        result = c.emit(pd.ElementwiseMul, result, x)
    return result


@_converts("elu")
def _elu(c: Call) -> Tensor:
    alpha = c.get("alpha", float, 1.0)
    return _rectified(c, lambda x: c.emit(pd.Scale, c.emit(pd.Exp, x), alpha, -alpha))


@_converts("prelu")
def _prelu(c: Call) -> Tensor:
    mode, rank = c.get("mode", str), c["X"].type.rank
    if mode not in ("all", "channel"):
        raise c.unsupported("mode")
    alpha = c.emit(pd.Reshape2, c["Alpha"], shape=lined_up((-1,), rank, 1) if rank else [])
    return _rectified(c, lambda x: c.emit(pd.ElementwiseMul, x, alpha))


@_converts("scale")
def _scale(c: Call) -> Tensor:
    scale, bias = c.get("scale", float, 1.0), c.get("bias", float, 0.0)
    if c.get("bias_after_scale", bool, True):
        return c.emit(pd.Scale, c["X"], scale, bias)
    return c.emit(pd.Scale, c.emit(pd.Scale, c["X"], 1.0, bias), scale, 0.0)


@_converts("dropout")
def _dropout(c: Call) -> Tensor:
    if not c.get("is_test", bool, False):
        raise Error("it is in training mode; call eval() on the model before saving it")
    mode = c.get("dropout_implementation", str, "downgrade_in_infer")
    return c.emit(pd.Dropout, c["X"], c.get("dropout_prob", float), mode)


# Layers


@_converts("matmul matmul_v2 bmm")
def _product(c: Call) -> Tensor:
    x, y = c["X"], c["Y"]
    flags = ("transpose_X", "transpose_Y") if c.kind == "matmul" else ("trans_x", "trans_y")
    flip_x, flip_y = (c.get(flag, bool, False) for flag in flags)
    dropped = []
    if x.type.rank == 1:
        x, flip_x, dropped = c.emit(pd.Unsqueeze2, x, [0]), False, [-2]
    if y.type.rank == 1:
        y, flip_y, dropped = c.emit(pd.Unsqueeze2, y, [1]), False, [*dropped, -1]
    result = c.emit(pd.Matmul, x, y, flip_x, flip_y, c.get("alpha", float, 1.0))
    return c.emit(pd.Squeeze2, result, dropped) if dropped else result


@_converts("mul")
def _flattened_product(c: Call) -> Tensor:
    if c.get("y_num_col_dims", int, 1) != 1:
        raise c.unsupported("y_num_col_dims")
    return c.emit(pd.Fc, c["X"], c["Y"], in_num_col_dims=c.get("x_num_col_dims", int, 1))


def _window(c: Call) -> dict[str, Any]:
    algorithm, paddings = c.get("padding_algorithm", str, "EXPLICIT"), c.integers("paddings", [0, 0])
    paddings = [side for each in paddings for side in (each, each)] if len(paddings) == 2 else paddings
    return {
        "strides": c.integers("strides", [1, 1]),
        "paddings": paddings if algorithm == "EXPLICIT" else [0] * 4,
        "padding_algorithm": "EXPLICIT" if algorithm == "VALID" else algorithm,
    }


@_converts("conv2d depthwise_conv2d")
def _convolution(c: Call) -> Tensor:
    _require_channels_first(c, "data_format")
    window, dilations = _window(c), c.integers("dilations", [1, 1])
    if window["padding_algorithm"] == "SAME":
        dilations = [1, 1]  # as Paddle does, whatever the layer asked for
    return c.emit(pd.Conv2d, c["Input"], c["Filter"], dilations=dilations, groups=c.get("groups", int, 1), **window)


def _require_channels_first(c: Call, name: str) -> None:
    if c.get(name, str, "NCHW") not in ("NCHW", "AnyLayout"):
        raise c.unsupported(name)


@_converts("pool2d max_pool2d_with_index")
def _pool(c: Call) -> Tensor:
    _require_channels_first(c, "data_format")
    kind, ksize, window = c.get("pooling_type", str, "max"), c.integers("ksize"), _window(c)
    is_global, is_adaptive = c.get("global_pooling", bool, False), c.get("adaptive", bool, False)
    exclusive, ceil_mode = c.get("exclusive", bool, True) or kind == "max", c.get("ceil_mode", bool, False)
    if is_global or is_adaptive:
        return c.emit(pd.Pool2d, c["X"], kind, [1, 1] if is_global else ksize, adaptive=True)
    return c.emit(pd.Pool2d, c["X"], kind, ksize, exclusive=exclusive, ceil_mode=ceil_mode, **window)


def _scale_and_bias(c: Call, length: int) -> list[Tensor]:
    def vector(slot: str, neutral: float) -> Tensor:
        return c.flat(c[slot]) if c.has(slot) else c.emit(pd.ExpandV2, c.like(c["X"], neutral), shape=[length])

    return [vector("Scale", 1), vector("Bias", 0)]


@_converts("batch_norm")
def _batch_norm(c: Call) -> Tensor:
    _require_channels_first(c, "data_layout")
    is_test, learns = c.get("is_test", bool, False), c.get("trainable_statistics", bool, False)
    if not c.get("use_global_stats", bool, False) and (learns or not is_test):
        raise Error("it uses the statistics of each batch, as in training; call eval() on the model before saving it")
    mean, variance, epsilon = c["Mean"], c["Variance"], c.get("epsilon", float, 1e-5)
    return c.emit(pd.BatchNorm, c["X"], *_scale_and_bias(c, product(mean.type.shape)), mean, variance, epsilon)


@_converts("layer_norm")
def _layer_norm(c: Call) -> Tensor:
    x = c["X"]
    axis, epsilon = _axis(c, "begin_norm_axis", x, 1), c.get("epsilon", float, 1e-5)
    return c.emit(pd.LayerNorm, x, *_scale_and_bias(c, product(x.type.shape[axis:])), axis, epsilon)


@_converts("softmax log_softmax")
def _softmax(c: Call) -> Tensor:
    return c.emit(_same(c), c["X"], c.get("axis", int, -1))


@_converts("reduce_sum reduce_mean reduce_max reduce_min")
def _reduction(c: Call) -> Tensor:
    x, axes = c["X"], c.integers("dim", [])
    is_count = c.kind == "reduce_sum" and x.type.element_type in (I1, I32)
    x = c.cast(x, c.dtype("out_dtype", I64 if is_count else x.type.element_type))
    if c.get("reduce_all", bool, False) or not axes:
        axes = list(range(x.type.rank))
    axes = sorted(_counted_from_first(axis, x.type.rank) for axis in axes)
    return c.emit(_same(c), x, axes, c.get("keep_dim", bool, False))


# Moving elements


@_converts("flatten_contiguous_range")
def _flatten(c: Call) -> Tensor:
    x = c["X"]
    return c.emit(_same(c), x, _axis(c, "start_axis", x), _axis(c, "stop_axis", x))


@_converts("squeeze2")
def _squeeze(c: Call) -> Tensor:
    x, axes = c["X"], c.integers("axes", [])
    if not axes and not x.type.has_static_shape:
        raise Error("it needs its axes, since its input has a dynamic size")
    named = sorted({_counted_from_first(axis, x.type.rank) for axis in axes}) or range(x.type.rank)
    return c.emit(pd.Squeeze2, x, [axis for axis in named if x.type.shape[axis] in (1, DYNAMIC)])


@_converts("stack")
def _stack(c: Call) -> Tensor:
    axis = c.get("axis", int, 0)
    return c.emit(pd.Concat, [c.emit(pd.Unsqueeze2, each, [axis]) for each in c.tensors("X")], axis)


@_converts("slice")
def _slice(c: Call) -> Tensor:
    x, axes, dropped = c["Input"], c.integers("axes"), c.integers("decrease_axis", [])
    bounds = c.emit(pd.Concat, [c.index_list("starts"), c.index_list("ends")], 0)
    known = known_elements(bounds)
    if known is None or None in known:
        part = c.emit(pd.Slice, x, bounds, axes)
    else:
        part = c.emit(pd.Slice, x, axes=axes, starts=known[: len(axes)], ends=known[len(axes) :])
    return c.emit(pd.Squeeze2, part, dropped) if dropped else part


@_converts("split")
def _split(c: Call) -> list[Tensor]:
    x, count = c["X"], c.get("num", int, 0)
    axis, sections = _axis(c, "axis", x, 0), c.integers("sections", [])
    size = x.type.shape[axis]
    if size == DYNAMIC:
        raise Error("splitting a dynamic dimension is not supported")
    if count == c.result_count > 0:
        sections = [size // count] * count
    sections = [size - sum(sections) - 1 if each == -1 else each for each in sections]
    if sum(sections) != size or min(sections, default=-1) < 0:
        raise Error(f"cannot split a size of {size} into {count or sections}")
    parts, start = [], 0
    for each in sections:
        parts.append(c.emit(pd.Slice, x, axes=[axis], starts=[start], ends=[start + each]))
        start += each
    return parts


# Making tensors


@_converts("assign_value")
def _values(c: Call) -> Tensor:
    lists = [c.numbers(name, []) for name in ("values", "fp32_values", "int32_values", "int64_values", "bool_values")]
    values = c.constant([number for each in lists for number in each], c.dtype("dtype"))
    return c.emit(pd.Reshape2, values, shape=c.integers("shape")) if c.has("shape") else values


def _filler(c: Call) -> Tensor:
    type, exact = c.dtype("dtype", c["X"].type.element_type if c.has("X") else None), c.get("str_value", str, "")
    rounded = c.scalar("value", type)
    try:
        number = int(exact) if exact.lstrip("-").isdigit() else float(exact or 0)
    except ValueError:
        raise c.unsupported("str_value") from None
    return c.constant(number, type) if exact else rounded


@_converts("fill_constant fill_any_like")
def _fill(c: Call) -> Tensor:
    shape = c.index_list("shape") if c.kind == "fill_constant" else c.emit(pd.Shape, c["X"])
    return c.shaped(pd.ExpandV2, _filler(c), shape)


@_converts("fill_constant_batch_size_like")
def _fill_for_batch(c: Call) -> Tensor:
    source, sizes = _axis(c, "input_dim_idx", c["Input"], 0), c.integers("shape")
    target = _counted_from_first(c.get("output_dim_idx", int, 0), len(sizes))
    batch = c.emit(pd.Slice, c.emit(pd.Shape, c["Input"]), axes=[0], starts=[source], ends=[source + 1])
    parts = [batch if axis == target else c.constant([size], I64) for axis, size in enumerate(sizes)]
    return c.shaped(pd.ExpandV2, _filler(c), c.emit(pd.Concat, parts, 0))


@_converts("range")
def _range(c: Call) -> Tensor:
    type = c.dtype("dtype", c["Start"].type.element_type)
    return c.emit(pd.Range, *(c.scalar(slot, type) for slot in ("Start", "End", "Step")))
