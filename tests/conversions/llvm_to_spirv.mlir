// RUN: brogue opt --split-input-file --verify-diagnostics --convert-llvm-to-spirv %s | brogue opt --split-input-file | filecheck %s

// CHECK: spirv.module Physical32 OpenCL requires #spirv.vce<v1.0, [Addresses, Kernel, Linkage, Float64], []>
// CHECK: spirv.GlobalVariable @__spirv_BuiltInGlobalInvocationId built_in("GlobalInvocationId")
// CHECK: spirv.func @clear(%arg0: !spirv.ptr<f64, CrossWorkgroup>)
// CHECK:   %[[ID:.*]] = spirv.CompositeExtract %{{.*}}[1 : i32] : vector<3xi32>
// CHECK:   spirv.InBoundsPtrAccessChain %arg0[%[[ID]]]
// CHECK: spirv.EntryPoint "Kernel" @clear, @__spirv_BuiltInGlobalInvocationId
// CHECK: spirv.ExecutionMode @clear "LocalSize", 4, 2, 1
module attributes {llvm.target_triple = "spirv32"} {
  llvm.func @_Z13get_global_idj(i32) -> i32
  llvm.func spir_kernelcc @clear(%out: !llvm.ptr<1>) attributes {reqd_work_group_size = array<i32: 4, 2, 1>} {
    %one = llvm.mlir.constant(1 : i32) : i32
    %zero = llvm.mlir.constant(0.0 : f64) : f64
    %id = llvm.call @_Z13get_global_idj(%one) : (i32) -> i32
    %at = llvm.getelementptr inbounds %out[%id] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, f64
    llvm.store %zero, %at : f64, !llvm.ptr<1>
    llvm.return
  }
}

// -----

// CHECK: spirv.mlir.initializer @second.init {
// CHECK:   spirv.mlir.addressof @table
// CHECK:   spirv.mlir.initial_value
// CHECK: spirv.GlobalVariable @second initializer(@second.init)
llvm.mlir.global constant @second() {addr_space = 2 : i32} : !llvm.ptr<2> {
  %table = llvm.mlir.addressof @table : !llvm.ptr<2>
  %at = llvm.getelementptr %table[1] : (!llvm.ptr<2>) -> !llvm.ptr<2>, i32
  llvm.return %at : !llvm.ptr<2>
}
llvm.mlir.global constant @table(dense<[1, 2]> : tensor<2xi32>) {addr_space = 2 : i32} : !llvm.array<2 x i32>

// -----

// An entry point cannot be called, so it wraps the function that is.
// CHECK: spirv.func @inner.body(%arg0: !spirv.kernel_image<none, Dim2D, NoDepth, NonArrayed, SingleSampled, SamplerUnknown, Unknown, 1>)
// CHECK: spirv.func @inner(
// CHECK:   spirv.FunctionCall @inner.body
// CHECK: spirv.func @outer(
// CHECK:   spirv.FunctionCall @inner.body
!image = !llvm.target<"spirv.Image", !llvm.void, 1, 0, 0, 0, 0, 0, 1>
llvm.func spir_kernelcc @inner(%image: !image) {
  llvm.return
}
llvm.func spir_kernelcc @outer(%image: !image) {
  llvm.call spir_kernelcc @inner(%image) : (!image) -> ()
  llvm.return
}

// -----

llvm.func @_Z23intel_sub_group_avc_imeij(i32, i32) -> i32
llvm.func @vendor(%x: i32) {
  // expected-error @+1 {{the builtin 'intel_sub_group_avc_ime' is not supported}}
  %y = llvm.call @_Z23intel_sub_group_avc_imeij(%x, %x) : (i32, i32) -> i32
  llvm.return
}

// -----

llvm.func @_Z7barrierv()
llvm.func @wrong_signature() {
  // expected-error @+1 {{the builtin 'barrier' has no form that takes ()}}
  llvm.call @_Z7barrierv() : () -> ()
  llvm.return
}

// -----

// CHECK: spirv.func @guarded
// CHECK:   spirv.FMul {{.*}}fp_fast_math_mode = 9
// CHECK:   spirv.FAdd {{.*}}fp_fast_math_mode = 31
llvm.func @guarded(%x: f32) -> f32 {
  %y = llvm.fmul %x, %x {fastmathFlags = #llvm.fastmath<nnan, arcp>} : f32
  %z = llvm.fadd %y, %x {fastmathFlags = #llvm.fastmath<fast>} : f32
  llvm.return %z : f32
}

// -----

llvm.func @stop() {
  // expected-error @+1 {{SPIR-V for OpenCL has no trap}}
  llvm.intr.trap
  llvm.unreachable
}

// -----

// CHECK: [Addresses, Kernel, Linkage, ImageMipmap]
// CHECK: spirv.ImageWrite %arg0, %arg1, %arg3 ["Lod"], %arg2
!image = !llvm.target<"spirv.Image", !llvm.void, 1, 0, 0, 0, 0, 0, 1>
llvm.func @_Z12write_imagef14ocl_image2d_woDv2_iiDv4_f(!image, vector<2xi32>, i32, vector<4xf32>)
llvm.func @level(%image: !image, %at: vector<2xi32>, %level: i32, %texel: vector<4xf32>) {
  llvm.call @_Z12write_imagef14ocl_image2d_woDv2_iiDv4_f(%image, %at, %level, %texel)
      : (!image, vector<2xi32>, i32, vector<4xf32>) -> ()
  llvm.return
}

// -----

llvm.func @counted(%x: i128) {
  // expected-error @+1 {{SPIR-V has no 'ctpop' for integers of more than 64 bits}}
  %count = llvm.intr.ctpop(%x) : (i128) -> i128
  llvm.return
}

// -----

// expected-error @+1 {{the target is 'x86_64-linux-gnu'; compile kernels for spirv64 or spirv32}}
module attributes {llvm.target_triple = "x86_64-linux-gnu"} {}
