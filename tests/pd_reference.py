"""Runs `pd` ops with NumPy, slowly and plainly, as their descriptions in pd.td say. It shares no code with brogue's."""

import math

import numpy as np

from brogue.arrays import to_numpy
from brogue.dialects import func
from brogue.ir.arrays import dtype_of


def sigmoid(x):
    return 0.5 + 0.5 * np.tanh(x / 2)


ACTIVATIONS = {
    None: lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "relu6": lambda x: np.clip(x, 0, 6),
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "swish": lambda x: x * sigmoid(x),
    "hard_swish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
    "hard_sigmoid": lambda x, slope, offset: np.clip(slope * x + offset, 0, 1),
    "leaky_relu": lambda x, alpha: np.where(x > 0, x, alpha * x),
    "gelu": lambda x: x / 2 * (1 + np.vectorize(math.erf, otypes=[float])(x / math.sqrt(2))),
    "gelu_tanh": lambda x: x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))),
}


def plain(function):
    return lambda op, x: function(x)


def binary(function):
    def run(op, x, y):
        if op.axis != -1:
            rank = max(x.ndim, y.ndim)
            x, y = (a.reshape(a.shape + (1,) * (rank - a.ndim - op.axis)) if a.ndim < rank else a for a in (x, y))
        return function(x, y)

    return run


def reduction(function):
    return lambda op, x: function(x, tuple(op.dim), keepdims=op.keep_dim)


def activated(op, y):
    return ACTIVATIONS[op.activation](y, *op.activation_parameters)


def matmul(op, x, y):
    return op.alpha * ((x.swapaxes(-1, -2) if op.transpose_x else x) @ (y.swapaxes(-1, -2) if op.transpose_y else y))


def fc(op, x, w, bias=0):
    return activated(op, x.reshape(*x.shape[: op.in_num_col_dims], len(w)) @ w + bias)


def paddings(op, sizes, extents):
    if op.padding_algorithm != "SAME":
        return [tuple(op.paddings[:2]), tuple(op.paddings[2:])]
    totals = [
        max((math.ceil(size / stride) - 1) * stride + extent - size, 0)
        for size, stride, extent in zip(sizes, op.strides, extents, strict=True)
    ]
    return [(total // 2, total - total // 2) for total in totals]


def conv2d(op, x, w, bias=None):
    (sh, sw), (dh, dw), groups = op.strides, op.dilations, op.groups
    extents = (w.shape[2] - 1) * dh + 1, (w.shape[3] - 1) * dw + 1
    x = np.pad(x, [(0, 0), (0, 0), *paddings(op, x.shape[2:], extents)])
    windows = np.lib.stride_tricks.sliding_window_view(x, extents, (2, 3))[:, :, ::sh, ::sw, ::dh, ::dw]
    batch, _, height, width = windows.shape[:4]
    columns = windows.transpose(0, 1, 4, 5, 2, 3).reshape(batch, groups, w[0].size, height * width)
    y = (w.reshape(groups, len(w) // groups, -1) @ columns).reshape(batch, len(w), height, width)
    return activated(op, y if bias is None else y + bias[:, None, None])


def pool_windows(op, size, axis, padding):
    """The start, the end and the divisor of each."""
    k, stride, (before, after) = op.ksize[axis], op.strides[axis], padding
    if op.adaptive:
        bounds = [(i * size // k, math.ceil((i + 1) * size / k)) for i in range(k)]
        return [(start, end, end - start) for start, end in bounds]
    count = (math.ceil if op.ceil_mode else math.floor)((size + before + after - k) / stride) + 1
    windows = []
    for start in range(-before, count * stride - before, stride):
        first, end = max(start, 0), min(start + k, size)
        windows.append((first, end, end - first if op.exclusive else min(start + k, size + before) - start))
    return windows


def pool2d(op, x):
    for axis, padding in enumerate(paddings(op, x.shape[2:], op.ksize)):
        lines = np.moveaxis(x, 2 + axis, 0)
        parts = [
            lines[start:end].max(0) if op.pooling_type == "max" else lines[start:end].sum(0) / divisor
            for start, end, divisor in pool_windows(op, len(lines), axis, padding)
        ]
        x = np.stack(parts, 2 + axis)
    return x


def batch_norm(op, x, *vectors):
    scale, bias, mean, variance = (each.reshape(-1, *[1] * (x.ndim - 2)) for each in vectors)
    return (x - mean) / np.sqrt(variance + op.epsilon) * scale + bias


def layer_norm(op, x, scale, bias):
    rows = x.reshape(-1, len(scale))
    normal = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + op.epsilon)
    return (normal * scale + bias).reshape(x.shape)


def log_softmax(op, x):
    x = x - x.max(op.axis, keepdims=True)
    return x - np.log(np.exp(x).sum(op.axis, keepdims=True))


def lookup(op, w, ids):
    assert ((ids >= 0) & (ids < len(w))).all()
    return np.where((ids == op.padding_idx)[..., None], 0, w[ids])


def reshape(op, x, shape=None):
    return x.reshape([size or x.shape[axis] for axis, size in enumerate(op.shape if shape is None else shape)])


def flatten(op, x):
    first, last = op.start_axis % x.ndim, op.stop_axis % x.ndim
    return x.reshape(*x.shape[:first], math.prod(x.shape[first : last + 1]), *x.shape[last + 1 :])


def unsqueeze(op, x):
    for axis in op.axes:
        x = np.expand_dims(x, axis)
    return x


def slice_(op, x, bounds=None):
    starts, ends = (op.starts, op.ends) if bounds is None else bounds.reshape(2, -1)
    index = [slice(None)] * x.ndim
    for axis, start, end in zip(op.axes, starts, ends, strict=True):
        index[axis] = slice(start, end)
    return x[tuple(index)]


def expand(op, x, shape=None):
    shape = list(op.shape if shape is None else shape)
    return np.broadcast_to(x, [x.shape[axis - len(shape)] if size == -1 else size for axis, size in enumerate(shape)])


OPS = {
    **{name: plain(ACTIVATIONS[name]) for name in ("relu", "relu6", "sigmoid", "tanh", "swish", "hard_swish")},
    **{name: plain(getattr(np, name)) for name in ("exp", "log", "sqrt", "abs")},
    **{name: plain(lambda x: x) for name in ("feed", "fetch", "cast")},
    **{f"reduce_{name}": reduction(getattr(np, name)) for name in ("sum", "mean", "max", "min")},
    "constant": lambda op: to_numpy(op.value),
    "hard_sigmoid": lambda op, x: ACTIVATIONS["hard_sigmoid"](x, op.slope, op.offset),
    "leaky_relu": lambda op, x: ACTIVATIONS["leaky_relu"](x, op.alpha),
    "gelu": lambda op, x: ACTIVATIONS["gelu_tanh" if op.approximate else "gelu"](x),
    "scale": lambda op, x: x * x.dtype.type(op.scale) + x.dtype.type(op.bias),
    "dropout": lambda op, x: x if op.dropout_implementation == "upscale_in_train" else x * (1 - op.dropout_prob),
    "elementwise_add": binary(np.add),
    "elementwise_sub": binary(np.subtract),
    "elementwise_mul": binary(np.multiply),
    "elementwise_div": binary(np.divide),
    "elementwise_floordiv": binary(np.floor_divide),
    "elementwise_max": binary(np.maximum),
    "elementwise_min": binary(np.minimum),
    "equal": binary(np.equal),
    "not_equal": binary(np.not_equal),
    "matmul": matmul,
    "fc": fc,
    "conv2d": conv2d,
    "pool2d": pool2d,
    "batch_norm": batch_norm,
    "layer_norm": layer_norm,
    "softmax": lambda op, x: np.exp(log_softmax(op, x)),
    "log_softmax": log_softmax,
    "lookup_table_v2": lookup,
    "reshape2": reshape,
    "flatten_contiguous_range": flatten,
    "squeeze2": lambda op, x: x.squeeze(tuple(op.axes)),
    "unsqueeze2": unsqueeze,
    "transpose2": lambda op, x: x.transpose(op.axis),
    "concat": lambda op, *inputs: np.concatenate(inputs, op.axis),
    "slice": slice_,
    "expand_v2": expand,
    "shape": lambda op, x: np.array(x.shape),
    "range": lambda op, start, end, step: np.arange(start, end, step),
}


def evaluate(module, *inputs):
    """The results of `@main`. Each value is checked against its type, so this tests shape inference too."""
    body = next(each for each in module.walk(func.Func) if each.sym_name == "main").body.entry
    values = dict(zip(body.arguments, inputs, strict=True))
    for op in body.ops[:-1]:
        type = op.result.type
        result = OPS[op.name.removeprefix("pd.")](op, *(values[each] for each in op.operands))
        result = values[op.result] = np.asarray(result).astype(dtype_of(type.element_type), copy=False)
        sizes = zip(type.shape, result.shape, strict=True)
        assert all(stated < 0 or stated == actual for stated, actual in sizes), f"{op} gave {result.shape}"
    return [values[each] for each in body.terminator.operands]


def relative_error(actual, expected):
    """The largest difference, as a part of the largest expected value."""
    assert actual.shape == expected.shape and actual.dtype == expected.dtype
    return np.abs(actual.astype(float) - expected).max(initial=0) / (np.abs(expected).max(initial=0) or 1)
