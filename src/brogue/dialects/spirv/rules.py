"""The folds and canonical forms of `spirv`."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, Final

from brogue.dialects import spirv, ub
from brogue.dialects.spirv.base import TableOp
from brogue.dialects.spirv.constraints import SCALAR_VECTOR_OR_POINTER
from brogue.dialects.spirv.types import bit_size, member_count
from brogue.ir.attributes import ArrayAttr, IntegerAttr
from brogue.ir.core import Block, Operation, Value
from brogue.ir.elements import DenseElementsAttr, ElementsAttr, dense_from_bits
from brogue.ir.term import Attribute, Type
from brogue.ir.types import IntegerType, VectorType, element_type_or_self
from brogue.rewrite import Rewriter, RuleSet, constant_of

RULES = RuleSet(mirror=False)

Constants = Sequence[Attribute | None]
Compute = Callable[..., int | None]
"""Takes the width, and the unsigned bits of each operand. It gives None where SPIR-V leaves the result undefined."""


def _bits(constant: Attribute | None) -> list[int] | None:
    """Those of each component; of only one, if all are equal."""
    if isinstance(constant, IntegerAttr):
        return [constant.unsigned]
    if isinstance(constant, DenseElementsAttr) and isinstance(constant.element_type, IntegerType):
        return constant.stored_patterns()
    return None


def _width(type: Type) -> int:
    return bit_size(element_type_or_self(type))


def _attribute(type: Type, numbers: Sequence[int]) -> Attribute | None:
    if isinstance(type, IntegerType):
        return IntegerAttr(numbers[0], type)
    mask = (1 << _width(type)) - 1
    return dense_from_bits(type, [number & mask for number in numbers]) if isinstance(type, VectorType) else None


def _evaluate(compute: Compute, constants: Constants, operand_type: Type, type: Type) -> Attribute | None:
    for constant in constants:
        if isinstance(constant, ub.PoisonAttr):
            return constant
    columns = [bits for bits in map(_bits, constants) if bits is not None]
    if len(columns) < len(constants):
        return None
    count = max(map(len, columns))
    rows = zip(*(bits * (count // len(bits)) for bits in columns), strict=True)
    numbers = [compute(_width(operand_type), *row) for row in rows]
    known = [number for number in numbers if number is not None]
    return _attribute(type, known) if len(known) == count else None


def _signed(width: int, bits: int) -> int:
    return bits - (bits >> (width - 1) << width)


def _plain(function: Callable[..., int]) -> Compute:
    return lambda width, *bits: int(function(*bits))


def _with_signs(function: Callable[..., int]) -> Compute:
    return lambda width, *bits: int(function(*(_signed(width, each) for each in bits)))


def _unsigned_division(function: Callable[[int, int], int]) -> Compute:
    return lambda width, a, b: function(a, b) if b else None


def _signed_division(function: Callable[[int, int], int]) -> Compute:
    def compute(width: int, a: int, b: int) -> int | None:
        a, b = _signed(width, a), _signed(width, b)
        return None if b == 0 or (b == -1 and a == -(1 << width - 1)) else function(a, b)

    return compute


def _truncating(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_LEFT: Final = "left"
_RIGHT: Final = "right"


def _fold_binary(name: str, compute: Compute | None, equal: str | int | None, by_right: dict[int, str | int]) -> None:
    """`equal` is the result for one value on both sides; `by_right` has those for a constant on the right."""

    @RULES.fold(f"spirv.{name}")
    def fold_binary(op: Operation, constants: Constants) -> Attribute | Value | None:
        left, right = op.operands
        outcome = equal if left is right else None
        bits = _bits(constants[1])
        if outcome is None and bits is not None and len(bits) == 1:
            width = _width(right.type)
            outcome = next((each for key, each in by_right.items() if key % (1 << width) == bits[0]), None)
        if isinstance(outcome, int):
            return _attribute(op.result.type, [outcome])
        if outcome is not None:
            return left if outcome == _LEFT else right
        if compute is None or left.type is not right.type:
            return None
        return _evaluate(compute, constants, left.type, op.result.type)


_BINARY: Final[list[tuple[str, Compute | None, str | int | None, dict[int, str | int]]]] = [
    ("IAdd", _plain(operator.add), None, {0: _LEFT}),
    ("ISub", _plain(operator.sub), 0, {}),
    ("IMul", _plain(operator.mul), None, {0: _RIGHT, 1: _LEFT}),
    ("SDiv", _signed_division(_truncating), None, {1: _LEFT}),
    ("SMod", _signed_division(operator.mod), None, {1: 0}),
    ("SRem", _signed_division(lambda a, b: a - b * _truncating(a, b)), None, {1: 0}),
    ("UDiv", _unsigned_division(operator.floordiv), None, {1: _LEFT}),
    ("UMod", _unsigned_division(operator.mod), None, {1: 0}),
    ("BitwiseAnd", _plain(operator.and_), _LEFT, {0: _RIGHT, -1: _LEFT}),
    ("BitwiseOr", _plain(operator.or_), _LEFT, {0: _LEFT, -1: _RIGHT}),
    ("BitwiseXor", _plain(operator.xor), 0, {0: _LEFT}),
    ("ShiftLeftLogical", lambda width, a, b: a << b if b < width else None, None, {0: _LEFT}),
    ("ShiftRightLogical", lambda width, a, b: a >> b if b < width else None, None, {0: _LEFT}),
    ("ShiftRightArithmetic", lambda width, a, b: _signed(width, a) >> b if b < width else None, None, {0: _LEFT}),
    ("LogicalAnd", None, None, {0: 0, 1: _LEFT}),
    ("LogicalOr", None, None, {0: _LEFT, 1: 1}),
    ("LogicalEqual", _plain(operator.eq), 1, {}),
    ("LogicalNotEqual", _plain(operator.ne), 0, {0: _LEFT}),
    ("IEqual", _plain(operator.eq), 1, {}),
    ("INotEqual", _plain(operator.ne), 0, {}),
]
for _row in _BINARY:
    _fold_binary(*_row)
_ORDERINGS: Final = {
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
}
for _name, _compare in _ORDERINGS.items():
    _fold_binary(f"S{_name}", _with_signs(_compare), int(_compare(0, 0)), {})
    _fold_binary(f"U{_name}", _plain(_compare), int(_compare(0, 0)), {})


@RULES.fold(spirv.BitwiseAnd)
def drop_mask_of_widened(op: Operation, constants: Constants) -> Value | None:
    widened, mask = op.operands[0].op, _bits(constants[1])
    if not isinstance(widened, spirv.UConvert) or mask is None or len(mask) != 1:
        return None
    ones = (1 << _width(widened.operand.type)) - 1
    return op.operands[0] if mask[0] & ones == ones else None


@RULES.fold(spirv.SNegate, spirv.Not, spirv.LogicalNot)
def fold_inverse(op: Operation, constants: Constants) -> Attribute | Value | None:
    inner = op.operands[0].op
    if inner is not None and inner.spec is op.spec:
        return inner.operands[0]
    compute = _plain(operator.neg if isinstance(op, spirv.SNegate) else operator.invert)
    return _evaluate(compute, constants, op.result.type, op.result.type)


@RULES.fold(spirv.Select)
def fold_select(op: spirv.Select, constants: Constants) -> Attribute | Value | None:
    conditions, (_, yes, no) = _bits(constants[0]), constants
    if op.true_value is op.false_value:
        return op.true_value
    if conditions is not None and len(conditions) == 1:
        return op.true_value if conditions[0] else op.false_value
    if conditions is None or not isinstance(yes, DenseElementsAttr) or not isinstance(no, DenseElementsAttr):
        return None
    rows = zip(conditions, yes.bit_patterns(), no.bit_patterns(), strict=True)
    return dense_from_bits(op.result.type, [a if condition else b for condition, a, b in rows])


@RULES.fold(spirv.Bitcast)
def fold_bitcasts(op: TableOp, constants: Constants) -> Value | bool | None:
    if op.operand.type is op.result.type:
        return op.operands[0]
    inner = op.operand.op
    if not isinstance(inner, spirv.Bitcast):
        return None
    source: Value = inner.operand
    if source.type is op.result.type:
        return source
    op.set_operand(0, source)
    return True


@RULES.fold(spirv.CompositeExtract)
def fold_extract(op: spirv.CompositeExtract, constants: Constants) -> Attribute | Value | None:
    path, source = op.indices, op.composite.op
    while isinstance(source, spirv.CompositeInsert):
        if source.indices == path:
            return source.object
        if all(map(operator.eq, source.indices, path)):  # one member holds the other
            return None
        source = source.composite.op
    if isinstance(source, spirv.CompositeConstruct) and len(path) == 1:
        if len(source.operands) == member_count(source.result.type):
            return source.operands[path[0]]
    found = constants[0]
    for at, index in enumerate(path):
        if isinstance(found, ArrayAttr) and 0 <= index < len(found.elements):
            found = found.elements[index]
        elif isinstance(found, ElementsAttr) and at == len(path) - 1 and found.element_type is op.result.type:
            found = found.element(index) if 0 <= index < found.num_elements else None
        else:
            return None
    return found


@RULES.on(spirv.AccessChain)
def join_access_chains(op: spirv.AccessChain, rewriter: Rewriter) -> Operation | None:
    inner = op.base_ptr.op
    if not isinstance(inner, spirv.AccessChain):
        return None
    return spirv.AccessChain(inner.base_ptr, [*inner.indices, *op.indices])


_OPPOSITES: Final = {
    spirv.IEqual: spirv.INotEqual,
    spirv.INotEqual: spirv.IEqual,
    spirv.LogicalEqual: spirv.LogicalNotEqual,
    spirv.LogicalNotEqual: spirv.LogicalEqual,
}


@RULES.on(spirv.LogicalNot)
def negate_comparison(op: TableOp, rewriter: Rewriter) -> Any:
    comparison = op.operand.op
    return _OPPOSITES[type(comparison)](*comparison.operands) if type(comparison) in _OPPOSITES else None


@RULES.on(spirv.UMod)
def drop_inner_modulus(op: TableOp, rewriter: Rewriter) -> Any:
    """`x % a % b` is `x % b` if b divides a."""
    inner = op.operand1.op
    if not isinstance(inner, spirv.UMod):
        return None
    moduli = [constant_of(inner.operand2), constant_of(op.operand2)]
    remainders = _evaluate(_unsigned_division(operator.mod), moduli, op.result.type, op.result.type)
    return spirv.UMod(inner.operand1, op.operand2) if _bits(remainders) == [0] else None


_WIDE_RESULTS: Final[dict[type[Operation], Callable[..., int | None]]] = {
    spirv.IAddCarry: _plain(operator.add),
    spirv.UMulExtended: _plain(operator.mul),
    spirv.SMulExtended: _with_signs(operator.mul),
}


@RULES.on(*_WIDE_RESULTS)
def compute_both_halves(op: Operation, rewriter: Rewriter) -> Operation | None:
    left, right = op.operands
    constants, types = [constant_of(left), constant_of(right)], op.result_types
    bits, is_sum = _bits(constants[1]), isinstance(op, spirv.IAddCarry)
    if bits == [0] and is_sum:
        return spirv.CompositeConstruct([left, right], result_types=types)
    low = _evaluate(_WIDE_RESULTS[type(op)], constants, left.type, left.type)
    if bits == [0] or (bits == [1] and low is None and isinstance(op, spirv.UMulExtended)):
        zero = spirv.Constant(_attribute(left.type, [0]) or IntegerAttr(0)).result
        return spirv.CompositeConstruct([left if bits == [1] else zero, zero], result_types=types)
    whole: Any = _WIDE_RESULTS[type(op)]
    high = _evaluate(lambda width, a, b: whole(width, a, b) >> width, constants, left.type, left.type)
    if low is None or high is None or isinstance(low, ub.PoisonAttr):
        return None
    halves = [rewriter.insert(spirv.Constant(half)).result for half in (low, high)]
    first = spirv.CompositeInsert(halves[0], spirv.Undef(result_types=types).result, [0])
    return spirv.CompositeInsert(halves[1], first.result, [1])


@RULES.on(spirv.SpecConstantOperation)
def unwrap_folded(op: spirv.SpecConstantOperation, rewriter: Rewriter) -> Value | None:
    """Once the wrapped op has folded, there is nothing left to wrap."""
    if op.wrapped.has_trait(spirv.USABLE_IN_SPEC_CONSTANT_OP):
        return None
    *constants, end = op.body.entry.ops
    for constant in constants:
        rewriter.move_before(constant, op)
    return end.operands[0]


def _lone_store(block: Block, merge: Block) -> spirv.Store | None:
    ops = block.ops
    if len(ops) == 2 and isinstance(ops[0], spirv.Store) and isinstance(ops[1], spirv.Branch):
        return ops[0] if ops[1].target is merge and not block.arguments else None
    return None


@RULES.on(spirv.Selection)
def select_stored_value(op: spirv.Selection, rewriter: Rewriter) -> bool | None:
    """A choice between two stores through one pointer is a store of a `Select`."""
    blocks = op.body.blocks
    if len(blocks) != 4 or op.results or not isinstance(branch := blocks[0].first_op, spirv.BranchConditional):
        return None
    yes, no = (_lone_store(block, blocks[-1]) for block in branch.successors)
    if yes is None or no is None or yes.ptr is not no.ptr:
        return None
    if (yes.properties, dict(yes.attributes)) != (no.properties, dict(no.attributes)):
        return None
    if not SCALAR_VECTOR_OR_POINTER.accepts(yes.value.type):
        return None
    selected = rewriter.insert(spirv.Select(branch.condition, yes.value, no.value))
    rewriter.clone(yes, {yes.value: selected.result})
    rewriter.erase(op)
    return True
