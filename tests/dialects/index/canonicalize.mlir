// RUN: brogue opt --canonicalize %s | filecheck %s

// CHECK-LABEL: func.func @both_widths(
// CHECK-NEXT: %idx4294967296 = index.constant 4294967296
// CHECK-NEXT: %idx2 = index.constant 2
// CHECK-NEXT: %idx4294967298 = index.constant 4294967298
// CHECK-NEXT: %0 = index.divu %idx4294967296, %idx2
// CHECK-NEXT: %1 = index.cmp ult(%idx2, %idx4294967296)
// CHECK-NEXT: %2 = index.casts %idx4294967296 : index to i64
// CHECK-NEXT: %3 = index.castu %idx2 : index to i64
// CHECK-NEXT: return %idx4294967298, %0, %1, %2, %3 : index, index, i1, i64, i64
func.func @both_widths() -> (index, index, i1, i64, i64) {
  %big = index.constant 4294967296
  %two = index.constant 2
  %0 = index.add %big, %two
  %1 = index.divu %big, %two
  %2 = index.cmp ult(%two, %big)
  %3 = index.casts %big : index to i64
  %4 = index.castu %two : index to i64
  return %0, %1, %2, %3, %4 : index, index, i1, i64, i64
}

// CHECK-LABEL: func.func @chains(
// CHECK-NEXT: %true = index.bool.constant true
// CHECK-NEXT: %idx4 = index.constant 4
// CHECK-NEXT: %0 = index.mul %arg0, %idx4
// CHECK-NEXT: %1 = index.cmp ne(%arg0, %arg1)
// CHECK-NEXT: return %true, %0, %1 : i1, index, i1
func.func @chains(%i: index, %j: index) -> (i1, index, i1) {
  %zero = index.constant 0
  %two = index.constant 2
  %0 = index.maxs %two, %i
  %1 = index.cmp sgt(%0, %zero)
  %2 = index.mul %i, %two
  %3 = index.mul %2, %two
  %4 = index.sub %i, %j
  %5 = index.cmp ne(%4, %zero)
  return %1, %3, %5 : i1, index, i1
}

// This is not `%i > %j`.
// CHECK-LABEL: func.func @difference_can_wrap(
// CHECK-NEXT: %idx0 = index.constant 0
// CHECK-NEXT: %0 = index.sub %arg0, %arg1
// CHECK-NEXT: %1 = index.cmp ugt(%0, %idx0)
// CHECK-NEXT: return %1 : i1
func.func @difference_can_wrap(%i: index, %j: index) -> i1 {
  %zero = index.constant 0
  %0 = index.sub %i, %j
  %1 = index.cmp ugt(%0, %zero)
  return %1 : i1
}

// The quotient is negative.
// CHECK-LABEL: func.func @least_dividend(
// CHECK-NEXT: %idx-4611686018427387904 = index.constant -4611686018427387904
// CHECK-NEXT: return %idx-4611686018427387904 : index
func.func @least_dividend() -> index {
  %least = index.constant -9223372036854775808
  %two = index.constant 2
  %0 = index.ceildivs %least, %two
  return %0 : index
}
