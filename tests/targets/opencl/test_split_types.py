"""Integers and vectors that SPIR-V lacks give on the device what clang's code gives on the CPU."""

import ctypes
import re
import subprocess

import numpy as np
import pytest

from brogue.cli.kernels import llvm_ir_to_spirv
from brogue.targets.opencl import Program

# Each takes %a and %b, %s that is less than the width, and %d that is neither 0 nor -1. `T` is their type.
WIDE = [
    *[f"%r = {name} T %a, %b" for name in "add sub mul xor".split()],
    *[f"%r = {name} T %a, {amount}" for name in "shl lshr ashr".split() for amount in ("%s", 64, 3)],
    *[f"%r = {name} T %a, %d" for name in "udiv sdiv urem srem".split()],
    *[f"%t = icmp {name} T %a, %b\n%r = sext i1 %t to T" for name in "eq ne slt ule sge ugt".split()],
    *[f"%r = call T @llvm.{name}.T(T %a, T %b)" for name in "smax umin".split()],
    "%r = call T @llvm.abs.T(T %a, i1 false)",
    "%r = add T %a, -77777777777777777777",
    "%t = trunc T %a to i40\n%u = sext i40 %t to T\n%v = trunc T %b to i1\n%r = select i1 %v, T %u, T -7",
    "%t = sitofp T %a to double\n%u = fmul double %t, 0.25\n%r = fptosi double %u to T",
    "%t = lshr T %a, 2\n%u = uitofp T %t to float\n%r = fptoui float %u to T",
]
# Here `T` is i96.
VECTORS = [
    "%t = bitcast T %a to <6 x i16>\n%u = bitcast T %b to <6 x i16>\n%v = icmp slt <6 x i16> %t, %u\n"
    "%w = select <6 x i1> %v, <6 x i16> %t, <6 x i16> splat (i16 9)\n%r = bitcast <6 x i16> %w to T",
    "%t = bitcast T %a to <12 x i8>\n%i = trunc T %s to i3\n%e = extractelement <12 x i8> %t, i3 %i\n"
    "%j = xor i3 %i, 5\n%u = insertelement <12 x i8> %t, i8 %e, i3 %j\n%r = bitcast <12 x i8> %u to T",
    "%t = bitcast T %a to <3 x float>\n%u = bitcast <3 x float> %t to <6 x i16>\n"
    "%v = shufflevector <6 x i16> %u, <6 x i16> zeroinitializer, <4 x i32> <i32 5, i32 7, i32 0, i32 2>\n"
    "%w = bitcast <4 x i16> %v to i64\n%r = zext i64 %w to T",
    "%t = load <5 x i16>, ptr addrspace(1) %IN, align 2\n%u = call i16 @llvm.vector.reduce.add(<5 x i16> %t)\n"
    "%v = call i16 @llvm.sshl.sat(i16 %u, i16 2)\n%w = call i16 @llvm.ushl.sat(i16 %v, i16 1)\n%r = zext i16 %w to T",
    "%t = getelementptr {i8, i32}, ptr addrspace(1) %IN, <2 x i64> <i64 2, i64 1>, <2 x i32> splat (i32 1)\n"
    "%i = trunc T %b to i1\n%u = extractelement <2 x ptr addrspace(1)> %t, i1 %i\n"
    "%v = load i32, ptr addrspace(1) %u\n%r = zext i32 %v to T",
    "%m = alloca <6 x i16>\n%t = bitcast T %a to <6 x i16>\nstore <6 x i16> %t, ptr %m\n%r = load T, ptr %m, align 2",
    "%m = getelementptr i32, ptr addrspace(1) %IN, i64 8\n%t = trunc T %a to i32\nstore i32 %t, ptr addrspace(1) %m\n"
    + "".join(
        f"atomicrmw {name} ptr addrspace(1) %m, i32 {value} seq_cst\n"
        for name, value in [
            ("nand", 4093),
            ("usub_sat", -3000),
            ("usub_cond", 900),
            ("uinc_wrap", 1999),
            ("udec_wrap", 1500),
        ]
    )
    + "%u = load i32, ptr addrspace(1) %m\n%r = zext i32 %u to T",
]
CASES = [(width, case) for width in (72, 128) for case in WIDE] + [(96, case) for case in VECTORS]


def program():
    lines = []
    for row, (width, case) in enumerate(CASES):
        text = (
            "%a = load T, ptr addrspace(1) %IN, align 8\n%q = getelementptr i8, ptr addrspace(1) %IN, i64 16\n"
            "%b = load T, ptr addrspace(1) %q, align 8\n%s = and T %b, 71\n%c = and T %b, -3\n%d = or T %c, 1\n"
            f"{case}\n%p = getelementptr i8, ptr addrspace(1) %OUT, i64 {16 * row}\n"
            "store T %r, ptr addrspace(1) %p, align 8"
        )
        lines.append(re.sub("%(?=[a-z])", f"%n{row}", re.sub(r"\bT\b", f"i{width}", text)))
    return (
        "define CONVENTION void @all(ptr addrspace(1) %IN, ptr addrspace(1) %OUT) {\n"
        + "\n".join(lines)
        + "\nret void\n}\n"
    )


@pytest.mark.compiled_only
@pytest.mark.needs("clang-22", "opt-22", "spirv-val", "opencl-device")
def test_split_types(tmp_path):
    kernel = subprocess.check_output(["opt-22", "-S"], input=program().replace("CONVENTION", "spir_kernel").encode())
    binary = llvm_ir_to_spirv(kernel, "all.ll")
    subprocess.run(["spirv-val", "-"], input=binary, check=True)
    command = ["clang-22", "-w", "-shared", "-x", "ir", "-", "-o", tmp_path / "all.so"]
    subprocess.run(command, input=program().replace("CONVENTION", "").encode(), check=True)
    reference, device = ctypes.CDLL(tmp_path / "all.so").all, Program(binary)
    random = np.random.default_rng(0)
    numbers = [0, 1, -1, 64, 2**64, 2**64 - 1, 2**71, 2**127, 2**100 + 2**76 + 4, -(2**64)]
    numbers += [int.from_bytes(random.bytes(size)) for size in (3, 9, 12, 16, 16)]
    got, wanted = np.zeros((2, len(CASES), 2), np.uint64)
    for x in numbers:
        for y in numbers:
            given = np.array([(each >> shift) % 2**64 for each in (x, y, 0) for shift in (0, 64)], np.uint64)
            reference(ctypes.c_void_p(given.ctypes.data), ctypes.c_void_p(wanted.ctypes.data))
            device.run("all", given, got, global_size=1)
            assert [CASES[at] for at in np.flatnonzero((got != wanted).any(axis=1))] == [], (x, y)
