"""Ops that move elements, to places that follow from shapes and attributes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate, pairwise

from brogue.dialects import pd
from brogue.dialects.pd.sizes import Tensor, known_elements, lined_up
from brogue.frontends.paddle.call import Call, counted_from_first
from brogue.frontends.paddle.converters.making import listed_values
from brogue.frontends.paddle.converters.registry import CONVERTERS, converts, has_channels_last, in_any_layout, same
from brogue.ir.types import DYNAMIC, I1
from brogue.support.diagnostics import Error

_Shuffle = tuple[list[Tensor | int], list[int], list[Tensor | int]]

CONVERTERS.update(
    {
        "concat": lambda c: c.emit(pd.Concat, c.tensors("X"), c.axis("axis", c.tensors("X")[0], 0)),
        "expand_v2": lambda c: c.shaped(pd.ExpandV2, c["X"], c.index_list("shape")),
        **dict.fromkeys(["flip", "reverse"], lambda c: c.emit(pd.Flip, c["X"], c.integers("axis"))),
        **dict.fromkeys(["reshape", "reshape2"], lambda c: c.shaped(pd.Reshape2, c["X"], c.index_list("shape"))),
        "transpose2": lambda c: c.emit(
            pd.Transpose2, c["X"], [counted_from_first(axis, c["X"].type.rank) for axis in c.integers("axis")]
        ),
        "tril_triu": lambda c: c.emit(pd.TrilTriu, c["X"], c.get("lower", bool), c.get("diagonal", int, 0)),
        **dict.fromkeys(
            ["tril", "triu"], lambda c: c.emit(pd.TrilTriu, c["X"], c.kind == "tril", c.get("diagonal", int, 0))
        ),
        "unsqueeze2": lambda c: c.emit(pd.Unsqueeze2, c["X"], c.integers("axes")),
    }
)


@converts("flatten_contiguous_range")
def _flatten(c: Call) -> Tensor:
    x = c["X"]
    return c.emit(same(c), x, c.axis("start_axis", x), c.axis("stop_axis", x))


@converts("squeeze2")
def _squeeze(c: Call) -> Tensor:
    x, axes = c["X"], c.integers("axes", [])
    if not axes and not x.type.has_static_shape:
        raise Error("it needs its axes, since its input has a dynamic size")
    named = sorted({counted_from_first(axis, x.type.rank) for axis in axes}) or range(x.type.rank)
    return c.emit(pd.Squeeze2, x, [axis for axis in named if x.type.shape[axis] in (1, DYNAMIC)])


@converts("stack")
def _stack(c: Call) -> Tensor:
    axis = c.get("axis", int, 0)
    return c.emit(pd.Concat, [c.emit(pd.Unsqueeze2, each, [axis]) for each in c.tensors("X")], axis)


@converts("slice")
def _slice(c: Call) -> Tensor:
    x, axes, dropped = c["Input"], c.integers("axes"), c.integers("decrease_axis", [])
    bounds = c.emit(pd.Concat, [c.index_list("starts"), c.index_list("ends")], 0)
    known = known_elements(bounds)
    if known is None or None in known:
        part = c.emit(pd.Slice, x, bounds, axes)
    else:
        part = c.emit(pd.Slice, x, axes=axes, starts=known[: len(axes)], ends=known[len(axes) :])
    return c.emit(pd.Squeeze2, part, dropped) if dropped else part


@converts("strided_slice")
def _strided_slice(c: Call) -> Tensor:
    starts, ends, strides = map(c.index_list, ("starts", "ends", "strides"))
    if c.get("ends_before_start", bool, False):  # Paddle 2 writes -1 as the end of `x[::-1]`
        runs_out = c.emit(pd.BitwiseAnd, c.pair(pd.Equal, ends, -1), c.pair(pd.LessThan, strides, 0))
        ends = c.emit(pd.Where, runs_out, c.like(ends, -(1 << 62)), ends)
    part = c.emit(pd.StridedSlice, c["Input"], c.joined([starts, ends, strides]), c.integers("axes"))
    dropped = c.integers("decrease_axis", [])
    return c.emit(pd.Squeeze2, part, dropped) if dropped else part


@converts("set_value")
def _set_value(c: Call) -> Tensor:
    x, axes, dropped = c["Input"], c.integers("axes"), sorted(c.integers("decrease_axes", []))
    value = c.cast(c["value"], x.type.element_type) if c.has_input("value") else listed_values(c, x.type.element_type)
    if c.integers("none_axes", []) and value.type.num_elements != 1:
        raise c.unsupported("none_axes")
    c.ignore("dtype", "shape")
    # The value lines up with the part as it is without the dropped dimensions.
    spare = value.type.rank - x.type.rank + len(dropped)
    value = c.emit(pd.Squeeze2, value, list(range(spare))) if spare > 0 else value
    value = c.emit(pd.Unsqueeze2, value, [0] * -spare + dropped)
    return c.emit(pd.SetValue, x, value, c.joined([*map(c.index_list, ("starts", "ends", "steps"))]), axes)


@converts("broadcast_tensors")
def _broadcast_together(c: Call) -> list[Tensor]:
    whole = reduce(
        partial(c.emit, pd.BitwiseOr), [c.cast(each, I1) for each in c.tensors("X")]
    )  # only its shape counts
    return [c.shaped(pd.ExpandV2, each, c.emit(pd.Shape, whole)) for each in c.tensors("X")]


@converts("repeat_interleave")
def _repeat_each(c: Call) -> Tensor:
    x, count = c["X"], c.get("Repeats", int)
    axis = c.axis("dim", x)
    c.ignore("output_size")
    shape = [count if at == axis + 1 else -1 for at in range(x.type.rank + 1)]
    repeated = c.emit(pd.ExpandV2, c.emit(pd.Unsqueeze2, x, [axis + 1]), shape=shape)
    return c.emit(pd.FlattenContiguousRange, repeated, axis, axis + 1)


@converts("split")
def _split(c: Call) -> list[Tensor]:
    x, count = c["X"], c.get("num", int, 0)
    axis, sections = c.axis("axis", x, 0), c.integers("sections", [])
    size = x.type.shape[axis]
    if size == DYNAMIC:
        return _split_dynamic(c, x, axis, sections)
    if count == c.result_count > 0:
        sections = [size // count] * count
    sections = [size - sum(sections) - 1 if each == -1 else each for each in sections]
    if sum(sections) != size or min(sections, default=-1) < 0:
        raise Error(f"cannot split a size of {size} into {count or sections}")
    return [c.part(x, axis, start, end) for start, end in pairwise(accumulate(sections, initial=0))]


def _split_dynamic(c: Call, x: Tensor, axis: int, sections: list[int]) -> list[Tensor]:
    """A reshape comes first, which fails once the size is known if the parts do not add up to it."""
    before, after = ([c.size(x, at) for at in axes] for axes in (range(axis), range(axis + 1, x.type.rank)))
    if not sections:
        rows = c.reshaped(x, [*before, c.result_count, -1, *after])
        return [c.emit(pd.Squeeze2, c.part(rows, axis, at, at + 1), [axis]) for at in range(c.result_count)]
    if sections.count(-1) > 1 or min(sections) < -1:
        raise c.unsupported("sections")
    if -1 not in sections:
        x = c.reshaped(x, [*before, sum(sections), *after])
    # The bounds after the part of unknown size count from the end.
    bounds = [-sum(sections[at:]) if -1 in sections[:at] else sum(sections[:at]) for at in range(len(sections))]
    return [c.part(x, axis, start, end) for start, end in pairwise([*bounds, 1 << 62])]


@converts("unbind unstack")
def _unstack(c: Call) -> list[Tensor]:
    x, count = c["X"], c.result_count
    axis = c.axis("axis", x, 0)
    c.ignore("num")
    x = c.reshaped(x, [count if at == axis else 0 for at in range(x.type.rank)])
    return [c.emit(pd.Squeeze2, c.part(x, axis, at, at + 1), [axis]) for at in range(count)]


@converts("flatten flatten2")
def _as_matrix(c: Call) -> Tensor:
    x, axis = c["X"], c.get("axis", int, 1)
    return c.reshaped(x, [c.emit(pd.ReduceProd, c.joined([1, c.part(c.emit(pd.Shape, x), 0, 0, axis)]), [0], True), -1])


@converts("expand_as_v2")
def _expand_as(c: Call) -> Tensor:
    c.ignore("target_shape")
    return c.shaped(pd.ExpandV2, c["X"], c.emit(pd.Shape, c["Y"]) if c.has("Y") else c.index_list("target_shape"))


@converts("meshgrid")
def _meshgrid(c: Call) -> list[Tensor]:
    lines = [c.flat(each) for each in c.tensors("X")]
    shape = c.joined([c.size(line, 0) for line in lines])
    placed = [c.emit(pd.Reshape2, line, shape=lined_up((-1,), len(lines), at)) for at, line in enumerate(lines)]
    return [c.shaped(pd.ExpandV2, each, shape) for each in placed]


@converts("tile expand")
def _tile(c: Call) -> Tensor:
    x, repeats = c["X"], c.index_list("repeat_times" if c.kind == "tile" else "expand_times")
    if not repeats.type.has_static_shape:
        raise Error("its number of counts must be static")
    missing = x.type.rank - repeats.type.shape[0]
    x = c.emit(pd.Unsqueeze2, x, [0] * -missing)
    return c.emit(pd.Tile, x, c.joined([*[1] * missing, repeats]))


@converts("roll")
def _roll(c: Call) -> Tensor:
    x, shifts, axes = c["X"], c.index_list("shifts"), c.integers("axis", [])
    if axes:
        return c.emit(pd.Roll, x, shifts, axes)
    return c.shaped(pd.Reshape2, c.emit(pd.Roll, c.flat(x), shifts, [0]), c.emit(pd.Shape, x))


@converts("pad")
def _pad(c: Call) -> Tensor:
    return c.emit(pd.Pad, c["X"], c.index_list("paddings"), "constant", c.get("pad_value", float, 0.0))


@converts("pad2d pad3d")
def _pad_planes(c: Call) -> Tensor:
    counts, mode = c.index_list("paddings"), c.get("mode", str, "constant")
    if c.kind == "pad3d":  # it lists the last dimension first
        counts = c.joined([c.part(counts, 0, at, at + 2) for at in (4, 2, 0)])
    counts = c.joined([0, 0, counts, 0, 0] if has_channels_last(c, "data_format") else [0, 0, 0, 0, counts])
    value = c.get("value", float, c.get("pad_value", float, 0.0))
    return c.emit(pd.Pad, c["X"], counts, "replicate" if mode == "edge" else mode, value)


def _shuffled(c: Call, rearrange: Callable[..., _Shuffle]) -> Tensor:
    """`rearrange` takes the sizes after the batch, and gives a finer shape, an order for it, and the result's shape."""

    def shuffle(x: Tensor) -> Tensor:
        if x.type.rank != 4:
            raise Error("its input must have rank 4")
        fine, order, merged = rearrange(*(c.size(x, axis) for axis in (1, 2, 3)))
        return c.reshaped(c.emit(pd.Transpose2, c.reshaped(x, [0, *fine]), [0, *order]), [0, *merged])

    return in_any_layout(c, "data_format", c["X"], shuffle)


def _factor(c: Call, name: str) -> int:
    if not 0 < c.get(name, int) < 1 << 31:
        raise c.unsupported(name)
    return c.get(name, int)


@converts("pixel_shuffle")
def _depth_to_space(c: Call) -> Tensor:
    factor = _factor(c, "upscale_factor")

    def rearrange(channels: Tensor, *area: Tensor) -> _Shuffle:
        fewer = c.pair(pd.ElementwiseFloordiv, channels, factor * factor)
        wider = [c.pair(pd.ElementwiseMul, size, factor) for size in area]
        return [fewer, factor, factor, *area], [1, 4, 2, 5, 3], [fewer, *wider]

    return _shuffled(c, rearrange)


@converts("pixel_unshuffle")
def _space_to_depth(c: Call) -> Tensor:
    factor = _factor(c, "downscale_factor")

    def rearrange(channels: Tensor, *area: Tensor) -> _Shuffle:
        height, width = (c.pair(pd.ElementwiseFloordiv, size, factor) for size in area)
        more = c.pair(pd.ElementwiseMul, channels, factor * factor)
        return [channels, height, factor, width, factor], [1, 3, 5, 2, 4], [more, height, width]

    return _shuffled(c, rearrange)


@converts("channel_shuffle shuffle_channel")
def _interleave_channels(c: Call) -> Tensor:
    groups = _factor(c, "groups" if c.kind == "channel_shuffle" else "group")

    def rearrange(channels: Tensor, *area: Tensor) -> _Shuffle:
        return [groups, c.pair(pd.ElementwiseFloordiv, channels, groups), *area], [2, 1, 3, 4], [channels, *area]

    return _shuffled(c, rearrange)
