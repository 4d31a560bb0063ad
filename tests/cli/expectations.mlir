// RUN: brogue opt %s --split-input-file --verify-diagnostics --output-split-marker=//NEXT | filecheck %s

// expected-note@below {{see existing symbol definition here}}
func.func private @twice()
func.func private @twice()
// expected-error@above {{redefinition of symbol named 'twice'}}

// -----

func.func @count() -> i32 {
  // expected-error-re@+1 {{has {{[[:digit:]]+}} operands, but enclosing function (@{{.*}}) returns 1}}
  return
}
func.func @each_function_reports_its_own(%a: f32) -> i32 {
  return %a : f32 // expected-error {{type of return operand 0 ('f32') doesn't match function result type ('i32')}}
}

// -----

// expected-error@unknown {{expects parent op}}
func.return loc(unknown)

// -----

// A suggestion is not a note that a test must expect.
func.fnuc @f()
// expected-error@-1 {{custom op 'func.fnuc' is unknown}}

// -----

// CHECK-COUNT-4: //NEXT
// CHECK-NEXT: module {
// CHECK-NEXT: func.func private @sound()
func.func private @sound()
