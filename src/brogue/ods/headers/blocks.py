"""Block.h and Region.h."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

from brogue.cpp.closures import always
from brogue.cpp.functions import Special
from brogue.cpp.limits import step
from brogue.cpp.tables import OPAQUE, Header
from brogue.cpp.types import Layout
from brogue.ir.core import Block, Operation, Region
from brogue.ods.headers.diagnostics import CONTEXT, of_class
from brogue.ods.headers.operations import enclosing, ends, walk_ops
from brogue.ods.headers.types import types_of

HEADER = Header()


def _is_reachable(block: Block, other: Block) -> bool:
    """Along at least one edge."""
    seen: set[Block] = set()
    pending = [block]
    while pending:
        step()
        fresh = set(pending.pop().successors) - seen
        seen |= fresh
        pending += fresh
    return other in seen


def _ops_in(region: Region) -> list[Operation]:
    return [op for block in region.blocks for op in block.ops]


def _neighbour(offset: int) -> Any:
    def find(items: Any, item: Any) -> Any:
        at = items.index(item) + offset
        return items[at] if 0 <= at < len(items) else None

    return find


HEADER.cls("<T> llvm::iplist", "Range<T>", layout=OPAQUE, members={
    "T *getNextNode(T &)": _neighbour(1),
    "T *getPrevNode(T &)": _neighbour(-1),
})  # fmt: skip
HEADER.cls("mlir::Block", layout=Layout(Block, is_object=True), family="block", **of_class(Block), element="Operation",
           items=attrgetter("ops"), members={
    "Operation &front()": attrgetter("first_op"),
    "Operation &back()": attrgetter("last_op"),
    "bool empty()": lambda block: block.first_op is None,
    "iplist<Operation> &getOperations()": attrgetter("ops"),
    "using OpListType": "iplist<Operation>",
    "using iterator": "Iterator<Operation>",
    "Operation *findAncestorOpInBlock(Operation &)":
        lambda block, op: enclosing(op, lambda at: at.parent_block is block),
    "<T> Range<T> getOps(@test<T>)": lambda block, test: [*filter(test, block.ops)],
    "Range<Operation> without_terminator()": lambda block: block.ops[:-1],
    "Operation *getTerminator()": attrgetter("last_op"),
    "bool mightHaveTerminator()": lambda block: (
        block.last_op is not None and (block.last_op.spec.is_terminator or not block.last_op.spec.registered)
    ),
    "ArrayRef<BlockArgument> getArguments()": attrgetter("arguments"),
    "BlockArgument getArgument(unsigned)": lambda block, at: block.arguments[at],
    "unsigned getNumArguments()": lambda block: len(block.arguments),
    "bool args_empty()": lambda block: not block.arguments,
    "TypeRange getArgumentTypes()": attrgetter("argument_types"),
    "BlockArgument addArgument(Type, Location)": lambda block, type, location: block.add_argument(type, location),
    "void addArguments(TypeRange, ArrayRef<Location>)":
        lambda block, types, locations: [*map(block.add_argument, types, locations)],
    "void push_back(Operation *)": lambda block, op: block.append(op),
    "Region *getParent()": attrgetter("parent_region"),
    "Operation *getParentOp()": attrgetter("parent_op"),
    "bool isEntryBlock()": attrgetter("is_entry"),
    "Range<Block *> getSuccessors()": attrgetter("successors"),
    "Range<Block *> getPredecessors()": attrgetter("predecessors"),
    "bool hasNoSuccessors()": lambda block: not block.successors,
    "unsigned getNumSuccessors()": lambda block: len(block.successors),
    "Block *getSinglePredecessor()": lambda block: block.predecessors[0] if block.edge_count == 1 else None,
    "Block *getUniquePredecessor()": lambda block: block.predecessors[0] if len({*block.predecessors}) == 1 else None,
    "Block *getSuccessor(unsigned)": lambda block, at: block.successors[at],
    "Iterator<BlockArgument> args_begin()": lambda block: (block.arguments, 0),
    "Iterator<BlockArgument> args_end()": lambda block: (block.arguments, len(block.arguments)),
    **ends("pred", "Block *", attrgetter("predecessors")),
    **ends("succ", "Block *", attrgetter("successors")),
    "<T> Iterator<T> op_begin(@test<T>)": lambda block, test: ([*filter(test, block.ops)], 0),
    "<T> Iterator<T> op_end(@test<T>)": lambda block, test: ((), sum(map(test, block.ops))),
    "void push_front(Operation *)": lambda block, op: block.insert(op, block.first_op),
    "BlockArgument insertArgument(unsigned, Type, Location)":
        lambda block, at, type, location: block.add_argument(type, location, at),
    "BlockArgument addArgument(Type)": lambda block, type: block.add_argument(type),
    "Block *getNextNode()": attrgetter("next_block"),
    "unsigned computeBlockNumber()": lambda block: block.parent_region.blocks.index(block),
    "bool isReachable(Block *)": _is_reachable,
    "bool hasNoPredecessors()": lambda block: not block.edge_count,
    "void walk()": Special(walk_ops),
    "using BlockArgListType": "ArrayRef<BlockArgument>",
})  # fmt: skip
HEADER.cls("mlir::Region", layout=Layout(Region, is_object=True), family="region", **of_class(Region), element="Block",
           items=attrgetter("blocks"), members={
    "explicit new(Operation *)": lambda _: Region(),
    "Block &front()": lambda region: region.blocks[0] if region.is_empty else region.entry,
    "bool empty()": attrgetter("is_empty"),
    "iplist<Block> &getBlocks()": attrgetter("blocks"),
    "using iterator": "Iterator<Block>",
    "bool hasOneBlock()": lambda region: len(region) == 1,
    "Range<Operation> getOps()": _ops_in,
    "Iterator<Operation> op_begin()": lambda region: (_ops_in(region), 0),
    "Iterator<Operation> op_end()": lambda region: ((), sum(map(len, region.blocks))),
    "using BlockListType": "iplist<Block>",
    "<T> Range<T> getOps(@test<T>)": lambda region, test: [*filter(test, _ops_in(region))],
    "ArrayRef<BlockArgument> getArguments()": attrgetter("arguments"),
    "BlockArgument getArgument(unsigned)": lambda region, at: region.arguments[at],
    "unsigned getNumArguments()": lambda region: len(region.arguments),
    "bool args_empty()": lambda region: not region.arguments,
    "TypeRange getArgumentTypes()": lambda region: types_of(region.arguments),
    "BlockArgument addArgument(Type, Location)":
        lambda region, type, location: region.entry.add_argument(type, location),
    "void addArguments(TypeRange, ArrayRef<Location>)":
        lambda region, types, locations: [*map(region.entry.add_argument, types, locations)],
    "Iterator<BlockArgument> args_begin()": lambda region: (region.arguments, 0),
    "Iterator<BlockArgument> args_end()": lambda region: (region.arguments, len(region.arguments)),
    "Block &emplaceBlock()": lambda region: region.append(Block()),
    "void push_back(Block *)": lambda region, block: region.append(block),
    "void push_front(Block *)": lambda region, block: region.insert(block, None if region.is_empty else region.entry),
    "BlockArgument insertArgument(unsigned, Type, Location)":
        lambda region, at, type, location: region.entry.add_argument(type, location, at),
    "Operation *findAncestorOpInRegion(Operation &)":
        lambda region, op: enclosing(op, lambda at: at.parent_region is region),
    "Block *findAncestorBlockInRegion(Block &block)": """
        if (block.getParent() == this) return &block;
        Operation *op = block.getParentOp() ? findAncestorOpInRegion(*block.getParentOp()) : nullptr;
        return op ? op->getBlock() : nullptr;""",
    "<T> Iterator<T> op_begin(@test<T>)": lambda region, test: ([*filter(test, _ops_in(region))], 0),
    "<T> Iterator<T> op_end(@test<T>)": lambda region, test: ((), sum(map(test, _ops_in(region)))),
    "using OpIterator": "Iterator<Operation>",
    "void takeBody(Region &)": lambda region, other: region.take_blocks(other),
    "Operation *getParentOp()": attrgetter("parent_op"),
    "Region *getParentRegion()": attrgetter("parent_region"),
    "<T> T getParentOfType(@test<T>)": lambda region, test: enclosing(region.parent_op, test),
    "unsigned getRegionNumber()": lambda region: region.parent_op.regions.index(region),
    "bool isAncestor(Region *)": lambda region, other: region.is_ancestor_of(other),
    "bool isProperAncestor(Region *)": lambda region, other: region is not other and region.is_ancestor_of(other),
    "MLIRContext *getContext()": always(CONTEXT),
    "Location getLoc()": lambda region: region.parent_op.location,
    "void walk()": Special(walk_ops),
    "using BlockArgListType": "ArrayRef<BlockArgument>",
})  # fmt: skip
