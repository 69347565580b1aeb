// RUN: audio-opt %s --pass-pipeline='builtin.module(func.func(audio-simplify{max-rounds=many}))'

func.func @mistakes(%hertz: f32, %stereo: !audio.stream<2>) {
  %tone = audio.tone sqare at %hertz : !audio.stream<2>
  %back = audio.reverse %stereo : !audio.stream<1>
  %again = audio.revers %stereo : !audio.stream<2>
  return
}
