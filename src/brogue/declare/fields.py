"""What stands on the right of a field in the class of an op.

A field's name in the IR is its Python name without a trailing underscore, unless `name` gives another.
`default` and `kw_only` mean what they do in a dataclass.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence

from brogue.declare.type_constraints import ConstraintLike, as_constraint
from brogue.ir.constraints import Constraint
from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error, Position
from brogue.support.hints import Any, Literal
from brogue.support.python_source import python_position

REQUIRED: Any = object()


class Same:
    """A constraint for several fields, which must then all have one type."""

    def __init__(self, constraint: ConstraintLike = Type) -> None:
        self.constraint = as_constraint(constraint)


class FieldDeclaration:
    """`kind` is "operands", "results", "properties", "regions" or "successors"."""

    def __init__(
        self,
        kind: str,
        constraint: ConstraintLike | Same | None,
        *,
        arity: int = SINGLE,
        name: str = "",
        default: Any = REQUIRED,
        kw_only: bool = False,
        effects: Sequence[str] = (),
        segments: str = "",
    ) -> None:
        caller = sys._getframe(2)
        self._place = caller.f_code.co_filename, caller.f_lineno
        self.kind = kind
        self.same = constraint if isinstance(constraint, Same) else None
        self.arity = arity
        self.name = name
        self.default = default
        self.kw_only = kw_only
        self.effects = effects
        self.segments = segments
        self.constraint: Constraint | None = None
        try:
            if constraint is not None:
                self.constraint = constraint.constraint if isinstance(constraint, Same) else as_constraint(constraint)
        except Error as error:
            raise error.at(self.position) from None

    @property
    def position(self) -> Position:
        return python_position(*self._place, 1)


def _arity(optional: bool, variadic: bool) -> int:
    if variadic:
        return VARIADIC
    return OPTIONAL if optional else SINGLE


def operand(
    constraint: ConstraintLike | Same = Type,
    *,
    optional: bool = False,
    variadic: bool = False,
    segments: str = "",
    effects: Sequence[str] = (),
    name: str = "",
    default: Any = REQUIRED,
    kw_only: bool = False,
) -> Any:
    """A `Value`; `Value | None` if optional (`default=None` implies it); a sequence if variadic (`default=()`).

    With `segments`, a sequence of sequences, whose sizes are kept in the property of that name.
    `effects` lists what the op does to the memory that the operand refers to.
    """
    arity = _arity(optional or default is None, variadic or default == () or segments != "")
    return FieldDeclaration(
        "operands", constraint, arity=arity, name=name, kw_only=kw_only, effects=effects, segments=segments
    )


def result(
    constraint: ConstraintLike | Same = Type,
    *,
    optional: bool = False,
    variadic: bool = False,
    effects: Sequence[str] = (),
    name: str = "",
    init: Literal[False] = False,
) -> Any:
    """A result. The constructor infers its type, or takes it from `result_types`."""
    return FieldDeclaration("results", constraint, arity=_arity(optional, variadic), name=name, effects=effects)


def prop(
    constraint: ConstraintLike = Attribute,
    *,
    optional: bool = False,
    name: str = "",
    default: Any = REQUIRED,
    kw_only: bool = False,
) -> Any:
    """A property. `default=None` makes it optional. Any other default is stored in each op that is given no value,
    unless the property is `optional` too."""
    arity = _arity(optional or default is None, False)
    return FieldDeclaration("properties", constraint, arity=arity, name=name, default=default, kw_only=kw_only)


def region(
    constraint: Constraint | None = None, *, variadic: bool = False, name: str = "", init: Literal[False] = False
) -> Any:
    """A `Region`. The constructor makes it empty, or takes it from `regions`."""
    return FieldDeclaration("regions", constraint, arity=_arity(False, variadic), name=name)


def successor(*, variadic: bool = False, name: str = "", default: Any = REQUIRED, kw_only: bool = False) -> Any:
    """A `Block` to branch to, or a sequence of them."""
    return FieldDeclaration(
        "successors", None, arity=_arity(False, variadic or default == ()), name=name, kw_only=kw_only
    )
