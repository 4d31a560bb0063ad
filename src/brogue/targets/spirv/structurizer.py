"""Moves the blocks that merge instructions mark out into `spirv.mlir.selection` and `spirv.mlir.loop` regions.

A region can be left only through its merge block. So a `break` or `continue` inside a selection goes there with a
flag, which the selection yields and a branch after it tests.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, final

from brogue.analysis.dominance import DominatorTree
from brogue.dialects import spirv
from brogue.dialects.spirv.control_flow import LOOP_PARAMETERS
from brogue.ir.access import first_use, locate, next_use, operand_at, operand_count, store_properties
from brogue.ir.attributes import bool_attr
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region, Use, Value, link_op, parent_of
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1
from brogue.support.diagnostics import Error

Edge = tuple[Operation, int]


@final
class Construct:
    """`latch` is a loop's continue target. `offset` is that of the merge instruction."""

    def __init__(self, header: Block, merge: Block, latch: Block | None, control: Attribute, offset: int) -> None:
        self.header = header
        self.merge = merge
        self.latch = latch
        self.control = control
        self.offset = offset
        self.parameters: Attribute | None = None  # of a loop's control

    def marked(self) -> list[Block]:
        return [self.header, self.merge] if self.latch is None else [self.header, self.merge, self.latch]

    def malformed(self) -> Error:
        return Error(f"the construct that starts at word {self.offset} breaks the rules of structured control flow")


def structurize(region: Region, constructs: list[Construct]) -> None:
    """`constructs` are in the order of the binary, where each comes before those inside it."""
    joins = {block for construct in constructs for block in construct.marked()[1:]}
    for construct in constructs:
        header = construct.header
        if construct.latch is None and (len(header) > 1 or header.arguments or header.is_entry or header in joins):
            construct.header = header.split_before(header.last_op)
            _jump(header, construct.header, [])
    builder = _Builder(region, constructs)
    for construct in constructs[::-1]:
        if construct.header in builder.rank:
            builder.build(construct)


def _jump(block: Block, target: Block, values: Sequence[Value]) -> None:
    link_op(block, create_op(spirv.Branch.SPEC, values, successors=[target]), None)


def _passed(edge: Edge) -> list[Value]:
    branch: Any = edge[0]
    return list(branch.successor_operands(edge[1]))


def _pass(edge: Edge, values: list[Value]) -> None:
    branch: Any = edge[0]
    branch.set_successor_operands(edge[1], values)


def _undefined(type: Type, before: Operation) -> Value:
    op = create_op(spirv.Undef.SPEC, result_types=[type])
    op.move_before(before)
    return op.result


def _flag(truth: bool, before: Operation) -> Value:
    op = create_op(spirv.Constant.SPEC, result_types=[I1], attributes={"value": bool_attr(truth)})
    op.move_before(before)
    return op.result


def _detour(target: Block, edges: list[Edge]) -> Block:
    """A new block that `edges` pass through on their way to `target`."""
    block = Block(target.argument_types)
    for op, index in edges:
        op.set_successor(index, block)
    _jump(block, target, block.arguments)
    return block


@final
class _Builder:
    """Builds the innermost constructs first. The op of each takes the place of its merge block."""

    def __init__(self, region: Region, constructs: list[Construct]) -> None:
        self.region = region
        self.rank: dict[Block, int] = {}
        self.hosts: dict[Block, Block] = {}  # for each header that has moved, the block with its op
        self.marks: dict[Block, int] = {}  # how many of the constructs still to build mark each block
        self.rank_blocks({construct.header: construct for construct in constructs})
        self.drop_unranked()
        for construct in constructs:
            if construct.header in self.rank:
                for block in construct.marked():
                    self.marks[block] = self.marks.get(block, 0) + 1

    def rank_blocks(self, constructs: dict[Block, Construct]) -> None:
        """Breadth first, as MLIR orders a region. Merge and continue blocks count even if nothing leads there."""
        roots = [self.region.entry]
        for root in roots:
            queue = [root]
            for block in queue:
                if block not in self.rank:
                    self.rank[block] = len(self.rank)
                    queue += block.successors
                    if block in constructs:
                        roots += constructs[block].marked()[1:]

    def drop_unranked(self) -> None:
        dead = [block for block in self.region.blocks if block not in self.rank]
        values = [value for block in dead for value in _values(block)]
        for block in dead:
            block.erase()
        if any(value.is_used for value in values):
            raise Error("a value is used outside the unreachable block that defines it")

    def host_of(self, block: Block) -> Block:
        while block in self.hosts:
            block = self.hosts[block]
        return block

    def build(self, construct: Construct) -> None:
        for block in construct.marked():
            self.marks[self.host_of(block)] -= 1
            if self.host_of(block).parent_region is not self.region or block.is_entry:
                raise construct.malformed()
        header, host = construct.header, self.host_of(construct.merge)
        latch = None if construct.latch is None else self.host_of(construct.latch)
        if header in self.hosts or host is header or host is latch:
            raise construct.malformed()
        members = self.members(header, latch, host)
        if latch is not None:
            self.put_latch_last(construct, members, latch)
        inside = set(members)
        if any(op.parent_block not in inside for block in members[1:] for op, _ in block.edges):
            raise construct.malformed()
        arrivals = [edge for edge in host.edges[::-1] if edge[0].parent_block in inside]
        if self.marks[host] or len(arrivals) < host.edge_count:
            shared, host = host, self.region.insert(_detour(host, arrivals), host)
            self.rank[host] = self.rank[shared]
        entries = [edge for edge in header.edges[::-1] if edge[0].parent_block not in inside]
        if latch is None and len(entries) < header.edge_count:
            raise construct.malformed()
        self.wrap(construct, members, host, arrivals)
        for op, index in entries:
            op.set_successor(index, host)
        self.hosts[header] = host
        self.marks[host] = self.marks.get(host, 0) + self.marks[header]

    def members(self, header: Block, latch: Block | None, merge: Block) -> list[Block]:
        """What the header leads to, short of the blocks that this construct and those around it end in."""
        found = [header] if latch is None or latch is header else [header, latch]
        seen = {merge, *found}
        for block in found:
            for successor in block.successors:
                if successor not in seen and not self.marks.get(successor, 0):
                    seen.add(successor)
                    found.append(successor)
        return [header, *sorted(found[1:], key=self.rank.__getitem__)]

    def put_latch_last(self, construct: Construct, members: list[Block], latch: Block) -> None:
        """The dialect's continue block is the one that branches back; in SPIR-V that may come after the target."""
        header, inside = members[0], set(members)
        back = [edge for edge in header.edges[::-1] if edge[0].parent_block in inside]
        if len({op for op, _ in back}) != 1:
            raise construct.malformed()
        last = back[0][0].parent_block
        assert last is not None
        if last is header:
            members.append(_detour(header, back))
            return
        leading = [op for op, _ in latch.edges[::-1]]
        is_plain = len(leading) == 1 and (leading[0].parent_block is header or isinstance(leading[0], spirv.Branch))
        while last is not latch and latch is not header and not is_plain:
            jump = latch.terminator
            following = jump.successors[0] if isinstance(jump, spirv.Branch) else header
            if following is header or following not in inside or following.edge_count != 1:
                raise construct.malformed()
            _join(latch, following, construct)
            members.remove(following)
            last = latch if following is last else last
        members.remove(last)
        members.append(last)

    def wrap(self, construct: Construct, members: list[Block], host: Block, arrivals: list[Edge]) -> None:
        header, is_loop = members[0], construct.latch is not None
        end = Block(host.argument_types)
        for branch, index in arrivals:
            branch.set_successor(index, end)
        exits = _reroute_exits(members, end)
        body = Region([Block(), *members, end] if is_loop else [*members, end])
        phis = host.arguments
        if is_loop:
            _jump(body.entry, header, [host.add_argument(type) for type in header.argument_types])
        yielded = list(end.arguments)
        escaping = _escaping(members, body)
        tree = DominatorTree(body) if exits and escaping else None
        for value in escaping:
            yielded.append(value if tree is None else _carried(value, end, tree))
        link_op(end, create_op(spirv.Merge.SPEC, yielded), None)
        spec = spirv.Loop.SPEC if is_loop else spirv.Selection.SPEC
        op = create_op(spec, result_types=[value.type for value in yielded], regions=[body])
        store_properties(op, (construct.control,))
        if construct.parameters is not None:
            op.set_attribute(LOOP_PARAMETERS, construct.parameters)
        locate(op, UNKNOWN_LOCATION, construct.offset)
        link_op(host, op, host.first_op)

        results = op.results
        for phi in phis[::-1]:
            phi.replace_uses_with(results[phi.index])
            host.erase_argument(phi.index)
        for index, value in enumerate(escaping, len(results) - len(escaping)):
            for use in value.uses:
                if not _is_inside(use, body):
                    use.set(results[index])
        block, rest, at = host, op.next_op, len(phis)
        for target in exits:
            following = block.split_before(rest)
            self.rank[following] = self.rank[host]
            passed = results[at + 1 : at + 1 + len(target.arguments)]
            block.append(spirv.BranchConditional(results[at], target, following, passed))
            block, at = following, at + 1 + len(passed)


def _join(block: Block, following: Block, construct: Construct) -> None:
    jump = block.terminator
    if operand_count(jump) != len(following.arguments):
        raise construct.malformed()
    for argument in following.arguments:
        argument.replace_uses_with(operand_at(jump, argument.index))
    jump.erase()
    for op in following.ops:
        block.append(op)
    following.erase()


def _reroute_exits(members: list[Block], end: Block) -> list[Block]:
    """Lead to `end` each branch that leaves in another way, and return the targets that those had.

    `end` gains arguments for each: a flag that says to go on there, and the values for that target's arguments.
    """
    inside = {end, *members}
    edges: list[tuple[Edge, Block]] = []
    exits: list[Block] = []
    for block in members:
        for index, target in enumerate(block.successors):
            if target is end or target not in inside:
                edges.append(((block.terminator, index), target))
                if target is not end and target not in exits:
                    exits.append(target)
    for edge, target in edges if exits else []:
        values: list[Value] = []
        for each in [end, *exits]:
            if each is not end:
                values.append(_flag(each is target, edge[0]))
            values += _passed(edge) if each is target else [_undefined(type, edge[0]) for type in each.argument_types]
        edge[0].set_successor(edge[1], end)
        _pass(edge, values)
    for target in exits:
        for type in [I1, *target.argument_types]:
            end.add_argument(type)
    return exits


def _values(block: Block) -> list[Value]:
    values: list[Value] = []
    for op in block.ops:
        values += op.results
    return [*values, *block.arguments]


def _is_inside(use: Use, body: Region) -> bool:
    op: Operation | None = use.op
    while op is not None:
        if op.parent_block is not None and op.parent_block.parent_region is body:
            return True
        op = parent_of(op)
    return False


def _escaping(members: list[Block], body: Region) -> list[Value]:
    found: list[Value] = []
    for block in members:
        for value in _values(block):
            use = first_use(value)
            while use is not None and _is_inside(use, body):
                use = next_use(use)
            if use is not None:
                found.append(value)
    return found


def _carried(value: Value, end: Block, tree: DominatorTree) -> Value:
    """`value`, as the merge block has it. Rerouted exits may reach that block without passing the definition."""
    home = value.parent_block
    assert home is not None
    if tree.dominates(home, end):
        return value
    for edge in end.edges[::-1]:
        source = edge[0].parent_block
        is_defined = source is not None and tree.dominates(home, source)
        _pass(edge, [*_passed(edge), value if is_defined else _undefined(value.type, edge[0])])
    return end.add_argument(value.type)
