include "Base.td"
// <- keyword.import
//      ^ string
class Toy<string name, list<Trait> traits = []> : Op<name> {
// <- keyword
//    ^ type
//        ^ type.builtin
//               ^ variable.parameter
//                          ^ type
//                                                ^ type
//                                                   ^ variable
  let arguments = (ins F32:$input);
  //  ^ property
  //               ^ function
  //                   ^ constant
  //                       ^ variable.parameter
  int width = !add(1, ?);
  //  ^ property
  //          ^ function.builtin
  //               ^ number
  //                  ^ constant.builtin
}
