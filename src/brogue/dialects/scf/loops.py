"""Sequential loops."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    AUTOMATIC_ALLOCATION_SCOPE,
    RECURSIVE_MEMORY_EFFECTS,
    SIGNLESS_INTEGER_OR_INDEX,
    SINGLE_BLOCK,
    UNIT_ATTR,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    Same,
    VariadicOperand,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects.scf.for_syntax import CARRIED_MISMATCH, parse_for, print_for
from brogue.dialects.scf.terminators import ENDS_IN_YIELD, Condition, Yield, new_body, require_terminator
from brogue.dialects.scf.trip_counts import trip_count
from brogue.interfaces.index_lists import Index, constant_index
from brogue.interfaces.loops import LoopLike
from brogue.interfaces.regions import RegionBranchLike
from brogue.ir.core import Block, Region, Value
from brogue.ir.operands import ValueLike, as_values, as_values_of_one_type
from brogue.ir.term import Type
from brogue.ir.types import INDEX, FunctionType
from brogue.support.hints import Any

_COUNTER = Same(SIGNLESS_INTEGER_OR_INDEX)


class For(
    Op,
    LoopLike,
    RegionBranchLike,
    name="scf.for",
    traits=(AUTOMATIC_ALLOCATION_SCOPE, ENDS_IN_YIELD, RECURSIVE_MEMORY_EFFECTS),
):
    """Counts from a lower bound up to, but not including, an upper bound."""

    lower_bound: Operand[Type] = operand(_COUNTER, name="lowerBound")
    upper_bound: Operand[Type] = operand(_COUNTER, name="upperBound")
    step: Operand[Type] = operand(_COUNTER)
    init_args: VariadicOperand[Type] = operand(default=(), name="initArgs")
    is_unsigned: bool = prop(UNIT_ATTR, default=False, name="unsignedCmp")
    results_: Sequence[Value[Type]] = result(variadic=True)
    region: Region = region(sized_region(1))

    @classmethod
    def build(
        cls,
        lower_bound: ValueLike,
        upper_bound: ValueLike,
        step: ValueLike = 1,
        init_args: Sequence[ValueLike] = (),
        **keywords: Any,
    ) -> For:
        """Bounds that are all numbers are indices. With `init_args`, the body needs a `Yield`; without, it has one."""
        lower, upper, stride = as_values_of_one_type([lower_bound, upper_bound, step], INDEX)
        inits = as_values(init_args)
        types = [value.type for value in inits]
        op = cls(lower, upper, stride, inits, result_types=types, **keywords)
        new_body(op, 0, [stride.type, *types], None if types else Yield)
        return op

    @property
    def body(self) -> Block:
        return self.region.entry

    @property
    def induction_variable(self) -> Value:
        return self.body.arguments[0]

    def loop_inits(self) -> Sequence[Value]:
        return self.operands[3:]

    def carried_arguments(self) -> Sequence[Value]:
        return self.body.arguments[1:]

    def yielded_values(self) -> Sequence[Value]:
        return self.body.terminator.operands

    def loop_results(self) -> Sequence[Value]:
        return self.results

    def induction_variables(self) -> Sequence[Value]:
        return self.body.arguments[:1]

    def loop_ranges(self) -> Sequence[tuple[Index, Index, Index]]:
        return [(self.lower_bound, self.upper_bound, self.step)]

    def trip_count(self) -> int | None:
        operands = self.operands
        return trip_count(operands[0], operands[1], operands[2], self.is_unsigned)

    def region_targets(self, source: Region | None) -> Sequence[Region | None]:
        return self.region, None

    def entry_indices(self, target: Region | None) -> range:
        return range(3, len(self.operands))

    def target_inputs(self, target: Region | None) -> Sequence[Value]:
        return self.results if target is None else target.arguments[1:]

    def is_speculatable(self) -> bool | str:
        # With any other step, the counter may wrap around and never reach the bound.
        return constant_index(self.step) == 1 and "recursive"

    def verify_signature(self) -> None:
        if len(self.init_args) != len(self.results):
            raise self.error(CARRIED_MISMATCH)

    def verify_loop(self) -> None:
        body, types = self.region.entry, self.operand_types
        if body.argument_types == types[2:] and body.terminator.operand_types == types[3:] == self.result_types:
            return
        if not body.arguments:
            raise self.error("expected body to have an argument for the induction variable")
        LoopLike.verify_loop(self)
        RegionBranchLike.verify_edges(self)
        raise self.error("expected induction variable to be same type as bounds and step")

    def verify_edges(self) -> None:
        """`verify_loop` has compared the types on every edge."""

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        parse_for(p, state)

    def print(self, p: OpPrinter) -> None:
        print_for(p, self)


class While(Op, RegionBranchLike, LoopLike, name="scf.while", traits=(RECURSIVE_MEMORY_EFFECTS, SINGLE_BLOCK)):
    """Runs `before`, and then `after` and again from the start for as long as its `Condition` holds."""

    inits: VariadicOperand[Type] = operand(default=())
    results_: Sequence[Value[Type]] = result(variadic=True)
    before: Region = region(sized_region(1))
    after: Region = region(sized_region(1))

    @classmethod
    def build(
        cls, inits: Sequence[ValueLike] = (), result_types: Sequence[Type] | None = None, **keywords: Any
    ) -> While:
        """Both blocks are empty: `before` needs a `Condition`, and `after` a `Yield`. The results have the types of
        `inits` unless others are given."""
        values = as_values(inits)
        op = cls(
            values, result_types=[value.type for value in values] if result_types is None else result_types, **keywords
        )
        new_body(op, 0, op.operand_types)
        new_body(op, 1, op.result_types)
        return op

    @property
    def condition_op(self) -> Condition:
        last = self.before.entry.terminator
        assert isinstance(last, Condition)
        return last

    def loop_inits(self) -> Sequence[Value]:
        return self.operands

    def carried_arguments(self) -> Sequence[Value]:
        return self.before.arguments

    def yielded_values(self) -> Sequence[Value]:
        return self.after.entry.terminator.operands

    def region_targets(self, source: Region | None) -> Sequence[Region | None]:
        return (None, self.after) if source is self.before else (self.before,)

    def entry_indices(self, target: Region | None) -> range:
        return range(len(self.operands))

    def verify(self) -> None:
        message = "expects the '{}' region to terminate with 'scf.{}'"
        require_terminator(self, self.before, Condition, message.format("before", "condition"))
        require_terminator(self, self.after, Yield, message.format("after", "yield"))

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        arguments, inits = p.parse_assignments() if p.spelling == "(" else ([], [])
        colon = p.start
        p.expect(":")
        start = p.start
        signature = p.parse_type()
        if not isinstance(signature, FunctionType):
            raise p.error("invalid kind of type specified", start)
        if len(signature.inputs) != len(inits):
            counts = f"(expected {len(inits)} got {len(signature.inputs)})"
            raise p.error(f"expected as many input types as operands {counts}", colon)
        state.operands = p.resolve_all(inits, signature.inputs)
        state.result_types = list(signature.results)
        for argument, type in zip(arguments, signature.inputs, strict=True):
            argument.type = type
        before = p.parse_region(arguments)
        p.expect("do")
        state.regions = [before, p.parse_region()]
        state.attributes = p.accept_attribute_dict_with_keyword()

    def print(self, p: OpPrinter) -> None:
        if self.inits:
            p.write(" ")
            p.assignments(self.before.arguments, self.inits)
        p.write(" : ")
        p.signature(self)
        p.write(" ")
        p.region(self.before, False)
        p.write(" do ")
        p.region(self.after)
        p.op_attributes(self, keyword=True)
