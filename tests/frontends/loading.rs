//! Reading a project's definitions: lazily, through the cache, and as they are edited.

use std::path::PathBuf;

use serde_json::json;

use crate::client::Client;
use crate::discovery::{checkout, dialect};
use crate::folder::{BUNDLED, CACHE, Folder, installed_mlir};

fn cache_entries(folder: &Folder) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder.path(CACHE).join("mlir-analyzer")).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn only_the_dialects_in_use_are_evaluated() {
    let folder = checkout(&[
        ("Net.td", &dialect("net", "send")),
        ("Disk.td", &dialect("disk", "write")),
        ("a.mlir", "net.send"),
    ]);
    assert_eq!(folder.run(&["check", "a.mlir"]).stdout, "No findings\n");
    assert_eq!(cache_entries(&folder).len(), 1);
}

#[test]
fn a_test_of_tablegen_defines_nothing() {
    let test = format!("// RUN: mlir-tblgen %s\n{}", dialect("sample", "op"));
    let folder = checkout(&[("Ops.td", &dialect("net", "send")), ("test/sample.td", &test)]);
    assert_eq!(folder.run(&["list", "ops"]).stdout, "net.send\n");
}

#[test]
fn a_computed_name_is_found_too() {
    let folder = checkout(&[("Ops.td", &dialect("n\" # \"et", "send"))]);
    assert_eq!(folder.run(&["list", "ops"]).stdout, "net.send\n");
}

#[test]
fn no_state_of_the_cache_changes_a_result() {
    let folder = checkout(&[("Ops.td", &dialect("net", "send"))]);
    let ops = || folder.run(&["list", "ops"]).stdout;
    assert_eq!(ops(), "net.send\n");
    let [entry] = &cache_entries(&folder)[..] else { panic!("one entry") };
    let (whole, written) =
        (std::fs::read_to_string(entry).unwrap(), || entry.metadata().unwrap().modified().unwrap());
    let before = written();
    assert_eq!((ops(), written()), ("net.send\n".to_owned(), before));

    for damaged in ["", &whole[..whole.len() / 2], &whole.replace("net.send", "net.sand")] {
        std::fs::write(entry, damaged).unwrap();
        assert_eq!(ops(), "net.send\n");
    }
    folder.write("Ops.td", dialect("net", "sent"));
    assert_eq!(ops(), "net.sent\n");

    std::fs::remove_dir_all(folder.path(CACHE)).unwrap();
    folder.write(CACHE, "a file where the folder should be");
    assert_eq!(ops(), "net.sent\n");
}

#[test]
fn the_last_good_definitions_stand_while_a_file_is_half_typed() {
    let text = dialect("net", "send");
    let folder = checkout(&[("Ops.td", &text)]);
    let (mut client, ops, uri) =
        (Client::start(&folder, &[]), &folder.uri("Ops.td"), &folder.uri("a.mlir"));
    let version = client.open(uri, "net.send\nnet.sand\n");
    assert_eq!(client.diagnostics(uri, version), ["1:0-8 unknown-op"]);
    client.open(ops, &text);
    client.edit(ops, 2, [19, 20], "a");
    assert_eq!(client.diagnostics(uri, version), ["0:0-8 unknown-op"]);

    let broken = client.edit(ops, 2, [0, 0], "def Next : Op<D, \"");
    assert_ne!(client.diagnostics(ops, broken), [""; 0]);
    let version = client.edit(uri, 2, [0, 0], "\n");
    assert_eq!(client.diagnostics(uri, version), ["0:0-8 unknown-op"]);

    client.edit(ops, 2, [18, 18], "send\">; ");
    assert_eq!(client.diagnostics(uri, version), [""; 0]);
}

#[test]
fn a_new_file_counts_whether_or_not_it_is_saved() {
    let folder = checkout(&[]);
    let (mut client, uri) = (Client::start(&folder, &[]), &folder.uri("a.mlir"));
    let version = client.open(uri, "net.send\ndisk.write\n");
    assert_eq!(client.diagnostics(uri, version).len(), 2);
    client.open(&folder.uri("Net.td"), &dialect("net", "send"));
    assert_eq!(client.diagnostics(uri, version), ["1:0-10 unknown-dialect"]);

    folder.write("Disk.td", dialect("disk", "write"));
    let changes = json!({ "changes": [{ "uri": folder.uri("Disk.td"), "type": 1 }] });
    client.notify("workspace/didChangeWatchedFiles", changes);
    assert_eq!(client.diagnostics(uri, version), [""; 0]);
}

#[test]
fn evaluation_is_shown_as_progress() {
    let folder = checkout(&[("Ops.td", &dialect("net", "send"))]);
    let capabilities = json!({ "window": { "workDoneProgress": true } });
    let mut client = Client::with_capabilities(&folder, &[], capabilities);
    client.open(&folder.uri("a.mlir"), "net.send");
    let create = client.wait_for(|message| message["method"] == "window/workDoneProgress/create");
    client.send(&json!({ "jsonrpc": "2.0", "id": create["id"], "result": null }).to_string());
    let steps = [(); 3]
        .map(|()| client.wait_for(|it| it["method"] == "$/progress")["params"]["value"].take());
    assert_eq!(
        steps.each_ref().map(|step| step["kind"].as_str().unwrap()),
        ["begin", "report", "end"]
    );
    assert_eq!(steps[1]["message"], "Ops.td");
}

#[test]
fn without_mlirs_files_there_is_one_message() {
    let folder = Folder::new(&[
        ("Net.td", &dialect("net", "send")),
        ("Disk.td", &dialect("disk", "write")),
        ("a.mlir", "net.send\ndisk.write"),
    ]);
    let run = folder.run(&["check", BUNDLED]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "No findings in 3 files\n"));
    assert_eq!(run.stderr.matches("libmlir-22-dev").count(), 1, "{}", run.stderr);
}

#[test]
fn an_unbuilt_dialect_of_mlir_is_completed_from_the_snapshot() {
    let unbuilt = dialect("linalg", "newest") + "include \"Generated.td\"";
    let folder = checkout(&[("llvm/mlir/include/mlir/Dialect/Linalg.td", &unbuilt)]);
    let ops = folder.run(&["list", "ops"]).stdout;
    assert!(ops.contains("linalg.newest\n") && ops.contains("linalg.conv_2d\n"), "{ops}");
    folder.write("a.mlir", "linalg.newest\nlinalg.conv_9d\n");
    assert_eq!(
        folder.run(&["check", "--format=json"]).findings(),
        ["a.mlir:2:1 warning unknown-op"]
    );
}

#[test]
fn the_example_project_is_what_it_says() {
    let Some(_) = installed_mlir() else { return };
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/audio");
    let run = Folder::new(&[]).run(&["check", example, "--format=json"]);
    let findings = run.findings().into_iter().map(|it| it[example.len() + 1..].to_owned());
    insta::assert_snapshot!(findings.collect::<Vec<_>>().join("\n"));
}
