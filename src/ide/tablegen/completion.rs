//! Completion of what fits at the cursor.

use std::sync::Arc;

use super::{Context, format_completion, hover, kind_of, operators};
use crate::base::Span;
use crate::ide::{Completion, CompletionDocs, Completions, Kind, Page, SnippetPart, include_paths};
use crate::tablegen::names::{Expected, Focus, Symbol, SymbolKind, Ty};
use crate::workspace::FileKind;

/// LLVM has tens of thousands of defs. The editor asks again as the name grows.
const MOST_GLOBALS: usize = 1_000;

const STATEMENTS: &[&str] = &[
    "def",
    "class",
    "let",
    "defm",
    "multiclass",
    "defvar",
    "foreach",
    "if",
    "include",
    "defset",
    "deftype",
    "assert",
    "dump",
];
const MEMBERS: &[&str] = &["let", "defvar", "assert", "dump", "field"];
const TYPES: &[&str] = &["string", "int", "bit", "bits", "list", "dag", "code"];

pub(super) fn completions(context: &Context<'_>, offset: u32) -> Option<Completions> {
    let Context { snapshot, text, .. } = *context;
    if let Some(paths) =
        include_paths::completions(snapshot, text, offset, "include", &[FileKind::TableGen])
    {
        return Some(paths);
    }
    let before = text.get(..offset as usize)?;
    let stem = before.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
    let (span, typed) = (Span::new(stem.len() as u32, offset), &before[stem.len()..]);
    let line = before.rsplit('\n').next()?.trim_start();
    if ["#if", "#def", "#e"].iter().any(|directive| line.starts_with(directive)) {
        return None;
    }
    // These open the list in other languages. Here a space or a new line comes next.
    if before.ends_with(['{', ',', '=', ':', '#']) {
        return None;
    }
    // An operator stands where a value does.
    let is_operator = stem.ends_with('!');
    let expected =
        context.read(Focus::Typing(if is_operator { span.start - 1 } else { offset })).expected?;
    let mut list = List {
        context,
        typed,
        rest: &text[offset as usize..],
        found: Completions { span, items: Vec::new(), is_incomplete: false },
    };
    match expected {
        Expected::Format { literal, variables, is_of_op } => {
            return format_completion::completions(context, literal, offset, &variables, is_of_op);
        }
        Expected::Value { .. } if is_operator => {
            list.found.span.start -= 1;
            list.found.items.extend(operators::completions());
        }
        _ if is_operator => return None,
        Expected::Statement => list.keywords(STATEMENTS),
        Expected::Member => {
            list.keywords(MEMBERS);
            list.types();
        }
        Expected::Type => list.types(),
        Expected::Parent { classes, multiclasses } => {
            let is_wanted = |it: &Symbol| {
                (classes && it.kind == SymbolKind::Class)
                    || (multiclasses && it.kind == SymbolKind::Multiclass)
            };
            list.templates(is_wanted, false);
        }
        Expected::OneOf(symbols) => list.symbols(&symbols),
        Expected::DefName(ty) => {
            list.values(|it| matches!(it.ty, Ty::Def(_)) && context.index.fits(&it.ty, &ty))
        }
        Expected::Value { ty, locals, parameters } => list.value(&ty, locals, &parameters),
    }
    Some(list.found)
}

struct List<'a, 'c> {
    context: &'a Context<'c>,
    typed: &'a str,
    /// The text after the cursor.
    rest: &'a str,
    found: Completions,
}

impl List<'_, '_> {
    fn value(&mut self, ty: &Ty, locals: Vec<Arc<Symbol>>, parameters: &[Arc<Symbol>]) {
        let index = &self.context.index;
        let (fitting, others): (Vec<_>, Vec<_>) =
            locals.into_iter().partition(|it| index.fits(&it.ty, ty));
        self.symbols(&fitting);
        if *ty == Ty::Bit {
            self.keywords(&["true", "false"]);
        }
        self.values(|it| index.fits(&it.ty, ty));
        self.templates(|it| it.kind == SymbolKind::Class && index.fits(&it.ty, ty), true);
        let named = parameters.iter().map(|it| Completion {
            text: format!("{} = ", it.name),
            label: format!("{} =", it.name),
            ..item(self.context, it)
        });
        self.found.items.extend(named);
        // A record of any type may lead to the value through a field, once its name is begun.
        self.symbols(
            &others
                .into_iter()
                .filter(|it| matches!(it.ty, Ty::Class(_) | Ty::Def(_) | Ty::List(_)))
                .collect::<Vec<_>>(),
        );
        self.found.is_incomplete |= self.typed.is_empty();
        if !self.typed.is_empty() {
            let typed = self.typed;
            let is_other = |it: &Symbol| it.name.starts_with(typed) && !index.fits(&it.ty, ty);
            self.values(is_other);
            self.templates(|it| it.kind == SymbolKind::Class && is_other(it), true);
        }
    }

    fn types(&mut self) {
        self.keywords(TYPES);
        let all = self.context.index.all_templates(|name| matches(self.typed, name));
        let types = self.nearest(all, |it| it.kind != SymbolKind::Multiclass);
        self.symbols(&types);
    }

    fn values(&mut self, is_wanted: impl Fn(&Symbol) -> bool) {
        let values = self
            .nearest(self.context.index.all_values(|name| matches(self.typed, name)), is_wanted);
        self.symbols(&values);
    }

    /// With a blank for each argument that has no default.
    fn templates(&mut self, is_wanted: impl Fn(&Symbol) -> bool, needs_brackets: bool) {
        let index = &self.context.index;
        let has_brackets = self
            .rest
            .trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_')
            .starts_with('<');
        for template in
            self.nearest(index.all_templates(|name| matches(self.typed, name)), is_wanted)
        {
            let parameters = index.parameters(&template);
            let required = parameters.iter().filter(|it| it.value.is_none());
            let blanks = required.flat_map(|it| {
                [SnippetPart::Text(", ".into()), SnippetPart::Placeholder(it.name.to_string())]
            });
            let mut snippet = vec![SnippetPart::Text(format!("{}<", template.name))];
            snippet.extend(blanks.skip(1).chain([SnippetPart::Text(">".into())]));
            let snippet =
                Some(snippet).filter(|it| !has_brackets && (needs_brackets || it.len() > 2));
            self.found.items.push(Completion { snippet, ..item(self.context, &template) });
        }
    }

    /// Those that start with what is typed come first, and among them those of this file.
    fn nearest(
        &mut self,
        mut symbols: Vec<Arc<Symbol>>,
        is_wanted: impl Fn(&Symbol) -> bool,
    ) -> Vec<Arc<Symbol>> {
        let (path, cursor) = (&self.context.snapshot.path, self.found.span.end);
        // What is defined further down is not visible yet.
        symbols.retain(|it| {
            (it.location.path != *path || it.location.span.end < cursor) && is_wanted(it)
        });
        symbols.sort_by_cached_key(|it| {
            (!it.name.starts_with(self.typed), it.location.path != *path, it.name.clone())
        });
        self.found.is_incomplete |= symbols.len() > MOST_GLOBALS;
        symbols.truncate(MOST_GLOBALS);
        symbols
    }

    fn symbols(&mut self, symbols: &[Arc<Symbol>]) {
        let named = symbols.iter().filter(|it| !it.name.is_empty());
        self.found.items.extend(named.map(|it| item(self.context, it)));
    }

    fn keywords(&mut self, keywords: &[&str]) {
        self.found.items.extend(keywords.iter().map(|it| Completion::new(*it, Kind::Keyword)));
    }
}

pub(super) fn item(context: &Context<'_>, symbol: &Symbol) -> Completion {
    let docs = Some(Page::new([hover::documentation(&context.index, symbol)]))
        .filter(|it| !it.0.is_empty());
    Completion {
        detail: hover::declaration(&context.index, symbol),
        docs: docs.map(CompletionDocs::Ready),
        ..Completion::new(symbol.name.as_str(), kind_of(symbol.kind))
    }
}

/// Whether the name has the typed letters in order, as editors match.
fn matches(typed: &str, name: &str) -> bool {
    let mut letters = name.bytes();
    typed.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}
