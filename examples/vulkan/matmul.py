"""Runs one matrix product, written with scf, on a Vulkan device and on the CPU."""

import math
from pathlib import Path

import numpy as np

import brogue
from brogue.targets import vulkan

module = brogue.read(Path(__file__).with_suffix(".mlir"))
random = np.random.default_rng(0)
a, b = random.random((37, 50), dtype=np.float32), random.random((50, 21), dtype=np.float32)
on_device, on_cpu = np.zeros((2, 37, 21), np.float32)

vulkan.run(module, [a, b, on_device], groups=(math.ceil(21 / 8), math.ceil(37 / 8)))
brogue.jit(module).matmul(a, b, on_cpu)

np.testing.assert_allclose(on_device, a @ b, rtol=1e-5)
np.testing.assert_allclose(on_cpu, a @ b, rtol=1e-5)
print(f"multiplied {a.shape} by {b.shape}, twice")
