"""A shader with its specialisation constants, checked against a device once for all its launches."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, Final

from brogue.dialects import spirv
from brogue.dialects.spirv.specialization import Specialization
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import F64, I64, element_type_or_self
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.targets.vulkan.bindings import BufferBinding, ImageBinding
from brogue.targets.vulkan.hardware import FLOAT_MODES, Hardware
from brogue.targets.vulkan.layouts import (
    overlapping,
    packed,
    scalar_count,
    scalars_in,
    size_of,
    without_layout,
)
from brogue.targets.vulkan.shader import Shader

Constants = tuple[tuple[int, bytes], ...]  # new values, by id
_LAVAPIPE_VARIABLE: Final = 65_535  # numbers in one variable of an invocation; its compiler crashes on more
_WIDE_TYPES: Final = {I64: "Int64", F64: "Float64"}
_WIDE_ATOMICS: Final = {
    ("spirv.EXT.AtomicFAdd", 32): "Float32AtomicAdd",
    ("spirv.EXT.AtomicFAdd", 64): "Float64AtomicAdd",
}
# The descriptors that count against each `maxPerStageDescriptor` limit.
_COUNTED: Final = {
    "storage buffers": ("STORAGE_BUFFER",),
    "uniform buffers": ("UNIFORM_BUFFER",),
    "storage images": ("STORAGE_IMAGE",),
    "sampled images": ("SAMPLED_IMAGE", "COMBINED_IMAGE_SAMPLER"),
    "samplers": ("SAMPLER", "COMBINED_IMAGE_SAMPLER"),
}


def _types_of(op: Operation) -> Sequence[Type]:
    if isinstance(op, spirv.GlobalVariable):
        return [op.type]
    return [op.function_type] if isinstance(op, spirv.Func) else op.result_types


def constants_by_id(shader: Shader, given: Mapping[Any, Any]) -> Constants:
    if not isinstance(given, Mapping):
        raise Error(f"`constants` must be a dict, not {type(given).__name__}")
    known: dict[Any, Any] = shader.constants
    names = {number: name for name, number in shader.constant_ids.items()}
    found = {}
    for key, value in given.items():
        op = known.get(names.get(key, key))
        if op is None:
            advice = suggestion(key, known) if isinstance(key, str) else f"; the ids are {sorted(names)}"
            raise Error(f"the module has no specialisation constant {key!r}{advice}")
        number = op.get_attribute("spec_id").unsigned
        if number in found:
            raise Error(f"the specialisation constant '{op.sym_name}' was given twice")
        found[number] = packed(f"the specialisation constant '{op.sym_name}'", value, op.type)
    return tuple(sorted(found.items()))


def _described(descriptor: str, count: int) -> str:
    noun = descriptor.lower().replace("_", " ")
    return f"a {noun}" if count == 1 else f"{count} {noun}s"


class Program:
    """`descriptors` has the type and the count for each set and binding."""

    def __init__(self, shader: Shader, constants: Constants, hardware: Hardware) -> None:
        self.shader, self.constants, self.hardware = shader, constants, hardware
        numbers = {id: int.from_bytes(value, "little") for id, value in constants}
        self._specialization = Specialization(shader.symbols.lookup, numbers)
        for type in {type for op in shader.module.walk() for type in _types_of(op)}:
            self._specialization.type(type)  # a driver takes each length on trust, also that of an unused array
        self.workgroup_size = self._workgroup_size()
        buffers = [each for each in shader.bindings if isinstance(each, BufferBinding)]
        self.blocks = {binding: self._block(binding, binding.type) for binding in buffers}
        self.descriptors = self._descriptors()
        self._check_features(hardware)
        self._check_limits(hardware)
        if hardware.is_lavapipe:
            self._check_own_variables(hardware.name)
        pushed = [self._block("the push constants", each) for each in shader.pointees("PushConstant")]
        self.pushed_fields = [field for block in pushed for field in scalars_in(block)]
        size = max(map(size_of, pushed), default=0)
        self.pushed_size = size + -size % 4

    def _descriptors(self) -> dict[tuple[int, int], tuple[str, int]]:
        found: dict[tuple[int, int], tuple[str, int]] = {}
        for binding in filter(None, [*self.shader.bindings, self.shader.probe]):
            held: Any = self._specialization.type(binding.type)
            wanted = binding.descriptor, held.size if isinstance(binding, ImageBinding) and binding.is_array else 1
            if found.setdefault(binding.place, wanted) != wanted:
                first, second = (_described(*each) for each in sorted([wanted, found[binding.place]], reverse=True))
                raise Error(f"{binding} cannot be both {first} and {second}")
        return found

    def _pointees(self, storage_class: str) -> list[Any]:
        return [self._specialization.type(each) for each in self.shader.pointees(storage_class)]

    def _block(self, noun: object, declared: Type) -> Any:
        block = self._specialization.type(declared)
        if (part := without_layout(block)) is not None:
            raise Error(f"'{part}' in {noun} needs a layout: offsets, strides, and integers for booleans")
        if block is not declared and (part := overlapping(block)) is not None:
            raise Error(f"with these specialisation constants, '{part}' overlaps what follows it in {noun}")
        return block

    def _workgroup_size(self) -> list[int]:
        for op in self.shader.module.walk(spirv.SpecConstantComposite):
            if getattr(op.get_attribute("built_in"), "value", None) == "WorkgroupSize":
                return [self._specialization.size(each.root) for each in op.constituents]
        for mode in self.shader.modes:
            if mode.execution_mode == "LocalSize" and len(mode.values) == 3:
                return list(mode.values)
        raise self.shader.module.error(f"needs a \"LocalSize\" of three numbers for '{self.shader.entry}'")

    def _check_limits(self, hardware: Hardware) -> None:
        within = hardware.check_limit
        if min(self.workgroup_size) < 1:
            raise Error(f"the workgroup size must be positive, but is {self.workgroup_size}")
        for axis, name in enumerate("xyz"):
            within(f"the workgroup size along {name}", self.workgroup_size[axis], "maxComputeWorkGroupSize", axis)
        within("the number of invocations in a workgroup", prod(self.workgroup_size), "maxComputeWorkGroupInvocations")
        shared = sum(map(size_of, self._pointees("Workgroup")))
        within("the size of workgroup memory in bytes", shared, "maxComputeSharedMemorySize")
        pushed = max(map(size_of, self._pointees("PushConstant")), default=0)
        within("the size of the push constants in bytes", pushed, "maxPushConstantsSize")
        for number, _ in self.descriptors:
            within("the number of descriptor sets", number + 1, "maxBoundDescriptorSets")
        for noun, names in _COUNTED.items():
            count = sum(count for name, count in self.descriptors.values() if name in names)
            within(f"the number of {noun}", count, f"maxPerStageDescriptor{noun.title().replace(' ', '')}")
        resources = sum(count for name, count in self.descriptors.values() if name != "SAMPLER")
        within("the number of buffers and images", resources, "maxPerStageResources")

    def _check_own_variables(self, device: str) -> None:
        held = {op: op.result.type.pointee for op in self.shader.ops if isinstance(op, spirv.Variable)}
        private = {op: op.type.pointee for op in self.shader.variables if op.type.storage_class == "Private"}
        for op, type in (held | private).items():
            count = scalar_count(self._specialization.type(type))
            if count > _LAVAPIPE_VARIABLE:
                raise op.error(f"is a variable of {count} numbers, but '{device}' allows at most {_LAVAPIPE_VARIABLE}")

    def _check_features(self, hardware: Hardware) -> None:
        module = self.shader.module
        needs = module.vce_triple
        assert needs is not None
        features = [
            f"{FLOAT_MODES[mode.execution_mode]}Float{width}"
            for mode in self.shader.modes
            if mode.execution_mode in FLOAT_MODES
            for width in mode.values
        ]
        # A module may use these without declaring them.
        used = {element_type_or_self(type) for op in self.shader.ops for type in op.result_types}
        capabilities = [*needs.capabilities, *[name for type, name in _WIDE_TYPES.items() if type in used]]
        for op in self.shader.ops:
            held = op.operands[0].type.pointee if op.name.startswith(("spirv.Atomic", "spirv.EXT.Atomic")) else None
            if held is not None and (op.name == "spirv.EXT.AtomicFAdd" or size_of(held) == 8):
                memory = {"Workgroup": "Shared", "Image": "Image"}.get(op.operands[0].type.storage_class, "Buffer")
                features.append(f"shader{memory}{_WIDE_ATOMICS.get((op.name, held.width), 'Int64Atomics')}")
        if any(each.type.storage_class == "Workgroup" and each.initializer for each in self.shader.variables):
            features.append("shaderZeroInitializeWorkgroupMemory")
        for noun, names, offered in (
            ("SPIR-V version", [needs.version], [needs.version] if needs.version <= hardware.spirv_version else []),
            ("capability", capabilities, hardware.capabilities),
            ("extension", needs.extensions, hardware.spirv_extensions),
            ("feature", features, hardware.features),
        ):
            for name in names:
                if name not in offered:
                    error = module.error(f"needs the {noun} {name}, which is not available on '{hardware.name}'")
                    raise error.hint("lower with the option fast-math") if "InfNan" in name else error
