"""What `--one-shot-bufferize` asks of an op on tensors, and what it offers the op in turn.

The pass first asks what the op would do to the buffers of its operands, if it were given those very buffers. It copies
each operand for which that would change a result. Then it has the op make its form on buffers.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple, Protocol

from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.index_lists import Index
from brogue.interfaces.interface import Interface
from brogue.ir.core import Operation, Value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import BaseMemRefType, TensorType

__all__ = [
    "MAYBE_BUFFER",
    "PART_OF_BUFFER",
    "SAME_BUFFER",
    "Alias",
    "BufferTypes",
    "Bufferizable",
    "Buffers",
    "CallSummary",
    "Copies",
    "TensorFacts",
]

SAME_BUFFER: Final = "same"
PART_OF_BUFFER: Final = "part"
MAYBE_BUFFER: Final = "maybe"


class Alias(NamedTuple):
    """A result or block argument whose buffer comes from that of an operand.

    It is the `SAME_BUFFER`, a view of `PART_OF_BUFFER`, or `MAYBE_BUFFER`: either of those, or a new one. A value that
    is an alias of several operands gets the buffer of one of them. If `same_if` lists pairs of values, and each pair
    turns out to have one buffer, then the relation is `SAME_BUFFER` after all.
    """

    value: Value
    relation: str = SAME_BUFFER
    same_if: Sequence[tuple[Value, Value]] = ()


class CallSummary(NamedTuple):
    """What a bufferized function does to its arguments, by their indices, and where its results come from."""

    reads: frozenset[int]
    writes: frozenset[int]
    aliases: dict[int, list[tuple[int, str]]]  # for an argument, results and their relations to it
    shared_results: list[list[int]]  # each list holds results that may share memory
    read_only_results: frozenset[int]


class TensorFacts(Protocol):
    """What the analysis knows when it asks about an op. It has seen the op's regions by then."""

    def is_read(self, value: Value) -> bool:
        """Whether an op reads the elements of a block argument of the op, perhaps through views."""

    def summary_of(self, call: Operation) -> CallSummary | None:
        """What the callee does, if that is known."""


class Copies(Protocol):
    """The decisions of the analysis, and the means to copy a tensor before it is bufferized."""

    def is_analysed(self) -> bool:
        """False under `copy-before-write`, where every operand that is written to is copied."""

    def copy_conflicting(self, op: Operation, before: Operation | None = None) -> None:
        """Copy each operand that cannot be used in place. The copies go before `before`, or else before `op`."""

    def copy_operand(self, op: Operation, index: int) -> None:
        """Give an op a copy of an operand."""

    def are_same_buffer(self, first: Value, second: Value) -> bool:
        """Whether two tensors are known to get one buffer."""

    def isolate_carried(self, end: Operation, arguments: Sequence[Value], own: Sequence[Value]) -> None:
        """Make it safe for the next trip of a loop to write to `arguments`, which get the last operands of `end`.

        `own` are the block arguments that hold the same carried values in the trip that is ending.
        """

    def require_same_buffer(self, end: Operation, message: str, first: Value, second: Value | None) -> None:
        """Raise an error at `end` if a loop carries another buffer than it got, unless the options allow that."""


class BufferTypes(Protocol):
    """The types that tensors will have as buffers."""

    def type_of(self, value: Value) -> BaseMemRefType:
        """The type of the buffer of a tensor."""

    def default_space(self, value: Value) -> Attribute | None:
        """The memory space for a tensor that does not get one from another."""

    def boundary_type(self, type: TensorType, user: Operation) -> BaseMemRefType:
        """The type under which a function takes or returns such a tensor."""

    def callee_of(self, call: Operation) -> Operation | None:
        """The function that a call names."""


class Buffers(BufferTypes, Protocol):
    """What an op needs to make its form on buffers."""

    def of(self, value: Value) -> Value:
        """The buffer of a tensor. Any other value is returned as it is."""

    def allocate(self, type: BaseMemRefType, sizes: Sequence[Value] = ()) -> Value:
        """A new buffer, aligned as the options say. `sizes` has a value for each `?` of the type."""

    def convert(self, buffer: Value, type: Type) -> Value:
        """The buffer under another type: cast if its layout allows that, and else copied."""

    def retype(self, value: Value, type: BaseMemRefType) -> None:
        """Turn a result or block argument into a buffer, for an op that is changed in place."""

    def constant(self, user: Operation, elements: Attribute, type: BaseMemRefType) -> Value:
        """A read-only global buffer with these elements."""


class Bufferizable(Interface):
    """An op on tensors that has a form on buffers. Only `bufferize` must be written.

    The methods that take an `index` are asked about each tensor operand. By default the op reads them all. If it is
    `DestinationStyle`, it writes to its destinations, whose buffers become its results; any other result is taken to
    get a new buffer.
    """

    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        """Whether the operand's elements matter. They do if the op writes only some of them."""
        return True

    def writes_tensor(self, index: int, facts: TensorFacts) -> bool:
        """Whether the op may write to the operand's buffer."""
        return isinstance(self, DestinationStyle) and index in self.destination_indices()

    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        """The values that may get the operand's buffer, or a part of it."""
        if not isinstance(self, DestinationStyle):
            return ()
        destinations = self.destination_indices()
        return (Alias(self.results[destinations.index(index)]),) if index in destinations else ()

    def must_be_in_place(self, index: int) -> bool:
        """Whether the operand may never be copied."""
        return False

    def is_writable_tensor(self, value: Value, facts: TensorFacts) -> bool:
        """Whether other ops may write to the buffer of one of this op's results or block arguments."""
        return True

    def has_elements(self, result: Value) -> bool:
        """False for a result whose elements are undefined, so that they need never be kept or copied."""
        return True

    def sharing_results(self, facts: TensorFacts) -> Sequence[Sequence[Value]]:
        """Groups of results that may share memory with each other, even if all operands are copied."""
        return ()

    def is_elementwise_on(self, first: int, second: int) -> bool:
        """Whether two operands can have one buffer, since each element is read before it is written, and not after."""
        return False

    def inserted_part(self) -> tuple[int, int] | None:
        """For an op that only replaces a part of a tensor, the indices of the new part and of that tensor."""
        return None

    def is_inserted_part(self, value: Value) -> bool:
        """For such an op, whether `value` is exactly the part that it replaces."""
        return False

    def result_sizes(self, result: Value) -> Sequence[Index] | None:
        """Make ops that give the sizes of a result without the result, or return None to have it asked."""
        return None

    def insert_copies(self, copies: Copies) -> None:
        """Copy the operands that the analysis did not allow in place."""
        copies.copy_conflicting(self)

    def incoming_tensors(self, value: Value) -> Sequence[Value]:
        """For a result or block argument at which control flow meets, the values that it may be.

        Its buffer then has a type that fits them all, and `buffer_type` is not asked.
        """
        return ()

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType | None:
        """The type that a result or block argument will have, or None for one that fits any layout."""
        if value.op is self and isinstance(self, DestinationStyle):
            return types.type_of(self.destination_of(value))
        return None

    def bufferize(self, buffers: Buffers) -> Operation | Value | Sequence[Value] | None:
        """Make the ops that do this op's work on buffers, and return what stands for its results.

        New ops go before this one. Those on tensors are bufferized in turn, with all operands in place. The op's
        regions have been bufferized, and their arguments are buffers. To keep the op, change it and return None.
        """
        raise self.error("has the interface Bufferizable, but no method `bufferize`")
