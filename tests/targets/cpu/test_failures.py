"""A failed assertion, or an exception in a callback, reaches Python; the process and the executable live on."""

import ctypes
import gc
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import brogue
from brogue.passes import run_passes
from brogue.targets.cpu import compile_object, emit_object, load_object, stored

CHECKED = """func.func @positive(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %ok = arith.cmpi sgt, %x, %zero : i32
  cf.assert %ok, "x is \\"small\\", é"
  return %x : i32
}
"""
NESTED = (
    CHECKED
    + """
func.func @descend(%x: i32, %depth: i32, %log: memref<i32>) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %bottom = arith.cmpi eq, %depth, %zero : i32
  %r = scf.if %bottom -> i32 {
    %y = func.call @positive(%x) : (i32) -> i32
    scf.yield %y : i32
  } else {
    %less = arith.subi %depth, %one : i32
    %y = func.call @descend(%x, %less, %log) : (i32, i32, memref<i32>) -> i32
    scf.yield %y : i32
  }
  memref.store %depth, %log[] : memref<i32>
  return %r : i32
}
func.func @copy(%from: memref<4xi32>, %to: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %f = func.constant @positive : (i32) -> i32
  scf.for %i = %c0 to %c4 step %c1 {
    %x = memref.load %from[%i] : memref<4xi32>
    %y = func.call_indirect %f(%x) : (i32) -> i32
    memref.store %y, %to[%i] : memref<4xi32>
  }
  return
}"""
)
FAILED = ':4:3: error: assertion failed: x is "small", é'
UNARY = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int32)


def lowered(text):
    module = brogue.parse(text)
    run_passes(module, "convert-scf-to-cf,convert-to-llvm,canonicalize,cse")
    return module


@pytest.mark.parametrize("level", [0, 3])
def test_nothing_runs_after_a_failure(level):
    code = load_object(compile_object(brogue.parse(NESTED), opt_level=level))
    log, copied = np.array(-1, np.int32), np.full(4, 9, np.int32)
    with pytest.raises(brogue.Error, match=FAILED):
        code.descend(0, 50, log)
    assert log == -1
    with pytest.raises(brogue.Error, match="cf.assert %ok"):
        code.copy(np.array([1, 2, -3, 4], np.int32), copied)
    assert copied.tolist() == [1, 2, 9, 9]
    assert (code.descend(7, 50, log), log) == (7, 50)


def test_a_module_that_was_lowered_before():
    code = brogue.jit(lowered(CHECKED))
    with pytest.raises(brogue.Error, match=FAILED):
        code.positive(0)
    assert code.positive(1) == 1


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
def test_a_module_that_mlir_lowered():
    done = subprocess.run(["mlir-opt-22", "--convert-to-llvm"], input=CHECKED.encode(), capture_output=True, check=True)
    with pytest.raises(brogue.Error, match='assertion failed: x is "small", é\n'):
        brogue.jit(brogue.parse(done.stdout.decode())).positive(0)


def test_a_constructor_that_fails():
    module = brogue.parse("""
      llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
      llvm.func internal @start() {
        %false = arith.constant false
        cf.assert %false, "cannot start"
        llvm.return
      }""")
    with pytest.raises(brogue.Error, match=":5:9: error: assertion failed: cannot start"):
        brogue.jit(module)


def test_only_code_that_can_fail_needs_the_runtime():
    assert b"__brogue_fail" not in emit_object(brogue.parse(CHECKED))
    assert "__brogue_fail" in stored.split(compile_object(brogue.parse(CHECKED)))[1]["imports"]
    unchecked = CHECKED.replace("cf.assert", "//")
    assert stored.split(compile_object(brogue.parse(unchecked)))[1]["imports"] == {}


def test_threads_compile_and_fail_apart():
    shared = brogue.jit(brogue.parse(NESTED))

    def work(number):
        own, log, results = brogue.jit(brogue.parse(CHECKED), opt_level=0), np.array(0, np.int32), []
        for turn in range(200):
            try:
                results.append(own.positive(shared.descend((turn + number) % 2, 500, log)))
            except brogue.Error:
                results.append(0)
        return results

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [[0, 1] * 100, [1, 0] * 100] * 2


CALLING_BACK = (
    CHECKED
    + """
func.func private @outside(i32) -> i32
func.func @inside(%x: i32, %log: memref<i32>) {
  %y = call @outside(%x) : (i32) -> i32
  memref.store %y, %log[] : memref<i32>
  return
}"""
)


@pytest.mark.parametrize(
    "make", [brogue.jit, lambda module, symbols: load_object(compile_object(module), symbols=symbols)]
)
def test_exceptions_pass_through_compiled_code(make):
    def outside(x):
        if x == 1:
            with pytest.raises(brogue.Error):
                code.positive(0)
        return {1: lambda: 10, 2: lambda: code.positive(0), 3: lambda: None, 4: sys.exit}[x]()

    code, log = make(brogue.parse(CALLING_BACK), symbols={"outside": UNARY(outside)}), np.array(-1, np.int32)
    for x, expected in ((2, brogue.Error), (3, TypeError), (4, SystemExit), (5, KeyError)):
        with pytest.raises(expected):
            code.inside(x, log)
    assert log == -1
    code.inside(1, log)
    assert log == 10


def test_a_failure_passes_through_the_c_library():
    code = brogue.jit(
        brogue.parse("""
      llvm.func @qsort(!llvm.ptr, i64, i64, !llvm.ptr)
      llvm.func @compare(%a: !llvm.ptr, %b: !llvm.ptr) -> i32 {
        %x = llvm.load %a : !llvm.ptr -> i32
        %y = llvm.load %b : !llvm.ptr -> i32
        %ok = arith.cmpi ne, %x, %y : i32
        cf.assert %ok, "a tie"
        %order = arith.subi %x, %y : i32
        llvm.return %order : i32
      }
      llvm.func @sort(%data: !llvm.ptr, %count: i64) {
        %f = llvm.mlir.addressof @compare : !llvm.ptr
        %width = llvm.mlir.constant(4 : i64) : i64
        llvm.call @qsort(%data, %count, %width, %f) : (!llvm.ptr, i64, i64, !llvm.ptr) -> ()
        llvm.return
      }""")
    )
    data = np.array([3, 1, 2, 2], np.int32)
    code.sort(data.ctypes.data, 3)
    assert data.tolist() == [1, 2, 3, 2]
    with pytest.raises(brogue.Error, match="a tie"):
        code.sort(data.ctypes.data, 4)


ALLOCATING = (
    CHECKED
    + """
memref.global "private" @kept : memref<memref<?xi32>> = uninitialized
func.func private @make(%n: index) -> memref<?xi32> {
  %m = memref.alloc(%n) {alignment = 64} : memref<?xi32>
  return %m : memref<?xi32>
}
func.func @pile(%x: i32, %depth: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = call @make(%c1) : (index) -> memref<?xi32>
  %last = scf.for %i = %c0 to %depth step %c1 iter_args(%old = %first) -> memref<?xi32> {
    %new = func.call @make(%depth) : (index) -> memref<?xi32>
    memref.store %x, %new[%i] : memref<?xi32>
    memref.dealloc %old : memref<?xi32>
    scf.yield %new : memref<?xi32>
  }
  %more = arith.cmpi ne, %depth, %c0 : index
  scf.if %more {
    %less = arith.subi %depth, %c1 : index
    func.call @pile(%x, %less) : (i32, index) -> ()
  }
  call @positive(%x) : (i32) -> i32
  memref.dealloc %last : memref<?xi32>
  return
}
func.func @keep(%x: i32, %n: index) {
  %m = memref.alloc(%n) : memref<?xi32>
  %kept = memref.get_global @kept : memref<memref<?xi32>>
  memref.store %m, %kept[] : memref<memref<?xi32>>
  call @positive(%x) : (i32) -> i32
  return
}
func.func @get() -> memref<?xi32> {
  %kept = memref.get_global @kept : memref<memref<?xi32>>
  %m = memref.load %kept[] : memref<memref<?xi32>>
  return %m : memref<?xi32>
}"""
)


@pytest.mark.parametrize("level", [0, 3])
def test_a_failed_call_frees_what_nothing_else_holds(level):
    live = {}

    def malloc(size):
        buffer = ctypes.create_string_buffer(size)
        live[ctypes.addressof(buffer)] = buffer
        return ctypes.addressof(buffer)

    symbols = {
        "malloc": ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t)(malloc),
        "free": ctypes.CFUNCTYPE(None, ctypes.c_void_p)(live.pop),
    }
    code = brogue.jit(brogue.parse(ALLOCATING), opt_level=level, symbols=symbols)
    code.pile(1, 30)
    with pytest.raises(brogue.Error):
        code.pile(0, 30)
    assert not live
    with pytest.raises(brogue.Error):
        code.keep(0, 5)
    assert [len(buffer) for buffer in live.values()] == [20]


@pytest.mark.skipif(sys.platform != "linux", reason="asks glibc")
def test_dropped_executables_give_their_memory_back(allocated_bytes):
    module = brogue.parse(CHECKED)

    def allocated_after(count):
        for _ in range(count):
            assert brogue.jit(module).positive(1) == 1
        return allocated_bytes()

    before = allocated_after(5)
    assert allocated_after(30) - before < 30 * 6000


def test_an_error_that_a_cycle_holds_can_be_collected():
    def fail():
        try:
            brogue.jit(brogue.parse('module attributes {llvm.target_triple = "mips-unknown-linux"} {}'))
        except brogue.Error as error:
            cycle = error
        return cycle.message

    assert "is for 'mips" in fail()
    gc.collect()
