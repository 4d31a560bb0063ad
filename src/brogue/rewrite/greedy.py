"""Applies rules and folds until nothing changes, visiting ops in the order that MLIR's greedy driver does."""

from __future__ import annotations

from typing import Final, final

from brogue.ir.builder import Job
from brogue.ir.core import Operation, Region, Value, nested_ops, op_error, results_of
from brogue.ir.spec import OpSpec
from brogue.rewrite.behaviour import fold, stands_alone
from brogue.rewrite.constants import ConstantPool
from brogue.rewrite.dead_code import Keepers
from brogue.rewrite.faults import blamed
from brogue.rewrite.matching import commit, try_mirrored
from brogue.rewrite.regions import erase_unreachable_blocks, regions_within, simplify_regions
from brogue.rewrite.rewriter import Rewriter
from brogue.rewrite.rules import Rule, RuleSet, dialects_for, rules_of
from brogue.rewrite.tracing import Tracer, is_tracing, trace, traced
from brogue.support.diagnostics import Error

_MOST_ROUNDS: Final = 100
_LONGEST_CASCADE: Final = 10_000  # rewrites that may follow from one op, beyond a few for each op in the region
_RECENT: Final = 64
_MANY_USES: Final = 32


def apply_rules(
    op: Operation,
    rules: RuleSet | None = None,
    *,
    canonicalize: bool = False,
    fold: bool = True,
    simplify_regions: bool = True,
    top_down: bool = True,
    max_rounds: int | None = None,
    trace: Tracer | None = None,
) -> bool:
    """Rewrite what is inside `op`, removing dead code, until nothing changes; returns whether anything did.

    `canonicalize` adds the canonical forms of each op's dialect. `fold` folds ops and gathers constants.
    Rules that do not settle raise an Error with their names, unless `max_rounds` ends the work first.
    `trace(rule, op_name, location)` is called for each rewrite.
    """
    settings = Settings()
    settings.rules = RuleSet() if rules is None else rules
    settings.rules.check_names(dialects_for(op))
    settings.canonical = canonicalize
    settings.folds = fold
    settings.simplifies = simplify_regions
    settings.top_down = top_down
    settings.most_rounds = -1 if max_rounds is None else max_rounds
    settings.must_settle = max_rounds is None
    with traced(trace):
        return rewrite_greedily(op, settings)


def apply_as_pass(op: Operation, rules: RuleSet, top_down: bool = False) -> bool:
    """`apply_rules` as MLIR's passes other than the canonicalizer do it: from the last op up, merging like blocks."""
    settings = Settings()
    settings.rules = rules
    settings.top_down = top_down
    settings.merges_blocks = True
    return rewrite_greedily(op, settings)


@final
class Settings:
    """How the driver works. A limit of -1 means none."""

    def __init__(self) -> None:
        self.rules = RuleSet()
        self.canonical = False
        self.folds = True
        self.simplifies = True
        self.merges_blocks = False
        self.top_down = True
        self.most_rounds = -1
        self.most_rewrites = -1  # in one round
        self.must_settle = True
        self.disabled: list[str] = []  # names of rules
        self.enabled: list[str] = []


def rewrite_greedily(op: Operation, settings: Settings) -> bool:
    changed = False
    most = _MOST_ROUNDS if settings.most_rounds < 0 else settings.most_rounds
    for region in op.regions:
        driver = _Driver(region, settings)
        rounds = 0
        with Job(driver):
            while rounds < most and driver.round(rounds == 0):
                changed = True
                rounds += 1
        if rounds == most and settings.must_settle:
            raise driver.unsettled(op)
    return changed


def _has_other_users(value: Value, op: Operation) -> bool:
    """Whether two ops or more besides `op` use the value. One with very many uses is taken to have them."""
    other: Operation | None = None
    use = value._first_use
    for _ in range(_MANY_USES):
        if use is None:
            return False
        if use.op is not op:
            if other is not None and use.op is not other:
                return True
            other = use.op
        use = use._next
    return True


@final
class _Driver(Rewriter):
    def __init__(self, scope: Region, settings: Settings) -> None:
        super().__init__()
        self.scope = scope
        self.settings = settings
        self.folds = settings.folds
        self.by_spec: dict[OpSpec, list[Rule]] = {}
        self.specs: dict[OpSpec, None] = {}  # of the ops that the scope had at first
        self.guests: dict[str, RuleSet] = {}  # by the dialect whose ops they are tried on
        self.worklist: list[Operation] = []
        self.queued: set[Operation] = set()
        self.queued_top: Operation | None = None  # one of `queued`: most changes ask about the same function
        self.touched: set[Operation] = set()
        self.last_touched: Operation | None = None
        self.is_seeding = False  # gathering constants calls for no other round
        self.changes = 0
        self.changes_before_rule = 0
        self.recent: list[str] = [""] * _RECENT
        self.rewrites = 0
        self.is_traced = is_tracing()

    def on_inserted(self, op: Operation) -> None:
        self.changes += 1
        self.enqueue(op)

    def on_modified(self, op: Operation) -> None:
        self.changes += 1
        self.enqueue(op)

    def on_erasing(self, op: Operation) -> None:
        """An operand that is left with one user or none may now be dead, or open to a rule."""
        self.changes += 1
        self.touch(op)
        for use in op._uses:
            source = use.value._op
            if source is not None and not _has_other_users(use.value, op):
                self.enqueue(source)

    def touch(self, start: Operation) -> Operation | None:
        """Note a change at an op; returns the op of the scope that is or holds it."""
        op: Operation | None = start
        while op is not None and op._parent is not None and op._parent._parent is not None:
            if op._parent._parent is self.scope:
                if op is not self.last_touched and not self.is_seeding:
                    self.last_touched = op
                    self.touched.add(op)
                return op
            op = op._parent._parent._parent
        return None

    def enqueue(self, start: Operation) -> None:
        """Add an op and those around it, if it is inside the scope."""
        top = self.touch(start)
        op = None if top is None else start
        while op is not None:
            if op is not self.queued_top and op not in self.queued:
                self.queued.add(op)
                self.worklist.append(op)
            if op is top:
                self.queued_top = top
            region = None if op is top or op._parent is None else op._parent._parent
            op = None if region is None else region._parent

    def round(self, is_first: bool) -> bool:
        tops = [op for block in self.scope.blocks for op in block.ops]
        # Functions share no values, so one that a round left alone needs no other round.
        apart = self.scope._count == 1 and all(stands_alone(op) for op in tops)
        if apart and not is_first:
            tops = [op for op in tops if op in self.touched]
        if is_first and self.settings.canonical:
            self.note_specs(tops)
        self.touched, self.last_touched = set(), None
        if not apart:
            return self.work_on(tops, [self.scope])
        if self.settings.most_rewrites >= 0:
            return self.work_on(tops, [region for op in tops for region in op._parts.regions])
        # Taking each function through all steps at once keeps it in the processor's cache.
        changed = False
        for op in tops if self.settings.top_down else tops[::-1]:
            if op._parent is not None:
                changed |= self.work_on([op], list(op._parts.regions))
        return changed

    def note_specs(self, tops: list[Operation]) -> None:
        for top in tops:
            for op in nested_ops(top, False):
                if op._spec not in self.specs:
                    self.specs[op._spec] = None

    def work_on(self, tops: list[Operation], regions: list[Region]) -> bool:
        settings = self.settings
        if not settings.simplifies:
            self.seed(tops)
            return self.drain()
        # Unreachable code need not obey dominance, and rules could go round in it for ever.
        nests = [regions_within(region) for region in regions]
        changed = False
        for nest in nests:
            changed |= erase_unreachable_blocks(self, nest)
        self.seed(tops)
        changed |= self.drain()
        is_as_it_was = not changed
        for nest in nests:
            owner = nest[0]._parent
            if owner is None or owner._erased:
                continue
            if simplify_regions(self, nest[0], nest if is_as_it_was else None, settings.merges_blocks):
                changed = True
                self.touch(owner)
        return changed

    def seed(self, tops: list[Operation]) -> None:
        top_down = self.settings.top_down
        self.worklist, self.queued, self.is_seeding = [], set(), True
        self.queued_top = None
        pool = ConstantPool(self)
        for top in tops:
            if top._erased:
                continue
            for op in nested_ops(top, not top_down):
                if not (self.folds and op._spec.is_constant) or pool.add(op) is op:
                    if not top_down:
                        self.enqueue(op)
                    elif op not in self.queued:
                        self.queued.add(op)
                        self.worklist.append(op)
        if top_down:
            self.worklist.reverse()
        self.is_seeding = False

    def drain(self) -> bool:
        worklist = self.worklist
        keepers = Keepers()
        changed = False
        lowest = len(worklist)
        allowed = _LONGEST_CASCADE + 4 * lowest
        deadline = 0
        last = -1 if self.settings.most_rewrites < 0 else self.rewrites + self.settings.most_rewrites
        while worklist and self.rewrites != last:
            op = worklist.pop()
            self.queued.discard(op)
            if op is self.queued_top:
                self.queued_top = None
            if len(worklist) < lowest:
                lowest, deadline = len(worklist), self.rewrites + allowed
            if op._erased or op._parent is None:
                continue
            if keepers.is_dead(op):
                self.discard(op)
                changed = True
            elif self.try_fold(op) or self.try_rules(op):
                changed = True
                if self.rewrites > deadline:
                    # A rule may have cut off a loop, in which an op can come to use its own result.
                    if not erase_unreachable_blocks(self, regions_within(self.scope)):
                        raise self.unsettled(op)
                    deadline = self.rewrites + allowed
        return changed

    def try_fold(self, op: Operation) -> bool:
        if not self.folds or op._spec.is_constant:
            return False
        try:
            folded = fold(op)
        except Exception as fault:
            raise blamed(fault, "a fold", op)  # noqa: B904
        if folded is None:
            return False
        if not folded:
            self.on_modified(op)
        else:
            values = self.materialize(op, folded)
            if values is None or (op._result is None and values == list(results_of(op))):
                return False
            self.replace(op, values if op._result is None else values[0])
        self.record(f"fold {op._spec.name}" if self.is_traced else op._spec.name, op)
        return True

    def try_rules(self, op: Operation) -> bool:
        rules = self.by_spec.get(op._spec)
        if rules is None:
            rules = self.by_spec[op._spec] = self.rules_for(op._spec)
        for rule in rules:
            if rule.feeders is not None and not rule.feeders.feed(op):
                continue
            self.focus(op)
            self.changes_before_rule = self.changes
            try:
                outcome = try_mirrored(rule, op, self, self.has_changed) if rule.mirror else rule.function(op, self)
                if outcome is not None and outcome is not False:
                    commit(rule, op, self, outcome)
                    if not self.has_changed():
                        self.modified(op)
                elif not self.has_changed():
                    continue
            except Exception as fault:
                raise blamed(fault, f"the rule '{rule.name}'", op)  # noqa: B904
            self.record(rule.name, op)
            return True
        return False

    def has_changed(self) -> bool:
        return self.changes != self.changes_before_rule

    def rules_for(self, spec: OpSpec) -> list[Rule]:
        settings = self.settings
        rules = settings.rules
        if settings.canonical:
            canonical = rules_of(spec.dialect)
            canonical.check_names({spec.dialect_name: spec.dialect}.get)
            rules += self.guest_rules(spec.dialect_name) + canonical
        enabled = [rule for rule in rules.rules_for(spec) if not settings.enabled or rule.name in settings.enabled]
        return [rule for rule in enabled if rule.name not in settings.disabled]

    def guest_rules(self, host: str) -> RuleSet:
        """What the dialects in the scope say about ops of other dialects, such as a slice of one of their results."""
        guests = self.guests.get(host)
        if guests is None:
            guests = RuleSet()
            dialects = {spec.dialect_name: spec.dialect for spec in self.specs}
            for name in sorted(dialects):
                if name != host:
                    guests += rules_of(dialects[name]).for_others_than(name)
            self.guests[host] = guests
        return guests

    def record(self, name: str, op: Operation) -> None:
        self.recent[self.rewrites % _RECENT] = name
        self.rewrites += 1
        if self.is_traced:
            trace(name, op)

    def unsettled(self, op: Operation) -> Error:
        names = {f"fold {name}" if "." in name and " " not in name else name for name in self.recent if name}
        listed = ", ".join([f"'{name}'" for name in sorted(names)])
        return op_error(op, f"rewriting does not settle; these rules keep applying: {listed}", False)
