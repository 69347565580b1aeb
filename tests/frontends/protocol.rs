//! The server's manners towards clients, including careless ones.

use serde_json::{Value, json};

use crate::client::{Client, at};
use crate::folder::{BUNDLED, Folder, UNDEFINED, VALID};

#[test]
fn the_exit_status_tells_whether_shutdown_came_first() {
    let folder = Folder::new(&[]);
    let mut client = Client::start(&folder, &["server", BUNDLED]);
    assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(0));

    let mut client = Client::start(&folder, &[BUNDLED]);
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(1));

    let mut client = Client::start(&folder, &[BUNDLED]);
    client.close_input();
    assert_eq!(client.exit_status(), Some(1));
}

#[cfg(unix)]
#[test]
fn it_exits_when_the_clients_process_does() {
    let folder = Folder::new(&[]);
    let editor = Client::start(&folder, &[BUNDLED]);
    let params = json!({ "processId": editor.process.id(), "capabilities": {} });
    let mut client = Client::initialized(&folder, &[BUNDLED], params);
    assert_eq!(client.outline("untitled:a"), Value::Null);
    drop(editor);
    assert_eq!(client.exit_status(), Some(1));

    // As from inside a container.
    let params = json!({ "processId": i32::MAX, "capabilities": {} });
    let mut client = Client::initialized(&folder, &[BUNDLED], params);
    assert!(client.request("shutdown", Value::Null).get("result").is_some());
}

#[test]
fn a_bad_message_costs_only_itself() {
    let folder = Folder::new(&[]);
    let mut client = Client::start(&folder, &[BUNDLED]);
    client.write("stray text\r\n\r\nContent-Length: many\r\n\r\n");
    client.send("{ no JSON");
    client.wait_for(|message| message["error"]["code"] == -32700);
    client.send("[]");
    client.wait_for(|message| message["error"]["code"] == -32600);
    assert_eq!(client.request("no/such/method", json!({}))["error"]["code"], -32601);
    assert_eq!(client.request("textDocument/hover", json!({}))["error"]["code"], -32602);

    let uri = &folder.uri("a.mlir");
    client.edit(uri, 0, [0, 0], "not open");
    client.open(uri, VALID);
    assert_eq!(client.hover(uri, 99, 99), "");
    assert!(client.hover(uri, 1, 10).contains("%x : i32"));
}

#[test]
fn a_lone_surrogate_is_one_character() {
    let folder = Folder::new(&[]);
    let mut client = Client::start(&folder, &[BUNDLED]);
    let item = r#"{"uri": "untitled:a", "languageId": "tablegen", "version": 7,
        "text": "/* \ud800 \\ud800 \ud83d\ude00 */ def A : B;"}"#;
    let params = format!(r#""params": {{"textDocument": {item}}}"#);
    client.send(&format!(r#"{{"jsonrpc": "2.0", "method": "textDocument/didOpen", {params}}}"#));
    assert_eq!(client.diagnostics("untitled:a", 7), ["0:26-27 td-unknown-class"]);
}

#[test]
fn uris_come_back_as_they_were_sent() {
    let settings = "[severity]\nunknown-flag = 'off'";
    let folder = Folder::new(&[("[é] x/mlir-analyzer.toml", settings)]);
    let mut client = Client::start(&folder, &[BUNDLED]);
    for name in ["[é] x/a.mlir", "%5b%C3%A9%5D%20x/b.mlir"] {
        let uri = &folder.uri(name);
        let version = client.open(uri, &format!("{UNDEFINED}// RUN: mlir-opt --cze"));
        assert_eq!(client.diagnostics(uri, version), ["1:9-11 undefined-value"]);
        assert_eq!(client.definition(uri, 0, 14)["uri"], *uri);
    }
}

#[test]
fn every_request_is_answered_though_cancelled_or_overtaken() {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    client.open(uri, &format!("{VALID}// -----\n").repeat(2_000));
    let ids: Vec<_> = (0..200).map(|_| client.ask("textDocument/hover", at(uri, 1, 10))).collect();
    client.notify("$/cancelRequest", json!({ "id": ids[199] }));
    client.edit(uri, 0, [0, 0], "\n");
    for id in ids {
        let answer = client.answer(id);
        let is_refused = answer["error"]["code"] == -32800 || answer["error"]["code"] == -32801;
        assert!(is_refused || answer["result"].to_string().contains("%x : i32"), "{answer}");
    }
    assert!(client.hover(uri, 2, 10).contains("%x : i32"));
}

#[test]
fn the_flags_of_llvms_servers_are_accepted() {
    let input = r#"// A comment.
        {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"capabilities": {}}}
        // -----
        {"jsonrpc": "2.0", "id": 1, "method": "shutdown"}"#;
    let flags = [
        "--lit-test",
        "-log=error",
        "-pdll-extra-dir=e",
        "--pdll-compilation-database=",
        "--pdll-extra-dir=a",
        "--tablegen-extra-dir=b",
        "--pdll-compilation-database=c",
        "--tablegen-compilation-database=d",
    ];
    let run = Folder::new(&[]).pipe(input, &flags);
    assert_eq!(run.status, 0, "{}", run.stderr);
    assert!(run.stdout.contains("\"hoverProvider\": true"));
}
