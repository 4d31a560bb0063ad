"""Arrays as images: their kinds and formats, and how they are sampled."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from math import prod
from typing import Any, Final, NamedTuple

from brogue.dialects import spirv
from brogue.ir.types import IntegerType
from brogue.support.diagnostics import Error
from brogue.targets.vulkan.hardware import Hardware
from brogue.targets.vulkan.loader import require

# In the order of `VkFilter` and `VkSamplerAddressMode`.
_FILTERS: Final = ("nearest", "linear")
_ADDRESSES: Final = ("repeat", "mirror", "clamp", "zero")


def _check_choice(noun: str, given: object, known: Collection[str]) -> None:
    if not isinstance(given, str) or given not in known:
        raise Error(f"{noun} must be one of {', '.join(known)}, not {given!r}")


@dataclass(frozen=True)
class Sampler:
    """How a shader samples an image, at coordinates from 0 to 1.

    `filter` is "nearest" or "linear". `address` says what lies outside: "clamp", "repeat", "mirror" or "zero".
    """

    filter: str = "nearest"
    address: str = "clamp"

    def __post_init__(self) -> None:
        _check_choice("a sampler's `filter`", self.filter, _FILTERS)
        _check_choice("a sampler's `address`", self.address, _ADDRESSES)


def sampler_fields(sampler: Sampler) -> dict[str, int]:
    filters = dict.fromkeys(["magFilter", "minFilter"], _FILTERS.index(sampler.filter))
    return filters | {f"addressMode{axis}": _ADDRESSES.index(sampler.address) for axis in "UVW"}


class Kind(NamedTuple):
    axes: tuple[str, ...]
    image_type: int  # `VkImageType`: one less than the number of dimensions
    view_type: int  # `VkImageViewType`


_KINDS: Final = {
    "1d": Kind(("width",), 0, 0),
    "2d": Kind(("height", "width"), 1, 1),
    "3d": Kind(("depth", "height", "width"), 2, 2),
    "cube": Kind(("6", "side", "side"), 1, 3),
    "1d_array": Kind(("layers", "width"), 0, 4),
    "2d_array": Kind(("layers", "height", "width"), 1, 5),
    "cube_array": Kind(("layers", "6", "side", "side"), 1, 6),
}


class Format(NamedTuple):
    name: str  # GLSL's
    vulkan_name: str
    dtype: str
    channels: int  # numbers in the array for each texel
    texel: str  # what a shader reads: "float", "int" or "uint"

    @property
    def number(self) -> int:
        return int(getattr(require("vulkan"), f"VK_FORMAT_{self.vulkan_name}"))


_ENCODINGS: Final = [
    ("", "UNORM", "uint", (8, 16), "float"),
    ("_snorm", "SNORM", "int", (8, 16), "float"),
    ("f", "SFLOAT", "float", (16, 32), "float"),
    ("i", "SINT", "int", (8, 16, 32), "int"),
    ("ui", "UINT", "uint", (8, 16, 32), "uint"),
]
_PLAIN: Final = [
    Format(
        f"{channels.lower()}{width}{suffix}",
        "".join(f"{channel}{width}" for channel in channels) + f"_{encoding}",
        f"{dtype}{width}",
        len(channels),
        texel,
    )
    for suffix, encoding, dtype, widths, texel in _ENCODINGS
    for width in widths
    for channels in ("R", "RG", "RGBA")
]
_PACKED: Final = [
    Format("r11f_g11f_b10f", "B10G11R11_UFLOAT_PACK32", "uint32", 1, "float"),
    Format("rgb10_a2", "A2B10G10R10_UNORM_PACK32", "uint32", 1, "float"),
    Format("rgb10_a2ui", "A2B10G10R10_UINT_PACK32", "uint32", 1, "uint"),
]
_FORMATS: Final = {each.name: each for each in _PLAIN + _PACKED}
_DECLARED: Final = {name.replace("_", ""): name for name in _FORMATS}  # SPIR-V's names, in lower case


def _kind_of(type: spirv.ImageType) -> str:
    return type.dim.removeprefix("Dim").lower() + ("_array" if type.arrayed == "Arrayed" else "")


def _texel_of(type: spirv.ImageType) -> str:
    if not isinstance(type.element_type, IntegerType):
        return "float"
    return "int" if type.element_type.is_signed else "uint"


def _format_of(type: spirv.ImageType) -> str | None:
    return _DECLARED.get(type.format.lower())


def why_unbindable(type: spirv.ImageType) -> str | None:
    if _kind_of(type) not in _KINDS:
        return f"has the dimension {type.dim}"
    if type.sampling != "SingleSampled":
        return "is multisampled"
    if type.format != "Unknown" and _format_of(type) is None:
        return f"has the format {type.format}"
    return "is neither NeedSampler nor NoSampler" if type.sampler_use == "SamplerUnknown" else None


class Picture:
    """The image that an array gives on some hardware. `noun` names it in errors."""

    def __init__(self, noun: object, array: Any, format: str, kind: str, hardware: Hardware) -> None:
        _check_choice(f"the format of {noun}", format, _FORMATS)
        _check_choice(f"the kind of {noun}", kind, _KINDS)
        self.format, self.kind, self.kind_name = _FORMATS[format], _KINDS[kind], kind
        if array.dtype != self.format.dtype:
            raise Error(
                f"{noun} has the format {format}, and so needs the dtype {self.format.dtype}, not {array.dtype}"
            )
        axes, channels = self.kind.axes, self.format.channels
        sizes, rest = array.shape[: len(axes)], array.shape[len(axes) :]
        is_cube = "cube" in kind
        if (
            len(sizes) < len(axes)
            or (rest or (1,)) != (channels,)
            or 0 in sizes
            or (is_cube and sizes[-3:] != (6, sizes[-1], sizes[-1]))
        ):
            wanted = ", ".join([*axes, str(channels)] if channels > 1 else axes)
            raise Error(f"{noun} needs the shape ({wanted}), with no size of 0, not {array.shape}")
        dimensions = self.kind.image_type + 1
        self.extent = (*sizes[::-1][:dimensions], 1, 1)[:3]
        self.layers = prod(sizes[:-dimensions])
        self.flags = require("vulkan").VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT if is_cube else 0
        self._hardware = hardware
        self._fit(noun, array.nbytes)

    def _fit(self, noun: object, size: int) -> None:
        vk, hardware = require("vulkan"), self._hardware
        self._features = vk.vkGetPhysicalDeviceFormatProperties(hardware.handle, self.format.number)
        self.usage = vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT
        self.usage |= vk.VK_IMAGE_USAGE_SAMPLED_BIT * self._has("SAMPLED_IMAGE")
        self.usage |= vk.VK_IMAGE_USAGE_STORAGE_BIT * self._has("STORAGE_IMAGE")
        lacking = Error(f"'{hardware.name}' has no {self.kind_name} images of the format {self.format.name}")
        if not self._has("SAMPLED_IMAGE") or (
            self.kind_name == "cube_array" and "imageCubeArray" not in hardware.features
        ):
            raise lacking
        asked = self.format.number, self.kind.image_type, vk.VK_IMAGE_TILING_OPTIMAL, self.usage, self.flags
        try:
            most = vk.vkGetPhysicalDeviceImageFormatProperties(hardware.handle, *asked)
        except vk.VkErrorFormatNotSupported:
            raise lacking from None
        for measure, amount, limit in zip(
            ("width", "height", "depth", "number of layers", "size in bytes"),
            (*self.extent, self.layers, size),
            (
                most.maxExtent.width,
                most.maxExtent.height,
                most.maxExtent.depth,
                most.maxArrayLayers,
                most.maxResourceSize,
            ),
            strict=True,
        ):
            if amount > limit:
                raise Error(f"the {measure} of {noun} is {amount}, but '{hardware.name}' allows at most {limit}")

    def _has(self, feature: str) -> bool:
        bit = getattr(require("vulkan"), f"VK_FORMAT_FEATURE_{feature}_BIT")
        return bool(self._features.optimalTilingFeatures & bit)

    def check_use(self, noun: object, type: spirv.ImageType) -> None:
        name, declared = self.format.name, _format_of(type)
        if self.kind_name != _kind_of(type):
            raise Error(f"{noun} must be of the kind {_kind_of(type)}, not {self.kind_name}")
        if declared not in (None, name):
            raise Error(f"{noun} must have the format {declared}, not {name}")
        if declared is None and self.format.texel != _texel_of(type):
            raise Error(f"{noun} has texels of {_texel_of(type)}, but the format {name} gives {self.format.texel}")
        if type.sampler_use == "NoSampler" and not self._has("STORAGE_IMAGE"):
            raise Error(f"{noun} is a storage image, but '{self._hardware.name}' can only sample the format {name}")

    def check_sampler(self, noun: object, sampler: Sampler) -> None:
        if sampler.filter == "linear" and not self._has("SAMPLED_IMAGE_FILTER_LINEAR"):
            raise Error(f"'{self._hardware.name}' has no linear filter for {noun}, whose format is {self.format.name}")
        if sampler.address == "zero" and self.format.texel != "float":
            raise Error(f'{noun} has integer texels, but the address "zero" is for floats')


def picture_for(noun: object, array: Any, type: spirv.ImageType, hardware: Hardware) -> Picture:
    """The shader gives the kind, and the format if it can. Otherwise the array's dtype and last axis do."""
    kind, format = _kind_of(type), _format_of(type)
    if format is None:
        channels = array.shape[-1] if array.ndim > len(_KINDS[kind].axes) else 1
        fitting = [each for each in _PLAIN if each.texel == _texel_of(type)]
        format = next((each.name for each in fitting if array.dtype == each.dtype and each.channels == channels), None)
        if format is None:
            dtypes = ", ".join(dict.fromkeys(each.dtype for each in fitting))
            raise Error(f"{noun} needs 1, 2 or 4 channels of one of {dtypes}, not {channels} of {array.dtype}")
    return Picture(noun, array, format, kind, hardware)
