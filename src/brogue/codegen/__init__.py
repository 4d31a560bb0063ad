"""The tensor compiler: turns linalg on static tensors into fused, tiled and vectorised kernels.

`docs/guides/tensor-compiler.md` says how it works. `regions` finds the runs of ops that it can take, and leaves the
rest to the plain path, `--lower-tensors`. `planning` makes each tensor a graph of `nodes`, and decides what to store.
`scheduling` picks the loops of each kernel, `arena` places the buffers, and `writing` makes the IR.

There are three ways in:

    brogue.jit(module, threads=4, progress=False)        # from `opt_level=2` up, for this CPU, with the disk cache
    brogue opt --compile-tensors="lanes=16 registers=32 threads=4"
    compile_tensors(module, context, lanes=16, registers=32, threads=4)
"""

from brogue.codegen.compiling import compile_tensors
from brogue.codegen.options import ARENA, BORROWS, PACKED, Machine

__all__ = ["ARENA", "BORROWS", "PACKED", "Machine", "compile_tensors"]
