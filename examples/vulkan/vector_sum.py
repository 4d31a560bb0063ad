"""Adds two vectors with a hand-written shader, whose size is a product of specialisation constants."""

from pathlib import Path

import numpy as np

import brogue
from brogue.targets import vulkan

shader = brogue.read(Path(__file__).with_suffix(".mlir"))
rows, columns = 30, 33
a, b = np.random.default_rng(0).random((2, 1024), dtype=np.float32)
c = np.zeros_like(a)

vulkan.run(shader, {"a": a, "b": b, "c": c}, groups=1024 // 64, constants={"rows": rows, "columns": columns})

np.testing.assert_array_equal(c, np.where(np.arange(1024) < rows * columns, a + b, 0))
print(f"added {np.count_nonzero(c)} elements")
