"""Images and samplers."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.llvm_to_spirv.builder import Builder, V, known, number
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin
from brogue.conversions.llvm_to_spirv.types import lanes, scalar, vector_of
from brogue.dialects import spirv
from brogue.dialects.spirv import kernels
from brogue.ir.types import F32, I32

_LOD, _GRADIENTS, _SAMPLE = 0x2, 0x4, 0x40
_RANKS: Final = {"Dim1D": 1, "Buffer": 1, "Dim2D": 2, "Dim3D": 3}
# OpenCL C's constants start at these; SPIR-V's at 0.
_CHANNELS: Final = {"data_type": ("ImageQueryFormat", 0x10D0), "order": ("ImageQueryOrder", 0x10B0)}


@builtin("__translate_sampler_initializer")
def _sampler(b: Builder, call: Call, flags: V) -> V:
    if isinstance(flags.type, kernels.SamplerType):
        return flags
    bits = known(flags, "value of a sampler")
    sampler: V = b.op("ConstantSampler", kernels.SamplerType(), bits >> 1 & 7, bits & 1, bits >> 5 & 1)
    return sampler


def _sample(b: Builder, type: Any, sampled: V, *operands: V | int) -> V:
    texel: V = b.op("ImageSampleExplicitLod", vector_of(4, scalar(type)), sampled, *operands)
    return b.extract(texel, 0) if lanes(type) == 1 else texel


@builtin("read_image(?:f|h|i|ui)")
def _read(b: Builder, call: Call, image: V, first: V, *rest: V) -> Any:
    if "ocl_sampler" not in (call.op.callee or "") and not isinstance(first.type, kernels.SamplerType):
        return b.op("ImageRead", call.type, image, first, *[_SAMPLE] * bool(rest), *rest)
    coordinate, *level = rest
    sampled = b.op("SampledImage", spirv.SampledImageType(image.type), image, _sampler(b, call, first))
    kind = _GRADIENTS if len(level) == 2 else _LOD
    return _sample(b, call.type, sampled, coordinate, kind, *(level or [b.constant(0.0, F32)]))


@builtin(r"__spirv_ImageSampleExplicitLod(?:_R\w+)?")
def _sample_by_name(b: Builder, call: Call, sampled: V, *operands: V) -> V:
    return _sample(b, call.type, sampled, *operands)


@builtin("__spirv_SampledImage")
def _pair(b: Builder, call: Call, image: V, sampler: V) -> Any:
    return b.op("SampledImage", spirv.SampledImageType(image.type), image, sampler)


@builtin("write_image(?:f|h|i|ui)")
def _write(b: Builder, call: Call, image: V, coordinate: V, first: V, texel: V | None = None) -> None:
    if texel is None or number(first) == 0:
        b.op("ImageWrite", None, image, coordinate, first if texel is None else texel)
    else:
        b.op("ImageWrite", None, image, coordinate, texel, _LOD, first)


@builtin("get_image_(width|height|depth|dim|array_size)")
def _size(b: Builder, call: Call, image: V) -> V:
    rank, what = _RANKS[image.type.dim], call.words[0]
    type = vector_of(rank + (image.type.arrayed == "Arrayed"), I32)
    has_levels = image.type.dim != "Buffer" and image.type.sampling == "SingleSampled"
    sizes = b.elements(b.op("ImageQuerySizeLod", type, image, 0) if has_levels else b.op("ImageQuerySize", type, image))
    if what == "dim":
        return b.gather([*sizes[:rank], b.constant(0, I32)][: lanes(call.type)])
    return b.resize(sizes[{"width": 0, "height": 1, "depth": 2, "array_size": rank}[what]], call.type)


@builtin("get_image_channel_(data_type|order)")
def _channels(b: Builder, call: Call, image: V) -> V:
    name, first = _CHANNELS[call.words[0]]
    return b.same("IAdd", b.op(name, call.type, image), first)


@builtin("get_image_num_(samples|mip_levels)")
def _count(b: Builder, call: Call, image: V) -> Any:
    return b.op("ImageQuerySamples" if call.words[0] == "samples" else "ImageQueryLevels", call.type, image)
