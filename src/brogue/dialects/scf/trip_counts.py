"""How often a counted loop runs."""

from __future__ import annotations

from brogue.interfaces.index_lists import Index, constant_index
from brogue.ir.core import Value


def _read(bound: Index, unsigned: bool) -> int | None:
    number = constant_index(bound)
    if number is not None and unsigned and isinstance(bound, Value):
        return number % (1 << int(getattr(bound.type, "width", 64)))
    return number


def _offset(lower: Index, upper: Index, unsigned: bool) -> int | None:
    """`c`, if `upper` is `lower + c` and that cannot wrap around."""
    sum = upper.op if isinstance(upper, Value) else None
    if sum is None or sum.name != "arith.addi" or sum.operands[0] is not lower:
        return None
    flags = str(sum.get_attribute("overflowFlags"))
    return _read(sum.operands[1], unsigned) if ("nuw" if unsigned else "nsw") in flags else None


def trip_count(lower: Index, upper: Index, step: Index, unsigned: bool = False) -> int | None:
    """None if it is not known. A step that is not positive is invalid, and counts as no iteration."""
    if lower is upper:
        return 0
    stride = _read(step, unsigned)
    if stride == 0:
        return 0
    first, last = _read(lower, unsigned), _read(upper, unsigned)
    if first is None:
        distance = _offset(lower, upper, unsigned)
    else:
        distance = None if last is None else last - first
    if distance is None:
        return None
    if distance <= 0:
        return 0
    return None if stride is None else max(0, -(-distance // stride))
