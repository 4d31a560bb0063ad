"""What one evaluation has defined so far, and how much of its allowance it has used."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brogue.support.diagnostics import Diagnostic, Error
from brogue.support.limits import is_too_deep, nesting_message
from brogue.tablegen.inputs import Inputs
from brogue.tablegen.records import Record
from brogue.tablegen.values import Value

if TYPE_CHECKING:
    from brogue.tablegen.classes import Class, Instance

MAX_STEPS: Final = 1_000_000
"""The most work that one statement may cause. A step is about one operator folded."""

_LONGEST_CHAIN: Final = 8


class State:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.classes: dict[str, Class] = {}
        self.records: dict[str, Record] = {}
        self.variables: dict[str, Value] = {}  # top-level defvars and defsets
        self.dumps: list[Diagnostic] = []
        self.location = 0  # the place to blame for an error that names none
        self.instantiating: list[Instance] = []
        self.expanded_at: list[int] = []  # the def being finished, then the defms that it came through
        self.depth = 0
        self.steps = 0
        self._anonymous = 0

    def anonymous_name(self) -> str:
        self._anonymous += 1
        return f"anonymous_{self._anonymous - 1}"

    def find_global(self, name: str) -> Value | None:
        record = self.records.get(name)
        return self.variables.get(name) if record is None else record

    def enter(self) -> None:
        """Go one level deeper; the caller lowers `depth` again."""
        self.depth += 1
        if is_too_deep(self.depth):
            raise Error(nesting_message())
        self.spend(1)

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise Error(f"one statement takes more than the limit of {MAX_STEPS} evaluation steps")

    def locate(self, error: Error) -> Error:
        """Give `error` a place if it has none, and name the instantiations under way."""
        if error.diagnostics[0].position is None:
            self.inputs.place(error, self.location)
        shown: list[int] = []
        for instance in self.instantiating[::-1]:
            if instance.location not in shown and len(shown) < _LONGEST_CHAIN:
                shown.append(instance.location)
                error.note(f"while instantiating '{instance.of.name}' here", self.inputs.position(instance.location))
        for location in self.expanded_at[1 : _LONGEST_CHAIN + 1]:
            error.note("instantiated from multiclass", self.inputs.position(location))
        return error
