"""Runs the kernels of a SPIR-V binary through pyopencl."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import prod
from typing import Any, SupportsIndex

from brogue.ir.core import Operation
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.targets.opencl.arguments import Local, checked, require, work_sizes
from brogue.targets.opencl.signatures import Parameter, Signatures
from brogue.targets.spirv import serialize
from brogue.targets.spirv.words import read_words, to_bytes


@contextmanager
def _reporting(action: str) -> Iterator[Any]:
    cl = require("pyopencl")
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
    `pyopencl.Program`, for what `run` does not cover. Threads may share a program.
    """

    def __init__(self, code: bytes | Operation, *, context: Any = None) -> None:
        binary = serialize(code) if isinstance(code, Operation) else bytes(code)
        try:
            words = read_words(binary)
            signatures = Signatures(words)
        except Error as error:
            raise Error(f"expected a SPIR-V binary of OpenCL kernels: {error.message}") from None
        self._signatures = signatures.kernels
        self._lock = threading.Lock()  # a kernel holds its arguments from when they are set until it is enqueued
        with _reporting("build the program") as cl:
            self.context = cl.Context([_first_device(cl)]) if context is None else context
            self._queue = cl.CommandQueue(self.context)
            device = self._queue.device
            if device.address_bits != signatures.address_bits:
                message = f"the kernels are compiled for spirv{signatures.address_bits}"
                raise Error(f"{message}, but '{device.name}' needs spirv{device.address_bits}")
            self.native = cl.Program(self.context, to_bytes(words, sys.byteorder)).build()
            self._kernels = {kernel.function_name: kernel for kernel in self.native.all_kernels()}
            # Before any argument is set, this counts only the kernel's own variables.
            self._own_local_memory = {
                name: kernel.get_work_group_info(cl.kernel_work_group_info.LOCAL_MEM_SIZE, device)
                for name, kernel in self._kernels.items()
            }

    def run(
        self,
        kernel: str,
        *arguments: Any,
        global_size: SupportsIndex | Sequence[SupportsIndex],
        local_size: SupportsIndex | Sequence[SupportsIndex] | None = None,
    ) -> None:
        """Runs a kernel and waits for it. What it writes to NumPy arrays is copied back into them.

        A number is a NumPy scalar, such as `numpy.int32(5)`, since its width matters. pyopencl's own buffers, images
        and samplers are passed as they are. An argument that does not fit the kernel's parameter is an error.
        """
        if kernel not in self._kernels or kernel not in self._signatures:
            raise Error(f"the program has no kernel '{kernel}'{suggestion(kernel, self._signatures)}")
        parameters, required = self._signatures[kernel]
        if len(parameters) != len(arguments):
            raise Error(f"the kernel '{kernel}' takes {len(parameters)} arguments, not {len(arguments)}")
        items, group = work_sizes(global_size, local_size, required)
        with _reporting(f"run the kernel '{kernel}'") as cl:
            values = [self._checked(index, *pair) for index, pair in enumerate(zip(parameters, arguments, strict=True))]
            self._check_limits(kernel, values, items, group)
            arrays = _Arrays(self._queue, parameters, values)
            passed = [cl.LocalMemory(x.size) if isinstance(x, Local) else arrays.buffer_for(x) for x in values]
            if 0 in items:
                return
            with self._lock:
                for index, value in enumerate(passed):
                    self._kernels[kernel].set_arg(index, value)
                event = cl.enqueue_nd_range_kernel(self._queue, self._kernels[kernel], items, group)
            event.wait()
            arrays.read_back()

    def _checked(self, index: int, parameter: Parameter, given: Any) -> Any:
        try:
            return checked(parameter, given, self.context)
        except Error as error:
            raise Error(f"argument {index} {error.message}") from None

    def _check_limits(self, kernel: str, values: list[Any], items: Sequence[int], group: Sequence[int] | None) -> None:
        device = self._queue.device
        local = self._own_local_memory[kernel] + sum(each.size for each in values if isinstance(each, Local))
        for noun, amount, most in (
            ("the size of local memory in bytes", local, device.local_mem_size),
            ("the number of work-items in a workgroup", prod(group or ()), device.max_work_group_size),
            ("the number of work-items", prod(items), (1 << device.address_bits) - 1),
        ):
            if amount > most:
                raise Error(f"{noun} is {amount}, but '{device.name}' allows at most {most}")


class _Arrays:
    """The NumPy arrays of one launch, and their copies on the device. An array that is given twice has one copy."""

    def __init__(self, queue: Any, parameters: Sequence[Parameter], values: Sequence[Any]) -> None:
        cl, numpy = require("pyopencl"), require("numpy")
        self._queue = queue
        self._buffers: dict[int, Any] = {}  # by the array's identity
        arrays = {index: value for index, value in enumerate(values) if isinstance(value, numpy.ndarray)}
        self._written = {index: array for index, array in arrays.items() if not parameters[index].is_read_only}
        for index, array in self._written.items():
            if any(other is not array and numpy.may_share_memory(array, other) for other in arrays.values()):
                raise Error(f"argument {index} overlaps another array")
        for key, array in {id(array): array for array in arrays.values()}.items():
            flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
            self._buffers[key] = cl.Buffer(queue.context, flags, hostbuf=_bytes_of(array))

    def buffer_for(self, value: Any) -> Any:
        """Anything but an array stands for itself."""
        return self._buffers.get(id(value), value)

    def read_back(self) -> None:
        """Unoptimised code does not say what it only reads, so a read-only array is compared with its copy."""
        cl, numpy = require("pyopencl"), require("numpy")
        for index, array in self._written.items():
            if not array.flags.writeable:
                after = numpy.empty(array.nbytes, numpy.uint8)
                cl.enqueue_copy(self._queue, after, self.buffer_for(array))
                if not numpy.array_equal(after, _bytes_of(array)):
                    raise Error(f"the kernel wrote to argument {index}, which is read-only; no array was changed")
        for array in self._written.values():
            if array.flags.writeable:
                cl.enqueue_copy(self._queue, _bytes_of(array), self.buffer_for(array))


def _bytes_of(array: Any) -> Any:
    return require("numpy").asarray(array).reshape(-1).view("uint8")
