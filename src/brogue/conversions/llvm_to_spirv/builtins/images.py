"""Images and samplers."""

from __future__ import annotations

from typing import Final

from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.types import lanes, scalar, vector_of
from brogue.dialects import spirv
from brogue.dialects.spirv import kernels, make
from brogue.dialects.spirv.make import known, number
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.term import Type
from brogue.ir.types import F32, I32

_LOD, _GRADIENTS, _SAMPLE = 0x2, 0x4, 0x40
_RANKS: Final = {"Dim1D": 1, "Buffer": 1, "Dim2D": 2, "Dim3D": 3}
# OpenCL C's constants start at these; SPIR-V's at 0.
_CHANNELS: Final = {"data_type": ("ImageQueryFormat", 0x10D0), "order": ("ImageQueryOrder", 0x10B0)}


@builtin("__translate_sampler_initializer")
def _sampler(lowering: OpenCLLowering, call: Call, flags: Value) -> Value:
    if isinstance(flags.type, kernels.SamplerType):
        return flags
    bits = known(flags, "value of a sampler")
    return make.instruction("ConstantSampler", kernels.SamplerType(), bits >> 1 & 7, bits & 1, bits >> 5 & 1).result


def _sample(type: Type, sampled: Value, *operands: Value | int) -> Value:
    texel = make.instruction("ImageSampleExplicitLod", vector_of(4, scalar(type)), sampled, *operands).result
    return make.extract(texel, 0) if lanes(type) == 1 else texel


@builtin("read_image(?:f|h|i|ui)")
def _read(lowering: OpenCLLowering, call: Call, image: Value, first: Value, *rest: Value) -> ValueLike:
    if "ocl_sampler" not in (call.op.callee or "") and not isinstance(first.type, kernels.SamplerType):
        return make.instruction("ImageRead", call.type, image, first, *[_SAMPLE] * bool(rest), *rest)
    coordinate, *level = rest
    sampled = spirv.SampledImage(
        image, _sampler(lowering, call, first), result_types=[spirv.SampledImageType(image.type)]
    ).result
    kind = _GRADIENTS if len(level) == 2 else _LOD
    return _sample(call.type, sampled, coordinate, kind, *(level or [make.constant(0.0, F32)]))


@builtin(r"__spirv_ImageSampleExplicitLod(?:_R\w+)?")
def _sample_by_name(lowering: OpenCLLowering, call: Call, sampled: Value, *operands: Value) -> Value:
    return _sample(call.type, sampled, *operands)


@builtin("__spirv_SampledImage")
def _pair(lowering: OpenCLLowering, call: Call, image: Value, sampler: Value) -> Value:
    return spirv.SampledImage(image, sampler, result_types=[spirv.SampledImageType(image.type)]).result


@builtin("write_image(?:f|h|i|ui)")
def _write(
    lowering: OpenCLLowering, call: Call, image: Value, coordinate: Value, first: Value, texel: Value | None = None
) -> None:
    if texel is None or number(first) == 0:
        make.instruction("ImageWrite", None, image, coordinate, first if texel is None else texel)
    else:
        make.instruction("ImageWrite", None, image, coordinate, texel, _LOD, first)


@builtin("get_image_(width|height|depth|dim|array_size)")
def _size(lowering: OpenCLLowering, call: Call, image: Value) -> Value:
    rank, what = _RANKS[image.type.dim], call.words[0]
    type = vector_of(rank + (image.type.arrayed == "Arrayed"), I32)
    has_levels = image.type.dim != "Buffer" and image.type.sampling == "SingleSampled"
    sizes = make.elements(
        make.instruction("ImageQuerySizeLod", type, image, 0).result
        if has_levels
        else spirv.ImageQuerySize(image, result_types=[type]).result
    )
    if what == "dim":
        return make.gather([*sizes[:rank], make.constant(0, I32)][: lanes(call.type)])
    return make.resize(sizes[{"width": 0, "height": 1, "depth": 2, "array_size": rank}[what]], call.type)


@builtin("get_image_channel_(data_type|order)")
def _channels(lowering: OpenCLLowering, call: Call, image: Value) -> Value:
    name, first = _CHANNELS[call.words[0]]
    return make.instruction(name, call.type, image) + first


@builtin("get_image_num_(samples|mip_levels)")
def _count(lowering: OpenCLLowering, call: Call, image: Value) -> ValueLike:
    return make.instruction("ImageQuerySamples" if call.words[0] == "samples" else "ImageQueryLevels", call.type, image)
