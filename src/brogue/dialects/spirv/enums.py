"""SPIR-V's enums, and the attributes that hold them. Those of the grammar have all its cases, in MLIR's spelling."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Final

from brogue.declare import BitEnum, Enum, EnumAttr, TermParser
from brogue.declare.terms import define_term
from brogue.dialects.spirv import grammar
from brogue.ir.attributes import StringAttr
from brogue.ir.types import NONE

_UNKNOWN: Final = 0xFFFFFFFF

# Where MLIR's name is neither the grammar's, nor the former name of what is now ALTERA's.
_SPELLINGS: Final = {
    "1D": "Dim1D",
    "2D": "Dim2D",
    "3D": "Dim3D",
    "AllowContract": "AllowContractFastINTEL",
    "AllowReassoc": "AllowReassocINTEL",
    "BFloat16ConversionINTEL": "Bfloat16ConversionINTEL",
    "BlockingPipesALTERA": "BlockingPipesALTERA",
    "ComputeDerivativeGroupLinearKHR": "ComputeDerivativeGroupLinearNV",
    "ComputeDerivativeGroupQuadsKHR": "ComputeDerivativeGroupQuadsNV",
    "DerivativeGroupLinearKHR": "DerivativeGroupLinearNV",
    "DerivativeGroupQuadsKHR": "DerivativeGroupQuadsNV",
    "GroupNonUniformPartitionedEXT": "GroupNonUniformPartitionedNV",
    "LongCompositesINTEL": "LongConstantCompositeINTEL",
    "OptNoneEXT": "OptNoneINTEL",
    "PartitionedExclusiveScanEXT": "PartitionedExclusiveScanNV",
    "PartitionedInclusiveScanEXT": "PartitionedInclusiveScanNV",
    "PartitionedReduceEXT": "PartitionedReduceNV",
    "Relaxed": "None",
    "StorageTensorArrayDynamicIndexingARM": "StorageTensorArrayDynamicIndexingEXT",
    "StorageTensorArrayNonUniformIndexingARM": "StorageTensorArrayNonUniformIndexingEXT",
    "UniformAndStorageBuffer16BitAccess": "StorageUniform16",
}


def _spelling(entry: grammar.Entry) -> str:
    name = entry.name
    return _SPELLINGS.get(name) or (entry.aliases[0] if name.endswith("ALTERA") and entry.aliases else name)


class SpirvEnumAttr(EnumAttr, syntax="`<` $value `>`"):
    """A case of one of these enums. As a property, it is given and read as its keyword."""

    KIND = ""  # the enum's name in the grammar, if its cases are those there


BY_KIND: Final[dict[str, Any]] = {}
"""The class of attribute for each of the grammar's enums that has one."""


def _attribute(name: str, mnemonic: str, cases: Mapping[str, int] | Iterable[str] = (), summary: str = "") -> Any:
    kind = "" if cases else name
    if kind:
        cases = {_spelling(entry): number for number, entry in grammar.enumerants(kind).by_number.items()}
    is_bits = grammar.is_bit_enum(name) or name == "CooperativeMatrixOperandsKHR"
    maker: Any = BitEnum if is_bits else Enum
    enum = maker(f"::mlir::spirv::{name}", cases, summary or f"valid SPIR-V {name}")
    members = {"__doc__": f"A {name}.", "KIND": kind}
    record = f"KHR_{name.removesuffix('KHR')}" if name.endswith("KHR") else name
    keywords = {"name": f"spirv.{mnemonic}", "enum": enum, "record": f"SPIRV_{record}Attr"}
    cls = BY_KIND[name] = define_term(SpirvEnumAttr, f"{name}Attr", members, **keywords)
    return cls


def _or_unknown(cases: str) -> dict[str, int]:
    return {case: number for number, case in enumerate(cases.split())} | {"Unknown": _UNKNOWN}


AddressingModelAttr = _attribute("AddressingModel", "addressing_model")
BuiltInAttr = _attribute("BuiltIn", "built_in")
CapabilityAttr = _attribute("Capability", "capability")
DecorationAttr = _attribute("Decoration", "decoration")
DimAttr = _attribute("Dim", "dim")
ExecutionModeAttr = _attribute("ExecutionMode", "execution_mode")
ExecutionModelAttr = _attribute("ExecutionModel", "execution_model")
FPEncodingAttr = _attribute("FPEncoding", "f_p_encoding")
FPFastMathModeAttr = _attribute("FPFastMathMode", "fastmath_mode", (), "Indicates a floating-point fast math flag")
FPRoundingModeAttr = _attribute("FPRoundingMode", "fp_rounding_mode")
FunctionControlAttr = _attribute("FunctionControl", "function_control")
GroupOperationAttr = _attribute("GroupOperation", "group_operation")
ImageFormatAttr = _attribute("ImageFormat", "image_format")
ImageOperandsAttr = _attribute("ImageOperands", "image_operands")
LinkageTypeAttr = _attribute("LinkageType", "linkage_type")
LoopControlAttr = _attribute("LoopControl", "loop_control")
MemoryAccessAttr = _attribute("MemoryAccess", "memory_access")
MemoryModelAttr = _attribute("MemoryModel", "memory_model")
MemorySemanticsAttr = _attribute("MemorySemantics", "memory_semantics")
PackedVectorFormatAttr = _attribute("PackedVectorFormat", "packed_vector_format")
SamplerAddressingModeAttr = _attribute("SamplerAddressingMode", "sampler_addressing_mode")
SamplerFilterModeAttr = _attribute("SamplerFilterMode", "sampler_filter_mode")
ScopeAttr = _attribute("Scope", "scope")
SelectionControlAttr = _attribute("SelectionControl", "selection_control")
StorageClassAttr = _attribute("StorageClass", "storage_class")

ImageDepthAttr = _attribute("ImageDepthInfo", "image_depth_info", ("NoDepth", "IsDepth", "DepthUnknown"))
ImageArrayedAttr = _attribute("ImageArrayedInfo", "image_arrayed_info", ("NonArrayed", "Arrayed"))
ImageSamplingAttr = _attribute("ImageSamplingInfo", "image_sampling_info", ("SingleSampled", "MultiSampled"))
ImageSamplerUseAttr = _attribute(
    "ImageSamplerUseInfo", "image_sampler_use_info", ("SamplerUnknown", "NeedSampler", "NoSampler")
)
MatrixLayoutAttr = _attribute("MatrixLayout", "matrixLayout", ("ColumnMajor", "RowMajor", "PackedA", "PackedB"))
CooperativeMatrixUseAttr = _attribute(
    "CooperativeMatrixUseKHR", "coop_matrix_use_khr", ("MatrixA", "MatrixB", "MatrixAcc")
)
CooperativeMatrixLayoutAttr = _attribute(
    "CooperativeMatrixLayoutKHR",
    "coop_matrix_layout_khr",
    ("RowMajor", "ColumnMajor"),
    "valid SPIR-V Cooperative Matrix Layout (KHR)",
)
CooperativeMatrixOperandsAttr = _attribute(
    "CooperativeMatrixOperandsKHR",
    "cooperative_matrix_operands_khr",
    {"None": 0, "ASigned": 1, "BSigned": 2, "CSigned": 4, "ResultSigned": 8, "AccSat": 16},
    "valid SPIR-V Cooperative Matrix Operands (KHR)",
)
LoadCacheControlAttr = _attribute(
    "LoadCacheControl", "load_cache_control", ("Uncached", "Cached", "Streaming", "InvalidateAfterR", "ConstCached")
)
StoreCacheControlAttr = _attribute(
    "StoreCacheControl", "store_cache_control", ("Uncached", "WriteThrough", "WriteBack", "Streaming")
)
VersionAttr = _attribute("Version", "version", [f"v1.{minor}" for minor in range(7)])
ClientAPIAttr = _attribute("ClientAPI", "client_api", _or_unknown("Metal OpenCL Vulkan WebGPU"))
DeviceTypeAttr = _attribute("DeviceType", "device_type", _or_unknown("CPU DiscreteGPU IntegratedGPU Other"))
VendorAttr = _attribute(
    "Vendor", "vendor", _or_unknown("AMD Apple ARM Broadcom Imagination Intel NVIDIA Qualcomm SwiftShader")
)

# These bring nothing that the grammar lists under their names.
_UNLISTED_EXTENSIONS: Final = (
    "SPV_INTEL_long_constant_composite",
    "SPV_KHR_non_semantic_info",
    "SPV_NV_cooperative_matrix",
    "SPV_INTEL_fp_fast_math_mode",
)


@cache
def extension_attribute() -> Any:
    names = sorted({*grammar.extension_names(), *_UNLISTED_EXTENSIONS})
    return _attribute("Extension", "ext", names, "supported SPIR-V extensions")


@cache
def opcode_attribute() -> Any:
    opcodes = {entry.name: number for number, entry in grammar.instructions().by_number.items()}
    return _attribute("Opcode", "opcode", opcodes, "valid SPIR-V instructions")


def spelled(cls: Any, grammar_name: str) -> str:
    """The dialect's keyword for a case that the grammar names."""
    return str(cls.enum.to_text(grammar.enumerants(cls.KIND).by_name[grammar_name].number))


@cache
def attribute_name(keyword: str) -> str:
    """That of the attribute for a decoration: `no_contraction` for `NoContraction`, `fp_mode` for `FPMode`."""
    name = keyword[:1]
    for at in range(1, len(keyword)):
        before, letter, after = keyword[at - 1], keyword[at], keyword[at + 1 : at + 2]
        starts_word = before.islower() or before.isdigit() or (before.isupper() and after.islower())
        name += f"_{letter}" if letter.isupper() and starts_word else letter
    return name.lower()


@cache
def _decorations_by_letters() -> dict[str, str]:
    return {keyword.replace("_", "").lower(): keyword for keyword in DecorationAttr.enum.cases}


def decoration_of(name: str) -> str | None:
    """The keyword of the decoration that an attribute of this name stands for."""
    keyword = _decorations_by_letters().get(name.replace("_", ""))
    return keyword if keyword is not None and attribute_name(keyword) == name else None


def text_of(attribute: Any) -> str:
    """`Volatile|Aligned`."""
    return str(attribute.enum.to_text(attribute.number))


def parse_case(p: TermParser, cls: Any, noun: str = "") -> Any:
    """An attribute of class `cls`, from a bare keyword."""
    start = p.start
    keyword = p.parse_keyword()
    if keyword not in cls.enum.cases:
        raise p.error(f"invalid {noun or cls.mnemonic} attribute specification: {keyword}", start)
    return cls(keyword)


def parse_known(p: TermParser, cls: Any, complaint: str, at: int = -1) -> str:
    """A keyword of `cls`; `complaint` has `{}` in the place of any other."""
    start = p.start if at < 0 else at
    keyword = p.parse_keyword()
    if keyword not in cls.enum.cases:
        raise p.error(complaint.format(keyword), start)
    return keyword


def parse_quoted(p: TermParser, cls: Any) -> Any:
    """An attribute of class `cls`, from a string."""
    start = p.start
    text = p.parse_attribute(NONE)
    if not isinstance(text, StringAttr):
        raise p.error(f"expected {cls.mnemonic} attribute specified as string", start)
    number = cls.enum.from_text(text.value)
    if number is None:
        raise p.error(f"invalid {cls.mnemonic} attribute specification: {text}", start)
    return cls(number)
