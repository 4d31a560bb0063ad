// RUN: brogue opt %s --split-input-file --verify-diagnostics

func.func @sizes() {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  %t = bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @shapes(%t: tensor<?xf32>) {
  // expected-error @below {{shapes do not match}}
  %m = bufferization.to_buffer %t : tensor<?xf32> to memref<4xf32>
  return
}

// -----

func.func @unwritable(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error @below {{'writable' must be specified if and only if the destination is of memref type}}
  bufferization.materialize_in_destination %t in %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

// expected-error @below {{invalid value for 'bufferization.access'}}
func.func private @access(tensor<4xf32> {bufferization.access = "append"})
