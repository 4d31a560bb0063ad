"""What pd.td leaves to Python: each op's result shape, and the checks that go with working it out."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, inf, isfinite, prod
from typing import TYPE_CHECKING, Any

from brogue.dialects.pd.sizes import (
    Shape,
    Tensor,
    agree,
    axes_in,
    axis_in,
    broadcast,
    known_elements,
    lined_up,
    product,
    shapes_agree,
    spelled,
)
from brogue.interfaces.inlining import InlineAware
from brogue.ir.attributes import FloatAttr
from brogue.ir.construction import create
from brogue.ir.core import Operation
from brogue.ir.elements import ElementsAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import DYNAMIC, F32, I1, I64, FloatType, IntegerType, RankedTensorType
from brogue.ods import Hooks
from brogue.rewrite.behaviour import constant_of

if TYPE_CHECKING:

    class _Op(Operation):
        def __getattr__(self, field: str) -> Any: ...
else:
    _Op = object

hooks = Hooks()

_ACTIVATION_PARAMETERS = {"leaky_relu": 1, "hard_sigmoid": 2}


@hooks.dialect("pd")
class _Dialect:
    rules = "brogue.dialects.pd.rules"

    @staticmethod
    def make_constant(value: Attribute, type: Type) -> Operation | None:
        fits = isinstance(value, ElementsAttr) and value.type is type
        return create("pd.constant", attributes={"value": value}) if fits else None


hooks.op("pd.*")(InlineAware)


@hooks.op("pd.constant")
class _Constant(_Op):
    def fold(self, constants: Sequence[Attribute | None]) -> Any:
        return self.get_attribute("value")


class _Shaped(_Op):
    """An op whose result has the element type of its first operand, in the shape that `_shape` gives."""

    def _shape(self) -> Sequence[int]:
        raise NotImplementedError

    def _element_type(self) -> Type:
        element_type: Type = self.operands[0].type.element_type
        return element_type

    def infer_types(self) -> list[Type]:
        return [RankedTensorType(self._shape(), self._element_type())]

    def accepts_inferred_types(self, inferred: Sequence[Any]) -> bool:
        written = self.result.type
        return written.element_type is inferred[0].element_type and shapes_agree(written.shape, inferred[0].shape)

    def _require_one_element_type(self) -> None:
        if len({operand.type.element_type for operand in self.operands}) != 1:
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


@hooks.op("pd.scale")
class _Scale(_Op):
    def verify_signature(self) -> None:
        if isinstance(self.x.type.element_type, IntegerType) and (self.scale % 1 or self.bias % 1):
            raise self.error("needs a whole 'scale' and 'bias' for integers")


@hooks.op("pd.dropout")
class _Dropout(_Op):
    def verify_signature(self) -> None:
        if not 0 <= self.dropout_prob <= 1:
            raise self.error("needs a 'dropout_prob' from 0 to 1")


@hooks.op("pd.softmax", "pd.log_softmax")
class _Softmax(_Op):
    def verify_signature(self) -> None:
        axis_in(self, self.axis, self.x.type.rank)


@hooks.op("pd.cast")
class _Cast(_Op):
    def verify_signature(self) -> None:
        if self.x.type.shape != self.result.type.shape:
            raise self.error("cannot change the shape")


@hooks.op("pd.elementwise_*")
class _Binary(_Shaped):
    def _shape(self) -> Shape:
        self._require_one_element_type()
        return broadcast(self, self.x.type.shape, self.y.type.shape, self.axis)


@hooks.op("pd.equal", "pd.not_equal")
class _Comparison(_Binary):
    def _element_type(self) -> Type:
        return I1


@hooks.op("pd.matmul")
class _Matmul(_Shaped):
    def _shape(self) -> Shape:
        self._require_one_element_type()
        x, y = self.x.type.shape, self.y.type.shape
        if len(x) < 2 or len(y) < 2:
            raise self.error("needs operands of rank 2 or more")
        rows, inner = (x[-1], x[-2]) if self.transpose_x else x[-2:]
        depth, columns = (y[-1], y[-2]) if self.transpose_y else y[-2:]
        if not agree(inner, depth):
            raise self.error(f"cannot multiply rows of {inner} elements by columns of {depth}")
        return (*broadcast(self, x[:-2], y[:-2]), rows, columns)


class _Fused(_Shaped):
    def verify_signature(self) -> None:
        self._require_one_element_type()
        wanted, given = _ACTIVATION_PARAMETERS.get(self.activation, 0), len(self.activation_parameters)
        if given != wanted:
            raise self.error(f"has {given} activation parameters, but its activation takes {wanted}")


@hooks.op("pd.fc")
class _Fc(_Fused):
    def _shape(self) -> Shape:
        shape, kept, (depth, columns) = self.input.type.shape, self.in_num_col_dims, self.w.type.shape
        if not 0 < kept < len(shape):
            raise self.error(f"cannot keep {kept} dimensions of an input of rank {len(shape)}")
        if not agree(product(shape[kept:]), depth):
            raise self.error(f"cannot multiply rows of {product(shape[kept:])} elements by columns of {depth}")
        self._require_length("bias", columns)
        return (*shape[:kept], columns)


class _Windowed(_Shaped):
    """An op that slides a window over the height (dimension 0 here) and the width (1) of its first operand."""

    def _extent(self, dimension: int) -> int:
        raise NotImplementedError

    def _size(self, dimension: int) -> int:
        size: int = self.operands[0].type.shape[2 + dimension]
        return size

    def _padding(self, dimension: int) -> tuple[int, int]:
        """Before and after. For "SAME", the size must be static."""
        if self.padding_algorithm != "SAME":
            return self.paddings[2 * dimension], self.paddings[2 * dimension + 1]
        size, stride = self._size(dimension), self.strides[dimension]
        total = max((-(-size // stride) - 1) * stride + self._extent(dimension) - size, 0)
        return total // 2, total - total // 2

    def _count(self, dimension: int, round_up: bool = False) -> int:
        size, extent, stride = self._size(dimension), self._extent(dimension), self.strides[dimension]
        if DYNAMIC in (size, extent):
            return DYNAMIC
        padded = size + sum(self._padding(dimension))
        count: int = (padded - extent + (stride - 1) * round_up) // stride + 1
        if count < 1:
            raise self.error(f"has a window of {extent}, but the padded input has only {padded}")
        return count


@hooks.op("pd.conv2d")
class _Conv2d(_Fused, _Windowed):
    def _extent(self, dimension: int) -> int:
        size: int = self.filter.type.shape[2 + dimension]
        return size if size == DYNAMIC else (size - 1) * self.dilations[dimension] + 1

    def _shape(self) -> Shape:
        (batch, channels, _, _), (filters, depth, *kernel) = self.input.type.shape, self.filter.type.shape
        if 0 in kernel:
            raise self.error("has an empty filter")
        if not agree(channels, product([depth, self.groups])):
            raise self.error(f"has {channels} input channels, but its filter takes {depth * self.groups}")
        if filters != DYNAMIC and filters % self.groups:
            raise self.error(f"cannot divide {filters} output channels into {self.groups} groups")
        self._require_length("bias", filters)
        return batch, filters, self._count(0), self._count(1)


@hooks.op("pd.pool2d")
class _Pool2d(_Windowed):
    def _extent(self, dimension: int) -> int:
        return int(self.ksize[dimension])

    def _shape(self) -> Shape:
        if self.adaptive:
            if 0 in self.x.type.shape[2:]:
                raise self.error("has a window that holds no element")
            return (*self.x.type.shape[:2], *self.ksize)
        counts = [self._count(dimension, self.ceil_mode) for dimension in (0, 1)]
        for dimension, count in enumerate(counts):
            if count != DYNAMIC:
                before, size = self._padding(dimension)[0], self._size(dimension)
                if (
                    not size
                    or before >= self.ksize[dimension]
                    or (count - 1) * self.strides[dimension] - before >= size
                ):
                    raise self.error("has a window that holds no element")
        return (*self.x.type.shape[:2], *counts)


@hooks.op("pd.batch_norm")
class _BatchNorm(_Shaped):
    def _shape(self) -> Shape:
        self._require_one_element_type()
        shape: Shape = self.x.type.shape
        if len(shape) < 2:
            raise self.error("needs an input of rank 2 or more")
        for name in ("scale", "bias", "mean", "variance"):
            self._require_length(name, shape[1])
        return shape


@hooks.op("pd.layer_norm")
class _LayerNorm(_Shaped):
    def _shape(self) -> Shape:
        self._require_one_element_type()
        shape: Shape = self.x.type.shape
        for name in ("scale", "bias"):
            self._require_length(name, product(shape[axis_in(self, self.begin_norm_axis, len(shape)) :]))
        return shape


@hooks.op("pd.lookup_table_v2")
class _Lookup(_Shaped):
    def _shape(self) -> Shape:
        rows, width = self.w.type.shape
        if self.padding_idx < -1 or (rows != DYNAMIC and self.padding_idx >= rows):
            raise self.error(f"has the 'padding_idx' {self.padding_idx}, which is no row of its table")
        return (*self.ids.type.shape, width)


@hooks.op("pd.reduce_*")
class _Reduce(_Shaped):
    def _shape(self) -> list[int]:
        axes = axes_in(self, self.dim, self.x.type.rank)
        sizes = enumerate(self.x.type.shape)
        return [1 if axis in axes else size for axis, size in sizes if self.keep_dim or axis not in axes]


@hooks.op("pd.reshape2")
class _Reshape(_Shaped):
    def _shape(self) -> list[int]:
        source, wanted = self.x.type.shape, list(self._list(self.shape_tensor, self.shape, "shape"))
        copied = [axis for axis, size in enumerate(wanted) if size == 0]
        stated = [size for size in wanted if size is not None and size not in (0, -1)]
        shape = [DYNAMIC if size is None else size for size in wanted]
        fits = wanted.count(-1) < 2 and min(stated, default=1) > 0 and max(copied, default=-1) < len(source)
        # A copied size cancels on both sides, so it may be dynamic.
        total = product([size for axis, size in enumerate(source) if axis not in copied])
        rest = DYNAMIC
        if fits and total != DYNAMIC and None not in wanted:
            rest, spare = divmod(total, prod(stated))
            fits = not spare and (-1 in wanted or rest == 1)
        if not fits:
            raise self.error(f"cannot reshape {spelled(source)} to {spelled(shape)}")
        inferred = [rest if size == -1 else size for size in shape]
        return [source[axis] if shape[axis] == 0 else size for axis, size in enumerate(inferred)]


@hooks.op("pd.flatten_contiguous_range")
class _Flatten(_Shaped):
    def _shape(self) -> Shape:
        shape = self.x.type.shape
        first, last = axis_in(self, self.start_axis, len(shape)), axis_in(self, self.stop_axis, len(shape))
        if first > last:
            raise self.error("has its 'start_axis' after its 'stop_axis'")
        return (*shape[:first], product(shape[first : last + 1]), *shape[last + 1 :])


@hooks.op("pd.squeeze2")
class _Squeeze(_Shaped):
    def _shape(self) -> list[int]:
        shape = self.x.type.shape
        axes = axes_in(self, self.axes, len(shape))
        for axis in axes:
            if not agree(shape[axis], 1):
                raise self.error(f"cannot drop dimension {axis}, whose size is {shape[axis]}")
        return [size for axis, size in enumerate(shape) if axis not in axes]


@hooks.op("pd.unsqueeze2")
class _Unsqueeze(_Shaped):
    def _shape(self) -> list[int]:
        shape = list(self.x.type.shape)
        for axis in self.axes:
            shape.insert(axis_in(self, axis, len(shape) + 1), 1)
        return shape


@hooks.op("pd.transpose2")
class _Transpose(_Shaped):
    def _shape(self) -> list[int]:
        shape = self.x.type.shape
        if sorted(self.axis) != list(range(len(shape))):
            raise self.error(f"needs a permutation of {len(shape)} dimensions, but has {list(self.axis)}")
        return [shape[axis] for axis in self.axis]


@hooks.op("pd.concat")
class _Concat(_Shaped):
    def _shape(self) -> list[int]:
        if not self.inputs:
            raise self.error("needs an input")
        self._require_one_element_type()
        shape = list(self.inputs[0].type.shape)
        axis = axis_in(self, self.axis, len(shape))
        shape[axis] = DYNAMIC
        for each in self.inputs:
            if not shapes_agree(shape, each.type.shape):
                raise self.error(f"cannot join {spelled(each.type.shape)} to {spelled(shape)} along axis {axis}")
            shape = [b if a == DYNAMIC else a for a, b in zip(shape, each.type.shape, strict=True)]
            shape[axis] = DYNAMIC
        lengths = [each.type.shape[axis] for each in self.inputs]
        shape[axis] = DYNAMIC if DYNAMIC in lengths else sum(lengths)
        return shape


@hooks.op("pd.slice")
class _Slice(_Shaped):
    def _shape(self) -> list[int]:
        shape, starts, ends = list(self.x.type.shape), self.starts or (), self.ends or ()
        axes = axes_in(self, self.axes, len(shape))
        listed = None if self.starts is None and self.ends is None else [*starts, *ends]
        bounds = self._list(self.bounds_tensor, listed, "bounds")
        if len(bounds) != 2 * len(axes) or len(starts) != len(ends):
            raise self.error("needs a start and an end for each axis")
        for axis, start, end in zip(axes, bounds, bounds[len(axes) :], strict=False):
            is_known = start is not None and end is not None and shape[axis] != DYNAMIC
            shape[axis] = len(range(shape[axis])[start:end]) if is_known else DYNAMIC
        return shape


@hooks.op("pd.expand_v2")
class _Expand(_Shaped):
    def _shape(self) -> list[int]:
        source, wanted = self.x.type.shape, self._list(self.shape_tensor, self.shape, "shape")
        shape = [DYNAMIC if size is None else size for size in wanted]
        added = len(shape) - len(source)
        pairs = list(zip(lined_up(source, len(shape)), shape, strict=False))
        is_valid = added >= 0 and -1 not in shape[:added] and all(size is None or size >= -1 for size in wanted)
        if not is_valid or not all(old == 1 or new == -1 or agree(old, new) for old, new in pairs):
            raise self.error(f"cannot expand {spelled(source)} to {spelled(shape)}")
        return [old if new == -1 or (new == DYNAMIC and old != 1) else new for old, new in pairs]


@hooks.op("pd.shape")
class _Shape(_Shaped):
    def _shape(self) -> Shape:
        return (self.x.type.rank,)

    def _element_type(self) -> Type:
        return I64


@hooks.op("pd.range")
class _Range(_Shaped):
    def _shape(self) -> Shape:
        self._require_one_element_type()
        known = [each.values()[0] for each in map(constant_of, self.operands) if isinstance(each, ElementsAttr)]
        if len(known) < 3:
            return (DYNAMIC,)
        start, end, step = known
        count = _steps(start, end, step, self._element_type()) if step else inf
        if not isfinite(count) or count >= 1 << 62:
            raise self.error("never reaches its end")
        return (max(ceil(count), 0),)


def _steps(start: float, end: float, step: float, type: Type) -> float:
    """Paddle counts in the type of the elements: a double would find a fourth f32 step of 0.1 before 0.3."""
    if not isinstance(type, FloatType):
        return -((start - end) // step)
    held = type if type.width > 32 else F32
    return FloatAttr(FloatAttr(end - start, held).value / step, held).value
