"""Sums an array with workgroup memory and barriers. Each launch leaves one number for every 64."""

import math
from pathlib import Path

import numpy as np

import brogue
from brogue.passes import run_passes
from brogue.targets import vulkan

shader = brogue.read(Path(__file__).with_suffix(".mlir"))
run_passes(shader, "convert-to-spirv")
numbers = left = np.random.default_rng(0).random(10_000, dtype=np.float32)

with vulkan.Device() as device:
    while len(left) > 1:
        sums = np.empty(math.ceil(len(left) / 64), np.float32)
        device.run(shader, [left, sums], groups=len(sums))
        left = sums

np.testing.assert_allclose(left[0], numbers.sum(), rtol=1e-5)
print(f"summed {len(numbers)} elements")
