"""Keys that are equal for ops that compute the same thing. Terms are interned, so floats compare by their bits."""

from __future__ import annotations

from brogue.ir.core import Operation, nested_ops, results_of


def key_of(op: Operation) -> tuple[object, ...]:
    """Covers all but locations and regions; the operands of a commutative op count in any order."""
    uses, result = op._uses, op._result
    key: tuple[object, ...]
    if len(uses) == 2:
        first, second = uses[0].value, uses[1].value
        if op._spec.is_commutative and id(first) > id(second):
            first, second = second, first
        types: object = op.result_types if result is None else result._type
        key = (op._spec, op._properties, op._parts.attributes, types, first, second)
        return key
    parts: list[object] = [op._spec, op._properties, op._parts.attributes]
    parts.append(op.result_types if result is None else result._type)
    if op._spec.is_commutative:
        parts += sorted([use.value for use in uses], key=id)
    else:
        for use in uses:
            parts.append(use.value)
    return tuple(parts)


def regions_key(root: Operation) -> tuple[object, ...]:
    """Describes what is inside an op, with the values and blocks defined there known by number.

    As in MLIR, the order of all operands counts there.
    """
    key: list[object] = []
    numbers: dict[object, int] = {}
    ops = nested_ops(root, False)
    for op in ops:
        for region in op._parts.regions:
            key.append(region._count)
            for block in region.blocks:
                numbers[block] = len(numbers)
                key.append((block._count, block.argument_types))
                for argument in block._arguments:
                    numbers[argument] = len(numbers)
        if op is not root:
            for result in results_of(op):
                numbers[result] = len(numbers)
    for op in ops[1:]:
        operands = [numbers.get(use.value, use.value) for use in op._uses]
        successors = tuple([numbers.get(block, -1) for block in op._parts.successors])
        shape = (op.result_types, len(op._parts.regions), successors)
        key.append((op._spec, op._properties, op._parts.attributes, tuple(operands), shape))
    return tuple(key)
