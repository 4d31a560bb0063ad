"""f80 and f128 constants keep every bit, though MLIR reads their digits through a double."""

import random
import subprocess

import pytest

import brogue
from brogue.frontends.llvm_ir import from_llvm_ir
from brogue.ir.floats import FORMATS
from brogue.passes import run_passes
from brogue.targets.llvm_ir import to_llvm_ir


def samples(format):
    rng = random.Random(format.width)
    found = [format.smallest(), format.largest(True), format.smallest_normal(), format.nan() | 5, format.zero(True)]
    found += [format.round_ratio(False, 1, 10, 0)[0], format.from_float(0.1), format.from_float(5e-324)]
    sizes = [(rng.choice([3, 53, 54, format.precision]), rng.choice([70, 1100, 16000])) for _ in range(40)]
    return found + [format.round(False, rng.getrandbits(bits), rng.randint(-most, most))[0] for bits, most in sizes]


def holding(name, patterns):
    listed = ", ".join(f"0x{bits:X}" for bits in patterns)
    scalars = ", ".join(f"0x{bits:X} : {name}" for bits in patterns)
    dense = f"dense<[{listed}]> : tensor<{len(patterns)}x{name}>"
    return f"module attributes {{t.a = [{scalars}], t.b = {dense}, t.c = array<{name}: {listed}>}} {{}}"


@pytest.mark.parametrize("name", ["f80", "f128"])
def test_text_and_bytecode_keep_the_bits(name):
    module = brogue.parse(holding(name, samples(FORMATS[name])))
    for stored in (brogue.to_text(module), brogue.to_bytecode(module)):
        assert dict(brogue.parse(stored).attributes) == dict(module.attributes)


def mlir_opt(text, *flags):
    return subprocess.run(["mlir-opt-22", *flags], input=text.encode(), capture_output=True, check=True).stdout


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("name", ["f80", "f128"])
def test_mlir_and_brogue_read_each_other(name):
    text = holding(name, samples(FORMATS[name]))
    module = brogue.parse(text)
    for stored in (mlir_opt(brogue.to_text(module), "--emit-bytecode"), mlir_opt(text)):
        assert dict(brogue.parse(stored).attributes) == dict(module.attributes)


@pytest.mark.parametrize(
    ("given", "printed"),
    [
        ("1.5", "1.500000e+00"),
        ("0.1", "0.100000000000000005551"),
        ("1.000000e-01", "0x3FFBCCCCCCCCCCCCCCCD"),
        ("-0.333333333333333333342", "0xBFFDAAAAAAAAAAAAAAAB"),
        ("1.0e400", "0x452FDA763FC8CB9FF9E6"),
        ("1.0e99999999999", "0x7FFF8000000000000000"),
    ],
)
def test_decimal_literals(given, printed):
    assert f"t.a = {printed} : f80" in str(brogue.parse(f"module attributes {{t.a = {given} : f80}} {{}}"))


def test_a_fold_keeps_the_bits():
    module = brogue.parse(
        "func.func @f() -> f128 { %a = arith.constant 1.0 : f128 %b = arith.constant 3.0 : f128"
        " %c = arith.divf %a, %b : f128 return %c : f128 }"
    )
    run_passes(module, "canonicalize")
    assert "0x3FFD5555555555555555555555555555 : f128" in str(module)


@pytest.mark.parametrize(
    "constant",
    [
        "x86_fp80 0xK3FFDAAAAAAAAAAAAAAAB",
        "fp128 0xL55555555555555553FFD555555555555",
        "[2 x x86_fp80] [x86_fp80 0xK00000000000000000001, x86_fp80 0xK7FFEFFFFFFFFFFFFFFFF]",
    ],
)
def test_llvm_ir_keeps_the_bits(constant):
    assert constant in to_llvm_ir(brogue.parse(brogue.to_text(from_llvm_ir(f"@g = global {constant}"))))
