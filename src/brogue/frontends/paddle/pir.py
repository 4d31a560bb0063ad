"""Reads PIR, the JSON that Paddle 3 saves, and renames its ops, inputs and attributes to the legacy ones."""

from __future__ import annotations

import json
from collections.abc import Hashable
from typing import Any

from brogue.frontends.paddle.program import Node, Port, Program, tensor_type
from brogue.support.diagnostics import Error

_UNARY = """abs acos acosh argsort asin asinh assign atan atanh bitwise_not ceil celu channel_shuffle cos cosh cumprod
    elu erf exp expm1 flip floor gelu log log10 log1p log2 log_softmax logical_not logit logsigmoid logsumexp
    meshgrid norm p_norm pixel_shuffle pixel_unshuffle reciprocal relu relu6 round rsqrt selu sigmoid
    sign silu sin sinh softmax softplus softsign sqrt square stack stanh swish tan tanh tanh_shrink
    thresholded_relu tril triu trunc unbind unstack"""
_BINARY = """bitwise_and bitwise_or bitwise_xor bmm copysign elementwise_pow equal greater_equal greater_than less_equal
    less_than logical_and logical_or logical_xor not_equal"""
_INTERPOLATIONS = "bicubic bilinear linear nearest trilinear"
_BATCH_NORM = "batch_norm X Mean Variance Scale Bias data_format=data_layout"
_REDUCTION = "X dim keepdim=keep_dim dtype=out_dtype"

# For each op: its legacy name, a name for each operand, and the attributes that are renamed. "_" is left out.
_OPS = {
    **{name: f"{name} X" for name in _UNARY.split()},
    **{name: f"{name} X Y" for name in _BINARY.split()},
    **{
        f"{name}_interp": f"{name}_interp_v2 X OutSize SizeTensor Scale data_format=data_layout"
        for name in _INTERPOLATIONS.split()
    },
    "add": "elementwise_add X Y",
    "add_n": "sum X",
    "affine_channel": "affine_channel X Scale Bias",
    "all": "reduce_all X axis=dim keepdim=keep_dim",
    "amax": "reduce_amax X axis=dim keepdim=keep_dim",
    "amin": "reduce_amin X axis=dim keepdim=keep_dim",
    "any": "reduce_any X axis=dim keepdim=keep_dim",
    "arange": "range Start End Step",
    "argmax": "arg_max X axis",
    "argmin": "arg_min X axis",
    "assign_value": "assign_value",
    "assign_value_": "assign_value Overwritten",
    "atan2": "atan2 X1 X2",
    "batch_norm": _BATCH_NORM,
    "batch_norm_": _BATCH_NORM,
    "bitwise_left_shift": "bitwise_left_shift X Y",
    "bitwise_right_shift": "bitwise_right_shift X Y",
    "broadcast_tensors": "broadcast_tensors X",
    "cast": "cast X dtype=out_dtype",
    "clip": "clip X min max",
    "concat": "concat X axis",
    "conv2d": "conv2d Input Filter",
    "conv2d_transpose": "conv2d_transpose Input Filter output_size",
    "conv3d": "conv3d Input Filter",
    "conv3d_transpose": "conv3d_transpose Input Filter",
    "cumsum": "cumsum X axis",
    "depthwise_conv2d": "depthwise_conv2d Input Filter",
    "depthwise_conv2d_transpose": "depthwise_conv2d_transpose Input Filter output_size",
    "digamma": "digamma X",
    "divide": "elementwise_div X Y",
    "dot": "dot X Y",
    "dropout": "dropout X Seed dropout_prob mode=dropout_implementation",
    "einsum": "einsum Operands",
    "embedding": "lookup_table_v2 Ids W",
    "erfinv": "erfinv X",
    "expand": "expand_v2 X shape",
    "expand_as": "expand_as_v2 X Y",
    "eye": "eye num_rows num_columns",
    "flatten": "flatten_contiguous_range X",
    "floor_divide": "elementwise_floordiv X Y",
    "fmax": "elementwise_fmax X Y",
    "fmin": "elementwise_fmin X Y",
    "frobenius_norm": "frobenius_norm X dim",
    "full": "fill_constant",
    "full_batch_size_like": "fill_constant_batch_size_like Input",
    "full_int_array": "assign_value value=values",
    "full_like": "fill_any_like X value",
    "full_with_tensor": "fill_constant value shape",
    "gather": "gather X Index axis",
    "gather_nd": "gather_nd X Index",
    "grid_sample": "grid_sampler X Grid",
    "group_norm": "group_norm X Scale Bias data_format=data_layout",
    "hardshrink": "hard_shrink X",
    "hardsigmoid": "hard_sigmoid X",
    "hardswish": "hard_swish X",
    "hardtanh": "brelu X",
    "heaviside": "elementwise_heaviside X Y",
    "index_sample": "index_sample X Index",
    "index_select": "index_select X Index axis=dim",
    "instance_norm": "instance_norm X Scale Bias",
    "isclose": "isclose Input Other Rtol Atol",
    "isfinite": "isfinite_v2 X",
    "isinf": "isinf_v2 X",
    "isnan": "isnan_v2 X",
    "layer_norm": "layer_norm X Scale Bias",
    "leaky_relu": "leaky_relu X negative_slope=alpha",
    "lerp": "lerp X Y Weight",
    "lgamma": "lgamma X",
    "linear_v2": "linear_v2 X W Bias",
    "linspace": "linspace Start Stop Num",
    "masked_fill": "masked_fill X Mask Value",
    "matmul": "matmul_v2 X Y transpose_x=trans_x transpose_y=trans_y",
    "max": f"reduce_max {_REDUCTION}",
    "max_pool2d_with_index": "max_pool2d_with_index X kernel_size=ksize",
    "max_pool3d_with_index": "max_pool3d_with_index X kernel_size=ksize",
    "maximum": "elementwise_max X Y",
    "mean": f"reduce_mean {_REDUCTION} axis=dim",
    "mean_all": "mean X",
    "min": f"reduce_min {_REDUCTION}",
    "minimum": "elementwise_min X Y",
    "mish": "mish X lambda=threshold",
    "multiply": "elementwise_mul X Y",
    "numel": "size Input",
    "one_hot": "one_hot_v2 X depth",
    "pad": "pad X pad_value",
    "pad3d": "pad3d X paddings",
    "pool2d": "pool2d X ksize",
    "pool3d": "pool3d X kernel_size=ksize",
    "pow": "pow X y=factor",
    "prelu": "prelu X Alpha",
    "prod": "reduce_prod X dim keepdim=keep_dim",
    "remainder": "elementwise_mod X Y",
    "repeat_interleave": "repeat_interleave X repeats=Repeats axis=dim",
    "reshape": "reshape2 X shape",
    "rms_norm": "rms_norm X Scale",
    "rnn": "rnn Input PreState WeightList SequenceLength _",
    "roll": "roll X shifts",
    "rrelu": "rrelu X",
    "scale": "scale X scale",
    "set_value": "set_value Input starts ends steps",
    "set_value_with_tensor": "set_value Input value starts ends steps",
    "shape": "shape Input",
    "shape64": "shape64 Input",
    "slice": "slice Input starts ends",
    "softshrink": "softshrink X threshold=lambda",
    "split": "split X sections axis",
    "split_with_num": "split X axis",
    "squeeze": "squeeze2 X axes",
    "strided_slice": "strided_slice Input starts ends strides",
    "subtract": "elementwise_sub X Y",
    "sum": f"reduce_sum {_REDUCTION}",
    "sync_batch_norm_": _BATCH_NORM,
    "take_along_axis": "take_along_axis Input Index axis=Axis",
    "tile": "tile X repeat_times",
    "topk": "top_k_v2 X k",
    "transpose": "transpose2 X perm=axis",
    "unsqueeze": "unsqueeze2 X axes",
    "where": "where Condition X Y",
}
# Of any other op, only the first result counts. The rest, such as a mask or statistics, serve only training.
_RESULTS = {"1.argsort": (0, 1), "1.topk": (0, 1), "1.rnn": (0, 2)}
_IN_PLACE = ("1.set_value_", "1.set_value_with_tensor_")


def _value(attribute: dict[str, Any]) -> Any:
    if "VD" in attribute:  # a number that JSON cannot spell
        return float(attribute["VD"])
    data = attribute.get("D")
    if attribute["#"] == "0.a_array":
        return [_value(each) for each in data or ()]
    return data[1] if attribute["#"] == "1.a_scalar" and data else data


def _attributes(entries: list[Any]) -> dict[str, Any]:
    return {entry["N"]: _value(entry["AT"]) for entry in entries}


def _port(result: dict[str, Any], name: str) -> Port:
    if result["TT"]["#"] != "0.t_dtensor":
        raise Error(f"'{name}' is not a dense tensor")
    dtype, sizes, *_ = result["TT"]["D"]
    return Port(int(result["%"]), str(name), tensor_type(sizes, dtype["#"].removeprefix("0.")))


def _node(name: str, operands: list[list[Hashable]], results: list[Hashable], attributes: dict[str, Any]) -> Node:
    spelling = name.removeprefix("1.")
    if spelling not in _OPS:
        return Node("", spelling, {}, results, {})
    kind, *words = _OPS[spelling].split()
    slots = [word for word in words if "=" not in word]
    slots += [f"#{index}" for index in range(len(slots), len(operands))]
    renamed = dict(word.split("=") for word in words if "=" in word)
    inputs = {slot: keys for slot, keys in zip(slots, operands, strict=False) if keys and slot != "_"}
    return Node(kind, spelling, inputs, results, {renamed.get(key, key): value for key, value in attributes.items()})


def read_pir(text: str) -> Program:
    document = json.loads(text)
    if document["base_code"]["magic"] != "pir":
        raise ValueError("it is not PIR")
    program = Program([], [], [], [])
    fetched: list[tuple[int, Hashable, str]] = []
    groups: dict[int, list[Hashable]] = {0: []}  # what stands for no tensor, for a list of them, or for another
    for op in document["program"]["regions"][0]["blocks"][0]["ops"]:
        name = op["#"]
        if name == "p":
            if op.get("OA", [1])[0]:  # whether it is saved; a recurrent layer's state of dropout is not
                program.weights.append(_port(op["O"], op["A"][3]))
            continue
        operands = [list(groups.get(key := int(each["%"]), [key])) for each in op["I"]]
        results, attributes = [int(each["%"]) for each in op["O"]], _attributes(op["A"])
        if name == "1.data":
            is_weight = _attributes(op.get("OA", ())).get("persistable") == [True]
            (program.weights if is_weight else program.inputs).append(_port(op["O"][0], attributes["name"]))
        elif name == "1.fetch":
            fetched.append((int(attributes["col"]), operands[0][0], str(attributes["name"])))
        elif name == "0.combine":
            groups[results[0]] = [operand for (operand,) in operands]
        elif name == "0.split":
            groups |= {result: [key] for result, key in zip(results, operands[0], strict=True)}
        elif name == "0.slice":
            groups[results[0]] = [operands[0][attributes["index"]]]
        else:
            kept = [each for at, each in enumerate(op["O"]) if at in _RESULTS.get(name, (0,))]
            for each in kept:
                if (type := each.get("TT")) and type["#"] == "0.t_vec":
                    groups[int(each["%"])] = [(int(each["%"]), index) for index in range(len(type["D"]))]
            keys = [part for each in kept for part in groups.get(int(each["%"]), [int(each["%"])])]
            if name in _IN_PLACE:  # later uses of the operand see the change
                name, changed = name.removesuffix("_"), groups.setdefault(int(op["I"][0]["%"]), operands[0])
                operands[0] = changed.copy()
                changed[:] = keys
                groups[results[0]] = changed
            program.nodes.append(_node(name, operands, keys, attributes))
    program.outputs.extend((key, name) for _, key, name in sorted(fetched, key=lambda each: each[0]))
    return program
