"""Ops that read, change and write an element in one step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from operator import attrgetter

from brogue.declare import (
    ANY_FLOAT,
    PURE,
    READ,
    RETURN_LIKE,
    SIGNLESS_INTEGER,
    TERMINATOR,
    WRITE,
    Enum,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    all_types_match,
    any_of,
    enum_attr,
    has_parent,
    implicit_terminator,
    memref_of,
    operand,
    prop,
    region,
    result,
    types_match_with,
)
from brogue.dialects.memref.access import print_place
from brogue.ir.builder import enclosing_op
from brogue.ir.core import Region, Value
from brogue.ir.term import Type
from brogue.ir.types import INDEX, FloatType, IndexType, MemRefType, element_type_or_self
from brogue.support.hints import Any

ATOMIC_KIND = Enum(
    "AtomicRMWKind",
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori".split(),
)
_NUMBER = any_of(SIGNLESS_INTEGER, ANY_FLOAT)
_element_type = attrgetter("element_type")


class AtomicRMW(
    Op,
    name="memref.atomic_rmw",
    traits=(
        all_types_match("value", "result"),
        types_match_with("value type matches element type of memref", "memref", "value", _element_type),
    ),
    syntax="$kind $value `,` $memref `[` $indices `]` attr-dict"
    " `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
):
    """Combines an element with a value, and gives what the element was before."""

    kind: str = prop(enum_attr(ATOMIC_KIND))
    value: Operand[Any] = operand(_NUMBER)
    memref: Operand[MemRefType] = operand(memref_of(_NUMBER), effects=[READ, WRITE])
    indices: VariadicOperand[IndexType] = operand(INDEX, default=())
    result: Value = result(_NUMBER)

    def verify_signature(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("expects the number of subscripts to be equal to memref rank")
        wants_float = self.kind.endswith("f")
        if self.kind != "assign" and wants_float != isinstance(self.value.type, FloatType):
            raise self.error(
                f"with kind '{self.kind}' expects {'a floating-point' if wants_float else 'an integer'} type"
            )


class GenericAtomicRMW(
    Op,
    name="memref.generic_atomic_rmw",
    traits=(
        implicit_terminator("memref.atomic_yield"),
        types_match_with("result type matches element type of memref", "memref", "result", _element_type),
    ),
):
    """Replaces an element with what its body computes from it."""

    memref: Operand[MemRefType] = operand(memref_of(_NUMBER), effects=[READ, WRITE])
    indices: VariadicOperand[IndexType] = operand(INDEX, default=())
    result: Value = result(_NUMBER)
    body: Region = region(name="atomic_body")

    def region_argument_types(self, index: int) -> Sequence[Type]:
        return self.result_types

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        memref, indices = p.parse_operand(), p.parse_operands("[")
        type = p.parse_colon_type()
        state.operands = [p.resolve(memref, type), *p.resolve_all(indices, INDEX)]
        state.regions = [p.parse_region()]
        state.attributes = p.accept_attribute_dict()
        state.result_types = [element_type_or_self(type)]

    def print(self, p: OpPrinter) -> None:
        print_place(p, self.memref, self.indices)
        p.write(" : ")
        p.type(self.memref.type)
        p.write(" ")
        p.region(self.body)
        p.op_attributes(self)

    def verify(self) -> None:
        arguments = self.body.arguments
        if len(arguments) != 1:
            raise self.error("expected single number of entry block arguments")
        if arguments[0].type is not self.result.type:
            raise self.error("expected block argument of the same type result type")
        from brogue.rewrite.behaviour import is_effect_free  # slow to import, and this op is rare

        for op in self.walk(post_order=True):
            if op is not self and not is_effect_free(op):
                message = "body of 'memref.generic_atomic_rmw' should contain only operations with no side effects"
                raise op.error(message, named=False)


class AtomicYield(
    Op,
    name="memref.atomic_yield",
    traits=(has_parent("memref.generic_atomic_rmw"), PURE, TERMINATOR, RETURN_LIKE),
    syntax="$result attr-dict `:` type($result)",
):
    """Gives the new value of the element."""

    value: Operand[Any] = operand(name="result")

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        parent = enclosing_op()
        return {} if parent is None else {"result": parent.result_types}

    def verify(self) -> None:
        parent = self.parent_op
        if parent is not None and parent.result.type is not self.value.type:
            message = f"types mismatch between yield op: '{self.value.type}' and its parent: '{parent.result.type}'"
            raise self.error(message)
