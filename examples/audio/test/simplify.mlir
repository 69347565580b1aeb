// RUN: audio-opt %s --pass-pipeline='builtin.module(func.func(audio-simplify{max-rounds=2}))' | FileCheck %s

// CHECK-LABEL: @there_and_back
func.func @there_and_back(%hertz: f32) -> !audio.stream<2> {
  // CHECK: %[[TONE:.*]] = audio.tone sine
  %tone = audio.tone sine at %hertz : !audio.stream<2>
  %back = audio.reverse %tone : !audio.stream<2>
  %again = audio.reverse %back : !audio.stream<2>
  // CHECK-NEXT: return %[[TONE]]
  return %again : !audio.stream<2>
}
