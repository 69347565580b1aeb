//! Compiles the generated tree-sitter parsers.

use std::path::Path;

fn main() {
    compile_grammar("pdll");
    compile_grammar("tablegen");
}

fn compile_grammar(name: &str) {
    let folder = Path::new("grammars").join(name).join("src");
    println!("cargo::rerun-if-changed={}", folder.display());
    let sources = ["parser.c", "scanner.c"].map(|file| folder.join(file));
    cc::Build::new()
        .std("c11")
        .opt_level(2)
        .include(&folder)
        .files(sources.iter().filter(|source| source.exists()))
        .compile(&format!("tree-sitter-{name}"));
}
