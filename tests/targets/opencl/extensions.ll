; Each part is a module. llc and brogue must give the same instructions of its extension.
; SPV_INTEL_subgroups: Subgroup\w+INTEL
define spir_kernel void @k(ptr addrspace(1) %p, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %image, <2 x i32> %at, i32 %n) {
  %a = call <4 x i16> @_Z30intel_sub_group_block_read_us4PU3AS1Kt(ptr addrspace(1) %p)
  %b = call <4 x i16> @_Z26intel_sub_group_shuffle_upDv4_tS_j(<4 x i16> %a, <4 x i16> %a, i32 %n)
  call void @_Z31intel_sub_group_block_write_us414ocl_image2d_rwDv2_iDv4_t(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %image, <2 x i32> %at, <4 x i16> %b)
  %c = call i32 @_Z35__spirv_SubgroupImageBlockReadINTEL(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %image, <2 x i32> %at)
  call void @_Z27intel_sub_group_block_writePU3AS1jj(ptr addrspace(1) %p, i32 %c)
  ret void
}
; -----
; SPV_INTEL_media_block_io: SubgroupImageMedia\w+
define spir_kernel void @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %image, <2 x i32> %at) {
  %a = call i32 @_Z40__spirv_SubgroupImageMediaBlockReadINTEL(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %image, <2 x i32> %at, i32 2, i32 8)
  call void @_Z41__spirv_SubgroupImageMediaBlockWriteINTEL(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %image, <2 x i32> %at, i32 4, i32 16, i32 %a)
  ret void
}
; -----
; SPV_INTEL_2d_block_io: Subgroup2D\w+
define spir_kernel void @k(ptr addrspace(1) %p, <2 x i32> %at) {
  %own = alloca i8
  call void @_Z32__spirv_Subgroup2DBlockLoadINTELiiiiPU3AS1KviiiDv2_iPv(i32 4, i32 8, i32 16, i32 1, ptr addrspace(1) %p, i32 64, i32 32, i32 128, <2 x i32> %at, ptr %own)
  ret void
}
; -----
; SPV_INTEL_split_barrier: ControlBarrier\w+
define spir_kernel void @k() {
  call void @_Z31intel_work_group_barrier_arrivej12memory_scope(i32 3, i32 2)
  call void @_Z29intel_work_group_barrier_waitj(i32 1)
  ret void
}
; -----
; SPV_KHR_bit_instructions: Bit(?:Field|Reverse)\w*
define spir_kernel void @k(ptr addrspace(1) %p, <2 x i16> %x) {
  %a = call <2 x i16> @_Z15bitfield_insertDv2_sS_jj(<2 x i16> %x, <2 x i16> %x, i32 3, i32 5)
  %b = call <2 x i16> @_Z23bitfield_extract_signedDv2_sjj(<2 x i16> %a, i32 1, i32 6)
  %c = call <2 x i16> @_Z25bitfield_extract_unsignedDv2_sjj(<2 x i16> %b, i32 2, i32 7)
  %d = call <2 x i16> @_Z11bit_reverseDv2_s(<2 x i16> %c)
  store <2 x i16> %d, ptr addrspace(1) %p
  ret void
}
; -----
; SPV_KHR_shader_clock: ReadClockKHR
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = call i64 @_Z17clock_read_devicev()
  %b = call <2 x i32> @_Z25clock_read_hilo_sub_groupv()
  %c = call i64 @_Z20__spirv_ReadClockKHRi(i32 2)
  %d = add i64 %a, %c
  store i64 %d, ptr addrspace(1) %p
  store <2 x i32> %b, ptr addrspace(1) %q
  ret void
}
; -----
; SPV_KHR_uniform_group_instructions: Group\w+KHR
define spir_kernel void @k(ptr addrspace(1) %p, i32 %x, float %y) {
  %a = call i32 @_Z29work_group_scan_exclusive_xori(i32 %x)
  %b = call i32 @_Z21work_group_reduce_muli(i32 %a)
  %c = call float @_Z29work_group_scan_inclusive_mulf(float %y)
  %d = call i1 @_Z25__spirv_GroupLogicalOrKHR(i32 3, i32 1, i1 true)
  store i32 %b, ptr addrspace(1) %p
  ret void
}
; -----
; SPV_INTEL_bfloat16_conversion,+SPV_INTEL_tensor_float32_conversion: (?:Convert|Round)\w+INTEL
define spir_kernel void @k(ptr addrspace(1) %p, <4 x float> %x) {
  %a = call <4 x i16> @_Z34intel_convert_bfloat164_as_ushort4Dv4_f(<4 x float> %x)
  %b = call <4 x float> @_Z33intel_convert_as_bfloat164_float4Dv4_t(<4 x i16> %a)
  %c = call <4 x float> @_Z25__spirv_RoundFToTF32INTELDv4_f(<4 x float> %b)
  store <4 x float> %c, ptr addrspace(1) %p
  ret void
}
; -----
; SPV_KHR_bfloat16: FConvert
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load bfloat, ptr addrspace(1) %p
  %b = fpext bfloat %a to float
  store float %b, ptr addrspace(1) %q
  ret void
}
; -----
; SPV_ALTERA_arbitrary_precision_fixed_point,+SPV_ALTERA_arbitrary_precision_integers: Fixed\w+
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load i11, ptr addrspace(1) %p
  %r = call i6 @_Z22__spirv_FixedSqrtINTELILi11ELi6EEU7_ExtIntIXT0_EEiU7_ExtIntIXT_EEibiiii(i11 %a, i1 false, i32 2, i32 -3, i32 4, i32 1)
  store i6 %r, ptr addrspace(1) %q
  %s = call i64 @_Z24__spirv_FixedSinCosINTELibiiii(i32 77, i1 true, i32 7, i32 8, i32 0, i32 2)
  %out = alloca i70
  %in = alloca i130
  call void @_Z21__spirv_FixedExpINTELILi11ELi70EEU7_ExtIntIXT0_EEiU7_ExtIntIXT_EEibiiii(ptr sret(i70) %out, i11 %a, i1 true, i32 3, i32 2, i32 0, i32 0)
  call void @_Z21__spirv_FixedLogINTELILi130ELi70EEU7_ExtIntIXT0_EEiU7_ExtIntIXT_EEibiiii(ptr sret(i70) %out, ptr byval(i130) %in, i1 true, i32 5, i32 6, i32 1, i32 0)
  ret void
}
; -----
; SPV_KHR_cooperative_matrix: CooperativeMatrix\w+
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %n) {
  %a = call target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 0) @_Z32__spirv_CooperativeMatrixLoadKHR_a(ptr addrspace(1) %p, i32 0, i32 8, i32 1)
  %b = call target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 1) @_Z32__spirv_CooperativeMatrixLoadKHR_b(ptr addrspace(1) %p, i32 1, i32 16)
  %c = call target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) @_Z26__spirv_CompositeConstruct(i32 5)
  %d = call target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) @_Z34__spirv_CooperativeMatrixMulAddKHR(target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 0) %a, target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 1) %b, target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) %c, i32 3)
  %l = call i32 @_Z34__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) %d)
  store i32 %l, ptr addrspace(1) %n
  call void @_Z33__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1) %p, target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) %d, i32 0, i32 8, i32 1)
  ret void
}
; -----
; SPV_KHR_cooperative_matrix,+SPV_INTEL_joint_matrix: CooperativeMatrix\w+
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  call void @_Z38__spirv_CooperativeMatrixPrefetchINTEL(ptr addrspace(1) %p, i32 8, i32 9, i32 1, i32 0, i32 16)
  %a = call target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 1) @_Z41__spirv_CooperativeMatrixLoadCheckedINTEL(ptr addrspace(1) %p, i32 3, i32 4, i32 2, i32 20, i32 30, i32 8, i32 1)
  %c = call target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) @_Z46__spirv_CooperativeMatrixConstructCheckedINTEL(i32 1, i32 2, i32 20, i32 30, i32 7)
  %at = call <2 x i32> @_Z45__spirv_CooperativeMatrixGetElementCoordINTEL(target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) %c, i32 6)
  store <2 x i32> %at, ptr addrspace(1) %q
  call void @_Z42__spirv_CooperativeMatrixStoreCheckedINTEL(ptr addrspace(1) %p, i32 3, i32 4, target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) %c, i32 0, i32 20, i32 30, i32 8, i32 1)
  ret void
}
; -----
; SPV_INTEL_function_pointers: FunctionPointerCallINTEL
define spir_kernel void @k(ptr %f, ptr addrspace(1) %p) {
  %a = call spir_func float %f(i32 3)
  store float %a, ptr addrspace(1) %p
  ret void
}
; -----
; SPV_INTEL_function_pointers: ConstantFunctionPointerINTEL
@table = addrspace(1) global [1 x ptr] [ptr @twice]
define spir_func i32 @twice(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}
define spir_kernel void @k(ptr addrspace(1) %p) {
  store ptr @twice, ptr addrspace(1) %p
  ret void
}
; -----
; SPV_INTEL_cache_controls,+SPV_INTEL_global_variable_host_access: Decorate
@count = addrspace(1) global i32 4, !spirv.Decorations !3
define spir_kernel void @k(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i64 1, !spirv.Decorations !0
  %a = load i32, ptr addrspace(1) %q
  store i32 %a, ptr addrspace(1) @count
  ret void
}
!0 = !{!1, !2}
!1 = !{i32 6442, i32 0, i32 1}
!2 = !{i32 6442, i32 1, i32 2}
!3 = !{!4}
!4 = !{i32 6188, i32 1, !"count"}
