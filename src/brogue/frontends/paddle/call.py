"""What a converter sees of one op in a file, and the means to build `pd` ops for it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from brogue.analysis.invariants import checks_of
from brogue.dialects import pd
from brogue.dialects.pd.constants import array_of, elements
from brogue.dialects.pd.sizes import Tensor, known_elements
from brogue.frontends.paddle.program import Node, element_type
from brogue.ir.arrays import dtype_of
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import I64, RankedTensorType
from brogue.rewrite import Rewriter
from brogue.support.diagnostics import Error

import numpy as np  # isort: skip

T = TypeVar("T")

# These tell of training, of devices, or of where an op came from. They have no say in what it computes in inference.
_IRRELEVANT = frozenset(
    """op_callstack op_device op_namescope op_role op_role_var struct_name with_quant_attr name place place_type
    force_cpu use_cudnn use_mkldnn use_onednn mkldnn_data_type onednn_data_type workspace_size_MB exhaustive_search
    is_test momentum seed fix_seed sparse is_sparse infer_flags in_dtype stop_gradient persistable op_dist_attr
    out_threshold Seed MomentumTensor Overwritten""".split()
)
# Any other attribute that no converter reads must be off, zero or empty, or else have this value.
_NEUTRAL: dict[str, Sequence[object]] = {
    "data_format": ("NCHW", "AnyLayout"),
    "dilations": ([1, 1],),
    **dict.fromkeys("Scale_in Scale_in_eltwise Scale_out Scale_x Scale_y".split(), (1,)),
    "Scale_weights": ([1],),
}
_UNSET_DTYPES = (None, -1, "Undefined(ALL_DTYPE)")
_ANY_RESULT = RankedTensorType([1], I64)


class Call:
    """It notes what was read, so that nothing which matters is passed over."""

    def __init__(self, node: Node, inputs: dict[str, list[Tensor]], rewriter: Rewriter) -> None:
        self.kind = node.kind
        self.result_count = len(node.outputs)
        self._attributes, self._inputs, self._rewriter = node.attributes, inputs, rewriter
        self._read: set[str] = set()

    def finish(self) -> None:
        if unread := self._inputs.keys() - self._read - _IRRELEVANT:
            raise Error(f"its input '{min(unread)}' is not supported")
        for name, value in self._attributes.items():
            if name not in self._read and name not in _IRRELEVANT and value and value not in _NEUTRAL.get(name, ()):
                raise self.unsupported(name)

    def unsupported(self, name: str) -> Error:
        return Error(f"{name} = {self._attributes.get(name)!r:.80} is not supported")

    # Reading

    def has(self, name: str) -> bool:
        return name in self._inputs or name in self._attributes

    def tensors(self, slot: str) -> list[Tensor]:
        self._read.add(slot)
        if slot not in self._inputs:
            raise Error(f"its input '{slot}' is missing")
        return self._inputs[slot]

    def __getitem__(self, slot: str) -> Tensor:
        first, *others = self.tensors(slot)
        if others:
            raise Error(f"its input '{slot}' must be one tensor")
        return first

    def _parameter(self, name: str, default: object) -> Any:
        """An attribute, or else a flat list of the elements of the constants that stand for it."""
        self._read.add(name)
        if name not in self._inputs:
            if name not in self._attributes and default is None:
                raise Error(f"its attribute '{name}' is missing")
            return self._attributes.get(name, default)
        arrays = [array for each in self._inputs[name] if (array := array_of(each)) is not None]
        if len(arrays) < len(self._inputs[name]):
            raise Error(f"its '{name}' must be a constant")
        return [element for array in arrays for element in array.ravel().tolist()]

    def get(self, name: str, kind: type[T], default: T | None = None) -> T:
        """A bool, an int, a float or a str."""
        value: Any = self._parameter(name, default)
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        value = float(value) if kind is float and isinstance(value, int) else value
        if type(value) is not kind or (kind is int and not _is_size(value)):
            raise self.unsupported(name)
        return value

    def numbers(self, name: str, default: list[Any] | None = None) -> list[Any]:
        value = self._parameter(name, default)
        numbers = value if isinstance(value, list) else [value]
        if not all(isinstance(each, int | float) for each in numbers):
            raise self.unsupported(name)
        return numbers

    def integers(self, name: str, default: list[int] | None = None) -> list[int]:
        numbers = self.numbers(name, default)
        if not all(map(_is_size, numbers)):
            raise self.unsupported(name)
        return numbers

    def index_list(self, name: str) -> Tensor:
        """A list of integers that may be known only when the model runs."""
        if name not in self._inputs:
            return self.constant(self.integers(name), I64)
        parts = [self.flat(self.cast(each, I64)) for each in self.tensors(name)]
        return parts[0] if len(parts) == 1 else self.emit(pd.Concat, parts, 0)

    def scalar(self, name: str, type: Type) -> Tensor:
        """A number that may be known only when the model runs."""
        if name in self._inputs:
            return self.cast(self.emit(pd.Reshape2, self[name], shape=[]), type)
        numbers = self.numbers(name)
        if len(numbers) != 1:
            raise self.unsupported(name)
        return self.constant(numbers[0], type)

    def dtype(self, name: str, default: Type | None = None) -> Type:
        self._read.add(name)
        code = self._attributes.get(name)
        return default if default is not None and code in _UNSET_DTYPES else element_type(code)

    # Building

    def emit(self, cls: Callable[..., Operation], *arguments: Any, **keywords: Any) -> Tensor:
        """The result of a new op, or what it folds to. Its operands are checked before its type is inferred."""
        is_shaped = hasattr(cls, "infer_types")
        op: Any = cls(*arguments, **keywords | ({"result_types": [_ANY_RESULT]} if is_shaped else {}))
        checks_of(op.spec).run(op)
        if is_shaped:
            op.result.set_type(op.infer_types()[0])
        return self._rewriter.insert_folded(op)[0]

    def constant(self, values: Any, type: Type) -> Tensor:
        try:
            with np.errstate(over="ignore"):
                return self.emit(pd.Constant, elements(np.array(values, dtype_of(type)), "constant"))
        except (OverflowError, ValueError):
            raise Error(f"{values!r:.80} does not fit '{type}'") from None

    def like(self, x: Tensor, number: float) -> Tensor:
        return self.constant(number, x.type.element_type)

    def cast(self, x: Tensor, type: Type) -> Tensor:
        return self.emit(pd.Cast, x, result_types=[x.type.clone(None, type)])

    def flat(self, x: Tensor) -> Tensor:
        return x if x.type.rank == 1 else self.emit(pd.Reshape2, x, shape=[-1])

    def shaped(self, cls: Callable[..., Operation], x: Tensor, shape: Tensor) -> Tensor:
        """A reshape or an expansion, whose shape is an attribute if it is known."""
        known = known_elements(shape)
        return self.emit(cls, x, shape) if known is None or None in known else self.emit(cls, x, shape=known)


def _is_size(value: object) -> bool:
    return type(value) is int and abs(value) < 1 << 63
