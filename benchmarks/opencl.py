"""The example kernels on an OpenCL device, from brogue's SPIR-V and from llc's, and the time to translate them."""

import math
import os
import runpy
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pyopencl as cl
from measure import best_of, heading, row

from brogue import Error
from brogue.targets.opencl import Local, Program

EXAMPLES = Path(__file__).parent.parent / "examples" / "opencl"
SIDE = 256
RUNS = 15
SECONDS = 2  # for each kernel at least, since 15 runs of a few microseconds are mostly noise


def milliseconds(queue, kernel, arguments, *sizes):
    """On the device's clock, so without the copies."""
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    given = [cl.Buffer(queue.context, flags, hostbuf=x) if isinstance(x, np.ndarray) else x for x in arguments]
    event = kernel(queue, *sizes, *[cl.LocalMemory(x.size) if isinstance(x, Local) else x for x in given])
    event.wait()
    return (event.profile.end - event.profile.start) / 1e6


def llc_kernel(context, source, name):
    """Each is compiled alone, since one that the device cannot build takes the whole program with it."""
    keep = ["opt-22", "-passes=internalize,globaldce", f"-internalize-public-api-list={name}", source]
    binary = subprocess.check_output(["llc-22", "-O0", "-filetype=obj"], input=subprocess.check_output(keep))
    return cl.Kernel(Program(binary, context=context).native, name)


def main(folder):
    source, ours, theirs = (str(folder / name) for name in ("kernels.ll", "brogue.spv", "llc.spv"))
    clang = ["clang-22", "-target", "spirv64", "-cl-std=CL1.2", "-O2", "-S", "-emit-llvm"]
    # llc has no integers of more than 64 bits, which LLVM's closed forms of loops need.
    subprocess.run([*clang, "-mllvm", "-replexitval=never", EXAMPLES / "kernels.cl", "-o", source], check=True)
    commands = (
        ["brogue", "translate", "--llvmir-to-spirv", source, "-o", ours],
        ["llc-22", "-O0", "-filetype=obj", source, "-o", theirs],
    )
    own, other = best_of(15, *commands)
    heading("Work", "brogue (ms)", "llc (ms)", "Ratio")
    row("Translating", f"{own.seconds * 1e3:.0f}", f"{other.seconds * 1e3:.0f}", f"{own.seconds / other.seconds:.2f}")
    program = Program(Path(ours).read_bytes())
    context = program.context
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    ratios = []
    for name, launch in runpy.run_path(str(EXAMPLES / "launches.py"))["launches"](context, SIDE).items():
        try:
            kernels = [cl.Kernel(program.native, name), llc_kernel(context, source, name)]
        except Error:
            row(name, "", "does not build", "")
            continue
        rounds, end = [], time.monotonic() + SECONDS
        while len(rounds) < RUNS or time.monotonic() < end:
            rounds.append([milliseconds(queue, kernel, *launch) for kernel in kernels])
        own, other = map(min, zip(*rounds, strict=True))
        ratios.append(own / other)
        row(name, f"{own:.3f}", f"{other:.3f}", f"{ratios[-1]:.2f}")
    row("Geometric mean of the kernels", "", "", f"{math.prod(ratios) ** (1 / len(ratios)):.2f}")


if __name__ == "__main__":
    os.environ.setdefault("POCL_CPU_MAX_CU_COUNT", "1")  # one thread gives steadier times
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
