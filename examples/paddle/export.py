"""Saves the small model beside this file: tiny.json, or with FLAGS_enable_pir_api=0, tiny.pdmodel."""

import os
from pathlib import Path

import numpy as np
import paddle
from paddle import nn
from paddle.base.proto.framework_pb2 import ProgramDesc

model = nn.Sequential(
    nn.Conv2D(1, 4, 3), nn.BatchNorm2D(4), nn.ReLU(), nn.MaxPool2D(2), nn.Flatten(), nn.Dropout(), nn.Linear(36, 3)
)
model.eval()
random = np.random.default_rng(0)
for name, weight in model.state_dict().items():
    weight.set_value(random.uniform(0.5 if "variance" in name else -1, 1, weight.shape).astype("float32"))
image = paddle.static.InputSpec([None, 1, 8, 8], "float32", "image")
paddle.jit.save(model, str(Path(__file__).with_name("tiny")), input_spec=[image])

if os.environ.get("FLAGS_enable_pir_api") == "0":  # drop the Python stack that each op records, with its paths
    path = Path(__file__).with_name("tiny.pdmodel")
    program = ProgramDesc.FromString(path.read_bytes())
    for attribute in (each for op in program.blocks[0].ops for each in op.attrs if each.name == "op_callstack"):
        attribute.ClearField("strings")
    path.write_bytes(program.SerializeToString())
