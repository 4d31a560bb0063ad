"""What SPIR-V has no direct form for keeps its meaning, or is refused."""

import math
import subprocess

import numpy as np
import pytest

from brogue import Error
from brogue.cli.kernels import llvm_ir_to_spirv
from brogue.frontends.llvm_ir import from_llvm_ir
from brogue.passes import run_passes
from brogue.targets.opencl import Program
from brogue.targets.spirv import deserialize

pytestmark = pytest.mark.needs("opt-22", "spirv-val")
WRAP, ADD = "SPV_KHR_no_integer_wrap_decoration", "SPV_EXT_shader_atomic_float_add"


def declared(text):
    """`opt` adds the declarations of the intrinsics."""
    return subprocess.check_output(["opt-22", "-S"], input=text.replace("GLOBAL", "ptr addrspace(1)").encode())


def compiled(text, extensions=""):
    binary = llvm_ir_to_spirv(declared(text), "k.ll", extensions)
    subprocess.run(["spirv-val", "-"], input=binary, check=True)
    return binary


def storing(parameters, rows):
    """A kernel that writes each row's `%r`, of the row's type, as 128 bits."""
    lines = []
    for at, (code, type, extend) in enumerate(rows):
        text = f"{code}\n%w = {extend} {type} %r to i128\n%p = getelementptr i128, GLOBAL @O, i64 {at}\n"
        lines.append((text + "store i128 %w, GLOBAL %p").replace("%", f"%n{at}").replace("@O", "%O").replace("$", "%"))
    body = "\n".join(lines)
    return Program(compiled(f"define spir_kernel void @k(GLOBAL %O, {parameters}) {{\n{body}\nret void\n}}"))


def results(program, count, *arguments):
    out = np.zeros((count, 16), np.uint8)
    program.run("k", out, *arguments, global_size=1)
    return [int.from_bytes(row.tobytes(), "little", signed=True) for row in out]


@pytest.mark.needs("opencl-device")
@pytest.mark.parametrize(("type", "dtype"), [("float", np.float32), ("double", np.float64)])
def test_saturating_conversions(type, dtype):
    cases = [(bits, sign) for bits in (1, 5, 8, 24, 32, 33, 64, 100) for sign in "su"]
    rows = [
        (f"%r = call i{bits} @llvm.fpto{sign}i.sat({type} $x)", f"i{bits}", "sext" if sign == "s" else "zext")
        for bits, sign in cases
    ]
    program = storing(f"{type} %x", rows)
    sizes = [0.5, 1, 5.5, 200, 1e9, 2**31, 2**32, 2**63, 2**64, 1e25, 2**99, 2**100, math.inf]
    for x in map(dtype, [math.nan, *sizes, *[-each for each in sizes]]):
        ranges = [(-(2 ** (n - 1)), 2 ** (n - 1) - 1) if sign == "s" else (0, 2**n - 1) for n, sign in cases]
        wanted = [0 if np.isnan(x) else int(min(max(float(x), low), high)) for low, high in ranges]
        assert results(program, len(rows), x) == wanted, x


@pytest.mark.needs("opencl-device")
def test_odd_widths_from_outside_and_as_exponents():
    scaled = "%f = call float @llvm.ldexp(float 64.0, {})\n%r = bitcast float %f to i32"
    rounding = 'metadata !"round.upward", metadata !"fpexcept.ignore"'
    rows = [
        ("%r = lshr i24 $n, 4", "i24", "zext"),
        ("%s = load {i24, i8}, GLOBAL $in\n%r = extractvalue {i24, i8} %s, 0", "i24", "zext"),
        (scaled.format("i24 $n"), "i32", "zext"),
        (scaled.format("i64 -4294967296"), "i32", "zext"),
        (
            f"%f = call float @llvm.experimental.constrained.sitofp(i24 $n, {rounding})\n%r = fptosi float %f to i32",
            "i32",
            "sext",
        ),
    ]
    got = results(storing("i24 %n, GLOBAL %in", rows), len(rows), np.int32(-2), np.full(8, 255, np.uint8))
    assert got == [0xFFFFF, 0xFFFFFF, np.float32(16).view(np.int32), 0, -2]


OPTIONAL = """define spir_kernel void @k(GLOBAL %sum, i32 %n) {
  %m = add nsw i32 %n, 1
  %x = sitofp i32 %m to float
  %old = atomicrmw fadd GLOBAL %sum, float %x monotonic
  ret void
}"""


@pytest.mark.parametrize(
    ("asked", "wanted"),
    [("", []), (f"+{WRAP}", [WRAP]), ("all", [ADD, WRAP]), ("khr", [WRAP]), (f"-{WRAP},all", [ADD])],
)
def test_optional_extensions(asked, wanted):
    assert list(deserialize(compiled(OPTIONAL, asked)).vce_triple.extensions) == wanted
    module = from_llvm_ir(declared(OPTIONAL))
    run_passes(module, f"convert-llvm-to-spirv{{spirv-ext={asked}}}" if asked else "convert-llvm-to-spirv")
    assert list(module.body.entry.first_op.vce_triple.extensions) == wanted


@pytest.mark.needs("opencl-device")
def test_atomics_of_floats_need_no_extension():
    total = np.zeros(1, np.float32)
    Program(compiled(OPTIONAL)).run("k", total, np.int32(2), global_size=10_000)
    assert total[0] == 30_000


@pytest.mark.parametrize(
    ("text", "asked", "message"),
    [
        (OPTIONAL, WRAP, "takes 'all', 'khr'"),
        (OPTIONAL, f"+{WRAP}s", f"unknown SPIR-V extension .*'{WRAP}'"),
        (OPTIONAL, f"+{WRAP},-{WRAP}", "both allowed and forbidden"),
        (
            "define void @f(i32 %n) {\n%a = alloca i8, i32 %n\nret void\n}",
            "-SPV_INTEL_variable_length_array",
            "forbids",
        ),
        ("@a = addrspace(1) global i32 0\n@b = alias i32, GLOBAL @a", "", r"k\.ll:\d+:.*under a second name"),
        (
            "define float @f(float %x) strictfp {\n%y = call float @llvm.experimental.constrained.fadd(float %x,"
            ' float %x, metadata !"round.upward", metadata !"fpexcept.ignore")\nret float %y\n}',
            "",
            r"k\.ll:\d+:.*cannot follow 'round.upward'",
        ),
    ],
)
def test_refused(text, asked, message):
    with pytest.raises(Error, match=message):
        compiled(text, asked)


@pytest.mark.needs("opencl-device")
def test_an_alias_of_a_function_is_exported():
    aliases = "@second = alias void (GLOBAL, i32), ptr @first\n@first = alias void (GLOBAL, i32), ptr @k\n"
    program, total = Program(compiled(aliases + OPTIONAL)), np.zeros(1, np.float32)
    for name in ("k", "first", "second"):
        program.run(name, total, np.int32(0), global_size=1)
    assert total[0] == 3


def test_the_importer_keeps_decorations():
    text = "define i8 @f(float %x) {\n%n = fptosi float %x to i8, !spirv.Decorations !{!{i32 28}}\nret i8 %n\n}"
    module = from_llvm_ir(declared(text))
    run_passes(module, "convert-llvm-to-spirv")
    assert "saturated_conversion" in str(module)
