// Modules that brogue and mlir-translate must write and read alike; see test_against_mlir.py.

spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader, Float16, Linkage], [SPV_KHR_float_controls, SPV_KHR_16bit_storage]> {
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage, Int64, Float64], []> {
  spirv.SpecConstant @yes spec_id(1) = true
  spirv.SpecConstant @no = false
  spirv.SpecConstant @count spec_id(0) = -5 : i32
  spirv.SpecConstant @wide = -5000000000 : si64
  spirv.SpecConstant @real spec_id(7) = 1.5 : f64
  spirv.SpecConstantComposite @pair (@count, @count) : vector<2xi32>
  spirv.SpecConstantComposite @record (@count, @real) : !spirv.struct<(i32, f64)>
  spirv.SpecConstantComposite @row (@count, @count) : !spirv.array<2 x i32>
  spirv.GlobalVariable @start initializer(@row) : !spirv.ptr<!spirv.array<2 x i32>, Private>
  spirv.func @specialized() -> i32 "None" {
    %count = spirv.mlir.referenceof @count : i32
    %pair = spirv.mlir.referenceof @pair : vector<2xi32>
    %two = spirv.Constant 2 : i32
    %sum = spirv.SpecConstantOperation wraps "spirv.IAdd"(%count, %two) : (i32, i32) -> i32
    %last = spirv.SpecConstantOperation wraps "spirv.ISub"(%sum, %count) : (i32, i32) -> i32
    %first = spirv.CompositeExtract %pair[0 : i32] : vector<2xi32>
    %undefined = spirv.Undef : i32
    %all = spirv.CompositeConstruct %last, %first, %undefined : (i32, i32, i32) -> vector<3xi32>
    spirv.ReturnValue %last : i32
  }
}

// -----

spirv.module Physical64 OpenCL requires #spirv.vce<v1.4, [Kernel, Addresses, Linkage, GenericPointer, Int64], []> {
  spirv.func @kernel(%out: !spirv.ptr<f32, CrossWorkgroup> {spirv.decoration = #spirv.decoration<Restrict>}, %n: i32) "None" {
    %zero = spirv.Constant 0 : i32
    spirv.Branch ^test(%zero : i32)
  ^test(%i: i32):
    %more = spirv.SLessThan %i, %n : i32
    spirv.BranchConditional %more, ^body, ^done
  ^body:
    %at = spirv.InBoundsPtrAccessChain %out[%i] : !spirv.ptr<f32, CrossWorkgroup>, i32 -> !spirv.ptr<f32, CrossWorkgroup>
    %old = spirv.Load "CrossWorkgroup" %at ["Volatile|Aligned", 4] : f32
    %root = spirv.CL.sqrt %old : f32
    %new = spirv.FunctionCall @outside(%root) : (f32) -> f32
    spirv.Store "CrossWorkgroup" %at, %new ["Aligned", 4] : f32
    spirv.CopyMemory "CrossWorkgroup" %at, "CrossWorkgroup" %out ["Aligned", 4] : f32
    %next = spirv.IAdd %i, %n {no_signed_wrap} : i32
    spirv.FunctionCall @wait() : () -> ()
    spirv.Branch ^test(%next : i32)
  ^done:
    spirv.Return
  }
  spirv.func @outside(%x: f32) -> f32 "Pure" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_name = "outside.f32", linkage_type = <Import>>}
  spirv.func @wait() "Inline" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_name = "wait", linkage_type = <Export>>} {
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @kernel
  spirv.ExecutionMode @kernel "ContractionOff"
  spirv.ExecutionMode @kernel "LocalSizeHint", 3, 4, 5
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @nested(%n: i32, %p: !spirv.ptr<i32, Function>) -> i32 "None" {
    %last = spirv.mlir.loop control(Unroll) -> i32 {
      spirv.Branch ^header(%n : i32)
    ^header(%i: i32):
      %more = spirv.SLessThan %i, %n : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %step = spirv.mlir.selection -> i32 {
        spirv.Switch %i : i32, [default: ^other, 1: ^one, 5: ^join(%n : i32)]
      ^other:
        spirv.mlir.selection {
          spirv.BranchConditional %more [1, 9], ^leave, ^stay
        ^leave:
          spirv.ReturnValue %i : i32
        ^stay:
          spirv.mlir.merge
        }
        spirv.Branch ^join(%i : i32)
      ^one:
        %loaded = spirv.Load "Function" %p : i32
        spirv.Branch ^join(%loaded : i32)
      ^join(%chosen: i32):
        spirv.mlir.merge %chosen : i32
      }
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %i, %step : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge %i : i32
    }
    spirv.ReturnValue %last : i32
  }
}

// -----

// Not validated: it needs extensions that are newer than some validators.
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, CooperativeMatrixKHR, TensorsARM, GraphARM, ReplicatedCompositesEXT], [SPV_KHR_cooperative_matrix, SPV_ARM_tensors, SPV_ARM_graph, SPV_EXT_replicated_composites]> {
  spirv.SpecConstant @one = 1 : i32
  spirv.EXT.SpecConstantCompositeReplicate @ones (@one) : vector<3xi32>
  spirv.GlobalVariable @tensor bind(0, 0) : !spirv.ptr<!spirv.arm.tensor<2x3xi16>, UniformConstant>
  spirv.GlobalVariable @ranked : !spirv.ptr<!spirv.arm.tensor<?x?xbf16>, UniformConstant>
  spirv.GlobalVariable @list : !spirv.ptr<!spirv.struct<node, (i32, !spirv.ptr<!spirv.struct<node>, Private>)>, Private>
  spirv.GlobalVariable @image : !spirv.ptr<!spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, Arrayed, MultiSampled, NeedSampler, R8ui>>, UniformConstant>
  spirv.func @matrices(%p: !spirv.ptr<f32, StorageBuffer>, %stride: i32, %m: !spirv.matrix<3 x vector<3xf32>>) -> !spirv.arm.tensor<2x2xi32> "None" {
    %a = spirv.KHR.CooperativeMatrixLoad %p, %stride, <RowMajor>, <Aligned>, 16 : !spirv.ptr<f32, StorageBuffer>, i32 -> !spirv.coopmatrix<8x8xi32, Subgroup, MatrixA>
    %b = spirv.KHR.CooperativeMatrixLoad %p, %stride, <ColumnMajor> : !spirv.ptr<f32, StorageBuffer>, i32 -> !spirv.coopmatrix<8x8xi32, Subgroup, MatrixB>
    %c = spirv.Constant dense<4> : !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>
    %d = spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c, <ASigned | AccSat> : !spirv.coopmatrix<8x8xi32, Subgroup, MatrixA>, !spirv.coopmatrix<8x8xi32, Subgroup, MatrixB> -> !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>
    spirv.KHR.CooperativeMatrixStore %p, %d, %stride, <RowMajor>, <Volatile> : !spirv.ptr<f32, StorageBuffer>, !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>, i32
    %length = spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<8x8xi32, Subgroup, MatrixA>
    %turned = spirv.Transpose %m : !spirv.matrix<3 x vector<3xf32>> -> !spirv.matrix<3 x vector<3xf32>>
    %spread = spirv.EXT.ConstantCompositeReplicate [3 : i32] : !spirv.array<2 x vector<2xi32>>
    %part = spirv.CompositeExtract %spread[1 : i32, 0 : i32] : !spirv.array<2 x vector<2xi32>>
    %numbers = spirv.Constant dense<[[1, 2], [3, 4]]> : !spirv.arm.tensor<2x2xi32>
    spirv.ReturnValue %numbers : !spirv.arm.tensor<2x2xi32>
  }
  spirv.ARM.GraphEntryPoint @graph, @tensor, @tensor
  spirv.ARM.Graph @graph(%input: !spirv.arm.tensor<2x3xi16>) -> !spirv.arm.tensor<2x3xi16> attributes {entry_point = true} {
    %weights = spirv.ARM.GraphConstant {graph_constant_id = 42 : i32} : !spirv.arm.tensor<2x3xi16>
    spirv.ARM.GraphOutputs %weights : !spirv.arm.tensor<2x3xi16>
  }
}
