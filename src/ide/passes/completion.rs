//! Completion of passes, anchors, flags, options and their values.

use crate::base::Span;
use crate::ide::{Completion, CompletionDocs, Completions, Kind, Snapshot, Topic, signature};
use crate::pipeline::{ANY, Environment, Expected, MODULE, Named, Ops, Prefix};
use crate::registry::Registry;
use crate::registry::pass::{Anchor, FlagDef, FlagValue, PassDef, ValueType};
use crate::workspace::{Content, MlirFile, pipeline_environment};
use crate::{lit, mlir};

/// How far back the start of a pipeline in the IR may lie.
const LONGEST_EMBEDDED: u32 = 1 << 18;
/// How much of a flag of LLVM's back ends must be typed. There are thousands.
const SHORTEST_OTHER_FLAG: usize = 3;

pub(super) fn completions(snapshot: &Snapshot, offset: u32) -> Option<Completions> {
    let Content::Mlir(file) = &snapshot.analysis.content else { return None };
    let Prefix { typed, expected, needs_quotes } = prefix(snapshot, file, offset)?;
    let span = Span::new(offset.checked_sub(typed.len() as u32)?, offset);
    // Quotes or a substitution may have been part of the word.
    snapshot.text.get_byte_slice(span.range()).filter(|written| *written == typed)?;

    let mut items = items(&expected, &typed, file.language.registry());
    if needs_quotes && expected != Expected::Value(ValueType::Bool) {
        items.iter_mut().for_each(|item| item.text = format!("\"{}\"", item.label));
    }
    Some(Completions { span, items, is_incomplete: matches!(expected, Expected::Flag { .. }) })
}

fn prefix(snapshot: &Snapshot, file: &MlirFile, offset: u32) -> Option<Prefix> {
    let (text, passes) = (&snapshot.text, || file.language.registry().passes());
    let from_line_of = |start: u32| {
        let line = text.try_line_to_byte(text.try_byte_to_line(start as usize).ok()?).ok()?;
        let before = text.get_byte_slice(line..offset as usize)?;
        (before.len_bytes() <= LONGEST_EMBEDDED as usize).then(|| String::from(before))
    };
    let line = from_line_of(offset)?;
    if line.contains("RUN:") || line.contains("DEFINE:") {
        return lit::prefix(&String::from(text), offset, passes());
    }
    mlir::pipeline_prefix(&from_line_of(file.pipeline_sites.last_before(offset)?)?, passes())
}

fn items(expected: &Expected, typed: &str, registry: &Registry) -> Vec<Completion> {
    let passes = registry.passes();
    match expected {
        Expected::Anchor { is_top: true } => vec![anchor(MODULE), anchor(ANY)],
        Expected::Anchor { is_top: false } => anchors(registry).collect(),
        Expected::Element { op } => {
            let env = pipeline_environment(registry);
            let placed = passes.iter().filter_map(|def| placed(def, op.as_deref(), &env));
            placed.chain(anchors(registry)).collect()
        }
        Expected::Pass => passes.iter().map(|def| pass(def, registry)).collect(),
        Expected::Flag { has_dashes } => {
            let is_offered = |name: &&str| {
                FlagDef::is_mlirs(name)
                    || (typed.len() >= SHORTEST_OTHER_FLAG && name.starts_with(typed))
            };
            let flags = passes.flag_names().filter(is_offered);
            let flags = flags.filter_map(|name| Some(flag(name, passes.flag(name)?)));
            let dashes = if *has_dashes { "" } else { "--" };
            let items = passes.iter().map(|def| pass(def, registry)).chain(flags);
            items.map(|it| Completion { text: format!("{dashes}{}", it.text), ..it }).collect()
        }
        Expected::Option { pass, given } => {
            let options = passes.get(pass).into_iter().flat_map(|def| &def.options);
            let items = options.filter(|it| !given.contains(&it.name)).map(|option| {
                let named = Named::Option { pass: pass.clone(), option: option.name.clone() };
                followed_by(
                    self::named(named, signature::option_type(option)),
                    if option.value == ValueType::Bool { "" } else { "=" },
                )
            });
            items.collect()
        }
        Expected::Value(value) => {
            value.keywords().into_iter().map(|word| Completion::new(word, Kind::Case)).collect()
        }
    }
}

/// A pass for another op comes with its anchor under a module, and is left out elsewhere.
fn placed(def: &PassDef, op: Option<&str>, env: &Environment) -> Option<Completion> {
    let is_misplaced = op.is_some_and(|op| match env.ops.anchor(def) {
        Anchor::Op(wanted) => wanted != op,
        Anchor::Interface(wanted) => env.ops.implements(op, wanted) == Some(false),
        Anchor::Any | Anchor::Class(_) | Anchor::Unknown => false,
    });
    if !is_misplaced {
        return Some(pass(def, env.ops));
    }
    let wanted = env.op_for(env.ops.anchor(def)).filter(|_| op == Some(MODULE))?;
    Some(Completion { text: format!("{wanted}({})", def.name), ..pass(def, env.ops) })
}

fn pass(def: &PassDef, ops: &dyn Ops) -> Completion {
    let detail = signature::anchor(ops.anchor(def)).map(|anchor| format!("on {anchor}"));
    named(Named::Pass(def.name.clone()), detail.unwrap_or_default())
}

fn flag(name: &str, def: &FlagDef) -> Completion {
    let needs_value = def.takes == FlagValue::Required && name.len() > 1;
    followed_by(
        named(Named::Flag(name.to_owned()), signature::flag_type(def)),
        if needs_value { "=" } else { "" },
    )
}

fn anchors(registry: &Registry) -> impl Iterator<Item = Completion> {
    let dialects = registry.all_dialects().into_iter();
    let ops = dialects.flat_map(|dialect| &dialect.ops).map(|op| op.name.as_str());
    ops.filter(|op| registry.is_isolated(op) == Some(true)).chain([ANY]).map(anchor)
}

fn anchor(op: &str) -> Completion {
    let item = named(Named::Anchor(op.to_owned()), "anchor".to_owned());
    Completion { docs: item.docs.filter(|_| op != ANY), ..item }
}

fn named(named: Named, detail: String) -> Completion {
    let kind = match named {
        Named::Pass(_) => Kind::Pass,
        Named::Anchor(_) => Kind::Module,
        Named::Option { .. } | Named::Flag(_) => Kind::Field,
    };
    let item = Completion::new(named.word(), kind);
    Completion { detail, docs: Some(CompletionDocs::Later(Topic::InPipeline(named))), ..item }
}

fn followed_by(item: Completion, suffix: &str) -> Completion {
    Completion { text: item.text + suffix, ..item }
}
