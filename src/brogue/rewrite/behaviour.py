"""What rewriting needs to know of an op: how it folds, whether it is a constant, and whether it has effects."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any, Final, final

from brogue.ir.core import (
    Operation,
    Value,
    inner_ops,
    op_error,
    result_at,
    result_count,
    results_of,
    set_attributes,
    set_operands,
)
from brogue.ir.effects import ALLOCATE, EFFECTS_FOLLOW_PROPERTIES, READ, WRITE, Effect, own_effects
from brogue.ir.spec import SINGLE, OpSpec
from brogue.ir.term import Attribute
from brogue.rewrite.rules import ON, Rule, rules_of

IN_PLACE: Final[list[Attribute | Value]] = []


@final
class Behaviour:
    """What is the same for all ops of one spec."""

    def __init__(self, spec: OpSpec) -> None:
        traits = spec.trait_by_name
        fields = [field for field in spec.operands + spec.results if field.effects]
        self.is_recursive = "HasRecursiveMemoryEffects" in traits
        self.states_effects = "MemoryEffects" in traits or len(fields) > 0 or spec.hook("effects") is not None
        listed = [trait for trait in spec.traits if trait.name == "MemoryEffects" and trait.parameters]
        self.is_effect_free = (
            self.states_effects and not (self.is_recursive or fields or listed) and spec.hook("effects") is None
        )
        # Where traits and fields settle an op's effects, the hot loops need not list them.
        is_static = self.states_effects and not self.is_recursive and spec.hook("effects") is None
        certain = [kind for trait in listed for kind in trait.parameters]
        certain += [kind for field in fields if field.arity == SINGLE for kind in field.effects]
        possible = certain + [kind for field in fields for kind in field.effects]
        self.only_reads = is_static and READ in certain and possible.count(READ) == len(possible)
        allocated = [kind for field in spec.results for kind in field.effects if kind == ALLOCATE]
        self.only_allocates = is_static and possible == allocated
        self.writes = is_static and WRITE in certain
        self.is_never_dead = (
            spec.is_terminator
            or "Symbol" in traits
            or not (self.states_effects or self.is_recursive)
            or (is_static and ALLOCATE not in possible and any(kind != READ for kind in certain))
        )
        self.is_cast = "CastOpInterface" in traits
        self.is_idempotent = "IsIdempotent" in traits
        self.is_involution = "IsInvolution" in traits
        self.folds_by_traits = spec.is_commutative or self.is_cast or self.is_idempotent or self.is_involution
        self.holds_its_value = len(spec.properties) == 1 and spec.hook("fold") is None and "ValueFromFold" not in traits
        self.folds: list[Rule] | None = None  # importing a dialect's rules can wait until something is folded
        self.summaries: dict[object, int] | None = {} if EFFECTS_FOLLOW_PROPERTIES.name in traits else None


def behaviour_of(spec: OpSpec) -> Behaviour:
    behaviour = spec.behaviour
    if not isinstance(behaviour, Behaviour):
        behaviour = spec.behaviour = Behaviour(spec)
    return behaviour


def _folds_of(spec: OpSpec, behaviour: Behaviour) -> list[Rule]:
    if behaviour.folds is None:
        own = [] if spec.hook("fold") is None else [Rule(spec.hook("fold"), (), 1, False, ON, "", None)]
        behaviour.folds = own + rules_of(spec.dialect).folds_for(spec)
    return behaviour.folds


def constant_of(value: Value) -> Attribute | None:
    """The attribute that a value is known to be: what its constant op folds to, or else that op's only property."""
    op = value._op
    if op is None or not op._spec.is_constant:
        return None
    behaviour = behaviour_of(op._spec)
    for fold in _folds_of(op._spec, behaviour):
        folded = fold.function(op, [])
        if isinstance(folded, Attribute):
            return folded
    return op._properties[0] if behaviour.holds_its_value else None


def fold(op: Operation, constants: Sequence[Attribute | None] | None = None) -> list[Attribute | Value] | None:
    """An attribute or a value for each result; an empty list if the op was changed in place; None if it does not fold.

    `constants` says what to take the operands for, in place of what they are.
    """
    behaviour = behaviour_of(op._spec)
    folds = _folds_of(op._spec, behaviour)
    if not folds and not behaviour.folds_by_traits:
        return None
    is_promising = constants is not None or _has_special_operand(op)
    known = None if constants is None else list(constants)
    if known is None and is_promising:
        known = [constant_of(use.value) for use in op._uses]
    changed = False
    for rule in folds:
        if not is_promising and rule.feeders is not None and not rule.feeders.feed(op):
            continue
        if known is None:
            known = [None for _ in op._uses]
        folded = rule.function(op, known)
        if folded is None or folded is False:
            continue
        if folded is not True and folded is not op._result:
            return _fold_results(op, folded)
        changed = True
        break
    by_trait = _fold_by_traits(op, behaviour, None if changed else known) if behaviour.folds_by_traits else None
    return IN_PLACE if by_trait is None and changed else by_trait


def _has_special_operand(op: Operation) -> bool:
    """Whether one may be constant, or may be given twice."""
    last: Value | None = None
    before_last: Value | None = None
    for use in op._uses:
        value = use.value
        if value is last or value is before_last or (value._op is not None and value._op._spec.is_constant):
            return True
        before_last, last = last, value
    return len(op._uses) > 3


def fold_without_changing(op: Operation, constants: Sequence[Attribute | None]) -> list[Attribute | Value] | None:
    """Like `fold`, for operands that are only supposed to be these constants: a change in place is undone."""
    operands, properties, attributes = [use.value for use in op._uses], op._properties, op._parts.attributes
    types = op.result_types
    folded = fold(op, constants)
    if [use.value for use in op._uses] != operands:
        set_operands(op, operands)
    op._properties = properties
    set_attributes(op, attributes)
    for result in results_of(op):
        result._type = types[result.index]
    return folded or None


def _fold_results(op: Operation, folded: Any) -> list[Attribute | Value]:
    results = [folded] if isinstance(folded, (Attribute, Value)) else list(folded)
    if len(results) != result_count(op):
        raise op_error(op, f"folded to {len(results)} values, but has {result_count(op)} results")
    for index, result in enumerate(results):
        if isinstance(result, Value) and result._type is not result_at(op, index)._type:
            raise op_error(op, f"folded result #{index} to a '{result._type}', not a '{result_at(op, index)._type}'")
    return results


def _fold_by_traits(
    op: Operation, behaviour: Behaviour, known: list[Attribute | None] | None
) -> list[Attribute | Value] | None:
    uses = op._uses
    if op._spec.is_commutative and known is not None:
        for index in range(1, len(known)):
            if known[index] is None and known[index - 1] is not None:
                variables = [use.value for at, use in enumerate(uses) if known[at] is None]
                _reorder(op, variables + [use.value for at, use in enumerate(uses) if known[at] is not None])
                return IN_PLACE
    if behaviour.is_cast and uses and op.operand_types == op.result_types:
        return [use.value for use in uses]
    if (behaviour.is_idempotent or behaviour.is_involution) and uses and op._result is not None:
        first = uses[0].value
        inner = first._op
        if len(uses) == 1 and inner is not None and _is_same_function(inner, op):
            first = first if behaviour.is_idempotent else inner._uses[0].value
        elif not (behaviour.is_idempotent and len(uses) == 2 and uses[1].value is first):
            return None
        return [first] if first._type is result_at(op, 0)._type else None
    return None


def _is_same_function(inner: Operation, op: Operation) -> bool:
    """Two ops of one name may still differ, as an exclusive or with one key does from that with another."""
    return (
        inner._spec is op._spec
        and inner._properties == op._properties
        and len(inner._uses) == 1
        and not op._parts.regions
    )


def _reorder(op: Operation, values: list[Value]) -> None:
    if len(values) == 2:
        op._uses[0].set(values[0])
        op._uses[1].set(values[1])
    else:
        set_operands(op, values)


def stands_alone(op: Operation) -> bool:
    """Whether it shares no value with the ops beside it, as a function does not."""
    if op._uses or result_count(op):
        return False
    if op._spec.is_isolated or not op._parts.regions:
        return True
    return not any(inner._uses or result_count(inner) or inner._parts.regions for inner in inner_ops(op))


def effects_of(root: Operation) -> list[Effect] | None:
    """All that an op does to memory, with what its regions do if it says so; None if that is not known."""
    effects: list[Effect] = []
    pending = [root]
    while pending:
        op = pending.pop()
        behaviour = behaviour_of(op._spec)
        if behaviour.is_effect_free:
            continue
        if behaviour.is_recursive:
            pending += inner_ops(op)
        elif not behaviour.states_effects:
            return None
        if behaviour.states_effects:
            effects += own_effects(op) or []
    return effects


def is_effect_free(op: Operation) -> bool:
    """Whether the op is known to have no effect on memory."""
    return behaviour_of(op._spec).is_effect_free or effects_of(op) == []


def is_speculatable(root: Operation, known_unsafe: Container[Operation] = ()) -> bool:
    """Whether an op can neither trap nor hang, whatever its operands.

    An `is_speculatable` hook returns a bool, or "recursive" to leave the answer to the ops in its regions.
    """
    pending = [root]
    while pending:
        op = pending.pop()
        if op in known_unsafe:
            return False
        hook, traits = op._spec.hook("is_speculatable"), op._spec.trait_by_name
        verdict = "recursive" if "RecursivelySpeculatable" in traits else "AlwaysSpeculatable" in traits
        if hook is not None:
            verdict = hook(op)
        if verdict == "recursive":
            pending += inner_ops(op)
        elif not verdict:
            return False
    return True
