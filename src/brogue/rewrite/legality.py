"""Which ops and types may remain after a conversion, and what other types become."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, TypeVar, final

from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect
from brogue.ir.spec import OpSpec
from brogue.ir.term import Type
from brogue.rewrite.rules import Root, check_is_current, check_op_name, check_root, is_root_of
from brogue.support.diagnostics import Error
from brogue.support.interning import remember

F = TypeVar("F", bound=Callable[..., Any])


@final
class _Verdict:
    def __init__(self, root: Root | None, legal: bool, when: Callable[[Any], object] | None, recursive: bool) -> None:
        self.root = root
        self.legal = legal
        self.when = when
        self.recursive = recursive

    def rank(self, spec: OpSpec) -> int:
        """0 if this is not about the op; greater the more closely it names it."""
        if self.root is None:
            return 1
        if is_root_of(self.root, spec):
            return 3
        check_is_current(self.root, spec, "the target of the conversion")
        return 2 if self.root == spec.dialect_name else 0


_UNASKED: Final = _Verdict(None, False, None, False)


@final
class Target:
    """The ops that a conversion may leave, and those that it must not.

    Ops are given by class, trait or name, and whole dialects by `Dialect` or name; with none, all ops are meant.
    What is said of an op outranks what is said of its dialect, and otherwise the last word counts.
    """

    def __init__(self) -> None:
        self._verdicts: list[_Verdict] = []
        self._by_spec: dict[OpSpec, _Verdict | None] = {}
        self._has_recursive = False

    def legal(
        self, *ops: Root | Dialect, when: Callable[[Any], object] | None = None, recursive: bool = False
    ) -> Target:
        """With `when`, they are legal if `when(op)` holds, and illegal if not. With `recursive`, so is all inside."""
        return self._add(ops, True, when, recursive)

    def illegal(self, *ops: Root | Dialect) -> Target:
        return self._add(ops, False, None, False)

    def _add(
        self, ops: tuple[Root | Dialect, ...], legal: bool, when: Callable[[Any], object] | None, recursive: bool
    ) -> Target:
        roots: list[Root | None] = [check_root(op.name if isinstance(op, Dialect) else op) for op in ops]
        self._verdicts += [_Verdict(root, legal, when, recursive) for root in roots or [None]]
        self._by_spec.clear()
        self._has_recursive |= recursive
        return self

    def _check_names(self, dialect_named: Callable[[str], Dialect | None]) -> None:
        for verdict in self._verdicts:
            if isinstance(verdict.root, str) and "." in verdict.root:
                check_op_name(verdict.root, dialect_named, "a part of the conversion's target")

    def _verdict(self, spec: OpSpec) -> _Verdict | None:
        known = self._by_spec.get(spec, _UNASKED)
        if known is _UNASKED:
            best: _Verdict | None = None
            for verdict in self._verdicts:
                if verdict.rank(spec) >= (1 if best is None else best.rank(spec)):
                    best = verdict
            return remember(self._by_spec, spec, best)
        return known

    def is_legal(self, op: Operation) -> bool | None:
        """None if nothing was said of the op."""
        verdict = self._verdict(op._spec)
        if verdict is None:
            return None
        return verdict.legal if verdict.when is None else bool(verdict.when(op))

    def _fixed_verdict(self, spec: OpSpec) -> bool | None:
        """True if all such ops are legal, None if nothing was said of them, and otherwise False."""
        verdict = self._verdict(spec)
        return None if verdict is None else verdict.legal and verdict.when is None

    def _covers_inside(self, op: Operation) -> bool:
        verdict = self._verdict(op._spec)
        return verdict is not None and verdict.recursive and self.is_legal(op) is True


@final
class TypeConverter:
    """Says what each type becomes: one type, several, or none. A type that no rule starts from stays as it is."""

    def __init__(self) -> None:
        self._rules: list[tuple[tuple[Any, ...], Any]] = []
        self._materializers: list[Any] = []
        self._known: dict[Type, tuple[Type, ...] | None] = {}

    def on(self, *kinds: type[Type] | Type) -> Callable[[F], F]:
        """Add `rule(type)`, for these types or classes of types; for all if none is given.

        It returns a type or a sequence of types. None leaves it to earlier rules, and if all that start from
        a type return None, that type cannot be converted.
        """

        def add(function: F) -> F:
            self._rules.insert(0, (kinds, function))
            self._known.clear()
            return function

        return add

    def materializer(self, function: F) -> F:
        """Add `function(values, types, rewriter)`, to build a cast that a conversion needs and did not remove.

        It returns what a rule would: an op or values of these types, or None to leave it to earlier ones.
        """
        self._materializers.insert(0, function)
        return function

    def try_convert(self, type: Type) -> tuple[Type, ...] | None:
        """The types that stand for `type`; None if it cannot be converted."""
        known = self._known.get(type)
        return remember(self._known, type, self._apply(type)) if known is None else known

    def keeps(self, type: Type) -> bool:
        """Whether `type` stands for itself."""
        converted = self.try_convert(type)
        return converted is not None and len(converted) == 1 and converted[0] is type

    def _apply(self, type: Type) -> tuple[Type, ...] | None:
        fallback: tuple[Type, ...] | None = (type,)
        for kinds, function in self._rules:
            if not kinds or any(kind is type if isinstance(kind, Type) else isinstance(type, kind) for kind in kinds):
                converted = function(type)
                if converted is not None:
                    return (converted,) if isinstance(converted, Type) else tuple(converted)
                fallback = None
        return fallback

    def convert_all(self, types: Sequence[Type]) -> list[Type]:
        """What these types become, in one list."""
        flat: list[Type] = []
        for type in types:
            converted = self.try_convert(type)
            if converted is None:
                raise Error(f"the type '{type}' cannot be converted")
            flat += converted
        return flat

    def convert(self, type: Type) -> Type:
        """The one type that `type` becomes."""
        converted = self.convert_all([type])
        if len(converted) != 1:
            raise Error(f"the type '{type}' converts to {len(converted)} types, where one is needed")
        return converted[0]

    def is_legal(self, op: Operation) -> bool:
        """Whether the op's operands, results and block arguments, and its `function_type`, all keep their types."""
        types = [*op.operand_types, *op.result_types]
        for region in op._parts.regions:
            for block in region.blocks:
                types += block.argument_types
        signature = getattr(op.get_attribute("function_type"), "value", None)
        types += [*getattr(signature, "inputs", ()), *getattr(signature, "results", ())]
        return all(self.keeps(type) for type in types)
