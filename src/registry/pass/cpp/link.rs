//! Follows base classes across files, and makes passes of what was scanned.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fragments;
use super::scan::{Argument, Class, CppFile};
use super::syntax::{Tokens, TypeName};
use crate::registry::pass::{Anchor, PassDef, PassKind, PassOption};
use crate::registry::{Docs, cpp_lexer};

/// How many bases are followed from one class. It ends cycles.
const MOST_BASES: usize = 64;

/// The passes and pipelines in `files`, and those of `declared` that they add options to.
pub fn link(files: &[Arc<CppFile>], declared: &[PassDef]) -> Vec<PassDef> {
    let mut linker = Linker { classes: <_>::default(), records: <_>::default() };
    for (file, class) in classes(files) {
        linker.classes.entry(&class.name).or_default().push((file, class));
    }
    for pass in declared {
        let record = pass.record.as_deref().unwrap_or_default();
        linker.records.entry(record).or_default().push(pass);
    }
    let passes = classes(files).flat_map(|(file, class)| linker.passes(file, class));
    let mut linked: BTreeMap<String, PassDef> = BTreeMap::new();
    for pass in passes.chain(linker.pipelines(files)) {
        match linked.get_mut(&pass.name) {
            Some(known) => known.widen(pass),
            None => drop(linked.insert(pass.name.clone(), pass)),
        }
    }
    linked.into_values().collect()
}

/// Each with the index of its file.
fn classes(files: &[Arc<CppFile>]) -> impl Iterator<Item = (usize, &Class)> {
    let numbered = files.iter().enumerate();
    numbered.flat_map(|(index, file)| file.classes.iter().map(move |class| (index, class)))
}

struct Linker<'a> {
    classes: FxHashMap<&'a str, Vec<(usize, &'a Class)>>,
    records: FxHashMap<&'a str, Vec<&'a PassDef>>,
}

/// What a class has, with its bases. The most derived class is read first.
#[derive(Default)]
struct Lineage<'a> {
    argument: Argument,
    docs: Docs,
    anchor: Option<Anchor>,
    options: Vec<PassOption>,
    has_hidden_options: bool,
    /// The TableGen passes whose generated class it may derive from.
    declared: Vec<&'a PassDef>,
    bases_read: usize,
}

impl<'a> Linker<'a> {
    fn passes(&self, file: usize, class: &Class) -> Vec<PassDef> {
        let mut lineage = Lineage::default();
        self.add_class(file, class, &mut lineage);
        let Lineage { argument, docs, anchor, options, has_hidden_options, declared, .. } = lineage;
        let anchor = anchor.unwrap_or_default();
        let own = PassDef { anchor, options, has_hidden_options, docs, ..PassDef::default() };
        let extended = declared.iter().map(|&declared| {
            let mut pass = declared.clone();
            pass.widen(PassDef { anchor: pass.anchor.clone(), ..own.clone() });
            pass
        });
        match argument {
            Argument::Inherited => extended.collect(),
            Argument::Known(name) if declared.is_empty() => vec![PassDef { name, ..own }],
            Argument::Known(name) => {
                let renamed = |pass| PassDef { name: name.clone(), docs: own.docs.clone(), ..pass };
                extended.map(renamed).collect()
            }
            Argument::Computed => Vec::new(),
        }
    }

    fn pipelines(&self, files: &[Arc<CppFile>]) -> Vec<PassDef> {
        let mut pipelines = Vec::new();
        for (index, file) in files.iter().enumerate() {
            for registration in &file.pipelines {
                let mut lineage = Lineage::default();
                let options = registration.options.as_deref().unwrap_or_default();
                self.add_base(index, &cpp_lexer::tokens(options), &mut lineage);
                pipelines.push(PassDef {
                    name: registration.name.clone(),
                    kind: PassKind::Pipeline,
                    options: lineage.options,
                    has_hidden_options: lineage.has_hidden_options,
                    docs: registration.docs.clone(),
                    ..PassDef::default()
                });
            }
        }
        pipelines
    }

    fn add_class(&self, file: usize, class: &Class, lineage: &mut Lineage<'a>) {
        if lineage.argument == Argument::Inherited {
            lineage.argument = class.argument.clone();
            lineage.docs.location = class.docs.location.clone();
        }
        if lineage.docs.summary.is_empty() {
            lineage.docs.summary = class.docs.summary.clone();
        }
        class.options.iter().for_each(|option| option.clone().add_to(&mut lineage.options));
        lineage.has_hidden_options |= class.has_hidden_options;
        for base in &class.bases {
            self.add_base(file, &cpp_lexer::tokens(base), lineage);
        }
    }

    fn add_base(&self, file: usize, base: Tokens, lineage: &mut Lineage<'a>) {
        lineage.bases_read += 1;
        let Some(base) = TypeName::parse(base).filter(|_| lineage.bases_read <= MOST_BASES) else {
            lineage.has_hidden_options = true;
            return;
        };
        match (base.name, &base.arguments[..]) {
            ("PassWrapper", [_, wrapped]) => self.add_base(file, wrapped, lineage),
            ("OperationPass" | "InterfacePass" | "Pass", _) => {
                let anchor = fragments::anchor_of(&base);
                // Two classes of one name may disagree.
                let agrees = lineage.anchor.as_ref().is_none_or(|known| *known == anchor);
                lineage.anchor = Some(if agrees { anchor } else { Anchor::Unknown });
            }
            ("PassPipelineOptions" | "PassOptions" | "EmptyPipelineOptions", _) => {}
            _ => self.add_project_base(file, &base, lineage),
        }
    }

    /// Namespaces are not followed, so a name stands for all its classes, unless one is in `file`.
    fn add_project_base(&self, file: usize, base: &TypeName, lineage: &mut Lineage<'a>) {
        let named = self.classes.get(base.name).filter(|_| base.qualifier != Some("impl"));
        let generated = base.name.strip_suffix("Base").and_then(|record| self.records.get(record));
        match (named, generated) {
            (Some(named), _) => {
                let is_local = base.qualifier.is_none() && named.iter().any(|it| it.0 == file);
                for &(home, class) in named.iter().filter(|it| !is_local || it.0 == file) {
                    self.add_class(home, class, lineage);
                }
            }
            (None, Some(passes)) => lineage.declared.extend(passes),
            (None, None) => lineage.has_hidden_options = true,
        }
    }
}
