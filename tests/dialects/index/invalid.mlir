// RUN: brogue opt --split-input-file --verify-diagnostics %s

func.func @f(%x: i32) {
  // expected-error @below {{'index.casts' op operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = index.casts %x : i32 to i64
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{'index.castu' op operand type 'index' and result type 'index' are cast incompatible}}
  %0 = index.castu %i : index to index
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{custom op 'index.cmp' expected ::mlir::index::IndexCmpPredicate to be one of: eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge}}
  // expected-error @below {{custom op 'index.cmp' failed to parse IndexCmpPredicateAttr parameter 'value' which is to be a `::mlir::index::IndexCmpPredicate`}}
  %0 = index.cmp less(%i, %i)
  return
}
