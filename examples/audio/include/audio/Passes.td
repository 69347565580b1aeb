include "mlir/Pass/PassBase.td"

def AudioSimplify : Pass<"audio-simplify", "::mlir::func::FuncOp"> {
  let summary = "Removes effects that cancel out";
  let options = [
    Option<"maxRounds", "max-rounds", "unsigned", "4", "How often the patterns are applied">,
  ];
}
