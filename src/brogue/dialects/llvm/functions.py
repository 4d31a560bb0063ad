"""Functions, and the ops that make sense only in one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Final

from brogue.analysis.symbols import SymbolTables
from brogue.declare import (
    AFFINE_SCOPE,
    ARRAY_ATTR,
    AUTOMATIC_ALLOCATION_SCOPE,
    BOOL_ATTR,
    DENSE_I32_ARRAY_ATTR,
    DICTIONARY_ARRAY_ATTR,
    FLAT_SYMBOL_REF_ATTR,
    I32_ATTR,
    I64_ATTR,
    ISOLATED_FROM_ABOVE,
    PURE,
    RETURN_LIKE,
    STRING_ATTR,
    SYMBOL_REF_ATTR,
    TERMINATOR,
    UNIT_ATTR,
    Op,
    OpParser,
    OpPrinter,
    OpState,
    OptionalOperand,
    operand,
    prop,
    region,
    type_attr,
)
from brogue.dialects.llvm.attributes import (
    CCONV_ATTR,
    LINKAGE_ATTR,
    BlockTagAttr,
    FramePointerKindAttr,
    MemoryEffectsAttr,
    TargetFeaturesAttr,
    UWTableKindAttr,
    VecTypeHintAttr,
    VScaleRangeAttr,
)
from brogue.dialects.llvm.branches import Br
from brogue.dialects.llvm.constraints import ANY, FUNCTION
from brogue.dialects.llvm.enums import UNNAMED_ADDR_ATTR, VISIBILITY_ATTR
from brogue.dialects.llvm.symbols import (
    Linked,
    enclosing,
    parse_case,
    parse_comdat,
    print_comdat,
    print_words,
    verify_comdat,
)
from brogue.dialects.llvm.types import VOID, FunctionType, is_compatible
from brogue.interfaces.calls import FunctionLike
from brogue.interfaces.function_syntax import (
    SIGNATURE_PROPERTIES,
    parse_inputs,
    parse_outputs,
    print_signature,
    signature_attributes,
    types_of,
)
from brogue.ir.access import nested_ops_named
from brogue.ir.attributes import DictionaryAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.builder import enclosing_op
from brogue.ir.core import Block, Operation, Region, Value, position_of
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I32
from brogue.support.diagnostics import Error

_KEYWORDS: Final = {
    "linkage": LINKAGE_ATTR,
    "visibility_": VISIBILITY_ATTR,
    "unnamed_addr": UNNAMED_ADDR_ATTR,
    "CConv": CCONV_ATTR,
}
_COPIED: Final = ("llvm.byval", "llvm.inalloca", "llvm.preallocated")
_SPELLED_OUT: Final = frozenset([*SIGNATURE_PROPERTIES, *_KEYWORDS, "comdat", "vscale_range"])


def _signature(inputs: Sequence[Type], outputs: Sequence[Type], variadic: bool) -> FunctionType:
    fault = ""
    if len(outputs) > 1:
        fault = "zero or one function result"
    elif not all(map(is_compatible, inputs)):
        fault = "LLVM type for function arguments"
    elif not all(map(is_compatible, outputs)):
        fault = "LLVM type for function results"
    if fault:
        raise Error(f"failed to construct function type: expected {fault}")
    return FunctionType(outputs[0] if outputs else VOID, inputs, variadic)


class Func(
    Linked, FunctionLike, name="llvm.func", traits=(AFFINE_SCOPE, AUTOMATIC_ALLOCATION_SCOPE, ISOLATED_FROM_ABOVE)
):
    """A function, or the declaration of one if its body is empty."""

    sym_name: str = prop(STRING_ATTR)
    function_type: FunctionType = prop(type_attr(FUNCTION))
    linkage: str = prop(LINKAGE_ATTR, default="external")
    cconv: str = prop(CCONV_ATTR, default="ccc", name="CConv")
    sym_visibility: str | None = prop(STRING_ATTR, default=None)
    comdat: SymbolRefAttr | None = prop(SYMBOL_REF_ATTR, default=None)
    convergent: bool = prop(UNIT_ATTR, default=False)
    personality: str | None = prop(FLAT_SYMBOL_REF_ATTR, default=None)
    garbage_collector: str | None = prop(STRING_ATTR, default=None, name="garbageCollector")
    passthrough: Sequence[Attribute] | None = prop(ARRAY_ATTR, default=None)
    arg_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    res_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    function_entry_count: int | None = prop(I64_ATTR, default=None)
    memory_effects: MemoryEffectsAttr | None = prop(MemoryEffectsAttr, default=None)
    arm_streaming: bool = prop(UNIT_ATTR, default=False)
    arm_locally_streaming: bool = prop(UNIT_ATTR, default=False)
    arm_streaming_compatible: bool = prop(UNIT_ATTR, default=False)
    arm_new_za: bool = prop(UNIT_ATTR, default=False)
    arm_in_za: bool = prop(UNIT_ATTR, default=False)
    arm_out_za: bool = prop(UNIT_ATTR, default=False)
    arm_inout_za: bool = prop(UNIT_ATTR, default=False)
    arm_preserves_za: bool = prop(UNIT_ATTR, default=False)
    no_inline: bool = prop(UNIT_ATTR, default=False)
    always_inline: bool = prop(UNIT_ATTR, default=False)
    inline_hint: bool = prop(UNIT_ATTR, default=False)
    no_unwind: bool = prop(UNIT_ATTR, default=False)
    will_return: bool = prop(UNIT_ATTR, default=False)
    optimize_none: bool = prop(UNIT_ATTR, default=False)
    section: str | None = prop(STRING_ATTR, default=None)
    target_cpu: str | None = prop(STRING_ATTR, default=None)
    tune_cpu: str | None = prop(STRING_ATTR, default=None)
    reciprocal_estimates: str | None = prop(STRING_ATTR, default=None)
    prefer_vector_width: str | None = prop(STRING_ATTR, default=None)
    denormal_fp_math: str | None = prop(STRING_ATTR, default=None)
    denormal_fp_math_f32: str | None = prop(STRING_ATTR, default=None)
    fp_contract: str | None = prop(STRING_ATTR, default=None)
    instrument_function_entry: str | None = prop(STRING_ATTR, default=None)
    instrument_function_exit: str | None = prop(STRING_ATTR, default=None)
    no_infs_fp_math: bool | None = prop(BOOL_ATTR, default=None)
    no_nans_fp_math: bool | None = prop(BOOL_ATTR, default=None)
    no_signed_zeros_fp_math: bool | None = prop(BOOL_ATTR, default=None)
    unnamed_addr: str | None = prop(UNNAMED_ADDR_ATTR, default=None)
    alignment: int | None = prop(I64_ATTR, default=None)
    vscale_range: VScaleRangeAttr | None = prop(VScaleRangeAttr, default=None)
    frame_pointer: str | None = prop(FramePointerKindAttr, default=None)
    target_features: TargetFeaturesAttr | None = prop(TargetFeaturesAttr, default=None)
    vec_type_hint: VecTypeHintAttr | None = prop(VecTypeHintAttr, default=None)
    work_group_size_hint: Sequence[int] | None = prop(DENSE_I32_ARRAY_ATTR, default=None)
    reqd_work_group_size: Sequence[int] | None = prop(DENSE_I32_ARRAY_ATTR, default=None)
    intel_reqd_sub_group_size: int | None = prop(I32_ATTR, default=None)
    uwtable_kind: str | None = prop(UWTableKindAttr, default=None)
    body: Region = region()

    @property
    def is_declaration(self) -> bool:
        return False  # linkage, not the symbol's visibility, says what a function without a body means

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        attributes = state.attributes
        for key, constraint in _KEYWORDS.items():
            attributes[key] = parse_case(p, constraint)
        start = p.start
        attributes["sym_name"] = StringAttr(p.parse_symbol_name())
        inputs, variadic = parse_inputs(p, allow_variadic=True)
        outputs = parse_outputs(p)
        try:
            attributes["function_type"] = TypeAttr(_signature(types_of(inputs), types_of(outputs), variadic))
        except Error as error:
            raise p.error(error.message, start) from None
        if p.accept("vscale_range"):
            p.expect("(")
            least = IntegerAttr(p.parse_integer(32), I32)
            p.expect(",")
            attributes["vscale_range"] = VScaleRangeAttr(least, IntegerAttr(p.parse_integer(32), I32))
            p.expect(")")
        attributes |= parse_comdat(p) | p.accept_attribute_dict_with_keyword() | signature_attributes(inputs, outputs)
        state.regions = [p.accept_region(inputs) or Region()]

    def print(self, p: OpPrinter) -> None:
        linkage = "" if self.linkage == "external" else self.linkage
        cconv = "" if self.cconv == "ccc" else self.cconv
        print_words(p, linkage, self.linker_visibility, self.unnamed_addr, cconv)
        p.symbol_name(self.sym_name)
        print_signature(p, self, self.function_type.variadic)
        if self.vscale_range is not None:
            p.write(f" vscale_range({self.vscale_range.min_range.value}, {self.vscale_range.max_range.value})")
        print_comdat(p, self.comdat)
        p.op_attributes(self, _SPELLED_OUT, keyword=True)
        if not self.is_external:
            p.write(" ")
            p.region(self.body, entry_arguments=False)

    def verify(self) -> None:
        if self.linkage == "common":
            raise self.error("functions cannot have 'common' linkage")
        if self.is_external:
            if self.linkage not in ("external", "extern_weak"):
                raise self.error("external functions must have 'external' or 'extern_weak' linkage")
            return
        if self.no_inline and self.always_inline:
            raise self.error("no_inline and always_inline attributes are incompatible", named=False)
        if self.optimize_none and not self.no_inline:
            raise self.error("with optimize_none must also be no_inline")
        special = nested_ops_named(self, _CHECKED_TOGETHER)
        self._verify_exception_types(special)
        tags = set()
        for op in special:
            if isinstance(op, BlockTag) and op.tag is not None:
                if op.tag in tags:
                    raise op.error(f"duplicate block tag '{op.tag.id}' in the same function: ", named=False)
                tags.add(op.tag)

    def _verify_exception_types(self, ops: Sequence[Operation]) -> None:
        seen: set[Type] = set()
        for op in ops:
            is_pad = op.name == "llvm.landingpad"
            seen.update((op.result_types if is_pad else op.operand_types)[:1])
            if len(seen) > 1:
                message = (
                    f"'{op.name}' should have a consistent {'result' if is_pad else 'input'} type inside a function"
                )
                raise self.error(message, named=False)

    def verify_regions(self) -> None:
        for index, argument in enumerate(self.body.arguments):
            if not is_compatible(argument.type):
                raise self.error(f"entry block argument #{index} is not of LLVM type")

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        verify_comdat(self, self.comdat, tables)

    def is_opaque(self) -> bool:
        """The linker may choose another body, or the body takes arguments that it does not list."""
        return self.function_type.variadic or self.linkage in ("weak", "linkonce")

    def copies_arguments(self) -> bool:
        return any(name in _COPIED for attributes in self.arg_attrs or () for name in attributes.entries)


_CHECKED_TOGETHER: Final = frozenset(["llvm.landingpad", "llvm.resume", "llvm.blocktag"])


class Return(
    Op, name="llvm.return", traits=(PURE, RETURN_LIKE, TERMINATOR), syntax="attr-dict ($arg^ `:` type($arg))?"
):
    """Leaves a function, or gives the value of an initializer."""

    value: OptionalOperand[Any] = operand(ANY, default=None, name="arg")

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        function = enclosing_op()
        return {"arg": function.function_type.results} if isinstance(function, Func) else {}

    def verify(self) -> None:
        function = enclosing(self, Func)
        if function is None:
            return
        given, wanted = self.operand_types, function.function_type.results
        if given != wanted:
            if not wanted:
                fault = "expected no operands"
            else:
                fault = "mismatching result types" if given else "expected 1 operand"
            raise self.error(fault).note("when returning from function", position_of(function))

    def branch_to(self, block: Block, values: Sequence[Value]) -> Operation:
        return Br(block, values)


class BlockTag(Op, name="llvm.blocktag", syntax="$tag attr-dict"):
    """Marks its block, so that its address can be taken."""

    tag: BlockTagAttr = prop(BlockTagAttr)
