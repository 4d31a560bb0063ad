"""What the inliner asks of ops. Most need say nothing: the defaults come from their traits."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from brogue.analysis.symbols import SymbolTables
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.interface import Interface
from brogue.ir.construction import create_op
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.spec import OpSpec, Trait
from brogue.ir.term import Type
from brogue.ir.traits import RETURN_LIKE

NEVER_RETURNS = Trait("NeverReturns")
"""For a terminator that control never leaves; inlining keeps it as it is."""

INLINING_UNKNOWN = Trait("InliningUnknown")
"""For an op whose dialect may forbid inlining without brogue's knowledge; see `may_take_part`."""


class InlineAware(Interface):
    """A call, a function or an op in a function's body, that has a say in inlining."""

    def can_inline(self, call: Operation) -> bool:
        """Whether `call` may be inlined, as far as this op is concerned."""
        return True

    def can_inline_into(self, call: Operation) -> bool:
        """On the op that holds `call`: whether the callee's body may take the call's place."""
        return True

    def is_opaque(self) -> bool:
        """On a function: whether a call may do other than run this body on the call's own arguments."""
        return False

    def copies_arguments(self) -> bool:
        """On a function: whether its body may see copies in place of the call's arguments."""
        return False

    def on_inlined(self) -> None:
        """Called on the copy of an op, once it stands in the caller."""

    def cast_for_call(self, value: Value, type: Type) -> Operation | None:
        """On a call whose types differ from its callee's: a new op that casts an argument or a result."""
        return None

    def branch_to(self, block: Block, values: Sequence[Value]) -> Operation:
        """On a return in a callee of several blocks: a new op that passes `values` to `block`."""
        return default_branch(block, values)


class DialectInliner:
    """A dialect's say over whole bodies, whenever the call, the callee or an op in it belongs to that dialect.

    One instance serves a run of the pass. `recursive` holds the functions that lie on a cycle of calls.
    """

    def __init__(self, tables: SymbolTables, recursive: Collection[Operation]) -> None:
        self.tables = tables
        self.recursive = recursive

    def allows(self, call: CallLike, caller: FunctionLike, callee: FunctionLike) -> bool:
        return True

    def adapt(self, call: CallLike, caller: FunctionLike, callee: FunctionLike, body: Region) -> None:
        """Change the copy of the body before it takes the call's place. It still has its arguments and returns."""

    def forget(self, function: Operation) -> None:
        """Called after a round of changes to a function, so that what is remembered of it can be dropped."""


def may_take_part(spec: OpSpec) -> bool:
    """Whether anything is known of inlining ops of this kind, or calls inside them."""
    if not spec.registered:
        return False
    has_say = spec.hook("can_inline") or spec.hook("can_inline_into") or (spec.dialect and spec.dialect.inliner)
    return INLINING_UNKNOWN not in spec.traits or bool(has_say)


def default_branch(block: Block, values: Sequence[Value]) -> Operation:
    spec = DEFAULT_CONTEXT.op_spec("cf.br")
    assert spec is not None
    return create_op(spec, values, successors=[block])


def is_return(op: Operation) -> bool:
    """Whether a terminator directly in a function leaves it, with its operands as the results."""
    if op.successors or not op.spec.is_terminator or op.has_trait(NEVER_RETURNS):
        return False
    return op.has_trait(RETURN_LIKE) or op.has_trait("HasParent")


def copies_arguments(function: Operation) -> bool:
    hook = function.spec.hook("copies_arguments")
    return hook is not None and bool(hook(function))


def is_opaque(function: Operation) -> bool:
    """Whether it says so, or returns from within a nested region, where passes do not look for returns."""
    hook = function.spec.hook("is_opaque")
    if hook is not None and hook(function):
        return True
    ends = [block.last_op for region in function.regions for block in region]
    returns = {end.spec for end in ends if end is not None and is_return(end)}
    return any(op.spec in returns and op.parent_op is not function for op in function.walk())
