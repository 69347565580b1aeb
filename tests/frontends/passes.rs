//! Features on passes and their options, through the protocol.

use crate::client::Client;
use crate::folder::{BUNDLED, Folder};

#[test]
fn references_within_a_file() {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    client.open(uri, "// RUN: mlir-opt --cse --inline\n// RUN: mlir-opt -p 'any(cse)'\n");
    assert_eq!(client.references(uri, 0, 20), ["a.mlir:0:19-22", "a.mlir:1:25-28"]);
    assert_eq!(client.references(uri, 0, 3), [""; 0]);
}
