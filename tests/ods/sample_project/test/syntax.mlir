// RUN: brogue opt --project %S/.. --strict %s | brogue opt --project %S/.. --strict | filecheck %s
// RUN: brogue opt --project %S/.. --mlir-print-op-generic %s | brogue opt --project %S/.. | filecheck %s

// CHECK: #recipe_of_2_parts = #mill.recipe<3 : 1>

// CHECK: mill.floor @ground(%sack: !mill.sack<4 of i16>, %arg0: !mill.chute<9>) {
mill.floor @ground(%a: !mill.sack<4 of i16>, %b: !mill.chute<9>) {
  // CHECK-NEXT: %meal = grind coarse %sack : !mill.sack<4 of i16> -> !mill.sack<8 of i8>
  %0 = mill.grind coarse %a : !mill.sack<4 of i16> -> !mill.sack<8 of i8>
  // CHECK-NEXT: %flour = grind fine %meal {mill.recipe = #recipe_of_2_parts} :
  %1 = grind fine %0 {mill.recipe = #mill.recipe<3:1>} : !mill.sack<8 of i8> -> !mill.sack<8 of i8>
  // CHECK-NEXT: %0 = pour %meal, %flour :
  %2 = pour %0, %1 : !mill.sack<8 of i8>, !mill.sack<8 of i8>
  // CHECK-NEXT: %1 = bundle %0 : !mill.sack<16 of i8>
  %3 = bundle %2 : !mill.sack<16 of i8>
  // CHECK-NEXT: %2 = bundle %1 : tuple<!mill.sack<16 of i8>, !mill.sack<16 of i8>>
  %4 = bundle %3 : tuple<!mill.sack<16 of i8>, !mill.sack<16 of i8>>
  // CHECK-NEXT: spin 3 times
  // CHECK-NEXT: spin never
  spin 3 times
  spin 0 times
}

// CHECK: mill.visit @ground
mill.visit @ground
