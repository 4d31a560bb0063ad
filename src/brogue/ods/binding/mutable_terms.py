"""Types and attributes whose storage C++ fills in after they are made, so that they can hold themselves.

MLIR has one such term for each key in a context, and a context for each file. brogue reads many files in one context,
so each file of ops gets terms of its own. Anything else, such as a type that is read alone, gets the latest.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from brogue.cpp.calls import this_of
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Function, Special, given, method_call
from brogue.cpp.scopes import Class
from brogue.cpp.types import Expr, constant
from brogue.ods.headers.diagnostics import current
from brogue.text.parsing.op_parser import OpParser

ECHO = "<what was printed>"  # the name of a text that is read only to compare it with the IR that it came from


def is_mutable(storage: Class) -> bool:
    """Whether a storage class has `mutate`, or a method that returns nothing and so can only be a setter."""
    names = [name for each in storage.ancestors for name in getattr(each, "declaration", {}).get("members", ())]
    functions = [each for name in names if name[0] != "(" for each in storage.find(name) if isinstance(each, Function)]
    return any(
        each.name == "mutate" or (each.is_member and each.declaration.get("result") == ["name", "void"])
        for each in functions
    )


def instance_in_file(cls: Any, key: Hashable, values: dict[str, Any]) -> Any:
    p = current.session.parser
    if not isinstance(p, OpParser) or p.source.name == ECHO:
        return cls.SPEC.instance(key, values)
    name = f"{id(cls)} {key}"
    if name not in p.bare_types:
        cls.SPEC.instances.pop(key, None)
        p.bare_types[name] = cls.SPEC.instance(key, values)
    return p.bare_types[name]


def _mutate(call: Call) -> Expr:
    scope, this = call.scope, this_of(call.scope)
    if this is None:
        raise Unknown("Base::mutate")
    storage = scope.expression(["unary", "*", given(method_call(scope, this, "getImpl"))])
    allocator = constant(scope.world.library("mlir::TypeStorageAllocator"), None)
    return method_call(scope, storage, "mutate", allocator, *call.arguments)


MUTATE = Special(_mutate)
