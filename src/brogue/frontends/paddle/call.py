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
_OF_TRAINING = """op_callstack op_device op_namescope op_role op_role_var struct_name name place place_type is_test
    momentum seed fix_seed rng_name sparse is_sparse infer_flags in_dtype stop_gradient persistable op_dist_attr
    overwrite is_distributed remote_prefetch trainer_id slot epmap table_names height_sections entry entry_config
    table_class grad_inplace Seed MomentumTensor Overwritten"""
# Only Paddle's own back ends and its quantizer read these. The flags that ask a back end to fuse an activation or a sum
# are not among them: an optimized model lacks the op that was fused, so such a flag must be off.
_OF_BACK_ENDS = """force_cpu use_cudnn use_mkldnn use_onednn mkldnn_data_type onednn_data_type workspace_size_MB
    exhaustive_search deterministic use_addto use_quantizer force_fp32_output x_data_format y_data_format
    fuse_brelu_threshold fuse_alpha fuse_beta Scale_in Scale_in_eltwise Scale_out Scale_weights Scale_x Scale_y
    Scale_data Shift_data scale_x scale_y scale_out with_quant_attr out_threshold skip_quant"""
_IRRELEVANT = frozenset(f"{_OF_TRAINING} {_OF_BACK_ENDS}".split())
# Any other attribute that no converter reads must be off, zero or empty, or else have this value.
_NEUTRAL: dict[str, Sequence[object]] = {
    "data_format": ("NCHW", "AnyLayout"),
    "dilations": ([1, 1], [1, 1, 1]),
    "out_dtype": (-1,),
    "head_number": (1,),
    "fused_output_scale": (1,),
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

    def require_inference(self) -> None:
        if not self.get("is_test", bool, False):
            raise Error("it is in training mode; call eval() on the model before saving it")

    def unsupported(self, name: str) -> Error:
        return Error(f"{name} = {self._attributes.get(name)!r:.80} is not supported")

    # Reading

    def has(self, name: str) -> bool:
        return name in self._inputs or name in self._attributes

    def has_input(self, name: str) -> bool:
        return name in self._inputs

    def is_known(self, name: str) -> bool:
        """Whether it is an attribute or a constant, or else absent."""
        return all(array_of(each) is not None for each in self._inputs.get(name, ()))

    def ignore(self, *names: str) -> None:
        self._read.update(names)

    def axis(self, name: str, x: Tensor, default: int | None = None) -> int:
        return counted_from_first(self.get(name, int, default), x.type.rank)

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
        """The result of a new op, or what it folds to."""
        return self.emit_several(1, cls, *arguments, **keywords)[0]

    def emit_several(self, count: int, cls: Callable[..., Operation], *arguments: Any, **keywords: Any) -> list[Tensor]:
        """The op's operands are checked before its types are inferred."""
        is_shaped = hasattr(cls, "infer_types")
        op: Any = cls(*arguments, **keywords | ({"result_types": [_ANY_RESULT] * count} if is_shaped else {}))
        checks_of(op.spec).run(op)
        for result, type in zip(op.results, op.infer_types() if is_shaped else (), strict=is_shaped):
            result.set_type(type)
        return list(self._rewriter.insert_folded(op))

    def pair(self, cls: Callable[..., Operation], x: Tensor, y: Tensor | float) -> Tensor:
        """A binary op, whose second operand may be a number."""
        return self.emit(cls, x, self.like(x, y) if isinstance(y, int | float) else y)

    def constant(self, values: Any, type: Type) -> Tensor:
        try:
            with np.errstate(over="ignore"):
                return self.emit(pd.Constant, elements(np.array(values, dtype_of(type)), "constant"))
        except (OverflowError, ValueError):
            raise Error(f"{values!r:.80} does not fit '{type}'") from None

    def like(self, x: Tensor, number: float) -> Tensor:
        return self.constant(number, x.type.element_type)

    def cast(self, x: Tensor, type: Type) -> Tensor:
        return x if x.type.element_type is type else self.emit(pd.Cast, x, result_types=[x.type.clone(None, type)])

    def flat(self, x: Tensor) -> Tensor:
        return x if x.type.rank == 1 else self.emit(pd.Reshape2, x, shape=[-1])

    def part(self, x: Tensor, axis: int, start: int, end: int) -> Tensor:
        return self.emit(pd.Slice, x, axes=[axis], starts=[start], ends=[end])

    def size(self, x: Tensor, axis: int) -> Tensor:
        """A list of one size, which is a constant if the size is static."""
        return self.part(self.emit(pd.Shape, x), 0, axis, axis + 1)

    def joined(self, parts: Sequence[Tensor | int]) -> Tensor:
        """One list, of numbers and of other lists."""
        lists = [self.constant([each], I64) if isinstance(each, int) else each for each in parts]
        return self.emit(pd.Concat, lists, 0) if lists else self.constant([], I64)

    def reshaped(self, x: Tensor, sizes: Sequence[Tensor | int]) -> Tensor:
        return self.shaped(pd.Reshape2, x, self.joined(sizes))

    def shaped(self, cls: Callable[..., Operation], x: Tensor, shape: Tensor) -> Tensor:
        """A reshape or an expansion, whose shape is an attribute if it is known."""
        known = known_elements(shape)
        return self.emit(cls, x, shape) if known is None or None in known else self.emit(cls, x, shape=known)


def counted_from_first(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise Error(f"the axis {axis} is out of range for rank {rank}")
    return axis % rank


def _is_size(value: object) -> bool:
    return type(value) is int and abs(value) < 1 << 63
