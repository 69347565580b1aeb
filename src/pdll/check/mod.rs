//! Resolves names and checks types, in one pass in the order of the text.

mod constraint;
mod convert;
mod declaration;
mod expression;
mod include;
mod operation;
mod scope;
mod statement;

use std::path::Path;
use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::{FxHashMap, FxHashSet};

use super::literal::Literal;
use super::syntax::Chunks;
use super::syntax::ast::{Chunk, Declaration};
use super::{Mention, Model, Ods, Request, SymbolId, Target};
use crate::base::{Cancelled, Check, Diagnostic, Location, Related, Span};

pub(super) struct Checked {
    pub model: Model,
    pub diagnostics: Vec<Diagnostic>,
    pub chunks: Chunks,
    pub literals: Vec<Literal>,
    pub lacks_mlir: bool,
}

/// What the code that is being checked does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Pattern,
    Constraint,
    Rewrite,
}

struct Checker<'a> {
    request: &'a Request<'a>,
    out: Checked,
    piece: Piece,
    /// The file that is being checked, which may be an included one.
    path: Arc<Path>,
    /// For an included file, the name in the root's directive that leads to it.
    via: Option<Span>,
    /// Where the chunk starts in its file.
    base: u32,
    context: Context,
    owner: Option<SymbolId>,
    /// The statement or head has a syntax error, so what seems wrong with it is not reported.
    is_muted: bool,
    /// So has the head of a declaration around it, which may have lost parameters or results.
    is_head_damaged: bool,
    /// The chunk has one, so statements may be lost or in the wrong block.
    is_broken: bool,
    /// Looking for a near name takes a pass over all names, so only so many are looked for.
    suggestions_left: u32,
}

/// What one input has defined so far.
#[derive(Default)]
struct Piece {
    span: Span,
    names: FxHashMap<ArcStr, SymbolId>,
    /// The symbols in scope, each with the one of the same name that it hides.
    declared: Vec<(SymbolId, Option<SymbolId>)>,
    /// The names that broken code may have defined.
    doubts: FxHashSet<ArcStr>,
    /// The variables whose types broken code may have changed.
    unsure: FxHashSet<SymbolId>,
    ods: Vec<Arc<Ods>>,
    /// An include could not be read, so any constraint, rewrite or op may exist.
    is_open: bool,
    included: FxHashMap<Arc<Path>, include::Inclusion>,
    depth: u32,
}

pub(super) fn run(request: &Request<'_>) -> Result<Checked, Cancelled> {
    let (model, diagnostics, chunks, literals) = Default::default();
    let mut checker = Checker {
        request,
        out: Checked { model, diagnostics, chunks, literals, lacks_mlir: false },
        piece: Piece::default(),
        path: request.path.clone(),
        via: None,
        base: 0,
        context: Context::Pattern,
        owner: None,
        is_muted: false,
        is_head_damaged: false,
        is_broken: false,
        suggestions_left: 100,
    };
    for &span in request.pieces {
        checker.piece = Piece { span, ..Piece::default() };
        checker.piece.included.insert(request.path.clone(), include::Inclusion::UnderWay);
        checker.file(request.text, span)?;
    }
    checker.out.model.mentions.sort_by_key(|mention| mention.span);
    Ok(checker.out)
}

impl Checker<'_> {
    fn file(&mut self, text: &str, part: Span) -> Result<(), Cancelled> {
        let earlier = self.request.previous.map(|document| &document.chunks);
        let chunks = self.out.chunks.parse(text, part, earlier);
        let loaded = self.load_includes(&chunks);
        for (span, chunk) in &chunks {
            self.request.cancel.check()?;
            self.chunk(span.start, chunk, &loaded)?;
        }
        Ok(())
    }

    fn chunk(
        &mut self,
        base: u32,
        chunk: &Chunk,
        loaded: &include::Loaded,
    ) -> Result<(), Cancelled> {
        (self.base, self.is_muted) = (base, false);
        for error in &chunk.errors {
            self.report(error.clone().map_spans(|span| span.shifted(base)));
        }
        self.piece.doubts.extend(chunk.dropped.iter().map(|name| name.text.clone()));
        let first_symbol = self.out.model.symbols.len();
        for declaration in &chunk.declarations {
            (self.base, self.is_muted, self.is_broken) = (base, false, !chunk.errors.is_empty());
            match declaration {
                Declaration::Include { span, path } => self.include(*span, path, loaded)?,
                Declaration::Pattern(pattern) => self.pattern(pattern),
                Declaration::Callable(callable) => _ = self.callable(callable),
            }
        }
        self.base = base;
        self.mention_dropped(&chunk.dropped, first_symbol);
        Ok(())
    }

    /// Moves a span of the chunk to its file.
    fn span(&self, span: Span) -> Span {
        span.shifted(self.base)
    }

    fn location(&self, span: Span) -> Location {
        Location { path: self.path.clone(), span: self.span(span) }
    }

    fn is_in_root(&self) -> bool {
        self.via.is_none()
    }

    fn finding(&self, check: &'static Check, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(check, self.span(span), message)
    }

    fn complain(&mut self, check: &'static Check, span: Span, message: impl Into<String>) {
        self.report(self.finding(check, span, message));
    }

    fn report(&mut self, found: Diagnostic) {
        match self.via {
            _ if self.is_muted => {}
            None => self.out.diagnostics.push(found),
            Some(via) => {
                let is_first = self.out.diagnostics.last().is_none_or(|last| last.span != via);
                if found.is_error() && is_first {
                    self.out.diagnostics.push(include::seen_from(via, &self.path, found));
                }
            }
        }
    }

    /// Adds the place of a definition to a finding.
    fn pointing(
        &self,
        mut found: Diagnostic,
        place: Option<&Location>,
        message: &str,
    ) -> Diagnostic {
        found.related.extend(place.map(|place| Related {
            path: Some(place.path.clone()).filter(|path| *path != self.path),
            span: place.span,
            message: message.to_owned(),
        }));
        found
    }

    fn may_suggest(&mut self) -> bool {
        let may = !self.is_muted && self.is_in_root() && self.suggestions_left > 0;
        self.suggestions_left -= u32::from(may);
        may
    }

    fn mention(&mut self, span: Span, target: Target, is_definition: bool) {
        if self.is_in_root() {
            let span = self.span(span);
            self.out.model.mentions.push(Mention { span, target, is_definition });
        } else {
            let location = self.location(span);
            self.out.model.included_mentions.push((location, target));
        }
    }

    fn construct(&mut self, span: Span) {
        if self.is_in_root() {
            let span = self.span(span);
            self.out.model.constructs.push(span);
        }
    }

    fn within<T>(&mut self, context: Context, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = check(self);
        self.context = outer;
        result
    }

    fn muted_if<T>(&mut self, is_damaged: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_muted, is_damaged);
        let result = check(self);
        self.is_muted = outer;
        result
    }
}
