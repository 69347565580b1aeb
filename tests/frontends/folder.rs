//! A temporary project, and runs of the binary in it.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BUNDLED: &str = "--mlir=bundled";
/// Each folder has a cache of its own.
pub const CACHE: &str = ".cache";
pub const VALID: &str = "func.func @f(%x: i32) -> i32 {\n  return %x : i32\n}\n";
/// `%y` is at line 2, column 10.
pub const UNDEFINED: &str = "func.func @f(%x: i32) -> i32 {\n  return %y : i32\n}\n";

pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.path(name).display())
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mlir-analyzer"));
        command.args(arguments).current_dir(&self.0).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.env("XDG_CACHE_HOME", self.path(CACHE));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: &str, arguments: &[&str]) -> Run {
        let mut child = self.command(arguments).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Run { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// The findings in the whole folder with no MLIR installed, as [`Run::findings`] gives them.
    pub fn findings(&self) -> Vec<String> {
        self.run(&["check", BUNDLED, "--format=json"]).findings()
    }
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {}", self.stderr))
    }

    /// Each as `path:line:column severity code`.
    pub fn findings(&self) -> Vec<String> {
        let line = |it: &Value| {
            let text = |key| it[key].as_str().unwrap();
            let place = format!("{}:{}:{}", text("path"), it["line"], it["column"]);
            format!("{place} {} {}", text("severity"), text("code"))
        };
        self.json().as_array().unwrap().iter().map(line).collect()
    }
}

/// The include folder of the installed MLIR, if it is the snapshot's release.
pub fn installed_mlir() -> Option<String> {
    let status = Folder::new(&[]).run(&["status", "--format=json"]).json();
    let is_reference = status["release"] == mlir_analyzer::registry::snapshot::release();
    let include = status["mlir_include"].as_str().filter(|_| is_reference);
    if include.is_none() {
        assert!(std::env::var_os("MLIR_ANALYZER_REQUIRE_LLVM").is_none(), "LLVM 22 is missing");
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // The test harness would hide what `eprintln!` prints.
        let message = format!("skipped {test}: LLVM 22 is not installed\n");
        std::io::stderr().write_all(message.as_bytes()).unwrap();
    }
    include.map(str::to_owned)
}
