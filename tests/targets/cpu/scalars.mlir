// The expected lines are what mlir-runner prints.
// RUN: brogue run %s -O2 --entry-point-result=void | filecheck %s --match-full-lines

func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x overflow<nsw> : i32
  return %y : i32
}

func.func private @choose(%flag: i32, %v: vector<2x2xindex>) {
  %zero = arith.constant dense<[[0, 1], [2, 3]]> : vector<2x2xindex>
  cf.switch %flag : i32, [default: ^end(%zero : vector<2x2xindex>), -3: ^end(%v : vector<2x2xindex>), 9: ^never]
^never:
  ub.unreachable
^end(%w: vector<2x2xindex>):
  vector.print %w : vector<2x2xindex>
  return
}

func.func @main() {
  %m7 = arith.constant -7 : i32
  %m3 = arith.constant -3 : i32
  %true = index.bool.constant true
  cf.assert %true, "never shown"
  %f = func.constant @twice : (i32) -> i32
  %a = func.call_indirect %f(%m7) : (i32) -> i32
  vector.print %a : i32
  vector.print %true : i1
  %bits = index.sizeof
  %v = vector.broadcast %bits : index to vector<2x2xindex>
  call @choose(%m7, %v) : (i32, vector<2x2xindex>) -> ()
  call @choose(%m3, %v) : (i32, vector<2x2xindex>) -> ()
  %i = index.casts %m7 : i32 to index
  %two = index.constant 2
  %floor = index.floordivs %i, %two
  vector.print %floor : index
  %low, %high = arith.mului_extended %m7, %m3 : i32
  vector.print %high : i32
  %l, %h = arith.mulsi_extended %m7, %m3 : i32
  vector.print %h : i32
  %sum, %carry = arith.addui_extended %m7, %m3 : i32, i1
  vector.print %carry : i1
  %x = arith.constant -1.5 : f32
  %p = math.fpowi %x, %m3 : f32, i32
  vector.print %p : f32
  %s, %c = math.sincos %x : f32
  vector.print %c : f32
  %n = math.isnormal %x : f32
  vector.print %n : i1
  %half = arith.truncf %p : f32 to f16
  %back = arith.extf %half : f16 to f64
  vector.print %back : f64
  %poison = ub.poison : vector<2xf32>
  %one = vector.insert %x, %poison[0] : f32 into vector<2xf32>
  %both = vector.insert %p, %one[1] : f32 into vector<2xf32>
  vector.print %both : vector<2xf32>
  %point = vector.broadcast %x : f32 to vector<f32>
  vector.print %point : vector<f32>
  vector.print str "100% done\n"
  return
}

// CHECK: -14
// CHECK-NEXT: 1
// CHECK-NEXT: ( ( 0, 1 ), ( 2, 3 ) )
// CHECK-NEXT: ( ( 64, 64 ), ( 64, 64 ) )
// CHECK-NEXT: 18446744073709551612
// CHECK-NEXT: -10
// CHECK-NEXT: 0
// CHECK-NEXT: 1
// CHECK-NEXT: -0.296296
// CHECK-NEXT: 0.0707372
// CHECK-NEXT: 1
// CHECK-NEXT: -0.296387
// CHECK-NEXT: ( -1.5, -0.296296 )
// CHECK-NEXT: ( -1.5 )
// CHECK-NEXT: 100% done
