"""The hooks of the ops in layers.td."""

from __future__ import annotations

from math import inf

from brogue.dialects.pd.hooks.base import Shaped, hooks
from brogue.dialects.pd.sizes import (
    Shape,
    agree,
    axes_in,
    axis_in,
    broadcast,
    product,
    shapes_agree,
    spelled,
)
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, I64, FloatType

_ACTIVATION_PARAMETERS = {"leaky_relu": 1, "hard_sigmoid": 2}

_GATES = {"LSTM": 4, "GRU": 3}


@hooks.op("pd.matmul")
class _Matmul(Shaped):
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


class _Fused(Shaped):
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


class _Windowed(Shaped):
    """An op that slides a window over the dimensions of its first operand that follow the channels, here from 0."""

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

    def _dimensions(self) -> range:
        return range(len(self.strides))

    def _count(self, dimension: int, round_up: bool = False) -> int:
        size, extent, stride = self._size(dimension), self._extent(dimension), self.strides[dimension]
        if DYNAMIC in (size, extent):
            return DYNAMIC
        padded = size + sum(self._padding(dimension))
        count: int = (padded - extent + (stride - 1) * round_up) // stride + 1
        if count == 0 and not round_up and self.name.startswith("pd.pool") and extent - padded < stride:
            return 1  # Paddle rounds toward zero, and small images rely on it
        if count < 1:
            raise self.error(f"has a window of {extent}, but the padded input has only {padded}")
        return count


class _Filtering(_Windowed):
    def _extent(self, dimension: int) -> int:
        size: int = self.filter.type.shape[2 + dimension]
        return size if size == DYNAMIC else (size - 1) * self.dilations[dimension] + 1


@hooks.op("pd.conv2d", "pd.conv3d")
class _Convolution(_Fused, _Filtering):
    def _shape(self) -> Shape:
        (batch, channels, *_), (filters, depth, *kernel) = self.input.type.shape, self.filter.type.shape
        if 0 in kernel:
            raise self.error("has an empty filter")
        if not agree(channels, product([depth, self.groups])):
            raise self.error(f"has {channels} input channels, but its filter takes {depth * self.groups}")
        if filters != DYNAMIC and filters % self.groups:
            raise self.error(f"cannot divide {filters} output channels into {self.groups} groups")
        self._require_length("bias", filters)
        return batch, filters, *map(self._count, self._dimensions())


@hooks.op("pd.conv2d_transpose", "pd.conv3d_transpose")
class _Transposed(_Filtering):
    def _shape(self) -> Shape:
        self._require_one_element_type([self.input, self.filter])
        (batch, channels, *_), (depth, filters, *kernel) = self.input.type.shape, self.filter.type.shape
        if 0 in kernel:
            raise self.error("has an empty filter")
        if not agree(channels, depth) or (depth != DYNAMIC and depth % self.groups):
            raise self.error(f"has {channels} input channels, but its filter takes {depth} in {self.groups} groups")
        if self.output_size is not None:
            return batch, product([filters, self.groups]), *self._sizes("output_size", len(kernel))
        return batch, product([filters, self.groups]), *map(self._spread, self._dimensions())

    def _spread(self, dimension: int) -> int:
        size, extent = self._size(dimension), self._extent(dimension)
        if DYNAMIC in (size, extent):
            return DYNAMIC
        count: int = (size - 1) * self.strides[dimension] + extent + self.output_padding[dimension]
        if count <= sum(self._padding(dimension)):
            raise self.error(f"has more padding than the {count} elements that it makes")
        return count - sum(self._padding(dimension))


@hooks.op("pd.pool2d", "pd.pool3d")
class _Pool(_Windowed):
    def _extent(self, dimension: int) -> int:
        return int(self.ksize[dimension])

    def _shape(self) -> Shape:
        if self.adaptive:
            if 0 in self.x.type.shape[2:]:
                raise self.error("has a window that holds no element")
            return (*self.x.type.shape[:2], *self.ksize)
        counts = [self._count(dimension, self.ceil_mode) for dimension in self._dimensions()]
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


@hooks.op("pd.interpolate")
class _Interpolate(Shaped):
    def _shape(self) -> Shape:
        shape, scales = self.x.type.shape, self.scales
        if len(shape) < 3:
            raise self.error("needs an input of rank 3 or more")
        if self.method != "nearest" and not isinstance(self.x.type.element_type, FloatType):
            raise self.error(f"needs floats for the method '{self.method}'")
        if scales is not None and (len(scales) != len(shape) - 2 or not all(0 < scale < inf for scale in scales)):
            raise self.error(f"needs {len(shape) - 2} positive 'scales'")
        return (*shape[:2], *self._sizes("sizes", len(shape) - 2))


@hooks.op("pd.rnn")
class _Recurrent(Shaped):
    def infer_types(self) -> list[Type]:
        self._require_one_element_type(self.operands[:6])
        (steps, batch, depth), width = self.x.type.shape, self.w_hidden.type.shape[1]
        rows, states = product([_GATES.get(self.mode, 1), width]), 2 if self.mode == "LSTM" else 1
        wanted = {"initial": (states, batch, width), "w_input": (rows, depth), "w_hidden": (rows, width)}
        for name, shape in wanted.items():
            if not shapes_agree(given := getattr(self, name).type.shape, shape):
                raise self.error(f"needs a '{name}' of the shape {spelled(shape)}, but it has {spelled(given)}")
        for name, length in (("b_input", rows), ("b_hidden", rows), ("lengths", batch)):
            self._require_length(name, length)
        return [self.x.type.clone([steps, batch, width]), self.x.type.clone([states, batch, width])]


@hooks.op("pd.batch_norm")
class _BatchNorm(Shaped):
    def _shape(self) -> Shape:
        self._require_one_element_type()
        shape: Shape = self.x.type.shape
        if len(shape) < 2:
            raise self.error("needs an input of rank 2 or more")
        for name in ("scale", "bias", "mean", "variance"):
            self._require_length(name, shape[1])
        return shape


@hooks.op("pd.layer_norm")
class _LayerNorm(Shaped):
    def _shape(self) -> Shape:
        self._require_one_element_type()
        shape: Shape = self.x.type.shape
        for name in ("scale", "bias"):
            self._require_length(name, product(shape[axis_in(self, self.begin_norm_axis, len(shape)) :]))
        return shape


@hooks.op("pd.group_norm")
class _GroupNorm(Shaped):
    def _shape(self) -> Shape:
        self._require_one_element_type()
        shape: Shape = self.x.type.shape
        if len(shape) < 2 or (shape[1] != DYNAMIC and shape[1] % self.groups):
            raise self.error(f"cannot divide the channels of {spelled(shape)} into {self.groups} groups")
        for name in ("scale", "bias"):
            self._require_length(name, shape[1])
        return shape


@hooks.op("pd.lookup_table_v2")
class _Lookup(Shaped):
    def _shape(self) -> Shape:
        rows, width = self.w.type.shape
        if self.padding_idx < -1 or (rows != DYNAMIC and self.padding_idx >= rows):
            raise self.error(f"has the 'padding_idx' {self.padding_idx}, which is no row of its table")
        return (*self.ids.type.shape, width)


@hooks.op("pd.reduce_*")
class _Reduce(Shaped):
    def _shape(self) -> list[int]:
        axes = axes_in(self, self.dim, self.x.type.rank)
        sizes = enumerate(self.x.type.shape)
        return [1 if axis in axes else size for axis, size in sizes if self.keep_dim or axis not in axes]


@hooks.op("pd.arg_max", "pd.arg_min")
class _Search(Shaped):
    def _shape(self) -> list[int]:
        shape = list(self.x.type.shape)
        del shape[axis_in(self, self.axis, len(shape))]
        return shape

    def _element_type(self) -> Type:
        return I64


@hooks.op("pd.argsort")
class _Argsort(_Search):
    def _shape(self) -> list[int]:
        shape = list(self.x.type.shape)
        axis = axis_in(self, self.axis, len(shape))
        if self.count is not None:
            (count,) = self._sizes("count", 1)
            if DYNAMIC != shape[axis] < count:
                raise self.error(f"cannot take {count} of {shape[axis]} elements")
            shape[axis] = count
        return shape
