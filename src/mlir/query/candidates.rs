//! What can be written at the cursor.

use rustc_hash::FxHashSet;

use super::prefix::Prefix;
use super::synopsis::Part;
use super::{NEARBY_UNITS, NameKind, Query, nearest_first};
use crate::base::Span;
use crate::mlir::lexer::Kind;
use crate::mlir::unit::Unit;
use crate::registry::ValueKind;

/// The most names from the file that are offered at once.
pub(super) const MOST_NAMES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidates {
    /// What has been typed, which each replaces.
    pub span: Span,
    /// The likeliest first.
    pub items: Vec<Candidate>,
    /// Typing more may bring others.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub label: String,
    pub kind: NameKind,
    pub detail: String,
    pub snippet: Option<Vec<Part>>,
    /// Its full name, if the registry defines it.
    pub registered: Option<String>,
}

impl Candidate {
    pub(super) fn new(label: impl Into<String>, kind: NameKind) -> Self {
        Self { label: label.into(), kind, detail: String::new(), snippet: None, registered: None }
    }

    pub(super) fn detailed(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub(super) fn registered(self, name: &str) -> Self {
        Self { registered: Some(name.to_owned()), ..self }
    }
}

/// Whether `name` has the letters of `typed` in order, as editors match.
pub(super) fn matches(typed: &str, name: &str) -> bool {
    let mut letters = name.bytes();
    typed.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

impl Query<'_> {
    pub fn candidates(&self, offset: u32) -> Option<Candidates> {
        let mut prefix = self.prefix(offset)?;
        let is_at_op_name = prefix.is_at_op_name();
        let is_after_result = prefix.last() == Some(Kind::Equal);
        let mut items = match prefix.typed.chars().next() {
            // Editors ask after punctuation, where a list would swallow the next Enter.
            None if self
                .text
                .get_byte(offset.wrapping_sub(1) as usize)
                .is_some_and(|last| b",:=-/".contains(&last) || is_at_op_name && last == b'{') =>
            {
                return None;
            }
            Some('%' | '^' | '#' | '!' | '@') if is_at_op_name && !is_after_result => return None,
            Some('%') => self.value_candidates(&prefix),
            Some('^') => self.block_candidates(&prefix),
            Some('@') => self.symbol_candidates(&prefix),
            Some('!') => self.aliases_and_defs(&prefix, ValueKind::Type),
            Some('#') => self.aliases_and_defs(&prefix, ValueKind::Attr),
            Some('"') if is_at_op_name => {
                prefix.typed.remove(0);
                prefix.word.start += 1;
                self.op_candidates(&prefix, false)
            }
            Some('"') => return None,
            _ if is_at_op_name => {
                [self.continuations(&prefix), self.op_candidates(&prefix, true)].concat()
            }
            _ => self.word_candidates(&mut prefix),
        };
        let is_incomplete = items.len() >= MOST_NAMES
            || !prefix.typed.contains('.') && items.iter().any(|it| it.kind == NameKind::Dialect)
            || is_at_op_name && !prefix.typed.contains('.');
        let mut seen = FxHashSet::default();
        items.retain(|it| matches(&prefix.typed, &it.label) && seen.insert(it.label.clone()));
        Some(Candidates { span: prefix.word, items, is_incomplete })
    }

    pub(super) fn nearby_units(&self, prefix: &Prefix<'_>) -> impl Iterator<Item = &Unit> {
        let units = nearest_first(0..self.tree.placed.len() as u32, prefix.place.placed);
        units.take(NEARBY_UNITS).map(|placed| &*self.tree.get(placed).unit)
    }

    /// The dialects to list the definitions of. Loading them all for one letter would take too long.
    pub(super) fn meant_dialects(&self, typed: &str) -> Vec<&str> {
        let is_meant = |name: &&str| match typed.split_once('.') {
            Some((dialect, _)) => *name == dialect,
            None => typed.len() > 1 && name.starts_with(typed),
        };
        self.language.registry().dialect_names().filter(is_meant).collect()
    }

    pub(super) fn dialects(&self, sigil: &str, typed: &str) -> Vec<Candidate> {
        let names = self.language.registry().dialect_names().filter(|_| !typed.contains('.'));
        names
            .map(|it| Candidate::new(format!("{sigil}{it}"), NameKind::Dialect).registered(it))
            .collect()
    }
}
