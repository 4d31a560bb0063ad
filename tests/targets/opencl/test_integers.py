"""Integer instructions and intrinsics, at odd widths too, give on the device what clang's code gives on the CPU."""

import ctypes
import subprocess

import numpy as np
import pytest

from brogue.cli.kernels import llvm_ir_to_spirv
from brogue.targets.opencl import Program

# Each takes %a and %b, %s that is less than the width, and %d that is neither 0 nor -1. `T` is their type.
CASES = [
    *[f"%r = {name} T %a, %b" for name in "add sub mul and or xor".split()],
    *[f"%r = {name} T %a, %s" for name in "shl lshr ashr".split()],
    *[f"%r = {name} T %a, %d" for name in "udiv sdiv urem srem".split()],
    *[f"%t = icmp {name} T %a, %b\n%r = sext i1 %t to T" for name in "eq slt ule sge".split()],
    *[
        f"%r = call T @llvm.{name}.T(T %a, T %b)"
        for name in "smax umin sadd.sat uadd.sat ssub.sat usub.sat scmp.T ucmp.T".split()
    ],
    *[f"%r = call T @llvm.{name}.T(T %a, i1 false)" for name in "abs ctlz cttz".split()],
    *[f"%r = call T @llvm.{name}.T(T %a)" for name in "ctpop bitreverse".split()],
    *[f"%r = call T @llvm.{name}.T(T %a, T %b, T %d)" for name in "fshl fshr".split()],
    *[
        f"%t = call {{T, i1}} @llvm.{sign}{name}.with.overflow.T(T %a, T %b)\n%u = extractvalue {{T, i1}} %t, 0\n"
        "%v = extractvalue {T, i1} %t, 1\n%w = sext i1 %v to T\n%r = xor T %u, %w"
        for sign in "su"
        for name in ("add", "sub", "mul")
    ],
    "%t = zext T %a to i100\n%u = zext T %b to i100\n%v = mul i100 %t, %u\n%w = add i100 %v, -5\n"
    "%x = lshr i100 %w, 39\n%r = trunc i100 %x to T",
]
WIDTHS = (5, 33, 64)


def program():
    lines, row = [], 0
    for width in WIDTHS:
        cut = "trunc" if width < 64 else "bitcast"
        start = f"%a = {cut} i64 %X to T\n%b = {cut} i64 %Y to T\n%s = urem T %b, {width}\n%e = and T %b, -3\n"
        for case in CASES:
            text = f"{start}%d = or T %e, 1\n{case}\n%z = {'sext' if width < 64 else 'bitcast'} T %r to i64\n"
            text += f"%p = getelementptr i64, ptr addrspace(1) %O, i64 {row}\nstore i64 %z, ptr addrspace(1) %p"
            lines.append(text.replace("T", f"i{width}").replace("%", f"%n{row}"))
            for name in "XYO":
                lines[-1] = lines[-1].replace(f"%n{row}{name}", f"%{name}")
            row += 1
    return "define CONVENTION void @all(i64 %X, i64 %Y, ptr addrspace(1) %O) {\n" + "\n".join(lines) + "\nret void\n}\n"


@pytest.mark.compiled_only
@pytest.mark.needs("clang-22", "opt-22", "spirv-val", "opencl-device")
def test_integers(tmp_path):
    # `opt` adds the declarations of the intrinsics.
    kernel = subprocess.check_output(["opt-22", "-S"], input=program().replace("CONVENTION", "spir_kernel").encode())
    binary = llvm_ir_to_spirv(kernel, "all.ll")
    subprocess.run(["spirv-val", "-"], input=binary, check=True)
    command = ["clang-22", "-w", "-shared", "-nostdlib", "-x", "ir", "-", "-o", tmp_path / "all.so"]
    subprocess.run(command, input=program().replace("CONVENTION", "").encode(), check=True)
    reference, device = ctypes.CDLL(tmp_path / "all.so").all, Program(binary)
    edges = [0, 1, -1, 15, 16, 2**32, 2**32 - 1, 2**63 - 1, -(2**63)]
    numbers = [*edges, *np.random.default_rng(0).integers(-(2**63), 2**63, 6).tolist()]
    got, wanted = np.zeros((2, len(WIDTHS) * len(CASES)), np.int64)
    for x in numbers:
        for y in numbers:
            reference(ctypes.c_int64(x), ctypes.c_int64(y), ctypes.c_void_p(wanted.ctypes.data))
            device.run("all", np.int64(x), np.int64(y), got, global_size=1)
            wrong = [(WIDTHS[at // len(CASES)], CASES[at % len(CASES)]) for at in np.flatnonzero(got != wanted)]
            assert wrong == [], (x, y)
