"""Loops whose iterations may run in any order or at once, and the ops that combine their results."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    AUTOMATIC_ALLOCATION_SCOPE,
    DENSE_I64_ARRAY_ATTR,
    GRAPH_REGIONS,
    NO_TERMINATOR,
    PURE,
    RECURSIVE_MEMORY_EFFECTS,
    SINGLE_BLOCK,
    TERMINATOR,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    array_attr,
    has_parent,
    implicit_terminator,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects.scf.terminators import new_body, require_terminator
from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.index_lists import (
    Index,
    constant_index,
    mix,
    statics_of,
    values_of,
    verify_index_list,
)
from brogue.interfaces.loops import IN_PARALLEL, PARALLEL_REGION, LoopLike, ParallelCombiningLike
from brogue.interfaces.regions import RegionBranchLike, RegionTerminatorLike
from brogue.ir.constraints import Constraint
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.elements import i64_array
from brogue.ir.operands import ValueLike, as_value, as_values
from brogue.ir.term import Attribute, Type
from brogue.ir.types import INDEX, IndexType, RankedTensorType
from brogue.support.hints import Any
from brogue.text.formats.directives import parse_index_list, print_index_list
from brogue.text.parsing.op_parser import Argument

Ranges = Sequence[tuple[Index, Index, Index]]


def _parse_indices(p: OpParser, count: int) -> list[Value]:
    start = p.start
    operands = p.parse_operands("(")
    if len(operands) != count:
        raise p.error(f"expected {count} operands", start)
    return p.resolve_all(operands, INDEX)


class Parallel(
    Op,
    LoopLike,
    RegionBranchLike,
    name="scf.parallel",
    traits=(AUTOMATIC_ALLOCATION_SCOPE, RECURSIVE_MEMORY_EFFECTS, implicit_terminator("scf.reduce"), PARALLEL_REGION),
):
    """A nest of parallel loops, whose results are reductions."""

    lower_bounds: VariadicOperand[IndexType] = operand(INDEX, variadic=True, name="lowerBound")
    upper_bounds: VariadicOperand[IndexType] = operand(INDEX, variadic=True, name="upperBound")
    steps: VariadicOperand[IndexType] = operand(INDEX, variadic=True, name="step")
    init_values: VariadicOperand[Type] = operand(default=(), name="initVals")
    results_: Sequence[Value[Type]] = result(variadic=True)
    region: Region = region(sized_region(1))

    @classmethod
    def build(
        cls,
        lower_bounds: Sequence[ValueLike],
        upper_bounds: Sequence[ValueLike],
        steps: Sequence[ValueLike],
        init_values: Sequence[ValueLike] = (),
        **keywords: Any,
    ) -> Parallel:
        """With `init_values`, the body is empty and needs a `Reduce`; without, it has one."""
        inits = as_values(init_values)
        op = cls(lower_bounds, upper_bounds, steps, inits, result_types=[value.type for value in inits], **keywords)
        new_body(op, 0, [INDEX] * len(steps), None if inits else Reduce)
        return op

    @property
    def body(self) -> Block:
        return self.region.entry

    def induction_variables(self) -> Sequence[Value]:
        return self.body.arguments

    def loop_ranges(self) -> Sequence[tuple[Value, Value, Value]]:
        return list(zip(self.lower_bounds, self.upper_bounds, self.steps, strict=True))

    def region_targets(self, source: Region | None) -> Sequence[Region | None]:
        return self.region, None

    def target_inputs(self, target: Region | None) -> Sequence[Value]:
        return ()

    def verify(self) -> None:
        steps, counters = self.steps, self.body.argument_types
        if not steps:
            raise self.error("needs at least one tuple element for lowerBound, upperBound and step")
        if any((number := constant_index(step)) is not None and number <= 0 for step in steps):
            raise self.error("constant step operand must be positive")
        if len(counters) != len(steps):
            message = f"expects the same number of induction variables: {len(counters)}"
            raise self.error(f"{message} as bound and step values: {len(steps)}")
        if any(type is not INDEX for type in counters):
            raise self.error("expects arguments for the induction variable to be of index type")
        require_terminator(self, self.region, Reduce, "expects body to terminate with 'scf.reduce'")
        self._verify_reductions()
        if not len(self.lower_bounds) == len(self.upper_bounds) == len(steps):
            raise self.error("expects as many lower bounds and upper bounds as steps")

    def _verify_reductions(self) -> None:
        reduce, types = self.body.terminator, self.result_types
        for noun, count in (("reductions", len(reduce.regions)), ("initial values", len(self.init_values))):
            if count != len(types):
                raise self.error(f"expects number of results: {len(types)} to be the same as number of {noun}: {count}")
        for index, (given, wanted) in enumerate(zip(reduce.operand_types, types, strict=False)):
            if given is not wanted:
                message = f"expects type of {index}-th reduction operand: '{given}'"
                raise reduce.error(f"{message} to be the same as the {index}-th result type: '{wanted}'")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        counters = p.parse_arguments("(")
        groups = []
        for word in ("=", "to", "step"):
            p.expect(word)
            groups.append(_parse_indices(p, len(counters)))
        inits = p.parse_operands("(") if p.accept("init") else []
        state.result_types = types = p.accept_arrow_types()
        for counter in counters:
            counter.type = INDEX
        state.regions = [p.parse_region(counters)]
        state.attributes = p.accept_attribute_dict()
        state.add_segments(*groups, p.resolve_all(inits, types))
        p.ensure_terminator(state.regions[0], "scf.reduce")

    def print(self, p: OpPrinter) -> None:
        groups = {"": self.body.arguments, " =": self.lower_bounds, " to": self.upper_bounds, " step": self.steps}
        if self.init_values:
            groups[" init"] = self.init_values
        for word, values in groups.items():
            p.write(f"{word} (")
            p.operands(values)
            p.write(")")
        if self.results:
            p.arrow_types(self.result_types)
        p.write(" ")
        p.region(self.region, False)
        p.op_attributes(self, ("operandSegmentSizes",))


class Reduce(
    Op,
    RegionTerminatorLike,
    name="scf.reduce",
    traits=(TERMINATOR, has_parent("scf.parallel"), RECURSIVE_MEMORY_EFFECTS),
    syntax="(`(` $operands^ `:` type($operands) `)`)? $reductions attr-dict",
):
    """Combines each of its operands with those of the other iterations, by a region of its own."""

    operands_: VariadicOperand[Type] = operand(default=())
    reductions: Sequence[Region] = region(sized_region(1), variadic=True)

    @classmethod
    def build(cls, values: Sequence[ValueLike] = (), **keywords: Any) -> Reduce:
        """Each block has two arguments, and needs a `ReduceReturn`."""
        op = cls(values, regions=[Region() for _ in values], **keywords)
        for index, type in enumerate(op.operand_types):
            new_body(op, index, [type, type])
        return op

    def forwarded_indices(self, target: Region | None) -> range:
        return range(0)

    def verify_regions(self) -> None:
        types = self.operand_types
        if len(self.reductions) != len(types):
            message = f"expects number of reduction regions: {len(self.reductions)}"
            raise self.error(f"{message} to be the same as number of reduction operands: {len(types)}")
        for index, (type, reduction) in enumerate(zip(types, self.reductions, strict=True)):
            if reduction.entry.argument_types != (type, type):
                raise self.error(f"expected two block arguments with type '{type}' in the {index}-th reduction region")
            if not isinstance(reduction.entry.terminator, ReduceReturn):
                raise self.error("reduction bodies must be terminated with an 'scf.reduce.return' op")


class ReduceReturn(
    Op,
    name="scf.reduce.return",
    traits=(has_parent("scf.reduce"), PURE, TERMINATOR),
    syntax="$value attr-dict `:` type($value)",
):
    """Ends a reduction with the combined value."""

    value: Operand[Type] = operand()

    def verify(self) -> None:
        block = self.parent_block
        if block is not None and block.arguments and block.argument_types[0] is not self.value.type:
            raise self.error(f"must have type '{block.argument_types[0]}' (the type of the reduction inputs)")


def _is_mapping(attribute: Attribute) -> bool:
    return getattr(attribute, "is_device_mapping", False)


def _is_mask(attribute: Attribute) -> bool:
    return getattr(attribute, "is_device_mask", False)


_MAPPING = array_attr(
    Constraint("", lambda each: _is_mapping(each) or _is_mask(each)), "Device Mapping array attribute"
)
_STATIC_BOUNDS = ("staticLowerBound", "staticUpperBound", "staticStep")


def _split(indices: Sequence[Index]) -> tuple[list[Value], list[int]]:
    return values_of(indices), statics_of(indices)


def _parse_bounds(p: OpParser) -> list[Index]:
    found = parse_index_list(p, "()")
    return mix(found.statics, p.resolve_all(found.operands, INDEX))


def _print_bounds(p: OpPrinter, word: str, indices: Sequence[Index]) -> None:
    p.write(f"{word} ")
    print_index_list(p, *_split(indices), brackets="()")


class Forall(
    Op,
    LoopLike,
    RegionBranchLike,
    DestinationStyle,
    name="scf.forall",
    traits=(
        AUTOMATIC_ALLOCATION_SCOPE,
        RECURSIVE_MEMORY_EFFECTS,
        implicit_terminator("scf.forall.in_parallel"),
        PARALLEL_REGION,
    ),
):
    """A nest of parallel loops, whose iterations fill parts of tensors."""

    dynamic_lower_bounds: VariadicOperand[IndexType] = operand(INDEX, variadic=True, name="dynamicLowerBound")
    dynamic_upper_bounds: VariadicOperand[IndexType] = operand(INDEX, variadic=True, name="dynamicUpperBound")
    dynamic_steps: VariadicOperand[IndexType] = operand(INDEX, variadic=True, name="dynamicStep")
    static_lower_bounds: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR, name="staticLowerBound")
    static_upper_bounds: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR, name="staticUpperBound")
    static_steps: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR, name="staticStep")
    outputs: VariadicOperand[RankedTensorType] = operand(RankedTensorType, default=())
    mapping: Sequence[Attribute] | None = prop(_MAPPING, default=None)
    results_: Sequence[Value[Type]] = result(variadic=True)
    region: Region = region(sized_region(1))

    @classmethod
    def build(
        cls,
        ranges: Sequence[Sequence[Index | Operation]],
        outputs: Sequence[ValueLike] = (),
        **keywords: Any,
    ) -> Forall:
        """`ranges` has the lower bound, upper bound and step of each loop. The body ends in an empty `InParallel`."""
        shared = as_values(outputs)
        op = cls((), (), (), (), (), (), shared, result_types=[value.type for value in shared], **keywords)
        op.set_ranges([[each if isinstance(each, int) else as_value(each) for each in bounds] for bounds in ranges])
        body = new_body(op, 0, [INDEX] * len(ranges) + [value.type for value in shared])
        body.append(create_op(InParallel.SPEC, regions=[Region([Block()])], location=op.location))
        return op

    @property
    def body(self) -> Block:
        return self.region.entry

    @property
    def rank(self) -> int:
        return len(self.static_lower_bounds)

    def _bound_lists(self) -> list[tuple[Sequence[Value], Sequence[int]]]:
        return [
            (self.dynamic_lower_bounds, self.static_lower_bounds),
            (self.dynamic_upper_bounds, self.static_upper_bounds),
            (self.dynamic_steps, self.static_steps),
        ]

    def loop_ranges(self) -> Ranges:
        lower, upper, steps = [mix(numbers, values) for values, numbers in self._bound_lists()]
        return list(zip(lower, upper, steps, strict=True))

    def set_ranges(self, ranges: Sequence[Sequence[Index]]) -> None:
        self.dynamic_lower_bounds, self.static_lower_bounds = _split([each[0] for each in ranges])
        self.dynamic_upper_bounds, self.static_upper_bounds = _split([each[1] for each in ranges])
        self.dynamic_steps, self.static_steps = _split([each[2] for each in ranges])

    def loop_inits(self) -> Sequence[Value]:
        return self.outputs

    def carried_arguments(self) -> Sequence[Value]:
        return self.body.arguments[self.rank :]

    def induction_variables(self) -> Sequence[Value]:
        return self.body.arguments[: self.rank]

    def region_targets(self, source: Region | None) -> Sequence[Region | None]:
        return self.region, None

    def entry_indices(self, target: Region | None) -> range:
        return self.destination_indices()

    def destination_indices(self) -> range:
        return range(len(self.operands) - len(self.outputs), len(self.operands))

    def target_inputs(self, target: Region | None) -> Sequence[Value]:
        return self.results if target is None else self.carried_arguments()

    def verify(self) -> None:
        rank, outputs, types = self.rank, self.outputs, self.body.argument_types
        if len(self.results) != len(outputs):
            raise self.error(f"produces {len(self.results)} results, but has only {len(outputs)} outputs")
        if len(types) != rank + len(outputs):
            raise self.error(f"region expects {rank} arguments")
        for index in range(rank):
            if types[index] is not INDEX:
                raise self.error(f"expects {index}-th block argument to be an index")
        for index, output in enumerate(outputs):
            if types[rank + index] is not output.type:
                raise self.error(f"type mismatch between {index}-th output and corresponding block argument")
        if self.mapping:
            if sum(map(_is_mapping, self.mapping)) != rank:
                raise self.error("mapping attribute size must match op rank")
            if sum(map(_is_mask, self.mapping)) > 1:
                raise self.error('"mapping" supports at most one device masking attribute')
        for noun, (values, numbers) in zip(("lower bound", "upper bound", "step"), self._bound_lists(), strict=True):
            verify_index_list(self, noun, rank, numbers, values)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        counters = p.parse_arguments("(")
        lists: list[Sequence[Index]] = []
        if p.accept("in"):
            lists = [[0] * len(counters), _parse_bounds(p), [1] * len(counters)]
        else:
            for word in ("=", "to", "step"):
                p.expect(word)
                lists.append(_parse_bounds(p))
        start = p.start
        shared: list[Argument] = []
        outputs = []
        if p.accept("shared_outs"):
            shared, names = p.parse_assignments()
            state.result_types = types = p.accept_arrow_types()
            outputs = p.resolve_all(names, types, start)
        for argument, type in zip(counters + shared, [INDEX] * len(counters) + [v.type for v in outputs], strict=True):
            argument.type = type
        body = p.parse_region(counters + shared)
        last = None if body.is_empty else body.blocks[-1].last_op
        p.ensure_terminator(body, InParallel.SPEC.name)
        if body.blocks[-1].last_op is not last:
            end = body.blocks[-1].terminator
            body.blocks[-1].append(InParallel.build(location=end.location))
            end.erase()
        state.regions = [body]
        state.attributes = p.accept_attribute_dict()
        state.add_segments(*[_split(bounds)[0] for bounds in lists], outputs)
        for name, bounds in zip(_STATIC_BOUNDS, lists, strict=True):
            state.attributes[name] = i64_array(_split(bounds)[1])

    def print(self, p: OpPrinter) -> None:
        lower, upper, steps = [mix(numbers, values) for values, numbers in self._bound_lists()]
        _print_bounds(p, "", self.induction_variables())
        if all(constant_index(bound) == 0 for bound in lower) and all(constant_index(step) == 1 for step in steps):
            _print_bounds(p, " in", upper)
        else:
            for word, bounds in ((" =", lower), (" to", upper), (" step", steps)):
                _print_bounds(p, word, bounds)
        if self.outputs:
            p.write(" shared_outs")
            p.assignments(self.carried_arguments(), self.outputs)
            p.write(" -> (")
            p.types(self.result_types)
            p.write(")")
        p.write(" ")
        p.region(self.region, False, bool(self.results))
        p.op_attributes(self, ("operandSegmentSizes", *_STATIC_BOUNDS))


class InParallel(
    Op,
    name="scf.forall.in_parallel",
    traits=(PURE, TERMINATOR, IN_PARALLEL, has_parent("scf.forall"), NO_TERMINATOR, SINGLE_BLOCK, GRAPH_REGIONS),
):
    """Ends a `Forall` with the ops that write one iteration's parts of its results."""

    region: Region = region(sized_region(1))

    @classmethod
    def build(cls, **keywords: Any) -> InParallel:
        return cls(regions=[Region([Block()])], **keywords)

    def verify(self) -> None:
        loop = self.parent_op
        assert isinstance(loop, Forall)
        for op in self.region.entry:
            if not isinstance(op, ParallelCombiningLike):
                raise self.error("expected only ParallelCombiningOpInterface ops")
            if any(dest not in loop.carried_arguments() for dest in op.updated_destinations()):
                raise op.error("may only insert into an output block argument")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        body = p.parse_region()
        if body.is_empty:
            body.append(Block())
        state.regions = [body]
        state.attributes = p.accept_attribute_dict()

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.region(self.region, False, False)
        p.op_attributes(self)
