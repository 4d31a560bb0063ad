"""Decides for each tensor operand whether its op may use its buffer in place.

Each tensor starts in a group of its own. Using an operand in place merges its group with those of its aliases, and
adds the op's write if it has one. That is allowed unless the merged group would have a write together with read-only
memory, a write that spoils a read, or a write that several threads make. No group ever holds such a pair, so only the
pairs that a merge brings together are checked. Ops are taken last first, which keeps chains of updates in one buffer.
"""

from __future__ import annotations

from random import Random
from typing import final

from brogue.conversions.bufferize.conflicts import Conflict, ConflictFinder
from brogue.conversions.bufferize.graph import Access, Link, Place, Tensor
from brogue.conversions.bufferize.groups import Group, Read
from brogue.conversions.bufferize.survey import Survey
from brogue.interfaces.bufferizable import SAME_BUFFER
from brogue.interfaces.calls import FunctionLike
from brogue.ir.core import Value
from brogue.ir.traits import RETURN_LIKE


@final
class Analysis:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.groups: dict[Tensor, Group] = {}
        self.conflicts: list[Conflict] = []  # the reason for each copy
        self._finder = ConflictFinder()

    def run(self) -> None:
        places = self.survey.places
        for tensor in self.survey.tensors.values():
            self.groups[tensor] = _group_of_one(tensor)
        for sharing in self.survey.sharing:
            self._merge(list(dict.fromkeys([self.groups[tensor] for tensor in sharing])))
        for place in places:
            _check_supported(place)
            for access in place.accesses:
                if access.is_forced:
                    self._force(access)
        for place in self._in_order(places):
            for access in place.accesses:
                if not access.is_forced:
                    conflict = self._try_in_place(access)
                    if conflict is not None:
                        self.conflicts.append(conflict)
        for place in places:
            for result in place.results:
                result.same_as = self._same_buffer_source(result)

    def are_same_buffer(self, first: Value, second: Value) -> bool:
        tensors = self.survey.tensors
        if first not in tensors or second not in tensors:
            return False
        return tensors[first].representative() is tensors[second].representative()

    def _in_order(self, places: list[Place]) -> list[Place]:
        options = self.survey.options
        if options.heuristic == "top-down":
            return places
        ordered = places[::-1]
        if options.heuristic == "fuzzer":
            Random(options.fuzzer_seed).shuffle(ordered)
        elif options.heuristic == "bottom-up-from-terminators":
            ordered = list(dict.fromkeys(_feeding_terminators(places) + ordered))
        return ordered

    def _force(self, access: Access) -> None:
        conflict = self._try_in_place(access)
        if conflict is not None:
            fault = "would write to read-only buffer" if conflict.read is None else "cannot avoid RaW conflict"
            raise conflict.write.place.op.error(f"not bufferizable under the given constraints: {fault}")

    def _try_in_place(self, access: Access) -> Conflict | None:
        """Make an operand in place, or say why it cannot be."""
        groups = [self.groups[access.tensor]]
        for link in access.links:
            if self.groups[link.target] not in groups:
                groups.append(self.groups[link.target])
        if len(groups) > 1 or access.writes or access.held_until:
            is_racing = access.writes and self.survey.options.checks_parallel_regions and _is_racing(access)
            exclusive = Read(access, True) if access.held_until else None
            conflict = _forbidden_write(groups, access, is_racing) or self._spoilt_read(groups, access, exclusive)
            if conflict is not None:
                return conflict
            group = self._merge(groups)
            if access.writes:
                group.add_write(access)
            if is_racing:
                group.racing_write = access
            if exclusive is not None:
                group.reads.append(exclusive)
        access.is_in_place = True
        return None

    def _spoilt_read(self, groups: list[Group], access: Access, exclusive: Read | None) -> Conflict | None:
        for group in groups:
            conflict = self._spoilt_by(access, group) if access.writes else None
            if conflict is None and exclusive is not None:
                conflict = self._spoiling(exclusive, group)
            if conflict is not None:
                return conflict
        for reading in groups:
            for writing in groups:
                if reading is not writing:
                    conflict = self._across(reading, writing)
                    if conflict is not None:
                        return conflict
        return None

    def _across(self, reading: Group, writing: Group) -> Conflict | None:
        if len(reading.reads) <= len(writing.writes):
            for read in reading.reads:
                conflict = self._spoiling(read, writing)
                if conflict is not None:
                    return conflict
        else:
            for write in writing.writes:
                conflict = self._spoilt_by(write, reading)
                if conflict is not None:
                    return conflict
        return None

    def _spoiling(self, read: Read, group: Group) -> Conflict | None:
        for at in group.writes_within(read):
            conflict = self._finder.between(read, group.writes[at])
            if conflict is not None:
                return conflict
        return None

    def _spoilt_by(self, write: Access, group: Group) -> Conflict | None:
        position = write.place.start
        for reads in group.reads_near(position):
            for read in reads:
                if read.start <= position <= read.end:
                    conflict = self._finder.between(read, write)
                    if conflict is not None:
                        return conflict
        return None

    def _merge(self, groups: list[Group]) -> Group:
        largest = groups[0]
        for group in groups:
            if group.size() > largest.size():
                largest = group
        for group in groups:
            if group is not largest:
                largest.absorb(group)
                for member in group.members:
                    self.groups[member] = largest
        return largest

    def _same_buffer_source(self, result: Tensor) -> Tensor | None:
        """The earlier tensor whose very buffer `result` gets, whichever way control goes."""
        found: Tensor | None = None
        for link in result.sources:
            source = link.access.tensor.representative()
            if not (link.access.is_in_place and self._is_same(link)) or (found is not None and found is not source):
                return None
            found = source
        return None if found is result else found

    def _is_same(self, link: Link) -> bool:
        if link.same_if:
            return all(self.are_same_buffer(first, second) for first, second in link.same_if)
        return link.relation == SAME_BUFFER


def _group_of_one(tensor: Tensor) -> Group:
    owner = tensor.scope.owner
    group = Group(tensor, tensor.maker is None and owner is not None and isinstance(owner.op, FunctionLike))
    has_elements = not tensor.is_undefined()
    for access in tensor.uses:
        # A view that is read counts as a read here, where it may turn out to be a copy.
        if access.reads or access.passes_on_reads():
            group.is_read = True
            if has_elements:
                group.reads.append(Read(access, False))
    return group


def _check_supported(place: Place) -> None:
    op = place.op
    if place.is_known and op.name == "bufferization.to_tensor":
        if op.get_attribute("restrict") is None and op.result.is_used:
            raise op.error("to_tensor ops without `restrict` are not supported by One-Shot Analysis")


def _is_racing(write: Access) -> bool:
    """Whether the write is in a parallel loop, and goes to memory from outside it."""
    region = write.place.scope.parallel_region
    return region is not None and any(each.scope.parallel_region is not region for each in write.tensor.origins)


def _forbidden_write(groups: list[Group], access: Access, is_racing: bool) -> Conflict | None:
    write = access if access.writes else None
    racing = access if is_racing else None
    read_only: Tensor | None = None
    is_read = False
    for group in groups:
        if write is None and group.writes:
            write = group.writes[0]
        racing = racing or group.racing_write
        read_only = read_only or group.read_only
        is_read = is_read or group.is_read
    if write is not None and read_only is not None:
        return Conflict(write, read_only, None)
    return Conflict(racing, racing.tensor, racing) if racing is not None and is_read else None


def _feeding_terminators(places: list[Place]) -> list[Place]:
    """The ops that make what each region gives back, from there upward, as far as they are in that region."""
    found: dict[Place, None] = {}
    for place in places:
        if place.op.has_trait(RETURN_LIKE) or place.op.name == "scf.condition":
            found[place] = None
            pending = [access.tensor for access in place.accesses]
            while pending:
                tensor = pending.pop()
                maker = tensor.maker
                if maker is not None and maker.scope.owner is place.scope.owner and maker not in found:
                    found[maker] = None
                    pending += [link.access.tensor for link in tensor.sources]
    return list(found)
