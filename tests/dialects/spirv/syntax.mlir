// RUN: brogue opt %s --mlir-print-op-generic | brogue opt - | filecheck %s

// CHECK: spirv.module @m Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Int8], [SPV_KHR_8bit_storage]> attributes {note} {
spirv.module @m Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Int8], [SPV_KHR_8bit_storage]> attributes {note} {
  // CHECK: spirv.SpecConstant @n spec_id(3) = 8 : i32
  // CHECK: spirv.SpecConstantComposite @pair (@n, @n) : vector<2xi32>
  // CHECK: spirv.EXT.SpecConstantCompositeReplicate @all (@n) : !spirv.array<3 x i32>
  spirv.SpecConstant @n spec_id(3) = 8 : i32
  spirv.SpecConstantComposite @pair (@n, @n) : vector<2xi32>
  spirv.EXT.SpecConstantCompositeReplicate @all (@n) : !spirv.array<3 x i32>
  // CHECK: spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  // CHECK: spirv.GlobalVariable @data bind(0, 1) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0, NonWritable]), Block>, StorageBuffer>
  // CHECK: spirv.GlobalVariable @count initializer(@n) {location = 2 : i32} : !spirv.ptr<i32, Private>
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.GlobalVariable @data bind(0, 1) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0, NonWritable]), Block>, StorageBuffer>
  spirv.GlobalVariable @count initializer(@n) {location = 2 : i32} : !spirv.ptr<i32, Private>
  // CHECK: spirv.func @outside(i32) -> i32 "Inline|Pure" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <Import>>}
  spirv.func @outside(i32) -> i32 "Pure|Inline" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <Import>>}

  // CHECK-LABEL: spirv.func @constants
  spirv.func @constants() "None" {
    // CHECK-NEXT: %cst-3_i8 = spirv.Constant -3 : i8
    // CHECK-NEXT: %cst-3_si16 = spirv.Constant -3 : si16
    // CHECK-NEXT: %cst250_ui8 = spirv.Constant 250 : ui8
    // CHECK-NEXT: %cst_f16 = spirv.Constant -1.500000e+00 : f16
    // CHECK-NEXT: %cst = spirv.Constant dense<1> : tensor<2x2xi32> : !spirv.array<4 x i32>
    // CHECK-NEXT: %cst_0 = spirv.Constant dense<2.000000e+00> : !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
    // CHECK-NEXT: %cst_1 = spirv.Constant dense<[1, 2]> : !spirv.arm.tensor<2xi32>
    // CHECK-NEXT: spirv.EXT.ConstantCompositeReplicate [1 : i32] : !spirv.array<2 x vector<3xi32>>
    %0 = spirv.Constant -3 : i8
    %1 = spirv.Constant -3 : si16
    %2 = spirv.Constant 250 : ui8
    %3 = spirv.Constant -1.5 : f16
    %4 = spirv.Constant dense<1> : tensor<2x2xi32> : !spirv.array<4 x i32>
    %5 = spirv.Constant dense<2.0> : !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
    %6 = spirv.Constant dense<[1, 2]> : !spirv.arm.tensor<2xi32>
    %7 = spirv.EXT.ConstantCompositeReplicate [1 : i32] : !spirv.array<2 x vector<3xi32>>
    // CHECK: spirv.SpecConstantOperation wraps "spirv.IMul"(%1, %1) : (i32, i32) -> i32
    %n = spirv.mlir.referenceof @n : i32
    %square = spirv.SpecConstantOperation wraps "spirv.IMul"(%n, %n) : (i32, i32) -> i32
    spirv.Return
  }

  // CHECK-LABEL: spirv.func @flow
  spirv.func @flow(%c: i1, %x: i32) -> i32 "None" {
    // CHECK:      spirv.mlir.selection control(Flatten) -> i32 {
    // CHECK-NEXT:   spirv.Switch %arg1 : i32, [
    // CHECK-NEXT:     default: ^bb2(%arg1 : i32),
    // CHECK-NEXT:     4294967295: ^bb1,
    // CHECK-NEXT:     7: ^bb2(%arg1 : i32)
    // CHECK-NEXT:   ]
    // CHECK:        default: ^bb2(%arg1 : i32)]
    %r = spirv.mlir.selection control(Flatten) -> i32 {
      spirv.Switch %x : i32, [default: ^merge(%x : i32), -1: ^case, 7: ^merge(%x : i32)]
    ^case:
      spirv.Switch %x : i32, [default: ^merge(%x : i32)]
    ^merge(%v: i32):
      spirv.mlir.merge %v : i32
    }
    // CHECK: spirv.mlir.loop control(Unroll) {
    // CHECK: spirv.BranchConditional %arg0 [9, 1], ^bb2, ^bb3
    spirv.mlir.loop control(Unroll) {
      spirv.Branch ^header(%r : i32)
    ^header(%i: i32):
      spirv.BranchConditional %c [9, 1], ^next, ^merge
    ^next:
      %j = spirv.FunctionCall @outside(%i) : (i32) -> i32
      spirv.Branch ^header(%j : i32)
    ^merge:
      spirv.mlir.merge
    }
    spirv.ReturnValue %r : i32
  }

  // CHECK-LABEL: spirv.func @memory
  spirv.func @memory(%list: !spirv.ptr<!spirv.struct<node, (i32, !spirv.ptr<!spirv.struct<node>, Generic>)>, Generic>) "None" {
    %one = spirv.Constant 1 : i32
    // CHECK: spirv.Load "Generic" %0 ["Volatile|Aligned", 8] : !spirv.ptr<!spirv.struct<node, (i32, !spirv.ptr<!spirv.struct<node>, Generic>)>, Generic>
    %link = spirv.AccessChain %list[%one] : !spirv.ptr<!spirv.struct<node, (i32, !spirv.ptr<!spirv.struct<node>, Generic>)>, Generic>, i32 -> !spirv.ptr<!spirv.ptr<!spirv.struct<node, (i32, !spirv.ptr<!spirv.struct<node>, Generic>)>, Generic>, Generic>
    %next = spirv.Load "Generic" %link ["Aligned|Volatile", 8] : !spirv.ptr<!spirv.struct<node, (i32, !spirv.ptr<!spirv.struct<node>, Generic>)>, Generic>
    // CHECK: spirv.Variable init(%cst1_i32) : !spirv.ptr<i32, Function>
    // CHECK: spirv.AtomicCompareExchange <Device> <Acquire|UniformMemory> <None> %2, %cst1_i32, %cst1_i32 : !spirv.ptr<i32, Function>
    // CHECK: spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %3 cluster_size(%cst1_i32) : i32, i32 -> i32
    %v = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
    %old = spirv.AtomicCompareExchange <Device> <Acquire|UniformMemory> <None> %v, %one, %one : !spirv.ptr<i32, Function>
    %sum = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %old cluster_size(%one) : i32, i32 -> i32
    // CHECK: spirv.KHR.CooperativeMatrixLoad %2, %cst1_i32, <RowMajor>, <Aligned>, 16 : !spirv.ptr<i32, Function>, i32 -> !spirv.coopmatrix<8x8xi32, Subgroup, MatrixA>
    // CHECK: spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<8x8xi32, Subgroup, MatrixA>
    %m = spirv.KHR.CooperativeMatrixLoad %v, %one, <RowMajor>, <Aligned>, 16 : !spirv.ptr<i32, Function>, i32 -> !spirv.coopmatrix<8x8xi32, Subgroup, MatrixA>
    %length = spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<8x8xi32, Subgroup, MatrixA>
    spirv.Return
  }

  // CHECK-LABEL: spirv.func @sample
  spirv.func @sample(%image: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, %at: vector<2xf32>) "None" {
    // CHECK: spirv.ImageSampleExplicitLod %arg0, %arg1 ["Grad"], %arg1, %arg1 : {{.*}}, vector<2xf32>, vector<2xf32>, vector<2xf32> -> vector<4xf32>
    // CHECK: spirv.VectorShuffle [0 : i32, -1 : i32] %0, %arg1 : vector<4xf32>, vector<2xf32> -> vector<2xf32>
    %0 = spirv.ImageSampleExplicitLod %image, %at ["Grad"], %at, %at : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, vector<2xf32>, vector<2xf32>, vector<2xf32> -> vector<4xf32>
    %1 = spirv.VectorShuffle [0 : i32, 0xffffffff : i32] %0, %at : vector<4xf32>, vector<2xf32> -> vector<2xf32>
    spirv.Kill
  }
  // CHECK: spirv.EntryPoint "GLCompute" @constants, @id
  // CHECK: spirv.ExecutionMode @constants "LocalSize", 64, 1, 1
  spirv.EntryPoint "GLCompute" @constants, @id
  spirv.ExecutionMode @constants "LocalSize", 64, 1, 1
}

// CHECK: spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, api=OpenCL, AMD:DiscreteGPU:7, #spirv.resource_limits<subgroup_size = 64>>
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, api=OpenCL, AMD:DiscreteGPU:7, #spirv.resource_limits<subgroup_size = 64>>} {
  // CHECK: spirv.ARM.Graph @graph(%arg0: !spirv.arm.tensor<?x?xi8>) -> !spirv.arm.tensor<*xi8> attributes {entry_point = true} {
  // CHECK: spirv.ARM.GraphConstant {graph_constant_id = 4 : i32} : !spirv.arm.tensor<*xi8>
  spirv.ARM.Graph @graph(%t: !spirv.arm.tensor<?x?xi8>) -> !spirv.arm.tensor<*xi8> attributes {entry_point = true} {
    %0 = spirv.ARM.GraphConstant {graph_constant_id = 4 : i32} : !spirv.arm.tensor<*xi8>
    spirv.ARM.GraphOutputs %0 : !spirv.arm.tensor<*xi8>
  }
}
