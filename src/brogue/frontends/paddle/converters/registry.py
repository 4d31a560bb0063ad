"""The table of converters, and what those of several topics share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from brogue.dialects import pd
from brogue.dialects.pd.sizes import Tensor
from brogue.frontends.paddle.call import Call

Converter = Callable[[Call], Tensor | list[Tensor]]

CONVERTERS: dict[str, Converter] = {}

_CHANNELS_FIRST = ("NC", "NCL", "NCW", "NCHW", "NCDHW", "AnyLayout")
_CHANNELS_LAST = ("NLC", "NWC", "NHWC", "NDHWC")


def converts(names: str) -> Callable[[Converter], Converter]:
    def add(converter: Converter) -> Converter:
        CONVERTERS.update(dict.fromkeys(names.split(), converter))
        return converter

    return add


def same(c: Call) -> Any:
    """The class of the `pd` op of the same name."""
    return pd.DIALECT.op(f"pd.{c.kind}")


def has_channels_last(c: Call, name: str) -> bool:
    layout = c.get(name, str, "NCHW")
    if layout not in _CHANNELS_FIRST + _CHANNELS_LAST:
        raise c.unsupported(name)
    return layout in _CHANNELS_LAST


def in_any_layout(c: Call, name: str, x: Tensor, apply: Callable[[Tensor], Tensor]) -> Tensor:
    """`apply` takes and gives channels first. The attribute `name` says where the file has them."""
    rank = x.type.rank
    if not has_channels_last(c, name) or rank < 3:
        return apply(x)
    result = apply(c.emit(pd.Transpose2, x, [0, rank - 1, *range(1, rank - 1)]))
    return c.emit(pd.Transpose2, result, [0, *range(2, rank), 1])
