"""Programs that need a little stack, but would overflow it if a pass or the lowering held on to any."""

import subprocess
import sys

import pytest

import brogue
from brogue.dialects import memref
from brogue.passes import run_passes

# `USE` takes 256 KiB, and `USE_SOME` as much by a size that no pass knows. Each adds 1 to `@total`.
USE = """
  %buffer = memref.alloca() : memref<65536xi32>
  %view = memref.cast %buffer : memref<65536xi32> to memref<?xi32>
  func.call @touch(%view) : (memref<?xi32>) -> ()
"""
USE_SOME = """
  %size = func.call @size() : () -> index
  %buffer = memref.alloca(%size) : memref<?xi32>
  func.call @touch(%buffer) : (memref<?xi32>) -> ()
"""
COMMON = """
memref.global "private" @total : memref<i32> = dense<0>
func.func private @size() -> index attributes {no_inline} {
  %size = arith.constant 65536 : index
  return %size : index
}
func.func private @touch(%buffer: memref<?xi32>) attributes {no_inline} {
  %total = memref.get_global @total : memref<i32>
  %old = memref.load %total[] : memref<i32>
  %at = arith.index_cast %old : i32 to index
  %one = arith.constant 1 : i32
  memref.store %one, %buffer[%at] : memref<?xi32>
  %got = memref.load %buffer[%at] : memref<?xi32>
  %new = arith.addi %old, %got : i32
  memref.store %new, %total[] : memref<i32>
  return
}
func.func private @work() { USE return }
func.func private @branchy() {
  %size0 = func.call @size() : () -> index
  %c0 = arith.constant 0 : index
  %none = arith.cmpi eq, %size0, %c0 : index
  cf.cond_br %none, ^end, ^use
^use: USE cf.br ^end
^end: return
}
func.func private @deep(%left: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %more = arith.cmpi ne, %left, %c0 : index
  func.call @work() : () -> ()
  scf.if %more {
    %less = arith.subi %left, %c1 : index
    func.call @deep(%less) : (index) -> ()
  }
  return
}
"""
WHILE = """
  scf.while (%i = %c0) : (index) -> index {
    %more = arith.cmpi ult, %i, %n : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    BODY
    %next = arith.addi %i, %c1 : index
    scf.yield %next : index
  }
"""
BLOCKS = """
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  BODY
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %next, %n : index
  cf.cond_br %more, ^loop(%next : index), ^end
^end:
"""
SCOPES = [
    "scf.for %j = %c0 to %c1 step %c1 { USE }",
    "scf.parallel (%j) = (%c0) to (%c1) step (%c1) { USE }",
    "scf.forall (%j) in (1) { USE }",
    "memref.alloca_scope { USE }",
    "memref.alloca_scope { scf.if %yes { USE } }",
    "memref.alloca_scope { scf.execute_region { USE scf.yield } }",
    "func.call @work() : () -> ()",
    "func.call @branchy() : () -> ()",
]
# Each uses a buffer 40 times.
BODIES = [
    "scf.for %i = %c0 to %n step %c1 { USE }",
    "scf.for %i = %c0 to %n step %c1 { scf.if %yes { USE } }",
    "scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) { USE }",
    "scf.forall (%i) in (40) { USE }",
    """scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%c0) -> index {
      scf.reduce(%i : index) { ^bb0(%x: index, %y: index): USE scf.reduce.return %x : index }
    }""",
    WHILE.replace("BODY", "USE"),
    "%less = arith.subi %n, %c1 : index  func.call @deep(%less) : (index) -> ()",
    *[loop.replace("BODY", scope) for loop in (WHILE, BLOCKS) for scope in SCOPES],
    *["\n".join([scope] * 10) * 4 for scope in (SCOPES[0], SCOPES[3], SCOPES[6])],
]
RUNNER = """
import sys, threading, brogue
from brogue.passes import run_passes

module = brogue.parse(sys.stdin.read())
if sys.argv[1]:
    run_passes(module, sys.argv[1])
code = brogue.jit(brogue.parse(str(module)), opt_level=int(sys.argv[2]))
threading.stack_size(2 << 20)
threading.Thread(target=lambda: print(*[code[name]() for name in code])).start()
"""
PIPELINES = [("", 0), ("inline", 0), ("canonicalize,inline", 2), ("convert-scf-to-cf,inline", 0)]


def run_on_small_stack(text, pipeline, level):
    command = [sys.executable, "-c", RUNNER, pipeline, str(level)]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [int(word) for word in done.stdout.split()]


def function(name, body, count):
    return f"""func.func @{name}() -> i32 {{
      %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index  %n = arith.constant {count} : index
      %known = func.call @size() : () -> index  %yes = arith.cmpi ne, %known, %c0 : index
      {body}
      %total = memref.get_global @total : memref<i32>
      %result = memref.load %total[] : memref<i32>
      return %result : i32
    }}\n"""


@pytest.mark.parametrize(("pipeline", "level"), PIPELINES)
@pytest.mark.parametrize("use", [USE, USE_SOME], ids=["static", "dynamic"])
def test_a_scope_frees_its_buffers(use, pipeline, level):
    text = COMMON + "".join(function(f"f{at}", body, 40) for at, body in enumerate(BODIES))
    assert run_on_small_stack(text.replace("USE", use), pipeline, level) == [40 * at + 40 for at in range(len(BODIES))]


@pytest.mark.parametrize("size", ["llvm.mlir.constant(65536) : i64", "llvm.add %n, %n : i64"])
def test_an_llvm_callee_frees_its_buffers(size):
    callee = f"""llvm.func internal @low(%n: i64) attributes {{sym_visibility = "private"}} {{
      %size = {size}
      %buffer = llvm.alloca %size x i32 : (i64) -> !llvm.ptr
      llvm.store volatile %n, %buffer : i64, !llvm.ptr
      llvm.return
    }}"""
    call = "llvm.call @low(%half) : (i64) -> ()\n"
    bodies = [BODIES[0].replace("USE", call), WHILE.replace("BODY", call), BLOCKS.replace("BODY", call), call * 40]
    text = "".join(
        function(f"f{at}", f"%half = arith.constant 32768 : i64 {body}", 40) for at, body in enumerate(bodies)
    )
    assert run_on_small_stack(COMMON.replace("USE", USE) + callee + text, "inline", 2) == [0] * 4


UNRANKED = """
func.func private @same(%m: memref<*xi32>) -> memref<*xi32> attributes {no_inline} { return %m : memref<*xi32> }
func.func @latest() -> index {
  %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index  %n = arith.constant 100000 : index
  %all = memref.alloc(%n) : memref<?xi32>
  %whole = memref.cast %all : memref<?xi32> to memref<*xi32>
  %kept = memref.alloc(%n) : memref<?xmemref<*xi32>>
  %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %whole, %b = %whole, %c = %whole)
      -> (memref<*xi32>, memref<*xi32>, memref<*xi32>) {
    %part = memref.alloca_scope -> memref<*xi32> {
      %view = memref.subview %all[0] [%i] [1] : memref<?xi32> to memref<?xi32, strided<[1]>>
      %any = memref.cast %view : memref<?xi32, strided<[1]>> to memref<*xi32>
      memref.alloca_scope.return %any : memref<*xi32>
    }
    memref.store %part, %kept[%i] : memref<?xmemref<*xi32>>
    %new = func.call @same(%part) : (memref<*xi32>) -> memref<*xi32>
    scf.yield %new, %a, %b : memref<*xi32>, memref<*xi32>, memref<*xi32>
  }
  %second = memref.load %kept[%c1] : memref<?xmemref<*xi32>>
  %one = memref.dim %second, %c0 : memref<*xi32>
  %older = memref.dim %r#2, %c0 : memref<*xi32>
  %sum = arith.addi %older, %one : index
  return %sum : index
}
"""


@pytest.mark.parametrize("pipeline", ["", "finalize-memref-to-llvm,convert-scf-to-cf"])
def test_unranked_memrefs_keep_their_values_in_constant_room(pipeline):
    assert run_on_small_stack(UNRANKED, pipeline, 0) == [99997 + 1]


def test_a_buffer_that_leaves_a_while_loop_lives_on():
    body = """
      %first = memref.alloca(%n) : memref<?xindex>
      memref.store %c0, %first[%c0] : memref<?xindex>
      %last = scf.while (%old = %first) : (memref<?xindex>) -> memref<?xindex> {
        %count = memref.load %old[%c0] : memref<?xindex>
        %more = arith.cmpi ult, %count, %n : index
        scf.condition(%more) %old : memref<?xindex>
      } do {
      ^bb0(%old: memref<?xindex>):
        %new = memref.alloca(%n) : memref<?xindex>
        memref.store %n, %new[%c0] : memref<?xindex>
        %count = memref.load %old[%c0] : memref<?xindex>
        %next = arith.addi %count, %c1 : index
        memref.store %next, %new[%c0] : memref<?xindex>
        func.call @work() : () -> ()
        scf.yield %new : memref<?xindex>
      }"""
    assert run_on_small_stack((COMMON + function("f", body, 5)).replace("USE", USE), "inline", 0) == [5]


def test_a_buffer_on_the_stack_is_no_result():
    text = """func.func @f() -> memref<?xi32> {
      %buffer = memref.alloca() : memref<4xi32>
      %view = memref.cast %buffer : memref<4xi32> to memref<?xi32>
      return %view : memref<?xi32>
    }"""
    with pytest.raises(brogue.Error, match="'memref.alloca' op is freed when its function returns"):
        brogue.jit(brogue.parse(text))


def test_a_guarded_buffer_stays_behind_its_guard():
    text = """func.func private @guarded(%size: index, %fits: i1) {
      scf.if %fits { memref.alloca_scope {
        %buffer = memref.alloca(%size) : memref<?xi32>
        func.call @touch(%buffer) : (memref<?xi32>) -> ()
      } }
      return
    }"""
    module = brogue.parse("func.func private @touch(memref<?xi32>)" + text)
    run_passes(module, "canonicalize")
    assert [op.parent_op.name for op in module.walk(memref.Alloca)] == ["memref.alloca_scope"]
