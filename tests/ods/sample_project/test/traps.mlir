// RUN: brogue opt --project %S/.. --strict --split-input-file --verify-diagnostics --mlir-print-op-generic %s

// expected-remark @below {{40 220}}
"mill.trap"() <{which = "classes"}> : () -> ()
// expected-remark @below {{the mill's, found by its argument}}
"mill.trap"() <{which = "overloads"}> : () -> ()
// expected-remark @below {{stone quern !mill.sack<1 of i8>}}
"mill.trap"() <{which = "dispatch", subject = !mill.sack<1 of i8>}> : () -> ()
// expected-remark @below {{a grade, a number, fine}}
"mill.trap"() <{which = "enums"}> : () -> ()
// expected-remark @below {{7 null}}
"mill.trap"() <{which = "defaults"}> : () -> ()
// expected-remark @below {{7 given}}
"mill.trap"() <{which = "defaults", size = 7}> : () -> ()

// -----

// The .td file gives the interface to sacks. Only `attachInterface` gives it to integers.
mill.floor @f(%sack: !mill.sack<3 of i8>, %integer: i5) {
  // expected-remark @below {{weighs 24}}
  weigh %sack : !mill.sack<3 of i8>
  // expected-remark @below {{weighs 5}}
  weigh %integer : i5
}

// -----

mill.floor @f(%float: f32) {
  // expected-error @below {{cannot weigh 'f32'}}
  weigh %float : f32
}
