"""Calling compiled code from Python."""

import ctypes
import gc
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest

import brogue
from brogue.targets.cpu import compile_object, emit_object, load_object

TEXT = """
!any = memref<?x?xf32, strided<[?, ?], offset: ?>>
memref.global "private" constant @primes : memref<3xi16> = dense<[2, 3, 5]>
func.func private @same(%m: !any) -> !any { return %m : !any }
func.func @copy(%from: !any, %to: memref<?x3xf32>) {
  %m = call @same(%from) : (!any) -> !any
  memref.copy %m, %to : !any to memref<?x3xf32>
  return
}
func.func @clear(%m: !any) {
  %n = call @same(%m) : (!any) -> !any
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  memref.store %zero, %n[%c0, %c0] : !any
  return
}
func.func @echo(%a: i1, %b: i8, %c: ui32, %d: index, %e: f16, %f: f64) -> (i1, i8, ui32, index, f16, f64) {
  return %a, %b, %c, %d, %e, %f : i1, i8, ui32, index, f16, f64
}
func.func @buffers(%m: memref<4xi16>) -> (memref<2xi16, strided<[2], offset: 1>>, memref<4xi16>, memref<4xi16>,
    memref<3xi16>) {
  %odd = memref.subview %m[1] [2] [2] : memref<4xi16> to memref<2xi16, strided<[2], offset: 1>>
  %new = memref.alloc() {alignment = 64} : memref<4xi16>
  memref.copy %m, %new : memref<4xi16> to memref<4xi16>
  %primes = memref.get_global @primes : memref<3xi16>
  return %odd, %new, %new, %primes : memref<2xi16, strided<[2], offset: 1>>, memref<4xi16>, memref<4xi16>, memref<3xi16>
}
func.func @shifted(%m: memref<2xi64, strided<[1], offset: 5>>) -> i64 {
  %c1 = arith.constant 1 : index
  %x = memref.load %m[%c1] : memref<2xi64, strided<[1], offset: 5>>
  return %x : i64
}
func.func @"takes a vector"(%v: vector<4xf32>) { return }
func.func @wait(%flag: memref<2xi32>, %limit: i64) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %step = arith.constant 1 : i64
  %started = memref.atomic_rmw addi %one, %flag[%c0] : (i32, memref<2xi32>) -> i32
  %last:2 = scf.while (%i = %step) : (i64) -> (i64, i32) {
    %seen = memref.generic_atomic_rmw %flag[%c1] : memref<2xi32> {
    ^bb0(%old: i32):
      memref.atomic_yield %old : i32
    }
    %unset = arith.cmpi eq, %seen, %zero : i32
    %early = arith.cmpi slt, %i, %limit : i64
    %more = arith.andi %unset, %early : i1
    scf.condition(%more) %i, %seen : i64, i32
  } do {
  ^bb0(%j: i64, %unused: i32):
    %next = arith.addi %j, %step : i64
    scf.yield %next : i64
  }
  return %last#1 : i32
}
func.func @scoped(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = memref.alloca_scope -> index {
    %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %c0) -> index {
      %t = arith.addi %s, %i : index
      scf.yield %t : index
    }
    memref.alloca_scope.return %sum : index
  }
  return %total : index
}
"""
CALLS_OUT = """
func.func private @outside(i32) -> i32
func.func @inside(%x: i32) -> i32 {
  %y = call @outside(%x) : (i32) -> i32
  return %y : i32
}
"""


@pytest.fixture(scope="module")
def code():
    return brogue.jit(brogue.parse(TEXT))


def needs(*tools):
    return pytest.mark.skipif(not all(map(shutil.which, tools)), reason=f"needs {', '.join(tools)}")


def test_scalars_go_both_ways(code):
    assert code.echo(True, -5, 2**32 - 1, -(2**63), 1.5, 0.1) == (True, -5, 2**32 - 1, -(2**63), 1.5, 0.1)
    assert code.echo(np.False_, 255, np.uint8(3), 0, 2, np.float32(1)) == (False, -1, 3, 0, 2.0, 1.0)
    assert code.scoped(5) == 10


@pytest.mark.parametrize(
    ("at", "value", "error"),
    [(0, 2, TypeError), (1, 256, OverflowError), (1, 1.5, TypeError), (2, -1, OverflowError), (5, "1", TypeError)],
)
def test_bad_scalars(code, at, value, error):
    arguments = [1] * 6
    arguments[at] = value
    with pytest.raises(error, match=f"argument {at + 1} of 'echo'"):
        code.echo(*arguments)


def test_arrays_are_shared_whatever_their_strides(code):
    source, target = np.arange(24, dtype="f4").reshape(6, 4), np.zeros((2, 3), "f4")
    for view in (source[:2, :3], source[::-2, 1:3].T, np.broadcast_to(source[1, 1:], (2, 3))):
        code.copy(view, target)
        assert (target == view).all()
    code.clear(source[2:, ::-1])
    assert source[2, 3] == 0
    assert code.shifted(np.array([7, 8])) == 8


def test_bad_arrays(code):
    good = np.zeros((2, 3), "f4")
    frozen = np.broadcast_to(good, (2, 3))
    for bad, error, message in [
        (good.tolist(), TypeError, "must be a NumPy array"),
        (good.astype("f8"), TypeError, "must have the dtype float32"),
        (good.astype(">f4"), TypeError, "must have the dtype float32"),
        (good.T.copy(), ValueError, r"has the shape \(3, 2\)"),
        (np.asfortranarray(good), ValueError, "has the strides"),
        (np.zeros(25, "u1")[1:].view("f4").reshape(2, 3), ValueError, "is not aligned"),
        (frozen, ValueError, "is read-only"),
    ]:
        with pytest.raises(error, match=f"argument 2 of 'copy' {message}"):
            code.copy(good, bad)
    with pytest.raises(ValueError, match="is read-only"):
        code.clear(frozen)
    with pytest.raises(TypeError, match="takes 2 arguments, but got 1"):
        code.copy(good)


def test_results_outlive_the_code_and_the_arguments():
    given = np.arange(4, dtype="i2")
    given.flags.writeable = False
    odd, new, again, primes = brogue.jit(brogue.parse(TEXT), opt_level=0).buffers(given)
    assert np.shares_memory(odd, given) and not odd.flags.writeable
    assert np.shares_memory(new, again) and new.ctypes.data % 64 == 0
    del given, again
    gc.collect()
    primes[0] = 1
    assert [odd.tolist(), new.tolist(), primes.tolist()] == [[1, 3], [0, 1, 2, 3], [1, 3, 5]]


def test_only_public_functions_with_python_types_are_callable(code):
    assert "copy" in code and "same" not in code
    with pytest.raises(AttributeError, match="no public function 'same'"):
        code.same()
    with pytest.raises(brogue.Error, match="nothing to stand for 'vector<4xf32>'"):
        code["takes a vector"]


def test_other_threads_run_during_a_call(code):
    flag = np.zeros(2, "i4")

    def answer():
        while not flag[0]:
            pass
        flag[1] = 7

    thread = threading.Thread(target=answer)
    thread.start()
    assert code.wait(flag, 10**9) == 7
    thread.join()


def test_symbols_and_an_unchanged_module():
    module = brogue.parse(CALLS_OUT)
    before = str(module)
    with pytest.raises(brogue.Error, match=":2:1: error: undefined symbol 'outside'"):
        brogue.jit(module)
    callback = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int32)(lambda x: x + 1)
    assert brogue.jit(module, symbols={"outside": callback}).inside(4) == 5
    assert str(module) == before


def test_stored_objects():
    data = compile_object(brogue.parse(CALLS_OUT.replace("outside", "abs")))
    assert load_object(data).inside(-4) == load_object(data).inside(4) == 4
    for damaged in (b"", data[:-1], data[:99] + bytes([data[99] ^ 1]) + data[100:]):
        with pytest.raises(brogue.Error, match="damaged|not an object"):
            load_object(damaged)


def test_bf16_rounds_to_nearest_even():
    text = """func.func @round_T(%x: T) -> T {
      %0 = arith.truncf %x : T to bf16
      %1 = arith.extf %0 : bf16 to T
      return %1 : T
    }"""
    code = brogue.jit(brogue.parse(text.replace("T", "f32") + text.replace("T", "f64")))
    assert [code.round_f32(x) for x in (257, 259, 257.5, -np.inf)] == [256, 260, 258, -np.inf]
    assert [code.round_f64(x) for x in (257 + 1e-9, 1e-9 - 259, 257, 1e300)] == [258, -258, 256, np.inf]
    assert np.isnan(code.round_f64(np.nan))


def test_constructors_run():
    module = brogue.parse("""
      llvm.mlir.global internal @cell(0 : i32) : i32
      llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
      llvm.func internal @start() {
        %0 = llvm.mlir.addressof @cell : !llvm.ptr
        %1 = llvm.mlir.constant(9 : i32) : i32
        llvm.store %1, %0 : i32, !llvm.ptr
        llvm.return
      }
      llvm.func @get() -> i32 {
        %0 = llvm.mlir.addressof @cell : !llvm.ptr
        %1 = llvm.load %0 : !llvm.ptr -> i32
        llvm.return %1 : i32
      }""")
    assert brogue.jit(module).get() == 9


def test_the_extra_is_optional():
    program = """if True:
        import sys, brogue
        assert not {"llvmlite", "numpy"} & set(sys.modules)
        sys.modules["llvmlite"] = None
        brogue.jit(brogue.parse(""))"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "pip install '.[jit]'" in done.stderr


@needs("mlir-opt-22", "mlir-translate-22", "clang-22")
@pytest.mark.parametrize("attributes", ["", "attributes {llvm.emit_c_interface}"])
def test_links_with_code_that_mlir_lowered(tmp_path, attributes):
    strided = "memref<?xf64, strided<[?], offset: ?>>"
    theirs = f"""func.func @pick(%m: {strided}, %i: index) -> (f64, memref<*xf64>) {attributes} {{
      %x = memref.load %m[%i] : {strided}
      %u = memref.cast %m : {strided} to memref<*xf64>
      return %x, %u : f64, memref<*xf64>
    }}"""
    ours = brogue.parse(f"""
      func.func private @pick({strided}, index) -> (f64, memref<*xf64>) {attributes}
      func.func @both(%m: {strided}, %i: index) -> (f64, index) attributes {{llvm.emit_c_interface}} {{
        %x, %u = call @pick(%m, %i) : ({strided}, index) -> (f64, memref<*xf64>)
        %c0 = arith.constant 0 : index
        %size = memref.dim %u, %c0 : memref<*xf64>
        return %x, %size : f64, index
      }}""")
    (tmp_path / "ours.o").write_bytes(emit_object(ours))
    script = """mlir-opt-22 --convert-to-llvm | mlir-translate-22 --mlir-to-llvmir > theirs.ll &&
        clang-22 -w -shared -fPIC theirs.ll ours.o -o both.so"""
    subprocess.run(script, shell=True, input=theirs, text=True, cwd=tmp_path, check=True)
    data = np.arange(10.0)
    assert brogue.jit(ours, shared_libs=[tmp_path / "both.so"]).both(data[::-3], 1) == (6.0, 4)
    descriptor, results = np.array([0, data.ctypes.data, 1, 3, 2]), np.zeros(2, "i8")
    pointers = [ctypes.c_void_p(each.ctypes.data) for each in (results, descriptor)]
    ctypes.CDLL(str(tmp_path / "both.so"))._mlir_ciface_both(*pointers, ctypes.c_int64(2))
    assert (results.view("f8")[0], results[1]) == (5.0, 3)


@pytest.mark.parametrize("signature", ["(%m: memref<2xf32>) -> memref<2xf32>", "() -> memref<2xf32>"])
def test_python_cannot_call_a_function_that_passes_bare_pointers(signature):
    module = brogue.parse(f"""func.func @f{signature} attributes {{llvm.bareptr}} {{
      %new = memref.alloc() : memref<2xf32>
      return %new : memref<2xf32>
    }}""")
    with pytest.raises(brogue.Error, match="memref<2xf32> as a bare pointer"):
        brogue.jit(module).f(np.zeros(2, np.float32))
