"""The threads that share the kernels of one call. They start with the call and end with it, so calls share nothing.

The caller posts a kernel, cut into parts, on a board on its stack. Any thread, the caller too, claims parts until none
is left. The caller then waits only for the parts that were claimed, so a thread that is late or never started holds
nobody up.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.codegen.writing import accesses
from brogue.dialects import builtin, func, llvm, scf
from brogue.dialects.llvm.types import PTR
from brogue.files import parse
from brogue.ir.builder import Job
from brogue.ir.core import Operation, Value
from brogue.ir.operands import as_value
from brogue.ir.types import I64

_PARTS_PER_THREAD: Final = 4
_ARGUMENTS: Final = 24  # the word of the board at which they start

# The board's words: 0, the parts left; 8, the parts done; 16, whether the call is over; 17, the kernel; 18, its items;
# 19, its parts. Each thread's handle and the result of starting it lie before the board.
_RUNTIME: Final = """
func.func private @NAME_work(%board: !llvm.ptr) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  scf.while : () -> i64 {
    %left = llvm.atomicrmw sub %board, %one acq_rel : !llvm.ptr, i64
    %exists = arith.cmpi sgt, %left, %zero : i64
    scf.condition(%exists) %left : i64
  } do {
  ^claimed(%left: i64):
    %at_done = llvm.getelementptr %board[8] : (!llvm.ptr) -> !llvm.ptr, i64
    %at_kernel = llvm.getelementptr %board[17] : (!llvm.ptr) -> !llvm.ptr, i64
    %at_items = llvm.getelementptr %board[18] : (!llvm.ptr) -> !llvm.ptr, i64
    %at_parts = llvm.getelementptr %board[19] : (!llvm.ptr) -> !llvm.ptr, i64
    %kernel = llvm.load %at_kernel : !llvm.ptr -> !llvm.ptr
    %items = llvm.load %at_items : !llvm.ptr -> i64
    %parts = llvm.load %at_parts : !llvm.ptr -> i64
    %part = arith.subi %parts, %left : i64
    %before = arith.muli %part, %items : i64
    %after = arith.addi %before, %items : i64
    %first = arith.divui %before, %parts : i64
    %end = arith.divui %after, %parts : i64
    llvm.call %kernel(%board, %first, %end) : !llvm.ptr, (!llvm.ptr, i64, i64) -> ()
    %done = llvm.atomicrmw add %at_done, %one acq_rel : !llvm.ptr, i64
    scf.yield
  }
  return
}
func.func private @NAME_help(%board: !llvm.ptr) -> !llvm.ptr {
  %zero = arith.constant 0 : i64
  %at_over = llvm.getelementptr %board[16] : (!llvm.ptr) -> !llvm.ptr, i64
  scf.while : () -> () {
    %over = llvm.load %at_over atomic acquire {alignment = 8} : !llvm.ptr -> i64
    %goes_on = arith.cmpi eq, %over, %zero : i64
    scf.condition(%goes_on)
  } do {
    %left = llvm.load %board atomic monotonic {alignment = 8} : !llvm.ptr -> i64
    %exists = arith.cmpi sgt, %left, %zero : i64
    scf.if %exists {
      func.call @NAME_work(%board) : (!llvm.ptr) -> ()
    } else {
      %ignored = llvm.call @"\\01sched_yield"() : () -> i32
    }
    scf.yield
  }
  return %board : !llvm.ptr
}
func.func private @NAME_share(%board: !llvm.ptr, %items: i64, %parts: i64) attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %at_done = llvm.getelementptr %board[8] : (!llvm.ptr) -> !llvm.ptr, i64
  %at_items = llvm.getelementptr %board[18] : (!llvm.ptr) -> !llvm.ptr, i64
  %at_parts = llvm.getelementptr %board[19] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %items, %at_items : i64, !llvm.ptr
  llvm.store %parts, %at_parts : i64, !llvm.ptr
  llvm.store %zero, %at_done atomic monotonic {alignment = 8} : i64, !llvm.ptr
  llvm.store %parts, %board atomic release {alignment = 8} : i64, !llvm.ptr
  func.call @NAME_work(%board) : (!llvm.ptr) -> ()
  scf.while : () -> () {
    %done = llvm.load %at_done atomic acquire {alignment = 8} : !llvm.ptr -> i64
    %is_busy = arith.cmpi slt, %done, %parts : i64
    scf.condition(%is_busy)
  } do {
    %ignored = llvm.call @"\\01sched_yield"() : () -> i32
    scf.yield
  }
  return
}
func.func private @NAME_start(%board: !llvm.ptr) {
  %zero = arith.constant 0 : i64
  %first = arith.constant -HELPERS : i64
  %one = arith.constant 1 : i64
  %null = llvm.mlir.zero : !llvm.ptr
  %at_over = llvm.getelementptr %board[16] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %zero, %board : i64, !llvm.ptr
  llvm.store %zero, %at_over : i64, !llvm.ptr
  %function = func.constant @NAME_help : (!llvm.ptr) -> !llvm.ptr
  %help = builtin.unrealized_conversion_cast %function : (!llvm.ptr) -> !llvm.ptr to !llvm.ptr
  scf.for %helper = %first to %zero step %one : i64 {
    %handle = llvm.getelementptr %board[%helper, 0] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x i64>
    %at_fault = llvm.getelementptr %handle[1] : (!llvm.ptr) -> !llvm.ptr, i64
    %fault = llvm.call @"\\01pthread_create"(%handle, %null, %help, %board)
      : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
    llvm.store %fault, %at_fault : i32, !llvm.ptr
  }
  return
}
func.func private @NAME_stop(%board: !llvm.ptr) {
  %zero = arith.constant 0 : i64
  %first = arith.constant -HELPERS : i64
  %one = arith.constant 1 : i64
  %no_fault = arith.constant 0 : i32
  %null = llvm.mlir.zero : !llvm.ptr
  %at_over = llvm.getelementptr %board[16] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %one, %at_over atomic release {alignment = 8} : i64, !llvm.ptr
  scf.for %helper = %first to %zero step %one : i64 {
    %handle = llvm.getelementptr %board[%helper, 0] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x i64>
    %at_fault = llvm.getelementptr %handle[1] : (!llvm.ptr) -> !llvm.ptr, i64
    %fault = llvm.load %at_fault : !llvm.ptr -> i32
    %has_started = arith.cmpi eq, %fault, %no_fault : i32
    scf.if %has_started {
      %thread = llvm.load %handle : !llvm.ptr -> i64
      %ignored = llvm.call @"\\01pthread_join"(%thread, %null) : (i64, !llvm.ptr) -> i32
    }
  }
  return
}
llvm.func @"\\01sched_yield"() -> i32
llvm.func @"\\01pthread_create"(!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
llvm.func @"\\01pthread_join"(i64, !llvm.ptr) -> i32
"""


class Team:
    """Puts the functions that run a team before `anchor`. Their names start with `name`."""

    def __init__(self, anchor: Operation, name: str, threads: int) -> None:
        self._name, self._threads = name, threads
        with Job():
            module = parse(_RUNTIME.replace("NAME", name).replace("HELPERS", str(threads - 1)))
        for op in module.regions[0].entry.ops:
            op.move_before(anchor)

    def start(self, most_arguments: int) -> Value:
        """Gives the board."""
        before = -(-2 * self._threads // 8) * 8
        words = llvm.Alloca.build(as_value(before + _ARGUMENTS + most_arguments, I64), I64, alignment=64)
        board = accesses.advance(words.result, I64, before)
        func.Call(f"{self._name}_start", [board])
        return board

    def share(self, board: Value, function: func.Func, arguments: Sequence[Value], items: int) -> None:
        address = builtin.UnrealizedConversionCast([func.Constant.build(function)], result_types=[PTR])
        llvm.Store(address.results[0], accesses.advance(board, I64, 17))
        for at, argument in enumerate(arguments):
            llvm.Store(argument, accesses.advance(board, I64, _ARGUMENTS + at))
        counts = items, min(items, _PARTS_PER_THREAD * self._threads)
        func.Call(f"{self._name}_share", [board, *(as_value(each, I64) for each in counts)])

    def stop(self, board: Value) -> None:
        func.Call(f"{self._name}_stop", [board])


def call_items(kernel: func.Func, item: int, board: Value, first: Value, end: Value) -> None:
    """Calls the kernel for each of a range of items, with its other arguments from the board."""
    types = [type for at, type in enumerate(kernel.input_types) if at != item]
    places = [accesses.advance(board, I64, _ARGUMENTS + at) for at in range(len(types))]
    arguments = [llvm.Load.build(place, type).result for place, type in zip(places, types, strict=True)]
    with scf.For.build(first, end, as_value(1, I64)) as (counter,):
        kernel(*arguments[:item], counter, *arguments[item:])
