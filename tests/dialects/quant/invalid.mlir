// RUN: brogue opt --split-input-file --verify-diagnostics %s

// expected-error @+1 {{storage type must be integral}}
!q = !quant.any<f16>

// -----

// expected-error @+1 {{illegal storage type maximum: 16}}
!q = !quant.any<u4<0:16>>

// -----

// expected-error @+1 {{scale 0.000000e+00 out of expressed type range}}
!q = !quant.uniform<i8:f32:0, {1.0, 0.0}>

// -----

// expected-error @+1 {{ranks are not consistent between elements}}
!q = !quant.uniform<i8:f32:{0:1}, {1.0, {2.0}}>

// -----

func.func @expressed(%x: f64) {
  // expected-error @+1 {{expressed type in quantized type expected to match float type}}
  %0 = quant.qcast %x : f64 to !quant.uniform<i8:f32, 1.0>
  return
}

// -----

func.func @axis(%x: tensor<3xi8>) {
  // expected-error @+1 {{quantized dimension size does not match number of scales}}
  %0 = quant.scast %x : tensor<3xi8> to tensor<3x!quant.uniform<i8:f32:0, {1.0, 2.0}>>
  return
}

// -----

func.func @blocks(%x: tensor<5xf32>) {
  // expected-error @+1 {{tensor dimension size 5 at axis 0 must be divisible by the corresponding block size 2}}
  %0 = quant.qcast %x : tensor<5xf32> to tensor<5x!quant.uniform<i8:f32:{0:2}, {1.0, 2.0}>>
  return
}
