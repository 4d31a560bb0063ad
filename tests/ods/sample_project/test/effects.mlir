// RUN: brogue opt --project %S/.. --cse %s | filecheck %s

// CHECK:      module {
// CHECK-NEXT:   mill.spin 2 times
// CHECK-NEXT: }
mill.spin never
mill.spin 2 times
