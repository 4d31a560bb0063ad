"""NumPy arrays as memrefs and tensors, and back. Importing this module imports NumPy."""

from __future__ import annotations

import ctypes
import struct
import weakref
from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from brogue.conversions.to_llvm.descriptors import NOT_ALLOCATED
from brogue.ir.types import DYNAMIC
from brogue.targets.cpu.machine import require

# NumPy's ABI puts the address of the data right after the object's header. `array.ctypes` takes five times as long.
_DATA_FIELD: Final = object.__basicsize__
_read_word: Final = ctypes.c_size_t.from_address
# The allocated pointer of an argument is null, so that `memref.dealloc` cannot free what NumPy owns.
_pack_pointers: Final = struct.Struct("=8xQ").pack
_REMEMBERED_LAYOUTS: Final = 64
_WRITEABLE, _ALIGNED, _CONTIGUOUS = 0x400, 0x100, 0x1

_free: Final = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(("free", ctypes.CDLL(None)))


@cache
def _dtype_named(name: str) -> np.dtype[Any]:
    return np.dtype(name if name in np.sctypeDict else getattr(require("ml_dtypes"), name))


def _layout_words(label: str, described: dict[str, Any], array: NDArray[Any]) -> bytes:
    """The offset, sizes and strides of the descriptor, if the array fits the type."""
    type, shape, dtype = described["type"], described["shape"], _dtype_named(described["dtype"])
    is_signless = dtype.kind == "i" and "si" not in type and array.dtype == np.dtype(f"u{dtype.itemsize}")
    if array.dtype != dtype and not is_signless:
        raise TypeError(f"{label} must have the dtype {dtype} for '{type}', not {array.dtype}")
    if array.ndim != len(shape) or any(
        size not in (DYNAMIC, got) for size, got in zip(shape, array.shape, strict=True)
    ):
        raise ValueError(f"{label} has the shape {array.shape}, which does not fit '{type}'")
    wanted = described["strides"]
    if wanted is None:
        wanted = [int(np.prod(array.shape[at + 1 :])) for at in range(array.ndim)]
    strides = []
    for size, step, stride in zip(array.shape, array.strides, wanted, strict=True):
        found, rest = divmod(step, dtype.itemsize)
        if size > 1 and array.size and (rest or stride not in (DYNAMIC, found)):
            advice = "pass a contiguous copy, or give the memref a strided layout"
            raise ValueError(f"{label} has the strides {array.strides} in bytes, which do not fit '{type}'; {advice}")
        strides.append(found if stride == DYNAMIC else stride)
    return struct.pack(f"={1 + 2 * array.ndim}q", _offset(described), *array.shape, *strides)


def _offset(described: dict[str, Any]) -> int:
    return 0 if described["offset"] == DYNAMIC else int(described["offset"])


def array_packer(label: str, described: dict[str, Any]) -> Callable[[Any], bytes]:
    layouts: dict[object, bytes] = {}
    needed = _ALIGNED | (_WRITEABLE if described["written"] else 0)
    before = _offset(described) * _dtype_named(described["dtype"]).itemsize
    ndarray = np.ndarray

    def pack(array: Any) -> bytes:
        if not isinstance(array, ndarray):
            raise TypeError(f"{label} must be a NumPy array for '{described['type']}', not {type(array).__name__}")
        key = array.dtype, array.shape, array.strides
        words = layouts.get(key)
        if words is None:
            if len(layouts) >= _REMEMBERED_LAYOUTS:
                layouts.clear()
            words = layouts[key] = _layout_words(label, described, array)
        if array.flags.num & needed != needed:
            fault = "is read-only, but the function may write to it" if array.flags.aligned else "is not aligned"
            raise ValueError(f"{label} {fault}")
        return _pack_pointers(_read_word(id(array) + _DATA_FIELD).value - before) + words

    return pack


def tensor_preparer(inputs: list[dict[str, Any]]) -> Callable[[Sequence[Any]], Sequence[Any]]:
    """Copies each tensor argument that is not one aligned run of memory, or that a written memref may overlap."""
    tensors = [at for at, each in enumerate(inputs) if each.get("tensor")]
    written = [at for at, each in enumerate(inputs) if each.get("written")]
    usable = _ALIGNED | _CONTIGUOUS

    def prepare(arguments: Sequence[Any]) -> Sequence[Any]:
        prepared = list(arguments)
        for at in tensors:
            array = arguments[at]
            if isinstance(array, np.ndarray):
                may_change = written and any(np.may_share_memory(array, arguments[other]) for other in written)
                if may_change or array.flags.num & usable != usable:
                    prepared[at] = np.array(array, order="C")
            elif hasattr(array, "__array__"):  # a NumPy scalar, or an array of another library
                prepared[at] = np.require(array, requirements=["C", "A", "E"])
        return prepared

    return prepare


class _Memory:
    """Shows NumPy the memory of a result, and keeps its owner alive."""

    def __init__(self, interface: dict[str, Any], owner: object) -> None:
        self.__array_interface__ = interface
        self.owner = owner


class _Allocation:
    def __init__(self, address: int) -> None:
        weakref.finalize(self, _free, address).atexit = False


def array_at(described: dict[str, Any], address: int, offset: int) -> NDArray[Any]:
    """A view of a contiguous buffer of a static shape, which the caller keeps alive."""
    dtype = _dtype_named(described["dtype"])
    data = address + offset * dtype.itemsize, False
    interface = {"version": 3, "typestr": f"V{dtype.itemsize}", "data": data, "shape": tuple(described["shape"])}
    return np.asarray(_Memory(interface, None)).view(dtype)


def to_results(outputs: list[dict[str, Any]], words: Sequence[Any], arguments: Sequence[Any]) -> tuple[Any, ...]:
    """An array owns a new buffer, shares that of an argument, or is a copy of a global."""
    allocations: dict[int, _Allocation] = {}
    remaining, results = iter(words), []
    for described in outputs:
        if "shape" not in described:
            results.append(next(remaining))
            continue
        dtype, rank = _dtype_named(described["dtype"]), len(described["shape"])
        allocated, aligned, offset, *lists = islice(remaining, 3 + 2 * rank)
        interface = {
            "version": 3,
            "typestr": f"V{dtype.itemsize}",  # the dtypes of ml_dtypes have no string
            "data": (aligned + offset * dtype.itemsize, False),
            "shape": tuple(lists[:rank]),
            "strides": tuple(stride * dtype.itemsize for stride in lists[rank:]),
        }
        if allocated not in (0, NOT_ALLOCATED) and allocated not in allocations:
            allocations[allocated] = _Allocation(allocated)
        given = [each for each in arguments if isinstance(each, np.ndarray)] if allocated == 0 else []
        array = np.asarray(_Memory(interface, allocations.get(allocated, given))).view(dtype)
        if any(not each.flags.writeable and np.may_share_memory(array, each) for each in given):
            array.flags.writeable = False
        results.append(array.copy() if allocated == NOT_ALLOCATED else array)
    return tuple(results)
