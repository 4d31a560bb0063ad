"""Runs compute shaders on a Vulkan device. It needs the `vulkan` extra; `docs/guides/spirv.md` is the guide.

`shader` reads from a module what its entry point needs. `launch` checks the caller's arrays against that, and against
what the `hardware` offers. `dispatch` then copies them to the `device`, runs the shader, and copies the results back.
"""

from brogue.targets.vulkan.device import Device, run

__all__ = ["Device", "run"]
