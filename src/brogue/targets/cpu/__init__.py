"""Compiles modules to machine code for this CPU, and calls it. `docs/guides/compiling.md` is the guide.

`compiler` lowers a copy of the module to `llvm`, with the `entries` through which Python can call it; `stages` does
its work between the passes. `machine` has LLVM turn that into code, and an `executable` holds it. At a call, `calls`
checks and converts the arguments, with `buffers` for the arrays, and `failures` turns a failed assertion into an
exception. `runner_utils` stands in for the libraries that programs for `mlir-runner` print with.
"""

from brogue.conversions.jit_pipeline import JIT_PIPELINE
from brogue.targets.cpu.compiler import compile_object, emit_object
from brogue.targets.cpu.executable import Executable, jit, load_object

__all__ = ["JIT_PIPELINE", "Executable", "compile_object", "emit_object", "jit", "load_object"]
