"""Says what a `bufferization.dealloc` does with the fewest comparisons of addresses.

Its buffers are split into the classes of `Aliases`, and each class gets an op of its own, which retains only what may
share its memory. A buffer that is surely retained is never freed, and only hands on its condition.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.conversions.deallocate.aliases import Aliases
from brogue.conversions.deallocate.flags import Flag, either, flag_of, value_of
from brogue.dialects import bufferization
from brogue.ir.core import Value
from brogue.rewrite import Rewriter

Entry = tuple[Value, Flag]


class Retained:
    """Buffers that must outlive some deallocations, and whether each has taken over an allocation so far."""

    def __init__(self, buffers: Sequence[Value], aliases: Aliases) -> None:
        self.owned: dict[Value, Flag] = dict.fromkeys(buffers, False)
        self._aliases = aliases
        self._by_class: dict[Value, list[Value]] = {}
        for buffer in self.owned:
            self._by_class.setdefault(aliases.class_of(buffer), []).append(buffer)

    def sharing(self, buffer: Value) -> list[Value]:
        """Those that may share the memory of `buffer`."""
        aliases = self._aliases
        return [each for each in self._by_class.get(aliases.class_of(buffer), ()) if aliases.may_alias(buffer, each)]

    def take_over(self, entries: Sequence[Entry], needs_all_owners: bool) -> list[Entry]:
        """Hand on the conditions of the buffers that are surely retained. Returns the others, each base once.

        Unless `needs_all_owners`, it is enough that some retained buffer takes over each allocation.
        """
        left: dict[Value, Entry] = {}
        for buffer, condition in entries:
            sharing = self.sharing(buffer)
            same = [each for each in sharing if self._aliases.must_alias(buffer, each)]
            if same and (len(same) == len(sharing) or not needs_all_owners):
                for each in same:
                    self.owned[each] = either(self.owned[each], condition)
            elif condition is not False:
                first, earlier = left.get(self._aliases.base_of(buffer), (buffer, False))
                left[self._aliases.base_of(buffer)] = first, either(earlier, condition)
        return list(left.values())

    def free(self, entries: Sequence[Entry]) -> None:
        """Make one op that frees these buffers, unless they turn out to be retained."""
        kept = list(dict.fromkeys(each for buffer, _ in entries for each in self.sharing(buffer)))
        op = bufferization.Dealloc([buffer for buffer, _ in entries], [value_of(flag) for _, flag in entries], kept)
        for buffer, result in zip(kept, op.results, strict=True):
            self.owned[buffer] = either(self.owned[buffer], result)

    def independent_sets(self, entries: Sequence[Entry]) -> list[list[Entry]]:
        """No buffer of one set shares memory with a buffer of another."""
        classes: dict[Value, list[Entry]] = {}
        for entry in entries:
            classes.setdefault(self._aliases.class_of(entry[0]), []).append(entry)
        sets = []
        for members in classes.values():
            if all(self._aliases.is_allocated(buffer) for buffer, _ in members):
                sets += [[entry] for entry in members]
            else:
                sets.append(members)
        return sets


def simplify(op: bufferization.Dealloc, aliases: Aliases, rewriter: Rewriter) -> None:
    retained = Retained(op.retained, aliases)
    with rewriter:
        entries = retained.take_over(list(zip(op.memrefs, map(flag_of, op.conditions), strict=True)), True)
        for members in retained.independent_sets(entries):
            retained.free(members)
        results = [value_of(retained.owned[buffer]) for buffer in op.retained]
    rewriter.replace(op, results)
