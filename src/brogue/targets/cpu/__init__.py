"""Compiles modules to machine code for this CPU, and calls it. `docs/guides/compiling.md` is the guide."""

from brogue.conversions.jit_pipeline import JIT_PIPELINE
from brogue.targets.cpu.compiler import compile_object, emit_object
from brogue.targets.cpu.executable import Executable, jit, load_object

__all__ = ["JIT_PIPELINE", "Executable", "compile_object", "emit_object", "jit", "load_object"]
