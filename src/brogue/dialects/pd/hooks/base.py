"""What the hooks of all ops share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from brogue.dialects.pd.sizes import (
    Tensor,
    agree,
    known_elements,
    shapes_agree,
)
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, RankedTensorType
from brogue.ods import Hooks

if TYPE_CHECKING:

    class Hooked(Operation):
        def __getattr__(self, field: str) -> Any: ...
else:
    Hooked = object

hooks = Hooks()


class Shaped(Hooked):
    """An op whose result has the element type of its first operand, in the shape that `_shape` gives."""

    def _shape(self) -> Sequence[int]:
        raise NotImplementedError

    def _element_type(self) -> Type:
        element_type: Type = self.operands[0].type.element_type
        return element_type

    def infer_types(self) -> list[Type]:
        return [RankedTensorType(self._shape(), self._element_type())]

    def accepts_inferred_types(self, inferred: Sequence[Any]) -> bool:
        pairs = zip([result.type for result in self.results], inferred, strict=True)
        return all(old.element_type is new.element_type and shapes_agree(old.shape, new.shape) for old, new in pairs)

    def _require_one_element_type(self, operands: Sequence[Tensor] = ()) -> None:
        if len({operand.type.element_type for operand in operands or self.operands}) != 1:
            raise self.error("needs operands of one element type")

    def _require_length(self, name: str, length: int) -> None:
        vector = getattr(self, name)
        if vector is not None and not agree(vector.type.shape[0], length):
            raise self.error(f"needs a '{name}' of {length} elements, but it has {vector.type.shape[0]}")

    def _list(self, tensor: Tensor | None, listed: Sequence[int] | None, what: str) -> Sequence[int | None]:
        """A parameter that is either an operand or an attribute."""
        if (tensor is None) == (listed is None):
            raise self.error(f"needs its {what} either as an operand or as attributes")
        found = listed if tensor is None else known_elements(tensor)
        if found is None:
            raise self.error(f"needs its {what} in a short tensor of static length")
        return found

    def _counted(self, name: str, length: int) -> Sequence[int | None]:
        """An operand that is a list of this length."""
        found = self._list(getattr(self, name), None, f"'{name}'")
        if len(found) != length:
            raise self.error(f"needs {length} numbers in its '{name}', but has {len(found)}")
        return found

    def _sizes(self, name: str, length: int) -> list[int]:
        """Likewise, of positive sizes or counts, with `DYNAMIC` for each that is not known."""
        found = self._counted(name, length)
        if any(size is not None and size < 1 for size in found):
            raise self.error(f"needs positive numbers in its '{name}', but has {list(found)}")
        return [DYNAMIC if size is None else size for size in found]
