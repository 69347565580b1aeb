#ifndef AUDIO_DIALECT
#define AUDIO_DIALECT

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"

def Audio_Dialect : Dialect {
  let name = "audio";
  let cppNamespace = "::audio";
  let summary = "Streams of sound";
  let useDefaultTypePrinterParser = 1;
}

def Audio_StreamType : TypeDef<Audio_Dialect, "Stream"> {
  let mnemonic = "stream";
  let summary = "a stream of samples";
  let parameters = (ins "unsigned":$channels);
  let assemblyFormat = "`<` $channels `>`";
}

def Audio_Wave : I32EnumAttr<"Wave", "the shape of a tone", [
  I32EnumAttrCase<"Sine", 0, "sine">,
  I32EnumAttrCase<"Square", 1, "square">,
]> {
  let cppNamespace = "::audio";
}

#endif // AUDIO_DIALECT
