//! Running the user's own tools, and pulling diagnostics.

use serde_json::{Value, json};

use crate::client::{Client, document};
use crate::folder::{BUNDLED, Folder, UNDEFINED, VALID, installed_mlir};

fn first_lens(client: &mut Client, uri: &str) -> Value {
    let command =
        client.request("textDocument/codeLens", document(uri))["result"][0]["command"].take();
    client.request("workspace/executeCommand", command)
}

/// A script that stands in for a tool, and the flag that names it.
#[cfg(unix)]
fn fake_tool(folder: &Folder, script: &str) -> String {
    use std::os::unix::fs::PermissionsExt;
    folder.write("bin/toy-opt", format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(folder.path("bin/toy-opt"), PermissionsExt::from_mode(0o755)).unwrap();
    format!("--tool=toy-opt={}", folder.path("bin/toy-opt").display())
}

#[test]
fn a_run_line_shows_its_ir() {
    let Some(_) = installed_mlir() else { return };
    let folder = Folder::new(&[]);
    let capabilities = json!({ "window": { "showDocument": { "support": true } } });
    let (mut client, uri) =
        (Client::with_capabilities(&folder, &[], capabilities), &folder.uri("a.mlir"));
    let run = "// RUN: mlir-opt %s --symbol-privatize -o - | mlir-opt --mlir-print-op-generic | FileCheck %s\n";
    client.open(uri, &format!("{run}{VALID}"));
    let output = first_lens(&mut client, uri)["result"]["output"].take();
    assert!(output.as_str().unwrap().contains("sym_visibility = \"private\""), "{output}");
    let shown = client.wait_for(|message| message["method"] == "window/showDocument");
    let path = shown["params"]["uri"].as_str().unwrap().strip_prefix("file://").unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), output);
    client.close_input();
    client.exit_status();
    assert!(!std::fs::exists(path).unwrap());
}

#[test]
#[cfg(unix)]
fn a_run_line_chooses_neither_the_program_nor_its_files() {
    let folder = Folder::new(&[]);
    let flag = fake_tool(&folder, r#"printf '[%s]' "$@""#);
    let text =
        "// RUN: bin/toy-opt %s --load-pass-plugin a.so -o out --cse '--p=a; b' | FileCheck %s\n";
    let uri = &folder.uri("a.mlir");
    let mut client = Client::start(&folder, &[BUNDLED]);
    client.open(uri, text);
    assert!(
        first_lens(&mut client, uri)["error"]["message"]
            .as_str()
            .unwrap()
            .contains("`toy-opt` is not on PATH")
    );

    let mut client = Client::start(&folder, &[BUNDLED, &flag]);
    client.open(uri, text);
    assert_eq!(first_lens(&mut client, uri)["result"]["output"], "[--cse][--p=a; b]");
}

#[test]
#[cfg(unix)]
fn a_tool_is_stopped_by_the_time_limit() {
    let folder = Folder::new(&[]);
    let flag = fake_tool(&folder, "exec sleep 600");
    let params = json!({ "capabilities": {}, "initializationOptions": { "tools": { "timeout-seconds": 0 } } });
    let (mut client, uri) =
        (Client::initialized(&folder, &[BUNDLED, &flag], params), &folder.uri("a.mlir"));
    client.open(uri, "// RUN: toy-opt %s\n");
    let error = first_lens(&mut client, uri)["error"].take();
    assert!(error["message"].as_str().unwrap().contains("took over 0 s"), "{error}");
}

#[test]
#[cfg(unix)]
fn saving_adds_the_tools_errors_until_the_next_edit() {
    let folder = Folder::new(&[]);
    let flag = fake_tool(
        &folder,
        r#"echo "<stdin>:2:11: error: $*" >&2; echo '<stdin>:3:3: error: again' >&2"#,
    );
    let (mut client, uri) =
        (Client::start(&folder, &[BUNDLED, &flag, "--check-on-save"]), &folder.uri("a.mlir"));
    let version =
        client.open(uri, &format!("// RUN: toy-opt %s --cse -split-input-file\n{UNDEFINED}"));
    assert_eq!(client.diagnostics(uri, version), ["2:9-11 undefined-value"]);
    client.notify("textDocument/didSave", document(uri));
    let merged = client.wait_for(|it| it["params"]["uri"] == *uri)["params"]["diagnostics"].take();
    assert_eq!((&merged[1]["message"], &merged[2]), (&json!("-split-input-file"), &Value::Null));
    let version = client.edit(uri, 2, [10, 11], "x");
    assert_eq!(client.diagnostics(uri, version), [""; 0]);
}

#[test]
fn bytecode_is_converted_both_ways() {
    use base64::Engine;
    let Some(_) = installed_mlir() else { return };
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[]), &folder.uri("a.mlir"));
    assert_eq!(
        client.request("mlir/convertToBytecode", json!({ "uri": uri }))["error"]["code"],
        -32803
    );
    client.open(uri, VALID);
    let encoded =
        client.request("mlir/convertToBytecode", json!({ "uri": uri }))["result"]["output"].take();
    folder.write(
        "a.mlirbc",
        base64::prelude::BASE64_STANDARD.decode(encoded.as_str().unwrap()).unwrap(),
    );

    let bytecode = folder.uri("a.mlirbc").replace("file://", "mlir.bytecode-mlir:");
    let text =
        client.request("mlir/convertFromBytecode", json!({ "uri": bytecode }))["result"]["output"]
            .take();
    assert!(
        text.as_str().unwrap().contains("func.func @f(") && text.as_str().unwrap().contains("loc(")
    );
    let run = folder.run(&["check", "a.mlirbc"]);
    assert_eq!(
        (run.status, run.stderr.contains("it is MLIR bytecode from MLIR22")),
        (2, true),
        "{}",
        run.stderr
    );
}

#[test]
fn a_client_that_can_be_told_to_ask_again_pulls_diagnostics() {
    let folder = Folder::new(&[]);
    let capabilities = json!({ "textDocument": { "diagnostic": {} }, "workspace": { "diagnostics": { "refreshSupport": true } } });
    let (mut client, uri) =
        (Client::with_capabilities(&folder, &[BUNDLED], capabilities), &folder.uri("a.mlir"));
    assert_eq!(client.capabilities["diagnosticProvider"]["interFileDependencies"], true);
    client.open(uri, UNDEFINED);
    let report = client.request("textDocument/diagnostic", document(uri))["result"].take();
    assert_eq!(
        (&report["kind"], &report["items"][0]["code"]),
        (&json!("full"), &json!("undefined-value"))
    );
    client.open(&folder.uri("New.td"), "def New;");
    client.wait_for(|message| message["method"] == "workspace/diagnostic/refresh");
}
