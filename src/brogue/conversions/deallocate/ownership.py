"""Has each block free the buffers that it owns, except those that it hands on.

A block owns what it allocates and what its calls return. Wherever control flow carries a buffer, an `i1` goes with it
that says whether the receiver now owns it. A branch hands on its operands and the buffers that are still live. Nothing
is handed into a region op or a callee, since the block around them outlasts them. A function hands each result to its
caller, as a separate allocation: it returns a clone of what it does not own.

Buffers that came into a block together, as its arguments or as one op's results, form a batch. Only buffers of one
batch can own the same allocation, so each batch is freed by itself.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.analysis.dominance import reverse_post_order
from brogue.analysis.symbols import SymbolTables
from brogue.conversions.deallocate.aliases import Aliases, passes_buffers_on
from brogue.conversions.deallocate.flags import Flag, address_of, both, negated, value_of
from brogue.conversions.deallocate.liveness import live_buffers
from brogue.conversions.deallocate.simplifying import Entry, Retained
from brogue.dialects import arith, bufferization, cf, func, memref, scf
from brogue.dialects.bufferization.attributes import MANUAL_DEALLOCATION
from brogue.dialects.memref.buffers import is_buffer
from brogue.interfaces.branches import BranchLike
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.regions import RegionBranchLike, is_region_terminator
from brogue.ir.attributes import ArrayAttr, DictionaryAttr
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region, Value, position_of
from brogue.ir.effects import FREE, own_effects
from brogue.ir.elements import DenseArrayAttr, i32_array
from brogue.ir.traits import RETURN_LIKE
from brogue.ir.types import I1, BaseMemRefType, FunctionType, MemRefType
from brogue.rewrite import Rewriter

Batch = list[Entry]

MANUAL_BUFFERS = "brogue.manual_buffers"
"""Lists the results of a call, or the operands of a return or a free, that are buffers which the program manages."""


def _buffers(values: Sequence[Value]) -> list[Value]:
    return [value for value in values if is_buffer(value)]


def _is_managed_allocation(op: Operation) -> bool:
    return isinstance(op, memref.Alloc | bufferization.Clone) and MANUAL_DEALLOCATION not in op.attributes


def _extended(op: Operation, operands: Sequence[Value], flag_count: int, rewriter: Rewriter) -> Operation:
    """An op that takes the place of `op`, with more operands at the end, and with so many more results of type `i1`."""
    attributes = {**op.properties, **op.attributes}
    segments, described = attributes.get("operandSegmentSizes"), attributes.get("res_attrs")
    if isinstance(segments, DenseArrayAttr):
        attributes["operandSegmentSizes"] = i32_array([*segments.values[:-1], segments.values[-1] + len(operands)])
    if isinstance(described, ArrayAttr):
        attributes["res_attrs"] = ArrayAttr([*described.elements, *[DictionaryAttr({})] * flag_count])
    regions = [Region(region.blocks) for region in op.regions]
    types = [*op.result_types, *[I1] * flag_count]
    return rewriter.insert(create_op(op.spec, [*op.operands, *operands], types, attributes, regions))


def _manual_places(op: Operation) -> Sequence[int]:
    places = op.get_attribute(MANUAL_BUFFERS)
    return [int(at) for at in places.values] if isinstance(places, DenseArrayAttr) else ()


def _owned_results(op: Operation) -> list[Value]:
    manual = _manual_places(op)
    return [buffer for buffer in _buffers(op.results) if buffer.index not in manual]


class _Deallocator:
    def __init__(self, root: Operation, flagged: set[Operation]) -> None:
        self._flagged = flagged  # the functions that return a flag for each buffer, and so never clone
        self._symbols = SymbolTables()
        self._aliases = Aliases(root, self._allocates)
        self._rewriter = Rewriter()
        self._replaced: dict[Value, Value] = {}  # the results of ops that were remade with flags
        self._managed: dict[Value, list[tuple[Value, Operation]]] = {}  # the buffers to be freed, by their classes
        for op in root.walk():
            if _is_managed_allocation(op) or isinstance(op, CallLike):
                for buffer in _owned_results(op):
                    self._managed.setdefault(self._aliases.class_of(buffer), []).append((buffer, op))

    def run(self, function: FunctionLike) -> None:
        with self._rewriter:
            self._region(function.function_body, function)

    def _current(self, buffer: Value) -> Value:
        return self._replaced.get(buffer, buffer)

    def _allocates(self, call: Operation) -> bool:
        return not self._returns_flags(call) and not _manual_places(call)

    def _returns_flags(self, call: Operation) -> bool:
        return (
            bool(self._flagged)
            and isinstance(call, func.Call)
            and self._symbols.lookup(call, call.callee) in self._flagged
        )

    def _region(self, region: Region, owner: Operation) -> None:
        if region.is_empty:
            return
        blocks = list(dict.fromkeys(reverse_post_order(region) + region.blocks))
        live = {
            block: [buffer for buffer in buffers if self._aliases.class_of(buffer) in self._managed]
            for block, buffers in live_buffers(region).items()
        }
        incoming: dict[Block, Batch] = {}
        for block in blocks:
            received = _buffers(block.arguments) + live[block]
            if block.is_entry:
                received = []
                if isinstance(owner, RegionBranchLike) and passes_buffers_on(owner):
                    received = _buffers(owner.target_inputs(region))
            incoming[block] = [(buffer, block.add_argument(I1)) for buffer in received]
        for block in blocks:
            received_batch = [(self._current(buffer), flag) for buffer, flag in incoming[block]]
            batches = [received_batch, *map(self._op, block.ops)]
            self._end(block, [batch for batch in batches if batch], owner, live)

    def _op(self, op: Operation) -> Batch:
        """Handle the op's regions, and return the buffers that it may give the block to own."""
        if isinstance(op, FunctionLike):
            return []
        self._check(op)
        for region in op.regions:
            self._region(region, op)
        results = _buffers(op.results)
        if isinstance(op, RegionBranchLike) and passes_buffers_on(op):
            entering = next((op.edge_operands(None, target) for target in op.region_targets(None)), ())
            return self._with_flags(op, len(_buffers(entering)))
        if self._returns_flags(op):
            return self._with_flags(op, 0)
        if results and (isinstance(op, CallLike) or _is_managed_allocation(op)):
            return [(buffer, True) for buffer in _owned_results(op)]
        return []

    def _check(self, op: Operation) -> None:
        if isinstance(op, bufferization.Dealloc):
            raise op.error("No deallocation operations must be present when running this pass!", named=False)
        if not any(map(is_buffer, op.operands)):
            return
        if isinstance(op, memref.Store) and is_buffer(op.value):
            self._refuse_managed(op, op.value, "stores a buffer in memory, so nothing tells when it may be freed")
        for effect in own_effects(op) or ():
            if effect.kind == FREE and effect.value is not None and is_buffer(effect.value):
                if MANUAL_DEALLOCATION not in op.attributes:
                    raise op.error("memory free side-effect on MemRef value not supported!", named=False)
                if _manual_places(op):
                    continue
                self._refuse_managed(op, effect.value, "may free a buffer that is also freed automatically")

    def _refuse_managed(self, op: Operation, buffer: Value, message: str) -> None:
        for made, maker in self._managed.get(self._aliases.class_of(buffer), ()):
            if self._aliases.may_alias(buffer, made):
                raise op.error(message).note(f"to free it yourself, add '{MANUAL_DEALLOCATION}'", position_of(maker))

    def _with_flags(self, op: Operation, entering: int) -> Batch:
        """Give the op a false flag for each buffer that enters it, and a result for each that leaves it."""
        leaving = _buffers(op.results)
        if not entering and not leaving:
            return []
        self._rewriter.focus(op)
        new = _extended(op, [value_of(False)] * entering if entering else [], len(leaving), self._rewriter)
        results, count = new.results, len(op.results)
        for old in leaving:
            self._aliases.add_alias(results[old.index], old)
            self._replaced[old] = results[old.index]
        batch: Batch = [(results[old.index], flag) for old, flag in zip(leaving, results[count:], strict=True)]
        self._rewriter.replace(op, results[:count])
        return batch

    def _end(self, block: Block, batches: list[Batch], owner: Operation, live: dict[Block, list[Value]]) -> None:
        end = block.last_op
        if end is None:
            return
        self._rewriter.focus(end)
        if end.successors:
            self._branch(end, batches, live)
        elif isinstance(owner, FunctionLike) and end.has_trait(RETURN_LIKE):
            self._return(end, batches, owner in self._flagged)
        elif passes_buffers_on(owner) and is_region_terminator(end):
            owned = self._release(batches, _buffers(end.operands))
            _append_operands(end, [value_of(owned[buffer]) for buffer in _buffers(end.operands)])
        elif not end.spec.is_terminator and end.spec.registered:
            self._rewriter.point_at_end(block)
            self._release(batches, [])
        else:
            used = [buffer for op in end.walk() for buffer in _buffers(op.operands)]
            if any(flag is not False for flag in self._release(batches, used).values()):
                raise end.error("may use or pass on a buffer that its block must free, and does not say how")

    def _release(self, batches: list[Batch], kept: Sequence[Value]) -> dict[Value, Flag]:
        """Free what is owned, but for the memory of `kept`. Returns whether each of those is owned."""
        retained = Retained(kept, self._aliases)
        for batch in batches:
            entries = retained.take_over(
                [each for each in batch if self._aliases.class_of(each[0]) in self._managed], False
            )
            for members in retained.independent_sets(entries):
                if len(members) > 1 or retained.sharing(members[0][0]):
                    self._require_comparable(members[0][0])
                retained.free([(self._allocation_of(buffer), flag) for buffer, flag in members])
        return retained.owned

    def _require_comparable(self, buffer: Value) -> None:
        view = self._aliases.shifting_view(buffer)
        if view is not None:
            raise view.error("hides the address by which its buffer must be told from others when they are freed")

    def _allocation_of(self, buffer: Value) -> Value:
        """A buffer that starts where the allocation does, as `memref.dealloc` needs."""
        type = buffer.type
        if buffer.op is not None and _is_managed_allocation(buffer.op):
            return buffer
        if not isinstance(type, MemRefType):
            start = MemRefType([], type.element_type, None, type.memory_space)
            base = memref.ReinterpretCast(buffer, [], [], [], [0], [], [], result_types=[start]).result
        elif type.strides_and_offset() is not None:
            base = memref.ExtractStridedMetadata(buffer).base_buffer
        else:
            return buffer
        self._aliases.add_alias(base, buffer)
        return base

    def _branch(self, end: Operation, batches: list[Batch], live: dict[Block, list[Value]]) -> None:
        """Where control divides, each edge gets a block of its own to free buffers in."""
        block, successors = end.parent_block, end.successors
        assert block is not None and block.parent_region is not None
        if not batches and not any(live[each] or _buffers(each.arguments) for each in successors):
            return
        if not isinstance(end, BranchLike) or any(map(end.produced_operand_count, range(len(successors)))):
            raise end.error("does not say which values it passes to its successors, so buffers cannot be freed")
        following = block.next_block
        for index, successor in enumerate(successors):
            operands = list(end.successor_operands(index))
            if len(successors) > 1:
                end.set_successor_operands(index, [])
                end.set_successor(index, self._rewriter.add_block(block.parent_region, (), following))
            kept = _buffers(operands) + [self._current(buffer) for buffer in live[successor]]
            owned = self._release(batches, kept)
            operands += [value_of(owned[buffer]) for buffer in kept]
            if len(successors) > 1:
                cf.Branch(successor, operands)
            else:
                end.set_successor_operands(index, operands)

    def _return(self, end: Operation, batches: list[Batch], returns_flags: bool) -> None:
        operands = end.operands
        returned = _buffers(operands)
        owned = self._release(batches, returned)
        if returns_flags:
            _append_operands(end, [value_of(owned[buffer]) for buffer in returned])
            return
        earlier: dict[Value, list[Entry]] = {}
        manual = _manual_places(end)
        for at, buffer in sorted(enumerate(operands), key=lambda pair: pair[0] not in manual):
            if is_buffer(buffer):
                others = earlier.setdefault(self._aliases.class_of(buffer), [])
                flag = self._is_first(buffer, others, owned[buffer])
                if at not in manual:
                    end.set_operand(at, _owned_version(buffer, flag))
                if flag is not False:
                    others.append((buffer, flag))

    def _is_first(self, buffer: Value, others: list[Entry], flag: Flag) -> Flag:
        """Whether the buffer is owned, and none of `others` hands its allocation to the caller already."""
        for other, is_handed in others:
            if flag is not False and self._aliases.may_alias(buffer, other):
                is_same: Flag = True
                if not self._aliases.must_alias(buffer, other):
                    self._require_comparable(buffer)
                    is_same = arith.CmpI("eq", address_of(buffer), address_of(other)).result
                flag = both(flag, negated(both(is_handed, is_same)))
        return flag


def _append_operands(op: Operation, operands: Sequence[Value]) -> None:
    if operands:
        op.set_operands([*op.operands, *operands])


def _owned_version(buffer: Value, is_owned: Flag) -> Value:
    if is_owned is True:
        return buffer
    if is_owned is False:
        return bufferization.Clone(buffer, result_types=[buffer.type]).result
    choice = scf.If.build(is_owned, [buffer.type])
    with choice.then_region:
        scf.Yield([buffer])
    with choice.else_region:
        scf.Yield([_owned_version(buffer, False)])
    return choice.result


def _only_called_directly(root: Operation) -> list[func.Func]:
    """The private functions in `root` whose signatures can be changed."""
    taken = {op.value for op in root.walk(func.Constant)}
    functions = [op for op in root.walk(func.Func) if op is not root and not op.is_external]
    return [function for function in functions if function.visibility == "private" and function.sym_name not in taken]


def insert_deallocations(root: Operation, private_flags: bool) -> None:
    flagged = _only_called_directly(root) if private_flags else []
    deallocator = _Deallocator(root, set(flagged))
    for op in root.walk():
        if isinstance(op, FunctionLike):
            deallocator.run(op)
    for function in flagged:
        count = sum(isinstance(type, BaseMemRefType) for type in function.output_types)
        if function.res_attrs is not None:
            function.res_attrs = [*function.res_attrs, *[DictionaryAttr({})] * count]
        function.function_type = FunctionType(function.input_types, [*function.output_types, *[I1] * count])
