"""`--convert-gpu-to-vulkan`: host code that launches kernels becomes core ops that call brogue's Vulkan runtime.

All buffers stay in the host's memory, and each launch ends before the next op begins. So `host` drops the tokens, and
turns the ops on buffers into those of `memref`. The launches are then outlined, and `kernels` compiles each to SPIR-V.
A `Kernel` of `protocol` holds that code with all else that the runtime must know. `launches` keeps it in a global, and
calls the runtime with it and with the launch's operands.
"""

from __future__ import annotations

from importlib import import_module

from brogue.ir.core import Operation, nested_ops
from brogue.passes import define_pass


@define_pass("convert-gpu-to-vulkan", anchor="builtin.module")
def convert_gpu_to_vulkan(op: Operation) -> bool:
    """Compile the kernels to SPIR-V, and lower the gpu ops of the host to calls that `brogue.jit` can link."""
    if not any(spec.dialect_name == "gpu" for spec in {each.spec for each in nested_ops(op, False)}):
        return False
    import_module("brogue.conversions.gpu_to_vulkan.launches").lower_launches(op)  # slow to import
    return True
