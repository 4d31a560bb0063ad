"""Rules and folds are plain functions, indexed by the op that they start from, in sets that add up."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, Final, TypeVar, final

from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Operation, nested_ops
from brogue.ir.dialect import Dialect
from brogue.ir.spec import OpSpec, Trait
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion

F = TypeVar("F", bound=Callable[..., object])
Root = type[Operation] | Trait | str
FedBy = Sequence[type[Operation] | Trait] | None

# The kinds of rule, by the method of `RuleSet` that adds them.
ON: Final = 0
CONVERT: Final = 1
LOWER: Final = 2


def check_root(root: object) -> Any:
    if not isinstance(root, (Trait, str)) and not (isinstance(root, type) and issubclass(root, Operation)):
        raise Error(f"expected a class of ops, a trait or an op's name, but got {root!r}")
    return root


def is_root_of(root: Any, spec: OpSpec) -> bool:
    if isinstance(root, str):
        return root == spec.name
    return root.name in spec.trait_by_name if isinstance(root, Trait) else issubclass(spec.cls, root)


def check_is_current(root: Any, spec: OpSpec, user: str) -> None:
    """Raise if `root` is the class of another op with the name of `spec`, since it would silently never match."""
    if isinstance(root, (str, Trait)) or issubclass(spec.cls, root):
        return
    own: OpSpec | None = getattr(root, "SPEC", None)
    if own is not None and own.name == spec.name:
        error = Error(f"{user} is for another definition of '{spec.name}' than the one that this IR uses")
        raise error.note("the dialect was replaced, unloaded, or loaded in another context; take its class again")


def check_op_name(name: str, dialect_named: Callable[[str], Dialect | None], user: str) -> None:
    """Raise if a known dialect lacks the op of this name."""
    dialect = dialect_named(name.partition(".")[0])
    if dialect is not None and not dialect.allow_unknown_ops and dialect.op(name) is None:
        message = f"{user} is for '{name}', but the dialect '{dialect.name}' has no such op"
        raise Error(message + suggestion(name, dialect.op_names))


@final
class Feeders:
    """The ops of which one must define an operand, for a rule to be worth calling."""

    def __init__(self, given: Sequence[type[Operation] | Trait]) -> None:
        self._specs: list[OpSpec] = []
        self._traits: list[str] = []
        self._takes_constants = False  # the commonest trait needs no lookup
        for each in given:
            if isinstance(each, Trait) and each.name == "ConstantLike":
                self._takes_constants = True
            elif isinstance(each, Trait):
                self._traits.append(each.name)
            elif isinstance(each, type) and isinstance(vars(each).get("SPEC"), OpSpec):
                self._specs.append(vars(each)["SPEC"])
            else:
                raise Error(f"`fed_by` takes traits, and classes of ops that have a name, but got {each!r}")

    def feed(self, op: Operation) -> bool:
        for use in op._uses:
            source = use.value._op
            if source is not None:
                if self._takes_constants and source._spec.is_constant:
                    return True
                for spec in self._specs:
                    if source._spec is spec:
                        return True
                for trait in self._traits:
                    if trait in source._spec.trait_by_name:
                        return True
        return False


@final
class Rule:
    def __init__(
        self,
        function: Callable[..., Any],
        roots: tuple[Any, ...],
        benefit: int,
        mirror: bool,
        kind: int,
        to: str,
        feeders: Feeders | None,
    ) -> None:
        self.function = function
        self.name: str = getattr(function, "__name__", "rule")
        self.title = f"the rule '{self.name}'"
        self.roots = roots
        self.benefit = benefit
        self.mirror = mirror
        self.kind = kind
        self.to = to  # the one target that it is for, if any
        self.feeders = feeders

    def starts_from(self, spec: OpSpec) -> bool:
        for root in self.roots:
            if is_root_of(root, spec):
                return True
        for root in self.roots:
            check_is_current(root, spec, self.title)
        return not self.roots


def _adder(
    rules: list[Rule], roots: tuple[Any, ...], benefit: int, mirror: bool, kind: int, to: str = "", fed_by: FedBy = None
) -> Callable[[F], F]:
    feeders = None if fed_by is None else Feeders(fed_by)
    for root in roots:
        check_root(root)

    def add(function: F) -> F:
        rules.append(Rule(function, roots, benefit, mirror, kind, to, feeders))
        return function

    return add


@final
class RuleSet:
    """Rules and folds. `a + b` has those of both.

    With `mirror`, a rule that does not match is tried again with the operands of each commutative op that it read
    the other way round. Turn it off for rules that are about the order of operands.
    """

    def __init__(self, *, mirror: bool = True) -> None:
        self._mirror = mirror
        self._rules: list[Rule] = []
        self._folds: list[Rule] = []

    def on(self, *roots: Root, benefit: int = 1, mirror: bool | None = None, fed_by: FedBy = None) -> Callable[[F], F]:
        """Add `rule(op, rewriter)`, for ops of these classes, traits or names; for all ops if none is given.

        It returns None if it does not apply. Otherwise it returns what replaces the op (a value, a sequence of
        values, or a new op), or True after making its own changes through the rewriter.
        Rules of greater `benefit` are tried first, and the others in the order that they were added.
        With `fed_by`, the rule is called only if an op of one of those classes or traits defines an operand.
        """
        return _adder(self._rules, roots, benefit, self._mirror if mirror is None else mirror, ON, fed_by=fed_by)

    def convert(self, *roots: Root, benefit: int = 1) -> Callable[[F], F]:
        """Add `rule(op, operands, rewriter)`, which only `convert` applies; `operands` are the op's, converted.

        It returns what a rule of `on` does, but its values may have other types, and several may stand for one result.
        """
        return _adder(self._rules, roots, benefit, False, CONVERT)

    def lower(self, *roots: Root, benefit: int = 1, to: str = "") -> Callable[[F], F]:
        """Add `rule(op, lowering)`, which builds what stands for `op` and leaves `op` itself to the driver.

        It reads operands with `lowering.get`. It returns what stands for the result, which may be any object, a tuple
        of those for several results, or nothing for none. It returns `NotImplemented` if it does not apply.
        In a dialect's `lowering`, such a rule leads to llvm, unless it says `to="spirv"`.
        """
        if to not in ("", "spirv"):
            raise Error(f"`to` must be 'spirv' or be left out, but is {to!r}")
        return _adder(self._rules, roots, benefit, False, LOWER, to)

    def fold(self, *roots: Root, fed_by: FedBy = None) -> Callable[[F], F]:
        """Add `fold(op, constants)`, where `constants` has an attribute or None for each operand.

        It makes no ops. It returns None, an attribute or an existing value for each result (alone, or in a
        sequence), or True after changing the op in place. Folds count in the `rules` of the op's dialect.
        With `fed_by`, it may be skipped unless an operand is constant, is given twice, or is defined by such an op.
        """
        return _adder(self._folds, roots, 1, False, ON, fed_by=fed_by)

    def __add__(self, other: RuleSet) -> RuleSet:
        both = RuleSet(mirror=self._mirror)
        both._rules = list(dict.fromkeys(self._rules + other._rules))
        both._folds = list(dict.fromkeys(self._folds + other._folds))
        return both

    def for_others_than(self, dialect_name: str) -> RuleSet:
        """The rules that start from the class of an op of another dialect, or from a base that such an op may have."""
        others = RuleSet(mirror=self._mirror)
        for rule in self._rules:
            specs = [getattr(root, "SPEC", None) for root in rule.roots if isinstance(root, type)]
            if any(not isinstance(spec, OpSpec) or spec.dialect_name != dialect_name for spec in specs):
                others._rules.append(rule)
        return others

    @property
    def has_rewrites(self) -> bool:
        """Whether any rule is of `on` or `convert`."""
        return any(rule.kind != LOWER for rule in self._rules)

    def check_names(self, dialect_named: Callable[[str], Dialect | None]) -> None:
        """Raise if a rule or fold starts from the name of an op that its dialect lacks: it would never apply."""
        for rule in self._rules + self._folds:
            for root in rule.roots:
                if isinstance(root, str):
                    check_op_name(root, dialect_named, rule.title)

    def rules_for(self, spec: OpSpec, converting: bool = False, to: str = "") -> list[Rule]:
        """In the order in which to try them. With `to`, they are those that were added for that target."""
        rules = [rule for rule in self._rules if (converting or rule.kind == ON) and rule.starts_from(spec)]
        rules = [rule for rule in rules if rule.to == to]
        return sorted(rules, key=lambda rule: -rule.benefit)

    def folds_for(self, spec: OpSpec) -> list[Rule]:
        return [fold for fold in self._folds if fold.starts_from(spec)]


def dialects_for(root: Operation) -> Callable[[str], Dialect | None]:
    """Finds a dialect by its name: that of the ops inside `root`, or else that of the default context."""
    used: dict[str, Dialect | None] = {}

    def find(name: str) -> Dialect | None:
        if not used:
            used.update({op._spec.dialect_name: op._spec.dialect for op in nested_ops(root, False)})
        return used[name] if name in used else DEFAULT_CONTEXT.dialect(name)

    return find


def rules_of(dialect: Dialect | None) -> RuleSet:
    """A dialect's folds and canonical forms."""
    if dialect is None or dialect.rules is None:
        return RuleSet()
    rules: RuleSet = import_module(dialect.rules).RULES if isinstance(dialect.rules, str) else dialect.rules
    return rules


def canonical_forms(*kinds: type[Operation], without: tuple[str, ...] = ()) -> RuleSet:
    """The canonical forms of these classes of ops alone, for a pass that tidies up. `without` has names of rules."""
    chosen = RuleSet()
    for kind in kinds:
        spec: OpSpec = getattr(kind, "SPEC")  # noqa: B009
        for rule in rules_of(spec.dialect).rules_for(spec):
            if rule.name not in without:
                chosen._rules.append(Rule(rule.function, (kind,), rule.benefit, rule.mirror, ON, "", rule.feeders))
    return chosen
