// RUN: brogue opt --arith-expand=include-bf16=true --split-input-file --verify-diagnostics %s

func.func @dynamic(%d: tensor<?xi32>) {
  // expected-error @below {{0 cannot be a constant of type 'tensor<?xi32>', whose shape is not static}}
  %0 = arith.ceildivui %d, %d : tensor<?xi32>
  return
}

// -----

func.func @rounding(%f: f32) {
  // expected-error @below {{cannot be expanded with the rounding mode 'upward'}}
  %0 = arith.truncf %f upward : f32 to bf16
  return
}

// -----

func.func @scale(%h: f16, %s: f8E5M2) {
  // expected-error @below {{a scale of type 'f8E5M2' cannot be converted to 'f8E8M0FNU'}}
  %0 = arith.scaling_extf %h, %s : f16, f8E5M2 to f32
  return
}
