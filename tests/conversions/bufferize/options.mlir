// RUN: brogue opt %s --one-shot-bufferize | filecheck %s --check-prefix=INSIDE
// RUN: brogue opt %s --one-shot-bufferize='unknown-type-conversion=identity-layout-map buffer-alignment=16' | filecheck %s --check-prefix=PLAIN
// RUN: brogue opt %s --one-shot-bufferize='bufferize-function-boundaries' | filecheck %s --check-prefix=BOUNDARIES
// RUN: brogue opt %s --one-shot-bufferize='bufferize-function-boundaries copy-before-write' | filecheck %s --check-prefix=COPIES
// RUN: brogue opt %s --one-shot-bufferize='bufferize-function-boundaries no-analysis-func-filter=update' | filecheck %s --check-prefix=COPIES
// RUN: brogue opt %s --one-shot-bufferize='bufferize-function-boundaries test-analysis-only print-conflicts' | filecheck %s --check-prefix=ANALYSIS
// RUN: brogue opt %s --one-shot-bufferize='dialect-filter=linalg' | filecheck %s --check-prefix=FILTER
// RUN: not brogue opt %s --one-shot-bufferize='must-infer-memory-space' 2>&1 | filecheck %s --check-prefix=SPACE
// RUN: not brogue opt %s --one-shot-bufferize='buffer-alignment=3' 2>&1 | filecheck %s --check-prefix=ALIGNMENT

// INSIDE: bufferization.to_buffer %arg0 : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
// INSIDE: memref.alloc() {alignment = 64 : i64}
// INSIDE: linalg.fill
// INSIDE-NEXT: bufferization.to_tensor
// PLAIN: bufferization.to_buffer %arg0 : tensor<4xf32> to memref<4xf32>
// PLAIN: memref.alloc() {alignment = 16 : i64}
// BOUNDARIES: -> (memref<4xf32, strided<[?], offset: ?>>, memref<4xf32>)
// BOUNDARIES-NEXT: memref.store %arg1, %arg0
// COPIES-COUNT-2: memref.alloc
// ANALYSIS: %arg0: tensor<4xf32> {bufferization.access = "read-write"}
// ANALYSIS: tensor.insert {{.*}}"C_0[DEF: result 0]", __inplace_operands_attr__ = ["none", "true", "none"]
// ANALYSIS: linalg.fill {"C_0[CONFL-WRITE: 1]", __inplace_operands_attr__ = ["none", "false"]}
// ANALYSIS: return {"C_0[READ: 0]", __equivalent_func_args__ = [0, -1]
// FILTER: tensor.insert
// FILTER: linalg.fill {{.*}} memref<4xf32
// SPACE: error: could not infer memory space
// ALIGNMENT: must be 0 or a power of two
func.func @update(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %a = tensor.insert %x into %t[%i] : tensor<4xf32>
  %b = linalg.fill ins(%x : f32) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}
