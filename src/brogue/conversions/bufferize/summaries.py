"""What the analysis of a function tells its callers, and what `test-analysis-only` shows of it."""

from __future__ import annotations

from brogue.conversions.bufferize.analysis import Analysis
from brogue.conversions.bufferize.graph import Access, Place, Tensor
from brogue.conversions.bufferize.groups import Group
from brogue.dialects.bufferization.attributes import ACCESS
from brogue.interfaces.bufferizable import MAYBE_BUFFER, SAME_BUFFER, CallSummary
from brogue.interfaces.calls import FunctionLike
from brogue.ir.attributes import UNIT, ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr
from brogue.ir.core import Operation
from brogue.ir.term import Attribute
from brogue.ir.types import I64, TensorType


def _tensor_inputs(function: FunctionLike) -> list[int]:
    return [at for at, type in enumerate(function.input_types) if isinstance(type, TensorType)]


def returns_of(analysis: Analysis) -> list[Place]:
    return [place for place in analysis.survey.places if place.depth == 1 and place.op.name == "func.return"]


def _accesses(function: FunctionLike, reads: set[int], writes: set[int]) -> tuple[frozenset[int], frozenset[int]]:
    """What was found, but for the arguments that state how they are used."""
    for at in _tensor_inputs(function):
        stated = function.input_attributes(at).entries.get(ACCESS)
        if isinstance(stated, StringAttr):
            (reads.add if "read" in stated.value else reads.discard)(at)
            (writes.add if "write" in stated.value else writes.discard)(at)
    return frozenset(reads), frozenset(writes)


def worst_case(function: FunctionLike) -> CallSummary:
    """For a function whose body is not analysed. Its results must be writable."""
    inputs = _tensor_inputs(function)
    results = [at for at, type in enumerate(function.output_types) if isinstance(type, TensorType)]
    aliases = {at: [(result, MAYBE_BUFFER) for result in results] for at in inputs}
    reads, writes = _accesses(function, set(inputs), set(inputs))
    return CallSummary(reads, writes, aliases, [results] if results else [], frozenset())


def summarize(function: FunctionLike, analysis: Analysis) -> CallSummary:
    tensors, groups = analysis.survey.tensors, analysis.groups
    arguments = [tensors[value] for value in function.function_body.arguments if value in tensors]
    arguments_in: dict[Group, list[Tensor]] = {}
    for argument in arguments:
        arguments_in.setdefault(groups[argument], []).append(argument)
    returned: dict[int, list[Tensor]] = {}
    results_in: dict[Group, dict[int, None]] = {}
    for place in returns_of(analysis):
        for access in place.accesses:
            returned.setdefault(access.index, []).append(access.tensor)
            results_in.setdefault(groups[access.tensor], {})[access.index] = None

    aliases: dict[int, list[tuple[int, str]]] = {}
    for result, values in returned.items():
        same = {value.representative() for value in values}
        for argument in dict.fromkeys([each for value in values for each in arguments_in.get(groups[value], [])]):
            relation = SAME_BUFFER if same == {argument} else MAYBE_BUFFER
            aliases.setdefault(argument.value.index, []).append((result, relation))
    reads, writes = _accesses(
        function,
        {argument.value.index for argument in arguments if argument.is_read},
        {argument.value.index for argument in arguments if groups[argument].writes},
    )
    shared = [list(results) for results in results_in.values() if len(results) > 1]
    read_only = frozenset([at for group, results in results_in.items() if group.has_constant for at in results])
    return CallSummary(reads, writes, aliases, shared, read_only)


def set_input_attributes(function: FunctionLike, entries: list[dict[str, Attribute]]) -> None:
    function.set_attribute("arg_attrs", ArrayAttr([DictionaryAttr(each) for each in entries]) if any(entries) else None)


def show_summary(function: FunctionLike, summary: CallSummary) -> None:
    entries = [dict(function.input_attributes(at).entries) for at in range(len(function.input_types))]
    for at in _tensor_inputs(function):
        words = ["read"] * (at in summary.reads) + ["write"] * (at in summary.writes)
        entries[at][ACCESS] = StringAttr("-".join(words) or "none")
    set_input_attributes(function, entries)
    same = {result: at for at, each in summary.aliases.items() for result, relation in each if relation == SAME_BUFFER}
    for block in function.function_body.blocks if same else ():
        if block.terminator.name == "func.return":
            numbers = [IntegerAttr(same.get(at, -1), I64) for at in range(len(function.output_types))]
            block.terminator.set_attribute("__equivalent_func_args__", ArrayAttr(numbers))


def show_decisions(analysis: Analysis) -> None:
    for place in analysis.survey.places:
        if place.accesses and analysis.survey.options.allows(place.op):
            words = ["none"] * len(place.op.operands)
            for access in place.accesses:
                words[access.index] = "true" if access.is_in_place else "false"
            place.op.set_attribute("__inplace_operands_attr__", ArrayAttr([StringAttr(word) for word in words]))


def show_conflicts(analysis: Analysis) -> None:
    """Mark the ops that take part in each conflict, under one number."""
    spoilt = unwritable = 0
    for conflict in analysis.conflicts:
        if conflict.read is None:
            _mark_value(conflict.origin, f"W_{unwritable}", "NOT-WRITABLE")
            unwritable += 1
        else:
            _mark_operand(conflict.write, f"C_{spoilt}", "CONFL-WRITE")
            _mark_operand(conflict.read, f"C_{spoilt}", "READ")
            _mark_value(conflict.origin, f"C_{spoilt}", "DEF")
            spoilt += 1


def _mark_operand(access: Access, number: str, role: str) -> None:
    access.place.op.set_attribute(f"{number}[{role}: {access.index}]", UNIT)


def _mark_value(tensor: Tensor, number: str, role: str) -> None:
    value = tensor.value
    owner: Operation | None = value.op or tensor.scope.block.parent_op
    if owner is not None:
        owner.set_attribute(f"{number}[{role}: {'bbArg' if value.op is None else 'result'} {value.index}]", UNIT)
