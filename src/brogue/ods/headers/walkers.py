"""`AttrTypeWalker`, of AttrTypeSubElements.h."""

from __future__ import annotations

from typing import Any

from brogue.cpp.functions import Call, Special
from brogue.cpp.limits import step
from brogue.cpp.tables import Header, test_of
from brogue.cpp.types import VOID, Expr, Layout, Native, apply
from brogue.ods.headers.types import ADVANCE, INTERRUPT, SKIP, walker

HEADER = Header()


class Walker:
    """It visits each term once in its life. The callback that was added last runs first."""

    def __init__(self) -> None:
        self.callbacks: list[Native] = []
        self.outcomes: dict[tuple[object, bool], int] = {}

    def walk(self, term: Any, is_pre: bool) -> int:
        step()
        if term is not None and (term, is_pre) not in self.outcomes:
            self.outcomes[term, is_pre] = ADVANCE
            self.outcomes[term, is_pre] = INTERRUPT if self._is_interrupted(term, is_pre) else ADVANCE
        return self.outcomes.get((term, is_pre), ADVANCE)

    def _is_interrupted(self, term: Any, is_pre: bool) -> bool:
        inside = (self.walk(each, is_pre) == INTERRUPT for each in term.children())
        if not is_pre and any(inside):
            return True
        for callback in reversed(self.callbacks):
            if (outcome := callback(term)) in (INTERRUPT, SKIP):
                return bool(outcome == INTERRUPT)
        return is_pre and any(inside)


def _add_walk(call: Call) -> Expr:
    assert call.this is not None
    wanted, visit, has_result = walker(call)
    test = test_of(call.scope, wanted)

    def add(own: Walker, callback: Any) -> None:
        def run(term: Any) -> Any:
            outcome = visit(callback, term) if test(term) else ADVANCE
            return outcome if has_result else ADVANCE

        own.callbacks.append(run)

    return apply(VOID, add, call.this, call.arguments[0])


def _walk(call: Call) -> Expr:
    assert call.this is not None
    is_pre = any(getattr(each, "value", 1) == 0 for each in call.explicit)
    result = call.scope.world.library("mlir::WalkResult")
    return apply(result, lambda own, term: own.walk(term, is_pre), call.this, call.arguments[0])


HEADER.cls("mlir::AttrTypeWalker", layout=Layout(Walker, is_object=True), members={
    "void addWalk()": Special(_add_walk),
    "void walk()": Special(_walk),
})  # fmt: skip
