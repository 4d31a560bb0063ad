"""The arguments of a launch, checked against its program before Vulkan sees any of them."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from itertools import groupby
from math import prod
from typing import Any, Final, NamedTuple

from brogue.dialects import spirv
from brogue.ir.types import DYNAMIC, I1, INDEX, FloatType, IntegerType, MemRefType
from brogue.support.diagnostics import Error
from brogue.targets.vulkan.bindings import Binding, BufferBinding, ImageBinding
from brogue.targets.vulkan.images import Picture, Sampler, picture_for
from brogue.targets.vulkan.layouts import (
    packed,
    scalar_types,
    size_of,
    unpadded_size,
)
from brogue.targets.vulkan.loader import require
from brogue.targets.vulkan.loop_probe import new_probe
from brogue.targets.vulkan.program import Program
from brogue.targets.vulkan.resident import Buffer, Image, Resident
from brogue.targets.vulkan.shader import Shader

Buffers = Sequence[Any] | Mapping[Any, Any]
_PADDING: Final = 16  # a block may be rounded up to this


class Argument(NamedTuple):
    """What one descriptor gets. `data` is a NumPy array, a `Resident`, or None for a sampler alone."""

    binding: Binding
    data: Any
    is_written: bool
    element: int = 0
    picture: Picture | None = None
    sampler: Sampler | None = None


def _matched(shader: Shader, buffers: Buffers) -> dict[tuple[int, int], Any]:
    """What was given for each set and binding. It may include what the module declares and never uses."""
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
    return given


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


def _check_array(binding: Binding, block: spirv.StructType, array: Any, memref: MemRefType | None) -> None:
    if not isinstance(array, (require("numpy").ndarray, Buffer)):
        raise Error(f"{binding} must be a `Buffer` or a NumPy array, not {type(array).__name__}")
    scalars = {I1} if memref is not None and memref.element_type is I1 else scalar_types(block)
    is_record = memref is None and array.dtype.names is not None and not array.dtype.hasobject
    wanted = _dtypes(*scalars) if len(scalars) == 1 else ["uint8"]
    if not is_record and (array.dtype.name not in wanted or not array.dtype.isnative):
        advice = "" if len(scalars) == 1 else " (or a structured one)"
        raise Error(f"{binding} must have the dtype {' or '.join(wanted)}{advice}, not {array.dtype}")
    if memref is not None and (
        len(array.shape) != memref.rank
        or any(size not in (DYNAMIC, got) for size, got in zip(memref.shape, array.shape, strict=True))
    ):
        raise Error(f"{binding} has the shape {array.shape}, which does not fit '{memref}'")
    size, last = size_of(block), block.members[-1]
    if isinstance(last, spirv.RuntimeArrayType):
        stride, unpadded = last.stride, unpadded_size(last.element_type)
        depth = len(array.shape) + 1 if is_record else len(array.shape)  # a record is a row by itself
        rows = {array.dtype.itemsize * prod(array.shape[at:]) for at in range(1, depth)}
        if unpadded in rows and stride not in rows:
            raise Error(f"the elements of {binding} are padded to {stride} bytes, but the array's have {unpadded}")
        if array.nbytes < size or (array.nbytes - size) % stride:
            raise Error(
                f"{binding} takes {size} bytes and then a multiple of {stride}, but the array has {array.nbytes}"
            )
    elif not size <= array.nbytes <= size + -size % _PADDING:
        raise Error(f"{binding} takes {size} bytes, but the array has {array.nbytes}")


def _check_aliases(blocks: dict[BufferBinding, spirv.StructType], array: Any, memref: MemRefType | None) -> None:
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


def _overlap(first: Any, second: Any) -> bool:
    if first is None or second is None:
        return False
    if isinstance(first, Resident) or isinstance(second, Resident):
        return first is second
    return bool(require("numpy").shares_memory(first, second))


def _check_writes(arguments: Sequence[Argument]) -> None:
    for each in arguments:
        if not each.is_written:
            continue
        if not isinstance(each.data, Resident) and not each.data.flags.writeable:
            raise Error(f"the shader may write to {each.binding}, but the array is read-only")
        for other in arguments:
            if other is not each and _overlap(each.data, other.data):
                raise Error(
                    f"the shader may write to {each.binding}, whose array overlaps that of {other.binding}; pass a copy"
                )


def _image_and_sampler(binding: ImageBinding, given: Any) -> tuple[Any, Sampler | None]:
    images = require("numpy").ndarray, Image
    if binding.image is None:
        if isinstance(given, Sampler):
            return None, given
        wanted = "a `Sampler`"
    elif binding.descriptor == "COMBINED_IMAGE_SAMPLER":
        match given:
            case (image, Sampler() as sampler) if isinstance(image, images):
                return image, sampler
        wanted = "a pair of an image and a `Sampler`"
    elif isinstance(given, images):
        return given, None
    else:
        wanted = "an `Image` or a NumPy array"
    raise Error(f"{binding} must be {wanted}, not {type(given).__name__}")


def _check_samplers(arguments: Sequence[Argument]) -> None:
    for each in arguments:
        if each.picture is not None and isinstance(each.binding, ImageBinding):
            places = {binding.place for binding in each.binding.samplers}
            for other in [each, *(other for other in arguments if other.binding.place in places)]:
                if other.sampler is not None:
                    each.picture.check_sampler(each.binding, other.sampler)


def _counts(groups: Any) -> list[int]:
    try:
        counts = [operator.index(each) for each in (groups if isinstance(groups, (list, tuple)) else [groups])]
    except TypeError:
        counts = []
    if not 1 <= len(counts) <= 3 or min(counts) < 0:
        raise Error(f"`groups` must be one to three counts of workgroups, not {groups!r}")
    return (counts + [1, 1])[:3]


class Launch:
    def __init__(self, program: Program, buffers: Buffers, groups: Any, scalars: Sequence[Any]) -> None:
        self.program, shader = program, program.shader
        self.groups = _counts(groups)
        for axis, count in enumerate(self.groups):
            noun = f"the number of workgroups along {'xyz'[axis]}"
            program.hardware.check_limit(noun, count, "maxComputeWorkGroupCount", axis)
        inputs = shader.signature.inputs if shader.signature else ()
        memrefs = {(0, at): type for at, type in enumerate(each for each in inputs if isinstance(each, MemRefType))}
        given, sizes = _matched(shader, buffers), []
        self.arguments: list[Argument] = []
        for place, grouped in groupby(shader.bindings, lambda each: each.place):
            aliases: list[Any] = list(grouped)
            if isinstance(aliases[0], ImageBinding):
                self._add_images(aliases, given[place])
                continue
            array, memref = given[place], memrefs.get(place)
            self._add_buffer(aliases, array, memref)
            sizes += [array.shape[at] for at, size in enumerate(memref.shape if memref else ()) if size == DYNAMIC]
        _check_writes(self.arguments)
        _check_samplers(self.arguments)
        if shader.probe is not None:
            self.arguments.append(Argument(shader.probe, new_probe(), True))
        self.pushed = self._pushed(scalars, [each for each in inputs if not isinstance(each, MemRefType)], sizes)

    def _add_buffer(self, aliases: list[BufferBinding], array: Any, memref: MemRefType | None) -> None:
        program, first = self.program, aliases[0]
        blocks = {binding: program.blocks[binding] for binding in aliases}
        _check_aliases(blocks, array, memref)
        for binding, block in blocks.items():
            if (
                not array.nbytes
                and getattr(block.members[-1], "stride", 0) == 1
                and program.shader.asks_length(binding)
            ):
                raise Error(f"the shader takes the length of {binding}, but Vulkan cannot bind less than one byte")
        limit = "maxUniformBufferRange" if first.descriptor == "UNIFORM_BUFFER" else "maxStorageBufferRange"
        program.hardware.check_limit(f"the size of {first} in bytes", array.nbytes, limit)
        self.arguments.append(Argument(first, array, any(each.is_written for each in aliases)))

    def _add_images(self, aliases: list[ImageBinding], given: Any) -> None:
        first, is_written = aliases[0], any(each.is_written for each in aliases)
        _, count = self.program.descriptors[first.place]
        if first.is_array and (not isinstance(given, (list, tuple)) or len(given) != count):
            raise Error(f"{first} is an array, and so takes a list of {count}")
        for element, item in enumerate(given if first.is_array else [given]):
            data, sampler = _image_and_sampler(first, item)
            picture = None
            if first.image is not None:
                picture = data.picture if isinstance(data, Image) else None
                picture = picture or picture_for(first, data, first.image, self.program.hardware)
                for binding in aliases:
                    picture.check_use(binding, binding.image or first.image)
            self.arguments.append(Argument(first, data, is_written, element, picture, sampler))

    def _pushed(self, scalars: Sequence[Any], declared: Sequence[Any], sizes: list[int]) -> bytes:
        fields = self.program.pushed_fields
        if not isinstance(scalars, (list, tuple)):
            raise Error(f"`push_constants` must be a list of numbers, not {type(scalars).__name__}")
        if len(scalars) + len(sizes) != len(fields):
            count = len(fields) - len(sizes)
            raise Error(f"'{self.program.shader.entry}' takes {count} push constant(s), but {len(scalars)} were given")
        data = bytearray(self.program.pushed_size)
        types = [*declared, *[INDEX] * len(sizes)]
        for at, (value, (field, offset)) in enumerate(zip([*scalars, *sizes], fields, strict=True)):
            if at < len(types):  # an index that set the top bit would be negative
                own = IntegerType(8 * size_of(field), "signed") if types[at] is INDEX else types[at]
                packed(f"push constant {at}", value, own)
            data[offset : offset + size_of(field)] = packed(f"push constant {at}", value, field)
        return bytes(data)
