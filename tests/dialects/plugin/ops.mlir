// RUN: brogue opt %s | brogue opt --mlir-print-op-generic | brogue opt --emit-bytecode | brogue opt | filecheck %s
// RUN: brogue opt %s --mlir-print-op-generic | filecheck %s --check-prefix=GENERIC
// RUN: brogue opt %s --canonicalize | filecheck %s --check-prefix=CLEAN

!i32 = !Plugin.integer<32>
!next = !Plugin.pointer<!Plugin.struct<"node">>
// CHECK: !struct_node = !Plugin.struct<"node" size 128 align 64 {"next": !ptr_node at 0 size 64 align 64, "key": !i32 at 64 size 32 align 32}>
!node = !Plugin.struct<"node" size 128 align 64 {"next": !next at 0 size 64 align 64, "key": !i32 at 64 size 32 align 32}>

// CHECK: Plugin.callgraphnode<1> @sum calls ["note"] {definition = true}
Plugin.callgraphnode<1> @sum calls ["note"] {definition = true}

// CHECK-LABEL: Plugin.function @sum : !Plugin.function<(!ptr_node, ...) -> !i32> {
// CLEAN-LABEL: @sum
Plugin.function @sum : !Plugin.function<(!next, ...) -> !i32> {
  // CHECK: Plugin.declaration "lanes" : !Plugin.array<? x !Plugin.vector<4 x !f32>>
  // CLEAN: Plugin.declaration
  Plugin.declaration "lanes" : !Plugin.array<? x !Plugin.vector<4 x !Plugin.float<32>>>
  %first = Plugin.SSA "first_1" {ssaParmDecl = 7 : ui64} : !next
  %zero = "Plugin.constant value"() <{init = 0 : si32}> : () -> !i32
  %null = "Plugin.constant value"() <{init = 0 : si64}> : () -> !next
  %key = Plugin.field "key" : !i32
  %global = Plugin.decl global "last" : !i32
  // CHECK: Plugin.fallthrough [^bb1(%c0 : !i32)]
  Plugin.fallthrough [^head(%zero : !i32)]
^head(%argument: !i32):
  // CHECK: %total_2 = Plugin.phi<3> %0 {ssaName = "total_2"} : (!i32) -> !i32
  %total = Plugin.phi<3> %argument {ssaName = "total_2"} : (!i32) -> !i32
  Plugin.loop {unroll = 4 : ui32}
  // GENERIC: "Plugin.MemRef"({{.*}}) <{defCode = 0 : i32}>
  %node = Plugin.MemRef %first[%null] : (!next, !next) -> !node
  // GENERIC: "Plugin.component"({{.*}}) <{defCode = 12 : i32}>
  %place = Plugin.component %node, %key : (!node, !i32) -> !i32
  %value = Plugin.assign Copy %place : (!i32) -> !i32
  // GENERIC: exprCode = 0 : i32
  %more = Plugin.assign Plus %total, %value : (!i32, !i32) -> !i32
  // An unused value is dead code, but a store and a call are not.
  // GENERIC: exprCode = 10 : i32
  // CLEAN-NOT: Rshift
  %unused = Plugin.assign Rshift %more, %zero : (!i32, !i32) -> !i32
  // CHECK: Plugin.assign Copy %{{.*}} to %last : (!i32, !i32) -> ()
  // CLEAN: to %last
  Plugin.assign Copy %more to %global : (!i32, !i32) -> ()
  // CLEAN: Plugin.call @note
  %ignored = Plugin.call @note(%more) {endsBlock, mayThrow} : (!i32) -> !i32
  // CHECK: Plugin.fallthrough [^bb2, eh ^bb5]
  Plugin.fallthrough [^test, eh ^cleanup]
^test:
  // CHECK: Plugin.condition ne %first_1, %c0_0 : !ptr_node, !ptr_node [^bb1(%{{.*}} : !i32), ^bb3]
  // GENERIC: condCode = 6 : i32
  Plugin.condition ne %first, %null : !next, !next [^head(%more : !i32), ^choose]
^choose:
  // CHECK: cases(-1, 3 to 9) [^bb4, ^bb3, ^bb3]
  Plugin.switch %more : !i32 cases(-1, 3 to 9) [^done, ^choose, ^choose]
^done:
  // CHECK: Plugin.asm "bswap %0"(%{{.*}}) {constraints = ["=r", "0"]} : (!i32) -> !i32
  %swapped = Plugin.asm "bswap %0"(%more) {constraints = ["=r", "0"]} : (!i32) -> !i32
  Plugin.ret %swapped : !i32
^cleanup:
  // CHECK: Plugin.nop
  Plugin.nop
  // CHECK: Plugin.resx [] {region = 1 : ui64}
  Plugin.resx [] {region = 1 : ui64}
}
