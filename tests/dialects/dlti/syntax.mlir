// RUN: brogue opt %s | brogue opt | filecheck %s
// RUN: brogue opt %s --emit-bytecode -o %t && brogue opt %t | filecheck %s

// CHECK: dlti.dl_spec = #dlti.dl_spec<index = 32 : i64, !llvm.ptr = dense<64> : vector<3xi64>, "dlti.endianness" = "big">
// CHECK-SAME: dlti.map = #dlti.map<f32 = #dlti.map<>, "jump" = #dlti.function_pointer_alignment<8, function_dependent = true>>
// CHECK-SAME: #dlti.target_system_spec<"host" = #dlti.target_device_spec<"cores" = 2 : ui8>>
// CHECK-SAME: my.entry = #dlti.dl_entry<i8, unit>
module attributes {
  dlti.dl_spec = #dlti.dl_spec<index = 32, #dlti.dl_entry<!llvm.ptr, dense<64> : vector<3xi64>>, "dlti.endianness" = "big">,
  dlti.map = #dlti.map<f32 = #dlti.map<>, "jump" = #dlti.function_pointer_alignment<8, function_dependent = true>>,
  dlti.target_system_spec = #dlti.target_system_spec<"host" = #dlti.target_device_spec<"cores" = 2 : ui8>>,
  my.entry = #dlti.dl_entry<i8, unit>
} {
  // CHECK: #dlti.dl_spec<index = 16 : i64, !llvm.ptr = dense<[64, 32, 32]> : vector<3xi64>>
  module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16, !llvm.ptr = dense<[64, 32, 32]> : vector<3xi64>>} {}
}
