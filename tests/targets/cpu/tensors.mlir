// RUN: brogue run %s | filecheck %s --strict-whitespace
// RUN: brogue run %s --check -O3 | filecheck %s --strict-whitespace

func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI32(tensor<*xi32>) attributes {llvm.emit_c_interface}
func.func private @printI64(i64)
func.func private @printNewline()

func.func @main() -> (tensor<2x2xf32>, i64) {
  %a = arith.constant dense<[[1.5, 2.0], [3.0, 1.0e10]]> : tensor<2x2xf32>
  %any = tensor.cast %a : tensor<2x2xf32> to tensor<*xf32>
  // CHECK:Unranked Memref base@ = 0x{{.*}} rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data =
  // CHECK-NEXT:{{\[}}[1.5,   2],
  // CHECK-NEXT: [3,   1e+10]]
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()

  %n = arith.constant dense<[1, -2, 3, 4]> : tensor<4xi32>
  %odd = tensor.extract_slice %n[1] [2] [2] : tensor<4xi32> to tensor<2xi32>
  %some = tensor.cast %odd : tensor<2xi32> to tensor<*xi32>
  // CHECK:[-2,  4]
  call @printMemrefI32(%some) : (tensor<*xi32>) -> ()

  // CHECK-NEXT:7
  // CHECK-NEXT:7
  %seven = arith.constant 7 : i64
  vector.print %seven : i64
  call @printI64(%seven) : (i64) -> ()
  call @printNewline() : () -> ()

  // CHECK-NEXT:{{\[}}[1., 1.],
  // CHECK-NEXT: [1., 1.]]
  // CHECK-NEXT:7
  %ones = arith.divf %a, %a : tensor<2x2xf32>
  return %ones, %seven : tensor<2x2xf32>, i64
}
