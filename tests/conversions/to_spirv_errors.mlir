// RUN: brogue opt %s --convert-to-spirv --split-input-file --verify-diagnostics

func.func @kernel(%x: f32) attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{'vector.print' op cannot be lowered to SPIR-V}}
  vector.print %x : f32
  return
}

// -----

func.func @kernel(%x: i32) attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{Vulkan has no type for 'i24'}}
  %y = arith.trunci %x : i32 to i24
  return
}

// -----

func.func @kernel() attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{Vulkan has no type for 'tensor<2xi32>'}}
  %y = arith.constant dense<1> : tensor<2xi32>
  return
}

// -----

func.func @kernel(%x: f64) attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{has this function for 'f32' and 'f16' only}}
  %y = math.sin %x : f64
  return
}

// -----

func.func @kernel(%x: f64) attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{does not round a single conversion 'upward'}}
  %y = arith.truncf %x upward : f64 to f32
  return
}

// -----

func.func @kernel() attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{use the option index-bitwidth=64}}
  %y = arith.constant 4294967296 : index
  return
}

// -----

func.func @kernel(%c: i1, %a: memref<f32>, %b: memref<f32>) attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{a memref cannot be chosen while the kernel runs}}
  %y = arith.select %c, %a, %b : memref<f32>
  return
}

// -----

func.func @kernel(%n: index) attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{allocates only static shapes}}
  %y = memref.alloca(%n) : memref<?xf32>
  return
}

// -----

func.func @kernel() attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{unknown memory space}}
  %y = memref.alloc() : memref<2xf32, 42>
  return
}

// -----

func.func @kernel(%x: f32, %m: memref<f32>) attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{has no atomic 'mulf' of 'f32'}}
  %y = memref.atomic_rmw mulf %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

memref.global @g : memref<f32> = dense<1.0>
func.func @kernel() attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{must be a constant with a value, or workgroup memory}}
  %y = memref.get_global @g : memref<f32>
  return
}

// -----

func.func @kernel() attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{'kernel' is recursive}}
  func.call @kernel() : () -> ()
  return
}

// -----

func.func private @outside()
func.func @kernel() attributes {kernel.workgroup_size = array<i32: 1>} {
  // expected-error @+1 {{'outside' has no body}}
  func.call @outside() : () -> ()
  return
}

// -----

// expected-error @+1 {{is not row-major}}
func.func @kernel(%m: memref<4xf32, strided<[2]>>) attributes {kernel.workgroup_size = array<i32: 1>} {
  return
}

// -----

// expected-error @+1 {{must be a ranked memref or a scalar}}
func.func @kernel(%v: vector<2xf32>) attributes {kernel.workgroup_size = array<i32: 1>} {
  return
}

// -----

// expected-error @+1 {{unknown mark 'kernel.globl_id'}}
func.func @kernel(%i: index {kernel.globl_id = 0}) attributes {kernel.workgroup_size = array<i32: 1>} {
  return
}

// -----

// expected-error @+1 {{with one id and its axis}}
func.func @kernel(%i: index {kernel.global_id = 3}) attributes {kernel.workgroup_size = array<i32: 1>} {
  return
}

// -----

// expected-error @+1 {{needs one to three positive sizes}}
func.func @kernel() attributes {kernel.workgroup_size = array<i32: 0>} {
  return
}

// -----

// expected-error @+1 {{has no kernel}}
module {}
