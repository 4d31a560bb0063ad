"""Describes a batch of a project's files, losing as little as it can of what does not evaluate.

A project is written for one revision of MLIR, which may not be the one that was given. So the files are evaluated with
each list of include folders in turn, until one has no fault; failing that, the one that loses least is taken.
"""

from __future__ import annotations

from typing import Any

from brogue.ods.describing.evaluation import PRELUDE, other_spelling
from brogue.ods.describing.files import describe
from brogue.ods.describing.stand_ins import STAND_INS
from brogue.ods.description import TABLES, ProjectRequest, mistake_entry
from brogue.support.diagnostics import Error, Position
from brogue.tablegen import Fault, Records, evaluate_tolerantly

_MISSING_INCLUDE = "could not find include file '"


def _loss(records: Records) -> tuple[int, int]:
    return sum(fault.is_loss for fault in records.faults), len(records.faults)


class Attempts:
    """`files` and `absent` cover all attempts, since a change to any of them could change the choice."""

    def __init__(self, request: ProjectRequest) -> None:
        self._paths = request.paths
        self._dialect = request.dialect
        self.files: dict[str, bytes] = {}
        self.absent: set[str] = set()
        self.best = self._evaluate(request.include_dirs, request.defines)
        for folders in request.searches[1:]:
            if self.best.faults:
                self.best = min(self.best, self._evaluate(folders, request.defines), key=_loss)

    def _evaluate(self, folders: list[str], macros: list[str]) -> Records:
        records = evaluate_tolerantly(self._paths, folders, macros, [PRELUDE], STAND_INS)
        self.files |= records.files
        self.absent.update(records.absent_files)
        macro = next(filter(None, (other_spelling(fault.error) for fault in records.faults)), None)
        if macro is None or macro in macros or not any(path.startswith(PRELUDE) for path in records.files):
            return records
        return min(records, self._evaluate(folders, [*macros, macro]), key=_loss)

    def tables(self) -> dict[str, dict[str, Any]]:
        faults = list(self.best.faults)
        try:
            tables = describe(self.best, self._paths[0])
        except Error as error:
            tables = {table: {} for table in TABLES}
            faults.append(Fault(error, "", True))
        if self._dialect in tables["dialects"]:
            unknown = sorted(self.best.inputs.new_fields)
            sentences = [f"'{field}': the ODS that was found has no such field" for field in unknown]
            own = tables["dialects"][self._dialect]
            own |= {"unhonoured": [*own.get("unhonoured", ()), *sentences]} if sentences else {}
        mistakes = {}
        for number, fault in enumerate(faults):
            entry = mistake_entry("definition", fault.name, fault.error, Position(self._paths[0]), fault.is_loss)
            if entry["message"].startswith(_MISSING_INCLUDE):
                entry["message"] += f"; add `--project DIR` for {_supplier(entry['message'])}"
            mistakes[f"#{number}"] = entry
        tables["mistakes"] = mistakes | tables["mistakes"]
        return tables


def _supplier(message: str) -> str:
    if message.removeprefix(_MISSING_INCLUDE).startswith(("mlir/", "llvm/")):
        return "LLVM's `mlir` folder or its installed include folder"
    return "the checkout that has it, or for the folder in which a build generates it"
