"""The lowering driver: one walk that gives each op that is not legal to a rule, and then the ops that the rule made.

1. The ops are listed, outer ones before inner ones and definitions before their uses.
2. A rule runs with the builder active, just before its op, and with the op's location. Ops that it makes and that
   are not legal go to the front of the list, so a rule may lower to a dialect that other rules lower further.
3. What stands for each result goes into a map. It may be one value, several, or any object that holds values, such as
   the parts of a memref's descriptor. The users of the result are not touched: they see a stand-in of the old type,
   and their rules look that up.
4. At the end the stand-ins are erased. Where an op that stayed still uses one, a cast leads back to the old type, just
   as one leads from the result of such an op to the rules that use it. So casts are left only where converted and
   unconverted IR meet. In a module of functions this is done after each one, so the map stays small.

There is no rollback. A `Lowering` is one run of the driver, and the state that its rules share; `convert` is a run
that needs no state. A lowering may also leave its input alone and build elsewhere, with `lower_op` and `lower_block`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, final

from mypy_extensions import mypyc_attr

from brogue.analysis.dominance import reverse_post_order
from brogue.analysis.invariants import quoted_types
from brogue.ir.builder import Job, has_loose_operand
from brogue.ir.core import (
    Block,
    Operation,
    Region,
    Value,
    destroy_op,
    link_op,
    nested_ops,
    only_result,
    op_error,
    position_of,
    result_at,
    result_count,
    results_of,
)
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.ir.spec import OpSpec
from brogue.ir.term import Type
from brogue.rewrite.behaviour import fold, stands_alone
from brogue.rewrite.casts import CAST_NAME, make_cast, reconcile
from brogue.rewrite.converting import ConversionRewriter, Operands
from brogue.rewrite.faults import blamed
from brogue.rewrite.legality import Target, TypeConverter
from brogue.rewrite.matching import commit, try_mirrored
from brogue.rewrite.rewriter import Rewriter
from brogue.rewrite.rules import LOWER, ON, Rule, RuleSet, dialects_for
from brogue.rewrite.tracing import is_tracing, note_heir, trace
from brogue.support.diagnostics import Error
from brogue.support.limits import is_too_deep, nesting_message

_LONGEST_CHAIN: Final = 1000  # rules in a row, each on an op that the one before made
_NO_RULE: Final[object] = NotImplemented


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
    dialect_named = dialects_for(op)
    rules.check_names(dialect_named)
    target._check_names(dialect_named)
    return Lowering(rules, target, types, full=full, fold=fold).run(op)


@mypyc_attr(allow_interpreted_subclasses=True)
class Lowering:
    """One run of the driver. Subclass it to give the rules of a target their state, and values a form of their own.

    `run(op)` lowers in place. To build elsewhere, point `rewriter` there, and call `lower_op` or `lower_block` within
    `with lowering:`. With `share_constants`, a number becomes a constant once in each isolated region, at its start.
    """

    def __init__(
        self,
        rules: RuleSet,
        target: Target | None = None,
        types: TypeConverter | None = None,
        *,
        full: bool = False,
        fold: bool = False,
        share_constants: bool = False,
    ) -> None:
        self.rules = rules
        self.types = TypeConverter() if types is None else types
        self._driver = _Driver(Target() if target is None else target, self.types, full, fold, share_constants)
        self.rewriter: ConversionRewriter = self._driver
        self.rewriter.state = self
        self._job = Job(self._driver)

    def run(self, op: Operation) -> bool:
        """Lower what is inside `op`; returns whether any rule applied."""
        with self:
            self._driver.lower_inside(op)
        return self._driver.applied > 0

    def __enter__(self) -> None:
        self._job.__enter__()
        self._driver.__enter__()
        self._driver.is_traced = is_tracing()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        try:
            if error is None:
                self._driver.finish()
        finally:
            self._driver.__exit__(kind, error, traceback)
            self._job.__exit__(kind, error, traceback)
            self._driver._split_at_labels()

    @property
    def op(self) -> Operation:
        """The op whose rule is running."""
        if self._driver.current is None:
            raise Error("no rule is running")
        return self._driver.current

    def get(self, value: Value) -> Any:
        """What stands for a value of the input. If its op stayed, that is what `unpack` makes of a cast."""
        return self._driver.get(value)

    def bind(self, value: Value, lowered: Any) -> None:
        """Let `lowered` stand for a value, such as a block argument, in the rules that run from now on."""
        self._driver._lowered[value] = lowered

    def lower_op(self, op: Operation) -> None:
        """Have a `lower` rule build what stands for `op` where the rewriter points. `op` stays as it is."""
        self._driver.lower_here(op)

    def lower_block(self, block: Block, arguments: Sequence[Any] = ()) -> list[Any]:
        """Do that for a block's ops, with `arguments` standing for its own, but not for its terminator.

        Returns what stands for the terminator's operands. A block may be lowered more than once.
        """
        if len(arguments) != len(block._arguments):
            raise Error(f"the block has {len(block._arguments)} arguments, but {len(arguments)} values are given")
        for argument in block._arguments:
            self._driver._lowered[argument] = arguments[argument.index]
        for op in block.ops[:-1]:
            self.lower_op(op)
        return [self.get(use.value) for use in block.terminator._uses]

    def refuse(self, reason: str) -> Error:
        """The error for a rule to raise if its op cannot be lowered at all."""
        return op_error(self.op, f"cannot be lowered: {reason}")

    # A subclass may override the methods from here on.

    def rules_for(self, spec: OpSpec) -> list[Rule]:
        """The rules to try on ops of one kind. It is asked once for each."""
        return self.rules.rules_for(spec, True)

    def pack(self, lowered: Any, type: Type) -> Sequence[Value]:
        """Build the values, of the types that `type` becomes, for an object that stands for a value of `type`."""
        raise Error(f"an op that stays uses a value of type '{type}', for which a rule gave {lowered!r}")

    def unpack(self, values: Sequence[Value], type: Type) -> Any:
        """The reverse of `pack`. By default, that is the one value or a tuple of them."""
        return values[0] if len(values) == 1 else tuple(values)

    def unsupported(self, op: Operation) -> Error:
        """The error for an op that must be lowered, but to which no rule applies."""
        return self._driver.failure(op)

    def finish(self) -> None:
        """Called when the replaced ops are gone, before the casts that nothing uses are."""


def _inner_ops(op: Operation) -> list[Operation]:
    """The ops directly inside, definitions before their uses."""
    ops: list[Operation] = []
    for region in op._parts.regions:
        blocks = region.blocks
        if len(blocks) > 1:
            reachable = reverse_post_order(region)
            blocks = reachable if len(reachable) == len(blocks) else list(dict.fromkeys(reachable + blocks))
        for block in blocks:
            ops += block.ops
    return ops


@final
class _Plan:
    """What to do with the ops of one kind."""

    def __init__(self, rules: list[Rule], is_idle: bool) -> None:
        self.rules = rules
        self.is_idle = is_idle  # they stay, whatever they hold


@final
class _Driver(ConversionRewriter):
    def __init__(self, target: Target, types: TypeConverter, full: bool, folds: bool, shares_constants: bool) -> None:
        super().__init__(types)
        self.target = target
        self.full = full
        self.folds = folds
        self.shares_constants = shares_constants
        self.plans: dict[OpSpec, _Plan] = {}
        self.root: Operation | None = None
        self.current: Operation | None = None
        self.homes: dict[Region, Block] = {}  # where the constants of each region go
        self.waiting: set[Operation] = set()
        self.made: list[Operation] = []  # by the last rule, and not idle
        self.built: list[Operation] = []  # by constructors in the last rule, which are undone if it declines
        self.chain: list[str] = []  # the first `chain_length` are the rules that led to the current op
        self.chain_length = 0
        self.edits = 0  # by the last rule, through the rewriter's methods
        self.applied = 0
        self.nesting = 0
        self.is_traced = False

    def plan(self, spec: OpSpec) -> _Plan:
        plan = self.plans.get(spec)
        if plan is None:
            verdict = self.target._fixed_verdict(spec)
            rules: list[Rule] = [] if verdict else self.state.rules_for(spec)
            is_idle = verdict if verdict is not None else not (rules or self.full or self.folds)
            plan = self.plans[spec] = _Plan(rules, is_idle)
        return plan

    def enqueue(self, op: Operation) -> None:
        if not self.plan(op._spec).is_idle and op not in self.waiting:
            self.waiting.add(op)
            self.made.append(op)

    def add(self, op: Operation) -> None:
        """As `insert`, but quicker: a lowering makes several ops for each one that it reads."""
        self.built.append(op)
        block = self.block
        if block is None or op._parts.regions or has_loose_operand(op):
            edits = self.edits
            self.insert(op)
            self.edits = edits
            return
        link_op(block, op, self._before)
        if op._where is UNKNOWN_LOCATION:
            op._where, op._offset = self._where, self._offset
        self.enqueue(op)

    def _place(self, op: Operation) -> None:
        if op._parts.regions:  # outer ops are lowered first
            for each in nested_ops(op, False):
                self.enqueue(each)
        super()._place(op)

    def on_inserted(self, op: Operation) -> None:
        self.edits += 1
        self.enqueue(op)

    def on_modified(self, op: Operation) -> None:
        self.on_inserted(op)

    def on_erasing(self, op: Operation) -> None:
        self.edits += 1

    def has_changed(self) -> bool:
        return self.edits > 0 or len(self.built) > 0

    def lower_inside(self, root: Operation) -> None:
        self.root = root
        tops = _inner_ops(root)
        if not all(stands_alone(op) for op in tops):
            self.walk(self.collect(tops))
            return
        groups = [self.collect([op]) for op in reversed(tops)]
        while groups:
            self.walk(groups.pop())
            if self._stand_ins or self._labels:
                self.erase_stand_ins()
                self.made.clear()  # as at the end of a run, what the casts need is not lowered

    def collect(self, tops: list[Operation]) -> list[Operation]:
        found = []
        pending = [(tops, 0)]  # lists of ops, each with the place at which to go on
        while pending:
            ops, start = pending.pop()
            for at in range(start, len(ops)):
                op = ops[at]
                if not self.plan(op._spec).is_idle:
                    found.append(op)
                if op._parts.regions and not self.target._covers_inside(op):
                    pending.append((ops, at + 1))
                    pending.append((_inner_ops(op), 0))
                    break
        return found

    def walk(self, ops: list[Operation]) -> None:
        self.waiting.update(ops)
        pending: list[Operation] = []
        depths: list[int] = []  # how many rules led to each
        for op in ops:
            depth = 0
            while True:
                self.visit(op, depth)
                while self.made:
                    pending.append(self.made.pop())
                    depths.append(depth + 1)
                if not pending:
                    break
                op, depth = pending.pop(), depths.pop()

    def visit(self, op: Operation, depth: int) -> None:
        self.waiting.discard(op)
        if op._erased or op._parent is None or op in self._stand_ins or op in self._casts or op in self._labels:
            return
        legal = self.target.is_legal(op)
        if legal or (depth > 0 and self.is_covered(op)):
            return
        self.chain_length = min(self.chain_length, depth)
        if depth > _LONGEST_CHAIN:
            listed = ", ".join([f"'{name}'" for name in sorted(set(self.chain[depth // 2 : self.chain_length]))])
            raise op_error(op, f"conversion does not settle; these rules keep applying: {listed}", False)
        if not self.legalize(op) and (legal is not None or self.full):
            raise self.state.unsupported(op)

    def is_covered(self, op: Operation) -> bool:
        parent = op.parent_op if self.target._has_recursive else None
        while parent is not None and not self.target._covers_inside(parent):
            parent = parent.parent_op
        return parent is not None

    def prepare(self, op: Operation) -> None:
        """Build before `op`."""
        self.focus(op)
        self.current = op
        if self.shares_constants and op._parent is not None and op._parent._parent is not None:
            self.constants_block = self.home_of(op._parent._parent)

    def home_of(self, region: Region) -> Block:
        home = self.homes.get(region)
        if home is not None:
            return home
        passed: list[Region] = []
        while home is None:
            passed.append(region)
            owner, outer = region._parent, region.parent_region
            if owner is None or outer is None or owner._spec.is_isolated or owner is self.root:
                home = region.entry
            else:
                region, home = outer, self.homes.get(outer)
        for each in passed:
            self.homes[each] = home
        return home

    def legalize(self, op: Operation) -> bool:
        if self._reasons:
            self._reasons = []
        if self.folds and not op._spec.is_constant:
            self.prepare(op)
            values = self.materialize(op, fold(op))
            if values and values != list(results_of(op)):
                self.replace(op, values)
                return self.record(f"fold {op._spec.name}", op)
        for rule in self.plan(op._spec).rules:
            self.prepare(op)
            self.edits = 0
            self.built.clear()
            try:
                if self.apply_lower(rule, op) if rule.kind == LOWER else self.apply_rewrite(rule, op):
                    return self.record(rule.name, op)
            except Exception as fault:
                raise blamed(fault, f"the rule '{rule.name}'", op)  # noqa: B904
            self.undo_building(0)
        return False

    def undo_building(self, kept: int) -> None:
        while len(self.built) > kept:
            op = self.built.pop()
            if not op._erased:
                self.discard(op)

    def apply_rewrite(self, rule: Rule, op: Operation) -> bool:
        if rule.feeders is not None and not rule.feeders.feed(op):
            return False
        if rule.kind == ON:
            outcome = try_mirrored(rule, op, self, self.has_changed) if rule.mirror else rule.function(op, self)
        elif self.can_convert_operands(op):
            outcome = rule.function(op, Operands(op, [self.converted(use.value) for use in op._uses]), self)
        else:
            return False
        if outcome is not None and outcome is not False and outcome is not _NO_RULE:
            commit(rule, op, self, outcome)
        elif self.edits == 0:
            return False
        if not op._erased:
            self.enqueue(op)  # it must be legal now
        return True

    def apply_lower(self, rule: Rule, op: Operation) -> bool:
        if not self.call_lower(rule, op):
            return False
        if not result_count(op):
            self.discard(op)
            return True
        self._stand_ins[op] = None
        for region in op._parts.regions:
            for block in region.blocks:
                block.erase()
        return True

    def call_lower(self, rule: Rule, op: Operation) -> bool:
        if not (self.can_convert_operands(op) and self.can_convert_results(op)):
            return False
        outcome = rule.function(op, self.state)
        if outcome is _NO_RULE:
            return False
        if op._erased:
            raise op_error(op, f"was erased by the rule '{rule.name}', which must leave that to the driver")
        count = result_count(op)
        if count == 1 and outcome is not None and not (isinstance(outcome, tuple) and len(outcome) == 1):
            self._lowered[result_at(op, 0)] = only_result(outcome) if isinstance(outcome, Operation) else outcome
        elif count:
            entries = outcome.results if isinstance(outcome, Operation) else outcome
            if not isinstance(entries, tuple) or len(entries) != count:
                raise op_error(op, f"has {count} results, but the rule '{rule.name}' returned {outcome!r}")
            for result in results_of(op):
                entry = entries[result.index]
                self._lowered[result] = only_result(entry) if isinstance(entry, Operation) else entry
        if self.is_traced:
            for result in results_of(op):
                note_heir(result, self._lowered[result])
        return True

    def can_convert_operands(self, op: Operation) -> bool:
        last: Type | None = None
        for use in op._uses:
            if use.value._type is not last and self.types.try_convert(use.value._type) is None:
                return False
            last = use.value._type
        return True

    def can_convert_results(self, op: Operation) -> bool:
        if op._result is not None:
            return self.types.try_convert(op._result._type) is not None
        return all(self.types.try_convert(result._type) is not None for result in op._parts.results)

    def lower_here(self, op: Operation) -> None:
        outer, where, offset, built = self.current, self._where, self._offset, len(self.built)
        if is_too_deep(self.nesting + 1):
            raise op_error(op, nesting_message(), False)
        self.nesting += 1
        self.current, self._where, self._offset = op, op._where, op._offset
        self._reasons = []
        try:
            for rule in self.plan(op._spec).rules:
                try:
                    if rule.kind == LOWER and self.call_lower(rule, op):
                        self.applied += 1
                        if self.is_traced:
                            trace(rule.name, op)
                        return
                except Exception as fault:
                    raise blamed(fault, f"the rule '{rule.name}'", op)  # noqa: B904
                self.undo_building(built)
            raise self.state.unsupported(op)
        finally:
            self.nesting -= 1
            self.current, self._where, self._offset = outer, where, offset

    def record(self, name: str, op: Operation) -> bool:
        self.applied += 1
        if self.chain_length < len(self.chain):
            self.chain[self.chain_length] = name
        else:
            self.chain.append(name)
        self.chain_length += 1
        if self.is_traced:
            trace(name, op)
        return True

    def get(self, value: Value) -> Any:
        # What a rule made may have been lowered in turn. In a graph region, values may even stand for each other.
        for _ in range(_LONGEST_CHAIN):
            found = self._lowered.get(value)
            if found is None:
                break
            if not isinstance(found, Value):
                return found
            value = found
        if self.types.keeps(value._type):
            return value
        wanted, cast = self.types.convert_all([value._type]), value._op
        is_cast = cast is not None and cast._spec.name == CAST_NAME and cast._result is not None
        if cast is not None and is_cast and [use.value._type for use in cast._uses] == wanted:
            values = [use.value for use in cast._uses]
        else:
            cast = self._put_here(make_cast([value], wanted))
            values = list(results_of(cast))
        self._casts[cast] = None
        return self.state.unpack(values, value._type)

    def failure(self, op: Operation) -> Error:
        is_explicit = not self.full and self.target.is_legal(op) is not None
        how = " that was explicitly marked illegal" if is_explicit else ""
        error = op_error(op, f"failed to legalize operation '{op._spec.name}'{how}", False)
        if self.chain_length and self.nesting == 0:
            error.note(f"it was left by the rule '{self.chain[self.chain_length - 1]}'")
        for type in dict.fromkeys([*op.operand_types, *op.result_types]):
            if self.types.try_convert(type) is None:
                error.note(f"the type '{type}' cannot be converted")
        for reason in self._reasons:
            error.note(reason)
        names = ", ".join([f"'{rule.name}'" for rule in self.plan(op._spec).rules])
        return error.note(f"these rules did not apply: {names}") if names else error

    def finish(self) -> None:
        made, self.made = self.made, []
        self.walk(made)  # those of `lower_here`, outside a walk
        self.erase_stand_ins()
        self.state.finish()
        self.resolve_casts()
        self.state = self.current = None

    def erase_stand_ins(self) -> None:
        self._split_at_labels()
        stand_ins = [op for op in self._stand_ins if not op._erased]
        for op in stand_ins:
            for use in op._uses:
                use._unlink()
            op._uses = ()
        self.redirect_users(stand_ins)
        for op in stand_ins:
            destroy_op(op)
            if op._result is not None and op._result in self._lowered:
                del self._lowered[op._result]
        self._stand_ins = {}

    def redirect_users(self, stand_ins: list[Operation]) -> None:
        """Give the ops that stay values of the old types. Those may be made of other stand-ins, hence the rounds."""
        heirs: dict[Value, Value] = {}
        for _ in range(_LONGEST_CHAIN):
            users = [op for op in stand_ins if op._result is None or op._result._first_use is not None]
            used = [(op, result) for op in users for result in results_of(op) if result._first_use is not None]
            if not used:
                return
            for op, result in used:
                if result not in heirs:
                    heirs[result] = self.cast_back(op, result)
                result.replace_uses_with(heirs[result])
        raise op_error(used[0][0], "cannot be lowered: its result stands for itself")

    def cast_back(self, op: Operation, result: Value) -> Value:
        self.prepare(op)
        lowered = self._lowered[result]
        is_plain = isinstance(lowered, (Value, tuple))
        values = self._values_of(lowered) if is_plain else self.packed(op, lowered, result._type)
        if len(values) == 1 and values[0]._type is result._type:
            return values[0]
        cast = self._put_here(make_cast(values, [result._type]))
        self._casts[cast] = None
        return result_at(cast, 0)

    def packed(self, op: Operation, lowered: Any, type: Type) -> tuple[Value, ...]:
        """The constants that this needs stay beside it, so that they go with it if a later pass undoes the cast."""
        block = self.constants_block = Block()
        self.point_at_end(block)
        values = tuple(self.state.pack(lowered, type))
        for each in block.ops:
            each.move_before(op)
        self.focus(op)
        return values

    def resolve_casts(self) -> None:
        for cast in reconcile([cast for cast in self._casts if not cast._erased]):
            user = next(use.op for result in results_of(cast) for use in result.uses)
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
                with rewriter:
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
