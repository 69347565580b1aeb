//! Files in the shapes that people really open. `scale` 10 is ten times the size of `scale` 1.

use std::fmt::Write;

pub struct Input {
    pub name: &'static str,
    pub extension: &'static str,
    pub make: fn(usize) -> String,
    /// Ends with a name in use, which a keystroke breaks.
    pub spot: &'static str,
    /// LLVM's tools take the square of the number of pieces: hours for a large function dump.
    pub is_raced: bool,
}

const USE: &str = "arith.addf %sum";

pub const INPUTS: [Input; 11] = [
    mlir("small", |scale| functions(4 * scale, false)),
    mlir("functions", |scale| functions(3_000 * scale, false)),
    mlir("locations", |scale| functions(2_000 * scale, true)),
    mlir("one-function", |scale| one_function(10_000 * scale)),
    mlir("dense", |scale| dense(650_000 * scale)),
    mlir("hex", |scale| hex(625_000 * scale)),
    mlir("resource", |scale| resource(625_000 * scale)),
    mlir("module-dump", |scale| dump(&[module(&functions(500, false))], 40 * scale)),
    Input {
        is_raced: false,
        ..mlir("function-dump", |scale| {
            let functions: Vec<_> = (0..200).map(|index| function(index, &mut None)).collect();
            dump(&functions, 100 * scale)
        })
    },
    Input {
        name: "ops",
        extension: "td",
        make: |scale| ops(50 * scale),
        spot: ": Bench_Op",
        is_raced: true,
    },
    Input {
        name: "patterns",
        extension: "pdll",
        make: |scale| patterns(5 * scale),
        spot: "replace root",
        is_raced: true,
    },
];

const fn mlir(name: &'static str, make: fn(usize) -> String) -> Input {
    Input { name, extension: "mlir", make, spot: USE, is_raced: true }
}

fn functions(count: usize, has_locations: bool) -> String {
    let mut locations = has_locations.then_some(0);
    let mut text: String = (0..count).map(|index| function(index, &mut locations)).collect();
    for index in 0..locations.unwrap_or(0) {
        writeln!(text, "#loc{index} = loc(\"model.py\":{index}:4)").unwrap();
    }
    text
}

/// `locations` counts the aliases that have been used, if there are to be any.
fn function(index: usize, locations: &mut Option<usize>) -> String {
    let callee = index.saturating_sub(1);
    let text = format!(
        "func.func @f{index}(%data: memref<?xf32>, %size: index, %start: f32) -> f32 {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %total = scf.for %i = %zero to %size step %one iter_args(%sum = %start) -> (f32) {{
    %item = memref.load %data[%i] : memref<?xf32>
    %weight = arith.constant {index}.5 : f32
    %scaled = arith.mulf %item, %weight : f32
    %next = {USE}, %scaled : f32
    scf.yield %next : f32
  }}
  %rest = call @f{callee}(%data, %size, %total) : (memref<?xf32>, index, f32) -> f32
  return %rest : f32
}}\n"
    );
    let Some(used) = locations else { return text };
    let located = text.lines().map(|line| match line.ends_with('{') {
        true => format!("{line}\n"),
        false => format!("{line} loc(#loc{})\n", std::mem::replace(used, *used + 1)),
    });
    located.collect()
}

fn one_function(ops: usize) -> String {
    let mut text = "func.func @main(%sum: f32, %0: f32) -> f32 {\n".to_owned();
    for index in 0..ops {
        writeln!(text, "  %{} = {USE}, %{index} : f32", index + 1).unwrap();
    }
    text + &format!("  return %{ops} : f32\n}}\n")
}

fn dense(count: usize) -> String {
    let elements: Vec<_> = (0..count).map(|index| format!("{}.25", index % 997)).collect();
    format!(
        "%0 = arith.constant dense<[{}]> : tensor<{count}xf32>\n{}",
        elements.join(", "),
        functions(2, false)
    )
}

fn hex(count: usize) -> String {
    let (code, data) = (functions(2, false), "0011AAFF".repeat(count));
    format!("%0 = arith.constant dense<\"0x{data}\"> : tensor<{count}xi32>\n{code}")
}

fn resource(count: usize) -> String {
    let (code, data) = (functions(2, false), "0011AAFF".repeat(count));
    format!(
        "%0 = arith.constant dense_resource<weights> : tensor<{count}xi32>\n{code}\
        {{-#\n  dialect_resources: {{\n    builtin: {{\n      weights: \"0x04000000{data}\"\n    }}\n  }}\n#-}}\n"
    )
}

fn module(body: &str) -> String {
    format!("module {{\n  {}\n}}\n", body.trim_end().replace('\n', "\n  "))
}

fn dump(sections: &[String], passes: usize) -> String {
    let printed =
        sections.iter().map(|ir| format!("// -----// IR Dump After CSE (cse) //----- //\n{ir}\n"));
    printed.collect::<String>().repeat(passes)
}

fn ops(count: usize) -> String {
    let mut text = r#"include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Bench_Dialect : Dialect { let name = "bench"; }
class Bench_Op<string name> : Op<Bench_Dialect, name, [Pure, SameOperandsAndResultType]>;
"#
    .to_owned();
    for index in 0..count {
        writeln!(
            text,
            "def Bench_Op{index} : Bench_Op<\"op{index}\"> {{
  let arguments = (ins AnyFloat:$lhs, AnyFloat:$rhs, OptionalAttr<I32Attr>:$mode);
  let results = (outs AnyFloat:$result);
  let assemblyFormat = \"$lhs `,` $rhs attr-dict `:` type($result)\";\n}}"
        )
        .unwrap();
    }
    text
}

fn patterns(count: usize) -> String {
    let includes = "#include \"mlir/Dialect/Arith/IR/ArithOps.td\"\n#include \"mlir/Dialect/Vector/IR/VectorOps.td\"\n";
    let patterns = (0..count).map(|index| {
        format!("Pattern Swap{index} {{\n  let root = op<arith.addi>(a: Value, b: Value);\n  replace root with op<arith.addi>(b, a);\n}}\n")
    });
    includes.to_owned() + &patterns.collect::<String>()
}
