// Kinds of fault that MLIR tools have had with what the custom form leaves out or spells its own way.
// RUN: brogue opt %s --allow-unregistered-dialect | brogue opt --allow-unregistered-dialect | filecheck %s
// RUN: brogue opt %s --allow-unregistered-dialect --mlir-print-op-generic --mlir-print-debuginfo --mlir-print-local-scope | filecheck %s --check-prefix=GENERIC

// An unknown op may be a terminator, but it is not the implied one.
// CHECK-LABEL: @implied
// CHECK: "a.last"
// CHECK-NEXT: } else {
// GENERIC: "a.last"
// GENERIC-NEXT: "scf.yield"
func.func @implied(%c: i1) {
  scf.if %c {
    "a.last"() : () -> ()
  } else {
  }
  return
}

// CHECK-LABEL: @cases
// CHECK: 254: ^bb1
// CHECK: -5: ^bb2
func.func @cases(%narrow: i8, %wide: i64) {
  cf.switch %narrow : i8, [default: ^next, -2: ^next]
^next:
  cf.switch %wide : i64, [default: ^end, -5: ^end]
^end:
  return
}

// GENERIC: "llvm.fadd"(%arg1, %arg1) <{fastmathFlags = #llvm.fastmath<none>}>
// GENERIC: "llvm.fcmp"(%arg1, %arg1) <{fastmathFlags = #llvm.fastmath<none>, predicate = 4 : i64}>
// GENERIC: "llvm.shl"(%arg2, %arg2) <{overflowFlags = 3 : i32}>
// GENERIC: "arith.muli"(%arg2, %arg2) <{overflowFlags = #arith.overflow<nsw, nuw>}>
llvm.func @defaults(%x: f32, %i: i16) {
  %0 = llvm.fadd %x, %x : f32
  %1 = llvm.fcmp "olt" %x, %x : f32
  %2 = llvm.shl %i, %i overflow<nsw, nuw> : i16
  %3 = arith.muli %i, %i overflow<nuw, nsw> : i16
  llvm.return
}

// GENERIC: ^bb0(%arg0: i1 loc("arg"("m.c":7:1 to :9))):
// GENERIC: "a.op"() : () -> () loc(callsite(fused<1 : i8>["m.c":1:1, "n"] at callsite("m.c":2:2 at unknown)))
// GENERIC: "func.return"() : () -> () loc("m.c":8:1 to 9:2)
func.func @places(%c: i1 loc(#argument)) {
  "a.op"() : () -> () loc(callsite(fused<1 : i8>["m.c":1:1, "n"] at callsite("m.c":2:2 at unknown)))
  return loc(#range)
}
#argument = loc("arg"("m.c":7:1 to :9))
#range = loc("m.c":8:1 to 9:2)
