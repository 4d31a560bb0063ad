// RUN: brogue opt --split-input-file --verify-diagnostics %s

// expected-error @+1 {{needs to be named when marked 'async'}}
gpu.wait async

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: i8) kernel { gpu.return } }
  func.func @f(%n: index) {
    // expected-error @+1 {{type of function argument 0 does not match}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

gpu.module @m {
  // expected-error @+1 {{expected memory space private in attribution}}
  gpu.func @k() private(%p: memref<i8, #gpu.address_space<global>>) { gpu.return }
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{expected three ids and three sizes after 'blocks'}}
  gpu.launch blocks(%x) in (%a = %n) threads(%y) in (%b = %n) { gpu.terminator }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{unexpected number of region arguments}}
  "gpu.launch"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({})
    : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @f(%x: vector<2xi8>) {
  // expected-error @+1 {{`maximumf` reduction operation is not compatible with type 'vector<2xi8>'}}
  %0 = gpu.subgroup_reduce maximumf %x : (vector<2xi8>) -> vector<2xi8>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{lane must be specified for `specific_lane` broadcast}}
  %0 = gpu.subgroup_broadcast %x, specific_lane : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{offset must be in the range [0, 2)}}
  %0:2 = gpu.rotate %x, 2, 2 : f32
  return
}

// -----

// expected-error @+1 {{the object index must be positive}}
module attributes {a.b = #gpu.select_object<-1>} {}
