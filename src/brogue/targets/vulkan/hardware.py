"""Physical devices: which to take, and what it offers a shader."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from brogue.support.diagnostics import Error
from brogue.targets.vulkan.loader import require

Version = tuple[int, int]
NEWEST: Final = (1, 3)
NO_DEVICE: Final = (
    "there is no Vulkan 1.1 device that can compute; install a GPU's driver,"
    " or one for the CPU (on Debian, the package mesa-vulkan-drivers)"
)
# Best first, with their numbers in `VkPhysicalDeviceType`.
_KINDS: Final = {2: "discrete", 1: "integrated", 3: "virtual", 4: "cpu", 0: "other"}
_SPIRV_VERSIONS: Final = {(1, 1): "v1.3", (1, 2): "v1.5", (1, 3): "v1.6"}


class _Extension(NamedTuple):
    name: str
    core_since: Version | None
    spirv_name: str = ""
    structure: str = ""  # that of its features


_EXTENSIONS: Final = [
    _Extension("KHR_storage_buffer_storage_class", (1, 1), "KHR_storage_buffer_storage_class"),
    _Extension("KHR_16bit_storage", (1, 1), "KHR_16bit_storage", "16BitStorageFeatures"),
    _Extension("KHR_variable_pointers", (1, 1), "KHR_variable_pointers", "VariablePointersFeatures"),
    _Extension("KHR_8bit_storage", (1, 2), "KHR_8bit_storage", "8BitStorageFeatures"),
    _Extension("KHR_shader_float16_int8", (1, 2), "", "ShaderFloat16Int8Features"),
    _Extension("KHR_shader_atomic_int64", (1, 2), "", "ShaderAtomicInt64Features"),
    _Extension("KHR_shader_float_controls", (1, 2), "KHR_float_controls"),
    _Extension("KHR_shader_subgroup_extended_types", (1, 2), "", "ShaderSubgroupExtendedTypesFeatures"),
    _Extension("KHR_uniform_buffer_standard_layout", (1, 2), "", "UniformBufferStandardLayoutFeatures"),
    _Extension("EXT_scalar_block_layout", (1, 2), "", "ScalarBlockLayoutFeatures"),
    _Extension("KHR_vulkan_memory_model", (1, 2), "KHR_vulkan_memory_model", "VulkanMemoryModelFeatures"),
    _Extension("KHR_shader_non_semantic_info", (1, 3), "KHR_non_semantic_info"),
    _Extension("KHR_shader_integer_dot_product", (1, 3), "KHR_integer_dot_product", "ShaderIntegerDotProductFeatures"),
    _Extension("KHR_zero_initialize_workgroup_memory", (1, 3), "", "ZeroInitializeWorkgroupMemoryFeatures"),
    _Extension("EXT_image_robustness", (1, 3), "", "ImageRobustnessFeatures"),
    _Extension("EXT_shader_atomic_float", None, "EXT_shader_atomic_float_add", "ShaderAtomicFloatFeaturesEXT"),
    _Extension("EXT_shader_subgroup_ballot", None, "KHR_shader_ballot"),
    _Extension("EXT_shader_subgroup_vote", None, "KHR_subgroup_vote"),
    _Extension("KHR_portability_subset", None),
]
_FEATURES: Final = {
    "Int8": "shaderInt8",
    "Int16": "shaderInt16",
    "Int64": "shaderInt64",
    "Float16": "shaderFloat16",
    "Float64": "shaderFloat64",
    "Int64Atomics": "shaderBufferInt64Atomics",
    "AtomicFloat32AddEXT": "shaderBufferFloat32AtomicAdd",
    "AtomicFloat64AddEXT": "shaderBufferFloat64AtomicAdd",
    "StorageBuffer8BitAccess": "storageBuffer8BitAccess",
    "UniformAndStorageBuffer8BitAccess": "uniformAndStorageBuffer8BitAccess",
    "StoragePushConstant8": "storagePushConstant8",
    "StorageBuffer16BitAccess": "storageBuffer16BitAccess",
    "StorageUniform16": "uniformAndStorageBuffer16BitAccess",
    "StoragePushConstant16": "storagePushConstant16",
    "VariablePointers": "variablePointers",
    "VariablePointersStorageBuffer": "variablePointersStorageBuffer",
    "ImageCubeArray": "imageCubeArray",
    "SampledCubeArray": "imageCubeArray",
    "ImageGatherExtended": "shaderImageGatherExtended",
    "StorageImageReadWithoutFormat": "shaderStorageImageReadWithoutFormat",
    "StorageImageWriteWithoutFormat": "shaderStorageImageWriteWithoutFormat",
    "SampledImageArrayDynamicIndexing": "shaderSampledImageArrayDynamicIndexing",
    "StorageImageArrayDynamicIndexing": "shaderStorageImageArrayDynamicIndexing",
    "VulkanMemoryModel": "vulkanMemoryModel",
    "VulkanMemoryModelDeviceScope": "vulkanMemoryModelDeviceScope",
} | dict.fromkeys(
    ["DotProduct", "DotProductInputAll", "DotProductInput4x8Bit", "DotProductInput4x8BitPacked"],
    "shaderIntegerDotProduct",
)
_ALWAYS: Final = {"Shader", "Matrix", "Sampled1D", "Image1D", "ImageQuery", "StorageImageExtendedFormats"}
# By their bits in `VkSubgroupFeatureFlags`.
_SUBGROUPS: Final = ("", "Vote", "Arithmetic", "Ballot", "Shuffle", "ShuffleRelative", "Clustered", "Quad")
FLOAT_MODES: Final = {
    "SignedZeroInfNanPreserve": "shaderSignedZeroInfNanPreserve",
    "DenormPreserve": "shaderDenormPreserve",
    "DenormFlushToZero": "shaderDenormFlushToZero",
    "RoundingModeRTE": "shaderRoundingModeRTE",
    "RoundingModeRTZ": "shaderRoundingModeRTZ",
}


def _fields(vk: Any, structure: Any) -> dict[str, Any]:
    return {name: getattr(structure, name) for name, _ in vk.ffi.typeof(structure).fields}


def _chain(vk: Any, head: Any, structures: Sequence[Any]) -> Any:
    for structure, following in zip([head, *structures], structures, strict=False):
        structure.pNext = vk.ffi.addressof(following)
    return vk.ffi.addressof(head)


class Hardware:
    """A physical device. All the features in `feature_chain` are enabled with it."""

    def __init__(self, handle: Any) -> None:
        vk = require("vulkan")
        self.handle = handle
        self._properties = vk.vkGetPhysicalDeviceProperties(handle)
        self.name: str = self._properties.deviceName
        self.kind = _KINDS.get(self._properties.deviceType, "other")
        self.is_lavapipe = "llvmpipe" in self.name  # it has limits that it does not report
        self.limits = _fields(vk, self._properties.limits)
        self.version: Version = min(
            (self._properties.apiVersion >> 22, self._properties.apiVersion >> 12 & 1023), NEWEST
        )
        families = enumerate(vk.vkGetPhysicalDeviceQueueFamilyProperties(handle))
        self.queue_family = next((at for at, each in families if each.queueFlags & vk.VK_QUEUE_COMPUTE_BIT), None)
        self.is_usable = self.version >= (1, 1) and self.queue_family is not None
        if self.is_usable:
            self._read_features(vk)

    def _read_features(self, vk: Any) -> None:
        listed = {each.extensionName for each in vk.vkEnumerateDeviceExtensionProperties(self.handle, None)}
        core = [each for each in _EXTENSIONS if each.core_since and each.core_since <= self.version]
        added = [each for each in _EXTENSIONS if each not in core and f"VK_{each.name}" in listed]
        self.extensions = [f"VK_{each.name}" for each in added]
        self.spirv_version = _SPIRV_VERSIONS[self.version]
        self.spirv_extensions = {f"SPV_{each.spirv_name}" for each in core + added if each.spirv_name}

        head = vk.VkPhysicalDeviceFeatures2()
        self._structures = [
            getattr(vk, f"VkPhysicalDevice{each.structure}")() for each in core + added if each.structure
        ]
        vk.vkGetPhysicalDeviceFeatures2(self.handle, _chain(vk, head, self._structures))
        for name in _fields(vk, head.features):
            # Robust access keeps a stray index from ending the process.
            if name not in (*_FEATURES.values(), "robustBufferAccess"):
                setattr(head.features, name, 0)
        self.feature_chain = head

        subgroups, floats = vk.VkPhysicalDeviceSubgroupProperties(), vk.VkPhysicalDeviceFloatControlsProperties()
        sizes = vk.VkPhysicalDeviceMaintenance3Properties()
        asked = [subgroups, sizes, floats] if "SPV_KHR_float_controls" in self.spirv_extensions else [subgroups, sizes]
        properties = vk.VkPhysicalDeviceProperties2()
        vk.vkGetPhysicalDeviceProperties2(self.handle, _chain(vk, properties, asked))
        structures = [head.features, floats, *self._structures]
        self.features = {name for each in structures for name, value in _fields(vk, each).items() if value == 1}
        self.capabilities = _ALWAYS | {name for name in _FEATURES if _FEATURES[name] in self.features}
        self.capabilities |= {
            name for name in FLOAT_MODES if any(f.startswith(FLOAT_MODES[name]) for f in self.features)
        }
        if subgroups.supportedStages & vk.VK_SHADER_STAGE_COMPUTE_BIT:
            bits = subgroups.supportedOperations
            self.capabilities |= {f"GroupNonUniform{name}" for at, name in enumerate(_SUBGROUPS) if bits >> at & 1}

        memory = vk.vkGetPhysicalDeviceMemoryProperties(self.handle)
        types = [memory.memoryTypes[at] for at in range(memory.memoryTypeCount)]
        self.memory_types: list[int] = [each.propertyFlags for each in types]
        self.largest_allocations: list[int] = [
            min(memory.memoryHeaps[each.heapIndex].size, sizes.maxMemoryAllocationSize) for each in types
        ]

    def check_limit(self, noun: str, amount: int, limit: str, axis: int | None = None) -> None:
        most = self.limits[limit] if axis is None else self.limits[limit][axis]
        if amount > most:
            raise Error(f"{noun} is {amount}, but '{self.name}' allows at most {most} ({limit})")


def choose_hardware(found: Sequence[Hardware], name: str | None) -> Hardware:
    usable = [each for each in found if each.is_usable]
    if not usable:
        raise Error(NO_DEVICE)
    matching = [each for each in usable if name is None or name.lower() in each.name.lower()]
    if not matching:
        raise Error(f"no Vulkan device has '{name}' in its name; there are: {', '.join(each.name for each in usable)}")
    return min(matching, key=lambda each: list(_KINDS.values()).index(each.kind))


def memory_types(flags: Sequence[int], allowed: int, needed: int, wanted: int) -> list[int]:
    """The numbers of those that will do, best first. Vulkan lists plainer types before those with more flags."""
    fitting = [at for at, each in enumerate(flags) if allowed >> at & 1 and each & needed == needed]
    return sorted(fitting, key=lambda at: flags[at] & wanted != wanted)
