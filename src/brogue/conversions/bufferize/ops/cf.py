"""A branch passes buffers once the op around it has retyped the arguments of its blocks."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import cf
from brogue.interfaces.branches import BranchLike
from brogue.interfaces.bufferizable import Alias, Bufferizable, Buffers, TensorFacts
from brogue.ir.types import TensorType


@Bufferizable.implement(cf.Branch, cf.CondBranch, cf.Switch)
class _Branch(Bufferizable):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        return False

    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        receivers = [argument for block in self.successors for argument in block.arguments]
        return (Alias(receivers[index - len(self.operands)]),)  # only a condition or a flag comes before those

    def bufferize(self, buffers: Buffers) -> None:
        assert isinstance(self, BranchLike)
        types = [type for block in self.successors for type in block.argument_types]
        operands = self.operands
        for at, type in enumerate(types, len(operands) - len(types)):
            if not isinstance(type, TensorType):
                self.set_operand(at, buffers.convert(buffers.of(operands[at]), type))
