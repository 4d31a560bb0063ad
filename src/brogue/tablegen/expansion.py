"""Statements whose effect waits: those inside a foreach, an if or a multiclass."""

from __future__ import annotations

from typing import Final

from brogue.support.diagnostics import Error
from brogue.tablegen.classes import Check, FieldResolver, Parameters, Prototype
from brogue.tablegen.core import EXPANSION, Binding, Resolver, State, Value, Variable
from brogue.tablegen.inputs import NOWHERE
from brogue.tablegen.types import Type
from brogue.tablegen.values import List, number_of

_STEPS_PER_KEPT_ENTRY: Final = 100  # every defm copies it again, so a multiclass must stay small


class Block:
    """A foreach over `subject`; or, with no `variable`, the branch of an if that runs when `subject` is `wanted`."""

    def __init__(self, variable: Variable | None, subject: Value, location: int, wanted: bool = True) -> None:
        self.variable = variable
        self.subject = subject
        self.location = location
        self.wanted = wanted
        self.entries: list[Prototype | Block | Check] = []

    def rounds(self, subject: Value) -> list[Value] | None:
        """One value for each time that the entries run, if that is known."""
        if self.variable is not None:
            return subject.items if isinstance(subject, List) else None
        truth = number_of(subject)
        if truth is None:
            return None
        return [subject] if (truth != 0) == self.wanted else []


class Multiclass:
    def __init__(self, name: str, location: int) -> None:
        self.location = location
        self.parameters = Parameters(name + "::", EXPANSION)
        self.entries: list[Prototype | Block | Check] = []


class Defset:
    def __init__(self, element: Type, location: int) -> None:
        self.element = element
        self.location = location
        self.records: list[Value] = []


class _Substitution(Resolver):
    """The arguments of a multiclass, if any, and the variables of the loops around an entry."""

    def __init__(self, state: State, arguments: Binding | None, items: dict[Variable, Value]) -> None:
        super().__init__(state, EXPANSION)
        self.arguments = arguments
        self.items = items

    def lookup(self, variable: Variable) -> Value:
        item = self.items.get(variable)
        if item is not None:
            return item
        return variable if self.arguments is None else self.arguments.lookup(variable)

    def with_item(self, variable: Variable | None, item: Value) -> _Substitution:
        if variable is None:
            return self
        items = self.items.copy()
        items[variable] = item
        return _Substitution(self.state, self.arguments, items)


class Expander:
    """Takes each entry that the parser makes, and carries it out as soon as it can."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.blocks: list[Block] = []
        self.multiclass: Multiclass | None = None
        self.defsets: list[Defset] = []

    def add(self, entry: Prototype | Block | Check) -> None:
        multiclass = self.multiclass
        if self.blocks:
            self.blocks[-1].entries.append(entry)
        elif isinstance(entry, Block):
            output = None if multiclass is None else multiclass.entries
            self._expand_block(entry, _Substitution(self.state, None, {}), multiclass is None, output)
        elif multiclass is not None:
            self.state.spend(_STEPS_PER_KEPT_ENTRY)
            multiclass.entries.append(entry)
        else:
            self._carry_out(entry)

    def instantiate(self, multiclass: Multiclass, arguments: Binding, location: int) -> list[Prototype | Block | Check]:
        output: list[Prototype | Block | Check] = []
        final = self.multiclass is None and not self.blocks
        self._expand(multiclass.entries, _Substitution(self.state, arguments, {}), final, output, location)
        return output

    def _expand(
        self,
        entries: list[Prototype | Block | Check],
        substitution: _Substitution,
        final: bool,
        output: list[Prototype | Block | Check] | None,
        defm_location: int = NOWHERE,
    ) -> None:
        """Resolve `entries` into `output`; with none, carry them out."""
        self.state.enter()
        for entry in entries:
            if isinstance(entry, Block):
                self._expand_block(entry, substitution, final, output)
                continue
            made: Prototype | Check
            if isinstance(entry, Check):
                self.state.spend(2)
                made = entry.resolved(substitution)
            else:
                self.state.location = entry.locations[0]
                prototype = entry.resolved(substitution)
                if defm_location != NOWHERE:
                    prototype.locations.append(defm_location)
                made = prototype
            if output is None:
                self._carry_out(made)
            else:
                output.append(made)
        self.state.depth -= 1

    def _expand_block(
        self,
        block: Block,
        substitution: _Substitution,
        final: bool,
        output: list[Prototype | Block | Check] | None,
    ) -> None:
        state = self.state
        state.location = block.location
        state.spend(2)
        subject = substitution.resolve(block.subject)
        if final and block.rounds(subject) is None:
            subject = FieldResolver(state, None).resolve(subject)
        rounds = block.rounds(subject)
        if rounds is not None:
            for item in rounds:
                state.spend(2)
                self._expand(block.entries, substitution.with_item(block.variable, item), final, output)
        elif output is not None and not final:
            waiting = Block(block.variable, subject, block.location, block.wanted)
            output.append(waiting)
            self._expand(block.entries, substitution, False, waiting.entries)
        elif block.variable is None:
            raise Error(f"unable to resolve if condition '{subject.show()}' at end of containing scope")
        else:
            raise Error(f"attempting to loop over '{subject.show()}', expected a list")

    def _carry_out(self, entry: Prototype | Check) -> None:
        state = self.state
        if isinstance(entry, Check):
            state.location = entry.location
            entry.run(FieldResolver(state, None))
            return
        state.expanded_at = entry.locations
        record = entry.finish(state)
        for defset in self.defsets:
            if not record.type.is_a(defset.element):
                error = record.error(f"adding record of incompatible type '{record.type.name}' to defset")
                raise error.note("location of defset declaration", state.inputs.position(defset.location))
            defset.records.append(record)
        state.expanded_at = []


def prototypes_in(entries: list[Prototype | Block | Check]) -> list[Prototype]:
    found: list[Prototype] = []
    for entry in entries:
        if isinstance(entry, Block):
            found.extend(prototypes_in(entry.entries))
        elif isinstance(entry, Prototype):
            found.append(entry)
    return found


class _Search(Resolver):
    def __init__(self, state: State, wanted: Variable) -> None:
        super().__init__(state, wanted.needs)
        self.wanted = wanted
        self.found = False

    def lookup(self, variable: Variable) -> Value:
        self.found = self.found or variable is self.wanted
        return variable


def mentions(value: Value, variable: Variable, state: State) -> bool:
    search = _Search(state, variable)
    search.resolve(value)
    return search.found
