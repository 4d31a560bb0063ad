"""Runs compute shaders on a Vulkan device. It needs the `vulkan` extra; `docs/guides/spirv.md` is the guide.

`shader` reads from a module what its entry point needs, which `lowered` keeps. `program` checks that against what the
`hardware` offers, and `launch` checks the caller's arguments. `dispatch` then copies those that are not `resident` to
the device's `memory`, runs the shader on its `queue`, and copies the results back.
"""

from brogue.targets.vulkan.device import Device, run
from brogue.targets.vulkan.images import Sampler
from brogue.targets.vulkan.resident import Buffer, Image

__all__ = ["Buffer", "Device", "Image", "Sampler", "run"]
