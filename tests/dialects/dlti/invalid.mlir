// RUN: brogue opt --split-input-file --verify-diagnostics %s

// expected-error @below {{attribute 'dlti.size' not supported}}
module attributes {dlti.size} {}

// -----

// expected-error @below {{is expected to be a #dlti.map attribute}}
module attributes {dlti.map = []} {}

// -----

// expected-error @below {{repeated DLTI key: f16}}
module attributes {dlti.dl_spec = #dlti.dl_spec<f16 = 1, f16 = 2>} {}

// -----

// expected-error @below {{empty string as DLTI key}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"" = 1>} {}

// -----

// expected-error @below {{no DLTI entries provided}}
module attributes {my.a = #dlti.target_device_spec<>} {}

// -----

// expected-error @below {{is not a DLTI device spec}}
module attributes {my.a = #dlti.target_system_spec<"a" = 1>} {}

// -----

// expected-error @below {{unknown data layout entry name: dlti.colour}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.colour" = 1>} {}

// -----

// expected-error @below {{either 'big' or 'little'}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = 1>} {}

// -----

// expected-error @below {{expected integer attribute}}
module attributes {dlti.dl_spec = #dlti.dl_spec<index = "wide">} {}

// -----

// expected-error @below {{expected a dense i64 elements attribute}}
module attributes {dlti.dl_spec = #dlti.dl_spec<i8 = 8>} {}

// -----

// expected-error @below {{greater than or equal to the abi alignment}}
module attributes {dlti.dl_spec = #dlti.dl_spec<i8 = dense<[16, 8]> : vector<2xi64>>} {}

// -----

// expected-error @below {{with 3 or 4 elements}}
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<8> : vector<2xi64>>} {}

// -----

// expected-error @below {{unexpected layout attribute for struct}}
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.struct<(i8)> = dense<8> : vector<2xi64>>} {}

// -----

// expected-error @below {{for a built-in type}}
module attributes {dlti.dl_spec = #dlti.dl_spec<complex<f32> = 1>} {}

// -----

// expected-error @below {{a type that does not support it}}
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.token = 1>} {}

// -----

// expected-note @below {{enclosing op with data layout}}
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<3xi64>>} {
  // expected-error @below {{does not combine}}
  module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<3xi64>>} {}
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<7> = dense<[160, 256, 256]> : vector<3xi64>>} {
  llvm.func @fat_pointer(%p: !llvm.ptr) {
    %0 = llvm.load %p atomic monotonic {alignment = 8} : !llvm.ptr -> !llvm.ptr
    // expected-error @below {{unsupported type '!llvm.ptr<7>' for atomic access}}
    %1 = llvm.load %p atomic monotonic {alignment = 32} : !llvm.ptr -> !llvm.ptr<7>
    llvm.return
  }
}
