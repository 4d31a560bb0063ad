"""Control flow, tuples and tokens."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    PURE,
    RECURSIVE_MEMORY_EFFECTS,
    TERMINATOR,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    implicit_terminator,
    operand,
    prop,
    region,
    result,
)
from brogue.dialects.stablehlo.base import Tensor
from brogue.dialects.stablehlo.constraints import (
    ANY_VALUE,
    BODY,
    BOOL_TENSOR,
    CARRIED,
    DIMENSION_32,
    I32_TENSOR,
    TENSOR_OR_TOKEN,
    TOKEN,
    TUPLE,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE, Directives, print_shared_type, signature_types
from brogue.ir.core import Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import TupleType


class Return(
    Op, name="stablehlo.return", traits=[PURE, TERMINATOR], syntax="$results attr-dict (`:` type($results)^)?"
):
    """Ends a region of an op of this dialect, and gives its values."""

    results_: VariadicOperand[Type] = operand(CARRIED, default=())


class _Branching(Op, traits=[RECURSIVE_MEMORY_EFFECTS, implicit_terminator("stablehlo.return")]):
    results_: Sequence[Value[Type]] = result(TENSOR_OR_TOKEN, variadic=True)


class If(_Branching, name="stablehlo.if"):
    """Runs one of two regions."""

    pred: Tensor = operand(BOOL_TENSOR)
    true_branch: Region = region(BODY)
    false_branch: Region = region(BODY)


class Case(_Branching, name="stablehlo.case"):
    """Runs the region with the given index, or the last one if there is none such."""

    index: Tensor = operand(I32_TENSOR)
    branches: Sequence[Region] = region(BODY, variadic=True)


class While(Op, name="stablehlo.while", traits=[RECURSIVE_MEMORY_EFFECTS, implicit_terminator("stablehlo.return")]):
    """Runs `body` on the carried values for as long as `cond` gives true."""

    operand: VariadicOperand[Type] = operand(CARRIED, variadic=True)
    cond: Region = region(BODY)
    body: Region = region(BODY)
    results_: Sequence[Value[Type]] = result(CARRIED, variadic=True)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        arguments, names = p.parse_assignments()
        types: list[Type] = []
        if names:
            p.expect(":")
            types = p.parse_type_list()
        state.operands, state.result_types = p.resolve_all(names, types), types
        for argument, type in zip(arguments, types, strict=True):
            argument.type = type
        state.attributes = p.accept_attribute_dict_with_keyword()
        p.expect("cond")
        cond = p.parse_region(arguments)
        p.expect("do")
        state.regions = [cond, p.parse_region(arguments)]

    def needs_generic_form(self) -> bool:
        types = [each.type for each in self.operand]
        return any(
            [each.type for each in values] != types
            for values in (self.results, self.cond.arguments, self.body.arguments)
        )

    def print(self, p: OpPrinter) -> None:
        p.assignments(self.body.arguments, self.operand)
        if self.operand:
            p.write(" : ")
            p.types_of(self.operand)
        p.op_attributes(self, keyword=True)
        p.newline()
        p.write("cond ")
        p.region(self.cond, entry_arguments=False)
        p.write(" do ")
        p.region(self.body, entry_arguments=False)

    def argument_names(self, region: Region) -> list[tuple[Value, str]]:
        return [(argument, "iterArg") for argument in region.arguments]


class OptimizationBarrier(
    Directives,
    name="stablehlo.optimization_barrier",
    traits=[PURE],
    syntax="attr-dict ($operand^ `:` custom<Types>(type($operand), type($result))):(`(` `)`)?",
):
    """Gives its operands unchanged, and keeps a compiler from moving work across it."""

    operand: VariadicOperand[Type] = operand(TENSOR_OR_TOKEN, variadic=True)
    result_: Sequence[Value[Type]] = result(TENSOR_OR_TOKEN, variadic=True)

    @staticmethod
    def parse_types(p: OpParser) -> tuple[list[Type], list[Type]]:
        types = p.parse_type_list()
        return types, types

    @staticmethod
    def print_types(p: OpPrinter, op: Operation, types: Sequence[Type], _: Sequence[Type]) -> None:
        p.types(types)


class Tuple(
    Directives,
    name="stablehlo.tuple",
    traits=[PURE],
    syntax="$val attr-dict `:` custom<Types>(type($val), type($result))",
):
    """Packs values into a tuple."""

    val: VariadicOperand[Type] = operand(ANY_VALUE, variadic=True)
    result: Value[TupleType] = result(TUPLE)

    @staticmethod
    def parse_types(p: OpParser) -> tuple[list[Type], Type]:
        start, type = p.start, p.parse_type()
        if not isinstance(type, TupleType):
            raise p.error("expected tuple type", start)
        return list(type.types), type

    @staticmethod
    def print_types(p: OpPrinter, op: Operation, _: Sequence[Type], type: Type) -> None:
        p.type(type)


class GetTupleElement(
    Op, name="stablehlo.get_tuple_element", traits=[PURE], syntax=f"$operand `[` $index `]` {SIGNATURE}"
):
    """One value of a tuple."""

    operand: Operand[TupleType] = operand(TUPLE)
    index: int = prop(DIMENSION_32)
    result: Value[Type] = result(ANY_VALUE)


class CreateToken(Op, name="stablehlo.create_token", traits=[PURE], syntax="attr-dict `:` type(results)"):
    """A token that waits for nothing."""

    output: Value[Type] = result(TOKEN)


class AfterAll(
    Directives,
    name="stablehlo.after_all",
    traits=[PURE],
    syntax="$inputs attr-dict `:` custom<Types>(ref($inputs), type($inputs), type($result))",
):
    """A token that waits for all the given ones."""

    inputs: VariadicOperand[Type] = operand(TOKEN, variadic=True)
    result: Value[Type] = result(TOKEN)

    @staticmethod
    def parse_types(p: OpParser, names: Sequence[object]) -> tuple[list[Type], Type]:
        *inputs, output = signature_types(p, p.parse_type(), len(names))
        return inputs, output

    @staticmethod
    def print_types(p: OpPrinter, op: Operation, _: object, inputs: Sequence[Type], output: Type) -> None:
        print_shared_type(p, op, *inputs, output)
