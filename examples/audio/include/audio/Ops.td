#ifndef AUDIO_OPS
#define AUDIO_OPS

include "audio/Dialect.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Audio_Op<string mnemonic, list<Trait> traits = []>
    : Op<Audio_Dialect, mnemonic, traits # [Pure]>;

def Audio_ToneOp : Audio_Op<"tone"> {
  let summary = "Makes a steady tone";
  let arguments = (ins Audio_Wave:$wave, F32:$hertz);
  let results = (outs Audio_StreamType:$result);
  let assemblyFormat = "$wave `at` $hertz attr-dict `:` qualified(type($result))";
}

def Audio_ReverseOp : Audio_Op<"reverse", [AllTypesMatch<["input", "result"]>]> {
  let summary = "Plays a stream backwards";
  let arguments = (ins Audio_StreamType:$input);
  let results = (outs Audio_StreamType:$result);
  let assemblyFormat = "$input attr-dict `:` qualified(type($input))";
}

#endif // AUDIO_OPS
