"""A launch, checked against its shader and its device before Vulkan sees any of it."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from itertools import groupby
from math import prod
from typing import Any, Final

from brogue.dialects import spirv
from brogue.dialects.spirv.specialization import Specialization
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, F64, I1, I64, INDEX, FloatType, IntegerType, MemRefType, element_type_or_self
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.targets.vulkan.hardware import FLOAT_MODES, Hardware
from brogue.targets.vulkan.layouts import (
    overlapping,
    packed,
    scalar_count,
    scalar_types,
    scalars_in,
    size_of,
    unpadded_size,
    without_layout,
)
from brogue.targets.vulkan.loader import require
from brogue.targets.vulkan.loop_probe import new_probe
from brogue.targets.vulkan.shader import Binding, Shader

Buffers = Sequence[Any] | Mapping[Any, Any]
_PADDING: Final = 16  # a block may be rounded up to this
_LAVAPIPE_VARIABLE: Final = 65_535  # numbers in one variable of an invocation; its compiler crashes on more
_WIDE_TYPES: Final = {I64: "Int64", F64: "Float64"}
_WIDE_ATOMICS: Final = {
    ("spirv.EXT.AtomicFAdd", 32): "Float32AtomicAdd",
    ("spirv.EXT.AtomicFAdd", 64): "Float64AtomicAdd",
}


def _matched(shader: Shader, buffers: Buffers) -> dict[Binding, Any]:
    """An array for each binding. One may be given for a buffer that the module declares and never uses."""
    used = {binding.place: binding for binding in shader.bindings}
    declared = shader.declared
    if isinstance(buffers, (list, tuple)):
        places = sorted(used if len(buffers) == len(used) else set(declared.values()))
        if len(buffers) != len(places):
            raise Error(f"'{shader.entry}' takes {len(used)} buffer(s), but {len(buffers)} were given")
        buffers = dict(zip(places, buffers, strict=True))
    if not isinstance(buffers, Mapping):
        raise Error(f"`buffers` must be a list or a dict of arrays, not {type(buffers).__name__}")
    given: dict[Any, Any] = {}
    for key, array in buffers.items():
        if isinstance(key, str):
            place = declared.get(key)
        else:
            place = (0, key) if isinstance(key, int) else key
        if place not in declared.values():
            raise Error(f"the module has no buffer {key!r}; it has {declared}")
        if place in given:
            raise Error(f"two arrays were given for set and binding {place}")
        given[place] = array
    for binding in shader.bindings:
        if binding.place not in given:
            raise Error(f"no array was given for {binding}")
    return {binding: given[binding.place] for binding in shader.bindings}


def _dtypes(scalar: Any) -> list[str]:
    if scalar is I1:
        return ["bool"]
    if isinstance(scalar, FloatType):
        return [f"float{scalar.width}" if scalar.name != "bf16" else "uint16"]
    if scalar.is_signless:
        kinds = ["int", "uint"]
    else:
        kinds = ["int"] if scalar.is_signed else ["uint"]
    return [f"{kind}{scalar.width}" for kind in kinds]


def _check_array(binding: Binding, block: spirv.StructType, array: object, memref: MemRefType | None) -> None:
    if not isinstance(array, require("numpy").ndarray):
        raise Error(f"{binding} must be a NumPy array, not {type(array).__name__}")
    scalars = {I1} if memref is not None and memref.element_type is I1 else scalar_types(block)
    is_record = memref is None and array.dtype.names is not None and not array.dtype.hasobject
    wanted = _dtypes(*scalars) if len(scalars) == 1 else ["uint8"]
    if not is_record and (array.dtype.name not in wanted or not array.dtype.isnative):
        advice = "" if len(scalars) == 1 else " (or a structured one)"
        raise Error(f"{binding} must have the dtype {' or '.join(wanted)}{advice}, not {array.dtype}")
    if memref is not None and (
        array.ndim != memref.rank
        or any(size not in (DYNAMIC, got) for size, got in zip(memref.shape, array.shape, strict=True))
    ):
        raise Error(f"{binding} has the shape {array.shape}, which does not fit '{memref}'")
    size, last = size_of(block), block.members[-1]
    if isinstance(last, spirv.RuntimeArrayType):
        stride, unpadded = last.stride, unpadded_size(last.element_type)
        depth = array.ndim + 1 if is_record else array.ndim  # a record is a row by itself
        rows = {array.itemsize * prod(array.shape[at:]) for at in range(1, depth)}
        if unpadded in rows and stride not in rows:
            raise Error(f"the elements of {binding} are padded to {stride} bytes, but the array's have {unpadded}")
        if array.nbytes < size or (array.nbytes - size) % stride:
            raise Error(
                f"{binding} takes {size} bytes and then a multiple of {stride}, but the array has {array.nbytes}"
            )
    elif not size <= array.nbytes <= size + -size % _PADDING:
        raise Error(f"{binding} takes {size} bytes, but the array has {array.nbytes}")


def _check_aliases(blocks: dict[Binding, spirv.StructType], array: Any, memref: MemRefType | None) -> None:
    """Several variables may see one buffer as different types. Its array must fit one, and be long enough for all."""
    faults = []
    for binding, block in blocks.items():
        try:
            _check_array(binding, block, array, memref)
        except Error as fault:
            faults.append(fault)
    if len(faults) == len(blocks):
        raise faults[0]
    for binding, block in blocks.items():
        if array.nbytes < size_of(block):
            raise Error(f"{binding} takes {size_of(block)} bytes, but the array has {array.nbytes}")
        if binding.is_written and not array.flags.writeable:
            raise Error(f"the shader may write to {binding}, but the array is read-only")
        if any(other.is_uniform != binding.is_uniform for other in blocks):
            raise Error(f"{binding} cannot be both a uniform buffer and a storage buffer")


def _check_overlaps(arrays: dict[Binding, Any]) -> None:
    for binding, array in arrays.items():
        for other in arrays if binding.is_written else ():
            if other.place != binding.place and require("numpy").shares_memory(array, arrays[other]):
                raise Error(f"the shader may write to {binding}, whose array overlaps that of {other}; pass a copy")


def _types_of(op: Operation) -> Sequence[Type]:
    if isinstance(op, spirv.GlobalVariable):
        return [op.type]
    return [op.function_type] if isinstance(op, spirv.Func) else op.result_types


def _counts(groups: Any) -> list[int]:
    try:
        counts = [operator.index(each) for each in (groups if isinstance(groups, (list, tuple)) else [groups])]
    except TypeError:
        counts = []
    if not 1 <= len(counts) <= 3 or min(counts) < 0:
        raise Error(f"`groups` must be one to three counts of workgroups, not {groups!r}")
    return (counts + [1, 1])[:3]


class Launch:
    def __init__(
        self,
        shader: Shader,
        buffers: Buffers,
        groups: Any,
        scalars: Sequence[Any],
        constants: Mapping[Any, Any],
        hardware: Hardware,
    ) -> None:
        self.shader = shader
        self.groups = _counts(groups)
        self.constants = self._constants(constants)
        numbers = {id: int.from_bytes(value, "little") for id, value in self.constants.items()}
        self._specialization = Specialization(shader.symbols.lookup, numbers)
        for type in {type for op in shader.module.walk() for type in _types_of(op)}:
            self._specialization.type(type)  # a driver takes each length on trust, also that of an unused array
        self.workgroup_size = self._workgroup_size()
        self.arrays = _matched(shader, buffers)
        inputs = shader.signature.inputs if shader.signature else ()
        sizes = self._check_arrays([each for each in inputs if isinstance(each, MemRefType)])
        if shader.probe is not None:
            self.arrays[shader.probe] = new_probe()
        self._check_features(hardware)
        self._check_limits(hardware)
        if hardware.is_lavapipe:
            self._check_own_variables(hardware.name)
        self.pushed = self._pushed(scalars, [each for each in inputs if not isinstance(each, MemRefType)], sizes)

    def _pointees(self, storage_class: str) -> list[Any]:
        return [self._specialization.type(each) for each in self.shader.pointees(storage_class)]

    def _block(self, noun: object, declared: Type) -> Any:
        block = self._specialization.type(declared)
        if (part := without_layout(block)) is not None:
            raise Error(f"'{part}' in {noun} needs a layout: offsets, strides, and integers for booleans")
        if block is not declared and (part := overlapping(block)) is not None:
            raise Error(f"with these specialisation constants, '{part}' overlaps what follows it in {noun}")
        return block

    def _check_arrays(self, listed: list[MemRefType]) -> list[int]:
        """Gives the dynamic sizes of the kernel's memrefs."""
        memrefs = {(0, at): type for at, type in enumerate(listed)}
        sizes = []
        for place, bindings in groupby(self.shader.bindings, lambda each: each.place):
            blocks = {binding: self._block(binding, binding.block) for binding in bindings}
            array, memref = self.arrays[next(iter(blocks))], memrefs.get(place)
            _check_aliases(blocks, array, memref)
            sizes += [array.shape[at] for at, size in enumerate(memref.shape if memref else ()) if size == DYNAMIC]
            for binding, block in blocks.items():
                if (
                    not array.nbytes
                    and getattr(block.members[-1], "stride", 0) == 1
                    and self.shader.asks_length(binding)
                ):
                    raise Error(f"the shader takes the length of {binding}, but Vulkan cannot bind less than one byte")
        _check_overlaps(self.arrays)
        return sizes

    def _pushed(self, scalars: Sequence[Any], declared: Sequence[Any], sizes: list[int]) -> bytes:
        blocks = [self._block("the push constants", each) for each in self.shader.pointees("PushConstant")]
        fields = [field for block in blocks for field in scalars_in(block)]
        if not isinstance(scalars, (list, tuple)):
            raise Error(f"`push_constants` must be a list of numbers, not {type(scalars).__name__}")
        if len(scalars) + len(sizes) != len(fields):
            count = len(fields) - len(sizes)
            raise Error(f"'{self.shader.entry}' takes {count} push constant(s), but {len(scalars)} were given")
        data = bytearray(max(map(size_of, blocks), default=0))
        types = [*declared, *[INDEX] * len(sizes)]
        for at, (value, (field, offset)) in enumerate(zip([*scalars, *sizes], fields, strict=True)):
            if at < len(types):  # an index that set the top bit would be negative
                own = IntegerType(8 * size_of(field), "signed") if types[at] is INDEX else types[at]
                packed(f"push constant {at}", value, own)
            data[offset : offset + size_of(field)] = packed(f"push constant {at}", value, field)
        return bytes(data + bytes(-len(data) % 4))

    def _constants(self, given: Mapping[Any, Any]) -> dict[int, bytes]:
        """The new values, by id."""
        if not isinstance(given, Mapping):
            raise Error(f"`constants` must be a dict, not {type(given).__name__}")
        known: dict[Any, Any] = self.shader.constants
        names = {number: name for name, number in self.shader.constant_ids.items()}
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
        return found

    def _workgroup_size(self) -> list[int]:
        for op in self.shader.module.walk(spirv.SpecConstantComposite):
            if getattr(op.get_attribute("built_in"), "value", None) == "WorkgroupSize":
                return [self._specialization.size(each.root) for each in op.constituents]
        for mode in self.shader.modes:
            if mode.execution_mode == "LocalSize" and len(mode.values) == 3:
                return list(mode.values)
        raise self.shader.module.error(f"needs a \"LocalSize\" of three numbers for '{self.shader.entry}'")

    def _check_limits(self, hardware: Hardware) -> None:
        limits = hardware.limits

        def within(noun: str, amount: int, limit: str, axis: int | None = None) -> None:
            most = limits[limit] if axis is None else limits[limit][axis]
            if amount > most:
                raise Error(f"{noun} is {amount}, but '{hardware.name}' allows at most {most} ({limit})")

        if min(self.workgroup_size) < 1:
            raise Error(f"the workgroup size must be positive, but is {self.workgroup_size}")
        for axis, name in enumerate("xyz"):
            within(f"the workgroup size along {name}", self.workgroup_size[axis], "maxComputeWorkGroupSize", axis)
            within(f"the number of workgroups along {name}", self.groups[axis], "maxComputeWorkGroupCount", axis)
        within("the number of invocations in a workgroup", prod(self.workgroup_size), "maxComputeWorkGroupInvocations")
        shared = sum(map(size_of, self._pointees("Workgroup")))
        within("the size of workgroup memory in bytes", shared, "maxComputeSharedMemorySize")
        pushed = max(map(size_of, self._pointees("PushConstant")), default=0)
        within("the size of the push constants in bytes", pushed, "maxPushConstantsSize")
        for binding, array in self.arrays.items():
            kind = "Uniform" if binding.is_uniform else "Storage"
            within(f"the size of {binding} in bytes", array.nbytes, f"max{kind}BufferRange")
            within("the number of descriptor sets", binding.place[0] + 1, "maxBoundDescriptorSets")
            count = len({each.place for each in self.arrays if each.is_uniform == binding.is_uniform})
            within(f"the number of {kind.lower()} buffers", count, f"maxPerStageDescriptor{kind}Buffers")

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
                memory = "Shared" if op.operands[0].type.storage_class == "Workgroup" else "Buffer"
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
