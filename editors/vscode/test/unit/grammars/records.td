#ifndef OPS // RUN: mlir-tblgen %s
include "mlir/IR/OpBase.td"
/* outer /* inner */ still a comment */
class Base<string name, list<Trait> traits = []> : Op<D, !strconcat(name, "s") # "$_self">;
def AddOp : Base<"add"> {
  let description = [{ It's prose: "if // }];
  let arguments = (ins I32:$lhs);
  let assemblyFormat =
    "(`at` $lhs^)? attr-dict `:` type($lhs)";
  let extraClassDeclaration = [{
    int size() const { return ::mlir::count($_op); } // open }];
  let summary = "a " # Other.summary;
  bits<4> mask = 0b10;
}
foreach i = 0...3 in defvar unset = ?;
#endif
