// RUN: brogue opt --split-input-file --verify-diagnostics %s

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{expected the number of indexing_map (0) to be equal to the number of input/output operands (1)}}
  linalg.generic {indexing_maps = [], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{unexpected symbols in indexing_map #0}}
  linalg.generic {indexing_maps = [affine_map<(i)[s] -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{invalid indexing maps are non-invertible}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>], iterator_types = ["parallel", "parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{expected indexing_map #0 to have 2 dim(s) to match the number of loops}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel", "parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{unexpected result less than 0 at expression #0}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i - 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{has an indexing_map #0 that is undefined}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 0)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<*xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{expected operand #0 to have a rank}}
  linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : memref<*xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<5xf32>, %b: memref<3xf32>, %c: memref<4xf32>) {
  // expected-error @+1 {{operand #0 has shape's dimension #0 to be greater than or equal to 6, but found 5}}
  linalg.conv_1d ins(%a, %b : memref<5xf32>, memref<3xf32>) outs(%c : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf32>, %c: memref<4xf32>) {
  // expected-error @+1 {{expected operand #0 rank (1) to match the result rank of indexing_map (2)}}
  linalg.matvec ins(%a, %b : memref<4xf32>, memref<4xf32>) outs(%c : memref<4xf32>)
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{expected to have pure tensor or buffer semantics}}
  linalg.exp ins(%a : tensor<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+2 {{region expects 3 args, got 2}}
  linalg.add ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xi1>, %b: memref<4xi1>, %c: memref<4xi1>) {
  // expected-error @+1 {{unsupported operation: sub with bools}}
  linalg.sub ins(%a, %b : memref<4xi1>, memref<4xi1>) outs(%c : memref<4xi1>)
  return
}

// -----

func.func @f(%a: memref<4xi8>, %b: memref<4xi8>, %c: memref<4xi8>) {
  // expected-error @+1 {{unsupported operation: powf with i8}}
  linalg.powf ins(%a, %b : memref<4xi8>, memref<4xi8>) outs(%c : memref<4xi8>)
  return
}

// -----

func.func @f(%a: memref<4xi8>, %b: memref<4xi32>, %c: memref<4xi32>) {
  // expected-error @+1 {{'arith.addi' op requires the same type for all operands and results}}
  linalg.add ins(%a, %b : memref<4xi8>, memref<4xi32>) outs(%c : memref<4xi32>)
  return
}

// -----

func.func @f(%a: f64, %b: memref<4xf32>) {
  // expected-error @+1 {{expected fill value type ('f64') to match output element type ('f32')}}
  linalg.fill ins(%a : f64) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<1x4x1xf32>, %b: memref<1xf32>, %c: memref<1x4x1xf32>) {
  // expected-error @+1 {{64-bit signless int elements attribute of shape [1]}}
  linalg.pooling_nwc_sum {strides = dense<1> : tensor<2xi64>} ins(%a, %b : memref<1x4x1xf32>, memref<1xf32>) outs(%c : memref<1x4x1xf32>)
  return
}

// -----

func.func @f(%a: memref<1x4x1xf32>, %b: memref<1xf32>, %c: memref<1x4x1xf32>) {
  // expected-error @+1 {{unexpected loop dimension for convolution op}}
  linalg.pooling_nwc_sum {strides = dense<0> : tensor<1xi64>} ins(%a, %b : memref<1x4x1xf32>, memref<1xf32>) outs(%c : memref<1x4x1xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>) {
  // expected-error @+1 {{Invalid broadcast requested, should be (d2)}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %b : memref<4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>) {
  // expected-error @+1 {{iteration space dim at index 2 is neither a contracting dim nor of parallel iteration type}}
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %b : memref<4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<3xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{expected shape of input (3) to match shape of output (4)}}
  linalg.map { math.exp } ins(%a : memref<3xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{has the unknown op 'math.exq' as its payload}}
  linalg.map { math.exq } ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<2x3xf32>, %b: memref<3xf32>) {
  // expected-error @+1 {{init dimensions [3] doesn't match input dimensions after reduction [2]}}
  linalg.reduce { arith.addf } ins(%a : memref<2x3xf32>) outs(%b : memref<3xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %b: memref<2x2xf32>) {
  // expected-error @+1 {{permutation is not valid}}
  linalg.transpose ins(%a : memref<2x2xf32>) outs(%b : memref<2x2xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f(%a: memref<2xf32>, %b: memref<2x3xf32>) {
  // expected-error @+1 {{input dim 0 should match init dim 1. input: 2, init: 3}}
  linalg.broadcast ins(%a : memref<2xf32>) outs(%b : memref<2x3xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{incorrect dimension specified}}
  linalg.softmax dimension(1) ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%a: tensor<7xf32>, %b: tensor<2x4xf32>) {
  // expected-error @+1 {{Only full tiles are supported when padding_value is not set}}
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<7xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%a: tensor<7xf32>, %b: tensor<2x4xf32>) {
  // expected-error @+1 {{invalid zero tile factor}}
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [0] into %b : tensor<7xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<3x4xf32>) {
  // expected-error @+1 {{expected 'tensor<2x4xf32>' for the packed domain value, got 'tensor<3x4xf32>'}}
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<3x4xf32>
  return
}

// -----

func.func @f(%a: tensor<1x6x6x1xf32>, %b: tensor<4x4x2x3x1x1xf32>) {
  // expected-error @+1 {{the output shape is not expected}}
  %0 = linalg.winograd_input_transform fmr(F_2_3) ins(%a : tensor<1x6x6x1xf32>) outs(%b : tensor<4x4x2x3x1x1xf32>) -> tensor<4x4x2x3x1x1xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected parent op with LinalgOp interface}}
  %0 = linalg.index 0 : index
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{attribute 'linalg.mine' not supported by the linalg dialect}}
  %0 = arith.constant {linalg.mine} 0 : index
  return
}
