//! Features in PDLL.

mod completion;
mod hints;
mod hover;
mod outline;
mod references;

use std::sync::{Arc, OnceLock};

use super::{
    Catalog, Completions, Features, Fold, Hover, InlayHint, Kind, Link, Node, Place, Reference,
    Renaming, Search, SignatureHelp, Snapshot, Symbol, Token, layout,
};
use crate::base::{Location, Span};
use crate::mlir::Language;
use crate::pdll::{Model, SymbolKind, Target, token};
use crate::registry::{Dialect, OpDef, Slot};
use crate::workspace::{Content, Workspace};

pub(super) struct Pdll;

/// What one request works on.
struct File<'a> {
    snapshot: &'a Snapshot,
    model: &'a Model,
    text: String,
    language: OnceLock<Arc<Language>>,
}

impl<'a> File<'a> {
    fn of(snapshot: &'a Snapshot) -> Option<Self> {
        let Content::Pdll(document) = &snapshot.analysis.content else { return None };
        let text = String::from(&snapshot.text);
        Some(Self { snapshot, model: &document.model, text, language: OnceLock::new() })
    }

    fn catalog(&self) -> Catalog<'_> {
        let Snapshot { workspace, path, .. } = self.snapshot;
        Catalog { workspace, language: self.language.get_or_init(|| workspace.language(path)) }
    }

    /// As it is included at `offset`, or else as the project knows it.
    fn op(&self, name: &str, offset: u32) -> Option<(&Dialect, &OpDef)> {
        self.model.op_at(name, offset).or_else(|| self.catalog().language.registry().op(name))
    }

    fn place(&self, location: Location) -> Place {
        match location.path == self.snapshot.path {
            true => Place::InFile(location.span),
            false => Place::Elsewhere(location),
        }
    }

    fn tokens(&self) -> Vec<token::Token> {
        token::tokens(&self.text, (0..self.text.len()).into())
    }
}

fn kind_of(kind: SymbolKind) -> Kind {
    match kind {
        SymbolKind::Pattern => Kind::Class,
        SymbolKind::Constraint | SymbolKind::Rewrite => Kind::Function,
        SymbolKind::Parameter => Kind::Parameter,
        SymbolKind::Variable => Kind::Variable,
        SymbolKind::Label => Kind::Field,
    }
}

impl Features for Pdll {
    fn hover(&self, snapshot: &Snapshot, offset: u32) -> Option<Hover> {
        hover::hover(&File::of(snapshot)?, offset)
    }

    fn definition(&self, snapshot: &Snapshot, offset: u32) -> Option<Place> {
        references::definition(&File::of(snapshot)?, offset)
    }

    fn references(
        &self,
        snapshot: &Snapshot,
        offset: u32,
        search: &Search,
    ) -> Option<Vec<Reference>> {
        references::everywhere(&File::of(snapshot)?, offset, search)
    }

    fn highlights(&self, snapshot: &Snapshot, offset: u32) -> Option<Vec<Reference>> {
        references::in_file(&File::of(snapshot)?, offset)
    }

    fn prepare_rename(&self, snapshot: &Snapshot, offset: u32) -> Option<Span> {
        references::renamable(&File::of(snapshot)?, offset).map(|(span, _)| span)
    }

    fn rename(
        &self,
        snapshot: &Snapshot,
        offset: u32,
        name: &str,
        search: &Search,
    ) -> Option<Renaming> {
        references::rename(&File::of(snapshot)?, offset, name, search)
    }

    fn completions(&self, snapshot: &Snapshot, offset: u32) -> Option<Completions> {
        completion::completions(&File::of(snapshot)?, offset)
    }

    fn signature_help(&self, snapshot: &Snapshot, offset: u32) -> Option<SignatureHelp> {
        hints::signature_help(&File::of(snapshot)?, offset)
    }

    fn outline(&self, snapshot: &Snapshot) -> Option<Vec<Symbol>> {
        Some(outline::outline(&File::of(snapshot)?))
    }

    fn inlay_hints(&self, snapshot: &Snapshot, range: Span) -> Option<Vec<InlayHint>> {
        Some(hints::inlay_hints(&File::of(snapshot)?, range))
    }

    fn tokens(&self, snapshot: &Snapshot, _: Span) -> Option<Vec<Token>> {
        let File { model, text, .. } = File::of(snapshot)?;
        let mentions = model.mentions.iter().filter(|it| !text[it.span.range()].contains('\n'));
        let tokens = mentions.map(|mention| {
            let kind = match &mention.target {
                Target::Symbol(id) => kind_of(model.symbol(*id).kind),
                Target::Op(_) => Kind::Op,
                Target::Part(_, Slot::Attr(_)) => Kind::Attribute,
                Target::Part(..) => Kind::Field,
                Target::Builtin(word) if token::CORE_CONSTRAINTS.contains(word) => Kind::Type,
                Target::Builtin(_) => Kind::Keyword,
            };
            Token { span: mention.span, kind, is_definition: mention.is_definition }
        });
        Some(tokens.collect())
    }

    fn folds(&self, snapshot: &Snapshot) -> Option<Vec<Fold>> {
        let file = File::of(snapshot)?;
        let tokens = file.tokens();
        let tokens = || tokens.iter().map(|token| token.span);
        // A declaration with `=>` has no brackets of its own.
        let lambdas = outline::declarations(&file).map(|symbol| symbol.extent);
        let lambdas = lambdas.filter(|span| file.text[span.range()].ends_with(';'));
        let code = layout::brackets(&file.text, tokens()).into_iter().chain(lambdas);
        let includes = file.model.includes.iter().map(|include| include.span);
        Some(layout::folds(&file.text, tokens(), code, includes))
    }

    fn selections(&self, snapshot: &Snapshot, offset: u32) -> Option<Vec<Span>> {
        let File { model, .. } = File::of(snapshot)?;
        let name = model.mention_at(offset).map(|mention| mention.span);
        Some(model.constructs.iter().copied().chain(name).collect())
    }

    fn links(&self, snapshot: &Snapshot) -> Option<Vec<Link>> {
        let includes = File::of(snapshot)?.model.includes.iter();
        Some(
            includes
                .filter_map(|it| Some(Link { span: it.name, target: it.target.clone()? }))
                .collect(),
        )
    }

    fn workspace_symbols(
        &self,
        workspace: &Workspace,
        is_wanted: &(dyn Fn(&str) -> bool + Sync),
        search: &Search,
    ) -> Vec<Node> {
        outline::workspace_symbols(workspace, is_wanted, search)
    }
}
