"""The attributes that describe compiled kernels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import ClassVar, Self

from brogue.declare import ArrayKind, DialectAttr, Enum, TermParser, TermPrinter, parameter
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, IntegerAttr, OpaqueAttr, StringAttr
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error

FORMAT = Enum(
    "::mlir::gpu::CompilationTarget", {"offload": 1, "assembly": 2, "bin": 3, "fatbin": 4}, "GPU compilation format"
)
_TARGETS = ("nvvm.target", "rocdl.target", "xevm.target", "spirv.target_env")


def is_target(attribute: Attribute) -> bool:
    """Whether kernels can be compiled for it. A class of attributes says so with `is_gpu_target = True`."""
    if isinstance(attribute, OpaqueAttr):
        return str(attribute)[1:].partition("<")[0] in _TARGETS
    name = f"{getattr(attribute, 'dialect_name', '')}.{getattr(attribute, 'mnemonic', '')}"
    return name in _TARGETS or getattr(attribute, "is_gpu_target", False)


class KernelMetadataAttr(
    DialectAttr,
    name="gpu.kernel_metadata",
    syntax="`<` $name `,` $function_type (`,` struct($arg_attrs, $metadata)^)? `>`",
    record="GPU_KernelMetadataAttr",
):
    """What is known of one kernel in an object."""

    name: StringAttr = parameter(StringAttr)
    function_type: Type = parameter(Type)
    arg_attrs: ArrayAttr | None = parameter(ArrayAttr, default=None)
    metadata: DictionaryAttr | None = parameter(DictionaryAttr, default=None)

    def verify(self) -> None:
        if not self.name.value:
            raise Error("the kernel name can't be empty")
        if self.arg_attrs and not all(isinstance(each, DictionaryAttr) for each in self.arg_attrs.elements):
            raise Error("all attributes in the array must be a dictionary attribute")


class KernelTableAttr(
    DialectAttr,
    name="gpu.kernel_table",
    syntax="`<` (`[` qualified($kernel_table)^ `]`)? `>`",
    record="GPU_KernelTableAttr",
):
    """The kernels in an object, which it sorts by name."""

    kernel_table: Sequence[KernelMetadataAttr] = parameter(ArrayKind(KernelMetadataAttr), default=())

    def __new__(cls, kernel_table: Iterable[KernelMetadataAttr] = ()) -> Self:
        return super().__new__(cls, sorted(kernel_table, key=lambda kernel: kernel.name.value))

    def verify(self) -> None:
        if any(first.name.value == second.name.value for first, second in pairwise(self.kernel_table)):
            raise Error("expected all kernels to be uniquely named")


class ObjectAttr(
    DialectAttr,
    name="gpu.object",
    syntax="""`<` $target `,` (`properties` `=` $properties^ `,`)? (`kernels` `=` $kernels^ `,`)?
        custom<Object>($format, $object) `>`""",
    record="GPU_ObjectAttr",
):
    """Kernels that were compiled for one target."""

    target: Attribute = parameter(Attribute)
    format: str = parameter(FORMAT, default="fatbin", kw_only=True)
    object: StringAttr = parameter(StringAttr)
    properties: DictionaryAttr | None = parameter(DictionaryAttr, default=None)
    kernels: KernelTableAttr | None = parameter(KernelTableAttr, default=None)

    def verify(self) -> None:
        if not is_target(self.target):
            raise Error("the target attribute must implement or promise the `gpu::TargetAttrInterface`")

    @staticmethod
    def parse_object(p: TermParser) -> tuple[str, StringAttr]:
        start = p.start
        format = p.accept_keyword()
        if format is not None:
            if format not in FORMAT.cases:
                raise p.error("expected keyword for GPU object format", start)
            p.require("=", "expected an equal sign")
        return format or "fatbin", p.parse_stripped(StringAttr)

    @staticmethod
    def print_object(p: TermPrinter, owner: Attribute, format: str, contents: StringAttr) -> None:
        p.write("" if format == "fatbin" else f"{format} = ")
        p.attribute(contents)


class SelectObjectAttr(
    DialectAttr, name="gpu.select_object", syntax="(`<` $target^ `>`)?", record="GPU_SelectObjectAttr"
):
    """Picks the object of a binary to embed: by its index, by its target, or else the first."""

    is_offloading_handler: ClassVar[bool] = True

    target: Attribute | None = parameter(Attribute, default=None)

    def verify(self) -> None:
        if isinstance(self.target, IntegerAttr):
            if self.target.signed < 0:
                raise Error("the object index must be positive")
        elif self.target is not None and not is_target(self.target):
            raise Error("the target attribute must be a GPU Target attribute")
