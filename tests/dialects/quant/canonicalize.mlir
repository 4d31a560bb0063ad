// RUN: brogue opt --canonicalize %s | filecheck %s

!q = !quant.uniform<i8:f32, 0.5>

// CHECK-LABEL: @there_and_back
// CHECK-NEXT: return %arg0
func.func @there_and_back(%q: !q) -> !q {
  %0 = quant.dcast %q : !q to f32
  %1 = quant.qcast %0 : f32 to !q
  %2 = quant.scast %1 : !q to i8
  %3 = quant.scast %2 : i8 to !q
  return %3 : !q
}

// This makes 63.5 of 1000.0.
// CHECK-LABEL: @rounds_and_clamps
// CHECK-NEXT: quant.qcast
// CHECK-NEXT: quant.dcast
func.func @rounds_and_clamps(%x: f32) -> f32 {
  %0 = quant.qcast %x : f32 to !q
  %1 = quant.dcast %0 : !q to f32
  return %1 : f32
}
