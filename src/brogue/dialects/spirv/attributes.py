"""Attributes that describe a target, a module's needs and a kernel's interface."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, Self

from brogue.declare import DENSE_I32_ARRAY_ATTR, ArrayKind, DialectAttr, TermParser, TermPrinter, parameter
from brogue.declare.parameters import IntegerKind
from brogue.dialects.spirv import enums
from brogue.dialects.spirv.enums import parse_known
from brogue.interfaces.calls import FunctionLike
from brogue.ir.attributes import ArrayAttr, IntegerAttr, StringAttr
from brogue.ir.core import Operation
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I32, FloatType, IndexType, IntegerType
from brogue.support.diagnostics import Error

TARGET_ENV: Final = "spirv.target_env"
ENTRY_POINT_ABI: Final = "spirv.entry_point_abi"
INTERFACE_VAR_ABI: Final = "spirv.interface_var_abi"
DECORATION: Final = "spirv.decoration"

_INT: Final = IntegerKind(32)
_UNSIGNED: Final = IntegerKind(32, signed=False)
_UNKNOWN_DEVICE: Final = 0x7FFFFFFF


class _Record(DialectAttr, syntax="`<` struct(params) `>`"):
    pass


class VerCapExtAttr(DialectAttr, name="spirv.vce"):
    """A version, such as "v1.3", with capabilities and extensions."""

    version: str = parameter(enums.VersionAttr.enum)
    capabilities: Sequence[str] = parameter(ArrayKind(enums.CapabilityAttr.enum), default=())
    extensions: Sequence[str] = parameter(ArrayKind(str), default=())

    def verify(self) -> None:
        for name in self.extensions:
            if name not in enums.extension_attribute().enum.cases:
                raise Error(f"unknown extension: {name}")

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        version = parse_known(p, enums.VersionAttr, "unknown version: {}")
        p.expect(",")
        capabilities = p.parse_list(lambda: parse_known(p, enums.CapabilityAttr, "unknown capability: {}"), "[")
        p.expect(",")
        extensions = p.parse_list(lambda: parse_known(p, enums.extension_attribute(), "unknown extension: {}"), "[")
        p.expect(">")
        return cls(version, capabilities, extensions)

    def print(self, p: TermPrinter) -> None:
        p.write(f"<{self.version}, [{', '.join(self.capabilities)}], [{', '.join(self.extensions)}]>")


class ResourceLimitsAttr(_Record, name="spirv.resource_limits", record="SPIRV_ResourceLimitsAttr"):
    """What a device can do. The defaults are the least that Vulkan allows."""

    max_compute_shared_memory_size: int = parameter(_INT, default=16384)
    max_compute_workgroup_invocations: int = parameter(_INT, default=128)
    max_compute_workgroup_size: ArrayAttr = parameter(
        ArrayAttr, default=ArrayAttr([IntegerAttr(size, I32) for size in (128, 128, 64)])
    )
    subgroup_size: int = parameter(_INT, default=32)
    min_subgroup_size: int | None = parameter(_INT, default=None)
    max_subgroup_size: int | None = parameter(_INT, default=None)
    cooperative_matrix_properties_khr: ArrayAttr | None = parameter(ArrayAttr, default=None)
    cooperative_matrix_properties_nv: ArrayAttr | None = parameter(ArrayAttr, default=None)


class TargetEnvAttr(DialectAttr, name="spirv.target_env"):
    """All that a module may use, and the device that it is meant for."""

    vce: VerCapExtAttr = parameter(VerCapExtAttr)
    limits: ResourceLimitsAttr = parameter(ResourceLimitsAttr, default=ResourceLimitsAttr())
    client_api: str = parameter(enums.ClientAPIAttr.enum, default="Unknown")
    vendor: str = parameter(enums.VendorAttr.enum, default="Unknown")
    device_type: str = parameter(enums.DeviceTypeAttr.enum, default="Unknown")
    device_id: int = parameter(_UNSIGNED, default=_UNKNOWN_DEVICE)

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        vce = parse_attribute_of(p, VerCapExtAttr)
        p.expect(",")
        device: dict[str, Any] = {}
        if p.accept("api"):
            p.expect("=")
            device["client_api"] = parse_known(p, enums.ClientAPIAttr, "unknown client API: {}")
            p.expect(",")
        if p.spelling.isidentifier():
            device["vendor"] = parse_known(p, enums.VendorAttr, "unknown vendor: {}")
            if p.accept(":"):
                device["device_type"] = parse_known(p, enums.DeviceTypeAttr, "unknown device type: {}")
                if p.accept(":"):
                    device["device_id"] = p.parse_integer(32) % (1 << 32)
            p.expect(",")
        limits = parse_attribute_of(p, ResourceLimitsAttr)
        p.expect(">")
        return cls(vce, limits, **device)

    def print(self, p: TermPrinter) -> None:
        p.write("<#spirv.vce")
        self.vce.print(p)
        p.write("" if self.client_api == "Unknown" else f", api={self.client_api}")
        if self.vendor != "Unknown":
            p.write(f", {self.vendor}")
            if self.device_type != "Unknown":
                p.write(f":{self.device_type}" + ("" if self.device_id == _UNKNOWN_DEVICE else f":{self.device_id}"))
        p.write(", ")
        p.attribute(self.limits)
        p.write(">")


class EntryPointABIAttr(_Record, name="spirv.entry_point_abi", record="SPIRV_EntryPointABIAttr"):
    """Marks a function as a kernel, and says how it is launched."""

    workgroup_size: DenseArrayAttr | None = parameter(DENSE_I32_ARRAY_ATTR, default=None)
    subgroup_size: int | None = parameter(_INT, default=None)
    target_width: int | None = parameter(_INT, default=None)


class InterfaceVarABIAttr(DialectAttr, name="spirv.interface_var_abi"):
    """Where an argument of a kernel is bound. A scalar also says in which storage class."""

    descriptor_set: int = parameter(_UNSIGNED)
    binding: int = parameter(_UNSIGNED)
    storage_class: str | None = parameter(enums.StorageClassAttr.enum, default=None)

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        p.expect("(")
        numbers = []
        for noun, closer in (("descriptor set", ","), ("binding", ")")):
            start = p.start
            number = p.accept_integer(32)
            if number is None:
                raise p.error(f"missing {noun}", start)
            numbers.append(number % (1 << 32))
            p.expect(closer)
        storage = parse_known(p, enums.StorageClassAttr, "unknown storage class: {}") if p.accept(",") else None
        p.expect(">")
        return cls(numbers[0], numbers[1], storage)

    def print(self, p: TermPrinter) -> None:
        storage = "" if self.storage_class is None else f", {self.storage_class}"
        p.write(f"<({self.descriptor_set}, {self.binding}){storage}>")


class LinkageAttributesAttr(_Record, name="spirv.linkage_attributes", record="SPIRV_LinkageAttributesAttr"):
    """The name under which a function or a variable is imported or exported."""

    linkage_name: StringAttr = parameter(StringAttr)
    linkage_type: Any = parameter(enums.LinkageTypeAttr)


class _MatrixProperties(_Record):
    m_size: int = parameter(_INT)
    n_size: int = parameter(_INT)
    k_size: int = parameter(_INT)
    a_type: Type = parameter(Type)
    b_type: Type = parameter(Type)
    c_type: Type = parameter(Type)
    result_type: Type = parameter(Type)


class CooperativeMatrixPropertiesKHRAttr(_MatrixProperties, name="spirv.coop_matrix_props_khr"):
    """A product of cooperative matrices that a device supports."""

    acc_sat: bool = parameter(bool)
    scope: Any = parameter(enums.ScopeAttr)


class CooperativeMatrixPropertiesNVAttr(_MatrixProperties, name="spirv.coop_matrix_props_nv"):
    """The same, for NVIDIA's extension."""

    scope: Any = parameter(enums.ScopeAttr)


class CacheControlLoadINTELAttr(_Record, name="spirv.cache_control_load_intel"):
    """How loads use one level of cache."""

    cache_level: int = parameter(_UNSIGNED)
    load_cache_control: str = parameter(enums.LoadCacheControlAttr.enum)


class CacheControlStoreINTELAttr(_Record, name="spirv.cache_control_store_intel"):
    """How stores use one level of cache."""

    cache_level: int = parameter(_UNSIGNED)
    store_cache_control: str = parameter(enums.StoreCacheControlAttr.enum)


def parse_attribute_of(p: TermParser, cls: type, type: Type | None = None) -> Any:
    start = p.start
    attribute = p.parse_attribute(type)
    if not isinstance(attribute, cls):
        raise p.error("invalid kind of attribute specified", start)
    return attribute


def parse_unknown_attribute(p: TermParser) -> Attribute:
    start = p.start
    raise p.error(f"unknown SPIR-V attribute kind: {p.parse_keyword()}", start)


def target_env_of(op: Operation) -> TargetEnvAttr | None:
    """That of the nearest symbol table, from `op` outwards, that has one."""
    around: Operation | None = op
    while around is not None:
        found = around.get_attribute(TARGET_ENV)
        if around.spec.is_symbol_table and isinstance(found, TargetEnvAttr):
            return found
        around = around.parent_op
    return None


def verify_attribute(op: Operation, name: str, value: Attribute) -> None:
    if name == ENTRY_POINT_ABI:
        if not isinstance(value, EntryPointABIAttr):
            raise op.error(f"'{name}' attribute must be an entry point ABI attribute", named=False)
    elif name != TARGET_ENV:
        raise op.error(f"found unsupported '{name}' attribute on operation", named=False)
    elif not isinstance(value, TargetEnvAttr):
        raise op.error(f"'{name}' must be a spirv::TargetEnvAttr", named=False)


def verify_signature_attribute(op: Operation, name: str, value: Attribute, index: int, is_result: bool) -> None:
    if is_result and op.name != "spirv.ARM.Graph":
        message = "cannot attach SPIR-V attributes to region result which is not part of a spirv::GraphARMOp type"
        raise op.error(message, named=False)
    if not isinstance(op, FunctionLike):
        return
    if name == DECORATION:
        if not isinstance(value, enums.DecorationAttr):
            raise op.error(f"'{name}' must be a spirv::DecorationAttr", named=False)
        return
    if name != INTERFACE_VAR_ABI:
        raise op.error(f"found unsupported '{name}' attribute on region argument", named=False)
    if not isinstance(value, InterfaceVarABIAttr):
        raise op.error(f"'{name}' must be a spirv::InterfaceVarABIAttr", named=False)
    type = (op.output_types if is_result else op.input_types)[index]
    if value.storage_class is not None and not isinstance(type, IntegerType | IndexType | FloatType):
        message = "attribute cannot specify storage class when attaching to a non-scalar value"
        raise op.error(f"'{name}' {message}", named=False)
