"""The casts that stand between converted and unconverted code, and their removal."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Final

from brogue.ir.construction import create_op
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Operation, Value, destroy_op, results_of
from brogue.ir.spec import OpSpec
from brogue.ir.term import Type

CAST_NAME: Final = "builtin.unrealized_conversion_cast"


@cache
def _cast_spec() -> OpSpec:
    return DEFAULT_CONTEXT.require_op(CAST_NAME)


def make_cast(values: Sequence[Value], types: Sequence[Type]) -> Operation:
    return create_op(_cast_spec(), values, types)


def _source_cast(cast: Operation) -> Operation | None:
    """The cast whose results are exactly the operands of this one."""
    source = cast._uses[0].value._op if cast._uses else None
    if source is None or source._spec is not cast._spec or results_of(source) != tuple(use.value for use in cast._uses):
        return None
    return source


def _bypass(cast: Operation) -> None:
    """If the chain that ends in `cast` once had the types that it gives, use the values from there."""
    wanted = cast.result_types
    seen: set[Operation] = set()
    link: Operation | None = cast
    while link is not None and link not in seen:
        if link.operand_types == wanted:
            if not any(use.value._op is cast for use in link._uses):
                cast.replace_uses_with([use.value for use in link._uses])
            return
        seen.add(link)
        link = _source_cast(link)


def reconcile(casts: list[Operation]) -> list[Operation]:
    """Erase those of `casts` that are unused or undo one another; returns the others."""
    for cast in casts[::-1]:
        _bypass(cast)
    members = set(casts)
    pending = [cast for cast in casts if _is_used_outside(cast, members)]
    live = set(pending)
    while pending:
        for use in pending.pop()._uses:
            source = use.value._op
            if source is not None and source in members and source not in live:
                live.add(source)
                pending.append(source)
    for cast in casts:
        if cast not in live:
            destroy_op(cast)
    return [cast for cast in casts if cast in live]


def _is_used_outside(cast: Operation, members: set[Operation]) -> bool:
    for result in results_of(cast):
        use = result._first_use
        while use is not None:
            if use.op not in members:
                return True
            use = use._next
    return False
