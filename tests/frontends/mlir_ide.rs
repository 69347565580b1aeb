//! The editor's features in MLIR, on fixtures in which each `‸` is a cursor.

use std::fmt::Write;

use mlir_analyzer::base::Span;
use mlir_analyzer::ide::{
    self, Hierarchy, Place, Reference, Relation, Search, Snapshot, SnippetPart,
};

use crate::features::{CURSOR, at_cursors, marked, snapshot};

/// What `show` makes of each cursor, under the cursor's line.
pub fn each_cursor(fixture: &str, show: impl Fn(&Snapshot, &str, u32) -> Vec<String>) -> String {
    let text = &fixture.replace(CURSOR, "");
    let (snapshot, mut shown) = (snapshot("a.mlir", text), String::new());
    for (count, (at, _)) in fixture.match_indices(CURSOR).enumerate() {
        let offset = (at - count * CURSOR.len()) as u32;
        writeln!(shown, "{}", marked(text, Span::at(offset)).replace("⟦⟧", CURSOR)).unwrap();
        show(&snapshot, text, offset).iter().for_each(|it| writeln!(shown, "    {it}").unwrap());
    }
    shown
}

/// Each line is typed on its own, where `template` has `$`. `⏎` breaks it.
fn each_line(template: &str, lines: &str, show: fn(&Snapshot, &str, u32) -> Vec<String>) -> String {
    lines
        .lines()
        .map(|line| each_cursor(&template.replace('$', &line.trim().replace('⏎', "\n")), show))
        .collect()
}

fn whole(text: &str) -> (Snapshot, Span) {
    (snapshot("a.mlir", text), Span::from(0..text.len()))
}

/// `text`, with each label at its offset.
fn inserted(text: &str, labels: impl DoubleEndedIterator<Item = (u32, String)>) -> String {
    labels.rfold(text.to_owned(), |mut text, (offset, label)| {
        text.insert_str(offset as usize, &label);
        text
    })
}

const NAMES: &str = r#"
#m‸ap = affine_map<(i) -> (i)>
#maps = [#map]
module @in‸ner {
  func.func private @"a b‸"(i32) -> (i32, i32)
}
func.func @"a b"(%‸x: i32) attributes {m = #map, r = @inner::@"a b", o = #acme.ref<@inner>} {
  %r‸:2 = "acme.pair"(%x) : (i32) -> (i32, i32)
  cf.br ^ne‸xt(%r#1 : i32)
^next(%y: i32):
  acme.loop %‸i = %r#0 { acme.use %i, %x } else { acme.use %i }
  arith.addi %x,
  cf.br ^next(%y : i32)
}
func.func @other(%x: i32) {
  acme.spawn @ot‸her
  ret‸urn
}
"#;

#[test]
fn references_respect_scopes() {
    insta::assert_snapshot!(each_cursor(NAMES, |snapshot, text, offset| {
        let found = ide::references(snapshot, offset, &Search::default());
        assert_eq!(found, ide::highlights(snapshot, offset));
        let line = |Reference { place, is_definition }| {
            let Place::InFile(span) = place else { panic!("{place:?}") };
            format!("{} {}", if is_definition { "defined" } else { "used   " }, marked(text, span))
        };
        found.into_iter().map(line).collect()
    }));
}

const CALLS: &str = "
func.func private @le‸af()
func.func @mid‸dle() {
  call @leaf() : () -> ()
  %f = constant @leaf : () -> ()
  call @middle() : () -> ()
  return
}
acme.task @t‸op {
  acme.spawn @middle
  acme.call @leaf(
}
memref.global @no‸t_callable : memref<f32>
";

#[test]
fn call_hierarchy() {
    insta::assert_snapshot!(each_cursor(CALLS, |snapshot, text, offset| {
        let node = ide::hierarchy_node(snapshot, offset, Hierarchy::Calls);
        let mut lines = Vec::new();
        for (node, relation) in
            node.iter().flat_map(|it| [(it, Relation::Callers), (it, Relation::Callees)])
        {
            for relative in ide::relatives(snapshot, node, relation, &Search::default()) {
                let call =
                    |&span| format!("{relation:?} {}: {}", relative.node.name, marked(text, span));
                lines.extend(relative.calls.iter().map(call));
            }
        }
        lines
    }));
}

const BODY: &str = r#"
!word = i32
#identity = affine_map<(i) -> (i)>
module @kernels { func.func private @"deep one"() }
func.func private @callee(f32, index) -> f32
func.func @elsewhere(%hidden: f32) { return }
func.func @f(%flag: i1, %real: f32, %count: index, %buffer: memref<4xf32>, %w: !word) -> f32 {
  %pair:2 = "acme.split"() {style = !acme.fancy<1>} : () -> (i32, f32)
  scf.if %flag {
    %ended = arith.constant 1 : i32
  }
  $
  %later = arith.constant 1 : i32
  cf.br ^exit
^exit:
  return %real : f32
}
#here = loc("a":1:1)
"#;

fn completions(snapshot: &Snapshot, text: &str, offset: u32) -> Vec<String> {
    const SHOWN: usize = 7;
    let Some(found) = ide::completions(snapshot, offset) else { return vec!["nothing".into()] };
    let labels: Vec<_> = found.items.iter().take(SHOWN).map(|it| it.label.as_str()).collect();
    let more = if found.items.len() > SHOWN { " ..." } else { "" };
    let snippet = found.items.first().and_then(|it| it.snippet.as_ref()).map(|parts| {
        let part = |part: &SnippetPart| match part {
            SnippetPart::Text(text) => text.replace(['\n', '\t'], ""),
            SnippetPart::Placeholder(text) => format!("‹{text}›"),
        };
        parts.iter().map(part).collect()
    });
    let list = format!("{:?} => {}{more}", &text[found.span.range()], labels.join("  "));
    std::iter::once(list).chain(snippet).collect()
}

#[test]
fn completes_ops() {
    let typed = r#"ari‸
        %0 = arith.addi‸
        %0 = arith.addi‸ %w, %w : i32
        %0 = memref.load‸
        %0 = memref.subview‸
        %0 = arith.cmpi‸
        cf.cond_br‸
        scf.for‸
        func.func‸
        linalg.matmul‸
        cal‸
        %0 = addi‸
        acme.‸
        %0 = "arith.mulsi‸"
        scf.if %flag { scf.yi‸ }
        scf.if %flag {‸}
        // arith.‸
        acme.print "arith.‸"#;
    insta::assert_snapshot!(each_line(BODY, typed, completions));
}

#[test]
fn completes_values_with_the_fitting_ones_first() {
    let typed = "%0 = arith.addf %‸
        %0 = arith.addi %count, %‸
        %0 = arith.addi %‸, %w : !word
        %0 = memref.load %‸
        %0 = memref.load %buffer[‸]
        %0 = call @callee(%real, %‸
        return %‸
        scf.if %‸
        scf.for %i = %count to %count step %count { %0 = arith.addi %i, %‸ }
        acme.loop %i = %count { acme.use %‸ }
        %0 = arith.addf %pair#‸
        %‸";
    insta::assert_snapshot!(each_line(BODY, typed, completions));
}

#[test]
fn completes_other_names() {
    let typed = "call @‸
        acme.launch %w, @kernels::@‸
        cf.br ^‸
        %0 = ub.poison : !‸
        %0 = ub.poison : !llvm.pt‸
        %0 = ub.poison : !acme.‸
        %0 = affine.apply #i‸
        acme.op {a = #arith.‸}
        acme.op loc(#‸)";
    insta::assert_snapshot!(each_line(BODY, typed, completions));
}

#[test]
fn completes_what_the_syntax_allows_next() {
    let typed = "%0 = arith.cmpi ‸
        %0 = arith.cmpi ul‸, %w, %w : i32
        %0 = arith.addf %real, %real ‸
        %0 = arith.addf %real, %real fastmath<nnan, ‸>
        %0 = arith.addf %real, %real : ‸
        %0 = arith.addf %real, %real :‸
        %0 = arith.extf %real : f32 ‸
        %0 = tensor.empty() : tensor<4x?xbf‸>
        %0 = memref.alloc() {‸}
        %0 = \"arith.cmpi\"(%w, %w) <{‸}>
        scf.for %i = %count ‸
        scf.if %flag { scf.yield } e‸
        func.func p‸
        linalg.fill ins(%real : f32)⏎  ou‸
        acme.op {a = #llvm.loop_unroll<disable = true, ‸>}
        acme.op %real : ‸
        acme.split {‸}";
    insta::assert_snapshot!(each_line(BODY, typed, completions));
}

#[test]
fn completes_the_value_of_an_alias() {
    let typed = "#a = affine_‸\n#a = {maps = [affine_m‸\n!a = tup‸";
    insta::assert_snapshot!(each_line("$", typed, completions));
}

#[test]
fn signature_help() {
    let typed = "%0 = arith.addi ‸
        %0 = arith.addi %w, %‸w : i32
        %0 = arith.addi %w, %w : ‸
        %0 = arith.cmpi ‸
        memref.store %real, %buffer[%count, ‸
        %0 = \"arith.addi\"(%w, ‸
        scf.for %i = %count to ‸
        %0 = call @callee(%real, ‸
        %0 = arith.ad‸di
        acme.op ‸";
    insta::assert_snapshot!(each_line(BODY, typed, |snapshot, _, offset| {
        let Some(help) = ide::signature_help(snapshot, offset) else { return Vec::new() };
        let label = help.active.map(|index| marked(&help.label, help.parameters[index]));
        let docs = help.docs.0.iter().map(|block| block.text().to_owned());
        std::iter::once(label.unwrap_or(help.label.clone())).chain(docs).collect()
    }));
}

#[test]
fn hover() {
    let table = vec!["1.5"; 4096].join(", ");
    let fixture = format!(
        r#"!real = f32
        !ro‸w = tensor<4x!real>
        #ta‸ble = dense<[{table}]> : tensor<4096xf32>
        #name = loc("x")
        func.func private @"a‸ b"(%flag: i‸1, %m: memref<2x‸3xf32>, %v: vector<[4]xb‸f16>) {{
          %c = arith.constant den‸se<[1, 2]> : tensor<2xi8> loc(#ca‸ll)
          %t = arith.constant dense<[{table},
            2‸.5]> : tensor<4097xf32>
          %less = arith.cmpi sl‸t, %c, %c {{no‸te = affine_‸map<(i)[n] -> (i + n)>}} : tensor<2xi8>
          cf.cond_br %flag, ^lo‸op(%flag : i1), ^exit
        ^loop(%again: i1):
          cf.cond‸_br %again, ^loop(%again : i1), ^exit
        ^de‸ad:
          acme.loop %i {{ acme.use %‸i }} // i‸32
        ^exit:
          return
        }}
        #call = loc(callsite(#name at #name))"#
    );
    let shown = at_cursors(&fixture).replace(&table, "<4096 numbers>");
    insta::assert_snapshot!(shown);
}

const PROGRAM: &str = "// One comment,
// and its second line.
!word = i32
#unused = 1
#map = affine_map<(i) -> (i)>
func.func @f(%x: !word, %m: memref<4xf32>, %n: index) -> i1 {
  %less = arith.cmpi slt, %x, %x {note} : !word
  %sum = arith.addi %x, %x : !word
  %r:2 = arith.mulsi_extended %x, %x : i32
  %wide:2 = arith.addui_extended %x, %x : i32, i1
  scf.for %i = %n to %n step %n {
    %j = affine.apply #map(%i)
    %value = memref.load %m[%j] : memref<4xf32>
    memref.store %value, %m[%i]
      : memref<4xf32>
  }
  cf.br ^exit
^exit:
  acme.use %r#1, @f : !acme.thing
  return %less : i1
}
";

#[test]
fn inlay_hints() {
    let (snapshot, all) = whole(PROGRAM);
    let hints = ide::inlay_hints(&snapshot, all).into_iter();
    insta::assert_snapshot!(inserted(
        PROGRAM,
        hints.map(|it| (it.offset, format!("‹{}›", it.label)))
    ));
}

#[test]
fn semantic_tokens() {
    let (snapshot, all) = whole(PROGRAM);
    let tokens = ide::tokens(&snapshot, all);
    let labels = tokens.iter().map(|it| {
        (it.span.end, format!("‹{:?}{}›", it.kind, if it.is_definition { "!" } else { "" }))
    });
    insta::assert_snapshot!(inserted(PROGRAM, labels));
    let part = tokens[9].span.to(tokens[20].span);
    assert_eq!(ide::tokens(&snapshot, part), tokens[9..=20]);
}

#[test]
fn folds() {
    let folds = ide::folds(&whole(PROGRAM).0).into_iter().map(|fold| {
        let lines: Vec<_> = PROGRAM[fold.span.range()].lines().map(str::trim).collect();
        format!("{:?}: {} … {}\n", fold.kind, lines[0], lines[lines.len() - 1])
    });
    insta::assert_snapshot!(folds.collect::<String>());
}

#[test]
fn selections() {
    let fixture = "func.func @f(%m: memref<4x‸f32>) {
        ^entry: acme.loop { acme.use(%m, [%‸m, 1]) }
        return }";
    insta::assert_snapshot!(each_cursor(fixture, |snapshot, text, offset| {
        let words =
            |span: Span| text[span.range()].split_whitespace().collect::<Vec<_>>().join(" ");
        ide::selections(snapshot, offset).into_iter().map(words).collect()
    }));
}

#[test]
fn unused_names() {
    let unused = |text: &str| -> Vec<_> {
        ide::unused(&whole(text).0).iter().map(|it| text[it.span.range()].to_owned()).collect()
    };
    assert_eq!(unused(PROGRAM), ["#unused", "%sum", "%wide"]);
    let one = "%one = arith.constant 1 : i32\n";
    assert_eq!(unused(one), ["%one"]);
    for user in ["acme.use %one", "arith.addi %one,", "%one", "acme.func @f(%one: i32) {\n}"] {
        assert!(unused(&format!("{one}{user}")).is_empty(), "{user}");
    }
    assert!(unused("%m = memref.alloc() : memref<f32>").is_empty());
    assert!(unused("#a = 1\n#b = [#a,").is_empty());
    assert!(unused(&format!("{one}{}", "// padding\n".repeat(100_000))).is_empty());
}

/// Every feature at every position of every beginning of a text.
#[test]
fn half_typed_text_is_answered() {
    let full = format!("{PROGRAM}{}// é\n@\"é", NAMES.replace(CURSOR, "")).replace('\n', "\r\n");
    for end in (0..=full.len()).rev().step_by(7).filter(|&end| full.is_char_boundary(end)) {
        let (snapshot, all) = whole(&full[..end]);
        for offset in (end.saturating_sub(12)..=end).filter(|&it| full.is_char_boundary(it)) {
            let offset = offset as u32;
            let word = ide::completions(&snapshot, offset).map(|found| found.span);
            assert!(word.is_none_or(|span| span.end == offset));
            assert!(ide::hover(&snapshot, offset).is_none_or(|it| it.span.touches(offset)));
            ide::signature_help(&snapshot, offset);
            ide::definition(&snapshot, offset);
            ide::selections(&snapshot, offset);
            ide::rename(&snapshot, offset, "y", &Search::default());
        }
        assert!(ide::folds(&snapshot).iter().all(|fold| all.covers(fold.span)));
        assert!(ide::tokens(&snapshot, all).iter().all(|token| all.covers(token.span)));
        ide::inlay_hints(&snapshot, all);
    }
}

/// Large regions are cut into units, and replies stop at a bound.
#[test]
fn a_long_function() {
    let body: String =
        (1..3000).map(|n| format!("  %{n} = arith.addi %{}, %0 : i32\n", n - 1)).collect();
    let text = format!("func.func @f(%0: i32) {{\n{body}  %x = arith.addi %0, %\n  return\n}}\n");
    let snapshot = snapshot("a.mlir", &text);
    let cursor = text.rfind("%\n").unwrap() as u32 + 1;
    let items = ide::completions(&snapshot, cursor).unwrap();
    assert!(items.is_incomplete);
    assert_eq!((items.items.len(), items.items[0].label.as_str()), (200, "%2999"));
    let zero = cursor - 4;
    let highlights = ide::highlights(&snapshot, zero);
    assert_eq!(highlights.len(), 500);
    assert!(highlights[0].is_definition);
    assert_eq!(highlights[499].place, Place::InFile(Span::new(zero - 1, zero + 1)));
    assert_eq!(ide::references(&snapshot, zero, &Search::default()).len(), 1000);
    let rename = |name| ide::rename(&snapshot, zero, name, &Search::default()).unwrap();
    assert_eq!(rename("zero").unwrap().len(), 3002);
    assert_eq!(rename("1500").unwrap_err(), "`%1500` is already defined on line 1501");
}
