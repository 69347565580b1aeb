//! Finds aliases, and spells them out.

use super::{Query, nearest_first};
use crate::base::Span;
use crate::mlir::alias::AliasName;
use crate::mlir::tree::At;
use crate::mlir::unit::{AliasDef, MentionKind};

/// The longest definition that is shown as it is written.
const LONGEST_SHOWN: u32 = 600;
/// How many aliases are replaced in one definition, since they can refer to each other.
const MOST_EXPANSIONS: usize = 12;

impl Query<'_> {
    pub(super) fn alias(&self, at: At) -> &AliasDef {
        &self.tree.get(at.placed).unit.aliases[at.index as usize]
    }

    pub(super) fn alias_span(&self, at: At) -> Span {
        self.tree.get(at.placed).shift.span(self.alias(at).name_span)
    }

    /// In the piece that the unit `from` is in.
    pub(super) fn find_alias(&self, from: u32, name: AliasName) -> Option<At> {
        nearest_first(self.tree.piece_of(from), from).find_map(|placed| {
            let index = self.tree.get(placed).unit.aliases.iter().position(|it| it.name == name)?;
            Some(At { placed, index: index as u32 })
        })
    }

    /// What an alias stands for, with the aliases in that replaced too. A long one is abridged.
    pub(super) fn expansion(&self, at: At) -> String {
        self.expand(at, &mut { MOST_EXPANSIONS })
    }

    fn expand(&self, at: At, budget: &mut usize) -> String {
        let (here, alias) = (self.tree.get(at.placed), self.alias(at));
        if alias.span.len() > LONGEST_SHOWN {
            return self.context.attr(alias.value).to_string();
        }
        let (mut text, mut done) = (String::new(), alias.name_span.end);
        for mention in here.unit.mentions.iter().filter(|it| alias.span.covers(it.span)) {
            let MentionKind::Alias(name) = mention.kind else { continue };
            if *budget == 0 || mention.span.start < done {
                continue;
            }
            *budget -= 1;
            let Some(inner) = self.find_alias(at.placed, name) else { continue };
            text += &self.excerpt(here.shift.span(Span::new(done, mention.span.start)));
            let inner = self.expand(inner, budget);
            // Locations nest without their keyword.
            let bare = inner.strip_prefix("loc(").and_then(|it| it.strip_suffix(')'));
            text += bare.filter(|_| text.contains("loc(")).unwrap_or(&inner);
            done = mention.span.end;
        }
        text += &self.excerpt(here.shift.span(Span::new(done, alias.span.end)));
        text.trim_start().trim_start_matches('=').trim().replace('\r', "")
    }
}
