"""The Vulkan calls that make a pipeline, and those of one launch."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any, NamedTuple

from brogue.targets.vulkan.launch import Argument, Launch
from brogue.targets.vulkan.loop_probe import check_probe
from brogue.targets.vulkan.memory import Block, Memory, Storage, Texture
from brogue.targets.vulkan.program import Program
from brogue.targets.vulkan.queue import Queue, Resources
from brogue.targets.vulkan.resident import Resident


class Pipeline(NamedTuple):
    """One launch runs at a time, so each rewrites the same descriptor sets."""

    owner: Resources
    handle: Any
    layout: Any
    sets: list[Any]


def _descriptor_type(vk: Any, name: str) -> int:
    return int(getattr(vk, f"VK_DESCRIPTOR_TYPE_{name}"))


def _create_sets(owner: Resources, program: Program) -> tuple[list[Any], list[Any]]:
    """The layouts, and a set of each."""
    vk, stage = owner.vk, owner.vk.VK_SHADER_STAGE_COMPUTE_BIT
    if not program.descriptors:
        return [], []
    bindings: list[list[Any]] = [[] for _ in range(max(program.descriptors)[0] + 1)]
    sizes = []
    for (number, binding), (name, count) in program.descriptors.items():
        type = _descriptor_type(vk, name)
        bindings[number].append(vk.VkDescriptorSetLayoutBinding(binding, type, count, stage))
        sizes.append(vk.VkDescriptorPoolSize(type, count))
    layouts = [owner.create("DescriptorSetLayout", pBindings=each or None) for each in bindings]
    pool = owner.create("DescriptorPool", maxSets=len(layouts), pPoolSizes=sizes)
    info = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=layouts)
    return layouts, list(vk.vkAllocateDescriptorSets(owner.device, info))


def create_pipeline(owner: Resources, program: Program) -> Pipeline:
    vk, stage = owner.vk, owner.vk.VK_SHADER_STAGE_COMPUTE_BIT
    set_layouts, sets = _create_sets(owner, program)
    ranges = [vk.VkPushConstantRange(stageFlags=stage, size=program.pushed_size)] if program.pushed_size else None
    layout = owner.create("PipelineLayout", pSetLayouts=set_layouts or None, pPushConstantRanges=ranges)
    code = program.shader.code
    module = owner.create("ShaderModule", codeSize=len(code), pCode=code)

    entries, data, special = [], b"", None
    for number, value in program.constants:
        entries.append(vk.VkSpecializationMapEntry(constantID=number, offset=len(data), size=len(value)))
        data += value.ljust(8, b"\0")
    if entries:
        special = vk.VkSpecializationInfo(pMapEntries=entries, dataSize=len(data), pData=vk.ffi.from_buffer(data))
    shader = vk.VkPipelineShaderStageCreateInfo(
        stage=stage, module=module, pName=program.shader.entry, pSpecializationInfo=special
    )
    info = vk.VkComputePipelineCreateInfo(stage=shader, layout=layout)
    [handle] = vk.vkCreateComputePipelines(owner.device, vk.VK_NULL_HANDLE, 1, [info], None)
    owner.callback(vk.vkDestroyPipeline, owner.device, handle, None)
    return Pipeline(owner, handle, layout, sets)


class _Placed(NamedTuple):
    """An argument on the device. One from the host has a `staging` buffer."""

    argument: Argument
    storage: Storage | None
    staging: Block | None = None


def _place(memory: Memory, argument: Argument, loans: ExitStack) -> _Placed:
    data = argument.data
    if data is None:
        return _Placed(argument, None)
    if isinstance(data, Resident):
        return _Placed(argument, data.storage_in(memory))
    staging = loans.enter_context(memory.block(data.nbytes, True))
    staging.fill(data)
    if argument.picture is None:
        return _Placed(argument, loans.enter_context(memory.block(data.nbytes, False)), staging)
    texture = Texture(memory.queue, argument.picture)
    loans.callback(memory.queue.drop, texture.owner)
    return _Placed(argument, texture, staging)


def _bind(memory: Memory, pipeline: Pipeline, placed: list[_Placed]) -> None:
    vk, writes = memory.queue.vk, []
    for argument, storage, _ in placed:
        if isinstance(storage, Block):  # the range gives a runtime array its length, and cannot be 0
            described: dict[str, Any] = {"pBufferInfo": [(storage.handle, 0, max(argument.data.nbytes, 1))]}
        else:
            sampler = memory.sampler(argument.sampler) if argument.sampler else vk.ffi.NULL
            view = storage.view if isinstance(storage, Texture) else vk.ffi.NULL
            described = {"pImageInfo": [(sampler, view, vk.VK_IMAGE_LAYOUT_GENERAL)]}
        number, binding = argument.binding.place
        write = vk.VkWriteDescriptorSet(
            dstSet=pipeline.sets[number],
            dstBinding=binding,
            dstArrayElement=argument.element,
            descriptorCount=1,
            descriptorType=_descriptor_type(vk, argument.binding.descriptor),
            **described,
        )
        writes.append(write)
    vk.vkUpdateDescriptorSets(memory.queue.device, len(writes), writes, 0, None)


def _record_dispatch(queue: Queue, pipeline: Pipeline, launch: Launch) -> None:
    vk, commands, compute = queue.vk, queue.commands, queue.vk.VK_PIPELINE_BIND_POINT_COMPUTE
    vk.vkCmdBindPipeline(commands, compute, pipeline.handle)
    if pipeline.sets:
        vk.vkCmdBindDescriptorSets(commands, compute, pipeline.layout, 0, len(pipeline.sets), pipeline.sets, 0, None)
    if launch.pushed:
        data = vk.ffi.from_buffer(launch.pushed)
        vk.vkCmdPushConstants(commands, pipeline.layout, vk.VK_SHADER_STAGE_COMPUTE_BIT, 0, len(data), data)
    vk.vkCmdDispatch(commands, *launch.groups)


def dispatch(memory: Memory, pipeline: Pipeline, launch: Launch) -> None:
    """One submission copies the host's arrays in, runs the shader, and copies out those that it may have written."""
    queue, shader = memory.queue, launch.program.shader
    with ExitStack() as loans:
        placed = [_place(memory, argument, loans) for argument in launch.arguments]
        if placed:
            _bind(memory, pipeline, placed)
        copied = [(argument, storage, staging) for argument, storage, staging in placed if storage and staging]
        returned = [each for each in copied if each[0].is_written]
        changed = [storage for argument, storage, staging in placed if storage and not staging and argument.is_written]
        for storage in changed:
            storage.is_spoilt = True
        with queue.recording():
            for argument, storage, staging in copied:
                storage.record_write(queue, staging, argument.data.nbytes)
            if copied:
                queue.barrier()
            _record_dispatch(queue, pipeline, launch)
            if returned:
                queue.barrier()
            for argument, storage, staging in returned:
                storage.record_read(queue, staging, argument.data.nbytes)
        for argument, _, staging in returned:
            if argument.binding is shader.probe:
                check_probe(staging.view(argument.data).copy(), shader.entry, queue.hardware.name)
        for argument, _, staging in returned:
            argument.data[...] = staging.view(argument.data)
        for storage in changed:
            storage.is_spoilt = False
