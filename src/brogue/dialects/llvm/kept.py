"""What LLVM IR says and the dialect has no property for. It is kept in attributes of the op, and written back.

The values are builtin attributes, which MLIR reads too; docs/guides/llvm-ir.md gives their forms. They are part of an
op's identity, so no pass merges ops that differ in them, and an op that a pass makes anew has none. That leaves the
passes that copy or move an op, which call the functions here.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from brogue.ir.attributes import ArrayAttr, DictionaryAttr, DistinctAttr, StringAttr
from brogue.ir.core import Operation
from brogue.ir.term import Attribute

METADATA: Final = "llvm.metadata"
"""The attachments of an instruction or a symbol, or a module's named metadata, by name."""
NODES: Final = "llvm.metadata_nodes"
"""On a module: rows of an id, the node that it stands for, and the debug attribute that shows that node, if any."""
ARGUMENTS: Final = "llvm.metadata_arguments"
"""On a call of an intrinsic: what its operands of type `!llvm.metadata` stand for."""
RECORD: Final = "llvm.debug_record"
"""On a debug op: the rest of its record. Without a value, it marks an op that only holds an operand for the next."""
LATE: Final = "llvm.late_value"
"""An id on a debug op whose value does not dominate it, and on an unused `llvm.freeze` of that value."""
FLAGS: Final = "llvm.flags"
"""The keywords of an instruction or a symbol."""
PASSTHROUGH: Final = "llvm.passthrough"
"""The attributes of a call or a parameter."""
ARG_ATTRS: Final = "llvm.arg_attrs"
RES_ATTRS: Final = "llvm.res_attrs"

# Hints that at worst make a result poison. Any other may make it undefined behaviour to run the op.
_SAFE_ANYWHERE: Final = ("annotation", "fpmath", "range", "nonnull", "align", "spirv.")


def flags_of(op: Operation) -> list[str]:
    flags = op.get_attribute(FLAGS)
    return [each.value for each in flags if isinstance(each, StringAttr)] if isinstance(flags, ArrayAttr) else []


def set_flags(op: Operation, flags: Sequence[str]) -> None:
    op.set_attribute(FLAGS, ArrayAttr([StringAttr(flag) for flag in flags]) if flags else None)


def metadata_of(op: Operation) -> dict[str, Attribute]:
    """The result must not be changed."""
    kept = op.get_attribute(METADATA)
    return kept.entries if isinstance(kept, DictionaryAttr) else {}


def drop_promises(op: Operation) -> None:
    """For an op that now runs where it might not have, and so on operands of which nothing was promised."""
    safe = {name: value for name, value in metadata_of(op).items() if name.startswith(_SAFE_ANYWHERE)}
    op.set_attribute(METADATA, DictionaryAttr(safe) if safe else None)
    op.set_attribute(ARG_ATTRS, None)
    op.set_attribute(RES_ATTRS, None)


def renew(ops: Sequence[Operation], replace: Callable[[Attribute], Attribute]) -> None:
    """Give a copy of a body its own distinct nodes, such as the ids of loops and assignments.

    `replace` is asked about the other attributes in the metadata. A node in the module's table stays shared.
    """
    made: dict[Attribute, Attribute] = {}

    def renewed(value: Attribute) -> Attribute:
        if value not in made:
            if isinstance(value, ArrayAttr):
                made[value] = ArrayAttr([renewed(each) for each in value])
            elif isinstance(value, DictionaryAttr):
                made[value] = DictionaryAttr({name: renewed(each) for name, each in value.entries.items()})
            elif isinstance(value, DistinctAttr) and isinstance(value.referenced, ArrayAttr | DictionaryAttr):
                made[value] = DistinctAttr(renewed(value.referenced))
            else:
                made[value] = replace(value)
        return made[value]

    for op in ops:
        for name in (METADATA, RECORD, LATE):
            value = op.get_attribute(name)
            if value is not None:
                op.set_attribute(name, renewed(value))
