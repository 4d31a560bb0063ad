"""Rules for the ops that touch memory."""

from __future__ import annotations

from brogue.analysis.symbols import nearest_symbol_table, symbol_name
from brogue.dialects import memref
from brogue.dialects.affine.access import Load, Prefetch, Store, Subscripted, VectorLoad, VectorStore
from brogue.dialects.affine.dma import DmaStart, DmaWait
from brogue.dialects.affine.rules.indexing import simplest
from brogue.dialects.memref.rules.casts import access_before_cast, skip_casts
from brogue.dialects.shaped_rules import Constants, Folded
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)

RULES.fold(Load, Store)(access_before_cast)
RULES.fold(Prefetch, DmaStart, DmaWait)(skip_casts)


def _global_under(buffer: Value) -> Operation | None:
    address = buffer.op
    table = nearest_symbol_table(address) if isinstance(address, memref.GetGlobal) else None
    name = None if address is None else address.get_attribute("name")
    if table is None or not isinstance(name, SymbolRefAttr):
        return None
    op = table.regions[0].entry.first_op  # globals usually come first, so this is quicker than making a table
    while op is not None and symbol_name(op) != name.root:
        op = op.next_op
    return op


@RULES.fold(Load)
def load_constant_global(op: Load, constants: Constants) -> Folded:
    definition = _global_under(op.memref)
    if not isinstance(definition, memref.Global) or definition.get_attribute("constant") is None:
        return None
    elements = definition.get_attribute("initial_value")
    if not isinstance(elements, DenseElementsAttr):
        return None
    if elements.is_splat:
        return elements.splat_value
    if not op.map.is_constant:
        return None
    position = 0
    for expr, size in zip(op.map.results, op.memref.type.shape, strict=True):
        if not 0 <= expr.value < size:
            return None
        position = position * size + expr.value
    return elements.element(position)


@RULES.on(Load, Store, VectorLoad, VectorStore, Prefetch)
def simplify_subscripts(op: Subscripted, rewriter: Rewriter) -> Operation | None:
    simpler = simplest(op.subscripts)
    if simpler == op.subscripts:
        return None
    new = create_op(op.spec, op.operands, op.result_types, op.properties)
    assert isinstance(new, Subscripted)
    new.set_applied_maps([simpler])
    return new
