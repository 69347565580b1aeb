#map = affine_map<(d0)[s0] -> (d0 floordiv 2 + s0)>
!pair = tuple<i1, !audio.stream<2>>
func.func private @"a b"(%arg0: tensor<4x?xf32>, %1: vector<[4]x8xbf16>) -> memref<*xi8>
%r:2 = "test.op"(%a#1) <{value = 0x7F : si8, flag = true}> : (tensor<0xf32>) -> index
%c = arith.constant dense<[1.5e-3, -2.0]> : tensor<2xf8E4M3FN> loc("a\22.c":1:2)
scf.for %i = %lo to %hi step %c-1 iter_args(%x = %y) {
^bb1: // an ordinary comment
  %size = index.add %i, %i {i32_attr, note = "// no comment"}
  test.words custom1 x86 "unclosed
  return
