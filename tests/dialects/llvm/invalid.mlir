// RUN: brogue opt --split-input-file --allow-unregistered-dialect --verify-diagnostics %s

// expected-error @below {{invalid memref element type}}
func.func private @t(memref<2x!llvm.ptr>)

// -----

// expected-error @below {{identified type already used with a different body}}
func.func private @t(!llvm.struct<"a", opaque>, !llvm.struct<"a", (i32)>)

// -----

// expected-error @below {{identified type already used with a different body}}
func.func private @t(!llvm.struct<"a", (i32)>, !llvm.struct<"a", packed (i32)>)

// -----

// expected-error @below {{invalid array element type: '!llvm.token'}}
func.func private @t(!llvm.array<2 x token>)

// -----

// expected-error @below {{invalid LLVM structure element type: '!llvm.void'}}
func.func private @t(!llvm.struct<(void)>)

// -----

// expected-error @below {{expected valid keyword}}
func.func private @t(!llvm.func<void (i32,)>)

// -----

// expected-error @below {{unknown LLVM type: vec}}
func.func private @t(!llvm.vec<4 x i32>)

// -----

llvm.func @f(%a: vector<2x!llvm.ppc_fp128>) {
  // expected-error @below {{'llvm.fadd' op operand #0 must be floating point LLVM type or LLVM dialect-compatible vector of floating point LLVM type, but got 'vector<2x!llvm.ppc_fp128>'}}
  %0 = llvm.fadd %a, %a : vector<2x!llvm.ppc_fp128>
  llvm.return
}

// -----

// expected-error @below {{invalid debug info debug info tag name: DW_TAG_x}}
// expected-error @below {{failed to parse LLVM_DIBasicTypeAttr parameter 'tag' which is to be a `unsigned`}}
"a.b"() {a = #llvm.di_basic_type<tag = DW_TAG_x, name="a">} : () -> ()

// -----

// expected-error @below {{unknown attribute `foo` in dialect `llvm`}}
"a.b"() {a = #llvm.foo} : () -> ()

// -----

// expected-error @below {{id of an alias scope must be a StringAttr or a DistrinctAttr}}
"a.b"() {a = #llvm.alias_scope<id=1, domain=<id="a">>} : () -> ()

// -----

// expected-error @below {{"llvm.alignstack" should be an integer attribute}}
llvm.func @f(i32 {llvm.alignstack})

// -----

// expected-error @below {{"llvm.noalias" attribute attached to non-pointer LLVM type}}
llvm.func @f(i32 {llvm.noalias})

// -----

// expected-error @below {{"llvm.elementtype" attribute attached to non-pointer LLVM type}}
llvm.func @f(i32 {llvm.elementtype = i32})

// -----

// expected-error @below {{"llvm.preallocated" attribute attached to non-pointer LLVM type}}
llvm.func @f(i32 {llvm.preallocated = i32})

// -----

// expected-error @below {{"llvm.nest" attribute attached to non-pointer LLVM type}}
llvm.func @f(i32 {llvm.nest})

// -----

// expected-error @below {{"llvm.readnone" attribute attached to non-pointer LLVM type}}
llvm.func @f(i32 {llvm.readnone}, vector<2xi32> {llvm.signext})

// -----

// expected-error @below {{"llvm.sret" is not a valid result attribute}}
llvm.func @f() -> (!llvm.ptr {llvm.sret = i32})

// -----

// expected-error @below {{'llvm.func' op expects result attribute array to have the same number of elements as the number of function results, got 1, but expected 0}}
llvm.func @f() -> (!llvm.void {llvm.noundef})

// -----

// expected-error @below {{custom op 'llvm.func' failed to construct function type: expected LLVM type for function arguments}}
llvm.func @f(index)

// -----

// expected-error @below {{custom op 'llvm.func' failed to construct function type: expected zero or one function result}}
llvm.func @f() -> (i32, i32)

// -----

// expected-error @below {{'llvm.func' op external functions must have 'external' or 'extern_weak' linkage}}
llvm.func internal @f()

// -----

// expected-error @below {{custom op 'llvm.func' expected valid '@'-identifier for symbol name}}
llvm.func cc_12 @f()

// -----

// expected-error @below {{custom op 'llvm.func' variadic arguments must be in the end of the argument list}}
llvm.func @f(..., i32)

// -----

// expected-error @below {{'llvm.func' op entry block must have 1 arguments to match function signature}}
"llvm.func"() <{sym_name = "a", function_type = !llvm.func<void (i32)>}> ({ ^bb0: llvm.return }) : () -> ()

// -----

// expected-error @below {{'llvm.func' op attribute 'function_type' failed to satisfy constraint: type attribute of LLVM function type}}
"llvm.func"() <{sym_name = "a", function_type = () -> ()}> ({}) : () -> ()

// -----

llvm.func @r() -> !llvm.ptr
// expected-error @below {{'llvm.mlir.ifunc' op resolver must be a definition}}
llvm.mlir.ifunc external @a : !llvm.func<void ()>, !llvm.ptr @r

// -----

llvm.mlir.global @r() : i32
// expected-error @below {{'llvm.mlir.ifunc' op must have a function resolver}}
llvm.mlir.ifunc external @a : !llvm.func<void ()>, !llvm.ptr @r

// -----

// expected-error @below {{'llvm.mlir.ifunc' op 'common' linkage not supported in ifuncs, available options: private, internal, linkonce, weak, linkonce_odr, weak_odr, or external linkage}}
llvm.mlir.ifunc common @a : !llvm.func<void ()>, !llvm.ptr @r

// -----

llvm.func @f() {
  // expected-error @below {{'llvm.blockaddress' op expects an existing block label target in the referenced function}}
  %0 = llvm.blockaddress <function = @g, tag = <id = 1>> : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: vector<2xi32>) {
  // expected-error @below {{'llvm.atomicrmw' op expected LLVM IR integer type}}
  %0 = llvm.atomicrmw add %p, %v monotonic : !llvm.ptr, vector<2xi32>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: vector<[2]xf32>) {
  // expected-error @below {{custom op 'llvm.atomicrmw' 'val' must be floating point LLVM type or LLVM pointer type or signless integer or LLVM dialect-compatible fixed-length vector type, but got 'vector<[2]xf32>'}}
  %0 = llvm.atomicrmw fadd %p, %v monotonic : !llvm.ptr, vector<[2]xf32>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{'llvm.load' op unsupported type 'vector<2xi32>' for atomic access}}
  %0 = llvm.load %p atomic monotonic {alignment = 8} : !llvm.ptr -> vector<2xi32>
  llvm.return
}

// -----

llvm.func @f(%p: f32) {
  // expected-error @below {{'llvm.intr.experimental.constrained.fptrunc' op attribute 'roundingmode' failed to satisfy constraint: LLVM Rounding Mode whose minimum value is 0}}
  %0 = llvm.intr.experimental.constrained.fptrunc %p invalid ignore : f32 to f16
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{custom op 'llvm.foo' is unknown}}
  llvm.foo }

// -----

llvm.func @f(%a: i32) {
  // expected-error @below {{custom op 'llvm.add' expected one of [none, nsw, nuw] for LLVM integer overflow flags, got: foo}}
  %0 = llvm.add %a, %a overflow<foo> : i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op only supports integer, float, string or elements attributes}}
  %0 = llvm.mlir.constant(@f) : !llvm.ptr
  llvm.return
}

// -----

// expected-error @below {{'builtin.module' op invalid data layout descriptor: ABI alignment must be a power of two times the byte width}}
module attributes {llvm.data_layout = "i64:7"} {}

// -----

// expected-error @below {{'builtin.module' op invalid data layout descriptor: malformed specification, must be of the form "p[<n>]:<size>:<abi>[:<pref>[:<idx>]]"}}
module attributes {llvm.data_layout = "p:32"} {}

// -----

// expected-error @below {{'builtin.module' op expected 'llvm.data_layout' to be a string attributes}}
module attributes {llvm.data_layout = 3} {}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{integer width of the output type is smaller or equal to the integer width of the input type}}
  %0 = llvm.sext %a : i32 to i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.bitcast' op can only cast pointers from and to pointers}}
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.icmp' op failed to verify that result type has i1 element type and same shape as operands}}
  %0 = "llvm.icmp"(%a, %a) <{predicate = 0}> : (i32, i32) -> vector<4xi1>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.cmpxchg' op failed to verify that result #0 has an LLVM struct type consisting of the type of operand #2 and a bool}}
  %0 = "llvm.cmpxchg"(%p, %a, %a) <{success_ordering = 2, failure_ordering = 2}> : (!llvm.ptr, i32, i32) -> !llvm.struct<(i32, i8)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.cmpxchg' op failure ordering cannot be 'release' or 'acq_rel'}}
  %0 = llvm.cmpxchg %p, %a, %a acquire release : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.store' op unsupported ordering 'acquire'}}
  llvm.store %a, %p atomic acquire {alignment = 4} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.fence' op can be given only acquire, release, acq_rel, and seq_cst orderings}}
  llvm.fence monotonic
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.getelementptr' op expected index 1 indexing a struct to be constant}}
  %0 = llvm.getelementptr %p[0, %a] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.mlir.constant' op attribute and type have different float semantics}}
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.mlir.constant' op type and attribute have a different number of elements: 2 vs. 3}}
  %0 = llvm.mlir.constant(dense<1> : tensor<3xi8>) : vector<2xi8>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.call' op incorrect number of operands (1) for callee (expecting: 5)}}
  llvm.call @f(%a) : (i32) -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.mlir.addressof' op must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'}}
  %0 = llvm.mlir.addressof @none : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{llvm.landingpad needs to be in a function with a personality}}
  %0 = llvm.landingpad cleanup : i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.intr.sincos' op expected result type to be an homogeneous struct with two elements matching the operand type, but got 'f32'}}
  %0 = llvm.intr.sincos(%x) : (f32) -> f32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.intr.matrix.transpose' op result #0 must be LLVM dialect-compatible vector type, but got 'f32'}}
  %0 = "llvm.intr.matrix.transpose"(%v) <{rows = 2 : i32, columns = 2 : i32}> : (vector<4xf32>) -> f32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.intr.vector.extract' op failed to verify that it is not extracting scalable from fixed-length vectors.}}
  %0 = llvm.intr.vector.extract %v[0] : vector<[2]xf32> from vector<4xf32>
  llvm.return
}

// -----

// expected-note @below {{when returning from function}}
llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'llvm.return' op expected no operands}}
  llvm.return %a : i32
}

// -----

// expected-error @below {{'llvm.mlir.global' op expected zero value for 'common' linkage}}
llvm.mlir.global common @g(1 : i32) : i32

// -----

// expected-error @below {{expected comdat symbol}}
llvm.mlir.global @g() comdat(@a::@b) : i32

// -----

llvm.func @f(%v: vector<[4]xf32>) {
  // expected-error @below {{inferred type(s) 'vector<[4]xf32>' are incompatible with return type(s) of operation 'vector<4xf32>'}}
  // expected-error @below {{failed to infer returned types}}
  %0 = "llvm.fadd"(%v, %v) : (vector<[4]xf32>, vector<[4]xf32>) -> vector<4xf32>
  llvm.return
}
