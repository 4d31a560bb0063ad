// RUN: brogue opt %s --allow-unregistered-dialect --inline=default-pipeline= --mlir-print-debuginfo --mlir-print-local-scope | filecheck %s

// CHECK-NOT: @double
func.func private @double(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32 loc("inner")
  return %0 : i32
}

func.func private @quadruple(%x: i32) -> i32 {
  %0 = call @double(%x) : (i32) -> i32 loc("middle")
  %1 = call @double(%0) : (i32) -> i32
  return %1 : i32
}

// CHECK-LABEL: @chain
// CHECK-NEXT: %0 = arith.addi %arg0, %arg0 : i32 loc(callsite("inner" at callsite("middle" at "outer")))
// CHECK-NEXT: %1 = arith.addi %0, %0
// CHECK-NEXT: return %1
func.func @chain(%x: i32) -> i32 {
  %0 = call @quadruple(%x) : (i32) -> i32 loc("outer")
  return %0 : i32
}

func.func @choose(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^first, ^second
^first:
  return %a : i32
^second:
  return %b : i32
}

// CHECK-LABEL: @several_blocks
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK: cf.br ^bb3(%arg1 : i32)
// CHECK: cf.br ^bb3(%arg2 : i32)
// CHECK-NEXT: ^bb3(%0: i32
// CHECK-NEXT: scf.if
// CHECK-NEXT: func.call @choose(%arg0, %0, %arg2)
func.func @several_blocks(%c: i1, %a: i32, %b: i32) {
  %0 = call @choose(%c, %a, %b) : (i1, i32, i32) -> i32
  scf.if %c {
    %1 = func.call @choose(%c, %0, %b) : (i1, i32, i32) -> i32
  }
  return
}

func.func private @recursive() {
  call @recursive() : () -> ()
  return
}
func.func private @unknown_body() {
  "some.op"() : () -> ()
  return
}
func.func private @marked() attributes {no_inline} {
  return
}
func.func private @external()

// CHECK-LABEL: @left_alone
// CHECK-NEXT: call @recursive
// CHECK-NEXT: call @unknown_body
// CHECK-NEXT: call @marked
// CHECK-NEXT: call @external
func.func @left_alone() {
  call @recursive() : () -> ()
  call @unknown_body() : () -> ()
  call @marked() : () -> ()
  call @external() : () -> ()
  return
}
