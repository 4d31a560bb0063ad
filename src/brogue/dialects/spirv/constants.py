"""Constants, and those that are given their values when a pipeline is made."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.analysis.symbols import SymbolTables
from brogue.declare import (
    ANY_ATTR,
    CONSTANT_LIKE,
    FLAT_SYMBOL_REF_ATTR,
    PURE,
    STRING_ATTR,
    SYMBOL_REF_ATTR,
    TERMINATOR,
    TYPE_ATTR,
    TYPED_ATTR,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    has_parent,
    implicit_terminator,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects import ub
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv.attributes import parse_attribute_of
from brogue.dialects.spirv.base import SpirvOp, print_decorations
from brogue.dialects.spirv.kernels import Initializer
from brogue.dialects.spirv.types import (
    ArrayType,
    CooperativeMatrixType,
    TensorArmType,
    is_composite,
    is_scalar,
    is_vector,
    member_count,
    member_type,
)
from brogue.interfaces.symbols import Symbol
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.elements import DenseElementsAttr, SparseElementsAttr
from brogue.ir.numbers import exact_number_attr
from brogue.ir.term import Attribute, Type, TypedAttr
from brogue.ir.traits import INFERS_OMITTED_TYPES, REPEATABLE_SYNTAX, WRAPS_AN_OP
from brogue.ir.types import I1, I32, NONE, FloatType, IntegerType, TensorType, VectorType
from brogue.support.interning import memoized


@memoized
def _name_of_constant(value: Attribute, type: Type) -> str:
    if isinstance(value, IntegerAttr):
        if type is I1:
            return "true" if value.value else "false"
        return f"cst{value.value}_{type}"
    if isinstance(type, VectorType):
        return f"cst_vec_{type.shape[0]}x{type.element_type}"
    return f"cst_{type}" if isinstance(type, IntegerType | FloatType) else "cst"


class Constant(SpirvOp, name="spirv.Constant", traits=(CONSTANT_LIKE, INFERS_OMITTED_TYPES, PURE, REPEATABLE_SYNTAX)):
    """A scalar, a vector, or an array, whose value is a tensor or a list."""

    IS_REGULAR = False
    value: Attribute = prop(ANY_ATTR)
    result: Value[Type] = result(c.ANY, name="constant")

    def infer_types(self) -> Sequence[Type]:
        if not self.results and not isinstance(self.value, TypedAttr):
            raise self.error("needs `result_types` for a value that has no type")
        return self.result_types or [getattr(self.value, "type", NONE)]

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        value = state.attributes["value"] = p.parse_attribute()
        type = value.type if isinstance(value, TypedAttr) else NONE
        if type is NONE or isinstance(type, TensorType) or (isinstance(type, TensorArmType) and p.spelling == ":"):
            type = p.parse_colon_type()
        state.result_types = [type]

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.attribute(self.value)
        if isinstance(self.result.type, ArrayType):
            p.write(" : ")
            p.type(self.result.type)

    def result_names(self) -> str:
        return _name_of_constant(self.value, self.result.type)

    def verify_signature(self) -> None:
        self._verify_value(self.value, self.result.type)

    def _verify_value(self, value: Attribute, type: Type) -> None:
        if isinstance(type, CooperativeMatrixType) and not (isinstance(value, DenseElementsAttr) and value.is_splat):
            found = value if isinstance(value, DenseElementsAttr) else "<<NULL ATTRIBUTE>>"
            raise self.error(f"expected a splat dense attribute for cooperative matrix constant, but found {found}")
        if isinstance(value, IntegerAttr | FloatAttr):
            if value.type is not type:
                raise self.error(f"result type ('{type}') does not match value type ('{value.type}')")
        elif isinstance(value, DenseElementsAttr | SparseElementsAttr):
            if value.type is not type:
                self._verify_flattened(value, type)
        elif not isinstance(value, ArrayAttr):
            raise self.error(f"cannot have attribute: {value}")
        elif not isinstance(type, ArrayType):
            raise self.error("must have spirv.array result type for array value")
        else:
            for element in value.elements:
                self._verify_value(element, type.element_type)

    def _verify_flattened(self, value: DenseElementsAttr | SparseElementsAttr, type: Type) -> None:
        if not isinstance(type, ArrayType):
            message = f"result or element type ('{type}') does not match value type ('{value.type}')"
            raise self.error(f"{message}, must be the same or spirv.array")
        count = 1
        while isinstance(type, ArrayType):
            count, type = count * type.size, type.element_type
        if not isinstance(type, IntegerType | FloatType):
            raise self.error("only support nested array result type")
        if type is not value.element_type:
            raise self.error(
                f"result element type ('{type}') does not match value element type ('{value.element_type}')"
            )
        if count != value.num_elements:
            message = f"result number of elements ({count}) does not match value number of elements"
            raise self.error(f"{message} ({value.num_elements})")


def constant(value: int | float, type: Type, **keywords: Any) -> Constant:
    """A constant op. For a vector type, every element is `value`. A number that the type cannot hold is an error."""
    return Constant(exact_number_attr(value, type), result_types=[type], **keywords)


def make_constant(value: Attribute, type: Type) -> Operation | None:
    if isinstance(value, ub.PoisonAttr):
        return ub.Poison(result_types=[type])
    if is_scalar(type) or is_vector(type) or isinstance(type, ArrayType):
        return Constant(value, result_types=[type])
    return None


def integer_constant(value: Value) -> int | None:
    """The number that a `Constant` gives, cut to 32 bits as MLIR cuts it."""
    if isinstance(value.op, Constant) and isinstance(value.op.value, IntegerAttr):
        return IntegerAttr(value.op.value.signed, I32).signed
    return None


def _type_of_value(value: Attribute) -> Type | None:
    if isinstance(value, ArrayAttr):
        element = _type_of_value(value.elements[0]) if value.elements else None
        return None if element is None else ArrayType(element, len(value.elements))
    return value.type if isinstance(value, TypedAttr) else None


class EXTConstantCompositeReplicate(
    SpirvOp,
    name="spirv.EXT.ConstantCompositeReplicate",
    traits=(PURE,),
    syntax="` ` `[` $value `]` `:` type($replicated_constant) attr-dict",
):
    """A composite that has one value in every place."""

    IS_REGULAR = False
    value: Attribute = prop(ANY_ATTR)
    result: Value[Type] = result(c.COMPOSITE, name="replicated_constant")

    def verify_signature(self) -> None:
        given, type = _type_of_value(self.value), self.result.type
        if given is None:
            raise self.error("unknown value attribute type", named=False)
        if not is_composite(type):
            raise self.error("result type is not a composite type", named=False)
        allowed = []
        while is_composite(type) and member_count(type) != 0:
            type = member_type(type)
            allowed.append(type)
        if given not in allowed:
            choices = "' or '".join(map(str, allowed))
            raise self.error(f"expected value attribute type '{choices}', but got: '{given}'", named=False)


class Undef(SpirvOp, name="spirv.Undef", traits=(PURE,), syntax="attr-dict `:` type($result)"):
    """Any value of a type."""

    IS_REGULAR = False
    result: Value[Type] = result(c.ANY)


class _Specialization(SpirvOp, Symbol, traits=(c.IN_MODULE,)):
    IS_REGULAR = False


class SpecConstant(_Specialization, name="spirv.SpecConstant"):
    """A scalar that a launch may override, by the number in its `spec_id` attribute."""

    sym_name: str = prop(STRING_ATTR)
    default_value: TypedAttr = prop(TYPED_ATTR)

    @property
    def type(self) -> Type:
        return self.default_value.type

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.attributes["sym_name"] = StringAttr(p.parse_symbol_name())
        if p.accept("spec_id"):
            p.expect("(")
            state.attributes["spec_id"] = parse_attribute_of(p, IntegerAttr)
            p.expect(")")
        p.expect("=")
        state.attributes["default_value"] = p.parse_attribute()
        state.attributes |= p.accept_attribute_dict_with_keyword()

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.symbol_name(self.sym_name)
        number = self.get_attribute("spec_id")
        p.write(f" spec_id({number.signed}) = " if isinstance(number, IntegerAttr) else " = ")
        p.attribute(self.default_value)
        print_decorations(p, self, keyword=True)

    def verify(self) -> None:
        number = self.get_attribute("spec_id")
        if isinstance(number, IntegerAttr) and number.signed < 0:
            raise self.error("SpecId cannot be negative")
        if not isinstance(self.default_value, IntegerAttr | FloatAttr):
            raise self.error("default value can only be a bool, integer, or float scalar")
        if not is_scalar(self.type):
            raise self.error("default value bitwidth disallowed")


class _SpecializedComposite(_Specialization):
    type: Type = prop(TYPE_ATTR)
    sym_name: str = prop(STRING_ATTR)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.attributes["sym_name"] = StringAttr(p.parse_symbol_name())
        p.expect("(")
        if "constituent" in cls.SPEC.property_index:
            state.attributes["constituent"] = parse_attribute_of(p, SymbolRefAttr)
        else:
            state.attributes["constituents"] = ArrayAttr(p.parse_list(lambda: parse_attribute_of(p, SymbolRefAttr)))
        p.expect(")")
        state.attributes |= p.accept_attribute_dict()  # MLIR has none here, and so cannot write the workgroup's size
        state.attributes["type"] = TypeAttr(p.parse_colon_type())

    def _references(self) -> Sequence[Attribute]:
        listed = self.get_attribute("constituents")
        return listed.elements if isinstance(listed, ArrayAttr) else [self.properties["constituent"]]

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.symbol_name(self.sym_name)
        p.write(f" ({', '.join(map(str, self._references()))})")
        p.op_attributes(self, self.SPEC.property_index)
        p.write(" : ")
        p.type(self.type)

    def verify(self) -> None:
        if not is_composite(self.type):
            raise self.error(f"result type must be a composite type, but provided '{self.type}'", named=False)


class SpecConstantComposite(_SpecializedComposite, name="spirv.SpecConstantComposite"):
    """A composite of specialisation constants."""

    constituents: Sequence[SymbolRefAttr] = prop(c.SYMBOLS_ATTR)

    def verify(self) -> None:
        super().verify()
        if isinstance(self.type, CooperativeMatrixType):
            raise self.error(f"unsupported composite type  '{self.type}'", named=False)
        wanted, given = member_count(self.type), len(self.constituents)
        if wanted != given:
            raise self.error(f"has incorrect number of operands: expected {wanted}, but provided {given}", named=False)

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        for index, reference in enumerate(self.constituents):
            member, wanted = tables.lookup(self, reference), member_type(self.type, index)
            if not isinstance(member, SpecConstant | _SpecializedComposite | Initializer):
                raise self.error(f"constituent {reference} is not a spec constant", named=False)
            if member.type is not wanted:
                message = f"has incorrect types of operands: expected '{wanted}', but provided '{member.type}'"
                raise self.error(message, named=False)


class EXTSpecConstantCompositeReplicate(_SpecializedComposite, name="spirv.EXT.SpecConstantCompositeReplicate"):
    """A composite that has one specialisation constant in every place."""

    constituent: SymbolRefAttr = prop(SYMBOL_REF_ATTR)

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        member = tables.lookup(self, self.constituent)
        if member is None:
            raise self.error("splat spec constant reference defining constituent not found", named=False)
        if not isinstance(member, SpecConstant):
            raise self.error("constituent is not a spec constant", named=False)
        wanted = member_type(self.type) if member_count(self.type) != 0 else NONE
        if member.type is not wanted:
            message = f"constituent has incorrect type: expected '{wanted}', but provided '{member.type}'"
            raise self.error(message, named=False)


class ReferenceOf(
    SpirvOp, name="spirv.mlir.referenceof", traits=(PURE,), syntax="$spec_const attr-dict `:` type($reference)"
):
    """The value of a specialisation constant."""

    IS_REGULAR = False
    spec_const: str = prop(FLAT_SYMBOL_REF_ATTR)
    result: Value[Type] = result(c.ANY, name="reference")

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        constant = tables.lookup(self, self.spec_const)
        if not isinstance(constant, SpecConstant | _SpecializedComposite | Initializer):
            raise self.error("expected spirv.SpecConstant or spirv.SpecConstantComposite symbol")
        if constant.type is not self.result.type:
            raise self.error("result type mismatch with the referenced specialization constant's type")


class Yield(
    SpirvOp,
    name="spirv.mlir.yield",
    traits=(has_parent("spirv.SpecConstantOperation"), PURE, TERMINATOR),
    syntax="attr-dict $operand `:` type($operand)",
):
    """Gives the result of a `SpecConstantOperation`."""

    IS_REGULAR = False
    value: Operand[Type] = operand(name="operand")


class SpecConstantOperation(
    SpirvOp,
    name="spirv.SpecConstantOperation",
    traits=(PURE, WRAPS_AN_OP, c.IN_FUNCTION, implicit_terminator("spirv.mlir.yield")),
):
    """An op on constants that is worked out once the specialisation constants are known."""

    IS_REGULAR = False
    result: Value[Type] = result()
    body: Region = region(sized_region(1))

    @staticmethod
    def wrap(op: Operation) -> SpecConstantOperation:
        """A new op around `op`, which has one result."""
        return SpecConstantOperation(result_types=op.result_types, regions=[_wrapping(op)], location=op.location)

    @property
    def wrapped(self) -> Operation:
        return self.body.entry.ops[0]

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        p.expect("wraps")
        start = p.start
        op = p.parse_generic_op()
        if not op.results:
            raise p.error("expected an op that has a result", start)
        state.regions, state.result_types = [_wrapping(op)], [op.results[0].type]
        state.attributes.update(p.accept_attribute_dict())

    def print(self, p: OpPrinter) -> None:
        p.write(" wraps ")
        p.generic_op(self.wrapped)

    def verify_regions(self) -> None:
        if len(self.body.entry) != 2:
            raise self.error("expected exactly 2 nested ops")
        if not self.wrapped.has_trait(c.USABLE_IN_SPEC_CONSTANT_OP):
            raise self.error("invalid enclosed op")
        if not all(
            isinstance(each.op, Constant | ReferenceOf | SpecConstantOperation) for each in self.wrapped.operands
        ):
            raise self.error("invalid operand, must be defined by a constant operation")


def _wrapping(op: Operation) -> Region:
    block = Block()
    block.append(op)
    block.append(Yield(op.results[0], location=op.location))
    return Region([block])
