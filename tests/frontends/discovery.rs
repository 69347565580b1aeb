//! Finding a project, its include folders and its MLIR, from the settings or with none.

use serde_json::{Value, json};

use crate::client::Client;
use crate::folder::{BUNDLED, Folder, UNDEFINED};

/// As much of MLIR as is needed to define ops.
pub const OP_BASE: &str = r#"#ifndef OP_BASE
#define OP_BASE
class Dialect { string name; string cppNamespace = name; }
class Op<Dialect dialect, string mnemonic> {
  Dialect opDialect = dialect; string opName = mnemonic; string assemblyFormat = "attr-dict";
}
#endif
"#;
const LANDMARK: &str = "mlir/IR/OpBase.td";

/// A file that defines the dialect `name`, with one op.
pub fn dialect(name: &str, op: &str) -> String {
    format!(
        "include \"{LANDMARK}\"\ndef D : Dialect {{ let name = \"{name}\"; }}\ndef AnOp : Op<D, \"{op}\">;\n"
    )
}

/// A checkout with MLIR's sources in `llvm`.
pub fn checkout(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new(files);
    folder.write(".git/HEAD", "");
    folder.write(&format!("llvm/mlir/include/{LANDMARK}"), OP_BASE);
    folder
}

fn status(folder: &Folder) -> Value {
    folder.run(&["status", "--format=json"]).json()
}

#[test]
fn a_projects_mlir_is_found_in_order() {
    let folder = Folder::new(&[(".git/HEAD", ""), (".gitignore", "out\nbazel-*\n")]);
    let add = |include: &str| {
        folder.write(&format!("{include}/{LANDMARK}"), OP_BASE);
        folder.path(include).display().to_string()
    };
    let expect = |include: String, found_by: &str| {
        let status = status(&folder);
        assert_eq!(
            (&status["mlir_include"], &status["found_by"]),
            (&json!(include), &json!(found_by))
        );
        assert_eq!(status["project_files"], json!([]));
    };
    let bazel = format!("bazel-{}", folder.path("").file_name().unwrap().display());
    expect(add(&format!("{bazel}/external/+llvm+llvm-project/mlir/include")), "fetched by Bazel");

    folder.write(".gitmodules", "[submodule \"x\"]\n\tpath = deps/compiler\n");
    expect(add("deps/compiler/mlir/include"), "in the checkout");

    let package = folder.path("prefix/lib/cmake/mlir");
    std::fs::create_dir_all(&package).unwrap();
    folder.write("out/debug/CMakeCache.txt", format!("MLIR_DIR:PATH={}\r\n", package.display()));
    expect(add("prefix/include"), "named in a CMake cache");

    let include = add("listed");
    let entry = format!("--- !FileInfo:\n  filepath: \"/a.td\"\n  includes: \"/none;{include}\"\n");
    folder.write("out/debug/tablegen_compile_commands.yml", entry);
    expect(include, "named in a compilation database");

    folder.write("mlir-analyzer.toml", "mlir = 'chosen'");
    expect(add("chosen/include"), "named in the settings");
}

#[test]
fn includes_are_found_through_a_database_or_inferred() {
    let ops = "include \"net/Base.td\"\ninclude \"Made.td\"\ndef Send : Op<D, made>;";
    let base = dialect("net", "base").replace(LANDMARK, &format!("mlir/include/{LANDMARK}"));
    let folder = checkout(&[
        (".gitignore", "build"),
        ("compiler/ops/Ops.td", ops),
        ("api/public/net/Base.td", &base),
        ("build/first/Made.td", "defvar made = \"wrong\";"),
        ("build/second/Made.td", "defvar made = \"send\";"),
    ]);
    assert_eq!(
        folder.run(&["check", "--format=json"]).findings()[0],
        "compiler/ops/Ops.td:2:10 error td-missing-include"
    );

    let entry = |file: &str, include: &str| {
        let [file, include] = [file, include].map(|it| folder.path(it).display().to_string());
        format!("--- !FileInfo:\n  filepath: \"{file}\"\n  includes: \"{include}\"\n")
    };
    let database =
        entry("other/Ops.td", "build/first") + &entry("compiler/ops/Ops.td", "build/second");
    folder.write("build/tablegen_compile_commands.yml", database);
    assert_eq!(folder.run(&["list", "ops"]).stdout, "net.base\nnet.send\n");
}

#[test]
fn a_file_finds_its_project_from_anywhere() {
    for marker in [".git/HEAD", "MODULE.bazel", "CMakeLists.txt", "include/readme"] {
        let folder = Folder::new(&[
            (&format!("project/{marker}"), "project(net)"),
            ("project/lib/Ops.td", &dialect("net", "send")),
            ("project/test/deep/a.mlir", "net.send\nnet.sned\n"),
            (&format!("project/llvm/mlir/include/{LANDMARK}"), OP_BASE),
        ]);
        let file = folder.path("project/test/deep/a.mlir");
        let run = Folder::new(&[]).run(&["check", file.to_str().unwrap(), "--format=json"]);
        assert_eq!(
            run.findings(),
            [format!("{}:2:1 error unknown-op", file.display())],
            "{marker}"
        );

        let mut client = Client::initialized(&folder, &[], json!({ "capabilities": {} }));
        let uri = &folder.uri("project/test/deep/a.mlir");
        let version = client.open(uri, "net.sned");
        assert_eq!(client.diagnostics(uri, version), ["0:0-8 unknown-op"], "{marker}");
    }
}

#[test]
fn of_two_dialects_with_one_name_the_nearer_counts() {
    let folder = checkout(&[
        ("steps/one/Ops.td", &dialect("toy", "first")),
        ("steps/two/Ops.td", &dialect("toy", "second")),
        ("steps/one/a.mlir", "toy.first\ntoy.second\n"),
        ("test/two/a.mlir", "toy.first\ntoy.second\n"),
        ("test/either.mlir", "toy.first\ntoy.second\ntoy.third\n"),
    ]);
    assert_eq!(
        folder.run(&["check", "--format=json"]).findings(),
        [
            "steps/one/a.mlir:2:1 error unknown-op",
            "test/either.mlir:3:1 warning unknown-op",
            "test/two/a.mlir:1:1 error unknown-op",
        ]
    );
}

#[test]
fn each_of_an_editors_folders_has_its_own_dialects_first() {
    let [one, two] = ["first", "second"].map(|op| checkout(&[("Ops.td", &dialect("toy", op))]));
    two.write("More.td", dialect("more", "op"));
    let folders = [&one, &two].map(|it| json!({ "uri": it.uri(""), "name": "" }));
    let params = json!({ "workspaceFolders": folders, "capabilities": {} });
    let mut client = Client::initialized(&one, &[], params);
    for (folder, expected) in [(&one, "1:0-10 unknown-op"), (&two, "0:0-9 unknown-op")] {
        let version = client.open(&folder.uri("a.mlir"), "toy.first\ntoy.second\nmore.op\n");
        assert_eq!(client.diagnostics(&folder.uri("a.mlir"), version), [expected]);
    }
}

#[test]
fn a_file_flags_and_an_editor_set_the_same_things() {
    let files = [("a.ttir", UNDEFINED), ("old/b.mlir", UNDEFINED)];
    let (folder, expected) = (Folder::new(&files), ["a.ttir:2:10 warning undefined-value"]);
    let flags = ["--extension=.ttir", "--exclude=old", "--severity=undefined-value=warning"];
    assert_eq!(
        folder.run(&[&["check", BUNDLED, "--format=json"], &flags[..]].concat()).findings(),
        expected
    );

    let off = json!({ "mlir": "bundled", "severity": { "undefined-value": "off" } });
    let params =
        json!({ "rootUri": folder.uri(""), "capabilities": {}, "initializationOptions": off });
    let (mut client, uri) = (Client::initialized(&folder, &[], params), &folder.uri("a.ttir"));
    let version = client.open(uri, UNDEFINED);
    assert_eq!(client.diagnostics(uri, version), [""; 0]);
    let mut configure = |own| {
        client.notify(
            "workspace/didChangeConfiguration",
            json!({ "settings": { "mlir-analyzer": own } }),
        );
    };
    configure(json!({ "includes": [] }));
    configure(json!({}));
    let message = client.wait_for(|message| message["method"] == "window/showMessage");
    assert!(message["params"]["message"].as_str().unwrap().contains("unknown field `includes`"));
    assert_eq!(client.diagnostics(uri, version), ["1:9-11 undefined-value"]);

    let settings = "mlir = 'bundled'\nextensions = ['ttir']\nexclude = ['old']\nseverity.undefined-value = 'warning'";
    folder.write("mlir-analyzer.toml", settings);
    assert_eq!(folder.run(&["check", "--format=json"]).findings(), expected);
}

#[test]
fn a_bad_setting_is_reported_with_its_line() {
    let cases = [
        ("includes = []", "unknown field `includes`"),
        ("include = 'one'", "expected a sequence"),
        ("mlir = 'nowhere'", "holds no `include/mlir/IR/OpBase.td`"),
        ("extensions = ['*.ttir']", "is not an extension"),
        ("tools.check-on-save = true", "a project cannot choose programs"),
        ("exclude = ['a[']", "unclosed character class"),
    ];
    for (setting, words) in cases {
        let folder =
            Folder::new(&[("mlir-analyzer.toml", &format!("# First\n{setting}")), ("a.mlir", "")]);
        let run = folder.run(&["check"]);
        assert_eq!(run.status, 2);
        assert!(
            run.stderr.contains("mlir-analyzer.toml:2: ") && run.stderr.contains(words),
            "{}",
            run.stderr
        );
    }
}

/// Otherwise, running the program from this checkout would turn errors into warnings.
#[test]
fn fixtures_and_examples_do_not_make_this_checkout_a_project_with_dialects() {
    let home = Folder::new(&[]);
    let mut status = home.command(&["status", "--format=json"]);
    let output = status.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let status: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&status["is_assumed"], &status["project_files"]), (&json!(false), &json!([])));
}
