"""The version, capabilities and extensions that a converted module uses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from brogue.conversions.llvm_to_spirv.types import exact_integer
from brogue.dialects import spirv
from brogue.dialects.spirv import enums, grammar, kernels
from brogue.dialects.spirv.make import number
from brogue.dialects.spirv.needs import Needs, capability, entry_needs, enum_needs, type_needs, with_implied
from brogue.dialects.spirv.types import HandleType
from brogue.ir.core import Operation
from brogue.ir.signatures import SignatureTable
from brogue.ir.term import Term, Type
from brogue.ir.types import BF16, I64

_FLOAT_ATOMICS: Final = {
    "spirv.EXT.AtomicFAdd": ("AddEXT", "SPV_EXT_shader_atomic_float_add"),
    "spirv.EXT.AtomicFMin": ("MinMaxEXT", "SPV_EXT_shader_atomic_float_min_max"),
    "spirv.EXT.AtomicFMax": ("MinMaxEXT", "SPV_EXT_shader_atomic_float_min_max"),
}
_PACKED: Final = 2  # a layout of matrices
_ASK_EACH: Final = "what the op needs depends on the values of its operands"


def requirements(module: spirv.Module) -> spirv.VerCapExtAttr:
    found: list[Needs] = []
    types: dict[Type, None] = {}
    seen = SignatureTable()
    for op in module.walk():
        signature = seen.find(op)
        if signature.answer and signature.answer is not _ASK_EACH:
            continue
        signature.answer = _ASK_EACH if "CooperativeMatrix" in op.name else True
        found += _of_op(op)
        types |= dict.fromkeys(op.result_types)
        if isinstance(op, spirv.Func):
            types |= dict.fromkeys([*op.input_types, *op.output_types])
        elif isinstance(op, spirv.GlobalVariable):
            types[op.type] = None
    for type in types:
        found += [type_needs(type), *_of_handles(type)]
    if not any(isinstance(op, spirv.EntryPoint) for op in module.body.entry):
        found.append(capability("Linkage"))
    capabilities = ["Addresses", "Kernel"]
    choices = dict.fromkeys(choice for needs in found for choice in needs.capabilities)
    for choice in sorted(choices, key=len):
        if set(choice).isdisjoint(with_implied(capabilities)):
            capabilities.append(next((each for each in choice if "Shader" not in with_implied([each])), choice[0]))
    found += map(_of_capability, capabilities)
    extensions = {choice[0] for needs in found for choice in needs.extensions}
    return spirv.VerCapExtAttr(max(needs.min_version for needs in found), capabilities, sorted(extensions))


def _of_capability(name: str) -> Needs:
    """One that early versions have comes from the version: the extensions that first brought it are for shaders."""
    entry = grammar.enumerants("Capability").by_number[enums.CapabilityAttr(name).number]
    return Needs(f"v{entry.version}") if "" < entry.version <= "1.3" else entry_needs(entry)


def _of_op(op: Any) -> Iterator[Needs]:
    if op.name in _FLOAT_ATOMICS:
        suffix, extension = _FLOAT_ATOMICS[op.name]
        yield capability(f"AtomicFloat{op.result.type.width}{suffix}", extension)
    elif isinstance(op, spirv.SpirvOp):
        yield op.needs()
        if op.name.startswith(("spirv.OpCooperativeMatrix", "spirv.INTEL.CooperativeMatrix")):
            yield from _of_joint_matrices(op)
        elif op.name == "spirv.Dot" and op.result.type is BF16:
            yield capability("BFloat16DotProductKHR")
    if op.name.startswith("spirv.Atomic") and op.operands[0].type.pointee is I64:
        yield capability("Int64Atomics")
    if op.name == "spirv.ImageQueryLevels" or (op.name == "spirv.ImageWrite" and "Lod" in (op.image_operands or ())):
        yield capability("ImageMipmap")
    if isinstance(op, spirv.Func | spirv.GlobalVariable) and op.linkage_attributes is not None:
        yield capability("Linkage")
    if isinstance(op, spirv.GlobalVariable) and op.built_in is not None:
        is_mask = op.built_in.endswith("Mask")
        yield capability("GroupNonUniformBallot") if is_mask else enum_needs(enums.BuiltInAttr(op.built_in))
    if op.attributes or isinstance(op, spirv.Func):
        yield from _of_decorations(op)


def _of_joint_matrices(op: Any) -> Iterator[Needs]:
    """Intel's additions to the layouts and to the operands of a product."""
    bits = getattr(op, "cooperative_matrix_operands", None) or 0
    if bits & 0x20:
        yield capability("CooperativeMatrixTF32ComponentTypeINTEL")
    if bits & 0x1C0:
        yield capability("CooperativeMatrixBFloat16ComponentTypeINTEL")
    if any(hasattr(op, name) and number(getattr(op, name)) == _PACKED for name in ("memorylayout", "layout")):
        yield capability("PackedCooperativeMatrixINTEL")


def _of_decorations(op: Operation) -> Iterator[Needs]:
    names = list(op.attributes)
    if isinstance(op, spirv.Func):
        names += [name.removeprefix("spv.") for each in op.arg_attrs or () for name in each.entries]
    yield from (enum_needs(enums.DecorationAttr(keyword)) for name in names if (keyword := enums.decoration_of(name)))


def _of_handles(term: Term) -> Iterator[Needs]:
    if isinstance(term, kernels.KernelImageType):
        yield capability("ImageReadWrite" if term.access == 2 else "ImageBasic")
    elif isinstance(term, HandleType):
        yield entry_needs(grammar.instructions().by_name[term.INSTRUCTION])
    elif isinstance(term, spirv.DeclaredType):
        yield capability("FunctionPointersINTEL" if term.name == "Pointer" else "ArbitraryPrecisionIntegersINTEL")
    elif isinstance(term, spirv.CooperativeMatrixType) and term.element_type is BF16:
        yield capability("BFloat16CooperativeMatrixKHR")
    elif isinstance(term, spirv.CooperativeMatrixType) and term.element_type is exact_integer(4):
        yield capability("Int4CooperativeMatrixINTEL")
    for child in term.children():
        yield from _of_handles(child)
