"""OpenCL kernels as SPIR-V. Running them needs the `opencl` extra; `docs/opencl.md` is the guide."""

from brogue.targets.opencl.arguments import Local
from brogue.targets.opencl.program import Program

__all__ = ["Local", "Program"]
