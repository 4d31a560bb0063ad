"""Saves models with Paddle, with its outputs for some inputs: `python paddle_export.py pir|legacy FOLDER [NAME...]`.

A name is one of `MODELS`, `legacy_ops`, or a function of `paddle.vision.models`. The weights depend only on the name.
"""

import os
import sys

os.environ["FLAGS_enable_pir_api"] = str(int(sys.argv[1] == "pir"))

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn
from paddle.base.layer_helper import LayerHelper

import paddle_legacy_ops
from paddle_cases import GROUPS, Cases


def restore_legacy_op(owner, name, type, make_attributes=dict):
    """In newer releases, some of Paddle's functions fail to add their op to a legacy program. This adds it for them."""
    original = getattr(owner, name)

    def function(x, *others, **keywords):
        if paddle.in_dynamic_mode():
            return original(x, *others, **keywords)
        keywords.pop("name", None)
        inputs = {"X": x}
        if type == "matmul_v2":
            inputs["Y"], others = (others[0], others[1:]) if others else (keywords.pop("y"), ())
        helper = LayerHelper(type)
        result = helper.create_variable_for_type_inference(x.dtype)
        helper.append_op(type=type, inputs=inputs, outputs={"Out": result}, attrs=make_attributes(*others, **keywords))
        return result

    setattr(owner, name, function)


if sys.argv[1] == "legacy" and tuple(map(int, paddle.__version__.split(".")[:2])) >= (3, 2):
    restore_legacy_op(paddle, "matmul", "matmul_v2", lambda transpose_y=False: {"trans_y": transpose_y})
    sys.modules["paddle.tensor"].matmul = paddle.matmul
    restore_legacy_op(F, "gelu", "gelu", lambda approximate=False: {"approximate": approximate})
    for each in ("tanh", "sigmoid"):
        restore_legacy_op(F, each, each, lambda name=None: {})


class Function(nn.Layer):
    """`function(x, y, *layers)`."""

    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.layers = function, nn.LayerList(layers)

    def forward(self, x, y):
        return self.function(x, y, *self.layers)


def mlp():
    return nn.Sequential(
        *(nn.Linear(20, 64), nn.BatchNorm1D(64), nn.ReLU(), nn.Dropout(0.3)),
        *(nn.Linear(64, 32), nn.Tanh(), nn.Dropout(0.2, mode="downscale_in_infer")),
        *(nn.Linear(32, 10), nn.Softmax()),
    )


def encoder(**options):
    return nn.TransformerEncoder(nn.TransformerEncoderLayer(32, 4, 64, **options), 2)


def read_text(ids, mask, words, places, layers, head):
    embedded = words(ids) + places(paddle.arange(paddle.shape(ids)[1]).unsqueeze(0))
    states = layers(embedded, ((ids != 0).astype("float32") * mask - 1).unsqueeze([1, 2]) * 1e4)
    return states, F.tanh(head(states[:, 0]))


def text():
    layers = encoder(activation="gelu", normalize_before=True)
    return Function(read_text, nn.Embedding(9, 32, padding_idx=0), nn.Embedding(20, 32), layers, nn.Linear(32, 5))


def arithmetic(x, y, prelu, norm):
    plain = [F.sigmoid, F.silu, F.relu6, F.hardswish, F.hardsigmoid, F.log_softmax, F.elu, F.hardtanh, prelu, norm]
    return [
        *(each(x * 3) for each in plain),
        *(F.leaky_relu(x, 0.2), F.gelu(x, True), F.softmax(x, 1), paddle.clip(x, -0.5, 0.7)),
        *(x - y, x * y, x / (y**2 + 1), 2 / (x * x + 1), 1 - x, paddle.scale(x, 2.0, 1.0, False)),
        *(x.mean(1), x.mean([1, 2], keepdim=True), x.mean(), x.max(1), x.min(-1)),
        *(x[:, :1, :1] + paddle.arange(0, end, step, dtype="float32") for end, step in [(0.3, 0.1), (-0.6, -0.2)]),
    ]


def shapes(x, y):
    batch, length = paddle.shape(x)[0], paddle.shape(x)[1]
    left, right = paddle.split(x, 2, -1)
    return [
        *paddle.split(x, [1, -1, 2], 2),
        *(paddle.concat([right, left], -1), paddle.stack([left, right], 1), x.transpose([2, 0, 1])),
        *(x.unsqueeze([0, -1]).squeeze(-1), x[:, -1], x[:, 1:4, 2:], x[:, : length - 1], x.flatten(0, 1)),
        *(x.reshape([batch, length, 2, 4]), x.reshape([batch * length, 8]), x.reshape([0, -1])),
        *(x + paddle.ones([batch, 1, 8]), x / length.astype("float32"), y.expand([-1, length, -1])),
    ]


def slide(x, y, *convolutions):
    return [
        *(each(x) for each in convolutions),
        *(F.max_pool2d(y, 3, 2, 1, ceil_mode=True), F.avg_pool2d(y, 3, 2, 1, ceil_mode=True, exclusive=False)),
        *(F.avg_pool2d(y, 2, 2, ceil_mode=True, exclusive=False), F.avg_pool2d(y, 3, 2, "SAME")),
        *(F.avg_pool2d(y, 3, 1, [0, 2, 1, 0], exclusive=False), F.avg_pool2d(y, [3, 2], [1, 2], [1, 0, 0, 1])),
        *(F.max_pool2d(y, 3, 2, "VALID"), F.adaptive_avg_pool2d(y, [3, 4]), F.adaptive_max_pool2d(y, [3, 4])),
    ]


def windows():
    return Function(
        slide,
        nn.Conv2D(4, 6, 3, 2, "SAME"),
        nn.Conv2D(4, 6, 3, 1, "SAME", 2),
        nn.Conv2D(4, 6, 3, 1, "VALID", 2),
        nn.Conv2D(4, 6, [3, 2], [2, 1], [1, 0, 2, 1], groups=2),
        nn.Conv2D(4, 8, 3, groups=4),
    )


# How to make each, and the dtype and the sizes of each input after the batch. A negative size is saved as dynamic.
MODELS = {
    "lenet": (paddle.vision.models.LeNet, ("float32", 1, 28, 28)),
    "mlp": (mlp, ("float32", 20)),
    "encoder": (encoder, ("float32", 10, 32)),
    "text": (text, ("int64", -7), ("float32", -7)),
    "arithmetic": (
        lambda: Function(arithmetic, nn.PReLU(6), nn.LayerNorm([6, 8], bias_attr=False)),
        ("float32", 6, 8),
        ("float32", 1, 8),
    ),
    "shapes": (lambda: Function(shapes), ("float32", -6, 8), ("float32", 1, 8)),
    "windows": (windows, ("float32", 4, -9, -10), ("float32", 2, 9, 10)),
    **{name: (lambda make=make: Cases(make()), *inputs) for name, (make, *inputs) in GROUPS.items()},
}


LIMITS = {"int64": 8, "uint8": 256}


def export(name, folder):
    make, *inputs = MODELS.get(name) or (getattr(paddle.vision.models, name), ("float32", 3, 224, 224))
    model, random = make(), np.random.default_rng(1)
    model.eval()
    # Paddle starts with no biases and with idle batch norms, which would hide mistakes in fusing them.
    for key, weight in model.state_dict().items():
        if weight.ndim > 1:
            fan_in = weight.shape[0] if weight.ndim == 2 else np.prod(weight.shape[1:])
            values = random.standard_normal(weight.shape, "float32") * np.sqrt(1.5 / fan_in)
        else:
            values = random.uniform(-0.3, 0.3, weight.shape) + key.endswith(("weight", "_variance"))
        weight.set_value(values.astype("float32"))
    for batch in (1, 3):
        shapes = [[batch, *map(abs, sizes)] for _, *sizes in inputs]
        xs = [
            random.standard_normal(shape, dtype)
            if "float" in dtype
            else random.integers(0, LIMITS[dtype], shape, dtype)
            for (dtype, *_), shape in zip(inputs, shapes, strict=True)
        ]
        if name == "text":
            xs[1] = (xs[1] > -1).astype("float32")
            xs[0][:, 0] = xs[1][:, 0] = 1  # a row that is all masked would be decided by rounding
        with paddle.no_grad():
            ys = model(*map(paddle.to_tensor, xs))
        np.savez(f"{folder}/{name}.{batch}.inputs.npz", *xs)
        ys = ys if isinstance(ys, list | tuple) else [ys]
        np.savez(f"{folder}/{name}.{batch}.outputs.npz", *(y.numpy() for y in ys))
    specs = [
        paddle.static.InputSpec([None, *(size if size > 0 else None for size in sizes)], dtype, key)
        for (dtype, *sizes), key in zip(inputs, "xy", strict=False)
    ]
    paddle.jit.save(model, f"{folder}/{name}", input_spec=specs)


if __name__ == "__main__":
    for name in sys.argv[3:]:
        (paddle_legacy_ops.export if name == "legacy_ops" else export)(name, sys.argv[2])
