"""Gives values and blocks the names that MLIR's printer gives them."""

from __future__ import annotations

from importlib import import_module
from typing import Final, final

from brogue.ir.core import Block, Operation, Region, Value, result_count, results_of
from brogue.ir.locations import Location, NameLoc
from brogue.support.interning import remember
from brogue.text.printing.options import PrintOptions

_NUMBERS_KEPT: Final = 4096
_numbers: Final = [""] * _NUMBERS_KEPT
_sanitized: Final[dict[str, str]] = {}


def _numbered(number: int) -> str:
    if number >= _NUMBERS_KEPT:
        return f"%{number}"
    if not _numbers[number]:
        _numbers[number] = f"%{number}"
    return _numbers[number]


def _sanitize(hint: str) -> str:
    name = _sanitized.get(hint)
    if name is None:
        pieces = ["%"]
        for byte in hint.encode("utf-8", "surrogateescape"):
            character = chr(byte)
            keep = byte < 128 and (character.isalnum() or character in "$._-")
            if keep:
                pieces.append(character)
            else:
                pieces.append("_" if byte == 32 else format(byte, "X"))
        if "0" <= pieces[1][0] <= "9":  # also where an escape gives the digit, which MLIR could not read back
            pieces[0] = "%_"
        name = remember(_sanitized, hint, "".join(pieces))
    return name


def _location_name(location: Location | None) -> str:
    """The first name in a location."""
    pending: list[object] = [location]
    while pending:
        found = pending.pop()
        if isinstance(found, NameLoc):
            return found.name
        if isinstance(found, Location):
            pending += found.children()[::-1]
    return ""


def _stands_alone(op: Operation) -> bool:
    return op._spec.is_isolated and not op._uses


@final
class _Visit:
    """A region to name, with the counters as its parent region left them."""

    def __init__(self, region: Region, values: int, arguments: int, conflicts: int, taken: int) -> None:
        self.region = region
        self.values = values
        self.arguments = arguments
        self.conflicts = conflicts
        self.taken = taken


@final
class Names:
    """The names of all values and blocks in `root`.

    If the `whole` of it is to be printed, functions and their like are named as they are reached, which keeps the
    table small and the ops in the processor's cache.
    """

    def __init__(self, root: Operation, options: PrintOptions, whole: bool) -> None:
        self.values: dict[Value, str] = {}
        self.blocks: dict[Block, int] = {}
        self.labels: dict[Block, str] = {}  # for the blocks that are not named after their number
        self.definitions: dict[Operation, str] = {}  # such as `%a, %b:2`, for ops with several results
        self._use_hooks = not options.generic
        self._use_locations = options.name_locations_as_prefix
        self._next_value = 0
        self._next_argument = 0
        self._next_conflict = 0
        self._taken: set[str] = set()
        self._taken_in_order: list[str] = []
        self._may_postpone = whole and not options.generic
        self.postponed: dict[Region, _Visit] = {}
        self._given = options.names or None
        self._kept: dict[Value | Block, str] = {}
        if self._given is not None:  # few runs need this module
            self._kept = import_module("brogue.text.printing.given_names").names_to_keep(root, self._given)
        self._reserved = set(self._kept.values())
        if result_count(root):
            self._name_results(root)
        self._name_all([_Visit(region, 0, 0, 0, 0) for region in root._parts.regions])

    def enter(self, op: Operation) -> None:
        """Start a new table with the names inside an isolated op that is about to be printed."""
        self.values = {result: self.values[result] for result in results_of(op)}
        self._name_all([self.postponed.pop(region) for region in op._parts.regions])

    def label(self, block: Block) -> str:
        number = self.blocks.get(block)
        return "INVALIDBLOCK" if number is None else self.labels.get(block) or f"^bb{number}"

    def _name_all(self, pending: list[_Visit]) -> None:
        while pending:
            visit = pending.pop()
            if self._use_hooks:  # the generic form numbers all values apart
                self._next_value = visit.values
                self._next_argument = visit.arguments
                self._next_conflict = visit.conflicts
            while len(self._taken_in_order) > visit.taken:
                self._taken.remove(self._taken_in_order.pop())
            for region in self._name_region(visit.region):
                taken = len(self._taken_in_order)
                inner = _Visit(region, self._next_value, self._next_argument, self._next_conflict, taken)
                owner = region._parent
                if self._may_postpone and taken == 0 and owner is not None and _stands_alone(owner):
                    self.postponed[region] = inner
                else:
                    pending.append(inner)

    def _name_region(self, region: Region) -> list[Region]:
        """Returns the regions directly inside."""
        owner = region._parent
        if self._use_hooks and owner is not None and owner._spec.argument_names is not None:
            for argument, hint in owner._spec.argument_names(owner, region):
                self.values[argument] = self._name_for(argument, hint)
        if self._given is not None:
            self._label_blocks(region)
        elif self._use_hooks and owner is not None and owner._spec.block_names is not None:
            self._name_blocks(region, list(owner._spec.block_names(owner)))
        nested: list[Region] = []
        for number, block in enumerate(region.blocks):
            self.blocks[block] = number
            for argument in block._arguments:
                if argument not in self.values:
                    hint = ""
                    if number == 0:
                        hint = f"arg{self._next_argument}"
                        self._next_argument += 1
                    self.values[argument] = self._name_for(argument, hint)
            op = block._first
            while op is not None:
                if op._result is not None or op._parts.results:
                    self._name_results(op)
                if op._parts.regions:
                    nested += op._parts.regions
                op = op._next
        return nested

    def _name_blocks(self, region: Region, hints: list[tuple[Block, str]]) -> None:
        taken = {f"^bb{number}" for number in range(len(region.blocks))}
        for block, hint in hints:
            if hint and block._parent is region:
                label = "^" + _sanitize(hint)[1:]
                while label in taken:
                    label += f"_{len(taken)}"
                taken.add(label)
                self.labels[block] = label

    def _label_blocks(self, region: Region) -> None:
        used = {self._kept[block] for block in region.blocks if block in self._kept}
        for number, block in enumerate(region.blocks):
            label = self._kept.get(block)
            if label is None:
                label = f"^bb{number}"
                while label in used:
                    label += "_"
            self.labels[block] = label

    def _name_for(self, value: Value, hint: str) -> str:
        if self._use_locations:
            hint = _location_name(value.location) or hint
        if self._given is None:
            return self._name(hint)
        name = self._kept.get(value)
        if name is None:
            given = self._given.get(value, "")
            hint = given if given and not given.isdigit() else hint
            while name is None or name in self._reserved:
                name = self._name(hint)
        return name

    def _name_results(self, op: Operation) -> None:
        hook = op._spec.result_names if self._use_hooks else None
        hints = None if hook is None else hook(op)
        if op._result is not None:
            only = ""
            if hints is not None and hints:
                only = hints if isinstance(hints, str) else hints[0] or ""
            self.values[op._result] = self._name_for(op._result, only)
            return
        results = op._parts.results
        starts: dict[int, str] = {}  # each hint starts a group of results
        listed: list[str | None] = [hints] if isinstance(hints, str) else list(hints or ())
        if self._given is not None and any(result in self._given for result in results):
            listed = ["" if result in self._given else None for result in results]
        for index, hint in enumerate(listed):
            if hint is not None and index < len(results):
                starts[index] = self._name_for(results[index], hint)
        if 0 not in starts:
            starts[0] = self._name_for(results[0], "")
        bounds = [*sorted(starts), len(results)]
        groups = []
        for at, start in enumerate(bounds[:-1]):
            name, size = starts[start], bounds[at + 1] - start
            groups.append(name if size == 1 else f"{name}:{size}")
            for offset in range(size):
                self.values[results[start + offset]] = name if size == 1 else f"{name}#{offset}"
        self.definitions[op] = ", ".join(groups)

    def _name(self, hint: str) -> str:
        if not hint:
            self._next_value += 1
            return _numbered(self._next_value - 1)
        name = stem = _sanitize(hint)
        while name in self._taken:
            name = f"{stem}_{self._next_conflict}"
            self._next_conflict += 1
        self._taken.add(name)
        self._taken_in_order.append(name)
        return name
