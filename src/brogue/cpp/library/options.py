"""CommandLine.h. The project's tool is never given a flag, so each option has its initial value.

Its environment is empty too.
"""

from __future__ import annotations

from brogue.cpp.functions import Call, Special
from brogue.cpp.overloads import converted
from brogue.cpp.tables import Header
from brogue.cpp.types import VOID, Expr, Layout, apply, constant, nothing, same

HEADER = Header()


def _option(call: Call) -> Expr:
    cls = call.explicit[0]
    held = cls.arguments[0]
    initial = [each for each in call.arguments if each.type.name.startswith("llvm::cl::initializer<")]
    if not initial:
        return apply(cls, held.layout.zero)
    return converted(call.scope, initial[0].retyped(initial[0].type.arguments[0]), held).retyped(cls)  # type: ignore[attr-defined]


HEADER.cls("<T> llvm::cl::initializer", layout=Layout())
HEADER.cls("<T> llvm::cl::opt", layout=Layout(), members={
    "new()": Special(_option),
    "operator T()": same,
    "T getValue()": same,
    "int getNumOccurrences()": lambda _: 0,
})  # fmt: skip
HEADER.enum("llvm::cl::Flag", "NotHidden Hidden ReallyHidden Optional ZeroOrMore ValueOptional", is_scoped=False)
HEADER.functions("llvm::cl", {
    "<T> cl::initializer<T> init(T)": same,
    "void desc|value_desc|cat|values()": Special(lambda call: constant(VOID, None)),
})  # fmt: skip
for _namespace in ("std", ""):
    HEADER.functions(_namespace, {"const char *getenv(const char *)": nothing})
