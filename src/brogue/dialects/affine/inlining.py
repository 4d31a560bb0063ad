"""A value at the top of a function is a symbol, and may stop being one when the function is inlined."""

from __future__ import annotations

from brogue.dialects.affine.maps import HasMaps
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.inlining import DialectInliner
from brogue.ir.construction import create
from brogue.ir.traits import AFFINE_SCOPE
from brogue.rewrite.stack import stack_allocations
from brogue.support.diagnostics import Error


class AffineInliner(DialectInliner):
    """Allows a call to be inlined if the operands of the callee's affine ops are still valid in its place."""

    def allows(self, call: CallLike, caller: FunctionLike, callee: FunctionLike) -> bool:
        parent, block = call.parent_op, call.parent_block
        assert parent is not None and block is not None
        if parent.has_trait(AFFINE_SCOPE) and not stack_allocations(callee):
            return True
        trial = block.insert(create("scf.execute_region", regions=[callee.function_body.clone()]), call)
        for argument, value in zip(trial.regions[0].arguments, call.call_arguments(), strict=False):
            argument.replace_uses_with(value)
        try:
            for op in trial.walk(HasMaps):
                op.verify_map_operands()
        except Error:
            return False
        finally:
            trial.erase()
        return True
