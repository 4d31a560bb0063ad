"""What an evaluation gives."""

from __future__ import annotations

from collections.abc import Iterator

from brogue.support.diagnostics import Diagnostic
from brogue.tablegen.classes import Class
from brogue.tablegen.core import Record, Value
from brogue.tablegen.expansion import Multiclass
from brogue.tablegen.inputs import Inputs


class Records:
    """All the records of an evaluation, in the order of their definition.

    `files` maps each path that was read to its content, and `absent_files` lists the paths where an
    include was looked for in vain: the result holds for as long as both stay true. `dumps` holds
    the notes that `dump` statements wrote.
    """

    def __init__(self, records: dict[str, Record], classes: list[str], inputs: Inputs, dumps: list[Diagnostic]) -> None:
        self.class_names = classes
        self.files = inputs.contents
        self.absent_files = list(inputs.absent)
        self.dumps = dumps
        self.is_tolerant = inputs.is_tolerant
        self.faults = inputs.faults  # of a tolerant evaluation
        self.inputs = inputs
        self.classes: dict[str, Class] = {}  # these three are filled in by `survey`
        self.multiclasses: dict[str, Multiclass] = {}
        self.variables: dict[str, Value] = {}
        self._records = records

    @property
    def errors(self) -> list[Diagnostic]:
        """Those of the `faults` that do not merely follow from an earlier one."""
        found: list[Diagnostic] = []
        lost: list[str] = []
        lines: set[tuple[str, int]] = set()
        for fault in self.faults:
            error = fault.error.diagnostics[0]
            line = ("", 0) if error.position is None else (error.position.file, error.position.line)
            if line not in lines and not any(f"'{name}'" in error.message.partition(";")[0] for name in lost):
                found.append(error)
            if error.message.startswith("could not find include"):  # anything may be missing from here on
                break
            lines.add(line)
            lost += [fault.name] if fault.name else []
        return found

    def get(self, name: str) -> Record | None:
        return self._records.get(name)

    def derived_from(self, class_name: str) -> list[Record]:
        return [record for record in self._records.values() if record.is_a(class_name)]

    def __getitem__(self, name: str) -> Record:
        return self._records[name]

    def __contains__(self, name: str) -> bool:
        return name in self._records

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records.values())

    def __len__(self) -> int:
        return len(self._records)
