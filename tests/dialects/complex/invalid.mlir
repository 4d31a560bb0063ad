// RUN: brogue opt --split-input-file --verify-diagnostics %s

// expected-error @+1 {{represented as array of two values}}
%c = complex.constant [1.0] : complex<f64>

// -----

// expected-error @+1 {{element types ('f32', 'f64') to match the element type of the op's return type ('f32')}}
%c = complex.constant [1.0 : f32, 2.0] : complex<f32>

// -----

func.func @narrow(%z: complex<f32>) {
  // expected-error @+1 {{casting bitwidths do not match}}
  %0 = complex.bitcast %z : complex<f32> to i32
  return
}

// -----

func.func @integers(%z: complex<i32>) {
  // expected-error @+1 {{must be complex type with floating-point elements}}
  %0 = "complex.neg"(%z) : (complex<i32>) -> complex<i32>
  return
}

// -----

// expected-error @+1 {{element type of the complex attribute must be float like type}}
module attributes {a.b = #complex.number<:i32 1.0, 2.0>} {}
