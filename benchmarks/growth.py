"""How CPU time grows when the input grows ten times, for each shape of program and each step."""

import argparse
import gc
import time

from measure import heading, row
from shapes import SHAPES

import brogue
from brogue.passes import run_passes

PASSES = {
    "canonicalize": "canonicalize",
    "aggressive": "canonicalize{region-simplify=aggressive}",
    "cse": "cse",
    "sccp": "sccp",
    "licm": "loop-invariant-code-motion",
    "mem2reg": "mem2reg",
    "inline": "inline",
    "lower": "convert-scf-to-cf,convert-to-llvm",
}
STEPS = ["read", "verify", "print", "bytecode", *PASSES]


def seconds(step: str, text: str) -> float:
    module = None if step == "read" else brogue.parse(text)
    gc.collect()
    start = time.process_time()
    if module is None:
        brogue.parse(text)
    elif step == "verify":
        brogue.verify(module)
    elif step == "print":
        str(module)
    elif step == "bytecode":
        brogue.parse(brogue.to_bytecode(module))
    else:
        run_passes(module, PASSES[step])
    return time.process_time() - start


def growth(step: str, shape: str, scale: float, runs: int) -> str:
    make, size = SHAPES[shape]
    size = int(size * scale)
    seconds(step, make(8))  # imports what the step needs
    small, large = (min(seconds(step, make(n)) for _ in range(runs)) for n in (size, 10 * size))
    return f"{large / small:.0f}"


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--shape", action="append", choices=SHAPES)
parser.add_argument("--step", action="append", choices=STEPS)
parser.add_argument("--scale", type=float, default=1, help="multiplies all sizes")
parser.add_argument("--runs", type=int, default=3, help="the best of these counts")
options = parser.parse_args()
steps = options.step or STEPS
heading("Shape", *steps)
for shape in options.shape or SHAPES:
    row(shape.replace("_", " "), *[growth(step, shape, options.scale, options.runs) for step in steps])
