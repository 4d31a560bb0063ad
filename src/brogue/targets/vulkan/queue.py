"""A logical device's one queue, and the lifetime of all that it may use.

One submission is under way at most. Nothing is destroyed while it is: what is dropped meanwhile waits in a list, which
also lets the garbage collector drop things from any thread.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Final

from brogue.support.diagnostics import Error
from brogue.targets.vulkan.hardware import Hardware
from brogue.targets.vulkan.loader import reporting, require

_SLICE: Final = 0.1  # seconds of one wait, between which Python sees a Ctrl-C


class Resources(ExitStack):
    """Objects of one logical device that are destroyed together."""

    def __init__(self, device: Any) -> None:
        super().__init__()
        self.vk, self.device = require("vulkan"), device

    def create(self, kind: str, **fields: Any) -> Any:
        vk = self.vk
        made = getattr(vk, f"vkCreate{kind}")(self.device, getattr(vk, f"Vk{kind}CreateInfo")(**fields), None)
        self.callback(getattr(vk, f"vkDestroy{kind}"), self.device, made, None)
        return made


class Queue:
    """`base` destroys the device. `fault` says why the queue can no longer be used."""

    def __init__(self, base: Resources, hardware: Hardware, timeout: float) -> None:
        vk = self.vk = base.vk
        self.device, self.hardware, self.timeout = base.device, hardware, timeout
        self.fault: str | None = None
        self._base = base
        self._live: set[Resources] = set()
        self._dropped: list[Resources] = []
        self._lock = threading.Lock()
        self._is_busy = False
        self._handle = vk.vkGetDeviceQueue(self.device, hardware.queue_family, 0)
        self._fence = base.create("Fence")
        self._pool = base.create("CommandPool", queueFamilyIndex=hardware.queue_family)
        wanted = vk.VkCommandBufferAllocateInfo(commandPool=self._pool, commandBufferCount=1)
        [self.commands] = vk.vkAllocateCommandBuffers(self.device, wanted)
        self._begin = vk.VkCommandBufferBeginInfo(flags=vk.VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)
        self._submission = vk.VkSubmitInfo(pCommandBuffers=[self.commands])
        seen = vk.VK_ACCESS_MEMORY_READ_BIT | vk.VK_ACCESS_MEMORY_WRITE_BIT | vk.VK_ACCESS_HOST_READ_BIT
        self._barrier = vk.VkMemoryBarrier(srcAccessMask=vk.VK_ACCESS_MEMORY_WRITE_BIT, dstAccessMask=seen)

    @contextmanager
    def using(self, action: str) -> Iterator[None]:
        """Gives this thread the idle device. Only `drop` and `close` may be called outside."""
        with self._lock, reporting(action):
            if self.fault:
                raise Error(self.fault)
            try:
                self._wait()  # for work that a Ctrl-C left running
                yield
            except self.vk.VkErrorDeviceLost:
                self._is_busy = False
                self.fault = f"'{self.hardware.name}' was lost, with all that it held; open the device again"
                raise
            finally:
                self._collect()

    @contextmanager
    def making(self) -> Iterator[Resources]:
        """New resources, which last until they are dropped, unless making them fails."""
        owner = Resources(self.device)
        self._live.add(owner)
        try:
            yield owner
        except BaseException:
            self.drop(owner)
            raise

    @property
    def owner_count(self) -> int:
        return len(self._live)

    def drop(self, owner: Resources) -> None:
        self._dropped.append(owner)
        if self._lock.acquire(blocking=False):
            try:
                self._collect()
            finally:
                self._lock.release()

    def _collect(self) -> None:
        while self._dropped and not self._is_busy:
            owner = self._dropped.pop()
            self._live.discard(owner)
            owner.close()

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Runs what is recorded in `commands`, and waits. The host and later commands see all that it wrote."""
        vk = self.vk
        vk.vkResetCommandPool(self.device, self._pool, 0)
        vk.vkBeginCommandBuffer(self.commands, self._begin)
        yield
        self.barrier()
        vk.vkEndCommandBuffer(self.commands)
        vk.vkResetFences(self.device, 1, [self._fence])
        self._is_busy = True  # first, since a Ctrl-C may come as soon as the call returns
        try:
            vk.vkQueueSubmit(self._handle, 1, self._submission, self._fence)
        except vk.VkError:
            self._is_busy = False
            raise
        self._wait()

    def barrier(self) -> None:
        vk = self.vk
        before = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
        after = before | vk.VK_PIPELINE_STAGE_HOST_BIT
        vk.vkCmdPipelineBarrier(self.commands, before, after, 0, 1, self._barrier, 0, None, 0, None)

    def _ends_within(self, seconds: float) -> bool:
        try:
            self.vk.vkWaitForFences(self.device, 1, [self._fence], True, int(seconds * 1e9))
        except self.vk.VkTimeout:
            return False
        return True

    def _wait(self) -> None:
        end = time.monotonic() + self.timeout
        while self._is_busy and not self._ends_within(min(_SLICE, self.timeout)):
            if time.monotonic() >= end:
                self.fault = f"'{self.hardware.name}' did not finish earlier work in time; open the device again"
                error = Error(f"'{self.hardware.name}' did not finish within {self.timeout:g} s, and may be hung")
                raise error.hint("if it needs longer, give the device a `timeout`, or set BROGUE_VULKAN_TIMEOUT")
        self._is_busy = False

    def close(self) -> None:
        with self._lock:
            self.fault = "the device is closed"
            try:
                if self._is_busy and not self._ends_within(_SLICE):
                    return  # Vulkan cannot stop work, and to destroy what that uses would crash or hang the process.
            except self.vk.VkErrorDeviceLost:
                pass
            self._is_busy = False
            self._dropped += self._live
            self._collect()
            self._base.close()
