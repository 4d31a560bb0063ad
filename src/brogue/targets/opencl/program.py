"""Runs the kernels of a SPIR-V binary through pyopencl."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from brogue.ir.core import Operation
from brogue.support.diagnostics import Error
from brogue.support.extras import import_extra
from brogue.support.spelling import suggestion
from brogue.targets.spirv import serialize


class Local(NamedTuple):
    """Stands for a `__local` pointer among a kernel's arguments: each workgroup gets this many bytes."""

    size: int


def _require(module: str) -> Any:
    return import_extra(module, "opencl", "running a kernel needs")


@contextmanager
def _reporting(action: str) -> Iterator[Any]:
    cl = _require("pyopencl")
    try:
        yield cl
    except cl.Error as fault:
        raise Error(f"OpenCL could not {action}: {fault}") from fault


def _first_device(cl: Any) -> Any:
    try:
        devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    except cl.Error:
        devices = []
    for device in devices:
        if "cl_khr_il_program" in device.extensions.split():
            return device
    raise Error("found no OpenCL device that takes SPIR-V; install one, such as conda-forge's pocl-cpu")


class Program:
    """A SPIR-V binary, or a module that holds a `spirv.module`, built for a device.

    `context` is a `pyopencl.Context`; without one, the first device that takes SPIR-V is used. `native` is the
    `pyopencl.Program`, for what `run` does not cover.
    """

    def __init__(self, code: bytes | Operation, *, context: Any = None) -> None:
        binary = serialize(code) if isinstance(code, Operation) else bytes(code)
        if len(binary) < 20 or len(binary) % 4 or binary[:4] not in (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03"):
            raise Error("expected a SPIR-V binary")
        with _reporting("build the program") as cl:
            self.context = cl.Context([_first_device(cl)]) if context is None else context
            self.native = cl.Program(self.context, binary).build()
            self._queue = cl.CommandQueue(self.context)
            self._kernels = {kernel.function_name: kernel for kernel in self.native.all_kernels()}

    def run(
        self,
        kernel: str,
        *arguments: Any,
        global_size: int | Sequence[int],
        local_size: int | Sequence[int] | None = None,
    ) -> None:
        """Runs a kernel and waits for it. What it writes to NumPy arrays is copied back into them.

        A number is a NumPy scalar, such as `numpy.int32(5)`, since its width matters. pyopencl's own buffers, images
        and samplers are passed as they are.
        """
        found = self._kernels.get(kernel)
        if found is None:
            raise Error(f"the program has no kernel '{kernel}'{suggestion(kernel, self._kernels)}")
        if found.num_args != len(arguments):
            raise Error(f"the kernel '{kernel}' takes {found.num_args} arguments, not {len(arguments)}")
        with _reporting(f"run the kernel '{kernel}'") as cl:
            buffers: dict[int, tuple[Any, Any]] = {}  # by the array's identity, so that one given twice is one buffer
            for index, argument in enumerate(arguments):
                found.set_arg(index, self._argument(cl, index, argument, buffers))
            sizes = [(size,) if isinstance(size, int) else size and tuple(size) for size in (global_size, local_size)]
            cl.enqueue_nd_range_kernel(self._queue, found, *sizes).wait()
            for array, buffer in buffers.values():
                if array.flags.writeable:
                    cl.enqueue_copy(self._queue, array, buffer)

    def _argument(self, cl: Any, index: int, given: Any, buffers: dict[int, tuple[Any, Any]]) -> Any:
        numpy = _require("numpy")
        if isinstance(given, Local):
            return cl.LocalMemory(given.size)
        if isinstance(given, numpy.generic | cl.MemoryObjectHolder | cl.Sampler):
            return given
        if not isinstance(given, numpy.ndarray):
            raise Error(f"argument {index} is a {type(given).__name__}; give a NumPy array, a NumPy scalar or a Local")
        if not given.flags.c_contiguous or not given.size:
            raise Error(f"argument {index} must be a contiguous array that is not empty")
        if id(given) not in buffers:
            if any(numpy.may_share_memory(given, other) for other, _ in buffers.values()):
                raise Error(f"argument {index} overlaps another array")
            flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
            buffers[id(given)] = given, cl.Buffer(self.context, flags, hostbuf=given)
        return buffers[id(given)][1]
