"""The version, extensions and capabilities that an instruction, a case of an enum or a type needs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Final

from brogue.dialects.spirv import enums, grammar, types
from brogue.ir.term import Type
from brogue.ir.types import BF16, F16, F64, FloatType, IntegerType, VectorType
from brogue.support.interning import memoized

FIRST_VERSION: Final = "v1.0"
LAST_VERSION: Final = "v1.6"


class Needs:
    """`extensions` and `capabilities` are lists of choices: one name from each must be there. Join needs with `+`."""

    def __init__(
        self,
        min_version: str = FIRST_VERSION,
        extensions: Iterable[Sequence[str]] = (),
        capabilities: Iterable[Sequence[str]] = (),
        max_version: str = LAST_VERSION,
    ) -> None:
        self.min_version = min_version
        self.max_version = max_version
        self.extensions = [tuple(choice) for choice in extensions if choice]
        self.capabilities = [tuple(choice) for choice in capabilities if choice]

    def __add__(self, other: Needs) -> Needs:
        return Needs(
            max(self.min_version, other.min_version),
            self.extensions + other.extensions,
            self.capabilities + other.capabilities,
            min(self.max_version, other.max_version),
        )

    def __repr__(self) -> str:
        return f"Needs({self.min_version!r}, {self.extensions}, {self.capabilities}, {self.max_version!r})"


NOTHING: Final = Needs()


def capability(name: str, extension: str = "", version: str = FIRST_VERSION) -> Needs:
    return Needs(version, [extension.split()], [name.split()])


def _needs(entry: grammar.Entry, version: str, extensions: Sequence[str]) -> Needs:
    capabilities = [enums.spelled(enums.CapabilityAttr, name) for name in entry.capabilities]
    last = f"v{entry.last_version}" if entry.last_version else LAST_VERSION
    return Needs(f"v{version or '1.0'}", [sorted(extensions)], [sorted(capabilities)], last)


def entry_needs(entry: grammar.Entry) -> Needs:
    """Of an instruction. One that an extension brings needs that extension, even in a version that has it anyway."""
    extensions = entry.extensions
    if not entry.version and not extensions and entry.capabilities:
        extensions = grammar.enumerants("Capability").by_name[entry.capabilities[0]].extensions
    return _needs(entry, "" if extensions else entry.version, extensions)


# MLIR asks for the version that took these in, and not for the extension.
_KNOWN_BY_VERSION: Final = {
    "SPV_EXT_demote_to_helper_invocation",
    "SPV_EXT_descriptor_indexing",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_vulkan_memory_model",
}
# Where else MLIR departs from the grammar, by enum and case.
_EXCEPTIONS: Final = {
    ("Capability", "CooperativeMatrixKHR"): capability("", "SPV_KHR_cooperative_matrix", "v1.6"),
    ("Capability", "GraphARM"): capability("TensorsARM", "SPV_ARM_graph"),
    ("Capability", "TensorsARM"): capability("Int8", "SPV_ARM_tensors"),
    ("Dim", "1D"): capability("Image1D Sampled1D"),
    ("Dim", "2D"): capability("ImageMSArray Kernel Shader"),
    ("Dim", "Buffer"): capability("ImageBuffer SampledBuffer"),
    ("Dim", "Cube"): capability("ImageCubeArray Shader"),
    ("Dim", "Rect"): capability("ImageRect SampledRect"),
    ("MemoryModel", "Vulkan"): capability("VulkanMemoryModel", "SPV_KHR_vulkan_memory_model"),
    ("MemorySemantics", "Volatile"): capability("VulkanMemoryModel", "SPV_KHR_vulkan_memory_model"),
    ("StorageClass", "TaskPayloadWorkgroupEXT"): capability("MeshShadingEXT", "SPV_EXT_mesh_shader", "v1.4"),
}


def _case_needs(kind: str, entry: grammar.Entry) -> Needs:
    if (kind, entry.name) in _EXCEPTIONS:
        return _EXCEPTIONS[kind, entry.name]
    if not entry.extensions or (entry.version and _KNOWN_BY_VERSION.issuperset(entry.extensions)):
        return _needs(entry, entry.version, ())
    return _needs(entry, "", entry.extensions)


@memoized
def enum_needs(attribute: Any) -> Needs:
    """Of an attribute that holds a case, or several bits, of an enum."""
    kind, number = attribute.KIND, attribute.number
    if not kind:
        return NOTHING
    entries = grammar.enumerants(kind).by_number
    if not grammar.is_bit_enum(kind):
        return _case_needs(kind, entries[number])
    return sum((_case_needs(kind, entry) for bit, entry in entries.items() if bit & number), NOTHING)


def with_implied(capabilities: Iterable[str]) -> list[str]:
    """The capabilities, and after them all that they imply."""
    given = list(capabilities)
    direct = [
        [each for choice in enum_needs(enums.CapabilityAttr(name)).capabilities for each in choice] for name in given
    ]
    return list(dict.fromkeys(given + [each for implied in direct for each in with_implied(implied)]))


def extensions_within(version: str) -> list[str]:
    """The extensions that had become part of SPIR-V by this version."""
    return [f"SPV_{name}" for since, names in _ABSORBED.items() if since <= version for name in names.split()]


_ABSORBED: Final = {
    "v1.3": "KHR_shader_draw_parameters KHR_16bit_storage KHR_device_group KHR_multiview"
    " KHR_storage_buffer_storage_class KHR_variable_pointers",
    "v1.4": "KHR_no_integer_wrap_decoration GOOGLE_decorate_string GOOGLE_hlsl_functionality1 KHR_float_controls",
    "v1.5": "KHR_8bit_storage EXT_descriptor_indexing EXT_shader_viewport_index_layer EXT_physical_storage_buffer"
    " KHR_physical_storage_buffer KHR_vulkan_memory_model",
    "v1.6": "KHR_non_semantic_info KHR_integer_dot_product KHR_terminate_invocation EXT_demote_to_helper_invocation",
}
_NARROW_STORAGE: Final = {
    "PushConstant": {8: "StoragePushConstant8", 16: "StoragePushConstant16"},
    "StorageBuffer": {8: "StorageBuffer8BitAccess", 16: "StorageBuffer16BitAccess"},
    "Uniform": {8: "UniformAndStorageBuffer8BitAccess", 16: "StorageUniform16"},
    "Input": {16: "StorageInputOutput16"},
    "Output": {16: "StorageInputOutput16"},
}
_BFLOAT16: Final = capability("BFloat16TypeKHR", "SPV_KHR_bfloat16")


def _scalar_needs(type: IntegerType | FloatType, storage_class: str) -> Needs:
    if storage_class in _NARROW_STORAGE:
        # In an interface, a narrow type needs the capability for storing it, in place of that for arithmetic.
        name = _NARROW_STORAGE[storage_class].get(type.width)
        if name is not None:
            stored = capability(name, f"SPV_KHR_{type.width}bit_storage")
            return Needs(extensions=_BFLOAT16.extensions) + stored if type is BF16 else stored
        if type.width <= 32:
            return NOTHING
    if isinstance(type, IntegerType):
        return capability(f"Int{type.width}") if type.width in (8, 16, 64) else NOTHING
    if type in (F16, F64):
        return capability(f"Float{type.width}")
    return _BFLOAT16 if type is BF16 else NOTHING


@memoized
def type_needs(type: Type, storage_class: str = "") -> Needs:
    """Of a type whose values lie in this storage class, if in any."""
    if isinstance(type, IntegerType | FloatType):
        return _scalar_needs(type, storage_class)
    if isinstance(type, types.PointerType):
        return type_needs(type.pointee, type.storage_class) + enum_needs(enums.StorageClassAttr(type.storage_class))
    own = NOTHING
    if isinstance(type, types.ImageType):
        own = enum_needs(enums.DimAttr(type.dim)) + enum_needs(enums.ImageFormatAttr(type.format))
        return own + type_needs(type.element_type, storage_class)
    if isinstance(type, VectorType) and type.num_elements in (8, 16):
        own = capability("Vector16")
    elif isinstance(type, types.MatrixType):
        own = capability("Matrix")
    elif isinstance(type, types.RuntimeArrayType):
        own = capability("Shader")
    elif isinstance(type, types.CooperativeMatrixType):
        own = capability("CooperativeMatrixKHR", "SPV_KHR_cooperative_matrix")
    elif isinstance(type, types.DeclaredType):
        own = entry_needs(grammar.instructions().by_name[f"OpType{type.name}"])
    elif isinstance(type, types.TensorArmType):
        own = capability("TensorsARM", "SPV_ARM_tensors")
    inner = [type_needs(child, storage_class) for child in type.children() if isinstance(child, Type)]
    return sum(inner, NOTHING) + own
