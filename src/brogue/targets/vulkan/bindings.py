"""The descriptors that an entry point uses: buffers, images and samplers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.dialects import spirv
from brogue.dialects.spirv.kernels import SamplerType
from brogue.ir.core import Operation, Value
from brogue.targets.vulkan.images import why_unbindable

_PASSING: Final = ("spirv.Load", "spirv.AccessChain", "spirv.InBoundsAccessChain", "spirv.CopyObject")
_WRITING: Final = ("spirv.ImageWrite", "spirv.ImageTexelPointer")


class Binding:
    """`descriptor` is the end of the name of its `VkDescriptorType`."""

    noun = "buffer"
    descriptor: str

    def __init__(self, variable: spirv.GlobalVariable, is_written: bool) -> None:
        if variable.binding is None or variable.descriptor_set is None:
            raise variable.error("needs a descriptor set and a binding, as in 'bind(0, 0)'")
        self.name, self.type, self.is_written = variable.sym_name, variable.type.pointee, is_written
        self.place = variable.descriptor_set, variable.binding

    def __str__(self) -> str:
        return f"the {self.noun} '{self.name}' (set {self.place[0]}, binding {self.place[1]})"


class BufferBinding(Binding):
    def __init__(self, variable: spirv.GlobalVariable, is_written: bool) -> None:
        super().__init__(variable, is_written)
        if not isinstance(self.type, spirv.StructType):
            raise variable.error(f"must point to a struct to be bound to an array, not to '{self.type}'")
        is_uniform = variable.type.storage_class == "Uniform" and "BufferBlock" not in dict(self.type.decorations)
        self.descriptor = "UNIFORM_BUFFER" if is_uniform else "STORAGE_BUFFER"


class ImageBinding(Binding):
    """An image, a sampler, or both in one; or an array of such. `samplers` are the bindings that may sample it."""

    def __init__(self, variable: spirv.GlobalVariable) -> None:
        super().__init__(variable, False)
        held: Any = self.type
        self.is_array = isinstance(held, spirv.ArrayType | spirv.SpecArrayType)
        held = held.element_type if self.is_array else held
        self.image: spirv.ImageType | None = None
        self.samplers: set[ImageBinding] = set()
        if isinstance(held, SamplerType):
            self.noun, self.descriptor = "sampler", "SAMPLER"
        elif isinstance(held, spirv.SampledImageType):
            self.noun, self.descriptor, self.image = "sampled image", "COMBINED_IMAGE_SAMPLER", held.image_type
        elif isinstance(held, spirv.ImageType):
            self.noun, self.image = "image", held
            self.descriptor = "STORAGE_IMAGE" if held.sampler_use == "NoSampler" else "SAMPLED_IMAGE"
        else:
            raise variable.error(f"has the type '{self.type}'; only buffers, images and samplers can be bound")
        if self.image is not None and (reason := why_unbindable(self.image)):
            raise variable.error(f"is an image that cannot be bound, since it {reason}")
        self.may_be_written = self.descriptor == "STORAGE_IMAGE" and variable.get_attribute("non_writable") is None


def image_bindings(variables: Sequence[spirv.GlobalVariable], ops: Sequence[Operation]) -> list[ImageBinding]:
    """With what the ops do to each."""
    bindings = {each.sym_name: ImageBinding(each) for each in variables}

    def sources(value: Value, descriptor: str) -> list[ImageBinding]:
        while value.op is not None and value.op.name in _PASSING:
            value = value.op.operands[0]
        if isinstance(value.op, spirv.AddressOf) and value.op.variable in bindings:
            return [bindings[value.op.variable]]
        return [each for each in bindings.values() if each.descriptor == descriptor]  # it may be any of them

    for op in ops:
        if op.name in _WRITING:
            for binding in sources(op.operands[0], "STORAGE_IMAGE"):
                binding.is_written = binding.may_be_written
        elif op.name == "spirv.SampledImage":
            for binding in sources(op.operands[0], "SAMPLED_IMAGE"):
                binding.samplers.update(sources(op.operands[1], "SAMPLER"))
        elif op.name.startswith("spirv.Image") and "Dref" in op.name:
            raise op.error("compares depths, but images of depths cannot be bound")
    return list(bindings.values())
