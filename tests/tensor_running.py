"""Compiles functions on tensors, through bufferization and plain loops."""

import brogue
from brogue.passes import run_passes

PIPELINE = (
    "linalg-decompose,"
    "one-shot-bufferize{bufferize-function-boundaries=true function-boundary-type-conversion=identity-layout-map},"
    "convert-linalg-to-loops,lower-affine"
)


def compiled(module):
    """The functions may write into their arguments."""
    run_passes(module, PIPELINE)
    return brogue.jit(module)
