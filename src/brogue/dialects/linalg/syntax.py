"""The parts of the syntax that structured ops share."""

from __future__ import annotations

from collections.abc import Mapping

from brogue.declare import OpParser, OpPrinter, OpState
from brogue.dialects.linalg.structured import Structured
from brogue.ir.core import Block, Region, Value
from brogue.ir.locations import FileLoc, Location
from brogue.ir.spec import OPERAND_SEGMENTS, OpSpec
from brogue.ir.term import Attribute


def add_attributes(p: OpParser, state: OpState, entries: Mapping[str, Attribute]) -> None:
    """An op may have several dictionaries, which must not disagree."""
    for name, value in entries.items():
        if name in state.attributes:
            raise p.error(f"attribute '{name}' occurs more than once in the attribute list", p.name_start)
        state.attributes[name] = value


def _parse_group(p: OpParser, keyword: str) -> list[Value]:
    if not p.accept(keyword):
        return []
    p.expect("(")
    start = p.start
    names = p.parse_operands()
    p.expect(":")
    types = p.parse_type_list()
    p.expect(")")
    return p.resolve_all(names, types, start)


def parse_ins_and_outs(p: OpParser, state: OpState, spec: OpSpec) -> tuple[list[Value], list[Value]]:
    """`<{properties}> {attributes} ins(...) outs(...)`, of which each part may be left out."""
    if p.accept("<"):
        add_attributes(p, state, p.parse_attribute_dict())
        p.expect(">")
    start = p.start
    add_attributes(p, state, p.accept_attribute_dict())
    ins, outs = _parse_group(p, "ins"), _parse_group(p, "outs")
    if OPERAND_SEGMENTS in spec.property_index:
        state.add_segments(ins, outs)
    else:
        state.operands = ins + outs
    p.check_properties(spec, state.attributes, start)
    return ins, outs


def located(block: Block, location: Location) -> Block:
    """Give a payload that nobody wrote the location of its op, so that errors in it have a place."""
    for argument in block.arguments:
        argument.set_location(location)
    for op in block:
        op.set_location(location)
    return block


def implied_region(p: OpParser, block: Block) -> Region:
    """The region for such a payload of the op that is being read."""
    position = p.position(p.name_start)
    return Region([located(block, FileLoc(position.file, position.line, position.column))])


def print_ins_and_outs(p: OpPrinter, op: Structured) -> None:
    for keyword, values in ((" ins(", op.ins), (" outs(", op.outs)):
        if values:
            p.write(keyword)
            p.operands(values)
            p.write(" : ")
            p.types_of(values)
            p.write(")")


def print_results(p: OpPrinter, op: Structured) -> None:
    if op.results:
        p.arrow_types(op.result_types)
