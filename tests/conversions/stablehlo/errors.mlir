// RUN: brogue opt %s --convert-stablehlo-to-linalg --split-input-file --verify-diagnostics

func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  // expected-error @+1 {{cannot be lowered: it needs static shapes, but has 'tensor<?xf32>'}}
  %0 = stablehlo.negate %x : tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @two_devices(%x: tensor<4xf32>) -> tensor<8xf32> {
  // expected-error @+1 {{cannot be lowered: it needs several devices}}
  %0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}
    : (tensor<4xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// -----

func.func @outfeed(%x: tensor<4xf32>, %token: !stablehlo.token) {
  // expected-error @+1 {{'stablehlo.outfeed' op cannot be lowered: brogue has no way to run it on one CPU}}
  %0 = "stablehlo.outfeed"(%x, %token) : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @undefined(%z: tensor<complex<f32>>) -> tensor<complex<f32>> {
  // expected-error @+1 {{cannot be lowered: it is not defined for 'complex<f32>'}}
  %0 = stablehlo.remainder %z, %z : tensor<complex<f32>>
  return %0 : tensor<complex<f32>>
}
