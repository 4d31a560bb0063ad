// RUN: brogue opt --project %S/.. --strict --split-input-file --verify-diagnostics %s

// expected-error @below {{a sack holds at most 1024 grains}}
func.func private @f(!mill.sack<2000 of i8>)

// -----

// expected-error @below {{a mill has no 'bucket'}}
func.func private @f(!mill.bucket)

// -----

// expected-error @below {{each part must be positive}}
mill.spin never {mill.recipe = #mill.recipe<1:0>}

// -----

// expected-error @below {{'mill.colour' is not a recipe}}
mill.spin never {mill.colour = 3}

// -----

// expected-error @below {{expected 'times'}}
mill.spin 3 turns

// -----

// expected-error @below {{'mill.spin' op draws 110 of 100}}
mill.spin 11 times

// -----

mill.floor @f(%a: !mill.sack<1 of i8>) {
  // expected-error @below {{custom op 'mill.grind' there is no grade 'medium'}}
  %0 = grind medium %a : !mill.sack<1 of i8> -> !mill.sack<1 of i8>
}

// -----

mill.floor @f(%a: !mill.sack<1 of i8>) {
  // expected-error @below {{'mill.grind' op must keep the weight}}
  %0 = grind fine %a : !mill.sack<1 of i8> -> !mill.sack<2 of i8>
}

// -----

mill.floor @f(%a: !mill.sack<1 of i8>) {
  // expected-error @below {{'mill.pour' op repeats a value as operand #1}}
  %0 = pour %a, %a : !mill.sack<1 of i8>, !mill.sack<1 of i8>
}

// -----

// expected-error @below {{'mill.floor' op cannot hold another floor}}
mill.floor @f() {
  // expected-note @below {{it is here}}
  floor @g() {
    spin never
  }
}

// -----

// expected-error @below {{'mill.visit' op finds no floor @attic}}
mill.visit @attic
