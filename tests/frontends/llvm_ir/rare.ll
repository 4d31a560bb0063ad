; What clang emits only with rare options or for other targets.
source_filename = "rare.c"

%Pair = type { i32, ptr }

@key = global i32 0, section "keys", partition "part", code_model "large", no_sanitize_address, !type !0, !type !1
@shadow = dllexport global i32 0, !associated !2, !odd\20name !3
@local = thread_local(localexec) addrspace(1) global i32 0, !spirv.Decorations !{!{i32 41, !"name", i32 0}}

declare !callback !4 void @broker(ptr captures(address, ret: address, provenance) "tag"="x", ptr initializes((0, 4), (8, 12)) writable)
declare i32 @personality(...)
declare float @llvm.fabs.f32(float)

define nofpclass(nan inf) float @f(ptr %p, i1 %c, double %d) personality ptr @personality {
entry:
  %n = load i32, ptr %p, align 4, !range !{i32 0, i32 5}, !noundef !{}, !ring !5
  %small = icmp samesign ult i32 %n, 3
  %at = ptrtoaddr ptr %p to i64
  %x = fptrunc nnan double %d to float, !fpmath !{float 2.5}
  %y = tail call noundef float @llvm.fabs.f32(float noundef %x) nounwind
  call void @broker(ptr %p, ptr %p) cold "key"="value", !prof !{!"branch_weights", i32 7}
  br i1 %c, label %call, label %done, !prof !{!"branch_weights", !"expected", i32 2000, i32 1}
call:
  invoke void @broker(ptr %p, ptr %p) memory(read, argmem: write) to label %call2 unwind label %pad, !noalias !{!7}
call2:
  store i32 0, ptr %p, align 4, !alias.scope !{!7}
  switch i32 %n, label %done [ i32 1, label %call  i32 2, label %done ], !llvm.loop !9
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
done:
  %z = phi nsz float [ %x, %entry ], [ %y, %call2 ], [ %y, %call2 ], !annotation !{!"note"}
  ret float %z
}

!llvm.module.flags = !{!10, !11, !14}
!llvm.ident = !{!12, !13}

!0 = !{i64 0, !"A"}
!1 = !{i64 8, !"B"}
!2 = !{ptr @key}
!3 = !{null, ptr null, i8 undef, ptr addrspace(1) @local, [2 x i8] c"a\00", %Pair { i32 1, ptr @f }, <2 x i8> splat (i8 1), i64 ptrtoint (ptr @key to i64), ptr getelementptr inbounds (%Pair, ptr @key, i64 1)}
!4 = !{!{i64 0, i64 1, i1 false}}
!5 = distinct !{!6, !"one"}
!6 = !{!5, !"two"}
!7 = distinct !{!7, !8}
!8 = distinct !{!8}
!9 = distinct !{!9, !{!"llvm.loop.mustprogress"}, !{!"own.hint", i32 3}}
!10 = !{i32 1, !"wide", i64 3}
!11 = !{i32 5, !"list", !{!"a", !"b"}}
!12 = !{!"one compiler"}
!13 = !{!"another"}
!14 = !{i32 2, !"Debug Info Version", i32 3}
