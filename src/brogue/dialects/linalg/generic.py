"""`linalg.generic`, the structured op that spells out its maps, iterators and payload."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from brogue.declare import STRING_ATTR, OpParser, OpPrinter, OpState, VariadicOperand, operand, prop, region, result
from brogue.dialects.linalg.attributes import ITERATOR_TYPE, ITERATORS_ATTR, MAPS_ATTR, IteratorTypeAttr
from brogue.dialects.linalg.notation import Indexing
from brogue.dialects.linalg.payload import StructuredOp
from brogue.dialects.linalg.syntax import add_attributes, parse_ins_and_outs, print_ins_and_outs, print_results
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, StringAttr
from brogue.ir.core import Region, Value
from brogue.ir.operands import ValueLike, as_values
from brogue.ir.spec import OPERAND_SEGMENTS
from brogue.ir.term import Attribute, Type
from brogue.ir.types import RankedTensorType, ShapedType
from brogue.support.diagnostics import Error


class InsAndOuts(StructuredOp):
    """A base for structured ops with any number of inputs and of destinations."""

    inputs: VariadicOperand[Type] = operand(variadic=True)
    outputs: VariadicOperand[ShapedType] = operand(ShapedType, variadic=True)
    result_tensors: Sequence[Value[RankedTensorType]] = result(RankedTensorType, variadic=True)
    body: Region = region(name="region")

    def destination_indices(self) -> Sequence[int]:
        return range(len(self.inputs), len(self.operands))


class Generic(InsAndOuts, name="linalg.generic"):
    """A nest of loops, given by a map for each operand, the kind of each loop, and a payload."""

    indexing_maps: Sequence[AffineMap] = prop(MAPS_ATTR)
    iterator_types: Sequence[str] = prop(ITERATORS_ATTR)
    doc: str | None = prop(STRING_ATTR, default=None)
    library_call: str | None = prop(STRING_ATTR, default=None)

    @classmethod
    def build(
        cls,
        inputs: Sequence[ValueLike],
        outputs: Sequence[ValueLike],
        indexing: str = "",
        loops: str = "",
        **keywords: Any,
    ) -> Self:
        """`indexing` is such as `"A[m, k], B[k, n] -> C[m, n]"`; without it, the op is elementwise."""
        ins, outs = as_values(inputs), as_values(outputs)
        read, types = Indexing(indexing or "-> each", loops), [value.type for value in ins + outs]
        if indexing and (read.num_ins, len(read.names)) != (len(ins), len(types)):
            raise Error(f"'{indexing}' does not describe {len(ins)} inputs and {len(outs)} destinations")
        return cls(ins, outs, read.maps(types), read.iterators(types), **keywords)

    def maps(self) -> Sequence[AffineMap]:
        return self.indexing_maps

    def iterators(self) -> Sequence[str]:
        return self.iterator_types

    def argument_names(self, region: Region) -> list[tuple[Value, str]]:
        count = len(self.inputs)
        return [(argument, "in" if argument.index < count else "out") for argument in region.arguments]

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        start, header = p.start, p.parse_attribute()
        if not isinstance(header, DictionaryAttr):
            raise p.error("invalid kind of attribute specified", start)
        iterators = header.entries.get("iterator_types")
        if not isinstance(iterators, ArrayAttr):
            raise p.error('expected "iterator_types" array attribute', start)
        state.attributes = dict(header.entries)
        state.attributes["iterator_types"] = ArrayAttr([_iterator(p, each) for each in iterators.elements])
        parse_ins_and_outs(p, state, cls.SPEC)
        if p.accept("attrs"):
            p.expect("=")
            add_attributes(p, state, p.accept_attribute_dict())
        state.regions = [p.parse_region()]
        state.result_types = list(p.accept_arrow_types())

    def print(self, p: OpPrinter) -> None:
        header = self.properties
        del header[OPERAND_SEGMENTS]
        header["iterator_types"] = ArrayAttr([StringAttr(kind) for kind in self.iterator_types])
        p.write(" ")
        p.attribute(DictionaryAttr(header))
        print_ins_and_outs(p, self)
        if self.attributes:
            p.write(" attrs = ")
            p.attribute_dict(dict(self.attributes))
        p.write(" ")
        p.region(self.body)
        print_results(p, self)


def _iterator(p: OpParser, written: Attribute) -> Attribute:
    if isinstance(written, IteratorTypeAttr):
        return written
    kind = written.value if isinstance(written, StringAttr) else str(written)
    if kind not in ITERATOR_TYPE.cases:
        raise p.error(f"unexpected iterator_type ({kind})")
    return IteratorTypeAttr(kind)
