target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%Outer = type { i8, %Inner }
%Inner = type <{ [2 x i16], ptr }>
$shared = comdat any

@0 = private unnamed_addr constant [3 x i8] c"\FFa\00"
@table = linkonce_odr global [2 x <2 x float>] [<2 x float> <float 1.5, float 0x7FF4000000000000>, <2 x float> <float 0.0, float -2.0>], comdat($shared), align 16
@quad = hidden global fp128 0xL00000000000000003FFF800000000000
@inside = thread_local(initialexec) global ptr getelementptr inbounds (i8, ptr @table, i64 4), !spirv.Decorations !20
@other = alias i8, ptr @0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @guarded, ptr null }]

declare ptr @get(i64 range(i64 1, 9), ...) allocsize(0) memory(read, argmem: none) "frame-pointer"="all" "a"="b"
declare i32 @personality(...)
declare float @llvm.fabs.f32(float)
declare i32 @llvm.spv.thread.id(i32)

define i32 @sum(ptr noalias captures(none) dead_on_unwind %p, i32) !dbg !3 {
  br label %loop
loop:
  %i = phi i32 [ 0, %1 ], [ %next, %loop ], [ 9, %dead ]
    #dbg_value(i32 %i, !6, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !9)
  %at = getelementptr inbounds nuw %Outer, ptr %p, i32 %i, i32 1
  %2 = load atomic volatile i32, ptr %at syncscope("agent") acquire, align 4, !tbaa !10, !noalias !15, !range !19
  %next = add nuw nsw i32 %i, %2, !dbg !9
  %more = icmp samesign ult i32 %next, %0
  br i1 %more, label %loop, label %done, !llvm.loop !13, !prof !18
dead:
  br label %loop
done:
  %f = call fast float @llvm.fabs.f32(float -1.0)
  %id = call i32 @llvm.spv.thread.id(i32 0)
  %v = shufflevector <2 x i8> splat (i8 -1), <2 x i8> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %old = cmpxchg weak ptr %p, i32 %id, i32 1 acq_rel monotonic, align 4
  switch i32 %id, label %loop2 [ i32 -1, label %end ]
loop2:
  br label %end
end:
  ret i32 %next
}

define void @guarded() personality ptr @personality {
entry:
  %got = invoke ptr (i64, ...) @get(i64 1, double 2.0) to label %join unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null
  br label %join
join:
  %result = phi ptr [ %got, %entry ], [ null, %pad ]
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!spirv.ExecutionMode = !{!22}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "sum.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 4, type: !4, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !{!6})
!4 = !DISubroutineType(types: !{null, !7})
!5 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "List", size: 64, elements: !{!8})
!6 = !DILocalVariable(name: "i", scope: !3, file: !1, line: 5, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64)
!8 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !5, baseType: !7, size: 64)
!9 = !DILocation(line: 6, column: 3, scope: !3)
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !12, i64 0}
!12 = !{!"root"}
!13 = distinct !{!13, !14, !{!"llvm.loop.mustprogress"}, !{!"llvm.loop.vectorize.enable", i1 false}}
!14 = !{!"llvm.loop.unroll.count", i32 4}
!15 = !{!16}
!16 = distinct !{!16, !17, !"p"}
!17 = distinct !{!17}
!18 = !{!"branch_weights", i32 2000, i32 1}
!19 = !{i32 0, i32 5}
!20 = !{!21}
!21 = !{i32 41, !"name", i32 0}
!22 = !{ptr @sum, i32 31}
