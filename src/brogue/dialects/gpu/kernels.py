"""Kernels, the modules that hold them, and their compiled form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from brogue.declare import (
    AFFINE_SCOPE,
    ANY_ATTR,
    ANY_FLOAT,
    ANY_INTEGER,
    AUTOMATIC_ALLOCATION_SCOPE,
    DENSE_I32_ARRAY_ATTR,
    DICTIONARY_ARRAY_ATTR,
    GRAPH_REGIONS,
    ISOLATED_FROM_ABOVE,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    SINGLE_BLOCK,
    STRING_ATTR,
    SYMBOL_NAME_ATTR,
    SYMBOL_TABLE,
    TERMINATOR,
    WRITE,
    Constraint,
    Op,
    OpParser,
    OpPrinter,
    OpState,
    Trait,
    VariadicOperand,
    any_of,
    array_attr,
    has_parent,
    memory_effects,
    memref_of,
    of_rank,
    operand,
    prop,
    region,
    result,
    sized_region,
    type_attr,
)
from brogue.dialects.gpu.attributes import AddressSpaceAttr
from brogue.dialects.gpu.attributions import WORKGROUP_COUNT, HasAttributions, parse_attributions
from brogue.dialects.gpu.checks import KERNEL
from brogue.dialects.gpu.objects import ObjectAttr, SelectObjectAttr, is_target
from brogue.interfaces import FunctionLike, Symbol
from brogue.interfaces.function_syntax import (
    SIGNATURE_PROPERTIES,
    parse_inputs,
    parse_outputs,
    print_signature,
    signature_attributes,
    types_of,
)
from brogue.ir.attributes import UNIT, ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr, TypeAttr
from brogue.ir.core import Operation, Region, Value, position_of
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I8, I64, INDEX, FunctionType, MemRefType

_SIZES = DENSE_I32_ARRAY_ATTR.where(lambda sizes: len(sizes.values) == 3, "with 3 elements (if present)")
_TARGETS = array_attr(Constraint("", is_target), "array of GPU target attributes").where(
    len, "with at least 1 elements"
)
_OBJECTS = array_attr(ObjectAttr, "an array of GPU object attributes").where(len, "with at least 1 elements")
_HANDLER = ANY_ATTR.where(
    lambda attribute: getattr(attribute, "is_offloading_handler", False),
    "with the `OffloadingTranslationAttrTrait` trait.",
)


class Module(
    Op,
    Symbol,
    name="gpu.module",
    traits=(
        ISOLATED_FROM_ABOVE,
        Trait("HasDefaultDLTIDataLayout"),
        NO_REGION_ARGUMENTS,
        SYMBOL_TABLE,
        NO_TERMINATOR,
        SINGLE_BLOCK,
        GRAPH_REGIONS,
    ),
    syntax="$sym_name (`<` $offloadingHandler^ `>`)? ($targets^)? attr-dict-with-keyword $bodyRegion",
):
    """Code that runs on a device: kernels, and all that they refer to."""

    sym_name: str = prop(SYMBOL_NAME_ATTR)
    targets: Sequence[Attribute] | None = prop(_TARGETS, default=None)
    offloading_handler: Attribute | None = prop(_HANDLER, name="offloadingHandler", default=None)
    body: Region = region(sized_region(1), name="bodyRegion")


class Binary(
    Op, Symbol, name="gpu.binary", syntax="$sym_name custom<OffloadingHandler>($offloadingHandler) attr-dict $objects"
):
    """A module of kernels, compiled for one or more targets."""

    sym_name: str = prop(SYMBOL_NAME_ATTR)
    offloading_handler: Attribute | None = prop(_HANDLER, name="offloadingHandler", default=None, kw_only=True)
    objects: Sequence[ObjectAttr] = prop(_OBJECTS)

    @staticmethod
    def parse_offloading_handler(p: OpParser) -> Attribute:
        if not p.accept("<"):
            return SelectObjectAttr()
        handler = p.parse_attribute()
        p.expect(">")
        return handler

    @staticmethod
    def print_offloading_handler(p: OpPrinter, op: Operation, handler: Attribute | None) -> None:
        if handler is not None and handler is not SelectObjectAttr():
            p.write("<")
            p.attribute(handler)
            p.write(">")


class Func(
    HasAttributions,
    FunctionLike,
    name="gpu.func",
    traits=(has_parent("gpu.module"), AUTOMATIC_ALLOCATION_SCOPE, ISOLATED_FROM_ABOVE, AFFINE_SCOPE),
):
    """A function on the device. If it is a kernel, the host can launch it."""

    function_type: FunctionType = prop(type_attr(FunctionType))
    arg_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    res_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    workgroup_attrib_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    private_attrib_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    known_block_size: Sequence[int] | None = prop(_SIZES, default=None)
    known_grid_size: Sequence[int] | None = prop(_SIZES, default=None)
    known_cluster_size: Sequence[int] | None = prop(_SIZES, default=None)
    body: Region = region()

    @classmethod
    def build(
        cls,
        name: str,
        type: FunctionType,
        workgroup: Sequence[Type] = (),
        private: Sequence[Type] = (),
        *,
        kernel: bool = True,
        **keywords: Any,
    ) -> Self:
        """A function whose body is an empty block. `workgroup` and `private` are the types of its attributions."""
        body = Region()
        body.add_block([*type.inputs, *workgroup, *private])
        attributes: dict[str, Attribute] = {KERNEL: UNIT} if kernel else {}
        attributes |= {"sym_name": StringAttr(name), WORKGROUP_COUNT: IntegerAttr(len(workgroup), I64)}
        return cls(type, regions=[body], attributes=attributes, **keywords)

    @property
    def sym_name(self) -> str:
        name = self.get_attribute("sym_name")
        return name.value if isinstance(name, StringAttr) else ""

    @property
    def is_kernel(self) -> bool:
        return self.get_attribute(KERNEL) is UNIT

    @property
    def is_declaration(self) -> bool:
        return False

    @property
    def first_attribution(self) -> int:
        return len(self.function_type.inputs)

    def verify_body(self) -> None:
        if self.is_kernel and self.function_type.results:
            raise self.error("expected void return type for kernel function")
        if self.body.is_empty:
            raise self.error("expected body with at least one block")
        least = self.first_attribution + self.workgroup_count
        if len(self.body.arguments) < least:
            raise self.error(f"expected at least {least} arguments to body region")
        for at, (wanted, found) in enumerate(zip(self.input_types, self.body.entry.argument_types, strict=False)):
            if found is not wanted:
                raise self.error(f"expected body region argument #{at} to be of type '{wanted}', got '{found}'")
        self.verify_attributions()

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.attributes["sym_name"] = StringAttr(p.parse_symbol_name())
        start = p.start
        inputs, _ = parse_inputs(p)
        outputs = parse_outputs(p)
        if inputs and inputs[0].name is None:
            raise p.error("gpu.func requires named arguments", start)
        state.attributes["function_type"] = TypeAttr(FunctionType(types_of(inputs), types_of(outputs)))
        state.attributes |= signature_attributes(inputs, outputs)
        buffers = {space: parse_attributions(p, space, True) for space in ("workgroup", "private")}
        state.attributes[WORKGROUP_COUNT] = IntegerAttr(len(buffers["workgroup"]), I64)
        for space, listed in buffers.items():
            if any(each.attributes for each in listed):
                marks = [DictionaryAttr(each.attributes) for each in listed]
                state.attributes[f"{space}_attrib_attrs"] = ArrayAttr(marks)
        if p.accept("kernel"):
            state.attributes[KERNEL] = UNIT
        start = p.start
        written = p.accept_attribute_dict_with_keyword()
        for name in written.keys() & state.attributes.keys():
            raise p.error(f"attribute '{name}' occurs more than once in the attribute list", start)
        state.attributes |= written
        state.regions = [p.parse_region([*inputs, *buffers["workgroup"], *buffers["private"]])]

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.symbol_name(self.sym_name)
        print_signature(p, self)
        self.print_attributions(p)
        p.write(" kernel" if self.is_kernel else "")
        shown = (*SIGNATURE_PROPERTIES, WORKGROUP_COUNT, "workgroup_attrib_attrs", "private_attrib_attrs")
        p.op_attributes(self, (*shown, KERNEL) if self.is_kernel else shown, keyword=True)
        p.write(" ")
        p.region(self.body, entry_arguments=False)


class Return(
    Op,
    name="gpu.return",
    traits=(has_parent("gpu.func"), PURE, TERMINATOR),
    syntax="attr-dict ($operands^ `:` type($operands))?",
):
    """Leaves a function with its results."""

    operands_: VariadicOperand[Type] = operand(default=())

    def verify(self) -> None:
        function = self.parent_op
        assert isinstance(function, Func)
        wanted = function.output_types
        if len(wanted) != len(self.operands):
            error = self.error(f"expected {len(wanted)} result operands")
            raise error.note("return type declared here", position_of(function))
        for at, found in enumerate(self.operand_types):
            if found is not wanted[at]:
                raise self.error(f"unexpected type `'{found}'' for operand #{at}")


class DynamicSharedMemory(
    Op, name="gpu.dynamic_shared_memory", traits=(PURE,), syntax="attr-dict `:` type($resultMemref)"
):
    """The bytes of workgroup memory whose number the launch gave."""

    result: Value[MemRefType] = result(of_rank(memref_of(I8), 1), name="resultMemref")

    def verify_signature(self) -> None:
        if self.result.type.memory_space is not AddressSpaceAttr("workgroup"):
            raise self.error("address space must be address_space<workgroup>")
        if self.result.type.has_static_shape:
            raise self.error("result memref type must be memref<?xi8, #gpu.address_space<workgroup>>")


class Printf(
    Op, name="gpu.printf", traits=(memory_effects(WRITE),), syntax="$format attr-dict (`,` $args^ `:` type($args))?"
):
    """Prints from the device, with a format like C's."""

    format: str = prop(STRING_ATTR)
    args: VariadicOperand[Type] = operand(any_of(ANY_INTEGER, INDEX, ANY_FLOAT), default=())
