; What optimisers and other front ends make, beyond the example kernels.
@table = private constant [2 x i32] [i32 1, i32 2]
@note = private constant [2 x i8] c"a\00", section "llvm.metadata"
@open = external addrspace(3) global [0 x i32]
@address = addrspace(1) global i64 ptrtoint (ptr addrspace(1) @nested to i64)
@nested = addrspace(1) global <{ i8, [2 x <2 x half>], {} }> <{ i8 1, [2 x <2 x half>] [<2 x half> splat (half 1.0), <2 x half> zeroinitializer], {} zeroinitializer }>
@generic = addrspace(1) global { ptr addrspace(4), i1 } { ptr addrspace(4) addrspacecast (ptr addrspace(1) @address to ptr addrspace(4)), i1 true }

define i32 @memory(ptr %p, ptr addrspace(4) %g, i24 %odd, i1 %c) {
  %a = load i32, ptr getelementptr ([2 x i32], ptr @table, i64 0, i64 1)
  %at = getelementptr [0 x i32], ptr addrspace(3) @open, i64 0, i24 %odd
  store i24 %odd, ptr addrspace(3) %at
  %noted = call ptr @llvm.ptr.annotation.p0.p0(ptr %p, ptr @note, ptr @note, i32 1, ptr null)
  %q = load atomic ptr, ptr %noted acquire, align 8
  %pair = cmpxchg ptr %p, ptr %q, ptr null release acquire
  %same = icmp eq ptr %q, %p
  %either = select i1 %same, ptr %q, ptr %p
  %f = atomicrmw xchg ptr %either, float 1.0 monotonic
  call void @llvm.memmove.p4.p0.i32(ptr addrspace(4) %g, ptr %p, i32 %a, i1 false)
  %s = select i1 %c, { ptr, i1 } %pair, { ptr, i1 } zeroinitializer
  switch i24 %odd, label %end [i24 -1, label %end  i24 2, label %dead]
dead:
  unreachable
end:
  %r = phi i32 [%a, %0], [%a, %0]
  ret i32 %r
}

define i4 @vectors(<4 x i1> %bits, <1 x float> %one, <3 x i8> %bytes, i8 %at) {
  %wide = shufflevector <1 x float> %one, <1 x float> poison, <2 x i32> <i32 0, i32 poison>
  %put = insertelement <2 x float> %wide, float 1.0, i8 %at
  %most = call float @llvm.vector.reduce.fmaximum.v2f32(<2 x float> %put)
  %kind = call <2 x i1> @llvm.is.fpclass.v2f32(<2 x float> %put, i32 519)
  %packed = bitcast <3 x i8> %bytes to i24
  %swapped = call i24 @llvm.bitreverse.i24(i24 %packed)
  %all = call i1 @llvm.vector.reduce.and.v4i1(<4 x i1> %bits)
  %mask = bitcast <4 x i1> %bits to i4
  ret i4 %mask
}

define float @floats(float %x, i32 %n) strictfp {
  %a = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.tonearest", metadata !"fpexcept.strict")
  %b = call i1 @llvm.experimental.constrained.fcmp.f32(float %x, float %a, metadata !"ult", metadata !"fpexcept.strict")
  %c = call float @llvm.experimental.constrained.sitofp.f32.i32(i32 %n, metadata !"round.upward", metadata !"fpexcept.strict")
  %d = call i8 @llvm.fptosi.sat.i8.f32(float %c)
  %e = call { float, float } @llvm.modf.f32(float %x)
  %f = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %g = call float @llvm.powi.f32.i32(float %x, i32 %n)
  %h = call i64 @llvm.lround.i64.f32(float %g)
  %i = call { i32, i32 } @_Z17__spirv_IAddCarryii(i32 %n, i32 %n)
  ret float %g
}

declare { i32, i32 } @_Z17__spirv_IAddCarryii(i32, i32)

%hidden = type opaque
@elsewhere = external addrspace(1) global %hidden
@other_name = internal alias i64, ptr addrspace(1) @address
@long = addrspace(2) constant { i8, [2 x i128] } { i8 1, [2 x i128] [i128 -2, i128 3] }
@__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i64>

define float @leftovers(i32 %n, float %x, i1 %c, target("spirv.Event") %event) {
  %saved = call ptr @llvm.stacksave.p0()
  %room = alloca float, i32 %n
  %size = call i64 @llvm.objectsize.i64.p0(ptr %room, i1 false, i1 true, i1 false)
  call void @llvm.stackrestore.p0(ptr %saved)
  %y = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 8)
  store i64 %y, ptr addrspace(1) @other_name
  %either = select i1 %c, target("spirv.Event") %event, target("spirv.Event") zeroinitializer
  %sine = call float @sin(float %x)
  %own = call float @step(i32 %n)
  call void @barrier(i32 1)
  ret float %sine
}

declare float @sin(float)
declare float @step(i32)
declare void @barrier(i32)
