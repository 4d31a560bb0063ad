"""What brogue writes means what mlir-translate writes: LLVM's importer, which evens out names, reads both alike."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

import brogue
from brogue.targets.llvm_ir import to_llvm_ir

TRANSLATE = shutil.which("mlir-translate-22")
pytestmark = pytest.mark.skipif(TRANSLATE is None, reason="needs mlir-translate-22")

CASES = (Path(__file__).parent / "cases.mlir").read_text().split("// -----")
INTEGERS, FLOATS = ["i8", "i32", "i64"], ["f16", "f32", "f64"]


def translate(flag, text):
    return subprocess.run([TRANSLATE, flag], input=text, capture_output=True, text=True, check=True).stdout


def assert_same_meaning(source):
    ours, theirs = to_llvm_ir(brogue.parse(source)), translate("--mlir-to-llvmir", source)
    assert translate("--import-llvm", ours) == translate("--import-llvm", theirs)


@pytest.mark.parametrize("index", range(len(CASES)))
def test_case(index):
    assert_same_meaning(CASES[index])


def random_constant(rng, type):
    if rng.random() < 0.15:
        return f"llvm.mlir.{rng.choice(['undef', 'poison'])} : {type}"
    value = rng.choice([0, 1, -1, 3, -128] if type in INTEGERS else [0.0, -1.5, 300.0])
    return f"llvm.mlir.constant({value} : {type}) : {type}"


def random_op(rng, type, a, b):
    """Its text, and the type of its result."""
    is_integer = type in INTEGERS
    target = rng.choice([type, type, type, "i1", *INTEGERS, *FLOATS])
    if target == type:
        names = "add sub mul and or xor shl lshr ashr udiv sdiv urem srem" if is_integer else "fadd fsub fmul fdiv frem"
        return f"llvm.{rng.choice(names.split())} {a}, {b} : {type}", type
    if target == "i1":
        name, predicates = ("icmp", "eq ne slt ule") if is_integer else ("fcmp", "oeq one ord ueq ult uno")
        return f'llvm.{name} "{rng.choice(predicates.split())}" {a}, {b} : {type}', target
    if is_integer != (target in INTEGERS):
        names = "sitofp uitofp" if is_integer else "fptosi fptoui"
    elif int(target[1:]) > int(type[1:]):
        names = "sext zext" if is_integer else "fpext"
    else:
        names = "trunc" if is_integer else "fptrunc"
    return f"llvm.{rng.choice(names.split())} {a} : {type} to {target}", target


def test_constants_fold_as_in_llvm():
    rng, lines = random.Random(0), []
    for n in range(600):
        type = rng.choice(INTEGERS + FLOATS)
        op, result = random_op(rng, type, f"%a{n}", f"%b{n}")
        lines += [f"%{name}{n} = {random_constant(rng, type)}" for name in "ab"]
        lines += [f"%r{n} = {op}", f"llvm.store %r{n}, %p : {result}, !llvm.ptr"]
    assert_same_meaning("\n".join(["llvm.func @f(%p: !llvm.ptr) {", *lines, "llvm.return }"]))
