"""Models for `paddle_export.py` that each hold many small cases: layers that take `x`, or functions of `x` and `y`."""

import sys

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn

paddle.jit.ignore_module([sys.modules[__name__]])  # the cases have no control flow to translate


class Cases(nn.Layer):
    def __init__(self, cases):
        super().__init__()
        self.cases = cases
        self.layers = nn.LayerList([each for each in cases if isinstance(each, nn.Layer)])

    def forward(self, x, y):
        return paddle.utils.flatten([apply(each, x, y) for each in self.cases])


def apply(case, x, y):
    if isinstance(case, nn.Layer):
        return case(y if isinstance(case, OfY) else x)
    return case(x, y)


class ChannelsLast(nn.Sequential):
    def forward(self, x):
        return super().forward(x.transpose([0, *range(2, x.ndim), 1]))


class OfY(nn.Sequential):
    """It takes `y`."""


class WithLengths(nn.Sequential):
    def forward(self, x):
        return self[0](x, sequence_length=(x[:, 0, 0] > 0).astype("int64") * 3 + 2)


def of_x(function, *arguments, **keywords):
    return lambda x, y: function(x, *arguments, **keywords)


def assign(x, y):
    z = x * 2
    for index, value in [(np.s_[:, 1:3], 0.5), (np.s_[:, -1, ::2], x[:, 1, :4]), (np.s_[:, 5:2:-1], x[:, :3])]:
        if paddle.in_dynamic_mode():
            z[index] = value
        else:
            z = paddle.static.setitem(z, index, value)
    return z


def whole(x, dtype="int64"):
    return (x * 20).astype(dtype)


def resampling():
    """`x` is N x 4 x H x W."""
    ways = [("nearest", False, 0), ("bilinear", False, 0), ("bilinear", False, 1), ("bilinear", True, 0)]
    ways += [("bicubic", False, 0), ("bicubic", True, 0)]
    targets = [{"scale_factor": [1.7, 0.6]}, {"size": [1, 13]}]
    return [
        *(
            of_x(F.interpolate, mode=mode, align_corners=corners, align_mode=align, **target)
            for mode, corners, align in ways
            for target in targets
        ),
        lambda x, y: F.interpolate(y, paddle.shape(x)[2:], mode="bilinear"),
        lambda x, y: F.interpolate(y, [paddle.shape(x)[2] * 2, 5]),
        lambda x, y: F.interpolate(x[:, :, 0], [11], mode="linear", data_format="NCW"),
        lambda x, y: F.interpolate(x.unsqueeze(1), scale_factor=1.5, mode="trilinear", data_format="NCDHW"),
        ChannelsLast(nn.Upsample(scale_factor=3, data_format="NHWC")),
        *(nn.Pad2D([1, 2, 3, 0], mode, 0.0) for mode in ("reflect", "replicate", "circular")),
        ChannelsLast(nn.Pad2D([1, 0, 2, 1], value=1.5, data_format="NHWC")),
        lambda x, y: F.pad(x, [0, 0, 1, 0, 0, 2, 1, 1], value=-1.0),
        lambda x, y: F.pad(x, paddle.stack([paddle.shape(x)[3] % 4] * 4).astype("int32")),
        lambda x, y: F.grid_sample(x, y.transpose([0, 2, 3, 1])),
        lambda x, y: F.grid_sample(x, y.transpose([0, 2, 3, 1]), "nearest", "border", align_corners=False),
        nn.PixelShuffle(2),
        nn.ChannelShuffle(2),
        lambda x, y: F.pixel_unshuffle(y[:, :, :4], 2),
        ChannelsLast(nn.PixelShuffle(2, "NHWC")),
    ]


def layers():
    """`x` is N x 4 x H x W, and `y` is N x 4 x 5 x 6 x 7."""
    last = {"data_format": "NHWC"}
    volume = [nn.Conv3D(4, 6, 3, [1, 2, 1], 1), nn.BatchNorm3D(6), nn.ReLU(), nn.Conv3D(6, 6, 2, 1, "SAME", groups=3)]
    return [
        nn.Conv2DTranspose(4, 3, 2, 2),
        nn.Conv2DTranspose(4, 6, 3, 2, 1, output_padding=1, groups=2),
        nn.Conv2DTranspose(4, 4, 4, 2, 1, groups=4),
        nn.Conv2DTranspose(4, 2, [2, 3], [3, 2], [0, 1, 2, 0], dilation=[1, 2]),
        nn.Conv2DTranspose(4, 2, 3, 2, "SAME"),
        lambda x, y: F.conv2d_transpose(y[:, :, 0], y[0, :, :2, :3, :3], stride=2, output_size=[14, 15]),
        nn.Sequential(nn.Flatten(2), nn.Conv1D(4, 3, 3, 2), nn.MaxPool1D(2), nn.Conv1DTranspose(3, 2, 3, 2)),
        ChannelsLast(nn.Conv2D(4, 8, 3, 1, 1, **last), nn.BatchNorm2D(8, **last), nn.ReLU(), nn.MaxPool2D(2, **last)),
        ChannelsLast(nn.Conv2DTranspose(4, 3, 3, 2, **last), nn.PReLU(3, **last), nn.AdaptiveAvgPool2D(3, **last)),
        ChannelsLast(nn.GroupNorm(2, 4, **last)),
        nn.GroupNorm(2, 4),
        nn.InstanceNorm2D(4),
        nn.InstanceNorm2D(4, weight_attr=False, bias_attr=False),
        lambda x, y: F.max_pool2d(x[:, :, :1], 2, 2),
        OfY(nn.Pad3D([0, 1, 0, 0, 2, 1], "replicate"), *volume),
        OfY(nn.Conv3DTranspose(4, 3, [2, 3, 2], 2, [0, 1, 0])),
        lambda x, y: [F.max_pool3d(y, 2), F.avg_pool3d(y, 3, 2, 1), F.avg_pool3d(y, 3, 2, 1, exclusive=False)],
        lambda x, y: [F.adaptive_avg_pool3d(y, [2, 3, 4]), F.adaptive_max_pool3d(y, 2)],
    ]


def recurrent():
    """`x` is N x T x 8, and `y` is N x 1 x 4."""
    return [
        nn.LSTM(8, 6, 2, "bidirect"),
        nn.GRU(8, 5, 2),
        nn.SimpleRNN(8, 4, activation="relu"),
        nn.SimpleRNN(8, 4, time_major=True),
        WithLengths(nn.LSTM(8, 3, direction="bidirect")),
        OfY(nn.GRU(4, 3, direction="bidirect")),
        WithLengths(nn.GRU(8, 3)),
    ]


def indexing():
    """`x` is N x T x 8, and `y` is N x 4, with integers below 8."""
    return [
        lambda x, y: [paddle.gather(x, y[0], 2), paddle.gather(x, y[0, 0], 1), paddle.index_select(x, y[0], 1)],
        lambda x, y: paddle.gather_nd(x[0], y.reshape([-1, 2, 2])),
        lambda x, y: [paddle.index_sample(x[:, 0], y), paddle.take_along_axis(x[:, 1], y, 1, broadcast=False)],
        lambda x, y: [F.one_hot(y, 9), x[:, :, [1, 3, 2]], paddle.repeat_interleave(x, 2, 1)],
        lambda x, y: [x[:, :3] * paddle.eye(3, 8) + paddle.linspace(0, 1, 8), paddle.masked_fill(x, x > 0, -3.0)],
        lambda x, y: [paddle.einsum("bij,bkj->kbi", x, x[:, :3]), paddle.dot(x[:, 0], x[:, 1])],
        assign,
        lambda x, y: [paddle.where(x > 0.2, x, x[:, :1] * 2), x[:, :, 0] <= x[:, :, 1], y >= 3, y < 2],
        lambda x, y: [x.argmax(1), x.argmin(-1, keepdim=True), x.argmax(), y.argmax(1, dtype="int32")],
        lambda x, y: [paddle.topk(x, 3), paddle.topk(x, 2, 1, largest=False)],
        lambda x, y: [paddle.argsort(x, 1, descending=True), paddle.sort(x)],
        lambda x, y: [x[:, ::2, 1:7:3], x[:, 1:, ::-1], x[:, 4:0:-2], x[:, -1, ::3]],
        lambda x, y: [paddle.tile(x, [2, 1, 3]), paddle.tile(y, [2]), paddle.tile(y, [paddle.shape(x)[1], 1, 2])],
        lambda x, y: [paddle.tril(x), paddle.triu(x, 2), paddle.tril(x, -1)],
        lambda x, y: [paddle.cumsum(x, 1), paddle.cumsum(y), paddle.cumprod(x, -1)],
        lambda x, y: [paddle.roll(x, [2, -3], [1, 2]), paddle.roll(x, 5), paddle.flip(x, [0, -1])],
        lambda x, y: [paddle.split(x, 2, 1), paddle.split(x, [1, -1, 2], 1), paddle.unbind(y, 1)],
        lambda x, y: [paddle.meshgrid(x[0, 0], x[0, :, 1]), paddle.expand_as(x[:, :1], x), paddle.numel(x)],
        *(of_x(paddle.linalg.norm, order, 1) for order in (0, 1, 2, 3, float("inf"))),
        lambda x, y: [paddle.linalg.norm(x, "fro", [1, 2]), F.normalize(x, axis=-1)],
        lambda x, y: [paddle.logsumexp(x, 1), paddle.prod(x, 2), paddle.amax(x, 1)],
        lambda x, y: [paddle.any(x > 1, 1), paddle.all(x > -1, 2, keepdim=True)],
    ]


def functions():
    """`x` is N x 6 x 8, and `y` is N x 1 x 8."""
    plain = "sin cos tan atan sinh cosh asinh erf expm1 floor ceil trunc sign reciprocal stanh isfinite".split()
    activations = "softplus mish selu celu softsign softshrink hardshrink tanhshrink log_sigmoid thresholded_relu"
    paired = "atan2 fmax fmin heaviside remainder floor_divide copysign".split()
    return [
        *(of_x(getattr(paddle, name)) for name in plain),
        *(of_x(getattr(F, name)) for name in activations.split()),
        lambda x, y: [getattr(paddle, name)(x * 0.1) for name in ("asin", "acos", "atanh", "log1p", "erfinv")],
        lambda x, y: [getattr(paddle, name)(x * x + 1) for name in ("log2", "log10", "acosh", "lgamma", "digamma")],
        lambda x, y: [F.rrelu(x, training=False), paddle.isclose(x, y + x * 0, 0.5, 0.1)],
        lambda x, y: [whole(x) << whole(y * 2), whole(x) >> whole(y).abs()],
        lambda x, y: [getattr(paddle, name)(x, y + x * 0) for name in paired],
        lambda x, y: [paddle.round(x * 3), paddle.logit(x, 0.1), F.softplus(x * 9, 2, 5), paddle.lerp(x, y, 0.3)],
        lambda x, y: [paddle.isnan(paddle.log(x)), paddle.isinf(x / paddle.floor(x)), paddle.add_n([x, x * x, x])],
        lambda x, y: [(x * x) ** 1.3, paddle.pow(x * x + 0.5, y), x**5],
        lambda x, y: [paddle.logical_and(x > 0, y > 0), paddle.logical_xor(x, y), paddle.logical_not(x > 1)],
        lambda x, y: [whole(x) & whole(y), whole(x) | whole(y), whole(x) ^ whole(y), ~whole(x), ~(x > 0)],
        lambda x, y: [whole(x) // (whole(y) * 2 + 1), whole(x) % (whole(y) * 2 + 1), whole(x) ** 5, whole(x).abs()],
        lambda x, y: [whole(x) / (whole(y) * 2 + 1), whole(x, "int32").sign()],
    ]


def element_types():
    """`x` is N x 4 x 6 x 8 of `float64`, and `y` is N x 8 of `uint8`."""
    return [
        lambda x, y: [F.conv2d(x, x[:1, :, :3, :3]), F.softmax(x), F.gelu(x) * 0.1 + 0.3, x.mean(1), x.argmax(-1)],
        lambda x, y: [F.avg_pool2d(x, 3, 2, 1), F.interpolate(x, [9, 9], mode="bilinear"), F.layer_norm(x, [8])],
        lambda x, y: [y.astype("float32") / 255, y.astype("int32"), y > 100, y.astype("float16")],
        lambda x, y: [y + y, y.reshape([-1, 4]), y.argmax(1), paddle.flip(x, [1])],
        lambda x, y: [(x * x * 9).astype("uint8"), x.astype("float16").reshape([-1, 8]).astype("float32")],
    ]


# The cases, and the inputs as `paddle_export.py` describes them.
GROUPS = {
    "resampling": (resampling, ("float32", 4, -7, -9), ("float32", 2, 5, 4)),
    "layers": (layers, ("float32", 4, -7, -8), ("float32", 4, 5, 6, 7)),
    "recurrent": (recurrent, ("float32", -6, 8), ("float32", 1, 4)),
    "indexing": (indexing, ("float32", -10, 8), ("int64", 4)),
    "functions": (functions, ("float32", 6, 8), ("float32", 1, 8)),
    "element_types": (element_types, ("float64", 4, 6, 8), ("uint8", 8)),
}
