"""The steps of docs/tutorials/matrix-product.md: the time to compile each version of the product, and to call it.

It runs the tutorial's own code, so that the two cannot differ.
"""

import argparse
import os
import re
import time
import timeit
from pathlib import Path

import numpy as np
from measure import heading, row

import brogue

TUTORIAL = Path(__file__).parent.parent / "docs" / "tutorials" / "matrix-product.md"
STEPS = {
    "Plain loops": "plain",
    "Interchanged": "interchanged",
    "Tiled and vectorised": "vectorised",
    "Vulkan": "on_gpu",
}


def best_call(function, runs):
    function()  # the first launch opens the device
    return f"{min(timeit.repeat(function, number=1, repeat=runs)) * 1e3:.1f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    os.environ["BROGUE_CACHE_DIR"] = ""
    tutorial = {}
    exec("\n".join(re.findall(r"(?ms)^```python\n(.*?)^```$", TUTORIAL.read_text())), tutorial)
    a, b = tutorial["a"], tutorial["b"]
    heading("Version", "Scheduling and compiling", "One call")
    for title, name in STEPS.items():
        start = time.perf_counter()
        product = tutorial["compiled"](tutorial[name]())
        seconds = time.perf_counter() - start
        row(title, f"{seconds:.2f} s", best_call(lambda product=product: product(a, b), runs))
    start = time.perf_counter()
    product = brogue.jit(tutorial["plain"]()).product
    row("The tensor compiler", f"{time.perf_counter() - start:.2f} s", best_call(lambda: product(a, b), runs))
    row("NumPy's `a @ b`", "", best_call(lambda: np.matmul(a, b), runs))


if __name__ == "__main__":
    main()
