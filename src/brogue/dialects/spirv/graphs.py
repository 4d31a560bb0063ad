"""The data-flow graphs of SPV_ARM_graph."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    BOOL_ATTR,
    CONSTANT_LIKE,
    DICTIONARY_ARRAY_ATTR,
    FLAT_SYMBOL_REF_ATTR,
    I32_ATTR,
    PURE,
    TERMINATOR,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    operand,
    predicate_trait,
    prop,
    result,
)
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv.base import SpirvOp
from brogue.dialects.spirv.needs import capability
from brogue.dialects.spirv.structure import Callable, parse_interface, print_interface
from brogue.dialects.spirv.types import TensorArmType
from brogue.ir.attributes import DictionaryAttr, SymbolRefAttr
from brogue.ir.core import Value

_NEEDS = capability("GraphARM", "SPV_ARM_graph SPV_ARM_tensors")
_IN_GRAPH = predicate_trait(
    "op must appear in a spirv.ARM.Graph op's block",
    lambda op: isinstance(c.enclosing_function(op), ARMGraph),
    signature_only=False,
)


class _GraphOp(SpirvOp):
    IS_REGULAR = False
    NEEDS = _NEEDS


class ARMGraph(Callable, name="spirv.ARM.Graph"):
    """A function from tensors to tensors."""

    NEEDS = _NEEDS
    entry_point: bool | None = prop(BOOL_ATTR, default=None)
    arg_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)
    res_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None)

    def verify(self) -> None:
        if not self.output_types:
            raise self.error("there should be at least one result")
        for noun, types in (("argument", self.input_types), ("result", self.output_types)):
            for index, type in enumerate(types):
                if not isinstance(type, TensorArmType):
                    raise self.error(f"type of {noun} #{index} must be a TensorArmType, but got '{type}'")
        for op in self.walk(ARMGraphOutputs):
            given, wanted = op.operand_types, self.output_types
            if len(given) != len(wanted):
                message = f"is returning {len(given)} value(s) but enclosing spirv.ARM.Graph requires"
                raise op.error(f"{message} {len(wanted)} result(s)")
            for index, (found, expected) in enumerate(zip(given, wanted, strict=True)):
                if found is not expected:
                    message = f"type of return operand {index} ('{found}') doesn't match graph result type"
                    raise op.error(f"{message} ('{expected}')", named=False)


class ARMGraphConstant(
    _GraphOp,
    name="spirv.ARM.GraphConstant",
    traits=(_IN_GRAPH, PURE, CONSTANT_LIKE),
    syntax="attr-dict `:` type($output)",
):
    """A tensor that the client supplies under a number."""

    graph_constant_id: int = prop(I32_ATTR)
    result: Value[TensorArmType] = result(c.TENSOR, name="output")


class ARMGraphOutputs(
    _GraphOp,
    name="spirv.ARM.GraphOutputs",
    traits=(_IN_GRAPH, PURE, TERMINATOR),
    syntax="$value attr-dict `:` type($value)",
):
    """Gives the results of a graph."""

    value: VariadicOperand[TensorArmType] = operand(c.TENSOR, variadic=True)


class ARMGraphEntryPoint(_GraphOp, name="spirv.ARM.GraphEntryPoint", traits=(c.IN_MODULE,)):
    """Names a graph that a pipeline can start, and the variables for its inputs and outputs."""

    fn: str = prop(FLAT_SYMBOL_REF_ATTR)
    interface: Sequence[SymbolRefAttr] = prop(c.SYMBOLS_ATTR)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        parse_interface(p, state)

    def print(self, p: OpPrinter) -> None:
        print_interface(p, self.fn, self.interface)
