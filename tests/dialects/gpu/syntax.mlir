// RUN: brogue opt --verify-roundtrip %s | filecheck %s
// RUN: brogue opt --emit-bytecode %s | brogue opt | filecheck %s

!tile = memref<4xf32, #gpu.address_space<workgroup>>
!a = !gpu.mma_matrix<4x8xf16, "AOp">
!b = !gpu.mma_matrix<8x2xf16, "BOp">
!c = !gpu.mma_matrix<4x2xf32, "COp">

module attributes {gpu.container_module} {
  // CHECK: gpu.binary @built <#gpu.select_object<1 : i64>>
  // CHECK-SAME: kernels = <[#gpu.kernel_metadata<"a", i32>, #gpu.kernel_metadata<"z", () -> (), metadata = {n}>]>, bin = "\01">]
  gpu.binary @built <#gpu.select_object<1>> [#gpu.object<
    #spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>,
    kernels = <[#gpu.kernel_metadata<"z", () -> (), metadata = {n}>, #gpu.kernel_metadata<"a", i32>]>, bin = "\01">]

  gpu.module @kernels {
    // CHECK: gpu.func @k(%arg0: f32) workgroup(%arg1 : memref<4xf32, #gpu.address_space<workgroup>> {llvm.align = 16 : i64}) private(%arg2 : memref<i8>) kernel {
    gpu.func @k(%x: f32) workgroup(%t: !tile {llvm.align = 16}) private(%p: memref<i8>) kernel {
      // CHECK: %thread_id_y = gpu.thread_id y upper_bound 4
      %0 = gpu.thread_id y upper_bound 4
      // CHECK: %rotateResult, %valid = gpu.rotate %arg0, 1, 4 : f32
      %1:2 = gpu.rotate %x, 1, 4 : f32
      // CHECK: gpu.subgroup_reduce minnumf %arg0 uniform cluster(size = 4) : (f32) -> f32
      %2 = gpu.subgroup_reduce minnumf %x uniform cluster(size = 4, stride = 1) : (f32) -> f32
      // CHECK: gpu.warp_execute_on_lane_0(%thread_id_y)[8] -> (vector<2xf32>) {
      %3 = gpu.warp_execute_on_lane_0(%0)[8] -> (vector<2xf32>) {
        %all = vector.broadcast %x : f32 to vector<16xf32>
        gpu.yield %all : vector<16xf32>
      }
      gpu.return
    }
    // CHECK: gpu.subgroup_mma_compute %arg0, %arg1, %arg2 {a_transpose} : !gpu.mma_matrix<4x8xf16, "AOp">,
    gpu.func @product(%a: !a, %b: !b, %c: !c) -> !c {
      %0 = gpu.subgroup_mma_compute %a, %b, %c {a_transpose} : !a, !b -> !c
      gpu.return %0 : !c
    }
  }

  func.func @host(%n: index, %i: i32, %x: f32, %m: memref<?xf32>) {
    // CHECK: %memref, %asyncToken = gpu.alloc async host_shared (%arg0) : memref<?xf32>
    %d, %t = gpu.alloc async host_shared (%n) : memref<?xf32>
    // A launch that the host waits for keeps its dependencies.
    // CHECK: gpu.launch [%asyncToken] blocks(%arg4, %arg5, %arg6) in (%arg10 = %arg0,
    // CHECK-SAME: dynamic_shared_memory_size %arg1 function(@named) workgroup(%arg16 :
    gpu.launch [%t] blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n)
        dynamic_shared_memory_size %i function(@named) workgroup(%w: !tile) {
      gpu.terminator
    }
    // CHECK: gpu.launch_func @kernels::@k clusters in (%arg1, %arg1, %arg1) blocks in {{.*}} : i32 args(%arg2 : f32)
    gpu.launch_func @kernels::@k clusters in (%i, %i, %i) blocks in (%i, %i, %i) threads in (%i, %i, %i) : i32 args(%x : f32)
    // CHECK: %dnTensor = gpu.create_dn_tensor %arg3, %arg0 : index into memref<?xf32>
    %v = gpu.create_dn_tensor %m, %n : index into memref<?xf32>
    %s = gpu.create_2to4_spmat {PRUNE_ONLY} %n, %n, %m : memref<?xf32>
    // CHECK: gpu.spmm async [%asyncToken] %spMat{ TRANSPOSE}, %dnTensor, %dnTensor, %arg3 : memref<?xf32> into f32
    %done = gpu.spmm async [%t] %s{TRANSPOSE}, %v{NON_TRANSPOSE}, %v, %m : memref<?xf32> into f32
    return
  }
}
