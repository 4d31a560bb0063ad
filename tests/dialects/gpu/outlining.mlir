// RUN: brogue opt --gpu-launch-sink-index-computations --gpu-kernel-outlining='data-layout-str=#dlti.dl_spec<index=32>' %s | filecheck %s

// CHECK: module attributes {gpu.container_module}
func.func private @use(index)

// CHECK: func.func @f
// CHECK: gpu.launch_func async [%arg2] @f_kernel::@f_kernel blocks in (%arg1, %c2, %c2) threads in (%c2, %c2, %c2) args(%arg0 : memref<?xindex>)
// CHECK: gpu.launch_func @f_kernel_0::@f_kernel
// CHECK: gpu.launch_func @mine::@named
func.func @f(%data: memref<?xindex>, %n: index, %t: !gpu.async.token) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %size = memref.dim %data, %c0 : memref<?xindex>
  %done = gpu.launch async [%t] blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c2, %gz = %c2) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c2, %sz = %c2) {
    memref.store %size, %data[%ty] : memref<?xindex>
    cf.br ^end
  ^end:
    func.call @use(%gx) : (index) -> ()
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) module(@mine) function(@named) {
    gpu.terminator
  }
  return
}

// CHECK: gpu.module @f_kernel attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>}
// CHECK-NEXT: gpu.func @f_kernel(%arg0: memref<?xindex>) kernel attributes {known_block_size = array<i32: 2, 2, 2>}
// CHECK: %dim = memref.dim %arg0, %c0
// CHECK-NEXT: memref.store %dim, %arg0[%thread_id_y]
// CHECK: func.call @use(%grid_dim_x)
// CHECK-NEXT: gpu.return
// CHECK: func.func private @use
// CHECK: gpu.module @f_kernel_0
// CHECK: gpu.module @mine

// A module inside another keeps its own kernels.
// CHECK: module @inner attributes {gpu.container_module}
// CHECK: gpu.module @g_kernel
module @inner {
  func.func @g(%n: index) {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
      gpu.terminator
    }
    return
  }
}
