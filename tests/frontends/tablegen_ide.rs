//! The editor's features in TableGen, on projects in which each `‸` is a cursor.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use mlir_analyzer::base::{Cancel, Span};
use mlir_analyzer::ide::{
    self, Completion, Hierarchy, Place, Relation, Search, Snapshot, SnippetPart,
};
use mlir_analyzer::workspace::{MlirChoice, Settings, Workspaces};
use serde_json::{Value, json};

use crate::client::{Client, at, document, edited, place, range};
use crate::folder::{BUNDLED, Folder, installed_mlir};

const CURSOR: &str = "‸";

const BASE: &str = r#"#ifndef BASE
#define BASE
// A unit that executes instructions.
class Unit<int lanes = 1> { int width = lanes; }
def Alu : Unit<4>;
def Fpu : Unit;

// One machine instruction.
class Inst<string mnemonic, Unit where, int cost = 1> {
  string text = mnemonic;
  // In cycles.
  int latency = !mul(cost, where.width);
  Unit unit = where;
  list<Unit> helpers = [];
}
multiclass Pair<string stem> {
  def _r : Inst<stem # "r", Alu>;
  def _i : Inst<stem # "i", Alu> { bit hasImmediate = true; }
}
#endif
"#;

/// As much of ODS as the features look at.
const ODS: &str = r#"def ins; def outs;
class Dialect { string name = ?; string cppNamespace = "toy"; }
class TypeConstraint; def I32 : TypeConstraint;
class AllTypesMatch<list<string> names> { list<string> values = names; }
class Builder<dag parameters> { dag params = parameters; }
class Op<Dialect dialect, string mnemonic, list<AllTypesMatch> props = []> {
  Dialect opDialect = dialect; string opName = mnemonic;
  string summary = ""; string description = ""; string assemblyFormat = ?;
  dag arguments = (ins); dag results = (outs); list<Builder> builders = [];
}
class AttrOrTypeDef { string assemblyFormat = ?; dag parameters = (ins); }
class Pat<dag source, dag result>;
def Toy : Dialect { let name = "toy"; }
"#;

struct Project {
    folder: Folder,
    /// Of the first file.
    snapshot: Snapshot,
    cursors: Vec<u32>,
}

impl Project {
    /// `base.td` and `ods.td` are there too.
    fn new(files: &[(&str, &str)]) -> Self {
        Self::with_mlir(files, MlirChoice::Bundled)
    }

    fn with_mlir(files: &[(&str, &str)], mlir: MlirChoice) -> Self {
        let folder = Folder::new(&[("mlir-analyzer.toml", ""), ("base.td", BASE), ("ods.td", ODS)]);
        files.iter().for_each(|(name, text)| folder.write(name, text.replace(CURSOR, "")));
        let (name, fixture) = files[0];
        let (path, text) = (Arc::from(folder.path(name)), &*fixture.replace(CURSOR, ""));
        let workspace =
            Workspaces::new(Settings { mlir: Some(mlir), ..Settings::default() }).of(&path);
        let analysis =
            workspace.analyze_tablegen(&path, text, None, &Cancel::default()).unwrap().into();
        let cursors = fixture.match_indices(CURSOR).enumerate();
        let cursors = cursors.map(|(count, (at, _))| (at - count * CURSOR.len()) as u32).collect();
        Self {
            folder,
            snapshot: Snapshot { workspace, path, text: text.into(), analysis },
            cursors,
        }
    }

    fn of(fixture: &str) -> Self {
        Self::new(&[("main.td", fixture)])
    }

    fn locate<'a>(&'a self, place: &'a Place) -> (&'a Path, Span) {
        match place {
            Place::InFile(span) => (&self.snapshot.path, *span),
            Place::Elsewhere(location) => (&location.path, location.span),
        }
    }

    /// The lines of a place, with brackets around it.
    fn marked(&self, place: &Place) -> String {
        let (path, span) = self.locate(place);
        let text = std::fs::read_to_string(path).unwrap();
        let before = text[..span.start as usize].rsplit('\n').next().unwrap().trim_start();
        let after = text[span.end as usize..].lines().next().unwrap_or_default();
        let file = matches!(place, Place::Elsewhere(_))
            .then(|| format!("{}: ", path.file_name().unwrap().display()));
        format!("{}{before}⟦{}⟧{after}", file.unwrap_or_default(), &text[span.range()])
    }

    fn at_cursors(&self, ask: impl Fn(&Snapshot, u32) -> Vec<String>) -> String {
        let mut shown = String::new();
        for &cursor in &self.cursors {
            writeln!(
                shown,
                "{}",
                self.marked(&Place::InFile(Span::at(cursor))).replace("⟦⟧", CURSOR)
            )
            .unwrap();
            ask(&self.snapshot, cursor)
                .iter()
                .for_each(|line| writeln!(shown, "    {line}").unwrap());
        }
        shown
    }

    fn definitions(&self) -> String {
        self.at_cursors(|snapshot, at| {
            ide::definition(snapshot, at).iter().map(|it| self.marked(it)).collect()
        })
    }

    fn references(&self) -> String {
        self.at_cursors(|snapshot, at| {
            ide::references(snapshot, at, &Search::default())
                .iter()
                .map(|it| self.marked(&it.place))
                .collect()
        })
    }

    fn hovers(&self) -> String {
        self.at_cursors(|snapshot, at| {
            let page = ide::hover(snapshot, at).map(|it| it.page.plain_text()).unwrap_or_default();
            page.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect()
        })
    }

    fn refusal(&self, name: &str) -> String {
        ide::rename(&self.snapshot, self.cursors[0], name, &Search::default()).unwrap().unwrap_err()
    }

    fn rename(&self, name: &str) {
        let edits = ide::rename(&self.snapshot, self.cursors[0], name, &Search::default());
        for (place, name) in edits.unwrap().unwrap().iter().rev() {
            let (path, span) = self.locate(place);
            let mut text = std::fs::read_to_string(path).unwrap();
            text.replace_range(span.range(), name);
            std::fs::write(path, text).unwrap();
        }
    }

    /// Without the places of the records, and with `old` spelt as `new`.
    fn records(&self, root: &str, old: &str, new: &str) -> Value {
        let run = self.folder.run(&["records", BUNDLED, root]);
        assert_eq!(run.status, 0, "{}", run.stderr);
        let mut records: Value = serde_json::from_str(&run.stdout.replace(old, new)).unwrap();
        records
            .as_object_mut()
            .unwrap()
            .values_mut()
            .filter_map(Value::as_object_mut)
            .for_each(|it| drop(it.remove("!locs")));
        records
    }
}

#[test]
fn definitions() {
    let project = Project::of(
        r#"include "ba‸se.td"
        class Later;
        class Holder<Lat‸er later>;
        class Later { int size = 0; }
        deftype Count = int;
        defvar units = [A‸lu, Fpu];
        class Slow<Cou‸nt extra> : In‸st<"slow", Fpu, co‸st = ext‸ra> {
          let late‸ncy = !foldl(0, uni‸ts, sum, each, !add(su‸m, each.wid‸th));
          int twice = !mul(2, lat‸ency);
        }
        defm ADD : Pa‸ir<"add">;
        def Alias { bit b = ADD‸_i.hasImm‸ediate; Unit u = !cast<Unit>("Fp‸u"); }
        foreach u = units in def Use # ‸u : Slow<u.wi‸dth>;
        defset list<Inst> all = { def Nop : Slow<0>; }
        let te‸xt = "x" in {
          defvar Alu = 2;
          defm SUB : Pair<"sub">;
          def Late : Slow<A‸lu> { string own = "a" # Fp‸u; int n = !size(al‸l); }
        }"#,
    );
    insta::assert_snapshot!(project.definitions());
}

#[test]
fn definitions_in_half_typed_code_and_in_fragments() {
    let broken = Project::of(
        "include \"base.td\"
class Open<int depth, : In‸st<\"x\", Al‸u {
  int own = !add(dep‸th, ;
  let lat‸ency =
def Next : Op‸en<1> { let ow‸n = 2; }
def Last : Inst<\"y\", Fp‸u",
    );
    let fragment = Project::new(&[
        ("part.td", "def Mul : In‸st<\"mul\", Al‸u> { let lat‸ency = 3; }"),
        ("all.td", "include \"base.td\"\ninclude \"part.td\""),
    ]);
    insta::assert_snapshot!(broken.definitions() + &fragment.definitions());
}

#[test]
fn statements_that_an_ifdef_hides() {
    let project = Project::of(
        "include \"base.td\"
        #ifdef WIDE
        def Vector : Inst<\"wide\", F‸pu>;
        #else
        def Vec‸tor : Inst<\"narrow\", Alu>;
        #endif",
    );
    insta::assert_snapshot!(project.references());
}

#[test]
fn dag_names() {
    let project = Project::of(
        r#"include "ods.td"
        class Binary<string name> : Op<Toy, name, [AllTypesMatch<["lhs", "rhs"]>]> {
          let assemblyFormat = "$l‸hs `,` $rhs attr-dict";
        }
        def Add : Binary<"add"> { let arguments = (ins I32:$lhs, I32:$rhs); }
        defvar shared = (ins I32:$mask);
        def Neg : Op<Toy, "input", [AllTypesMatch<["input", "out"]>]> {
          let description = "Negates $input.";
          let arguments = !con((ins I32:‸$input), shared);
          let results = (outs I32:$out);
          let builders = [Builder<(ins "Value":$inp‸ut)>];
          let assemblyFormat = [{ $input $ma‸sk `:` type($input) }];
        }
        def : Pat<(Neg:$first $x, $_), (Add $‸x, $first__0)>;
        def : Pat<(Neg:$first $x, $_), (Add $x, $fir‸st__0)>;"#,
    );
    insta::assert_snapshot!(project.references());
}

#[test]
fn hovers() {
    let plain = Project::of(
        r#"include "base.td"
        // Adds two numbers.
        def A‸dd : In‸st<"add", A‸lu, co‸st = !a‸dd(1, 1)> {
          let help‸ers = [Unit<2>, Fpu];
          int slack = late‸ncy;
        }
        defvar wid‸ths = !foreach(u, [Alu, Fpu], u.width); // Of each unit.
        defm S‸UB : Pair<"sub">;"#,
    );
    let op = Project::of(
        r#"include "ods.td"
        def Toy_N‸egOp : Op<Toy, "neg"> {
          let summary = "Negation";
          let description = [{
            Flips the *sign*.
          }];
          let arguments = (ins I32:$input);
          let assemblyFormat = "$in‸put attr-dict";
        }"#,
    );
    insta::assert_snapshot!(plain.hovers() + &op.hovers());
}

#[test]
fn references_across_files_and_languages() {
    let plain = Project::new(&[
        ("main.td", "include \"base.td\"\ndef Add : Inst<\"add\", F‸pu> { let te‸xt = \"+\"; }"),
        ("all.td", "include \"base.td\"\ninclude \"part.td\""),
        ("part.td", "let text = \"\" in def Mul : Inst<\"Fpu\", Fpu>; // Fpu"),
        ("unrelated.td", "def Fpu { string text = \"\"; }"),
    ]);
    let op = Project::new(&[
        ("main.td", "include \"ods.td\"\ndef N‸eg : Op<Toy, \"neg\">;\ndef : Pat<(Neg), (Neg)>;"),
        ("a.mlir", "toy.neg\ntoy.negate\n"),
        (
            "a.pdll",
            "// op<toy.neg>\nPattern => erase op<toy.neg>;\nPattern => erase op<toy.negate>;",
        ),
    ]);
    insta::assert_snapshot!(plain.references() + &op.references());
}

#[test]
fn references_to_a_pass_are_in_pipelines_and_in_tablegen() {
    let Some(include) = installed_mlir() else { return };
    let files = [
        (
            "main.td",
            "include \"mlir/Pass/PassBase.td\"\ndef Ti‸dy : Pass<\"tidy\">;\ndefvar all = [Tidy];",
        ),
        ("a.mlir", "// RUN: mlir-opt --tidy %s\n"),
    ];
    let found = Project::with_mlir(&files, MlirChoice::Folder(include.into())).references();
    assert!(found.contains("[⟦Tidy⟧]") && found.contains("--⟦tidy⟧"), "{found}");
}

#[test]
fn renaming_changes_nothing_but_the_name() {
    const MAIN: &str = r#"include "base.td"
        include "part.td"
        class Timed { int latency = 0; }
        def Add : Inst<"add", Fpu, cost = 2> { let latency = !cast<Unit>("Fpu").width; }
        def Both : Timed, Inst<"both", Fpu>;
        def Clock : Timed { let latency = 9; }"#;
    const PART: &str = r#"let latency = 5 in defm SUB : Pair<"sub">;
        def Mul : Inst<"mul", Fpu> { int twice = !add(latency, SUB_r.latency); }"#;
    const OTHER: &str =
        "include \"base.td\"\ndef Div : Inst<\"div\", Fpu, cost = 8> { let latency = 3; }";
    // The new names sort as the old ones do.
    for (old, new) in
        [("Inst", "Instr"), ("latency", "latencies"), ("Fpu", "Fpu2"), ("cost", "costs")]
    {
        let main = MAIN.replacen(old, &format!("{CURSOR}{old}"), 1);
        let project = Project::new(&[("main.td", &main), ("part.td", PART), ("other.td", OTHER)]);
        let before = ["main.td", "other.td"].map(|root| project.records(root, old, new));
        project.rename(new);
        assert_eq!(["main.td", "other.td"].map(|root| project.records(root, new, new)), before);
        assert!(std::fs::read_to_string(project.folder.path("other.td")).unwrap().contains(new));
    }
}

#[test]
fn renamings_that_are_refused() {
    let cases = [
        ("def A : ‸Unit;", "Inst"),
        ("def A : ‸Unit;", "class"),
        ("def A : Inst<\"a\", ‸Alu>;", "Fpu"),
        ("def A : Unit { int ‸own = 1; }", "width"),
        ("class A<Unit ‸u> : Inst<\"a\", Alu> { int w = u.width; }", "Alu"),
        ("class A<int n> { Unit u = ‸Fpu; }", "n"),
        ("def ‸A1 : Unit; def B { Unit u = !cast<Unit>(\"A\" # 1); }", "A2"),
        ("defm A : Pair<\"a\">; defvar x = ‸A_r;", "B"),
        ("def A { dag d = (Alu $‸a, $b); }", "$b"),
    ];
    let refusal = |(code, name)| {
        format!(
            "{code} → {name}\n    {}\n",
            Project::of(&format!("include \"base.td\"\n{code}")).refusal(name)
        )
    };
    insta::assert_snapshot!(cases.map(refusal).concat());

    let elsewhere = Folder::new(&[("far.td", "class Far;")]);
    let project = Project::of(&format!("include {:?}\ndef A : ‸Far;", elsewhere.path("far.td")));
    assert!(project.refusal("Near").starts_with("`Far` is defined outside the workspace"));
}

fn offered(project: &Project) -> String {
    let written = |item: &Completion| {
        let part = |part: &SnippetPart| match part {
            SnippetPart::Text(text) => text.clone(),
            SnippetPart::Placeholder(text) => format!("⟦{text}⟧"),
        };
        item.snippet.as_ref().map_or(item.label.clone(), |parts| parts.iter().map(part).collect())
    };
    project.at_cursors(|snapshot, at| {
        let items = |found: ide::Completions| {
            found.items.iter().take(12).map(written).collect::<Vec<_>>().join("  ")
        };
        ide::completions(snapshot, at).map(items).into_iter().collect()
    })
}

#[test]
fn completions() {
    let plain = [
        "‸",
        "def A : ‸\ndef B : Unit;",
        "def A : Unit, In‸",
        "defm A : ‸",
        "def A : Inst<\"a\", ‸",
        "class A<Unit u, int n> : Inst<\"a\", ‸> {}",
        "def A : Inst<\"a\", Alu> {\n  let ‸\n}",
        "def A : Inst<\"a\", Alu> {\n  let helpers = [Fpu, ‸\n\ndef B : Unit;",
        "def A : Unit {\n  ‸\n}",
        "class A<list<U‸",
        "class A<Inst i> { int n = i.unit.‸ }",
        "defm A : Pair<\"a\">;\ndefvar x = A_r.‸",
        "let ‸ in {\n  def A : Unit;\n}",
        "let width = 1 in {\n  defvar n = 1;\n  def A : Unit<‸\n}",
        "multiclass M<int n> {\n  foreach i = 0...3 in\n    def x#i : Unit<!add(‸\n}",
        "defvar x = !ca‸",
        "defvar x = !cast<Unit>(\"‸\");",
        "include \"‸",
        "// def A : ‸\ndef B : Inst<\"‸\", Alu>;",
    ];
    let ods = [
        "def A : Op<Toy, \"a\"> {\n  let results = (outs ‸\n}",
        "def A : Op<Toy, \"a\"> {\n  let arguments = (ins I32:$lhs, I32:$rhs);\n  let assemblyFormat = \"$lhs `‸,` $‸\";\n}",
        "def A : Op<Toy, \"a\"> {\n  let results = (outs I32:$out);\n  let assemblyFormat = [{ att‸ }]\n",
        "def A : AttrOrTypeDef {\n  let parameters = (ins \"int\":$n);\n  let assemblyFormat = \"‸",
        "def A : Op<Toy, \"a\">;\ndef : Pat<(A $x, $y), (A $‸",
    ];
    let with = |file| move |code| offered(&Project::of(&format!("include \"{file}\"\n{code}")));
    let fragment = Project::new(&[
        ("part.td", "def A : ‸"),
        ("all.td", "include \"base.td\"\ninclude \"part.td\""),
    ]);
    insta::assert_snapshot!(
        plain.map(with("base.td")).concat()
            + &ods.map(with("ods.td")).concat()
            + &offered(&fragment)
    );
}

#[test]
fn signatures_and_hints() {
    let project = Project::of(
        r#"include "base.td"
        def A : Inst<‸"a" ‸, Unit<‸>‸, cost = ‸2>‸;
        class B<Unit where> : Inst<!substr("b", ‸1), where>;
        def C : Inst<"c", ‸"#,
    );
    let signatures = project.at_cursors(|snapshot, at| {
        let marked = |mut help: ide::SignatureHelp| {
            let active = help.parameters[help.active.unwrap()];
            help.label.replace_range(active.range(), &format!("⟦{}⟧", &help.label[active.range()]));
            help.label
        };
        ide::signature_help(snapshot, at).map(marked).into_iter().collect()
    });
    let mut hinted = project.snapshot.text.to_string();
    for hint in ide::inlay_hints(&project.snapshot, Span::from(0..hinted.len())).iter().rev() {
        hinted.insert_str(hint.offset as usize, &format!("⟦{}⟧", hint.label));
    }
    insta::assert_snapshot!(signatures + "\n" + &hinted);
}

#[test]
fn structure() {
    let project = Project::of(
        r#"// Two lines
// of comment.
#ifndef MAIN
include "base.td"
include "missing.td"
class Wide<int n> : Unit<!add(‸n, 1)> {
  code text = [{
    // No comment.
  }];
}
def Half : ‸Wide<
#endif"#,
    );
    let Project { snapshot, cursors, .. } = &project;
    let (text, mut shown) = (snapshot.text.to_string(), String::new());
    let mut show = |what: String, span: Span| {
        writeln!(shown, "{what:20} {}", text[span.range()].replace('\n', "⏎")).unwrap()
    };
    ide::folds(snapshot).iter().for_each(|it| show(format!("fold {:?}", it.kind), it.span));
    ide::links(snapshot).iter().for_each(|it| show("link".into(), it.span));
    ide::selections(snapshot, cursors[0]).iter().for_each(|it| show("selection".into(), *it));
    ide::tokens(snapshot, Span::from(0..text.len()))
        .iter()
        .for_each(|it| show(format!("token {:?}", it.kind), it.span));
    ide::outline(snapshot).iter().for_each(|it| show("outline".into(), it.name_span));
    for highlight in ide::highlights(snapshot, cursors[1]) {
        writeln!(shown, "highlight {}", project.marked(&highlight.place)).unwrap();
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn hierarchy_and_workspace_symbols() {
    let Project { snapshot, cursors, folder: _folder } = Project::new(&[
        ("main.td", "include \"base.td\"\nclass Vector : ‸Unit;"),
        (
            "other.td",
            "include \"base.td\"\nclass Tag;\ndef Vliw : Tag, Unit { Unit next = Unit<2>; }",
        ),
    ]);
    let search = &Search::default();
    let related = |node, relation| {
        ide::relatives(&snapshot, node, relation, search)
            .into_iter()
            .map(|it| it.node)
            .collect::<Vec<_>>()
    };
    let names = |nodes: &[ide::Node]| nodes.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    let unit = ide::hierarchy_node(&snapshot, cursors[0], Hierarchy::Types).unwrap();
    let subtypes = related(&unit, Relation::Subtypes);
    assert_eq!(names(&subtypes), ["Alu", "Fpu", "Vector", "Vliw"]);
    assert_eq!(names(&related(&subtypes[3], Relation::Supertypes)), ["Tag", "Unit"]);
    assert_eq!(
        names(&ide::workspace_symbols([&*snapshot.workspace].into_iter(), "v", search)),
        ["Vliw", "Vector"]
    );
}

#[test]
fn every_request_survives_every_prefix() {
    let text = format!(
        "{BASE}{ODS}def A : Op<Toy, \"é\"> {{ let arguments = (ins I32:$a, $b); bits<2> b = {{0, 1}}; let b{{0...1}} = [1][0]; let assemblyFormat = [{{ $a é }}]; }}\r\n"
    );
    let Project { mut snapshot, folder: _folder, .. } = Project::of("");
    for end in (0..text.len()).filter(|&end| text.is_char_boundary(end)) {
        // Without a part in the middle too, so that what follows the mistake is read.
        let text =
            &*format!("{}{}", &text[..end], if end % 2 == 0 { "" } else { "\n}\ndef Z : Unit;" })
                .replace("#ifndef BASE\n", "");
        let analysis = snapshot.workspace.analyze_tablegen(
            &snapshot.path,
            text,
            Some(&snapshot.analysis),
            &Cancel::default(),
        );
        snapshot = Snapshot { text: text.into(), analysis: analysis.unwrap().into(), ..snapshot };
        let (whole, at) =
            (Span::from(0..text.len()), text.floor_char_boundary(end.saturating_sub(13)) as u32);
        assert!(ide::completions(&snapshot, at).is_none_or(|it| it.span.end == at));
        assert!(
            ide::hover(&snapshot, at)
                .is_none_or(|it| it.span.touches(at) || it.span.start == at + 1)
        );
        assert!(
            ide::tokens(&snapshot, whole).iter().all(|it| !text[it.span.range()].contains(' '))
        );
        assert!(ide::folds(&snapshot).iter().all(|it| whole.covers(it.span)));
        assert!(ide::outline(&snapshot).iter().all(|it| it.span.covers(it.name_span)));
        drop((
            ide::signature_help(&snapshot, at),
            ide::selections(&snapshot, at),
            ide::inlay_hints(&snapshot, whole),
        ));
    }
}

#[test]
fn through_the_protocol() {
    let text =
        "include \"base.td\"\r\ndef Add : Inst<\"add\", Fpu> {\r\n  let latency = 2;\r\n}\r\n";
    let folder = Folder::new(&[("base.td", BASE), ("main.td", text)]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("main.td"));
    client.open(uri, text);
    assert_eq!(place(&client.definition(uri, 2, 8)), "base.td:11:6-13");
    assert!(client.hover(uri, 2, 8).contains("In cycles."));
    assert_eq!(client.references(uri, 1, 23), ["base.td:5:4-7", "main.td:1:22-25"]);

    let mut ask = |method: &str, mut params: Value, more: Value| {
        params.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        let mut answer = client.request(method, params);
        if answer["error"].is_null() {
            answer["result"].take()
        } else {
            answer["error"]["message"].take()
        }
    };
    let mut of_text = |method: &str, params: Value, more: Value| {
        ask(&format!("textDocument/{method}"), params, more)
    };
    let renamed = of_text("rename", at(uri, 1, 11), json!({ "newName": "Instr" }));
    assert!(
        edited(BASE, renamed["changes"][folder.uri("base.td")].as_array().unwrap())
            .contains("def _r : Instr<")
    );
    assert!(
        of_text("rename", at(uri, 1, 11), json!({ "newName": "Unit" }))
            .as_str()
            .unwrap()
            .contains("clash")
    );
    assert_eq!(of_text("prepareRename", at(uri, 1, 11), Value::Null), range(1, [10, 14]));
    assert_eq!(
        of_text("documentHighlight", at(uri, 1, 5), Value::Null)[0]["range"],
        range(1, [4, 7])
    );
    assert_eq!(of_text("completion", at(uri, 2, 6), Value::Null)["items"][0]["label"], "text");
    assert_eq!(of_text("signatureHelp", at(uri, 1, 22), Value::Null)["activeParameter"], 1);
    assert_eq!(
        of_text("inlayHint", document(uri), json!({ "range": range(1, [0, 28]) }))[1]["label"],
        "where:"
    );
    assert_eq!(
        of_text("documentLink", document(uri), Value::Null)[0]["target"],
        folder.uri("base.td")
    );
    assert_eq!(of_text("foldingRange", document(uri), Value::Null)[0]["startLine"], 1);
    assert_eq!(of_text("documentSymbol", document(uri), Value::Null)[0]["name"], "Add");
    assert_eq!(
        of_text("semanticTokens/full", document(uri), Value::Null)["data"]
            .as_array()
            .unwrap()
            .len(),
        4 * 5
    );
    let positions = json!({ "positions": [{ "line": 1, "character": 23 }] });
    assert_eq!(of_text("selectionRange", document(uri), positions)[0]["range"], range(1, [22, 25]));
    let item = of_text("prepareTypeHierarchy", at(uri, 1, 5), Value::Null)[0].take();
    assert_eq!(
        ask("typeHierarchy/supertypes", json!({ "item": item }), Value::Null)[0]["name"],
        "Inst"
    );
    assert_eq!(ask("workspace/symbol", json!({ "query": "pair" }), Value::Null)[0]["name"], "Pair");
}
