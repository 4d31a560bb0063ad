"""Types that the dialect lets by, and LLVM IR does not."""

from __future__ import annotations

from brogue.dialects.llvm.types import scalar_of
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import I1, VectorType
from brogue.support.interning import memoized


def _lanes(type: Type) -> Type | None:
    return type.clone(element_type=I1) if isinstance(type, VectorType) else None


@memoized
def _can_cast(name: str, source: Type, target: Type) -> bool:
    before, after = (getattr(scalar_of(type), "width", 0) for type in (source, target))
    if name == "llvm.bitcast":
        if not (before and after):  # pointers, and the types of a target
            return bool(before or after) or _lanes(source) is _lanes(target)
        sizes = [(getattr(type, "num_elements", 1), getattr(type, "is_scalable", False)) for type in (source, target)]
        return (before * sizes[0][0], sizes[0][1]) == (after * sizes[1][0], sizes[1][1])
    if name.endswith(("trunc", "ext")) and not (after < before if name.endswith("trunc") else after > before):
        return False
    return _lanes(source) is _lanes(target)


def check_cast(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    if source is not target and not _can_cast(op.name, source, target):
        raise op.error(f"cannot convert '{source}' to '{target}' in LLVM IR")


def check_select(op: Operation) -> None:
    condition, type = op.operands[0].type, op.result.type
    if condition is not I1 and condition is not _lanes(type):
        raise op.error(f"cannot choose between values of type '{type}' by a '{condition}' in LLVM IR")
