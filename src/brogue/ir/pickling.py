"""Pickles ops, and the classes of dialects.

An op becomes flat lists in which values and blocks are known by number, and terms come after their parts, so neither
the depth nor the length of the IR makes `pickle` recurse. Pickles are for passing IR between processes that run the
same brogue. Text and bytecode are the formats to store.
"""

from __future__ import annotations

import sys

from brogue.ir.context import DEFAULT_CONTEXT, unregistered_spec
from brogue.ir.core import (
    Block,
    Operation,
    Region,
    location_of,
    nested_ops,
    new_op,
    op_error,
    pickle_op,
    results_of,
    set_attributes,
    set_operands,
    set_regions,
    set_results,
    set_successors,
)
from brogue.ir.dialect import live_dialects
from brogue.ir.resources import external_resources_of
from brogue.ir.spec import OpSpec
from brogue.ir.term import Term, Type
from brogue.support.diagnostics import Error
from brogue.support.hints import Any


class Definition:
    """Unpickles as the class of an op, a type or an attribute, even if that was made from a table or a .td file."""

    def __init__(self, cls: Any) -> None:
        self.cls = cls

    def __reduce__(self) -> tuple[object, ...]:
        cls, dialect = self.cls, self.cls.SPEC.dialect
        if dialect is None or getattr(sys.modules.get(cls.__module__), cls.__qualname__, None) is cls:
            return _itself, (cls,)
        if issubclass(cls, Operation):
            return _find, (dialect.token, dialect.name, "op", cls.SPEC.name)
        return _find, (dialect.token, dialect.name, "type" if issubclass(cls, Type) else "attribute", cls.mnemonic)


def _itself(cls: type) -> type:
    return cls


def _find(token: bytes, name: str, kind: str, key: str) -> Any:
    dialect = live_dialects.get(token) or DEFAULT_CONTEXT.dialect(name)
    found = None if dialect is None else getattr(dialect, kind)(key)
    if found is None:
        raise Error(f"the pickle holds the {kind} '{key}' of the dialect '{name}'; load that dialect first")
    return found


def make_term(cls: Any, parameters: dict[str, Any]) -> Any:
    return cls(**parameters)


def _reduce(root: Operation) -> tuple[object, ...]:
    ops = nested_ops(root, False)
    all_regions = [region for op in ops for region in op._parts.regions]
    blocks = [block for region in all_regions for block in region.blocks]
    values = [value for op in ops for value in results_of(op)] + [
        value for block in blocks for value in block._arguments
    ]
    numbers: dict[object, int] = {part: at for parts in (blocks, values) for at, part in enumerate(parts)}
    kinds: dict[OpSpec, object] = {}
    terms: list[Term] = [value._type for value in values]
    op_rows = []
    for op in ops:
        spec, location = op._spec, location_of(op)
        if spec not in kinds:
            kinds[spec] = (Definition(spec.cls), spec.property_index) if spec.registered else spec.name
        operands = [numbers.get(use.value, -1) for use in op._uses]
        successors = [numbers.get(block, -1) for block in op._parts.successors]
        if -1 in operands or -1 in successors:
            raise op_error(op, f"uses what lies outside the '{root.name}' op, so that cannot be pickled alone")
        regions = [region._count for region in op._parts.regions]
        parent = -1 if op is root else numbers[op._parent]
        contents = (op._properties, op._parts.attributes, location, op.result_types)
        op_rows.append((kinds[spec], contents, regions, parent, operands, successors))
        terms += [term for term in (*op._properties, op._parts.attributes, location) if term is not None]
    block_rows = [[(argument._type, argument.location) for argument in block._arguments] for block in blocks]
    terms += [location for row in block_rows for _, location in row]
    return _rebuild, (_parts_first(terms), block_rows, op_rows, external_resources_of.get(root))


def _parts_first(roots: list[Term]) -> list[Term]:
    ordered: dict[Term, None] = {}
    opened: set[Term] = set()
    pending = list(dict.fromkeys(roots))
    while pending:
        if pending[-1] in opened:
            ordered[pending.pop()] = None
        else:
            opened.add(pending[-1])
            pending += pending[-1].children()
    return list(ordered)


def _spec_of(cls: Any, property_index: dict[str, int]) -> OpSpec:
    """Properties are held by position, so under another definition they would change their meaning."""
    spec: OpSpec = cls.SPEC
    if spec.property_index != property_index:
        raise Error(f"the pickle holds a '{spec.name}' op with other properties than the loaded dialect gives it")
    return spec


def _rebuild(terms: list[Term], block_rows: list[Any], op_rows: list[Any], resources: Any) -> Operation:
    blocks = [Block() for _ in block_rows]
    unplaced = iter(blocks)
    ops = []
    for kind, (properties, attributes, location, result_types), regions, parent, _, _ in op_rows:
        op = new_op(unregistered_spec(kind) if isinstance(kind, str) else _spec_of(*kind), location, 0)
        op._properties = properties
        set_attributes(op, attributes)
        set_results(op, list(result_types))
        set_regions(op, [Region([next(unplaced) for _ in range(count)]) for count in regions])
        if parent >= 0:
            blocks[parent].append(op)
        ops.append(op)
    values = [value for op in ops for value in results_of(op)]
    for block, arguments in zip(blocks, block_rows, strict=True):
        values += [block.add_argument(type, location) for type, location in arguments]
    for op, (*_, operands, successors) in zip(ops, op_rows, strict=True):
        set_operands(op, [values[number] for number in operands])
        set_successors(op, [blocks[number] for number in successors])
    if resources is not None:
        external_resources_of[ops[0]] = resources
    return ops[0]


pickle_op.call = _reduce
