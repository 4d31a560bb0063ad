"""Finds the tensors that more than one kernel would compute, which are therefore stored."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import tensor
from brogue.dialects.linalg.structured import Structured
from brogue.ir.core import Operation, Value, nested_ops


def used_values(op: Operation) -> list[Value]:
    """Those that the op or an op inside it takes."""
    return [value for each in nested_ops(op, False) for value in each.operands] if op.regions else list(op.operands)


def captured_values(op: Operation) -> list[Value]:
    """Those from outside that are used in the op's regions."""
    inner = nested_ops(op, False)[1:]
    blocks = {block for each in (op, *inner) for region in each.regions for block in region.blocks}
    return list(dict.fromkeys(value for each in inner for value in each.operands if value.parent_block not in blocks))


def indexed_tensor(op: Operation) -> Value | None:
    """The tensor that the op reads or changes at a computed place. Such code is written for row-major order."""
    if isinstance(op, tensor.Extract):
        return op.tensor
    if isinstance(op, tensor.ExtractSlice) and op.offsets:
        return op.source
    return op.dest if isinstance(op, tensor.Insert) or (isinstance(op, tensor.InsertSlice) and op.offsets) else None


def _reads_in_step(user: Operation, value: Value) -> bool:
    """Whether the user's loops are the value's axes."""
    if not isinstance(user, Structured):
        return False
    maps = [map for map, operand in zip(user.maps(), user.operands, strict=True) if operand is value]
    return all(map == maps[0] and map.is_permutation for map in maps)


def shared_values(ops: Sequence[Operation]) -> set[Value]:
    """From the last op up, each joins the kernel of its users, if that is one and they all read the same element."""
    kernels: dict[Operation, Operation] = {}
    shared = set()
    for op in reversed(ops):
        kernels[op] = op
        for value in op.results:
            users = set(value.users)
            found = {kernels.get(user) for user in users}
            are_in_step = None not in found and all(_reads_in_step(user, value) for user in users)
            if are_in_step and len(found) == 1 and (len(users) == 1 or _have_one_map(users, value)):
                if isinstance(op, Structured) and len(op.results) == 1 and _is_elementwise(op):
                    kernels[op] = kernels[users.pop()]
            elif len(value.uses) > 1:
                shared.add(value)
    return shared


def _is_elementwise(op: Structured) -> bool:
    identity = op.maps()[-1]
    return identity.is_permutation and all(map == identity or not map.is_permutation for map in op.maps())


def _have_one_map(users: set[Operation], value: Value) -> bool:
    maps = {user.maps()[user.operands.index(value)] for user in users if isinstance(user, Structured)}
    return len(maps) == 1 and all(_keeps_order(user) for user in users if isinstance(user, Structured))


def _keeps_order(user: Structured) -> bool:
    return _is_elementwise(user) or not user.maps()[-1].is_permutation
