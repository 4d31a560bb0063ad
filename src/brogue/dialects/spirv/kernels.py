"""The types, constants and instructions of OpenCL kernels that MLIR's dialect lacks."""

from __future__ import annotations

from typing import ClassVar, Final, Self

from brogue.declare import (
    FLAT_SYMBOL_REF_ATTR,
    I32_ATTR,
    ISOLATED_FROM_ABOVE,
    PURE,
    SYMBOL_NAME_ATTR,
    TERMINATOR,
    Operand,
    TermParser,
    TermPrinter,
    has_parent,
    operand,
    parameter,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv import enums
from brogue.dialects.spirv.base import SpirvOp
from brogue.dialects.spirv.grammar_ops import GrammarOp, without_effects
from brogue.dialects.spirv.types import HandleType, ImageType
from brogue.interfaces.symbols import Symbol
from brogue.ir.core import Region, Value
from brogue.ir.term import Type


class SamplerType(HandleType, name="spirv.sampler"):
    """How an image is read."""

    INSTRUCTION: ClassVar[str] = "OpTypeSampler"


class EventType(HandleType, name="spirv.event"):
    """An asynchronous copy under way."""

    INSTRUCTION: ClassVar[str] = "OpTypeEvent"


class DeviceEventType(HandleType, name="spirv.device_event"):
    """An event of a queue on the device."""

    INSTRUCTION: ClassVar[str] = "OpTypeDeviceEvent"


class QueueType(HandleType, name="spirv.queue"):
    """A queue on the device."""

    INSTRUCTION: ClassVar[str] = "OpTypeQueue"


class ReserveIdType(HandleType, name="spirv.reserve_id"):
    """Packets reserved in a pipe."""

    INSTRUCTION: ClassVar[str] = "OpTypeReserveId"


class PipeType(HandleType, name="spirv.pipe", syntax="`<` $access `>`"):
    """One end of a pipe. `access` is 0 for reading and 1 for writing."""

    INSTRUCTION: ClassVar[str] = "OpTypePipe"
    access: int = parameter(int)


class KernelImageType(ImageType, name="spirv.kernel_image"):
    """An image with an access qualifier: 0 to read, 1 to write, 2 for both. Its `element_type` may be `none`."""

    access: int = parameter(int, default=0)

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        element_type = p.parse_type()
        keywords = []
        kinds = enums.ImageDepthAttr, enums.ImageArrayedAttr, enums.ImageSamplingAttr, enums.ImageSamplerUseAttr
        for kind in (enums.DimAttr, *kinds, enums.ImageFormatAttr):
            p.expect(",")
            keywords.append(enums.parse_case(p, kind).value)
        p.expect(",")
        fields = dict(zip(("dim", "depth", "arrayed", "sampling", "sampler_use", "format"), keywords, strict=True))
        fields["access"] = p.parse_integer(32)
        p.expect(">")
        return cls(element_type, **fields)

    def print(self, p: TermPrinter) -> None:
        p.write("<")
        p.type(self.element_type)
        keywords = self.dim, self.depth, self.arrayed, self.sampling, self.sampler_use, self.format
        p.write(f", {', '.join(keywords)}, {self.access}>")


class ConstantNull(SpirvOp, name="spirv.ConstantNull", traits=(PURE,), syntax="attr-dict `:` type($result)"):
    """The zero of any type that has one."""

    result: Value[Type] = result(c.ANY)


class ConstantSampler(SpirvOp, name="spirv.ConstantSampler", traits=(PURE,), syntax="attr-dict `:` type($result)"):
    """A sampler that is known before the kernel runs."""

    addressing: str = prop(enums.SamplerAddressingModeAttr)
    normalized: int = prop(I32_ATTR)
    filter: str = prop(enums.SamplerFilterModeAttr)
    result: Value[SamplerType] = result(SamplerType)


class Initializer(
    SpirvOp,
    Symbol,
    name="spirv.mlir.initializer",
    traits=(c.IN_MODULE, ISOLATED_FROM_ABOVE),
    syntax="$sym_name $body attr-dict",
):
    """A value made of constants, specialisation constants and addresses, such as a variable's first value or a size.

    It may end in any other instruction that stands outside the functions, such as `spirv.KHR.UntypedVariable`.
    """

    IS_REGULAR = False
    sym_name: str = prop(SYMBOL_NAME_ATTR)
    body: Region = region(sized_region(1))

    @property
    def type(self) -> Type:
        return self.body.entry.terminator.operand_types[0]

    def verify_regions(self) -> None:
        if not isinstance(self.body.entry.last_op, InitialValue):
            raise self.error("must end with 'spirv.mlir.initial_value'")


class InitialValue(
    SpirvOp,
    name="spirv.mlir.initial_value",
    traits=(has_parent("spirv.mlir.initializer"), PURE, TERMINATOR),
    syntax="$value attr-dict `:` type($value)",
):
    """Ends an `Initializer`."""

    IS_REGULAR = False
    value: Operand[Type] = operand(c.ANY)


class FunctionOf(
    SpirvOp, name="spirv.mlir.function_of", traits=(PURE,), syntax="$function attr-dict `:` type($result)"
):
    """Names a function as an operand of an op from the grammar, such as one that enqueues a kernel."""

    IS_REGULAR = False
    function: str = prop(FLAT_SYMBOL_REF_ATTR)
    result: Value[Type] = result(c.POINTER)

    def verify(self) -> None:
        if not all(isinstance(user, GrammarOp | InitialValue) for user in self.result.users):
            raise self.error("can be used only by an op from the grammar")


def _opencl(names: str) -> str:
    return " ".join(f"CL.{name}" for name in names.split())


_APPROXIMATE: Final = "cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan"

without_effects(
    "IsNormal SignBitSet SatConvertSToU SatConvertUToS SampledImage ImageQueryFormat"
    " ImageQueryOrder BuildNDRange GenericPtrMemSemantics"
)
without_effects(
    _opencl(
        "acospi asinpi atanpi atan2pi cbrt copysign cospi erfc exp2 exp10 expm1 fdim fmod hypot ilogb ldexp lgamma log2"
        " log10 log1p logb mad maxmag minmag nan nextafter pown powr remainder rootn sinpi tanpi tgamma trunc fclamp"
        " degrees fmax_common fmin_common radians step smoothstep sign cross distance length normalize fast_distance"
        " fast_length fast_normalize clz ctz rotate popcount shuffle shuffle2 bitselect select u_abs "
        + " ".join(f"{kind}_{name}" for kind in ("half", "native") for name in _APPROXIMATE.split())
        + "".join(
            f" s_{name} u_{name}"
            for name in "abs_diff add_sat sub_sat mad_sat hadd rhadd clamp mad_hi mul_hi upsample mad24 mul24".split()
        )
    )
)
