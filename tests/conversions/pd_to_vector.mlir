// RUN: brogue opt %s --split-input-file --verify-diagnostics --convert-pd-to-vector | filecheck %s

// The bias, the residual sum and the ReLU are part of the product, whose 6 x 2 vectors of sums are loop values.
// CHECK-LABEL: func.func private @product_0
// CHECK:         %{{.*}}:12 = scf.for
// CHECK-NOT:   func.func private @map
// CHECK:       func.func private @run
// CHECK-NEXT:    arith.constant
// CHECK:         call @product_0
// CHECK-NEXT:    call @wait
// CHECK-NEXT:    return
// CHECK:       memref.global "private" constant @weights : memref<1088xi8>
// CHECK:       func.func @main(%arg0: memref<12x16xf32>, %arg1: memref<12x16xf32>)
func.func @main(%x: tensor<12x16xf32>) -> tensor<12x16xf32> {
  %w = pd.constant dense<2.0> : tensor<16x16xf32>
  %b = pd.constant dense<1.0> : tensor<16xf32>
  %y = pd.fc %x, %w, %b : (tensor<12x16xf32>, tensor<16x16xf32>, tensor<16xf32>) -> tensor<12x16xf32>
  %sum = pd.elementwise_add %y, %x : (tensor<12x16xf32>, tensor<12x16xf32>) -> tensor<12x16xf32>
  %z = pd.relu %sum : tensor<12x16xf32>
  return %z : tensor<12x16xf32>
}

// -----

// Equal layers share a function, and the three tensors between them take the room of two.
// CHECK-LABEL: func.func private @product_0
// CHECK-NOT:   func.func private @product
// CHECK:       func.func private @run
// CHECK-COUNT-4: call @product_0
// CHECK:       memref.alloc() {alignment = 64 : i64} : memref<2048xi8>
func.func @main(%x: tensor<16x16xf32>) -> tensor<16x16xf32> {
  %w = pd.constant dense<2.0> : tensor<16x16xf32>
  %a = pd.fc %x, %w : (tensor<16x16xf32>, tensor<16x16xf32>) -> tensor<16x16xf32>
  %b = pd.fc %a, %w : (tensor<16x16xf32>, tensor<16x16xf32>) -> tensor<16x16xf32>
  %c = pd.fc %b, %w : (tensor<16x16xf32>, tensor<16x16xf32>) -> tensor<16x16xf32>
  %d = pd.fc %c, %w : (tensor<16x16xf32>, tensor<16x16xf32>) -> tensor<16x16xf32>
  return %d : tensor<16x16xf32>
}

// -----

// expected-error @below {{has 1 dynamic sizes in its inputs, but the option 'sizes' gives 0}}
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  return %x : tensor<?xf32>
}

// -----

func.func @main(%x: tensor<2xi64>, %y: tensor<2xi64>) -> tensor<2xi64> {
  // expected-error @below {{the divisor must be a positive constant}}
  %z = pd.elementwise_floordiv %x, %y : (tensor<2xi64>, tensor<2xi64>) -> tensor<2xi64>
  return %z : tensor<2xi64>
}

// -----

func.func @main(%x: tensor<2xf32>) -> tensor<2xf16> {
  // expected-error @below {{cannot be compiled for 'tensor<2xf16>'}}
  %y = pd.cast %x : (tensor<2xf32>) -> tensor<2xf16>
  return %y : tensor<2xf16>
}
