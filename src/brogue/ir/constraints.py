"""A named test on a type, an attribute or a region. The stock ones are in `brogue.declare`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, final

from brogue.ir.attributes import UnitAttr
from brogue.ir.enums import Enum
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error
from brogue.support.interning import remember


@final
class Constraint:
    """`summary` completes "must be ..." in messages. Combine constraints with `|`, `&` and `where`.

    Of a type constraint:
    - `storage`: the class that every accepted type has. A dialect's type is then written without its prefix.
    - `syntax`: hand-written syntax for one type, an object with `parse(p)` and `print(p, type)`.
    - `buildable`: the only type accepted, which a syntax need not spell out.

    Of an attribute constraint:
    - `storage`: likewise. A property of another class is refused when the op is read.
    - `kind`: narrows `storage`, where MLIR has a class that brogue has not (a boolean, an array of `i32`).
    - `value_type`: the attribute's type, which a syntax leaves out.
    - `to_python`, `from_python`: between the attribute and the value that accessors give and constructors take.
    - `enum`: the attribute is an integer, written as a keyword of this enum.
    - `syntax`: hand-written syntax, an object with `parse(p)`, `accept(p)` and `print(p, attribute)`.
    - `native`: MLIR holds the property as plain data, so it is never part of an `attr-dict`.
    - `codec`: how bytecode holds a native property, an object with `read(r)` and `write(w, attribute)`.
    """

    def __init__(
        self,
        summary: str,
        test: Callable[[Any], object],
        *,
        storage: Any = None,
        buildable: Type | None = None,
        kind: Callable[[Any], object] | None = None,
        value_type: Type | None = None,
        to_python: Callable[[Any], Any] | None = None,
        from_python: Callable[[Any], Attribute | None] | None = None,
        enum: Enum | None = None,
        syntax: Any = None,
        native: bool = False,
        codec: Any = None,
    ) -> None:
        self.summary = summary
        self.test = test
        self.storage = storage
        self.buildable = buildable
        self.kind = kind
        self.value_type = value_type
        self.to_python = to_python
        self.from_python = from_python
        self.enum = enum
        self.syntax = syntax
        self.native = native
        self.codec = codec
        self.is_flag = storage is UnitAttr  # present or absent: True or False in Python
        self._verdicts: dict[object, bool] = {}

    def accepts(self, term: object) -> bool:
        """Whether a type or attribute passes. Terms are immutable, so the answer is remembered."""
        verdict = self._verdicts.get(term)
        if verdict is None:
            verdict = remember(self._verdicts, term, bool(self.test(term)))
        return verdict

    def can_store(self, term: object) -> bool:
        """Whether a term is of the right kind, whatever else is wrong with it."""
        return (self.storage is None or isinstance(term, self.storage)) and (self.kind is None or bool(self.kind(term)))

    def replace(self, **changes: Any) -> Constraint:
        """A copy with other values for some of the constructor's arguments."""
        fields = "summary test storage buildable kind value_type to_python from_python enum syntax native codec"
        return Constraint(**{field: getattr(self, field) for field in fields.split()} | changes)

    def named(self, summary: str) -> Constraint:
        return self.replace(summary=summary)

    def where(self, test: Callable[[Any], object], summary: str) -> Constraint:
        """This constraint, narrowed by a further test; `summary` is added to this one's."""
        return self.replace(summary=f"{self.summary} {summary}", test=lambda term: self.accepts(term) and test(term))

    def __and__(self, other: Constraint) -> Constraint:
        return self.where(other.accepts, f"and {other.summary}")

    def __or__(self, other: Constraint) -> Constraint:
        return Constraint(f"{self.summary} or {other.summary}", lambda term: self.accepts(term) or other.accepts(term))

    def wrap(self, value: Any) -> Attribute | None:
        """The attribute that stands for a Python value; an attribute stands for itself."""
        if value is None or isinstance(value, Attribute):
            return value
        if self.from_python is None:
            raise Error(f"expected an attribute ({self.summary}), but got {value!r}")
        return self.from_python(value)

    def unwrap(self, attribute: Attribute) -> Any:
        return attribute if self.to_python is None else self.to_python(attribute)

    def __repr__(self) -> str:
        return f"Constraint({self.summary!r})"
