"""Dialect conversion: one walk that rewrites each op that is not legal, and then the ops that its rule made."""

from __future__ import annotations

from typing import Any, Final, final

from brogue.analysis.dominance import reverse_post_order
from brogue.analysis.invariants import quoted_types
from brogue.ir.builder import Job
from brogue.ir.core import Operation, destroy_op, op_error, position_of
from brogue.ir.spec import OpSpec
from brogue.rewrite.behaviour import fold
from brogue.rewrite.casts import reconcile
from brogue.rewrite.converting import ConversionRewriter, Operands
from brogue.rewrite.faults import blamed
from brogue.rewrite.legality import Target, TypeConverter
from brogue.rewrite.matching import commit, try_mirrored
from brogue.rewrite.rewriter import Rewriter
from brogue.rewrite.rules import Rule, RuleSet, dialects_for
from brogue.rewrite.tracing import is_tracing, trace
from brogue.support.diagnostics import Error

_LONGEST_CHAIN: Final = 1000  # rules in a row, each on an op that the one before made


def convert(
    op: Operation,
    rules: RuleSet,
    target: Target,
    types: TypeConverter | None = None,
    *,
    full: bool = False,
    fold: bool = False,
) -> bool:
    """Apply rules to the ops inside `op` that `target` does not call legal; returns whether any applied.

    An illegal op that no rule converts raises an Error, and with `full` so does any op that is not legal.
    There is no rollback: the IR is then left half converted. With `fold`, folding is tried before the rules.
    """
    rules.check_names(dialects_for(op))
    driver = _Driver(rules, target, TypeConverter() if types is None else types, full, fold)
    with Job(driver):
        driver.run(op)
        driver.resolve_casts()
    return driver.changes > 0


def _inner_ops(op: Operation) -> list[Operation]:
    """The ops directly inside, definitions before their uses."""
    ops: list[Operation] = []
    for region in op._regions:
        blocks = region.blocks
        if len(blocks) > 1:
            blocks = list(dict.fromkeys(reverse_post_order(region) + blocks))
        for block in blocks:
            ops += block.ops
    return ops


@final
class _Driver(ConversionRewriter):
    def __init__(self, rules: RuleSet, target: Target, types: TypeConverter, full: bool, folds: bool) -> None:
        super().__init__(types)
        self.rules = rules
        self.target = target
        self.full = full
        self.folds = folds
        self.by_spec: dict[OpSpec, list[Rule]] = {}
        self.waiting: set[Operation] = set()
        self.made: list[Operation] = []
        self.chain: list[str] = []
        self.changes = 0
        self.changes_before_rule = 0

    def on_inserted(self, op: Operation) -> None:
        self.changes += 1
        if op not in self.waiting:
            self.waiting.add(op)
            self.made.append(op)

    def on_modified(self, op: Operation) -> None:
        self.on_inserted(op)

    def on_erasing(self, op: Operation) -> None:
        self.changes += 1

    def has_changed(self) -> bool:
        return self.changes != self.changes_before_rule

    def collect(self, root: Operation) -> list[Operation]:
        found = []
        pending = _inner_ops(root)[::-1]
        while pending:
            op = pending.pop()
            found.append(op)
            if op._regions and not self.target._covers_inside(op):
                pending += _inner_ops(op)[::-1]
        return found

    def run(self, root: Operation) -> None:
        ops = self.collect(root)
        self.waiting = set(ops)
        pending = [(op, 0) for op in ops[::-1]]
        while pending:
            op, depth = pending.pop()
            self.waiting.discard(op)
            if op._erased or op._parent is None or op in self._casts:
                continue
            legal = self.target.is_legal(op)
            if legal or (depth > 0 and self.is_covered(op)):
                continue
            del self.chain[depth:]
            if depth > _LONGEST_CHAIN:
                listed = ", ".join([f"'{name}'" for name in sorted(set(self.chain[depth // 2 :]))])
                raise op_error(op, f"conversion does not settle; these rules keep applying: {listed}", False)
            if self.legalize(op):
                self.on_inserted(op)  # if it is still there, it must be legal now
                pending += [(each, depth + 1) for each in self.made[::-1] if not each._erased]
                self.made = []
            elif legal is not None or self.full:
                raise self.failure(op, legal is not None and not self.full)

    def is_covered(self, op: Operation) -> bool:
        parent = op.parent_op
        while parent is not None and not self.target._covers_inside(parent):
            parent = parent.parent_op
        return parent is not None

    def rules_for(self, spec: OpSpec) -> list[Rule]:
        rules = self.by_spec.get(spec)
        if rules is None:
            rules = self.by_spec[spec] = self.rules.rules_for(spec, True)
        return rules

    def legalize(self, op: Operation) -> bool:
        self.focus(op)
        if self.folds and not op._spec.is_constant:
            values = self.materialize(op, fold(op))
            if values and values != op._results:
                self.replace(op, values)
                return self.record(f"fold {op._spec.name}", op)
        for rule in self.rules_for(op._spec):
            self.focus(op)
            self.changes_before_rule = self.changes
            try:
                outcome = self.attempt(rule, op)
                if outcome is not None and outcome is not False:
                    commit(rule, op, self, outcome)
                elif not self.has_changed():
                    continue
            except Exception as fault:
                raise blamed(fault, f"the rule '{rule.name}'", op)  # noqa: B904
            return self.record(rule.name, op)
        return False

    def attempt(self, rule: Rule, op: Operation) -> Any:
        if not rule.converts:
            return try_mirrored(rule, op, self, self.has_changed) if rule.mirror else rule.function(op, self)
        for use in op._uses:
            if self.types.try_convert(use.value._type) is None:
                return None
        return rule.function(op, Operands(op, [self.converted(use.value) for use in op._uses]), self)

    def record(self, name: str, op: Operation) -> bool:
        self.chain.append(name)
        if is_tracing():
            trace(name, op)
        return True

    def failure(self, op: Operation, explicit: bool) -> Error:
        how = " that was explicitly marked illegal" if explicit else ""
        error = op_error(op, f"failed to legalize operation '{op._spec.name}'{how}", False)
        if self.chain:
            error.note(f"it was left by the rule '{self.chain[-1]}'")
        for type in dict.fromkeys(op.operand_types):
            if self.types.try_convert(type) is None:
                error.note(f"the type '{type}' cannot be converted")
        names = ", ".join([f"'{rule.name}'" for rule in self.rules_for(op._spec)])
        return error.note(f"these rules did not apply: {names}") if names else error

    def resolve_casts(self) -> None:
        for cast in reconcile([cast for cast in self._casts if not cast._erased]):
            user = next(use.op for result in cast._results for use in result.uses)
            if cast in self._orphans:
                error = op_error(user, f"uses a result of '{self._orphans[cast]}', which a rule erased")
                raise error.note("the erased op was here", position_of(cast))
            if not self.build_cast(cast) and self.full and not self.target.is_legal(cast):
                given, wanted = quoted_types(list(cast.operand_types)), quoted_types(list(cast.result_types))
                message = f"failed to legalize unresolved materialization from ({given}) to ({wanted})"
                error = op_error(cast, f"{message} that remained live after conversion", False)
                raise error.note("see existing live user here", position_of(user))

    def build_cast(self, cast: Operation) -> bool:
        for function in self.types._materializers:
            rewriter = Rewriter(cast)
            try:
                outcome = function(cast.operands, cast.result_types, rewriter)
                if outcome is None:
                    continue
                values = rewriter._replacing(outcome)
                rewriter._adopt(values)
                cast.replace_uses_with(values)
            except Exception as fault:
                raise blamed(fault, f"the materializer '{function.__name__}'", cast)  # noqa: B904
            destroy_op(cast)
            return True
        return False
