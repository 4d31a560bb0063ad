"""Unrolling, for the sequential loops of `scf` and of `affine`."""

from __future__ import annotations

from brogue.dialects import affine, scf
from brogue.dialects.affine.unrolling import AffineUnroller
from brogue.dialects.scf.unrolling import ScfUnroller, Unrolled
from brogue.ir.core import Operation
from brogue.schedule.editing import check_is_current


def unroll(loop: Operation, factor: int | None = None) -> Unrolled:
    """Make each trip of an `scf.for` or an `affine.for` do the work of `factor`; without one, of all its trips."""
    check_is_current(loop, "unrolled")
    if isinstance(loop, scf.For):
        return ScfUnroller(loop).unroll(factor)
    if isinstance(loop, affine.For):
        return AffineUnroller(loop).unroll(factor)
    raise loop.error("cannot be unrolled: it is neither an 'scf.for' nor an 'affine.for'")
