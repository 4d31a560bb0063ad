"""Images, and the stages of a graphics pipeline."""

from __future__ import annotations

from typing import Any, ClassVar, Final

from brogue.declare import (
    PURE,
    TERMINATOR,
    Constraint,
    OpParser,
    OpPrinter,
    Trait,
    operand,
    predicate_trait,
    prop,
    result,
    types_match_with,
)
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv.base import SpirvOp, family
from brogue.dialects.spirv.enums import ImageOperandsAttr, parse_quoted, text_of
from brogue.dialects.spirv.kernels import KernelImageType
from brogue.dialects.spirv.needs import capability
from brogue.dialects.spirv.types import ImageType, component_count
from brogue.ir.core import Operation
from brogue.ir.type_traits import type_of_field
from brogue.ir.types import NONE, FloatType, IntegerType, VectorType, element_type_or_self

_MIPMAPPED: Final = ("Dim1D", "Dim2D", "Dim3D", "Cube")
_NUMBERS: Final = c.FLOATS | c.INTEGERS
_TEXEL: Final = c.vector(c.INTEGER, [4]) | c.vector(c.FLOAT, [4])
_MATCHES_IMAGE: Final = "type of 'result' matches image type of 'sampled_image'"


def _image(op: Operation) -> ImageType:
    type = op.operands[0].type
    image: ImageType = getattr(type, "image_type", type)
    return image


def _image_has(field: str, noun: str, *allowed: str) -> Trait:
    return predicate_trait(f"{noun} must be {' or '.join(allowed)}", lambda op: getattr(_image(op), field) in allowed)


def _dim_is_not(dim: str) -> Trait:
    return predicate_trait(
        f"the Dim operand of the underlying image must not be {dim}", lambda op: _image(op).dim != dim
    )


def _sampler_use(*allowed: str) -> Trait:
    return _image_has("sampler_use", "the sampled operand of the underlying image", *allowed)


def _has_image_components(field: str) -> Trait:
    return predicate_trait(
        f"the {field} component type must match the image sampled type",
        lambda op: _image(op).element_type in (NONE, element_type_or_self(type_of_field(op, field))),
    )


_SINGLE_SAMPLED: Final = _image_has("sampling", "the MS operand of the underlying image type", "SingleSampled")
_STORAGE: Final = _sampler_use("SamplerUnknown", "NoSampler")
_GIVES_TEXEL: Final = _has_image_components("result")


class _ImageAccess(SpirvOp):
    """Its `image_operands` say what the `operand_arguments` are, from the lowest bit up."""

    LOD: ClassVar[str] = ""  # "implicit" or "explicit", for an op that samples

    @staticmethod
    def parse_image_operands(p: OpParser) -> Any:
        if not p.accept("["):
            return None
        attribute = parse_quoted(p, ImageOperandsAttr)
        p.expect("]")
        return attribute

    @staticmethod
    def print_image_operands(p: OpPrinter, op: Operation, bits: frozenset[str] | None) -> None:
        if bits is not None:
            p.write(f'["{text_of(ImageOperandsAttr(bits))}"]')

    def verify_signature(self) -> None:
        fault = _image_operands_fault(self)
        if fault:
            raise self.error(fault, named=False)


def _level_fault(op: Any, name: str, arguments: list[Any]) -> str:
    """For `Bias` and `Lod`."""
    is_fetch = name == "Lod" and op.name == "spirv.ImageFetch"  # MLIR refuses this, which SPIR-V allows
    is_fetch |= name == "Lod" and op.name == "spirv.ImageWrite" and isinstance(_image(op), KernelImageType)
    if not is_fetch and op.LOD != ("implicit" if name == "Bias" else "explicit"):
        return (
            f"{name} is only valid with {'implicit-lod' if name == 'Bias' else 'explicit-lod and fetch'} instructions"
        )
    if not arguments:
        return f"{name} operand requires 1 argument"
    if is_fetch:
        if not isinstance(arguments.pop(0), IntegerType):
            return "for fetch operations, Lod must be an integer type scalar"
    elif not isinstance(arguments.pop(0), FloatType):
        fault = f"{name} must be a floating-point type scalar"
        return f"for sampling operations, {fault}" if name == "Lod" else fault
    if _image(op).dim not in _MIPMAPPED:
        return f"{name} must only be used with an image type that has a dim operand of 1D, 2D, 3D, or Cube"
    return ""


def _gradient_fault(op: Any, arguments: list[Any]) -> str:
    if op.LOD != "explicit":
        return "Grad is only valid with explicit-lod instructions"
    if len(arguments) < 2:
        return "Grad operand requires 2 arguments (scalars or vectors)"
    pair = arguments.pop(0), arguments.pop(0)
    if not any(all(isinstance(each, kind) for each in pair) for kind in (VectorType, FloatType)):
        return "Grad arguments must be a scalar or vector of floating-point type"
    coordinate = op.coordinate.type
    wanted = component_count(coordinate)
    if isinstance(coordinate, VectorType) and _image(op).arrayed == "Arrayed":
        wanted -= 1
    if any(component_count(each) != wanted for each in pair):
        message = "number of components of each Grad argument must equal the number of components in coordinate"
        return f"{message}, minus the array layer component, if present"
    if not all(isinstance(element_type_or_self(each), FloatType) for each in pair):
        return "Grad arguments must be a vector of floating-point type"
    return ""


def _image_operands_fault(op: Any) -> str:
    bits, arguments = op.image_operands, [value.type for value in op.operand_arguments]
    if bits is None:
        return "the Image Operands should encode what operands follow, as per Image Operands" if arguments else ""
    if {"Lod", "Grad"} <= bits:
        return "it is invalid to set both the Lod and Grad bits"
    for name in ("Bias", "Lod", "Grad"):
        if name in bits:
            fault = _gradient_fault(op, arguments) if name == "Grad" else _level_fault(op, name, arguments)
            if fault:
                return fault
    if "Sample" in bits and arguments and _image(op).sampling == "MultiSampled":
        arguments.pop()
    return "too many image operand arguments have been provided" if arguments else ""


def _access(
    name: str, operands: dict[str, Constraint], outcome: Constraint | None, *traits: Trait, lod: str = ""
) -> None:
    members: dict[str, Any] = {field: operand(constraint) for field, constraint in operands.items()}
    members["image_operands"] = prop(ImageOperandsAttr) if lod == "explicit" else prop(ImageOperandsAttr, default=None)
    members["operand_arguments"] = operand(c.ANY, default=())
    syntax = " `,` ".join(f"${field}" for field in operands)
    syntax += " custom<ImageOperands>($image_operands) ( `,` $operand_arguments^ )? attr-dict `:` "
    syntax += " `,` ".join(f"type(${field})" for field in operands) + " ( `,` type($operand_arguments)^ )?"
    if outcome is not None:
        members["result"] = result(outcome)
        syntax += " `->` type($result)"
    family(name, _ImageAccess, *traits, syntax=syntax, LOD=lod, **members)


_access(
    "ImageDrefGather",
    {"sampled_image": c.SAMPLED_IMAGE, "coordinate": c.FLOATS, "dref": c.FLOAT32},
    _TEXEL,
    PURE,
    _image_has("dim", "the Dim operand of the underlying image", "Dim2D", "Cube", "Rect"),
    _SINGLE_SAMPLED,
    _GIVES_TEXEL,
)
_access(
    "ImageFetch",
    {"image": c.IMAGE, "coordinate": c.INTEGERS},
    c.vector(c.FLOAT, [4]) | c.vector(c.INTEGER, [4]),
    _dim_is_not("Cube"),
    _sampler_use("NeedSampler"),
    _GIVES_TEXEL,
)
_access("ImageRead", {"image": c.IMAGE, "coordinate": _NUMBERS}, _NUMBERS, _STORAGE, _GIVES_TEXEL)
_access(
    "ImageWrite",
    {"image": c.IMAGE, "coordinate": _NUMBERS, "texel": _NUMBERS},
    None,
    _STORAGE,
    _dim_is_not("SubpassData"),
    _has_image_components("texel"),
)
_SAMPLES: Final = (_dim_is_not("Buffer"), _SINGLE_SAMPLED)
_access(
    "ImageSampleExplicitLod",
    {"sampled_image": c.SAMPLED_IMAGE, "coordinate": _NUMBERS},
    _TEXEL,
    *_SAMPLES,
    _GIVES_TEXEL,
    predicate_trait(
        "either Lod or Grad image operands must be present", lambda op: op.image_operands & {"Lod", "Grad"}
    ),
    lod="explicit",
)
_access(
    "ImageSampleImplicitLod",
    {"sampled_image": c.SAMPLED_IMAGE, "coordinate": c.FLOATS},
    _TEXEL,
    *_SAMPLES,
    _GIVES_TEXEL,
    lod="implicit",
)
_access(
    "ImageSampleProjDrefImplicitLod",
    {"sampled_image": c.SAMPLED_IMAGE, "coordinate": _NUMBERS, "dref": c.FLOAT32},
    c.INTEGER | c.FLOAT,
    *_SAMPLES,
    types_match_with(_MATCHES_IMAGE, "sampled_image", "result", lambda type: type.image_type.element_type),
    lod="implicit",
)
family(
    "Image",
    SpirvOp,
    PURE,
    types_match_with(_MATCHES_IMAGE, "sampled_image", "result", lambda type: getattr(type, "image_type", type)),
    syntax="$sampled_image attr-dict `:` type($sampled_image)",
    sampled_image=operand(c.SAMPLED_IMAGE),
    result=result(c.IMAGE),
)


def _verify_size_query(op: Operation) -> None:
    image = _image(op)
    axes = {"Dim1D": 1, "Buffer": 1, "Dim2D": 2, "Cube": 2, "Rect": 2, "Dim3D": 3}.get(image.dim)
    if axes is None:
        raise op.error("the Dim operand of the image type must be 1D, 2D, 3D, Buffer, Cube, or Rect", named=False)
    if image.dim in _MIPMAPPED and image.sampling == "SingleSampled" and image.sampler_use == "NeedSampler":
        message = "if Dim is 1D, 2D, 3D, or Cube, it must also have either an MS of 1 or a Sampled of 0 or 2"
        raise op.error(message, named=False)
    wanted = axes + 1 if image.arrayed == "Arrayed" else axes
    found = component_count(op.result.type)
    if wanted != found:
        raise op.error(
            f"expected the result to have {wanted} component(s), but found {found} component(s)", named=False
        )


family(
    "ImageQuerySize",
    SpirvOp,
    PURE,
    syntax="$image attr-dict `:` type($image) `->` type($result)",
    image=operand(c.IMAGE),
    result=result(c.INTEGERS),
    verify_signature=_verify_size_query,
)
family("EmitVertex EndPrimitive", syntax="attr-dict")


class _Mesh(SpirvOp, syntax="operands attr-dict `:` type(operands)"):
    NEEDS = capability("MeshShadingEXT", "SPV_EXT_mesh_shader", "v1.4")


def _verify_payload(op: Any) -> None:
    if op.payload is not None and op.payload.type.storage_class != "TaskPayloadWorkgroupEXT":
        raise op.error("payload must be a variable with a storage class of TaskPayloadWorkgroupEXT")


family("EXT.SetMeshOutputs", _Mesh, vertex_count=operand(c.UNSIGNED32), primitive_count=operand(c.UNSIGNED32))
family(
    "EXT.EmitMeshTasks",
    _Mesh,
    TERMINATOR,
    **{f"group_count_{axis}": operand(c.UNSIGNED32) for axis in "xyz"},
    payload=operand(c.POINTER, default=None),
    verify_signature=_verify_payload,
)
