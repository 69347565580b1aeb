//! Definitions that come from .td files: a project's, and those of another MLIR.

use serde_json::json;

use crate::client::{Client, range};
use crate::folder::{BUNDLED, Folder, installed_mlir};

const OPS_PATH: &str = "include/Toy/Ops.td";
const DIALECT: &str = r#"include "mlir/IR/OpBase.td"
def Toy_Dialect : Dialect { let name = "toy"; }
"#;
const OPS: &str = r#"include "Toy/Dialect.td"
def Toy_PrintOp : Op<Toy_Dialect, "print"> {
  let summary = "Prints a <b>value</b>";
  let arguments = (ins I32:$value);
  let assemblyFormat = "$value attr-dict";
}
"#;
const USE: &str = "%0 = arith.constant 1 : i32\ntoy.print %0\n";

fn project() -> Folder {
    Folder::new(&[("include/Toy/Dialect.td", DIALECT), (OPS_PATH, OPS), ("test/a.mlir", USE)])
}

#[test]
fn a_projects_ops_are_known_from_its_checkout() {
    let Some(include) = installed_mlir() else { return };
    let folder = project();
    folder.write(".git/HEAD", "");
    folder.write("test/b.mlir", USE.replace("print", "prnit"));
    let (elsewhere, file) = (Folder::new(&[]), folder.path("test/b.mlir"));
    for run in [
        folder.run(&["check", "--format=json"]),
        elsewhere.run(&["check", file.to_str().unwrap(), "--format=json"]),
    ] {
        let findings = run.findings();
        assert!(
            matches!(&findings[..], [it] if it.ends_with("b.mlir:2:1 error unknown-op")),
            "{findings:?}"
        );
    }

    let is_assumed =
        |flag: &str| folder.run(&["status", "--format=json", flag]).json()["is_assumed"].take();
    assert_eq!(is_assumed("-DNOTHING"), true);
    assert_eq!(is_assumed(&format!("-I{include}")), false);
}

#[test]
fn without_mlirs_includes_a_project_has_no_errors() {
    assert_eq!(project().run(&["check", BUNDLED]).status, 0);
}

#[test]
fn open_files_follow_edits_to_a_dialect() {
    let Some(_) = installed_mlir() else { return };
    let folder = project();
    let (ops, uri) = (&folder.uri(OPS_PATH), &folder.uri("test/a.mlir"));
    let watching = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } });
    let hover = json!({ "hover": { "contentFormat": ["markdown"] } });
    let capabilities = json!({ "workspace": watching, "textDocument": hover });
    let mut client = Client::with_capabilities(&folder, &[], capabilities);
    client.wait_for(|message| message["method"] == "client/registerCapability");
    let version = client.open(uri, USE);
    assert_eq!(client.diagnostics(uri, version), [""; 0]);
    assert_eq!(client.definition(uri, 1, 5), json!({ "uri": ops, "range": range(1, [4, 15]) }));
    assert!(client.hover(uri, 1, 5).contains(r"Prints a \<b\>value\</b\>"));

    let renamed = OPS.replace("\"print\"", "\"show\"");
    folder.write(OPS_PATH, &renamed);
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": ops, "type": 2 }] }),
    );
    assert_eq!(client.diagnostics(uri, version), ["1:0-9 unknown-op"]);

    client.open(ops, &renamed);
    client.edit(ops, 1, [35, 39], "print");
    assert_eq!(client.diagnostics(uri, version), [""; 0]);
}

#[test]
fn upstream_names_lead_to_the_installed_files() {
    let Some(_) = installed_mlir() else { return };
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[]), &folder.uri("a.mlir"));
    let text = "// RUN: mlir-opt --canonicalize=top-down\n\
        %0 = llvm.mlir.zero {a = #gpu.address_space<global>} : !llvm.ptr";
    client.open(uri, text);
    let places = [
        (0, 22, "Transforms/Passes.td", "Canonicalize operations"),
        (0, 35, "Transforms/Passes.td", "top-down order"),
        (1, 10, "LLVMOps.td", "zero"),
        (1, 30, "GPUBase.td", "workgroup"),
        (1, 60, "LLVMTypes.td", "LLVM pointer type"),
    ];
    for (line, column, file, prose) in places {
        let (place, hover) =
            (client.definition(uri, line, column), client.hover(uri, line, column));
        assert!(place["uri"].as_str().is_some_and(|uri| uri.ends_with(file)), "{file}: {place}");
        assert!(hover.contains(prose), "{hover}");
    }
}

#[test]
fn another_release_is_read_from_its_own_files() {
    let base = r#"class Dialect { string name; string cppNamespace = name; }
        class Op<Dialect dialect, string mnemonic> { Dialect opDialect = dialect; string opName = mnemonic; }"#;
    let folder = Folder::new(&[
        ("mlir/include/llvm/Config/llvm-config.h", "#define LLVM_VERSION_STRING \"99.0.0\""),
        ("mlir/include/mlir/IR/OpBase.td", base),
        ("mlir/include/mlir/New/Dialect.td", &format!("{DIALECT}include \"Fragment.td\"")),
        ("mlir/include/mlir/New/Fragment.td", "def Toy_NewOp : Op<Toy_Dialect, \"new\">;"),
    ]);
    for flag in ["--mlir=mlir", "-Imlir/include"] {
        assert_eq!(folder.run(&["list", "ops", flag]).stdout, "toy.new\n");
        let status = folder.run(&["status", flag, "--format=json"]).json();
        assert_eq!(status["release"], "99.0.0");
        assert_eq!(status["project_files"], json!([]));
        assert_eq!(status["dialects"][0]["is_incomplete"], false);
    }
}

/// What a project's C++ may do beyond its TableGen, and what a newer MLIR may accept.
#[test]
fn what_cannot_be_known_is_no_error() {
    let Some(_) = installed_mlir() else { return };
    let folder = Folder::new(&[
        ("Ops.td", include_str!("../fixtures/project/Ops.td")),
        ("uses.mlir", include_str!("../fixtures/project/uses.mlir")),
    ]);
    let text = std::fs::read_to_string(folder.path("uses.mlir")).unwrap();
    let marked = text
        .lines()
        .zip(1..)
        .filter_map(|(line, number)| Some(format!("{number} {}", line.split_once("//~ ")?.1)));
    let findings = folder.run(&["check", "--format=json"]).json();
    let found = findings.as_array().unwrap().iter().map(|it| {
        format!(
            "{} {} {}",
            it["line"],
            it["severity"].as_str().unwrap(),
            it["code"].as_str().unwrap()
        )
    });
    assert_eq!(found.collect::<Vec<_>>(), marked.collect::<Vec<_>>(), "{findings:#}");
}
