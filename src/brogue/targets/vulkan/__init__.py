"""Runs compute shaders on a Vulkan device. It needs the `vulkan` extra; `docs/spirv.md` is the guide."""

from brogue.targets.vulkan.device import Device, run

__all__ = ["Device", "run"]
