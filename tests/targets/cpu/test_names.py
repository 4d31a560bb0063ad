"""Names of the C library in object files and among supplied symbols."""

import ctypes
import math
import subprocess

import pytest

import brogue
from brogue.targets.cpu import emit_object

TANH = "func.func {} @tanh(%x: f64) -> f64 {{ %y = math.tanh %x : f64  return %y : f64 }}"
USER = """
func.func @sin(%x: f64) -> f64 { return %x : f64 }
func.func @user(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %own = call @sin(%one) : (f64) -> f64
  %y = call @tanh(%x) : (f64) -> f64
  %sum = arith.addf %own, %y : f64
  return %sum : f64
}"""
MAIN = '#include <stdio.h>\ndouble user(double), sin(double); int main() { printf("%g %g", user(1), sin(2)); }'


@pytest.mark.needs("cc")
@pytest.mark.parametrize("level", [0, 3])
def test_private_and_unneeded_names_link(tmp_path, level):
    (tmp_path / "a.o").write_bytes(emit_object(brogue.parse(TANH.format("private") + USER), opt_level=level))
    (tmp_path / "main.c").write_text(MAIN)
    subprocess.run(["cc", "-fno-builtin", "main.c", "a.o", "-lm"], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "a.out"], text=True) == "1.76159 2"


@pytest.mark.parametrize("name", ["tanh", "erf"])
def test_a_needed_name_cannot_be_exported(name):
    with pytest.raises(brogue.Error, match=f"cannot be exported as '{name}'"):
        emit_object(brogue.parse(TANH.format("").replace("tanh", name)))


def test_a_supplied_function_is_not_the_c_librarys():
    text = """func.func private @tanh(f64) -> f64
    func.func @both(%x: f64) -> (f64, f64) {
      %one = arith.constant 1.0 : f64
      %own = call @tanh(%one) : (f64) -> f64
      %real = math.tanh %x : f64
      return %own, %real : f64, f64
    }"""
    twice = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)(lambda x: 2 * x)
    assert brogue.jit(brogue.parse(text), symbols={"tanh": twice}).both(1) == (2, math.tanh(1))
