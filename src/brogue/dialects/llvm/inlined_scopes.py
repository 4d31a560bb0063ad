"""What an inlined body may still promise of aliasing, in the form of alias scopes and access groups."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from brogue.analysis.symbols import SymbolTables
from brogue.dialects.llvm import kept
from brogue.dialects.llvm.calls import Call
from brogue.dialects.llvm.global_values import AddressOf, Global
from brogue.dialects.llvm.intrinsics import intrinsic
from brogue.dialects.llvm.memory import Alloca, MemoryAccess
from brogue.dialects.llvm.metadata import AliasScopeAttr, AliasScopeDomainAttr
from brogue.dialects.llvm.pointer_flow import FORWARDERS, PointerFlow, accessed_pointers, derived_from
from brogue.dialects.llvm.types import PointerType
from brogue.interfaces.branches import BranchLike
from brogue.interfaces.calls import FunctionLike
from brogue.ir.attributes import UNIT, DistinctAttr
from brogue.ir.core import Operation, Region, Value, ops_in_blocks
from brogue.ir.locations import CallSiteLoc, Location
from brogue.ir.term import Attribute
from brogue.rewrite.rewriter import Rewriter

_DECLARATION = "experimental.noalias.scope.decl"


def _extend(op: MemoryAccess, field: str, more: Sequence[Attribute] | None) -> None:
    if more:
        setattr(op, field, [*(getattr(op, field) or ()), *more])


def renew_scopes(ops: Sequence[Operation], caller: Location) -> None:
    """Scopes make promises about one call of the function, so each copy of it needs its own; so do kept nodes."""

    @cache
    def new_domain(domain: AliasScopeDomainAttr) -> AliasScopeDomainAttr:
        return AliasScopeDomainAttr(DistinctAttr(UNIT), domain.description)

    @cache
    def new_scope(scope: Attribute) -> AliasScopeAttr:
        assert isinstance(scope, AliasScopeAttr)
        return AliasScopeAttr(DistinctAttr(UNIT), new_domain(scope.domain), scope.description)

    def in_copy(value: Attribute) -> Attribute:
        if isinstance(value, Location):
            return CallSiteLoc(value, caller)
        return new_scope(value) if isinstance(value, AliasScopeAttr) else value

    kept.renew(ops, in_copy)
    for op in ops:
        if isinstance(op, MemoryAccess):
            if op.alias_scopes:
                op.alias_scopes = [new_scope(scope) for scope in op.alias_scopes]
            if op.noalias_scopes:
                op.noalias_scopes = [new_scope(scope) for scope in op.noalias_scopes]
        elif op.name == f"llvm.intr.{_DECLARATION}":
            op.set_attribute("scope", new_scope(op.properties["scope"]))


def inherit_from_call(call: Call, ops: Sequence[Operation]) -> None:
    """What is said of the call holds for each access that it makes."""
    for field in ("alias_scopes", "noalias_scopes", "access_groups"):
        inherited = getattr(call, field)
        for op in ops if inherited else ():
            if isinstance(op, MemoryAccess):
                _extend(op, field, inherited)


def _noalias_parameters(call: Call, callee: FunctionLike, body: Region) -> list[Value]:
    """In MLIR's order: those that get the same argument stand together, last first."""
    by_argument: dict[Value, list[Value]] = {}
    for argument, parameter in zip(call.call_arguments(), body.arguments, strict=True):
        attributes = callee.input_attributes(parameter.index).entries
        group = by_argument.setdefault(argument, [])
        if "llvm.noalias" in attributes and "llvm.byval" not in attributes:
            group.insert(0, parameter)
    return [parameter for group in by_argument.values() for parameter in group]


def scope_noalias_parameters(
    call: Call, callee: FunctionLike, body: Region, opaque: Sequence[Value], tables: SymbolTables
) -> None:
    """Give each `noalias` parameter a scope, and say of each access whether it is inside or outside it.

    Nothing is said of an access whose pointer may come from memory, from a call, or from a parameter in `opaque`.
    """
    parameters = _noalias_parameters(call, callee, body)
    if not parameters:
        return
    domain = AliasScopeDomainAttr(DistinctAttr(UNIT), call.callee)
    flows = {AliasScopeAttr(DistinctAttr(UNIT), domain): PointerFlow([each], body, call, tables) for each in parameters}
    for scope in flows:
        Rewriter(call).insert(intrinsic(_DECLARATION)(scope))
    ops = ops_in_blocks(body)
    known, unknown = _other_objects(ops, call, tables)
    from_known = derived_from([*known, *(each for each in body.arguments if each not in parameters)])
    from_unknown = derived_from([*unknown, *opaque])
    for op in ops:
        if not isinstance(op, MemoryAccess):
            continue
        pointers = accessed_pointers(op)
        if not from_unknown.isdisjoint(pointers):
            continue
        if isinstance(op, Call):
            _extend(op, "noalias_scopes", [scope for scope, flow in flows.items() if not flow.may_reach(op)])
            continue
        inside = [scope for scope, flow in flows.items() if not flow.derived.isdisjoint(pointers)]
        _extend(op, "noalias_scopes", [scope for scope in flows if scope not in inside])
        if from_known.isdisjoint(pointers):
            _extend(op, "alias_scopes", inside)


def _other_objects(ops: Sequence[Operation], call: Call, tables: SymbolTables) -> tuple[list[Value], list[Value]]:
    """The pointers that the body itself brings in: those to writable objects of their own, and those to anything."""
    known: list[Value] = []
    unknown: list[Value] = []
    for op in ops:
        if isinstance(op, AddressOf):
            target = tables.lookup(call, op.global_name)
            if isinstance(target, Global) and target.constant:
                continue
        if isinstance(op, Alloca | AddressOf):
            known.append(op.result)
        elif not (isinstance(op, FORWARDERS) or op.spec.is_constant):
            unknown += op.results
        unknown += [argument for region in op.regions for argument in region.arguments]
        for index, block in enumerate(op.successors):
            produced = op.produced_operand_count(index) if isinstance(op, BranchLike) else None
            unknown += block.arguments[:produced]
    return known, [value for value in unknown if isinstance(value.type, PointerType)]
