// RUN: brogue opt %s --allow-unregistered-dialect --cse | filecheck %s

// CHECK-LABEL: @either_way_round
// CHECK-NEXT: %[[SUM:.*]] = arith.addi
// CHECK-NEXT: %[[A:.*]] = arith.subi %arg0, %arg1
// CHECK-NEXT: %[[B:.*]] = arith.subi %arg1, %arg0
// CHECK-NEXT: return %[[SUM]], %[[SUM]], %[[A]], %[[B]]
func.func @either_way_round(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.subi %a, %b : i32
  %3 = arith.subi %b, %a : i32
  %unused = arith.muli %a, %b : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @floats_by_their_bits
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0.0
// CHECK-NEXT: %[[MINUS:.*]] = arith.constant -0.0
// CHECK-NEXT: %[[NAN:.*]] = arith.constant 0x7FC00000
// CHECK-NEXT: %[[OTHER:.*]] = arith.constant 0x7FC00001
// CHECK-NEXT: return %[[ZERO]], %[[MINUS]], %[[NAN]], %[[NAN]], %[[OTHER]]
func.func @floats_by_their_bits() -> (f32, f32, f32, f32, f32) {
  %0 = arith.constant 0.0 : f32
  %1 = arith.constant -0.0 : f32
  %2 = arith.constant 0x7FC00000 : f32
  %3 = arith.constant 0x7FC00000 : f32
  %4 = arith.constant 0x7FC00001 : f32
  return %0, %1, %2, %3, %4 : f32, f32, f32, f32, f32
}

// CHECK-LABEL: @reads_until_a_write
// CHECK: %[[FIRST:.*]] = memref.load
// CHECK-NEXT: scf.if
// CHECK: %[[SECOND:.*]] = memref.load
// CHECK-NEXT: "some.op"
// CHECK-NEXT: %[[THIRD:.*]] = memref.load
// CHECK-NEXT: return %[[FIRST]], %[[FIRST]], %[[SECOND]], %[[THIRD]]
func.func @reads_until_a_write(%m: memref<i32>, %c: i1, %x: i32) -> (i32, i32, i32, i32) {
  %0 = memref.load %m[] : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  scf.if %c {
    memref.store %x, %m[] : memref<i32>
  }
  %2 = memref.load %m[] : memref<i32>
  "some.op"() : () -> ()
  %3 = memref.load %m[] : memref<i32>
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @only_from_dominators
// CHECK-COUNT-1: arith.addi
// CHECK: ^bb1:
// CHECK-NEXT: arith.muli
// CHECK: ^bb2:
// CHECK-NEXT: arith.muli
func.func @only_from_dominators(%a: i32, %c: i1) -> (i32, i32) {
  %0 = arith.addi %a, %a : i32
  cf.cond_br %c, ^left, ^right
^left:
  %1 = arith.muli %a, %a : i32
  return %0, %1 : i32, i32
^right:
  %2 = arith.addi %a, %a : i32
  %3 = arith.muli %a, %a : i32
  return %2, %3 : i32, i32
}

// CHECK-LABEL: @regions
// CHECK: %[[SAME:.*]] = scf.if
// CHECK: %[[OTHER:.*]] = scf.if
// CHECK: return %[[SAME]], %[[SAME]], %[[OTHER]]
func.func @regions(%a: i32, %b: i32, %c: i1) -> (i32, i32, i32) {
  %0 = scf.if %c -> i32 { %s = arith.addi %a, %b : i32  scf.yield %s : i32 } else { scf.yield %a : i32 }
  %1 = scf.if %c -> i32 { %s = arith.addi %a, %b : i32  scf.yield %s : i32 } else { scf.yield %a : i32 }
  %2 = scf.if %c -> i32 { %s = arith.addi %a, %b : i32  scf.yield %s : i32 } else { scf.yield %b : i32 }
  return %0, %1, %2 : i32, i32, i32
}
