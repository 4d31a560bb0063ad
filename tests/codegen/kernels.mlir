// RUN: brogue opt --split-input-file --compile-tensors='lanes=8 registers=16' %s | filecheck %s
// RUN: not brogue opt --split-input-file --compile-tensors=lanes=3 %s 2>&1 | filecheck %s --check-prefix=BAD

// BAD: error: cannot be compiled unless 'lanes' is a power of 2

// A product takes the ops after it, and needs no arena.
// CHECK-LABEL: func private @reduce
// CHECK: scf.for {{.*}} iter_args
// CHECK: arith.mulf {{.*}} fastmath<contract> : vector<8xf32>
// CHECK: scf.yield
// CHECK: arith.maximumf {{.*}} : vector<8xf32>
// CHECK: llvm.store
// CHECK-LABEL: func @layer
// CHECK: memref.alloc() {{.*}} : memref<12x16xf32>
// CHECK-NOT: memref.alloc
// CHECK: call @program
func.func @layer(%x: tensor<12x32xf32>, %w: tensor<32x16xf32>) -> tensor<12x16xf32> {
  %zeros = arith.constant dense<0.0> : tensor<12x16xf32>
  %p = linalg.matmul ins(%x, %w : tensor<12x32xf32>, tensor<32x16xf32>) outs(%zeros : tensor<12x16xf32>) -> tensor<12x16xf32>
  %y = arith.maximumf %p, %zeros : tensor<12x16xf32>
  return %y : tensor<12x16xf32>
}

// -----

// A transpose is shuffles, and equal kernels share a function.
// CHECK: call @[[KERNEL:map_[0-9]+]]
// CHECK-NEXT: call @[[KERNEL]]
// CHECK: func private @[[KERNEL]]
// CHECK-NOT: gather
// CHECK: vector.shuffle
// CHECK-NOT: func private @map
// CHECK-LABEL: func @transposes
func.func @transposes(%x: tensor<32x24xf32>, %y: tensor<32x24xf32>) -> (tensor<24x32xf32>, tensor<24x32xf32>) {
  %room = tensor.empty() : tensor<24x32xf32>
  %a = linalg.transpose ins(%x : tensor<32x24xf32>) outs(%room : tensor<24x32xf32>) permutation = [1, 0]
  %b = linalg.transpose ins(%y : tensor<32x24xf32>) outs(%room : tensor<24x32xf32>) permutation = [1, 0]
  return %a, %b : tensor<24x32xf32>, tensor<24x32xf32>
}

// -----

// A loop changes its tensor in place, in the buffer of the result.
// CHECK-LABEL: func private @program
// CHECK: call @map
// CHECK-NEXT: scf.for
// CHECK-NOT: call
// CHECK: llvm.store
// CHECK-NOT: call
// CHECK-LABEL: func @in_place
// CHECK: memref.alloc
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @in_place(%x: tensor<100xf32>, %count: index) -> tensor<100xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %count step %c1 iter_args(%t = %x) -> tensor<100xf32> {
    %first = tensor.extract %t[%c0] : tensor<100xf32>
    %new = tensor.insert %first into %t[%i] : tensor<100xf32>
    scf.yield %new : tensor<100xf32>
  }
  return %r : tensor<100xf32>
}

// -----

// An op on dynamic shapes stays, and its neighbour is compiled.
// CHECK-LABEL: func @mixed
// CHECK: linalg.generic {{.*}}tensor<?xf32>
// CHECK: call @program
// CHECK-NOT: linalg.generic
func.func @mixed(%x: tensor<?xf32>, %y: tensor<40xf32>) -> (tensor<?xf32>, tensor<40xf32>) {
  %a = arith.negf %y : tensor<40xf32>
  %b = arith.negf %x : tensor<?xf32>
  return %b, %a : tensor<?xf32>, tensor<40xf32>
}
