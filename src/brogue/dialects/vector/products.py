"""Ops that multiply vectors and accumulate the products."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.declare import (
    ANY_FLOAT,
    ARRAY_ATTR,
    ELEMENTWISE,
    PURE,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    OptionalOperand,
    Same,
    array_attr,
    operand,
    predicate_trait,
    prop,
    result,
    vector_of,
)
from brogue.dialects.vector.attributes import ITERATOR_TYPE, IteratorTypeAttr, KindAttr, can_combine
from brogue.dialects.vector.constraints import (
    RANKED_VECTOR,
    Dimension,
    dimensions,
    keeps_element_type,
    mask_for,
    require,
    vector_with,
)
from brogue.dialects.vector.masks import Maskable
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import AffineMapAttr, ArrayAttr, DictionaryAttr, StringAttr
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1, IntegerType, VectorType
from brogue.support.hints import Any, Self

_FLOATS = Same(vector_of(ANY_FLOAT))
_LEADING_ATTRIBUTES = ("indexing_maps", "iterator_types", "kind")


class FMA(Op, name="vector.fma", traits=(PURE, ELEMENTWISE), syntax="$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)"):
    """`lhs * rhs + acc` in each lane, rounded once."""

    lhs: Operand[VectorType] = operand(_FLOATS)
    rhs: Operand[VectorType] = operand(_FLOATS)
    acc: Operand[VectorType] = operand(_FLOATS)
    result: Value[VectorType] = result(_FLOATS)


def _check_parsed_kind(p: OpParser, state: OpState) -> None:
    if not isinstance(state.attributes.get("kind"), KindAttr | None):
        wanted = "'kind' attribute of type CombiningKind (e.g. 'vector.kind<add>')"
        raise p.syntax_error(f"'{p.custom_op}' op expected {wanted}", p.name_start)


def _verify_kind(op: Contract | OuterProduct, noun: str) -> None:
    type = op.result.type
    element = type.element_type if isinstance(type, VectorType) else type
    require(op, can_combine(op.kind, element), f"unsupported {noun} type")


def _parse_iterator_types(p: OpParser, listed: Attribute | None, at: int) -> ArrayAttr:
    """The custom form spells each as a string."""
    if not isinstance(listed, ArrayAttr):
        raise p.error('expected "iterator_types" array attribute', at)
    names = [each.value if isinstance(each, StringAttr | IteratorTypeAttr) else str(each) for each in listed]
    for name in names:
        if name not in ITERATOR_TYPE.cases:
            raise p.error(f"unexpected iterator_type ({name})", at)
    return ArrayAttr([IteratorTypeAttr(name) for name in names])


class Contract(
    Op,
    Maskable,
    name="vector.contract",
    traits=(
        PURE,
        predicate_trait(
            "lhs and rhs have same element type", lambda op: op.lhs.type.element_type is op.rhs.type.element_type
        ),
        keeps_element_type("third operand acc", 2),
    ),
):
    """A sum of products over nested loops, such as a matrix product; a map says which loops index each operand."""

    lhs: Operand[VectorType] = operand(RANKED_VECTOR)
    rhs: Operand[VectorType] = operand(RANKED_VECTOR)
    acc: Operand[Type] = operand()
    indexing_maps: Sequence[Attribute] = prop(ARRAY_ATTR)
    iterator_types: Sequence[str] = prop(array_attr(IteratorTypeAttr, "Iterator type should be an enum."))
    kind: str = prop(KindAttr, default="add")
    result: Value[Type] = result()

    @classmethod
    def build(
        cls, lhs: ValueLike, rhs: ValueLike, acc: ValueLike, maps: Any, iterator_types: Sequence[str], **keywords: Any
    ) -> Self:
        return cls(lhs, rhs, acc, maps, iterator_types, result_types=[as_value(acc).type], **keywords)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"acc": known["result"]}

    @property
    def maps(self) -> list[AffineMap]:
        """From the loops to the indices of `lhs`, `rhs` and `acc`."""
        return [each.map for each in self.indexing_maps if isinstance(each, AffineMapAttr)]

    def _extents(self, index: int) -> dict[int, Dimension]:
        """The loops that index an operand, with their trip counts."""
        loops = [expr.value for expr in self.maps[index].results]
        return dict(zip(loops, dimensions(self.operand_types[index]), strict=True))

    def expected_mask_type(self) -> VectorType:
        extents = self._extents(0) | self._extents(1)
        return vector_with([extents[loop] for loop in range(self.maps[0].num_dims)], I1)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        start = p.start
        leading = p.parse_stripped(DictionaryAttr)
        names = [p.parse_operand()]
        for _ in range(2):
            p.expect(",")
            names.append(p.parse_operand())
        masks = p.parse_operands() if p.accept(",") else []
        state.attributes = p.accept_attribute_dict()
        p.expect(":")
        types = p.parse_type_list()
        p.expect("into")
        state.result_types = [p.parse_type()]
        state.operands = p.resolve_all(names, types[:2] + state.result_types)
        for name in state.attributes.keys() & leading.entries.keys():
            raise p.error(f"attribute '{name}' occurs more than once in the attribute list", p.name_start)
        state.attributes |= leading.entries
        state.attributes["iterator_types"] = _parse_iterator_types(p, state.attributes.get("iterator_types"), start)
        _check_parsed_kind(p, state)
        if masks:
            if len(masks) != 2:
                raise p.error("expected zero or exactly 2 vector mask operands", p.name_start)
            state.operands += p.resolve_all(masks, [mask_for(t) for t in types[:2] if isinstance(t, VectorType)], start)

    def print(self, p: OpPrinter) -> None:
        leading = {name: value for name, value in self.properties.items() if name in _LEADING_ATTRIBUTES}
        leading["iterator_types"] = ArrayAttr([StringAttr(name) for name in self.iterator_types])
        p.write(" ")
        p.attribute(DictionaryAttr(leading))
        p.write(" ")
        p.operands(self.operands)
        p.op_attributes(self, _LEADING_ATTRIBUTES)
        p.write(" : ")
        p.types(self.operand_types[:2])
        p.write(" into ")
        p.type(self.result.type)

    def verify_signature(self) -> None:
        element = self.lhs.type.element_type
        if isinstance(element, IntegerType) and not element.is_signless:
            raise self.error("only supports signless integer types")
        self._verify_maps()
        left, right = self._extents(0), self._extents(1)
        shared = left.keys() & right.keys()
        summed = {loop for loop in shared if self.iterator_types[loop] == "reduction"}
        unequal = {loop for loop in shared if left[loop][0] != right[loop][0]}
        require(self, summed, "expected at least one contracting dimension pair")
        require(self, not unequal & summed, "invalid contracting dimension map")
        require(self, not unequal, "invalid batch dimension map")
        extents = left | right
        self._verify_result(extents, is_scalar=extents.keys() == summed)
        _verify_kind(self, "contraction")
        if len(extents) != len(self.iterator_types):
            joined = self.maps[0].with_results([expr for map in self.maps for expr in map.results])
            raise self.error(f"invalid indexing maps are non-invertible: ({joined})")

    def _verify_maps(self) -> None:
        if not len(self.indexing_maps) == len(self.maps) == 3:
            raise self.error("expected an indexing map for each vector operand")
        loops = len(self.iterator_types)
        for index, (map, type) in enumerate(zip(self.maps, self.operand_types, strict=True)):
            expected, rank = f"expected indexing map {index} to", len(dimensions(type))
            require(self, map.num_symbols == 0, f"{expected} have no symbols")
            require(self, map.num_dims == loops, f"{expected} have {loops} number of inputs")
            require(self, len(map.results) == rank, f"{expected} have {rank} number of outputs")
            require(self, map.is_projected_permutation(), f"{expected} be a projected permutation of its inputs")

    def _verify_result(self, extents: dict[int, Dimension], is_scalar: bool) -> None:
        acc, found = self.acc.type, self.result.type
        if any(isinstance(type, VectorType) == is_scalar for type in (acc, found)):
            raise self.error("invalid accumulator/result vector shape")
        if isinstance(found, VectorType):
            if len(extents) != len(self.iterator_types):
                raise self.error("expected all dimensions to be either a LHS or a RHS dimension")
            shape = [extents[expr.value][0] for expr in self.maps[2].results]
            expected = VectorType(shape, found.element_type, found.scalable if found.rank == len(shape) else ())
            if not acc is found is expected:
                raise self.error(f"invalid accumulator/result vector shape, expected: '{expected}'")


class OuterProduct(
    Op,
    Maskable,
    name="vector.outerproduct",
    traits=(PURE, keeps_element_type("lhs operand"), keeps_element_type("rhs operand", 1)),
):
    """Each element of `lhs` times `rhs`, a 1-D vector or a scalar, combined with `acc`."""

    lhs: Operand[VectorType] = operand(RANKED_VECTOR)
    rhs: Operand[Type] = operand()
    acc: OptionalOperand[VectorType] = operand(RANKED_VECTOR, default=None)
    kind: str = prop(KindAttr, default="add")
    result: Value[VectorType] = result(RANKED_VECTOR)

    @classmethod
    def build(cls, lhs: ValueLike, rhs: ValueLike, acc: ValueLike | None = None, **keywords: Any) -> Self:
        """A number as `rhs` is a scalar."""
        left = as_value(lhs).type
        right = as_value(rhs, left.element_type)
        type = vector_with(dimensions(left) + dimensions(right.type), left.element_type)
        return cls(lhs, right, acc, result_types=[type], **keywords)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"rhs": known["lhs"].element_type, "acc": known["result"]}

    def expected_mask_type(self) -> VectorType:
        return mask_for(self.result.type)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        names = p.parse_operands()
        state.attributes = p.accept_attribute_dict()
        left = p.parse_colon_type()
        p.expect(",")
        right = p.parse_type()
        if len(names) < 2:
            raise p.error("expected at least 2 operands", p.name_start)
        if not isinstance(left, VectorType):
            raise p.error("expected vector type for operand #1", p.name_start)
        product = vector_with(dimensions(left)[:1] + dimensions(right)[:1], left.element_type)
        state.operands = p.resolve_all(names, [left, right] + [product] * (len(names) - 2))
        state.result_types = [product]
        _check_parsed_kind(p, state)

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.operands(self.operands)
        p.op_attributes(self, ("kind",) if self.acc is None else ())
        p.write(" : ")
        p.types(self.operand_types[:2])

    def verify_signature(self) -> None:
        left, right, product = self.lhs.type, self.rhs.type, self.result.type
        factors = [left, right] if isinstance(right, VectorType) else [left]
        for number, factor in enumerate(factors, 1):
            require(self, factor.rank == 1, f"expected 1-d vector for operand #{number}")
        require(self, product.rank == len(factors), f"expected {len(factors)}-d vector result")
        for number, (factor, size) in enumerate(zip(factors, product.shape, strict=True), 1):
            require(self, factor.shape == (size,), f"expected #{number} operand dim to match result dim #{number}")
        if left.is_scalable and not factors[-1].is_scalable:
            raise self.error("expected either both or only #2 operand dim to be scalable")
        require(self, self.acc is None or self.acc.type is product, "expected operand #3 of same type as result type")
        _verify_kind(self, "outerproduct")
