#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The text is both a pipeline and, after a quote, the rest of a RUN line.
    let test = format!("// RUN: mlir-opt %s -p '{text}'\n");
    mlir_analyzer_fuzz::check(&test, |it, path, text, cancel| {
        it.analyze_mlir(path, text, None, cancel)
    });
});
