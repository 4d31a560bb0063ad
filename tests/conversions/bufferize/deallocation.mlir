// RUN: brogue opt %s --buffer-deallocation-pipeline | filecheck %s
// RUN: brogue opt %s --buffer-deallocation-pipeline --optimize-allocation-liveness | filecheck %s --check-prefix=EARLY

func.func private @use(memref<4xf32>)

// CHECK-LABEL: func @straight
// CHECK-NOT: arith.cmpi
// CHECK: memref.dealloc %alloc :
// CHECK-NEXT: return %alloc_0
// EARLY-LABEL: func @straight
// EARLY: call @use(%alloc)
// EARLY-NEXT: memref.dealloc %alloc :
func.func @straight() -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  call @use(%a) : (memref<4xf32>) -> ()
  %b = memref.alloc() : memref<4xf32>
  call @use(%b) : (memref<4xf32>) -> ()
  return %b : memref<4xf32>
}

// CHECK-LABEL: func @results_are_separate_allocations
// CHECK: %[[FIRST:.*]] = bufferization.clone %arg0
// CHECK: %[[THIRD:.*]] = bufferization.clone %alloc
// CHECK: return %[[FIRST]], %alloc, %[[THIRD]]
func.func @results_are_separate_allocations(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>, memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  return %m, %a, %a : memref<4xf32>, memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: func @not_ours
// CHECK-COUNT-1: memref.dealloc
// CHECK-NOT: memref.dealloc
func.func @not_ours() {
  %a = memref.alloca() : memref<4xf32>
  %b = memref.alloc() {bufferization.manual_deallocation} : memref<4xf32>
  call @use(%a) : (memref<4xf32>) -> ()
  call @use(%b) : (memref<4xf32>) -> ()
  memref.dealloc %b {bufferization.manual_deallocation} : memref<4xf32>
  return
}
