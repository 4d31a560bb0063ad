"""What each op becomes: a constant, or the text of an instruction without the name of its result."""

from __future__ import annotations

from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm.arithmetic import FloatBinary, IntegerBinary
from brogue.dialects.llvm.casts import Cast
from brogue.dialects.llvm.constants import Filler
from brogue.dialects.llvm.intrinsic_ops import IntrinsicOp
from brogue.dialects.llvm.memory import LoadOrStore, PointerAccess
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.core import Operation
from brogue.ir.term import Attribute, Type
from brogue.support.integers import format_decimal
from brogue.targets.llvm_ir import attachments, calls
from brogue.targets.llvm_ir.attributes import fast_math
from brogue.targets.llvm_ir.constants import EXPRESSION, ZERO, Constant, from_attribute, gep_flags
from brogue.targets.llvm_ir.kept_instructions import Writer
from brogue.targets.llvm_ir.spelling import address_space, quote, words
from brogue.targets.llvm_ir.state import BodyState, ModuleState
from brogue.targets.llvm_ir.validity import check_cast, check_select

_FLAGS: Final = {"isExact": " exact", "isDisjoint": " disjoint", "nonNeg": " nneg"}
_WRAPS: Final = ("", " nsw", " nuw", " nuw nsw")


def constant(module: ModuleState, value: Attribute, type: Type) -> Constant:
    return module.address(value.root, type) if isinstance(value, SymbolRefAttr) else from_attribute(value, type)


def _opcode(op: Operation) -> str:
    """With the promises that the op makes about its integers."""
    text = op.name[5:]
    for name, value in op.properties.items():
        text += _WRAPS[getattr(value, "value", 0)] if name == "overflowFlags" else _FLAGS.get(name, "")
    return text


def _binary(body: BodyState, op: Operation) -> str:
    lhs, rhs = op.operands
    head = _opcode(op) if isinstance(op, IntegerBinary) else op.name[5:] + fast_math(op, lhs.type)
    return f"{head} {body.typed(lhs)}, {body.name(rhs)}"


def _comparison(body: BodyState, op: llvm.ICmp | llvm.FCmp) -> str:
    lhs, rhs = op.operands
    return f"{op.name[5:]}{fast_math(op, lhs.type)} {op.predicate.lstrip('_')} {body.typed(lhs)}, {body.name(rhs)}"


def _plain(body: BodyState, op: Operation) -> str:
    """The name of the op, then its operands."""
    flags = fast_math(op, op.result.type) if op.results else ""
    return words(op.name[5:] + flags, body.all_typed(op.operands))


def _select(body: BodyState, op: Operation) -> str:
    check_select(op)
    return _plain(body, op)


def _cast(body: BodyState, op: Cast) -> str:
    check_cast(op)
    if op.arg.type is op.result.type:
        body.names[op.result] = body.name(op.arg)
        return ""
    return f"{_opcode(op)} {body.typed(op.arg)} to {body.types[op.result.type]}{attachments.dereferenceable(body, op)}"


def _member(body: BodyState, op: llvm.ExtractValue | llvm.InsertValue) -> str:
    return f"{op.name[5:]} {body.all_typed(op.operands)}, {', '.join(map(str, op.position))}"


def _shuffle(body: BodyState, op: llvm.ShuffleVector) -> str:
    mask, scalable = op.mask, op.v1.type.is_scalable
    lanes = f"<{', '.join([f'i32 {index}' if index >= 0 else 'i32 poison' for index in mask])}>" if any(mask) else ZERO
    scale = "vscale x " if scalable else ""
    return f"shufflevector {body.all_typed(op.operands)}, <{scale}{len(mask)} x i32> {lanes}"


def _align(alignment: int | None) -> str:
    return f", align {alignment}" if alignment else ""


def _alloca(body: BodyState, op: llvm.Alloca) -> str:
    space = address_space(op.result.type.address_space)
    head = f"{'alloca inalloca' if op.inalloca else 'alloca'} {body.types[op.elem_type]}"
    return f"{head}, {body.typed(op.size)}{_align(op.alignment)}{space and f', {space}'}"


def _gep(body: BodyState, op: llvm.GEP) -> str:
    indices = [f"i32 {index}" if isinstance(index, int) else body.typed(index) for index in op.indices]
    return (
        f"getelementptr{gep_flags(op.no_wrap)} {', '.join([body.types[op.elem_type], body.typed(op.base), *indices])}"
    )


def _scope(name: str | None) -> str:
    return f" syncscope({quote(name)})" if name else ""


def _access(body: BodyState, op: PointerAccess, head: str, operands: str, ordering: str) -> str:
    order = ordering and f"{_scope(op.syncscope)} {ordering}"
    tail = f"{order}{_align(op.alignment)}{attachments.aliasing(body, op)}"
    return f"{head}{' volatile' if op.volatile else ''} {operands}{tail}"


def _load_or_store(body: BodyState, op: LoadOrStore) -> str:
    operands, opcode = body.all_typed(op.operands), "store"
    if isinstance(op, llvm.Load):
        operands, opcode = f"{body.types[op.result.type]}, {operands}", "load"
    ordering = "" if op.ordering == "not_atomic" else op.ordering
    text = _access(body, op, f"{opcode} atomic" if ordering else opcode, operands, ordering)
    for field, kind in (("invariant", "load"), ("invariantGroup", "group")):
        text += "" if op.get_attribute(field) is None else f", !invariant.{kind} {body.metadata.tuple()}"
    return text + attachments.nontemporal(body, op) + attachments.dereferenceable(body, op)


def _update(body: BodyState, op: llvm.AtomicRMW) -> str:
    return _access(body, op, "atomicrmw", f"{op.bin_op.lstrip('_')} {body.all_typed(op.operands)}", op.ordering)


def _exchange(body: BodyState, op: llvm.CmpXchg) -> str:
    orderings = f"{op.success_ordering} {op.failure_ordering}"
    return _access(body, op, "cmpxchg weak" if op.weak else "cmpxchg", body.all_typed(op.operands), orderings)


def _branch(body: BodyState, op: llvm.Br | llvm.CondBr) -> str:
    if isinstance(op, llvm.Br):
        return f"br {body.label(op, 0)}{attachments.branching(body, op)}"
    return f"br {body.typed(op.condition)}, {body.label(op, 0)}, {body.label(op, 1)}{attachments.branching(body, op)}"


def _switch(body: BodyState, op: llvm.Switch) -> str:
    type = body.types[op.value.type]
    cases = [f"    {type} {format_decimal(case[0])}, {body.label(op, at)}\n" for at, case in enumerate(op.cases, 1)]
    return f"switch {body.typed(op.value)}, {body.label(op, 0)} [\n{''.join(cases)}  ]{attachments.branching(body, op)}"


def _indirect_branch(body: BodyState, op: llvm.IndirectBr) -> str:
    return f"indirectbr {body.typed(op.addr)}, [{', '.join([body.label(op, at) for at in range(len(op.dests))])}]"


def _landing_pad(body: BodyState, op: llvm.LandingPad) -> str:
    if any(clause not in body.constants for clause in op.clauses):
        raise op.error("has a clause that is not a constant")
    clauses = [
        f"{'filter' if isinstance(each.type, llvm.ArrayType) else 'catch'} {body.typed(each)}" for each in op.clauses
    ]
    return words("landingpad", body.types[op.result.type], "cleanup" if op.cleanup else "", *clauses)


def _block_address(body: BodyState, op: llvm.BlockAddress) -> Constant:
    name, module = op.block_addr.function.root, body.module
    symbol = module.symbol(name)
    function = module.symbols[name]
    block: Any = next(tag.parent_block for tag in function.walk(llvm.BlockTag) if tag.tag is op.block_addr.tag)
    return Constant(op.result.type, EXPRESSION, text=f"blockaddress({symbol}, {module.labels(function)[block]})")


def _local_equivalent(body: BodyState, op: llvm.DSOLocalEquivalent) -> Constant:
    return Constant(op.result.type, EXPRESSION, text=f"dso_local_equivalent {body.module.symbol(op.function_name)}")


WRITERS: Final[dict[type, Writer]] = {
    llvm.Constant: lambda body, op: constant(body.module, op.value, op.result.type),
    Filler: lambda body, op: from_attribute(op.constant_value, op.result.type),
    llvm.NoneToken: lambda body, op: Constant(llvm.TOKEN, ZERO),
    llvm.AddressOf: lambda body, op: body.module.address(op.global_name, op.result.type),
    llvm.BlockAddress: _block_address,
    llvm.DSOLocalEquivalent: _local_equivalent,
    llvm.BlockTag: lambda body, op: "",
    IntegerBinary: _binary,
    FloatBinary: _binary,
    llvm.ICmp: _comparison,
    llvm.FCmp: _comparison,
    Cast: _cast,
    **dict.fromkeys((llvm.FNeg, llvm.Freeze, llvm.ExtractElement, llvm.InsertElement), _plain),
    llvm.Select: _select,
    llvm.ExtractValue: _member,
    llvm.InsertValue: _member,
    llvm.ShuffleVector: _shuffle,
    llvm.Alloca: _alloca,
    llvm.GEP: _gep,
    LoadOrStore: _load_or_store,
    llvm.AtomicRMW: _update,
    llvm.CmpXchg: _exchange,
    llvm.Fence: lambda body, op: f"fence{_scope(op.syncscope)} {op.ordering}",
    llvm.VaArg: lambda body, op: f"va_arg {body.typed(op.arg)}, {body.types[op.result.type]}",
    llvm.Return: lambda body, op: f"ret {body.all_typed(op.operands) or 'void'}",
    llvm.Br: _branch,
    llvm.CondBr: _branch,
    llvm.Switch: _switch,
    llvm.IndirectBr: _indirect_branch,
    llvm.Resume: _plain,
    llvm.Unreachable: _plain,
    llvm.LandingPad: _landing_pad,
    llvm.Call: calls.call,
    llvm.Invoke: calls.invoke,
    llvm.CallIntrinsic: calls.call_intrinsic,
    llvm.CallBr: calls.assembly_goto,
    llvm.InlineAsm: calls.inline_asm,
    IntrinsicOp: calls.intrinsic,
}
"""By the class of an op, or a base of it."""
