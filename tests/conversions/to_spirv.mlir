// REQUIRES: mlir-opt-22
// RUN: brogue opt %s --convert-to-spirv | mlir-opt-22 | filecheck %s
// RUN: brogue opt %s --convert-to-spirv=fast-math | filecheck %s --check-prefix=FAST

// CHECK: spirv.module Logical GLSL450
// CHECK-SAME: kernel.signatures = {scale = (memref<?xf32>, f32) -> ()}
// CHECK: built_in("GlobalInvocationId")
// CHECK: @scale_scalars : !spirv.ptr<!spirv.struct<(f32 [0], i32 [4]), Block>, PushConstant>
// CHECK: @scale_buffer0 bind(0, 0) : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0]), Block>, StorageBuffer>
// CHECK: spirv.FMul {{.*}} {no_contraction} : f32
// CHECK: spirv.EntryPoint "GLCompute" @scale, @__builtin_GlobalInvocationId
// CHECK: spirv.ExecutionMode @scale "LocalSize", 64, 1, 1
// CHECK: spirv.ExecutionMode @scale "SignedZeroInfNanPreserve", 32
// FAST-NOT: no_contraction
// FAST: "LocalSize"
// FAST-NOT: SignedZeroInfNanPreserve
func.func @scale(%data: memref<?xf32>, %by: f32, %i: index {kernel.global_id = 0})
    attributes {kernel.workgroup_size = array<i32: 64>} {
  %x = memref.load %data[%i] : memref<?xf32>
  %y = arith.mulf %x, %by : f32
  memref.store %y, %data[%i] : memref<?xf32>
  return
}
