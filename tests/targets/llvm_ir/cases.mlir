// Inputs of test_against_mlir.py.

// Debug information, with recursive types and inlined calls.
#file = #llvm.di_file<"a.c" in "/src">
#cu = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, producer = "p", isOptimized = true, emissionKind = Full, nameTableKind = None, splitDebugFilename = "x.dwo">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#ptr = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self, sizeInBits = 64, dwarfAddressSpace = 3>
#next = #llvm.di_derived_type<tag = DW_TAG_member, name = "next", baseType = #ptr, offsetInBits = 64>
#node = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "node", file = #file, line = 3, flags = "Public|NonTrivial", sizeInBits = 128, elements = #next>
#arr = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, dataLocation = #llvm.di_expression<[DW_OP_push_object_address, DW_OP_deref]>, elements = #llvm.di_subrange<count = 4 : i64>, #llvm.di_subrange<lowerBound = 0 : i64, upperBound = #llvm.di_expression<[DW_OP_push_object_address, DW_OP_plus_uconst(16)]>>>
#gen = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, rank = #llvm.di_expression<[DW_OP_deref]>, elements = #llvm.di_generic_subrange<count = #llvm.di_expression<[DW_OP_deref]>, lowerBound = #llvm.di_expression<[DW_OP_deref]>, stride = #llvm.di_expression<[DW_OP_deref]>>>
#str = #llvm.di_string_type<tag = DW_TAG_string_type, name = "character(*)", sizeInBits = 32, stringLengthExp = #llvm.di_expression<[DW_OP_deref]>>
#sig = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #node, #arr, #str>
#mod = #llvm.di_module<file = #file, scope = #cu, name = "m", line = 2, isDecl = true>
#spself = #llvm.di_subprogram<recId = distinct[3]<>, isRecSelf = true>
#imp = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #spself, entity = #mod, file = #file>
#sp = #llvm.di_subprogram<recId = distinct[3]<>, id = distinct[2]<>, compileUnit = #cu, scope = #file, name = "f", linkageName = "f", file = #file, line = 5, scopeLine = 5, subprogramFlags = "Definition|Optimized", type = #sig, retainedNodes = #imp>
#callee = #llvm.di_subprogram<id = distinct[4]<>, compileUnit = #cu, scope = #file, name = "g", file = #file, subprogramFlags = Definition, type = #llvm.di_subroutine_type<>, annotations = #llvm.di_annotation<name = "a", value = "b">>
#blk = #llvm.di_lexical_block<scope = #sp, file = #file, line = 6, column = 2>
#blkf = #llvm.di_lexical_block_file<scope = #blk, file = #file, discriminator = 0>
#var = #llvm.di_local_variable<scope = #blk, name = "x", file = #file, line = 6, type = #node, alignInBits = 32, flags = Artificial>
#arg = #llvm.di_local_variable<scope = #callee, name = "y", arg = 1, type = #gen>
#gv = #llvm.di_global_variable<scope = #mod, name = "g", file = #file, line = 1, type = #int, isDefined = true>
llvm.mlir.global @g(1 : i32) {dbg_exprs = [#llvm.di_global_variable_expression<var = #gv, expr = <>>]} : i32
llvm.func @d() loc(fused<#llvm.di_subprogram<name = "d">>["a.c":1:1])
llvm.func @f(%p: !llvm.ptr, %a: i32) {
  llvm.intr.dbg.declare #var = %p : !llvm.ptr loc(fused<#blk>["a.c":6:3])
  llvm.intr.dbg.value #var #llvm.di_expression<[DW_OP_LLVM_fragment(8, 16), DW_OP_LLVM_fragment(32, 32)]> = %a : i32 loc(fused<#blkf>["a.c":6:3])
  llvm.intr.dbg.value #arg #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed)]> = %a : i32 loc(callsite(fused<#callee>["a.c":20:1] at "a.c":7:3))
  llvm.intr.dbg.label #llvm.di_label<scope = #sp, name = "l", file = #file, line = 8> loc("a.c":8:1)
  llvm.call @d() : () -> () loc(fused["a.c":9:1, "a.c":9:5])
  llvm.call @d() : () -> () loc(fused["a.c":9:1, "a.c":10:5])
  llvm.call @d() : () -> () loc("n"("a.c":11:1))
  llvm.return loc(unknown)
} loc(fused<#sp>["a.c":5:1])

// -----

// Aliases, indirect functions and constant expressions.
llvm.func @r() -> !llvm.ptr {
  %0 = llvm.mlir.zero : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc external @a : !llvm.func<void ()>, !llvm.ptr @r {dso_local}
llvm.mlir.global @g(dense<1> : tensor<4xi32>) {addr_space = 1 : i32, section = "s", alignment = 16, target_specific_attrs = ["a", ["b", "c"], "norecurse"]} : !llvm.array<4 x i32>
llvm.mlir.alias weak hidden thread_local unnamed_addr @al : i32 {
  %0 = llvm.mlir.addressof @g : !llvm.ptr<1>
  %1 = llvm.getelementptr %0[1] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32
  %2 = llvm.addrspacecast %1 : !llvm.ptr<1> to !llvm.ptr
  llvm.return %2 : !llvm.ptr
}
llvm.mlir.global @rel() : i32 {
  %0 = llvm.dso_local_equivalent @r : !llvm.ptr
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  %2 = llvm.mlir.addressof @rel : !llvm.ptr
  %3 = llvm.ptrtoint %2 : !llvm.ptr to i64
  %4 = llvm.sub %1, %3 : i64
  %5 = llvm.trunc %4 : i64 to i32
  llvm.return %5 : i32
}
llvm.mlir.global common @c(0 : i32) : i32

// -----

// Every kind of initial value.
llvm.mlir.global @a(1.5 : f80) : f80
llvm.mlir.global @b(1.5 : f128) : f128
llvm.mlir.global @c(dense<[1.5, 0x7FC1]> : tensor<2xbf16>) : !llvm.array<2 x bf16>
llvm.mlir.global @d(0x7F800001 : f32) : f32
llvm.mlir.global @e(dense<[true, false]> : tensor<2xi1>) : !llvm.array<2 x i1>
llvm.mlir.global @f(dense<[1, -2]> : tensor<2xindex>) : !llvm.array<2 x i32>
llvm.mlir.global @g(dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>) : !llvm.array<2 x struct<(f32, f32)>>
llvm.mlir.global @h(dense_resource<r> : tensor<2xi32>) : !llvm.array<2 x i32>
llvm.mlir.global @i(sparse<[[1]], [5]> : tensor<3xi32>) : !llvm.array<3 x i32>
llvm.mlir.global @j(dense<> : tensor<0xi32>) : !llvm.array<0 x i32>
llvm.mlir.global @k(true) : i8
llvm.mlir.global @l(200 : ui8) : i32
llvm.mlir.global @"1 x"("\22\\\FF")
llvm.mlir.global @m(#llvm.zero) : !llvm.struct<"s", (i32)>
llvm.mlir.global @n(@p) : !llvm.ptr
llvm.mlir.global @o("")
llvm.func @p()
{-# dialect_resources: { builtin: { r: "0x040000000100000002000000" } } #-}

// -----

// Attributes, metadata, folded constants and dead code.
llvm.func @m() attributes {memory_effects = #llvm.memory_effects<other = read, argMem = none, inaccessibleMem = write, errnoMem = none, targetMem0 = readwrite, targetMem1 = none>, passthrough = [["allockind", "9"], "nofree"]}
llvm.func @use(...)
llvm.func @f(%p: !llvm.ptr {llvm.nocapture, llvm.align = 8}, %c: i1, %q: !llvm.ptr<1>) attributes {garbageCollector = "statepoint-example"} {
  llvm.call @m() {memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = write, errnoMem = none, targetMem0 = none, targetMem1 = none>, no_unwind, convergent, inline_hint} : () -> ()
  %tr = llvm.mlir.constant(true) : i1
  llvm.intr.assume %tr ["nonnull"(%p : !llvm.ptr)] : i1
  llvm.fence syncscope("agent") acquire {llvm.mmra = [#llvm.mmra_tag<"b":"c">, #llvm.mmra_tag<"a":"b">]}
  %x = llvm.load %p {llvm.mmra = #llvm.mmra_tag<"b":"c">} : !llvm.ptr -> i32
  llvm.call %q() : !llvm.ptr<1>, () -> ()
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %a : !llvm.ptr
  llvm.call_intrinsic "llvm.fake.use"(%x) : (i32) -> ()
  %u = llvm.mlir.undef : vector<[4]xi32>
  %z = llvm.mlir.constant(0 : i32) : i32
  %i = llvm.insertelement %one, %u[%z : i32] : vector<[4]xi32>
  %s = llvm.shufflevector %i, %u [0, 0, 0, 0] : vector<[4]xi32>
  %v = llvm.mlir.constant(dense<[1, 2]> : vector<2xi32>) : vector<2xi32>
  %w = llvm.shufflevector %v, %v [1, -1, 2] : vector<2xi32>
  %b = llvm.bitcast %v : vector<2xi32> to f64
  %f = llvm.fptrunc %b : f64 to f32
  %g = llvm.sitofp %v : vector<2xi32> to vector<2xf16>
  %h = llvm.fcmp "ult" %g, %g : vector<2xf16>
  %n = llvm.mlir.zero : !llvm.ptr
  %sz = llvm.getelementptr %n[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, i32)>
  %d = llvm.sdiv %one, %z : i32
  llvm.call @use(%s, %w, %f, %g, %h, %sz, %d) vararg(!llvm.func<void (...)>) : (vector<[4]xi32>, vector<3xi32>, f32, vector<2xf16>, vector<2xi1>, !llvm.ptr, i32) -> ()
  llvm.switch %x : i32, ^a(%x : i32) [1: ^a(%z : i32), -2: ^a(%one : i32)]
^a(%y: i32):
  llvm.return
^dead(%t: i32):
  %e = llvm.add %t, %t : i32
  llvm.return
^dead2:
  %k = llvm.add %one, %one : i32
  llvm.unreachable
}

// -----

// What the module says of its target.
module attributes {llvm.module_asm = ["a", "b"], llvm.target_triple = "x86_64-unknown-linux-gnu", llvm.data_layout = "e-p:32:32-P1-A5"} {
llvm.func @f() {
  llvm.call @f() : () -> ()
  llvm.return
}
}
