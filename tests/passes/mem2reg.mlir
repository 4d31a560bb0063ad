// RUN: brogue opt %s --allow-unregistered-dialect --mem2reg | filecheck %s

// CHECK-LABEL: @loop
// CHECK-NEXT: cf.br ^bb1(%arg0 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: %1 = arith.addi %0, %0
// CHECK-NEXT: cf.cond_br %arg1, ^bb1(%1 : i32), ^bb2
// CHECK: return %1
func.func @loop(%x: i32, %c: i1) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  cf.br ^body
^body:
  %0 = memref.load %slot[] : memref<i32>
  %1 = arith.addi %0, %0 : i32
  memref.store %1, %slot[] : memref<i32>
  cf.cond_br %c, ^body, ^out
^out:
  %2 = memref.load %slot[] : memref<i32>
  return %2 : i32
}

// CHECK-LABEL: @slot_in_a_slot
// CHECK-NEXT: %0 = ub.poison : f32
// CHECK-NEXT: return %0
func.func @slot_in_a_slot() -> f32 {
  %inner = memref.alloca() : memref<f32>
  %outer = memref.alloca() : memref<memref<f32>>
  memref.store %inner, %outer[] : memref<memref<f32>>
  %0 = memref.load %outer[] : memref<memref<f32>>
  %1 = memref.load %0[] : memref<f32>
  return %1 : f32
}

// CHECK-LABEL: @left_alone
// CHECK-COUNT-2: memref.alloca
func.func @left_alone(%x: i32, %c: i1) -> i32 {
  %escapes = memref.alloca() : memref<i32>
  %in_a_region = memref.alloca() : memref<i32>
  "some.op"(%escapes) : (memref<i32>) -> ()
  scf.if %c {
    memref.store %x, %in_a_region[] : memref<i32>
  }
  %0 = memref.load %in_a_region[] : memref<i32>
  return %0 : i32
}
