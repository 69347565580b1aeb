//! One version of an MLIR file, analysed.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::alias::Aliases;
use super::checks;
use super::language::Language;
use super::link::{self, Linked};
use super::parser::{self, Piece, Reusable};
use super::tree::{Placed, Tree};
use super::unit::Unit;
use super::verify::{Verified, Verifier};
use super::view::World;
use crate::base::{Cancel, Cancelled, Diagnostic, Severity, Span, suggest};
use crate::ir::{AttrKind, Context};
use crate::registry::dialect_of;

/// An immutable snapshot, which shares its unchanged units with the versions before it.
pub struct Document {
    pub(super) language: Arc<Language>,
    pub(super) context: Arc<Context>,
    /// The size of the context after the last parse from scratch.
    fresh_size: usize,
    pub(super) tree: Tree,
    /// Of each piece.
    aliases: Vec<Aliases>,
    pub(super) linked: Linked,
    verified: Vec<Arc<Verified>>,
    diagnostics: Vec<Diagnostic>,
}

/// The replacement of the range `old` of a text by `new_len` bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub old: Span,
    pub new_len: u32,
}

impl Change {
    /// One change that covers this and then `next`, whose range is in the text after this.
    pub fn then(self, next: Change) -> Change {
        let start = self.old.start.min(next.old.start);
        let middle_end = self.new_end().max(next.old.end);
        let old_end = middle_end - self.new_end() + self.old.end;
        Change {
            old: Span::new(start, old_end),
            new_len: middle_end - start + next.new_len - next.old.len(),
        }
    }

    fn new_end(self) -> u32 {
        self.old.start + self.new_len
    }
}

impl Document {
    /// Analyses `text`, in which `pieces` are the separate inputs. `previous` is an earlier version
    /// and what has changed since.
    pub fn new(
        language: &Arc<Language>,
        text: &str,
        pieces: &[Span],
        previous: Option<(&Document, Change)>,
        cancel: &Cancel,
    ) -> Result<Self, Cancelled> {
        let previous = previous.filter(|(before, _)| {
            Arc::ptr_eq(&before.language, language) && !before.is_cluttered()
        });
        let context = previous.map_or_else(Arc::default, |(before, _)| before.context.clone());
        let earlier =
            previous.map(|(before, change)| Earlier { placed: &before.tree.placed, change });
        let parse = |(index, span): (usize, &Span)| {
            let aliases = previous.and_then(|(before, _)| before.aliases.get(index));
            let piece = Piece {
                text: &text[..span.end as usize],
                start: span.start,
                language,
                context: &context,
                reusable: earlier.as_ref().map(|earlier| earlier as &dyn Reusable),
                cancel,
                balance: OnceLock::new(),
            };
            parser::parse_piece(&piece, aliases.map_or_else(Aliases::default, Aliases::rewound))
        };
        let is_small = previous.map_or(text.len(), |(_, change)| change.new_len as usize) < 1 << 15;
        let (children, aliases): (Vec<_>, Vec<_>) = if is_small {
            pieces.iter().enumerate().map(parse).unzip()
        } else {
            pieces.par_iter().enumerate().map(parse).unzip()
        };
        cancel.check()?;

        let mut tree = Tree::default();
        children.iter().for_each(|children| tree.add_piece(children));
        let before = previous.map(|(before, _)| before);
        let linked = link::link(
            &tree,
            language,
            &context,
            before.map(|before| (&before.tree, &before.linked)),
        );
        let verifier =
            Verifier { tree: &tree, linked: &linked, language, context: &context, cancel };
        let verified = verifier.verify(before.map(|before| (&before.tree, &before.verified[..])));
        cancel.check()?;

        let mut diagnostics = linked.diagnostics.clone();
        for (units, aliases) in tree.pieces.iter().zip(&aliases) {
            let is_tangled = units.clone().any(|placed| tree.get(placed).unit.is_tangled);
            for index in units.clone() {
                let placed = tree.get(index);
                // Whether a short name is an op depends on the region that it is in.
                let is_sure =
                    |error: &&Diagnostic| !is_tangled || *error.check != checks::UNKNOWN_OP;
                let own = placed.unit.diagnostics.iter().filter(is_sure).cloned();
                let own = own.chain(location_errors(&placed.unit, aliases, &context));
                diagnostics
                    .extend(own.map(|error| error.map_spans(|span| placed.shift.span(span))));
                if !is_tangled {
                    verifier.diagnostics(index, &verified[index as usize], &mut diagnostics);
                }
            }
        }
        diagnostics.extend(unknown_dialects(&tree, language, &context));
        diagnostics.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        drop_repeats(&mut diagnostics, pieces);
        let fresh_size = before.map_or(context.size(), |before| before.fresh_size);
        Ok(Self {
            language: language.clone(),
            context,
            fresh_size,
            tree,
            aliases,
            linked,
            verified,
            diagnostics,
        })
    }

    /// Sorted by position.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether edits have left so many names and types behind that it is time to start afresh.
    fn is_cluttered(&self) -> bool {
        self.context.size() > self.fresh_size * 2 + (1 << 13)
    }

    pub(super) fn world(&self) -> World<'_> {
        World::new(&self.tree, &self.linked, &self.language, &self.context, 0)
    }
}

/// The units of the version before a change.
struct Earlier<'a> {
    placed: &'a [Placed],
    change: Change,
}

impl Earlier<'_> {
    /// Where a unit starts now, unless the change touched what it looked at.
    fn start_now(&self, placed: &Placed) -> Option<u32> {
        let start = placed.extent().start;
        if placed.shift.offset(placed.unit.inputs.examined) + LOOKAHEAD < self.change.old.start {
            Some(start)
        } else {
            // Only at the very start of a file is a byte order mark skipped.
            (start >= self.change.old.end && start > 0)
                .then(|| start - self.change.old.end + self.change.new_end())
        }
    }

    /// The units that start at or after what is now `offset`.
    fn from(&self, offset: u32) -> &[Placed] {
        let Change { old, .. } = self.change;
        let before = if offset < old.start {
            offset
        } else {
            offset.saturating_sub(self.change.new_end()) + old.end
        };
        &self.placed[self.placed.partition_point(|placed| placed.extent().start < before)..]
    }
}

/// How far past the end of a token the lexer may look, as for the exponent of `1.0e+1`.
const LOOKAHEAD: u32 = 3;

impl Reusable for Earlier<'_> {
    fn at(&self, offset: u32) -> Option<&Arc<Unit>> {
        self.from(offset)
            .first()
            .filter(|placed| self.start_now(placed) == Some(offset))
            .map(|placed| &placed.unit)
    }

    fn next_after(&self, offset: u32) -> Option<u32> {
        self.from(offset + 1)
            .iter()
            .find_map(|placed| self.start_now(placed).filter(|&start| start > offset))
    }
}

fn location_errors(unit: &Unit, aliases: &Aliases, context: &Context) -> Vec<Diagnostic> {
    let errors = unit.location_aliases.iter().filter_map(|&(name, span)| {
        let written = || name.spelled(context);
        match aliases.get(name).map(|value| context.attr(value).kind()) {
            Some(AttrKind::Location | AttrKind::Unknown | AttrKind::Dialect { .. }) => None,
            Some(_) => Some(Diagnostic::new(
                &checks::SYNTAX,
                span,
                format!("`{}` is not a location", written()),
            )),
            None => Some(Diagnostic::new(
                &checks::UNDEFINED_ALIAS,
                span,
                format!("undefined alias `{}`", written()),
            )),
        }
    });
    let is_clean = unit.locations_are_defined.test(aliases, || errors.clone().next().is_none());
    if is_clean { Vec::new() } else { errors.collect() }
}

/// One hint for each dialect that the registry lacks, or a warning if it looks like a slip.
fn unknown_dialects(tree: &Tree, language: &Language, context: &Context) -> Vec<Diagnostic> {
    let firsts = tree.placed.iter().flat_map(|placed| {
        placed.unit.unknown_dialects.iter().map(|&(name, span)| (placed.shift.span(span), name))
    });
    let mut firsts: Vec<_> = firsts.collect();
    firsts.sort_by_key(|&(span, _)| span);
    let mut seen = FxHashSet::default();
    firsts.retain(|&(_, name)| seen.insert(dialect_of(context.text(name))));
    let describe = |(span, name)| {
        let name: &str = context.text(name);
        let dialect = dialect_of(name);
        let near = suggest::nearest_within(dialect, language.registry().dialect_names(), 1)
            .filter(|_| dialect.len() > 3);
        let near = near
            .map(|near| format!("{near}{}", &name[dialect.len()..]))
            .filter(|near| language.find_op(near).is_some());
        let error =
            Diagnostic::new(&checks::UNKNOWN_DIALECT, span, format!("unknown dialect `{dialect}`"));
        match near {
            Some(_) => Diagnostic { severity: Severity::Warning, ..error }.did_you_mean(near),
            None => {
                let message = format!(
                    "{}, so its ops are not checked; add the folder of its .td files with `-I`",
                    error.message
                );
                Diagnostic { message, ..error }
            }
        }
    };
    firsts.into_iter().map(describe).collect()
}

/// A lost definition is one mistake, however often the name is used in its piece.
fn drop_repeats(diagnostics: &mut Vec<Diagnostic>, pieces: &[Span]) {
    let mut seen = FxHashSet::default();
    diagnostics.retain(|error| {
        let is_about_a_name =
            [&checks::UNDEFINED_ALIAS, &checks::UNDEFINED_SYMBOL].contains(&error.check);
        !is_about_a_name
            || seen.insert((
                pieces.partition_point(|piece| piece.end < error.span.start),
                error.message.clone(),
            ))
    });
}
