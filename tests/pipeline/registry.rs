//! Passes as read from TableGen and from a tool's help.

use mlir_analyzer::registry::pass::{Anchor, PassDef, Passes, ToolFacts};

use crate::support::{definitions, described, tool_facts};

#[test]
fn from_records() {
    insta::assert_snapshot!(described(&definitions()));
}

#[test]
fn from_help() {
    let ToolFacts { passes, flags } = tool_facts();
    let flags: Vec<_> = flags.iter().map(|(name, flag)| format!("{name}: {flag:?}")).collect();
    insta::assert_snapshot!(format!("{}\n{}", described(&passes), flags.join("\n")));
}

#[test]
fn docs_are_read_and_serialised() {
    let passes = definitions();
    let pass = passes.iter().find(|pass| pass.name == "canonicalize").unwrap();
    assert_eq!(pass.docs.summary, "Tidies the IR");
    assert_eq!(pass.docs.description, "Folds until nothing changes.");
    assert_eq!(pass.options[0].docs.summary, "Where to start");
    let source = include_str!("fixtures/passes.td");
    assert_eq!(&source[pass.docs.location.as_ref().unwrap().span.range()], "Canonicalize");

    let json = serde_json::to_string(&passes).unwrap();
    let restored: Vec<PassDef> = serde_json::from_str(&json).unwrap();
    assert_eq!(restored, passes);
}

#[test]
fn tool_facts_survive_serialisation() {
    let json = serde_json::to_string(&tool_facts()).unwrap();
    assert_eq!(serde_json::from_str::<ToolFacts>(&json).unwrap(), tool_facts());
}

#[test]
fn the_last_definition_wins() {
    let on = |op: &str| Anchor::Op(op.to_owned());
    let cse = |op| PassDef { name: "cse".to_owned(), anchor: on(op), ..PassDef::default() };
    let passes = Passes::new(vec![cse("a.first"), cse("a.last")], tool_facts());
    assert_eq!(passes.get("cse").unwrap().anchor, on("a.last"));
    assert!(passes.iter().map(|pass| &pass.name).is_sorted());
}
