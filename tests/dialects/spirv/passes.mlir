// RUN: brogue opt %s --split-input-file --verify-diagnostics --spirv-lower-abi-attrs --spirv-update-vce | filecheck %s

// CHECK: requires #spirv.vce<v1.0, [Int8, Shader, Matrix], [SPV_KHR_storage_buffer_storage_class]>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int64], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.func @helper(%byte: i8) "None" {
    %0 = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
    spirv.Return
  }
  // CHECK:      spirv.GlobalVariable @kernel_arg_0 bind(0, 2) : !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
  // CHECK-NEXT: spirv.GlobalVariable @kernel_arg_1 bind(1, 0) : !spirv.ptr<!spirv.struct<(f32 [0], !spirv.rtarray<vector<3xf32>, stride=16> [16])>, StorageBuffer>
  // CHECK-NEXT: spirv.func @kernel() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<subgroup_size = 32>} {
  // CHECK:        %[[SCALE:.]] = spirv.Load "StorageBuffer"
  // CHECK:        spirv.FNegate %[[SCALE]]
  // CHECK:      spirv.EntryPoint "GLCompute" @kernel, @id
  // CHECK-NEXT: spirv.ExecutionMode @kernel "LocalSize", 8, 4, 1
  spirv.func @kernel(
    %scale: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 2), StorageBuffer>},
    %data: !spirv.ptr<!spirv.struct<(f32, !spirv.rtarray<vector<3xf32>>)>, StorageBuffer> {spirv.interface_var_abi = #spirv.interface_var_abi<(1, 0)>}
  ) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 4, 1], subgroup_size = 32>} {
    %0 = spirv.FNegate %scale : f32
    %1 = spirv.Constant 1 : i8
    spirv.FunctionCall @helper(%1) : (i8) -> ()
    spirv.Return
  }
}

// -----

// CHECK:      requires #spirv.vce<v1.5, [TensorsARM, GraphARM, VulkanMemoryModel, Int8]
// CHECK-NEXT: spirv.GlobalVariable @main_arg_0 bind(0, 0) : !spirv.ptr<!spirv.arm.tensor<2xf32>, UniformConstant>
// CHECK-NEXT: spirv.GlobalVariable @main_res_0 bind(0, 1)
// CHECK-NEXT: spirv.ARM.GraphEntryPoint @main, @main_arg_0, @main_res_0
// CHECK-NEXT: spirv.ARM.Graph @main(%arg0: !spirv.arm.tensor<2xf32>) -> !spirv.arm.tensor<2xf32>
spirv.module Logical Vulkan attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [VulkanMemoryModel, GraphARM], [SPV_ARM_tensors, SPV_ARM_graph]>, #spirv.resource_limits<>>} {
  spirv.ARM.Graph @main(%t: !spirv.arm.tensor<2xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>})
      -> (!spirv.arm.tensor<2xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) attributes {entry_point = true} {
    spirv.ARM.GraphOutputs %t : !spirv.arm.tensor<2xf32>
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @f() "None" {
    // expected-error @below {{'spirv.Constant' requires at least one capability in [Float64] but none allowed in target environment}}
    %0 = spirv.Constant 1.0 : f64
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%c: i1, %v: vector<2xf32>) "None" {
    // expected-error @below {{'spirv.Select' requires min version v1.4 but target environment allows up to v1.3}}
    %0 = spirv.Select %c, %v, %v : i1, vector<2xf32>
    spirv.Return
  }
}

// -----

// expected-error @below {{missing SPIR-V target env attribute}}
spirv.module Logical GLSL450 {}
