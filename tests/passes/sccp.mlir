// RUN: brogue opt %s --allow-unregistered-dialect --sccp | filecheck %s

// CHECK-LABEL: @around_a_loop
// CHECK: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK: return %[[ONE]]
func.func @around_a_loop(%more: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^head(%one : i32)
^head(%x: i32):
  %same = arith.cmpi eq, %x, %one : i32
  cf.cond_br %same, ^latch(%x : i32), ^never
^never:
  %other = "some.op"() : () -> i32
  cf.br ^latch(%other : i32)
^latch(%y: i32):
  cf.cond_br %more, ^head(%y : i32), ^out
^out:
  return %y : i32
}

// CHECK-LABEL: @through_regions
// CHECK: %[[TWO:.*]] = arith.constant 2 : index
// CHECK: %[[LOOP:.*]]:2 = scf.for
// CHECK: return %[[TWO]], %[[LOOP]]#1
func.func @through_regions(%n: index) -> (index, index) {
  %two = arith.constant 2 : index
  %0:2 = scf.for %i = %two to %n step %two iter_args(%kept = %two, %sum = %two) -> (index, index) {
    %next = arith.addi %sum, %i : index
    %still = arith.maxsi %kept, %two : index
    scf.yield %still, %next : index, index
  }
  return %0#0, %0#1 : index, index
}

// CHECK-LABEL: @hidden(
// CHECK: %[[SIX:.*]] = arith.constant 6
// CHECK: return %[[SIX]]
func.func private @hidden(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}

// CHECK-LABEL: @escaping(
// CHECK-NEXT: return %arg0
func.func private @escaping(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: @public(
// CHECK-NEXT: return %arg0
func.func @public(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: @caller
// CHECK: %[[SIX:.*]] = arith.constant 6
// CHECK: return %[[SIX]], %1, %2
func.func @caller() -> (i32, i32, i32) {
  %three = arith.constant 3 : i32
  %0 = call @hidden(%three) : (i32) -> i32
  %1 = call @escaping(%three) : (i32) -> i32
  %2 = call @public(%three) : (i32) -> i32
  "some.op"() {keeps = @escaping} : () -> ()
  return %0, %1, %2 : i32, i32, i32
}

// A fold that changes its op in place leaves no trace.
// CHECK-LABEL: @unchanged
// CHECK: arith.addi %c1_i32, %arg0
func.func @unchanged(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %0 = arith.addi %one, %x : i32
  return %0 : i32
}
