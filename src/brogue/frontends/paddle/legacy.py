"""Reads a .pdmodel file: the protobuf message `ProgramDesc`. The numbers here are those of its fields."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from brogue.frontends.paddle.program import Node, Port, Program, tensor_type
from brogue.frontends.paddle.protobuf import Message
from brogue.ir.types import RankedTensorType

_DENSE_TENSOR = 7
_PADDLE_3 = 3_000_000
_VARIABLE_FIELDS = {13: 17, 14: 18}  # for the kinds of attribute that name tensors
_RESULT_SLOTS = ("Out", "Output", "Y", "Result")  # an op has one of them
_FURTHER_RESULT_SLOTS = ("Indices", "State")  # any others serve only training

# Inputs that take the place of an attribute; of those for one attribute, the last wins.
_PARAMETER_SLOTS = {
    "expand_shapes_tensor": "shape",
    "ShapeTensorList": "shape",
    "Shape": "shape",
    "ShapeTensor": "shape",
    "AxisTensor": "axis",
    "AxesTensorList": "axes",
    "AxesTensor": "axes",
    "StartsTensorList": "starts",
    "StartsTensor": "starts",
    "EndsTensorList": "ends",
    "EndsTensor": "ends",
    "SectionsTensorList": "sections",
    "ScaleTensor": "scale",
    "BiasTensor": "bias",
    "ValueTensor": "value",
    "FactorTensor": "factor",
    "StridesTensorList": "strides",
    "StridesTensor": "strides",
    "repeat_times_tensor": "repeat_times",
    "RepeatTimes": "repeat_times",
    "expand_times_tensor": "expand_times",
    "ExpandTimes": "expand_times",
    "ShiftsTensor": "shifts",
    "Paddings": "paddings",
    "StepsTensorList": "steps",
    "Axis": "axis",
    "K": "k",
    "depth_tensor": "depth",
    "Min": "min",
    "Max": "max",
}


def _scalar(message: Message) -> Any:
    return [*message.integers(2), *message.integers(3), *message.floats(4, "d")][0]


# How to read each kind of attribute.
_READERS: dict[int, Callable[[Message], Any]] = {
    0: lambda m: m.integers(3)[0],
    1: lambda m: m.floats(4, "f")[0],
    2: lambda m: m.strings(5)[0],
    3: lambda m: m.integers(6),
    4: lambda m: m.floats(7, "f"),
    5: lambda m: m.strings(8),
    6: lambda m: bool(m.integers(10)[0]),
    7: lambda m: [bool(each) for each in m.integers(11)],
    8: lambda m: m.integers(12)[0],
    9: lambda m: m.integers(13)[0],
    10: lambda m: m.integers(14),
    11: lambda m: m.integers(15),
    12: lambda m: m.floats(16, "d"),
    15: lambda m: m.floats(19, "d")[0],
    16: lambda m: _scalar(m.messages(20)[0]),
    17: lambda m: [_scalar(each) for each in m.messages(21)],
}


def described_tensor(description: Message) -> RankedTensorType:
    """The type in a `TensorDesc`."""
    return tensor_type(description.integers(2), description.integers(1)[0])


def _slots(op: Message, field: int) -> dict[str, list[Hashable]]:
    return {slot.strings(1)[0]: [*names] for slot in op.messages(field) if (names := slot.strings(2))}


def _node(op: Message, version: int) -> Node:
    kind, inputs, outputs, attributes = op.strings(3)[0], _slots(op, 1), _slots(op, 2), {}
    for attribute in op.messages(4):
        name, form = attribute.strings(1)[0], attribute.integers(2)[0]
        if form in _VARIABLE_FIELDS:
            inputs[name] = [*attribute.strings(_VARIABLE_FIELDS[form])]
        else:
            attributes[name] = _READERS[form](attribute)
    for slot, name in _PARAMETER_SLOTS.items():
        if slot in inputs:
            inputs[name] = inputs.pop(slot)
    if kind == "strided_slice" and version < _PADDLE_3:
        attributes["ends_before_start"] = True
    results = next((outputs[slot] for slot in _RESULT_SLOTS if slot in outputs), [])
    results = results + [key for slot in _FURTHER_RESULT_SLOTS for key in outputs.get(slot, ())]
    return Node(kind, kind, inputs, results, attributes)


def read_legacy(data: bytes) -> Program:
    program = Message(data)
    version = max((number for each in program.messages(4) for number in each.integers(1)), default=0)
    block = program.messages(1)[0]  # any others are the bodies of control flow ops, which are not supported
    variables = {variable.strings(1)[0]: variable for variable in block.messages(3)}

    def port(name: Any) -> Port:
        return Port(name, name, described_tensor(variables[name].messages(2)[0].messages(3)[0].messages(1)[0]))

    nodes = [_node(op, version) for op in block.messages(4)]

    def ports(kind: str) -> list[Node]:
        return sorted((node for node in nodes if node.kind == kind), key=lambda node: int(node.attributes["col"]))

    weights = [
        port(name)
        for name, variable in variables.items()
        if any(variable.integers(3)) and variable.messages(2)[0].integers(1) == [_DENSE_TENSOR]
    ]
    return Program(
        [port(node.outputs[0]) for node in ports("feed")],
        weights,
        [node for node in nodes if node.kind not in ("feed", "fetch")],
        [(key := node.inputs["X"][0], str(key)) for node in ports("fetch")],
    )
