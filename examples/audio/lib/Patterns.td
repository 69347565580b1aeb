include "audio/Ops.td"
include "mlir/IR/PatternBase.td"

def ReverseTwice : Pat<(Audio_ReverseOp (Audio_ReverseOp $stream)),
                       (replaceWithValue $stream)>;
