#map = affine_map<(d0) -> (d0 + 1)>
// <- attribute
//     ^ attribute.builtin
//                 ^ variable
func.func @f(%a: tensor<4x?xf32>, %b: !audio.stream<2>) attributes {index = 1.5} {
// <- function.builtin
//        ^ function
//           ^ variable
//               ^ type.builtin
//                      ^ number
//                          ^ type.builtin
//                                    ^ type
//                                                      ^ keyword
//                                                                  ^ property
//                                                                          ^ number.float
  "toy.jump"()[^next] {flags = #arith.fastmath<fast>} : () -> () loc("a.py":1:2)
  // <- function.builtin
  //           ^ label
  //                           ^ attribute
  //                                           ^ constant
  //                                                             ^ keyword
  //                                                                 ^ string
  ^next(%c: i1):
  // <- label
  //    ^ variable.parameter
  return
  // <- function.builtin
}
