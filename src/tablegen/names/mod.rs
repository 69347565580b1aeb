//! What the names in a file mean. Nothing is kept between requests, and only the statements that a
//! request is about are read. It works without an evaluation, and in statements that do not parse.

mod globals;
mod inactive;
mod records;
mod statements;
mod symbol;
mod values;
mod variables;

use std::cell::{Cell, OnceCell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use arcstr::ArcStr;
use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

pub use symbol::*;

use self::globals::{Site, Templates};
use self::records::Shape;
use self::statements::Resolver;
use super::syntax::{self, Inclusion};
use super::{Evaluation, Includes, ParseCache, Source};
use crate::base::Span;

/// A root file and all that it includes, parsed on demand and not evaluated.
pub struct Files(Vec<Inclusion>);

impl Files {
    pub fn read(
        root: &Source,
        defines: &[String],
        includes: &dyn Includes,
        cache: &ParseCache,
    ) -> Self {
        Self(syntax::preprocess(root, defines, Some(includes), cache))
    }

    pub fn index(&self) -> Index<'_> {
        Index::new(&self.0, None)
    }
}

/// The names of one root file, for one request.
pub struct Index<'a> {
    inclusions: &'a [Inclusion],
    /// Only this knows the defs whose names are computed.
    evaluation: Option<&'a Evaluation>,
    templates: OnceCell<Templates<'a>>,
    values: OnceCell<FxHashMap<&'a str, Site<'a>>>,
    shapes: RefCell<FxHashMap<usize, Rc<Shape>>>,
    lineages: RefCell<FxHashMap<ArcStr, Rc<[Rc<Shape>]>>>,
    variable_types: RefCell<FxHashMap<ArcStr, Ty>>,
    /// How many global variables are waiting for the type of another.
    depth: Cell<u32>,
}

/// Which part of a file is read.
#[derive(Clone, Copy)]
pub enum Focus<'a> {
    Range(Span),
    /// The statements that hold this word.
    Word(&'a str),
    /// All statements, since a record may join two fields of this name without naming them.
    Joins(&'a str),
    /// The statement that is being typed at this offset.
    Typing(u32),
}

impl Focus<'_> {
    fn touches(self, span: Span) -> bool {
        match self {
            Self::Range(range) => span.start <= range.end && range.start <= span.end,
            Self::Typing(cursor) => span.touches(cursor),
            Self::Word(_) | Self::Joins(_) => true,
        }
    }

    fn wants_statement(self, text: &str, span: Span) -> bool {
        match self {
            Self::Word(word) => {
                memmem::find(&text.as_bytes()[span.range()], word.as_bytes()).is_some()
            }
            _ => self.touches(span),
        }
    }

    fn wants_name(self, name: &str, span: Span) -> bool {
        match self {
            Self::Word(word) | Self::Joins(word) => word == name,
            _ => self.touches(span),
        }
    }
}

impl<'a> Index<'a> {
    pub fn of(evaluation: &'a Evaluation) -> Self {
        Self::new(evaluation.inclusions(), Some(evaluation))
    }

    fn new(inclusions: &'a [Inclusion], evaluation: Option<&'a Evaluation>) -> Self {
        let (templates, values, shapes, lineages, variable_types, depth) = Default::default();
        Self { inclusions, evaluation, templates, values, shapes, lineages, variable_types, depth }
    }

    pub fn evaluation(&self) -> Option<&'a Evaluation> {
        self.evaluation
    }

    pub fn text(&self, path: &Path) -> Option<&'a str> {
        self.inclusions.iter().rfind(|it| *it.source.path == *path).map(|it| &*it.source.text)
    }

    pub fn read(&self, path: &Path, focus: Focus<'_>) -> Reading {
        let mut reading = Reading::default();
        for Inclusion { source, variant, .. } in
            self.readings().filter(|it| *it.source.path == *path)
        {
            let mut resolver = Resolver::new(self, source, focus, &mut reading);
            match focus {
                Focus::Typing(cursor) => {
                    resolver.typed_items(variant, variant.mended_items(), 0, cursor)
                }
                _ => resolver.items(variant.mended_items()),
            }
        }
        self.read_inactive(path, focus, &mut reading);
        reading.mentions.sort_by_key(|mention| mention.span);
        reading.mentions.dedup_by_key(|mention| mention.span);
        reading
    }

    pub fn mention_at(&self, path: &Path, offset: u32) -> Option<Mention> {
        self.read(path, Focus::Range(Span::at(offset))).mentions.pop()
    }

    /// A file that is included many times is mostly read in one of two ways.
    fn readings(&self) -> impl Iterator<Item = &'a Inclusion> + use<'a> {
        let mut seen = FxHashSet::default();
        self.inclusions.iter().filter(move |it| seen.insert(Arc::as_ptr(&it.variant)))
    }
}
