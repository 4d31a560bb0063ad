"""The runtime that compiled host code calls to launch a kernel. `gpu_to_vulkan.protocol` says what it is given."""

from __future__ import annotations

import ctypes
import struct
import threading
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, Final

from brogue.conversions.gpu_to_vulkan import formats, protocol
from brogue.conversions.gpu_to_vulkan.protocol import Kernel
from brogue.dialects import spirv
from brogue.files import parse
from brogue.support.diagnostics import Error, Position
from brogue.targets.vulkan.device import Device
from brogue.targets.vulkan.loader import require
from brogue.targets.vulkan.shader import Shader
from brogue.targets.vulkan.spans import Span, spans_of

_PRINTED_WORDS: Final = 1 << 20
_KEPT_SHADERS: Final = 256


def new_launcher() -> Any:
    """A ctypes function for `protocol.LAUNCH`. It opens a device at its first call, and owns it."""
    return ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64)(_Launcher().launch)


def _position(place: protocol.Place) -> Position | None:
    return Position(*place) if place else None


class _Launcher:
    def __init__(self) -> None:
        self._device: _KernelDevice | None = None
        self._kernels: dict[int, Kernel] = {}
        self._lock = threading.Lock()

    def launch(self, address: int, words_address: int) -> None:
        if address not in self._kernels:
            self._kernels[address] = Kernel.decode(ctypes.string_at(address))
        kernel = self._kernels[address]
        try:
            words = require("numpy").frombuffer(ctypes.string_at(words_address, 8 * kernel.word_count), "int64").copy()
            spans = spans_of(kernel.memrefs, words)
            with self._lock:
                if self._device is None or self._device.has_failed:
                    self._device = _KernelDevice()
                fault = self._device.run_kernel(kernel, words, spans)
        except Error as error:
            located = Error(f"cannot launch '{kernel.name}': {error.message}", _position(kernel.place))
            located.diagnostics[0].notes = error.diagnostics[0].notes
            raise located from error
        if fault != protocol.NO_FAULT:
            message, place = kernel.faults[fault]
            raise Error(message, _position(place)).note("in the kernel launched here", _position(kernel.place))
        for span in spans:
            span.write_back()


class _KernelDevice(Device):
    def __init__(self) -> None:
        super().__init__()
        self._shaders: dict[object, Shader] = {}

    @property
    def has_failed(self) -> bool:
        return self._queue.fault is not None

    def run_kernel(self, kernel: Kernel, words: Any, spans: Sequence[Span]) -> int:
        """Run it on the arrays of the spans, and give the number of its fault."""
        grid, block = (words[at : at + 3].tolist() for at in (protocol.GRID, protocol.BLOCK))
        if min(grid) < 0 or min(block) < 0:
            raise Error(f"the sizes of its grid, {grid}, and of its blocks, {block}, must not be negative")
        if 0 in grid + block:
            return protocol.NO_FAULT
        if kernel.block_size not in (None, block):
            raise Error(f"it needs blocks of the size {kernel.block_size}, not {block}")
        shader = self._shader(kernel, spans, [min(size, 1 << 30) for size in block])
        report = require("numpy").empty(protocol.FIRST_PRINTED + _PRINTED_WORDS * bool(kernel.prints), "uint32")
        buffers = {protocol.WORDS: words, protocol.REPORT: report}
        buffers |= {protocol.FIRST_MEMREF + span.members[0]: span.array for span in spans}
        most = list(self._hardware.limits["maxComputeWorkGroupCount"])
        for first in _first_blocks(grid, most):
            words[protocol.FIRST_BLOCK : protocol.FIRST_BLOCK + 3] = first
            report.fill(protocol.NO_FAULT)
            report[protocol.PRINTED] = 0
            part = [min(size - start, limit) for size, start, limit in zip(grid, first, most, strict=True)]
            self._run(shader, buffers, part)
            _print(kernel, report)
            if report[protocol.FAULT] != protocol.NO_FAULT:
                break
        return int(report[protocol.FAULT])

    def _shader(self, kernel: Kernel, spans: Sequence[Span], block: list[int]) -> Shader:
        """The kernel for blocks of this size, with one binding for the memrefs that overlap."""
        bindings = {member: span.members[0] for span in spans for member in span.members}
        key = kernel.code, frozenset(bindings.items()), tuple(block)
        if key not in self._shaders:
            if len(self._shaders) == _KEPT_SHADERS:
                self._shaders.clear()
            module = parse(kernel.code)
            for op in module.walk():
                if isinstance(op, spirv.ExecutionMode) and op.execution_mode == "LocalSize":
                    op.values = block
                elif isinstance(op, spirv.GlobalVariable) and (op.binding or 0) >= protocol.FIRST_MEMREF:
                    op.binding = protocol.FIRST_MEMREF + bindings[(op.binding or 0) - protocol.FIRST_MEMREF]
            self._shaders[key] = Shader(module, None, self._hardware.is_lavapipe)
        return self._shaders[key]


def _first_blocks(grid: Sequence[int], most: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return product(*(range(0, size, limit) for size, limit in zip(grid, most, strict=True)))


def _print(kernel: Kernel, report: Any) -> None:
    """Through the C library, so that it keeps its place among what the host prints."""
    data, at, pieces = report[protocol.FIRST_PRINTED :], 0, []
    while at < len(data) and data[at] != protocol.NO_FAULT:
        format, widths = kernel.prints[data[at]]
        numbers = struct.unpack_from("<" + "".join("q" if width else "d" for width in widths), data, 4 * (at + 1))
        pieces.append(formats.fill(format, numbers, widths))
        at += 1 + 2 * len(widths)
    if pieces:
        library = ctypes.CDLL(None)
        library.printf(b"%s", "".join(pieces).encode(errors="surrogateescape"))
        library.fflush(None)
