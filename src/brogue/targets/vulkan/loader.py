"""The optional packages, and Vulkan's errors as brogue's."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from brogue.support.diagnostics import Error
from brogue.support.extras import import_extra


def require(module: str) -> Any:
    """A module that needs the `vulkan` extra."""
    try:
        return import_extra(module, "vulkan", "running a shader needs")
    except OSError as fault:
        raise Error("cannot find Vulkan's loader; install it (on Debian, the package libvulkan1)") from fault


@contextmanager
def reporting(action: str) -> Iterator[None]:
    vk = require("vulkan")
    try:
        yield
    except (vk.VkError, vk.VkException) as fault:
        raise Error(f"Vulkan could not {action}: {type(fault).__name__}") from fault
