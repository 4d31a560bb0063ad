"""Transfers that run in the background."""

from __future__ import annotations

from brogue.declare import (
    Op,
    Operand,
    OperandName,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    operand,
)
from brogue.dialects.memref.access import print_place
from brogue.ir.types import INDEX, IndexType, MemRefType
from brogue.support.hints import Any


def _parse_place(p: OpParser) -> tuple[OperandName, list[OperandName]]:
    return p.parse_operand(), p.parse_operands("[")


class DmaStart(Op, name="memref.dma_start"):
    """Starts copying elements between two buffers; a third, the tag, tells when it is done.

    The operands are the source and its indices, the target and its indices, the number of elements, the tag and its
    indices, and perhaps a stride and the number of elements in each stride.
    """

    operands_: VariadicOperand[Any] = operand(default=())

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        source = _parse_place(p)
        p.expect(",")
        target = _parse_place(p)
        p.expect(",")
        target[1].append(p.parse_operand())
        p.expect(",")
        tag = _parse_place(p)
        stride = p.parse_operands() if p.accept(",") else []
        if len(stride) not in (0, 2):
            raise p.error("expected two stride related operands", p.name_start)
        tag[1].extend(stride)
        state.attributes = p.accept_attribute_dict()
        p.expect(":")
        types = p.parse_type_list()
        if len(types) != 3:
            raise p.error("fewer/more types expected", p.name_start)
        for (memref, indices), type in zip((source, target, tag), types, strict=True):
            state.operands += [p.resolve(memref, type), *p.resolve_all(indices, INDEX)]

    def print(self, p: OpPrinter) -> None:
        operands = self.operands
        starts = [at for at, value in enumerate(operands) if value.type is not INDEX]
        for start, end in zip(starts, [*starts[1:], len(operands)], strict=True):
            middle = start + 1 + operands[start].type.rank
            if start > 0:
                p.write(",")
            print_place(p, operands[start], operands[start + 1 : middle])
            if middle < end:
                p.write(", ")
            p.operands(operands[middle:end])
        p.op_attributes(self)
        p.write(" : ")
        p.types_of([operands[start] for start in starts])

    def verify_signature(self) -> None:
        types = self.operand_types
        needed, at = 4, 0
        if len(types) < needed:
            raise self.error("expected at least 4 operands")
        for noun in ("source", "destination", "tag"):
            if noun == "tag":
                if types[at] is not INDEX:
                    raise self.error("expected num elements to be of index type")
                at += 1
            memref = types[at]
            if not isinstance(memref, MemRefType):
                raise self.error(f"expected {noun} to be of memref type")
            needed += memref.rank
            if len(types) < needed:
                raise self.error(f"expected at least {needed} operands")
            if any(type is not INDEX for type in types[at + 1 : at + 1 + memref.rank]):
                raise self.error(f"expected {noun} indices to be of index type")
            at += 1 + memref.rank
        if len(types) not in (needed, needed + 2):
            raise self.error("incorrect number of operands")
        if any(type is not INDEX for type in types[needed:]):
            raise self.error("expected stride and num elements per stride to be of type index")


class DmaWait(
    Op,
    name="memref.dma_wait",
    syntax="$tagMemRef `[` $tag_indices `]` `,` $num_elements attr-dict `:` type($tagMemRef)",
):
    """Waits until the transfer with this tag is done."""

    tag: Operand[MemRefType] = operand(MemRefType, name="tagMemRef")
    tag_indices: VariadicOperand[IndexType] = operand(INDEX, name="tagIndices", variadic=True)
    num_elements: Operand[IndexType] = operand(INDEX, name="numElements")

    def verify_signature(self) -> None:
        if len(self.tag_indices) != self.tag.type.rank:
            message = "expected tagIndices to have the same number of elements as the tagMemRef rank"
            raise self.error(f"{message}, expected {self.tag.type.rank}, but got {len(self.tag_indices)}")
