"""Reads PIR, the JSON that Paddle 3 saves, and renames its ops, inputs and attributes to the legacy ones."""

from __future__ import annotations

import json
from collections.abc import Hashable
from typing import Any

from brogue.frontends.paddle.program import Node, Port, Program, tensor_type
from brogue.support.diagnostics import Error

_SAME_NAME = "abs assign elu exp gelu log log_softmax relu relu6 rsqrt sigmoid silu softmax sqrt square swish tanh"
_BATCH_NORM = "batch_norm X Mean Variance Scale Bias data_format=data_layout"
_REDUCTION = "X dim keepdim=keep_dim dtype=out_dtype"

# For each op: its legacy name, a name for each operand, and the attributes that are renamed.
_OPS = {name: f"{name} X" for name in _SAME_NAME.split()} | {
    "add": "elementwise_add X Y",
    "arange": "range Start End Step",
    "assign_value": "assign_value",
    "assign_value_": "assign_value Overwritten",
    "batch_norm": _BATCH_NORM,
    "batch_norm_": _BATCH_NORM,
    "bmm": "bmm X Y",
    "cast": "cast X dtype=out_dtype",
    "clip": "clip X min max",
    "concat": "concat X axis",
    "conv2d": "conv2d Input Filter",
    "depthwise_conv2d": "depthwise_conv2d Input Filter",
    "divide": "elementwise_div X Y",
    "dropout": "dropout X Seed dropout_prob mode=dropout_implementation",
    "elementwise_pow": "elementwise_pow X Y",
    "embedding": "lookup_table_v2 Ids W",
    "equal": "equal X Y",
    "expand": "expand_v2 X shape",
    "flatten": "flatten_contiguous_range X",
    "floor_divide": "elementwise_floordiv X Y",
    "full": "fill_constant",
    "full_batch_size_like": "fill_constant_batch_size_like Input",
    "full_int_array": "assign_value value=values",
    "full_like": "fill_any_like X value",
    "full_with_tensor": "fill_constant value shape",
    "hardsigmoid": "hard_sigmoid X",
    "hardswish": "hard_swish X",
    "hardtanh": "brelu X",
    "layer_norm": "layer_norm X Scale Bias",
    "leaky_relu": "leaky_relu X negative_slope=alpha",
    "matmul": "matmul_v2 X Y transpose_x=trans_x transpose_y=trans_y",
    "max": f"reduce_max {_REDUCTION}",
    "max_pool2d_with_index": "max_pool2d_with_index X kernel_size=ksize",
    "maximum": "elementwise_max X Y",
    "mean": f"reduce_mean {_REDUCTION} axis=dim",
    "min": f"reduce_min {_REDUCTION}",
    "minimum": "elementwise_min X Y",
    "multiply": "elementwise_mul X Y",
    "not_equal": "not_equal X Y",
    "pool2d": "pool2d X ksize",
    "pow": "pow X y=factor",
    "prelu": "prelu X Alpha",
    "reshape": "reshape2 X shape",
    "scale": "scale X scale",
    "shape": "shape Input",
    "shape64": "shape64 Input",
    "slice": "slice Input starts ends",
    "split": "split X sections axis",
    "split_with_num": "split X axis",
    "squeeze": "squeeze2 X axes",
    "stack": "stack X",
    "subtract": "elementwise_sub X Y",
    "sum": f"reduce_sum {_REDUCTION}",
    "transpose": "transpose2 X perm=axis",
    "unsqueeze": "unsqueeze2 X axes",
}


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
    inputs = {slot: keys for slot, keys in zip(slots, operands, strict=False) if keys}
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
            program.weights.append(_port(op["O"], op["A"][3]))
            continue
        operands = [groups.get(key := int(each["%"]), [key]) for each in op["I"]]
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
            if results and (type := op["O"][0].get("TT")) and type["#"] == "0.t_vec":
                groups[results[0]] = [(results[0], index) for index in range(len(type["D"]))]
            # Further results, such as a mask or statistics, serve only training.
            program.nodes.append(
                _node(name, operands, groups.get(results[0], [results[0]]) if results else [], attributes)
            )
    program.outputs.extend((key, name) for _, key, name in sorted(fetched, key=lambda each: each[0]))
    return program
