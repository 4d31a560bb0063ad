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
from brogue.dialects.stablehlo.agreement import (
    least_specific,
)
from brogue.dialects.stablehlo.base import (
    PREDICATE,
    Inferring,
    InferringFromRegions,
    Tensor,
    check_region,
    check_results,
    require,
    returned_types,
)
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
from brogue.dialects.stablehlo.types import TokenType
from brogue.ir.core import Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import TupleType


class Return(
    Op, name="stablehlo.return", traits=[PURE, TERMINATOR], syntax="$results attr-dict (`:` type($results)^)?"
):
    """Ends a region of an op of this dialect, and gives its values."""

    results_: VariadicOperand[Type] = operand(CARRIED, default=())


class _Branching(InferringFromRegions, traits=[RECURSIVE_MEMORY_EFFECTS, implicit_terminator("stablehlo.return")]):
    results_: Sequence[Value[Type]] = result(TENSOR_OR_TOKEN, variadic=True)

    def infer_types(self) -> list[Type]:
        chooser = self.operands[0].type
        require(self, chooser.rank == 0, f"expects its operand to be a scalar, but got '{chooser}'")
        require(self, self.regions, "expects at least one branch")
        require(self, all(map(len, self.regions)), "needs `result_types` while its branches are empty")
        given = [returned_types(self, region) for region in self.regions]
        for at, branch in enumerate(self.regions):
            check_region(self, f"branch {at}", branch, [], given[0])
        return [least_specific(types) for types in zip(*given, strict=True)]

    def verify_regions(self) -> None:
        super().verify_regions()
        for branch in self.regions:
            check_results(self, returned_types(self, branch))


class If(_Branching, name="stablehlo.if"):
    """Runs one of two regions."""

    pred: Tensor = operand(BOOL_TENSOR)
    true_branch: Region = region(BODY)
    false_branch: Region = region(BODY)


class Case(_Branching, name="stablehlo.case"):
    """Runs the region with the given index, or the last one if there is none such."""

    index: Tensor = operand(I32_TENSOR)
    branches: Sequence[Region] = region(BODY, variadic=True)


class While(
    InferringFromRegions,
    name="stablehlo.while",
    traits=[RECURSIVE_MEMORY_EFFECTS, implicit_terminator("stablehlo.return")],
):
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

    def region_argument_types(self, index: int) -> Sequence[Type]:
        return self.operand_types

    def infer_types(self) -> Sequence[Type]:
        return self.operand_types

    def verify_regions(self) -> None:
        super().verify_regions()
        check_region(self, "its condition", self.cond, self.operand_types, [PREDICATE])
        check_region(self, "its body", self.body, self.operand_types, self.operand_types)


class OptimizationBarrier(
    Directives,
    Inferring,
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

    def infer_types(self) -> Sequence[Type]:
        return self.operand_types

    def verify_signature(self) -> None:
        require(self, self.operand_types == self.result_types, "requires each result to have the type of its operand")


class Tuple(
    Directives,
    Inferring,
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

    def infer_types(self) -> list[Type]:
        return [TupleType(self.operand_types)]

    def needs_generic_form(self) -> bool:
        return self.infer_types() != [self.result.type]


class GetTupleElement(
    Inferring, name="stablehlo.get_tuple_element", traits=[PURE], syntax=f"$operand `[` $index `]` {SIGNATURE}"
):
    """One value of a tuple."""

    operand: Operand[TupleType] = operand(TUPLE)
    index: int = prop(DIMENSION_32)
    result: Value[Type] = result(ANY_VALUE)

    def infer_types(self) -> list[Type]:
        types = self.operand.type.types
        require(
            self, 0 <= self.index < len(types), f"index {self.index} is out of bounds of operand with size {len(types)}"
        )
        return [types[self.index]]


class CreateToken(Inferring, name="stablehlo.create_token", traits=[PURE], syntax="attr-dict `:` type(results)"):
    """A token that waits for nothing."""

    output: Value[Type] = result(TOKEN)

    def infer_types(self) -> list[Type]:
        return [TokenType()]


class AfterAll(
    Directives,
    Inferring,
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

    def infer_types(self) -> list[Type]:
        return [TokenType()]
