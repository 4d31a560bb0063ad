// RUN: brogue opt %s --allow-unregistered-dialect | brogue opt --allow-unregistered-dialect --canonicalize | filecheck %s
// RUN: brogue opt %s --allow-unregistered-dialect --canonicalize --convert-scf-to-cf | filecheck %s --check-prefix=LOWERED

// Narrow cases are written unsigned, as mlir-opt writes them; it could not read back wider ones written so.
// CHECK-LABEL: @negative_cases
// CHECK: 65236: ^
// CHECK: -300: ^
// CHECK: -18446744073709551617: ^
func.func @negative_cases(%a: i16, %b: i64, %c: i128) {
  cf.switch %a : i16, [default: ^second, -300: ^out]
^second:
  cf.switch %b : i64, [default: ^third, -300: ^out]
^third:
  cf.switch %c : i128, [default: ^last, -18446744073709551617: ^out]
^last:
  "t.use"() : () -> ()
  cf.br ^out
^out:
  return
}

// The distance between the bounds does not fit in their type.
// CHECK-LABEL: @wide_range
// CHECK: scf.for
// CHECK-NEXT: t.twice
func.func @wide_range() {
  %low = arith.constant -100 : i8
  %high = arith.constant 100 : i8
  scf.for %i = %low to %high step %high : i8 { "t.twice"() : () -> () }
  return
}

// The guarded value is forwarded twice, and is an argument of the first region.
// CHECK-LABEL: @guarded_work
// CHECK: do {
// CHECK-NEXT: ^bb0(%{{.*}}: i32, %[[X:.*]]: i32):
// CHECK-NEXT: "t.guarded"
// CHECK-NEXT: "t.step"(%[[X]], %[[X]])
func.func @guarded_work(%a: i32) -> i32 {
  %0:2 = scf.while (%x = %a) : (i32) -> (i32, i32) {
    %c:2 = "t.test"() : () -> (i1, i32)
    %r = scf.if %c#0 -> i32 {
      %g = "t.guarded"() : () -> i32
      scf.yield %x : i32
    } else {
      scf.yield %c#1 : i32
    }
    scf.condition(%c#0) %r, %r : i32, i32
  } do {
  ^bb0(%y: i32, %z: i32):
    %n = "t.step"(%y, %z) : (i32, i32) -> i32
    scf.yield %n : i32
  }
  return %0#1 : i32
}

// Each insertion goes to its own output, and several to one add up.
// CHECK-LABEL: @insertions_out_of_order
// CHECK-NEXT: %[[B:.*]] = tensor.insert_slice %arg2 into %arg1[0]
// CHECK-NEXT: %[[A:.*]] = tensor.insert_slice %arg2 into %arg0[1]
// CHECK-NEXT: %[[BOTH:.*]] = tensor.insert_slice %arg2 into %[[B]][2]
// CHECK-NEXT: return %[[A]], %[[BOTH]]
!t = tensor<4xf32>
func.func @insertions_out_of_order(%a: !t, %b: !t, %part: tensor<1xf32>) -> (!t, !t) {
  %0:2 = scf.forall (%i) in (1) shared_outs(%x = %a, %y = %b) -> (!t, !t) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %y[0] [1] [1] : tensor<1xf32> into !t
      tensor.parallel_insert_slice %part into %x[1] [1] [1] : tensor<1xf32> into !t
      tensor.parallel_insert_slice %part into %y[2] [1] [1] : tensor<1xf32> into !t
    }
  }
  return %0#0, %0#1 : !t, !t
}

// Once the loop is cut off, its addition comes to use its own result.
// CHECK-LABEL: @loop_that_becomes_unreachable
// CHECK-NEXT: return
func.func @loop_that_becomes_unreachable(%a: i32) {
  %false = arith.constant false
  %one = arith.constant 1 : i32
  cf.cond_br %false, ^loop(%a : i32), ^out
^loop(%x: i32):
  %zero = arith.subi %one, %one : i32
  %c = "t.test"(%x) : (i32) -> i1
  cf.cond_br %c, ^latch, ^out
^latch:
  %y = arith.addi %x, %zero : i32
  cf.br ^loop(%y : i32)
^out:
  return
}

// LOWERED-LABEL: @large_case
// LOWERED-NEXT: arith.index_cast %arg0 : index to i64
// LOWERED: 4294967297: ^bb1
// LOWERED-NEXT: 1: ^bb2
func.func @large_case(%i: index) {
  scf.index_switch %i
  case 4294967297 {
    "t.large"() : () -> ()
    scf.yield
  }
  case 1 { scf.yield }
  default {}
  return
}
