// RUN: brogue opt %s --keep-names | filecheck %s
// RUN: brogue opt %s --keep-names --mlir-print-op-generic | brogue opt --keep-names | filecheck %s
// RUN: brogue opt %s --keep-names --inline | brogue opt --keep-names | filecheck %s --check-prefix=INLINED
// RUN: brogue opt %s --keep-names --convert-scf-to-cf | brogue opt --keep-names | filecheck %s --check-prefix=LOWERED

// CHECK-LABEL: func.func @groups(%left: i32, %7: i32)
// CHECK-NEXT: %low, %high = arith.mului_extended %left, %7
// CHECK-NEXT: %pair:2 = arith.mulsi_extended %low, %high
// CHECK-NEXT: %0 = arith.constant 5
// CHECK-NEXT: return %pair#1, %0
func.func @groups(%left: i32, %7: i32) -> (i32, i32) {
  %low, %high = arith.mului_extended %left, %7 : i32
  %pair:2 = arith.mulsi_extended %low, %high : i32
  %0 = arith.constant 5 : i32
  return %pair#1, %0 : i32, i32
}

// A name is free again after its region.
// CHECK-LABEL: func.func @scopes(%n: index)
// CHECK-NEXT: scf.for %i = %n to %n step %n
// CHECK-NEXT: %x = arith.addi %i, %i
// CHECK: cf.br ^bb1
// CHECK-NEXT: ^done: // pred: ^bb1
// CHECK-NEXT: return %x
// CHECK-NEXT: ^bb1: // pred: ^bb0
// CHECK-NEXT: %x = arith.muli %n, %n
// LOWERED-LABEL: func.func @scopes(%n: index)
// LOWERED: ^bb1_(%{{.*}}: index):
// LOWERED: %x = arith.addi
// LOWERED: return %x_0
// LOWERED: ^bb1:
// LOWERED-NEXT: %x_0 = arith.muli %n, %n
func.func @scopes(%n: index) -> index {
  scf.for %i = %n to %n step %n {
    %x = arith.addi %i, %i : index
  }
  cf.br ^bb1
^done:
  return %x : index
^bb1:
  %x = arith.muli %n, %n : index
  cf.br ^done
}

// INLINED-LABEL: func.func @caller(%0: i32)
// INLINED-NEXT: %1 = arith.muli %0, %0
// INLINED-NEXT: %sum = arith.addi %1, %0
func.func private @square(%side: i32) -> i32 {
  %0 = arith.muli %side, %side : i32
  return %0 : i32
}
func.func @caller(%0: i32) -> i32 {
  %area = call @square(%0) : (i32) -> i32
  %sum = arith.addi %area, %0 : i32
  return %sum : i32
}
