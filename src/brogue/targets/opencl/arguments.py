"""Checks of a launch against its kernel. A driver compares only the sizes of values, and takes the rest on trust."""

from __future__ import annotations

import operator
from typing import Any, Final, NamedTuple

from brogue.support.diagnostics import Error
from brogue.support.extras import import_extra
from brogue.targets.opencl.signatures import Data, Parameter

_KINDS: Final = {"b": "integer", "i": "integer", "u": "integer", "f": "float"}
_HANDLES: Final = {"image": "Image", "sampler": "Sampler", "pipe": "Pipe", "queue": "CommandQueue"}
_MOST_ITEMS: Final = (1 << 63) - 1


class Local(NamedTuple):
    """Stands for a `__local` pointer among a kernel's arguments: each workgroup gets this many bytes."""

    size: int


def require(module: str) -> Any:
    return import_extra(module, "opencl", "running a kernel needs")


def _described(given: object) -> str:
    if isinstance(given, require("numpy").ndarray):
        return f"an array of {given.dtype}"
    return f"a NumPy {given.dtype}" if isinstance(given, require("numpy").generic) else f"a {type(given).__name__}"


def _scalars(dtype: Any) -> set[tuple[str, int]]:
    """The kind and size of each number that a dtype is made of."""
    if not dtype.isnative or dtype.hasobject:
        raise Error(f"must hold numbers in this machine's byte order, not {dtype}")
    if dtype.names is not None:
        return {scalar for name in dtype.names for scalar in _scalars(dtype[name].base)}
    if dtype.kind == "c":
        return {("float", dtype.itemsize // 2)}
    return {(_KINDS.get(dtype.kind, ""), dtype.itemsize)}


def _is_made_of(dtype: Any, data: Data) -> bool:
    return _scalars(dtype) == {(data.kind, data.scalar_size)}


def _value(data: Data | None, given: Any) -> bytes:
    numpy = require("numpy")
    is_aggregate = data is None or data.kind == "struct" or data.lanes > 1
    is_array = isinstance(given, numpy.ndarray) and (is_aggregate or not given.ndim)
    if not is_array and not isinstance(given, numpy.generic):
        raise Error(f"is {_described(given)}, but the kernel takes {data or 'a struct'}; give a NumPy scalar")
    _scalars(given.dtype)
    if data and (given.nbytes != data.size or not (data.kind == "struct" or _is_made_of(given.dtype, data))):
        raise Error(f"is {_described(given)}, of {given.nbytes} bytes, but the kernel takes {data}")
    return bytes(given.tobytes())


def _check_elements(data: Data | None, array: Any) -> None:
    """Bytes may stand for anything, on either side."""
    dtype = array.dtype
    _scalars(dtype)
    if not array.flags.c_contiguous or not array.size:
        raise Error("must be a contiguous array that is not empty")
    if data is None or data.size <= 1:
        return
    if data.kind == "struct":
        fits = dtype.names is None or dtype.itemsize % data.size == 0
    else:
        # A pointer to a struct may be known only by the member that it is used for.
        fits = dtype.name == "uint8" or _is_made_of(dtype, data) or (dtype.names is not None and data.lanes == 1)
    if not fits:
        advice = "to pass its bytes as they are, view it as uint8"
        raise Error(f"is {_described(array)}, but the kernel takes a pointer to {data}; {advice}")
    if array.nbytes < data.scalar_size * data.lanes:
        raise Error(f"has {array.nbytes} bytes, which is too few for {data}")


def _check_image(parameter: Parameter, image: Any) -> None:
    cl = require("pyopencl")
    given = cl.mem_object_type.to_string(image.type)
    if given != parameter.image_type:
        raise Error(f"is an {given}, but the kernel takes an {parameter.image_type}")
    if image.flags & cl.mem_flags.READ_ONLY and not parameter.is_read_only:
        raise Error("is a read-only image, but the kernel writes to it")
    if image.flags & cl.mem_flags.WRITE_ONLY and not parameter.is_write_only:
        raise Error("is a write-only image, but the kernel reads it")


def _local(given: object) -> Local:
    if not isinstance(given, Local):
        raise Error(f"is {_described(given)}, but the kernel takes a local pointer; give a Local")
    if not hasattr(given.size, "__index__") or not 0 < given.size <= _MOST_ITEMS:
        raise Error(f"must have a positive number of bytes, not {given.size!r}")
    return Local(operator.index(given.size))


def checked(parameter: Parameter, given: object, context: Any) -> Any:
    """What to pass: the bytes of a value, an array, a `Local`, or an object of pyopencl's."""
    cl = require("pyopencl")
    if parameter.kind == "value":
        return _value(parameter.data, given)
    if parameter.kind == "local":
        return _local(given)
    if parameter.kind in _HANDLES:
        if not isinstance(given, getattr(cl, _HANDLES[parameter.kind])):
            raise Error(f"is {_described(given)}, but the kernel takes a pyopencl.{_HANDLES[parameter.kind]}")
        if parameter.kind == "image":
            _check_image(parameter, given)
    elif not parameter.kind:
        raise Error("has a type in the kernel that a launch cannot pass")
    elif isinstance(given, require("numpy").ndarray):
        _check_elements(parameter.data, given)
        return given
    elif not isinstance(given, cl.MemoryObjectHolder) or given.type != cl.mem_object_type.BUFFER:
        wanted = f"a {parameter.kind} pointer; give a NumPy array or a pyopencl.Buffer"
        raise Error(f"is {_described(given)}, but the kernel takes {wanted}")
    if given.context != context:
        raise Error("belongs to another context than the program")
    return given


def _sizes(name: str, given: Any, least: int) -> tuple[int, ...]:
    try:
        listed = given if require("numpy").ndim(given) else [given]
        sizes = tuple(map(operator.index, listed))
    except (TypeError, ValueError):
        sizes = ()
    if not 1 <= len(sizes) <= 3 or not all(least <= size <= _MOST_ITEMS for size in sizes):
        raise Error(f"`{name}` must be one to three whole numbers of at least {least}, not {given!r}")
    return sizes


def work_sizes(
    global_size: Any, local_size: Any, required: tuple[int, ...] | None
) -> tuple[tuple[int, ...], tuple[int, ...] | None]:
    """Both as tuples. Without a `local_size`, that which the kernel requires is taken."""
    items = _sizes("global_size", global_size, 0)
    if local_size is None and required is None:
        return items, None
    group = required[: len(items)] if local_size is None and required else _sizes("local_size", local_size, 1)
    if len(group) != len(items):
        raise Error(f"`local_size` has {len(group)} dimension(s), but `global_size` has {len(items)}")
    if required is not None and (*group, 1, 1)[:3] != required:
        raise Error(f"the kernel requires workgroups of {required}, not of {group}")
    return items, group
