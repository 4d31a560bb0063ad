"""Rules and folds are plain functions, indexed by the op that they start from, in sets that add up."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, final

from brogue.ir.core import Operation
from brogue.ir.spec import OpSpec, Trait
from brogue.support.diagnostics import Error

F = TypeVar("F", bound=Callable[..., Any])
Root = type[Operation] | Trait | str


@final
class Rule:
    def __init__(self, function: Any, roots: tuple[Root, ...], benefit: int, mirror: bool) -> None:
        for root in roots:
            if not isinstance(root, Trait | str) and not (isinstance(root, type) and issubclass(root, Operation)):
                raise Error(f"a rule starts from a class of ops, a trait or an op's name, not from {root!r}")
        self.function = function
        self.name: str = getattr(function, "__name__", "rule")
        self.roots = roots
        self.benefit = benefit
        self.mirror = mirror

    def starts_from(self, spec: OpSpec) -> bool:
        for root in self.roots:
            if isinstance(root, str):
                if root == spec.name:
                    return True
            elif root.name in spec.trait_by_name if isinstance(root, Trait) else issubclass(spec.cls, root):
                return True
        return not self.roots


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

    def on(self, *roots: Root, benefit: int = 1, mirror: bool | None = None) -> Callable[[F], F]:
        """Add `rule(op, rewriter)`, for ops of these classes, traits or names; for all ops if none is given.

        It returns None if it does not apply. Otherwise it returns what replaces the op (a value, a sequence of
        values, or a new op), or True after making its own changes through the rewriter.
        Rules of greater `benefit` are tried first, and the others in the order that they were added.
        """

        def add(function: F) -> F:
            self._rules.append(Rule(function, roots, benefit, self._mirror if mirror is None else mirror))
            return function

        return add

    def fold(self, *roots: Root) -> Callable[[F], F]:
        """Add `fold(op, constants)`, where `constants` has an attribute or None for each operand.

        It makes no ops. It returns None, an attribute or an existing value for each result (alone, or in a
        sequence), or True after changing the op in place. Folds count in the `rules` of the op's dialect.
        """

        def add(function: F) -> F:
            self._folds.append(Rule(function, roots, 1, False))
            return function

        return add

    def __add__(self, other: RuleSet) -> RuleSet:
        both = RuleSet(mirror=self._mirror)
        both._rules = list(dict.fromkeys(self._rules + other._rules))
        both._folds = list(dict.fromkeys(self._folds + other._folds))
        return both

    def rules_for(self, spec: OpSpec) -> list[Rule]:
        return [rule for rule in self._rules if rule.starts_from(spec)]

    def folds_for(self, spec: OpSpec) -> list[Rule]:
        return [fold for fold in self._folds if fold.starts_from(spec)]


def rules_of(dialect: Any) -> RuleSet:
    """A dialect's folds and canonical forms."""
    if dialect is None or dialect.rules is None:
        return RuleSet()
    rules: RuleSet = import_module(dialect.rules).RULES if isinstance(dialect.rules, str) else dialect.rules
    return rules
