"""An open Vulkan device."""

from __future__ import annotations

import math
import os
import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import lru_cache, partial
from typing import Any, Final, Self

from brogue.ir.core import Operation
from brogue.support.diagnostics import Error
from brogue.targets.vulkan.dispatch import Pipeline, create_pipeline, dispatch
from brogue.targets.vulkan.hardware import NEWEST, NO_DEVICE, Hardware, choose_hardware
from brogue.targets.vulkan.images import Picture
from brogue.targets.vulkan.launch import Buffers, Launch
from brogue.targets.vulkan.loader import reporting, require
from brogue.targets.vulkan.lowered import shader_of
from brogue.targets.vulkan.memory import Memory
from brogue.targets.vulkan.program import Constants, Program, constants_by_id
from brogue.targets.vulkan.queue import Queue, Resources
from brogue.targets.vulkan.resident import Buffer, Image, check_plain
from brogue.targets.vulkan.shader import Shader

_KEPT_PIPELINES: Final = 64
_TIMEOUT: Final = 120
_PORTABILITY: Final = "VK_KHR_portability_enumeration"  # without it, the loader hides MoltenVK


def _create_instance(vk: Any) -> Any:
    is_portable = any(each.extensionName == _PORTABILITY for each in vk.vkEnumerateInstanceExtensionProperties(None))
    application = vk.VkApplicationInfo(pEngineName="brogue", apiVersion=vk.VK_MAKE_VERSION(*NEWEST, 0))
    info = vk.VkInstanceCreateInfo(
        flags=vk.VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR if is_portable else 0,
        pApplicationInfo=application,
        ppEnabledExtensionNames=[_PORTABILITY] if is_portable else None,
    )
    return vk.vkCreateInstance(info, None)


def _create_device(vk: Any, hardware: Hardware) -> Any:
    queues = [vk.VkDeviceQueueCreateInfo(queueFamilyIndex=hardware.queue_family, queueCount=1, pQueuePriorities=[1.0])]
    info = vk.VkDeviceCreateInfo(
        pNext=hardware.feature_chain, pQueueCreateInfos=queues, ppEnabledExtensionNames=hardware.extensions or None
    )
    return vk.vkCreateDevice(hardware.handle, info, None)


def _seconds(timeout: float | None) -> float:
    given = os.environ.get("BROGUE_VULKAN_TIMEOUT") or _TIMEOUT if timeout is None else timeout
    try:
        seconds = float(given)
    except (TypeError, ValueError):
        seconds = math.nan
    if not seconds > 0:
        noun = "BROGUE_VULKAN_TIMEOUT" if timeout is None else "`timeout`"
        raise Error(f"{noun} must be a positive number of seconds, or inf, not {given!r}")
    return seconds


class Device:
    """The best Vulkan device, or the best with `name` in its name. Close it, or use it in a `with` statement.

    `name` is its full name, and `kind` is "discrete", "integrated", "virtual", "cpu" or "other". Work that takes more
    than `timeout` seconds is an error; the default is the environment's BROGUE_VULKAN_TIMEOUT, or 120.
    """

    def __init__(self, name: str | None = None, *, timeout: float | None = None) -> None:
        seconds = _seconds(timeout)
        require("numpy")
        vk = require("vulkan")
        with ExitStack() as stack, reporting("open a device"):
            try:
                instance = _create_instance(vk)
                stack.callback(vk.vkDestroyInstance, instance, None)
                handles = vk.vkEnumeratePhysicalDevices(instance)
            except (vk.VkErrorIncompatibleDriver, vk.VkErrorInitializationFailed) as fault:
                raise Error(NO_DEVICE) from fault
            self._hardware = choose_hardware([Hardware(handle) for handle in handles], name)
            handle = _create_device(vk, self._hardware)
            stack.callback(vk.vkDestroyDevice, handle, None)
            base = Resources(handle)
            base.push(stack.pop_all())
            stack.push(base)
            self._queue = Queue(base, self._hardware, seconds)
            self._memory = Memory(self._queue)  # which buffers and images hold too, so that they keep the device open
            self._release = weakref.finalize(self._memory, self._queue.close)
            stack.pop_all()
        self._program = lru_cache(_KEPT_PIPELINES)(partial(Program, hardware=self._hardware))
        self._pipelines: dict[tuple[bytes, str, Constants], Pipeline] = {}  # the one used last comes last
        self.name: str = self._hardware.name
        self.kind: str = self._hardware.kind

    def buffer(self, array: Any) -> Buffer:
        """A copy of a NumPy array that stays on the device. A launch takes it in place of an array."""
        check_plain("a buffer", array)
        return Buffer(self._memory, array)

    def image(self, array: Any, format: str, kind: str = "2d") -> Image:
        """A copy of a NumPy array that stays on the device as an image. `format` is GLSL's name, such as "rgba8".

        `kind` is "1d", "2d", "3d", "cube", "1d_array", "2d_array" or "cube_array".
        """
        check_plain("an image", array)
        with self._queue.using("make the image"):
            picture = Picture("the image", array, format, kind, self._hardware)
        return Image(self._memory, array, picture)

    def run(
        self,
        module: Operation | bytes,
        buffers: Buffers,
        groups: int | Sequence[int],
        *,
        push_constants: Sequence[Any] = (),
        constants: Mapping[Any, Any] | None = None,
        entry: str | None = None,
    ) -> None:
        """Launch `groups` workgroups of a shader and wait for them; it changes the arrays in `buffers`.

        `module` holds a spirv.module or kernels to lower, or is a SPIR-V binary. `buffers` lists NumPy arrays, buffers,
        images and samplers in the order of their bindings, or has them by name, binding, or set and binding.
        `constants` has new values for specialisation constants, by name or id.
        """
        shader = shader_of(module, entry, self._hardware.is_lavapipe)
        self._run(shader, buffers, groups, push_constants, constants_by_id(shader, constants or {}))

    def _run(
        self, shader: Shader, buffers: Buffers, groups: Any, scalars: Sequence[Any] = (), constants: Constants = ()
    ) -> None:
        with self._queue.using("run the shader"):
            launch = Launch(self._program(shader, constants), buffers, groups, scalars)
            dispatch(self._memory, self._pipeline(launch.program), launch)

    def _pipeline(self, program: Program) -> Pipeline:
        key = program.shader.code, program.shader.entry, program.constants
        pipeline = self._pipelines.pop(key, None)
        if pipeline is None:
            if len(self._pipelines) == _KEPT_PIPELINES:
                self._queue.drop(self._pipelines.pop(next(iter(self._pipelines))).owner)
            with reporting("compile the shader"), self._queue.making() as owner:
                pipeline = create_pipeline(owner, program)
        self._pipelines[key] = pipeline
        return pipeline

    def close(self) -> None:
        """Free all that the device holds, its buffers and images too."""
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{self.kind} Vulkan device '{self.name}'>"


def run(
    module: Operation | bytes,
    buffers: Buffers,
    groups: int | Sequence[int],
    *,
    push_constants: Sequence[Any] = (),
    constants: Mapping[Any, Any] | None = None,
    entry: str | None = None,
) -> None:
    """As `Device.run`, on the best device, which it opens and closes."""
    with Device() as device:
        device.run(module, buffers, groups, push_constants=push_constants, constants=constants, entry=entry)
