"""A legacy model of ops as old releases wrote them. Most of Paddle 3's functions fail in such a program."""

import numpy as np
import paddle
from paddle.base.layer_helper import LayerHelper

BACK_END = {"Scale_in": 0.5, "Scale_weights": [2.0], "fuse_brelu_threshold": 6.0, "workspace_size_MB": 512}


def op(type, inputs, outputs="Out", **attributes):
    """The first of `outputs` and those marked with "+" are its results. A slot that is named twice has two tensors."""
    helper, slots, results = LayerHelper(type), {}, []
    for slot in outputs.split():
        variable = helper.create_variable_for_type_inference("float32")
        results += [variable] if slot.endswith("+") or not slots else []
        slots.setdefault(slot.rstrip("+"), []).append(variable)
    helper.append_op(type=type, inputs=inputs, outputs=slots, attrs=attributes)
    return results


def weight(*shape):
    values = np.random.default_rng(shape).uniform(-0.5, 0.5, shape)
    return op("assign_value", {}, shape=shape, dtype=5, values=[*map(paddle.base.core.Scalar, values.flat)])[0]


def number(value):
    return op("fill_constant", {}, shape=[1], dtype=2, value=float(value))[0]


def build(x, ids):
    """`x` is 3 x 4 x 5 x 6, and `ids` is 3 x 2."""
    X, (rows,) = {"X": x}, op("reduce_sum", {"X": x}, dim=[1])
    (places,) = op("reshape2", {"X": ids}, "Out XShape", shape=[-1])
    (matrix,) = op("reduce_max", {"X": rows}, dim=[1])
    lstm = {"PreState": [weight(1, 5, 2)] * 2, "WeightList": [weight(8, 6), weight(8, 2), weight(8), weight(8)]}
    sliced = {"axes": [2, 3], "starts": [1, 4], "ends": [5, 0], "strides": [2, -1], "infer_flags": [1, 1]}
    return [
        *op("conv2d", {"Input": x, "Filter": weight(2, 4, 3, 3)}, "Output", **BACK_END),
        *op("conv2d_transpose", {"Input": x, "Filter": weight(4, 2, 3, 3)}, "Output", strides=[2, 2], paddings=[1, 1]),
        *op("nearest_interp_v2", X, scale=[2.0, 1.5], interp_method="nearest", align_corners=False),
        *op("nearest_interp_v2", X, out_h=7, out_w=4, interp_method="nearest", align_corners=True),
        *op("bilinear_interp_v2", X | {"SizeTensor": [number(8), number(3)]}, align_corners=False, align_mode=0),
        *op("bilinear_interp", X, scale=1.7, align_corners=False),
        *op("group_norm", X | {"Scale": weight(4), "Bias": weight(4)}, "Y Mean Variance", groups=2),
        *op("rnn", {"Input": rows, **lstm}, "Out State+ State+ Reserve DropoutState", mode="LSTM", hidden_size=2),
        *op("pad", X, paddings=[0, 0, 1, 0, 0, 2, 1, 1], pad_value=2.0),
        *op("gather", X | {"Index": places, "Axis": number(3)}),
        *op("take_along_axis", {"Input": matrix, "Index": ids}, "Result", Axis=1),
        *op("top_k_v2", X | {"K": number(2)}, "Out Indices+", axis=1),
        *op("arg_max", X, axis=2, dtype=3),
        *op("strided_slice", {"Input": x}, **sliced),
        *op("tile", X | {"repeat_times_tensor": [number(2), number(1)]}, repeat_times=[-1, -1]),
        *op("tril_triu", X, lower=False, diagonal=1),
        *op("cumsum", X, axis=2, exclusive=True, reverse=True),
        *op("roll", X, shifts=[2], axis=[-1]),
        *op("shuffle_channel", X, group=2),
        *op("norm", X, "Out Norm", axis=1, epsilon=1e-3),
        *op("flatten2", X, "Out XShape", axis=2),
        *op("affine_channel", X | {"Scale": weight(4), "Bias": weight(4)}, data_layout="NCHW"),
    ]


def export(name, folder):
    """Paddle's executor gives the outputs."""
    random, program = np.random.default_rng(1), paddle.static.Program()
    feed = {"x": random.standard_normal([3, 4, 5, 6], "float32"), "ids": random.integers(0, 6, [3, 2])}
    paddle.enable_static()
    with paddle.static.program_guard(program):
        inputs = [paddle.static.data(key, array.shape, array.dtype) for key, array in feed.items()]
        outputs = build(*inputs)
    executor = paddle.static.Executor(paddle.CPUPlace())
    np.savez(f"{folder}/{name}.3.inputs.npz", *feed.values())
    np.savez(f"{folder}/{name}.3.outputs.npz", *executor.run(program, feed, outputs))
    paddle.static.save_inference_model(f"{folder}/{name}", inputs, outputs, executor, program=program, clip_extra=False)
    paddle.disable_static()
