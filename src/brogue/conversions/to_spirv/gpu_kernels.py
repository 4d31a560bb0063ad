"""A `gpu.func` as an entry point: its arguments, its memory, and the ids of its threads."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Final

from brogue.conversions.to_spirv.control import barrier, inline_region
from brogue.conversions.to_spirv.kernels import built_in, kernel_arguments, workgroup_size
from brogue.conversions.to_spirv.lowering import Lowered, VulkanLowering
from brogue.conversions.to_spirv.memory import allocate
from brogue.conversions.to_spirv.rules import RULES
from brogue.dialects import gpu, memref, spirv
from brogue.dialects.gpu.attributes import AXES
from brogue.dialects.memref.layouts import has_identity_layout
from brogue.dialects.spirv import make
from brogue.interfaces.index_lists import constant_index, mix
from brogue.ir.attributes import EMPTY_DICTIONARY, SymbolRefAttr
from brogue.ir.builder import building_at_start, located
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, INDEX, FunctionType, MemRefType

_ALONG_AXES: Final = {
    "gpu.thread_id": "LocalInvocationId",
    "gpu.block_id": "WorkgroupId",
    "gpu.global_id": "GlobalInvocationId",
    "gpu.grid_dim": "NumWorkgroups",
}
_OF_SUBGROUPS: Final = {
    "gpu.lane_id": "SubgroupLocalInvocationId",
    "gpu.subgroup_id": "SubgroupId",
    "gpu.num_subgroups": "NumSubgroups",
    "gpu.subgroup_size": "SubgroupSize",
}

Sizes = tuple[int | None, ...]


@RULES.lower("gpu.func")
def _kernel(op: gpu.Func, lowering: VulkanLowering) -> None:
    lower_body(lowering, op, kernel_arguments(lowering, op))
    spirv.Return()


def lower_body(lowering: VulkanLowering, kernel: gpu.Func, arguments: Sequence[Lowered]) -> None:
    buffers = []
    for space, listed in (("workgroup", kernel.workgroup_attributions), ("private", kernel.private_attributions)):
        for type in [buffer.type for buffer in listed]:
            placed = MemRefType(type.shape, type.element_type, type.layout, gpu.AddressSpaceAttr(space))
            buffers.append(allocate(lowering, placed, space))
    inline_region(lowering, kernel.body, [*arguments, *buffers], ())


RULES.lower("gpu.barrier")(lambda op, lowering: barrier())


@RULES.lower("gpu.block_dim", "gpu.cluster_id", "gpu.cluster_dim", *_ALONG_AXES)
def _along_axis(op: Any, lowering: VulkanLowering) -> Value:
    axis = AXES.index(op.dimension)
    if not op.result.is_used:  # outlining makes them all
        return lowering.index_value(0)
    if op.name in _ALONG_AXES:
        return make.resize(built_in(lowering, _ALONG_AXES[op.name], axis), lowering.index_type)
    if op.name != "gpu.block_dim":
        raise lowering.refuse("Vulkan has no clusters")
    return lowering.index_value(lowering.block_dim(axis))


def of_subgroups(lowering: VulkanLowering, name: str) -> Value:
    """What the op of this name gives, as an `i32`."""
    lowering.capabilities.add("GroupNonUniform")
    return built_in(lowering, _OF_SUBGROUPS[name])


RULES.lower(*_OF_SUBGROUPS)(lambda op, lowering: make.resize(of_subgroups(lowering, op.name), lowering.index_type))


def stated_size(kernel: gpu.Func) -> Sequence[int] | None:
    """The size of its blocks, if a kernel says it."""
    return kernel.known_block_size or workgroup_size(kernel)


def launched_sizes(module: Operation) -> dict[SymbolRefAttr, set[Sizes]]:
    """The sizes of the blocks that each kernel is launched with."""
    sizes: dict[SymbolRefAttr, set[Sizes]] = {}
    for launch in module.walk(gpu.LaunchFunc):
        sizes.setdefault(launch.kernel, set()).add(tuple(map(constant_index, launch.block_size)))
    return sizes


def prepare_kernels(module: gpu.Module, launched: Mapping[SymbolRefAttr, set[Sizes]]) -> dict[gpu.Func, Sequence[int]]:
    """The kernels with the sizes of their blocks, changed to take only arguments that Vulkan can pass."""
    kernels = {}
    for kernel in module.body.entry:
        if isinstance(kernel, gpu.Func) and kernel.is_kernel:
            given = launched.get(SymbolRefAttr(module.sym_name, [kernel.sym_name]), set())
            agreed = [size for sizes in given for size in sizes if size is not None] if len(given) == 1 else []
            sizes = kernels[kernel] = stated_size(kernel) or agreed
            if len(sizes) != 3 or min(sizes) < 1:
                raise kernel.error("needs the size of its blocks, as in 'known_block_size = array<i32: 64, 1, 1>'")
            _flatten_strided(kernel)
    return kernels


def _flatten_strided(kernel: gpu.Func) -> None:
    """A strided memref becomes a flat one, followed by an index for each `?` in its offset, sizes and strides."""
    entry, count = kernel.body.entry, len(kernel.input_types)
    marks = list(kernel.arg_attrs or [EMPTY_DICTIONARY] * count)
    for at, argument in reversed(list(enumerate(entry.arguments[:count]))):
        type = argument.type
        layout = type.strides_and_offset() if isinstance(type, MemRefType) and not has_identity_layout(type) else None
        if layout is None:
            continue
        numbers = [layout[1], *type.shape, *layout[0]]
        flat = MemRefType([DYNAMIC], type.element_type, memory_space=type.memory_space)
        types = [flat, *[INDEX] * numbers.count(DYNAMIC)]
        base, *given = [entry.add_argument(each, argument.location, to) for to, each in enumerate(types, at + 1)]
        offset, *rest = mix(numbers, given)
        with building_at_start(entry), located(kernel.location):
            view = memref.ReinterpretCast.build(base, offset, rest[: type.rank], rest[type.rank :])
        argument.replace_uses_with(view.result)
        entry.erase_argument(at)
        marks[at : at + 1] = [EMPTY_DICTIONARY] * len(types)
    kernel.function_type = FunctionType(entry.argument_types[: len(marks)], ())
    kernel.arg_attrs = marks
