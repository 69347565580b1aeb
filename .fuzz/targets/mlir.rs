#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    mlir_analyzer_fuzz::check(text, |it, path, text, cancel| {
        it.analyze_mlir(path, text, None, cancel)
    });
});
