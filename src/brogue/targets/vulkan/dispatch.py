"""The Vulkan calls of one launch. Each object goes on a stack that destroys it, whatever happens."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any, NamedTuple

from brogue.support.diagnostics import Error
from brogue.targets.vulkan.hardware import Hardware, memory_types
from brogue.targets.vulkan.launch import Launch
from brogue.targets.vulkan.loader import require
from brogue.targets.vulkan.loop_probe import check_probe


class Resources(ExitStack):
    """Owns objects of one logical device."""

    def __init__(self, device: Any) -> None:
        super().__init__()
        self.vk, self.device = require("vulkan"), device

    def create(self, kind: str, **fields: Any) -> Any:
        vk = self.vk
        made = getattr(vk, f"vkCreate{kind}")(self.device, getattr(vk, f"Vk{kind}CreateInfo")(**fields), None)
        self.callback(getattr(vk, f"vkDestroy{kind}"), self.device, made, None)
        return made


class Pipeline(NamedTuple):
    handle: Any
    layout: Any
    set_layouts: list[Any]


def _descriptor_types(vk: Any, launch: Launch) -> dict[tuple[int, int], int]:
    storage, uniform = vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, vk.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
    return {binding.place: uniform if binding.is_uniform else storage for binding in launch.arrays}


def create_pipeline(owner: Resources, launch: Launch) -> Pipeline:
    vk, stage = owner.vk, owner.vk.VK_SHADER_STAGE_COMPUTE_BIT
    types, set_layouts = _descriptor_types(vk, launch), []
    for number in range(max((place[0] + 1 for place in types), default=0)):
        bindings = [
            vk.VkDescriptorSetLayoutBinding(binding=place[1], descriptorType=type, descriptorCount=1, stageFlags=stage)
            for place, type in types.items()
            if place[0] == number
        ]
        set_layouts.append(owner.create("DescriptorSetLayout", pBindings=bindings or None))
    ranges = [vk.VkPushConstantRange(stageFlags=stage, offset=0, size=len(launch.pushed))] if launch.pushed else None
    layout = owner.create("PipelineLayout", pSetLayouts=set_layouts or None, pPushConstantRanges=ranges)
    code = launch.shader.code
    module = owner.create("ShaderModule", codeSize=len(code), pCode=code)

    entries, data, special = [], b"", None
    for number, value in launch.constants.items():
        entries.append(vk.VkSpecializationMapEntry(constantID=number, offset=len(data), size=len(value)))
        data += value.ljust(8, b"\0")
    if entries:
        special = vk.VkSpecializationInfo(pMapEntries=entries, dataSize=len(data), pData=vk.ffi.from_buffer(data))
    shader = vk.VkPipelineShaderStageCreateInfo(
        stage=stage, module=module, pName=launch.shader.entry, pSpecializationInfo=special
    )
    info = vk.VkComputePipelineCreateInfo(stage=shader, layout=layout)
    [handle] = vk.vkCreateComputePipelines(owner.device, vk.VK_NULL_HANDLE, 1, [info], None)
    owner.callback(vk.vkDestroyPipeline, owner.device, handle, None)
    return Pipeline(handle, layout, set_layouts)


class _Buffer:
    """An array in the device's own memory, which on a discrete GPU the host cannot map, and a copy that it can."""

    def __init__(self, owner: Resources, hardware: Hardware, array: Any) -> None:
        vk = owner.vk
        self.size = max(array.nbytes + -array.nbytes % 4, 4)
        self.range = max(array.nbytes, 1)  # which gives a runtime array its length, and cannot be 0
        copied = vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT | vk.VK_BUFFER_USAGE_TRANSFER_DST_BIT
        bound = vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | vk.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
        mapped = vk.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
        self.local, _ = self._allocate(owner, hardware, copied | bound, 0, vk.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)
        self.staging, self._memory = self._allocate(
            owner, hardware, copied, mapped, vk.VK_MEMORY_PROPERTY_HOST_CACHED_BIT
        )
        self._bytes = vk.vkMapMemory(owner.device, self._memory, 0, self.size, 0)
        self.array = array
        self._view()[...] = array

    def _allocate(self, owner: Resources, hardware: Hardware, usage: int, needed: int, wanted: int) -> tuple[Any, Any]:
        vk, device = owner.vk, owner.device
        buffer = owner.create("Buffer", size=self.size, usage=usage)
        needs = vk.vkGetBufferMemoryRequirements(device, buffer)
        for number in memory_types(hardware.memory_types, needs.memoryTypeBits, needed, wanted):
            try:
                info = vk.VkMemoryAllocateInfo(allocationSize=needs.size, memoryTypeIndex=number)
                memory = vk.vkAllocateMemory(device, info, None)
            except vk.VkErrorOutOfDeviceMemory:
                continue
            owner.callback(vk.vkFreeMemory, device, memory, None)
            vk.vkBindBufferMemory(device, buffer, memory, 0)
            return buffer, memory
        raise Error(f"'{hardware.name}' has no room for a buffer of {self.size} bytes")

    def _view(self) -> Any:
        return require("numpy").ndarray(self.array.shape, self.array.dtype, self._bytes)

    def read_back(self) -> None:
        self.array[...] = self._view()


def _bind(owner: Resources, commands: Any, pipeline: Pipeline, launch: Launch, buffers: dict[Any, _Buffer]) -> None:
    vk, types = owner.vk, _descriptor_types(owner.vk, launch)
    sizes = [vk.VkDescriptorPoolSize(type=type, descriptorCount=len(types)) for type in set(types.values())]
    pool = owner.create("DescriptorPool", maxSets=len(pipeline.set_layouts), pPoolSizes=sizes)
    info = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=pipeline.set_layouts)
    sets = vk.vkAllocateDescriptorSets(owner.device, info)
    for (number, binding), buffer in buffers.items():
        whole = [vk.VkDescriptorBufferInfo(buffer=buffer.local, offset=0, range=buffer.range)]
        write = vk.VkWriteDescriptorSet(
            dstSet=sets[number],
            dstBinding=binding,
            descriptorCount=1,
            descriptorType=types[number, binding],
            pBufferInfo=whole,
        )
        vk.vkUpdateDescriptorSets(owner.device, 1, [write], 0, None)
    vk.vkCmdBindDescriptorSets(
        commands, vk.VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout, 0, len(sets), sets, 0, None
    )


def _wait_for_writes(vk: Any, commands: Any) -> None:
    seen = vk.VK_ACCESS_MEMORY_READ_BIT | vk.VK_ACCESS_MEMORY_WRITE_BIT | vk.VK_ACCESS_HOST_READ_BIT
    barrier = vk.VkMemoryBarrier(srcAccessMask=vk.VK_ACCESS_MEMORY_WRITE_BIT, dstAccessMask=seen)
    stages = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
    vk.vkCmdPipelineBarrier(commands, stages, stages | vk.VK_PIPELINE_STAGE_HOST_BIT, 0, 1, [barrier], 0, None, 0, None)


def dispatch(owner: Resources, hardware: Hardware, pipeline: Pipeline, launch: Launch) -> None:
    vk, device = owner.vk, owner.device
    arrays = {binding.place: array for binding, array in launch.arrays.items()}
    buffers = {place: _Buffer(owner, hardware, array) for place, array in arrays.items()}
    written = [buffers[place] for place in {binding.place for binding in launch.arrays if binding.is_written}]
    pool = owner.create("CommandPool", queueFamilyIndex=hardware.queue_family)
    [commands] = vk.vkAllocateCommandBuffers(
        device, vk.VkCommandBufferAllocateInfo(commandPool=pool, commandBufferCount=1)
    )

    vk.vkBeginCommandBuffer(commands, vk.VkCommandBufferBeginInfo())
    for buffer in buffers.values():
        vk.vkCmdCopyBuffer(commands, buffer.staging, buffer.local, 1, [vk.VkBufferCopy(size=buffer.size)])
    _wait_for_writes(vk, commands)
    vk.vkCmdBindPipeline(commands, vk.VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle)
    if buffers:
        _bind(owner, commands, pipeline, launch, buffers)
    if launch.pushed:
        data = vk.ffi.from_buffer(launch.pushed)
        vk.vkCmdPushConstants(commands, pipeline.layout, vk.VK_SHADER_STAGE_COMPUTE_BIT, 0, len(data), data)
    vk.vkCmdDispatch(commands, *launch.groups)
    _wait_for_writes(vk, commands)
    for buffer in written:
        vk.vkCmdCopyBuffer(commands, buffer.local, buffer.staging, 1, [vk.VkBufferCopy(size=buffer.size)])
    _wait_for_writes(vk, commands)
    vk.vkEndCommandBuffer(commands)

    queue = vk.vkGetDeviceQueue(device, hardware.queue_family, 0)
    vk.vkQueueSubmit(queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[commands])], vk.VK_NULL_HANDLE)
    vk.vkQueueWaitIdle(queue)
    if launch.shader.probe is not None:
        probe = buffers[launch.shader.probe.place]
        probe.read_back()
        check_probe(probe.array, launch.shader.entry, hardware.name)
    for buffer in written:
        buffer.read_back()
