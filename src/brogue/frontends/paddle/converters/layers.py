"""Products, convolutions, pooling, interpolation and recurrent layers."""

from __future__ import annotations

from functools import partial, reduce
from typing import Any

from brogue.dialects import pd
from brogue.dialects.pd.sizes import Tensor
from brogue.frontends.paddle.call import Call
from brogue.frontends.paddle.converters.registry import converts, in_any_layout
from brogue.ir.types import F32, I64
from brogue.support.diagnostics import Error


@converts("matmul matmul_v2 bmm")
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


@converts("mul")
def _flattened_product(c: Call) -> Tensor:
    if c.get("y_num_col_dims", int, 1) != 1:
        raise c.unsupported("y_num_col_dims")
    return c.emit(pd.Fc, c["X"], c["Y"], in_num_col_dims=c.get("x_num_col_dims", int, 1))


@converts("einsum")
def _einstein_sum(c: Call) -> Tensor:
    """Each operand is laid along all the letters. The compiler fuses their product into the sum."""
    given, arrow, kept = c.get("equation", str).partition("->")
    words, operands = given.split(","), c.tensors("Operands")
    letters = list(dict.fromkeys(kept + "".join(words)))
    is_plain = arrow and all(map(str.isalpha, letters)) and all(len(set(word)) == len(word) for word in (*words, kept))
    if not is_plain or [len(word) for word in words] != [each.type.rank for each in operands]:
        raise c.unsupported("equation")

    def laid_out(word: str, x: Tensor) -> Tensor:
        x = c.emit(pd.Transpose2, x, [word.index(letter) for letter in letters if letter in word])
        return c.emit(pd.Unsqueeze2, x, [at for at, letter in enumerate(letters) if letter not in word])

    terms = reduce(partial(c.emit, pd.ElementwiseMul), map(laid_out, words, operands))
    return c.emit(pd.ReduceSum, terms, list(range(len(kept), len(letters))))


@converts("dot")
def _dot(c: Call) -> Tensor:
    return c.emit(pd.ReduceSum, c.emit(pd.ElementwiseMul, c["X"], c["Y"]), [-1])


@converts("linear_v2")
def _linear(c: Call) -> Tensor:
    x, is_row = c["X"], c["X"].type.rank == 1
    x = c.emit(pd.Unsqueeze2, x, [0]) if is_row else x
    result = c.emit(pd.Matmul, x, c["W"], False, c.get("transpose_weight", bool, False))
    result = c.emit(pd.Squeeze2, result, [0]) if is_row else result
    return c.emit(pd.ElementwiseAdd, result, c["Bias"]) if c.has("Bias") else result


def _count(c: Call) -> int:
    """Of the dimensions along which the op's window slides."""
    return 3 if "3d" in c.kind else 2


def _window(c: Call) -> dict[str, Any]:
    count = _count(c)
    algorithm, paddings = c.get("padding_algorithm", str, "EXPLICIT"), c.integers("paddings", [0] * count)
    paddings = [side for each in paddings for side in (each, each)] if len(paddings) == count else paddings
    return {
        "strides": c.integers("strides", [1] * count),
        "paddings": paddings if algorithm == "EXPLICIT" else [0] * 2 * count,
        "padding_algorithm": "EXPLICIT" if algorithm == "VALID" else algorithm,
    }


def _filtering(c: Call) -> dict[str, Any]:
    window, dilations = _window(c), c.integers("dilations", [1] * _count(c))
    if window["padding_algorithm"] == "SAME":
        dilations = [1] * _count(c)  # as Paddle does, whatever the layer asked for
    return window | {"dilations": dilations, "groups": c.get("groups", int, 1)}


@converts("conv2d depthwise_conv2d conv3d")
def _convolution(c: Call) -> Tensor:
    cls = pd.Conv3d if _count(c) == 3 else pd.Conv2d
    return in_any_layout(c, "data_format", c["Input"], lambda x: c.emit(cls, x, c["Filter"], **_filtering(c)))


@converts("conv2d_transpose depthwise_conv2d_transpose conv3d_transpose")
def _transposed_convolution(c: Call) -> Tensor:
    cls = pd.Conv3dTranspose if _count(c) == 3 else pd.Conv2dTranspose
    sizes = c.index_list("output_size") if c.has("output_size") else None
    operands = [c["Filter"], sizes if sizes is not None and sizes.type.num_elements else None]
    options = _filtering(c) | {"output_padding": c.integers("output_padding", []) or [0] * _count(c)}
    return in_any_layout(c, "data_format", c["Input"], lambda x: c.emit(cls, x, *operands, **options))


@converts("pool2d pool3d max_pool2d_with_index max_pool3d_with_index")
def _pool(c: Call) -> Tensor:
    cls = pd.Pool3d if _count(c) == 3 else pd.Pool2d
    kind, ksize, options = c.get("pooling_type", str, "max"), c.integers("ksize"), _window(c)
    options |= {
        "exclusive": c.get("exclusive", bool, True) or kind == "max",
        "ceil_mode": c.get("ceil_mode", bool, False),
    }
    is_global = c.get("global_pooling", bool, False)
    if c.get("adaptive", bool, False) or is_global:
        ksize, options = [1] * _count(c) if is_global else ksize, {"adaptive": True}
    return in_any_layout(c, "data_format", c["X"], lambda x: c.emit(cls, x, kind, ksize, **options))


_METHODS = {"nearest": "nearest", "linear": "linear", "bilinear": "linear", "trilinear": "linear", "bicubic": "cubic"}


@converts(" ".join(f"{method}_interp{version}" for method in _METHODS for version in ("", "_v2")))
def _interpolation(c: Call) -> Tensor:
    method, aligns = _METHODS[c.kind.partition("_")[0]], c.get("align_corners", bool, True)
    is_centred = {"nearest": False, "linear": c.get("align_mode", int, 1) == 0, "cubic": True}[method] and not aligns
    c.ignore("interp_method", "scale", "Scale", "OutSize", "out_d", "out_h", "out_w")

    def resample(x: Tensor) -> Tensor:
        sizes, scales = _new_sizes(c, x)
        return c.emit(pd.Interpolate, x, sizes, method, aligns, is_centred, scales)

    return in_any_layout(c, "data_layout", c["X"], resample)


def _new_sizes(c: Call, x: Tensor) -> tuple[Tensor, list[float] | None]:
    """Also the scales, if the sizes come from them."""
    count = x.type.rank - 2
    for slot in ("SizeTensor", "OutSize"):
        if c.has(slot):
            return c.index_list(slot), None
    scales = c.numbers("Scale" if c.has("Scale") else "scale", [])
    if not scales or min(scales) <= 0:
        return c.joined([c.get(name, int) for name in ("out_d", "out_h", "out_w")[-count:]]), None
    scales = [float(each) for each in scales] * (count if len(scales) == 1 else 1)
    old = [c.cast(c.size(x, 2 + at), F32) for at in range(count)]
    return c.joined([c.cast(c.pair(pd.ElementwiseMul, *pair), I64) for pair in zip(old, scales, strict=False)]), scales


@converts("rnn")
def _recurrent(c: Call) -> list[Tensor]:
    """An op for each direction of each layer. The file lists the weights of them all, and then their biases."""
    x, states, weights = c["Input"], c.tensors("PreState"), c.tensors("WeightList")
    layers, ways = c.get("num_layers", int, 1), 2 if c.get("is_bidirec", bool, False) else 1
    if c.get("dropout_prob", float, 0.0) and layers > 1:
        c.require_inference()
    if len(weights) != 4 * layers * ways:
        raise Error(f"it must have {4 * layers * ways} weights and biases, but has {len(weights)}")
    c.ignore("input_size", "hidden_size")
    lengths = c.index_list("SequenceLength") if c.has("SequenceLength") else None
    matrices, biases, lasts = weights[: len(weights) // 2], weights[len(weights) // 2 :], []
    for layer in range(layers):
        outputs = []
        for way, at in enumerate(range(layer * ways, (layer + 1) * ways)):
            initial = c.emit(pd.Concat, [c.part(each, 0, at, at + 1) for each in states], 0)
            own = [*matrices[2 * at : 2 * at + 2], *biases[2 * at : 2 * at + 2]]
            output, last = c.emit_several(2, pd.Rnn, x, initial, *own, lengths, c.get("mode", str), way == 1)
            outputs.append(output)
            lasts.append(last)
        x = c.emit(pd.Concat, outputs, 2)
    return [x, *(c.emit(pd.Concat, [c.part(last, 0, at, at + 1) for last in lasts], 0) for at in range(len(states)))]
