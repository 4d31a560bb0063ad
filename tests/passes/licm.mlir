// RUN: brogue opt %s --loop-invariant-code-motion | filecheck %s

// CHECK-LABEL: @nested
// CHECK-NEXT: arith.addi %arg1, %arg1
// CHECK-NEXT: arith.muli
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.subi
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: memref.load
// CHECK-NEXT: memref.store
func.func @nested(%n: index, %x: index, %m: memref<?xindex>) {
  scf.for %i = %x to %n step %x {
    scf.for %j = %x to %n step %x {
      %0 = arith.addi %x, %x : index
      %1 = arith.muli %0, %0 : index
      %2 = arith.subi %1, %i : index
      %may_trap = arith.divsi %x, %n : index
      %may_change = memref.load %m[%x] : memref<?xindex>
      memref.store %2, %m[%j] : memref<?xindex>
    }
  }
  return
}
