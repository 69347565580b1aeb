//! The TableGen layer through its public interface. All files are in memory or among the fixtures.

mod common;

use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use mlir_analyzer::base::{Cancel, Cancelled, STACK_SIZE, Span};
use mlir_analyzer::tablegen::{
    self, Evaluation, Includes, OutlineItem, ParseCache, Request, Source, checks,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use common::show_diagnostics;

const ROOT: &str = "main.td";

#[derive(Default)]
struct Project {
    files: HashMap<String, String>,
    defines: Vec<String>,
    cache: ParseCache,
}

impl Includes for Project {
    fn include(&self, _: &Path, name: &str) -> Option<Source> {
        let fixture = || std::fs::read_to_string(fixtures().join("records").join(name)).ok();
        Some(source(name, &self.files.get(name).cloned().or_else(fixture)?))
    }
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        Self { files, ..Self::default() }
    }

    fn set(&mut self, name: &str, text: &str) {
        self.files.insert(name.into(), text.into());
    }

    fn try_evaluate(
        &self,
        root: &str,
        previous: Option<&Evaluation>,
        cancel: &Cancel,
    ) -> Result<Evaluation, Cancelled> {
        let (root, defines, cache) = (source(root, &self.files[root]), &self.defines, &self.cache);
        tablegen::evaluate(Request { root, defines, includes: self, cache, previous, cancel })
    }

    fn evaluate(&self, root: &str, previous: Option<&Evaluation>) -> Evaluation {
        self.try_evaluate(root, previous, &Cancel::default()).expect("nothing cancels it")
    }
}

fn source(name: &str, text: &str) -> Source {
    Source { path: Path::new(name).into(), text: text.into() }
}

fn evaluate(text: &str) -> Evaluation {
    Project::new(&[(ROOT, text)]).evaluate(ROOT, None)
}

fn codes(evaluation: &Evaluation) -> Vec<&'static str> {
    evaluation.diagnostics().iter().map(|diagnostic| diagnostic.check.code).collect()
}

fn json(evaluation: &Evaluation) -> String {
    let mut bytes = Vec::new();
    evaluation.write_json(&mut bytes).expect("memory takes any write");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

fn on_large_stack(test: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(test);
    if let Err(panic) = thread.expect("a thread starts").join() {
        std::panic::resume_unwind(panic);
    }
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/tablegen")
}

/// The name and text of each .td file in a folder of fixtures.
fn fixture_files(folder: &str) -> Vec<(String, String)> {
    let entries = std::fs::read_dir(fixtures().join(folder)).expect("the folder exists");
    let paths = entries.flatten().map(|entry| entry.path());
    let read = |path: PathBuf| {
        let name = path.file_name()?.to_str()?.strip_suffix(".td")?.to_owned();
        Some((name, std::fs::read_to_string(path).ok()?))
    };
    let mut files: Vec<_> = paths.filter_map(read).collect();
    files.sort();
    files
}

fn assert_snapshot(folder: &str, name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(fixtures().join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

/// The defs whose names are not generated, in TableGen's notation.
fn show_records(evaluation: &Evaluation) -> String {
    let mut shown = String::new();
    for def in evaluation.defs().filter(|def| !def.name().contains("anonymous")) {
        let classes: String = def.superclasses().map(|class| format!(" : {class}")).collect();
        let _ = writeln!(shown, "def {}{classes}", def.name());
        for (name, value) in def.fields() {
            let _ = writeln!(shown, "  {name} = {}", value.to_string().replace('\n', "\\n"));
        }
    }
    shown
}

/// `llvm-tblgen` 22 gives the same records for these files.
#[test]
fn records() {
    for (name, text) in fixture_files("records") {
        let evaluation = evaluate(&text);
        assert_eq!(evaluation.diagnostics(), [], "{name}");
        assert_snapshot("records", &name, &show_records(&evaluation));
    }
}

/// `llvm-tblgen` 22 refuses each piece of these files.
#[test]
fn errors() {
    const SEPARATOR: &str = "// -----\n";
    for (name, text) in fixture_files("errors") {
        let show = |piece| show_diagnostics(piece, &evaluate(piece).diagnostics());
        let pieces: Vec<_> = text.split(SEPARATOR).map(show).collect();
        assert_snapshot("errors", &name, &pieces.join(SEPARATOR));
    }
}

#[test]
fn examples_of_checks_do_what_they_say() {
    on_large_stack(|| {
        for check in checks::ALL {
            let example = |tag: &str| {
                let (_, rest) = check.doc.split_once(&format!("```tablegen,{tag}\n")).unwrap();
                evaluate(rest.split_once("```").unwrap().0)
            };
            assert_eq!(codes(&example("bad")), [check.code]);
            assert_eq!(example("good").diagnostics(), []);
        }
    });
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let messages =
        |it: &Evaluation| -> Vec<_> { it.diagnostics().into_iter().map(|it| it.message).collect() };
    for (name, text) in [fixture_files("records"), fixture_files("errors")].concat() {
        let clean = evaluate(&text);
        let saved = evaluate(&format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")));
        assert_eq!(json(&saved), json(&clean), "{name}");
        assert_eq!(messages(&saved), messages(&clean), "{name}");
    }
}

#[test]
fn views_of_records() {
    let text = "class A; class B<int n> : A { int x = n; } def op;
        multiclass M { def _a : B<1> { dag d = (op B<2>:$b, \"s\"); list<bit> l = [1, 0]; } }
        defm Outer : M;";
    let evaluation = evaluate(text);
    let def = evaluation.def("Outer_a").unwrap();
    assert_eq!(def.superclasses().collect::<Vec<_>>(), ["A", "B"]);
    assert!(def.is_a("A") && !def.is_anonymous() && def.get("absent").is_unset());
    assert_eq!(&text[def.location().unwrap().span.range()], "Outer");
    assert_eq!(evaluation.defs().nth(def.id()).unwrap().name(), "Outer_a");
    let flags: Vec<_> = def.get("l").items().map(|item| item.as_bool()).collect();
    assert_eq!(flags, [Some(true), Some(false)]);
    assert_eq!(def.get("d").dag_operator().unwrap().as_record().unwrap().name(), "op");
    let [(Some("b"), instance), (None, string)] = def.get("d").dag_args().collect::<Vec<_>>()[..]
    else {
        panic!("wrong arguments");
    };
    assert!(instance.as_record().unwrap().is_anonymous());
    assert_eq!(instance.as_record().unwrap().get("x").as_int(), Some(2));
    assert_eq!(string.as_str(), Some("s"));
}

#[test]
fn json_has_the_shape_of_llvm_tblgen() {
    let evaluation = evaluate("class C;\ndef a { bits<1> b; bits<1> c = b; dag d = (C<>:$n $x); }");
    let instance =
        serde_json::json!({"kind": "def", "def": "anonymous_0", "printable": "anonymous_0"});
    let json: serde_json::Value = serde_json::from_str(&json(&evaluation)).unwrap();
    assert_eq!(json["!instanceof"], serde_json::json!({"C": ["anonymous_0"]}));
    assert_eq!(
        json["a"],
        serde_json::json!({
            "!anonymous": false, "!fields": [], "!locs": ["main.td:2"], "!name": "a",
            "!superclasses": [],
            "b": [null],
            "c": [{"kind": "varbit", "var": "b", "index": 0, "printable": "b{0}"}],
            "d": {
                "kind": "dag", "operator": instance, "name": "n", "args": [[null, "x"]],
                "printable": "(anonymous_0:$n ?:$x)",
            },
        })
    );
}

#[test]
fn an_error_in_an_include_sits_on_the_include_line() {
    let (root, inner) =
        ("def A;\ninclude \"outer.td\"", "include \"absent.td\"\ndef B { int x = \"s\"; }");
    let project =
        Project::new(&[(ROOT, root), ("outer.td", "include \"inner.td\""), ("inner.td", inner)]);
    let evaluation = project.evaluate(ROOT, None);
    assert_eq!(codes(&evaluation), ["td-missing-include", "td-type-mismatch"]);
    assert_eq!(evaluation.missing_includes(), ["absent.td"]);
    assert_eq!(evaluation.sources().count(), 3);
    let diagnostic = &evaluation.diagnostics()[1];
    assert_eq!(&root[diagnostic.span.range()], "include \"outer.td\"");
    assert_eq!(diagnostic.related[0].path.as_deref(), Some(Path::new("inner.td")));
    assert_eq!(&inner[diagnostic.related[0].span.range()], "\"s\"");
}

#[test]
fn macros_from_the_request() {
    let mut project = Project::new(&[(ROOT, "#ifdef GIVEN\ndef A;\n#endif")]);
    assert!(project.evaluate(ROOT, None).def("A").is_none());
    project.defines.push("GIVEN".into());
    assert!(project.evaluate(ROOT, None).def("A").is_some());
}

#[test]
fn a_file_without_its_includes() {
    let text = "// include \"comment.td\"\n#ifdef X\ninclude \"a.td\"\n#endif\ninclude \"b.td\"\ndef A : B {";
    assert_eq!(tablegen::included_names(text), ["a.td", "b.td"]);
    let errors = tablegen::syntax_diagnostics(&source(ROOT, text), &ParseCache::default());
    assert_eq!(errors.iter().map(|it| &text[it.span.range()]).collect::<Vec<_>>(), ["{"]);
}

#[test]
fn outline() {
    fn show(items: &[OutlineItem], around: Span) -> String {
        let show_item = |item: &OutlineItem| {
            assert!(around.covers(item.span) && item.span.covers(item.name_span));
            format!("{:?} {} [{}]", item.kind, item.name, show(&item.children, item.span))
        };
        items.iter().map(show_item).collect::<Vec<_>>().join(", ")
    }
    let text = "class C<int p> { int f; } def broken : ;
        let f = 1 in { defset list<C> S = { foreach i = [1] in def A#i : C<i> { let f = 2; } } }
        multiclass M { def : C<0>; } defm X : M; defvar v = 1;";
    let items = tablegen::outline(&source(ROOT, text), &ParseCache::default());
    assert_eq!(
        show(&items, (0..text.len()).into()),
        "Class C [Parameter p [], Field f []], Def broken [], Defset S [Def A#i [Field f []]], \
         Multiclass M [Def def : C []], Defm X [], Variable v []"
    );
}

#[test]
fn cancellation() {
    let cancel = Cancel::default();
    cancel.cancel();
    assert!(Project::new(&[(ROOT, "def A;")]).try_evaluate(ROOT, None, &cancel).is_err());
}

#[test]
fn runaway_input_meets_a_limit() {
    let chain = |first: &str, link: fn(usize) -> String, count| {
        std::iter::once(first.to_owned()).chain((0..count).map(link)).collect::<String>()
    };
    let texts = [
        format!("defvar v = {}1{};", "[".repeat(20_000), "]".repeat(20_000)),
        format!("{}def A;", "if 1 then ".repeat(5_000)),
        format!("{}{}", "let x = 1 in {".repeat(3_000), "}".repeat(3_000)),
        "class C<int n> { int v = !add(1, !add(1, !add(1, !add(1, !add(1, C<n>.v))))); } defvar v = C<0>;".into(),
        "def op; defvar v = !foldl((op), !range(9999), d, i, (op d));".into(),
        "defvar v = !foldl(\"ab\", !range(99), s, i, s # s);".into(),
        "defvar v = !listsplat(0, 0x7FFFFFFFFFFFFFFF);".into(),
        "foreach i = 0...0x7FFFFFFFFFFFFFFF in def A#i;".into(),
        "defvar l = !range(999999); defvar v = !foreach(i, l, !size(!range(i)));".into(),
        "def A { bits<99999999> b; }".into(),
        chain("def op; defvar v0 = (op);", |i| format!("defvar v{} = (op v{i}, v{i});", i + 1), 99),
        chain("class C0;", |i| format!("class D{i} : C{i}; class E{i} : C{i}; class C{} : D{i}, E{i};", i + 1), 99),
        chain("def A {", |i| format!("int f{i};"), 30_001)
            + &chain("", |i| format!("let f{i} = f{};", i + 1), 30_000)
            + "}",
    ];
    on_large_stack(move || {
        for text in texts {
            assert_eq!(codes(&evaluate(&text)), ["td-limit"], "{}", &text[..text.len().min(80)]);
        }
        let mut project = Project::new(&[(ROOT, "include \"0.td\"")]);
        for i in 0..300 {
            project.set(&format!("{i}.td"), &format!("include \"{}.td\"", i + 1).repeat(2));
        }
        assert_eq!(codes(&project.evaluate(ROOT, None)), ["td-limit"]);
    });
}

#[test]
fn only_what_an_edit_affects_is_evaluated_again() {
    let base = "class Box<int n> { int size = n; } class Item { Box box = ?; int group = 0; }";
    let tail = "def Reader { int size = B.box.size; } def Twin { bit same = !eq(Box<1>, C.box); }";
    let mut text = "include \"base.td\"
        let group = 1 in {
          def A : Item { let box = Box<1>; }
          def B : Item { let box = Box<2>; }
          def : Item;
        }
        def C : Item { let box = Box<1>; }
        def Asks { bit found = !exists<Item>(\"New\"); }
        include \"tail.td\""
        .to_owned();
    let mut project = Project::new(&[(ROOT, &text), ("base.td", base), ("tail.td", tail)]);
    let mut last = project.evaluate(ROOT, None);
    for (old, new, count) in [
        ("include", "// Everything moves.\ninclude", 0),
        // `Box<1>` stays the same record, though its first user is gone.
        ("let box = Box<1>", "let box = Box<3>", 1),
        ("Box<2>", "Box<4>", 2),
        ("def A", "def : Item { let group = 2; }\ndef A", 1),
        ("def C", "def New : Item;\ndef C", 2),
        ("group = 1", "group = 3", 6),
        ("def C", "def Half :\ndef C", 1),
    ] {
        text = text.replacen(old, new, 1);
        project.set(ROOT, &text);
        last = project.evaluate(ROOT, Some(&last));
        assert_eq!(last.evaluated_statements(), count, "{new}");
        assert_eq!(last.def("Twin").unwrap().get("same").as_bool(), Some(true));
    }
    project.set("other.td", "def First; include \"base.td\" def D : Box<1>;");
    assert_eq!(project.evaluate("other.td", Some(&last)).evaluated_statements(), 2);
}

/// Statements that read and write a few names in every way, so that random ones interact.
const STATEMENTS: &[&str] = &[
    "class A;",
    "class A<int n = 1> { int x = n; }",
    "class A<int n = 2> { int x = n; assert n, \"zero\"; }",
    "class B : A<3> { A inner = A<x>; bit has = !exists<A>(\"b\"); }",
    "class L { A found = !cast<A>(\"a\"); list<A> all = !instances<A>(); }",
    "def a : A;",
    "def a : A<0>;",
    "def b : B { let x = a.x; }",
    "def c : L;",
    "def d { A one = A<1>; int y = B<>.inner.x; string s = !cast<string>(one); }",
    "def e { bit same = !eq(A<1>, d.one); A again = !cast<A>(d.s); L l = L<>; }",
    "def : A { string name = \"n\"; }",
    "defvar v = 1;",
    "defvar v = 2;",
    "def f : A<v>;",
    "deftype T = int;",
    "def g { T t = v; list<A> members = S; }",
    "multiclass M<int n> { def _m : A<n>; def : B; }",
    "defm a : M<v>;",
    "defm : M<4>;",
    "foreach i = 0...v in def h#i : A<!add(i, 1)>;",
    "if !exists<A>(\"a\") then def yes; else def no;",
    "let x = v in { defvar v = 7; def i : A<v>; }",
    "let x = 5 in {\ninclude \"part.td\"\n}",
    "defset list<A> S = { def j : A;\ninclude \"part.td\"\n}",
    "include \"part.td\"",
    "#define X",
    "#ifdef X\ndefvar v = 3;\n#endif",
];

#[derive(Clone, Debug)]
enum Edit {
    InsertLine(&'static str),
    RemoveLine,
    Type(&'static str),
    Delete(usize),
    Undo,
}

fn edits() -> impl Strategy<Value = Vec<(bool, usize, Edit)>> {
    const KEYS: &[&str] =
        &["{", "}", ";", "\"", "[{", "/*", "//", "#", "<", "q", "1", " ", "\n", "é"];
    let edit = prop_oneof![
        5 => proptest::sample::select(STATEMENTS).prop_map(Edit::InsertLine),
        2 => Just(Edit::RemoveLine),
        1 => proptest::sample::select(KEYS).prop_map(Edit::Type),
        1 => (1..9_usize).prop_map(Edit::Delete),
        3 => Just(Edit::Undo),
    ];
    proptest::collection::vec((proptest::bool::weighted(0.8), 0..100_000_usize, edit), 1..20)
}

fn edited(text: &str, position: usize, edit: &Edit) -> String {
    let at = text.floor_char_boundary(position % (text.len() + 1));
    let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1);
    let (range, new) = match edit {
        Edit::InsertLine(line) => (line_start..line_start, format!("{line}\n")),
        Edit::RemoveLine => (line_start..line_end, String::new()),
        Edit::Type(key) => (at..at, (*key).to_owned()),
        Edit::Delete(length) => (at..text.ceil_char_boundary(at + length), String::new()),
        Edit::Undo => (at..at, String::new()),
    };
    format!("{}{new}{}", &text[..range.start], &text[range.end..])
}

fn check_edits(root: &str, edits: &[(bool, usize, Edit)]) {
    let observe = |it: &Evaluation| {
        (json(it), it.diagnostics(), it.defs().map(|def| def.location()).collect::<Vec<_>>())
    };
    let mut project = Project::new(&[(ROOT, root), ("part.td", "def : A<8>;\n")]);
    let mut last = project.evaluate(ROOT, None);
    let mut history = Vec::new();
    for (is_in_root, position, edit) in edits {
        if let Edit::Undo = edit {
            project.files = history.pop().unwrap_or(project.files);
        } else {
            history.push(project.files.clone());
            let name = if *is_in_root { ROOT } else { "part.td" };
            project.set(name, &edited(&project.files[name], *position, edit));
        }
        last = project.evaluate(ROOT, Some(&last));
        let fresh = Project { files: project.files.clone(), ..Project::default() };
        assert_eq!(observe(&last), observe(&fresh.evaluate(ROOT, None)), "{:#?}", project.files);
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn edits_give_the_result_of_a_fresh_evaluation(
        rest in proptest::sample::subsequence(&STATEMENTS[7..], 8..STATEMENTS.len() - 7),
        edits in edits(),
    ) {
        let start = [1, 3, 4, 5].map(|index| STATEMENTS[index]);
        check_edits(&[&start[..], &rest].concat().join("\n"), &edits);
    }

    #[test]
    fn edited_fixtures_give_the_result_of_a_fresh_evaluation(
        (_, text) in proptest::sample::select(fixture_files("records")),
        edits in edits(),
    ) {
        on_large_stack(move || check_edits(&text, &edits));
    }
}
