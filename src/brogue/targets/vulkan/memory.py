"""Buffers and images in the device's own memory. On a discrete GPU the host cannot map that, so copies are staged."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

from brogue.support.diagnostics import Error
from brogue.targets.vulkan.hardware import memory_types
from brogue.targets.vulkan.images import Picture, Sampler, sampler_fields
from brogue.targets.vulkan.loader import require
from brogue.targets.vulkan.queue import Queue, Resources

# A GPU's driver allocates slowly, so this many buffers of at most this size are kept for the next launch.
_SPARES: Final = 32
_LARGEST_SPARE: Final = 1 << 21


def _allocate(queue: Queue, owner: Resources, needs: Any, needed: int, wanted: int) -> Any:
    vk, hardware = queue.vk, queue.hardware
    most = hardware.limits["maxMemoryAllocationCount"]
    if queue.owner_count > most:
        raise Error(f"'{hardware.name}' holds at most {most} buffers and images (maxMemoryAllocationCount)")
    for number in memory_types(hardware.memory_types, needs.memoryTypeBits, needed, wanted):
        if needs.size > hardware.largest_allocations[number]:
            continue
        try:
            info = vk.VkMemoryAllocateInfo(allocationSize=needs.size, memoryTypeIndex=number)
            memory = vk.vkAllocateMemory(queue.device, info, None)
        except vk.VkErrorOutOfDeviceMemory:
            continue
        owner.callback(vk.vkFreeMemory, queue.device, memory, None)
        return memory
    raise Error(f"'{hardware.name}' has no room for {needs.size} bytes")


class Storage:
    """It `is_spoilt` from the start of a write until that is known to have gone well."""

    owner: Resources
    is_spoilt = False

    def record_write(self, queue: Queue, staging: Block, size: int) -> None:
        raise NotImplementedError

    def record_read(self, queue: Queue, staging: Block, size: int) -> None:
        raise NotImplementedError


class Block(Storage):
    """A Vulkan buffer: one for shaders, or one for staging, which the host can see."""

    def __init__(self, queue: Queue, size: int, is_staging: bool) -> None:
        vk = queue.vk
        self.size, self.is_staging = _in_words(size), is_staging
        usage = vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT | vk.VK_BUFFER_USAGE_TRANSFER_DST_BIT
        if is_staging:
            needed = vk.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
            wanted = vk.VK_MEMORY_PROPERTY_HOST_CACHED_BIT
        else:
            usage |= vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | vk.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
            needed, wanted = 0, vk.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
        with queue.making() as self.owner:
            self.handle = self.owner.create("Buffer", size=self.size, usage=usage)
            needs = vk.vkGetBufferMemoryRequirements(queue.device, self.handle)
            memory = _allocate(queue, self.owner, needs, needed, wanted)
            vk.vkBindBufferMemory(queue.device, self.handle, memory, 0)
            self._mapped = vk.vkMapMemory(queue.device, memory, 0, self.size, 0) if is_staging else None

    def view(self, like: Any) -> Any:
        return require("numpy").ndarray(like.shape, like.dtype, self._mapped)

    def fill(self, array: Any) -> None:
        self.view(array)[...] = array
        padding = _in_words(array.nbytes) - array.nbytes
        require("numpy").frombuffer(self._mapped, "uint8")[array.nbytes :][:padding] = 0

    def record_write(self, queue: Queue, staging: Block, size: int) -> None:
        queue.vk.vkCmdCopyBuffer(queue.commands, staging.handle, self.handle, 1, [(0, 0, _in_words(size))])

    def record_read(self, queue: Queue, staging: Block, size: int) -> None:
        staging.record_write(queue, self, size)


def _in_words(size: int) -> int:
    return max(size + -size % 4, 4)


class Texture(Storage):
    """A Vulkan image and its view. Between copies it has the general layout, which serves every shader."""

    def __init__(self, queue: Queue, picture: Picture) -> None:
        vk, color = queue.vk, queue.vk.VK_IMAGE_ASPECT_COLOR_BIT
        extent = vk.VkExtent3D(*picture.extent)
        self._range = vk.VkImageSubresourceRange(aspectMask=color, levelCount=1, layerCount=picture.layers)
        layers = vk.VkImageSubresourceLayers(aspectMask=color, layerCount=picture.layers)
        self._region = vk.VkBufferImageCopy(imageSubresource=layers, imageExtent=extent)
        with queue.making() as self.owner:
            self.handle = self.owner.create(
                "Image",
                flags=picture.flags,
                imageType=picture.kind.image_type,
                format=picture.format.number,
                extent=extent,
                mipLevels=1,
                arrayLayers=picture.layers,
                samples=vk.VK_SAMPLE_COUNT_1_BIT,
                tiling=vk.VK_IMAGE_TILING_OPTIMAL,
                usage=picture.usage,
            )
            needs = vk.vkGetImageMemoryRequirements(queue.device, self.handle)
            memory = _allocate(queue, self.owner, needs, 0, vk.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)
            vk.vkBindImageMemory(queue.device, self.handle, memory, 0)
            self.view = self.owner.create(
                "ImageView",
                image=self.handle,
                viewType=picture.kind.view_type,
                format=picture.format.number,
                subresourceRange=self._range,
            )

    def _change_layout(self, queue: Queue, old: int, new: int) -> None:
        vk, stages = queue.vk, queue.vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
        barrier = vk.VkImageMemoryBarrier(
            srcAccessMask=vk.VK_ACCESS_MEMORY_WRITE_BIT,
            dstAccessMask=vk.VK_ACCESS_MEMORY_READ_BIT | vk.VK_ACCESS_MEMORY_WRITE_BIT,
            oldLayout=old,
            newLayout=new,
            image=self.handle,
            subresourceRange=self._range,
        )
        vk.vkCmdPipelineBarrier(queue.commands, stages, stages, 0, 0, None, 0, None, 1, barrier)

    def record_write(self, queue: Queue, staging: Block, size: int) -> None:
        vk, layout = queue.vk, queue.vk.VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
        self._change_layout(queue, vk.VK_IMAGE_LAYOUT_UNDEFINED, layout)  # all of it is overwritten
        vk.vkCmdCopyBufferToImage(queue.commands, staging.handle, self.handle, layout, 1, self._region)
        self._change_layout(queue, layout, vk.VK_IMAGE_LAYOUT_GENERAL)

    def record_read(self, queue: Queue, staging: Block, size: int) -> None:
        vk, layout = queue.vk, queue.vk.VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
        self._change_layout(queue, vk.VK_IMAGE_LAYOUT_GENERAL, layout)
        vk.vkCmdCopyImageToBuffer(queue.commands, self.handle, layout, staging.handle, 1, self._region)
        self._change_layout(queue, layout, vk.VK_IMAGE_LAYOUT_GENERAL)


class Memory:
    """What a device lends to launches and copies."""

    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self._spares: list[Block] = []
        self._samplers: dict[Sampler, Any] = {}

    @contextmanager
    def block(self, size: int, is_staging: bool) -> Iterator[Block]:
        if size <= _LARGEST_SPARE:
            size = 1 << max(size - 1, 255).bit_length()
        block = next((each for each in self._spares if (each.size, each.is_staging) == (size, is_staging)), None)
        if block is None:
            block = Block(self.queue, size, is_staging)
        else:
            self._spares.remove(block)
        try:
            yield block
        finally:
            if size > _LARGEST_SPARE:
                self.queue.drop(block.owner)
            else:
                self._spares.append(block)
            if len(self._spares) > _SPARES:
                self.queue.drop(self._spares.pop(0).owner)

    def sampler(self, sampler: Sampler) -> Any:
        if sampler not in self._samplers:
            with self.queue.making() as owner:
                self._samplers[sampler] = owner.create("Sampler", **sampler_fields(sampler))
        return self._samplers[sampler]
