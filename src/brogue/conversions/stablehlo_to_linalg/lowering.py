"""The state of the lowering: what stands for each value, and what is checked before any rule runs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import count
from typing import Any, Final, TypeVar

from brogue.analysis.symbols import symbol_name
from brogue.conversions.stablehlo_to_linalg.elements import is_supported, storage_type
from brogue.conversions.tensor_loops.loops import V, read
from brogue.conversions.tensor_loops.structured import empty
from brogue.dialects import chlo, func, stablehlo, tensor
from brogue.ir.core import Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import RankedTensorType, TensorType, TupleType
from brogue.rewrite import Lowering, Rewriter, RuleSet, Target, TypeConverter
from brogue.support.diagnostics import Error

Rule = TypeVar("Rule", bound=Callable[..., Any])
Lowered = Any
"""A tensor, a scalar for a tensor of rank 0, a list of its parts for a tuple, or an empty list for a token."""

_AGGREGATES: Final = (TupleType, stablehlo.FutureType)
_MAY_CALL: Final = (stablehlo.CustomCall, stablehlo.If, stablehlo.Case, stablehlo.While, chlo.Scan)
_SOURCES: Final = ("stablehlo", "chlo")


def is_tensor(value: V) -> bool:
    return isinstance(value.type, TensorType)


def as_tensor(value: V) -> V:
    return value if is_tensor(value) else tensor.FromElements.build([value], []).result


def element_of(value: V) -> Type:
    element: Type = value.type.element_type
    return element


def leaf_types(types: Sequence[Type]) -> list[Type]:
    """With tuples flattened, and without tokens."""
    found = []
    for type in types:
        if isinstance(type, _AGGREGATES):
            found += leaf_types(type.types)
        elif not isinstance(type, stablehlo.TokenType):
            found.append(type)
    return found


def leaves(lowered: Sequence[Lowered]) -> list[V]:
    return [leaf for each in lowered for leaf in (leaves(each) if isinstance(each, list) else [each])]


def regrouped(flat: Sequence[V], types: Sequence[Type]) -> list[Lowered]:
    """The reverse of `leaves`."""

    def take(remaining: Iterator[V], type: Type) -> Lowered:
        if isinstance(type, _AGGREGATES):
            return [take(remaining, part) for part in type.types]
        if isinstance(type, stablehlo.TokenType):
            return []
        value = next(remaining)
        return read(value, []) if isinstance(value.type, RankedTensorType) and not value.type.rank else value

    remaining = iter(flat)
    return [take(remaining, type) for type in types]


def _type_converter() -> TypeConverter:
    types = TypeConverter()
    types.on(TensorType)(lambda type: type.clone(element_type=storage_type(type.element_type)))
    types.on(*_AGGREGATES, stablehlo.TokenType)(lambda type: types.convert_all(leaf_types([type])))

    @types.materializer
    def bridge(values: Sequence[V], wanted: Sequence[Type], rewriter: Rewriter) -> V | None:
        """For the ops of other dialects, which keep their types."""
        if len(values) != 1 or len(wanted) != 1 or not isinstance(wanted[0], TensorType):
            return None
        whole = as_tensor(values[0])
        return whole if whole.type is wanted[0] else tensor.Bitcast.build(whole, wanted[0]).result

    return types


class TensorLowering(Lowering):
    def __init__(self, rules: RuleSet, module: Operation) -> None:
        types = _type_converter()
        target = Target().illegal(*_SOURCES).legal(func.Func, func.Call, func.Return, when=types.is_legal)
        super().__init__(rules, target, types, share_constants=True)
        self.module = module
        self._names = {symbol_name(op) for op in module.regions[0].entry.ops}

    def new_symbol(self, stem: str) -> str:
        """A name for something that a rule adds to the module."""
        name = next(name for number in count(len(self._names)) if (name := f"{stem}.{number}") not in self._names)
        self._names.add(name)
        return name

    def get(self, value: Value) -> Lowered:
        found = super().get(value)
        if isinstance(found, list):
            return found
        return regrouped(found if isinstance(found, tuple) else [found], [value.type])[0]

    def get_all(self, values: Sequence[Value]) -> list[Lowered]:
        return [self.get(value) for value in values]

    def tensor(self, value: Value) -> V:
        """As `get`, but a tensor of rank 0 is a tensor."""
        return as_tensor(super().get(value))

    def tensors(self, values: Sequence[Value]) -> list[V]:
        return [self.tensor(value) for value in values]

    def result_types(self, op: Operation) -> list[RankedTensorType]:
        """The types of the leaves of an op's results, as tensors."""
        return [type for type in self.types.convert_all(op.result_types) if isinstance(type, RankedTensorType)]

    def inline(self, region: Region, arguments: Sequence[Lowered] = ()) -> list[Lowered]:
        """Builds a region's ops here, and gives what it returns."""
        return self.lower_block(region.entry, arguments)

    def lower_op(self, op: Operation) -> None:
        if op.spec.dialect_name in _SOURCES or isinstance(op, func.Call):
            super().lower_op(op)
            return
        inside = list(op.walk())
        if not all(self.types.is_legal(each) and each.spec.dialect_name not in _SOURCES for each in inside):
            raise op.error("cannot be lowered inside a stablehlo op: it has unsigned types, or holds stablehlo ops")
        blocks = {block for each in inside for region in each.regions for block in region.blocks}
        outer = [value for each in inside for value in each.operands if value.parent_block not in blocks]
        copy = op.clone({value: self.tensor(value) if is_tensor(value) else self.get(value) for value in outer})
        self.rewriter.insert(copy)
        for old, new in zip(op.results, copy.results, strict=True):
            self.bind(old, new)

    def unsupported(self, op: Operation) -> Error:
        return op.error("cannot be lowered: brogue has no way to run it on one CPU")


def lowers(rules: RuleSet, *kinds: type[Operation] | str) -> Callable[[Rule], Rule]:
    """Adds a `lower` rule, which sees only static shapes and known element types, and never only empty results."""

    def add(rule: Rule) -> Rule:
        @wraps(rule)
        def checked(op: Operation, lowering: TensorLowering) -> Any:
            for type in leaf_types([*op.operand_types, *op.result_types]):
                if not (isinstance(type, RankedTensorType) and type.has_static_shape):
                    raise lowering.refuse(f"it needs static shapes, but has '{type}'")
                if not is_supported(type.element_type):
                    raise lowering.refuse(f"brogue cannot compute with '{type.element_type}'")
            hollow = [type for type in op.result_types if isinstance(type, RankedTensorType) and 0 in type.shape]
            if hollow and len(hollow) == len(op.results) and not isinstance(op, _MAY_CALL):
                return tuple(empty(type.shape, storage_type(type.element_type)) for type in hollow)
            return rule(op, lowering)

        rules.lower(*kinds)(checked)
        return rule

    return add
