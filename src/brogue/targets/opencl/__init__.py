"""OpenCL kernels as SPIR-V. Running them needs the `opencl` extra; `docs/guides/opencl.md` is the guide.

A `Program` takes a binary, and `signatures` reads what each of its kernels takes. At a launch, `arguments` checks the
arrays and numbers against that. Only then does `program` hand them to the driver, and copy the results back.
"""

from brogue.targets.opencl.arguments import Local
from brogue.targets.opencl.program import Program

__all__ = ["Local", "Program"]
