"""What the ops share: how their result types are checked, and the names for their fields' types."""

from __future__ import annotations

from brogue.declare import Operand, VariadicOperand
from brogue.ir.core import Value
from brogue.ir.types import RankedTensorType
from brogue.support.hints import TYPE_CHECKING

if TYPE_CHECKING:
    Tensor = Operand[RankedTensorType]
    Tensors = VariadicOperand[RankedTensorType]
    TensorResult = Value[RankedTensorType]
else:
    Tensor, Tensors, TensorResult = Operand, VariadicOperand, Value
