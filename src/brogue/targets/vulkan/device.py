"""An open Vulkan device."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any, Final, Self

from brogue.ir.core import Operation
from brogue.support.diagnostics import Error
from brogue.targets.vulkan.dispatch import Pipeline, Resources, create_pipeline, dispatch
from brogue.targets.vulkan.hardware import NEWEST, NO_DEVICE, Hardware, choose_hardware
from brogue.targets.vulkan.launch import Buffers, Launch
from brogue.targets.vulkan.loader import reporting, require
from brogue.targets.vulkan.shader import Shader

_KEPT_PIPELINES: Final = 32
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


class Device:
    """The best Vulkan device, or the best with `name` in its name. Close it, or use it in a `with` statement.

    `name` is its full name, and `kind` is "discrete", "integrated", "virtual", "cpu" or "other".
    """

    def __init__(self, name: str | None = None) -> None:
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
            self._handle = _create_device(vk, self._hardware)
            stack.callback(vk.vkDestroyDevice, self._handle, None)
            self._pipeline_owner = stack.enter_context(Resources(self._handle))
            self._release = weakref.finalize(self, stack.pop_all().close)
        self._pipelines: dict[object, Pipeline] = {}
        self._lock = threading.Lock()
        self.name: str = self._hardware.name
        self.kind: str = self._hardware.kind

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

        `module` holds a spirv.module or kernels to lower, or is a SPIR-V binary. `buffers` lists NumPy arrays in the
        order of their bindings, or has them by name, binding, or set and binding. `constants` has new values for
        specialisation constants, by name or id.
        """
        shader = Shader(module, entry, self._hardware.is_lavapipe)
        self._run(Launch(shader, buffers, groups, push_constants, constants or {}, self._hardware))

    def _run(self, launch: Launch) -> None:
        with self._lock:
            if not self._release.alive:
                raise Error("the device is closed")
            pipeline = self._pipeline(launch)
            with Resources(self._handle) as owner, reporting("run the shader"):
                dispatch(owner, self._hardware, pipeline, launch)

    def _pipeline(self, launch: Launch) -> Pipeline:
        key = launch.shader.code, launch.shader.entry, frozenset(launch.constants.items())
        if key not in self._pipelines:
            if len(self._pipelines) == _KEPT_PIPELINES:
                self._pipelines.clear()
                self._pipeline_owner.close()
            with reporting("compile the shader"):
                self._pipelines[key] = create_pipeline(self._pipeline_owner, launch)
        return self._pipelines[key]

    def close(self) -> None:
        with self._lock:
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
