"""What an evaluation gives."""

from __future__ import annotations

from collections.abc import Iterator

from brogue.support.diagnostics import Diagnostic
from brogue.tablegen.core import Record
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
        self._records = records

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
