"""`Bufferizable` for the built-in dialects, attached from outside.

Each dialect has a module of its name, which is imported when the pass first meets one of that dialect's ops. Importing
it attaches the interface. `shared` has the base classes for kinds of op that several dialects have.
"""

from __future__ import annotations

from importlib import import_module

from brogue.ir.core import Operation

_DIALECTS = frozenset(["arith", "bufferization", "cf", "func", "linalg", "scf", "tensor", "vector"])


def attach_implementation(op: Operation) -> None:
    """Give an op's class the interface, if brogue has an implementation for it. Only those in use are imported."""
    dialect = "scf" if op.name.startswith("memref.alloca_scope") else op.name.partition(".")[0]  # it is control flow
    if dialect in _DIALECTS:
        import_module(f"{__name__}.{dialect}")
    if dialect == "linalg" or op.has_trait("LinalgStructuredInterface"):
        import_module(f"{__name__}.linalg").attach(op)
